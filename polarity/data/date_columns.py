"""Which column holds the day on which each text was written."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from polarity.data.profiles import Profile
from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.dates import Dates, parse_dates

_MAIN, _OF_THE_TEXT, _OF_POSTING, _UNCLEAR, _OF_A_CHANGE, _OF_SOMETHING_ELSE = range(6)


class DateChoice(NamedTuple):
    column: str | None = None
    dates: Dates | None = None
    #: What is wrong with the dates, or why there are none.
    problems: tuple[str, ...] = ()


def date_candidates(profiles: list[Profile]) -> list[Profile]:
    """The columns that may say when each text was written."""
    return [profile for profile in _dated(profiles) if _remoteness(profile) != _OF_SOMETHING_ELSE]


def choose_dates(profiles: list[Profile], has_text: np.ndarray, order: str | None) -> DateChoice:
    """A fault is only noted, since the run may need no dates. One that does then stops."""
    candidates = sorted(date_candidates(profiles), key=_remoteness)
    for _, equals in groupby(candidates, _remoteness):
        choices, problems = [], []
        for profile in equals:
            try:
                choices.append(read_dates(profile, has_text, order))
            except PolarityError as error:
                if profile.holds_dates or profile.is_named(names.MAIN_DATE):
                    problems.append(str(error))
        if choices:
            return _one(choices)
        if problems:
            return DateChoice(problems=tuple(problems))

    if others := [profile.name for profile in _dated(profiles) if profile.holds_dates]:
        problem = f"no dates read: {others[0]!r} does not say when a text was written"
        return DateChoice(problems=(f"{problem} (see --date-column)",))
    return DateChoice()


def read_dates(profile: Profile, has_text: np.ndarray, order: str | None) -> DateChoice:
    """The dates of one column. A row with no text, such as a total, has none."""
    cells = profile.columns.cells(profile.name)
    for row in np.flatnonzero(~has_text).tolist():
        cells[row] = ""
    try:
        dates = parse_dates(cells, order)
        readable = np.count_nonzero(~np.isnat(dates.days))
        if 2 * readable <= sum(map(bool, map(str.strip, cells))):
            example = next(iter(dates.unreadable), "")
            raise PolarityError(f"values such as {example!r} are not dates")
    except PolarityError as error:
        raise PolarityError(
            f"cannot read the dates in {profile.name!r} of {profile.columns.source}: {error}"
        ) from None

    problems = []
    if undated := np.count_nonzero(has_text) - readable:
        example = f", such as {dates.unreadable[0]!r}" if dates.unreadable else ""
        problems.append(f"{undated:,} rows have no readable date{example}")
    if dates.other is not None:
        problems.append(
            f"nothing in {profile.name!r} settles the order of day and month (see --date-order)"
        )
    return DateChoice(profile.name, dates, tuple(problems))


def _dated(profiles: list[Profile]) -> list[Profile]:
    return [p for p in profiles if p.cells and (p.mentions(names.DATE) or p.holds_dates)]


def _remoteness(profile: Profile) -> int:
    """How far a column's name is from saying when the text was written."""
    # The last word counts: `author.created_at` dates the author, and `user_review_date` the text.
    for word in reversed(names.words(profile.name)):
        if word in names.TEXT:
            break
        if word in names.OTHER_DATE or word in names.OTHER_VOICE:
            return _OF_SOMETHING_ELSE
    if profile.mentions(names.CHANGED):
        return _OF_A_CHANGE
    if profile.is_named(names.MAIN_DATE):
        return _MAIN
    # `review_year` says less than a whole date under any name.
    if profile.mentions(names.DATE_PART):
        return _UNCLEAR
    if profile.mentions(names.TEXT):
        return _OF_THE_TEXT
    return _OF_POSTING if profile.mentions(names.POSTED) else _UNCLEAR


def _one(choices: list[DateChoice]) -> DateChoice:
    readings = {choice.column: choice.dates for choice in choices if choice.dates is not None}
    best = min(choices, key=lambda choice: readings[choice.column].other is not None)
    if all(_agree(readings[best.column], other) for other in readings.values()):
        return best
    problem = (
        f"no dates read: {' and '.join(map(repr, readings))} differ. Name one with --date-column"
    )
    return DateChoice(problems=(problem,))


def _agree(dates: Dates, other: Dates) -> bool:
    readings = [days for days in (other.days, other.other) if days is not None]
    return any(np.array_equal(dates.days, days, equal_nan=True) for days in readings)
