"""`hybrid` for star ratings."""

from typing import ClassVar

import numpy as np

from polarity.core.parameters import Share, parameters
from polarity.learners.batch import row_products
from polarity.methods.hybrid.model import Hybrid
from polarity.methods.rating.linear import label_distances, rating_scale
from polarity.model.decisions import as_decisions
from polarity.model.supervised import Weightings
from polarity.text.corpus import Corpus


@parameters
class OrdinalHybrid(Hybrid):
    """Chooses the class with the least expected distance from the truth, which is the median."""

    prior_correction: Share = 0.0

    probabilistic = False
    # Those of `hybrid` were chosen for its likeliest class, and not for the median.
    weightings: ClassVar[Weightings] = {}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        self.values_ = rating_scale(self.classes_.tolist())[1]
        super().learn(texts, y)
        # Any shift towards rare classes was asked for, so it stays in the probabilities.
        self.log_costs_ = np.zeros(len(self.classes_))

    def class_scores(self, texts: Corpus) -> np.ndarray:
        chances = self.probabilities_from(as_decisions(super().class_scores(texts)))
        return -row_products(chances, label_distances(self.values_))

    def evidence(self, text: Corpus) -> None:
        return None
