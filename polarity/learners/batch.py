"""Linear models fitted in one go. Each returns weights (features by outputs) and intercepts."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from polarity.learners.counts import class_totals, products, scaled
from polarity.learners.linear import one_against_rest
from polarity.learners.solver import solve
from polarity.storable import Storable, require
from polarity.utils.arrays import rounded

Weights = tuple[np.ndarray, np.ndarray]


class WarmStart:
    """Hands one fit's solution on to the next on the same rows, with another C or more of them."""

    def __init__(self) -> None:
        self.costs, self.duals = np.empty(0), np.empty(0)

    def solve(
        self, X: csr_array, targets: np.ndarray, costs: np.ndarray, **options: Any
    ) -> Weights:
        start = None
        if len(self.costs):
            # Under a lower cost the duals shrink, which keeps a logistic one within its bounds.
            shrink = np.minimum(costs / np.where(self.costs > 0, self.costs, np.inf), 1)
            start = self.duals * shrink[:, None].astype(np.float32)
        weights, intercepts, self.duals = solve(X, targets, costs, start=start, **options)
        self.costs = costs
        return weights, intercepts


def against_rest(y: np.ndarray) -> np.ndarray:
    """For each row and binary problem, whether it is of that problem's class."""
    return y[:, None] == np.array(one_against_rest(max(y.max() + 1, 2)))


def check_weights(weights: np.ndarray, intercepts: np.ndarray) -> None:
    require(weights.shape[1:] == intercepts.shape, "weights")


def naive_bayes(totals: np.ndarray, sizes: np.ndarray, alpha: float) -> Weights:
    """Multinomial Naive Bayes with additive smoothing, from `class_totals` and class sizes."""
    counts = totals + alpha
    return centred(np.log(counts / counts.sum(axis=0))), centred(np.log(sizes))


def centred(scores: np.ndarray) -> np.ndarray:
    """Scores less their mean over the classes: the same decisions, with telling signs."""
    size = scores.shape[-1]
    return scores - (scores @ np.full(size, 1 / size))[..., None]


def log_count_ratios(totals: np.ndarray, alpha: float) -> np.ndarray:
    """Naive Bayes' evidence from each feature, for each class against the rest."""
    inside = totals[:, 1:] if totals.shape[1] == 2 else totals
    inside = inside.astype(np.float32) + np.float32(alpha)
    outside = (totals @ np.ones(totals.shape[1]) + 2 * alpha).astype(np.float32)[:, None] - inside
    np.maximum(outside, np.float32(alpha), out=outside)
    sizes = np.maximum(np.ones(len(totals), np.float32) @ np.hstack([inside, outside]), alpha)
    inside *= sizes[inside.shape[1] :] / sizes[: inside.shape[1]]
    return np.log(inside / outside)


def svm(
    X: csr_array,
    y: np.ndarray,
    row_costs: np.ndarray,
    C: float,
    seed: int,
    warm: WarmStart | None = None,
) -> Weights:
    """SVMs with the squared hinge loss: one against the rest, or one for each column of `y`."""
    targets = against_rest(y) if y.ndim == 1 else y
    weights, intercepts = (warm or WarmStart()).solve(X, targets, C * row_costs, seed=seed)
    return rounded(weights), intercepts


def logistic(
    X: csr_array,
    y: np.ndarray,
    row_costs: np.ndarray,
    C: float,
    seed: int,
    warm: WarmStart | None = None,
) -> Weights:
    """Multinomial logistic regression on sparse rows."""
    costs, warm = C * row_costs, warm or WarmStart()
    weights, intercepts = warm.solve(X, against_rest(y), costs, logistic=True, seed=seed)
    return rounded(weights), intercepts


def centre_and_spread(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is infinite where nothing varies."""
    spread = X.std(axis=0)
    return X.mean(axis=0), np.where(spread < 1e-9, np.inf, spread)


def row_products(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`X @ weights` without BLAS, whose rounding depends on the number of rows."""
    return np.column_stack([(X * column).sum(axis=1) for column in weights.T])


def standardised_logistic(X: np.ndarray, y: np.ndarray, row_costs: np.ndarray, C: float) -> Weights:
    """Logistic regression on standardised columns, with weights for the original ones."""
    from sklearn.linear_model import LogisticRegression

    mean, spread = centre_and_spread(X)
    # Newton's method suits a few dense columns. The added one keeps their number above zero.
    learner = LogisticRegression(solver="newton-cg", tol=1e-5)
    # Scaling the costs is the same as setting C, whose name changes in scikit-learn 1.10.
    learner.fit(np.c_[(X - mean) / spread, np.zeros(len(X))], y, sample_weight=row_costs * C)
    weights, intercepts = learner.coef_.T[:-1] / spread[:, None], learner.intercept_
    return weights, intercepts - mean @ weights


def nbsvm(
    X: csr_array,
    y: np.ndarray,
    row_costs: np.ndarray,
    alpha: float,
    C: float,
    beta: float,
    seed: int,
    warm: WarmStart | None = None,
) -> Weights:
    """An SVM over log-count ratios, interpolated with Naive Bayes (Wang and Manning 2012)."""
    ratios = log_count_ratios(class_totals(X, y, y.max() + 1, weights=row_costs), alpha)
    targets, warm = against_rest(y), warm or WarmStart()
    weights, intercepts = warm.solve(X, targets, C * row_costs, ratios=ratios, seed=seed)
    mean = np.ones(len(weights), np.float32) @ np.abs(weights) / max(len(weights), 1)
    prior = np.log(row_costs @ targets / (row_costs @ ~targets))
    weights = ((1 - beta) * mean + beta * weights) * ratios
    return rounded(weights), (1 - beta) * mean * prior + beta * intercepts


class RatioSvm(Storable):
    """NBSVM with each row brought to unit length, so that long and short texts weigh the same."""

    def __init__(
        self,
        X: csr_array,
        y: np.ndarray,
        row_costs: np.ndarray,
        C: float,
        seed: int,
        warm: WarmStart | None = None,
    ) -> None:
        """A row whose cost is zero is left out."""
        classes = y.max() + 1
        present = class_totals(X, y, classes, by_rows=True, weights=row_costs)
        # A feature that these rows lack must not count towards the length of a later row.
        seen = present @ np.ones(classes) > 0
        self.ratios, warm = (
            rounded(log_count_ratios(present, 1.0) * seen[:, None]),
            warm or WarmStart(),
        )
        options = {"ratios": self.ratios, "unit_rows": True, "seed": seed}
        weights, self.intercepts = warm.solve(X, against_rest(y), C * row_costs, **options)
        self.weights = rounded(weights)

    def check_loaded(self) -> None:
        require(self.ratios.shape == self.weights.shape, "weights")
        check_weights(self.weights, self.intercepts)

    def scores(self, X: csr_array) -> np.ndarray:
        return products(X, self.weights, self.ratios) + self.intercepts

    def parts(self, row: csr_array) -> np.ndarray:
        """What each entry of one row adds to its scores."""
        values = np.column_stack([scaled(row, ratio, norm=1).data for ratio in self.ratios.T])
        return values * self.weights[row.indices]
