"""A table of words and valences, as people save one."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polarity.errors import PolarityError
from polarity.labels import number, strength
from polarity.tabular import names
from polarity.tabular.formats.delimited import (
    SEPARATORS,
    Dialect,
    best_reading,
    is_blank,
    split_line,
)
from polarity.tabular.layout import Grid, first_row, named_header

Line = tuple[int, str]

# These occur in phrases and emoticons too, so only the last one on a line counts.
_LOOSE_SEPARATORS = "=: "
_SAMPLE_LINES = 200
_MOST_COLUMNS = 100
# Lines such as `Version,2` above a header. More than these are entries.
_MOST_NOTES = 3
# What a spreadsheet would run or unquote, and what the reader would take for a comment.
_NEEDS_ESCAPE = re.compile(r"""'*(?:[-=+@"]|\# )""")
_NO_NAME = re.compile(
    r"(?:[a-z]+ )?[-+(]?[.,]?\d|[#?]|-?(?:nan?|n/a|inf|null|none)$", re.IGNORECASE
)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_WORD, _VALENCE, _TOTAL = map(names.of_role, ("word", "valence", "total"))


class _Reading(NamedTuple):
    dialect: Dialect
    #: The position of the first entry among the lines.
    start: int
    word: int
    value: int
    #: How many of the sampled lines it reads.
    rank: int


def valence(cell: str) -> float | None:
    """The value of a number, or of a label such as "positive"."""
    return strength(cell) if (value := number(cell)) is None else value


def escaped(cell: str) -> str:
    cell = " ".join(cell.split())
    return f"'{cell}" if _NEEDS_ESCAPE.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _NEEDS_ESCAPE.match(cell) else cell


def bad_line(line: Line, problem: str) -> PolarityError:
    return PolarityError(f"line {line[0]:,} {problem}: {line[1].strip()!r:.80}")


def read_columns(lines: list[Line]) -> list[tuple[str, float]]:
    entries = list(_entries(lines))
    if len(entries) > 2 and entries[-1][0].lower() in _TOTAL:
        # A spreadsheet's sum under the column is no word.
        total = sum(value for _, value in entries[:-1])
        return entries[:-1] if math.isclose(total, entries[-1][1], abs_tol=1e-6) else entries
    return entries


def _entries(lines: list[Line]) -> Iterator[tuple[str, float]]:
    lines = [line for line in lines if not is_blank(line[1]) and not line[1].startswith("# ")]
    if not lines:
        return
    sample = [text for _, text in lines[:_SAMPLE_LINES]]
    tabbed = 2 * sum("\t" in text.strip() for text in sample) > len(sample)
    separators = ["\t"] if tabbed else [*SEPARATORS, *_LOOSE_SEPARATORS]
    layout = best_reading(sample, lambda dialect: _reading(sample, dialect), separators)
    if layout is None:
        raise bad_line(lines[0], "should hold a word and, beside it, a number or positive/negative")
    rows = [(line, _cells(line[1], layout.dialect)) for line in lines[layout.start :]]
    values = [_cell(cells, layout.value) for _, cells in rows]
    decimal_points = any("." in value for value in values)
    headed = layout.start and _cell(_cells(sample[layout.start - 1], layout.dialect), 2)
    for (line, cells), cell in zip(rows, values, strict=True):
        word, value = _cell(cells, layout.word), valence(cell)
        if value is None or not word:
            if line[1].startswith("#") and not cell:
                continue
            raise bad_line(line, "has no number or positive/negative" if word else "has no word")
        if decimal_points and _THOUSANDS.fullmatch(cell):
            raise bad_line(line, "has a comma in a number, where other lines have a point")
        split_number = cell.lstrip("+-").isdigit() and _cell(cells, layout.value + 1).isdigit()
        if layout.dialect.delimiter == "," and split_number and not headed:
            raise bad_line(line, "has a decimal comma or a third column; separate with tabs")
        yield unescaped(word), value


def _cells(text: str, dialect: Dialect) -> list[str]:
    if (separator := dialect.delimiter) in _LOOSE_SEPARATORS:
        cells = text.strip().rsplit(None if separator == " " else separator, 1)
        return [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells]
    return [cell.strip() for cell in split_line(text, dialect)[:_MOST_COLUMNS]]


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _reading(sample: list[str], dialect: Dialect) -> _Reading | None:
    separator = dialect.delimiter
    # Emoticons hold backslashes, and in our own files an apostrophe marks an escaped entry.
    if dialect.escapechar or (separator == "\t" and dialect.quotechar == "'"):
        return None
    dialect = dialect._replace(skipinitialspace=True)
    rows = [_cells(text, dialect) for text in sample]
    # In `good 1,5` the comma is a decimal sign.
    if separator == "," and all(re.search(r"\s[-+]?\d+$", row[0]) for row in rows if row[1:]):
        return None
    # In `good, 1` the space only pads the separator.
    if separator == " " and 2 * sum(row[0].endswith(tuple(",;|=:")) for row in rows) > len(rows):
        return None
    header = named_header(rows, _names_words, _names_valences)
    columns = _likely_columns(rows) if header is None else _named_columns(rows[header:])
    if columns is None:
        return None
    word, value = columns

    def is_entry(row: Sequence[str]) -> bool:
        return bool(_cell(row, word)) and valence(_cell(row, value)) is not None

    # A sort can move the header in among the entries, and those above it must not be lost.
    if header is None or sum(map(is_entry, rows[:header])) > _MOST_NOTES:
        start = first_row(rows, lambda row: is_entry(row) or _is_broken_entry(row, value))
    else:
        start = header + 1
    if start is None:
        return None
    return _Reading(dialect, start, word, value, sum(map(is_entry, rows[start:])))


def _is_broken_entry(cells: Sequence[str], value: int) -> bool:
    """A first entry that is mistyped must be an error, and not pass for a title."""
    if cell := _cell(cells, value):
        return bool(_NO_NAME.match(cell))
    return cells[0].islower() and bool(re.fullmatch(r"""[\w'-]+|"[^"]+""", cells[0]))


def _names_words(cell: str) -> bool:
    return cell.lower() in _WORD


def _names_valences(cell: str) -> bool:
    """As `score` and `mean score` do."""
    return len(cell.split()) <= 2 and not _VALENCE.isdisjoint(names.words(cell)[-1:])


def _named_columns(table: Grid) -> tuple[int, int]:
    header, below = table[0], table[1] if len(table) > 1 else []
    words = [i for i, name in enumerate(header) if _names_words(name)]
    values = [i for i, name in enumerate(header) if _names_valences(name)]
    # A number says more than a label does.
    numeric = [i for i in values if number(_cell(below, i)) is not None]
    return words[0], (numeric or values)[0]


def _likely_columns(rows: list[list[str]]) -> tuple[int, int] | None:
    """The first column of words, and the column of values beside it."""
    rows = [row for row in rows if sum(map(bool, row)) > 1]
    columns = [[_cell(row, i) for row in rows] for i in range(max(map(len, rows), default=0))]
    texts = [sum(bool(cell) and number(cell) is None for cell in column) for column in columns]
    values = [sum(valence(cell) is not None for cell in column) for column in columns]
    candidates = [i for i, count in enumerate(texts) if 2 * count > len(rows)]
    # Words such as "good" are labels too, so a column of labels is taken for the words last.
    plain = [i for i in candidates if values[i] < max(len(rows) - 1, 1)]
    if candidates:
        word = plain[0] if plain else max(candidates, key=lambda i: len(set(columns[i])))
        for value in (word + 1, word - 1):
            if 0 <= value < len(columns) and 2 * values[value] >= len(rows):
                return word, value
    return None
