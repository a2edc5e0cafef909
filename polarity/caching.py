"""Results that are costly to compute, kept in the user's cache folder."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from polarity.errors import PolarityError
from polarity.files import cache_folder
from polarity.storage import read_object, write_object
from polarity.terminal import note

T = TypeVar("T")


def cached(kind: str, key: object, compute: Callable[[], T]) -> T:
    """`compute()`, stored under the `repr` of `key`. A second run waits for the first."""
    path = cache_folder() / kind / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.zip"
    with ExitStack() as held:
        # The cache saves time and nothing else, so work goes on where it cannot be written.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock")))
        with suppress(PolarityError, OSError):
            return read_object(path)
        result = compute()
        _keep(result, path)
        return result


def _keep(result: object, path: Path) -> None:
    try:
        write_object(result, path)
    except (OSError, PolarityError) as error:
        note(f"could not write to the cache, so this work will be done again next time: {error}")
