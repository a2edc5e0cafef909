import csv
import io
import json
import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import polarity
from polarity import Dataset, compare
from polarity.bench.splitting.protocols import choose_protocol


def by_method(report, key="predictions"):
    return {row["method"]: row.get(key) for row in report.results}


def test_predictions_match_scikit_learns_cross_validation(rt_sample):
    outside = make_pipeline(CountVectorizer(), MultinomialNB())
    report = compare(["pa", outside, "majority"], rt_sample, seed=3)
    splits = [
        (s.train, s.tests["cv"]) for s in choose_protocol(rt_sample, {}, None, None, (), 3).splits
    ]
    for name, model in (("pa", polarity.create("pa", random_state=3)), ("Pipeline", outside)):
        expected = cross_val_predict(model, rt_sample.texts, rt_sample.labels, cv=splits)
        assert by_method(report)[name] == expected.tolist()
        assert by_method(report, "accuracy")[name] == np.mean(expected == rt_sample.labels)
    assert [row["tied_with_best"] for row in report.results][::2] == [True, False]
    assert report.results[-1]["method"] == "majority"


def test_the_json_document(reviews, tmp_path):
    compare("nb,afinn", reviews).save(tmp_path / "r.json")
    data = json.loads((tmp_path / "r.json").read_text())
    assert (data["format"], data["dataset"]["name"], data["dataset"]["documents"]) == (
        1,
        "reviews",
        300,
    )
    assert data["signature"]["data"] == reviews.digest
    assert "encoding" in data["shared_seconds"]
    rows = {row["method"]: row for row in data["results"]}
    assert (rows["nb"]["test"], rows["nb"]["status"], rows["afinn"]["family"]) == (
        "cv",
        "ok",
        "lexicon",
    )
    assert rows["nb"]["parameters"]["alpha"] == 1
    assert "AFINN" in rows["afinn"]["learned_from"][0]
    assert np.sum(rows["nb"]["confusion"]) == len(rows["nb"]["predictions"]) == 300
    assert (
        min(rows["nb"][key] for key in ("fit_seconds", "predict_seconds", "f1_pn", "macro_f1")) > 0
    )


def test_a_shuffled_copy_of_the_training_file_overlaps_wholly(reviews):
    report = compare("nb", reviews, test=reviews.take(np.random.default_rng(0).permutation(300)))
    assert "Overlap: 100% of the test texts" in report.table()


def test_duplicates_are_counted_and_cannot_be_memorised(rt_sample):
    random_labels = np.random.default_rng(0).integers(0, 2, 200)
    report = compare(
        "tfidf-knn:k=1", Dataset("d", rt_sample.texts[:200] * 3, np.tile(random_labels, 3))
    )
    assert report.data["checks"]["duplicates"] == 400
    assert report.results[0]["accuracy"] < 0.62


def test_imbalance_ranks_by_macro_f1(rt):
    report = compare("majority,afinn", rt.take(np.r_[:900, -100:0]))
    assert report.results[0]["method"] == "afinn"
    assert report.results[0]["accuracy"] < report.results[1]["accuracy"]
    assert "Ranked by macro F1" in report.table()


def test_a_ranking_by_macro_f1_names_the_methods_that_ignore_class_sizes(rt):
    table = compare(["nb:balance=none", "svm", "pa"], rt.take(np.r_[:200, -30:0])).table()
    assert "\nnb:balance=none: classes are not weighted" in table


def test_a_method_that_cannot_apply_is_a_row(reviews):
    report = compare("nb,afinn", Dataset("d", reviews.texts, np.resize(["joy", "fear"], 300)))
    assert by_method(report, "status") == {"nb": "ok", "afinn": "skipped"}
    assert report.ok
    assert re.search(r"afinn +skipped: the labels \(fear, joy\)", report.table())


