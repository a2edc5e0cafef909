"""The two ways in: labelled rows as a Dataset, and texts alone."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import compress, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polarity.data.corpora.catalogue import CATALOGUE, load_corpus
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError, unknown

if TYPE_CHECKING:
    import pandas as pd

    from polarity.tabular.columns import Asked

type Source = str | os.PathLike[str] | Dataset | pd.DataFrame | Mapping[str, Any]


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
        A corpus's name, a file, a folder, or a table of pandas, polars or Hugging Face.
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
        The worst and the best rating, as in "1..5", or "5..1" where 1 is the best.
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
    if name := catalogue_name(source):
        data = load_corpus(name, None if stars is None else str(stars).strip().lower())
    else:
        # These load pandas, which a named corpus can do without.
        from polarity.data.loader import Table
        from polarity.data.options import Options

        named = (text_column, label_column, date_column)
        options = Options(*named, date_order, stars, emoticons, sheet, scale, cuts, encoding)
        data = Table.read(source, options, labelled=not emoticons).to_dataset()
    return data.noting(data.describe_classes())


def load_texts(
    source: Source,
    *,
    text_column: "Asked" = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    not_between: Sequence[tuple[date, date]] = (),
    blanks: bool = False,
    tell: Callable[[str], object] | None = None,
) -> list[str]:
    """The texts, and with `blanks` the empty ones too. A named corpus never gives its test rows.

    Rows are left out if any reading of their date is in one of the spans `not_between`.
    """
    if name := catalogue_name(source):
        source = load_corpus(name, "keep")
        source = source if source.parts is None else source.take(source.parts != "test")
    if isinstance(source, Dataset):
        texts, readings = source.texts, [source.dates, source.other_dates]
        notes = [f"read {len(texts):,} rows of {source.name}"]
    else:
        from polarity.data.loader import Table
        from polarity.data.options import Options

        table = Table.read(source, Options(text_column, sheet=sheet, encoding=encoding))
        texts, readings = table.texts, list(table.all_dates() if not_between else ())
        if not any(texts):
            raise PolarityError(f"{table.name} has no texts in {table.text_columns[-1]!r}")
        notes = [*table.description(dated=False), *table.format_notes]
    if tell is not None:
        for note in notes:
            tell(note)

    kept = np.ones(len(texts), bool)
    for days, (start, end) in product(readings, not_between):
        if days is not None:
            kept &= ~((days >= np.datetime64(start)) & (days < np.datetime64(end)))
    return [text for text in compress(texts, kept) if text or blanks]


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
