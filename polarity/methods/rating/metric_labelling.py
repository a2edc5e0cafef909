"""Metric labelling (Pang and Lee 2005): reviews that are as positive should get like ratings."""

from dataclasses import fields
from typing import Annotated, Any, Literal

import numpy as np

from polarity.core.parameters import Count, Folds, Within, parameters
from polarity.learners import ordinal
from polarity.methods.linear import NaiveBayes
from polarity.methods.rating import linear as rating
from polarity.model.folds import Splits, out_of_fold
from polarity.model.scorer import Guard
from polarity.model.supervised import Supervised
from polarity.resources import word_lists
from polarity.text.corpus import Corpus
from polarity.text.view import sentences

Weight = Annotated[float, Within(0, 1e12, "a number from 0")]

_BASES = {
    "one-vs-rest": rating.OneVsRest,
    "linear-regression": rating.LinearRegression,
    "ordinal-regression": rating.OrdinalRegression,
}
_NEIGHBOURS = (135, 45, 15, 5)
_WEIGHTS = (0.0, *(2.0**power for power in range(-5, 3)))


@parameters
class MetricLabelling(Supervised):
    """A base method's score for a class, less `weight` times its distance to the neighbours'.

    The neighbours are the `k` training texts with the nearest share of positive sentences. Where
    `k` or `weight` is None, it is chosen for the least absolute error on held-out training rows.
    """

    base: Literal["one-vs-rest", "linear-regression", "ordinal-regression"] = "ordinal-regression"
    k: Count | None = None
    weight: Weight | None = None
    second_stage: bool = True
    lexicon: word_lists.Source = "auto"
    folds: Folds = 5

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        return self._new_base().gather(training, guard)

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        ranks, self.values_ = rating.rating_scale(self.classes_.tolist())
        base = self.base_ = self._new_base()
        base.classes_, base.language_ = self.classes_, self.language_
        base.resources_ = self.resources_
        splits = base.splits(texts, y) if len(y) >= rating.FEWEST_FOR_TUNING else []
        with base.weighing(self.sample_weight_):
            preferences = base.fit_stages(texts, y, splits)

        # A text's own words would flatter its share, so shares too come from held-out rows.
        sides = np.sign(2 * ranks - ranks.max())[y]
        every = np.arange(len(y))
        self.sentences_ = self._sentence_model(texts, sides, every)
        shares = positive_shares(self.sentences_, texts)

        def held_out(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            return positive_shares(self._sentence_model(texts, sides, train), texts.take(held))

        if splits:
            rows, unflattered = out_of_fold(splits, held_out)
            shares[rows] = unflattered
        self.shares_, self.counts_ = self._tally(shares, y, every)
        self.k_, self.weight_ = self._tuned(preferences, shares, y, splits)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        shares = positive_shares(self.sentences_, texts)
        penalties = self._penalties(shares, self.shares_, self.counts_, self.k_)
        return self.base_.class_scores(texts) - self.weight_ * penalties

    def covered(self, texts: Corpus) -> np.ndarray:
        return self.base_.covered(texts)

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        return self.base_.feature_weights()

    def remarks(self) -> list[str]:
        return self.base_.remarks()

    def _new_base(self) -> rating.RatingMethod:
        kind = _BASES[self.base]
        shared = {field.name for field in fields(kind)} & {field.name for field in fields(self)}
        return kind(**{name: getattr(self, name) for name in shared})

    def _sentence_model(self, texts: Corpus, sides: np.ndarray, rows: np.ndarray) -> NaiveBayes:
        """Learns the upper half of the scale against the lower. A middle class is left out."""
        rows = rows[sides[rows] != 0]
        model = NaiveBayes(language=self.language_.code, balance="weight")
        return model.fit(texts.take(rows), sides[rows] > 0, self.sample_weight_[rows])

    def _tally(
        self, shares: np.ndarray, y: np.ndarray, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        distinct, places = np.unique(shares[rows], return_inverse=True)
        counts = np.zeros((len(distinct), len(self.classes_)))
        np.add.at(counts, (places, y[rows]), self.sample_weight_[rows])
        return distinct, counts * self.class_costs(self.class_sizes(y, rows))

    def _penalties(
        self, queries: np.ndarray, shares: np.ndarray, counts: np.ndarray, k: int
    ) -> np.ndarray:
        near = ordinal.neighbour_classes(queries, shares, counts, k)
        return near @ rating.label_distances(self.values_)

    def _tuned(
        self, preferences: np.ndarray, shares: np.ndarray, y: np.ndarray, splits: Splits
    ) -> tuple[int, float]:
        """Of equally good settings the lightest wins, so with no held-out rows the weight is 0."""
        distances, costs = rating.label_distances(self.values_), self.row_costs(y)
        sizes = _NEIGHBOURS if self.k is None else (self.k,)
        weights = _WEIGHTS if self.weight is None else (self.weight,)
        if not splits:
            return sizes[-1], weights[0]

        def held_out(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            references = self._tally(shares, y, train)
            penalties = [self._penalties(shares[held], *references, k) for k in sizes]
            scores = (preferences[held] - weight * p for weight in weights for p in penalties)
            return np.column_stack([each.argmax(axis=1) for each in scores])

        rows, chosen = out_of_fold(splits, held_out)
        errors = costs[rows] @ distances[y[rows, None], chosen]
        row, column = divmod(int(errors.round(9).argmin()), len(sizes))
        return sizes[column], weights[row]


def positive_shares(model: NaiveBayes, texts: Corpus) -> np.ndarray:
    """The share of each text's sentences that are positive, or a half if it has none."""
    parts, rows = sentences(texts)
    totals = np.bincount(rows, minlength=len(texts))
    positive = np.bincount(rows, model.predict(parts), len(texts))
    return np.where(totals > 0, positive / np.maximum(totals, 1), 0.5)
