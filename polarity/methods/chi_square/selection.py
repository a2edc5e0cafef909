"""Choosing n-grams by chi-square (Cui et al. 2006), with a later report's weights and options."""

from collections.abc import Iterable
from dataclasses import fields
from itertools import repeat
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, hstack

from polarity.core.parameters import Count, Order, Share, parameters
from polarity.learners.chi_square import chi_square, select
from polarity.learners.counts import class_totals, presence, scaled, with_values
from polarity.learners.online import PassiveAggressive
from polarity.lexical import packaged
from polarity.methods.chi_square.subjectivity import subjectivity_filter
from polarity.model.scorer import Guard
from polarity.model.supervised import Supervised
from polarity.model.targets import sample_per_class
from polarity.storable import Storable, require
from polarity.text.corpus import Corpus
from polarity.text.ngrams import NgramIndex
from polarity.text.view import Forms, View

_ORDER_BONUS = np.array([1, 1.02, 1.03, 1.04, 1.05, 1.06, 1.07])
_NEXT_ORDER_SHARE = 3 / 7
_ENOUGH_REPEATED = 500
_VOTING_ROUNDS = 5
_VOTING_KEEPS = 1 / 5
_ATTRIBUTES = ("(positive words not selected)", "(negative words not selected)")


@parameters
class Selection(Supervised):
    """The settings that the chi-square methods share. docs/methods.md describes each."""

    ngrams: Order = 3
    features: Count = 50_000
    min_texts: Count | Literal["auto"] = 1
    forms: Forms = "words"
    order_bonus: bool = True
    afinn_weighting: bool = True
    class_quota: bool = True
    order_quota: bool = True
    unordered: bool = False
    lexicon_attributes: bool = True
    feature_voting: bool = False
    subjective_only: bool = False
    retained: Share = 0.0
    adapt: bool = False

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language = self.language_of(training)
        found: dict[str, Any] = {}
        if language.is_english and (self.afinn_weighting or self.lexicon_attributes):
            found["lexicon"] = packaged.afinn_111()
        if self.subjective_only:
            found["subjectivity"] = subjectivity_filter(training, language, guard)
        return found

    @property
    def reads_batch(self) -> bool:
        return self.adapt

    def remarks(self) -> list[str]:
        return ["retrains on the words of the test texts (adapt)"] if self.adapt else []

    def select_ngrams(self, texts: Corpus, y: np.ndarray) -> tuple[SelectedNgrams, np.ndarray]:
        """The features, and the class counts of each one's prefix. A stack's members share them."""
        settings = [getattr(self, field.name) for field in fields(Selection)]
        key = (
            repr(settings),
            y.tobytes(),
            self.sample_weight_.tobytes(),
            *map(id, self.resources_.values()),
        )
        return texts.derived(key, lambda _: self.select_more(texts, y, None))

    def select_more(
        self, texts: Corpus, y: np.ndarray, earlier: NgramIndex | None
    ) -> tuple[SelectedNgrams, np.ndarray]:
        """As `select_ngrams`, but the columns of `earlier` stay, and stay first."""
        features = SelectedNgrams(self)
        words = features.read(texts)
        if earlier is None:
            earlier = NgramIndex([], self.ngrams, self.unordered)
        index, codes, kept = earlier.extended(words)
        counts = index.counts(words, codes)
        scores = np.ones(len(index))
        if self.afinn_weighting:
            scores = np.maximum(index.word_sums(np.abs(features.valences(index.words))), 1)
        orders = index.orders
        weight = scores * _ORDER_BONUS[orders - 1] if self.order_bonus else scores
        nodes = (self._voted if self.feature_voting else self._best)(counts, y, weight, orders)
        nodes = np.append(kept, nodes[~np.isin(nodes, kept, kind="table")])
        features.index, features.scores = index.restrict(nodes), scores[nodes]
        columns = np.full(len(index) + 1, -1, np.int32)
        columns[nodes] = np.arange(len(nodes))
        texts.derived(features, lambda _: features.count(words, columns[codes]))
        totals = class_totals(counts, y, len(self.classes_), weights=self.sample_weight_)
        prefixes = index.prefixes[nodes]
        word_totals = totals[: len(index.words)].sum(axis=0)
        return features, np.where(prefixes[:, None] < 0, word_totals, totals[prefixes])

    def _best(
        self, counts: csr_array, y: np.ndarray, weight: np.ndarray, orders: np.ndarray
    ) -> np.ndarray:
        """The chosen columns, judged on the rows whose `y` is not negative."""
        classes = len(self.classes_)
        present = class_totals(counts, y, classes, by_rows=True)
        frequency = present @ np.ones(classes)
        repeated = np.count_nonzero(frequency > 1)
        floor = (
            self.min_texts if self.min_texts != "auto" else 2 if repeated >= _ENOUGH_REPEATED else 1
        )
        # Where repeated n-grams could fill the quota many times over, the rest cannot compete.
        if repeated > 4 * self.features:
            floor = max(floor, 2)
        candidates = np.flatnonzero(frequency >= floor)
        statistic = chi_square(present[candidates], np.bincount(y[y >= 0], minlength=classes))
        groups = np.zeros(len(candidates), np.intp)
        shares: np.ndarray = np.ones(1)
        if self.order_quota:
            groups, shares = orders[candidates] - 1, _NEXT_ORDER_SHARE ** np.arange(self.ngrams)
        if self.class_quota:
            groups = statistic.argmax(axis=1) * len(shares) + groups
            shares = np.tile(shares, classes)
        merit = statistic.max(axis=1) * weight[candidates]
        return candidates[select(merit, self.features, groups, shares)]

    def _voted(
        self, counts: csr_array, y: np.ndarray, weight: np.ndarray, orders: np.ndarray
    ) -> np.ndarray:
        """Each half split adds its accuracy to the n-grams it chose. The top fifth is kept."""
        votes = np.zeros(counts.shape[1])
        for turn in range(_VOTING_ROUNDS):
            half = np.zeros(len(y), bool)
            half[sample_per_class(y, (np.bincount(y) + 1) // 2, self.random_state + turn)] = True
            chosen = self._best(counts, np.where(half, y, -1), weight, orders)
            if len(chosen):
                X = scaled(counts[:, chosen], norm=1)
                right = PassiveAggressive().fit(X[half], y[half]).predict(X) == y
                votes[chosen] += right[~half].sum() / max((~half).sum(), 1) + 1e-9
        voted = np.flatnonzero(votes)
        ranked = voted[np.argsort(-votes[voted], kind="stable")]
        return ranked[: int(np.ceil(len(voted) * _VOTING_KEEPS))]


class SelectedNgrams(Storable):
    """The chosen n-grams, then two columns for the lexicon mass of the words left out."""

    index: NgramIndex
    scores: np.ndarray

    def __init__(self, settings: Selection) -> None:
        self.view = View(settings.language_, forms=settings.forms, rewrite=True)
        self.lexicon = settings.resources_.get("lexicon")
        self.subjectivity = settings.resources_.get("subjectivity")
        self.lexicon_attributes = settings.lexicon_attributes

    def check_loaded(self) -> None:
        require(self.scores.shape == (len(self.index),), "n-gram scores")

    def read(self, texts: Corpus) -> Corpus:
        return self.view(self.subjectivity.subjective(texts) if self.subjectivity else texts)

    def valences(self, words: list[str]) -> np.ndarray:
        entries = self.lexicon.entries if self.lexicon else {}
        return np.fromiter(map(entries.get, words, repeat(0.0)), np.float64, len(words))

    def count(self, words: Corpus, codes: np.ndarray) -> tuple[csr_array, np.ndarray]:
        mass = np.zeros((len(words), 2))
        if self.lexicon_attributes:
            left_out = np.flatnonzero(codes[0] < 0)
            values = self.valences(words.words)[words.ids[left_out]]
            rows = np.searchsorted(words.offsets, left_out, side="right") - 1
            np.add.at(mass, (rows, (values < 0).astype(np.intp)), np.abs(values))
        return self.index.counts(words, codes), mass

    def counted(self, texts: Corpus) -> tuple[csr_array, np.ndarray]:
        """Each text's counts of the chosen n-grams, and its positive and negative mass."""

        def count(corpus: Corpus) -> tuple[csr_array, np.ndarray]:
            words = self.read(corpus)
            return self.count(words, self.index.codes(words))

        return texts.derived(self, count)

    def transform(self, texts: Corpus) -> csr_array:
        """A present n-gram's value is its lexicon score plus the square root of its count."""
        counts, mass = self.counted(texts)
        values = with_values(counts, self.scores[counts.indices] + np.sqrt(counts.data))
        return hstack([values, csr_array(mass)], format="csr")

    def names(self, columns: Iterable[int]) -> list[str]:
        size = len(self.index)
        return [self.index.names([c])[0] if c < size else _ATTRIBUTES[c - size] for c in columns]


class SelectedCounts(Storable):
    """The chosen n-grams as plain counts, or as presence."""

    def __init__(self, selected: SelectedNgrams, binary: bool) -> None:
        self.selected, self.binary = selected, binary

    def transform(self, texts: Corpus) -> csr_array:
        counts = self.selected.counted(texts)[0]
        return presence(counts) if self.binary else counts

    def names(self, columns: Iterable[int]) -> list[str]:
        return self.selected.names(columns)
