"""Tuning, seeds, several corpora, saved models, LaTeX and BibTeX."""

import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

import polarity
from polarity import Dataset, PolarityError, Report
from polarity.bench.views import references
from polarity.bench.views.suite_figures import alike
from polarity.core.specs import parse_specs
from polarity.data.corpora.catalogue import CATALOGUE
from polarity.data.corpora.packaged import imdb_training


@pytest.fixture(scope="module")
def official(rt_sample):
    return replace(rt_sample, parts=np.repeat(["train", "dev", "test"], [700, 250, 250]))


def part(data, name):
    return replace(data.take(data.parts == name), parts=None, name=name)


def test_tuning_picks_what_a_plain_loop_over_the_dev_rows_picks(official):
    train, dev, test = (part(official, name) for name in ("train", "dev", "test"))
    models = {
        C: polarity.create("svm", C=float(C)).fit(train.texts, train.labels)
        for C in ("0.001", "0.3", "30")
    }
    best = max(models, key=lambda C: accuracy_score(dev.labels, models[C].predict(dev.texts)))
    for report in (
        polarity.compare("svm:C=0.001|0.3|30", official, tune=True),
        polarity.compare("svm:C=0.001|0.3|30", train, test=test, dev=dev),
    ):
        [row] = report.results
        assert row["chosen"] == [f"C={best}"]
        assert row["predictions"] == models[best].predict(test.texts).tolist()
        assert f"chose C={best}" in report.table("markdown")


def test_the_test_labels_cannot_change_what_is_chosen(official):
    labels = np.where(official.parts == "test", official.labels[::-1], official.labels)
    chosen = [
        [(row["method"], row.get("chosen")) for row in sorted(found, key=lambda r: r["method"])]
        for data in (official, replace(official, labels=labels))
        if (found := polarity.compare("afinn,nb:ngrams=2,tfidf-knn", data, tune=True).results)
    ]
    assert chosen[0] == chosen[1]
    assert [re.sub("=.*", "", c[0]) if c else c for _, c in chosen[0]] == [None, "alpha", "k"]


def test_test_rows_are_no_dev_set(official):
    with pytest.raises(PolarityError, match="not test rows"):
        polarity.compare("nb", official, dev=part(official, "test"))


@pytest.mark.parametrize("name", polarity.available())
def test_every_grid_is_valid(name):
    [spec] = parse_specs([f"{name}:{polarity.create(name).grid}"])
    assert len({repr(variant.create()) for variant in spec.variants()}) == len(spec.variants())


def test_seeds_give_the_mean_and_deviation_of_separate_runs(rt_sample):
    options = {"folds": 3, "metric": "macro_f1"}
    runs = [polarity.compare("pa", rt_sample, seed=s, **options).results[0] for s in (4, 5, 6)]
    report = polarity.compare("pa", rt_sample, seed=4, seeds=3, **options)
    [row], scores = report.results, [each["macro_f1"] for each in runs]
    assert row["macro_f1"] == pytest.approx(np.mean(scores))
    assert row["deviation"]["macro_f1"] == pytest.approx(np.std(scores, ddof=1))
    assert np.std(scores) > 0
    assert [row["predictions"], *row["further_predictions"]] == [r["predictions"] for r in runs]
    assert f"{100 * np.mean(scores):.1f} ± " in report.table()


@pytest.fixture(scope="module")
def suite(reviews, official):
    odd = replace(reviews, name="a_b & 100% {x} #1")
    return polarity.compare("majority,nb,general", [odd, official], seeds=2, tune=True)


def test_several_corpora_give_mean_ranks_and_survive_a_file(suite, tmp_path, run):
    places = [[row["method"] for row in report.ranked()] for report in suite.reports]
    assert suite.data["ranks"]["mean"] == {
        method: np.mean([each.index(method) + 1 for each in places]) for method in places[0]
    }
    suite.save(tmp_path / "s.json")
    assert Report.load(tmp_path / "s.json").table() == suite.table()
    assert run("report", tmp_path / "s.json", "--figures", tmp_path)[0] == 0
    assert "majority (3.00)" in (tmp_path / "critical-difference.svg").read_text(encoding="utf-8")
    assert len(suite.to_dataframe()) == 6


