"""Methods that learn from labels: in one go, or batch by batch."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

import numpy as np

from polarity.core.parameters import Natural, Positive, Share, parameters
from polarity.errors import PolarityError
from polarity.labels import polarities, positions
from polarity.model.base import PolarityClassifier
from polarity.model.scorer import is_fitted
from polarity.model.targets import (
    balanced_weights,
    encode_labels,
    label_array,
    row_weights,
    sample_per_class,
)
from polarity.text import detection
from polarity.text.corpus import Corpus

#: A number is the power of the weights: 0 is none, and 1 is `weight`.
Balance = Literal["weight", "downsample"] | Share | None
#: By the name of a metric in `--metric`, the values of the settings that weight the classes.
Weightings = dict[str, dict[str, float | str]]

# The size of a declared class that no batch has had yet, so that its logarithm is finite.
_UNSEEN = 1e-9


@parameters
class Supervised(PolarityClassifier):
    """A method that can offset unequal class sizes. `class_sizes_` sums each one's weights.

    `neutral_cost` multiplies the cost of an error on a neutral text.
    """

    balance: Balance = None
    neutral_cost: Positive = 1.0
    random_state: Natural = 0

    weighs_rows = True
    # By metric, the class weights that serve it, as benchmarks/weighting.py chose them. For a
    # metric that is not named, they are `balance="weight"` if it is a macro one, or else none.
    weightings: ClassVar[Weightings] = {}

    @property
    def weight_power(self) -> float:
        """An error on a class costs the inverse of the class's size, to this power."""
        if self.balance == "weight":
            return 1.0
        if self.balance is None or self.balance == "downsample":
            return 0.0
        return self.balance

    def class_costs(self, sizes: np.ndarray) -> np.ndarray:
        """The cost of an error on each class, given their sizes. Their mean over the rows is 1."""
        costs = balanced_weights(sizes) ** self.weight_power
        if self.neutral_cost != 1 and (places := polarities(self.classes_.tolist())):
            costs[np.equal(places, 0)] *= self.neutral_cost
        return costs / np.average(costs, weights=sizes)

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
        kept_share = self.class_sizes_ / np.maximum(given, _UNSEEN)
        self.log_costs_ = np.log(kept_share * self.class_costs(self.class_sizes_))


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

        The first call needs `classes` if its batch may lack some of them. An empty batch changes
        nothing. Unless `language` is set, the model reads the language of most of its rows so far.
        """
        if settings := self.whole_set_settings():
            raise PolarityError(f"{settings[0]} needs all the rows at once; use fit")
        if is_fitted(self) and not hasattr(self, "class_sizes_"):
            raise PolarityError("a model saved by release 0.2.0 or before cannot go on learning")
        corpus = Corpus.of(X)
        if not len(corpus):
            label_array(y, 0)
            return self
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
            if self.language == "auto":
                self._follow_language(corpus)
            sizes = self.class_sizes_ + self.class_sizes(places)
            self._note_sizes(sizes, sizes)
            self.learn_more(self._queries(corpus), places)
        self._finish_sketch(corpus)
        return self

    def _follow_language(self, batch: Corpus) -> None:
        """Count the batch's rows for their language, and change to the one that has the most."""
        current = self.language_
        if not hasattr(self, "language_rows_"):
            self.language_rows_ = {current.code: float(self.class_sizes_.sum())}

        detected = detection.detect(batch, otherwise=current.code)
        # Texts that could be in any language must not confirm a chance first batch.
        if detected.code == current.code and self.language_of(batch).code != current.code:
            return

        rows = self.language_rows_
        rows[detected.code] = rows.get(detected.code, 0.0) + float(self.sample_weight_.sum())
        if rows[detected.code] > rows[current.code]:
            self.language_ = detected
            self.resources_ = self.gather(batch, None)
