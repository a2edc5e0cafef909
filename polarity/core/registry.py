"""The one door through which methods join: built-ins, decorators, entry points and plugin files."""

import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from traceback import walk_tb
from types import ModuleType
from typing import Any

from polarity.errors import NotApplicable, PolarityError, unknown

ENTRY_POINT_GROUP = "polarity.methods"
NAME = re.compile(r"\w[\w.-]*")
NEURAL = {"sentence_transformers": "polarity-baselines[neural]"}
#: By a built-in method's name, the class that scores as it does, but cannot learn from labels.
SCORERS: dict[str, str] = {}


class BrokenPlugin(PolarityError):
    """A plugin that could not be imported or created. The benchmark shows a failed row."""


class MissingPackage(NotApplicable):
    """A method whose optional package is not installed. The benchmark shows a skipped row."""


@dataclass
class Entry:
    """A registered method. A `module:attribute` target is imported when first needed."""

    name: str
    target: Any
    family: str | None = None
    summary: str | None = None
    tasks: tuple[str, ...] = ("polarity",)
    requires: Mapping[str, str] = field(default_factory=dict)

    def load(self, scorer_only: bool = False) -> Any:
        """The target. With `scorer_only`, its class in `SCORERS` will do."""
        if scorer_only and self.name in SCORERS:
            return resolve_name(SCORERS[self.name])
        require_packages(self.name, self.requires)
        if isinstance(self.target, BrokenPlugin):
            raise self.target
        if not isinstance(self.target, str):
            return self.target
        try:
            return resolve_name(self.target)
        except (Exception, SystemExit) as error:
            raise _broken(self.target, error) from error

    def describe(self) -> tuple[str, str]:
        """The method's family and a line about it. Imports it only if they were not given."""
        if self.family and self.summary:
            return self.family, self.summary
        try:
            target = self.load()
        except (BrokenPlugin, MissingPackage) as error:
            return self.family or "", str(error)
        headline = (target.__doc__ or "").strip().partition("\n")[0]
        return self.family or getattr(target, "family", "supervised"), self.summary or headline


def require_packages(user: str, packages: Mapping[str, str]) -> None:
    if missing := [wanted for module, wanted in packages.items() if not find_spec(module)]:
        command = shlex.join(["pip", "install", *dict.fromkeys(missing)])
        raise MissingPackage(f"{user} needs an optional package: {command}")


_entries: dict[str, Entry] = {}
plugin_files: dict[str, tuple[str, bytes]] = {}


def register(
    name: str,
    target: Any = None,
    *,
    family: str | None = None,
    summary: str | None = None,
    tasks: tuple[str, ...] = ("polarity",),
    requires: str | Mapping[str, str] | None = None,
) -> Any:
    """Add a method, as `@register("mine")` or `register("mine", target)`.

    Parameters
    ----------
    name : str
        A name that is not taken.
    target : optional
        A classifier class, a function that returns a classifier, a classifier to copy, or
        `"module:attribute"` naming one of those.
    family : str, optional
        `supervised`, `lexicon`, `unsupervised` or `pretrained`.
    summary : str, optional
        One line for `polarity bench --list`.
    tasks : tuple of str
        The tasks, `polarity` and `rating`, whose `--methods all` includes it.
    requires : str or dict, optional
        A top-level module that the method needs, or a mapping from such modules to what pip calls
        them.

    Returns
    -------
    object
        The target, or without one, a decorator.

    Examples
    --------
    >>> _ = polarity.register("nb-pairs", polarity.create("nb", ngrams=2))
    >>> polarity.create("nb-pairs").ngrams
    2
    """
    if not isinstance(name, str) or not NAME.fullmatch(name) or name == "all":
        raise PolarityError(f"{name!r} cannot name a method: use letters, digits, '-', '_' or '.'")
    if target is None:
        return partial(
            register, name, family=family, summary=summary, tasks=tasks, requires=requires
        )
    import_module("polarity.methods")
    # The same definition may come again: from a notebook cell, or by entry point and decorator.
    if name in _entries and _address(_entries[name].target) != _address(target):
        raise PolarityError(f"the method {name!r} is already {_address(_entries[name].target)}")
    needed = {requires: requires} if isinstance(requires, str) else dict(requires or {})
    _entries[name] = Entry(name, target, family, summary, tasks, needed)
    return target


def _address(target: Any) -> str:
    if isinstance(target, str):
        return target
    definition = target if hasattr(target, "__qualname__") else type(target)
    return f"{definition.__module__}:{definition.__qualname__}"


@cache
def entries() -> dict[str, Entry]:
    import_module("polarity.methods")
    for point in metadata.entry_points(group=ENTRY_POINT_GROUP):
        taken = _entries.get(point.name)
        if taken is None:
            _entries[point.name] = Entry(point.name, point.value)
        elif _address(taken.target).partition(":")[2] != point.attr:
            name = f"{point.name}-plugin"
            clash = BrokenPlugin(f"{point.value} wants the name {point.name!r}, which is taken")
            _entries[name] = Entry(name, clash)
    return _entries


