from dataclasses import replace

import numpy as np
import pytest

import polarity
from polarity import Dataset, PolarityError, Report


@pytest.fixture(scope="module")
def drifting(rt):
    """Three years of sentences. In the last two, every word is spelled another way."""
    data = rt.take(np.random.default_rng(0).permutation(len(rt))[:6000])
    dates = np.datetime64("2013-01-01") + np.arange(6000) * 1095 // 6000
    respelled = str.maketrans("eao", "340")
    texts = data.texts[:2000] + [text.translate(respelled) for text in data.texts[2000:]]
    return Dataset("drifting", texts, data.labels, dates=dates)


@pytest.fixture(scope="module")
def suite(drifting):
    methods = "nb,majority,embedding-lr:dimensions=10,epochs=2"
    return polarity.compare(methods, drifting, matrix=True, unlabelled="none")


def test_each_row_is_that_periods_time_gap(suite, drifting):
    alone = polarity.compare("nb", drifting, train_period=2014, test_period=[2013, 2015])
    found = {r["test"]: r["accuracy"] for r in suite.reports[1].results if r["method"] == "nb"}
    assert found == {row["test"]: row["accuracy"] for row in alone.results}


def test_a_method_that_learns_the_old_words_ages_more_than_one_that_learns_nothing(suite):
    ageing = {(each["method"], each["against"]): each for each in suite.data["matrix"]["ageing"]}
    later = [r for report in suite.reports[:2] for r in report.results if r["method"] == "nb"]
    changes = [later[1]["ageing"], later[2]["ageing"], later[5]["ageing"]]
    assert ageing["nb", None]["change"] == pytest.approx(np.mean(changes))
    assert ageing["nb", "majority"]["interval"][1] < 0
    assert "majority ages less than nb" in suite.table()


def test_the_remedies(suite):
    found = {
        (each["method"][:2], each["remedy"]): each for each in suite.data["matrix"]["remedies"]
    }
    assert [remedy for method, remedy in found if method == "nb"] == ["none", "all", "recent"]
    assert found["nb", "recent"]["change"] > 0.08
    assert found["nb", "recent"]["p_value"] < 0.01 < found["ma", "recent"]["p_value"]
    assert found["em", "unlabelled"]["score"] != found["em", "none"]["score"]


def test_the_file_gives_the_same_table_and_a_heat_map_for_each_method(suite, tmp_path):
    suite.save(tmp_path / "m.json")
    loaded = Report.load(tmp_path / "m.json")
    assert loaded.table("latex") == suite.table("latex")
    loaded.save_html(tmp_path / "m.html")
    assert (tmp_path / "m.html").read_text(encoding="utf-8").count("<img") == 3


def test_corpora_are_crossed_on_the_classes_that_they_share(reviews, rt_sample):
    stars = np.where(rt_sample.labels == "positive", 5, 1)
    stars[::10] = 3
    suite = polarity.compare("nb", [reviews, replace(rt_sample, labels=stars)], matrix=True)
    frame = suite.to_dataframe().set_index(["train", "test"])["macro_f1"]
    assert frame["reviews", "reviews"] > frame["rt", "reviews"]
    assert frame["rt", "rt"] > frame["reviews", "rt"]
    assert [report.data["tests"]["rt"]["documents"] for report in suite.reports] == [216, 216]
    assert all(not f["near_copies"] for d in suite.documents for f in d["tests"].values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"test_period": [2013]}, "2 to 24 periods"),
        ({"test_period": ["2013..2014", 2014]}, "do not overlap"),
        ({"folds": 3}, "its own splits"),
    ],
)
def test_bad_usage(reviews, options, cause):
    with pytest.raises(PolarityError, match=cause):
        polarity.compare("nb", reviews, matrix=True, **options)
