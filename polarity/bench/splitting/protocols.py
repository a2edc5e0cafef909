"""Which rows are trained on and which are tested: folds, fixed test sets, or periods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from polarity.bench.document import CROSS_VALIDATION
from polarity.bench.splitting.splits import Protocol, Split
from polarity.bench.splitting.time_gap import time_gap
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.labels import aligned, check_same_scale
from polarity.model.folds import assign_folds
from polarity.model.targets import encode_labels
from polarity.stats.periods import Period
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copies

DEFAULT_FOLDS = 5


def choose_protocol(
    data: Dataset,
    tests: Mapping[str, Dataset],
    folds: int | None,
    train_period: object,
    test_periods: Sequence[object],
    seed: int,
) -> Protocol:
    timed = train_period is not None or bool(test_periods)
    if [bool(tests), folds is not None, timed].count(True) > 1:
        raise PolarityError("choose one of --folds, --test and --train-period with --test-period")
    check_classes(data)
    if timed:
        if train_period is None or not test_periods:
            raise PolarityError("--train-period and --test-period go together")
        periods = [Period.parse(period) for period in test_periods]
        return time_gap(data, Period.parse(train_period), periods, seed)
    if tests:
        return _other_test_sets(part_of(data, "train"), tests)
    if data.parts is not None and folds is None:
        return _official_split(data)
    return _cross_validation(data, folds, seed)


def part_of(data: Dataset, part: str) -> Dataset:
    """One part of an official split, or all of the data if it has none."""
    return data if data.parts is None else data.take(data.parts == part)


def check_classes(data: Dataset) -> None:
    classes, _ = encode_labels(data.labels, len(data))
    if len(classes) == len(data) > 2:
        raise PolarityError(
            f"all {len(data):,} labels of {data.name} differ, so they are not classes"
        )


def _cross_validation(whole: Dataset, count: int | None, seed: int) -> Protocol:
    data = part_of(whole, "train")
    corpus = Corpus.of(data.texts)
    if data.folds is not None and count in (None, len(np.unique(data.folds))):
        folds, stratified = data.folds, False
    else:
        if count is None:
            count = data.default_folds or DEFAULT_FOLDS
        if count < 2:
            raise PolarityError(f"--folds must be at least 2, not {count}")
        if count > len(data):
            raise PolarityError(f"{count} folds need {count} rows, and {data.name} has {len(data)}")
        y = encode_labels(data.labels, len(data))[1]
        folds, stratified = assign_folds(corpus, y, count, seed), True
        if (distinct := len(np.unique(folds))) < count:
            raise PolarityError(f"{count} folds need {count} different texts; there are {distinct}")
        if any(len(np.unique(y[folds != fold])) < 2 for fold in range(count)):
            raise PolarityError(
                f"folds need two classes with two different texts each: {data.describe_classes()}"
            )
    splits = _splits(folds)
    where = "" if whole.parts is None else " of the official training rows"
    description = f"{len(splits)} {'stratified' if stratified else 'official'} folds{where}"
    return Protocol(description, data, corpus, splits, stratified_folds=stratified)


def redrawn(protocol: Protocol, seed: int) -> Protocol:
    """With the folds of another seed, where they are drawn here. The tested rows stay the same."""
    if not protocol.stratified_folds:
        return protocol
    y = encode_labels(protocol.data.labels, len(protocol.data))[1]
    folds = assign_folds(protocol.corpus, y, len(protocol.splits), seed)
    return replace(protocol, splits=_splits(folds))


def held_out(whole: Dataset, seed: int, most: int | None = None) -> tuple[Dataset, Dataset]:
    """Rows to train on and rows to test: the official ones, or a fifth with no near-copies."""
    if whole.parts is not None:
        return part_of(whole, "train"), part_of(whole, "test")
    data = whole.take(np.sort(np.random.default_rng(seed).permutation(len(whole))[:most]))
    split = _cross_validation(replace(data, folds=None), DEFAULT_FOLDS, seed).splits[0]
    return data.take(split.train), data.take(split.tests[CROSS_VALIDATION])


def dev_rows(dev: Dataset, protocol: Protocol) -> Dataset:
    """The rows to tune on: with our classes as their labels, and with no copy of a test row."""
    check_same_scale(dev.classes, protocol.data.classes, dev.name, protocol.data.name)
    meaning = aligned(dev.classes, protocol.data.classes)
    tested = [protocol.data.texts[row] for rows in protocol.tests.values() for row in rows]
    rows = np.arange(len(dev) + len(tested))
    fresh = ~near_copies(Corpus.of(dev.texts + tested), rows[: len(dev)], rows[len(dev) :])
    dev = dev.take(fresh & [label in meaning for label in dev.labels.tolist()])
    if len(dev.classes) < 2:
        raise PolarityError(
            f"cannot tune on {dev.name}: it needs rows that are not test rows, in two of the "
            f"classes {protocol.data.classes[:6]}"
        )
    return replace(dev, labels=np.array([meaning[label] for label in dev.labels.tolist()]))


def _splits(folds: np.ndarray) -> list[Split]:
    return [
        Split(np.flatnonzero(folds != fold), {CROSS_VALIDATION: np.flatnonzero(folds == fold)})
        for fold in np.unique(folds)
    ]


def _official_split(data: Dataset) -> Protocol:
    test = data.parts == "test"
    tests = {"test": np.flatnonzero(test)}
    if data.dates is not None and data.citation:
        years = data.dates.astype("datetime64[Y]")
        # Test sets of several years are reported apart in the literature.
        if len(distinct := np.unique(years[test])) > 1:
            tests = {str(year): np.flatnonzero(test & (years == year)) for year in distinct}
    split = Split(np.flatnonzero(data.parts == "train"), tests)
    return Protocol("the official split", data, Corpus.of(data.texts), [split])


def _other_test_sets(data: Dataset, tests: Mapping[str, Dataset]) -> Protocol:
    texts, labels, rows = list(data.texts), data.labels.tolist(), {}
    notes, left_out, parts = [], [], [data]
    for name, whole in tests.items():
        test = part_of(whole, "test")
        meaning = aligned(test.classes, data.classes)
        check_same_scale(test.classes, data.classes, test.name, data.name)
        pairs = zip(test.texts, test.labels.tolist(), strict=True)
        usable = [(text, meaning[label]) for text, label in pairs if label in meaning]
        if not usable:
            raise PolarityError(
                f"{name} has the classes {test.classes[:6]}, and {data.name} {data.classes[:6]}"
            )
        if len(usable) < len(test):
            unknown = ", ".join(str(label) for label in test.classes if label not in meaning)
            note = (
                f"{name}: left out {len(test) - len(usable):,} rows of a class that the training "
                f"data lacks ({unknown})"
            )
            notes.append(note)
            left_out.append(note)
        if changed := [f"{old} as {new}" for old, new in meaning.items() if old != new]:
            notes.append(f"{name}: read {', '.join(changed)}")
        rows[name] = np.arange(len(texts), len(texts) + len(usable))
        texts += [text for text, _ in usable]
        labels += [label for _, label in usable]
        parts.append(test.take([label in meaning for label in test.labels.tolist()]))
    joined = Dataset(data.name, texts, np.array(labels, data.labels.dtype), language=data.language)
    joined = replace(joined, columns=_joined_columns(parts))
    split = Split(np.arange(len(data)), rows)
    return Protocol(
        "a fixed test set",
        joined,
        Corpus.of(texts),
        [split],
        notes=notes,
        left_out=left_out,
        test_sources=tuple(test.name for test in tests.values()),
    )


def _joined_columns(parts: list[Dataset]) -> dict[str, np.ndarray]:
    """Every column that any of them has, with None in the rows of those that lack it."""
    columns = {}
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        pieces = [part.columns.get(name, [None] * len(part)) for part in parts]
        columns[name] = np.concatenate([np.asarray(piece, object) for piece in pieces])
    return columns
