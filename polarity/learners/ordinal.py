"""Learners for ordered classes. `ranks` number the classes from 0, lowest first."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logit

from polarity.learners import batch
from polarity.learners.batch import Weights
from polarity.learners.counts import class_totals


def least_squares(X: Any, targets: np.ndarray, row_costs: np.ndarray, C: float) -> Weights:
    """Ridge regression, with `C` meaning what it does for the SVM."""
    from sklearn.linear_model import Ridge

    if not X.shape[1]:
        return np.zeros((0, 1)), np.array([np.average(targets, weights=row_costs)])
    ridge = Ridge(alpha=0.5 / C, tol=1e-3).fit(X, targets, sample_weight=row_costs)
    return ridge.coef_[:, None], np.array([ridge.intercept_])


def cumulative_svms(
    X: Any, ranks: np.ndarray, row_costs: np.ndarray, C: float, seed: int
) -> Weights:
    """An SVM for each question "is the class above this one?" (Frank and Hall 2001)."""
    return batch.svm(X, ranks[:, None] > np.arange(ranks.max()), row_costs, C, seed)


def mean_ratios(X: csr_array, y: np.ndarray, sides: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each feature's mean absolute log-count ratio. A row of `sides` parts the classes in two."""
    totals, ratios = class_totals(X, y, sides.shape[1], weights=weights), np.zeros(X.shape[1])
    for side in sides:
        ratios += np.abs(batch.log_count_ratios(totals @ np.column_stack([~side, side]), 1.0)[:, 0])
    return ratios / len(sides)


def proportional_odds(
    X: np.ndarray, ranks: np.ndarray, row_costs: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and rising thresholds with P(rank > j) = expit(X @ weights - thresholds[j]).

    The model is McCullagh's (1980). The L2 penalty applies to standardised columns.
    """
    mean, spread = batch.centre_and_spread(X)
    Z, cuts, total = (X - mean) / spread, int(ranks.max()), row_costs.sum()

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        # The first threshold and the gaps after it: bounds on those keep the thresholds in order.
        weights, edges = point[cuts:], np.r_[-np.inf, point[:cuts].cumsum(), np.inf]
        scores = Z @ weights
        below, above = scores - edges[ranks], edges[ranks + 1] - scores
        width = -np.expm1(edges[ranks] - edges[ranks + 1])
        likelihood = row_costs @ (log_expit(below) + log_expit(above) + np.log(width))
        down, up = (row_costs * (expit(-side) + 1 / width - 1) for side in (below, above))
        by_edge = np.bincount(ranks, down, cuts + 2) - np.bincount(ranks + 1, up, cuts + 2)
        slope = np.r_[by_edge[-2:0:-1].cumsum()[::-1], (up - down) @ Z + weights / C]
        return (weights @ weights / (2 * C) - likelihood) / total, slope / total

    prior = logit(np.bincount(ranks, row_costs).cumsum()[:-1] / total)
    start = np.r_[np.diff(prior, prepend=0), np.zeros(Z.shape[1])]
    bounds = [(1e-6 if 0 < at < cuts else None, None) for at in range(len(start))]
    found = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-12}).x
    weights = found[cuts:] / spread
    return weights, found[:cuts].cumsum() + mean @ weights


def bands(weights: np.ndarray, thresholds: np.ndarray) -> Weights:
    """Linear scores per rank, of which the highest is the band that `X @ weights` falls in."""
    return np.outer(weights, np.arange(len(thresholds) + 1)), -np.r_[0, thresholds.cumsum()]


def neighbour_classes(
    queries: np.ndarray, shares: np.ndarray, counts: np.ndarray, k: int
) -> np.ndarray:
    """For each queried share, the mean similarity that its `k` nearest texts give to each class.

    `counts` holds the texts of each class at each of the sorted, distinct `shares`. Similarity is
    the cosine between vectors (share, 1 - share). Texts tied for the last places divide them.
    """
    angles, sizes = np.arctan2(shares, 1 - shares), counts.sum(axis=1)
    distinct, back = np.unique(np.arctan2(queries, 1 - queries), return_inverse=True)
    found = np.zeros((len(distinct), counts.shape[1]))
    for row, (angle, at) in enumerate(zip(distinct, angles.searchsorted(distinct), strict=True)):
        near = slice(max(at - k, 0), at + k)
        gaps, ring = np.unique(np.abs(angles[near] - angle).round(12), return_inverse=True)
        members = np.bincount(ring, sizes[near])
        taken = np.clip(k - (members.cumsum() - members), 0, members)
        found[row] = (np.cos(gaps) * taken / members)[ring] @ counts[near] / taken.sum()
    return found[back]
