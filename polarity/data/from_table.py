"""From a user's table to a Dataset, with a note of every choice made and every row left out."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polarity.data import scales
from polarity.data.cleaning import clean_labels, tidy
from polarity.data.dataset import Dataset
from polarity.data.emoticons import label_by_emoticons
from polarity.data.scales import Scale
from polarity.data.stars import map_stars, within
from polarity.errors import PolarityError
from polarity.labels import polarities
from polarity.tabular import names
from polarity.tabular.columns import Asked, Columns, as_list, describe_texts
from polarity.tabular.dates import Dates, parse_dates


@dataclass(frozen=True)
class Choices:
    """The options of `load_dataset` that say what a table's columns mean."""

    text_column: Asked = None
    label_column: str | int | None = None
    date_column: str | int | None = None
    date_order: str | None = None
    stars: str | None = None
    emoticons: bool = False
    scale: Any = None
    cuts: Any = None

    @property
    def columns(self) -> list[str]:
        return [*as_list(self.text_column), *as_list(self.label_column), *as_list(self.date_column)]


def to_dataset(frame: pd.DataFrame, name: str, choices: Choices, notes: list[str]) -> Dataset:
    if not len(frame):
        raise PolarityError(f"{name} has no rows")
    columns = Columns(frame, name)
    label, date = (
        None if each is None else columns.asked(each)
        for each in (choices.label_column, choices.date_column)
    )
    split = columns.split()
    split = None if split == label else split
    text = columns.text_columns(as_list(choices.text_column), [label, date, split])
    if label in text:
        raise PolarityError(f"the column {label!r} cannot be both the text and the label")
    texts, top = columns.texts(*text), None
    if choices.emoticons:
        texts, labels = map(list, zip(*map(label_by_emoticons, texts), strict=True))
        no_label = "no emoticon, or both kinds"
    else:
        prefer_stars = (choices.stars, choices.scale, choices.cuts) != (None, None, None)
        label = label or columns.label([*text, date, split], prefer_stars)
        labels, top = read_labels(columns, label, text[-1])
        no_label = "no label"
    texts = [each.strip() for each in texts]
    reasons = [
        "no text" if not each else no_label if value is None else ""
        for each, value in zip(texts, labels, strict=True)
    ]
    parts, about_parts = _parts(columns, split, reasons)
    left_out = [f"{n:,} with {why}" for why, n in sorted(Counter(reasons).items()) if why]
    kept = [row for row, reason in enumerate(reasons) if not reason]
    if not kept:
        raise PolarityError(f"{name} has no usable rows: {', '.join(left_out)}")
    date, dates, date_problems = find_dates(columns, date, [*text, label], kept, choices.date_order)
    used = [
        describe_texts(text),
        f"labels from {'emoticons' if choices.emoticons else repr(label)}",
    ]
    if dates:
        used.append(f"dates from {date!r}")
    data = Dataset(
        name,
        [texts[row] for row in kept],
        as_array([labels[row] for row in kept]),
        dates=dates.days if dates else None,
        other_dates=dates.other if dates else None,
        parts=None if parts is None else parts[kept],
        notes=(f"read {len(frame):,} rows of {name}: {', '.join(used)}", *notes, *about_parts),
        date_problems=tuple(date_problems),
        columns={each: columns.array(each)[kept] for each in columns},
    )
    if left_out:
        data = data.noting_left_out(
            f"left out {len(frame) - len(kept):,} rows: {', '.join(left_out)}"
        )
    return classified(data.noting(*date_problems), label or "", top, choices)


def _parts(columns: Columns, split: str | None, reasons: list[str]) -> tuple[Any, list[str]]:
    """Each row's part of the file's own split, and a note. A row of no part gets a `reason`."""
    cells = columns.cells(split) if split else []
    meaning = {cell: names.SPLITS.get(tidy(cell), "") for cell in set(cells)}
    parts = np.array([meaning[cell] for cell in cells], "U5")
    sizes = Counter(
        part for part, reason in zip(parts.tolist(), reasons, strict=False) if not reason
    )
    if not sizes["train"] or not (sizes["test"] or sizes["dev"]):
        return None, []
    for row in np.flatnonzero(parts == "").tolist():
        reasons[row] = reasons[row] or "no split"
    listed = ", ".join(f"{part} {sizes[part]:,}" for part in names.PARTS if sizes[part])
    if sizes["test"]:
        return parts, [f"split by {split!r}: {listed}"]
    note = f"split by {split!r}: {listed}; with no labelled test rows, the dev rows are tested"
    return np.where(parts == "dev", "test", parts), [note]


