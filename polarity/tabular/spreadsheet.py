"""Writing a workbook that is ready to use: typed cells, a frozen header, filters and widths."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from polarity.errors import PolarityError
from polarity.tabular.cells import cell_text, is_void
from polarity.tabular.dates import looks_like_date, parse_dates
from polarity.tabular.tables import UNTYPED

#: In `DataFrame.attrs`: the names of columns that are fractions, to be shown in percent.
PERCENT = "polarity.percent"
#: In `DataFrame.attrs`: by a column's name, the values that a reader can pick for its cells.
CHOICES = "polarity.choices"

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_NARROWEST, _WIDEST, _MEASURED_ROWS = 10, 70, 200
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet reads "_x0041_" as "A", unless its underscore is itself spelt in that way.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?(e-[0-9]{2})?")
_FIRST_YEAR, _DIGITS = 1900, 15
_ISO_DATE = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}([ T][0-9:]{5,8})?")
_GAPS = {"", "na", "n/a", "nan", "null", "-"}


def write_sheets(sheets: Mapping[str, Iterable[pd.DataFrame]], path: Path) -> None:
    """Each sheet comes in batches of rows that have the same columns."""
    book = Workbook(write_only=True)
    try:
        for title, frames in sheets.items():
            _fill(book.create_sheet(title), frames)
    finally:
        book.save(path)  # Also after a failure: only this removes openpyxl's own scratch file.


def _fill(sheet: Any, frames: Iterable[pd.DataFrame]) -> None:
    rows = 1
    for position, frame in enumerate(frames):
        if (rows := rows + len(frame)) > _SHEET_ROWS:
            raise PolarityError(f"a sheet of .xlsx holds {_SHEET_ROWS:,} rows; use .csv")
        columns = {name: series.tolist() for name, series in frame.items()}
        if position == 0:
            _head(sheet, columns, frame.attrs.get(CHOICES, {}))
            untyped, percent = (set(frame.attrs.get(key, ())) for key in (UNTYPED, PERCENT))
            types = {name: _type_of(columns[name]) for name in columns if name in untyped}
            forms = ["0.0%" if name in percent else "" for name in columns]
        for name, typed in types.items():
            columns[name] = [typed(cell) if type(cell) is str else cell for cell in columns[name]]
        for row in zip(*columns.values(), strict=True):
            sheet.append([_cell(sheet, *pair) for pair in zip(row, forms, strict=True)])
        sheet.auto_filter.ref = f"A1:{get_column_letter(max(len(columns), 1))}{rows}"


def _head(sheet: Any, columns: dict[Any, list[Any]], choices: Mapping[str, list[Any]]) -> None:
    sheet.freeze_panes, header = "A2", []
    for number, (name, cells) in enumerate(columns.items(), 1):
        letter = get_column_letter(number)
        sizes = [8 if type(c) is float else len(cell_text(c)) for c in cells[:_MEASURED_ROWS]]
        # The filter's button covers the end of the name.
        width = max(len(str(name)) + 4, max(sizes, default=0) + 2, _NARROWEST)
        sheet.column_dimensions[letter].width = min(width, _WIDEST)
        header.append(_text_cell(sheet, _text(name)))
        header[-1].font = Font(bold=True)
        listed = list(map(str, choices.get(name, ())))
        if listed and all(re.fullmatch(r"[\w ]+", each) for each in listed):
            offer = DataValidation("list", f'"{",".join(listed)}"', allow_blank=True)
            offer.add(f"{letter}2:{letter}{len(cells) + 1}")
            sheet.data_validations.append(offer)
    sheet.append(header)


def _type_of(cells: list[Any]) -> Callable[[str], Any]:
    """How to read a column of a text file. It stays text unless all its cells are of one type."""
    filled = list({cell for cell in cells if type(cell) is str and cell.casefold() not in _GAPS})
    if not any(isinstance(_number(cell), str) for cell in filled):
        return _number
    if all(map(_ISO_DATE.fullmatch, filled)):
        return _moment
    if all(map(_is_whole_date, filled)):
        with suppress(PolarityError):
            dates = parse_dates(filled)
            if dates.other is None:
                pairs = zip(filled, dates.days.tolist(), strict=True)
                days = {cell: day for cell, day in pairs if day and _fits(day)}
                return lambda cell: days.get(cell) or _day(cell, dates.order)
    return str


def _number(cell: str) -> Any:
    """The number, if it is spelt just as a sheet would show it. "007" and "1.10" are codes."""
    if not _NUMBER.fullmatch(cell):
        return cell
    if cell.lstrip("-").isdigit():
        return int(cell) if str(int(cell)) == cell else cell
    value = float(cell)
    if repr(value) != cell or float(f"{value:.{_DIGITS}g}") != value:
        return cell
    return _WithPoint(value) if value.is_integer() else value


class _WithPoint(float):
    """A whole number that is to be shown as it was written, such as 5.0."""


def _moment(cell: str) -> Any:
    with suppress(ValueError):
        if match := _ISO_DATE.fullmatch(cell):
            moment = (datetime if match[1] else date).fromisoformat(cell)
            return moment if _fits(moment) else cell
    return cell


def _is_whole_date(cell: str) -> bool:
    """Whether it has a day, a month, a year and nothing else. "1.12.10" may be a version."""
    numbers = re.findall(r"\d+", cell)
    if ":" in cell or len(re.findall(r"\w+", cell)) != 3 or len(numbers) < 2:
        return False
    may_be_code = cell.count(".") == 2 and max(map(len, numbers)) < 4
    return not may_be_code and looks_like_date(cell)


def _day(cell: str, order: str) -> Any:
    with suppress(PolarityError):
        if _is_whole_date(cell):
            day = parse_dates([cell], order).days.tolist()[0]
            return day if day and _fits(day) else cell
    return cell


def _fits(moment: date | time) -> bool:
    """A sheet counts its days from 1900, in milliseconds, and has no time zones."""
    if isinstance(moment, date) and moment.year < _FIRST_YEAR:
        return False
    if isinstance(moment, datetime | time):
        return moment.tzinfo is None and moment.microsecond % 1000 == 0
    return True


def _cell(sheet: Any, value: Any, form: str) -> Any:
    if is_void(value) or value == "":
        return None
    if isinstance(value, _WithPoint):
        value, form = float(value), "0.0"
    if form and isinstance(value, float):
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = form
        return cell
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**_DIGITS):
        return value
    if isinstance(value, date | time) and _fits(value):
        return value
    text = _text(value)
    # openpyxl would take these for a formula or an error.
    return _text_cell(sheet, text) if text.startswith(("=", "#")) else text


def _text(value: Any) -> str:
    text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], cell_text(value))
    if "_x" in text:
        text = _ESCAPE.sub("_x005F_", text)
    if len(text) > _CELL_CHARACTERS:
        raise PolarityError(f"a cell of .xlsx holds {_CELL_CHARACTERS:,} characters; use .csv")
    return text


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell
