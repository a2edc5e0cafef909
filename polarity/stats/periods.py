"""Stretches of time as they are typed: a year, a month, a day, or FROM..TO."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from polarity.errors import PolarityError

#: From the shortest on, with what NumPy counts each in.
UNITS = {"day": "D", "week": "D", "month": "M", "quarter": "M", "year": "Y"}
_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_FIRST_DAY, _LAST_DAY = np.datetime64("0001-01-01"), np.datetime64("9999-12-31")


@dataclass(frozen=True)
class Period:
    """From `start` up to but not including `end`."""

    name: str
    start: np.datetime64
    end: np.datetime64

    @classmethod
    def parse(cls, typed: object) -> Period:
        name = str(typed).strip()
        first, dots, last = name.partition("..")
        start = _unit(first, name) if first or not last else _FIRST_DAY
        end = _after(_unit(last if dots else first, name)) if last or not dots else _LAST_DAY
        if start >= end:
            raise PolarityError(f"the period {name} ends before it starts")
        return cls(name, start.astype("datetime64[D]"), end.astype("datetime64[D]"))

    @property
    def days(self) -> tuple[date, date]:
        start, end = (str(np.clip(day, _FIRST_DAY, _LAST_DAY)) for day in (self.start, self.end))
        return date.fromisoformat(start), date.fromisoformat(end)

    def holds(self, dates: np.ndarray) -> np.ndarray:
        return (dates >= self.start) & (dates < self.end)

    def same_as(self, other: Period) -> bool:
        return bool(self.start == other.start and self.end == other.end)

    def overlaps(self, other: Period) -> bool:
        return bool(self.start < other.end and other.start < self.end)


def _after(unit: np.datetime64) -> np.datetime64:
    return (unit.astype(np.int64) + 1).astype(unit.dtype)


def _unit(text: str, name: str) -> np.datetime64:
    """A year, a month or a day."""
    found = _DATE.fullmatch(text.strip())
    try:
        return np.datetime64("-".join(p.zfill(2) for p in found.groups() if p) if found else "?")
    except ValueError:
        raise PolarityError(
            f"cannot read the period {name!r}: write 2014, 2014-06 or 2013-12..2014-08"
        ) from None


def calendar(dates: np.ndarray, unit: str) -> tuple[np.ndarray, list[str]]:
    """Each date's position among the periods that occur, or -1, and their names in order."""
    dated = ~np.isnat(dates)
    numbers = dates[dated].astype(f"datetime64[{UNITS[unit]}]").astype(np.int64)
    # NumPy counts from a Thursday. A week goes by its Monday, and a quarter by its first month.
    numbers -= {"week": (numbers + 3) % 7, "quarter": numbers % 3}.get(unit, 0)
    distinct, found = np.unique(numbers, return_inverse=True)
    names = distinct.astype(f"datetime64[{UNITS[unit]}]").astype(str).tolist()
    if unit == "quarter":
        names = [f"{name[:4]}-Q{int(name[5:]) // 3 + 1}" for name in names]
    positions = np.full(len(dates), -1)
    positions[dated] = found
    return positions, names
