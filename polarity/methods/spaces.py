"""The semantic space that a method works in."""

from typing import Any, Literal

from polarity.base import Supervised
from polarity.embeddings.vectors import WordVectors
from polarity.embeddings.word2vec import Settings, word2vec
from polarity.errors import NotApplicable
from polarity.guard import Guard
from polarity.methods.background import Sources, unlabelled_text
from polarity.parameters import Count, parameters
from polarity.text.corpus import Corpus
from polarity.text.view import Forms, View


@parameters
class SpaceMethod(Supervised):
    """Uses `vectors` if given, and otherwise trains word2vec on the `unlabelled` text.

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
        if self.vectors is not None:
            vectors = WordVectors.of(self.vectors)
            if not view(training).flags(vectors.rows.__contains__).any():
                raise NotApplicable(f"no word of this text is among the {vectors.origin}")
            return {"word vectors": vectors}
        text = unlabelled_text(self.unlabelled, training, language, guard)
        skip_gram = self.architecture == "skip-gram"
        settings = Settings(skip_gram, self.dimensions, self.window, self.epochs)
        return {"word vectors": word2vec(view(text.corpus), settings, text.origin("word vectors"))}

    def view(self, language: str) -> View:
        join = self.join_particles
        if join is None:
            join = language == "ru" and self.vectors is None
        return View(language, forms=self.forms, content_only=True, join_particles=join)

    @property
    def space(self) -> WordVectors:
        return self.resources_["word vectors"]

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if hasattr(self.vectors, "save") and "resources_" in state:
            # A gensim object cannot go into a model file, and what was read from it can.
            state["vectors"] = self.space
        return state
