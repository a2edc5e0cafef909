"""The methods over word vectors."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polarity


def test_embedding_lr_is_logistic_regression_on_mean_vectors(keyed, rt_sample, content_words):
    texts = content_words(rt_sample.texts)
    means = np.array([np.mean([keyed[word] for word in words], axis=0) for words in texts])
    model = polarity.create("embedding-lr", vectors=keyed, average="plain")
    oracle = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8))
    costs = {"logisticregression__sample_weight": np.full(len(means), model.C)}
    expected = oracle.fit(means, rt_sample.labels, **costs).predict_proba(means)
    assert np.allclose(
        model.fit(rt_sample.texts, rt_sample.labels).predict_proba(rt_sample.texts),
        expected,
        atol=2e-3,
    )


def test_russian_particles_are_joined_by_default(offline):
    model = offline("embedding-lr").fit(["мне не нравится", "мне нравится"], [0, 1])
    assert "не_нравится" in model.space.words
