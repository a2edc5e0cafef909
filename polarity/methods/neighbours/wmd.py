"""Nearest neighbours by Word Mover's Distance (Kusner et al. 2015; García Chávez 2018)."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from polarity.core.parameters import Count, Natural, parameters
from polarity.embeddings import transport
from polarity.embeddings.dimensions import evolve
from polarity.embeddings.search import WmdIndex
from polarity.embeddings.vectors import unit_length
from polarity.learners.chi_square import chi_square
from polarity.learners.counts import class_totals, scaled, shares, strongest_per_row
from polarity.methods.neighbours.base import FARTHEST, NeighbourMethod
from polarity.methods.word_vectors import SpaceMethod
from polarity.model.folds import inner_splits
from polarity.model.ngram_features import inverse_frequencies
from polarity.model.supervised import Balance, Weightings
from polarity.storable import require
from polarity.text.corpus import Corpus

Limit = Count | Literal["auto"] | None

# Texts that average over 40 words keep 20, which is faster and more accurate. Others stay whole.
_LONG_TEXTS, _WORDS_OF_LONG, _WORDS_OF_SHORT = 40, 20, 200
# A query costs about the references times the square of the words in each.
_AUTO_CELLS = 2_500_000
_GENETIC_REFERENCES, _GENETIC_QUERIES = 400, 200


@parameters
class WmdNeighbours(SpaceMethod, NeighbourMethod):
    """The search is exact within `max_words` and `max_references`, which `None` lifts.

    A text over `max_words` keeps the words with the highest chi-square on the training rows.
    `keywords` keeps only that many such words and the `keyword_neighbours` nearest to each.
    """

    balance: Balance = "weight"
    max_words: Limit = "auto"
    max_references: Limit = "auto"
    weighting: Literal["counts", "tfidf"] = "counts"
    remove_shared: bool = False
    keywords: Count | None = None
    keyword_neighbours: Natural = 5
    genetic_budget: Natural = 0

    costly_queries = True
    weightings: ClassVar[Weightings] = {"accuracy": {"balance": 0.5}}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.view_ = self.view(self.language_)
        counts = self.space.counts(self.view_(texts))
        present = class_totals(counts, y, len(self.classes_), by_rows=True)
        self.relevance_ = chi_square(present, np.bincount(y)).max(axis=1)
        self.word_weights_ = self._word_weights(counts)
        automatic = _WORDS_OF_LONG if counts.nnz > _LONG_TEXTS * len(y) else _WORDS_OF_SHORT
        self.max_words_ = automatic if self.max_words == "auto" else self.max_words
        bags = self._bags(counts)
        sizes = np.diff(bags.indptr)
        most = self.max_references or len(y)
        if most == "auto":
            most = int(_AUTO_CELLS / max(np.mean(sizes**2), 1))
        self.choose_references(texts, y, sizes > 0, most)
        self.references_ = bags[self.rows_]
        self.limits_ = {}
        if self.max_words_ and np.diff(counts.indptr).max() > self.max_words_:
            self.limits_["max_words"] = self.max_words_
        if most < np.count_nonzero(sizes):
            self.limits_["max_references"] = most
        self.dimensions_ = self._evolve(texts.take(self.rows_)) if self.genetic_budget else None

    def remarks(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.limits_.items()]

    def covered(self, texts: Corpus) -> np.ndarray:
        return np.diff(self.bags(texts).indptr) > 0

    def search(self, texts: Corpus, k: int) -> tuple[np.ndarray, np.ndarray]:
        return self._index.nearest(self.bags(texts), k)

    def distances(self, texts: Iterable[str], others: Iterable[str]) -> np.ndarray:
        """The distance from each text to each of `others`. It is 2 where one has no known word."""
        sides = [self.bags(self._queries(side)) for side in (texts, others)]
        rows, columns = (np.flatnonzero(np.diff(side.indptr)) for side in sides)
        table = np.full((sides[0].shape[0], sides[1].shape[0]), FARTHEST)
        if len(rows) and len(columns):
            index = WmdIndex(self._vectors, sides[1][columns], self.remove_shared)
            table[np.ix_(rows, columns)] = index.distances(sides[0][rows])
        return table

    def moves(self, text: Corpus, reference: int) -> list[tuple[str, str, float, float]]:
        ours, theirs = self.bags(text), self.references_[[reference]]
        sides = [(ours.indices, ours.data), (theirs.indices, theirs.data)]
        shared = np.intersect1d(ours.indices, theirs.indices)
        if self.remove_shared and len(shared) < min(ours.nnz, theirs.nnz):
            sides = [
                (words[kept], masses[kept])
                for words, masses in sides
                for kept in [~np.isin(words, shared)]
            ]
        (sources, supply), (sinks, demand) = sides
        costs = cdist(self._vectors[sources], self._vectors[sinks])
        plan = transport.solve(supply / supply.sum(), demand / demand.sum(), costs)[1]
        names = self.space.words
        moves = [
            (names[sources[i]], names[sinks[j]], float(plan[i, j]), float(costs[i, j]))
            for i, j in zip(*np.nonzero(plan * costs > 1e-12), strict=True)
        ]
        return sorted(moves, key=lambda move: -move[2] * move[3])

    def bags(self, texts: Corpus) -> csr_array:
        """Each text's word masses."""
        return self._bags(self.space.counts(self.view_(texts)))

    def check_learned(self) -> None:
        super().check_learned()
        words, dimensions = self.space.matrix.shape
        shapes = {self.word_weights_.shape, self.relevance_.shape, self.references_.shape[1:]}
        require(shapes == {(words,)} and (self.word_weights_ >= 0).all(), "word weights")
        require(isinstance(self.max_words_, int | None), "limits")
        require(self.dimensions_ is None or self.dimensions_.shape == (dimensions,), "vectors")

    def _bags(self, counts: csr_array) -> csr_array:
        masses = scaled(counts, self.word_weights_).sorted_indices()
        masses.eliminate_zeros()
        if self.max_words_:
            masses = strongest_per_row(masses, self.relevance_, self.max_words_)
        return shares(masses)

    def _word_weights(self, counts: csr_array) -> np.ndarray:
        weights = (
            inverse_frequencies(counts) if self.weighting == "tfidf" else np.ones(counts.shape[1])
        )
        if self.keywords:
            keywords = np.argsort(-self.relevance_, kind="stable")[: self.keywords]
            kept = np.union1d(keywords, self.space.nearest(keywords, self.keyword_neighbours))
            weights *= np.isin(np.arange(len(weights)), kept)
        return weights

    def _evolve(self, references: Corpus) -> np.ndarray:
        random = np.random.default_rng(self.random_state)
        train, held = inner_splits(references, self.labels_, 3, self.random_state)[0]
        train = random.permutation(train)[:_GENETIC_REFERENCES]
        held = random.permutation(held)[:_GENETIC_QUERIES]
        used = np.unique(self.references_[np.append(train, held)].indices)
        pool, queries = (self.references_[rows][:, used] for rows in (train, held))

        def fitness(mask: np.ndarray) -> float:
            """The mean share of a held-out text's neighbours that have its label."""
            vectors = unit_length(self.space.matrix[used][:, mask])
            index = WmdIndex(vectors, pool, self.remove_shared)
            nearest = index.nearest(queries, min(self._neighbours(self.k), len(train)))[1]
            return float(np.mean(self.labels_[train][nearest] == self.labels_[held, None]))

        return evolve(self.space.matrix.shape[1], fitness, self.genetic_budget, self.random_state)

    @cached_property
    def _vectors(self) -> np.ndarray:
        kept = self.dimensions_
        return self.space.unit if kept is None else unit_length(self.space.matrix[:, kept])

    @cached_property
    def _index(self) -> WmdIndex:
        return WmdIndex(self._vectors, self.references_, self.remove_shared)
