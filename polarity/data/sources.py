"""Whatever a user hands over as a table, as one DataFrame."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.formats import arrow
from polarity.tabular.tables import TableReader, with_splits


class Opened(NamedTuple):
    frame: pd.DataFrame
    name: str
    #: How it was read.
    notes: list[str]
    #: Whether its splits were saved apart, so that each may have its own codes for the labels.
    in_parts: bool = False


def open_table(
    source: Any,
    asked: Sequence[str] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    labelled: bool = False,
) -> Opened:
    """The other arguments are those of `TableReader`."""
    if isinstance(source, str | os.PathLike):
        if source == "":
            raise PolarityError("the dataset's name is empty")
        reader = TableReader(source, asked, sheet, labelled=labelled, whole=True, encoding=encoding)
        frame = pd.concat(reader, ignore_index=True)
        path = Path(reader.name)
        return Opened(frame, path.name or reader.name, reader.notes, path.expanduser().is_dir())

    if isinstance(source, Mapping) and "train" in source:
        notes = [f"skipped the split {name!r}" for name in source if name not in names.SPLITS]
        splits = {}
        for name in filter(names.SPLITS.__contains__, source):
            splits[name] = [open_table(source[name], asked, sheet, encoding, labelled).frame]
        frame = pd.concat(with_splits(splits, notes), ignore_index=True)
        return Opened(frame, "DatasetDict", notes, in_parts=True)

    frame = as_frame(source)
    if isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    return Opened(frame, type(source).__name__, [])


def is_table(source: object) -> bool:
    """Whether it is a table in memory, as opposed to a list of texts."""
    return arrow.is_dataset(source) or hasattr(type(source), "columns")


def as_frame(source: Any) -> pd.DataFrame:
    """From a table of pandas, polars, Arrow or Hugging Face, or from texts alone."""
    if isinstance(source, pd.DataFrame):
        return source
    if arrow.is_dataset(source):
        return arrow.dataset_frame(source)
    if isinstance(source, pd.Series):
        return source.to_frame("text")
    if hasattr(source, "__arrow_c_stream__"):
        import pyarrow

        if is_table(source):
            return pyarrow.table(source).to_pandas()
        return pyarrow.chunked_array(source).to_pandas().to_frame("text")
    if isinstance(source, list | tuple | np.ndarray) and all(map(pd.api.types.is_scalar, source)):
        return pd.DataFrame({"text": source}, dtype=object)
    raise PolarityError(
        f"expected a name, a path, a DataFrame, texts or a Dataset, not {type(source).__name__}"
    )
