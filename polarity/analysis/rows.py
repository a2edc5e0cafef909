"""A user's rows, of which all, some or none have labels."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from polarity.analysis import sheets
from polarity.analysis.sheets import ESTIMATING, PURPOSE, SOURCE
from polarity.data.classes import POSITION
from polarity.data.cleaning import tidy
from polarity.data.dataset import Dataset
from polarity.data.load import catalogue_name, load_dataset
from polarity.data.loader import NO_LABELS, Table
from polarity.data.options import Options
from polarity.data.sources import Opened, open_table
from polarity.errors import PolarityError
from polarity.labels import ordered, polarities, sign_name
from polarity.tabular.cells import is_missing, trimmed
from polarity.tabular.columns import Columns, as_list

_BLANK = "(blank)"
# If the source lacks more of a sheet's texts than this, and than one, it is another file.
_MOST_LOST = 0.1


@dataclass(frozen=True)
class Rows:
    """Every row of a table in its order, the blank ones included."""

    name: str
    texts: list[str]
    #: As objects, with None where a row has none.
    labels: np.ndarray
    #: Whether each row's label may enter an estimate, as one that was chosen at random.
    at_random: np.ndarray
    columns: Columns
    dates: np.ndarray | None = None
    other_dates: np.ndarray | None = None
    language: str | None = None
    notes: list[str] = field(default_factory=list)
    #: The path or corpus name by which the rows can be read again, if they can.
    source: str = ""
    #: How they were read.
    options: Options = field(default_factory=Options)

    @cached_property
    def filled(self) -> np.ndarray:
        return np.fromiter(map(bool, self.texts), bool, len(self.texts))

    @cached_property
    def labelled(self) -> np.ndarray:
        return ~pd.isna(self.labels) & self.filled

    @cached_property
    def classes(self) -> list[Any]:
        return ordered(set(self.labels[self.labelled]))

    def by_sign(self) -> Rows:
        """With degrees of polarity as negative, neutral and positive."""
        return replace(self, labels=signed(self.labels, self.classes))

    def groups(self, column: str | int) -> tuple[np.ndarray, list[str]]:
        """Each row's group, whatever the letter case and spacing, and the groups' names."""
        cells = self.columns.cells(self.columns.asked(column))
        spellings: dict[str, str] = {}
        for cell, _ in (counts := Counter(cells)).most_common():
            spellings.setdefault(tidy(cell), " ".join(cell.split()) or _BLANK)
        numbers = {key: at for at, key in enumerate(spellings)}
        of_cell = {cell: numbers[tidy(cell)] for cell in counts}
        return np.fromiter(map(of_cell.__getitem__, cells), np.intp), list(spellings.values())


def pass_on(notes: list[str], tell: Callable[[str], object] | None) -> None:
    if tell is not None:
        for note in notes:
            tell(note)


def signed(labels: np.ndarray, classes: list[Any]) -> np.ndarray:
    places = polarities(classes) or ()
    meaning = dict(zip(classes, map(sign_name, places), strict=False))
    return np.array([meaning.get(label, label) for label in labels.tolist()], object)


def read_rows(
    source: Any,
    filled_in: Any = None,
    by: str | int | None = None,
    *,
    needs_labels: bool = False,
    **reading: Any,
) -> Rows:
    """`reading` has the options of `load_dataset`, and `filled_in` sheets from `polarity sample`.

    Given such a sheet as the `source`, it reads the file that the sheet was drawn from.
    """
    options = Options(**reading)
    if not isinstance(filled_in, list | tuple):
        filled_in = [] if filled_in is None else [filled_in]
    samples = [_open_sheet(sheet) for sheet in filled_in]
    for sample in samples:
        options = sheets.with_remembered(options, sample.columns)
    if samples:
        options = replace(options, label_column=NO_LABELS)

    if isinstance(source, Dataset) or catalogue_name(source):
        rows = _of_dataset(load_dataset(source, stars=options.stars), options)
    else:
        asked = [*options.columns, *as_list(by)]
        opened = sheets.with_own_names(open_table(source, asked, options.sheet, options.encoding))
        if not len(opened.frame):
            raise PolarityError(f"{opened.name} has no rows")
        own = Columns(opened.frame.filter(sheets.OWN_COLUMNS), opened.name)
        if (origin := sheets.origin(source, own)) is not None:
            return read_rows(origin, [source, *filled_in], by, **reading)
        rows = _of_table(_table(opened, options, by), needs_labels)

    if not any(rows.texts):
        raise PolarityError(f"{rows.name} has no texts")
    if isinstance(source, str | os.PathLike) and source != "-":
        rows = replace(rows, source=catalogue_name(source) or os.fspath(source))
    return _with_sheets(rows, samples, options) if samples else rows


def _table(opened: Opened, options: Options, by: str | int | None) -> Table:
    if by is None:
        return Table(opened, options, sheets.OWN_COLUMNS)
    groups = Columns(opened.frame, opened.name).asked(by)
    # The text is the same column with and without groups, unless only they settle which it is.
    try:
        is_text = Table(opened, options, sheets.OWN_COLUMNS).text_columns[-1] == groups
    except PolarityError:
        is_text = False
    if is_text:
        raise PolarityError(
            f"{opened.name}: {groups!r} holds the texts, so it cannot be the groups too. Give --by "
            "another column, or name the texts with --text-column"
        )
    return Table(opened, options, [*sheets.OWN_COLUMNS, groups])


def _of_dataset(data: Dataset, options: Options) -> Rows:
    hidden = options.label_column == NO_LABELS
    labels = [None if hidden or is_missing(y) or y == "" else y for y in data.labels.tolist()]
    notes = [note for note in data.notes[1:] if not hidden or note in data.left_out]
    description = data.notes[0] if data.notes else f"read {len(data):,} rows of {data.name}"
    return Rows(
        data.name,
        list(map(trimmed, data.texts)),
        np.array(labels, object),
        np.ones(len(data), bool),
        Columns(pd.DataFrame(data.columns, dtype=object), data.name),
        data.dates,
        data.other_dates,
        data.language,
        [description, *notes],
    )


def _of_table(table: Table, needs_labels: bool) -> Rows:
    labelled = table.required_labels() if needs_labels else table.labelled(polar_only=True)
    labels, about_labels = np.full(len(table.texts), None), []
    if labelled is not None:
        labels[labelled.columns[POSITION]] = labelled.labels.tolist()
        about_labels = [note.replace("left out", "took as unlabelled") for note in labelled.notes]
        if not len(labelled):
            about_labels = ["that column has no labels yet"]
        elif not isinstance(labelled.classes[0], str):
            about_labels.append(labelled.describe_classes())

    at_random = np.ones(len(labels), bool)
    if PURPOSE in table.columns:
        at_random = np.array([tidy(cell) == ESTIMATING for cell in table.columns.cells(PURPOSE)])
    dates = table.dates.dates
    return Rows(
        table.name,
        table.texts,
        labels,
        at_random,
        table.columns,
        dates.days if dates else None,
        dates.other if dates else None,
        notes=[*table.description(), *table.format_notes, *about_labels, *table.dates.problems],
        options=table.options,
    )


def _open_sheet(source: Any) -> Table:
    opened = sheets.with_own_names(open_table(source, labelled=True))
    options = Options(
        text_column="text" if SOURCE in opened.frame else None,
        label_column="label" if "label" in opened.frame else None,
    )
    return Table(opened, options, sheets.OWN_COLUMNS)


def _with_sheets(rows: Rows, samples: list[Table], options: Options) -> Rows:
    """The sheets' labels take the place of the rows' own."""
    labels, at_random = np.full(len(rows.texts), None), np.zeros(len(rows.texts), bool)
    sources, notes = [], []
    for sample in samples:
        sample.options = replace(sample.options, scale=options.scale, cuts=options.cuts)
        sheet = _of_table(sample, needs_labels=True).by_sign()
        texts = {row: sheet.texts[row] for row in np.flatnonzero(sheet.labelled).tolist()}
        if not texts:
            raise PolarityError(f"{sheet.name} has no labels yet; fill in its column label")

        places = sheets.places(sheet.columns, texts, rows.texts)
        lost = [text for row, text in texts.items() if row not in places]
        if not places or len(lost) > max(_MOST_LOST * len(texts), 1):
            raise PolarityError(f"{rows.name} lacks this text of {sheet.name}: {lost[0][:60]!r}")
        for row, place in places.items():
            labels[place] = sheet.labels[row]
            at_random[place] |= sheet.at_random[row]

        sources.append(f"{len(places):,} labels from {sheet.name}")
        notes += [f"{sheet.name}: {note}" for note in sheet.notes[1:]]
        if lost:
            notes.append(f"left out {len(lost):,} labels whose texts {rows.name} no longer has")
    description = f"{rows.notes[0]}; {', '.join(sources)}, in place of any of its own"
    notes = [description, *rows.notes[1:], *notes]
    return replace(rows, labels=labels, at_random=at_random, notes=notes)
