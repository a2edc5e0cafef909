"""A saved model, and a tuned one, as rows of the benchmark."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import polarity
from polarity.model.saved import Saved
from polarity.model.tuning import NestedSelection


def test_a_saved_model_keeps_its_scores_under_other_class_names(reviews, tmp_path):
    rows = reviews.take((reviews.labels == "positive") | (np.arange(len(reviews)) % 6 == 1))
    names = np.where(rows.labels == "positive", "good", "poor")
    model = polarity.create("nb", balance="weight").fit(rows.texts, names)
    model.save(tmp_path / "m")

    row = Saved(path=str(tmp_path / "m")).fit(reviews.texts, reviews.labels)
    expected = model.predict_proba(reviews.texts)[:, ::-1]
    assert row.predict_proba(reviews.texts) == pytest.approx(expected)

    wider = Saved(path=str(tmp_path / "m")).fit(
        ["a", "b", "c"], ["negative", "neutral", "positive"]
    )
    assert wider.predict(reviews.texts).tolist() == row.predict(reviews.texts).tolist()
    assert not hasattr(wider, "predict_proba")


class Shy(ClassifierMixin, BaseEstimator):
    """Declines the texts that have a word."""

    def __init__(self, word="the"):
        self.word = word

    def fit(self, texts, labels):
        self.model_ = polarity.create("nb").fit(texts, labels)
        return self

    def predict(self, texts):
        answers = self.model_.predict(texts).astype(object)
        answers[[self.word in text for text in texts]] = None
        return answers


def test_tuning_counts_a_declined_text_as_wrong(reviews):
    candidates = {word: Shy(word) for word in ("the", "monday")}
    model = NestedSelection(candidates=candidates).fit(reviews.texts, reviews.labels)
    assert model.chosen_ == "monday"
    assert model.predict(["a monday", "great"]).tolist() == [None, "positive"]


def test_a_method_that_declines_some_texts_conforms():
    polarity.testing.check_method(Shy("music"))
    with pytest.raises(AssertionError, match="declined every text"):
        polarity.testing.check_method(Shy(""))
