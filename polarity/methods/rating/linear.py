"""Star ratings by linear models: regression, ordinal regression and one against the rest."""

from typing import Any, ClassVar, Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from polarity.core.parameters import Folds, Positive, parameters
from polarity.errors import NotApplicable
from polarity.labels import number, polarities
from polarity.learners import batch, ordinal
from polarity.learners.batch import Weights
from polarity.learners.counts import products, scaled
from polarity.methods.lexicon.classifiers import Afinn
from polarity.model.decisions import per_class
from polarity.model.features import BagOfNgrams
from polarity.model.folds import Splits, enough, inner_splits, out_of_fold
from polarity.model.ngram_features import NgramFeatures, inverse_frequencies, text_frequencies
from polarity.model.scorer import Evidence, Guard
from polarity.resources import word_lists
from polarity.storable import require
from polarity.text.corpus import Corpus
from polarity.text.view import Forms

# With fewer rows, held-out scores are mostly noise, and a fit to them can turn the scale over.
FEWEST_FOR_TUNING = 50


class RatingFeatures(NgramFeatures):
    """N-grams, scaled by how well they tell the classes apart where `scale` is set."""

    scale: np.ndarray | None = None

    def transform(self, texts: Corpus) -> csr_array:
        return _rescaled(super().transform(texts), self.scale)

    def scores(self, texts: Corpus, weights: np.ndarray, intercepts: np.ndarray) -> np.ndarray:
        return products(self.transform(texts), weights) + intercepts

    def check_loaded(self) -> None:
        super().check_loaded()
        require(self.scale is None or self.scale.shape == (len(self.index),), "n-gram scales")


