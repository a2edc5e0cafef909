"""All that a method is, short of scikit-learn, whose import takes longer than most scoring."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, ClassVar, Self, cast

import numpy as np

from polarity import languages
from polarity.core.parameters import LanguageCode, check_parameters, parameters
from polarity.core.storage import write_object
from polarity.labels import polarities
from polarity.languages import Language
from polarity.model import explanation
from polarity.model.decisions import as_decisions, choose, per_class
from polarity.model.explanation import Explanation
from polarity.storable import Storable, require
from polarity.text import detection, overlap
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, without
from polarity.utils.compiling import could_start_interpreting, interpreting

Evidence = tuple[Sequence[str], np.ndarray]


@dataclass(frozen=True)
class Guard:
    """Tells a method which rows its outside text must not hold.

    `dataset` is every row of the run, and `test` is this split's test rows.

    In a time gap, `periods` holds the first day of each scored period and the day after its last.
    The training period comes first. `test_sources` names the datasets of `--test`.
    """

    dataset: Corpus
    test: Corpus
    periods: tuple[tuple[date, date], ...] = ()
    test_sources: tuple[str, ...] = ()

    def begins_by(self, published: date) -> bool:
        """Whether text published on this day would be from a time gap's future."""
        return any(day <= published for day, _ in self.periods)


