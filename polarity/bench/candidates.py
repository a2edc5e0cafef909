"""From what the user asked for to the estimators that will run."""

import os
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sklearn.base import clone

from polarity.bench.document import StoppedStatus
from polarity.core import registry
from polarity.core.specs import Spec, create_from_spec, parse_specs
from polarity.errors import PolarityError
from polarity.model import estimators
from polarity.model.base import needs_labels
from polarity.model.saved import Saved
from polarity.model.tuning import NestedSelection


@dataclass
class Candidate:
    """One row of the table. `stopped` says why, if its estimator could not be built."""

    label: str
    family: str = "supervised"
    model: Any = None
    stopped: tuple[StoppedStatus, str] | None = None
    sweep: str | None = None
    # Settings that the user chose, which the run's own must not replace.
    chosen: set[str] = field(default_factory=set)
    # The settings that its spec names.
    typed: set[str] = field(default_factory=set)
    # Rows with the same key differ only in the model's `sweepable` parameter, and share one fit.
    fit_key: str = ""
    # Whether this is the row that `--nested` adds to a sweep.
    nested: bool = False

    def takes(self, setting: str) -> bool:
        """Whether the run's value for this setting reaches the row."""
        known = any(setting in estimators.settings_of(model) for model in self._models())
        return known and setting not in self.chosen

    def shared_settings(self) -> dict[str, Any]:
        """The row's settings. For one that chooses, those in which its candidates agree."""
        first, *others = map(estimators.settings_of, self._models()[1:] or self._models())
        return {k: v for k, v in first.items() if all(o[k] is v or o[k] == v for o in others)}

    def weigh_classes(self) -> None:
        """Unless the user has said how the method treats class sizes."""
        if "balance" in self.chosen or "prior_correction" in self.typed:
            return
        for model in filter(estimators.is_native, self._models()):
            estimators.offer(model, {"balance": "weight"})

    def offer(self, settings: Mapping[str, Any]) -> None:
        wanted = {
            name: value
            for name, value in settings.items()
            if name not in self.chosen and value is not None
        }
        for model in self._models():
            estimators.offer(model, wanted)

    def _models(self) -> list[Any]:
        """The row's estimator, and any that it chooses among."""
        nested = isinstance(self.model, NestedSelection)
        return [self.model, *(self.model.candidates.values() if nested else ())]


def list_candidates(methods: Any, task: str, nested: bool, tune: bool = False) -> list[Candidate]:
    """`methods` is a list of specs, model files and estimators, one of those, or a mapping of
    names to estimators.
    """
    if isinstance(methods, Mapping):
        found = [_given(str(name), model) for name, model in methods.items()]
    else:
        listed = (
            methods
            if isinstance(methods, Iterable)
            and not isinstance(methods, str)
            and not hasattr(methods, "fit")
            else [methods]
        )
        found = []
        for item in listed:
            if isinstance(item, os.PathLike):
                found.append(_saved(os.fspath(item)))
            elif isinstance(item, str) and _is_file(item):
                found.append(_saved(item))
            elif isinstance(item, str):
                for spec in _specs(item, task):
                    found += _from_spec(spec, nested, tune)
            else:
                name = registry.name_of(type(item)) or type(item).__name__
                copies = sum(candidate.label.split(" #")[0] == name for candidate in found)
                found.append(_given(f"{name} #{copies + 1}" if copies else name, item))
    # A plugin that failed to import could not say which methods it has, so it always gets a row.
    found += [
        Candidate(e.name, stopped=("failed", str(e.target))) for e in registry.broken_plugins()
    ]
    if not found:
        raise PolarityError("no method was named; try --methods all")
    return list({candidate.label: candidate for candidate in found}.values())


def single_candidate(text: str) -> tuple[Candidate, tuple[str, ...]]:
    """The one method that a spec names, and the tasks that it is registered for."""
    model, spec = create_from_spec(text), parse_specs([text])[0]
    candidate = Candidate(str(spec), model=model, chosen=set(spec.typed) | _already_set(model))
    return candidate, registry.entry(spec.name).tasks


