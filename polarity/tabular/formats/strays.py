"""Taking cells that lie far from the table out of a workbook.

calamine gives room to every cell up to the last one, so one stray keystroke can cost gigabytes.
So the XML of `.xlsx` and `.ods` is trimmed before it is read. An `.xls` sheet is never that large.
The same walk through an `.ods` sheet finds its merged cells, which calamine does not give.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice, product
from typing import IO, Any, NamedTuple

import numpy as np

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_CELL = re.compile(rb'<((?:\w+:)?c) r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>.*?</\1>', re.DOTALL)
_LAST_ROW = re.compile(rb'.*c r="[A-Z]{1,3}([0-9]{1,7})"', re.DOTALL)
_WIDE = re.compile(rb'c r="[A-Z]{2}')
_ODS_SHEETS = "content.xml"
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*?|)/?>")
_ODS_REPEATS = re.compile(rb'-repeated="([0-9]{1,9})"')
_ODS_SPAN = re.compile(rb'number-rows-spanned="([0-9]{1,9})"')
# A stray lies beyond this many empty rows or columns, with few other cells.
_ROW_GAP, _COLUMN_GAP, _MOST_STRAYS = 1000, 20, 10

#: A filled cell's row and column, from 1, and then the stretch of XML that fills it.
Places = list[tuple[int, ...]]
#: The row and column, from 0, of the first and the last cell of a merged range.
Merge = tuple[tuple[int, int], tuple[int, int]]


class _OdsCell(NamedTuple):
    #: Of its last repeat, from 1.
    row: int
    column: int
    #: How often it is repeated downwards and across.
    height: int
    width: int
    #: Where its attributes stand in the XML.
    start: int
    end: int


def without_strays(stream: IO[bytes], notes: list[str]) -> IO[bytes]:
    """For a workbook that is a zip archive."""
    with zipfile.ZipFile(stream) as archive:
        trimmed = {}
        for name in archive.namelist():
            if name == _ODS_SHEETS or _SHEET.fullmatch(name):
                xml = archive.read(name)
                sheets = _ods_places(xml) if name == _ODS_SHEETS else [_xlsx_places(xml)]
                if strays := [place for sheet in sheets for place in _strays(sheet, notes)]:
                    trimmed[name] = _cut(xml, strays)
        if not trimmed:
            return stream
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, trimmed.get(name) or archive.read(name))
    return packed


def clear_strays(rows: list[list[Any]], notes: list[str]) -> None:
    """For a sheet that has been read, in which an empty cell is None."""
    places: Places = [
        (row, column)
        for row, cells in enumerate(rows, 1)
        for column, cell in enumerate(cells, 1)
        if cell is not None
    ]
    for row, column in _strays(places, notes):
        rows[row - 1][column - 1] = None


def _strays(places: Places, notes: list[str]) -> Places:
    if not places:
        return []
    rows, columns = np.array(places).T[:2]
    far = _beyond(rows, _ROW_GAP) | _beyond(columns, _COLUMN_GAP)
    strays = [places[at] for at in np.flatnonzero(far)]
    if strays:
        names = ", ".join(f"{_letters(column)}{row}" for row, column, *_ in strays)
        notes.append(f"left out cells that lie far from the table: {names}")
    return strays


def _beyond(numbers: np.ndarray, gap: int) -> np.ndarray:
    """Mark those of the last few numbers that come after a gap."""
    last = np.sort(numbers)[-min(_MOST_STRAYS, len(numbers) // 3) - 1 :]
    after = last[1:][np.diff(last) > gap]
    return numbers >= after.min(initial=numbers.max() + 1)


def _cut(xml: bytes, strays: Places) -> bytes:
    edges = [0, *(edge for span in sorted({place[2:] for place in strays}) for edge in span), None]
    return b"".join(xml[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _xlsx_places(xml: bytes) -> Places:
    """Nothing, where a glance shows that the sheet has no gaps."""
    last = _LAST_ROW.match(xml)
    if not last or (int(last[1]) < xml.count(b"row>") + _ROW_GAP and not _WIDE.search(xml)):
        return []
    return [(int(cell[3]), _column(cell[2]), *cell.span()) for cell in _CELL.finditer(xml)]


def _ods_cells(xml: bytes) -> Iterator[list[_OdsCell]]:
    """Each sheet's filled cells. They have no addresses: they are counted, and may be repeated."""
    cells: list[_OdsCell] = []
    row = column = height = 0
    for tag in _ODS_TAG.finditer(xml):
        kind, attributes = tag.groups()
        times = int(repeats[1]) if (repeats := _ODS_REPEATS.search(attributes)) else 1
        if kind == b"table":
            yield cells
            cells, row = [], 0
        elif kind == b"table-row":
            row, column, height = row + times, 0, times
        else:
            column += times
            # Without its attributes, the cell is empty.
            if b"office:value-type" in attributes:
                cells.append(_OdsCell(row, column, height, times, *tag.span(2)))
    yield cells


def _ods_places(xml: bytes) -> Iterator[Places]:
    for cells in _ods_cells(xml):
        places: Places = []
        for cell in cells:
            repeats = product(_last_few(cell.row, cell.height), _last_few(cell.column, cell.width))
            places += [(*place, cell.start, cell.end) for place in repeats]
        yield places


def ods_merges(stream: IO[bytes]) -> dict[int, list[Merge]] | None:
    """The cells that span rows, by their sheet's position. None for another kind of workbook."""
    with zipfile.ZipFile(stream) as archive:
        if _ODS_SHEETS not in archive.namelist():
            return None
        xml = archive.read(_ODS_SHEETS)
    merges: dict[int, list[Merge]] = {}
    if not _ODS_SPAN.search(xml):
        return merges
    for sheet, cells in enumerate(islice(_ods_cells(xml), 1, None)):
        for cell in cells:
            if span := _ODS_SPAN.search(xml, cell.start, cell.end):
                top, left = cell.row - 1, cell.column - 1
                merges.setdefault(sheet, []).append(((top, left), (top + int(span[1]) - 1, left)))
    return merges


def _last_few(last: int, count: int) -> range:
    """Enough of a run of equal rows or cells to show that it is no stray."""
    return range(last - min(count - 1, _MOST_STRAYS), last + 1)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
