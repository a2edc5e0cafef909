"""How a row's estimator is built, and which settings it and the estimators inside it have.

The benchmark weighs and tunes through these alone, so a plugin is treated as a built-in method is.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from sklearn.base import clone

from polarity.core import registry
from polarity.core.specs import Spec, parse_specs, value_of
from polarity.errors import PolarityError

Settings = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """An estimator, one inside it such as a pipeline's step, or the function that makes it."""

    owner: Any
    #: What goes before the names of its settings, as in `linearsvc__C`.
    prefix: str
    values: Settings
    defaults: Settings

    def is_set(self, name: str) -> bool:
        """Whether someone has given this setting another value than its default."""
        if name not in self.values or name not in self.defaults:
            return False
        value, default = self.values[name], self.defaults[name]
        if isinstance(value, str | int | float | None):
            return bool(value != default)
        return value is not default


@dataclass(frozen=True)
class Recipe:
    #: Gives the estimator with some settings changed, and never changes the user's own.
    build: Callable[..., Any]
    #: Outermost first.
    parts: list[Part]
    #: The settings that a spec names.
    typed: frozenset[str] = frozenset()

    @classmethod
    def of_spec(cls, spec: Spec) -> Recipe:
        target = registry.entry(spec.name).load()
        model = spec.create()
        if hasattr(target, "fit") and not isinstance(target, type):
            # A copy loses what was attached to the registered estimator, such as a `grid`.
            parts = _parts_of(target)
            return cls(partial(_copy_of, model), parts, frozenset(spec.typed))

        parts, arguments = _parts_of(model), _arguments(target)
        if target is not type(model) or not hasattr(model, "get_params"):
            values = arguments | spec.values
            parts.insert(0, Part(target, "", values, arguments))
        return cls(partial(_created, spec, model, set(arguments)), parts, frozenset(spec.typed))

    @classmethod
    def of_estimator(cls, model: Any) -> Recipe:
        return cls(partial(_copy_of, model), _parts_of(model))

    def outermost(self, wanted: Callable[[Part], bool]) -> Iterator[Part]:
        """The wanted parts, but for those inside another, which has the last word on them."""
        taken: list[str] = []
        for part in self.parts:
            if not part.prefix.startswith(tuple(taken)) and wanted(part):
                taken.append(part.prefix)
                yield part

    def grid(self) -> dict[str, dict[str, Any]]:
        """For each setting that tuning may change, its values under their written forms."""
        grid = {}
        for part in self.outermost(_has_grid):
            # The grid of a class yields to the values that one of its estimators was given.
            inherited = part.owner.grid is getattr(type(part.owner), "grid", None)
            for name, values in _read_grid(part.owner.grid).items():
                is_fixed = part.prefix + name in self.typed or (inherited and part.is_set(name))
                if not is_fixed:
                    grid[part.prefix + name] = values
        return grid


def _has_grid(part: Part) -> bool:
    grid = getattr(part.owner, "grid", None)
    return isinstance(grid, str | Mapping) and bool(grid)


def _read_grid(grid: str | Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A grid is written as a sweep is, or as scikit-learn's `param_grid`."""
    read = {}
    if isinstance(grid, str):
        for name, texts in parse_specs([f"grid:{grid}"])[0].typed.items():
            read[name] = {text: value_of(text) for text in texts}
        return read

    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise PolarityError(f"{name} needs a list of values, not {values!r:.60}")
        read[name] = {str(value): value for value in values}
    return read


def _parts_of(model: Any) -> list[Part]:
    parts = [Part(model, "", _values(model), _arguments(type(model)))]
    inner = model.get_params(deep=True) if hasattr(model, "get_params") else {}
    for name in sorted(inner, key=lambda name: name.count("__")):
        step = inner[name]
        if hasattr(step, "get_params") and not isinstance(step, type):
            parts.append(Part(step, f"{name}__", _values(step), _arguments(type(step))))
    return parts


def _arguments(function: Callable[..., Any]) -> Settings:
    """The names that a class or function takes, with their defaults."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return {}
    arguments = {}
    for parameter in parameters:
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            arguments[parameter.name] = parameter.default
    return arguments


def _values(model: Any) -> Settings:
    """An object without `get_params` has settings if it keeps every argument under its name."""
    if hasattr(model, "get_params"):
        return dict(model.get_params(deep=False))
    names = _arguments(type(model))
    if not all(hasattr(model, name) for name in names):
        return {}
    return {name: getattr(model, name) for name in names}


def _copy_of(model: Any, /, **settings: Any) -> Any:
    copy = clone(model, safe=False)
    if settings and hasattr(copy, "set_params"):
        copy.set_params(**settings)
    elif settings:
        # Its constructor may have built other things from the old values.
        copy.__init__(**_values(copy) | settings)
    return copy


def _created(spec: Spec, model: Any, arguments: set[str], /, **settings: Any) -> Any:
    """What the registered class or function does not take is set on the estimator it makes."""
    taken = {name: value for name, value in settings.items() if name in arguments}
    others = {name: value for name, value in settings.items() if name not in arguments}
    if taken:
        model = spec.create(**taken)
    return _copy_of(model, **others) if others else model