@parameters
class Scorer(Storable):
    """Labels texts, once it is read from a file or has been given its classes."""

    language: LanguageCode = "auto"
    ignore: Ignored = None

    family: ClassVar[str] = "supervised"
    # True only where the scores are log-odds or log-probabilities.
    probabilistic: ClassVar[bool] = False
    # True where prediction is the costly step, so the benchmark divides the test rows.
    costly_queries: ClassVar[bool] = False
    # A parameter whose values `predict_each` can try on one fitted model.
    sweepable: ClassVar[str | None] = None
    # The values that `--tune` tries, written as in a sweep. Of equally good ones, the first wins.
    grid: ClassVar[str] = ""
    # True where `learn` heeds `sample_weight_`.
    weighs_rows: ClassVar[bool] = False
    # The codes of further languages that many training rows were in. `polarity train` sets it.
    other_languages_ = frozenset[str]()
    # Hashes by which its training texts are recognised. Read them through `has_seen`.
    sketch_ = cast(np.ndarray | None, None)
    # Whether its kernels read only the given texts, so that plain Python is quick for a few.
    _starts_as_python = False

    @property
    def needs_labels(self) -> bool | None:
        """Whether `learn` reads `y`. None leaves it to the method's family."""
        return None

    @property
    def reads_batch(self) -> bool:
        """Whether a text's label depends on the texts that come with it."""
        return False

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        """Fit. `y` holds positions in `classes_`."""
        raise NotImplementedError(f"{type(self).__name__} must define learn(texts, y)")

    def class_scores(self, texts: Corpus) -> Any:
        """One score per text and class, or with two classes one margin towards the second."""
        raise NotImplementedError(f"{type(self).__name__} must define class_scores(texts)")

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        """Fetch what the method needs besides its labelled rows. It arrives as `resources_`.

        The benchmark calls this on the client, times it as shared work, and names each resource
        that has an `origin`.
        """
        return {}

    def covered(self, texts: Corpus) -> np.ndarray:
        """Whether the model has any evidence about each text."""
        return texts.lengths > 0

    def evidence(self, text: Corpus) -> Evidence | None:
        """For an additive method: named rows that sum to `class_scores` of one text."""
        return None

    def feature_weights(self) -> tuple[Any, np.ndarray] | None:
        """A function from row numbers to names, and a weight per feature and class."""
        return None

    def remarks(self) -> list[str]:
        """What a reader of this model's results must know, such as limits that it applied."""
        return []

    def for_language(self, language: Language) -> Any:
        """A model for texts in another language than `language_`, if this method has one."""
        return self if language.code in self.other_languages_ else None

    def predict_each(self, texts: Corpus, values: Sequence[Any]) -> list[np.ndarray]:
        """The predictions for each of these values of the `sweepable` parameter."""
        raise NotImplementedError(f"{type(self).__name__} must define predict_each(texts, values)")

    def check_learned(self) -> None:
        """Raise if the fitted attributes that were read from a file do not fit together."""

    def fit_unlabelled(
        self, X: Iterable[str], classes: Sequence[str], *, resources: dict[str, Any] | None = None
    ) -> Self:
        """For a method that needs no labels: get ready to give these classes to such texts."""
        nothing = np.empty(0, np.intp)
        return self._fit_encoded(
            Corpus.of(X), np.array(sorted(classes)), nothing, np.empty(0), resources
        )

    def language_of(self, corpus: Corpus) -> Language:
        if self.language != "auto":
            return languages.get(self.language)
        return corpus.derived("language", detection.detect)

    def decision_function(self, X: Iterable[str]) -> np.ndarray:
        """With two classes, a margin towards `classes_[1]`. Otherwise a score per class."""
        corpus = self._queries(X)
        rows, classes = len(corpus), len(self.classes_)
        if not rows:
            return as_decisions(np.empty((0, classes)))
        if corpus.is_few and self._starts_as_python and could_start_interpreting():
            with interpreting(sum(map(len, corpus.texts))):
                scores = np.asarray(self.class_scores(corpus), np.float64)
        else:
            scores = np.asarray(self.class_scores(corpus), np.float64)
        margins = classes == 2 and scores.shape in ((rows,), (rows, 1))
        # Either fault would pass for a choice of the first classes.
        if scores.shape != (rows, classes) and not margins:
            raise ValueError(
                f"class_scores gave shape {scores.shape} for {rows} texts and {classes} classes"
            )
        # `argmax` stops at a NaN, and for one text it is quicker than `np.isnan`.
        if math.isnan(scores.item(scores.argmax())):
            raise ValueError("class_scores gave NaN")
        return as_decisions(scores)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """An array with the label of each text."""
        return self.labels_from(self.decision_function(X))

    def labels_from(self, decisions: np.ndarray) -> np.ndarray:
        """The labels that go with an output of `decision_function`."""
        return self.classes_[choose(decisions)]

    def score_from(self, decisions: np.ndarray) -> np.ndarray:
        """One number per text. Where the classes have polarity, higher is more positive."""
        return self.reported(decisions, choose(decisions))[0]

    def reported(self, decisions: np.ndarray, chosen: Any) -> tuple[np.ndarray, Any]:
        """Each row's single score, linear in its decisions, and the class that it speaks for."""
        places = polarities(self.classes_.tolist())
        if decisions.ndim == 1:
            return (-decisions, 0) if places and places[0] > places[1] else (decisions, 1)
        if places and max(places) > min(places):
            return (decisions * np.subtract(places, np.mean(places))).sum(axis=1), int(
                np.argmax(places)
            )
        return decisions[np.arange(len(decisions)), chosen], chosen

    def probabilities_from(self, decisions: np.ndarray) -> np.ndarray:
        """Class probabilities under the training priors.

        Favouring rare classes moves the decisions and not the chances, so where a method does that,
        its label need not be the likeliest one.
        """
        scores = per_class(decisions) / 2 if decisions.ndim == 1 else decisions
        scores = scores - self.log_costs_
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def coverage(self, texts: Iterable[str]) -> np.ndarray:
        """Whether each text's label rests on evidence and not on the default."""
        return np.asarray(self.covered(self._queries(texts)), bool)

    def explain(self, text: str) -> Explanation:
        """The label of one text, and the words behind it."""
        return explanation.explain(self, self._queries([text]))

    def strongest_features(self, n: int = 10) -> dict[Any, dict[str, float]]:
        """For each class, the features that speak for it most."""
        self._require_fitted()
        return explanation.strongest_features(self, n)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained file, which `polarity.load_model` reads."""
        self._require_fitted()
        self._finish_sketch()
        write_object(self, path)

    def note_training_texts(self, texts: Corpus) -> None:
        """For `has_seen`. Only a subclass that replaces `fit` needs to call it."""
        self.sketch_ = None
        self._unsketched = texts.regroup([""] * len(texts), texts.offsets)

    def has_seen(self, texts: Corpus) -> bool | None:
        """Whether it learnt from the labels of these texts. None if it has no record."""
        parts = getattr(self, "resources_", {}).values()
        if any(part.has_seen(texts) for part in parts if hasattr(part, "has_seen")):
            return True
        if not needs_labels(self):
            return False
        self._finish_sketch()
        return None if self.sketch_ is None else overlap.recognised(texts, self.sketch_)

    def seen_rows(self, texts: Corpus) -> np.ndarray:
        """Mark the texts whose labels it is known to have learnt from."""
        self._finish_sketch()
        seen = seen_by(getattr(self, "resources_", {}).values(), texts)
        return seen if self.sketch_ is None else seen | overlap.recognised_rows(texts, self.sketch_)

    def migrate_from(self, format: int) -> None:
        if format <= 2 and is_fitted(self):
            self.language_ = languages.of_format_2(self.__dict__["language_"])

    def check_loaded(self) -> None:
        if type(self).__module__.startswith("polarity."):
            check_parameters(self, ValueError)
        if is_fitted(self):
            require(len(self.classes_) > 1, "classes")
            require(self.sketch_ is None or self.sketch_.shape == (self.sketch_.size,), "hashes")
            self.check_learned()

    def _fit_encoded(
        self,
        corpus: Corpus,
        classes: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        resources: dict[str, Any] | None,
    ) -> Self:
        check_parameters(self)
        # Nothing cached from an earlier fit may outlive it.
        self.__dict__ = self.__getstate__()
        self.__dict__.pop("other_languages_", None)
        if needs_labels(self):
            self.note_training_texts(corpus)
        corpus = without(corpus, self.ignore)
        self.language_ = self.language_of(corpus)
        self.resources_ = self.gather(corpus, None) if resources is None else resources
        self.classes_, self.log_costs_ = classes, np.zeros(len(classes))
        try:
            with self.weighing(weights):
                self._learn_from(corpus, y)
        except BaseException:
            del self.classes_
            raise
        return self

    @contextmanager
    def weighing(self, weights: np.ndarray) -> Iterator[None]:
        """`sample_weight_` exists only while the model learns."""
        self.sample_weight_ = weights
        try:
            yield
        finally:
            del self.sample_weight_

    def _learn_from(self, corpus: Corpus, y: np.ndarray) -> None:
        self.learn(corpus, y)

    @cached_property
    def _unsketched(self) -> Corpus | None:
        """The training tokens. Few models are saved, so `fit` leaves the hashing for later."""
        return None

    def _finish_sketch(self, more: Corpus | None = None) -> None:
        """A model that has no record of its earlier texts gets none from `more`."""
        if self._unsketched is not None:
            self.sketch_, self._unsketched = overlap.sketch(self._unsketched), None
        if more is not None and self.sketch_ is not None:
            self.sketch_ = overlap.sketch(more, self.sketch_)

    def _require_fitted(self) -> None:
        if not is_fitted(self):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def _queries(self, texts: Iterable[str]) -> Corpus:
        self._require_fitted()
        return without(Corpus.of(texts, self.language_.edition), self.ignore)


def seen_by(resources: Iterable[Any], texts: Corpus) -> np.ndarray:
    """Mark the texts whose labels any of these resources has learnt from."""
    marks = [each.seen_rows(texts) for each in resources if hasattr(each, "seen_rows")]
    return np.any([np.zeros(len(texts), bool), *marks], axis=0)


def is_fitted(model: Any) -> bool:
    return hasattr(model, "classes_")


def needs_labels(model: Any, family: str | None = None) -> bool:
    """What any estimator declares, or else whether its family is the supervised one."""
    declared = getattr(model, "needs_labels", None)
    if declared is None:
        return (family or getattr(model, "family", "supervised")) == "supervised"
    return bool(declared)
