"""Taking cells that lie far from the table out of a workbook.

calamine gives room to every cell up to the last one, so one stray keystroke can cost gigabytes.
So the XML of `.xlsx` and `.ods` is trimmed before it is read. An `.xls` sheet is never that large.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from typing import IO, Any

import numpy as np

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_CELL = re.compile(rb'<((?:\w+:)?c) r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>.*?</\1>', re.DOTALL)
_LAST_ROW = re.compile(rb'.*c r="[A-Z]{1,3}([0-9]{1,7})"', re.DOTALL)
_WIDE = re.compile(rb'c r="[A-Z]{2}')
_ODS_SHEETS = "content.xml"
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*?|)/?>")
_ODS_REPEATS = re.compile(rb'-repeated="([0-9]{1,9})"')
# A stray lies beyond this many empty rows or columns, with few other cells.
_ROW_GAP, _COLUMN_GAP, _MOST_STRAYS = 1000, 20, 10

#: A filled cell's row and column, from 1, and then the stretch of XML that fills it.
Places = list[tuple[int, ...]]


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


def _ods_places(xml: bytes) -> Iterator[Places]:
    """For each sheet. Cells have no addresses here: they are counted, and may be repeated."""
    places: Places = []
    row = column = height = 0
    for tag in _ODS_TAG.finditer(xml):
        kind, attributes = tag.groups()
        times = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if kind == b"table":
            yield places
            places, row = [], 0
        elif kind == b"table-row":
            row, column, height = row + times, 0, times
        else:
            column += times
            if b"office:value-type" in attributes:
                # Without its attributes, the cell is empty.
                cells = product(_last_few(row, height), _last_few(column, times))
                places += [cell + tag.span(2) for cell in cells]
    yield places


def _last_few(last: int, count: int) -> range:
    """Enough of a run of equal rows or cells to show that it is no stray."""
    return range(last - min(count - 1, _MOST_STRAYS), last + 1)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
