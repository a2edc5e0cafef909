"""Chi-square feature selection with quotas."""

import numpy as np


def chi_square(present: np.ndarray, class_sizes: np.ndarray) -> np.ndarray:
    """N(AD - CB)^2 / ((A+C)(B+D)(A+B)(C+D)) for each feature (row) and class against the rest.

    `present` counts the documents of each class that have the feature. The result is negated where
    the feature is rarer in the class than outside it.
    """
    A = np.asarray(present, np.float64)
    N = float(np.sum(class_sizes))
    B = A.sum(axis=1, keepdims=True) - A
    C = class_sizes - A
    D = N - class_sizes - B
    cross = A * D - C * B
    margins = (A + C) * (B + D) * (A + B) * (C + D)
    return np.divide(N * cross * np.abs(cross), margins, out=np.zeros_like(A), where=margins > 0)


def select(merit: np.ndarray, keep: int, groups: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The `keep` best features, best first, with a share of the places held for each group.

    Places that a group cannot fill go to the best of the rest. Ties go to the earlier feature.
    """
    ranked = np.argsort(-merit, kind="stable")
    ranked_groups = groups[ranked]
    chosen = np.zeros(len(ranked), bool)
    for group, share in enumerate(shares / shares.sum()):
        chosen[np.flatnonzero(ranked_groups == group)[: int(share * keep)]] = True
    chosen[np.flatnonzero(~chosen)[: keep - chosen.sum()]] = True
    return ranked[chosen]
