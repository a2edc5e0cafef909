"""Files as APIs, labelling tools, statistics packages and spreadsheets write them."""

import cProfile
import gzip
import io
import json
import sys
import zipfile
from datetime import date, datetime

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from polarity.errors import PolarityError
from polarity.tabular.tables import UNTYPED, TableReader
from polarity.tabular.write import write_batches

TEXTS = ["The soup was cold again", "We loved the quiet garden", "Nobody came to our table"]
TWEETS = [{"id": str(number), "text": text} for number, text in enumerate(TEXTS)]
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)


def table(path, **options):
    return pd.concat(TableReader(path, **options), ignore_index=True)


def notes_on(path):
    reader = TableReader(path)
    list(reader)
    return " | ".join(reader.notes)


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


PAGES = {
    "twitter": lambda rows: {
        "errors": [{"detail": "Could not find the quoted tweet"}],
        "includes": {"tweets": [{"text": "A tweet that one of these quotes"}]},
        "data": rows,
    },
    "search": lambda rows: {
        "statuses": rows,
        "search_metadata": {"query": "soup or a quiet table"},
    },
    "nested": lambda rows: {"message": "OK", "response": {"feedback": rows}},
    "bare": lambda rows: rows,
}


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@pytest.mark.parametrize(("name", "dump"), [("a.jsonl", json_lines), ("a.json", json.dumps)])
def test_pages_of_an_api_give_a_row_for_each_item(save, page, name, dump):
    pages = [page(TWEETS[:2]), {"meta": {"result_count": 0}}, page([]), page(TWEETS[2:])]
    assert table(save(dump(pages), name)).to_dict("records") == TWEETS


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Cold", "replies": [{"text": "We are so sorry to hear that"}]},
        {"tweet": {"text": "Cold"}, "data": [{"text": "We are so sorry to hear that"}]},
        {"q1": "The soup was cold again", "spans": [{"text": "soup"}]},
        {"q1": "Cold", "label": "negative", "spans": [{"text": "Cold"}]},
        {"rating": 2, "turns": [{"text": "Cold"}]},
        {"q1": "Cold", "items": [{"sku": 7}]},
    ],
)
def test_a_row_with_a_list_in_it_is_no_page(save, row):
    assert table(save(json_lines([row, row]), "a.jsonl")).to_dict("records") == [row, row]


@pytest.mark.parametrize("separator", ["\t", ";", ","])
@pytest.mark.parametrize("with_remark", [1, 4, 7])
def test_missing_last_cells_are_empty(save, separator, with_remark):
    rows = [[f"Visit {row} was as ever", "neg", "too slow"] for row in range(with_remark)]
    rows += [[f"Visit {row} was a treat", "pos"] for row in range(with_remark, 8)]
    content = "".join(separator.join(row) + "\n" for row in [["text", "label", "why"], *rows])
    path = save(content)
    assert table(path).to_numpy().tolist() == [[*row, ""][:3] for row in rows]
    assert f"{8 - with_remark} rows lack their last cells" in notes_on(path)


@pytest.mark.parametrize("every", [2, 5])
@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_short_rows_need_no_header(save, name, every):
    rows = [[f"Visit {row} was as ever", str(row % 2), ""] for row in range(20)]
    for row in rows[1::every]:
        row[2] = "soup:cold"
    content = "".join("\t".join(row).rstrip() + "\n" for row in rows)
    assert table(save(content, name)).to_numpy().tolist() == rows


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize(
    ("header", "row", "broken"),
    [
        ("text|label", "visit {} was fine|pos", "It began well\nand ended badly|neg"),
        ("label|text", "pos|visit {} was fine", "neg|It began well\nand ended badly"),
        ("id|text|label", "{0}|visit {0} was fine|pos", "9|It began well\nand ended badly|neg"),
        ("id|text|label", "{0}|visit {0} was fine|pos", "9|It began\nwell| then not|neg"),
        ("user|text|note", "u{0}|visit {0} was fine|n{0}", "u9|It began well\nand ended|n9"),
        ("text|stars|label", "visit {} was fine|4|pos", "It has lost its stars|neg"),
        ("text|label", "visit {} was fine|pos", "It began well| and ended badly|neg"),
    ],
)
def test_a_broken_row_is_still_refused(save, separator, header, row, broken):
    lines = [header, *map(row.format, range(8)), broken, row.format(10)]
    with pytest.raises(PolarityError, match=r"line 1[01] has \d"):
        table(save("\n".join(lines).replace("|", separator)))


def test_a_decimal_comma_makes_no_further_column(save):
    with pytest.raises(PolarityError, match="line 6 has 3"):
        table(save("".join(f"visit {row} was fine,4\n" for row in range(5)) + "so it was,4,5\n"))


