"""Where a table starts in a grid of cells, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from polarity.errors import PolarityError
from polarity.labels import number, strength
from polarity.tabular import names
from polarity.tabular.dates import looks_like_date
from polarity.utils import limits

SAMPLE_ROWS = 300
_TITLE_ROWS, _LONE_TITLE_ROWS = 30, 5
# Qualtrics writes the first of these, and SurveyMonkey the second.
_SURVEY_MARK = re.compile(r'\{"ImportId":|Open-Ended Response$', re.IGNORECASE)
# A form may put "(optional)" or a star after its question.
_QUESTION = re.compile(r"[^@?？؟]{1,200}[?？؟][\s*]*(\([^()]*\))?[\s*]*")
# Chinese, Japanese and Thai put no spaces between their words.
_UNSPACED_PROSE = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]{5}")

Grid = Sequence[Sequence[str]]


class Layout(NamedTuple):
    columns: list[str]
    #: The position of the first row of data.
    start: int
    has_header: bool
    #: Whether the header holds a name that we know or that the user gave.
    named: bool
    #: How many rows the header has. A survey's export has its questions in a second one.
    header_rows: int = 1

    def describe(self) -> list[str]:
        notes = [] if self.has_header else ["no header row: columns go by number"]
        if self.header_rows > 1:
            notes.append(f"the header has {self.header_rows} rows")
        if self.has_header and self.start > self.header_rows:
            row = self.start - self.header_rows + 1
            notes.append(f"the header is on row {row}; what is above it is skipped")
        elif not self.has_header and self.start > 0:
            notes.append(f"the table starts on row {self.start + 1}; what is above it is skipped")
        return notes


def is_value(cell: str) -> bool:
    """Whether this is a number, a date or a polarity word, as opposed to a name or a text."""
    return len(cell) < 50 and (is_figure(cell) or strength(cell) is not None)


def holds_values(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if cell.strip()]
    return bool(filled) and sum(map(is_value, filled)) >= 0.8 * len(filled)


def holds_classes(column: Sequence[str]) -> bool:
    """Whether a few short cells recur."""
    filled = [cell.strip().casefold() for cell in column if cell.strip()]
    distinct = set(filled)
    return 0 < len(distinct) <= min(len(filled) / 2, 50) and max(map(len, distinct)) < 40


def lone_header(cells: Sequence[str]) -> int | None:
    """The position of the name or the question above a table's only column."""
    for position, cell in enumerate(cells[:_LONE_TITLE_ROWS]):
        # Only an empty row tells a title from a text.
        if position and cells[position - 1].strip() and not cells[position - 1].startswith("sep="):
            continue
        if names.is_named(cell, names.TEXT) or _is_question_above_answers(cells[position:]):
            is_spaced_list = (
                position > 0 and not "".join(cells[position + 1 : position + 2]).strip()
            )
            return None if is_spaced_list else position
    return None


def _is_question_above_answers(cells: Sequence[str]) -> bool:
    """Whether the first cell of a column is a survey's question, and not one more text."""
    answers = [cell for cell in cells[1:] if cell.strip()]
    if not answers or not _QUESTION.fullmatch(cells[0]):
        return False
    questions = sum(bool(_QUESTION.fullmatch(cell)) for cell in answers)
    return questions <= len(answers) / 4


