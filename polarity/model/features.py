"""Bags of n-grams, and the linear methods over them."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from polarity.core.parameters import Count, Order, parameters
from polarity.learners.batch import WarmStart, Weights
from polarity.learners.counts import products
from polarity.model.linear_scorers import LinearScorer, NgramScorer
from polarity.model.ngram_features import NgramFeatures, Weighting
from polarity.model.supervised import Supervised
from polarity.text.corpus import Corpus
from polarity.text.view import Forms, View

WARM_START = "warm start"


class LinearMethod(LinearScorer, Supervised):
    """A linear model over any features that have `transform` and `names`."""

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return products(self.features_.transform(texts), self.weights_) + self.intercepts_

    def covered(self, texts: Corpus) -> np.ndarray:
        return np.diff(self.features_.transform(texts).indptr) > 0


@parameters
class BagOfNgrams(NgramScorer, LinearMethod):
    """A linear model over all n-grams up to `ngrams` words long."""

    ngrams: Order = 2
    weighting: Weighting = "binary"
    negation: bool = True
    forms: Forms = "words"
    adjectives_only: bool = False
    min_texts: Count = 1

    # True where `solve` uses `warm_start`.
    starts_warm: ClassVar[bool] = False

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.weights_, self.intercepts_ = self.solve(self.fit_features(texts), y, self.row_costs(y))

    @property
    def warm_start(self) -> WarmStart | None:
        """What tuning hands from one candidate to the next."""
        return self.resources_.get(WARM_START)

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        raise NotImplementedError

    def fit_features(self, texts: Corpus) -> csr_array:
        self.features_ = NgramFeatures(self.view(self.forms), self.weighting)
        return self.features_.fit_transform(texts, self.ngrams, self.min_texts)

    def view(self, forms: Forms) -> View:
        return View(
            self.language_,
            negation=self.negation,
            forms=forms,
            adjectives_only=self.adjectives_only,
        )
