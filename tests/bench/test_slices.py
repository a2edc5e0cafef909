"""Slices, the user's groups, and the texts that are quoted."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

import polarity
from polarity.bench.diagnosis.slice_scores import SliceScores
from polarity.bench.diagnosis.slices import MOST_GROUPS, Slice, slice_by_kind
from polarity.bench.plan import make_plan
from polarity.bench.predictions import Predictions, Run
from polarity.bench.scoring import score
from polarity.bench.splitting.protocols import choose_protocol
from polarity.languages import english

OTHER = {"negative": "positive", "positive": "negative"}


def wrong_where(data, mask):
    pairs = zip(data.labels.tolist(), mask, strict=True)
    return [OTHER[label] if wrong else label for label, wrong in pairs]


def row_of(report, method):
    return next(row for row in report.results if row["method"] == method)


def test_which_texts_are_in_each_slice(reviews):
    tested = [
        "The room wasn't dirty",
        "The food was lovely, BUT the staff was rude, and we stayed two days",
        "It was a monday",
        "Quixotic zeppelin menu",
        "The bed was great and the view was superb",
        "We came by train and the coffee was awful, and my sister booked it",
    ]
    labels = [*reviews.labels, *["negative", "positive"] * 3]
    parts = ["train"] * 300 + ["test"] * 6
    data = polarity.Dataset("few", reviews.texts + tested, labels, parts=parts, language="en")
    facts = polarity.compare("majority", data, slices=True).data["tests"]["test"]["slices"]
    assert {part["name"]: [row - 300 for row in part["rows"]] for part in facts} == {
        "negation": [0],
        "contrast": [1],
        "no lexicon word": [2, 3],
        "mixed words": [1],
        "many unseen words": [0, 3],
        "short": [0, 2, 3],
        "medium": [4],
        "long": [1, 5],
    }


def test_a_planted_weakness_is_found_and_shown_everywhere(rt_sample, tmp_path):
    has_but = np.array([" but " in text for text in rt_sample.texts])
    noise = np.random.default_rng(0).random((2, len(rt_sample)))
    given = {
        "steady": wrong_where(rt_sample, noise[0] < 0.25),
        "muddled": wrong_where(rt_sample, noise[1] < np.where(has_but, 0.6, 0.2)),
    }
    report = polarity.compare("majority", rt_sample, predictions=given, slices=True, folds=2)
    gaps = [each for each in report.data["slice_differences"] if each["worse"] != "majority"]
    widest = max(gaps, key=lambda each: each["difference"])
    assert (widest["slice"], widest["better"]) == ("contrast", "steady")
    assert "short" not in [each["slice"] for each in gaps]

    part = row_of(report, "muddled")["slices"][1]
    assert part["interval"][0] < part["score"] < part["interval"][1] < 0.6
    cell = "{:.1f} ({:.1f}-{:.1f})".format(*100 * np.array([part["score"], *part["interval"]]))
    report.save(tmp_path / "r.json")
    loaded = polarity.Report.load(tmp_path / "r.json")
    loaded.save_html(tmp_path / "r.html")
    shown = [loaded.table(format) for format in ("plain", "markdown", "latex")]
    for text in [*shown, (tmp_path / "r.html").read_text(encoding="utf-8")]:
        assert cell in text and re.search("steady beats muddled on [^:]*contrast", text)
    rows = {row["method"]: row for row in csv.DictReader(io.StringIO(loaded.table("csv")))}
    assert float(rows["muddled"]["slice contrast"]) == part["score"]
    assert tmp_path / "slices.svg" in loaded.save_figures(tmp_path, "svg")


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_shuffled_answers_seldom_give_a_sentence(rt_sample, metric):
    data = rt_sample.take(slice(600))
    protocol = choose_protocol(data, {}, 2, None, (), 0)
    plan = make_plan(data, {}, protocol, metric=metric)
    slicing, random = slice_by_kind(protocol, english()), np.random.default_rng(0)
    alarms = 0
    for _ in range(40):
        rows = [Predictions(name, {"cv": random.permutation(protocol.y)}) for name in "abc"]
        document = score(plan, Run(rows, None, None, {}, 0, {}), 0)
        SliceScores(plan, rows, slicing.slices).add_to(document)
        alarms += bool(document["slice_differences"])
    assert alarms <= 3


def test_the_lexicon_and_trained_method_that_lead_the_table_are_a_pair(rt_sample):
    data = rt_sample.take(slice(600))
    protocol = choose_protocol(data, {}, 2, None, (), 0)
    plan, y = make_plan(data, {}, protocol), protocol.y
    wrong = {"lexicon": (400, 300), "supervised": (200, 100), "pretrained": (0,)}
    rows = [
        Predictions(f"{family} {n}", {"cv": np.where(np.arange(600) < n, 1 - y, y)}, family=family)
        for family, counts in wrong.items()
        for n in counts
    ]
    document = score(plan, Run(rows, None, None, {}, 0, {}), 0)
    SliceScores(plan, rows, [Slice("all", "", np.ones(600, bool))]).add_to(document)
    pairs = [(each["better"], each["worse"]) for each in document["slice_differences"]]
    assert [pair for pair in pairs if "pretrained 0" not in pair] == [
        ("supervised 100", "lexicon 300")
    ]


def test_a_burst_of_copies_is_one_observation_in_a_slice(reviews):
    texts = reviews.texts + ["I would not send my worst enemy to this airline again"] * 40
    data = polarity.Dataset("burst", texts, [*reviews.labels, *["negative"] * 40])
    given = {"a": data.labels, "b": wrong_where(data, np.arange(340) >= 300)}
    report = polarity.compare("majority", data, predictions=given, slices=True)
    assert not [each for each in report.data["slice_differences"] if each["worse"] == "b"]
    assert row_of(report, "a")["slices"][0]["interval"][0] < 0.25


def test_the_users_groups(reviews):
    shops = np.array(["Acme", " acme ", "Acme", "Bolt", None] * 60, object)
    columns = {"Shop": shops, "branch": np.array([1.0, 2.0, np.nan] * 100), "id": np.arange(300)}
    data = replace(reviews, columns=columns)
    report = polarity.compare("nb", data, by=["shop", "branch"], metric="macro_f1", folds=2)
    row = report.results[0]
    assert [(part["name"], part["texts"]) for part in row["slices"]] == [
        ("Shop: Acme", 180),
        ("Shop: Bolt", 60),
        ("Shop: (blank)", 60),
        ("branch: 1", 100),
        ("branch: 2", 100),
        ("branch: (blank)", 100),
    ]
    bolt = data.labels[3::5], row["predictions"][3::5]
    assert row["slices"][1]["score"] == pytest.approx(f1_score(*bolt, average="macro"))

    many = polarity.compare("majority", data, by="id").results[0]["slices"]
    assert (len(many), many[-1]["texts"]) == (MOST_GROUPS + 1, 300 - MOST_GROUPS)
    with pytest.raises(polarity.PolarityError, match="Did you mean 'branch'"):
        polarity.compare("majority", data, by="brnch")


def test_a_tiny_group_that_is_all_right_has_a_wide_interval(reviews):
    data = replace(reviews, columns={"shop": np.array(["new"] * 4 + ["old"] * 296)})
    given = {"mine": wrong_where(data, np.arange(300) % 5 == 4)}
    report = polarity.compare("majority", data, predictions=given, by="shop", metric="macro_f1")
    old, new = row_of(report, "mine")["slices"]
    assert (new["score"], new["interval"][1]) == (1, 1) and new["interval"][0] < 0.7
    assert old["interval"] == pytest.approx([0.75, 0.84], abs=0.02)


def test_several_corpora_are_each_sliced(rt_sample, reviews, tmp_path):
    suite = polarity.compare("nb", {"films": rt_sample, "hotels": reviews}, slices=True, folds=2)
    (row,) = csv.DictReader(io.StringIO(suite.table("csv")))
    assert float(row["films slice negation"]) == suite.reports[0].results[0]["slices"][0]["score"]
    assert "hotels. Slices" in suite.table()
    assert {"1-slices.svg", "2-slices.svg"} <= {p.name for p in suite.save_figures(tmp_path, "svg")}
    assert suite.to_dataframe("texts").text.tolist() == rt_sample.texts + reviews.texts


def test_a_language_with_no_rules_says_which_slices_it_lacks(rt_sample):
    report = polarity.compare("nb", rt_sample, language="fi", slices=True, behaviour=True, folds=2)
    assert {"short", "long"} <= {part["name"] for part in report.results[0]["slices"]}
    for missing in ("No slice for negation", "No slices by lexicon", "No behaviour tests"):
        assert missing in report.table()


def test_against_lists_the_texts_that_only_one_gets_right(reviews):
    rows = np.arange(300)
    given = {"a": wrong_where(reviews, rows < 20), "b": wrong_where(reviews, (rows - 15) // 7 == 0)}
    report = polarity.compare("majority", reviews, predictions=given, against="b", examples=6)
    pair = report.data["quotes"][0]
    assert (pair["methods"], pair["texts"]) == (["a", "b"], [2, 15])
    only_a = [example["answers"][0] == example["label"] for example in pair["examples"]]
    assert only_a == [True] * 2 + [False] * 4
    assert [example["row"] for example in pair["examples"][:2]] == [20, 21]
    assert reviews.texts[21] in " ".join(report.table().split())


@pytest.mark.parametrize("methods", [["nb", "majority"], ["majority"], ["majority", "afinn"]])
def test_examples_need_no_lexicon_and_are_masked(reviews, methods, tmp_path):
    texts = [f"{text} Write to kim{at}@example.org" for at, text in enumerate(reviews.texts)]
    report = polarity.compare(methods, replace(reviews, texts=texts), examples=3, folds=2)
    report.save_html(tmp_path / "r.html")
    for shown in (report.to_json(), report.table(), (tmp_path / "r.html").read_text("utf-8")):
        assert shown.count("[email]") == 3
        assert "example.org" not in shown


@pytest.mark.parametrize("metric", ["macro_f1", "f1_pn", "macro_recall"])
def test_a_group_that_lacks_a_class_is_scored_on_those_that_it_has(reviews, metric):
    labels = np.array(["positive"] * 100 + ["positive", "neutral"] * 50 + ["negative"] * 100)
    groups = np.repeat(["one", "two", "rest"], 100)
    data = polarity.Dataset("three", reviews.texts, labels, columns={"group": groups})
    given = {"stray": labels.copy(), "other": labels.copy()}
    given["stray"][[0, 1, 2, 100]] = "negative"
    given["other"][[3, 4, 5, 101]] = "neutral", "neutral", "negative", "positive"
    report = polarity.compare(
        "majority", data, predictions=given, by="group", metric=metric, against="other"
    )
    for method, answers in given.items():
        slices = {part["name"]: part for part in row_of(report, method)["slices"]}
        assert slices["group: one"]["score"] == 0.97
        assert slices["group: one"]["interval"] == pytest.approx([0.9155, 0.9897], abs=1e-4)
        counted = ["positive"] if metric == "f1_pn" else ["positive", "neutral"]
        f1 = f1_score(labels[100:200], answers[100:200], labels=counted, average="macro")
        assert slices["group: two"]["score"] == pytest.approx(0.99 if "recall" in metric else f1)
        assert slices["group: two"]["interval"][0] > 0.9
    assert all(gap["worse"] == "majority" for gap in report.data["slice_differences"])
    shown = " ".join(report.table().split())
    assert 'the share that is right: "group: one"' in shown
    assert 'the classes present: "group: two"' in shown


@pytest.mark.parametrize(
    "ascending",
    [["9", "10", "2011"], ["31 Dec 2011", "2 Jan 2012", "1 Feb 2012"], ["2011-12", "2012-01", ""]],
)
def test_numbers_and_dates_are_listed_in_order(reviews, ascending):
    data = replace(reviews, columns={"when": np.repeat(ascending, [100, 50, 150])})
    slices = polarity.compare("majority", data, by="when").results[0]["slices"]
    assert [part["name"] for part in slices] == [f"when: {v or '(blank)'}" for v in ascending]
    assert [part["texts"] for part in slices] == [100, 50, 150]
