"""Naive Bayes (Pang et al. 2002) and the discriminative linear baselines."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from polarity.core.parameters import Order, Positive, Share, parameters
from polarity.learners import batch
from polarity.learners.batch import Weights
from polarity.learners.counts import class_totals
from polarity.model.features import BagOfNgrams
from polarity.model.ngram_features import Weighting
from polarity.model.supervised import Incremental, Weightings
from polarity.text.corpus import Corpus


@parameters
class NaiveBayes(BagOfNgrams, Incremental):
    """Multinomial Naive Bayes. Words unseen in training are ignored."""

    ngrams: Order = 1
    weighting: Weighting = "counts"
    alpha: Positive = 1.0

    probabilistic = True

    grid = "ngrams=1|2,alpha=1|0.3|3"
    weightings: ClassVar[Weightings] = {"accuracy": {"balance": 0.5}}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self._weigh(self._totals(self.fit_features(texts), y))

    def learn_more(self, texts: Corpus, y: np.ndarray) -> None:
        self.features_.view = self.view(self.forms)
        X, earlier = self.features_.extend(texts)
        totals = self._totals(X, y)
        totals[earlier] += self.totals_
        self._weigh(totals)

    def whole_set_settings(self) -> list[str]:
        found = {"weighting=tfidf": self.weighting == "tfidf", "min_texts": self.min_texts > 1}
        return super().whole_set_settings() + [name for name, used in found.items() if used]

    def _totals(self, X: csr_array, y: np.ndarray) -> np.ndarray:
        return class_totals(X, y, len(self.classes_), weights=self.sample_weight_)

    def _weigh(self, totals: np.ndarray) -> None:
        self.totals_, costs = totals, self.class_costs(self.class_sizes_)
        self.weights_, self.intercepts_ = batch.naive_bayes(
            totals * costs, self.class_sizes_ * costs, self.alpha
        )


@parameters
class BinaryNaiveBayes(NaiveBayes):
    """Naive Bayes with each count clipped to one per text."""

    weighting: Weighting = "binary"


@parameters
class MaxEnt(BagOfNgrams):
    """Logistic regression."""

    C: Positive = 1.0

    probabilistic = True
    starts_warm = True
    grid = "C=1|0.1|10"
    weightings: ClassVar[Weightings] = {"f1_pn": {"balance": "weight", "neutral_cost": 0.5}}

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        return batch.logistic(X, y, row_costs, self.C, self.random_state, self.warm_start)


@parameters
class Svm(BagOfNgrams):
    """A linear support vector machine over TF-IDF."""

    weighting: Weighting = "tfidf"
    C: Positive = 1.0

    starts_warm = True
    grid = "C=1|0.1|0.3|3"

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        return batch.svm(X, y, row_costs, self.C, self.random_state, self.warm_start)


@parameters
class NbSvm(BagOfNgrams):
    """NBSVM (Wang and Manning 2012). `beta` is the SVM's share against Naive Bayes."""

    negation: bool = False
    alpha: Positive = 1.0
    C: Positive = 1.0
    beta: Share = 0.25

    starts_warm = True
    grid = "C=1|0.03,beta=0.25|1"
    weightings: ClassVar[Weightings] = {"accuracy": {"balance": "weight"}}

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        settings = (self.alpha, self.C, self.beta, self.random_state)
        return batch.nbsvm(X, y, row_costs, *settings, self.warm_start)
