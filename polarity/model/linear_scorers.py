"""The fitted half of the linear methods."""

from typing import Any

import numpy as np

from polarity.model.explanation import BIAS
from polarity.model.ngram_features import NgramFeatures
from polarity.model.scorer import Evidence, Scorer
from polarity.storable import require
from polarity.text.corpus import Corpus


class LinearScorer(Scorer):
    """Scores are `features_` times `weights_`, plus `intercepts_`."""

    features_: Any
    weights_: np.ndarray
    intercepts_: np.ndarray

    def evidence(self, text: Corpus) -> Evidence | None:
        return self.feature_parts(text)

    def feature_parts(self, text: Corpus) -> Evidence:
        row = self.features_.transform(text)
        parts = row.data[:, None] * self.weights_[row.indices]
        return [*self.features_.names(row.indices), BIAS], np.vstack([parts, self.intercepts_])

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        return self.features_.names, self.weights_

    def check_learned(self) -> None:
        require(self.weights_.shape[1:] == self.intercepts_.shape, "weights")


class NgramScorer(LinearScorer):
    features_: NgramFeatures

    _starts_as_python = True

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return self.features_.scores(texts, self.weights_, self.intercepts_)

    def covered(self, texts: Corpus) -> np.ndarray:
        return self.features_.knows(texts)


class ProbabilisticNgramScorer(NgramScorer):
    probabilistic = True
