"""A table's columns, by name. `polarity.data.loader` decides what each one holds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polarity.errors import PolarityError, unknown
from polarity.tabular import names
from polarity.tabular.cells import SHEET_ERRORS, cell_text, trimmed
from polarity.utils import limits

_SAMPLE_ROWS = 1_000
#: One column or several, each by its name or its number from 1.
Asked = str | int | Sequence[str | int] | None


def as_list(asked: Asked) -> list[str]:
    if asked is None:
        return []
    return [str(asked)] if isinstance(asked, str | int) else list(map(str, asked))


class Columns:
    """A frame's columns by name. Fields of nested records count too, as `review.text`."""

    def __init__(self, frame: pd.DataFrame, source: str) -> None:
        self.source = source
        self.rows = len(frame)
        self._series: dict[str, pd.Series] = {}
        for position, name in enumerate(names.distinct_names(map(str, frame.columns))):
            self._add(name, frame.iloc[:, position])

    def _add(self, name: str, series: pd.Series) -> None:
        first = series.dropna().head(_SAMPLE_ROWS).tolist() if series.dtype.kind == "O" else []
        if not first or not all(isinstance(cell, dict) for cell in first):
            self._series[name] = series
            return
        cells = [cell if isinstance(cell, dict) else {} for cell in series.tolist()]
        for key in dict.fromkeys(key for cell in first for key in cell):
            if len(self._series) < limits.COLUMNS:
                self._add(f"{name}.{key}", pd.Series([c.get(key) for c in cells], dtype=object))

    def __contains__(self, name: str) -> bool:
        return name in self._series

    def __iter__(self) -> Iterator[str]:
        return iter(self._series)

    def values(self, name: str) -> list[Any]:
        return self._series[name].tolist()

    def array(self, name: str) -> np.ndarray:
        return self._series[name].to_numpy(object)

    def cells(self, name: str) -> list[str]:
        return [cell if type(cell) is str else cell_text(cell) for cell in self.values(name)]

    def sample(self, name: str) -> tuple[dict[int, str], int]:
        """Filled cells by their rows, and how many the whole column has.

        They come from all over the column, since files are often sorted by label.
        """
        series = self._series[name]
        is_filled = series.notna()
        if pd.api.types.is_string_dtype(series.dtype):
            is_filled &= series != ""
        rows = np.flatnonzero(is_filled.to_numpy(bool))
        filled = len(rows)
        if filled > _SAMPLE_ROWS:
            rows = np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))

        cells = {}
        for row, value in zip(rows.tolist(), series.take(rows).tolist(), strict=True):
            cell = cell_text(value)[:2_000].strip()
            # Files that were joined repeat their header.
            if cell and cell != name and cell not in SHEET_ERRORS:
                cells[row] = cell
        return cells, filled

    def texts(self, *names: str) -> list[str]:
        """The texts of one column, or those of several with a line break between them."""
        columns = [_without_fillers(self.cells(name), name) for name in names]
        if len(columns) == 1:
            texts = columns[0]
        else:
            rows = zip(*columns, strict=True)
            texts = ["\n".join(filter(None, map(trimmed, row))) for row in rows]
        if (longest := max(map(len, texts), default=0)) > limits.TEXT_CHARACTERS:
            raise PolarityError(
                f"{self.source} has a text of {longest:,} characters, "
                f"past the limit of {limits.TEXT_CHARACTERS:,}"
            )
        return texts

    def asked(self, wanted: str | int) -> str:
        """The column that the user means, by its name in any case or its number from 1."""
        wanted = str(wanted)
        by_name = {str(position): name for position, name in enumerate(self._series, 1)}
        by_name |= {name.strip().casefold(): name for name in self._series}
        found = wanted if wanted in self else by_name.get(wanted.strip().casefold())
        if found is None:
            raise PolarityError(f"{self.source}: {unknown('column', wanted, self._series)}")
        return found


def _without_fillers(cells: list[str], column: str) -> list[str]:
    """A spreadsheet's error is no text. Nor is the "No Negative" of a review that lists no cons."""
    sides = (names.PROS | names.CONS).intersection(names.words(column))
    fillers = SHEET_ERRORS | {f"No {side.title()}" for side in sides}
    return ["" if len(cell) < 20 and cell in fillers else cell for cell in cells]
