"""The floor that every method should beat."""

import numpy as np

from polarity.model.base import PolarityClassifier
from polarity.model.explanation import BIAS
from polarity.model.scorer import Evidence
from polarity.text.corpus import Corpus


class Majority(PolarityClassifier):
    """Gives every text the commonest training label."""

    probabilistic = True
    weighs_rows = True

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.log_prior_ = np.log(np.bincount(y, self.sample_weight_) / self.sample_weight_.sum())

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return np.tile(self.log_prior_, (len(texts), 1))

    def covered(self, texts: Corpus) -> np.ndarray:
        return np.zeros(len(texts), bool)

    def evidence(self, text: Corpus) -> Evidence:
        return [BIAS], self.log_prior_[None]
