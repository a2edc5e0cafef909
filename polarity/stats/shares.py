"""Class shares from a model's answers and a few labels (Angelopoulos et al. 2023).

The model's mean answer is corrected by its mean error on randomly chosen rows that have labels.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from polarity.stats.significance import ALPHA

# Before its own labels are seen, a group's error is taken to differ from the whole file's by this
# many standard deviations of the labels: ten points, for a share of one half.
_GROUP_DOUBT = 0.2
# The whole file's variance counts as this many of a group's own labels.
_BORROWED_LABELS = 10


class Estimates(NamedTuple):
    """Each has a row for each group, and but for the counts a column for each class."""

    texts: np.ndarray
    labelled: np.ndarray
    shares: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Shares:
    """`chances` has a row for each text. `labels` has class positions, and -1 where none is known.

    A row's own label must have had no part in its chances. With no labels, the chances are taken
    as the truth. `drift` is how far the model's mean error on the rows without a label may be from
    that on the others, as a standard deviation. It is zero if the labels were picked at random.
    """

    def __init__(self, chances: np.ndarray, labels: np.ndarray, drift: float = 0.0) -> None:
        self.known, self.drift = np.flatnonzero(labels >= 0), drift
        self.values = chances.astype(np.float64)
        self.corrects = 0 < len(self.known) < len(labels)
        truth, said = np.eye(chances.shape[1])[labels[self.known]], self.values[self.known]
        if self.corrects:
            # As in PPI++, the model counts for as much as it agrees with the labels.
            centre = said.mean(axis=0)
            spread = np.sum((said - centre) ** 2)
            weight = np.clip(np.sum((said - centre) * truth) / max(spread, 1e-12), 0, 2)
            self.values = truth.mean(axis=0) + weight * (self.values - centre)
            self.errors = truth - self.values[self.known]
        self.values[self.known] = truth

    def of(self, groups: np.ndarray, count: int) -> Estimates:
        """For the rows of each group from 0 to `count`. Rows of group -1 are left out."""
        texts, labelled = _sums(groups, None, count), _sums(groups[self.known], None, count)
        size, known = np.maximum(texts, 1)[:, None], labelled[:, None]
        shares, variance = _sums(groups, self.values, count) / size, 0.0
        if self.corrects:
            unknown = (size - known) / size
            bias, doubt, noise = self._errors(groups[self.known], known)
            shares += unknown * bias
            variance = unknown**2 * (doubt + self.drift**2) + unknown * noise / size
        shares = shares.clip(0, 1)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
        # Wilson's interval for as many labels as would be this precise. It behaves near 0 and 1.
        steady = (shares * size + 1) / (size + 2)
        worth = 1 / (1 / size + variance / (steady * (1 - steady)).clip(0.01))
        z = stdtrit(len(self.known), 1 - ALPHA / 2) if self.corrects else ndtri(1 - ALPHA / 2)
        middle = (shares + z**2 / (2 * worth)) / (1 + z**2 / worth)
        half = (
            z * np.sqrt(shares * (1 - shares) / worth + z**2 / (4 * worth**2)) / (1 + z**2 / worth)
        )
        # That interval never reaches 0, but the correction's own error can.
        reach = z * np.sqrt(variance)
        low, high = (
            np.minimum(middle - half, shares - reach),
            np.maximum(middle + half, shares + reach),
        )
        return Estimates(texts, labelled, shares, low.clip(0), high.clip(0, 1))

    def _errors(self, groups: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each group's mean error, how unsure that is, and the variance of one row's error.

        A group with few labels borrows the whole file's mean error, which is zero by now.
        """
        count, total = len(known), len(self.errors)
        pooled = (np.sum(self.errors**2, axis=0) + 0.25) / max(total - 1, 1)
        means = _sums(groups, self.errors, count) / np.maximum(known, 1)
        squares = _sums(groups, self.errors**2, count) - known * means**2
        noise = (squares + _BORROWED_LABELS * pooled) / (
            np.maximum(known - 1, 0) + _BORROWED_LABELS
        )
        excess = np.sum(known * means**2 - noise * (known > 0), axis=0) / total
        apart = excess.clip(0) + _GROUP_DOUBT**2 * self.values[self.known].var(axis=0).clip(0.01)
        # One weight for all classes keeps the shares adding up to one.
        own = known * apart.sum() / (known * apart.sum() + noise.sum(axis=1, keepdims=True))
        own = np.where(known == total, 1.0, own)
        doubt = own**2 * noise / np.maximum(known, 1) + (1 - own) ** 2 * apart
        return own * means, doubt + (1 - own**2) * pooled / total, noise


def shrunken(estimates: Estimates, column: int) -> np.ndarray:
    """Each group's share, drawn towards the mean as far as it is uncertain (empirical Bayes)."""
    shares = estimates.shares[:, column]
    mean = np.average(shares, weights=estimates.texts)
    # By its own interval, a small group that is extreme by chance looks surer than it is.
    variances = np.maximum(
        ((estimates.high - estimates.low)[:, column] / 4) ** 2, mean * (1 - mean) / estimates.texts
    )
    between = max(np.average((shares - mean) ** 2 - variances, weights=variances**-2), 1e-6)
    return mean + (shares - mean) * between / (between + variances)


def _sums(groups: np.ndarray, values: np.ndarray | None, count: int) -> np.ndarray:
    if values is None:
        return np.bincount(groups + 1, minlength=count + 1)[1:]
    return np.column_stack([np.bincount(groups + 1, each, count + 1)[1:] for each in values.T])
