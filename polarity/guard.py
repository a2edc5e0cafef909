"""What the benchmark tells a method so that outside text cannot leak test rows into training."""

from dataclasses import dataclass
from datetime import date

from polarity.text.corpus import Corpus


@dataclass(frozen=True)
class Guard:
    """`dataset` is every row of the run. `test` is this split's, none dated before `start`."""

    dataset: Corpus
    test: Corpus
    start: date | None = None
