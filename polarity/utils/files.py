"""Where the package's files are, and how it writes new ones."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from polarity.errors import PolarityError
from polarity.utils.guard import check_output

PACKAGE = Path(__file__).parents[1]

_SCRATCH = ".partial-"


def lexicons_folder() -> Path:
    """The language data: inside the package when installed, beside it in a checkout."""
    inside = PACKAGE / "lexicons"
    return inside if inside.is_dir() else PACKAGE.parent / "lexicons"


def cache_folder() -> Path:
    """Where downloads, word vectors and finished rows are kept."""
    return Path(os.environ.get("POLARITY_CACHE") or user_cache_path("polarity", appauthor=False))


def package_file(package: str, *parts: str) -> Path:
    """A data file of an installed package, found without running that package's code."""
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise PolarityError(f"the package {package!r} is missing; reinstall polarity-baselines")
    return Path(next(iter(spec.submodule_search_locations)), *parts)


@contextmanager
def atomic_path(target: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that replaces `target` only if the block ends well."""
    check_output(target)
    target = Path(target)
    if target.exists() and not target.is_file():
        # A device or a pipe, such as /dev/stdout, must be written to and never replaced.
        yield target
        return
    given, target = target, target.resolve()
    # The name keeps its suffix, from which writers choose a format.
    scratch = target.with_name(f"{_SCRATCH}{secrets.token_hex(4)}-{target.name[-50:]}")
    try:
        # The new content is never more public than the file that it replaces.
        scratch.touch(target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        if error.errno and str(error.filename or scratch) == str(scratch):
            raise OSError(error.errno, os.strerror(error.errno), str(given)) from error
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def remove_leftovers(target: Path) -> None:
    """Delete what a killed run left of `target`. The caller must hold its lock."""
    for leftover in target.parent.glob(f"{_SCRATCH}*-{target.name[-50:]}"):
        leftover.unlink()


def write_text(target: str | os.PathLike[str], text: str) -> None:
    """Write a UTF-8 file whole or not at all."""
    with atomic_path(target) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
