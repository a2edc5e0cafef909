"""The two ways in: labelled rows as a Dataset, and texts alone."""

from typing import Any

from polarity.data.catalogue import CATALOGUE, load_corpus
from polarity.data.dataset import Dataset
from polarity.errors import unknown


def load_dataset(
    source: Any,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    stars: str | None = None,
    emoticons: bool = False,
    sheet: str | None = None,
) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if source not in CATALOGUE:
        raise unknown("dataset", source, CATALOGUE)
    data = load_corpus(source, stars)
    return data.noting(data.describe_classes())


def load_texts(source: Any, *, text_column: str | None = None) -> list[str]:
    data = load_dataset(source, stars="keep")
    return data.texts if data.parts is None else data.take(data.parts != "test").texts
