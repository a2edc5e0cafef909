"""From what the user asked for to the estimators that will run."""

import math
import os
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from polarity.bench import weighting
from polarity.bench.document import StoppedStatus
from polarity.bench.recipes import Recipe, Settings
from polarity.bench.weighting import Goal
from polarity.core import registry
from polarity.core.specs import MAX_SWEEP, Spec, parse_specs, single_spec
from polarity.errors import PolarityError
from polarity.model import estimators
from polarity.model.saved import Saved
from polarity.model.scorer import needs_labels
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
    # Rows with the same key differ only in the model's `sweepable` parameter, and share one fit.
    fit_key: str = ""
    # Whether this is the row that `--nested` adds to a sweep.
    nested: bool = False
    # The settings by which it weights its classes, or None if it has none.
    weighting: Settings | None = None

    def takes(self, setting: str) -> bool:
        """Whether the run's value for this setting reaches the row."""
        known = any(setting in estimators.settings_of(model) for model in self._models())
        return known and setting not in self.chosen

    def shared_settings(self) -> dict[str, Any]:
        """The row's settings. For one that chooses, those in which its candidates agree."""
        first, *others = map(estimators.settings_of, self._models()[1:] or self._models())
        return {k: v for k, v in first.items() if all(o[k] is v or o[k] == v for o in others)}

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


def list_candidates(
    methods: Any, task: str, nested: bool, tune: bool = False, goal: Goal | None = None
) -> list[Candidate]:
    """`methods` is a list of specs, model files and estimators, one of those, or a mapping of
    names to estimators. With a `goal`, each gets the class weights that serve it.
    """
    rows: list[Candidate] = []
    if isinstance(methods, Mapping):
        for name, model in methods.items():
            rows.append(_from_estimator(str(name), model, tune, goal))
    else:
        for item in _listed(methods):
            if isinstance(item, os.PathLike) or (isinstance(item, str) and _is_file(item)):
                rows.append(_saved(os.fspath(item)))
            elif isinstance(item, str):
                for spec in _specs(item, task):
                    rows += _from_spec(spec, nested, tune, goal)
            else:
                rows.append(_from_estimator(_label_for(item, rows), item, tune, goal))

    # A plugin that failed to import could not say which methods it has, so it always gets a row.
    for entry in registry.broken_plugins():
        rows.append(Candidate(entry.name, stopped=("failed", str(entry.target))))
    if not rows:
        raise PolarityError("no method was named; try --methods all")
    return list({candidate.label: candidate for candidate in rows}.values())


def single_candidate(method: Any, goal: Goal | None = None) -> Candidate:
    """The row that one spec or estimator would have in a table."""
    if not isinstance(method, str):
        return _from_estimator(_label_for(method, []), method, False, goal)
    spec = single_spec(method)
    family = registry.entry(spec.name).describe()[0]
    return _built(Candidate(str(spec), family), Recipe.of_spec(spec), goal)


def _listed(methods: Any) -> Iterable[Any]:
    is_one = isinstance(methods, str) or hasattr(methods, "fit")
    return [methods] if is_one or not isinstance(methods, Iterable) else methods


def _label_for(model: Any, earlier: list[Candidate]) -> str:
    name = registry.name_of(type(model)) or type(model).__name__
    copies = sum(candidate.label.split(" #")[0] == name for candidate in earlier)
    return f"{name} #{copies + 1}" if copies else name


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


def _from_spec(spec: Spec, nested: bool, tune: bool, goal: Goal | None) -> list[Candidate]:
    if not spec.typed and _is_file(spec.name):
        return [_saved(spec.name)]
    rows = _variants(spec, goal)
    if any(candidate.stopped for candidate in rows):
        return rows
    if not spec.swept:
        return [_tuned(rows[0], Recipe.of_spec(spec), goal)] if tune else rows

    choices = {}
    for row, variant in zip(rows, spec.variants(), strict=True):
        choices[",".join(f"{key}={variant.typed[key][0]}" for key in spec.swept)] = row
    if tune:
        return [_choosing(str(spec), choices, spec.swept)]
    if nested:
        rows.append(replace(_choosing(f"{spec} (nested)", choices, spec.swept), nested=True))
    return rows


