"""What the linear learners share: input checks, one-against-rest targets and prediction."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class LinearLearner(ClassifierMixin, BaseEstimator):
    """`coef_` has one row with two classes, and one row per class with more."""

    classes_: np.ndarray
    coef_: np.ndarray
    intercept_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        scores = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_data(
        self, X: Any, y: Any, classes: Any = None, reset: bool = True
    ) -> tuple[csr_array, np.ndarray]:
        """The matrix, and each row's position in `classes_`."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, reset=reset)
        check_classification_targets(y)
        if reset:
            self.classes_ = np.unique(y if classes is None else classes)
        if len(self.classes_) < 2:
            raise ValueError("training needs at least two classes, and there is only one class")
        if not np.isin(y, self.classes_).all():
            raise ValueError("y holds a class that was not declared")
        return csr_array(X), np.searchsorted(self.classes_, y)


def one_against_rest(classes: int) -> range:
    """The class that each binary problem treats as positive."""
    return range(1, 2) if classes == 2 else range(classes)
