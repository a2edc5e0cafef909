"""The discriminative linear baselines."""

import numpy as np
from scipy.sparse import csr_array

from polarity.learners import batch
from polarity.methods.features import BagOfNgrams, Weighting
from polarity.parameters import Positive, Share, parameters


@parameters
class MaxEnt(BagOfNgrams):
    """Logistic regression."""

    C: Positive = 1.0

    probabilistic = True

    def solve(self, X: csr_array, y: np.ndarray) -> batch.Weights:
        return batch.logistic(X, y, self.class_weights(y)[y], self.C)


@parameters
class Svm(BagOfNgrams):
    """A linear support vector machine over TF-IDF."""

    weighting: Weighting = "tfidf"
    C: Positive = 1.0

    def solve(self, X: csr_array, y: np.ndarray) -> batch.Weights:
        return batch.svm(X, y, self.class_weights(y)[y], self.C, self.random_state)


@parameters
class NbSvm(BagOfNgrams):
    """NBSVM (Wang and Manning 2012). `beta` is the SVM's share against Naive Bayes."""

    negation: bool = False
    alpha: Positive = 1.0
    C: Positive = 1.0
    beta: Share = 0.25

    def solve(self, X: csr_array, y: np.ndarray) -> batch.Weights:
        costs = self.class_weights(y)
        return batch.nbsvm(X, y, costs, self.alpha, self.C, self.beta, self.random_state)
