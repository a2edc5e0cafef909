"""A user's rows, of which all, some or none have labels."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polarity.data import from_table
from polarity.data.cleaning import tidy
from polarity.data.corpora.catalogue import CATALOGUE
from polarity.data.dataset import Dataset
from polarity.data.from_table import Choices
from polarity.data.load import catalogue_name, load_dataset, read_table
from polarity.errors import PolarityError
from polarity.labels import number, ordered, polarities, sign_name
from polarity.tabular import names
from polarity.tabular.cells import is_missing
from polarity.tabular.columns import Columns, as_list, describe_texts

#: The columns of a sheet from `polarity sample`, and the values of the first.
PURPOSE, ROW, SOURCE = "sampled_for", "source_row", "source_file"
ESTIMATING, TRAINING = "estimating", "learning"
_NO_LABELS, _BLANK = "none", "(blank)"
# How a workbook spells control characters.
_ESCAPE = re.compile(r"\\x[0-9a-f]{2}|_x[0-9A-F]{4}_")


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

    @cached_property
    def filled(self) -> np.ndarray:
        return np.fromiter(map(bool, self.texts), bool, len(self.texts))

    @cached_property
    def labelled(self) -> np.ndarray:
        return ~pd.isna(self.labels) & self.filled

    @cached_property
    def classes(self) -> list[Any]:
        return ordered(set(self.labels[self.labelled]))

    def by_sign(self) -> "Rows":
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
    sheets: Any = None,
    by: str | int | None = None,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Rows:
    """The options are those of `load_dataset`. `sheets` are filled-in files from `polarity sample`.

    Given such a sheet as the `source`, it reads the file that the sheet was drawn from.
    """
    stars = options.pop("stars", None)
    choices = Choices(stars=None if stars is None else str(stars).strip().lower(), **options)
    sheets = (
        list(sheets) if isinstance(sheets, list | tuple) else [] if sheets is None else [sheets]
    )
    if isinstance(source, Dataset) or catalogue_name(source):
        rows = _of_dataset(load_dataset(source, stars=stars), choices)
    else:
        frame, name, notes = read_table(
            source, [*choices.columns, *as_list(by)], sheet, encoding, False
        )
        if not len(frame):
            raise PolarityError(f"{name} has no rows")
        columns = _columns(frame, name)
        if (origin := _origin(source, columns)) is not None:
            reading = options | {"label_column": None, "stars": stars}
            return read_rows(
                origin, [source, *sheets], by, sheet=sheet, encoding=encoding, **reading
            )
        rows = _of_table(columns, choices, None if by is None else columns.asked(by), notes)
    if not any(rows.texts):
        raise PolarityError(f"{rows.name} has no texts")
    if isinstance(source, str | os.PathLike) and source != "-":
        rows = replace(rows, source=catalogue_name(source) or os.fspath(source))
    return _with_sheets(rows, sheets, choices) if sheets else rows


def _columns(frame: pd.DataFrame, name: str) -> Columns:
    """A sheet's own columns get their names back, however they were typed again."""
    plain = {column: "_".join(names.words(str(column))) for column in frame.columns}
    own = (PURPOSE, ROW, SOURCE, "text", "label") if PURPOSE in plain.values() else ()
    return Columns(frame.rename(columns={c: p for c, p in plain.items() if p in own}), name)


def _of_dataset(data: Dataset, choices: Choices) -> Rows:
    hidden = choices.label_column == _NO_LABELS
    labels = [None if hidden or is_missing(y) or y == "" else y for y in data.labels.tolist()]
    return Rows(
        data.name,
        [text.strip() for text in data.texts],
        np.array(labels, object),
        np.ones(len(data), bool),
        Columns(pd.DataFrame(data.columns, dtype=object), data.name),
        data.dates,
        data.other_dates,
        data.language,
        [note for note in data.notes if not hidden or note in data.left_out],
    )


def _of_table(columns: Columns, choices: Choices, by: str | None, notes: list[str]) -> Rows:
    asked = choices.label_column
    hidden = asked == _NO_LABELS and asked not in columns
    label = None if asked is None or hidden else columns.asked(asked)
    date = None if choices.date_column is None else columns.asked(choices.date_column)
    taken = [label, date, by, PURPOSE, ROW, SOURCE]
    named = as_list(choices.text_column)
    if by is not None and _is_text(columns, by, named, taken):
        raise PolarityError(
            f"{columns.source}: {by!r} holds the texts, so it cannot be the groups too. Give --by "
            "another column, or name the texts with --text-column"
        )
    text = columns.text_columns(named, taken)
    texts = [each.strip() for each in columns.texts(*text)]
    labels = np.full(len(texts), None)
    if label:
        labels, about = _labels(columns, label, text[-1], choices)
    elif hidden:
        about = []
    else:
        label, labels, about = _found_labels(columns, [*text, *taken], choices, labels)
    every = list(range(len(texts)))
    date, dates, problems = from_table.find_dates(
        columns, date, [*text, label, by, ROW], every, choices.date_order
    )
    used = [describe_texts(text), *[f"labels from {label!r}"] * bool(label)]
    used += [f"dates from {date!r}"] * bool(dates)
    purposes = map(tidy, columns.cells(PURPOSE)) if PURPOSE in columns else None
    return Rows(
        columns.source,
        texts,
        labels,
        np.ones(len(texts), bool)
        if purposes is None
        else np.array([p == ESTIMATING for p in purposes]),
        columns,
        dates.days if dates else None,
        dates.other if dates else None,
        notes=[
            f"read {len(texts):,} rows of {columns.source}: {', '.join(used)}",
            *notes,
            *about,
            *problems,
        ],
    )


