"""`polarity.audit`: finding the labels that are probably wrong."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polarity.analysis.judging import FEWEST_LABELS, Judge, has_enough_labels
from polarity.analysis.rows import Rows, pass_on, read_rows
from polarity.data.cleaning import tidy
from polarity.errors import PolarityError
from polarity.labels import positions
from polarity.tabular.cells import cell_text
from polarity.text.ignoring import Ignored

# A label is probably wrong if another is this many times as likely.
_WRONG_ODDS = 4
# A model that recognises this many rows of a class has learnt it, however noisy the others are.
_LEARNT_ROWS = 10
# Each class costs ten more fits.
_MOST_CLASSES = 100


class _Doubts(NamedTuple):
    """For each labelled row."""

    #: From 0 to 1.
    suspicion: np.ndarray
    #: The position of the likeliest other class.
    suggested: np.ndarray
    is_wrong: np.ndarray


def audit(
    data: Any,
    n: int | None = None,
    *,
    model: Any = None,
    language: str | None = None,
    ignore: Ignored = None,
    seed: int = 0,
    tell: Callable[[str], object] | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """List the rows whose labels are probably wrong, most suspect first.

    Parameters
    ----------
    data : path, corpus name, DataFrame or Dataset
        The labelled texts.
    n : int, optional
        How many rows to list. By default, those for which another label is four times as likely.
    model : str, path or classifier, optional
        What learns from the labels. The default is `hybrid`.
    language, ignore, seed, tell, **reading
        As for `summarise`.

    Returns
    -------
    pandas.DataFrame
        Each row's number from 1, `text`, `label`, the `suggested` label, the `suspicion` from 0
        to 1, and the row's own columns.

    Examples
    --------
    >>> import polarity
    >>> polarity.audit("rt", 5, model="maxent").columns.tolist()
    ['row', 'text', 'label', 'suggested', 'suspicion']
    """
    if n is not None and n < 1:
        raise PolarityError(f"-n must be at least 1, not {n}")
    rows = read_rows(data, needs_labels=True, **reading)
    pass_on(rows.notes, tell)
    if not has_enough_labels(rows):
        raise PolarityError(
            f"an audit needs {FEWEST_LABELS} labels in two classes or more; name their column "
            "with --label-column"
        )
    if len(rows.classes) > _MOST_CLASSES:
        raise PolarityError(
            f"the labels have {len(rows.classes):,} classes, past the limit of {_MOST_CLASSES}"
        )

    judge = Judge.of("hybrid" if model is None else model, rows, language, ignore, seed)
    known = np.flatnonzero(rows.labelled)
    doubts = _doubts(rows, judge, known)
    order = np.argsort(-doubts.suspicion, kind="stable")
    order = order[doubts.is_wrong[order]] if n is None else order[:n]
    listed = known[order]
    report = {
        "row": listed + 1,
        "text": [rows.texts[row] for row in listed],
        "label": rows.labels[listed],
        "suggested": [rows.classes[at] for at in doubts.suggested[order]],
        "suspicion": doubts.suspicion[order].round(4),
    }
    return pd.DataFrame(_with_own_columns(report, rows, listed))


def _with_own_columns(report: dict[str, Any], rows: Rows, listed: np.ndarray) -> dict[str, Any]:
    """No column of the file is lost. One that has a name of ours gets the prefix `original_`."""
    columns = dict(report)
    for name in rows.columns:
        values = rows.columns.array(name)[listed]
        ours = report.get(name.casefold()) if name.casefold() in ("text", "label") else None
        if ours is not None and list(map(str, ours)) == list(map(cell_text, values)):
            continue
        while name in columns:
            name = f"original_{name}"
        columns[name] = values
    return columns


def _doubts(rows: Rows, judge: Judge, known: np.ndarray) -> _Doubts:
    y = positions(rows.labels[known], rows.classes)
    taught = rows.labelled.copy()
    for _ in range(2):
        probabilities = judge.cross_fitted(rows, taught, known)[known].astype(np.float64)
        doubts = _from_probabilities(probabilities, y)
        _spare_unlearnt_classes(doubts, probabilities, y)
        # The second models learn without the plainest mistakes.
        taught[known] = ~doubts.is_wrong

    # Copies of a text share a fold, so no model has seen how the other copies are labelled.
    votes = _votes_of_copies([rows.texts[row] for row in known.tolist()], y, len(rows.classes))
    disputed = votes.any(axis=1)
    pooled = (votes + probabilities) / (votes.sum(axis=1, keepdims=True) + 1)
    for by_model, by_copies in zip(doubts, _from_probabilities(pooled, y), strict=True):
        by_model[disputed] = by_copies[disputed]
    return doubts


def _from_probabilities(probabilities: np.ndarray, y: np.ndarray) -> _Doubts:
    every_row = np.arange(len(y))
    own = probabilities[every_row, y]
    others = probabilities.copy()
    others[every_row, y] = -1
    return _Doubts(1 - own, others.argmax(axis=1), others.max(axis=1) > _WRONG_ODDS * own)


def _spare_unlearnt_classes(doubts: _Doubts, probabilities: np.ndarray, y: np.ndarray) -> None:
    """A model that doubts most of a class, and recognises little of it, has not learnt it.

    A row of such a class is suspect only so far as it is typical of the suggested class, much as
    in confident learning (Northcutt et al. 2021).
    """
    sizes = np.bincount(y, minlength=probabilities.shape[1])
    doubted = np.bincount(y, doubts.is_wrong, minlength=len(sizes))
    recognised = np.bincount(y, probabilities.argmax(axis=1) == y, minlength=len(sizes))
    is_unlearnt = ((2 * doubted > sizes) & (recognised < _LEARNT_ROWS))[y]
    for suggested in np.unique(doubts.suggested[is_unlearnt]):
        suspects = is_unlearnt & (doubts.suggested == suggested)
        own_rows = np.sort(probabilities[y == suggested, suggested])
        # The share of that class's own rows of which the model is less sure.
        rank = np.searchsorted(own_rows, probabilities[suspects, suggested]) / len(own_rows)
        doubts.suspicion[suspects] *= rank
        doubts.is_wrong[suspects] &= rank > 0.5


def _votes_of_copies(texts: list[str], y: np.ndarray, classes: int) -> np.ndarray:
    """How the other copies of each text are labelled, if not all copies agree."""
    copy_of = pd.factorize(np.array(list(map(tidy, texts)), object))[0]
    counts = np.zeros((copy_of.max() + 1, classes), np.int32)
    np.add.at(counts, (copy_of, y), 1)
    votes = counts[copy_of]
    is_unanimous = np.count_nonzero(votes, axis=1) == 1
    votes[np.arange(len(y)), y] -= 1
    votes[is_unanimous] = 0
    return votes
