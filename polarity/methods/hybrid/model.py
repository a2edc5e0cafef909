"""The strongest classic baseline: three linear models and two borrowed ones, stacked."""

import os
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csr_array, hstack

from polarity.core.parameters import Folds, Share, parameters
from polarity.errors import NotApplicable
from polarity.labels import polarities
from polarity.learners import batch
from polarity.learners.batch import WarmStart, check_weights
from polarity.learners.counts import as_sparse, products
from polarity.learners.stacking import Opinion, stack
from polarity.methods.general.model import GENERAL
from polarity.methods.general.scorer import class_weights
from polarity.methods.hybrid import signals
from polarity.methods.hybrid.borrowed import general_model, review_model
from polarity.methods.hybrid.features import HybridFeatures
from polarity.methods.neural import ENCODER, encoder_for
from polarity.methods.word_vectors import SpaceMethod
from polarity.model.explanation import BIAS
from polarity.model.folds import Splits, enough, inner_splits
from polarity.model.scorer import Evidence, Guard
from polarity.model.supervised import Weightings
from polarity.model.targets import balanced_weights
from polarity.resources import word_lists
from polarity.resources.background import film_reviews, is_self_sufficient, wants_outside_text
from polarity.storable import require
from polarity.text.corpus import Corpus
from polarity.text.view import View
from polarity.utils.threads import in_threads

# The length of each block of dense columns, beside TF-IDF rows of length 1.
_SIGNALS_LENGTH, _VECTORS_LENGTH = 0.5, 0.4
_JOINT_C, _NGRAM_C, _CHARACTER_C, _ENCODER_C = 0.3, 1.0, 0.5, 0.5
# So few held-out rows cannot lower the trust in a member.
_TOO_FEW_ROWS = 10
# These signals are not zero even for a text that says nothing.
_ALWAYS = (signals.STYLE, signals.REVIEWS, GENERAL)


