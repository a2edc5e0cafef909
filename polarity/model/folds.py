"""Stratified folds that keep the copies of a text together."""

from collections.abc import Callable

import numpy as np

from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copy_groups
from polarity.text.overlap import copy_groups
from polarity.utils.compiling import compiled

_ENOUGH_HELD_OUT = 4000
#: Gives each text the position of the first that it must share a fold with.
Grouping = Callable[[Corpus], np.ndarray]
Splits = list[tuple[np.ndarray, np.ndarray]]


def assign_folds(
    corpus: Corpus, y: np.ndarray, count: int, seed: int, groups: Grouping = near_copy_groups
) -> np.ndarray:
    """A fold for each row. scikit-learn's StratifiedGroupKFold takes seconds on 25,000 groups."""
    firsts, group, sizes = np.unique(groups(corpus), return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(firsts))
    # Large groups go first, so that single rows can even out the folds.
    order = shuffled[np.lexsort((y[firsts][shuffled], -sizes[shuffled]))]
    folds = np.empty(len(firsts), np.intp)
    folds[order] = _dealt(y[firsts][order].astype(np.int64), sizes[order], count)
    return folds[group]


@compiled()
def _dealt(labels: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """Each group goes to the fold with the fewest of its label, and then with the fewest rows."""
    filled, totals = np.zeros((labels.max() + 1, count), np.int64), np.zeros(count, np.int64)
    folds = np.zeros(len(labels), np.int64)
    for at, label in enumerate(labels):
        for fold in range(count):
            if (filled[label, fold], totals[fold]) < (filled[label, folds[at]], totals[folds[at]]):
                folds[at] = fold
        filled[label, folds[at]] += sizes[at]
        totals[folds[at]] += sizes[at]
    return folds


def inner_splits(
    corpus: Corpus, y: np.ndarray, count: int, seed: int, groups: Grouping = copy_groups
) -> Splits:
    """Training and held-out rows for tuning inside a training set.

    Every class is in every training part. A class that one fold holds whole is never held out, and
    if that leaves nothing to hold out, the one split trains and tests on every row.
    """
    folds = assign_folds(corpus, y, count, seed, groups)
    for label in range(y.max() + 1):
        if len(np.unique(folds[y == label])) < 2:
            folds[y == label] = -1
    if len(np.unique(y[folds >= 0])) < 2:
        return [(np.arange(len(y)), np.arange(len(y)))]
    held = np.unique(folds[folds >= 0])
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in held]


def enough(splits: Splits) -> Splits:
    """All the splits, or of a large training set just one, which holds out enough rows."""
    return splits[:1] if len(splits[0][1]) >= _ENOUGH_HELD_OUT else splits


def out_of_fold(
    splits: Splits, answer: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The held-out rows, fold after fold, and what `answer(train, held)` gave for each."""
    answers = np.concatenate([answer(train, held) for train, held in splits])
    return np.concatenate([held for _, held in splits]), answers
