import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import polarity
from polarity.errors import PolarityError


def found(data, *kinds):
    return [each for each in data["findings"] if each["kind"] in kinds]


def test_labelled_shares_are_counted_overall_by_group_and_by_period(flights):
    frame = flights()
    data = polarity.summarise(frame, "airline", "quarter").data
    negative = frame.label == "negative"
    assert data["overall"]["shares"]["negative"] == pytest.approx(negative.mean())
    by_group = {each["name"]: each["shares"]["negative"] for each in data["groups"]}
    assert by_group == pytest.approx(negative.groupby(frame.airline).mean().to_dict())
    quarters = negative.groupby(pd.to_datetime(frame.date).dt.quarter).mean().tolist()
    assert [each["shares"]["negative"] for each in data["periods"]] == pytest.approx(quarters)


def test_with_no_labels_it_says_what_the_ranges_leave_out(flights):
    summary = polarity.summarise(flights(size=100).drop(columns="label"))
    assert (summary.data["corrected"], summary.data["accuracy"]) == (False, None)
    for view in (str(summary), summary.to_html()):
        assert "leave out its error" in " ".join(view.split()) and "200 labels" in view


def test_a_few_labels_correct_a_model_that_is_far_off(rt):
    frame = pd.DataFrame({"text": rt.texts, "label": rt.labels}).sample(2000, random_state=0)
    counted = polarity.summarise(frame, model="vader", label_column="none", classes=2).data
    truth = np.mean(frame.label == "negative")
    frame.iloc[300:, 1] = None
    corrected = polarity.summarise(frame, model="vader").data
    low, high = corrected["overall"]["intervals"]["negative"]
    assert low < truth < high and corrected["overall"]["labelled"] == 300
    assert abs(counted["overall"]["shares"]["negative"] - truth) > 0.05
    assert 0.55 < corrected["accuracy"]["accuracy"] < 0.8


def test_a_model_is_not_scored_on_its_own_training_rows(rt_sample):
    noise = np.random.default_rng(0).permutation(rt_sample.labels)
    model = polarity.create("svm", C=100).fit(rt_sample.texts[:300], noise[:300])
    frame = pd.DataFrame({"text": rt_sample.texts, "label": [*noise[:300], *[None] * 900]})
    assert polarity.summarise(frame, model=model).data["accuracy"]["accuracy"] < 0.62


def test_general_does_not_teach_on_texts_that_it_was_trained_on(mirror):
    data = polarity.summarise("product-reviews", examples=0).data
    assert data["model"] == "afinn"


def test_a_worse_group_and_a_jump_are_found(flights):
    frame = flights(
        lambda airline, month: 0.3 + 0.2 * (airline == "Boreal") + 0.15 * (month > 6), 3000
    )
    data = polarity.summarise(frame, "airline", "month", label_column="none").data
    assert data["groups"][0]["name"] == found(data, "group")[0]["group"] == "Boreal"
    assert found(data, "change")[0]["period"] == "2020-07"


def test_a_change_that_only_the_labels_show_is_found(flights):
    frame = flights(size=3000)
    frame.loc[frame.date < "2020-07", "label"] = "negative"
    frame.loc[200:, "label"] = None
    assert (
        found(polarity.summarise(frame, every="quarter").data, "change")[0]["period"] == "2020-Q3"
    )


def test_a_group_that_only_the_model_finds_different_is_no_finding(flights):
    frame = flights(size=3000)
    frame.loc[frame.airline == "Alba", "text"] += " delight delight delight delight"
    alone = polarity.summarise(frame, "airline", label_column="none").data
    frame.loc[300:, "label"] = None
    assert found(alone, "group")[0]["group"] == "Alba"
    assert found(polarity.summarise(frame, "airline").data, "group") == []


def test_a_single_bad_month_is_a_spike(flights):
    data = polarity.summarise(
        flights(lambda _, month: 0.8 if month == 5 else 0.3), every="month"
    ).data
    assert [(each["kind"], each["period"]) for each in data["findings"]] == [("spike", "2020-05")]


def test_files_with_no_differences_seldom_have_a_finding(flights):
    runs = [
        polarity.summarise(flights(size=400, seed=seed), "airline", "month", label_column="none")
        for seed in range(40)
    ]
    assert sum(bool(run.data["findings"]) for run in runs) <= 2


