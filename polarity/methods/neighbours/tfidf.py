"""Nearest neighbours by TF-IDF, the control for the Word Mover's Distance."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from polarity.core.parameters import parameters
from polarity.errors import PolarityError
from polarity.learners.counts import shares
from polarity.methods.neighbours.base import NeighbourMethod
from polarity.model.ngram_features import NgramFeatures
from polarity.model.supervised import Weightings
from polarity.text.corpus import Corpus
from polarity.text.view import Forms, View
from polarity.utils.compiling import compiled


@parameters
class TfidfNeighbours(NeighbourMethod):
    """L1 distance between L1-normalised TF-IDF vectors: WMD without the word vectors."""

    forms: Forms = "words"

    weightings: ClassVar[Weightings] = {
        "accuracy": {"balance": 0.5},
        "f1_pn": {"balance": 0.5, "neutral_cost": 0.5},
    }

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        view = View(self.language_, forms=self.forms, content_only=True)
        self.features_ = NgramFeatures(view, "tfidf")
        X = shares(self.features_.fit_transform(texts, 1))
        self.choose_references(texts, y, np.diff(X.indptr) > 0, len(y))
        # Unsorted, a row would list its words in the order of its text.
        self.references_ = X[self.rows_].sorted_indices()

    def covered(self, texts: Corpus) -> np.ndarray:
        return np.diff(self.features_.transform(texts).indptr) > 0

    def search(self, texts: Corpus, k: int) -> tuple[np.ndarray, np.ndarray]:
        X, by_word = shares(self.features_.transform(texts)), self._by_word
        if X.shape[1] != by_word.shape[1]:
            raise PolarityError("the model's references do not match its vocabulary")
        postings = (by_word.data, by_word.indices, by_word.indptr, by_word.shape[0])
        return _nearest_by_overlap(X.data, X.indices, X.indptr, *postings, k)

    @cached_property
    def _by_word(self) -> Any:
        return self.references_.tocsc()


@compiled()
def _nearest_by_overlap(
    values: np.ndarray,
    words: np.ndarray,
    pointers: np.ndarray,
    posted_values: np.ndarray,
    posted_rows: np.ndarray,
    posted_pointers: np.ndarray,
    references: int,
    k: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Between vectors that sum to one, the L1 distance is 2 - 2 sum(min(a, b))."""
    distances = np.full((len(pointers) - 1, k), np.inf)
    nearest = np.zeros((len(pointers) - 1, k), np.int64)
    for query in range(len(pointers) - 1):
        overlap = np.zeros(references)
        for at in range(pointers[query], pointers[query + 1]):
            for post in range(posted_pointers[words[at]], posted_pointers[words[at] + 1]):
                overlap[posted_rows[post]] += min(values[at], posted_values[post])
        for reference in range(references):
            distance = max(2 - 2 * overlap[reference], 0.0)
            place = k
            while place and distance < distances[query, place - 1] - 1e-12:
                if place < k:
                    distances[query, place] = distances[query, place - 1]
                    nearest[query, place] = nearest[query, place - 1]
                place -= 1
            if place < k:
                distances[query, place], nearest[query, place] = distance, reference
    return distances, nearest
