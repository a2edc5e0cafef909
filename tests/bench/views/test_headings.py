"""What a report says near its top, and what it keeps out of the method column."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import polarity


@pytest.mark.parametrize("options", [{}, {"matrix": True}])
def test_every_output_starts_with_what_was_read(reviews, options, tmp_path):
    notes = ("read 300 rows: labels from Verdict", "split nothing", "did not use Stars")
    report = polarity.compare("majority", replace(reviews, notes=notes), **options)
    report.save_html(tmp_path / "r.html")
    header = (tmp_path / "r.html").read_text(encoding="utf-8").split("</header>")[0]
    for top in (report.table()[:200], report.table("markdown")[:200], header):
        assert f"{notes[0]}; {notes[2]}" in top
    assert json.dumps([notes[0], notes[2]]) in report.to_json()[:600]


def test_short_names_for_datasets(reviews_csv, run):
    Path("a=b.csv").write_bytes(reviews_csv.read_bytes())
    options = ["--methods", "majority", "--format", "csv"]
    _, out, _ = run("bench", f"hotels={reviews_csv}", "a=b.csv", *options)
    assert out.splitlines()[0] == "method,hotels accuracy,a=b.csv accuracy"
    _, out, _ = run("bench", reviews_csv, "--test", "later=a=b.csv", *options)
    assert out.splitlines()[1].startswith("majority,supervised,later,")


def test_tuning_choices_are_below_the_table(reviews):
    lines = polarity.compare("nb:alpha=1|2", reviews, tune=True, folds=2).table().splitlines()
    (said,) = [line for line in lines if "chose alpha" in line]
    assert said.startswith("nb:alpha=1|2 chose") and "supervised" not in said
