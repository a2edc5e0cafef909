"""The two ways in: labelled rows as a Dataset, and texts alone."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import compress, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from polarity.data.corpora.catalogue import CATALOGUE, load_corpus
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError, unknown
from polarity.tabular.dates import ORDERS, parse_dates

if TYPE_CHECKING:
    import pandas as pd

    from polarity.tabular.columns import Asked

Source: TypeAlias = "str | os.PathLike[str] | Dataset | pd.DataFrame | Mapping[str, Any]"


def load_dataset(
    source: Source,
    *,
    text_column: "Asked" = None,
    label_column: str | int | None = None,
    date_column: str | int | None = None,
    date_order: str | None = None,
    stars: str | int | None = None,
    emoticons: bool = False,
    sheet: str | int | None = None,
    scale: str | tuple[float, float] | None = None,
    cuts: str | tuple[float, float] | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read labelled texts. Columns are found when that is unambiguous.

    Parameters
    ----------
    source
        A corpus's name, a file, a folder, a DataFrame, or a Hugging Face dataset.
    text_column, label_column, date_column : str or int, optional
        A name, or a number from 1. A list of text columns is joined.
    date_order : {"dmy", "mdy", "ymd"}, optional
        Settles dates such as 03/04/2015.
    stars : str, optional
        "2", "3", "keep", or a pair such as "1v5". It is the only option that a named corpus heeds.
    emoticons : bool
        Whether to take the labels from the texts' emoticons.
    sheet : str or int, optional
        A workbook's sheet.
    scale : str or pair, optional
        The lowest and the highest rating, as in "1..5".
    cuts : str or pair, optional
        The last negative rating and the first positive one.
    encoding : str, optional
        A text file's encoding. By default it is detected.

    Returns
    -------
    Dataset
        Its `notes` say what was read.

    Examples
    --------
    >>> polarity.load_dataset("rt")
    <Dataset 'rt': 8,530 texts, 2 classes>
    """
    if isinstance(source, Dataset):
        return source
    if date_order not in (None, *ORDERS):
        raise unknown("date order", date_order, ORDERS)
    stars = None if stars is None else str(stars).strip().lower()
    if name := catalogue_name(source):
        data = load_corpus(name, stars)
    else:
        from polarity.data.from_table import Choices, to_dataset

        named = (text_column, label_column, date_column)
        choices = Choices(*named, date_order, stars, emoticons, scale, cuts)
        frame, name, notes = read_table(source, choices.columns, sheet, encoding, not emoticons)
        data = to_dataset(frame, name, choices, notes)
    return data.noting(data.describe_classes())


def load_texts(
    source: Source,
    *,
    text_column: "Asked" = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    not_between: Sequence[tuple[date, date]] = (),
    blanks: bool = False,
) -> list[str]:
    """The texts, and with `blanks` the empty ones too. A named corpus never gives its test rows.

    Rows are left out if any reading of their date is in one of the spans `not_between`.
    """
    if name := catalogue_name(source):
        source = load_corpus(name, "keep")
        source = source if source.parts is None else source.take(source.parts != "test")
    if isinstance(source, Dataset):
        texts, readings = source.texts, [source.dates, source.other_dates]
    else:
        texts, readings = _file_texts(source, text_column, sheet, encoding, dated=bool(not_between))
    kept = np.ones(len(texts), bool)
    for days, (start, end) in product(readings, not_between):
        if days is not None:
            kept &= ~((days >= np.datetime64(start)) & (days < np.datetime64(end)))
    return [text for text in compress(texts, kept) if text or blanks]


def _file_texts(
    source: Source, asked: "Asked", sheet: str | int | None, encoding: str | None, dated: bool
) -> tuple[list[str], list[np.ndarray | None]]:
    from polarity.tabular.columns import Columns, as_list

    frame, name, _ = read_table(source, as_list(asked), sheet, encoding, labelled=False)
    columns = Columns(frame, name)
    chosen = columns.text_columns(as_list(asked))
    if not any(texts := [cell.strip() for cell in columns.texts(*chosen)]):
        raise PolarityError(f"{name} has no texts in {chosen[-1]!r}")
    found = [parse_dates(columns.cells(each)) for each in columns.dates(chosen) if dated]
    return texts, [days for dates in found for days in (dates.days, dates.other)]


def catalogue_name(source: Source) -> str | None:
    """A listed name wins over a file of that name, which `./name` still reaches."""
    if not isinstance(source, str) or source == "-":
        return None
    if source in CATALOGUE:
        return source
    if os.path.lexists(source) or Path(source).suffix or Path(source).name != source:
        return None
    if source.lower() in CATALOGUE:
        return source.lower()
    raise unknown("dataset or file", source, CATALOGUE)


def read_table(
    source: Any, asked: list[str], sheet: str | int | None, encoding: str | None, labelled: bool
) -> tuple["pd.DataFrame", str, list[str]]:
    """The whole table, its name, and notes on how it was read."""
    import pandas as pd

    from polarity.tabular import names
    from polarity.tabular.formats import arrow
    from polarity.tabular.tables import TableReader, with_splits

    if arrow.is_dataset(source):
        return arrow.dataset_frame(source), "Dataset", []
    if isinstance(source, Mapping) and "train" in source:
        notes = [f"skipped the split {name!r}" for name in source if name not in names.SPLITS]
        known = (name for name in source if name in names.SPLITS)
        splits = {
            name: [read_table(source[name], asked, sheet, encoding, labelled)[0]] for name in known
        }
        return pd.concat(with_splits(splits, notes), ignore_index=True), "DatasetDict", notes
    if isinstance(source, pd.DataFrame):
        dated = isinstance(source.index, pd.DatetimeIndex)
        return source.reset_index(allow_duplicates=True) if dated else source, "DataFrame", []
    if not isinstance(source, str | os.PathLike):
        raise PolarityError(
            f"expected a name, a path, a DataFrame or a Dataset, not {type(source).__name__}"
        )
    if source == "":
        raise PolarityError("the dataset's name is empty")
    reader = TableReader(source, asked, sheet, labelled=labelled, whole=True, encoding=encoding)
    frame = pd.concat(reader, ignore_index=True)
    return frame, Path(reader.name).name or reader.name, reader.notes
