"""Naive Bayes (Pang et al. 2002)."""

import numpy as np
from scipy.sparse import csr_array

from polarity.learners.batch import Weights, naive_bayes
from polarity.methods.features import BagOfNgrams, Weighting
from polarity.parameters import Order, Positive, parameters


@parameters
class NaiveBayes(BagOfNgrams):
    """Multinomial Naive Bayes. Words unseen in training are ignored."""

    ngrams: Order = 1
    weighting: Weighting = "counts"
    alpha: Positive = 1.0

    probabilistic = True

    def solve(self, X: csr_array, y: np.ndarray) -> Weights:
        return naive_bayes(X, y, self.class_weights(y), self.alpha)


@parameters
class BinaryNaiveBayes(NaiveBayes):
    """Naive Bayes with each count clipped to one per text."""

    weighting: Weighting = "binary"
