"""Voting by nearest neighbours."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from polarity.core.parameters import Count, parameters
from polarity.errors import NotApplicable, PolarityError
from polarity.model.explanation import Explanation, Neighbour
from polarity.model.supervised import Balance, Supervised
from polarity.model.targets import sample_per_class
from polarity.storable import require
from polarity.text.corpus import Corpus

# The largest distance that either measure can give.
FARTHEST = 2.0

_AUTO_NEIGHBOURS = 31
_EXCERPT = 200
# Smaller than any difference in votes. It halves with each rank, so a tie goes to the nearest.
_NEAREST_BONUS = 1e-7


@parameters
class NeighbourMethod(Supervised):
    """The `k` nearest training texts vote. Equal distances go to the earlier text.

    `k="auto"` is the square root of the number of references, up to 31. With `excerpts`, the model
    keeps the start of each training text, for `explain` to show.
    """

    k: Count | Literal["auto"] = "auto"
    balance: Balance = "weight"
    excerpts: bool = False

    sweepable = "k"

    grid = "k=auto|5|15|45"

    def search(self, texts: Corpus, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Distances and positions among the references, for texts that are covered."""
        raise NotImplementedError

    def choose_references(
        self, texts: Corpus, y: np.ndarray, usable: np.ndarray, most: int
    ) -> None:
        """Pick up to `most` of the usable rows, in the classes' proportions or balanced."""
        if not usable.any():
            raise NotApplicable("no training text has a word that the method can use")
        rows = np.flatnonzero(usable)
        sizes = np.bincount(y[rows])
        if self.balance == "downsample":
            sizes[:] = min(int(sizes[sizes > 0].min()), max(most // len(self.classes_), 1))
        elif most < len(rows):
            sizes = np.maximum(sizes * most // len(rows), 1)
        self.rows_ = rows[sample_per_class(y[rows], sizes, self.random_state)]
        self.labels_ = y[self.rows_]
        self.votes_ = self.row_costs(y, self.rows_)
        self.prior_ = self.class_sizes(y) / self.sample_weight_.sum()
        self.excerpts_ = [texts[row][: _EXCERPT * self.excerpts] for row in self.rows_.tolist()]

    def kneighbors(
        self, texts: Iterable[str], n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """Distances to the nearest training texts and their rows, nearest first.

        A text with no known word is as far as can be, 2, from every training text.
        """
        distances, references = self._nearest(
            self._queries(texts), n_neighbors or self._neighbours(self.k)
        )
        return (distances, self.rows_[references]) if return_distance else self.rows_[references]

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return self._votes(texts, self._nearest(texts, self._neighbours(self.k))[1])

    def predict_each(self, texts: Corpus, values: Sequence[int | str]) -> list[np.ndarray]:
        """The predictions for several values of `k`, from one search."""
        counts = list(map(self._neighbours, values))
        nearest = self._nearest(texts, max(counts))[1]
        return [self.classes_[self._votes(texts, nearest[:, :k]).argmax(axis=1)] for k in counts]

    def explain(self, text: str) -> Explanation:
        explanation = super().explain(text)
        corpus = self._queries([text])
        if self.covered(corpus)[0]:
            labels = self.classes_[self.labels_].tolist()
            (distances,), (references,) = self._nearest(corpus, self._neighbours(self.k))
            explanation.neighbours = [
                Neighbour(
                    int(self.rows_[at]),
                    distance,
                    labels[at],
                    self.excerpts_[at],
                    self.moves(corpus, at),
                )
                for distance, at in zip(distances.tolist(), references.tolist(), strict=True)
            ]
        return explanation

    def moves(self, text: Corpus, reference: int) -> list[tuple[str, str, float, float]]:
        return []

    def evidence(self, text: Corpus) -> tuple[list[str], np.ndarray]:
        """The votes of each class's neighbours."""
        votes = np.diag(self.class_scores(text)[0])
        kind = "neighbours" if self.covered(text)[0] else "prior"
        return [f"({label} {kind})" for label in self.classes_], votes

    def migrate_from(self, format: int) -> None:
        super().migrate_from(format)
        if format <= 2:
            self.excerpts = True
            self.votes_ = self.__dict__.pop("vote_weights_")[self.labels_]

    def check_learned(self) -> None:
        require(self.votes_.shape == self.labels_.shape, "votes")
        sizes = {len(self.rows_), len(self.labels_), len(self.excerpts_), self.references_.shape[0]}
        require(len(sizes) == 1 and set(map(type, self.excerpts_)) == {str}, "references")
        require(np.isin(self.labels_, np.arange(len(self.classes_))).all(), "references")
        masses = self.references_
        require((masses.data > 0).all() and np.allclose(masses.sum(axis=1), 1), "references")

    def _learn_from(self, corpus: Corpus, y: np.ndarray) -> None:
        # `choose_references` does the down-sampling, so that rows keep their numbers.
        self.learn(corpus, y)

    def _number_rows(self, numbers: np.ndarray) -> None:
        self.rows_ = numbers[self.rows_]

    def _neighbours(self, k: int | str) -> int:
        return min(math.isqrt(len(self.rows_)), _AUTO_NEIGHBOURS) if isinstance(k, str) else k

    def _nearest(self, texts: Corpus, k: int) -> tuple[np.ndarray, np.ndarray]:
        if k < 1:
            raise PolarityError(f"the number of neighbours must be at least 1, not {k}")
        k = min(k, len(self.rows_))
        distances = np.full((len(texts), k), FARTHEST)
        references = np.tile(np.arange(k), (len(texts), 1))
        known = np.flatnonzero(self.covered(texts))
        if len(known):
            queries = texts if len(known) == len(texts) else texts.take(known)
            distances[known], references[known] = self.search(queries, k)
        return distances, references

    def _votes(self, texts: Corpus, nearest: np.ndarray) -> np.ndarray:
        labels = self.labels_[nearest]
        weights = self.votes_[nearest] + _NEAREST_BONUS / 2.0 ** np.arange(nearest.shape[1]).clip(
            max=60
        )
        votes = np.column_stack(
            [(weights * (labels == c)).sum(axis=1) for c in range(len(self.classes_))]
        )
        votes /= votes.sum(axis=1, keepdims=True)
        votes[~self.covered(texts)] = self.prior_
        return votes