@pytest.mark.parametrize(
    "question", ["How can we do better?", "Anything else? (optional)", "¿Qué mejorarías? *"]
)
def test_a_question_above_one_column_is_its_header(save, question):
    path = save("\n".join([question, *TEXTS]))
    assert table(path).to_dict("list") == {question: TEXTS}
    assert question in notes_on(path)

    book = Workbook()
    for cell in [question, *TEXTS]:
        book.active.append([cell])
    book.save(path := path.with_suffix(".xlsx"))
    assert table(path).to_dict("list") == {question: TEXTS}


@pytest.mark.parametrize("header", ["Any remarks?", "comment"])
@pytest.mark.parametrize(
    ("above", "end"), [("Spring survey\n\n", ""), ("sep=,\n", ""), ("", ","), ("", ",x{}")]
)
def test_a_lone_header_may_have_a_title_or_another_column(save, header, above, end):
    lines = [cell + end.format(row) for row, cell in enumerate([header, *TEXTS])]
    assert table(save(above + "\n".join(lines)))[header].tolist() == TEXTS


@pytest.mark.parametrize("header", ["感想,名前\n", "a,b\n", ""])
def test_a_header_above_prose_that_has_no_spaces(save, header):
    rows = "部屋が汚くて残念でした,田中\n朝食がとても美味しかったです,佐藤\n"
    rows += "駅から遠くて不便でした,鈴木\n"
    assert table(save(header + rows)).iloc[:, 1].tolist() == ["田中", "佐藤", "鈴木"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("a.txt", ["Why is it so slow?", *TEXTS]),
        ("a.csv", ["Why is it so slow?"]),
        ("a.csv", ["Why is it so slow?", "Where is my parcel?", *TEXTS[:2]]),
        ("a.csv", [TEXTS[0], "", "Why is it so slow?", "", *TEXTS[1:]]),
        ("a.csv", ["@shop why is it so slow?", *TEXTS]),
    ],
)
def test_other_questions_are_texts(save, name, texts):
    assert table(save("\n".join(texts), name))["text"].tolist() == texts


def test_each_row_gets_the_value_of_a_merged_cell(tmp_path):
    sheet = Workbook().active
    rows = [["Spring survey"], [None, "branch", "text"], [None, "North", "a"], [None, None, "b"]]
    rows += [[None, None, "c"], [None, None, "d"], [None, "South", "e"], [], [None, None, "f"]]
    for row in rows:
        sheet.append(row)
    for cells in ("A1:C1", "B3:B5", "B7:B30", "C7:C8"):
        sheet.merge_cells(cells)
    sheet.parent.save(tmp_path / "a.xlsx")
    branches = table(tmp_path / "a.xlsx")["branch"].tolist()
    assert branches == ["North", "North", "North", None, "South", None, "South"]


def test_merged_cells_of_an_opendocument_sheet(save):
    def cell(text, more=""):
        kind = 'office:value-type="string"'
        return f"<table:table-cell {kind}{more}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("branch") + cell("text"),
        cell("North", ' table:number-rows-spanned="2"') + cell("a"),
        "<table:covered-table-cell/>" + cell("b"),
        "<table:table-cell/>" + cell("c"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    sheets = f'<table:table table:name="A"></table:table><table:table table:name="B">{body}'
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:spreadsheet>{sheets}</table:table></office:spreadsheet>",
    }
    assert table(save(zipped(members), "a.ods"))["branch"].tolist() == ["North", "North", None]


VOTES = [["pos", "neg", "Pos "], ["neg", None, None], ["pos", "neg", None]]


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_label_studio_annotations_become_one_row_for_each_text(save, name):
    records = [
        {"text": text, "id": task, "mood": vote, "annotator": who, "annotation_id": 3 * task + who}
        for task, text in enumerate(TEXTS)
        for who, vote in enumerate(VOTES[task])
    ]
    content = json.dumps(records) if name == "a.json" else pd.DataFrame(records).to_csv(index=False)
    frame = table(save(content, name))
    assert (list(frame), frame["text"].tolist()) == (["text", "id", "mood"], TEXTS)
    assert [mood or None for mood in frame["mood"]] == ["pos", "neg", None]


def test_a_rating_in_json_min_is_its_number(save):
    record = {"text": "Fine", "id": 1, "stars": [{"rating": 4}], "annotator": 1, "annotation_id": 1}
    assert table(save(json.dumps([record]), "a.json"))["stars"].tolist() == [4]


def test_the_ground_truth_is_never_outvoted(save):
    def annotation(choice, **more):
        return {"result": [{"from_name": "mood", "value": {"choices": [choice]}}], **more}

    crowd = [annotation("pos", ground_truth=False)] * 2
    tasks = [
        {"data": {"text": "a"}, "annotations": [*crowd, annotation("neg", ground_truth=True)]},
        {"data": {"text": "b"}, "annotations": [*crowd, annotation("neg")]},
    ]
    assert table(save(json.dumps(tasks), "a.json"))["mood"].tolist() == [["neg"], ["pos"]]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
