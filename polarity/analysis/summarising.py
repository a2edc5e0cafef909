"""`polarity.summarise`: who is doing worst, is it changing, and about what."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from polarity.analysis.complaints import Topics
from polarity.analysis.document import FORMAT, Accuracy, Document, Entry
from polarity.analysis.findings import FEWEST_TEXTS, Axis, differences
from polarity.analysis.judging import FEWEST_LABELS, Judge, has_enough_labels
from polarity.analysis.rows import Rows, pass_on, read_rows
from polarity.analysis.selection import Picked, how_picked
from polarity.analysis.sheets import PURPOSE
from polarity.analysis.summary import Summary
from polarity.data.loader import PASSED_OVER
from polarity.errors import PolarityError, unknown
from polarity.labels import NEGATIVE, POSITIVE, positions
from polarity.stats import significance
from polarity.stats.metrics import Metrics
from polarity.stats.periods import UNITS, calendar
from polarity.stats.shares import Estimates, Shares, shrunken
from polarity.text.ignoring import Ignored

_MOST_GROUPS, _USUAL_PERIODS, _MOST_CLASSES = 10_000, 36, 50
_NOT_RANDOM = "the labelled texts are unlike the rest, so they were not picked at random"


def summarise(
    data: Any,
    by: str | int | None = None,
    every: str | None = None,
    *,
    model: Any = None,
    labels: Any = None,
    classes: int = 3,
    examples: int = 3,
    language: str | None = None,
    ignore: Ignored = None,
    seed: int = 0,
    tell: Callable[[str], object] | None = None,
    **reading: Any,
) -> Summary:
    """Estimate the share of each class, overall, by group and by period, and find the complaints.

    Parameters
    ----------
    data : path, corpus name, DataFrame, Series, list or Dataset
        The texts. Where some rows have labels, these must have been chosen at random.
    by : str, optional
        The column to group by.
    every : {"day", "week", "month", "quarter", "year"}, optional
        The length of a period. By default it is chosen to suit the dates, if there are any.
    model : str, path or classifier, optional
        A method or a saved model. The default is `general` for English, and otherwise `afinn`.
    labels : path or list of paths, optional
        Filled-in sheets from `polarity.sample`.
    classes : {2, 3}
        With no labels, 2 never counts a text as neutral.
    examples : int
        How many clauses to quote for each topic.
    language, ignore, seed
        The texts' language code, words to leave out of them, and the seed of the folds.
    tell : callable, optional
        Is called with each note, which for those about the data is as soon as it is read.
    **reading
        The options of `load_dataset`. `label_column="none"` uses no labels.

    Returns
    -------
    Summary

    Examples
    --------
    >>> import pandas as pd, polarity
    >>> texts = ["A lovely crew", "They lost my bag", "Lost my luggage again"]
    >>> summary = polarity.summarise(pd.DataFrame({"text": texts}))
    >>> round(summary.data["overall"]["shares"]["negative"], 2)
    0.67
    """
    if every is not None and every not in UNITS:
        raise unknown("period", every, UNITS)
    if examples < 0:
        raise PolarityError(f"--examples must be 0 or more, not {examples}")
    rows = read_rows(data, labels, by, **reading).by_sign()
    pass_on(rows.notes, tell)
    groups = None if by is None else _groups(rows, by)
    every, periods = _periods(rows, every)
    untaught = Judge.of(model, rows, language, ignore, seed, classes)
    judge = replace(untaught, notes=[])
    names, chances, known, counted = _judged(rows, judge, language is None)
    labelled, others, picked = known >= 0, counted & (known < 0), Picked.AT_RANDOM
    if labelled.any() and others.any():
        witness = untaught if model is None else Judge.of(None, rows, language, ignore, seed)
        picked = how_picked(rows, (labelled, others), chances, witness.ready, seed)
    # Where most rows have labels, those say more than the model does, however they were picked.
    if picked is Picked.BY_SENTIMENT and labelled.sum() < others.sum():
        if untaught.ready is None:
            raise PolarityError(f"{_NOT_RANDOM}; get random labels with polarity sample")
        rows, judge = replace(rows, labels=np.full(len(rows.texts), None)), untaught
        judge.notes.append(f"used no labels: {_NOT_RANDOM}")
        names, chances, known, counted = _judged(rows, judge, language is None)
    elif picked is not Picked.AT_RANDOM:
        judge.notes.append(f"widened the ranges: {_NOT_RANDOM}")
    kept = np.flatnonzero(counted)
    chances, known = chances[kept], known[kept]
    groups, periods = _among(groups, kept), _among(periods, kept)
    shares = Shares(chances, known, picked.value)
    overall = shares.of(np.zeros(len(kept), np.intp), 1)
    marks = {name: _marks(chances[:, at], known, at, overall) for at, name in enumerate(names)}
    polar = [name for name in (NEGATIVE, POSITIVE) if name in names]
    tested = (polar or names)[: 1 if len(names) == 2 else None]
    compared = [(name, names.index(name), marks[name]) for name in tested]
    texts, brands = [rows.texts[row] for row in kept.tolist()], groups.names if groups else []
    topics = {
        name: Topics.of(
            texts,
            np.flatnonzero(marks[name]),
            1 if name == POSITIVE else -1,
            judge,
            brands,
            examples,
        )
        for name in polar
    }
    complaints = topics.get(NEGATIVE)
    findings = differences(shares, compared, groups, periods)
    document: Document = {
        "format": FORMAT,
        "name": rows.name,
        "read": [rows.notes[0], *(note for note in rows.notes if note.startswith(PASSED_OVER))],
        "model": judge.name,
        "language": judge.language.code,
        "classes": names,
        "by": None if by is None else rows.columns.asked(by),
        "every": every,
        "corrected": bool((known >= 0).any()),
        "accuracy": _accuracy(names, chances, known) if has_enough_labels(rows) else None,
        "overall": _entries(overall, ["all"], names)[0],
        "groups": _ranked(shares, groups, names, complaints) if groups else [],
        "periods": _entries(shares.of(periods.codes, len(periods.names)), periods.names, names)
        if periods
        else [],
        "findings": findings + (complaints.rising(periods) if complaints and periods else []),
        "complaints": complaints.found if complaints else [],
        "praise": topics[POSITIVE].found if POSITIVE in topics else [],
        "notes": rows.notes + judge.notes + _notes(rows, topics),
    }
    pass_on(document["notes"][len(rows.notes) :], tell)
    return Summary(document)


def _judged(
    rows: Rows, judge: Judge, check_language: bool
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The classes; each row's chances, and its label or -1; and which rows the shares are of."""
    # In a sheet by itself, only the rows that were drawn at random stand for anything.
    counted = rows.filled & (rows.at_random | (PURPOSE not in rows.columns))
    usable, known = rows.labelled & rows.at_random, np.full(len(rows.texts), -1)
    if not counted.any():
        raise PolarityError(f"no row of {rows.name} was sampled for estimating")
    if len(rows.classes) > _MOST_CLASSES:
        raise PolarityError(
            f"the labels have {len(rows.classes):,} classes, past the limit of {_MOST_CLASSES}"
        )
    complete = usable[counted].all()
    if not (has_enough_labels(rows) or complete):
        answers, classes = judge.answers(rows, check_language)
        if (answers < 0).all():
            raise PolarityError(f"{judge.name} can read none of the texts; see --language")
        if rows.labelled.any():
            judge.notes.append(f"used no labels: it takes {FEWEST_LABELS}, in two classes or more")
        chances = np.eye(len(classes), dtype=np.float32)[answers]
        return list(map(str, classes)), chances, known, counted & (answers >= 0)
    chances = np.zeros((len(rows.texts), len(rows.classes)), np.float32)
    if has_enough_labels(rows):
        chances = judge.cross_fitted(rows)
    if complete or usable.sum() >= FEWEST_LABELS:
        known[usable] = positions(rows.labels[usable], rows.classes)
    else:
        chances = np.eye(len(rows.classes), dtype=np.float32)[chances.argmax(axis=1)]
    return list(map(str, rows.classes)), chances, known, counted


