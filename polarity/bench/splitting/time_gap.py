"""Training on one period and testing on others."""

import numpy as np

from polarity.bench.splitting.splits import Protocol, Split
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.labels import positions
from polarity.model.folds import assign_folds
from polarity.model.targets import encode_labels
from polarity.stats.periods import Period
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copies, near_copy_groups

# The training period is scored on one part in this many.
_PARTS = 5
# Where many rows share a date, the latest part may be this small or this large.
_LEAST_HELD, _MOST_HELD = 0.05, 0.5
# Earlier parts join the reference until it has this many texts, each with a model of its own.
_ENOUGH_ROWS, _MOST_SPLITS = 300, 3
_DATED_CORPORA = "skytrax, semeval, sentirueval-banks or sentirueval-telecom"


def time_gap(whole: Dataset, trained: Period, asked: list[Period], seed: int) -> Protocol:
    periods = _scored_periods(trained, asked)
    same = periods[0]
    data = _within(whole, periods)
    corpus, pool = Corpus.of(data.texts), rows_in(data, same)
    if len(set(data.labels[pool].tolist())) < 2:
        raise PolarityError(f"training needs two classes, and {trained.name} has only one")

    official = data.parts is not None and {"train", "test"} <= set(data.parts[pool])
    if official:
        steps, source = [pool & (data.parts == "test")], "its official test rows"
    else:
        steps, source = _reference(data, corpus, pool, seed)
    # A step is tested by a model of the rows before it.
    trains, before = [], pool
    for step in steps:
        before = before & ~step
        trains.append(np.flatnonzero(before))

    # For each period, the rows that each of those models is tested on.
    step_sizes, random = np.sum(steps, axis=1), np.random.default_rng(seed)
    shares = {}
    for period in periods:
        shares[period.name] = _shared_out(rows_in(data, period), step_sizes, random)
    shares[same.name] = list(map(np.flatnonzero, steps))

    undated = int(np.isnat(whole.dates).sum()) if whole.dates is not None else 0
    left_out = [f"left out {undated:,} rows with no date"] if undated else []
    # Official test sets stay whole, so that their scores can be compared with published ones.
    if not official:
        for name in shares:
            shares[name], notes = _without_copies(data, corpus, name, shares[name], trains)
            left_out += notes

    splits = []
    for at, train in enumerate(trains):
        tests = {name: parts[at] for name, parts in shares.items() if len(parts[at])}
        if tests:
            splits.append(Split(train, tests))
    return Protocol(
        f"trained on {trained.name}, which is scored on {source}",
        data,
        corpus,
        splits,
        same_period=same.name,
        periods=tuple(period.days for period in periods),
        notes=left_out,
        left_out=left_out,
    )


def last_period(whole: Dataset, periods: list[Period]) -> Protocol:
    """All rows of the earlier periods against the last, with no near-copies in the test."""
    data = _within(whole, periods)
    corpus, last = Corpus.of(data.texts), rows_in(data, periods[-1])
    train, test = np.flatnonzero(~last), np.flatnonzero(last)
    test = test[~near_copies(corpus, test, train)]
    if not len(test):
        raise PolarityError(f"every row of {periods[-1].name} is a near-copy of an earlier one")
    # The first period is always named, so that every remedy may use the same outside text.
    spans = (periods[0].days, periods[-1].days)
    split = Split(train, {periods[-1].name: distinct_rows(data, corpus, test)})
    return Protocol(f"tested on {periods[-1].name}", data, corpus, [split], periods=spans)


def distinct_rows(data: Dataset, corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """Of each group of near-copies among these rows, the first with each label."""
    y = positions(data.labels[rows].tolist(), data.classes)
    keys = near_copy_groups(corpus)[rows].astype(np.int64) * len(data.classes) + y
    return np.sort(rows[np.unique(keys, return_index=True)[1]])


def _scored_periods(trained: Period, asked: list[Period]) -> list[Period]:
    """The training period, under the name that it has among the others, and then the others."""
    for period in asked:
        if period.overlaps(trained) and not period.same_as(trained):
            raise PolarityError(
                f"the test period {period.name} overlaps the training period {trained.name}: "
                "make it the same period or a separate one"
            )
    same = next((period for period in asked if period.same_as(trained)), trained)
    return [same, *(period for period in asked if not period.same_as(trained))]


def _within(whole: Dataset, periods: list[Period]) -> Dataset:
    return whole.take(np.any([rows_in(whole, period) for period in periods], axis=0))


def _without_copies(
    data: Dataset, corpus: Corpus, name: str, parts: list[np.ndarray], trains: list[np.ndarray]
) -> tuple[list[np.ndarray], list[str]]:
    """A test set's parts less the near-copies of their training rows and of each other.

    Otherwise a few texts that were retweeted in bursts would set a period's score.
    """
    fresh = []
    for rows, train in zip(parts, trains, strict=True):
        fresh.append(rows[~near_copies(corpus, rows, train)])
    all_fresh = np.sort(np.concatenate(fresh))
    if not len(all_fresh):
        raise PolarityError(f"every test row of {name} is a near-copy of a training row")
    distinct = distinct_rows(data, corpus, all_fresh)

    notes = []
    if copied := sum(map(len, parts)) - len(all_fresh):
        notes.append(f"{name}: left out {copied:,} near-copies of training rows")
    if repeated := len(all_fresh) - len(distinct):
        notes.append(f"{name}: left out {repeated:,} near-copies of other test rows")
    return [np.intersect1d(rows, distinct) for rows in fresh], notes


def _shared_out(
    rows: np.ndarray, sizes: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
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
        if len(distinct_rows(data, corpus, np.flatnonzero(pool & ~rest))) >= _ENOUGH_ROWS:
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
        raise _undated(data)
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


def _undated(data: Dataset) -> PolarityError:
    # Only a named corpus has a citation, and it has no further columns to name.
    if data.citation:
        return PolarityError(f"{data.name} has no dates; try a dated corpus: {_DATED_CORPORA}")
    why = "".join(f" ({note})" for note in data.date_problems)
    return PolarityError(f"{data.name} has no dates{why}; name their column with --date-column")