def available() -> list[str]:
    """List the methods, plugins included, but not those that lack an optional package.

    Returns
    -------
    list of str
        Names that `create` and `compare` take.

    Examples
    --------
    >>> "nbsvm" in polarity.available()
    True
    """
    return [name for name, found in entries().items() if all(map(find_spec, found.requires))]


def broken_plugins() -> list[Entry]:
    return [found for found in entries().values() if isinstance(found.target, BrokenPlugin)]


def entry(name: str) -> Entry:
    if name not in entries():
        raise broken_plugins()[0].target if broken_plugins() else unknown("method", name, entries())
    return entries()[name]


def create(name: str, /, **settings: Any) -> Any:
    """Make a new, unfitted classifier.

    Parameters
    ----------
    name : str
        A name from `available()`.
    **settings
        The method's parameters.

    Returns
    -------
    classifier
        A scikit-learn classifier over raw strings.

    Examples
    --------
    >>> model = polarity.create("nb").fit(["great", "awful"], ["positive", "negative"])
    >>> model.predict(["an awful day"]).tolist()
    ['negative']
    """
    return build(name, settings)


def build(name: str, settings: dict[str, Any], scorer_only: bool = False) -> Any:
    from polarity.core.parameters import check_parameters

    target = entry(name).load(scorer_only)
    is_instance = hasattr(target, "fit") and not isinstance(target, type)
    known = _parameter_names(target, is_instance)
    for key in settings:
        if known is not None and key not in known:
            raise unknown(f"{name} parameter", key, known)

    if is_instance:
        from sklearn.base import clone

        model = clone(target, safe=False)
        model = model.set_params(**settings) if settings else model
    else:
        model = target(**settings)
    check_parameters(model)
    return model


def _parameter_names(target: Any, is_instance: bool) -> list[str] | None:
    """The settings that a target takes, or None if it takes any."""
    from inspect import Parameter, signature

    if is_instance:
        return list(target.get_params()) if hasattr(target, "get_params") else []
    declared = signature(target).parameters
    takes_any = any(p.kind is Parameter.VAR_KEYWORD for p in declared.values())
    return None if takes_any else list(declared)


def name_of(cls: type) -> str | None:
    """The name under which a class is registered."""
    address = _address(cls)
    return next((e.name for e in entries().values() if _address(e.target) == address), None)


def load_plugin(source: str) -> None:
    """Import a module or a `.py` file. One that raises becomes a method that fails."""
    path = Path(source)
    is_file = path.suffix == ".py"
    if is_file and not path.is_file():
        raise PolarityError(f"the plugin file {source} does not exist")
    name = path.stem if is_file else source
    taken = getattr(sys.modules.get(name), "__file__", None) if is_file else None
    if is_file and name in sys.modules and taken != str(path.resolve()):
        raise PolarityError(f"rename the plugin file {source}: a module {name!r} is already loaded")
    try:
        if is_file:
            run_plugin_file(name, str(path.resolve()), path.read_bytes())
        else:
            import_module(source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise PolarityError(f"the plugin module {source!r} is not installed") from error
        label = f"{name}-plugin" if name in entries() else name
        _entries[label] = Entry(label, _broken(source, error))


def run_plugin_file(name: str, path: str, code: bytes) -> None:
    """Run a plugin file's code as a module. Workers get the code, as they may not see the file."""
    if plugin_files.get(name) == (path, code):
        return
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    # As for a script, the file's neighbours can be imported.
    sys.path.append(str(Path(path).parent))
    exec(compile(code, path, "exec"), vars(module))
    plugin_files[name] = (path, code)


def described(error: BaseException, *modules: str) -> str:
    """An error on one line, with its place in a plugin's code if it has one."""
    return f"{type(error).__name__}: {error}{place_in_plugin(error, *modules)}"


def place_in_plugin(error: BaseException, *modules: str) -> str:
    """The last line of a registered plugin, or of one of `modules`, that led to the error."""
    addresses = [*modules, *(_address(found.target) for found in _entries.values())]
    packages = set(map(package_of, addresses)) - {"polarity", "sklearn"}
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in walk_tb(error.__traceback__)
        if package_of(frame.f_globals.get("__name__", "")) in packages
    ]
    return places[-1] if places else ""


def package_of(target: Any) -> str:
    return re.split("[.:]", _address(target))[0]


def _broken(source: str, error: BaseException) -> BrokenPlugin:
    module = Path(source).stem if source.endswith(".py") else source
    return BrokenPlugin(f"importing {source} raised {described(error, module)}")
