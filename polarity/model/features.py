"""Bags of n-grams, and the linear methods over them."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

import numpy as np
from scipy.sparse import csr_array

from polarity.core.parameters import Count, Order, parameters
from polarity.learners.batch import WarmStart, Weights, check_weights
from polarity.learners.counts import column_users, products, scaled
from polarity.model.base import Evidence
from polarity.model.explanation import BIAS
from polarity.model.supervised import Supervised
from polarity.storable import Storable, require
from polarity.text.corpus import Corpus
from polarity.text.ngrams import NgramIndex
from polarity.text.view import Forms, View

WARM_START = "warm start"
Weighting = Literal["counts", "binary", "log", "tfidf"]


class NgramFeatures(Storable):
    """Turns texts into weighted n-grams. `tfidf` is sublinear, smoothed and of unit length."""

    def __init__(self, view: View, weighting: Weighting) -> None:
        self.view, self.weighting = view, weighting

    def fit_transform(self, texts: Corpus, order: int, min_texts: int = 1) -> csr_array:
        words = self.view(texts)
        order += self.view.language.word_length - 1
        self.index, codes = NgramIndex.build(words, order, min_texts=min_texts)
        counts = self.index.counts(words, codes)
        if self.weighting == "tfidf":
            self.idf = inverse_frequencies(counts).astype(np.float32)
        return self._weigh(counts)

    def extend(self, texts: Corpus) -> tuple[csr_array, np.ndarray]:
        """Add these texts' n-grams. Returns their matrix, and where each earlier column now is."""
        words = self.view(texts)
        self.index, codes, earlier = self.index.extended(words)
        return self._weigh(self.index.counts(words, codes)), earlier

    def transform(self, texts: Corpus) -> csr_array:
        return self._weigh(self.index.counts(self.view(texts)))

    def names(self, columns: Iterable[int]) -> list[str]:
        return self.index.names(columns)

    def check_loaded(self) -> None:
        require(self.weighting != "tfidf" or self.idf.shape == (len(self.index),), "frequencies")

    def _weigh(self, counts: csr_array) -> csr_array:
        if self.weighting == "binary":
            counts.data[:] = 1
        elif self.weighting != "counts":
            np.log(counts.data, out=counts.data)
            counts.data += 1
        return scaled(counts, self.idf, norm=1) if self.weighting == "tfidf" else counts


def text_frequencies(counts: csr_array) -> np.ndarray:
    return column_users(
        counts.indices, counts.indptr, np.ones(counts.shape[0], bool), counts.shape[1]
    )


def inverse_frequencies(counts: csr_array) -> np.ndarray:
    return np.log((1 + counts.shape[0]) / (1.0 + text_frequencies(counts))) + 1


class LinearMethod(Supervised):
    """Scores are `features_` times `weights_`, plus `intercepts_`."""

    features_: Any
    weights_: np.ndarray
    intercepts_: np.ndarray

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return products(self.features_.transform(texts), self.weights_) + self.intercepts_

    def covered(self, texts: Corpus) -> np.ndarray:
        return np.diff(self.features_.transform(texts).indptr) > 0

    def evidence(self, text: Corpus) -> Evidence | None:
        return self.feature_parts(text)

    def feature_parts(self, text: Corpus) -> Evidence:
        row = self.features_.transform(text)
        parts = row.data[:, None] * self.weights_[row.indices]
        return [*self.features_.names(row.indices), BIAS], np.vstack([parts, self.intercepts_])

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        return self.features_.names, self.weights_

    def check_learned(self) -> None:
        check_weights(self.weights_, self.intercepts_)


@parameters
class BagOfNgrams(LinearMethod):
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

    def covered(self, texts: Corpus) -> np.ndarray:
        return self.features_.index.knows(self.features_.view(texts))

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