def _variants(spec: Spec, goal: Goal | None) -> list[Candidate]:
    if spec.name not in registry.entries() and (broken := registry.broken_plugins()):
        return [Candidate(str(spec), stopped=("failed", f"not registered; {broken[0].target}"))]
    family = registry.entry(spec.name).describe()[0]
    rows = []
    for variant in spec.variants():
        row = Candidate(str(variant), family, sweep=str(spec) if spec.swept else None)
        try:
            row = _built(row, Recipe.of_spec(variant), goal)
        except registry.BrokenPlugin as error:
            row.stopped = "failed", str(error)
        except registry.MissingPackage as error:
            row.stopped = "skipped", str(error)
        else:
            shared = _sweepable(row.model)
            others = {key: value for key, value in variant.typed.items() if key != shared}
            row.fit_key = f"{spec} {others}"
        rows.append(row)
    return rows


def _from_estimator(label: str, model: Any, tune: bool, goal: Goal | None) -> Candidate:
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise PolarityError(f"{model!r:.60} is neither a method's name nor a classifier")
    family = "supervised" if needs_labels(model) else getattr(model, "family", "unsupervised")
    recipe = Recipe.of_estimator(model)
    row = _built(Candidate(label, family, chosen=_kept(model), fit_key=label), recipe, goal)
    return _tuned(row, recipe, goal) if tune else row


def _built(row: Candidate, recipe: Recipe, goal: Goal | None, /, **settings: Any) -> Candidate:
    """The row with a new estimator, which has these settings and the goal's class weights."""
    if goal is not None:
        settings = weighting.serving(goal, recipe) | settings
    model = recipe.build(**settings)
    return replace(
        row,
        model=model,
        family="supervised" if needs_labels(model, row.family) else row.family,
        chosen=row.chosen | recipe.typed | _already_set(model),
        weighting=weighting.in_force(model, recipe, settings),
    )


def _tuned(row: Candidate, recipe: Recipe, goal: Goal | None) -> Candidate:
    """The row as one that chooses from its own grid, if it has one."""
    try:
        grid = recipe.grid()
        if math.prod(map(len, grid.values())) > MAX_SWEEP:
            raise PolarityError(f"it has more than {MAX_SWEEP} combinations")
        choices = {}
        for texts in product(*grid.values()):
            written = dict(zip(grid, texts, strict=True))
            settings = {name: grid[name][text] for name, text in written.items()}
            choice = ",".join(f"{name}={text}" for name, text in written.items())
            choices[choice] = _built(row, recipe, goal, **settings)
    except Exception as error:
        # The grid is the plugin's own, so its faults cost only that row.
        return replace(row, stopped=("failed", f"its grid cannot be used: {error}"))
    return _choosing(row.label, choices, list(grid)) if grid and choices else row


def _choosing(label: str, choices: dict[str, Candidate], varied: list[str]) -> Candidate:
    """One row that chooses among several, which differ in the `varied` settings."""
    rows = list(choices.values())
    models = {choice: row.model for choice, row in choices.items()}
    share_a_fit = varied == [_sweepable(rows[0].model)]
    return Candidate(
        label,
        model=NestedSelection(candidates=models, share_a_fit=share_a_fit),
        chosen=rows[0].chosen | set(varied),
        fit_key=label,
        weighting=weighting.in_force_among([row.weighting for row in rows]),
    )


def _sweepable(model: Any) -> str | None:
    return model.sweepable if estimators.is_native(model) else None


def _kept(model: Any) -> set[str]:
    """Settings of the caller's own estimator that look unset, but say something."""
    settings = estimators.settings_of(model)
    said = {
        "random_state": settings.get("random_state") is not None,
        "unlabelled": settings.get("unlabelled") is None,
    }
    return {name for name, is_said in said.items() if is_said}


def _already_set(model: Any) -> set[str]:
    unset = (type(None), str, int)
    return {
        name
        for name, value in estimators.settings_of(model).items()
        if not (isinstance(value, unset) and value in (None, "auto", 0))
    }
