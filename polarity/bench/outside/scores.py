"""The scores that a table of predictions gives beside its labels."""

import re
from typing import Any, NamedTuple

import numpy as np

from polarity.bench.outside.classes import meanings
from polarity.labels import number
from polarity.stats.scores import auc, leads

_WORD = "probabilit(?:y|ies)|probas?|probs?|p|scores?|logits?|confidence|margin"
_SEPARATOR = r"[_ .:(\[]+"
_ALONE = re.compile(_WORD)
_OF_A_CLASS = re.compile(
    rf"(?:{_WORD}){_SEPARATOR}(?P<after>.+?)[)\]]?|(?P<before>.+?){_SEPARATOR}(?:{_WORD})"
)
# Probabilities that were rounded for the file do not add up exactly.
_ROUNDING = 0.02


class Scores(NamedTuple):
    #: A column for each class, of log-probabilities if `probabilistic`.
    class_scores: np.ndarray
    probabilistic: bool
    columns: list[str]


class UnusableScores(Exception):
    """The labels still count, so this only becomes a note."""


def is_score_column(column: str) -> bool:
    column = column.casefold()
    return bool(_ALONE.fullmatch(column) or _OF_A_CLASS.fullmatch(column))


def read_scores(
    columns: dict[str, list[str]], owners: list[str], answers: np.ndarray | None, classes: list[Any]
) -> Scores | None:
    """Columns that start with one of the `owners`, as in `bert_score`, go before the others."""
    for prefix in [*(re.escape(owner.casefold()) + _SEPARATOR for owner in owners), ""]:
        own = {}
        for column in columns:
            if match := re.match(prefix, column.casefold()):
                own[column.casefold()[match.end() :]] = column
        if scores := _scores_among(own, columns, answers, classes):
            if answers is None:
                return scores
            if (answers == len(classes)).any():
                raise UnusableScores("some texts have no label")
            agreement = auc(answers, leads(scores.class_scores, scores.probabilistic))
            if agreement is not None and agreement < 0.5:
                raise UnusableScores(f"{scores.columns[0]!r} runs against the labels")
            return scores
    return None


def _scores_among(
    own: dict[str, str],
    columns: dict[str, list[str]],
    answers: np.ndarray | None,
    classes: list[Any],
) -> Scores | None:
    by_class = _class_columns(own, classes)
    if len(by_class) == len(classes):
        used = [by_class[at] for at in range(len(classes))]
        values = np.column_stack([_numbers(column, columns) for column in used])
        if values.min() >= 0 and np.abs(values.sum(axis=1) - 1).max() <= _ROUNDING:
            return _from_probabilities(values, used)
        return Scores(values, False, used)

    alone = [column for name, column in own.items() if _ALONE.fullmatch(name)]
    if not by_class and not alone:
        return None
    if len(classes) > 2:
        raise UnusableScores(f"each class needs a column, such as probability_{classes[0]}")

    # Two classes: one column speaks for the second, unless its name or its values say otherwise.
    column = next(iter([*by_class.values(), *alone]))
    values = _numbers(column, columns)
    speaks_for = np.full(len(values), next(iter(by_class), 1))
    is_probability = values.min() >= 0 and values.max() <= 1
    if not by_class and is_probability and values.min() >= 0.5:
        if answers is None:
            raise UnusableScores(f"{column!r} does not say which class it is for")
        speaks_for = answers
    if is_probability:
        second = np.where(speaks_for == 1, values, 1 - values)
        return _from_probabilities(np.column_stack([1 - second, second]), [column])
    margins = np.where(speaks_for == 1, values, -values)
    return Scores(np.column_stack([np.zeros(len(margins)), margins]), False, [column])


def _class_columns(own: dict[str, str], classes: list[Any]) -> dict[int, str]:
    """By class position, columns such as `p_positive`, `logit_0` or plain `negative`."""
    by_label: dict[str, str] = {}
    for name, column in own.items():
        match = _OF_A_CLASS.fullmatch(name)
        label = (match["after"] or match["before"]) if match else name
        is_code = match is not None and number(label) is not None
        if is_code or meanings([label], classes):
            by_label.setdefault(label, column)
    meaning = meanings(by_label, classes)
    if meaning is None and len(classes) == 2 and list(by_label) == ["1"]:
        meaning = {"1": 1}
    return {at: by_label[label] for label, at in (meaning or {}).items()}


def _numbers(column: str, columns: dict[str, list[str]]) -> np.ndarray:
    values = np.array([number(cell) for cell in columns[column]], float)
    if np.isnan(values).any():
        raise UnusableScores(f"{column!r} lacks a number in some rows")
    return values


def _from_probabilities(probabilities: np.ndarray, columns: list[str]) -> Scores:
    with np.errstate(divide="ignore"):
        return Scores(np.log(probabilities), True, columns)
