"""Finished tasks, kept so that an interrupted run can go on."""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from polarity.bench.execution.outcome import Outcome
from polarity.core import registry
from polarity.core.caching import remove_unused
from polarity.core.storage import read_object, write_object
from polarity.errors import PolarityError
from polarity.model import estimators
from polarity.utils.files import PACKAGE, cache_folder, lexicons_folder
from polarity.utils.terminal import note
from polarity.utils.version import __version__

_LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "numba",
    "pot",
    "py3langid",
    "pystemmer",
    "simplemma",
    "textblob",
)


class Journal:
    """One small file per task, named by a digest of everything that its outcome depends on."""

    def __init__(self, resume: bool) -> None:
        self.folder, self.resume, self.writable = cache_folder() / "runs", resume, True
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
        remove_unused(self.folder)

    def find(self, key: str) -> Outcome | None:
        if self.resume:
            with suppress(PolarityError, OSError):
                return read_object(self.folder / key)
        return None

    def keep(self, key: str, outcome: Outcome) -> None:
        try:
            if self.writable:
                write_object(outcome, self.folder / key)
        except (OSError, PolarityError) as error:
            self.writable = False
            note(f"cannot keep finished work for --resume: {error}")


def digest(*parts: object) -> str:
    state = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode(errors="surrogatepass")
        state.update(b"%d:%b" % (len(data), data))
    return state.hexdigest()


@cache
def versions() -> dict[str, str]:
    python = sys.version.split()[0]
    return {"polarity": __version__, "python": python} | {n: version(n) for n in _LIBRARIES}


def code_digest(model: Any) -> str:
    """Covers this package, library versions, and a plugin's code and the files it is given."""
    settings = estimators.settings_of(model)
    plugins = [e for e in registry.entries().values() if not str(e.target).startswith("polarity.")]
    uses = [type(model), *(e.target for e in plugins if e.name in repr(settings))]
    packages = set(map(registry.package_of, uses))
    if packages == {"polarity"} and not any(
        hasattr(v, "fit") for s in settings.values() if isinstance(s, list | tuple) for v in s
    ):
        return _own_code()
    given = [Path(v) for v in settings.values() if isinstance(v, str | Path) and _is_file(v)]
    return digest(_own_code(), registry.plugin_files, _contents([*_outside_code(packages), *given]))


@cache
def _own_code() -> str:
    return digest(
        versions(), _contents([*PACKAGE.rglob("*.py"), *lexicons_folder().glob("*/*.t??")])
    )


def _outside_code(packages: set[str]) -> Iterable[Path]:
    """The loaded modules of these packages, and all others that are not installed libraries."""
    installed = tuple(
        sysconfig.get_paths()[kind] for kind in ("stdlib", "purelib", "platlib", "scripts")
    )
    for name, module in list(sys.modules.items()):
        file, top = getattr(module, "__dict__", {}).get("__file__"), name.partition(".")[0]
        ours = top in ("polarity", "sklearn")
        if (
            not ours
            and isinstance(file, str)
            and _is_file(file)
            and (top in packages or not file.startswith(installed))
        ):
            yield Path(file)


def _is_file(value: str | Path) -> bool:
    with suppress(OSError, ValueError):
        return Path(value).is_file()
    return False


def _contents(paths: Iterable[Path]) -> str:
    return digest(*(path.read_bytes() for path in sorted(set(paths))))
