"""Labelled texts, with what is known of their dates and official splits."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from polarity.errors import PolarityError
from polarity.labels import ordered, polarities, sign_name

if TYPE_CHECKING:
    import pandas as pd

_ROW_ARRAYS = {
    "labels": None,
    "dates": "datetime64[D]",
    "other_dates": "datetime64[D]",
    "folds": None,
    "parts": None,
}


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Texts with their labels, and what else is known of each row.

    Parameters
    ----------
    name : str
        What reports call it.
    texts : list of str
        The texts.
    labels : array
        One label for each text.
    dates : array, optional
        One day for each text.
    language : str, optional
        The texts' language code. By default it is detected.
    folds : array, optional
        Each row's official fold.
    parts : array, optional
        "train", "dev" or "test" for each row, where there is an official split.
    notes : tuple of str
        What was read, and what was left out and why.
    columns : dict, optional
        Further arrays by name, such as a column to group by.

    Examples
    --------
    >>> polarity.Dataset("mine", ["Great", "Awful"], ["positive", "negative"]).classes
    ['negative', 'positive']
    """

    name: str
    texts: list[str]
    labels: np.ndarray
    dates: np.ndarray | None = None
    language: str | None = None
    #: The official fold of each row.
    folds: np.ndarray | None = None
    #: The number of folds that the literature uses.
    default_folds: int | None = None
    #: "train", "dev" or "test" for each row, where there is an official split.
    parts: np.ndarray | None = None
    citation: str = ""
    #: What was read, and what was left out and why.
    notes: tuple[str, ...] = ()
    #: The second reading of `dates`, when nothing settles which number is the day.
    other_dates: np.ndarray | None = None
    #: Those of the notes that count rows left out, which a report repeats beside its scores.
    left_out: tuple[str, ...] = ()
    #: Those of the notes that say what is wrong with the dates, or why there are none.
    date_problems: tuple[str, ...] = ()
    #: What the literature ranks by, as `--metric` names it.
    metric: str | None = None
    #: By name, each column of the rows as they were read, for grouping them or writing them back.
    columns: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "texts", list(self.texts))
        for name, dtype in _ROW_ARRAYS.items():
            if (given := getattr(self, name)) is None:
                continue
            values = np.asarray(given, dtype=dtype)
            if values.shape != (len(self),):
                raise PolarityError(
                    f"{self.name} has {len(self):,} texts, but its {name} have shape "
                    f"{values.shape}; each text needs one"
                )
            object.__setattr__(self, name, values)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self):,} texts, {len(self.classes):,} classes>"

    @cached_property
    def classes(self) -> list[Any]:
        """The distinct labels, most negative first."""
        return ordered(set(self.labels.tolist()))

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the texts and labels, in order."""
        digest = hashlib.sha256()
        for text, label in zip(self.texts, self.labels.tolist(), strict=True):
            digest.update(f"{label!r} {len(text)} {text}".encode(errors="surrogatepass"))
        return digest.hexdigest()

    def take(self, rows: ArrayLike | slice) -> "Dataset":
        """The rows given by positions, a mask or a slice."""
        if not isinstance(rows, slice):
            rows = np.asarray(rows) if np.size(rows) else slice(0)
        positions = np.arange(len(self))[rows]
        arrays = {
            name: values[positions]
            for name in _ROW_ARRAYS
            if (values := getattr(self, name)) is not None
        }
        columns = {name: values[positions] for name, values in self.columns.items()}
        texts = [self.texts[row] for row in positions.tolist()]
        return replace(self, texts=texts, columns=columns, **arrays)

    def to_dataframe(self) -> "pd.DataFrame":
        """The rows with their own columns, and with `text` and `label` as they are used here.

        A column of the file that has one of these two names gets the prefix `original_`.
        The dates are in `date`, unless the file has that column or leaves the day unclear.
        """
        import pandas as pd

        used = {"text": self.texts, "label": self.labels}
        own = {f"original_{name}" if name in used else name: v for name, v in self.columns.items()}
        if self.dates is not None and self.other_dates is None:
            own.setdefault("date", self.dates)
        return pd.DataFrame(own | used)

    def noting(self, *notes: str) -> "Dataset":
        return replace(self, notes=(*self.notes, *notes))

    def noting_left_out(self, note: str) -> "Dataset":
        return replace(self.noting(note), left_out=(*self.left_out, note))

    def describe_classes(self, most: int = 12) -> str:
        """Each class with its size and how it is read."""
        sizes = Counter(self.labels.tolist())
        places = polarities(self.classes)
        shown = []
        for index, label in enumerate(self.classes[:most]):
            reading = sign_name(places[index]) if places and len(places) > 1 else label
            name = label if reading == label else f"{label} = {reading}"
            shown.append(f"{name} ({sizes[label]:,})")
        if len(sizes) > most:
            shown.append(f"and {len(sizes) - most:,} more")
        return f"classes: {', '.join(shown)}{'' if places else '; not read as polarity'}"