def test_the_members_of_a_doccano_zip_vote(save, suffix):
    members = {}
    for who, name in enumerate(["admin", "kim", "lee"]):
        labels = [votes[who] for votes in VOTES]
        if suffix != "csv":
            labels = [[label] if label else [] for label in labels]
        frame = pd.DataFrame(TWEETS).assign(label=labels, Comments="")
        lines = frame.to_json(orient="records", lines=suffix == "jsonl")
        members[f"{name}.{suffix}"] = frame.to_csv(index=False) if suffix == "csv" else lines
    frame = table(save(zipped(members | {f"new.{suffix}": ""}), "a.zip"))
    assert frame["text"].tolist() == TEXTS
    assert ["".join(label or "") for label in frame["label"]] == ["pos", "neg", ""]


@pytest.mark.parametrize(
    "members",
    [
        {"2020.csv": "id,text,label\n1,good,pos\n", "2021.csv": "id,text,label\n1,bad,neg\n"},
        {"2020.csv": "id,text,label\n1,good,pos\n", "2021.csv": "id,text,label\n2,bad,neg\n"},
        {"train.csv": "id,text,label\n1,good,pos\n", "test.csv": "id,text,label\n1,good,pos\n"},
        {},
    ],
)
def test_other_zips_of_several_files_are_refused(save, members):
    with pytest.raises(PolarityError, match=f"an archive of {len(members)} files"):
        table(save(zipped(members), "a.zip"))


def stata(version):
    pd.DataFrame(TWEETS).to_stata(file := io.BytesIO(), version=version)
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"a": data})])
@pytest.mark.parametrize(
    ("content", "maker"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS 64-bit MS Windows" + bytes(200), "SPSS"),
        (b"$FL3@(#) SPSS DATA FILE" + bytes(200), "SPSS"),
        (stata(114), "Stata"),
        (stata(118), "Stata"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c") + bytes(200), "SAS"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!" + b"0" * 30, "SAS"),
    ],
    ids=["sav", "zsav", "old-dta", "dta", "sas7bdat", "xpt"],
)
def test_files_of_statistics_packages_are_refused_by_name(save, content, maker, pack):
    with pytest.raises(PolarityError, match=f"{maker} file.*export it as CSV"):
        table(save(pack(content), "survey.dat"))


class WindowsPipe(io.RawIOBase):
    """It claims that it can seek, and stays where it is."""

    def __init__(self, content):
        self.readinto = io.BytesIO(content).readinto

    def readable(self):
        return True

    def seekable(self):
        return True

    def seek(self, *_):
        return 0


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TWEETS, indent=1).encode(),
        gzip.compress(json_lines(TWEETS).encode()),
        zipped({"a.jsonl": json_lines(TWEETS)}),
        pd.DataFrame(TWEETS).to_parquet(),
    ],
    ids=["json", "gzip", "zip", "parquet"],
)
def test_standard_input_is_never_sought(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(WindowsPipe(content))))
    assert table("-", whole=True)["text"].tolist() == TEXTS


def test_taking_a_column_costs_the_same_however_many_there_are(save):
    def calls(width):
        frame = table(save(f"text,label{',q' * width}\ngood,1{',1' * width}\n"))
        assert json.loads(json.dumps(frame.attrs))[UNTYPED] == list(frame)
        with cProfile.Profile() as profile:
            frame["text"]
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(1000) < calls(10) + 100


@one_folder
@given(
    st.lists(st.text("01.,-e5", min_size=1, max_size=5), min_size=1, max_size=3)
    | st.lists(st.from_regex(r"a(_x004[1D]|_x005F|_| |\n){1,4}b", fullmatch=True), min_size=1)
)
def test_a_workbook_loses_nothing_of_a_cell(tmp_path, cells):
    frame = pd.DataFrame({"id": range(len(cells)), "text": cells}, dtype=object)
    frame.attrs[UNTYPED] = ("text",)
    write_batches([frame], tmp_path / "a.xlsx")
    read = table(tmp_path / "a.xlsx")["text"].tolist()
    forms = [cell.number_format for cell in load_workbook(tmp_path / "a.xlsx").active["B"][1:]]
    for cell, value, form in zip(cells, read, forms, strict=True):
        shown = f"{value:.1f}" if form == "0.0" else str(value)
        assert shown == cell or isinstance(value, date)


def test_a_date_that_a_sheet_cannot_hold_is_text(tmp_path):
    days = [date(1850, 3, 24), datetime(1899, 12, 31, 8), datetime(1950, 3, 24)]
    write_batches([pd.DataFrame({"date": days}, dtype=object)], tmp_path / "a.xlsx")
    cells = [cell.value for cell in load_workbook(tmp_path / "a.xlsx").active["A"][1:]]
    assert cells == ["1850-03-24", "1899-12-31 08:00:00", datetime(1950, 3, 24)]
