"""Reading an output of `decision_function`: one margin for two classes, or a score for each."""

import numpy as np

_ZERO = np.zeros(1)


def choose(decisions: np.ndarray) -> np.ndarray:
    """The position of the winning class. A tie goes to the earlier class."""
    # The search gives `decisions > 0` as positions, in a fraction of the time for one text.
    return _ZERO.searchsorted(decisions) if decisions.ndim == 1 else decisions.argmax(axis=1)


def per_class(decisions: np.ndarray) -> np.ndarray:
    """A column for each class, also where two classes share one margin."""
    return np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions


def as_decisions(scores: np.ndarray) -> np.ndarray:
    """Class scores in that form."""
    if scores.ndim == 1 or scores.shape[1] > 2:
        return scores
    return scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]
