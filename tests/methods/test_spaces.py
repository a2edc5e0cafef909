"""The methods over word vectors."""

from datetime import date

import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polarity
from polarity.data.packaged import imdb_training
from polarity.guard import Guard
from polarity.methods.background import film_reviews, subjectivity_sentences, unlabelled_text
from polarity.testing import check_method
from polarity.text.corpus import Corpus
from polarity.text.view import View

UNLIMITED = {"max_words": None, "max_references": None}


@pytest.fixture(scope="module")
def keyed(rt_sample):
    words = View(content_only=True)(Corpus.of([*rt_sample.texts, "fine"])).words
    vectors = KeyedVectors(20)
    vectors.add_vectors(
        words, np.random.default_rng(0).normal(0.3, 1, (len(words), 20)).astype("f")
    )
    return vectors


def content_words(texts):
    corpus = View(content_only=True)(Corpus.of(texts))
    return [corpus.tokens(row) for row in range(len(corpus))]


def test_neighbours_of_real_texts_match_gensim(keyed, rt_sample):
    train = rt_sample.take([*range(150), *range(20)])
    queries = rt_sample.texts[145:160]
    model = polarity.create("wmd-knn", k=9, vectors=keyed, **UNLIMITED)
    distances, nearest = model.fit(train.texts, train.labels).kneighbors(queries)
    table = np.array(
        [
            [keyed.wmdistance(q, r) for r in content_words(train.texts)]
            for q in content_words(queries)
        ]
    )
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


def test_embedding_lr_is_logistic_regression_on_mean_vectors(keyed, rt_sample):
    means = np.array([keyed[words].mean(axis=0) for words in content_words(rt_sample.texts)])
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


def test_background_reviews_never_overlap_the_data(rt):
    borrowed = imdb_training().texts[:3]
    mixed = Corpus.of(rt.texts[:500] + borrowed)
    kept = film_reviews(mixed, "en", None)
    assert len(kept.corpus) == 24_997
    assert not set(borrowed) & set(kept.corpus)
    assert film_reviews(Corpus.of(borrowed), "en", None) is None
    assert film_reviews(mixed, "es", None) is None
    assert (
        film_reviews(mixed, "en", Guard(mixed, mixed, ((date(2009, 1, 1), date(2010, 1, 1)),)))
        is None
    )


def test_sentences_cut_from_imdb_rule_it_out():
    sentences = [text.split(". ")[1] for text in imdb_training().texts[:50] if ". " in text]
    assert film_reviews(Corpus.of(sentences), "en", None) is None


def test_the_subjectivity_corpus_is_screened_against_itself(mirror, rt):
    quotes = polarity.load_dataset("subjectivity").texts[:40]
    kept = subjectivity_sentences(Corpus.of(rt.texts + quotes), None)
    assert not set(quotes) & set(kept.corpus)


def test_test_rows_are_taken_out_of_named_unlabelled_text(reviews, reviews_csv):
    corpus = Corpus.of(reviews.texts)
    train, test = corpus.take(range(250)), corpus.take(range(250, 300))
    kept = unlabelled_text(str(reviews_csv), train, "en", Guard(corpus, test))
    assert len(kept.corpus) > 50
    assert not set(kept.corpus) & set(test)


def test_unlabelled_rows_dated_in_a_test_period_are_left_out(tmp_path):
    rows = ["text,date", "an early review,2013-03-01", "a late review,2015-12-31", "undated words,"]
    (tmp_path / "more.csv").write_text("\n".join(rows))
    corpus = Corpus.of(["something else"])
    periods = tuple((date(year, 1, 1), date(year + 1, 1, 1)) for year in (2013, 2015))
    kept = unlabelled_text(str(tmp_path / "more.csv"), corpus, "en", Guard(corpus, corpus, periods))
    assert list(kept.corpus) == ["an early review", "undated words"]
