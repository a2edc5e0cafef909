"""The one guard for outputs: a command never replaces a file that it has read."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from polarity.errors import PolarityError

type FileName = str | os.PathLike[str]


@dataclass(eq=False)
class _Output:
    """An existing file that a running command means to replace."""

    name: FileName
    status: os.stat_result
    was_read: bool = False


_guarded: list[_Output] = []


@contextmanager
def guarding(outputs: Iterable[FileName], inputs: Iterable[FileName] = ()) -> Iterator[None]:
    """Refuse outputs that cannot be written, and stop the block as soon as it opens one to read.

    `inputs` are refused at once. They matter where another process does the reading.
    """
    outputs, inputs = list(outputs), list(inputs)
    for output in outputs:
        check_output(output, *inputs)
    if len({os.path.realpath(output) for output in outputs}) < len(outputs):
        raise PolarityError("two outputs name the same file; each needs a file of its own")

    existing = [_Output(name, Path(name).stat()) for name in outputs if Path(name).is_file()]
    if existing:
        _watch_opening()
    _guarded.extend(existing)
    try:
        with suppress(OSError, AttributeError):  # Standard input may be closed, or no real file.
            _refuse_reading(os.fstat(sys.stdin.fileno()))
        yield
    except PolarityError:
        # A reader would word the refusal as a fault of its file.
        for guarded in existing:
            if guarded.was_read:
                raise _is_an_input(guarded.name) from None
        raise
    finally:
        for guarded in existing:
            _guarded.remove(guarded)


def check_output(target: FileName, *inputs: FileName) -> None:
    """Refuse an output that cannot be written, or that is also an input."""
    if target == "-":
        raise PolarityError("this output cannot go to standard output; name a file")
    target = Path(target)
    if target.is_dir():
        raise PolarityError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise PolarityError(f"cannot write {target}: the folder {target.parent} does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise PolarityError(f"cannot write {target}: it or its folder is read-only")
    if not target.is_file():
        return

    # A reader may have caught the first refusal, as the benchmark does with a method's errors.
    read = [output.name for output in _guarded if output.was_read]
    for source in [*inputs, *read]:
        status = _status(source)
        if status and os.path.samestat(status, target.stat()):
            raise _is_an_input(target)


@cache
def _watch_opening() -> None:
    """Python reports every file that it opens, so no reader, ours or a plugin's, can be missed."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _guarded:
        return
    path, _, flags = arguments
    if not flags & os.O_WRONLY and (status := _status(path)):
        _refuse_reading(status)


def _refuse_reading(status: os.stat_result) -> None:
    for output in _guarded:
        if os.path.samestat(status, output.status):
            output.was_read = True
            raise _is_an_input(output.name)


def _status(path: FileName | int) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116
    except OSError, ValueError:
        return None


def _is_an_input(name: FileName) -> PolarityError:
    return PolarityError(f"{name} is an input of this command; choose another output")
