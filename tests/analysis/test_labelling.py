import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import polarity


@pytest.fixture
def drawn(flights, tmp_path, run):
    """Draws a sheet from a file with no labels, and fills it in."""
    frame = flights(size=600)
    frame.drop(columns="label").to_csv(tmp_path / "all.csv", index=False)

    def draw(name, *options):
        assert (
            run("sample", tmp_path / "all.csv", "-n", 80, "-o", tmp_path / name, *options)[0] == 0
        )
        excel = name.endswith(".xlsx")
        sheet = (partial(pd.read_excel, engine="calamine") if excel else pd.read_csv)(
            tmp_path / name
        )
        sheet["label"] = frame.label[sheet.source_row - 1].tolist()
        (sheet.to_excel if excel else sheet.to_csv)(tmp_path / name, index=False)
        return sheet

    return draw


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_a_filled_sheet_goes_back_into_summary_and_train(drawn, tmp_path, run, name):
    sheet = drawn(name)
    assert sheet.sampled_for.value_counts().tolist() == [40, 40]
    for given in ([tmp_path / name], [tmp_path / "all.csv", "--labels", tmp_path / name]):
        data = json.loads(run("summary", *given, "--by", "airline", "--json", "-")[1])
        assert (data["overall"]["texts"], data["overall"]["labelled"]) == (600, 40)
    assert run("train", tmp_path / name, "--method", "nb", "-o", tmp_path / "m.polarity")[0] == 0
    assert polarity.load_model(tmp_path / "m.polarity").predict(["Awful"]) == ["negative"]


def test_rows_for_training_enter_no_estimate(drawn, tmp_path):
    sheet = drawn("sheet.csv", "--for", "training")
    sheet.rename(columns=lambda name: name.replace("_", " ").title()).to_csv(tmp_path / "sheet.csv")
    data = polarity.summarise(tmp_path / "sheet.csv").data
    assert (data["corrected"], data["overall"]["labelled"]) == (False, 0)


def test_a_sheet_still_fits_when_its_file_is_sorted_or_its_rows_are(drawn, tmp_path):
    sheet = drawn("sheet.csv")
    before = polarity.summarise(tmp_path / "sheet.csv").data["overall"]["shares"]
    sheet.sort_values("text").to_csv(tmp_path / "sheet.csv", index=False, sep=";")
    pd.read_csv(tmp_path / "all.csv").sort_values("text").to_csv(tmp_path / "all.csv", index=False)
    after = polarity.summarise(tmp_path / "sheet.csv").data["overall"]["shares"]
    assert after == pytest.approx(before, abs=0.002)


def test_a_second_sheet_repeats_no_row_and_none_is_overwritten(drawn, tmp_path, run):
    first = drawn("first.csv")
    second = drawn("second.csv", "--labels", tmp_path / "first.csv")
    assert not set(first.source_row) & set(second.source_row)
    code, _, notes = run("sample", tmp_path / "all.csv", "-o", tmp_path / "first.csv")
    assert code and "may hold labels" in notes


def test_once_there_are_labels_the_rows_for_training_are_the_hard_ones(rt_sample):
    frame = pd.DataFrame(
        {"text": rt_sample.texts, "label": [*rt_sample.labels[:200], *[None] * 1000]}
    )
    general = polarity.load_model("general", classes=2)
    sureness = {
        purpose: general.predict_proba(polarity.sample(frame, 100, purpose=purpose).text).max(
            axis=1
        )
        for purpose in ("estimating", "training")
    }
    assert sureness["training"].mean() < sureness["estimating"].mean() - 0.1


def test_a_first_sheet_finds_the_rare_class(flights):
    frame = flights(lambda *_: 0.1)
    sheet = polarity.sample(frame, 60, purpose="training", label_column="none")
    assert np.mean(frame.label[sheet.source_row - 1] == "negative") > 0.25


