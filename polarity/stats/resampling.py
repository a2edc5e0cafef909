"""Resampling a test set, in which a group of near-copies is one draw.

Groups with the same labels and answers are interchangeable, so only the number of each kind is
drawn. The time then hardly grows with the number of texts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

#: In place of an answer, for a text that a system was not tested on.
UNTESTED = -1

ROUNDS = 2000
# Resampled tables are held in memory together, so many classes get fewer rounds.
_MOST_CELLS = 20_000_000
# How many imagined groups join a resample, and from how many texts they are drawn.
_IMAGINED_GROUPS, _IMAGINED_TEXTS = 2, 400


@dataclass
class Kinds:
    """The distinct kinds of group in a test set."""

    #: How many groups there are of each kind.
    counts: np.ndarray
    #: For each system and seed, a matrix from such counts to a flat confusion table.
    to_tables: list[list[csc_array]]
    classes: int

    def tables(self, drawn: np.ndarray, system: int) -> Iterator[np.ndarray]:
        """For each of the system's seeds, a confusion table for each row of `drawn`."""
        for to_table in self.to_tables[system]:
            yield (to_table @ drawn.T).T.reshape(-1, self.classes, self.classes + 1)

    def resamples(self, seed: int, rounds: int) -> Iterator[np.ndarray]:
        """Counts of the kinds as drawn with replacement, in batches that fit in memory."""
        random = np.random.default_rng(seed)
        rounds, total = self._affordable(rounds), self.counts.sum()
        batches = min(rounds * len(self.counts) // _MOST_CELLS + 1, 50)
        for batch in np.array_split(np.arange(rounds), batches):
            yield random.multinomial(round(total), self.counts / total, len(batch))

    def halves(self, rounds: int) -> np.ndarray:
        """Counts of the kinds, where each group is taken or not by the toss of a coin."""
        rounds = min(self._affordable(rounds), max(_MOST_CELLS // len(self.counts), 50))
        counts = self.counts.astype(np.int64)
        return np.random.default_rng(0).binomial(counts, 0.5, (rounds, len(counts)))

    def _affordable(self, rounds: int) -> int:
        return int(np.clip(_MOST_CELLS // self.classes**2, 50, rounds))


def numbered(groups: np.ndarray | None, texts: int) -> np.ndarray:
    """Each text's group, numbered from 0. Without groups, every text has its own."""
    if groups is None:
        return np.arange(texts)
    return np.unique(groups, return_inverse=True)[1]


def kinds_of(
    truth: np.ndarray, systems: Sequence[np.ndarray], classes: int, groups: np.ndarray | None
) -> Kinds:
    """The kinds of the groups that were observed."""
    groups = numbered(groups, len(truth))
    copies, counts = np.ones(len(truth), np.int64), np.ones(groups.max() + 1)
    return _kinds(truth, systems, classes, groups, copies, counts)


def smoothed_kinds_of(
    truth: np.ndarray,
    systems: Sequence[np.ndarray],
    classes: int,
    groups: np.ndarray | None,
    for_few: bool = False,
) -> Kinds:
    """The observed kinds, and two imagined groups that are as large as the ones that matter.

    Ten large groups may all be right by luck, and no resample of them would show how far one wrong
    group moves the score. So, as Agresti and Caffo (2000) add imagined trials to a proportion, the
    imagined groups have the answers of real ones and a label by chance. They fade out as the
    groups shrink to single texts, unless they are `for_few` texts, as in a small class or slice.
    """
    groups = numbered(groups, len(truth))
    group_sizes = np.bincount(groups)
    sizes = group_sizes[groups]
    # A group adds to the variance of a score with the square of its size.
    influence = sizes if for_few else sizes - 1
    if not influence.any():
        return kinds_of(truth, systems, classes, groups)

    random = np.random.default_rng(0)
    rows = random.choice(len(truth), _IMAGINED_TEXTS, p=influence / influence.sum())
    shares = _chance_of_labels(truth, 1 / sizes, classes, evenly=for_few)
    labels = random.choice(classes, _IMAGINED_TEXTS, p=shares)
    imagined = _IMAGINED_GROUPS * influence.sum() / sizes.sum()

    extended = []
    for answers in map(np.atleast_2d, systems):
        extended.append(np.hstack([answers, answers[:, rows]]))
    return _kinds(
        np.append(truth, labels),
        extended,
        classes,
        groups=np.append(groups, len(group_sizes) + np.arange(_IMAGINED_TEXTS)),
        copies=np.append(np.ones(len(truth), np.int64), sizes[rows]),
        counts=np.append(np.ones(len(group_sizes)), np.full(len(rows), imagined / len(rows))),
    )


def _chance_of_labels(
    truth: np.ndarray, weights: np.ndarray, classes: int, evenly: bool
) -> np.ndarray:
    class_sizes = np.bincount(truth, weights, classes)
    # A class that the test set lacks would change what a macro metric is the mean of.
    possible = class_sizes > 0
    if possible.sum() == 1:
        possible[:] = True
    shares = possible.astype(float) if evenly else class_sizes + possible
    return shares / shares.sum()


def _kinds(
    truth: np.ndarray,
    systems: Sequence[np.ndarray],
    classes: int,
    groups: np.ndarray,
    copies: np.ndarray,
    counts: np.ndarray,
) -> Kinds:
    """Each text stands for so many `copies`, and each group for so many `counts`."""
    text_kind = np.asarray(truth, np.int64)
    for answers in np.vstack(systems):
        keys = text_kind * (classes + 2) + answers - UNTESTED
        text_kind = np.unique(keys, return_inverse=True)[1]

    # The sum of random numbers identifies a group's contents. They rise, so that the kinds of
    # single texts keep their order.
    codes = np.sort(np.random.default_rng(0).integers(2**63, size=text_kind.max() + 1))
    contents = np.zeros(len(counts), np.int64)
    np.add.at(contents, groups, codes[text_kind] * copies)
    _, example, group_kind = np.unique(contents, return_index=True, return_inverse=True)

    # One group shows what its kind adds to a table.
    is_example = np.zeros(len(counts), bool)
    is_example[example] = True
    members = np.flatnonzero(is_example[groups])
    members = members[np.argsort(group_kind[groups[members]], kind="stable")]
    starts = np.searchsorted(group_kind[groups[members]], np.arange(len(example) + 1))
    shape = (classes * (classes + 1), len(example))

    def to_table(answers: np.ndarray) -> csc_array:
        tested = answers[members] != UNTESTED
        cells = np.where(tested, truth[members] * (classes + 1) + answers[members], 0)
        return csc_array((np.where(tested, copies[members], 0.0), cells, starts), shape)

    to_tables = [list(map(to_table, np.atleast_2d(answers))) for answers in systems]
    return Kinds(np.bincount(group_kind, counts), to_tables, classes)
