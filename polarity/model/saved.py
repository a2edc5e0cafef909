"""A saved model as a row of the benchmark."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polarity.core.parameters import parameters
from polarity.errors import NotApplicable, PolarityError
from polarity.labels import aligned
from polarity.model import estimators, resolve
from polarity.model.base import PolarityClassifier
from polarity.model.decisions import per_class
from polarity.model.scorer import Guard
from polarity.text.corpus import Corpus

_MODEL = "saved model"
# The score of a class that the model lacks.
_NEVER = -1e9


@dataclass
class _Loaded:
    model: PolarityClassifier
    origin: str
    outside_labels = True

    def seen_rows(self, texts: Corpus) -> np.ndarray:
        return self.model.seen_rows(texts)


@parameters
class Saved(PolarityClassifier):
    """Learns nothing. It gives the likeliest of the saved model's classes that the data has too."""

    path: str

    family = "pretrained"

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        model, _ = resolve.named(Path(self.path))
        if not isinstance(model, PolarityClassifier):
            raise PolarityError(f"{self.path} is not a saved classifier")
        if not (model.language_.covers(found := self.language_of(training))):
            raise NotApplicable(f"it is for {model.language_}, and this text is in {found}")
        seen = guard is not None and model.has_seen(guard.test)
        if seen:
            raise NotApplicable("it learnt from these test rows, or borrowed from their source")
        if seen is None:
            raise NotApplicable(
                "it has no record of its training texts, so it may have seen these test rows; "
                "train it again, or give its labels to --predictions"
            )
        origins = estimators.origins(getattr(model, "resources_", {}))
        return {_MODEL: _Loaded(model, "; ".join(["the labels that it was trained on", *origins]))}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        theirs, ours = self._model.classes_.tolist(), self.classes_.tolist()
        meaning = aligned(theirs, ours)
        if len(set(meaning.values())) < 2:
            raise NotApplicable(f"its classes are {theirs[:6]}, and those here are {ours[:6]}")
        self.places_ = np.array([ours.index(meaning[c]) if c in meaning else -1 for c in theirs])
        # Its probabilities would not sum to one over fewer classes, or be right for merged ones.
        self.has_probabilities_ = self._model.probabilistic and (
            sorted(self.places_.tolist()) == list(range(len(ours)))
        )
        if self.has_probabilities_:
            self.log_costs_[self.places_] = self._model.log_costs_

    @property
    def probabilistic(self) -> bool:  # type: ignore[override]
        return getattr(self, "has_probabilities_", False)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        """For each class here, the best score among the model's classes that stand for it."""
        decisions = self._model.decision_function(texts)
        theirs = per_class(decisions) / 2 if decisions.ndim == 1 else decisions
        scores = np.full((len(texts), len(self.classes_)), _NEVER)
        for column, place in enumerate(self.places_):
            if place >= 0:
                scores[:, place] = np.maximum(scores[:, place], theirs[:, column])
        return scores

    def covered(self, texts: Corpus) -> np.ndarray:
        return self._model.coverage(texts)

    @property
    def _model(self) -> PolarityClassifier:
        return self.resources_[_MODEL].model
