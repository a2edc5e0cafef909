"""Rows from a sheet of an Excel workbook."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

from polarity.data.cells import cell_text
from polarity.data.layout import SAMPLE_ROWS, Layout, find_layout
from polarity.data.names import distinct_names
from polarity.errors import PolarityError, unknown

_LAST_ROW = 1_048_576


def read_sheet(
    stream: IO[bytes], sheet: str | int | None, asked: Sequence[str]
) -> tuple[str, Layout, Iterator[list[Any]]]:
    """The sheet's name, its layout and its rows."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
            pages = load_workbook(stream, read_only=True, data_only=True).worksheets
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise PolarityError(f"the workbook is damaged ({error})") from error
    if sheet is None:
        pages = [page for page in pages if page.sheet_state == "visible"]
    else:
        pages = [_asked_page(pages, str(sheet))]
    layouts = {page: layout for page in pages if (layout := _layout(page, asked))}
    if not layouts:
        raise PolarityError("it is empty" if sheet is None else f"the sheet {sheet!r} is empty")
    tables = [page for page, layout in layouts.items() if layout.named] or list(layouts)
    if len(tables) > 1:
        titles = ", ".join(repr(page.title) for page in tables)
        raise PolarityError(f"several sheets hold a table: {titles}. Choose one with --sheet")
    page = tables[0]
    return page.title, layouts[page], _table_rows(page, layouts[page])


def _asked_page(pages: list[Any], sheet: str) -> Any:
    by_name = {str(position): page for position, page in enumerate(pages, 1)}
    by_name |= {page.title.strip().casefold(): page for page in pages}
    if (page := by_name.get(sheet.strip().casefold())) is None:
        raise unknown("sheet", sheet, [page.title for page in pages])
    return page


def _cells(page: Any) -> Iterator[list[Any]]:
    """Each row without the empty cells at its end."""
    page.reset_dimensions()  # Some programs state a wrong size, and rows would be lost.
    try:
        for cells in islice(page.iter_rows(values_only=True), _LAST_ROW):
            row = list(cells)
            while row and row[-1] is None:
                row.pop()
            yield row
    except Exception as error:
        raise PolarityError(f"the sheet {page.title!r} is damaged ({error})") from error


def _layout(page: Any, asked: Sequence[str]) -> Layout | None:
    grid = [list(map(cell_text, row)) for row in islice(_cells(page), SAMPLE_ROWS)]
    if not (width := max(map(len, grid), default=0)):
        return None
    layout = find_layout([row + [""] * (width - len(row)) for row in grid], asked)
    # A note beside the table gets a column of its own.
    return layout._replace(
        columns=distinct_names(layout.columns + [""] * (width - len(layout.columns)))
    )


def _table_rows(page: Any, layout: Layout) -> Iterator[list[Any]]:
    width, blank = len(layout.columns), 0
    for number, row in enumerate(islice(_cells(page), layout.start, None), layout.start + 1):
        if len(row) > width:
            raise PolarityError(f"row {number:,} has a cell to the right of the table: {row[-1]!r}")
        if not row:
            blank += 1  # Held back, because those below the table are not rows of it.
            continue
        yield from ([None] * width for _ in range(blank))
        blank = 0
        yield row + [None] * (width - len(row))