def test_the_bars_of_the_diagram():
    assert alike([1.0, 1.5, 2.4, 2.6, 5.0], 1.2) == [(0, 1), (1, 3)]


def test_latex_compiles(suite, tmp_path):
    table = suite.table("latex") + "\n" + suite.reports[0].table("latex")
    assert all(mark in table for mark in (r"\toprule", r"\textbf{", r"\caption{", r"$\pm$"))
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex with booktabs")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "p.tex").write_text(f"{start}\n{table}\n\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "p"], cwd=tmp_path, check=True, input=b"")


def test_bibtex_lists_what_was_used_and_no_more(official):
    found = polarity.compare("nbsvm,vader", official).table("bibtex")
    assert set(re.findall(r"^@\w+\{(\w+),", found, re.MULTILINE)) == {
        *("pang2005", "wang2012", "hutto2014", "wilson1927", "mcnemar1947", "holm1979")
    }


def test_each_credit_of_the_catalogue_finds_its_entry_or_is_named():
    entries = Path(references.__file__).with_suffix(".bib").read_text().strip().split("\n\n")
    credits = {credit for entry in CATALOGUE.values() for credit in entry.citation.split("; ")}
    missing = {c.split()[0] for c in credits if not any(references._cites(c, e) for e in entries)}
    sources_of_umsab = {"Benamara", "Cieliebak", "Barbieri", "Brum", "Díaz"}
    assert missing == {"Skytrax", "Brooks", "Figure", *sources_of_umsab}
    keys = {key for named in references._METHODS.values() for key in named.split()}
    assert keys <= {re.split("[{,]", entry)[1] for entry in entries}


def test_a_saved_model_is_a_row_unless_it_has_seen_the_test_rows(rt_sample, save, run, tmp_path):
    lines = [f"{y}\t{text}" for y, text in zip(rt_sample.labels, rt_sample.texts, strict=True)]
    old, model = save("label\ttext\n" + "\n".join(lines[:800]), "old.tsv"), tmp_path / "m.polarity"
    code, _, notes = run("train", old, "--method", "nb", "-o", model)
    assert (code, "on 160 rows, by a copy that was trained on 640" in notes) == (0, True)
    assert 58 < float(re.search(r"held-out .* accuracy ([\d.]+)", notes)[1]) < 80

    new = rt_sample.take(slice(800, None))
    new = Dataset("new", new.texts, (new.labels == "positive").astype(int))
    [row] = polarity.compare(model, new).results
    expected = polarity.load_model(model).predict(new.texts) == "positive"
    assert (row["predictions"], row["outside_labels"]) == (expected.astype(int).tolist(), True)
    [row] = polarity.compare(model, rt_sample.take(slice(700, 900))).results
    assert (row["status"], "learnt from these test rows" in row["reason"]) == ("skipped", True)


def test_a_few_learnt_test_rows_are_counted_and_left_out_of_a_second_score(rt, tmp_path):
    data, path = rt.take(np.random.default_rng(0).permutation(len(rt))), tmp_path / "m.polarity"
    # With the reviews, it has far more hashes than texts.
    reviews, old, test = imdb_training(), data.take(slice(30)), data.take(slice(1000))
    texts, labels = old.texts + reviews.texts[::10], [*old.labels, *reviews.labels[::10]]
    model = polarity.create("svm").fit(texts, labels)
    model.save(path)
    report = polarity.compare([path, "nb"], test)
    rows = {row["family"]: row for row in report.results}
    learnt = (np.arange(1000) < 30) & [len(re.findall(r"\w+", text)) >= 5 for text in test.texts]
    right = model.predict(test.texts) == test.labels
    assert rows["pretrained"]["seen_texts"] == learnt.sum() > 25
    assert rows["pretrained"]["score_without_overlap"] == pytest.approx(right[~learnt].mean())
    assert "seen_texts" not in rows["supervised"]
    said = " ".join(str(report).split())
    assert f"has learnt {learnt.sum()} of the test texts" in said and "Overlap:" not in said