def test_a_sweep_gives_the_rows_that_single_runs_give(rt_sample):
    swept = compare("tfidf-knn:k=1|15,forms=words|stems", rt_sample, nested=True)
    predictions = by_method(swept)
    assert (
        by_method(compare("tfidf-knn:k=15,forms=stems", rt_sample)).items() <= predictions.items()
    )
    assert len({tuple(row) for name, row in predictions.items() if "nested" not in name}) == 4
    fit_times = by_method(swept, "fit_seconds")
    assert fit_times["tfidf-knn:k=1,forms=words"] == fit_times["tfidf-knn:k=15,forms=words"]
    [choices] = [row["remarks"] for row in swept.results if "nested" in row["method"]]
    assert all(choice.startswith("chose k=15") for choice in choices)
    assert "optimistic" in swept.table()


def test_the_time_gap_report(rt_sample):
    later = [f"{text} hashtag" for text in rt_sample.texts[900:]]
    labels = np.where(np.arange(1200) < 900, rt_sample.labels, rt_sample.labels[::-1])
    data = Dataset(
        "d",
        rt_sample.texts[:900] + later,
        labels,
        np.repeat(["2013-05-01", "2015-05-01"], [900, 300]),
    )
    report = compare("nb", data, train_period=2013, test_period=[2015])
    same, gap = report.results
    assert (same["test"], gap["test"]) == ("2013", "2015")
    assert gap["change"] == pytest.approx(gap["accuracy"] - same["accuracy"])
    assert gap["change_interval"][0] < gap["change"] < gap["change_interval"][1] < 0
    drift = report.data["tests"]["2015"]
    assert drift["rising_words"][0] == "hashtag"
    assert drift["unseen_words"] > report.data["tests"]["2013"]["unseen_words"] > 0
    assert sum(drift["class_shift"]) == pytest.approx(0)


def test_no_word_of_a_test_period_gets_a_vector(reviews):
    texts = [
        f"{t} newword" if str(d) > "2014" else t
        for t, d in zip(reviews.texts, reviews.dates, strict=True)
    ]
    texts = [
        text if "newword" not in text else "newword " * (1 + row % 9)
        for row, text in enumerate(texts)
    ]
    data = Dataset("d", texts, reviews.labels, reviews.dates)
    report = compare(
        "embedding-lr:unlabelled=none,dimensions=8", data, train_period=2013, test_period=2015
    )
    assert [row["coverage"] for row in report.results] == [1, 0]


def test_the_learning_curve_says_when_the_lexicon_is_beaten(rt):
    report = compare("nb,afinn", rt, folds=2, learning_curve=True)
    curve = {point["labels"]: point["score"] for point in report.data["learning_curve"]}
    assert list(curve) == [25, 50, 100, 200, 400, 800, 1600, 3200, 4265]
    rival = by_method(report, "accuracy")["afinn"]
    needed = int(re.search(r"to beat afinn: nb ([\d,]+)", report.table())[1].replace(",", ""))
    assert curve[needed // 2] <= rival < curve[needed]


@pytest.fixture(scope="module")
def awkward_report(reviews):
    name = "=SUM(A1) <script>&_|\x1b[2J " + "long " * 30
    data = Dataset(name, reviews.texts, np.resize(["negative", "neutral", "positive"], 300))
    return compare(
        {name: polarity.create("nb"), "vader": polarity.create("vader", language="ru")}, data
    )


def test_the_plain_table_fits_100_columns_and_cannot_drive_the_terminal(awkward_report):
    table = awkward_report.table()
    assert max(map(len, table.splitlines())) <= 100
    assert "\x1b" not in table


def test_names_stay_text_in_every_format(awkward_report):
    assert "<script>" not in awkward_report._repr_html_()
    assert r"\<script\>\&\_\|" in awkward_report.table("markdown")
    assert r"\textless{}script\textgreater{}\&\_\textbar{}" in awkward_report.table("latex")
    rows = list(csv.DictReader(io.StringIO(awkward_report.table("csv"))))
    assert rows[0]["method"].startswith("'=SUM")
    assert float(rows[0]["accuracy"]) == awkward_report.results[0]["accuracy"]
    assert (rows[1]["status"], "Russian" in rows[1]["reason"]) == ("skipped", True)
    assert awkward_report.to_dataframe()["status"].tolist() == ["ok", "skipped"]
