"""The conformance suite must be able to fail."""

import numpy as np
import pytest

import polarity
from polarity.testing import check_method


class Sound(polarity.PolarityClassifier):
    def learn(self, texts, y):
        self.size_ = len(self.classes_)

    def class_scores(self, texts):
        return np.cos(np.outer(texts.lengths, np.arange(self.size_)))


class ReadsTheBatch(Sound):
    def class_scores(self, texts):
        scores = super().class_scores(texts)
        return scores - scores.mean(axis=0)


class Unseeded(Sound):
    def class_scores(self, texts):
        return np.random.default_rng().random((len(texts), self.size_))


class NotFinite(Sound):
    def class_scores(self, texts):
        return super().class_scores(texts) + np.where(
            texts.lengths[:, None] + np.arange(self.size_), 0, np.inf
        )


class ReturnsPositions(Sound):
    def predict(self, texts):
        return np.zeros(len(texts), int)


class Remembers(Sound):
    def learn(self, texts, y):
        self.fits_ = getattr(self, "fits_", 0) + 1

    def class_scores(self, texts):
        return np.eye(len(self.classes_))[[self.fits_ % 2] * len(texts)]


class WrongEvidence(Sound):
    def evidence(self, text):
        return ["word"], np.arange(self.size_)[None] + 7.0


def test_a_sound_method_passes():
    check_method(Sound)


@pytest.mark.parametrize(
    ("method", "check"),
    [
        (ReadsTheBatch, "batch_does_not_matter"),
        (Unseeded, "results_repeat"),
        (NotFinite, "scores_agree_with_labels"),
        (ReturnsPositions, "one_known_label_per_text"),
        (Remembers, "refitting_forgets"),
        (WrongEvidence, "explains_and_saves"),
    ],
)
def test_each_breach_is_caught(method, check):
    with pytest.raises(AssertionError, match=check):
        check_method(method())


@pytest.mark.parametrize(
    ("scores", "message"), [([1.0], "shape"), ([[1.0, 2.0]], "shape"), ([[0, np.nan, 1]], "NaN")]
)
def test_scores_that_fit_no_class_never_become_labels(scores, message):
    model = Sound().fit(["a", "b", "c"], [1, 2, 3])
    model.class_scores = lambda _: scores
    with pytest.raises(ValueError, match=message):
        model.predict(["a"])
