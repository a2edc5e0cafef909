"""Class weights and tuning: alike for our methods and for plugins, in `compare` and in `train`."""

import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import polarity
from polarity import Dataset, PolarityError
from polarity.bench.candidates import list_candidates, single_candidate
from polarity.bench.document import METRICS
from polarity.bench.weighting import Goal

THREE = ["negative", "neutral", "positive"]
MACRO = Goal("macro_f1", THREE, imbalanced=True)
QUICK_HYBRID = "hybrid:borrow=false,unlabelled=none,dimensions=8,epochs=1"


@pytest.fixture(scope="module")
def skewed(rt):
    """Training and test rows, of which a sixth are positive and a sixth are called neutral."""
    data = rt.take(np.random.default_rng(0).permutation(len(rt))[:3000])
    data = data.take((data.labels == "negative") | (np.arange(len(data)) % 4 == 0))
    labels = np.where(["film" in text for text in data.texts], "neutral", data.labels)
    data = Dataset("skewed", data.texts, labels)
    return data.take(slice(1000)), data.take(slice(1000, None))


def rows_of(report):
    return {row["method"]: row for row in report.results}


def prose(report):
    return " ".join(str(report).split())


class Wrapper(ClassifierMixin, BaseEstimator):
    grid = "C=1|0.1|0.3|3"

    def __init__(self, C=1.0, balance=None):
        self.C, self.balance = C, balance

    def fit(self, texts, labels):
        self.model_ = polarity.create("svm", C=self.C, balance=self.balance).fit(texts, labels)
        return self

    def predict(self, texts):
        return self.model_.predict(texts)


class Plain:
    """It has no `get_params`, and builds its model at once."""

    grid = {"C": [1, 0.1, 0.3, 3]}  # noqa: RUF012

    def __init__(self, C=1.0, class_weight=None):
        self.C, self.class_weight = C, class_weight
        balance = "weight" if class_weight == "balanced" else None
        self.model = polarity.create("svm", C=C, balance=balance)

    def fit(self, texts, labels):
        self.model.fit(texts, labels)

    def predict(self, texts):
        return self.model.predict(texts)


class Forgetful(Plain):
    """It does not even keep its arguments."""

    def __init__(self, C=1.0, balance=False):
        self.model = polarity.create("svm", C=C, balance="weight" if balance is True else None)


def factory(cost=1.0):
    return make_pipeline(polarity.create("svm", C=cost))


factory.grid = "cost=1|0.1|0.3|3"


def test_plugins_that_wrap_svm_give_its_very_answers(skewed):
    train, test = skewed
    targets = {
        "wrapper": Wrapper,
        "instance": Wrapper(),
        "plain": Plain,
        "plain-instance": Plain(),
        "forgetful": Forgetful,
        "factory": factory,
        "pipeline": make_pipeline(polarity.create("svm")),
    }
    for name, target in targets.items():
        polarity.register(name, target)
    methods = ["svm", "svm:balance=none,C=1", *targets, polarity.create("nb"), Plain()]
    rows = rows_of(polarity.compare(methods, train, test=test, tune=True, metric="macro_f1"))

    assert rows["svm"]["macro_f1"] > rows["svm:balance=none,C=1"]["macro_f1"] + 0.03
    for name in targets:
        assert rows[name]["predictions"] == rows["svm"]["predictions"], name
        assert rows[name]["chosen"][0].split("=")[1] == rows["svm"]["chosen"][0].split("=")[1]
    assert rows["plain"]["weighting"] == {"class_weight": "balanced"}
    assert rows["pipeline"]["weighting"] == {"svm__balance": "weight"}
    assert "chosen" in rows["nb"]


def test_a_pipeline_is_weighted_and_tuned_as_scikit_learn_would(skewed):
    train, test = skewed
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
    pipeline.grid = {"linearsvc__C": [1e-4, 0.3]}
    polarity.register("registered", pipeline)
    report = polarity.compare(["registered", pipeline], train, test=test, tune=True)

    oracle = make_pipeline(TfidfVectorizer(), LinearSVC(C=0.3, class_weight="balanced"))
    expected = oracle.fit(train.texts, train.labels).predict(test.texts).tolist()
    assert [row["predictions"] for row in report.results] == [expected, expected]
    assert pipeline.get_params()["linearsvc__class_weight"] is None


def test_a_row_that_got_neither_says_so(skewed):
    methods = {"bare": make_pipeline(TfidfVectorizer(), MultinomialNB()), "ours": Wrapper()}
    report = polarity.compare(methods, skewed[0], folds=2, tune=True)
    assert rows_of(report)["bare"]["weighting"] is None
    for sentence in ("bare: not tuned", "bare: classes are not weighted", "ours: classes are wei"):
        assert sentence in prose(report)
    assert "ours: not tuned" not in prose(report)


@pytest.mark.parametrize(
    ("method", "weighting"),
    [
        ("svm:balance=none", {}),
        ("nb:balance=downsample", {"balance": "downsample"}),
        ("hybrid:prior_correction=0", {}),
        ("hybrid:balance=weight", {"balance": "weight"}),
        ("svm:neutral_cost=2", {"neutral_cost": 2}),
        (polarity.create("svm", balance=0), {}),
        (polarity.create("pa", balance=None), {}),
        (make_pipeline(LinearSVC(class_weight={})), {}),
        (LinearSVC(class_weight={"neutral": 3}), {"class_weight": {"neutral": 3}}),
    ],
    ids=str,
)
def test_the_users_own_weighting_is_kept_and_recorded(method, weighting):
    assert single_candidate(method, MACRO).weighting == weighting


