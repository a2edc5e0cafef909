"""Asking any fitted estimator for its labels, and for its scores where it has them."""

from typing import Any

import numpy as np

from polarity.bench.outside.classes import meanings
from polarity.labels import positions
from polarity.model import estimators
from polarity.model.base import PolarityClassifier
from polarity.model.decisions import per_class
from polarity.model.scorer import needs_labels
from polarity.model.tuning import NestedSelection
from polarity.tabular.cells import is_missing

# More answers than this that are no label show a fault in the plugin, rather than a hard text.
_MOST_STRAYS = 0.1


def is_asked_once(model: Any, family: str) -> bool:
    """Whether this is a plugin whose answer to a text depends on no label and no other text."""
    is_plugin = not type(model).__module__.startswith("polarity.")
    reads_batch = getattr(model, "reads_batch", False)
    return is_plugin and not reads_batch and not needs_labels(model, family)


def answering_model(model: Any) -> Any:
    """A row that chooses among settings answers with the model that it chose."""
    return model.model_ if isinstance(model, NestedSelection) else model


def ask(model: Any, texts: Any, sweep: list[Any]) -> tuple[list[Any], np.ndarray | None]:
    """The labels for each value of the sweep, and the decisions if the labels came from those."""
    if sweep:
        return model.predict_each(texts, sweep), None
    if isinstance(model, PolarityClassifier) and type(model).predict is PolarityClassifier.predict:
        decisions = model.decision_function(texts)
        return [model.labels_from(decisions)], decisions
    return [model.predict(texts)], None


def in_our_classes(predicted: Any, classes: list[Any]) -> tuple[list[Any], bool]:
    """The answers of a plugin that learnt no labels, and whether any was no label at all.

    A few such answers are declined texts. Many are left for `answer_positions` to refuse.
    """
    answers = predicted.tolist() if hasattr(predicted, "tolist") else list(predicted)
    foreign = {}
    for row, answer in enumerate(answers):
        if not is_missing(answer) and answer not in classes:
            foreign[row] = str(answer).strip()

    meaning: dict[str, int] = {}
    # On a finer scale, what "positive" means would depend on the batch's other answers.
    if len(classes) <= 3:
        for label in set(foreign.values()):
            meaning |= meanings([label], classes) or {}
        meaning = meanings(foreign.values(), classes) or meaning

    strays = sum(label not in meaning for label in foreign.values())
    for row, label in foreign.items():
        if label in meaning:
            answers[row] = classes[meaning[label]]
        elif strays <= max(_MOST_STRAYS * len(answers), 1):
            answers[row] = None
    return answers, strays > 0


def answer_positions(predicted: Any, classes: list[Any], texts: int) -> np.ndarray:
    """Each label's position among the classes. A declined text gets the one after the last."""
    if not isinstance(predicted, np.ndarray) or predicted.dtype.kind in "Of":
        predicted = predicted.tolist() if hasattr(predicted, "tolist") else predicted
        predicted = [None if is_missing(label) else label for label in predicted]
    try:
        return estimators.predicted_positions(predicted, [*classes, None], texts)
    except ValueError as error:
        raise ValueError(f"{error}; to decline a text, give None in its place") from None


def class_scores(
    model: Any, texts: Any, decisions: np.ndarray | None, classes: list[Any]
) -> np.ndarray | None:
    """A column for each of `classes`, of log-probabilities if the model has probabilities.

    Without `decisions`, the model is asked about the texts once more.
    """
    if not hasattr(model, "classes_"):
        return None
    if has_probabilities(model):
        if decisions is None:
            probabilities = np.asarray(model.predict_proba(texts), float)
        else:
            probabilities = model.probabilities_from(decisions)
        with np.errstate(divide="ignore"):
            scores = np.log(probabilities)
    elif decisions is not None:
        scores = _by_class(decisions)
    elif hasattr(model, "decision_function"):
        scores = _by_class(np.asarray(model.decision_function(texts), float))
    else:
        return None

    columns = positions(np.asarray(model.classes_).tolist(), classes)
    if scores.shape != (len(texts), len(columns)):
        raise ValueError(f"shape {scores.shape} for {len(texts)} texts and {len(columns)} classes")
    # A class that training lacked is impossible.
    table = np.full((len(texts), len(classes)), -np.inf)
    table[:, columns] = scores
    return table


def has_probabilities(model: Any) -> bool:
    return hasattr(model, "predict_proba")


def _by_class(decisions: np.ndarray) -> np.ndarray:
    """Two classes share one margin, which stays the difference of their scores."""
    return per_class(decisions) / 2 if decisions.ndim == 1 else decisions
