"""Calling any estimator the same way, whether or not it is a PolarityClassifier."""

from collections.abc import Iterable
from typing import Any, Protocol, runtime_checkable

import numpy as np

from polarity.labels import positions
from polarity.model.scorer import Guard, Scorer
from polarity.text.corpus import Corpus


@runtime_checkable
class Named(Protocol):
    """A resource that reports name."""

    origin: str


@runtime_checkable
class Trained(Protocol):
    """A resource that may come from the cache, and knows how long it first took."""

    seconds: float


@runtime_checkable
class Ahead(Protocol):
    """A resource that has done part of the work on the texts, which counts in a method's cost."""

    def seconds_for(self, texts: Corpus) -> float: ...


@runtime_checkable
class MeasuresDistances(Protocol):
    """A model whose distances between texts a report can draw."""

    def distances(self, texts: Iterable[str], others: Iterable[str]) -> np.ndarray: ...


def is_native(model: Any) -> bool:
    """Whether the model fits through our base class, and so takes a Corpus and resources."""
    if is_scorer_only(model):
        return True
    from polarity.model.base import PolarityClassifier

    return isinstance(model, PolarityClassifier) and type(model).fit is PolarityClassifier.fit


def is_scorer_only(model: Any) -> bool:
    return isinstance(model, Scorer) and not hasattr(model, "fit")


def gather(model: Any, training: Corpus, guard: Guard | None) -> dict[str, Any]:
    return dict(model.gather(training, guard)) if is_native(model) else {}


def gather_each(models: Iterable[Any], training: Corpus, guard: Guard | None) -> dict[str, Any]:
    """The resources of several models in one dictionary. `share_of` takes one model's back out."""
    return {
        f"{name} #{position}": resource
        for position, model in enumerate(models)
        for name, resource in gather(model, training, guard).items()
    }


def share_of(resources: dict[str, Any], position: int) -> dict[str, Any]:
    mark = f" #{position}"
    return {key.removesuffix(mark): item for key, item in resources.items() if key.endswith(mark)}


def origins(resources: dict[str, Any]) -> list[str]:
    """The outside text and word lists behind these resources."""
    return list(
        dict.fromkeys(r.origin for r in resources.values() if isinstance(r, Named) and r.origin)
    )


def has_outside_labels(resources: dict[str, Any]) -> bool:
    """Whether any of them says that it was learnt from another corpus's sentiment labels."""
    return any(getattr(resource, "outside_labels", False) for resource in resources.values())


def seconds_ahead(resources: dict[str, Any], texts: Corpus) -> float:
    distinct = {id(r): r for r in resources.values() if isinstance(r, Ahead)}
    return sum(resource.seconds_for(texts) for resource in distinct.values())


def fitted(
    model: Any,
    texts: Corpus,
    labels: np.ndarray,
    resources: dict[str, Any],
    weights: np.ndarray | None = None,
) -> Any:
    """A fitted copy."""
    from sklearn.base import clone

    model = clone(model, safe=False)
    if is_native(model):
        model.fit(texts, labels, weights, resources=resources)
    elif weights is None or (weights == 1).all():
        model.fit(list(texts), labels)
    else:
        model.fit(list(texts), labels, sample_weight=weights)
    return model


def given(model: Any, texts: Corpus) -> Any:
    """The texts in the form that the model takes."""
    return texts if is_native(model) else list(texts)


def settings_of(model: Any) -> dict[str, Any]:
    return dict(model.get_params(deep=False)) if hasattr(model, "get_params") else {}


def offer(model: Any, settings: dict[str, Any]) -> Any:
    """Set those of the settings that the model has."""
    known = {name: value for name, value in settings.items() if name in settings_of(model)}
    if known:
        model.set_params(**known)
    return model


def predicted_positions(predicted: Any, classes: list[Any], rows: int) -> np.ndarray:
    """Where each predicted label is among `classes`. Add None to them to allow declined texts."""
    labels = predicted.tolist() if hasattr(predicted, "tolist") else list(predicted)
    if len(labels) != rows:
        raise ValueError(f"predict gave {len(labels)} labels for {rows} texts")
    try:
        return positions(labels, classes)
    except KeyError as error:
        raise ValueError(f"predict gave {error}, which is not one of the classes") from None
