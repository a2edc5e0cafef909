"""Which scale a column of numbers is on, where the numbers or the user settle it."""

import re
from collections import Counter
from typing import Any, NamedTuple, Self

import numpy as np

from polarity.errors import PolarityError
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE, number
from polarity.tabular import names

# A few rows outside a scale are slips, given this many rows. Otherwise they may be the scale.
_STRAY_SHARE, _ENOUGH_ROWS, _NO_STRAY_SHARE = 0.01, 50, 0.2
# Codes for negative, neutral and positive. They have few values, so a rare one needs more doubt.
_CODES, _ENOUGH_FOR_CODES = [(0, 1), (-1, 1), (0, 2), (0, 4)], 200


class UnclearScale(PolarityError):
    """The numbers are ratings, and two scales fit them."""


class Scale(NamedTuple):
    """Ratings up to `negative` are negative, and those from `positive` on are positive."""

    low: float
    high: float
    negative: float
    positive: float

    @classmethod
    def of(cls, low: float, high: float) -> Self:
        """The middle is 3 of 5, 5 and 6 of 10, and between 40 and 60 of 100."""
        start = 1 if (low, high) == (0, 10) else low
        middle, span = (start + high) / 2, high - start
        reach = (span + (span <= 10)) / 10
        return cls(low, high, middle - reach, middle + reach)

    def side(self, rating: float) -> str:
        return (
            NEGATIVE
            if rating <= self.negative
            else POSITIVE
            if rating >= self.positive
            else NEUTRAL
        )


_NPS = Scale(0, 10, 6, 9)


def two_numbers(typed: Any, option: str, example: str) -> tuple[float, float]:
    """From `1..5`, `1-5`, `2,4` or a pair."""
    match _numbers_in(typed):
        case [float(low), float(high)] if low < high:
            return low, high
    raise PolarityError(f"{option} takes two rising numbers, such as {example}, not {typed!r}")


def backwards(scale: Any) -> tuple[float, float] | None:
    """The lowest and highest number of a scale such as `5..1`, on which the lowest is the best."""
    match _numbers_in(scale):
        case [float(worst), float(best)] if worst > best:
            return best, worst
    return None


def _numbers_in(typed: Any) -> list[float | None]:
    parts = re.split(r"\.\.|,|(?<=\d) *(?:-|to) *", typed) if isinstance(typed, str) else typed
    return [number(part) for part in parts] if isinstance(parts, list | tuple) else []


def stated(scale: Any, column: str) -> Scale:
    found = Scale.of(*two_numbers(scale, "--scale", "1..5"))
    return _NPS if found[:2] == _NPS[:2] and _is_nps(column) else found


def span_of_codes(ratings: list[float]) -> tuple[float, float] | None:
    """The ends of labels such as 0 and 1, if all but a stray few are within them."""
    core = _core(ratings) if len(ratings) >= _ENOUGH_FOR_CODES else []
    return (core[0], core[-1]) if core and (core[0], core[-1]) in _CODES else None


def is_usual(ratings: list[float]) -> bool:
    """Whether these are five stars, or codes such as -1, 0 and 1, but for a stray few."""
    core = _core(ratings)
    return (core[0], core[-1]) in _CODES or 1 <= core[0] <= core[-1] <= 5


def is_bounded(ratings: list[float], top: float = 100) -> bool:
    """Whether they could be on any scale. Votes run past every top, and below zero at random."""
    core = _core(ratings)
    return 0 <= core[0] <= core[-1] <= top or -5 <= core[0] <= core[-1] <= 5


def star_scale(ratings: list[float], column: str, merging: bool) -> Scale | None:
    """The scale of a column, or None if its numbers are classes as they stand.

    Where two scales fit and would give other classes, it raises. `merging` says whether the ratings
    are to become negative, neutral and positive.
    """
    core, everything = _core(ratings), sorted(set(ratings))
    found = _fitting(core, column, merging)
    if found is None or len(ratings) >= _ENOUGH_ROWS:
        return found
    strays = [value for value in everything if not found.low <= value <= found.high]
    if strays and 0 <= strays[0] <= strays[-1] <= 10:
        raise _ambiguous(column, f"only one rating is {strays[0]:g}", "1..5", "0..10")
    return found


def _core(ratings: list[float]) -> list[float]:
    """The distinct values, less the rare ones at each end."""
    counts = Counter(ratings)
    values = sorted(counts)
    allowed = max(_STRAY_SHARE * len(ratings), len(ratings) * _NO_STRAY_SHARE > 1)
    sizes = np.array([counts[value] for value in values])
    common = (sizes.cumsum() > allowed) & (sizes[::-1].cumsum()[::-1] > allowed)
    kept = [value for value, is_common in zip(values, common, strict=True) if is_common]
    # A rare value that continues five stars, or ten, is no stray.
    top = 5 if kept[-1] <= 5 else 10
    has_stars = kept[0] >= 1
    return [v for v in values if v in kept or (has_stars and 1 <= v <= top)]


def _fitting(values: list[float], column: str, merging: bool) -> Scale | None:
    low, high = values[0], values[-1]
    counted, rated = names.mentions(column, names.STAR_COUNT), names.mentions(column, names.STARS)
    if low < 0 or _are_ids(values, column):
        return None
    if _is_nps(column) and 7 < high <= 10:
        return _NPS
    if high > 10:
        if rated and merging and high <= 50:
            own = f"{10 if low >= 10 else 0}..{high:g}"
            raise _ambiguous(column, f"its ratings go up to {high:g}", own, "0..100")
        return Scale.of(0, 100) if rated and 50 < high <= 100 else None
    is_class = names.mentions(column, names.LABEL | names.CLASS_ID)
    if (low, high) == (0, 10) and merging and not rated and not is_class:
        raise _ambiguous(column, "0 to 10 may be NPS", "0..10", "0..10 --cuts 6,9")
    if not rated and not (low > 0 and high > 4 and all(2 * value % 1 == 0 for value in values)):
        return None
    if high > 5:
        return Scale.of(0, 10) if high > 7 else None
    five = Scale.of(1, 5)._replace(low=0.5)
    if low == 0 and high > 4:
        raise _ambiguous(column, "0 may mean no rating, or the worst", "1..5", "0..5")
    if low < 1 and high <= 4:
        return None
    if high <= 4 and not counted:
        shorter = Scale.of(1, max(high, 2))
        if merging and any(shorter.side(value) != five.side(value) for value in values):
            raise _ambiguous(column, f"no rating is above {high:g}", "1..5", f"1..{shorter.high:g}")
    return five


def _is_nps(column: str) -> bool:
    return names.mentions(column, names.NPS | names.VERDICT)


def _are_ids(values: list[float], column: str) -> bool:
    """Whether these are all the numbers from 1, under a name that does not speak of ratings."""
    is_label = names.words(column) in (["label"], ["labels"]) and values[-1] > 5
    named = is_label or names.mentions(column, names.CLASS_ID)
    return (
        named
        and not names.mentions(column, names.STARS)
        and values == list(range(1, len(values) + 1))
    )


def _ambiguous(column: str, why: str, *scales: str) -> PolarityError:
    options = " or ".join(f"--scale {scale}" for scale in scales)
    return UnclearScale(f"the scale of {column!r} is not clear, as {why}: set {options}")
