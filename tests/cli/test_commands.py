import csv
import io
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import polarity
from polarity.cli import COMMANDS


@pytest.fixture
def model(run, reviews_csv):
    assert run("train", reviews_csv, "--method", "nb:alpha=0.5", "-o", "m.polarity")[0] == 0
    return polarity.load_model("m.polarity")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    "arguments", [["bench", "--list"], *([name, "--help"] for name in COMMANDS)], ids=" ".join
)
def test_help_and_list_load_no_numerical_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "polarity", *arguments],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stdout) > 100) == (0, True)
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bench --methods nbsvn", "Did you mean 'nbsvm'"),
        ("bench --methods nb:alpah=1", "Did you mean 'alpha'"),
        ("bench --methods nb:alpha", "name:key=value"),
        ("bench --methods nb --dataset imbd", "Did you mean 'imdb'"),
        ("bench --methods nb --dataset missing.csv", "missing.csv"),
        ("bench --methods nb --dataset reviews.csv --json reviews.csv", "is an input"),
        ("bench --methods nb --json nowhere/r.json", "does not exist"),
        ("bench --methods nb --jobs 0", "--jobs"),
        ("bench --methods nb --folds many", "--folds"),
        ("bench --plugin missing.py", "does not exist"),
        ("bench --plugin missing_module", "not installed"),
        ("bench --methods wmd-knn --dataset reviews.csv --vectors missing.vec", "missing.vec"),
        ("bench --methods afinn:lexicon=missing.tsv --dataset reviews.csv", "missing.tsv"),
        ("bench --methods nb --train-period 2013 --test-period 2014", "no dates"),
        ("bench --dataset rt rt --predictions a=b", "cannot read b"),
        ("bench --colour", "polarity bench --help"),
        ("predict reviews.csv", "not a polarity model"),
        ("bench --methods nb reviews.csv", "is a file, not a method"),
        ("train reviews.csv --method nb -o -", "name a file"),
        ("report results.json -o table.tex", "see --format"),
        ("lexicon induce reviews.csv -o words.xlsx", "writes TSV"),
        ("benhc", "Did you mean 'bench'"),
        ("train reviews.csv --method nb:alpha=1|2 -o m", "sweep"),
        ("train reviews.csv --method nb -o reviews.csv", "is an input"),
        ("predict nb reviews.csv", "polarity train"),
        ("predict afin reviews.csv", "Did you mean 'afinn'"),
        ("predict reviews.csv reviews.csv", "not a polarity model"),
        ("predict afinn reviews.csv -o reviews.csv", "is an input"),
        ("explain missing.polarity good", "does not exist"),
        ("explain vader", "no feature weights"),
    ],
)
def test_mistakes_get_one_line_and_exit_code_2(run, reviews_csv, arguments, message):
    before = reviews_csv.read_bytes()
    code, out, notes = run(*arguments.split())
    assert (code, out) == (2, "")
    assert notes.splitlines()[-1].startswith("polarity: error: ")
    assert message in notes.splitlines()[-1]
    assert reviews_csv.read_bytes() == before


def test_predict_keeps_columns_and_order(run, model, review_rows):
    rows = rows_of(run("predict", "m.polarity", "reviews.csv")[1])
    texts = [row[0] for row in review_rows]
    assert model.alpha == 0.5
    assert [(r["text"], r["label"], int(r["stars"]), r["date"]) for r in rows] == review_rows
    assert [row["predicted_label"] for row in rows] == model.predict(texts).tolist()
    scores, chances = (
        [float(row[f"predicted_{name}"]) for row in rows] for name in ("score", "probability")
    )
    assert scores == pytest.approx(model.decision_function(texts), abs=1e-6)
    assert chances == pytest.approx(model.predict_proba(texts).max(axis=1), abs=1e-6)


def test_odd_texts_stay_aligned_and_stay_text(run, reviews_csv):
    Path("in.csv").write_text("id,text\n007,NA\n2,\n3,:(\n4,=SUM(A1) is great\n5,5\n")
    rows = rows_of(run("predict", "afinn", "in.csv")[1])
    assert [(row["id"], row["text"], row["label"]) for row in rows] == [
        ("007", "NA", "neutral"),
        ("2", "", ""),
        ("3", ":(", "negative"),
        ("4", "'=SUM(A1) is great", "positive"),
        ("5", "5", "neutral"),
    ]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        pytest.param("o.xlsx", partial(pd.read_excel, engine="openpyxl"), id="o.xlsx"),
        ("o.parquet", pd.read_parquet),
        ("o.json", pd.read_json),
        ("o.csv.gz", pd.read_csv),
    ],
)
def test_output_formats(run, model, reviews, name, read):
    assert run("predict", "m.polarity", "reviews.csv", "-o", name)[0] == 0
    assert read(name)["predicted_label"].tolist() == model.predict(reviews.texts).tolist()


