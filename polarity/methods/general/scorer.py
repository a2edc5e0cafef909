"""`general`: a model trained on other corpora, so that yours needs no labels."""

import os
from typing import Any, ClassVar

import numpy as np

from polarity.core.parameters import parameters
from polarity.core.storage import read_object
from polarity.errors import NotApplicable, PolarityError
from polarity.labels import require_polarities
from polarity.languages import Language
from polarity.methods.general.model import GENERAL, KNOWS, GeneralModel, ready_made
from polarity.model.scorer import Evidence, Guard, Scorer
from polarity.storable import require
from polarity.text.corpus import Corpus
from polarity.text.kernels.counting import linear_scores

# Where there are several degrees of praise or blame, each further one takes this much more lean.
_DEGREE = 1.1


@parameters
class GeneralScorer(Scorer):
    """A ready-made linear model over n-grams and word lists. Labels are read for their names only.

    `model` is a file from `polarity train --method general`, in place of the English one.
    """

    model: str | os.PathLike | None = None

    family: ClassVar[str] = "pretrained"

    probabilistic = True
    _starts_as_python = True

    def language_of(self, corpus: Corpus) -> Language:
        if self.language == "auto" and not len(corpus):
            return self._chosen().language
        return super().language_of(corpus)

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        model, language = self._chosen(), self.language_of(training)
        if not model.language.covers(language):
            raise NotApplicable(
                f"the general model is for {model.language}, and this text is in {language}; "
                "polarity train --method general makes one for any language"
            )
        if guard and model.has_seen(guard.test):
            raise NotApplicable("these test rows were among the general model's training data")
        return {GENERAL: model}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        places = require_polarities(self.classes_.tolist())
        self.weights_, self.intercepts_ = class_weights(places)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        figures = self.resources_[GENERAL].figures(texts)
        return linear_scores(figures, self.weights_, self.intercepts_)

    def covered(self, texts: Corpus) -> np.ndarray:
        return self.resources_[GENERAL].figures(texts)[:, KNOWS] > 0

    def evidence(self, text: Corpus) -> Evidence | None:
        names, parts = self.resources_[GENERAL].evidence(text)
        parts = parts @ self.weights_
        parts[-1] += self.intercepts_
        return names, parts

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        model = self.resources_[GENERAL]
        return model.index.names, model.weights[: len(model.index)] @ self.weights_

    def check_learned(self) -> None:
        size = len(self.classes_)
        require((self.weights_.shape, self.intercepts_.shape) == ((2, size), (size,)), "weights")

    def reported(self, decisions: np.ndarray, chosen: Any) -> tuple[np.ndarray, Any]:
        """With any number of classes, the log-odds of the highest class against the lowest."""
        if decisions.ndim == 1:
            return super().reported(decisions, chosen)
        lowest, highest = self.weights_[0].argmin(), self.weights_[0].argmax()
        return decisions[:, highest] - decisions[:, lowest], highest

    def _chosen(self) -> GeneralModel:
        return ready_made() if self.model is None else trained_model(self.model)


def trained_model(path: str | os.PathLike) -> GeneralModel:
    saved = read_object(path, scorer_only=True)
    if not isinstance(saved, GeneralScorer):
        raise PolarityError(f"{path} was not made by polarity train --method general")
    return saved.resources_[GENERAL]


def class_weights(places: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """From a lean and a strength to the scores of classes at these places, from -1 to 1."""
    signs = np.sign(places)
    degrees = np.array(
        [
            len({other for other in places if 0 < other / place <= 1}) if place else 0
            for place in places
        ]
    )
    return np.array([signs * degrees, np.abs(signs)]), -_DEGREE * degrees * (degrees - 1) / 2
