"""Intervals and paired tests.

A system's answers are class positions: one row of them, or a row for each seed. The position after
the last class means that it declined the text. Its score is the mean over the seeds.

`groups` gives each text a number that it shares with its near-copies. A group is one observation,
so its texts are resampled together, with their answers under all seeds.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, ndtri

from polarity.stats import ALPHA
from polarity.stats.metrics import Metrics, full_confusion, rebalanced
from polarity.stats.resampling import ROUNDS, UNTESTED, kinds_of, numbered, smoothed_kinds_of


class Sample(NamedTuple):
    """One system's answers on one test set."""

    truth: np.ndarray
    answers: np.ndarray
    groups: np.ndarray | None = None


def wilson_interval(right: float, total: float) -> list[float]:
    """A 95% interval for a proportion (Wilson 1927). The counts need not be whole."""
    z = float(ndtri(1 - ALPHA / 2))
    middle = right + z**2 / 2
    half = z * np.sqrt(right * (total - right) / total + z**2 / 4)
    low = 0.0 if right == 0 else (middle - half) / (total + z**2)
    high = 1.0 if right == total else (middle + half) / (total + z**2)
    return [float(low), float(high)]


def score(
    metrics: Metrics,
    name: str,
    truth: np.ndarray,
    answers: np.ndarray,
    class_sizes: np.ndarray | None = None,
) -> float:
    """With `class_sizes`, the score that the same errors give on classes of those sizes."""
    tables = _tables(metrics, truth, answers)
    if class_sizes is not None:
        tables = rebalanced(tables, class_sizes)
    return float(np.mean(getattr(metrics, name)(tables)))


