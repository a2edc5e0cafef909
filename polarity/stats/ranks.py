"""Comparing methods over several corpora by their ranks (Demšar 2006)."""

import numpy as np
from scipy import stats

from polarity.stats.significance import ALPHA


def ranks(merits: np.ndarray) -> np.ndarray:
    """1 for the highest of each row. Ties share their mean rank."""
    return stats.rankdata(-np.round(merits, 12), axis=-1)


def friedman_p_value(table: np.ndarray) -> float:
    """The chance that mean ranks differ so much by luck. `table` has corpora down, and ranks."""
    corpora, methods = table.shape
    middle = (methods + 1) / 2
    spread = np.sum((table - middle) ** 2)
    statistic = (methods - 1) * corpora**2 * np.sum((table.mean(axis=0) - middle) ** 2)
    return float(stats.chi2.sf(statistic / spread, methods - 1)) if spread else 1.0


def critical_difference(methods: int, corpora: int) -> float:
    """How far apart two mean ranks must be to differ, by Nemenyi's test."""
    quantile = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(methods * (methods + 1) / (6 * corpora)))