def test_a_tiny_group_is_not_ranked_and_spellings_of_a_group_are_one(flights):
    frame = flights(size=200)
    frame.loc[:2, ["airline", "label"]] = ["Tiny", "negative"]
    frame.loc[3:9, "airline"] = " ALBA "
    groups = polarity.summarise(frame, "airline").data["groups"]
    assert [(each["name"], each["rank"]) for each in groups][3:] == [("Tiny", None)]


def test_complaints_merge_synonyms_and_hold_events_but_no_brand(flights):
    data = polarity.summarise(flights(), "airline").data
    first, *others = data["complaints"]
    named = {word for topic in data["complaints"] + data["praise"] for word in topic["words"]}
    assert {"bag", "luggage"} <= set(first["words"])
    assert "delayed" in [topic["name"] for topic in others]
    assert not named & {"alba", "boreal", "cirrus"}
    assert data["praise"][0]["name"] == "crew"


def test_a_rising_complaint_is_marked(flights):
    frame = flights()
    late = (frame.label == "negative") & (frame.date > "2020-09") & (frame.index % 2 == 0)
    frame.loc[late, "text"] = "Still no refund, awful " + frame.index[late].astype(str)
    data = polarity.summarise(frame, every="month").data
    assert [topic["name"] for topic in data["complaints"] if topic["rising"]] == ["refund"]


@pytest.mark.usefixtures("mirror")
def test_another_language_works_from_its_word_list_or_from_labels():
    spanish = ["La comida era horrible y fría", "El hotel es excelente y muy limpio"] * 15
    data = polarity.summarise(pd.DataFrame({"text": spanish})).data
    assert (data["language"], data["overall"]["shares"]["negative"]) == ("es", 0.5)
    texts = [
        f"Das Zimmer {n} war wirklich {('schmutzig', 'sauber')[n % 4 > 0]}" for n in range(400)
    ]
    labels = [("negativ", "positiv")[n % 4 > 0] if n < 61 else None for n in range(400)]
    data = polarity.summarise(pd.DataFrame({"text": texts, "label": labels})).data
    assert data["overall"]["shares"]["negative"] == pytest.approx(0.25, abs=0.02)
    with pytest.raises(PolarityError, match="20 labels"):
        polarity.summarise(pd.DataFrame({"text": texts}))


def test_the_command_writes_every_view_and_users_text_stays_text(flights, tmp_path, run):
    frame = flights(size=300)
    frame["airline"] = frame.airline.replace(
        {"Alba": "<script>x</script>", "Boreal": "=1+1\x1b[2J"}
    )
    frame["text"] = frame.text.str.replace("They lost", "=A1 <img src=x onerror=y> they lost")
    frame.to_csv(tmp_path / "a.csv", index=False)
    outputs = [
        "--html",
        tmp_path / "a.html",
        "-o",
        tmp_path / "a.xlsx",
        "--json",
        tmp_path / "a.json",
    ]
    code, out, _ = run(
        "summary", tmp_path / "a.csv", "--by", "airline", "--every", "month", *outputs
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert code == 0 and "\x1b" not in out
    assert "&lt;script&gt;" in page and "<script" not in page and "<img src=x" not in page
    cells = [c for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx") for r in sheet for c in r]
    assert {c.data_type for c in cells if str(c.value).startswith("=")} == {"s"}
    data = json.loads((tmp_path / "a.json").read_text())
    assert (data["format"], data["overall"]["texts"], len(data["periods"])) == (1, 300, 12)


def test_the_dataframe_and_the_notebook_display(flights):
    summary = polarity.summarise(flights(size=200), "airline", "year")
    assert summary.to_dataframe().kind.tolist() == ["overall", *["group"] * 3, "period"]
    assert summary._repr_html_().startswith("<iframe sandbox")


@pytest.mark.parametrize(
    "options, cause",
    [({"by": "brand"}, "brand"), ({"every": "month"}, "no dates"), ({"every": "hour"}, "hour")],
)
def test_mistakes_are_named(flights, options, cause):
    with pytest.raises(PolarityError, match=cause):
        polarity.summarise(flights(size=30).drop(columns="date"), **options)