@parameters
class Hybrid(SpaceMethod):
    """Logistic regression over the out-of-fold scores of its members.

    The members are an SVM on TF-IDF and dense signals, an NBSVM on trigrams weighted by their place
    in the text, an NBSVM on character n-grams, a model of IMDB reviews, and `general`. With an
    `encoder`, which is `auto` or a model's name, an SVM on sentence embeddings joins them.
    `prefix` goes before each text that the encoder reads.
    `borrow` may name a file from `polarity train --method general`, to take `general`'s place.
    `prior_correction` is how far decisions move from the training priors towards equal ones.
    """

    lexicon: word_lists.Source = "auto"
    borrow: bool | str | os.PathLike = True
    prior_correction: Share = 0.5
    folds: Folds = 5
    encoder: str | os.PathLike | None = None
    prefix: str = ""

    probabilistic = True

    grid = "prior_correction=0.5|0|1"
    weightings: ClassVar[Weightings] = {
        "accuracy": {"prior_correction": 0.25},
        "macro_f1": {"prior_correction": 0.5},
        "f1_pn": {"prior_correction": 0.5, "neutral_cost": 0.7},
        "macro_recall": {"prior_correction": 1},
    }

    @property
    def weight_power(self) -> float:
        if self.balance is None or self.balance == "downsample":
            return self.prior_correction
        return super().weight_power

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language = self.language_of(training)
        found: dict[str, Any] = {}
        # A list that cannot be downloaded is done without, and `remarks` says so.
        with suppress(NotApplicable):
            found |= word_lists.word_lists(self.lexicon, language)
        if self.lexicon == "auto" and not language.word_lists:
            found["lexicon"] = word_lists.everyday_words(language.code)
        if self.borrow and wants_outside_text(self.unlabelled):
            if (reviews := film_reviews(training, language, guard)) is not None:
                found[signals.REVIEWS] = review_model(reviews)
            if (general := general_model(self.borrow, training, language, guard)) is not None:
                found[GENERAL] = general
        if self.encoder is not None:
            found[ENCODER] = encoder_for(
                self.encoder, self.prefix, language, training, guard, self.ignore
            )
        # Vectors add nothing to so much labelled text, and would take most of the time.
        asked = self.vectors is not None or (
            self.unlabelled != "auto" and wants_outside_text(self.unlabelled)
        )
        if asked or (not is_self_sufficient(training) and self.view(language)(training).words):
            found |= super().gather(training, guard)
        return found

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.features_ = HybridFeatures(self.language_)
        sparse, dense = self.features_.fit_transform(texts), self._signals(texts)
        self._standardise(dense)
        joint = hstack([sparse.tfidf, as_sparse(self._dense(dense))], format="csr")

        splits = enough(inner_splits(texts, y, self.folds, self.random_state))
        members: list[tuple[Any, list[csr_array], float, bool]] = [
            (batch.svm, [joint], _JOINT_C, True),
            (batch.RatioSvm, sparse.ngrams, _NGRAM_C, False),
        ]
        if sparse.characters is not None:
            members.append((batch.RatioSvm, [sparse.characters], _CHARACTER_C, False))
        if ENCODER in self.resources_:
            members.append((batch.svm, [self._embeddings(texts)], _ENCODER_C, True))
        found = in_threads(lambda each: self._fit_member(*each, y, splits), members, len(members))
        fitted, scores = zip(*found, strict=True)
        self.joint_, self.ngrams_ = fitted[:2]
        self.characters_ = None if sparse.characters is None else fitted[2]
        if ENCODER in self.resources_:
            self.embedded_ = fitted[-1]
        rows = np.concatenate([held for _, held in splits])
        self._fit_stacker(np.hstack([*scores, *(part[rows] for part in _borrowed(dense))]), y, rows)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return batch.row_products(self._member_scores(texts), self.weights_) + self.intercepts_

    def covered(self, texts: Corpus) -> np.ndarray:
        known = self.features_.index.knows(self.features_.view(texts))
        rest = texts.take(np.flatnonzero(~known))
        blocks = [block for name, block in self._signals(rest).items() if name not in _ALWAYS]
        by_signals = np.hstack([np.empty((len(rest), 0)), *blocks]).any(axis=1)
        known[~known] = by_signals | self.features_.knows_spellings(rest)
        return known

    def remarks(self) -> list[str]:
        missing = self.lexicon == "auto" and "lexicon" not in self.resources_
        return ["its word list could not be downloaded"] if missing else []

    def evidence(self, text: Corpus) -> Evidence | None:
        sparse, dense = self.features_.transform(text), self._signals(text)
        joint, *ngrams, characters, encoder, borrowed, general = self._by_member(self.weights_)
        (joint_weights, joint_bias), width = self.joint_, sparse.tfidf.shape[1]
        columns = np.concatenate([X.indices for X in (sparse.tfidf, *sparse.ngrams)])
        names = self.features_.by_phrase(text, columns)
        parts = [sparse.tfidf.data[:, None] * joint_weights[sparse.tfidf.indices] @ joint]
        parts += [self.ngrams_.parts(X) @ w for X, w in zip(sparse.ngrams, ngrams, strict=True)]
        bias = self.intercepts_ + joint_bias @ joint + self.ngrams_.intercepts @ sum(ngrams)
        if self.characters_ is not None and sparse.characters is not None:
            found = self.characters_.parts(sparse.characters) @ characters
            words, shares = self.features_.by_word(text, sparse.characters.indices, found)
            names, bias = names + words, bias + self.characters_.intercepts @ characters
            parts.append(shares)
        names += [f"({name})" for name, block in dense.items() for _ in range(block.shape[1])]
        parts.append(self._dense(dense).T * joint_weights[width:] @ joint)
        if ENCODER in self.resources_:
            names.append(f"({ENCODER})")
            parts.append(_scores(self.embedded_, self._embeddings(text)) @ encoder)
        if signals.REVIEWS in dense:
            names.append(f"({signals.REVIEWS})")
            parts.append(dense[signals.REVIEWS][:, :1] @ borrowed)
        if GENERAL in dense:
            words, shares = self.resources_[GENERAL].evidence(text)
            names += words
            parts.append(shares @ general)
        return [*names, BIAS], np.vstack([*parts, bias])

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        joint, ngrams, *_ = self._by_member(self.weights_)
        weights = self.ngrams_.ratios * self.ngrams_.weights @ ngrams
        width = len(self.features_.idf)
        weights[:width] += self.features_.idf[:, None] * self.joint_[0][:width] @ joint
        return self.features_.index.names, weights

    def check_learned(self) -> None:
        check_weights(*self.joint_)
        check_weights(self.weights_, self.intercepts_)
        require(len(self.ngrams_.weights) == len(self.features_.index), "weights")

    def _signals(self, texts: Corpus) -> dict[str, np.ndarray]:
        # Every token stays in place, so that it lines up with its negation and contrast marks.
        view = View(self.language_, forms=self.forms)
        return dict(signals.signals(texts, self.language_, self.resources_, view))

    def _embeddings(self, texts: Corpus) -> csr_array:
        return as_sparse(self.resources_[ENCODER].outputs(texts))

    def _standardise(self, dense: dict[str, np.ndarray]) -> None:
        columns = np.hstack(list(dense.values()))
        is_vector = np.repeat(
            [name == signals.VECTORS for name in dense], [b.shape[1] for b in dense.values()]
        )
        share = np.where(
            is_vector,
            _VECTORS_LENGTH / np.sqrt(max(is_vector.sum(), 1)),
            _SIGNALS_LENGTH / np.sqrt((~is_vector).sum()),
        )
        self.centre_, spread = batch.centre_and_spread(columns)
        self.scale_ = share / spread

    def _dense(self, dense: dict[str, np.ndarray]) -> np.ndarray:
        return (np.hstack(list(dense.values())) - self.centre_) * self.scale_

    def _fit_member(
        self,
        learner: Any,
        matrices: list[csr_array],
        C: float,
        even: bool,
        y: np.ndarray,
        splits: Splits,
    ) -> tuple[Any, np.ndarray]:
        """A model of the first matrix, and the held-out rows' scores in each of the matrices."""

        def fit(rows: np.ndarray, warm: WarmStart) -> Any:
            costs = self.sample_weight_ * np.bincount(rows, minlength=len(y))
            costs *= balanced_weights(self.class_sizes(y, rows))[y] if even else 1
            return learner(matrices[0], y, costs, C, self.random_state, warm)

        scores, warm = [], WarmStart()
        for train, held in splits:
            # A fold starts cold, since another fold's solution has seen its held-out labels.
            model = fit(train, warm := WarmStart())
            scores.append(np.hstack([_scores(model, X[held]) for X in matrices]))
        return fit(np.arange(len(y)), warm), np.vstack(scores)

    def _member_scores(self, texts: Corpus) -> np.ndarray:
        sparse, dense = self.features_.transform(texts), self._signals(texts)
        (weights, bias), width = self.joint_, sparse.tfidf.shape[1]
        joint = products(sparse.tfidf, weights[:width])
        joint += batch.row_products(self._dense(dense), weights[width:])
        scores = [joint + bias, *map(self.ngrams_.scores, sparse.ngrams)]
        if self.characters_ is not None and sparse.characters is not None:
            scores.append(self.characters_.scores(sparse.characters))
        if ENCODER in self.resources_:
            scores.append(_scores(self.embedded_, self._embeddings(texts)))
        return np.hstack([*scores, *_borrowed(dense)])

    def _fit_stacker(self, scores: np.ndarray, y: np.ndarray, held: np.ndarray) -> None:
        sizes = self.class_sizes_
        costs = self.class_costs(sizes)
        # A class too rare to hold out still needs its column, so it gets one average row.
        absent = np.setdiff1d(np.arange(len(sizes)), y[held])
        scores = np.vstack([scores, np.tile(scores.mean(axis=0), (len(absent), 1))])
        targets = np.append(y[held], absent)
        weights = np.append(self.sample_weight_[held], np.ones(len(absent)))
        row_costs = weights * costs[targets] / np.average(costs[targets], weights=weights)
        opinions = self._opinions(*scores.shape)
        self.weights_, self.intercepts_ = stack(scores, targets, row_costs, opinions)

    def _opinions(self, rows: int, width: int) -> list[Opinion]:
        """What each member's scores mean, so that few labels need not teach it."""
        classes, places = len(self.classes_), polarities(self.classes_.tolist())
        *own, reviews, general = self._by_member(np.eye(width + 1)[:-1])
        own = [columns for columns in own if len(columns)]
        scores = np.array([[-1.0, 1.0]]) if classes == 2 else np.eye(classes)
        # Held-out scores from tiny folds can run against the labels, but no member is backwards.
        trust, least = 1 / len(own), min(1, _TOO_FEW_ROWS / rows) / len(own)
        found = [Opinion(columns.T @ scores, trust, 0.7, least) for columns in own]
        if places is not None and len(reviews):
            found.append(Opinion(reviews.T @ [places], 0.3, 0.6))
        if places is not None and len(general):
            weights, intercepts = class_weights(places)
            found.append(Opinion(np.vstack([general.T[:-1] @ weights, intercepts]), 1.0, 0.3))
        return found

    def _by_member(self, rows: np.ndarray) -> list[np.ndarray]:
        """Rows that go with `_member_scores`, for each member. An absent member has none."""
        spans = 3 if self.features_.long_texts else 1
        present = [1, *[1] * spans, self.characters_ is not None, ENCODER in self.resources_]
        sizes = [*np.multiply(present, len(self.joint_[1])), signals.REVIEWS in self.resources_]
        return np.split(rows, np.cumsum(sizes))


def _scores(model: Any, X: csr_array) -> np.ndarray:
    return (
        model.scores(X) if isinstance(model, batch.RatioSvm) else products(X, model[0]) + model[1]
    )


def _borrowed(dense: dict[str, np.ndarray]) -> list[np.ndarray]:
    """The scores of the members that are not trained here."""
    return [
        dense[name][:, :size]
        for name, size in ((signals.REVIEWS, 1), (GENERAL, 2))
        if name in dense
    ]
