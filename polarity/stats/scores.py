"""What a method's scores say beyond its labels: how well they rank, and how far to trust them."""

import numpy as np
from scipy.special import logsumexp

_CALIBRATION_BINS = 10


def leads(class_scores: np.ndarray, probabilistic: bool) -> np.ndarray:
    """How far each class is ahead of the others, which can be compared between texts.

    From log-probabilities these are the log-odds. Otherwise they are the lead over the best other
    class. Certainty becomes a finite number beyond all the others, and NaN stays.
    """
    lead = np.empty_like(class_scores)
    with np.errstate(invalid="ignore", divide="ignore"):
        for column in range(class_scores.shape[1]):
            others = np.delete(class_scores, column, axis=1)
            if probabilistic and others.shape[1] > 1:
                rival = logsumexp(others, axis=1)
            else:
                rival = others.max(axis=1)
            lead[:, column] = class_scores[:, column] - rival
    beyond = 2 * np.abs(lead[np.isfinite(lead)]).max(initial=0) or 1.0
    return np.clip(lead, -beyond, beyond)


def auc(truth: np.ndarray, scores: np.ndarray) -> float | None:
    """The area under the ROC curve of each class against the rest, as a mean over the classes.

    `scores` has a column for each class. A text whose scores are NaN is ranked as badly as can be.
    """
    areas = []
    for label in np.unique(truth):
        inside, column = truth == label, scores[:, label]
        if inside.all():
            return None
        column = np.where(np.isnan(column), np.where(inside, -np.inf, np.inf), column)
        ours, others = np.sort(column[inside]), np.sort(column[~inside])
        # A tie counts half.
        below = np.searchsorted(others, ours, "left") + np.searchsorted(others, ours, "right")
        areas.append(below.mean() / 2 / len(others))
    return float(np.mean(areas))


def calibration_error(truth: np.ndarray, probabilities: np.ndarray) -> float | None:
    """The expected calibration error of the likeliest class (Guo et al. 2017).

    It is the mean gap between that class's probability and how often it is right, in ten bins of
    equal width. Texts whose probabilities are NaN are left out.
    """
    answered = ~np.isnan(probabilities).any(axis=1)
    if not answered.any():
        return None
    confidence = probabilities[answered].max(axis=1)
    right = probabilities[answered].argmax(axis=1) == truth[answered]
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], confidence)
    return float(np.abs(np.bincount(bins, right - confidence)).sum() / len(confidence))
