"""Taking cells that lie far from the table out of a workbook, before it is read.

calamine gives room to every cell up to the last one, so one stray keystroke can cost gigabytes.
"""

import io
import re
import zipfile
from typing import IO

import numpy as np

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_CELL = re.compile(rb'<((?:\w+:)?c) r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>.*?</\1>', re.DOTALL)
_LAST_ROW = re.compile(rb'.*c r="[A-Z]{1,3}([0-9]{1,7})"', re.DOTALL)
_WIDE = re.compile(rb'c r="[A-Z]{2}')
# A stray lies beyond this many empty rows or columns, with few other cells.
_ROW_GAP, _COLUMN_GAP, _MOST_STRAYS = 1000, 20, 10


def without_strays(stream: IO[bytes], notes: list[str]) -> IO[bytes]:
    if not zipfile.is_zipfile(stream):
        return stream
    with zipfile.ZipFile(stream) as archive:
        sheets = filter(_SHEET.fullmatch, archive.namelist())
        trimmed = {name: xml for name in sheets if (xml := _trimmed(archive.read(name), notes))}
        if not trimmed:
            return stream
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, trimmed.get(name) or archive.read(name))
    return packed


def _trimmed(xml: bytes, notes: list[str]) -> bytes | None:
    last = _LAST_ROW.match(xml)
    if not last or (int(last[1]) < xml.count(b"row>") + _ROW_GAP and not _WIDE.search(xml)):
        return None
    places = np.array(
        [(*cell.span(), _column(cell[2]), int(cell[3])) for cell in _CELL.finditer(xml)]
    )
    if not len(places):
        return None
    strays = places[_beyond(places[:, 2], _COLUMN_GAP) | _beyond(places[:, 3], _ROW_GAP)]
    if not len(strays):
        return None
    cells = [_CELL.match(xml, start) for start in strays[:, 0]]
    names = ", ".join((cell[2] + cell[3]).decode() for cell in cells if cell)
    notes.append(f"left out cells that lie far from the table: {names}")
    edges = [0, *strays[:, :2].ravel().tolist(), len(xml)]
    return b"".join(xml[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _beyond(numbers: np.ndarray, gap: int) -> np.ndarray:
    """Mark those of the last few numbers that come after a gap."""
    last = np.sort(numbers)[-min(_MOST_STRAYS, len(numbers) // 3) - 1 :]
    after = last[1:][np.diff(last) > gap]
    return numbers >= after.min(initial=numbers.max() + 1)
