"""Three learners over chi-square n-grams (Cui et al. 2006), and a tally for the stack."""

from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from polarity.core.parameters import Count, Positive, parameters
from polarity.errors import PolarityError
from polarity.learners.batch import Weights, centred, standardised_logistic
from polarity.learners.chi_square import chi_square
from polarity.learners.counts import class_totals
from polarity.learners.online import OnlineLearner, PassiveAggressive, Winnow
from polarity.methods.chi_square.selection import SelectedCounts, Selection
from polarity.model.features import LinearMethod
from polarity.model.scorer import Evidence
from polarity.model.supervised import Balance, Incremental
from polarity.model.targets import sample_per_class
from polarity.text.corpus import Corpus

_ADAPT_GROUP = 50


@parameters
class OnlineMethod(Selection, LinearMethod, Incremental):
    """Two-stage training holds back a `retained` share of the rows, then goes on with them."""

    min_texts: Count | Literal["auto"] = "auto"
    balance: Balance = "weight"
    epochs: Count = 10
    average: bool = True

    def learner(self, **shared: Any) -> OnlineLearner:
        raise NotImplementedError

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.features_, _ = self.select_ngrams(texts, y)
        X, costs = self.features_.transform(texts), self._costs(y)
        self.weights_, self.intercepts_ = self._train(X, y, costs)
        if self.adapt:
            self.training_: tuple[Any, ...] = (X.sorted_indices(), y, costs)

    def learn_more(self, texts: Corpus, y: np.ndarray) -> None:
        earlier = self.features_.index
        self.features_, _ = self.select_more(texts, y, earlier)
        # The new n-grams come after the earlier ones, and before the two lexicon attributes.
        places = np.full(len(self.features_.index) - len(earlier), len(earlier))
        weights = np.insert(self.weights_, places, self.learner().blank_weight, axis=0)
        self.weights_, self.intercepts_ = self._train(
            self.features_.transform(texts), y, self._costs(y), (weights, self.intercepts_)
        )

    def whole_set_settings(self) -> list[str]:
        return ["adapt"] if self.adapt else super().whole_set_settings()

    def migrate_from(self, format: int) -> None:
        super().migrate_from(format)
        if format <= 2 and self.adapt:
            X, y = self.training_
            self.training_ = (X, y, self.class_costs(np.bincount(y))[y])

    def class_scores(self, texts: Corpus) -> np.ndarray:
        if not self.adapt:
            return super().class_scores(texts)
        (training, y, costs), X = self.training_, self.features_.transform(texts)
        scores = np.empty((len(texts), len(self.intercepts_)))
        # Files are often sorted by class, and a group of one class would skew its features.
        order = np.random.default_rng(self.random_state).permutation(len(texts))
        for start in range(0, len(texts), _ADAPT_GROUP):
            rows = order[start : start + _ADAPT_GROUP]
            # The last column keeps the matrix from being empty.
            seen = np.union1d(X[rows].indices, X.shape[1] - 1)
            weights, intercepts = self._train(training[:, seen], y, costs)
            scores[rows] = X[rows][:, seen] @ weights + intercepts
        return scores

    def evidence(self, text: Corpus) -> Evidence | None:
        return None if self.adapt else super().evidence(text)

    def _costs(self, y: np.ndarray) -> np.ndarray:
        return self.class_costs(self.class_sizes_)[y] * self.sample_weight_

    def _train(
        self, X: csr_array, y: np.ndarray, costs: np.ndarray, start: Weights | None = None
    ) -> Weights:
        learner = self.learner(
            epochs=self.epochs, average=self.average, random_state=self.random_state
        )
        classes, sizes = np.arange(len(self.classes_)), np.bincount(y)
        held = np.minimum((sizes * self.retained).astype(int), sizes - 1)
        later = sample_per_class(y, held, self.random_state)
        first = np.setdiff1d(np.arange(len(y)), later) if len(later) else slice(None)
        learner.fit(X[first], y[first], costs[first], classes=classes, start=start)
        for _ in range(self.epochs if len(later) else 0):
            learner.partial_fit(X[later], y[later], sample_weight=costs[later])
        return np.ascontiguousarray(learner.coef_.T), learner.intercept_


@parameters
class PassiveAggressiveMethod(OnlineMethod):
    """Passive-Aggressive learning (Crammer et al. 2006)."""

    C: Positive = 0.003

    grid = "C=0.003|0.001|0.01|0.1"

    def learner(self, **shared: Any) -> OnlineLearner:
        return PassiveAggressive(C=self.C, **shared)


@parameters
class WinnowMethod(OnlineMethod):
    """Winnow (Littlestone 1988): balanced with a margin, or the textbook form."""

    promotion: Positive | Literal["auto"] = "auto"
    balanced: bool = True
    margin: float = 0.05
    threshold: float | None = None

    grid = "promotion=auto|1.02|1.2"

    def learner(self, **shared: Any) -> OnlineLearner:
        margin = self.margin if self.balanced else 0.0
        form: dict[str, Any] = {
            "balanced": self.balanced,
            "margin": margin,
            "threshold": self.threshold,
        }
        # The textbook form must climb to its threshold, which small steps never do.
        usual = 1.05 if self.balanced else 2.0
        promotion = usual if isinstance(self.promotion, str) else self.promotion
        return Winnow(promotion=promotion, **form, **shared)


@parameters
class NgramModel(Selection, LinearMethod):
    """One language model per class: the chance of each chosen n-gram's last word, given the rest.

    Each is smoothed towards the model of all classes, which lends `smoothing` sightings of every
    n-gram.
    """

    smoothing: Positive = 1.0

    grid = "ngrams=3|2,smoothing=1|0.3"

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        if self.adapt or self.retained:
            raise PolarityError("adapt and retained are for pa and winnow, which learn in steps")
        selected, contexts = self.select_ngrams(texts, y)
        self.features_ = SelectedCounts(selected, binary=False)
        seen = class_totals(
            self.features_.transform(texts), y, len(self.classes_), weights=self.sample_weight_
        )
        # A sorted n-gram can occur more often than its prefix does.
        contexts = np.maximum(contexts, seen)
        pooled = seen.sum(axis=1, keepdims=True) / contexts.sum(axis=1, keepdims=True)
        chances = (seen + self.smoothing) / (contexts + self.smoothing / pooled)
        self.weights_ = centred(np.log(chances))
        self.intercepts_ = centred(np.log(self.class_sizes_ * self.class_costs(self.class_sizes_)))


@parameters
class NgramTally(Selection, LinearMethod):
    """A linear model over how many of each class's n-grams a text has."""

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.features_ = SelectedCounts(self.select_ngrams(texts, y)[0], binary=True)
        X = self.features_.transform(texts)
        classes = len(self.classes_)
        present = class_totals(X, y, classes)
        owners = np.eye(classes)[chi_square(present, np.bincount(y)).argmax(axis=1)]
        weights, self.intercepts_ = standardised_logistic(X @ owners, y, self.row_costs(y), 0.01)
        self.weights_ = owners @ weights
