"""Methods over word vectors, and logistic regression on their mean (after Rubtsova 2018)."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
from scipy.sparse import csr_array

from polarity.core.parameters import Count, Positive, parameters
from polarity.embeddings.vectors import WordVectors
from polarity.embeddings.word2vec import Settings, random_vectors, word2vec
from polarity.errors import NotApplicable
from polarity.languages import Language
from polarity.learners.batch import standardised_logistic
from polarity.learners.counts import scaled, shares
from polarity.model.features import LinearMethod
from polarity.model.ngram_features import inverse_frequencies
from polarity.model.scorer import Guard
from polarity.model.supervised import Supervised, Weightings
from polarity.resources.background import Sources, unlabelled_text
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.text.view import Forms, View


@parameters
class SpaceMethod(Supervised):
    """Uses `vectors` if given, and otherwise trains word2vec on the `unlabelled` text.

    `vectors="random"` is a control, which gives the same words random vectors.
    `join_particles` is on for Russian unless set, and never with outside vectors, which would lack
    the joined words.
    """

    vectors: Any = None
    unlabelled: Sources = "auto"
    architecture: Literal["skip-gram", "cbow"] = "skip-gram"
    dimensions: Count = Settings.dimensions
    window: Count = Settings.window
    epochs: Count | None = None
    forms: Forms = "words"
    join_particles: bool | None = None

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language = self.language_of(training)
        view = self.view(language)
        if self._has_outside_vectors:
            vectors = WordVectors.of(self.vectors)
            if not view(training).flags(vectors.rows.__contains__).any():
                raise NotApplicable(f"no word of this text is among the {vectors.origin}")
            return {"word vectors": vectors}
        text = unlabelled_text(self.unlabelled, training, language, guard)
        skip_gram = self.architecture == "skip-gram"
        settings = Settings(
            skip_gram, self.dimensions, self.window, self.epochs, seed=self.random_state
        )
        if self.vectors is not None:
            origin = text.origin("random vectors for the words")
            make = partial(random_vectors, settings=settings, origin=origin)
            return {"word vectors": view(text.corpus).derived((settings, origin), make)}
        return {"word vectors": word2vec(view(text.corpus), settings, text.origin("word vectors"))}

    def view(self, language: Language) -> View:
        join = self.join_particles
        if join is None:
            join = language.joins_particles and not self._has_outside_vectors
        return View(language, forms=self.forms, content_only=True, join_particles=join)

    @property
    def space(self) -> WordVectors:
        return self.resources_["word vectors"]

    @property
    def _has_outside_vectors(self) -> bool:
        is_control = isinstance(self.vectors, str) and self.vectors == "random"
        return self.vectors is not None and not is_control

    @property
    def _has_gensim_vectors(self) -> bool:
        return any(kind.__module__.startswith("gensim.") for kind in type(self.vectors).__mro__)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if self._has_gensim_vectors and "resources_" in state:
            # A gensim object cannot go into a model file, and what was read from it can.
            state["vectors"] = self.space
        return state


class WordShares(Storable):
    """Each known word's share of a text. Times the vectors, that is the text's mean vector."""

    def __init__(self, view: View, space: WordVectors, texts: Corpus, tfidf: bool) -> None:
        self.view, self.space = view, space
        self.idf = inverse_frequencies(space.counts(view(texts))) if tfidf else None

    def transform(self, texts: Corpus) -> csr_array:
        return shares(scaled(self.space.counts(self.view(texts)), self.idf))

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.space.words[column] for column in columns]


@parameters
class EmbeddingLogistic(SpaceMethod, LinearMethod):
    """The model is linear in the mean vector, so each word gets one weight per class."""

    average: Literal["plain", "tfidf"] = "plain"
    C: Positive = 0.1

    probabilistic = True

    grid = "C=0.1|0.01|1"
    weightings: ClassVar[Weightings] = {"f1_pn": {"balance": 0.5, "neutral_cost": 0.5}}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        view = self.view(self.language_)
        self.features_ = WordShares(view, self.space, texts, self.average == "tfidf")
        means = self.features_.transform(texts) @ self.space.matrix
        weights, self.intercepts_ = standardised_logistic(means, y, self.row_costs(y), self.C)
        self.weights_ = self.space.matrix @ weights