def _specs(text: str, task: str) -> Iterable[Spec]:
    for spec in parse_specs([text]):
        if spec == Spec("all"):
            yield from (Spec(e.name) for e in list(registry.entries().values()) if task in e.tasks)
        else:
            yield spec


def _is_file(typed: str) -> bool:
    # Unlike Path.is_file, this takes a spec that is too long to be a file's name.
    return typed not in registry.entries() and typed != "all" and os.path.isfile(typed)  # noqa: PTH113


def _saved(path: str) -> Candidate:
    if not zipfile.is_zipfile(path):
        raise PolarityError(f"{path} is a file, not a method; give it to --dataset or --plugin")
    return Candidate(path, Saved.family, Saved(path=path), fit_key=path)


def _from_spec(spec: Spec, nested: bool, tune: bool) -> list[Candidate]:
    if not spec.typed and _is_file(spec.name):
        return [_saved(spec.name)]
    found = _variants(spec)
    if any(candidate.stopped for candidate in found):
        return found
    if tune:
        grid = spec if spec.swept else _with_grid(spec, found[0].model)
        return [_choosing(str(spec), grid)] if grid.swept else found
    if nested and spec.swept:
        found.append(_choosing(f"{spec} (nested)", spec, nested=True))
    return found


def _with_grid(spec: Spec, model: Any) -> Spec:
    """The spec with its method's own values to try, for the parameters that it leaves open."""
    grid = model.grid if estimators.is_native(model) else ""
    return Spec(spec.name, parse_specs([f"{spec.name}:{grid}"])[0].typed | spec.typed)


def _choosing(label: str, sweep: Spec, nested: bool = False) -> Candidate:
    """One row that chooses among the sweep's values."""
    rows, choices = _variants(sweep), {}
    for row, variant in zip(rows, sweep.variants(), strict=True):
        choices[",".join(f"{key}={variant.typed[key][0]}" for key in sweep.swept)] = row.model
    share_a_fit = len({row.fit_key for row in rows}) == 1
    model = NestedSelection(candidates=choices, share_a_fit=share_a_fit)
    chosen, typed = rows[0].chosen, rows[0].typed
    return Candidate(label, model=model, chosen=chosen, typed=typed, fit_key=label, nested=nested)


def _variants(spec: Spec) -> list[Candidate]:
    if spec.name not in registry.entries() and (broken := registry.broken_plugins()):
        return [Candidate(str(spec), stopped=("failed", f"not registered; {broken[0].target}"))]
    family = registry.entry(spec.name).describe()[0]
    found = []
    for variant in spec.variants():
        candidate = Candidate(str(variant), family, sweep=str(spec) if spec.swept else None)
        try:
            model = candidate.model = variant.create()
        except registry.BrokenPlugin as error:
            candidate.stopped = "failed", str(error)
        except registry.MissingPackage as error:
            candidate.stopped = "skipped", str(error)
        else:
            candidate.typed = set(spec.typed)
            candidate.chosen = candidate.typed | _already_set(model)
            swept = model.sweepable if estimators.is_native(model) else None
            others = {key: value for key, value in variant.typed.items() if key != swept}
            candidate.fit_key = f"{spec} {others}"
            if needs_labels(model, family):
                candidate.family = "supervised"
        found.append(candidate)
    return found


def _given(label: str, model: Any) -> Candidate:
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise PolarityError(f"{model!r:.60} is neither a method's name nor a classifier")
    family = "supervised" if needs_labels(model) else getattr(model, "family", "unsupervised")
    return Candidate(
        label,
        family,
        clone(model, safe=False),
        chosen=_already_set(model) | _kept(model),
        fit_key=label,
    )


def _kept(model: Any) -> set[str]:
    """Settings of the caller's own estimator that look unset, but say something."""
    settings = estimators.settings_of(model)
    said = {
        "random_state": settings.get("random_state") is not None,
        "unlabelled": settings.get("unlabelled") is None,
    }
    return {"balance", *(name for name, is_said in said.items() if is_said)}


def _already_set(model: Any) -> set[str]:
    unset = (type(None), str, int)
    return {
        name
        for name, value in estimators.settings_of(model).items()
        if not (isinstance(value, unset) and value in (None, "auto", 0))
    }
