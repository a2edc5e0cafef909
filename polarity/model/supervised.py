"""Methods that learn from labels: in one go, or batch by batch."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import numpy as np

from polarity.core.parameters import Natural, parameters
from polarity.errors import PolarityError
from polarity.labels import positions
from polarity.model.base import PolarityClassifier, is_fitted
from polarity.model.targets import (
    encode_labels,
    evening,
    label_array,
    row_weights,
    sample_per_class,
)
from polarity.text.corpus import Corpus

# The size of a declared class that no batch has had yet, so that its logarithm is finite.
_UNSEEN = 1e-9


@parameters
class Supervised(PolarityClassifier):
    """A method that can offset unequal class sizes. `class_sizes_` sums each one's weights."""

    balance: Literal["weight", "downsample"] | None = None
    random_state: Natural = 0

    weighs_rows = True

    def class_costs(self, sizes: np.ndarray) -> np.ndarray:
        """The cost of an error on each class, given their sizes."""
        return evening(sizes) if self.balance == "weight" else np.ones(len(sizes))

    def class_sizes(self, y: np.ndarray, rows: Any = slice(None)) -> np.ndarray:
        """In `learn`: the summed weight of each class in these training rows."""
        return np.bincount(y[rows], self.sample_weight_[rows], len(self.classes_))

    def row_costs(self, y: np.ndarray, rows: Any = slice(None)) -> np.ndarray:
        """In `learn`: the cost of an error on each of these training rows."""
        return self.class_costs(self.class_sizes(y, rows))[y[rows]] * self.sample_weight_[rows]

    def _learn_from(self, corpus: Corpus, y: np.ndarray) -> None:
        sizes = self.class_sizes(y)
        if self.balance == "downsample":
            rows = sample_per_class(y, np.bincount(y).min(), self.random_state)
            corpus, y, self.sample_weight_ = corpus.take(rows), y[rows], self.sample_weight_[rows]
        self._note_sizes(sizes, self.class_sizes(y))
        self.learn(corpus, y)

    def _note_sizes(self, given: np.ndarray, used: np.ndarray) -> None:
        self.class_sizes_ = np.maximum(used, _UNSEEN)
        if self.balance is not None:
            self.log_costs_ = -np.log(np.maximum(given, _UNSEEN))


class Incremental(Supervised):
    """A method that can go on learning."""

    def learn_more(self, texts: Corpus, y: np.ndarray) -> None:
        raise NotImplementedError

    def whole_set_settings(self) -> list[str]:
        """The settings in force that need all the rows at once."""
        return ["balance=downsample"] if self.balance == "downsample" else []

    def partial_fit(
        self, X: Iterable[str], y: Any, classes: Any = None, sample_weight: Any = None
    ) -> Self:
        """Learn from one more batch, its new words included.

        The first call needs `classes` if its batch may lack some of them.
        """
        if settings := self.whole_set_settings():
            raise PolarityError(f"{settings[0]} needs all the rows at once; use fit")
        if is_fitted(self) and not hasattr(self, "class_sizes_"):
            raise PolarityError("a model saved by release 0.2.0 or before cannot go on learning")
        corpus = Corpus.of(X)
        labels, weights = label_array(y, len(corpus)), row_weights(sample_weight, len(corpus))
        declared = labels if classes is None else list(classes)
        known = self.classes_ if is_fitted(self) else encode_labels(declared, len(declared))[0]
        if classes is not None and set(declared) != set(known.tolist()):
            raise PolarityError(f"the classes were {known.tolist()} in the first call")
        try:
            places = positions(labels.tolist(), known.tolist())
        except KeyError as error:
            raise PolarityError(f"{error} is not among the classes of the first call") from None
        if not weights.all():
            kept = np.flatnonzero(weights)
            corpus, places, weights = corpus.take(kept), places[kept], weights[kept]
        if not is_fitted(self):
            return self._fit_encoded(corpus, known, places, weights, None)
        with self.weighing(weights):
            sizes = self.class_sizes_ + self.class_sizes(places)
            self._note_sizes(sizes, sizes)
            self.learn_more(self._queries(corpus), places)
        self._finish_sketch(corpus)
        return self
