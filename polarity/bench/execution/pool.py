"""Worker processes that can be stopped one at a time.

A process pool cannot say which task crashed it, nor kill one task that runs too long, and a Dask
worker may not start one. So each worker is a plain child process, kept for the next run.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, NamedTuple

from polarity.bench.execution.outcome import Outcome
from polarity.utils.files import PACKAGE

# One thread each, so that results and timings do not depend on the number of workers.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class Parcel(NamedTuple):
    """A pickled object that many tasks need, and that each worker should receive once."""

    key: str
    content: bytes


class Worker:
    def __init__(self) -> None:
        # The child must import this copy of the package, wherever the working folder is.
        start = (
            f"import sys; sys.path[:] = {[*sys.path, str(PACKAGE.parent)]!r}; "
            "from polarity.bench.execution.child import main; main()"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
        )
        self.received: set[str] = set()

    def run(self, task: bytes, keys: Any, parcels: list[Parcel], seconds: float | None) -> Outcome:
        new = {parcel.key: parcel.content for parcel in parcels if parcel.key not in self.received}
        self.received.update(new)
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self.process.kill()

        timer = threading.Timer(seconds or 0, expire)
        timer.daemon = True
        try:
            self._send((task, keys, new))
            reply = self._receive()
            if reply == "started":
                if seconds is not None:
                    timer.start()
                reply = self._receive()
            timer.cancel()
            if expired.is_set():
                self.stop()
            return reply
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
            timer.cancel()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(5)
            self.stop()
            if expired.is_set():
                return Outcome("timeout")
            code = self.process.returncode
            how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
            return Outcome("failed", f"its worker process {how}: a crash, or not enough memory")

    def forget(self) -> None:
        """Free the memory of the last run."""
        self.received.clear()
        with suppress(OSError, ValueError):
            self._send(None)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe is not None
                pipe.close()

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def _send(self, message: object) -> None:
        assert self.process.stdin is not None
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()

    def _receive(self) -> Any:
        assert self.process.stdout is not None
        return pickle.load(self.process.stdout)


_idle: list[Worker] = []
_busy: set[Worker] = set()
_lock = threading.Lock()


def warm_up(count: int) -> None:
    """Start workers now, so that they import their libraries while the data is read."""
    with _lock:
        _idle.extend(Worker() for _ in range(count - len(_idle)))


def run_in_worker(task: bytes, keys: Any, seconds: float | None, *parcels: Parcel) -> Outcome:
    """Run a task in an idle worker of this machine. A Dask worker calls this too."""
    with _lock:
        _idle[:] = [worker for worker in _idle if worker.alive]
        worker = _idle.pop() if _idle else Worker()
        _busy.add(worker)
    # The first parcel is particular to a run.
    if worker.received and parcels[0].key not in worker.received:
        worker.forget()
    try:
        return worker.run(task, keys, list(parcels), seconds)
    finally:
        with _lock:
            _busy.discard(worker)
            _idle.append(worker)


def finish_run() -> None:
    """Kill the workers still busy, and have the others free their memory."""
    with _lock:
        for worker in _busy:
            worker.process.kill()
        for worker in _idle:
            worker.forget()


@atexit.register
def stop_all() -> None:
    with _lock:
        for worker in _busy:
            worker.process.kill()
        while _idle:
            _idle.pop().stop()