def usual_width(grid: Grid) -> int:
    widths = Counter(len(row) for row in grid if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def find_layout(grid: Grid, asked: Sequence[str] = ()) -> Layout:
    """`asked` are the column names that the user gave, which a header must hold."""
    width = usual_width(grid)
    if width > limits.COLUMNS:
        raise PolarityError(f"it has more than the limit of {limits.COLUMNS:,} columns")
    known = names.KNOWN | {"".join(names.words(name)) for name in asked if not name.isdigit()}
    known -= {""}
    header = _named_header(grid, known)
    by_content = _unnamed_header(grid, width)
    named = header is not None
    if header is None or (by_content is not None and _outranks(grid, by_content, header)):
        header = by_content
    if header is None and all(_filled(row) <= 1 for row in grid):
        header = lone_header(["".join(row) for row in grid])
    if header is None:
        return Layout(names.distinct_names([""] * width), _title_rows(grid), False, False)
    if header and _continues_header(grid[header], grid[header + 1 :]) and not named:
        # The questions stood out more than the short names above them.
        header -= _filled(grid[header - 1]) == _filled(grid[header])
    cells, start = list(grid[header]), header + 1
    while start < min(header + 3, len(grid) - 1) and _continues_header(
        grid[start], grid[start + 1 :]
    ):
        cells = [
            top if top.strip() else below
            for top, below in zip_longest(cells, grid[start], fillvalue="")
        ]
        start += 1
    body = grid[start:]
    # A separator at the end of each line makes no column.
    while not cells[-1].strip() and _mostly_empty(body, len(cells) - 1):
        cells.pop()
    return Layout(names.distinct_names(cells), start, True, named, start - header)


def _continues_header(row: Sequence[str], body: Grid) -> bool:
    """Whether a row holds a survey's questions, or its tool's own names for them."""
    if any(_SURVEY_MARK.match(cell) for cell in row):
        return True
    # The rows are taken from past any third row of the header.
    columns = zip(*(each for each in body[1:] if len(each) == len(row)), strict=True)
    above_values = [top for top, rest in zip(row, columns, strict=False) if holds_values(rest)]
    if not above_values or any(is_value(top) or len(top.strip()) < 5 for top in above_values):
        return False
    return len(above_values) > 1 or above_values[0].strip().endswith("?")


def is_figure(cell: str) -> bool:
    return number(cell) is not None or looks_like_date(cell)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _mostly_empty(rows: Grid, position: int) -> bool:
    return 2 * sum(_filled(row[position : position + 1]) for row in rows) <= len(rows)


def _named_header(grid: Grid, known: frozenset[str]) -> int | None:
    """The position of a header that holds any of these names."""
    widest_above, lone_name = 0, None
    for position, row in enumerate(grid[:_TITLE_ROWS]):
        filled = _filled(row)
        hits = sum(names.is_named(cell, known) for cell in row)
        plain = not any(is_figure(cell) or len(cell.split()) > 8 for cell in row)
        if filled > 1 and (hits > 1 or (hits and plain and filled > widest_above)):
            return position
        if hits and filled == 1 and not widest_above:
            lone_name = position
        widest_above = max(widest_above, filled)
    # One name alone is a title, unless there is one column, or only an index stands before it.
    if lone_name is not None and (widest_above == 1 or not grid[lone_name][0].strip()):
        return lone_name
    return None


def _outranks(grid: Grid, lower: int, upper: int) -> bool:
    """Whether a row such as `Created,Ana` only describes the wider table below it."""
    wider = lower > upper and _filled(grid[lower]) > _filled(grid[upper])
    return wider and any(names.mentions(cell, names.KNOWN) for cell in grid[lower])


def _title_rows(grid: Grid) -> int:
    """How many rows stand above a table with no header. One that could be a row of it stays."""
    if grid and "".join(grid[0]) == "sep=":
        return 1
    start = next((at for at, row in enumerate(grid[:_TITLE_ROWS]) if _filled(row) > 1), None)
    if not start or any(_filled(row[1:]) for row in grid[:start]):
        return 0
    column = [row[0] for row in grid[start:] if row]
    titles = [row[0] for row in grid[:start] if _filled(row)]
    unlike = not any(is_value(title) or title in column for title in titles)
    apart = not _filled(grid[start - 1]) or holds_values(column) or holds_classes(column)
    return start if unlike and apart else 0


def _unnamed_header(grid: Grid, width: int) -> int | None:
    """Rows above a header are narrower than it, so the widest of the first rows is tried first."""
    if grid and list(grid[0]) == ["", "0"]:
        return 0  # What pandas writes above a Series that has no name.
    full = [position for position, row in enumerate(grid) if len(row) == width and _filled(row) > 1]
    widening: list[int] = []
    for at, position in enumerate(full[:-1][:_TITLE_ROWS]):
        if not widening or _filled(grid[position]) > _filled(grid[full[widening[-1]]]):
            widening.append(at)
    for at in reversed(widening):
        body = [grid[position] for position in full[at + 1 :]]
        if _heads(grid[full[at]], body[_continues_header(body[0], body[1:]) :] or body):
            return full[at]
    return None


def _heads(first: Sequence[str], body: Grid) -> bool:
    """Whether a row is unlike the rows below it."""
    if [cell for cell in first if cell] == [str(count) for count in range(_filled(first))]:
        return True  # What pandas writes for columns that have no names.
    if any(map(is_figure, first)):
        return False
    pairs = [pair for pair in zip(first, zip(*body, strict=True), strict=True) if pair[0].strip()]
    if any(top.strip().casefold() in {c.strip().casefold() for c in rest} for top, rest in pairs):
        return False
    if valued := [(top, rest) for top, rest in pairs if holds_values(rest)]:
        # Above words, a word such as "neutral" is one more label. Above numbers it is a name.
        return any(not is_value(top) or is_figure(rest[0]) for top, rest in valued)
    stands_out = any(holds_classes(rest) or _is_above_prose(top, rest) for top, rest in pairs)
    return stands_out and all(_could_name(top, rest) for top, rest in pairs)


def _could_name(top: str, column: Sequence[str]) -> bool:
    is_short = len(top.split()) <= 2 and top.strip()[-1] not in ".!。！"
    return is_short or _is_question_above_answers([top, *column])


def _is_above_prose(top: str, column: Sequence[str]) -> bool:
    cells = column[:5]
    if all(len(cell.split()) > 2 for cell in cells):
        return True
    return all(_UNSPACED_PROSE.search(cell) and len(cell) > 2 * len(top) for cell in cells)