def _is_text(columns: Columns, by: str, named: list[str], taken: list[str | None]) -> bool:
    """Whether this column would be read as the texts, if it were not asked for as the groups."""
    try:
        return columns.text_columns(named, set(taken) - {by})[-1] == by
    except PolarityError:
        return False


def _labels(
    columns: Columns, label: str, text: str, choices: Choices
) -> tuple[np.ndarray, list[str]]:
    cells, top = from_table.read_labels(columns, label, text)
    rows = np.array([row for row, cell in enumerate(cells) if cell is not None], np.intp)
    labels = np.full(len(cells), None)
    if not len(rows):
        return labels, [f"the column {label!r} has no labels yet"]
    given = from_table.as_array([cells[row] for row in rows.tolist()])
    data = Dataset(columns.source, [""] * len(rows), given, columns={ROW: rows})
    data = from_table.classified(data, label, top, choices)
    labels[data.columns[ROW]] = data.labels.tolist()
    return labels, [note.replace("left out", "took as unlabelled") for note in data.notes]


def _found_labels(
    columns: Columns, taken: list[str | None], choices: Choices, none: np.ndarray
) -> tuple[str | None, np.ndarray, list[str]]:
    """Labels that the user did not name must plainly be people's verdicts."""
    if {"label", "score", "evidence"} <= set(columns):
        taken = [*taken, "label"]  # `polarity predict` wrote these.
    kinds = names.LABEL | names.STARS | names.VERDICT
    predicted = [name for name in columns if name.startswith(("predicted", "probability"))]
    unlikely = [
        name for name in columns if not names.mentions(name, kinds) or _is_tally(columns, name)
    ]
    if set(columns) <= {*taken, *unlikely, *predicted}:
        return None, none, []
    try:
        label = columns.label(
            [*taken, *unlikely, *predicted], prefer_stars=choices.stars is not None
        )
        labels, notes = _labels(columns, label, next(filter(None, taken)), choices)
    except PolarityError as error:
        return None, none, [f"used no labels: {error}"]
    is_polar = polarities(list(set(labels) - {None})) is not None
    return (label, labels, notes) if is_polar else (None, none, [])


def _is_tally(columns: Columns, name: str) -> bool:
    """A column called score may as well hold votes, or some model's output."""
    values = map(number, set(columns.cells(name))) if "score" in names.words(name) else ()
    return any(value is not None and value not in range(11) for value in values)


def _origin(source: Any, columns: Columns) -> Path | str | None:
    """The file or corpus that a sheet was drawn from. None for any other table."""
    named = set(columns.cells(SOURCE)) - {""} if {PURPOSE, SOURCE} <= set(columns) else set()
    if not named or not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).parent / (name := min(named))
    if len(named) == 1 and path.exists() and not path.samefile(source):
        return path
    if len(named) == 1 and name in CATALOGUE:
        return name
    raise PolarityError(
        f"{source} is a sample of {name}, which is not there now; name that file, and give this "
        "one to --labels"
    )


def _with_sheets(rows: Rows, sheets: list[Any], choices: Choices) -> Rows:
    """The sheets' labels take the place of the rows' own."""
    labels, at_random = np.full(len(rows.texts), None), np.zeros(len(rows.texts), bool)
    notes = list(rows.notes)
    for source in sheets:
        frame, name, _ = read_table(source, [], None, None, labelled=True)
        columns = _columns(frame, name)
        reading = Choices(
            "text" if SOURCE in columns else None, scale=choices.scale, cuts=choices.cuts
        )
        reading = replace(reading, label_column="label" if "label" in columns else None)
        own = _of_table(columns, reading, None, []).by_sign()
        places = _places(own, rows)[own.labelled]
        if not len(places):
            raise PolarityError(f"{name} has no labels yet; fill in its column label")
        labels[places] = own.labels[own.labelled]
        at_random[places] |= own.at_random[own.labelled]
        notes.append(f"{len(places):,} labels from {name}, in place of any in {rows.name}")
    return replace(rows, labels=labels, at_random=at_random, notes=notes)


def _places(sheet: Rows, rows: Rows) -> np.ndarray:
    """Where each row of a sheet is among the rows: at its number, or else wherever its text is."""
    numbers = sheet.columns.cells(ROW) if ROW in sheet.columns else [""] * len(sheet.texts)
    by_text: dict[str, int] = {}
    places = []
    for cell, text, labelled in zip(numbers, sheet.texts, sheet.labelled, strict=True):
        at, key = int(number(cell) or 0) - 1, _letters(text)
        if labelled and not (0 <= at < len(rows.texts) and _letters(rows.texts[at]) == key):
            by_text = by_text or {_letters(each): row for row, each in enumerate(rows.texts)}
            if key not in by_text:
                raise PolarityError(f"{rows.name} lacks this text of {sheet.name}: {text[:60]!r}")
            at = by_text[key]
        places.append(at)
    return np.array(places, np.intp)


def _letters(text: str) -> str:
    """What is left of a text's start when a spreadsheet has changed its spaces and marks."""
    start = unicodedata.normalize("NFD", _ESCAPE.sub("", text[:2000]))
    return "".join(filter(str.isalpha, start))[:200] or text
