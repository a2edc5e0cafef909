"""Defaults that a reviewer would check."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

import polarity
from polarity import Corpus, Dataset
from polarity.languages import read_list
from polarity.model.scorer import Guard
from polarity.stats.metrics import Metrics
from polarity.stats.significance import difference_interval
from polarity.text.near_copies import near_copies
from polarity.text.overlap import sketch

FIRST_DAY, DAY = np.datetime64("2013-01-01"), np.timedelta64(1, "D")


def in_bursts(sentences, later_bursts):
    """Each sentence gets a random date in two years. Many come with near-copies on that day."""
    chance, rows = random.Random(0), []
    for text, label in zip(sentences.texts, sentences.labels.tolist(), strict=True):
        day = chance.randrange(730)
        copies = 4 if chance.random() < 0.4 and (day < 365 or later_bursts) else 0
        endings = ["", *(f" tag{chance.randrange(10**6)}" for _ in range(copies))]
        rows += [(text + ending, label, FIRST_DAY + day * DAY) for ending in endings]
    texts, labels, dates = zip(*rows, strict=True)
    return Dataset("bursts", list(texts), np.array(labels), dates=np.array(dates))


def ageing(data, method="svm"):
    report = polarity.compare(method, data, train_period=2013, test_period=2014)
    return report.ranked("2014")[0], report.data["tests"]


@pytest.fixture(scope="module")
def sentences(rt):
    return rt.take(np.random.default_rng(0).permutation(len(rt))[:5000])


@pytest.mark.parametrize("later_bursts", [False, True])
def test_nothing_ages_when_dates_are_random(sentences, later_bursts):
    row, tests = ageing(in_bursts(sentences, later_bursts))
    assert abs(row["change"]) < 0.06
    assert [facts["near_copies"] for facts in tests.values()] == [0, 0]


def test_planted_drift_is_found(sentences):
    data = in_bursts(sentences, True)
    late = data.dates >= np.datetime64("2014-01-01")
    respelled = str.maketrans("eao", "340")
    texts = [
        t.translate(respelled) if moved else t for t, moved in zip(data.texts, late, strict=True)
    ]
    row, _ = ageing(Dataset("drift", texts, data.labels, dates=data.dates))
    assert row["change_interval"][1] < 0


def test_the_reference_rows_follow_the_training_rows(sentences):
    dates = FIRST_DAY + np.arange(730 * 5) // 5 * DAY
    data = Dataset("daily", sentences.texts[: 730 * 5], sentences.labels[: 730 * 5], dates=dates)
    rows = ageing(data, "majority")[1]["2013"]["rows"]
    assert (rows[0], rows[-1]) == (292 * 5, 365 * 5 - 1)


def test_near_copies_share_a_fold_and_every_test_set_reports_them(sentences):
    data = in_bursts(sentences.take(slice(1500)), True)
    plain = polarity.compare("svm", sentences.take(slice(1500))).results[0]["accuracy"]
    report = polarity.compare("svm", data)
    assert report.results[0]["accuracy"] == pytest.approx(plain, abs=0.04)
    copies = data.take([" tag" in text for text in data.texts])
    report = polarity.compare("nb", sentences.take(slice(1500)), test=copies)
    facts = report.data["tests"]["bursts"]
    assert (facts["overlap"], facts["near_copies"]) == pytest.approx((0, 1), abs=0.04)


def test_a_change_that_is_all_class_balance(sentences):
    labels = np.array(["positive"] * 3 + ["negative"] + ["positive"] + ["negative"] * 3)
    labels = np.concatenate([np.tile(labels[:4], 100), np.tile(labels[4:], 100)])
    dates = np.repeat(FIRST_DAY + np.r_[:100, 400:500] * DAY, 4)
    data = Dataset("shift", sentences.texts[:800], labels, dates=dates)
    report = polarity.compare(
        "majority", data, train_period=2013, test_period=2014, metric="accuracy"
    )
    row = report.ranked("2014")[0]
    assert (
        row["change"] == pytest.approx(row["change_from_balance"]) == pytest.approx(-0.5, abs=0.01)
    )


@given(st.integers(0, 10**6))
def test_near_copies_against_the_exact_jaccard_similarity(seed):
    chance = random.Random(seed)
    words = [f"w{chance.randrange(10**9)}" for _ in range(30)]
    edited = [f"x{at}" if chance.random() < (seed % 10) / 10 else w for at, w in enumerate(words)]
    first, second = ({*each, *pairwise(each)} for each in (words, edited))
    similarity = len(first & second) / len(first | second)
    corpus = Corpus.of([" ".join(words), "something else", " ".join(edited)])
    [found] = near_copies(corpus, np.array([2]), np.array([0, 1]))
    assert found == (similarity > 0.55) or abs(similarity - 0.55) < 0.17


def test_outside_labels_do_not_take_the_star(rt_sample):
    report = polarity.compare(["general", "nb"], rt_sample.take(slice(300)), folds=2)
    assert [(r["method"], r["tied_with_best"]) for r in report.results] == [
        ("general", False),
        ("nb", True),
    ]
    assert r"Trained on outside labels" in report.table("latex")
    assert "\n%" not in report.table("latex")


def test_nothing_is_borrowed_from_a_test_sets_source_under_any_name(reviews, mirror):
    imdb = polarity.load_dataset("imdb")
    held = Corpus.of(imdb.take(imdb.parts == "test").texts)
    assert list(map(str, sketch(held)[:3000])) == list(read_list("en", "imdb-test"))
    texts, copy = Corpus.of(reviews.texts), Corpus.of([text.upper() for text in held[::250]])
    model = polarity.create("hybrid", vectors={"good": [1.0]})
    plain, guarded = (set(model.gather(texts, Guard(texts, test))) for test in (texts, copy))
    assert plain - guarded == {"review model", "general model"}
    assert "general model" not in model.gather(texts, Guard(texts, texts, (), ("clothing",)))


def test_overlap_is_found_across_tokenisations():
    train = Dataset("a", ["Polanski's film (a gem) can't fail.", "dull"], np.array([1, 0]))
    texts = ["polanski 's film -lrb- a gem -rrb- ca n't fail .", "a gem", "dull gem"]
    report = polarity.compare("nb", train, test=Dataset("b", texts, np.array([1, 1, 0])))
    row = report.results[0]
    assert report.data["tests"]["b"]["overlap"] == pytest.approx(1 / 3)
    assert row["score_without_overlap"] == pytest.approx(
        f1_score([1, 0], row["predictions"][1:], average="macro")
    )


@pytest.mark.parametrize("examples", [0, 3])
def test_texts_are_quoted_only_on_request(rt_sample, examples):
    report = polarity.compare(["nb", "afinn"], rt_sample, folds=2, examples=examples)
    written = report.to_json()
    assert sum(text[:40] in written for text in rt_sample.texts if len(text) > 40) <= examples
    assert len(report.data["disagreements"]["examples"]) == examples


def test_reversed_labels_are_pointed_out(reviews):
    flipped = Dataset("flipped", reviews.texts, (reviews.labels == "negative").astype(int))
    table = polarity.compare(["afinn", "majority", "nb"], flipped).table()
    assert "\nafinn: well below chance" in table


def test_an_estimators_own_settings_are_kept(reviews):
    model = polarity.create("embedding-lr", unlabelled=None, dimensions=8, epochs=2)
    row = polarity.compare(model, reviews, folds=2, seed=5, unlabelled="rt").results[0]
    assert (row["parameters"]["unlabelled"], row["parameters"]["random_state"]) == (None, 0)


def test_the_seed_reaches_word2vec_and_none_may_be_spelled(reviews):
    models = [
        polarity.create("embedding-lr", unlabelled="none", epochs=2, random_state=s) for s in (0, 1)
    ]
    first, second = (model.fit(reviews.texts, reviews.labels).space.matrix for model in models)
    assert not np.allclose(first, second)


def test_the_language_model_refuses_what_it_cannot_do(reviews):
    with pytest.raises(polarity.PolarityError, match="for pa and winnow"):
        polarity.create("ngram-lm", adapt=True).fit(reviews.texts, reviews.labels)


def test_the_paired_interval_against_the_normal_approximation():
    chance = np.random.default_rng(0)
    truth = chance.integers(3, size=3000)
    first = np.where(chance.random(3000) < 0.3, 0, truth)
    second = np.where(chance.random(3000) < 0.1, 1, first)
    gains = (first == truth) * 1.0 - (second == truth)
    expected = gains.mean() + np.array([-1.96, 1.96]) * gains.std() / np.sqrt(3000)
    found = difference_interval(Metrics([0, 1, 2]), "accuracy", truth, first, second)
    assert found == pytest.approx(expected, abs=0.001)
