import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from datetime import date

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from polarity.data.load import load_dataset, load_texts
from polarity.data.stream import read_batches
from polarity.errors import PolarityError
from polarity.utils import limits

ROWS = [
    ("The café was lovely, and cheap", "pos"),
    ("Awful service; never again", "neg"),
    ('She said "great" and left', "pos"),
    ("Write to me@home, I won't return", "neg"),
]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
FRAME = pd.DataFrame(RECORDS)
CSV = FRAME.to_csv(index=False, lineterminator="\n")
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def pairs(data):
    return list(zip(data.texts, data.labels.tolist(), strict=True))


def lines(template):
    return "".join(template.format(*row) + "\n" for row in ROWS)


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return packed.getvalue()


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


SAVED = {
    "plain.csv": CSV,
    "crlf.CSV": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    **{f"{name}.csv": CSV.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le")},
    "semicolons.csv": "sep=;\n" + FRAME.to_csv(sep=";", index=False),
    "bars.txt": FRAME.to_csv(sep="|", index=False),
    "indexed.csv": FRAME.to_csv(),
    "numbered.csv": FRAME.set_axis([0, 1], axis=1).to_csv(index=False),
    "headerless.csv": FRAME.to_csv(index=False, header=False),
    "unknown-names.csv": CSV.replace("text,label", "what they said,verdict"),
    "title.csv": "Reviews,\nExported,2015-01-02\n\n" + CSV + "\n,\n",
    "title-no-header.csv": "My reviews,\n,\n" + FRAME.to_csv(index=False, header=False),
    "title-label-first.tsv": "My reviews\t\n" + lines("{1}\t{0}"),
    "joined.csv": CSV.replace("\nAwful", "\ntext,label\nAwful"),
    "trailing.csv": CSV.replace("\n", ",\n"),
    "backslashes.csv": FRAME.to_csv(index=False, quoting=1, doublequote=False, escapechar="\\"),
    "unquoted.tsv": lines("{1}\t{0}"),
    "fasttext.txt": lines("__label__{1} {0}"),
    "at.txt": lines("{0}@{1}"),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "half-an-emoji.json": json.dumps([{**each, "\ud83d": None} for each in RECORDS]),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "nested.jsonl": "\n".join(json.dumps({"id": 7, "review": each}) for each in RECORDS),
    "wrapped.json": json.dumps({"count": 4, "reviews": RECORDS}, indent=1),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
    "a.zip": zipped(data=CSV, README="about"),
    "a.parquet": FRAME.to_parquet(),
    "a.xlsx": workbook(about=[["Made in May"]], data=[["Title"], [], ["Review", "Class"], *ROWS]),
    **{
        f"export-{number}.xlsx": workbook(
            notes=[["Made in May"]],
            data=[
                ["Guest survey"],
                about,
                [],
                ["Review ID", "Customer Comments", "Overall Sentiment"],
                *([100 + at, *row] for at, row in enumerate(ROWS)),
            ],
        )
        for number, about in enumerate([["Generated", date(2015, 8, 2)], ["Created", "By hand"]])
    },
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(save, name):
    assert pairs(load_dataset(save(SAVED[name], name))) == ROWS


def test_a_sheet_keeps_its_column_numbers_and_its_kinds_of_value(save):
    row = [None, "007", 7, 1.5, True, date(2015, 1, 2), "#N/A", "a good day"]
    path = save(workbook(a=[[], [None, *"abcdef", "text"], row]), "a.xlsx")
    [(frame, texts)] = read_batches(path, text_column=8)
    assert [(type(cell), cell) for cell in frame.iloc[0]] == [(type(cell), cell) for cell in row]
    assert texts == ["a good day"]


@pytest.mark.parametrize(
    ("content", "rows"),
    [("My reviews,\n\n{}", 4), ("A text with no label,\n{}", 5)],
)
def test_prediction_skips_a_title_but_never_what_could_be_a_row(save, content, rows):
    [batch] = read_batches(save(content.format(FRAME.to_csv(index=False, header=False))))
    assert len(batch.texts) == rows


def test_russian_in_windows_1251(save):
    path = save("Отзыв;Оценка\nхороший фильм;5,0\nочень скучно;1,0\n".encode("cp1251"))
    assert pairs(load_dataset(path)) == [
        ("хороший фильм", "positive"),
        ("очень скучно", "negative"),
    ]


def test_a_folder_per_class(save, tmp_path):
    for row, (text, label) in enumerate(ROWS):
        save(text.encode("cp1252"), f"train/{label}/{row}.txt")
    save(b"\0\1", "train/pos/.DS_Store")
    assert sorted(pairs(load_dataset(tmp_path / "train"))) == sorted(ROWS)
    assert len(load_texts(tmp_path)) == 4
    assert sorted(pairs(load_dataset(tmp_path))) == sorted(ROWS)


def test_texts_that_look_like_gaps_or_numbers_are_texts(save):
    data = load_dataset(save("text,label\nNA,1\nnull,0\n:(,0\n5,1\n"))
    assert pairs(data) == [("NA", 1), ("null", 0), (":(", 0), ("5", 1)]


def test_rows_with_an_empty_cell_are_left_out_and_counted(save):
    data = load_dataset(save("text,label\ngood one,1\n ,0\nno label,\nbad one,0\n"))
    assert pairs(data) == [("good one", 1), ("bad one", 0)]
    assert "left out 2 rows: 1 with no label, 1 with no text" in data.notes


def test_stray_quotes_swallow_no_rows(save):
    rows = [('"It starts well', 1), ("then it drags", 0), ('and it ends"', 0), ('"Fun" it is', 1)]
    assert pairs(load_dataset(save("".join(f"{t}\t{n}\n" for t, n in rows), "a.txt"))) == rows


def test_a_first_label_is_not_taken_for_a_header(save):
    assert len(load_dataset(save("nice one,y\nawful thing,n\nthe worst,n\n"))) == 3


@one_folder
@given(
    st.lists(st.text("ab é,;\t\"\n\r'|", min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(save, texts, separator, quoting):
    rows = [(text, row % 2) for row, text in enumerate(texts)]
    writer = csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([("text", "label"), *rows])
    assert pairs(load_dataset(save(file.getvalue()))) == rows


@one_folder
@given(st.sampled_from(sorted(SAVED)), st.integers(0, 5_000), st.binary(max_size=3), st.booleans())
def test_damage_gives_rows_or_a_message(save, name, at, junk, cut):
    content = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    at %= len(content)
    path = save(content[:at] + junk + (b"" if cut else content[at + len(junk) :]), name)
    try:
        assert len(load_dataset(path)) > 0
    except PolarityError as error:
        assert name in str(error)


FAULTS = {
    "empty.csv": ("", "it is empty"),
    "header.csv": ("text,label\n", "no rows"),
    "image.csv": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-12], "cut short"),
    "cut.parquet": (SAVED["a.parquet"][:-30], "cut short"),
    "bad-text.parquet": (FRAME.to_parquet(compression=None).replace(b"\xa9", b"("), "damaged"),
    "cut.xlsx": (SAVED["a.xlsx"][:-30], "cut short"),
    "old.xls": (b"\xd0\xcf\x11\xe0" + bytes(50), "damaged"),
    "two.zip": (zipped(a=CSV, b=CSV), "archive of 2 files"),
    "broken.jsonl": ('{"text": "a b", "label": 1}\n{"text": \n', "line 2 is not valid JSON"),
    "long-row.csv": (CSV + "good, but slow,pos\n", "line 6 has 3 comma-separated cells"),
    "short-row.csv": (CSV + "half a text\n", "line 6 has 1 "),
    "open-quote.csv": (CSV + '"good,pos\nbad,neg\n', "quote that opens on line 6"),
    "deep.json": ("[" * 100_000, "nests past the limit"),
    "deep.jsonl": ('{"a":' * 101 + "1" + "}" * 101, "nests past the limit"),
    "labels.txt": ("__label__a __label__b some text\n", "several labels"),
    "two-texts.csv": ("review,comment,label\na b,c d,1\n", "'review'.*'comment'.*--text-column"),
    "two-labels.csv": ("text,ann,bob\na b,1,0\nc d,0,1\n", "'ann'.*'bob'.*--label-column"),
    "twice.csv": ("text,label,label\na b,1,0\n", "--label-column"),
    "no-label.txt": (lines("{0}"), "no column that looks like the label"),
    "sheets.xlsx": (workbook(a=[["text", "label"]], b=[["text", "label"]]), "'a', 'b'.*--sheet"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(save, name):
    content, cause = FAULTS[name]
    with pytest.raises(PolarityError, match=cause):
        load_dataset(save(content, name))


def test_unknown_names_get_the_nearest(save, tmp_path):
    with pytest.raises(PolarityError, match="Did you mean 'imdb'"):
        load_dataset("imbd")
    with pytest.raises(PolarityError, match="Did you mean 'label'"):
        load_dataset(save(CSV), label_column="lable")
    with pytest.raises(PolarityError, match=r"missing\.csv: No such file"):
        load_dataset(tmp_path / "missing.csv")


def test_options_settle_what_is_ambiguous(save):
    path = save("review,comment,ann,bob\na b,c d,1,0\n")
    assert pairs(load_dataset(path, text_column="Comment", label_column="4")) == [("c d", 0)]
    path = save(workbook(a=[["text", "label"]], b=[["text", "label"], *ROWS]), "a.xlsx")
    assert pairs(load_dataset(path, sheet="b")) == ROWS


def test_a_label_column_wins_over_stars_unless_stars_are_asked_for(save):
    path = save("text,label,stars\na b,pos,4\nc d,neg,1\n")
    assert load_dataset(path).classes == ["neg", "pos"]
    assert load_dataset(path, stars="keep").classes == [1, 4]


def test_the_longest_text_is_read_and_a_longer_one_refused(save):
    text = "a" * limits.TEXT_CHARACTERS
    assert load_dataset(save(f"text,label\n{text},1\n")).texts == [text]
    with pytest.raises(PolarityError, match="limit of 10,000,000"):
        load_dataset(save(f"text,label\n{text}a,1\n"))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx", "a.parquet", "records.json"])
def test_the_unpacked_size_is_limited(save, monkeypatch, name):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(PolarityError, match="limit of 100 bytes"):
        load_dataset(save(SAVED[name], name))


@pytest.mark.parametrize("row", ["a" * 200, '"' + "a\n" * 100])
def test_the_row_size_is_limited(save, monkeypatch, row):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 100)
    with pytest.raises(PolarityError, match="limit of 100 characters"):
        load_dataset(save(CSV + row))


@pytest.mark.parametrize(
    ("name", "rows", "classes", "is_dated"),
    [
        ("imdb_labelled.txt", 1_000, [0, 1], False),
        ("Restaurant_Reviews.tsv", 1_000, [0, 1], False),
        ("sentiment140_test.csv", 498, [0, 2, 4], True),
        # Seven of its reviews have only a title.
        ("Musical_instruments_reviews.csv.zip", 10_261, ["negative", "neutral", "positive"], True),
    ],
)
def test_real_files_load_whole(mirror, name, rows, classes, is_dated):
    data = load_dataset(mirror / "user-files" / name)
    assert (len(data), data.classes, data.dates is not None) == (rows, classes, is_dated)
