"""Rows of cells from lines with separators, and which separator that is."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.formats.ragged import Pattern, evened
from polarity.tabular.layout import (
    SAMPLE_ROWS,
    Grid,
    Layout,
    find_layout,
    holds_classes,
    holds_values,
    is_value,
    usual_width,
)
from polarity.tabular.opening import row_too_long
from polarity.utils import limits

#: In order of preference: the later ones are more common inside texts.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
#: For a CSV of one column, where quotes count and commas do not.
NO_SEPARATOR = "\uffff"


class Dialect(NamedTuple):
    delimiter: str
    skipinitialspace: bool = False
    escapechar: str | None = None
    quotechar: str = '"'


class Guess(NamedTuple):
    dialect: Dialect
    layout: Layout
    #: The usual number of cells, which counts any separators at the end of a line.
    width: int
    #: Whether some column holds numbers, dates or classes.
    typed: bool
    #: The share of rows that have the usual number of cells.
    regular: float
    pattern: Pattern

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return self.layout.named, self.typed, round(self.regular, 1)

    @property
    def is_certain(self) -> bool:
        return self.typed and self.regular == 1 and self.dialect.delimiter == "\t"


def split_rows(lines: Iterable[str], dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. A quote that opens no field is kept as text."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    separator, lines = dialect.delimiter, iter(lines)
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > limits.ROW_CHARACTERS:
                raise csv.Error("limit")
            yield line

    number = 1
    while True:
        try:
            for row in csv.reader(feed(), strict=True, **dialect._asdict()):
                if len(taken) > 1 and separator == "\t" and _are_rows(taken, len(row)):
                    raise csv.Error("two stray quotes")
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "limit" in str(error) and (separator != "\t" or len(taken) == 1):
                raise row_too_long(f"the row at line {number:,} (is a quote left open?)") from None
            # Tab-separated files are often written with no quoting at all.
            if separator != "\t" and (len(taken) > 1 or "end of data" in str(error)):
                raise PolarityError(
                    f"the quote that opens on line {number:,} is not closed properly"
                ) from None
            yield number, taken[0].rstrip("\r\n").split(separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def split_line(line: str, dialect: Dialect) -> list[str]:
    """The cells of a row that cannot go on in the next line, so that an open quote is text."""
    if dialect.quotechar in line:
        with suppress(PolarityError):
            return next(split_rows([line], dialect))[1]
    return line.split(dialect.delimiter, limits.COLUMNS)


def is_blank(line: str) -> bool:
    """Whether this is an empty row, whatever the separator."""
    return not line.strip(' "' + "".join(SEPARATORS))


def _sample_grid(lines: list[str], dialect: Dialect) -> list[list[str]]:
    grid = []
    # The sample may end inside a quoted text. A real fault is met again in reading.
    with suppress(PolarityError):
        for _, row in islice(split_rows(lines, dialect), SAMPLE_ROWS):
            grid.append(row)
    return grid


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether lines that quotes would join are each a row, with labels where the last has them."""
    rows = [line.split("\t") for line in lines if line.strip()]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    *kinds, last = ([is_value(cell.strip('"\r\n')) for cell in row] for row in rows)
    return last in kinds


def table_rows(lines: Iterable[str], guess: Guess, notes: list[str]) -> Iterator[Sequence[str]]:
    width = len(guess.layout.columns)
    previous: list[str] = []
    previous_number = short_rows = 0
    for number, row in islice(split_rows(lines, guess.dialect), guess.layout.start, None):
        if len(row) == width:
            # The rest of a broken text can have as many separators as a whole row.
            if 0 < len(previous) < width and guess.pattern.contradicts(row[:1]):
                raise _uneven(previous_number, previous, width, guess.dialect.delimiter)
            yield tuple(row)  # The garbage collector rescans lists, but not tuples of strings.
        elif not "".join(row).strip():
            if width == 1:
                yield ("",)
            continue
        elif width < len(row) <= guess.width and not "".join(row[width:]).strip():
            yield tuple(row[:width])
        elif len(row) < width and guess.pattern.is_whole(row, previous, width):
            short_rows += 1
            yield (*row, *[""] * (width - len(row)))
        else:
            raise _uneven(number, row, width, guess.dialect.delimiter)
        previous, previous_number = row, number
    if short_rows:
        notes.append(f"{short_rows:,} rows lack their last cells, which are read as empty")


