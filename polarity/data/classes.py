"""From a column of labels to classes: cleaned, put on one scale, and with stars merged."""

from dataclasses import replace
from typing import Any

import numpy as np

from polarity.data import scales
from polarity.data.cleaning import clean_labels, is_flag
from polarity.data.dataset import Dataset
from polarity.data.label_columns import says_negative
from polarity.data.options import Options
from polarity.data.scales import Scale
from polarity.data.stars import map_stars, within
from polarity.errors import PolarityError
from polarity.labels import (
    NEGATIVE,
    POSITIVE,
    aligned,
    check_same_scale,
    number,
    ordered,
    polarities,
    strength,
)
from polarity.tabular import names
from polarity.tabular.columns import Columns

#: The one column of the Datasets made here: where each row is in the table.
POSITION = "position"
_MOST_CODES = 3


def read_labels(
    columns: Columns, column: str, texts: list[str], parts: np.ndarray | None
) -> tuple[Dataset, int | None]:
    """The rows that have a text and a label, and the top of the scale if the labels spell one.

    `parts` gives each row's split, where those were saved apart.
    """
    cells = columns.cells(column)
    for row, cell in enumerate(cells):
        # Files that were joined repeat their header.
        if not texts[row] or (cell == column and texts[row].split("\n")[-1] in columns):
            cells[row] = ""

    notes = []
    if parts is not None and not names.mentions(column, names.STARS):
        notes = _in_the_training_codes(cells, parts, columns.source)
    try:
        labels, top, about_strays = clean_labels(cells)
    except PolarityError as error:
        raise PolarityError(
            f"cannot read the labels in {column!r} of {columns.source}: {error}"
        ) from None

    classes = set(labels) - {None}
    if classes and all(map(is_flag, classes)) and says_negative(column):
        meaning = {label: NEGATIVE if _is_true(label) else POSITIVE for label in classes}
        labels = list(map(meaning.get, labels))
        notes.append(f"in {column!r}, yes is read as negative and no as positive")
    elif classes <= {"true", "false"} and bool in set(map(type, columns.values(column))):
        labels = list(map({"true": True, "false": False}.get, labels))

    data = labelled_rows(columns.source, texts, labels).noting(*notes)
    for note in about_strays:
        data = data.noting_left_out(note) if note.startswith("left out") else data.noting(note)
    return data, top


def labelled_rows(name: str, texts: list[str], labels: list[Any]) -> Dataset:
    rows = [row for row, label in enumerate(labels) if label is not None and texts[row]]
    # numpy gives every string the room of the longest, and a wrong column may hold whole texts.
    is_long = any(isinstance(label, str) and len(label) > 100 for label in set(labels))
    return Dataset(
        name,
        [texts[row] for row in rows],
        np.array([labels[row] for row in rows], object if is_long else None),
        columns={POSITION: np.array(rows, np.intp)},
    )


def classified(data: Dataset, column: str, top: int | None, options: Options) -> Dataset:
    if not len(data):
        return data
    numeric, stars = data.labels.dtype.kind in "if", options.stars
    if not numeric and (options.scale, options.cuts) != (None, None):
        raise PolarityError(
            f"--scale and --cuts need numbers, and {column!r} has {data.classes[:5]}"
        )
    if ends := scales.backwards(options.scale):
        data = replace(data, labels=(sum(ends) - data.labels).astype(data.labels.dtype))
        data = data.noting(f"turned the scale round, so that {ends[0]:g} counts as {ends[1]:g}")
        options = replace(options, scale=ends)
    scale = _scale(data.labels.tolist(), column, top, options) if numeric else None
    if span := scale[:2] if scale else numeric and scales.span_of_codes(data.labels.tolist()):
        data = within(data, *span)
    if stars is not None or scale:
        data = map_stars(data, "3" if stars is None else str(stars), scale)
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


def _scale(ratings: list[float], column: str, top: int | None, options: Options) -> Scale | None:
    """`top` is the end of the scale where the labels spell it, as in 4/5."""
    if options.scale is not None:
        scale = scales.stated(options.scale, column)
    elif top:
        scale = Scale.of(1, top)._replace(low=0)
    elif options.cuts is not None:
        scale = Scale.of(min(ratings), max(ratings))
    else:
        return scales.star_scale(ratings, column, merging=options.stars in (None, "2", "3"))
    if options.cuts is None:
        return scale
    return Scale(*scale[:2], *scales.two_numbers(options.cuts, "--cuts", "2,4"))


def _is_true(flag: Any) -> bool:
    return (number(flag) or strength(flag) or 0) > 0


def _in_the_training_codes(cells: list[str], parts: np.ndarray, source: str) -> list[str]:
    """Rewrite the cells of a split that has other codes, such as 1/2 after 0/1, and say so."""
    rows = {part: np.flatnonzero(parts == part).tolist() for part in names.PARTS}
    try:
        labels = {part: clean_labels([cells[row] for row in rows[part]]).values for part in rows}
    except PolarityError:
        return []  # The cause is named when the whole column is read.

    notes = []
    ours = ordered(set(labels["train"]) - {None})
    for part in ("dev", "test"):
        theirs = ordered(set(labels[part]) - {None})
        if not _are_codes(theirs, ours):
            continue
        check_same_scale(theirs, ours, f"the {part} rows of {source}", "its training rows")
        meaning = aligned(theirs, ours)
        for row, label in zip(rows[part], labels[part], strict=True):
            cells[row] = str(meaning.get(label, ""))
        changes = [f"{old} as {meaning.get(old, 'no label')}" for old in theirs]
        if any(meaning.get(old) != old for old in theirs):
            notes.append(f"in the {part} rows, read {', '.join(changes)}")
    return notes


def _are_codes(theirs: list[Any], ours: list[Any]) -> bool:
    """Whether both are two or three degrees of polarity, and not both in words."""
    for classes in (theirs, ours):
        if not 1 < len(classes) <= _MOST_CODES or polarities(classes) is None:
            return False
    return any(number(label) is not None for label in theirs + ours)