@parameters
class RatingMethod(BagOfNgrams):
    """Two linear stages that fold into one: n-grams give margins, and margins give class scores.

    The second stage is fitted on margins of held-out rows, beside the sums of word lists.
    """

    forms: Forms = "stems"
    ratios: bool = True
    C: Positive = 1.0
    second_stage: bool = True
    lexicon: word_lists.Source = "auto"
    folds: Folds = 5

    ordered: ClassVar[bool] = True

    grid = "C=1|0.3|3"

    def plain_link(self) -> Weights:
        """From margins to class scores, with nothing fitted."""
        raise NotImplementedError

    def fitted_link(self, inputs: np.ndarray, y: np.ndarray, costs: np.ndarray) -> Weights:
        """From held-out margins and lexicon sums to class scores."""
        weights, intercepts = batch.standardised_logistic(inputs, y, costs, 1.0)
        if len(self.classes_) == 2:
            return weights * [0, 1], intercepts * [0, 1]
        return weights, intercepts

    def decided(self, scores: np.ndarray) -> np.ndarray:
        """From linear class scores to those that choose the class."""
        return scores

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        source = self.lexicon if self.second_stage else None
        return word_lists.word_lists(source, self.language_of(training), ("afinn", "vader"))

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        tuned = self.second_stage and len(y) >= FEWEST_FOR_TUNING
        self.fit_stages(texts, y, enough(self.splits(texts, y)) if tuned else [])

    def splits(self, texts: Corpus, y: np.ndarray) -> Splits:
        return inner_splits(texts, y, self.folds, self.random_state)

    def fit_stages(self, texts: Corpus, y: np.ndarray, splits: Splits) -> np.ndarray:
        """Fit, and return each row's class scores from the split that held it out, if one did."""
        if self.ordered:
            self.ranks_, self.values_ = rating_scale(self.classes_.tolist())
        forms = self.forms if self.language_.stemmed else "words"
        self.features_ = RatingFeatures(self.view(forms), self.weighting)
        X = self.features_.fit_transform(texts, self.ngrams, self.min_texts)
        scale, weights, intercepts = self._first_stage(X, y, slice(None))
        self.features_.scale = scale
        margins = _rescaled(X, scale) @ weights + intercepts

        def held_out(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            scale, w, b = self._first_stage(X, y, train)
            return _rescaled(X[held], scale) @ w + b

        costs = self.row_costs(y)
        if splits:
            rows, unflattered = out_of_fold(splits, held_out)
            margins[rows] = unflattered
            # A row that was never held out counts only if its class has no other.
            costs *= np.isin(np.arange(len(y)), rows) | ~np.isin(y, y[rows])

        self.linked_ = self.second_stage and bool(splits)
        self.word_lists_ = [
            Afinn(language=self.language_.code).fit([], resources={"lexicon": lexicon})
            for lexicon in (self.resources_.values() if self.linked_ else ())
        ]
        inputs = np.hstack([margins, self._lexicon_sums(texts)])
        link, offsets = self.fitted_link(inputs, y, costs) if self.linked_ else self.plain_link()
        of_margins, self.lexicon_weights_ = np.split(link, [margins.shape[1]])
        self.weights_, self.intercepts_ = weights @ of_margins, intercepts @ of_margins + offsets
        return self.decided(inputs @ link + offsets)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        of_lexicons = self._lexicon_sums(texts) @ self.lexicon_weights_
        return self.decided(super().class_scores(texts) + of_lexicons)

    def covered(self, texts: Corpus) -> np.ndarray:
        return super().covered(texts) | self._lexicon_sums(texts).any(axis=1)

    def evidence(self, text: Corpus) -> Evidence | None:
        names, parts = self.feature_parts(text)
        for words, weights in zip(
            self.word_lists_, self.lexicon_weights_.reshape(-1, 2, len(self.classes_)), strict=True
        ):
            found = words.valences(text)
            sums = np.column_stack([found.values, np.abs(found.values)]) / _root_lengths(text)
            names = [*names, *(f"{name} (lexicon)" for name in found.names())]
            parts = np.vstack([parts, sums @ weights])
        return names, parts

    def remarks(self) -> list[str]:
        if self.second_stage and not self.linked_:
            return [f"no second stage under {FEWEST_FOR_TUNING} rows"]
        return []

    def _first_stage(
        self, X: csr_array, y: np.ndarray, rows: Any
    ) -> tuple[Any, np.ndarray, np.ndarray]:
        X, y, costs, weights = X[rows], y[rows], self.row_costs(y, rows), self.sample_weight_[rows]
        scale, count = None, len(self.classes_)
        if self.ratios:
            cuts = np.arange(count - 1)[:, None]
            sides = self.ranks_ > cuts if self.ordered else np.eye(count, dtype=bool)
            # An n-gram that only held-out rows have must count as unknown, as it would in use.
            seen = text_frequencies(X) > 0
            scale = seen * np.sqrt(
                ordinal.mean_ratios(X, y, sides, weights) * inverse_frequencies(X)
            )
        return scale, *self.solve(_rescaled(X, scale), y, costs)

    def _lexicon_sums(self, texts: Corpus) -> np.ndarray:
        sums = [words.sums(texts) for words in self.word_lists_]
        return np.hstack([np.empty((len(texts), 0)), *sums]) / _root_lengths(texts)

    def _in_class_order(self, by_rank: Weights) -> Weights:
        return by_rank[0][:, self.ranks_], by_rank[1][self.ranks_]

    def _threshold_link(self, inputs: np.ndarray, y: np.ndarray, costs: np.ndarray) -> Weights:
        fit = ordinal.proportional_odds(inputs, self.ranks_[y], costs, 1.0)
        return self._in_class_order(ordinal.bands(*fit))


@parameters
class LinearRegression(RatingMethod):
    """Ridge regression on the stars, cut at fitted thresholds, or else at the nearest star."""

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        return ordinal.least_squares(X, self.values_[y], row_costs, self.C)

    def plain_link(self) -> Weights:
        values = np.sort(self.values_)
        return self._in_class_order(ordinal.bands(np.ones(1), (values[:-1] + values[1:]) / 2))

    def fitted_link(self, inputs: np.ndarray, y: np.ndarray, costs: np.ndarray) -> Weights:
        return self._threshold_link(inputs, y, costs)


@parameters
class OrdinalRegression(RatingMethod):
    """An SVM for each step of the scale. `rule` says how their margins choose a class.

    `median` and `likeliest` read a logistic regression's probabilities: the first aims at absolute
    error, the second at accuracy. `thresholds` is the proportional-odds model.
    """

    rule: Literal["median", "likeliest", "thresholds"] = "median"

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        return ordinal.cumulative_svms(X, self.ranks_[y], row_costs, self.C, self.random_state)

    def plain_link(self) -> Weights:
        # A class scores the sum of the margins of the steps below it.
        count = len(self.classes_)
        return self._in_class_order((np.triu(np.ones((count - 1, count)), 1), np.zeros(count)))

    def fitted_link(self, inputs: np.ndarray, y: np.ndarray, costs: np.ndarray) -> Weights:
        link = self._threshold_link if self.rule == "thresholds" else super().fitted_link
        return link(inputs, y, costs)

    def decided(self, scores: np.ndarray) -> np.ndarray:
        if not self._by_median():
            return scores
        # The median is the class with the least expected error.
        return -softmax(scores, axis=1) @ label_distances(self.values_)

    def evidence(self, text: Corpus) -> Evidence | None:
        return None if self._by_median() else super().evidence(text)

    def _by_median(self) -> bool:
        return self.rule == "median" and self.linked_


@parameters
class OneVsRest(RatingMethod):
    """An SVM for each class. It never reads their order, so it is the others' control."""

    ordered = False

    def solve(self, X: csr_array, y: np.ndarray, row_costs: np.ndarray) -> Weights:
        return batch.svm(X, y, row_costs, self.C, self.random_state)

    def plain_link(self) -> Weights:
        count = len(self.classes_)
        return per_class(np.ones(1)) if count == 2 else np.eye(count), np.zeros(count)


def rating_scale(classes: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Each class's rank, and its place on the scale in mean steps. Words are evenly spaced."""
    places = polarities(classes)
    if places is None and len(classes) > 2:
        names = ", ".join(map(str, classes[:4]))
        raise NotApplicable(f"the labels ({names}) have no order; one-vs-rest needs none")
    ranks = np.argsort(np.argsort(places or [0, 1], kind="stable"))
    numbers = [number(label) for label in classes]
    if None in numbers or len(set(numbers)) < len(numbers):
        return ranks, ranks.astype(float)
    values = np.array(numbers, float)
    return ranks, (values - values.min()) / np.ptp(values) * ranks.max()


def label_distances(values: np.ndarray) -> np.ndarray:
    return np.abs(values[:, None] - values)


def _rescaled(X: csr_array, scale: np.ndarray | None) -> csr_array:
    return X if scale is None else scaled(X, scale, norm=1)


def _root_lengths(texts: Corpus) -> np.ndarray:
    return np.sqrt(texts.lengths + 1)[:, None]
