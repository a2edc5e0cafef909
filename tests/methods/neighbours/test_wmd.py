"""Nearest neighbours by Word Mover's Distance."""

import json

import numpy as np
import pytest

import polarity
from polarity.data.corpora.packaged import imdb_training
from polarity.testing import check_method

UNLIMITED = {"max_words": None, "max_references": None}


def test_neighbours_match_gensim(fixtures):
    stored = fixtures / "other-programs" / "gensim-4" / "expected.json"
    expected = json.loads(stored.read_text())["wmd"]
    references, table = expected["references"], np.array(expected["distances"])

    model = polarity.create("wmd-knn", k=9, vectors=expected["vectors"], **UNLIMITED)
    model.fit(references, np.arange(len(references)) % 2)
    distances, nearest = model.kneighbors(expected["queries"])
    assert np.allclose(distances, np.sort(table)[:, :9], atol=1e-6)
    assert np.array_equal(nearest, np.argsort(table.round(9), kind="stable")[:, :9])


def test_long_real_reviews_match_brute_force(offline):
    reviews = imdb_training().take(slice(None, None, 200))
    model = offline("wmd-knn", k=9, **UNLIMITED).fit(reviews.texts[5:], reviews.labels[5:])
    table = model.distances(reviews.texts[:6], reviews.texts[5:])
    assert np.array_equal(
        model.kneighbors(reviews.texts[:6])[1], np.argsort(table, kind="stable")[:, :9]
    )
    assert model.remarks() == []


def test_repeating_a_word_moves_nothing(keyed):
    model = polarity.create("wmd-knn", k=1, vectors=keyed).fit(["", "fine fine", "bad"], [0, 1, 0])
    assert [found.tolist() for found in model.kneighbors(["fine"])] == [[[0]], [[1]]]


def test_an_unknown_word_gets_the_prior(keyed):
    model = polarity.create("wmd-knn", vectors=keyed).fit(["bad", "good", "fine"], [0, 1, 1])
    assert model.predict(["zzqx"]).tolist() == [1]
    assert model.decision_function(["zzqx"])[0] == pytest.approx(1 / 3)
    assert model.coverage(["zzqx", "good"]).tolist() == [False, True]
    assert np.isfinite(model.kneighbors(["zzqx"])[0]).all()


def test_a_tied_vote_goes_to_the_nearest(keyed):
    model = polarity.create("wmd-knn", k=2, vectors=keyed).fit(["bad", "good"], [0, 1])
    assert model.predict(["bad bad good", "good good bad"]).tolist() == [0, 1]


@pytest.mark.parametrize("remove_shared", [False, True])
def test_the_moves_add_up_to_the_distance(keyed, rt_sample, remove_shared):
    model = polarity.create("wmd-knn", k=5, vectors=keyed, remove_shared=remove_shared)
    why = model.fit(rt_sample.texts[1:], rt_sample.labels[1:]).explain(rt_sample.texts[0])
    assert len(why.neighbours) == 5
    for near in why.neighbours:
        assert sum(mass * cost for _, _, mass, cost in near.moves) == pytest.approx(near.distance)
        assert rt_sample.texts[1 + near.index].startswith(near.text)


def test_limits_are_applied_and_shown(keyed, rt_sample):
    limits = {"max_words": 5, "max_references": 100, "balance": "downsample"}
    model = polarity.create("wmd-knn", vectors=keyed, **limits).fit(
        rt_sample.texts, rt_sample.labels
    )
    assert model.remarks() == ["max_words=5", "max_references=100"]
    assert np.diff(model.references_.indptr).max() == 5
    assert np.unique(rt_sample.labels[model.rows_], return_counts=True)[1].tolist() == [50, 50]


def test_keywords_keep_discriminative_words_and_their_neighbours():
    vectors = {"good": [1, 0], "nice": [1, 0.1], "bad": [-1, 0], "poor": [-1, 0.1], "film": [0, 1]}
    model = polarity.create("wmd-knn", vectors=vectors, keywords=2, keyword_neighbours=1)
    model.fit(["good film", "bad film"], [1, 0])
    assert model.coverage(["nice", "poor", "film"]).tolist() == [True, True, False]


def test_the_genetic_search_drops_noisy_dimensions():
    random = np.random.default_rng(0)
    labels = np.arange(120) % 2
    vectors = {f"w{n}x": [label - 0.5, *random.normal(0, 1, 5)] for n, label in enumerate(labels)}
    model = polarity.create("wmd-knn", k=5, vectors=vectors, genetic_budget=60)
    kept = model.fit(list(vectors), labels).dimensions_
    assert kept[0]
    assert kept.sum() <= 3


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("wmd-knn", {"remove_shared": True, "weighting": "tfidf", "architecture": "cbow"}),
        ("wmd-knn", {"keywords": 12, "genetic_budget": 3, "forms": "lemmas"}),
        ("embedding-lr", {"average": "tfidf", "join_particles": True}),
    ],
)
def test_variants_conform(name, option, offline):
    check_method(offline(name, **option))
