"""The labels and weights of training rows."""

from typing import Any

import numpy as np

from polarity.errors import PolarityError
from polarity.labels import positions


def label_array(labels: Any, rows: int) -> np.ndarray:
    """One label a row, each in its own type, which NumPy would not keep for a mix or for tuples."""
    if labels is None:
        raise PolarityError("this method needs labels")
    if not hasattr(labels, "ndim"):
        labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
        if len(set(map(type, labels))) != 1 or not np.isscalar(labels[0]):
            labels = np.fromiter(labels, object, len(labels))
    array = np.asarray(labels)
    if array.shape != (rows,):
        raise PolarityError(f"got {rows} texts but labels of shape {array.shape}")
    return array


def encode_labels(labels: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them."""
    array = label_array(labels, rows)
    values = array.tolist()
    distinct = dict.fromkeys(values)
    if any(v is None or type(v).__name__ == "NAType" or v != v for v in distinct):
        raise PolarityError("some labels are missing; leave those rows out")
    try:
        ordered = sorted(distinct)
    except TypeError:
        ordered = sorted(distinct, key=repr)
    if len(ordered) < 2:
        found = f"only one class, {ordered[0]!r}" if ordered else "no rows"
        raise PolarityError(f"training needs at least two classes, and there is {found}")
    y = positions(values, ordered)
    return array[np.unique(y, return_index=True)[1]], y


def row_weights(sample_weight: Any, rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(rows)
    try:
        weights = np.broadcast_to(np.asarray(sample_weight, np.float64), rows).copy()
    except TypeError, ValueError:
        raise PolarityError(f"sample_weight must hold a number for each of {rows} texts") from None
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise PolarityError("sample_weight must be finite, not negative, and not all zero")
    return weights


def balanced_weights(sizes: np.ndarray) -> np.ndarray:
    """The cost for each class that gives all the same total. The mean over the rows is 1."""
    return sizes.sum() / (len(sizes) * np.where(sizes > 0, sizes, 1))


def sample_per_class(y: np.ndarray, sizes: Any, seed: int) -> np.ndarray:
    """Random rows, in their original order: at most `sizes` (one, or one per class) of a class."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    limits = np.broadcast_to(sizes, y.max() + 1)
    return np.sort(np.concatenate([shuffled[y[shuffled] == c][:n] for c, n in enumerate(limits)]))