def read_labels(columns: Columns, label: str, text: str) -> tuple[list[Any], int | None]:
    cells = columns.cells(label)
    if label in cells:  # Files that were joined repeat their header.
        rows = zip(cells, columns.cells(text), strict=True)
        cells = ["" if row == (label, text) else row[0] for row in rows]
    try:
        labels, top = clean_labels(cells)
    except PolarityError as error:
        raise PolarityError(
            f"cannot read the labels in {label!r} of {columns.source}: {error}"
        ) from None
    if set(labels) <= {"true", "false", None} and bool in set(map(type, columns.values(label))):
        labels = [None if each is None else each == "true" for each in labels]
    return labels, top


def as_array(labels: list[Any]) -> np.ndarray:
    # numpy gives every string the room of the longest, and a wrong column may hold whole texts.
    is_long = any(isinstance(each, str) and len(each) > 100 for each in set(labels))
    return np.array(labels, object if is_long else None)


def classified(data: Dataset, column: str, top: int | None, choices: Choices) -> Dataset:
    numeric, stars = data.labels.dtype.kind in "if", choices.stars
    if not numeric and (choices.scale, choices.cuts) != (None, None):
        raise PolarityError(
            f"--scale and --cuts need numbers, and {column!r} has {data.classes[:5]}"
        )
    scale = _scale(data.labels.tolist(), column, top, choices) if numeric else None
    if span := scale[:2] if scale else numeric and scales.span_of_codes(data.labels.tolist()):
        data = within(data, *span)
    if stars is not None or scale:
        data = map_stars(data, "3" if stars is None else stars, scale)
    count = len(data.classes)
    is_scale = (count <= 5 and polarities(data.classes)) or (scale and stars == "keep")
    if not is_scale and (count == len(data) > 2 or count > max(50, len(data) / 2)):
        how = "all distinct" if count == len(data) else "nearly all distinct"
        hint = ", or give their --scale or --cuts" if numeric else ""
        raise PolarityError(
            f"the labels in {column!r} of {data.name} are {how} ({count:,} values in "
            f"{len(data):,} rows), so they are not classes. Name another column with --label-column"
            f"{hint}"
        )
    return data


def _scale(ratings: list[float], column: str, top: int | None, choices: Choices) -> Scale | None:
    """`top` is the end of the scale where the labels spell it, as in 4/5."""
    if choices.scale is not None:
        scale = scales.stated(choices.scale, column)
    elif top:
        scale = Scale.of(1, top)._replace(low=0)
    elif choices.cuts is not None:
        scale = Scale.of(min(ratings), max(ratings))
    else:
        return scales.star_scale(ratings, column, merging=choices.stars in (None, "2", "3"))
    if choices.cuts is None:
        return scale
    return Scale(*scale[:2], *scales.two_numbers(choices.cuts, "--cuts", "2,4"))


def find_dates(
    columns: Columns, asked: str | None, taken: list[str | None], rows: list[int], order: str | None
) -> tuple[str | None, Dates | None, list[str]]:
    """Unless the user named the column, a fault in it is only noted: the run may need no dates."""
    found: dict[str, Dates] = {}
    unreadable = []
    for name in [asked] if asked else columns.dates(taken):
        cells = columns.cells(name)
        cells = [cells[row] for row in rows]
        try:
            dates = parse_dates(cells, order)
            if 2 * np.count_nonzero(~np.isnat(dates.days)) <= sum(map(bool, map(str.strip, cells))):
                example = next(iter(dates.unreadable), "")
                raise PolarityError(f"values such as {example!r} are not dates")
            found[name] = dates
        except PolarityError as error:
            problem = f"cannot read the dates in {name!r} of {columns.source}: {error}"
            if asked:
                raise PolarityError(problem) from None
            unreadable.append(problem)
    if not found:
        return None, None, unreadable
    name = min(found, key=lambda each: found[each].other is not None)
    dates = found[name]
    if not all(_agree(dates, other) for other in found.values()):
        return None, None, [f"no dates read: {list(found)} differ. Name one with --date-column"]
    notes = []
    if undated := np.count_nonzero(np.isnat(dates.days)):
        example = f", such as {dates.unreadable[0]!r}" if dates.unreadable else ""
        notes.append(f"{undated:,} rows have no readable date{example}")
    if dates.other is not None:
        notes.append(f"nothing in {name!r} settles the order of day and month (see --date-order)")
    return name, dates, notes


def _agree(dates: Dates, other: Dates) -> bool:
    readings = [days for days in (other.days, other.other) if days is not None]
    return any(np.array_equal(dates.days, days, equal_nan=True) for days in readings)
