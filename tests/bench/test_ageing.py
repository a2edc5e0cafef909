"""Ageing and its remedies where the truth is known. benchmarks/ageing.py has more draws."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import polarity
from polarity import Dataset, PolarityError
from polarity.data.corpora.catalogue import CATALOGUE

YEARS = (2013, 2014, 2015)
RESPELLED = str.maketrans("eao", "340")


@pytest.fixture(scope="module")
def years(rt):
    """Deals sentences at random among three years."""

    def draw(seed, sizes=(500,) * 3, shares=(0.5,) * 3, retweets=0, drift=False):
        random = np.random.default_rng(seed)
        pools = {c: list(random.permutation(np.flatnonzero(rt.labels == c))) for c in rt.classes}
        rows = []
        for year, size, share in zip(YEARS, sizes, shares, strict=True):
            for number in range(size):
                label = "positive" if random.random() < share else "negative"
                text = rt.texts[pools[label].pop()]
                text = text.translate(RESPELLED) if drift and year > YEARS[0] else text
                day = np.datetime64(f"{year}-01-01") + random.integers(365)
                copies = [f"RT @u{n}: {text}" for n in range(retweets if number < 10 else 0)]
                rows += [(copy, label, day) for copy in [text, *copies]]
        texts, labels, dates = zip(*rows, strict=True)
        return Dataset("years", texts, np.array(labels), dates=dates, language="en")

    return draw


def matrix_of(data, methods="nb", **options):
    return polarity.compare(methods, data, matrix=True, test_period=YEARS, jobs=1, **options)


def excludes_zero(interval):
    return interval[0] > 0 or interval[1] < 0


@pytest.mark.parametrize(
    "scenario",
    [{"retweets": 40}, {"shares": (0.5, 0.3, 0.1)}, {"sizes": (200, 1500, 800)}],
    ids=["bursts", "class balance", "more data"],
)
def test_little_is_found_where_nothing_ages(years, scenario):
    alarms = []
    for seed in range(8):
        suite = matrix_of(years(seed, **scenario), metric="macro_f1")
        matrix = suite.data["matrix"]
        intervals = [suite.reports[0].ranked("2015")[0]["ageing_interval"]]
        intervals += [row["interval"] for row in matrix["ageing"] + matrix["remedies"][1:]]
        alarms.append(list(map(excludes_zero, intervals)))
    assert np.sum(alarms, axis=0).max() <= 2


def test_planted_drift_is_found_among_bursts(years):
    suite = matrix_of(years(0, sizes=(2500, 1500, 1500), retweets=40, drift=True))
    matrix = suite.data["matrix"]
    assert suite.reports[0].ranked("2015")[0]["ageing_interval"][1] < 0
    assert matrix["ageing"][0]["interval"][1] < 0
    _, retrained, recent = matrix["remedies"]
    assert recent["interval"][0] > 0 and recent["change"] > retrained["change"] > 0
    assert "These have aged" in " ".join(suite.table().split())


def test_a_burst_counts_once_in_a_test_set(years):
    quiet, loud = (
        polarity.compare("afinn", years(0, retweets=n), train_period=2013, test_period=2014)
        for n in (0, 40)
    )
    sizes = [report.data["tests"]["2014"]["documents"] for report in (quiet, loud)]
    assert sizes[1] == pytest.approx(sizes[0], abs=45)
    assert "near-copies of other test rows" in " ".join(str(loud).split())


def test_the_matrix_sets_class_balance_apart_as_weighted_rows_would(years):
    suite = matrix_of(years(1, shares=(0.5, 0.3, 0.1)), "afinn", metric="macro_f1")
    raw, balanced = [], []
    for old, new in [(0, 1), (0, 2), (1, 2)]:
        report = suite.reports[old]
        [before], [after] = (report.ranked(str(YEARS[at])) for at in (old, new))
        then, now = (report.data["tests"][str(YEARS[at])]["labels"] for at in (old, new))
        weights = [then.count(label) / now.count(label) for label in now]
        score = f1_score(now, after["predictions"], average="macro", sample_weight=weights)
        balanced.append(score - before["macro_f1"])
        raw.append(after["macro_f1"] - before["macro_f1"])

    [ageing] = suite.data["matrix"]["ageing"]
    assert ageing["change"] == pytest.approx(np.mean(balanced))
    assert ageing["change"] + ageing["from_balance"] == pytest.approx(np.mean(raw))
    assert ageing["from_balance"] < -0.05


def test_the_gain_from_more_rows_is_put_down_to_size(years):
    matrix = matrix_of(years(2, sizes=(200, 3000, 1500))).data["matrix"]
    stale, retrained, _ = matrix["remedies"]
    assert matrix["control_size"] == pytest.approx(200, abs=2)
    assert retrained["from_size"] > 0.08 and retrained["p_value"] > 0.05
    gain = retrained["score"] - stale["score"]
    assert retrained["from_size"] + retrained["change"] == pytest.approx(gain)


def test_a_method_whose_fits_vary_by_luck_gains_nothing_from_recency(years):
    class Erratic:
        """How many texts it gets right hangs on a chance feature of its training rows."""

        def fit(self, texts, labels):
            self.skill = np.random.default_rng(sum(map(len, texts))).random()

        def predict(self, texts):
            draws = np.random.default_rng(0).random(len(texts))
            return np.where(draws < self.skill, [truth[text] for text in texts], "negative")

    alarms = 0
    for seed in range(4):
        data = years(seed, sizes=(100, 100, 1500))
        truth = dict(zip(data.texts, data.labels.tolist(), strict=True))
        remedies = matrix_of(data, Erratic()).data["matrix"]["remedies"]
        alarms += sum(excludes_zero(row["interval"]) for row in remedies[1:])
    assert alarms <= 2


def test_periods_with_other_classes_give_a_table_and_no_verdict(years):
    data = years(3, sizes=(200,) * 3)
    renamed = (data.dates >= np.datetime64("2014-01-01")) & (data.labels == "positive")
    labels = np.where(renamed, "neutral", data.labels)
    suite = matrix_of(Dataset("renamed", data.texts, labels, dates=data.dates))
    assert suite.data["matrix"]["remedies"] == []
    assert "Remedies need two classes" in suite.table()


@pytest.mark.parametrize("options", [{"train_period": 2013, "test_period": 2014}, {"matrix": True}])
def test_an_undated_corpus_points_to_dated_ones(options, mirror):
    with pytest.raises(PolarityError, match="try a dated corpus") as raised:
        polarity.compare("nb", "rt", **options)
    assert "--date-column" not in str(raised.value)
    named = [name for name in CATALOGUE if f" {name}" in str(raised.value)]
    assert "skytrax" in named
    assert all(polarity.load_dataset(name).dates is not None for name in named)
