"""Slow and unreliable plugins, and the behaviour suite's way to any method."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.metrics import f1_score

import polarity

TEMPLATES = """
[Own praise]
positive: The {food|room} was {lovely|superb}
[Own mixed]
negative: The view was {awful|poor|great}
[Own facts]
neutral: We came by {train|bus}
"""


class Oracle(BaseEstimator):
    """Writes down every text that it is asked about, and declines those with a certain word."""

    family = "pretrained"

    def __init__(self, log=None, declines="\0"):
        self.log, self.declines = log, declines

    def fit(self, texts, labels):
        self.classes_ = np.array(["negative", "positive"])
        return self

    def predict(self, texts):
        if self.log:
            with Path(self.log).open("a") as file:
                file.write("".join(f"{text}\n" for text in texts))
        liked = ["great" in text or "lovely" in text or "superb" in text for text in texts]
        labels = self.classes_[np.array(liked, int)].tolist()
        pairs = zip(texts, labels, strict=True)
        return [None if self.declines in text else label for text, label in pairs]

    def predict_proba(self, texts):
        return np.eye(2)[[int(label == "positive") for label in self.predict(texts)]]


def failures(row):
    return {each["name"]: each["failed"] for each in row["behaviour"] if "Own" in each["name"]}


def test_a_plugin_that_needs_no_labels_is_asked_once_for_each_text(reviews, tmp_path):
    data = reviews.take([*range(60), *range(20)])
    methods = {"slow": Oracle(str(tmp_path / "log")), "nb": polarity.create("nb")}
    report = polarity.compare(methods, data, folds=3, seeds=3, jobs=1)
    assert Counter((tmp_path / "log").read_text().splitlines()) == Counter(set(data.texts))
    row = next(row for row in report.results if row["method"] == "slow")
    expected = Oracle().fit([], []).predict(data.texts)
    assert [row["predictions"], *row["further_predictions"]] == [expected] * 3


def test_texts_that_two_test_sets_share_are_asked_once(reviews, tmp_path):
    tests = {"a": reviews.take(slice(200, 260)), "b": reviews.take(slice(220, 240))}
    model = Oracle(str(tmp_path / "log"))
    report = polarity.compare(model, reviews.take(slice(200)), test=tests)
    assert len((tmp_path / "log").read_text().splitlines()) == 60
    assert report.ranked("b")[0]["predictions"] == report.ranked("a")[0]["predictions"][20:40]
    assert report.table()


@pytest.mark.parametrize("family", ["pretrained", "supervised"])
def test_a_declined_text_counts_as_wrong_and_is_reported(reviews, family, tmp_path):
    model = type("Shy", (Oracle,), {"family": family})(declines="monday")
    methods = {"shy": model, "nb": polarity.create("nb")}
    report = polarity.compare(methods, reviews, metric="macro_f1", slices=True, examples=40)
    answers = [label or "none" for label in model.fit([], []).predict(reviews.texts)]
    row = report.results[1]
    assert report.ok and row["declined"] == answers.count("none") > 50
    assert row["accuracy"] == np.mean(reviews.labels == answers)
    expected = f1_score(reviews.labels, answers, labels=reviews.classes, average="macro")
    assert row["macro_f1"] == pytest.approx(expected)
    assert ("auc" in row) == (family == "supervised")

    json.dumps(report.data, allow_nan=False)
    report.save(tmp_path / "r.json")
    loaded = polarity.Report.load(tmp_path / "r.json")
    loaded.save_html(tmp_path / "r.html")
    for shown in (loaded.table(), (tmp_path / "r.html").read_text(encoding="utf-8")):
        assert f"shy declined {row['declined']} of 300 texts" in shown
        assert "shy: declined" in " ".join(shown.split())
    assert loaded.to_dataframe("texts")["shy"].isna().sum() == row["declined"]


def test_a_plugin_that_declines_everything_scores_nothing(reviews):
    report = polarity.compare(Oracle(declines="the"), reviews.take(slice(40)))
    assert report.ok and report.results[0]["accuracy"] == 0


def test_behaviour_of_a_method_a_saved_model_and_a_plugin(reviews_csv, rt_sample, run, save):
    polarity.register("oracle", Oracle)
    polarity.create("afinn").fit(rt_sample.texts, rt_sample.labels).save("saved.polarity")
    methods = ["--methods", "oracle", "saved.polarity", "nb", "tfidf-knn:k=1|3"]
    outputs = ["--json", "r.json", "--html", "r.html"]
    own = save(TEMPLATES, "own.txt")
    code, out, notes = run("bench", reviews_csv, *methods, "--behaviour", own, *outputs)
    assert code == 0, notes
    rows = {row["method"]: row for row in polarity.Report.load("r.json").results}
    for method in ("oracle", "saved.polarity"):
        assert failures(rows[method]) == {"Own praise": 0, "Own mixed": 1 / 3}
    assert all(len(row["behaviour"]) > 2 for row in rows.values())
    assert "CheckList" in run("report", "r.json", "--format", "bibtex")[1]
    assert "Own mixed" in out and 'id="behaviour"' in Path("r.html").read_text(encoding="utf-8")


def test_only_a_method_that_has_neutral_is_tested_for_it(reviews, save):
    facts = [f"We came by {how} on day {day}" for how in ("train", "tram") for day in range(30)]
    data = polarity.Dataset("three", reviews.texts + facts, [*reviews.labels, *["neutral"] * 60])
    methods = {
        "two": Oracle(),
        "afinn": polarity.create("afinn"),
        "one": polarity.create("majority"),
    }
    report = polarity.compare(methods, data, behaviour=save(TEMPLATES, "own.txt"), folds=2)
    rates = {row["method"]: failures(row).get("Own facts") for row in report.results}
    assert rates == {"two": None, "afinn": 0, "one": 1}


def test_other_templates_are_not_answered_from_an_earlier_run(reviews, save):
    for word, failed in [("superb", 0), ("awful", 1)]:
        own = save(f"[Own]\npositive: It was {word}", "own.txt")
        report = polarity.compare("afinn", reviews, behaviour=own, resume=True, folds=2)
        assert failures(report.results[0]) == {"Own": failed}


@pytest.mark.parametrize("family", ["pretrained", "unsupervised"])
def test_a_matrix_asks_once_unless_the_plugin_may_learn_from_the_texts(reviews, tmp_path, family):
    years = np.repeat(["2011-06-01", "2012-06-01", "2013-06-01"], 100)
    data = replace(reviews, dates=years.astype("datetime64[D]"))
    model = type("Slow", (Oracle,), {"family": family})(str(tmp_path / "log"), declines="monday")
    suite = polarity.compare(model, data, matrix=True, jobs=1)
    asked = Counter((tmp_path / "log").read_text().splitlines())
    assert (max(asked.values()) == 1) == (family == "pretrained")
    if family == "pretrained":
        plain = type("Plain", (Oracle,), {"family": "unsupervised"})(declines="monday")
        expected = polarity.compare(plain, data, matrix=True, jobs=1)
        for ours, theirs in zip(suite.reports, expected.reports, strict=True):
            for row, other in zip(ours.results, theirs.results, strict=True):
                assert row["predictions"] == other["predictions"]


class Scored(polarity.PolarityClassifier):
    family = "pretrained"
    probabilistic = True

    def learn(self, texts, y):
        pass

    def class_scores(self, texts):
        return np.array([[0, len(text) / 50 - 1] for text in texts])


def test_scores_are_kept_with_the_answers_of_an_earlier_corpus(reviews):
    corpora = {"part": reviews.take(slice(100)), "same": reviews.take(slice(50)), "all": reviews}
    reports = polarity.compare(Scored(), corpora, jobs=1).reports
    assert reports[1].results[0]["documents_per_second"] is None
    for report, data in zip(reports, corpora.values(), strict=True):
        alone = polarity.compare(Scored(), data, jobs=1).results[0]
        for key in ("predictions", "probabilities", "auc"):
            assert report.results[0][key] == alone[key]


class Chatty(Oracle):
    def predict(self, texts):
        return [label or "I cannot answer that" for label in super().predict(texts)]


def test_a_plugin_that_learns_no_labels_is_matched_by_polarity(reviews):
    coded = polarity.Dataset("coded", reviews.texts, (reviews.labels == "positive") * 1)
    rows = [polarity.compare(Oracle(), data).results[0] for data in (reviews, coded)]
    assert rows[1]["predictions"] == [int(label == "positive") for label in rows[0]["predictions"]]


def test_a_stray_answer_is_declined_and_many_are_an_error(reviews):
    row = polarity.compare(Chatty(declines=reviews.texts[0]), reviews).results[0]
    assert row["declined"] == 1 and "no label" in row["remarks"][0]
    row = polarity.compare(Chatty(declines="monday"), reviews).results[0]
    assert "'I cannot answer that'" in row["reason"] and "give None" in row["reason"]
