"""Results that are costly to compute, kept in the user's cache folder."""

import hashlib
import os
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

from polarity.core.storage import read_object, write_object
from polarity.errors import PolarityError
from polarity.utils.files import cache_folder, remove_leftovers
from polarity.utils.terminal import note

KEPT_DAYS = 30
_ENTRY = re.compile(r"(\.partial-[0-9a-f]+-)?([0-9a-f]{32}\.zip|[0-9a-f]{50,64})")


def cached[T](kind: str, key: object, compute: Callable[[], T]) -> T:
    """`compute()`, stored under the `repr` of `key`. A second run waits for the first."""
    path = cache_folder() / kind / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.zip"
    with ExitStack() as held:
        # The cache saves time and nothing else, so work goes on where it cannot be written.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock")))
            remove_leftovers(path)
            os.utime(path)
        remove_unused(path.parent)
        with suppress(PolarityError, OSError):
            return read_object(path)
        result = compute()
        _keep(result, path)
        return result


def store_file(kind: str, key: object, create: bool = True) -> Path | None:
    """A file in the cache that its user keeps up, or None where there is none to be had."""
    path = cache_folder() / kind / hashlib.sha256(repr(key).encode()).hexdigest()
    try:
        if not create and not path.exists():
            return None
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError:
        return None
    remove_unused(path.parent)
    return path


def remove_unused(folder: Path) -> None:
    """Entries hold words of users' texts, and would otherwise pile up. Other files are not ours."""
    with suppress(OSError):
        for path in folder.iterdir():
            ours = _ENTRY.fullmatch(path.name)
            if ours and path.stat().st_mtime < time.time() - KEPT_DAYS * 86_400:
                path.unlink()


def _keep(result: object, path: Path) -> None:
    try:
        write_object(result, path)
    except (OSError, PolarityError) as error:
        note(f"could not write to the cache, so this work will be done again next time: {error}")
