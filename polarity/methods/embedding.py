"""Logistic regression on averaged word vectors (Rubtsova 2018)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from polarity.embeddings.vectors import WordVectors
from polarity.learners.batch import standardised_logistic
from polarity.learners.counts import scaled, shares
from polarity.methods.features import LinearMethod, inverse_frequencies
from polarity.methods.spaces import SpaceMethod
from polarity.parameters import Positive, parameters
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.text.view import View


class WordShares(Storable):
    """Each known word's share of a text. Times the vectors, that is the text's mean vector."""

    def __init__(self, view: View, space: WordVectors, texts: Corpus, tfidf: bool) -> None:
        self.view, self.space = view, space
        self.idf = inverse_frequencies(space.counts(view(texts))) if tfidf else None

    def transform(self, texts: Corpus) -> csr_array:
        return shares(scaled(self.space.counts(self.view(texts)), self.idf))

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.space.words[column] for column in columns]


@parameters
class EmbeddingLogistic(SpaceMethod, LinearMethod):
    """The model is linear in the mean vector, so each word gets one weight per class."""

    average: Literal["plain", "tfidf"] = "plain"
    C: Positive = 0.1

    probabilistic = True

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        view = self.view(self.language_)
        self.features_ = WordShares(view, self.space, texts, self.average == "tfidf")
        means = self.features_.transform(texts) @ self.space.matrix
        weights, self.intercepts_ = standardised_logistic(
            means, y, self.class_weights(y)[y], self.C
        )
        self.weights_ = self.space.matrix @ weights
