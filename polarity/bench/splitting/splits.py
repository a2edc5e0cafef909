"""The rows that are trained on and the rows that are tested."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from polarity.data.dataset import Dataset
from polarity.labels import positions
from polarity.model.targets import encode_labels
from polarity.text.corpus import Corpus


@dataclass(frozen=True)
class Split:
    """`tests` lacks a test set of which this split has no rows."""

    train: np.ndarray
    tests: dict[str, np.ndarray]


@dataclass
class Protocol:
    """Splits over the rows of `data`, which holds the training rows and every test set.

    Each test row is in one split. In a time gap, the first split has the most training rows.
    """

    description: str
    data: Dataset
    corpus: Corpus
    splits: list[Split]
    same_period: str | None = None
    periods: tuple[tuple[date, date], ...] = ()
    stratified_folds: bool = False
    notes: list[str] = field(default_factory=list)
    #: Those of the notes that count rows left out.
    left_out: list[str] = field(default_factory=list)
    #: The names of the further datasets that are tested on.
    test_sources: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for split in self.splits:
            encode_labels(self.data.labels[split.train], len(split.train))

    @cached_property
    def y(self) -> np.ndarray:
        """Each row's position in `data.classes`."""
        return positions(self.data.labels.tolist(), self.data.classes)

    @cached_property
    def tests(self) -> dict[str, np.ndarray]:
        """The rows of each test set over all splits, in the data's order."""
        names = dict.fromkeys([self.same_period] if self.same_period else ())
        names |= dict.fromkeys(name for split in self.splits for name in split.tests)
        return {n: np.sort(np.concatenate([rows for rows, _ in self.parts(n)])) for n in names}

    def parts(self, test: str) -> list[tuple[np.ndarray, np.ndarray]]:
        """A test set's rows in each split that has some, with that split's training rows."""
        return [(split.tests[test], split.train) for split in self.splits if test in split.tests]

    @property
    def training_documents(self) -> int:
        return round(float(np.mean([len(split.train) for split in self.splits])))

    @cached_property
    def digest(self) -> str:
        parts = [rows for split in self.splits for rows in (split.train, *split.tests.values())]
        return hashlib.sha256(repr([rows.tolist() for rows in parts]).encode()).hexdigest()