def test_standard_input(spawn):
    done = spawn(
        "predict", "vader", input='{"id": 1, "text": "I love it"}\n{"id": 2, "text": "awful"}\n'
    )
    assert [(r["id"], r["label"]) for r in map(json.loads, done.stdout.splitlines())] == [
        (1, "positive"),
        (2, "negative"),
    ]


def test_a_failed_run_leaves_the_old_output(run, reviews_csv):
    Path("in.jsonl").write_text('{"text": "a good long day"}\n' * 60_000 + '{"text": \n')
    Path("out.csv").write_text("old")
    assert run("predict", "afinn", "in.jsonl", "-o", "out.csv")[0] == 2
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.csv", "reviews.csv"]


def test_an_english_model_is_not_silently_used_on_russian(run, model):
    Path("ru.txt").write_text("очень хороший отель\nмне не понравилось\n", encoding="utf-8")
    code, _, notes = run("predict", "m.polarity", "ru.txt")
    assert (code, "Russian" in notes) == (2, True)
    assert run("predict", "m.polarity", "ru.txt", "--language", "en")[0] == 0


def test_a_closed_pipe_shows_no_traceback(reviews_csv):
    Path("many.txt").write_text("a good day\n" * 100_000)
    command = [sys.executable, "-m", "polarity", "predict", "afinn", "many.txt"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == "polarity: the output was closed early\n"


def test_explain(run, model):
    why = json.loads(run("explain", "m.polarity", "The staff was rude", "--json")[1])
    assert (why["label"], next(iter(why["contributions"]))) == ("negative", "rude")
    assert sum(why["contributions"].values()) == pytest.approx(why["score"])
    assert "NOT_lovely" in run("explain", "afinn", "not lovely \x1b[2J")[1]
    assert "superb" in run("explain", "m.polarity")[1].partition("positive:")[2]


def test_options_may_stand_between_the_arguments(run, model):
    code, _, notes = run("predict", "m.polarity", "-o", "out.csv", "reviews.csv")
    assert (code, notes.split("\n")[0], len(pd.read_csv("out.csv"))) == (0, "text from 'text'", 300)
    assert run("explain", "afinn", "--json", "not", "lovely") == run(
        "explain", "afinn", "not lovely", "--json"
    )
    assert "reviews.csv: 300 texts" in run("bench", "reviews.csv", "--methods", "afinn")[1]


@pytest.mark.parametrize(("fails", "code"), [("True", 2), ("len(texts) > 9", 1)])
def test_a_saved_plugins_fault_is_shown_with_its_line(run, reviews_csv, fails, code):
    Path("late.py").write_text(
        "import polarity\n"
        "@polarity.register('late')\n"
        "class Late(polarity.PolarityClassifier):\n"
        "    def learn(self, texts, y): pass\n"
        f"    def class_scores(self, texts): return [1 / (not {fails})] * len(texts)\n"
    )
    assert run("train", reviews_csv, "--method", "late", "-o", "m", "--plugin", "late.py")[0] == 0
    status, _, notes = run("predict", "m", reviews_csv, "--plugin", "late.py")
    assert (status, notes.endswith("(late.py, line 5)\n")) == (code, True)


def test_a_dash_is_standard_output(run, reviews_csv):
    printed = run("bench", reviews_csv, "--methods", "afinn", "--json", "-")[1]
    assert json.loads(printed)["results"][0]["method"] == "afinn"
    assert len(rows_of(run("predict", "afinn", reviews_csv, "-o", "-")[1])) == 300
    assert "superb\t" in run("lexicon", "induce", reviews_csv, "--by", "labels", "-o", "-")[1]
    assert not Path("-").exists()


def test_a_plugin_that_cannot_be_created_gets_one_line(run, reviews_csv):
    polarity.register("needy", type("Needy", (), {"__init__": lambda self, needed: None}))
    code, _, notes = run("train", reviews_csv, "--method", "needy", "-o", "m")
    assert (code, "creating needy raised TypeError" in notes) == (2, True)
