"""Dates as people write them, reduced to the day as written."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from polarity.errors import PolarityError
from polarity.languages import in_any_language

ORDERS = ("dmy", "mdy", "ymd")
_SCATTERED_YEARS = 5

_MONTHS = {
    spelling: int(month)
    for name, month in in_any_language("months").items()
    for spelling in (name, name[:3], name[:4])
}
_HALF_OF_DAY = r"(?:[ap]\.?\s?m\.?|vorm\.|nachm\.|[上下]午|午[前後]|오[전후]|[صم](?!\w))"
_CLOCK = re.compile(
    rf"""(?:{_HALF_OF_DAY}\s?|T)? (?<!\d) \d\d?:\d\d (:\d\d ([.,]\d+)?)? \s? {_HALF_OF_DAY}? \s?
    (?: (?:GMT|UTC) \s? [+−-] \d\d? (:?\d\d)? (\s\([^()]*\)?)?
      | ([A-Z]{{1,4}}\b)? \s? ([+−-] \d\d :? (\d\d)?)? )""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ] ?(\d\d?)(?:[-/. ] ?(\d\d?))?")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_THREE_NUMBERS = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)[-/., ] ?(\d{4}|\d\d)")


class Dates(NamedTuple):
    days: np.ndarray
    #: A second reading that fits the column as well as `days` does.
    other: np.ndarray | None
    unreadable: list[str]
    order: str


def looks_like_date(cell: str) -> bool:
    """Whether this is a date and could not be a mere number."""
    cell = cell.strip()
    return len(cell) < 50 and not cell.replace(".", "", 1).isdigit() and bool(_readings(_day(cell)))


def parse_dates(cells: Sequence[str], order: str | None = None) -> Dates:
    """Read a column under the one order of day and month that fits all of it."""
    codes: dict[str, int] = {}
    rows = [codes.setdefault(_day(cell), len(codes)) for cell in cells]
    readings = {day: _readings(day) for day in codes}
    readable = {day: found for day, found in readings.items() if found}
    misfits = {
        each: next((day for day, found in readable.items() if each not in found), None)
        for each in ([order] if order else ORDERS)
    }
    fitting = [each for each, misfit in misfits.items() if misfit is None]
    if not fitting:
        if order:
            raise PolarityError(f"{misfits[order]!r} does not fit --date-order {order}")
        raise PolarityError(
            f"it mixes orders of day and month, as in {misfits['mdy']!r} and {misfits['dmy']!r}"
        )
    if len(fitting) > 1:
        fitting = _likely(fitting, readable)
    first, *rest = (
        np.array([found.get(each) for found in readings.values()], "datetime64[D]")[rows]
        for each in fitting
    )
    other = next((days for days in rest if not np.array_equal(days, first, equal_nan=True)), None)
    unreadable = [day for day, found in readings.items() if day and not found]
    return Dates(first, other, unreadable, fitting[0])


def _likely(orders: list[str], readable: dict[str, dict[str, date]]) -> list[str]:
    """Settle, where it can be settled, whether a year of two digits comes first or last."""
    if "ymd" not in orders or not readable:
        return orders
    usual = orders[:-1]
    first, last = (
        [found[order].year for found in readable.values()] for order in ("ymd", usual[0])
    )
    this_year = date.today().year
    if (max(first) > this_year) != (max(last) > this_year):
        # One year to come may be a slip.
        is_slip = len({year for year in last if year > this_year}) == 1
        return usual if max(first) > this_year else ["ymd", *usual * is_slip]
    # 25/03/15 is 2015 to nearly everyone, unless that scatters the rows over many more years.
    scattered = np.ptp(last) > np.ptp(first) + _SCATTERED_YEARS
    return orders if scattered or any("-" in day for day in readable) else usual


def _day(cell: str) -> str:
    """Without its time of day, so that a column has few distinct values left to parse."""
    return (_CLOCK.sub("", cell[:80]) if ":" in cell else cell[:80]).strip(" ,'\t\xa0")


def _readings(text: str) -> dict[str, date]:
    """The day under each order that gives a real one."""
    if found := _THREE_NUMBERS.fullmatch(text):
        first, second, last = int(found[1]), int(found[3]), int(found[4])
        days = {"dmy": _date(last, second, first), "mdy": _date(last, first, second)}
        if len(found[1]) == len(found[4]):
            days["ymd"] = _date(first, second, last)
        return {order: day for order, day in days.items() if day}
    day = _unambiguous(text)
    return dict.fromkeys(ORDERS, day) if day else {}


def _unambiguous(text: str) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return _date(int(found[1]), int(found[2]), int(found[3] or 1))
    if found := _MONTH_YEAR.fullmatch(text):
        return _date(int(found[2]), int(found[1]), 1)
    if found := re.fullmatch(r"(\d+)([.,]\d+)?", text):
        return _from_number(found[1])
    words = re.findall(r"[^\W\d_]+", text.casefold())
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    numbers = re.findall(r"\d+", text)
    fillers = sum(len(word) > 3 and word not in _MONTHS for word in words)
    if not months or not 1 <= len(numbers) <= 2 or fillers > 2:
        return None
    *day, year = sorted(numbers, key=len)
    # "10 out of 10" is no day of the Portuguese October.
    if len(year) != 4 and not (day and len(year) == 2 and "of" not in words):
        return None
    # The last month name, because a weekday before it may be shortened alike, as "mar" is.
    return _date(int(year), months[-1], int(day[0]) if day else 1)


def _from_number(digits: str) -> date | None:
    value = int(digits)
    match len(digits):
        case 4:
            return _date(value, 1, 1)
        case 5:  # A spreadsheet's count of days.
            return date(1899, 12, 30) + timedelta(value) if 20_000 < value < 70_000 else None
        case 6 | 8 | 14:
            return _date(int(digits[:4]), int(digits[4:6]), int(digits[6:8] or 1))
        case 9 | 10 | 12 | 13 | 16 | 19:  # Unix time in seconds, or in thousandths and finer.
            seconds = value // 1000 ** ((len(digits) - 9) // 3)
            return date(1970, 1, 1) + timedelta(seconds=seconds)
    return None


def _date(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year < 69 else 1900
    try:
        return date(year, month, day) if 1800 <= year <= 2200 else None
    except ValueError:
        return None
