"""What the benchmark tells a method so that outside text cannot leak test rows into training."""

from dataclasses import dataclass
from datetime import date

from polarity.text.corpus import Corpus


@dataclass(frozen=True)
class Guard:
    """`dataset` is every row of the run, and `test` is this split's test rows.

    In a time gap, `periods` holds the first day of each scored period and the day after its last.
    The training period comes first.
    """

    dataset: Corpus
    test: Corpus
    periods: tuple[tuple[date, date], ...] = ()