def _marks(chances: np.ndarray, known: np.ndarray, column: int, overall: Estimates) -> np.ndarray:
    """Whether each text is of a class: by its label, or else as one of the likeliest so many."""
    if (known < 0).all():
        return chances > 0.5
    likely = chances > np.quantile(chances, 1 - overall.shares[0, column])
    return np.where(known >= 0, known == column, likely)


def _groups(rows: Rows, by: str | int) -> Axis:
    groups = Axis(*rows.groups(by))
    if len(groups.names) > _MOST_GROUPS:
        raise PolarityError(
            f"{by} has {len(groups.names):,} different values, past the limit of "
            f"{_MOST_GROUPS:,} groups"
        )
    return groups


def _periods(rows: Rows, every: str | None) -> tuple[str | None, Axis | None]:
    if rows.dates is None or np.isnat(rows.dates).all():
        if every is None:
            return None, None
        raise PolarityError(
            f"{rows.name} has no dates that can be used; name their column with --date-column"
        )
    readings = [days for days in (rows.dates, rows.other_dates) if days is not None]
    for unit in [every] if every else UNITS:
        first, *other = (Axis(*calendar(days, unit)) for days in readings)
        certain = all(
            each.names == first.names and (each.codes == first.codes).all() for each in other
        )
        fits = len(first.names) <= _USUAL_PERIODS and len(first.names) * FEWEST_TEXTS <= len(
            rows.texts
        )
        if certain and (every or fits or unit == "year"):
            return unit, first
    if every is None:
        return None, None
    raise PolarityError(
        f"the dates of {rows.name} do not show which number is the day: set --date-order dmy "
        "or --date-order mdy"
    )


