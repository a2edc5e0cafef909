"""Scores from confusion matrices: true classes down, predicted classes across.

Each metric also takes a stack of matrices, so that resampling needs no loop. A matrix may have
one more column, of the texts that were declined. They are wrong, and are no class's false alarms.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polarity.labels import number, polarities


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    cells = np.asarray(truth, np.int64) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def full_confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """With a last column for the answer `classes`, which means that a text was declined."""
    return confusion(truth, predicted, classes + 1)[:classes]


def rebalanced(table: np.ndarray, class_sizes: np.ndarray) -> np.ndarray:
    """The table with each class's errors as they are, but with classes of these sizes."""
    return _ratio(table, table.sum(-1, keepdims=True)) * class_sizes[:, None]


class Metrics:
    """The metrics for one list of classes, in order from most negative.

    With `true_classes_only`, a mean of F1 leaves out the classes that no text has.
    """

    def __init__(self, classes: Sequence[Any], true_classes_only: bool = False) -> None:
        self.classes, self.true_classes_only = list(classes), true_classes_only
        places = polarities(self.classes)
        self.signs = None if places is None else np.sign(places)
        values = [number(label) for label in self.classes]
        steps = np.arange(len(values)) if None in values else np.array(values)
        distances = np.abs(steps[:, None] - steps)
        # To decline a text costs as much as the worst answer.
        self.distances = np.column_stack([distances, distances.max(axis=1, initial=0)])

    def accuracy(self, table: np.ndarray) -> np.ndarray:
        return _ratio(_right(table).sum(-1), table.sum((-1, -2)))

    def balanced_accuracy(self, table: np.ndarray) -> np.ndarray:
        return _mean(_ratio(_right(table), table.sum(-1)), table.sum(-1) > 0)

    def macro_f1(self, table: np.ndarray) -> np.ndarray:
        """The mean over the classes that occur or are predicted."""
        if self.true_classes_only:
            return _mean(_f1(table), table.sum(-1) > 0)
        return _mean(_f1(table), table.sum(-1) + _predicted(table) > 0)

    def f1_pn(self, table: np.ndarray) -> np.ndarray | None:
        """The mean F1 of positive and negative, each taken as one class."""
        if self.signs is None:
            return None
        merge = (self.signs[:, None] == [-1, 1, 0]).astype(float)
        right = _right(merge.T @ table[..., : len(merge)] @ merge)
        f1 = _ratio(2 * right, (table.sum(-1) + _predicted(table)) @ merge)[..., :2]
        if self.true_classes_only:
            return _mean(f1, table.sum(-1) @ merge[:, :2] > 0)
        return f1.mean(-1)

    def mae(self, table: np.ndarray) -> np.ndarray:
        return _ratio(self._errors(table).sum(-1), table.sum((-1, -2)))

    def macro_mae(self, table: np.ndarray) -> np.ndarray:
        return _mean(_ratio(self._errors(table), table.sum(-1)), table.sum(-1) > 0)

    def merit(self, name: str, table: np.ndarray) -> np.ndarray:
        """A metric turned so that more is better."""
        return -self.mae(table) if name == "mae" else getattr(self, name)(table)

    def per_class(self, table: np.ndarray) -> dict[str, dict[str, float]]:
        right, actual, predicted = _right(table), table.sum(1), _predicted(table)
        others = table.sum() - actual
        columns = {
            "precision": _ratio(right, predicted),
            "recall": _ratio(right, actual),
            "specificity": _ratio(others - predicted + right, others),
            "f1": _f1(table),
            "support": actual,
        }
        return {
            str(label): {name: values[at].item() for name, values in columns.items()}
            for at, label in enumerate(self.classes)
        }

    def _errors(self, table: np.ndarray) -> np.ndarray:
        """The summed absolute error of each class."""
        return (table * self.distances[:, : table.shape[-1]]).sum(-1)


def _predicted(table: np.ndarray) -> np.ndarray:
    return table.sum(-2)[..., : table.shape[-2]]


def _right(table: np.ndarray) -> np.ndarray:
    return np.diagonal(table, axis1=-2, axis2=-1)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1)


def _f1(table: np.ndarray) -> np.ndarray:
    return _ratio(2 * _right(table), table.sum(-1) + _predicted(table))


def _mean(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return _ratio((values * counted).sum(-1), counted.sum(-1))
