"""What is written stays text, comes back as it was, and is usable in a spreadsheet."""

import csv
import io
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from polarity.data.stream import read_batches
from polarity.tabular.cells import guarded
from polarity.tabular.write import write_batches

CELLS = st.lists(st.text("a1 =@-+;,\t\n\"')", min_size=1), min_size=1)
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)


@one_folder
@given(CELLS, st.sampled_from(["a.csv", "a.tsv"]))
def test_guarded_cells_are_read_back_as_they_were(tmp_path, cells, name):
    write_batches([pd.DataFrame({"id": 1, "text": cells, "label": "pos"})], tmp_path / name)
    assert next(read_batches(tmp_path / name, text_column="text")).texts == cells


@one_folder
@given(CELLS, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(tmp_path, cells, separator):
    cells = [f"{cell.replace(')', '')}a" for cell in cells]
    write_batches([pd.DataFrame({"id": 1, "text": cells})], tmp_path / "a.csv")
    rows = csv.reader(io.StringIO((tmp_path / "a.csv").read_text()), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=@-+"))]


def test_apostrophes_that_we_cannot_have_written_stay(save):
    rows = ["@shop hello,'+4930123", "'@shop: on sale' it said,'-5", "fine;'=so,3"]
    [batch] = read_batches(save("\n".join(["text,phone", *rows])))
    assert [",".join(row) for row in batch.frame.to_numpy()] == rows
    assert guarded(["'-5", "'-a"]) == ["'-5", "''-a"]


def test_raw_output_has_no_guard(run, save):
    path = save("text\n@shop thanks;=1 ;-)\n")
    assert "'@shop thanks;'=1 ;-)," in run("predict", "afinn", path)[1]
    assert "\n@shop thanks;=1 ;-)," in run("predict", "afinn", path, "--raw")[1]


@pytest.mark.parametrize(
    ("cells", "typed"),
    [
        (["12", "-3.5", "", "NA"], [12, -3.5, None, "NA"]),
        (["5.0", "0.25", "1e-05"], [5, 0.25, 0.00001]),
        (["1,2", "3"], ["1,2", "3"]),
        (["2.10", "2.1"], ["2.10", "2.1"]),
        (["-0", "1"], ["-0", "1"]),
        (["0.12345678901234568", "1"], ["0.12345678901234568", "1"]),
        (["1.13.10", "2.14.11"], ["1.13.10", "2.14.11"]),
        (["May 2020 update", "June 2021 update"], ["May 2020 update", "June 2021 update"]),
        (["24/03/1850", "25/03/1950"], ["24/03/1850", datetime(1950, 3, 25)]),
        (["1899-12-31", "1900-03-01"], ["1899-12-31", datetime(1900, 3, 1)]),
        (["007", "12"], ["007", "12"]),
        (["1,234", "12"], ["1,234", "12"]),
        (["570306133677760513", "+49301234"], ["570306133677760513", "+49301234"]),
        (
            ["2015-03-24", "2015-03-24 10:30"],
            [datetime(2015, 3, 24), datetime(2015, 3, 24, 10, 30)],
        ),
        (["24/03/2015", "01/04/2015"], [datetime(2015, 3, 24), datetime(2015, 4, 1)]),
        (["02/03/2015", "01/04/2015"], ["02/03/2015", "01/04/2015"]),
    ],
)
def test_a_workbook_gets_typed_cells_from_a_text_file(run, save, tmp_path, cells, typed):
    path = save("text;x\n" + "".join(f"a lovely day;{cell}\n" for cell in cells))
    assert run("predict", "afinn", path, "-o", tmp_path / "a.xlsx")[0] == 0
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert [cell.value for cell in sheet["B"][1:]] == typed
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", f"A1:E{len(cells) + 1}")
    assert sheet.column_dimensions["A"].width == len("a lovely day") + 2


def test_redirected_output_is_utf8_whatever_the_console(spawn, save):
    path = save("text,label\n" + "хороший фильм,1\nплохой фильм,0\n" * 20)
    done = spawn(
        "lexicon",
        "induce",
        path,
        "--by",
        "labels",
        env={"PYTHONIOENCODING": "cp1252"},
        encoding="utf-8",
    )
    assert "хороший\t" in done.stdout
