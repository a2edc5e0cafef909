"""A whole run takes groups of near-copies as its sample, and its metric from the training rows."""

from dataclasses import replace

import numpy as np
import pytest

import polarity
from polarity.bench.plan import ranking_metric

PARTS = ["train"] * 200 + ["test"] * 100


def skewed(reviews, rows):
    """With nine in ten of these rows negative."""
    labels = reviews.labels.copy()
    labels[rows] = np.where(np.arange(300)[rows] % 10, "negative", "positive")
    return replace(reviews, labels=labels, parts=PARTS)


@pytest.mark.parametrize(
    ("rows", "metric"), [(slice(200, 300), "accuracy"), (slice(0, 200), "macro_f1")]
)
def test_only_the_training_rows_choose_the_metric(reviews, rows, metric):
    data = skewed(reviews, rows)
    assert ranking_metric(data) == metric
    assert polarity.compare("majority", data).data["protocol"]["ranked_by"] == metric


def test_the_labels_of_a_test_period_change_no_prediction(reviews):
    later = reviews.dates >= np.datetime64("2014")
    labels = np.where(later & (np.arange(300) % 10 > 0), "negative", reviews.labels)
    periods = {"train_period": 2013, "test_period": 2014}
    usual, shifted = (
        polarity.compare("nb", data, **periods)
        for data in (reviews, replace(reviews, labels=labels))
    )
    assert usual.ranked("2014")[0]["scores"] == shifted.ranked("2014")[0]["scores"]
    assert "read macro F1 beside accuracy" in " ".join(shifted.table().split())


def test_one_burst_in_an_official_test_set_is_no_ageing_and_no_win(reviews):
    burst = [f"RT @fan{n}: nobody warned me about the harbour ferry timetable" for n in range(80)]
    dates = ["2013-06-01"] * 250 + ["2014-06-01"] * 130
    parts = ["train"] * 200 + ["test"] * 180
    labels = [*reviews.labels, *["positive"] * 80]
    data = polarity.Dataset("burst", reviews.texts + burst, labels, dates=dates, parts=parts)
    given = {"right": labels[200:], "unlucky": labels[200:300] + ["negative"] * 80}
    report = polarity.compare(
        "majority", data, train_period=2013, test_period=2014, predictions=given, against="right"
    )
    row = next(row for row in report.ranked("2014") if row["method"] == "unlucky")
    assert row["change"] == pytest.approx(-80 / 130)
    for key in ("change_interval", "ageing_interval", "difference_interval"):
        assert row[key][1] >= 0, key
    assert row["tied_with_best"] and row["difference_p_value"] > 0.05
    assert "130 test texts form 51 groups" in report.table()


def test_rising_words_give_away_no_personal_detail(rt_sample):
    texts = list(rt_sample.texts[:600])
    for row in range(300, 600, 3):
        texts[row] += " Popcorn: 07700 900456, kim@cinemas.example"
    dates = ["2013-01-01"] * 300 + ["2014-01-01"] * 300
    data = polarity.Dataset("signed", texts, rt_sample.labels[:600], dates=dates)
    written = polarity.compare("majority", data, train_period=2013, test_period=2014).to_json()
    assert "popcorn" in written
    assert '"900456"' not in written and "cinemas" not in written


def test_a_name_that_only_the_whole_file_shows_is_neither_quoted_nor_rising(rt_sample):
    texts = list(rt_sample.texts[:600])
    for row in range(300, 600):
        texts[row] += " Thanks to Mr Pence." if row % 3 == 2 else " Popcorn, with Pence there."
    dates = ["2013-01-01"] * 300 + ["2014-01-01"] * 300
    data = polarity.Dataset("signed", texts, rt_sample.labels[:600], dates=dates)

    aged = polarity.compare("majority", data, train_period=2013, test_period=2014).to_json()
    assert "popcorn" in aged and "pence" not in aged
    quoted = polarity.compare("majority", data, folds=2, examples=20).to_json()
    assert "with [name] there" in quoted and "Pence" not in quoted
