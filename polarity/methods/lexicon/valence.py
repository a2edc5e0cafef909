"""Methods that add up valences, and how a sum becomes a class."""

from typing import Any, ClassVar

import numpy as np

from polarity.core.parameters import Share, parameters
from polarity.errors import NotApplicable
from polarity.labels import polarities, require_polarities
from polarity.lexical.lexicon import Valences
from polarity.model.explanation import BIAS
from polarity.model.scorer import Evidence, Scorer
from polarity.storable import require
from polarity.text.corpus import Corpus
from polarity.text.kernels.counting import linear_scores

# Far above the rounding error of a sum and far below any valence.
_TIE_BREAK = 1e-7
_CALIBRATION_STEPS = 201


@parameters
class ValenceScorer(Scorer):
    """Labels a text by its lean: summed valence over summed absolute valence, from -1 to 1.

    A lean within `neutral_band` of zero is neutral, where there is such a class. Labels are read
    for their names only, unless `calibrate` fits the thresholds.
    """

    neutral_band: Share = 0.2
    calibrate: bool = False

    family: ClassVar[str] = "lexicon"

    weighs_rows = True

    @property
    def needs_labels(self) -> bool:
        return self.calibrate

    def valences(self, texts: Corpus) -> Valences:
        raise NotImplementedError

    def sums(self, texts: Corpus) -> np.ndarray:
        """Each text's summed valence and summed absolute valence."""
        found = self.valences(texts)
        rows = np.searchsorted(found.words.offsets, found.starts, side="right") - 1
        parts = (found.values, np.abs(found.values))
        return np.column_stack([np.bincount(rows, part, len(texts)) for part in parts]).astype(
            float
        )

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        if self.calibrate:
            places = polarities(self.classes_.tolist())
            order, thresholds = _calibrated(self.sums(texts), y, self.sample_weight_, places)
        else:
            places = require_polarities(self.classes_.tolist())
            order = np.argsort(places, kind="stable")
            thresholds = _fixed_thresholds(np.sort(places), self.neutral_band)
        # Each threshold passed adds `sum - threshold * mass`, so the best class is the lean's band.
        steps = np.array([np.ones(len(thresholds)), -thresholds])
        self.weights_ = np.zeros((2, len(order)))
        self.weights_[:, order[1:]] = steps.cumsum(axis=1)
        # A text with no evidence has a lean of zero. On a threshold it takes the lower class,
        # because word lists find more praise than blame in any text.
        self.intercepts_ = np.zeros(len(order))
        self.intercepts_[order[np.searchsorted(thresholds, 0.0)]] = _TIE_BREAK

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return linear_scores(self.sums(texts), self.weights_, self.intercepts_)

    def covered(self, texts: Corpus) -> np.ndarray:
        return self.sums(texts)[:, 1] > 0

    def evidence(self, text: Corpus) -> Evidence | None:
        return self.valence_evidence(text)

    def valence_evidence(self, text: Corpus) -> Evidence:
        found = self.valences(text)
        return [*found.names(), BIAS], np.vstack([self.class_parts(found.values), self.intercepts_])

    def class_parts(self, values: np.ndarray) -> np.ndarray:
        """What each valence adds to each class's score."""
        return np.column_stack([values, np.abs(values)]) @ self.weights_

    def require_english(self, training: Corpus, because: str) -> None:
        language = self.language_of(training)
        if not language.is_english:
            raise NotApplicable(f"{because}, and this text is in {language}")

    def check_learned(self) -> None:
        size = len(self.classes_)
        require((self.weights_.shape, self.intercepts_.shape) == ((2, size), (size,)), "weights")

    def reported(self, decisions: np.ndarray, chosen: Any) -> tuple[np.ndarray, Any]:
        """With any number of classes the score is the signed sum, from lowest class to highest."""
        if decisions.ndim == 1:
            return super().reported(decisions, chosen)
        lowest, highest = self.weights_[0].argmin(), self.weights_[0].argmax()
        return (decisions[:, highest] - decisions[:, lowest]) / self.weights_[0, highest], highest


def _fixed_thresholds(places: np.ndarray, band: float) -> np.ndarray:
    thresholds = (places[:-1] + places[1:]) / 2
    beside_neutral = (places[:-1] == 0) | (places[1:] == 0)
    thresholds[beside_neutral] = np.sign(thresholds[beside_neutral]) * max(band, _TIE_BREAK)
    return np.maximum.accumulate(thresholds)


def _calibrated(
    sums: np.ndarray, y: np.ndarray, weights: np.ndarray, places: list[float] | None
) -> tuple[np.ndarray, np.ndarray]:
    """The classes from lowest to highest, and the thresholds with the best training accuracy."""
    leans = sums[:, 0] / np.maximum(sums[:, 1], _TIE_BREAK)
    order = np.argsort(
        places or np.bincount(y, leans * weights) / np.bincount(y, weights), kind="stable"
    )
    # Midway between hundredths, so that no common lean falls on a threshold.
    cuts = np.linspace(-1.005, 1.005, _CALIBRATION_STEPS + 1)
    bands, classes = np.searchsorted(cuts, leans, side="right"), len(order)
    below = np.array([np.bincount(bands, weights * (y == c), len(cuts)).cumsum() for c in order])
    # best[j][i]: the most rows right among classes up to j, if class j ends at cut i.
    best = [below[0]]
    for rank in range(1, classes):
        best.append(np.maximum.accumulate(best[-1] - below[rank]) + below[rank])
    end, chosen = len(cuts) - 1, []
    for rank in range(classes - 1, 0, -1):
        gain = (best[rank - 1] - below[rank])[: end + 1]
        tied = np.flatnonzero(gain == gain.max())
        end = int(tied[len(tied) // 2])
        chosen.append(cuts[end])
    return order, np.array(chosen[::-1])
