"""A model's view of every row, in which no row's own label has had a part."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax
from scipy.stats import mannwhitneyu
from sklearn.base import clone

from polarity.analysis.rows import Rows, signed
from polarity.core.parameters import Positive, parameters
from polarity.errors import NotApplicable, PolarityError
from polarity.labels import ordered, positions
from polarity.languages import Language
from polarity.learners import batch
from polarity.learners.counts import as_sparse, products
from polarity.model import estimators, resolve
from polarity.model.answers import Answers
from polarity.model.base import PolarityClassifier
from polarity.model.decisions import per_class
from polarity.model.ngram_features import NgramFeatures
from polarity.model.scorer import is_fitted, needs_labels
from polarity.model.supervised import Supervised
from polarity.text import detection
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, without
from polarity.text.view import stemmed

FEWEST_LABELS = 20
_FOLDS, _MOST_TRAINING_ROWS = 5, 30_000
_BATCH_ROWS, _BATCH_CHARACTERS, _SAMPLE = 50_000, 16_000_000, 2000
# The length of the ready model's scores, beside TF-IDF rows of length 1.
_READY_LENGTH = 0.5


@parameters
class Adapted(Supervised):
    """Logistic regression on n-grams and on the chances that `ready(texts)` gives, if it is set."""

    ready: Any = None
    C: Positive = 3.0

    probabilistic = True

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.features_ = NgramFeatures(stemmed(self.language_, negation=True), "tfidf")
        ngrams, scores = self.features_.fit_transform(texts, 2), self._ready_scores(texts)
        self.centre_, self.spread_ = batch.centre_and_spread(scores)
        self.weights_, self.intercepts_ = batch.logistic(
            self._joined(ngrams, scores), y, self.row_costs(y), self.C, self.random_state
        )

    def class_scores(self, texts: Corpus) -> np.ndarray:
        X = self._joined(self.features_.transform(texts), self._ready_scores(texts))
        return products(X, self.weights_) + self.intercepts_

    def _ready_scores(self, texts: Corpus) -> np.ndarray:
        if self.ready is None:
            return np.zeros((len(texts), 1))
        scores = np.log(self.ready(texts) + 0.01)
        return scores - scores.mean(axis=1, keepdims=True)

    def _joined(self, ngrams: csr_array, scores: np.ndarray) -> csr_array:
        return hstack(
            [ngrams, as_sparse(_READY_LENGTH * (scores - self.centre_) / self.spread_)], "csr"
        )


def chances_of(model: Any, texts: Corpus) -> np.ndarray:
    """A column for each of `classes_`. Where a model has no probabilities, these only rank."""
    given = estimators.given(model, texts)
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(given))
    if hasattr(model, "decision_function"):
        return softmax(per_class(np.asarray(model.decision_function(given))), axis=1)
    classes = list(model.classes_)
    return np.eye(len(classes))[positions(model.predict(given), classes)]


@dataclass
class Judge:
    """What the user named: a model that is `ready`, or a `learner` that needs the labels."""

    name: str
    language: Language
    ignore: Ignored
    seed: int
    ready: Any = None
    learner: Any = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        model: Any,
        rows: Rows,
        language: str | None,
        ignore: Ignored,
        seed: int,
        classes: int = 3,
    ) -> Judge:
        sample = Corpus.of(rows.texts[:: len(rows.texts) // _SAMPLE + 1])
        spoken = detection.settled(language or rows.language or "auto", sample)
        chosen = ("general" if spoken.is_english else "afinn") if model is None else model
        is_named = isinstance(chosen, str | os.PathLike)
        judge = cls(str(chosen) if is_named else type(chosen).__name__, spoken, ignore, seed)
        found, trainable = resolve.named(chosen) if is_named else (chosen, None)
        if trainable or (not is_named and not is_fitted(found) and needs_labels(found)):
            judge.learner = estimators.offer(clone(found, safe=False), {"language": spoken.code})
            return judge
        try:
            if not is_fitted(found):
                found, language = clone(found, safe=False), spoken.code
            judge.ready = resolve.prepared(found, sample, language, classes)
        except NotApplicable:
            if model is not None:
                raise
            judge.name = "logistic regression"
        return judge

    def answers(self, rows: Rows, check_language: bool) -> tuple[np.ndarray, list[Any]]:
        """With no labels: each row's class position, or -1 for no answer, and the classes."""
        model = self._ready_or_why_not()
        by_row = check_language and estimators.is_native(model)
        answers = Answers(model, model.language_ if by_row else None, self.ignore)
        parts = (answers.columns([rows.texts[r] for r in each])["label"] for each in _batches(rows))
        labels = np.concatenate(list(parts))
        own = list(getattr(model, "classes_", set(labels) - {None}))
        classes = ordered(set(signed(np.array(own, object), own)))
        if answers.left_blank:
            self.notes.append(f"left out {answers.left_blank.total():,} texts in other languages")
        found = np.full(len(rows.texts), -1)
        found[rows.filled] = positions(signed(labels, own), [None, *classes]) - 1
        return found, classes

    def ready_chances(self, rows: Rows, chosen: np.ndarray) -> np.ndarray:
        """By the classes of the ready model."""
        return chances_of(self._ready_or_why_not(), self.corpus(rows, chosen))

    def cross_fitted(
        self, rows: Rows, taught: np.ndarray | None = None, wanted: np.ndarray | None = None
    ) -> np.ndarray:
        """A chance for each row and each of `rows.classes`, from a model that has not seen the row.

        A text's fold follows from its words alone, so labelled rows fare just as the others do.
        The models learn from the labelled rows, or from those marked in `taught`. If some rows are
        `wanted`, the others get no chances.
        """
        classes, learner = rows.classes, self._learner(rows)
        keys = (
            " ".join(text[:300].lower().split()).encode(errors="replace") for text in rows.texts
        )
        folds = np.fromiter((crc32(key, self.seed) for key in keys), np.int64) % _FOLDS
        known = np.flatnonzero(rows.labelled if taught is None else taught)
        known = np.sort(np.random.default_rng(self.seed).permutation(known)[:_MOST_TRAINING_ROWS])
        texts, y = self.corpus(rows, known), positions(rows.labels[known], classes)
        labels = np.array(classes)[y]
        chances = np.zeros((len(rows.texts), len(classes)), np.float32)
        # Word vectors and the like come from texts alone, so all folds can share them.
        resources = estimators.gather(learner, texts, None)
        asked = True if wanted is None else np.isin(np.arange(len(folds)), wanted)
        for fold in range(_FOLDS):
            train = np.flatnonzero(folds[known] != fold)
            if len(set(y[train])) < 2:
                sizes = np.bincount(y[train], minlength=len(classes)) + 1
                chances[folds == fold] = sizes / sizes.sum()
                continue
            model = estimators.fitted(learner, texts.take(train), labels[train], resources)
            columns = positions(np.asarray(model.classes_).tolist(), classes)
            for each in _batches(rows, (folds == fold) & asked):
                chances[np.ix_(each, columns)] = chances_of(model, self.corpus(rows, each))
        return chances

    def corpus(self, rows: Rows, chosen: np.ndarray) -> Corpus:
        return without(Corpus.of([rows.texts[row] for row in chosen.tolist()]), self.ignore)

    def _ready_or_why_not(self) -> Any:
        if self.ready is not None:
            return self.ready
        cause = (
            f"{self.name} needs"
            if self.learner
            else f"there is no model for {self.language}, so it takes"
        )
        raise PolarityError(
            f"{cause} {FEWEST_LABELS} labels or more, in two classes: get them with polarity "
            "sample, or give --model a saved model or a word list, as in afinn:lexicon=words.tsv"
        )

    def _learner(self, rows: Rows) -> Any:
        known, others = (
            np.flatnonzero(rows.filled & side) for side in (rows.labelled, ~rows.labelled)
        )
        texts = self.corpus(rows, known[:: len(known) // _SAMPLE + 1])
        # A model's errors on rows that it was trained on say nothing of its errors on the rest.
        ready = self.ready
        seen = ready.has_seen(texts) if isinstance(ready, PolarityClassifier) else None
        if seen is None and ready is not None and needs_labels(ready):
            seen = len(others) < FEWEST_LABELS or self._is_surer_of(texts, rows, others)
        if seen and not needs_labels(ready):
            self.notes.append(f"{self.name} was trained on these texts, so afinn takes its place")
            self.name, ready = "afinn", resolve.load_model("afinn", language=self.language.code)
        elif seen:
            self.notes.append(f"{self.name} may have seen these labels, so it is trained again")
            self.learner, self.ready = clone(self.ready, safe=False), None
        # As a function, the ready model is not reset when the learner is copied.
        adapted = Adapted(
            ready=None if ready is None else lambda texts: chances_of(ready, texts),
            language=self.language.code,
            random_state=self.seed,
        )
        return adapted if self.learner is None else self.learner

    def _is_surer_of(self, texts: Corpus, rows: Rows, others: np.ndarray) -> bool:
        """How a model with no record of its training rows gives them away."""
        sides = (texts, self.corpus(rows, others[:: len(others) // _SAMPLE + 1]))
        ours, theirs = (chances_of(self.ready, each).max(axis=1) for each in sides)
        return bool(mannwhitneyu(ours, theirs, alternative="greater").pvalue < 0.01)


def has_enough_labels(rows: Rows) -> bool:
    return rows.labelled.sum() >= FEWEST_LABELS and len(rows.classes) > 1


def _batches(rows: Rows, chosen: Any = True) -> Iterator[np.ndarray]:
    """The rows that have a text, in portions that keep the memory small."""
    filled = np.flatnonzero(rows.filled & chosen)
    sizes = np.array([len(rows.texts[row]) for row in filled.tolist()]).clip(
        _BATCH_CHARACTERS // _BATCH_ROWS
    )
    portion = sizes.cumsum() // _BATCH_CHARACTERS
    return filter(len, np.split(filled, np.flatnonzero(np.diff(portion)) + 1))
