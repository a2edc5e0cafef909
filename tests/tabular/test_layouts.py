"""Research layouts, and the exports of labelling and survey tools."""

import io
import json
import zipfile
from datetime import date

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook
from pyarrow import ipc, parquet

import polarity
from polarity import PolarityError, load_dataset

ROWS = [("The soup, I'd say, was lovely", "positive"), ('Stale "fresh" bread', "negative")] * 3
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
NAMES = ["positive", "negative"]


def pairs(data):
    return list(zip(data.texts, data.labels.tolist(), strict=True))


def hugging_face(write):
    features = {"label": {"names": NAMES, "_type": "ClassLabel"}, "text": {"_type": "Value"}}
    table = pa.table(
        {"text": [*FRAME.text, "unlabelled"], "label": [*map(NAMES.index, FRAME.label), -1]},
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    with write(packed := io.BytesIO(), table.schema) as writer:
        writer.write_table(table)
    return packed.getvalue()


def task(text, *votes):
    answers = [
        {"result": [{"from_name": "mood", "value": {"choices": [vote.title()]}}]} for vote in votes
    ]
    return {"id": 1, "data": {"text": text}, "annotations": answers, "total_annotations": 2}


def lines(template, rows=ROWS):
    return "".join(template.format(*row) + "\n" for row in rows)


TEXTS, NUMBERS = lines("{0}"), "0\n1\n" * 3
SURVEY = "ResponseId,StartDate,Q1,Q2\nResponse ID,Start Date,Why?,How was it?\n"
ANSWERS = FRAME.assign(id=range(6), day="2015-03-24")[["id", "day", "text", "label"]].to_csv(
    index=False, header=False
)
FILES = {
    "names.parquet": hugging_face(parquet.ParquetWriter),
    "stream.arrow": hugging_face(ipc.new_stream),
    "file.arrow": hugging_face(ipc.new_file),
    "doccano.jsonl": "\n".join(
        json.dumps({"text": text, "label": [label][: len(label)], "Comments": []})
        for text, label in [*ROWS, ("not yet rated", "")]
    ),
    "lists.csv": FRAME.assign(label="['" + FRAME.label + "']").to_csv(index=False),
    "studio.json": json.dumps([*(task(t, y, y, "x") for t, y in ROWS), task("a tie", *NAMES)]),
    "weka.arff": "% meals\n@RELATION m\n@attribute 'the text' string\n"
    "@attribute @@class@@ {positive,negative}\n\n@DATA\n"
    + "".join(f"{text!r}, {label}\n" for text, label in [*ROWS, ("none", "?")]),
    "qualtrics.csv": SURVEY + ",".join(['"{""ImportId"":""x""}"'] * 4) + f"\n{ANSWERS}",
    "questions.csv": SURVEY + ANSWERS,
    "monkey.csv": f"Id,Start Date,Why?,How was it?\n,,Open-Ended Response,Response\n{ANSWERS}",
}


@pytest.mark.parametrize("name", FILES)
def test_an_export_gives_the_same_rows(save, name):
    assert pairs(load_dataset(save(FILES[name], name))) == ROWS


FOLDERS = {
    "tables": {
        "Train.CSV": FRAME.to_csv(),
        "val.jsonl": FRAME.to_json(orient="records", lines=True),
    }
    | {"my_test.tsv": FRAME.rename(columns=str.upper).to_csv(sep="\t"), "README.md": "about"},
    "parallel": {f"{part}_text.txt": TEXTS for part in ("train", "val", "test")}
    | {f"{part}_labels.txt": NUMBERS + "\n" for part in ("train", "val", "test")}
    | {"mapping.txt": "0\tpositive\r\n1\tnegative"},
    "saved": {
        f"{part}/{name}": content
        for part in ("train", "validation", "test")
        for name, content in [
            ("data-00000-of-00001.arrow", FILES["stream.arrow"]),
            ("state.json", "{}"),
        ]
    }
    | {"dataset_dict.json": "{}"},
    "hub": {
        f"data/{p}-00000-of-00001.parquet": FILES["names.parquet"] for p in ("train", "dev", "test")
    },
    "classes": {
        f"{part}/{label}/{row}.txt": text
        for part in ("train", "dev", "test")
        for row, (text, label) in enumerate(ROWS)
    },
}


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_of_splits(save, tmp_path, name):
    for file, content in FOLDERS[name].items():
        save(content, file)
    data = load_dataset(tmp_path)
    assert sorted(pairs(data)) == sorted(ROWS * 3)
    assert data.parts.tolist() == ["train"] * 6 + ["dev"] * 6 + ["test"] * 6


@pytest.mark.parametrize("header", ["sentence\tlabel\n", ""])
def test_glue_is_tested_on_its_dev_rows(save, tmp_path, header):
    for part in ("train", "dev"):
        save(header + lines("{0}\t{1}"), f"{part}.tsv")
    save("index\tsentence\n0\tno label here\n1\tnor is there here\n", "test.tsv")
    data = load_dataset(tmp_path)
    assert (pairs(data), data.parts.tolist()) == (ROWS * 2, ["train"] * 6 + ["test"] * 6)


def test_lists_with_no_split_and_lists_that_do_not_match(save, tmp_path):
    (
        save(TEXTS, "sentences.txt"),
        save(NUMBERS, "labels.txt"),
        save(json.dumps(NAMES), "classes.json"),
    )
    assert pairs(load_dataset(tmp_path)) == ROWS
    save("0\n1\n", "labels.txt")
    with pytest.raises(PolarityError, match=r"6 texts and labels\.txt has 2"):
        load_dataset(tmp_path)


def test_a_split_column_is_the_protocol(reviews):
    split = ["Train"] * 200 + ["val"] * 40 + ["test"] * 59 + [""]
    frame = pd.DataFrame({"text": reviews.texts, "y": reviews.labels, "Split": split})
    report = polarity.compare("nb", frame.assign(date=reviews.dates), tune=True)
    assert report.data["tests"]["test"]["rows"] == list(range(240, 299))
    assert report.data["protocol"]["training_documents"] == 200
    assert load_dataset({"train": FRAME, "test": FRAME[:2]}).parts.tolist().count("test") == 2


def test_what_a_hugging_face_dataset_offers_is_enough():
    class Dataset:
        num_rows = 6

        class features:
            to_dict = {"label": {"names": NAMES}}.copy

        def with_format(self, kind):
            return pa.table({"text": FRAME.text, "label": [0, 1] * 3})

    assert pairs(load_dataset(Dataset())) == ROWS


@pytest.mark.parametrize("name", ["meals.xls", "meals.ods"])
def test_workbooks_that_libreoffice_saved(fixtures, name):
    data = load_dataset(fixtures / "other-programs" / name)
    assert pairs(data) == [("The café was lovely", "positive"), ("Awful service", "negative")]
    assert data.dates[0] == date(2015, 3, 24)


@pytest.mark.parametrize("place", ["A1048576", "CQ1048576", "XFD3"])
def test_a_cell_far_from_the_table_is_left_out(tmp_path, place):
    book = Workbook()
    for row in [("text", "label"), *ROWS]:
        book.active.append(row)
    book.active[place] = "x"
    book.save(tmp_path / "a.xlsx")
    data = load_dataset(tmp_path / "a.xlsx")
    assert (pairs(data), data.notes[0][:11], data.notes[1][-len(place) :]) == (
        ROWS,
        "read 6 rows",
        place,
    )


@pytest.mark.parametrize("name", ["strays.xls", "strays.ods"])
def test_far_cells_are_left_out_of_the_other_workbooks_too(fixtures, name):
    data = load_dataset(fixtures / "other-programs" / name)
    assert data.labels.tolist() == ["positive", "negative"] * 2
    assert (data.notes[0][:11], data.notes[1][-11:]) == ("read 4 rows", "AZ3, A40000")


def test_many_equal_rows_of_an_ods_file_are_no_gap(fixtures, tmp_path):
    with (
        zipfile.ZipFile(fixtures / "other-programs" / "strays.ods") as old,
        zipfile.ZipFile(tmp_path / "a.ods", "w") as new,
    ):
        for name in old.namelist():
            before, found, after = old.read(name).partition(b"A fine meal")
            if found:
                start, row, rest = before.rpartition(b"<table:table-row")
                before = start + row + b' table:number-rows-repeated="1500"' + rest
            new.writestr(name, before + found + after)
    data = load_dataset(tmp_path / "a.ods")
    assert (len(data), data.texts[-1]) == (1503, "Cold soup")


@pytest.mark.parametrize(
    "labels", [["1,4", "2", "1,4,5"], ["joy|fear", "joy", "fear"], [["a", "b"], ["a"], ["b"]]]
)
def test_several_labels_a_row_are_named_as_the_cause(labels):
    with pytest.raises(PolarityError, match="several labels"):
        load_dataset(pd.DataFrame({"text": ["a b", "c d", "e f"], "labels": labels}))


@pytest.mark.parametrize("column", ["Class Name", "Class"])
def test_a_class_of_garment_is_not_taken_for_the_label(column):
    frame = pd.DataFrame({"text": FRAME.text, column: ["Knits", "Dresses"] * 3})
    assert load_dataset(frame).classes == ["Dresses", "Knits"]
    assert "labels from 'Rating'" in load_dataset(frame.assign(Rating=[5, 1] * 3)).notes[0]


def test_a_reviews_title_joins_its_body_but_a_products_does_not(save, run):
    path = save("title,body,rating\nAvoid,We stayed there twice.,1\nSuperb,,5\n")
    data = load_dataset(path)
    assert data.texts == ["Avoid\nWe stayed there twice.", "Superb"]
    assert "'title' and 'body', joined" in data.notes[0]
    assert load_dataset(path, text_column="body").texts == ["We stayed there twice."]
    assert load_dataset(FRAME.assign(title="Soup of the day")).texts[0] == ROWS[0][0]
    for named in (["body", "title"], ["body", "--text-column", "title"]):
        notes = run("predict", "--text-column", *named, "afinn", path)[2]
        assert "'body' and 'title', joined" in notes


def test_other_columns_travel_with_their_rows():
    frame = FRAME.assign(label=[5, None, 3, 1, 4, 2], shop=list("abcdef"))
    data = load_dataset(frame, stars=2).take([0, 3])
    assert data.columns["shop"].tolist() == ["a", "f"]
    assert data.to_dataframe().iloc[1].tolist() == [ROWS[1][0], 2, "f", ROWS[1][0], "negative"]