@pytest.mark.parametrize(("default", "expected"), [("none", "weight"), (np.ones(3) / 2, None)])
def test_a_plugins_own_default_is_replaced_only_if_it_means_no_weights(default, expected):
    polarity.register("odd", lambda balance=default: Wrapper(balance=balance))
    [row] = list_candidates("odd", "polarity", False, goal=MACRO)
    assert row.model.balance is default if expected is None else row.model.balance == expected


def test_tuning_keeps_a_value_that_was_given():
    methods = [polarity.create("nb", alpha=7.0), "svm:C=2"]
    given, typed = list_candidates(methods, "polarity", False, True, MACRO)
    assert {model.alpha for model in given.model.candidates.values()} == {7.0}
    assert list(given.model.candidates) == ["ngrams=1", "ngrams=2"]
    assert typed.model.C == 2


@pytest.mark.parametrize("grid", ["cost=1|2", {"C": 3}, "C="])
def test_a_faulty_grid_fails_only_its_row(grid):
    model = Wrapper()
    model.grid = grid
    faulty, sound = list_candidates([model, "svm"], "polarity", False, True, MACRO)
    assert "its grid cannot be used" in faulty.stopped[1] and sound.stopped is None


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1", "f1_pn", "balanced_accuracy"])
def test_every_methods_weightings_can_be_applied(metric):
    for row in list_candidates("all", "polarity", False, goal=Goal(metric, THREE, True)):
        assert set(getattr(row.model, "weightings", ())) <= set(METRICS)
        for name, value in (row.weighting or {}).items():
            assert getattr(row.model, name) == value
        if row.weighting is not None and metric != "accuracy":
            assert row.model.weight_power > 0


def test_balanced_data_under_accuracy_keeps_the_published_forms():
    goal = Goal("accuracy", THREE, imbalanced=False)
    assert single_candidate("nbsvm", goal).weighting == {}
    assert single_candidate("nbsvm", Goal("accuracy", THREE, imbalanced=True)).weighting != {}


def test_hybrids_weighting_follows_the_metric_and_its_record_rebuilds_it(skewed):
    train, test = skewed
    rows = {}
    for metric in ("f1_pn", "macro_recall"):
        [row] = polarity.compare(QUICK_HYBRID, train, test=test, metric=metric).results
        rebuilt = polarity.create("hybrid", **row["parameters"]).fit(train.texts, train.labels)
        assert rebuilt.predict(test.texts).tolist() == row["predictions"]
        rows[metric] = row
    assert rows["f1_pn"]["weighting"] == {"prior_correction": 0.5, "neutral_cost": 0.7}
    assert rows["macro_recall"]["weighting"] == {"prior_correction": 1}
    assert rows["f1_pn"]["predictions"] != rows["macro_recall"]["predictions"]

    [tuned] = list_candidates("hybrid", "polarity", False, True, Goal("f1_pn", THREE, True))
    assert tuned.weighting == {"prior_correction": "tuned", "neutral_cost": 0.7}


def test_partial_weights_are_sample_weights_and_leave_the_probabilities_alone(skewed):
    train, test = skewed
    sizes = {label: np.sum(train.labels == label) for label in THREE}
    weights = np.array([sizes[y] ** -0.5 * (0.7 if y == "neutral" else 1) for y in train.labels])
    ours = polarity.create("maxent", balance=0.5, neutral_cost=0.7).fit(train.texts, train.labels)
    oracle = polarity.create("maxent").fit(train.texts, train.labels, weights / weights.mean())
    decisions = oracle.decision_function(test.texts)
    assert ours.decision_function(test.texts) == pytest.approx(decisions, abs=0.02)

    costs = np.array([weights[train.labels == label][0] for label in THREE])
    expected = oracle.predict_proba(test.texts) / costs
    expected /= expected.sum(axis=1, keepdims=True)
    assert ours.predict_proba(test.texts) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("metric", [None, "accuracy", "f1_pn"])
@pytest.mark.parametrize("method", ["nbsvm", "pa", QUICK_HYBRID])
def test_train_builds_the_model_that_bench_scored(method, metric, skewed, run, tmp_path):
    train, test = skewed
    with Path(source := tmp_path / "train.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("text", "label"), *zip(train.texts, train.labels, strict=True)]
        )
    [row] = polarity.compare(method, source, test=test, metric=metric, seed=3).results

    options = ["--metric", metric] if metric else []
    code, _, notes = run(
        "train", source, "--method", method, "--seed", 3, "-o", tmp_path / "m", *options
    )
    assert code == 0 and "classes are" in notes
    assert polarity.load_model(tmp_path / "m").predict(test.texts).tolist() == row["predictions"]
    in_python = polarity.train(method, source, metric=metric, seed=3)
    assert in_python.predict(test.texts).tolist() == row["predictions"]


def test_train_takes_an_estimator_and_refuses_a_metric_that_does_not_fit(skewed):
    given = make_pipeline(TfidfVectorizer(), LinearSVC())
    assert polarity.train(given, skewed[0])[-1].class_weight == "balanced"
    assert not hasattr(given, "classes_")
    with pytest.raises(PolarityError, match="needs --task rating"):
        polarity.train("nb", skewed[0], metric="mae")
