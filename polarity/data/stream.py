"""A user's file in batches of rows, for prediction at any size."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from polarity.data.loader import Table
from polarity.data.options import Options
from polarity.data.sources import Opened
from polarity.data.text_columns import describe_texts
from polarity.tabular.columns import Asked, Columns, as_list
from polarity.tabular.tables import TableReader

#: Rows by which to choose the text column, however small the batches are.
_ENOUGH = 1_000


class Batch(NamedTuple):
    #: The user's own columns and values.
    frame: pd.DataFrame
    #: One for each row; "" where the cell is empty.
    texts: list[str]


def read_batches(
    source: str | os.PathLike[str],
    *,
    text_column: Asked = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    size: int = 50_000,
    tell: Callable[[str], object] | None = None,
) -> Iterator[Batch]:
    """Read a path, or standard input for "-". A header alone gives one batch of no rows."""
    asked = as_list(text_column)
    reader = TableReader(source, asked, sheet, size=max(size, _ENOUGH), encoding=encoding)
    chosen: list[str] = []
    tell = tell or (lambda _: None)
    for frame in reader:
        if chosen:
            columns = Columns(frame, reader.name)
        else:
            table = Table(Opened(frame, reader.name, []), Options(text_column))
            columns, chosen = table.columns, table.text_columns
            if frame.shape[1] > 1:
                tell(describe_texts(chosen))
            for line in table.passed_over():
                tell(line)
        while reader.notes:
            tell(reader.notes.pop(0))
        texts = columns.texts(*(name for name in chosen if name in columns)) or [""] * len(frame)
        for start in range(0, len(frame) or 1, size):
            part = frame.iloc[start : start + size].reset_index(drop=True)
            yield Batch(part, texts[start : start + size])
    for line in reader.notes:
        tell(line)
