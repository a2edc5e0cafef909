"""What every built-in method must do."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import polarity
from polarity.core import registry
from polarity.testing import check_method, sample

ALL = polarity.available()
POLARITY = [name for name in ALL if "polarity" in registry.entry(name).tasks]
LEARNING = [n for n in POLARITY if registry.entry(n).family == "supervised" and n != "majority"]


@pytest.mark.parametrize("name", ALL)
def test_conformance(name, offline):
    check_method(offline(name))


@pytest.mark.parametrize("name", LEARNING)
def test_shuffled_labels_give_chance_and_real_ones_do_not(name, offline, rt):
    rows = np.random.default_rng(0).permutation(len(rt))
    train, test = rt.take(rows[:2500]), rt.take(rows[2500:3500])
    # A lexicon feature would be right or wrong on all texts at once, by the luck of its sign.
    model = offline(name, **({"lexicon": None} if name == "hybrid" else {}))
    shuffled = np.random.default_rng(1).permutation(train.labels)
    assert abs(model.fit(train.texts, shuffled).score(test.texts, test.labels) - 0.5) < 0.055
    if name not in ("embedding-lr", "wmd-knn"):
        assert model.fit(train.texts, train.labels).score(test.texts, test.labels) > 0.62


@pytest.mark.parametrize("name", LEARNING)
def test_labels_that_are_not_polarity(name, offline):
    texts, labels = sample(("anger", "joy", "calm"))
    assert offline(name).fit(texts, labels).score(texts, labels) > 0.9


@pytest.mark.parametrize("name", LEARNING)
@pytest.mark.parametrize("balance", ["weight", "downsample"])
def test_balancing_finds_more_of_a_rare_class(name, balance, offline, rt):
    negative, positive = (np.flatnonzero(rt.labels == label) for label in rt.classes)
    train, rare = rt.take([*negative[:100], *positive[:900]]), rt.take(negative[-300:])
    plain, balanced = (
        offline(name, balance=setting).fit(train.texts, train.labels).score(rare.texts, rare.labels)
        for setting in (None, balance)
    )
    assert balanced > plain


@pytest.mark.parametrize("name", POLARITY)
@pytest.mark.parametrize("texts", [["good", "bad"], ["good", "bad", "", "good"], [":)", "!"]])
def test_the_smallest_training_sets(name, texts, offline):
    model = offline(name).fit(texts, [1, 0, 0, 1][: len(texts)])
    assert set(model.predict(["good", "", "zzqx"])) <= {0, 1}
    assert len(model.predict([])) == 0


def test_hybrid_fits_a_few_repeated_rows():
    texts = ["dobry hotel", "zły obiad", "miły pokój", "brudna woda"] * 3
    labels = ["positive", "negative"] * 6
    assert polarity.create("hybrid", language="pl").fit(texts, labels).score(texts, labels) == 1


@pytest.mark.parametrize("name", ALL)
def test_probabilities_exist_only_where_they_are_real(name):
    real = {"majority", "nb", "nb-binary", "maxent", "embedding-lr", "hybrid", "general"}
    real |= {"encoder-lr", "transformer"}
    assert hasattr(polarity.create(name), "predict_proba") == (name in real)


@pytest.mark.parametrize("name", ["maxent", "hybrid"])
def test_probabilities_stay_calibrated_when_rare_classes_are_favoured(name, offline, rt):
    rows = np.random.default_rng(0).permutation(np.r_[:4000, -800:0])
    train, test = rt.take(rows[:3000]), rt.take(rows[3000:])
    model = offline(name, balance="downsample").fit(train.texts, train.labels)
    share = np.mean(test.labels == model.classes_[0])
    assert model.predict_proba(test.texts)[:, 0].mean() == pytest.approx(share, abs=0.08)


def test_grid_search_over_a_pipeline(rt_sample):
    pipeline = make_pipeline(FunctionTransformer(), polarity.create("nb"))
    search = GridSearchCV(pipeline, {"naivebayes__alpha": [1e-9, 1.0]}, cv=3)
    assert search.fit(rt_sample.texts, rt_sample.labels).best_params_ == {"naivebayes__alpha": 1.0}


@pytest.mark.parametrize("labels", [[1, "x"], [(0, 1), (1, 0)], [0.5, 2.5]])
def test_labels_keep_their_type(labels):
    assert polarity.create("nb").fit(["a", "b"], labels).predict(["a", "b"]).tolist() == labels


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([1, 1], "only one class"),
        ([1, None], "missing"),
        ([1.0, np.nan], "missing"),
        ([1], "2 texts"),
        (None, "needs labels"),
    ],
)
def test_bad_labels_name_the_cause(labels, cause):
    with pytest.raises(polarity.PolarityError, match=cause):
        polarity.create("nb").fit(["a", "b"], labels)


@pytest.mark.parametrize("name", ["nb", "pa", "svm", "tfidf-knn"])
def test_memory_follows_the_text_when_every_word_is_new(name):
    import tracemalloc

    texts = [" ".join(f"w{row}x{n}" for n in range(10)) for row in range(10_000)]
    polarity.create(name).fit(*sample()).predict(["warm"])
    tracemalloc.start()
    try:
        polarity.create(name).fit(texts, np.arange(10_000) % 2).predict(texts[:1000])
        # A dense table of rows by words would take 8 GB.
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", LEARNING)
@pytest.mark.parametrize(
    ("things", "good", "bad"),
    [
        (["房间", "早餐", "服务", "位置"], ["很干净", "非常好"], ["太脏了", "特别差"]),
        (
            ["部屋", "朝食", "接客", "風呂"],
            ["は最高でした", "が良かった"],
            ["は最悪です", "が汚い"],
        ),
        (["ห้องพัก", "อาหาร", "บริการ", "เตียง"], ["สะอาดมาก", "ดีเยี่ยม"], ["สกปรก", "แย่ที่สุด"]),
    ],
    ids=["zh", "ja", "th"],
)
def test_text_with_no_spaces(name, things, good, bad, offline):
    rows = [(a + b + word, word in good) for word in good + bad for a in things for b in things]
    train, test = (
        [row for row in rows if row[0].startswith(things[0]) == held] for held in (False, True)
    )
    model = offline(name)
    assert model.fit(*zip(*train, strict=True)).score(*zip(*test, strict=True)) >= 0.75
