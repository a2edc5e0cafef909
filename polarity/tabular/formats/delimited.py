"""Rows of cells from lines with separators, and which separator that is."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.layout import (
    SAMPLE_ROWS,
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

Reading = TypeVar("Reading")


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


def sample_grid(lines: list[str], dialect: Dialect) -> list[list[str]]:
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


def table_rows(lines: Iterable[str], guess: Guess) -> Iterator[Sequence[str]]:
    width = len(guess.layout.columns)
    for number, row in islice(split_rows(lines, guess.dialect), guess.layout.start, None):
        if len(row) != width:
            if not "".join(row).strip():
                if width > 1:
                    continue
                row = [""]
            elif not width < len(row) <= guess.width or "".join(row[width:]).strip():
                separator = SEPARATORS[guess.dialect.delimiter]
                advice = f"a {separator}" if len(row) > width else "a line break"
                raise PolarityError(
                    f"line {number:,} has {len(row):,} {separator}-separated cells where the table "
                    f"has {width:,}: {guess.dialect.delimiter.join(row)[:60]!r}. Mend or remove "
                    f"that line; a text with {advice} in it must be in double quotes"
                )
            del row[width:]
        yield tuple(row)  # The garbage collector rescans lists, but not tuples of strings.


def guess_table(lines: list[str], asked: Sequence[str], expected: bool) -> Guess | None:
    """How these first lines split into columns, or None if each is one text.

    `expected` says that the file's name or its use calls for a table, so less evidence will do.
    """
    return best_reading(lines, lambda dialect: _try(lines, dialect, asked, expected))


def best_reading(
    lines: list[str],
    read: Callable[[Dialect], Reading | None],
    separators: Iterable[str] = SEPARATORS,
) -> Reading | None:
    """Try `read` in each dialect that the lines allow. The first of the highest `rank` wins."""
    readings = (read(dialect) for each in separators for dialect in _dialects(lines, each))
    return max(filter(None, readings), key=attrgetter("rank"), default=None)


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


def _try(lines: list[str], dialect: Dialect, asked: Sequence[str], expected: bool) -> Guess | None:
    grid = sample_grid(lines, dialect)
    width = usual_width(grid)
    if not 1 < width <= 10 * limits.COLUMNS:
        return None
    layout = find_layout(grid, asked)
    if layout.named and len(grid[layout.start - 1]) == 1:
        return None
    body = [row for row in grid[layout.start :] if "".join(row).strip()]
    full = [row for row in body if len(row) == width]
    regular = len(full) / len(body) if body else 1.0
    columns = list(zip(*full, strict=True))
    typed = regular >= 0.5 and any(holds_values(each) or holds_classes(each) for each in columns)
    # In prose, a space follows each comma.
    spaced = dialect.skipinitialspace or 2 * sum(row[-1][:1] == " " for row in full) > len(full)
    prose = spaced and dialect.delimiter != "\t"
    if layout.named:
        # "Good food, overall" is a sentence, unless the lines below it are split alike.
        sentence = dialect.skipinitialspace or grid[layout.start - 1][-1].startswith(" ")
        fits = not sentence or (regular >= 0.9 and bool(body))
    elif expected:
        one_column = len(grid[0]) == 1 and names.is_named(grid[0][0], names.TEXT)
        fits = typed or (regular >= 0.9 and not prose and not one_column)
    elif prose:
        fits = regular >= 0.9 and any(len(each) > 20 and holds_values(each) for each in columns)
    else:
        telling = typed or dialect.delimiter == "\t" or len(full) > 2
        fits = telling and regular >= (0.6 if typed else 0.9)
    if not fits:
        return None
    return Guess(dialect, layout, width, typed, regular)
