"""Intervals and paired tests.

A system's answers are class positions: one row of them, or a row for each seed. Its score is the
mean over the seeds, and a text's answers under all seeds are resampled together.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import bdtr, ndtr

from polarity.stats.metrics import Metrics, confusion

ALPHA = 0.05

_ROUNDS = 2000
# Resampled tables are held in memory together, so many classes get fewer rounds.
_MOST_CELLS = 20_000_000


def wilson_interval(right: int, total: int) -> list[float]:
    """A 95% interval for a proportion (Wilson 1927)."""
    from scipy.stats import binomtest

    return list(map(float, binomtest(right, total).proportion_ci(1 - ALPHA, "wilson")))


def score(metrics: Metrics, name: str, truth: np.ndarray, answers: np.ndarray) -> float:
    return float(np.mean(seed_scores(metrics, name, truth, answers)))


def seed_scores(metrics: Metrics, name: str, truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    tables = [confusion(truth, row, len(metrics.classes)) for row in np.atleast_2d(answers)]
    return getattr(metrics, name)(np.array(tables))


def interval(metrics: Metrics, name: str, truth: np.ndarray, answers: np.ndarray) -> list[float]:
    """A 95% interval for a score: Wilson's for one run's accuracy, or else by the bootstrap."""
    if name == "accuracy" and (answers == np.atleast_2d(answers)[0]).all():
        return wilson_interval(int(np.sum(truth == np.atleast_2d(answers)[0])), len(truth))
    return central(bootstrap(metrics, name, truth, [answers])[0])


def difference_interval(
    metrics: Metrics, name: str, truth: np.ndarray, first: np.ndarray, second: np.ndarray
) -> list[float]:
    """A 95% paired bootstrap interval for the first system's score less the second's."""
    ours, theirs = bootstrap(metrics, name, truth, [first, second])
    return central(ours - theirs)


def change_interval(
    metrics: Metrics, name: str, before: tuple[np.ndarray, ...], after: tuple[np.ndarray, ...]
) -> list[float]:
    """A 95% bootstrap interval for the change between two test sets, as truth and answers."""
    old, new = (
        bootstrap(metrics, name, truth, [answers], seed)[0]
        for seed, (truth, answers) in enumerate([before, after])
    )
    return central(new - old)


def bootstrap(
    metrics: Metrics, name: str, truth: np.ndarray, systems: Sequence[np.ndarray], seed: int = 0
) -> np.ndarray:
    """Each system's score on the same resamples of the texts. An answer of -1 is left out."""
    size, random = len(metrics.classes), np.random.default_rng(seed)
    counts, to_tables = _kinds(truth, systems, size)
    rounds, scores = _rounds(size), []
    for part in np.array_split(np.arange(rounds), min(rounds * len(counts) // _MOST_CELLS + 1, 50)):
        drawn = random.multinomial(len(truth), counts / len(truth), len(part))
        scores.append([_mean_score(metrics, name, drawn, each) for each in to_tables])
    return np.hstack(scores)


def paired_p_value(
    metrics: Metrics, name: str, truth: np.ndarray, first: np.ndarray, second: np.ndarray
) -> float:
    """The two-sided chance of so large a difference if the two systems were interchangeable.

    For one run's accuracy that is McNemar's exact test. Otherwise each text's answers are swapped
    between the systems at random.
    """
    first, second = np.broadcast_arrays(np.atleast_2d(first), np.atleast_2d(second))
    if name == "accuracy" and (first == first[0]).all() and (second == second[0]).all():
        ours, theirs = first[0] == truth, second[0] == truth
        wins, losses = np.sum(ours & ~theirs), np.sum(theirs & ~ours)
        return (
            min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
            if wins + losses
            else 1.0
        )
    observed = abs(score(metrics, name, truth, first) - score(metrics, name, truth, second))
    if observed < 1e-12:
        return 1.0
    size = len(metrics.classes)
    counts, (a, b) = _kinds(truth, [first, second], size)
    rounds = min(_rounds(size), max(_MOST_CELLS // len(counts), 50))
    swapped = np.random.default_rng(0).binomial(counts, 0.5, (rounds, len(counts)))
    drawn = np.hstack([counts - swapped, swapped])
    ours, theirs = (
        _mean_score(metrics, name, drawn, [vstack(pair) for pair in zip(*sides, strict=True)])
        for sides in ((a, b), (b, a))
    )
    extreme = np.count_nonzero(np.abs(ours - theirs) >= observed - 1e-12)
    p_value = (extreme + 1) / (rounds + 1)
    # Below what the rounds can resolve, the normal tail lets a correction still reject.
    return p_value if extreme else min(p_value, normal_p_value(observed, np.std(ours - theirs)))


def fisher_p_values(hits: Any, sizes: Any, all_hits: Any, total: Any) -> np.ndarray:
    """Fisher's exact test of some rows against the rest of a total, as twice the smaller tail."""
    from scipy.stats import hypergeom

    drawn = hypergeom(np.maximum(total, 1), all_hits, sizes)
    return np.minimum(2 * np.minimum(drawn.cdf(hits), drawn.sf(np.subtract(hits, 1))), 1)


def normal_p_value(estimate: float, error: float) -> float:
    """The two-sided p-value of an estimate that is normal with this standard error."""
    return 2 * float(ndtr(-abs(estimate) / max(error, 1e-12)))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected for their number (Holm 1979)."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    raised = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(raised), 1)
    return corrected.tolist()


def central(values: np.ndarray) -> list[float]:
    """The middle 95% of resampled values."""
    return np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2]).tolist()


def _kinds(
    truth: np.ndarray, systems: Sequence[np.ndarray], size: int
) -> tuple[np.ndarray, list[list[csr_array]]]:
    """Texts with the same label and answers are interchangeable, so only their numbers matter.

    Returns those numbers, and for each system and seed a matrix from them to a confusion table.
    """
    kind = np.asarray(truth, np.int64)
    for row in np.vstack(systems):
        keys = kind * (size + 1) + row + 1
        _, first, kind, counts = np.unique(keys, True, True, True)

    def to_table(row: np.ndarray) -> csr_array:
        counted = np.flatnonzero(row[first] >= 0)
        cells = (truth[first] * size + row[first])[counted]
        return csr_array((np.ones(len(cells)), (counted, cells)), shape=(len(first), size**2))

    return counts, [list(map(to_table, np.atleast_2d(answers))) for answers in systems]


def _mean_score(metrics: Metrics, name: str, drawn: np.ndarray, seeds: list[Any]) -> np.ndarray:
    shape = (-1, len(metrics.classes), len(metrics.classes))
    return np.mean([getattr(metrics, name)((drawn @ each).reshape(shape)) for each in seeds], 0)


def _rounds(classes: int) -> int:
    return int(np.clip(_MOST_CELLS // classes**2, 50, _ROUNDS))
