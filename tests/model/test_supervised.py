"""`sample_weight` and `partial_fit`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import PolarityError
from polarity.core.specs import create_from_spec
from polarity.model.scorer import needs_labels
from polarity.testing import sample

LEARNING = [name for name in polarity.available() if needs_labels(polarity.create(name))]
ROWS = st.lists(
    st.tuples(st.lists(st.sampled_from(["b", "c", "d", "not", "."])).map(" ".join), st.booleans())
)


@pytest.mark.parametrize("name", LEARNING)
def test_a_row_of_weight_zero_is_left_out(name, offline, reviews):
    texts, labels = reviews.texts[:120], reviews.labels[:120]
    wrong = np.roll(labels, 1)
    weighted = offline(name).fit(
        X=texts * 2, y=[*wrong, *labels], sample_weight=np.repeat([0, 1], 120)
    )
    expected = offline(name).fit(texts, labels).decision_function(reviews.texts[120:])
    assert np.array_equal(weighted.decision_function(X=reviews.texts[120:]), expected)


@pytest.mark.parametrize("name", [*sorted(set(LEARNING) - {"majority"}), "afinn"])
def test_heavy_rows_outvote_light_ones(name, offline):
    """Each text comes with both labels, and only the weights say which is right."""
    texts, labels = sample(("x", "z"))
    flipped = ["z" if label == "x" else "x" for label in labels]
    model = offline(name, **({"calibrate": True} if name == "afinn" else {}))
    for weights, right in (([1, 0.02], labels), ([0.02, 1], flipped)):
        model.fit(texts * 2, labels + flipped, np.repeat(weights, len(texts)))
        assert model.score(texts, right) > 0.9


@pytest.mark.parametrize("name", ["majority", "nb", "nb:balance=weight", "maxent", "nbsvm"])
def test_a_whole_weight_is_that_many_copies(name, rt_sample):
    weights = np.random.default_rng(0).integers(1, 4, 200)
    train, copies = rt_sample.take(slice(200)), rt_sample.take(np.repeat(np.arange(200), weights))
    weighted = create_from_spec(name).fit(train.texts, train.labels, weights)
    expected = create_from_spec(name).fit(copies.texts, copies.labels)
    scores = [model.decision_function(rt_sample.texts[200:]) for model in (weighted, expected)]
    assert np.allclose(*scores, atol=0.05 if name in ("maxent", "nbsvm") else 1e-9)


def test_neighbours_keep_their_row_numbers_past_a_row_of_weight_zero():
    model = polarity.create("tfidf-knn", k=1).fit(["dull", "fine", "dull"], [0, 1, 0], [0, 1, 1])
    assert model.kneighbors(["dull"], return_distance=False).tolist() == [[2]]


@pytest.mark.parametrize("weights", [[1, 2, 3], [1, -1], [0, 0], [1, np.nan], ["a", "b"]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(PolarityError, match="sample_weight"):
        polarity.create("nb").fit(["a", "b"], [0, 1], weights)


def test_a_plugin_that_ignores_weights_refuses_them():
    class Plain(polarity.PolarityClassifier):
        def learn(self, texts, y):
            pass

    with pytest.raises(PolarityError, match="cannot weigh"):
        Plain().fit(["a", "b"], [0, 1], [1, 2])


@given(ROWS, st.integers(1, 5), st.sampled_from([None, "weight"]))
def test_naive_bayes_in_batches_equals_one_fit(rows, size, balance):
    texts, labels = zip(*rows, ("b", False), ("c d", True), strict=True)
    whole, stream = (polarity.create("nb", ngrams=3, balance=balance) for _ in range(2))
    for start in range(0, len(texts), size):
        stream.partial_fit(texts[start : start + size], labels[start : start + size], [False, True])
    assert np.allclose(stream.predict_proba(texts), whole.fit(texts, labels).predict_proba(texts))


@pytest.mark.parametrize("name", ["pa", "winnow"])
def test_online_learners_in_batches_come_close_to_one_fit(name, rt, tmp_path):
    rows = np.random.default_rng(0).permutation(len(rt))
    train, test = rt.take(rows[:6000]), rt.take(rows[6000:])
    stream = polarity.create(name)
    for start in range(0, 6000, 500):
        batch = train.take(slice(start, start + 500))
        stream.partial_fit(batch.texts, batch.labels).save(tmp_path / "m")
        stream = polarity.load_model(tmp_path / "m")
    whole = polarity.create(name).fit(train.texts, train.labels)
    assert stream.score(test.texts, test.labels) > whole.score(test.texts, test.labels) - 0.04


@pytest.mark.parametrize("name", ["nb", "pa", "winnow"])
def test_a_later_batch_teaches_new_words_and_a_declared_class(name):
    model = polarity.create(name).partial_fit(["plim plim"] * 3, ["a"] * 3, classes=["a", "b", "c"])
    model.partial_fit(["zorp"] * 3 + ["quux"] * 3, [*"bbbccc"])
    assert model.predict(["plim plim", "zorp", "quux"]).tolist() == [*"abc"]
    with pytest.raises(PolarityError, match="not among the classes"):
        model.partial_fit(["more"], ["d"])


def test_what_cannot_go_on_learning_says_why(fixtures):
    with pytest.raises(PolarityError, match="tfidf needs all the rows"):
        polarity.create("nb", weighting="tfidf").partial_fit(["a", "b"], [0, 1])
    old = polarity.load_model(fixtures / "english-format-2" / "nb.polarity")
    with pytest.raises(PolarityError, match=r"release 0\.2\.0"):
        old.partial_fit(["a"], ["negative"])


GERMAN = "Das Zimmer war leider nicht sauber und das Essen war auch nicht gut"
INCREMENTAL = ["nb", "nb-binary", "pa", "winnow"]


@pytest.mark.parametrize("name", INCREMENTAL)
def test_an_empty_batch_changes_nothing(name, reviews):
    model = polarity.create(name).partial_fit([], [], classes=reviews.classes)
    model.partial_fit(reviews.texts, reviews.labels)
    before = model.decision_function(reviews.texts)
    model.partial_fit([], []).partial_fit(np.array([]), np.array([]), sample_weight=[])
    assert np.array_equal(model.decision_function(reviews.texts), before)
    with pytest.raises(PolarityError, match="0 texts"):
        model.partial_fit([], ["positive"])


@pytest.mark.parametrize("name", INCREMENTAL)
def test_a_batch_of_blank_texts_is_taken(name, reviews):
    model = polarity.create(name).partial_fit(["", " "], reviews.classes)
    model.partial_fit(reviews.texts, reviews.labels).partial_fit([""], ["positive"])
    assert model.score(reviews.texts, reviews.labels) > 0.8


@pytest.mark.parametrize("size", [1, 100])
@pytest.mark.parametrize("name", INCREMENTAL)
def test_the_language_follows_most_of_the_rows(name, size, reviews, tmp_path):
    first = polarity.create(name).partial_fit([GERMAN], ["negative"], classes=reviews.classes)
    assert first.language_.code == "de"
    first.save(tmp_path / "m")

    model = polarity.load_model(tmp_path / "m")
    for start in range(0, 3 * size, size):
        batch = reviews.take(slice(start, start + size))
        model.partial_fit(batch.texts, batch.labels)
    model.partial_fit([GERMAN], ["negative"])
    assert model.language_.code == model.features_.view.language.code == "en"


def test_neither_short_texts_nor_a_named_language_change_it(reviews):
    model = polarity.create("nb").partial_fit([GERMAN] * 2, reviews.classes)
    assert model.partial_fit(["ok"] * 9, ["positive"] * 9).language_.code == "de"
    assert model.partial_fit(reviews.texts[:4], reviews.labels[:4]).language_.code == "en"

    named = polarity.create("nb", language="de").partial_fit([GERMAN] * 2, reviews.classes)
    assert named.partial_fit(reviews.texts, reviews.labels).language_.code == "de"
