"""`polarity.sample`: choosing the rows that a person should label."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from polarity.analysis.judging import Judge, has_enough_labels
from polarity.analysis.rows import Rows, pass_on, read_rows
from polarity.analysis.sheets import (
    ESTIMATING,
    OPTIONS,
    PURPOSE,
    ROW,
    SOURCE,
    TRAINING,
    written_options,
)
from polarity.errors import PolarityError, unknown
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.model.ngram_features import NgramFeatures
from polarity.tabular.spreadsheet import CHOICES
from polarity.text.ignoring import Ignored
from polarity.text.view import stemmed

_PURPOSES = {ESTIMATING: 1.0, "training": 0.0, "both": 0.5}
_MOST_SAMPLED, _MOST_CANDIDATES = 10_000, 30_000
_JITTER, _VARIETY, _CLARITY = 0.1, 0.3, 0.2
# The worth of the words is brought up to date after this many picks, and at most so often.
_AT_ONCE, _MOST_UPDATES = 6, 200


def sample(
    data: Any,
    n: int = 200,
    *,
    purpose: str = "both",
    model: Any = None,
    labels: Any = None,
    language: str | None = None,
    ignore: Ignored = None,
    seed: int = 0,
    tell: Callable[[str], object] | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Choose rows for a person to label.

    Parameters
    ----------
    data : path, corpus name, DataFrame or Dataset
        The texts. Rows that have a label are not chosen again.
    n : int
        How many rows to choose.
    purpose : {"both", "estimating", "training"}
        Rows for estimating are random. Those for training are varied and of every class, and
        once some rows have labels, they are those that the model is unsure of.
    model, labels, language, ignore, seed, tell, **reading
        As for `summarise`.

    Returns
    -------
    pandas.DataFrame
        The sheet to fill in: an empty `label`, the `text`, and what each row is `sampled_for`.

    Examples
    --------
    >>> import polarity
    >>> len(polarity.sample("rt", 10, label_column="none"))
    10
    """
    if purpose not in _PURPOSES:
        raise unknown("purpose", purpose, _PURPOSES)
    if not 1 <= n <= _MOST_SAMPLED:
        raise PolarityError(f"-n must be from 1 to {_MOST_SAMPLED:,}, not {n}")
    rows = read_rows(data, labels, **reading)
    pass_on(rows.notes, tell)
    random = np.random.default_rng(seed)
    open_rows = random.permutation(np.flatnonzero(rows.filled & ~rows.labelled))
    if not len(open_rows):
        raise PolarityError(
            f"every row of {rows.name} has a label; to label afresh, pass --label-column none"
        )
    n = min(n, len(open_rows))
    chosen, rest = np.split(open_rows, [int(np.ceil(n * _PURPOSES[purpose]))])
    purposes = [ESTIMATING] * len(chosen)
    if len(chosen) < n:
        judge = Judge.of(model, rows, language, ignore, seed)
        chosen = np.append(
            chosen, _instructive(rows, judge, rest[:_MOST_CANDIDATES], n - len(chosen), random)
        )
        purposes += [TRAINING] * (n - len(purposes))
    # Mixed, a sheet that is only half filled in still has rows of both kinds.
    order = random.permutation(n)
    sheet = pd.DataFrame(
        {
            "label": None,
            "text": [rows.texts[row] for row in chosen[order]],
            PURPOSE: np.array(purposes)[order],
            ROW: chosen[order] + 1,
            SOURCE: rows.source,
        }
    )
    if options := written_options(rows.options):
        sheet[OPTIONS] = options
    sheet.attrs[CHOICES] = {
        "label": rows.classes if len(rows.classes) > 1 else [NEGATIVE, NEUTRAL, POSITIVE]
    }
    return sheet


def _instructive(
    rows: Rows, judge: Judge, candidates: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Rows of each class in turn, that are worth a label and have words new to the labels."""
    chances, worth = _worth(rows, judge, candidates)
    # Without some chance, the picks crowd into one corner of the file.
    worth = worth * np.exp(_JITTER * random.gumbel(size=len(candidates)))
    known = np.flatnonzero(rows.labelled)[:_MOST_CANDIDATES]
    texts = judge.corpus(rows, np.append(candidates, known))
    X = NgramFeatures(stemmed(judge.language), "binary").fit_transform(texts, 1)
    X, seen = X[: len(candidates)], X[len(candidates) :].sum(axis=0)
    common, lengths = np.log(np.maximum(X.sum(axis=0), 1)), np.sqrt(np.diff(X.indptr) + 3)
    likeliest, free, chosen = chances.argmax(axis=1), np.ones(len(candidates), bool), []
    turns = np.resize(np.unique(likeliest), count)
    for labels in np.array_split(turns, min(-(-count // _AT_ONCE), _MOST_UPDATES)):
        # A word counts for more the commoner it is, and less with each labelled text that has it.
        merit = worth * (X @ (common / (1 + seen)) / lengths + 1e-6) ** _VARIETY
        for label in labels:
            own = free & (likeliest == label)
            best = int(np.where(own if own.any() else free, merit, -1).argmax())
            free[best] = False
            chosen.append(best)
            seen[X.indices[X.indptr[best] : X.indptr[best + 1]]] += 1
    return candidates[chosen]


def _worth(rows: Rows, judge: Judge, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' chances, and how much a label for each would teach.

    A model that has learnt from this file gains most where it is in doubt. The doubts of one that
    has not are mostly texts with no clear answer, so a first sheet leans to clear cases.
    """
    if has_enough_labels(rows):
        chances = judge.cross_fitted(rows, wanted=candidates)[candidates]
        return chances, _doubt(chances)
    if judge.ready is None:
        return np.ones((len(candidates), 1)), np.ones(len(candidates))
    chances = judge.ready_chances(rows, candidates)
    chances /= chances.mean(axis=0).clip(1e-9)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances, _doubt(chances) ** -_CLARITY


def _doubt(chances: np.ndarray) -> np.ndarray:
    second, first = np.sort(chances, axis=1)[:, -2:].T
    return 1.02 - (first - second)
