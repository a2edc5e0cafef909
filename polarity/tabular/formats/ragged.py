"""Rows that lack their last cells, and how they differ from rows that a fault has broken.

Many programs leave out the empty cells at the end of a row. A line break or a separator in an
unquoted text makes uneven rows too, but it also moves cells into columns where they do not belong.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from polarity.tabular.layout import Grid, holds_classes, holds_values, is_figure, is_value

_LONGEST_CLASS_WORDS = 3
_GAPS = {"", "na", "n/a", "nan", "null", "none", "-", "?"}


class _Column(NamedTuple):
    """A column of numbers, dates, polarity words or other classes."""

    #: A cell that stands there only once may belong to a broken row.
    recurring: set[str]
    has_figures: bool
    has_values: bool

    def admits(self, cell: str) -> bool | None:
        """Whether a cell belongs in it, or None if it may be of a class that has not been seen."""
        if cell.casefold() in self.recurring:
            return True
        if self.has_figures or is_figure(cell):
            return self.has_figures and is_figure(cell)
        if self.has_values and is_value(cell):
            return True
        most_words = 1 if self.has_values else _LONGEST_CLASS_WORDS
        return None if len(cell.split()) <= most_words else False


@dataclass(frozen=True)
class Pattern:
    """What belongs in each column, as whole rows show it."""

    rows: Grid

    @cached_property
    def _typed(self) -> dict[int, _Column]:
        typed = {}
        for position, column in enumerate(zip(*self.rows, strict=True)):
            cells = [cell.strip().casefold() for cell in column]
            cells = [cell for cell in cells if cell not in _GAPS]
            has_values = holds_values(cells)
            is_brief = all(len(cell.split()) <= _LONGEST_CLASS_WORDS for cell in cells)
            if has_values or (is_brief and holds_classes(cells)):
                has_figures = 2 * sum(map(is_figure, cells)) > len(cells)
                recurring = {cell for cell, count in Counter(cells).items() if count > 1}
                typed[position] = _Column(recurring, has_figures, has_values)
        return typed

    def is_typed(self, position: int) -> bool:
        return position in self._typed

    def confirms(self, row: Sequence[str]) -> bool:
        """Whether some cell is plainly in its own column, and none in another's."""
        verdicts = self._verdicts(row)
        return True in verdicts and False not in verdicts

    def contradicts(self, row: Sequence[str]) -> bool:
        return False in self._verdicts(row)

    def _verdicts(self, row: Sequence[str]) -> set[bool | None]:
        verdicts = set()
        for position, cell in enumerate(map(str.strip, row)):
            if position in self._typed and cell.casefold() not in _GAPS:
                verdicts.add(self._typed[position].admits(cell))
        return verdicts

    def is_whole(self, row: Sequence[str], previous: Sequence[str], width: int) -> bool:
        """Whether a short row only lacks its last cells, and is no piece of a broken row."""
        # A lone cell is as likely one line of a text.
        if len(row) == 1 or self.contradicts(row):
            return False
        if self.confirms(row):
            return True
        completes_previous = len(previous) + len(row) - 1 == width
        # In prose, a space follows each comma.
        return not completes_previous and not row[1].startswith(" ")


def evened(grid: Grid, width: int, separator: str) -> Grid:
    """The grid with empty cells added to the rows that plainly lack their last ones.

    `width` is the commonest number of cells. Where most rows are short, the table is wider.
    """
    pattern = Pattern([row for row in grid[1:] if len(row) == width])
    longer = [row for row in grid if "".join(row[width:]).strip()]
    full_width = max(map(len, longer), default=width)

    # A separator inside the last cell makes a longer row too. So that cell must be a label or the
    # like, and since a comma can be part of a number, only a header shows that there are more.
    is_wider = pattern.is_typed(width - 1) and (separator != "," or len(grid[0]) == full_width)
    if not is_wider or any(pattern.contradicts(row) for row in longer if row is not grid[0]):
        full_width = width

    rows: list[Sequence[str]] = []
    for row in grid:
        is_short = separator != "," and 1 < len(row) < width and pattern.confirms(row)
        if is_short or len(row) >= width:
            rows.append([*row, *[""] * (full_width - len(row))])
        else:
            rows.append(row)
    return rows