def _uneven(number: int, row: list[str], width: int, delimiter: str) -> PolarityError:
    separator = SEPARATORS[delimiter]
    advice = f"a {separator}" if len(row) > width else "a line break"
    return PolarityError(
        f"line {number:,} has {len(row):,} {separator}-separated cells where the table "
        f"has {width:,}: {delimiter.join(row)[:60]!r}. Mend or remove "
        f"that line; a text with {advice} in it must be in double quotes"
    )


def guess_table(lines: list[str], asked: Sequence[str], expected: bool) -> Guess | None:
    """How these first lines split into columns, or None if each is one text.

    `expected` says that the file's name or its use calls for a table, so less evidence will do.
    """
    guesses = []
    for separator in SEPARATORS:
        for dialect in _dialects(lines, separator):
            if guess := _guess_in(dialect, lines, asked, expected):
                guesses.append(guess)
    return max(guesses, key=attrgetter("rank"), default=None)


def _dialects(lines: list[str], separator: str) -> Iterator[Dialect]:
    split = [line for line in lines if separator in line]
    if not split:
        return
    spaced = all(f"{separator} " in line for line in split) and any(
        f'{separator} "' in line or line.startswith('"') for line in split
    )
    if all(line[0] == "'" and f"'{separator}" in line for line in split):
        yield Dialect(separator, spaced, quotechar="'")
    # Backslashes escape quotes only where none is doubled or ends a field.
    sample = "".join(split)
    if sample.count('\\"') > 2 * sample.count('\\""') + sample.count(f'\\"{separator}'):
        yield Dialect(separator, spaced, "\\")
    yield Dialect(separator, spaced)


def _guess_in(
    dialect: Dialect, lines: list[str], asked: Sequence[str], expected: bool
) -> Guess | None:
    """The table that the lines make in this dialect, if they make one."""
    grid: Grid = _sample_grid(lines, dialect)
    width = usual_width(grid)
    if not 1 < width <= 10 * limits.COLUMNS:
        return None
    if len(set(map(len, grid))) > 1:
        grid = evened(grid, width, dialect.delimiter)
        width = usual_width(grid)

    layout = find_layout(grid, asked)
    body = [row for row in grid[layout.start :] if "".join(row).strip()]
    full_rows = [row for row in body if len(row) == width]
    regular = len(full_rows) / len(body) if body else 1.0
    columns = zip(*full_rows, strict=True)
    typed = regular >= 0.5 and any(holds_values(each) or holds_classes(each) for each in columns)
    guess = Guess(dialect, layout, width, typed, regular, Pattern(full_rows))

    if layout.named:
        is_table = _is_header(grid[layout.start - 1], guess, bool(body))
    elif expected:
        is_table = _is_likely_table(grid[0], full_rows, guess)
    else:
        is_table = _is_plainly_table(full_rows, guess)
    return guess if is_table else None


def _is_header(row: Sequence[str], guess: Guess, has_body: bool) -> bool:
    """Whether a row with a known name in it heads a table of several columns."""
    if len(row) == 1:
        return False
    # "Good food, overall" is a sentence, unless the lines below it are split alike.
    if guess.dialect.skipinitialspace or row[-1].startswith(" "):
        return has_body and guess.regular >= 0.9
    return True


def _is_likely_table(first_row: Sequence[str], full_rows: Grid, guess: Guess) -> bool:
    if guess.typed:
        return True
    if len(first_row) == 1 and names.is_named(first_row[0], names.TEXT):
        return False
    return guess.regular >= 0.9 and not _is_prose(full_rows, guess.dialect)


def _is_plainly_table(full_rows: Grid, guess: Guess) -> bool:
    if _is_prose(full_rows, guess.dialect):
        has_values = any(map(holds_values, zip(*full_rows, strict=True)))
        return has_values and len(full_rows) > 20 and guess.regular >= 0.9
    if guess.typed:
        return guess.regular >= 0.6
    return guess.regular >= 0.9 and (guess.dialect.delimiter == "\t" or len(full_rows) > 2)


def _is_prose(rows: Grid, dialect: Dialect) -> bool:
    """Whether a space follows the separators, as it follows each comma in a sentence."""
    if dialect.delimiter == "\t":
        return False
    spaced = sum(row[-1].startswith(" ") for row in rows)
    return dialect.skipinitialspace or spaced > len(rows) / 2
