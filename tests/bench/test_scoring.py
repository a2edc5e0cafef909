import time

import numpy as np
import pytest

from polarity import Dataset, Report, compare, load_dataset
from polarity.bench.candidates import list_candidates
from polarity.bench.execution.run import run_methods
from polarity.bench.plan import make_plan
from polarity.bench.predictions import Predictions
from polarity.bench.scoring import score
from polarity.bench.splitting.protocols import choose_protocol
from polarity.bench.views.charts import charts


def test_bare_predictions_are_scored_beside_the_methods_that_ran(reviews):
    plan = make_plan(reviews, {}, choose_protocol(reviews, {}, 3, None, (), 0))
    run = run_methods(plan.protocol, list_candidates("majority", "polarity", nested=False), 0)
    answers, spoiled = plan.protocol.y.copy(), plan.protocol.splits[1].tests["cv"]
    answers[spoiled] = 1 - answers[spoiled]
    run.predictions += [
        Predictions("outside", {"cv": answers}),
        Predictions("absent", stopped=("skipped", "no file")),
    ]
    report = Report(score(plan, run, time.perf_counter()))
    outside, majority, absent = report.results
    assert (outside["method"], outside["fold_accuracy"]) == ("outside", [1, 0, 1])
    assert outside["accuracy"] == pytest.approx(1 - len(spoiled) / 300)
    assert (outside["tied_with_best"], majority["tied_with_best"]) == (True, False)
    assert (outside["fit_seconds"], absent["reason"]) == (None, "no file")
    assert "outside *" in report.table()
    assert "speed" not in {chart.section for chart in charts(report.data)}


def test_caveats_are_the_rows_left_out_and_the_tests_in_another_language(reviews_csv, save):
    with reviews_csv.open("a") as file:
        file.write(",positive,5,2013-01-01\n")
    spanish = "la comida de la casa es muy buena y el servicio no lo es"
    test = save(f"text,label\n{spanish},positive\n{spanish},neutral\n,negative\n", "es.csv")
    data, told = load_dataset("reviews.csv").noting("nothing else was left out"), []
    found = compare("majority", data, test=test.name, tell=told.append).data["dataset"]
    assert found["caveats"] == [
        "left out 1 rows: 1 with no text",
        "es.csv: left out 1 rows: 1 with no text",
        "es.csv: left out 1 rows of a class that the training data lacks (neutral)",
        "es.csv is in Spanish, but the models are for English",
    ]
    assert found["notes"] == told + found["caveats"][2:]


def test_the_notes_go_by_keys_and_not_by_wording(reviews, tmp_path):
    data = Dataset("d", reviews.texts * 2, np.tile(reviews.labels, 2))
    report = compare("nb:alpha=1|2", data, folds=2, nested=True)
    assert sum(row["nested"] for row in report.results) == 1
    report.data["protocol"]["description"] = "two halves"
    report.data["dataset"] |= {"notes": ["left out nothing"], "caveats": ["dropped 3 rows"]}
    for number, row in enumerate(report.results):
        row["method"] = f"method {number}"
    report.save(tmp_path / "r.json")
    table = " ".join(Report.load(tmp_path / "r.json").table().split())
    assert "each kept in one fold" in table
    assert "balanced classes; dropped 3 rows." in table
    assert "The nested row chooses" in table