def _among(axis: Axis | None, kept: np.ndarray) -> Axis | None:
    """For the rows that are kept, without the names that none of them has."""
    if axis is None:
        return None
    used = np.unique(axis.codes[kept])
    used, codes = used[used >= 0], axis.codes[kept]
    return Axis(
        np.where(codes < 0, -1, np.searchsorted(used, codes)), [axis.names[at] for at in used]
    )


def _entries(estimates: Estimates, names: list[str], classes: list[str]) -> list[Entry]:
    ends = np.stack([estimates.low, estimates.high], axis=-1)
    return [
        {
            "name": name,
            "texts": int(estimates.texts[at]),
            "labelled": int(estimates.labelled[at]),
            "shares": dict(zip(classes, estimates.shares[at].tolist(), strict=True)),
            "intervals": dict(zip(classes, ends[at].tolist(), strict=True)),
        }
        for at, name in enumerate(names)
    ]


def _ranked(
    shares: Shares, groups: Axis, classes: list[str], complaints: Topics | None
) -> list[Entry]:
    """Worst first, by shares with the noise taken out. The smallest come last, unranked."""
    estimates = shares.of(groups.codes, len(groups.names))
    entries, small = _entries(estimates, groups.names, classes), estimates.texts < FEWEST_TEXTS
    order = np.lexsort((np.where(small, -estimates.texts, -shrunken(estimates, 0)), small))
    own = complaints.by_group(groups) if complaints else [[]] * len(entries)
    for rank, at in enumerate(order, 1):
        entries[at]["rank"], entries[at]["complaints"] = None if small[at] else rank, own[at]
    return [entries[at] for at in order]


def _accuracy(classes: list[str], chances: np.ndarray, known: np.ndarray) -> Accuracy | None:
    truth, answers, metrics = (
        known[known >= 0],
        chances[known >= 0].argmax(axis=1),
        Metrics(classes),
    )
    if not len(truth):
        return None
    return {
        "labels": len(truth),
        "accuracy": significance.score(metrics, "accuracy", truth, answers),
        "interval": significance.interval(metrics, "accuracy", truth, answers),
        "macro_f1": significance.score(metrics, "macro_f1", truth, answers),
    }


def _notes(rows: Rows, topics: dict[str, Topics]) -> list[str]:
    blank = int(np.sum(~rows.filled))
    return [f"left out {blank:,} rows with no text"] * bool(blank) + [
        f"the topics of {name} texts are counted in a random {len(found.rows):,}, and scaled up"
        for name, found in topics.items()
        if found.scale > 1
    ]