def test_borrowed_reviews_count_as_learnt_only_for_a_saved_hybrid(reviews, rt_sample, tmp_path):
    polarity.create("hybrid").fit(reviews.texts, reviews.labels).save(tmp_path / "m.polarity")
    borrowed, new = imdb_training().take(slice(None, None, 5000)), rt_sample.take(slice(600))
    mixed = Dataset("mixed", new.texts + borrowed.texts, np.append(new.labels, borrowed.labels))
    saved, trained = (
        polarity.compare(method, mixed, folds=2).results[0]
        for method in (tmp_path / "m.polarity", "hybrid")
    )
    general = polarity.compare("general", mixed).results[0]
    assert saved["seen_texts"] == len(borrowed)
    assert trained.get("seen_texts") == general.get("seen_texts")


def reason_to_skip(model, data, tmp_path):
    model.save(tmp_path / "m.polarity")
    return polarity.compare(tmp_path / "m.polarity", data).results[0].get("reason")


@pytest.mark.parametrize("way", ["fit", "batches", "refit"])
def test_a_model_saved_from_python_knows_its_training_texts(rt_sample, tmp_path, way):
    first, second, new = (rt_sample.take(slice(at, at + 400)) for at in (0, 400, 800))
    model = polarity.create("nb", ignore=["film"])
    if way == "batches":
        model.partial_fit(first.texts, first.labels).save(tmp_path / "half.polarity")
        model = polarity.load_model(tmp_path / "half.polarity")
        model.partial_fit(second.texts, second.labels)
    else:
        if way == "refit":
            model.fit(new.texts, new.labels).save(tmp_path / "earlier.polarity")
        model.fit(first.texts + second.texts, [*first.labels, *second.labels])
    for seen in (first, second):
        assert "learnt from these test rows" in reason_to_skip(model, seen, tmp_path)
    assert reason_to_skip(model, new, tmp_path) is None


def test_very_short_texts_count_as_seen_only_if_nearly_all_are(tmp_path):
    things = list(map("".join, product("bcdfghjklm", "aeiou", ["x", "mp", "nk", "sh"])))
    texts = [f"{word} {thing}" for thing in things for word in ("good", "bad")]
    data = Dataset("short", texts, np.array(["positive", "negative"] * len(things)))
    model = polarity.create("nb").fit(texts[:250], data.labels[:250])
    assert reason_to_skip(model, data.take(slice(200)), tmp_path)
    assert reason_to_skip(model, data.take(slice(150, None)), tmp_path) is None


def test_a_model_with_no_record_of_its_texts_is_not_scored(fixtures, rt_sample):
    old = fixtures / "models-format-1"
    rows = polarity.compare([old / "nb.polarity", old / "afinn.polarity"], rt_sample).results
    assert [row["status"] for row in rows] == ["ok", "skipped"]
    assert "no record of its training texts" in rows[1]["reason"]


def test_a_saved_hybrid_is_not_tested_on_what_it_borrowed_from(reviews, rt_sample, tmp_path):
    model = polarity.create("hybrid").fit(reviews.texts, reviews.labels)
    borrowed = imdb_training().take(slice(None, None, 250))
    assert "borrowed from their source" in reason_to_skip(model, borrowed, tmp_path)
    [row] = polarity.compare(tmp_path / "m.polarity", rt_sample).results
    assert row["status"] == "ok" and "IMDB" in " ".join(row["learned_from"])
