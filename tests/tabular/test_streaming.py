import gzip
import io
import json
import sys
import tracemalloc

import pandas as pd
import pytest
from openpyxl import load_workbook

from polarity import Corpus
from polarity.data.stream import read_batches
from polarity.errors import PolarityError
from polarity.tabular import opening, tables
from polarity.tabular.cells import guarded
from polarity.tabular.write import write_batches
from polarity.text import detection

CSV = 'id,text,price\n007,"good, ""very""\rgood",1.50\n008,,NA\n009,bad café,\n'


def texts(source, **options):
    return [text for batch in read_batches(source, **options) for text in batch.texts]


def copy(source, target, **options):
    write_batches((batch.frame for batch in read_batches(source, **options)), target, source)


def pipe_in(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def test_one_text_for_each_row_in_batches_of_the_size_asked(save):
    batches = list(read_batches(save(CSV), size=2))
    assert [batch.texts for batch in batches] == [['good, "very"\rgood', ""], ["bad café"]]


@pytest.mark.parametrize("content", [CSV, "id,text\n"])
def test_a_csv_passes_through_unchanged(save, tmp_path, content):
    copy(save(content), tmp_path / "out.csv", size=1)
    assert (tmp_path / "out.csv").read_bytes() == content.encode()


@pytest.mark.parametrize(
    "suffix", ["tsv", "json", "jsonl", "parquet", "csv.gz", "jsonl.xz", "tsv.bz2", "xlsx"]
)
def test_every_output_format_reads_back(save, tmp_path, suffix):
    content = CSV.replace("\r", "\n")
    copy(save(content), tmp_path / f"middle.{suffix}", size=2)
    copy(tmp_path / f"middle.{suffix}", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == content.encode()


@pytest.mark.parametrize(
    "lines",
    [
        ["Good, but slow", "Bad, really", "", '"Fine", she said'],
        ["Yes, I loved it", "No, it was dull", "Yes, twice"],
        ["well, good"],
        ["It was fine", "Good food, overall", "I would go again"],
        ["thanks @united", "never again @united", "late again @united", "ok @united"],
        ["[deleted]", "{sigh} fine", "a\u2028b\x85c"],
        ["review", "5", "NA"],
    ],
)
def test_plain_lines_are_one_column(save, lines):
    assert texts(save("\n".join(lines) + "\n", "lines.txt")) == lines


def test_a_csv_of_one_column(save):
    assert texts(save('text\n"good, cheap"\nslow, dull\n\nok\n')) == [
        "good, cheap",
        "slow, dull",
        "",
        "ok",
    ]


def test_json_lines_on_standard_input_come_out_as_json_lines(monkeypatch, capsys):
    records = [
        {"id": 2**60 + 1, "text": "=good", "tags": ["a"]},
        {"id": None, "text": "", "tags": {}},
    ]
    pipe_in(monkeypatch, gzip.compress("\n".join(map(json.dumps, records)).encode()))
    copy("-", None)
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == records


def test_parquet_keeps_its_types(tmp_path):
    frame = pd.DataFrame({"text": ["a b", None], "id": pd.array([2**60 + 1, None], "Int64")})
    frame.to_parquet(tmp_path / "in.parquet")
    assert texts(tmp_path / "in.parquet") == ["a b", ""]
    copy(tmp_path / "in.parquet", tmp_path / "out.parquet", size=1)
    assert pd.read_parquet(tmp_path / "out.parquet", dtype_backend="pyarrow")["id"][0] == 2**60 + 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
@pytest.mark.parametrize("block", [16, 17, 64])
def test_blocks_may_end_anywhere(save, monkeypatch, encoding, block):
    monkeypatch.setattr(opening, "BLOCK_BYTES", block)
    lines = ["plain words"] * 30 + ["хороший фильм"] * 30
    assert texts(save("\r\n".join(lines).encode(encoding), "a.txt")) == lines


def test_memory_does_not_grow_with_the_file(save, monkeypatch):
    monkeypatch.setattr(opening, "BLOCK_BYTES", 10_000)
    monkeypatch.setattr(tables, "BATCH_BYTES", 100_000)
    path = save("id,text\n" + f"1,{'word ' * 1_000}\n" * 2_000)
    next(read_batches(path))  # So that imports are not counted.
    detection.detect(Corpus.of(["ein zwei drei"]))  # Nor a thread that is loading the identifier.
    tracemalloc.start()
    rows = sum(len(batch.texts) for batch in read_batches(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == 2_000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("cell", ["=SUM(A1)", "+A1", "-2+3", "@cmd", "\t=1", " =1"])
def test_formulas_stay_text(tmp_path, cell):
    frame = pd.DataFrame({cell: [cell], "score": [-0.5]})
    write_batches([frame], tmp_path / "a.csv")
    safe = "'" + cell.replace("\t", "\t'")
    assert (tmp_path / "a.csv").read_text() == f"{safe},score\n{safe},-0.5\n"
    write_batches([frame], tmp_path / "a.xlsx")
    written = [(c.value, c.data_type) for c in load_workbook(tmp_path / "a.xlsx").active[2]]
    assert written == [(cell, "s"), (-0.5, "n")]


@pytest.mark.parametrize("cell", ["-0.5", "+3", "-1e-05", "a=b", ""])
def test_numbers_and_words_are_left_alone(cell):
    assert guarded([cell]) == [cell]


def test_control_characters_are_spelt_out_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_batches([pd.DataFrame({"text": ["a\x1b[2Jb"]})], None)
    assert capsys.readouterr().out == "text\na\\x1b[2Jb\n"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_failure_leaves_the_old_output_and_nothing_else(save, tmp_path, suffix):
    target = save("old", f"out.{suffix}")
    with pytest.raises(PolarityError, match="'late' first appears"):
        write_batches([pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [1], "late": [2]})], target)
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_what_a_format_cannot_hold_is_refused(tmp_path):
    with pytest.raises(PolarityError, match="32,767 characters"):
        write_batches([pd.DataFrame({"text": ["a" * 40_000]})], tmp_path / "a.xlsx")
    with pytest.raises(PolarityError, match="unknown output format"):
        write_batches([], tmp_path / "a.docx")