def test_audit_lists_planted_mistakes_with_their_other_columns(flights, tmp_path, run):
    frame = flights(size=400)
    truth, wrong = frame.label.copy(), list(range(0, 400, 20))
    frame.loc[wrong, "label"] = truth[wrong].map({"negative": "positive", "positive": "negative"})
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert run("audit", tmp_path / "a.csv", "-o", tmp_path / "b.csv")[0] == 0
    listed = pd.read_csv(tmp_path / "b.csv")
    assert sorted(listed.row - 1) == wrong
    assert listed.suggested.tolist() == truth[listed.row - 1].tolist()
    assert listed.airline.tolist() == frame.airline[listed.row - 1].tolist()


def test_a_sheet_of_release_0_3_still_leads_back_to_its_file(fixtures):
    overall = polarity.summarise(fixtures / "sample-0.3.0" / "sheet.csv").data["overall"]
    assert (overall["texts"], overall["labelled"]) == (100, 25)
    low, high = overall["intervals"]["negative"]
    assert low < 0.5 < high


def test_labels_that_were_not_picked_at_random_correct_nothing(rt):
    frame = rt.to_dataframe().sample(2000, random_state=0)
    picked = np.random.default_rng(0).random(2000) < np.where(frame.label == "negative", 0.3, 0.03)
    partly = frame.assign(label=frame.label.where(picked))
    data = polarity.summarise(partly, classes=2).data
    assert not data["corrected"] and "not picked at random" in " ".join(data["notes"])
    assert data["overall"]["shares"]["negative"] == pytest.approx(0.5, abs=0.15)


def test_a_method_that_has_only_such_labels_is_refused(reviews):
    frame = reviews.to_dataframe()
    picked = np.arange(len(frame)) < np.where(frame.label == "negative", 240, 40)
    with pytest.raises(polarity.PolarityError, match="not picked at random"):
        polarity.summarise(frame.assign(label=frame.label.where(picked)), model="nb")


def test_lopsided_labels_are_seen_through_even_where_they_teach_a_method_nothing(rt):
    frame = rt.to_dataframe().sample(2000, random_state=0)
    picked = np.random.default_rng(0).random(2000) < np.where(frame.label == "negative", 0.3, 0.03)
    with pytest.raises(polarity.PolarityError, match="not picked at random"):
        polarity.summarise(frame.assign(label=frame.label.where(picked)), model="nb")


def test_a_file_of_lopsided_labels_is_doubted_like_a_column_of_them(rt):
    frame = rt.to_dataframe().sample(2000, random_state=0)
    picked = np.random.default_rng(0).random(2000) < np.where(frame.label == "negative", 0.3, 0.03)
    assert not polarity.summarise(frame[["text"]], labels=frame[picked]).data["corrected"]


def negative_range(frame, picked):
    data = polarity.summarise(frame.assign(label=frame.label.where(picked)), examples=0).data
    assert data["corrected"]
    return *data["overall"]["intervals"]["negative"], "widened" in " ".join(data["notes"])


def test_where_most_rows_have_lopsided_labels_the_range_still_holds_the_truth(rt):
    frame = rt.to_dataframe().sample(2000, random_state=0)
    negative = frame.label == "negative"
    picked = np.random.default_rng(0).random(2000) < np.where(negative, 0.95, 0.5)
    low, high, widened = negative_range(frame, picked)
    assert widened and low < negative.mean() < high


@pytest.mark.parametrize("column", ["text", "date"])
def test_labels_of_one_brand_or_year_widen_the_range_and_the_first_rows_do_not(rt, column):
    frame = rt.to_dataframe().sample(1500, random_state=0)
    first = np.arange(1500) < 300
    low, high, widened = negative_range(frame, first)
    assert not widened and high - low < 0.12
    marks = {"text": frame.text + np.where(first, " Vexolo", " Quorili")}
    marks["date"] = np.where(first, "2014-03-20", "2015-03-20")
    low, high, widened = negative_range(frame.assign(**{column: marks[column]}), first)
    assert widened and high - low > 0.25


def test_the_column_of_texts_cannot_be_the_groups(flights):
    frame = flights(size=100).rename(columns={"text": "Comment"})
    for options in ({}, {"text_column": "Comment"}):
        with pytest.raises(polarity.PolarityError, match="'Comment' holds the texts"):
            polarity.summarise(frame, by="comment", **options)
    kinds = frame.rename(columns={"Comment": "review", "airline": "content"})
    assert polarity.summarise(kinds, by="content").data["groups"]