def seed_scores(metrics: Metrics, name: str, truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    return getattr(metrics, name)(_tables(metrics, truth, answers))


def interval(
    metrics: Metrics,
    name: str,
    truth: np.ndarray,
    answers: np.ndarray,
    groups: np.ndarray | None = None,
    rounds: int = ROUNDS,
    for_few: bool = False,
) -> list[float]:
    """A 95% interval for a score: Wilson's for one run's accuracy, or else by the bootstrap.

    `for_few` keeps a handful of texts that are all right from giving an interval of no width.
    """
    answers = np.atleast_2d(answers)
    if name == "accuracy" and _is_one_run(answers):
        right = answers[0] == truth
        effect = _design_effect(right, numbered(groups, len(truth)))
        return wilson_interval(right.sum() / effect, len(truth) / effect)
    resampled = bootstrap(
        metrics, name, truth, [answers], 0, groups, rounds=rounds, for_few=for_few
    )
    if not for_few and not _has_copies(groups):
        return central(resampled[0])
    return _around(score(metrics, name, truth, answers), resampled[0])


def difference_interval(
    metrics: Metrics,
    name: str,
    truth: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    groups: np.ndarray | None = None,
) -> list[float]:
    """A 95% paired bootstrap interval for the first system's score less the second's."""
    ours, theirs = bootstrap(metrics, name, truth, [first, second], groups=groups)
    if not _has_copies(groups):
        return central(ours - theirs)
    difference = score(metrics, name, truth, first) - score(metrics, name, truth, second)
    return _around(difference, ours - theirs)


def change_interval(metrics: Metrics, name: str, before: Sample, after: Sample) -> list[float]:
    """A 95% bootstrap interval for the change between two test sets."""
    return central(resampled_changes(metrics, name, before, after))


def resampled_changes(
    metrics: Metrics,
    name: str,
    before: Sample,
    after: Sample,
    class_sizes: np.ndarray | None = None,
) -> np.ndarray:
    """With `class_sizes`, both sets are scored on classes of those sizes."""
    resampled = []
    for seed, sample in enumerate([before, after]):
        truth, answers, groups = Sample(*sample)
        resampled.append(bootstrap(metrics, name, truth, [answers], seed, groups, class_sizes)[0])
    return resampled[1] - resampled[0]


def shared_class_sizes(metrics: Metrics, truth: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """The class sizes of one test set's true labels, with 0 for a class that another set lacks."""
    sizes = np.bincount(truth, minlength=len(metrics.classes))
    for other in others:
        sizes[np.bincount(other, minlength=len(sizes)) == 0] = 0
    return sizes


def bootstrap(
    metrics: Metrics,
    name: str,
    truth: np.ndarray,
    systems: Sequence[np.ndarray],
    seed: int = 0,
    groups: np.ndarray | None = None,
    class_sizes: np.ndarray | None = None,
    rounds: int = ROUNDS,
    for_few: bool = False,
) -> np.ndarray:
    """Each system's score on the same resamples of the groups. An answer of -1 is left out.

    `class_sizes` is as in `score`: one row of sizes, or a row for each system.
    """
    classes = len(metrics.classes)
    # Rebalancing can give a class of a few texts a large weight.
    kinds = smoothed_kinds_of(truth, systems, classes, groups, for_few or class_sizes is not None)
    batches = []
    for drawn in kinds.resamples(seed, rounds):
        scores = []
        for system, answers in enumerate(systems):
            tables: Iterable[np.ndarray] = kinds.tables(drawn, system)
            if class_sizes is not None:
                sizes = np.broadcast_to(class_sizes, (len(systems), classes))[system]
                tables = _rebalanced_resamples(tables, _tables(metrics, truth, answers), sizes)
            scores.append(_mean_score(metrics, name, tables))
        batches.append(scores)
    return np.hstack(batches)


def paired_p_value(
    metrics: Metrics,
    name: str,
    truth: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    groups: np.ndarray | None = None,
    rounds: int = ROUNDS,
) -> float:
    """The two-sided chance of so large a difference if the two systems were interchangeable.

    Each group's answers are swapped between the systems at random. For one run's accuracy on
    single texts, McNemar's test gives that chance exactly.
    """
    first, second = np.broadcast_arrays(np.atleast_2d(first), np.atleast_2d(second))
    if name == "accuracy" and _is_one_run(first) and _is_one_run(second):
        gains = (first[0] == truth).astype(int) - (second[0] == truth)
        gains = np.bincount(numbered(groups, len(truth)), gains)
        if np.abs(gains).max() <= 1:
            return _mcnemar_p_value(int(np.sum(gains > 0)), int(np.sum(gains < 0)))

    observed = abs(score(metrics, name, truth, first) - score(metrics, name, truth, second))
    if observed < 1e-12:
        return 1.0
    kinds = kinds_of(truth, [first, second], len(metrics.classes), groups)
    swapped = kinds.halves(rounds)
    kept = kinds.counts - swapped
    ours = map(np.add, kinds.tables(kept, 0), kinds.tables(swapped, 1), strict=True)
    theirs = map(np.add, kinds.tables(kept, 1), kinds.tables(swapped, 0), strict=True)
    differences = _mean_score(metrics, name, ours) - _mean_score(metrics, name, theirs)

    extreme = np.count_nonzero(np.abs(differences) >= observed - 1e-12)
    p_value = float((extreme + 1) / (len(differences) + 1))
    if extreme:
        return p_value
    # Below what the rounds can resolve, the normal tail lets a correction still reject.
    return min(p_value, normal_p_value(observed, float(np.std(differences))))


def resampled_p_value(resampled: np.ndarray) -> float:
    """The two-sided p-value that goes with `central`, for a change of zero."""
    beyond = int(min(np.sum(resampled <= 0), np.sum(resampled >= 0)))
    p_value = min(2 * (beyond + 1) / (len(resampled) + 1), 1.0)
    if beyond:
        return p_value
    return min(p_value, normal_p_value(float(resampled.mean()), float(resampled.std())))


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


def _around(estimate: float, resampled: np.ndarray) -> list[float]:
    """Imagined groups pull the resamples towards chance, but the interval keeps its estimate."""
    low, high = central(resampled)
    return [min(low, estimate), max(high, estimate)]


def _has_copies(groups: np.ndarray | None) -> bool:
    return groups is not None and len(np.unique(groups)) < len(groups)


def _is_one_run(answers: np.ndarray) -> bool:
    return bool((answers == answers[0]).all())


def _design_effect(right: np.ndarray, groups: np.ndarray) -> float:
    """How many texts are worth one independent observation (Kish 1965).

    A few large groups cannot show their own variance, so it is at least that of groups whose texts
    are all right or all wrong together.
    """
    sizes, share = np.bincount(groups), right.mean()
    assumed = float(np.sum(sizes**2) / len(right))
    if assumed == 1 or share in (0, 1):
        return assumed
    residuals = np.bincount(groups, right) - share * sizes
    return max(assumed, float(np.sum(residuals**2) / (len(right) * share * (1 - share))))


def _mcnemar_p_value(wins: int, losses: int) -> float:
    if wins == losses:
        return 1.0
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def _tables(metrics: Metrics, truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    tables = []
    for row in np.atleast_2d(answers):
        tested = row != UNTESTED
        tables.append(full_confusion(truth[tested], row[tested], len(metrics.classes)))
    return np.array(tables)


def _rebalanced_resamples(
    resampled: Iterable[np.ndarray], observed: np.ndarray, class_sizes: np.ndarray
) -> Iterable[np.ndarray]:
    """A class that a resample misses keeps the errors that were observed."""
    for tables, table in zip(resampled, observed, strict=True):
        missed = tables.sum(axis=-1, keepdims=True) == 0
        yield rebalanced(np.where(missed, table, tables), class_sizes)


def _mean_score(metrics: Metrics, name: str, seeds: Iterable[np.ndarray]) -> np.ndarray:
    return np.mean([getattr(metrics, name)(tables) for tables in seeds], axis=0)
