"""The sheets of `polarity sample`: their own columns, and the way back to their source."""

import json
import os
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from polarity.data.corpora.catalogue import CATALOGUE
from polarity.data.options import Options
from polarity.data.sources import Opened
from polarity.errors import PolarityError
from polarity.labels import number
from polarity.tabular import names
from polarity.tabular.columns import Columns, as_list

#: The columns of a sheet, and the values of the first. The last is there only if it is needed.
PURPOSE, ROW, SOURCE, OPTIONS = "sampled_for", "source_row", "source_file", "source_options"
ESTIMATING, TRAINING = "estimating", "learning"
OWN_COLUMNS = [PURPOSE, ROW, SOURCE, OPTIONS]

#: The options that say how to find the source's texts and dates.
_REMEMBERED = ("text_column", "date_column", "date_order", "sheet", "encoding")
# How a workbook spells control characters.
_ESCAPE = re.compile(r"\\x[0-9a-f]{2}|_x[0-9A-F]{4}_")


def with_own_names(opened: Opened) -> Opened:
    """A sheet's own columns get their names back, however they were typed again."""
    plain = {column: "_".join(names.words(str(column))) for column in opened.frame.columns}
    if PURPOSE not in plain.values():
        return opened
    own = [*OWN_COLUMNS, "text", "label"]
    renamed = {column: name for column, name in plain.items() if name in own}
    return opened._replace(frame=opened.frame.rename(columns=renamed))


def written_options(options: Options) -> str:
    """What a sheet must remember of how its source was read. It is empty for the defaults."""
    given = {name: getattr(options, name) for name in _REMEMBERED}
    given["text_column"] = as_list(options.text_column) or None
    given = {name: value for name, value in given.items() if value is not None}
    return json.dumps(given, ensure_ascii=False) if given else ""


def with_remembered(options: Options, sheet: Columns) -> Options:
    """Where the user gave no option, the one with which the sheet was drawn."""
    written = min(filter(None, sheet.cells(OPTIONS)), default="{}") if OPTIONS in sheet else "{}"
    try:
        remembered = json.loads(written)
        unset = [name for name in _REMEMBERED if getattr(options, name) is None]
        changes: dict[str, Any] = {name: remembered.get(name) for name in unset}
    except ValueError, AttributeError, RecursionError:
        raise PolarityError(
            f"the column {OPTIONS} of {sheet.source} was changed, and cannot be read; empty it, "
            "and give the options with which the sheet was drawn"
        ) from None
    return replace(options, **changes)


def origin(source: Any, columns: Columns) -> Path | str | None:
    """The file or corpus that a sheet was drawn from. None for any other table."""
    if PURPOSE not in columns or SOURCE not in columns:
        return None
    named = set(columns.cells(SOURCE)) - {""}
    if not named or not isinstance(source, str | os.PathLike):
        return None
    name = min(named)
    path = Path(source).parent / name
    if len(named) == 1 and path.exists() and not path.samefile(source):
        return path
    if len(named) == 1 and name in CATALOGUE:
        return name
    raise PolarityError(
        f"{source} is a sample of {name}, which is not there now; name that file, and give this "
        "one to --labels"
    )


def places(sheet: Columns, sheet_texts: dict[int, str], texts: list[str]) -> dict[int, int]:
    """For rows of a sheet, where their texts are in the source. No two get the same place.

    That is the row's own number, or else the nearest row with that text. A text that the source
    no longer has gets no place.
    """
    cells = sheet.cells(ROW) if ROW in sheet else [""] * sheet.rows
    numbered = {row: int(number(cells[row]) or 0) - 1 for row in sheet_texts}

    def text_at(row: int) -> str:
        return texts[numbered[row]] if 0 <= numbered[row] < len(texts) else ""

    placed = {}
    for row, text in sheet_texts.items():
        if _letters(text) == _letters(text_at(row)):
            placed[row] = numbered[row]
    moved = [row for row in sheet_texts if row not in placed]
    if not moved:
        return placed

    free: dict[str, list[int]] = defaultdict(list)
    taken = set(placed.values())
    for place, text in enumerate(texts):
        if place not in taken:
            free[_letters(text)].append(place)
    for row in sorted(moved, key=numbered.__getitem__):
        if copies := free[_letters(sheet_texts[row])]:
            placed[row] = _pop_nearest(copies, numbered[row])
        elif _lines(sheet_texts[row]) <= _lines(text_at(row)):
            # The sheet was drawn from fewer of the row's columns than are joined now.
            placed[row] = numbered[row]
    return placed


def _pop_nearest(ordered: list[int], wanted: int) -> int:
    after = min(bisect_left(ordered, wanted), len(ordered) - 1)
    before = max(after - 1, 0)
    return ordered.pop(min(before, after, key=lambda at: abs(ordered[at] - wanted)))


def _lines(text: str) -> set[str]:
    return set(map(_letters, text.splitlines()))


def _letters(text: str) -> str:
    """What is left of a text's start when a spreadsheet has changed its spaces and marks."""
    start = unicodedata.normalize("NFD", _ESCAPE.sub("", text[:2000]))
    return "".join(filter(str.isalpha, start))[:200] or text
