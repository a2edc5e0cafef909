"""The class weights that serve a metric, for any estimator that has a setting for them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polarity.bench.document import MACRO_METRICS, METRICS, TUNED, Metric
from polarity.bench.recipes import Part, Recipe, Settings
from polarity.labels import polarities
from polarity.model.supervised import Supervised

#: The value of each of the usual settings that weights the classes fully.
_FULL = {"balance": "weight", "class_weight": "balanced"}
#: The value of each setting that leaves the classes as they are, besides None.
_UNWEIGHTED = {"balance": 0, "class_weight": {}, "prior_correction": 0, "neutral_cost": 1}


@dataclass(frozen=True)
class Goal:
    """What the methods are trained for."""

    metric: Metric
    classes: list[Any]
    #: Whether the classes of the training rows are far from one size.
    imbalanced: bool

    @property
    def has_neutral(self) -> bool:
        return 0 in (polarities(self.classes) or ())


def serving(goal: Goal, recipe: Recipe) -> Settings:
    """The settings to change. There are none where the user has said how to treat class sizes."""
    if goal.metric == "mae" or any(map(_is_weighting, recipe.typed)):
        return {}
    # Weights would hardly change the accuracy, so the methods keep their published form.
    if goal.metric == "accuracy" and not goal.imbalanced:
        return {}

    settings = {}
    for part in recipe.outermost(_can_weigh):
        if _has_own_weights(part):
            continue
        for name, value in _wanted(goal, part).items():
            if name in part.values and (name != "neutral_cost" or goal.has_neutral):
                settings[part.prefix + name] = value
    return settings


def in_force(model: Any, recipe: Recipe, changed: Settings) -> Settings | None:
    """The settings by which a model weights its classes, or None if it has no such settings.

    `changed` is what the recipe was given to build it, for a model that shows no settings itself.
    """
    parts = list(Recipe.of_estimator(model).outermost(_can_weigh))
    parts = parts or list(recipe.outermost(_can_weigh))
    if not parts:
        return None

    weighting = {}
    for part in parts:
        values = {}
        for name in _UNWEIGHTED:
            if name in part.values:
                values[name] = changed.get(part.prefix + name, part.values[name])
        # A power in `balance` takes the place of a `prior_correction`.
        if "prior_correction" in values and values.get("balance") not in (None, "downsample"):
            del values["prior_correction"]
        for name, value in values.items():
            if not _is_off(value) and not _same(value, _UNWEIGHTED[name]):
                weighting[part.prefix + name] = value
    return weighting


def in_force_among(weightings: list[Settings | None]) -> Settings | None:
    """For a row that chooses among several models. A setting in which they differ is `TUNED`."""
    known = [weighting for weighting in weightings if weighting is not None]
    if not known:
        return None

    shared = {}
    for weighting in known:
        for name, value in weighting.items():
            agreed = all(_same(other.get(name), value) for other in known)
            shared[name] = value if agreed else TUNED
    return shared


def _wanted(goal: Goal, part: Part) -> Settings:
    """What the method names for the metric, or else full weights for a macro metric alone."""
    for name, settings in getattr(part.owner, "weightings", {}).items():
        if METRICS.get(name) == goal.metric:
            return dict(settings)

    name = next(name for name in _FULL if name in part.values)
    if goal.metric not in MACRO_METRICS:
        return {name: None} if isinstance(part.owner, Supervised) else {}
    if isinstance(part.values[name], bool):
        return {name: True}
    return {name: _FULL[name]}


def _can_weigh(part: Part) -> bool:
    return any(name in part.values for name in _FULL)


def _has_own_weights(part: Part) -> bool:
    if isinstance(part.owner, Supervised):
        return part.values.get("balance") == "downsample" or any(map(part.is_set, _UNWEIGHTED))
    # Another author's default may be a choice too.
    return any(not _is_off(part.values.get(name)) or part.is_set(name) for name in _FULL)


def _same(first: Any, second: Any) -> bool:
    """A plugin's weights may be an array, which `==` would compare item by item."""
    return np.array_equal(first, second)


def _is_off(value: object) -> bool:
    return value is None or value is False or (isinstance(value, str) and value == "none")


def _is_weighting(setting: str) -> bool:
    return setting.rpartition("__")[2] in _UNWEIGHTED
