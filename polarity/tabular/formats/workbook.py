"""Rows from a sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from polarity.errors import PolarityError, unknown
from polarity.tabular.cells import cell_text
from polarity.tabular.formats.strays import Merge, clear_strays, ods_merges, without_strays
from polarity.tabular.layout import SAMPLE_ROWS, Layout, find_layout
from polarity.tabular.names import TEXT, distinct_names, mentions

#: Gives a sheet's rows from the top, each time that it is called.
Page = Callable[[], Iterable[list[Any]]]


def read_sheet(
    stream: IO[bytes], sheet: str | int | None, asked: Sequence[str], notes: list[str]
) -> tuple[str, Layout, Iterator[list[Any]]]:
    """The sheet's name, its layout and its rows."""
    if is_zip := zipfile.is_zipfile(stream):
        stream = without_strays(stream, notes)
    # calamine does not give the merged cells of an OpenDocument workbook.
    spans = ods_merges(stream) if is_zip else None
    stream.seek(0)
    with _blaming("the workbook"):
        book = CalamineWorkbook.from_filelike(stream)
    listed = [page for page in book.sheets_metadata if page.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        titles = [page.name for page in listed if page.visible == SheetVisibleEnum.Visible]
    else:
        titles = [_asked_title([page.name for page in listed], str(sheet))]
    pages, order = {}, book.sheet_names
    for title in titles:
        with _blaming(f"the sheet {title!r}"):
            loaded = book.get_sheet_by_name(title, load_merged_cells=spans is None)
            merges = (
                loaded.merged_cell_ranges if spans is None else spans.get(order.index(title), [])
            )
        page: Page = partial(_cells, loaded)
        if not is_zip:
            clear_strays(rows := list(page()), notes)
            page = partial(map, _without_end, rows)
        if layout := _layout(page, asked):
            pages[title] = page, layout, merges
    if not pages:
        raise PolarityError("it is empty" if sheet is None else f"the sheet {sheet!r} is empty")
    tables = [title for title, (_, layout, _) in pages.items() if _is_telling(layout)] or list(
        pages
    )
    if len(tables) > 1:
        names = ", ".join(map(repr, tables))
        raise PolarityError(f"several sheets hold a table: {names}. Choose one with --sheet")
    page, layout, merges = pages[tables[0]]
    return tables[0], layout, _filled_down(_table_rows(page, layout), layout.start, merges)


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt, MemoryError:
        raise
    except BaseException as error:  # A panic in calamine's Rust code is no Exception.
        raise PolarityError(
            f"{what} is damaged, too large or protected by a password ({error})"
        ) from error


def _is_telling(layout: Layout) -> bool:
    return layout.named or any(mentions(name, TEXT) for name in layout.columns)


def _asked_title(titles: list[str], sheet: str) -> str:
    by_name = {str(position): title for position, title in enumerate(titles, 1)}
    by_name |= {title.strip().casefold(): title for title in titles}
    if (title := by_name.get(sheet.strip().casefold())) is None:
        raise unknown("sheet", sheet, titles)
    return title


def _cells(loaded: Any) -> Iterator[list[Any]]:
    """Each row from column A on, without the empty cells at its end."""
    margin = [None] * (loaded.start[1] if loaded.start else 0)
    for cells in loaded.iter_rows(preserve_errors=True, empty_as_none=True):
        values = [cell if type(cell) is str else _value(cell) for cell in _without_end(cells)]
        yield margin + values if values else []


def _without_end(cells: list[Any]) -> list[Any]:
    if cells and cells[-1] is None and cells.count(None) == len(cells):
        return []
    while cells and cells[-1] is None:
        cells.pop()
    return cells


def _value(cell: Any) -> Any:
    # A sheet has one kind of number, and shows a whole one without a point.
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)
    return cell.value if type(cell) is CellError else cell


def _layout(page: Page, asked: Sequence[str]) -> Layout | None:
    grid = [list(map(cell_text, row)) for row in islice(page(), SAMPLE_ROWS)]
    if not (width := max(map(len, grid), default=0)):
        return None
    layout = find_layout([row + [""] * (width - len(row)) for row in grid], asked)
    # A note beside the table gets a column of its own.
    return layout._replace(
        columns=distinct_names(layout.columns + [""] * (width - len(layout.columns)))
    )


def _table_rows(page: Page, layout: Layout) -> Iterator[list[Any]]:
    width, blank = len(layout.columns), 0
    for number, row in enumerate(islice(page(), layout.start, None), layout.start + 1):
        if len(row) > width:
            raise PolarityError(f"row {number:,} has a cell to the right of the table: {row[-1]!r}")
        if not row:
            blank += 1  # Held back, because those below the table are not rows of it.
            continue
        yield from ([None] * width for _ in range(blank))
        blank = 0
        yield row + [None] * (width - len(row))


def _filled_down(rows: Iterator[list[Any]], first: int, merges: list[Merge]) -> Iterator[list[Any]]:
    """Give a merged cell's value to each row that it spans. `first` is the first row's position."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges:
        if bottom > top:
            starting.setdefault(top, []).append((column, bottom))

    # By column: the value of its latest merged cell, and the last row of that.
    spanning: dict[int, tuple[Any, int]] = {}
    for position, row in enumerate(rows, first):
        # A row with nothing of its own only makes the one above it taller.
        if spanning and row.count(None) < len(row):
            for column, (value, bottom) in spanning.items():
                if position <= bottom:
                    row[column] = value
        for column, bottom in starting.get(position, ()):
            if column < len(row):
                spanning[column] = row[column], bottom
        yield row
