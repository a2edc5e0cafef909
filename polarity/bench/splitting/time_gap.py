"""Training on one period and testing on others."""

from typing import Any

import numpy as np

from polarity.bench.splitting.splits import Protocol, Split
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.model.folds import assign_folds
from polarity.model.targets import encode_labels
from polarity.stats.periods import Period
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copies

# The training period is scored on one part in this many.
_PARTS = 5
# Where many rows share a date, the latest part may be this small or this large.
_LEAST_HELD, _MOST_HELD = 0.05, 0.5
# Earlier parts join the reference until it has this many rows, each with a model of its own.
_ENOUGH_ROWS, _MOST_SPLITS = 300, 3


def time_gap(whole: Dataset, trained: Period, asked: list[Period], seed: int) -> Protocol:
    for period in asked:
        if period.overlaps(trained) and not period.same_as(trained):
            raise PolarityError(
                f"the test period {period.name} overlaps the training period {trained.name}: "
                "make it the same period or a separate one"
            )
    same = next((period for period in asked if period.same_as(trained)), trained)
    periods = [same, *(period for period in asked if not period.same_as(trained))]
    inside = {period.name: rows_in(whole, period) for period in periods}
    used = np.any(list(inside.values()), axis=0)
    data, inside = whole.take(used), {name: rows[used] for name, rows in inside.items()}
    corpus = Corpus.of(data.texts)
    pool = inside[same.name]
    if len(set(data.labels[pool].tolist())) < 2:
        raise PolarityError(f"training needs two classes, and {trained.name} has only one")
    official = data.parts is not None and {"train", "test"} <= set(data.parts[pool])
    if official:
        steps, source = [pool & (data.parts == "test")], "its official test rows"
    else:
        steps, source = _reference(data, corpus, pool, seed)
    # A step is tested by a model of the rows before it.
    trains = [np.flatnonzero(pool & ~np.any(steps[: n + 1], axis=0)) for n in range(len(steps))]
    held = np.array([step.sum() for step in steps])
    random = np.random.default_rng(seed)
    shares = {name: _shared_out(rows, held, random) for name, rows in inside.items()}
    shares[same.name] = list(map(np.flatnonzero, steps))
    undated = int(np.isnat(whole.dates).sum()) if whole.dates is not None else 0
    left_out = [f"left out {undated:,} rows with no date"] if undated else []
    # Official test sets stay whole, so that their scores can be compared with published ones.
    for name, parts in () if official else list(shares.items()):
        pairs = zip(parts, trains, strict=True)
        shares[name] = [rows[~near_copies(corpus, rows, train)] for rows, train in pairs]
        kept = sum(map(len, shares[name]))
        if not kept:
            raise PolarityError(f"every test row of {name} is a near-copy of a training row")
        if copied := sum(map(len, parts)) - kept:
            left_out.append(f"{name}: left out {copied:,} near-copies of training rows")
    splits = [
        Split(train, {name: parts[n] for name, parts in shares.items() if len(parts[n])})
        for n, train in enumerate(trains)
    ]
    return Protocol(
        f"trained on {trained.name}, which is scored on {source}",
        data,
        corpus,
        [split for split in splits if split.tests],
        same_period=same.name,
        periods=tuple(period.days for period in periods),
        notes=left_out,
        left_out=left_out,
    )


def trained_on(whole: Dataset, training: list[Period], periods: list[Period]) -> Protocol:
    """All rows of some periods against the last, less its near-copies of any earlier one."""
    data = whole.take(np.any([rows_in(whole, period) for period in periods], axis=0))
    corpus, last = Corpus.of(data.texts), rows_in(data, periods[-1])
    test = np.flatnonzero(last)
    test = test[~near_copies(corpus, test, np.flatnonzero(~last))]
    if not len(test):
        raise PolarityError(f"every row of {periods[-1].name} is a near-copy of an earlier one")
    train = np.flatnonzero(np.any([rows_in(data, period) for period in training], axis=0))
    # The first period is always named, so that every remedy may use the same outside text.
    spans = (periods[0].days, periods[-1].days)
    names = " and ".join(period.name for period in training)
    split = Split(train, {periods[-1].name: test})
    return Protocol(f"trained on {names}", data, corpus, [split], periods=spans)


def _shared_out(rows: np.ndarray, sizes: np.ndarray, random: Any) -> list[np.ndarray]:
    """Another period's rows, divided among the models as the reference rows are."""
    shuffled = random.permutation(np.flatnonzero(rows))
    cuts = np.ceil(sizes.cumsum()[:-1] / sizes.sum() * len(shuffled)).astype(int)
    return list(map(np.sort, np.split(shuffled, cuts)))


def _reference(
    data: Dataset, corpus: Corpus, pool: np.ndarray, seed: int
) -> tuple[list[np.ndarray], str]:
    """The rows that score the training period, in steps from the latest back.

    Like a later test, each step follows its training rows.
    """
    assert data.dates is not None
    days, counts = np.unique(data.dates[pool], return_counts=True)
    later = counts[::-1].cumsum()[::-1] / pool.sum()
    steps: list[np.ndarray] = []
    rest, first_day = pool, None
    # Dates that have two readings have no certain order.
    while data.other_dates is None and len(steps) < _MOST_SPLITS:
        day = days[np.abs(later - (len(steps) + 1) / _PARTS).argmin()]
        step = rest & (data.dates >= day)
        fits = _LEAST_HELD <= step.sum() / pool.sum() <= _MOST_HELD
        if not fits or (steps and set(data.labels[rest & ~step]) != set(data.labels[rest])):
            break
        steps, rest, first_day = [*steps, step], rest & ~step, day
        if pool.sum() - rest.sum() >= _ENOUGH_ROWS:
            break
    if steps:
        how = f", in {len(steps)} forward splits" if len(steps) > 1 else ""
        return steps, f"its rows from {first_day} on{how}"
    rows, held = np.flatnonzero(pool), np.zeros(len(data), bool)
    y = encode_labels(data.labels[rows], len(rows))[1]
    held[rows[assign_folds(corpus.take(rows), y, _PARTS, seed) == 0]] = True
    return [held], "a random fifth, as its dates give no order"


def rows_in(data: Dataset, period: Period) -> np.ndarray:
    if data.dates is None:
        why = "".join(f" ({note})" for note in data.date_problems)
        raise PolarityError(f"{data.name} has no dates{why}; name their column with --date-column")
    rows = period.holds(data.dates)
    if data.other_dates is not None and (rows != period.holds(data.other_dates)).any():
        at = np.flatnonzero(rows != period.holds(data.other_dates))[0]
        raise PolarityError(
            f"the dates of {data.name} are ambiguous ({data.dates[at]} or {data.other_dates[at]}?) "
            f"and the period {period.name} depends on which number is the day: "
            "set --date-order dmy or --date-order mdy"
        )
    if not rows.any():
        span = f"{np.nanmin(data.dates)} to {np.nanmax(data.dates)}"
        raise PolarityError(f"{data.name} has no rows in {period.name}; its dates run from {span}")
    return rows
