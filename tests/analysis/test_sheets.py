"""The way from a filled-in sheet back to its source."""

from pathlib import Path

import pandas as pd
import pytest

import polarity
from polarity import PolarityError


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fill_in(labels, name="sheet.csv"):
    sheet = pd.read_csv(name)
    sheet["label"] = labels[sheet.source_row - 1].tolist()
    sheet.to_csv(name, index=False)
    return sheet


@pytest.mark.parametrize("was_sampled", [False, True])
def test_repeated_texts_keep_their_own_labels_when_a_row_is_lost(flights, run, was_sampled):
    frame = flights(size=600)
    frame["text"] = frame.text.str.partition(".")[0]
    frame[["text"]].to_csv("all.csv", index=False)
    run("sample", "all.csv", "-n", 150, "--for", "estimating", "-o", "sheet.csv")
    sheet = fill_in(frame.label)
    before = polarity.summarise("sheet.csv").data["overall"]

    lost = frame.index[frame.index.isin(sheet.source_row - 1) == was_sampled][0]
    frame[["text"]].drop(lost).to_csv("all.csv", index=False)
    after = polarity.summarise("sheet.csv").data["overall"]
    assert after["labelled"] == 150
    assert after["shares"] == pytest.approx(before["shares"], abs=0.01)


def test_one_lost_text_is_noted_and_another_file_is_refused(flights, rt_sample, run):
    frame = rt_sample.to_dataframe()[:200]
    frame[["text"]].to_csv("all.csv", index=False)
    run("sample", "all.csv", "-n", 60, "--for", "estimating", "-o", "sheet.csv")
    sheet = fill_in(frame.label)
    frame[["text"]].drop(sheet.source_row[0] - 1).to_csv("all.csv", index=False)
    data = polarity.summarise("sheet.csv").data
    assert data["overall"]["labelled"] == 59 and "left out 1 labels" in " ".join(data["notes"])

    flights()[["text"]].to_csv("all.csv", index=False)
    with pytest.raises(PolarityError, match="lacks this text"):
        polarity.summarise("sheet.csv")


def test_a_sheet_remembers_how_its_source_was_read(flights, run):
    frame = flights(size=200)
    survey = pd.DataFrame({"Crew": frame.text, "Seats": frame.text[::-1].tolist()})
    with pd.ExcelWriter("survey.xlsx") as book:
        frame.to_excel(book, sheet_name="Old", index=False)
        survey.to_excel(book, sheet_name="New", index=False)
    options = ["--sheet", "New", "--text-column", "Crew", "--for", "estimating"]
    run("sample", "survey.xlsx", "-n", 50, "-o", "sheet.csv", *options)
    fill_in(frame.label)

    for arguments in (["sheet.csv"], ["survey.xlsx", "--labels", "sheet.csv"]):
        code, output, _ = run("summary", *arguments)
        assert code == 0 and "text from 'Crew'; 50 labels" in " ".join(output.split())
    assert run("train", "sheet.csv", "--method", "nb", "-o", "model")[0] == 0

    Path("sheet.csv").write_text(Path("sheet.csv").read_text().replace("{", "["))
    with pytest.raises(PolarityError, match="source_options"):
        polarity.summarise("sheet.csv")


def test_a_sheet_of_one_half_of_each_review_still_finds_its_rows(rt_sample):
    frame = rt_sample.to_dataframe()[:100]
    source = pd.DataFrame({"pros": frame.text, "cons": "None that I can think of"})
    sheet = frame[["text", "label"]].assign(source_row=range(1, 101))[:40]
    assert polarity.summarise(source, labels=sheet).data["overall"]["labelled"] == 40


def test_a_sheet_that_is_not_filled_in_trains_nothing(reviews_csv, run):
    run("sample", reviews_csv, "--label-column", "none", "-n", 40, "-o", "sheet.csv")
    code, _, notes = run("train", "sheet.csv", "--method", "nb", "-o", "model")
    assert code == 2 and "'label' as labels: it is empty" in notes
