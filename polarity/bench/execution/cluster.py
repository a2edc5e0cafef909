"""Running tasks on a Dask cluster."""

import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

from polarity.bench.execution.outcome import Outcome
from polarity.bench.execution.pool import Parcel, run_in_worker
from polarity.errors import PolarityError

_PATIENCE_SECONDS = 15
_POLL_SECONDS = 0.2


class Cluster:
    """Each Dask thread hands its task to a child process, which a timeout or a crash can end."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise PolarityError("--scheduler needs Dask: install the extra 'dask'") from None
        try:
            self.client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PolarityError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self.client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            self.close()
            raise PolarityError(f"the Dask scheduler at {address} has no workers") from None
        self.threads = sum(self.client.nthreads().values())
        self._scattered: dict[str, Any] = {}
        self._lock = threading.Lock()

    def run(self, task: bytes, keys: Any, seconds: float | None, *parcels: Parcel) -> Outcome:
        from distributed.comm import CommClosedError

        call = partial(_run, task, keys, seconds, [parcel.key for parcel in parcels])
        while True:
            # A worker may also die while it is being sent its inputs.
            with suppress(CommClosedError):
                contents = [self._on_workers(parcel) for parcel in parcels]
                outcome = _awaited(self.client.submit(call, *contents, pure=False), contents)
                if outcome is not None:
                    return outcome
            time.sleep(_POLL_SECONDS)
            try:
                self.client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            except Exception as error:
                raise PolarityError(
                    "the Dask cluster has lost its workers; --resume goes on from here"
                ) from error

    def close(self) -> None:
        self.client.close()

    def _on_workers(self, parcel: Parcel) -> Any:
        """The parcel's copy on the cluster, sent again only if every worker that had it died."""
        with self._lock:
            known = self._scattered.get(parcel.key)
            if known is None or known.status != "finished":
                known = self.client.scatter(parcel.content, broadcast=True, hash=False)
                self._scattered[parcel.key] = known
            return known


def _awaited(future: Any, contents: list[Any]) -> Outcome | None:
    """None if the task's inputs were lost. Dask cannot make them again, so they are watched."""
    while _intact(contents) and not future.cancelled():
        try:
            # This waits without fetching, which for a large outcome may outlast a poll.
            future.exception(timeout=_POLL_SECONDS)
            return future.result(timeout=_PATIENCE_SECONDS)
        except Exception as error:
            unfinished = isinstance(error, TimeoutError) and future.status != "error"
            if not (unfinished or future.cancelled()) and _intact(contents):
                return Outcome.of_error(error)
    return None


def _intact(contents: list[Any]) -> bool:
    return all(content.status == "finished" for content in contents)


def _run(
    task: bytes, keys: Any, seconds: float | None, names: list[str], *contents: bytes
) -> Outcome:
    return run_in_worker(
        task, keys, seconds, *map(Parcel, names, map(bytes, contents), strict=True)
    )
