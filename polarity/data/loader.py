"""The one loader: which columns of a user's table are its text, title, label and date.

Every command and every Python function reads tables through it, so they cannot disagree.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from polarity.data.classes import POSITION, classified, labelled_rows, read_labels
from polarity.data.cleaning import tidy
from polarity.data.dataset import Dataset
from polarity.data.date_columns import DateChoice, choose_dates, date_candidates, read_dates
from polarity.data.emoticons import label_by_emoticons
from polarity.data.label_columns import NOT_POLAR, choose_label
from polarity.data.options import Options
from polarity.data.profiles import Profile, profiles_of, shown, without
from polarity.data.scales import UnclearScale
from polarity.data.sources import Opened, open_table
from polarity.data.text_columns import choose_text, describe_texts, other_texts
from polarity.errors import PolarityError
from polarity.labels import polarities
from polarity.tabular import names
from polarity.tabular.cells import trimmed
from polarity.tabular.columns import Columns, as_list
from polarity.tabular.dates import parse_dates

#: As `label_column`, it asks for no labels.
NO_LABELS = "none"
#: How the notes start that name a column which was passed over.
PASSED_OVER = "did not use"
_MOST_NAMED = 5


class Table:
    """A table with its text chosen. The labels and dates are read when they are asked for.

    `reserved` are columns that the caller has another use for, such as the groups.
    """

    def __init__(self, opened: Opened, options: Options, reserved: list[str] | None = None) -> None:
        self.name, self.options = opened.name, options
        self.columns = Columns(opened.frame, opened.name)
        self._opened = opened
        self._profiles = {profile.name: profile for profile in profiles_of(self.columns)}
        self._hides_labels = options.label_column == NO_LABELS and NO_LABELS not in self.columns
        self._label = None if self._hides_labels else self._asked(options.label_column)
        self._date = self._asked(options.date_column)
        self._split = self._split_column()
        self._taken = [self._label, self._date, self._split, *(reserved or ())]
        #: Why each column that looks like labels was not used, once the labels have been read.
        self._unused: dict[str, str] = {}
        self._rows_with_a_label = 0

        asked = as_list(options.text_column)
        if asked:
            self.text_columns = list(dict.fromkeys(map(self.columns.asked, asked)))
        else:
            self.text_columns = [profile.name for profile in choose_text(self._free(), self.name)]
        if self._label in self.text_columns:
            raise PolarityError(f"the column {self._label!r} cannot be both the text and the label")
        self._taken += self.text_columns

    @classmethod
    def read(cls, source: Any, options: Options, labelled: bool = False) -> Table:
        """`labelled` says that the file must hold labels, which helps to tell its format."""
        opened = open_table(source, options.columns, options.sheet, options.encoding, labelled)
        if not len(opened.frame):
            raise PolarityError(f"{opened.name} has no rows")
        return cls(opened, options)

    @cached_property
    def texts(self) -> list[str]:
        """One for each row, which is empty where the row has none."""
        return list(map(trimmed, self.columns.texts(*self.text_columns)))

    @cached_property
    def dates(self) -> DateChoice:
        has_text = np.fromiter(map(bool, self.texts), bool, len(self.texts))
        if self._date is not None:
            return read_dates(self._profiles[self._date], has_text, self.options.date_order)
        return choose_dates(self._free(), has_text, self.options.date_order)

    def all_dates(self) -> list[np.ndarray]:
        """Every reading of every column that may date the texts, for a caller that must be safe."""
        readings = []
        for profile in date_candidates(self._free()):
            dates = parse_dates(self.columns.cells(profile.name))
            readings += [days for days in (dates.days, dates.other) if days is not None]
        return readings

    def labelled(self, polar_only: bool = False) -> Dataset | None:
        """The rows that have a text and a label, or None if no column holds labels.

        With `polar_only`, classes that say nothing of sentiment count only if the user named them.
        """
        if self._hides_labels:
            return None
        if self._label is not None:
            return self._classes(self._label)

        column, self._unused = choose_label(
            self._free(),
            self.texts,
            polar_only=polar_only,
            prefer_ratings=self.options.expects_ratings,
            other_texts=self._other_texts,
        )
        if column is None:
            return None
        try:
            data = self._classes(column.name)
            if polar_only and len(data) and polarities(data.classes) is None:
                raise PolarityError(NOT_POLAR)
        except PolarityError as error:
            if not polar_only or isinstance(error, UnclearScale) or self.options.expects_ratings:
                raise
            self._unused[column.name] = str(error)
            return None
        self._label = column.name
        self._taken.append(column.name)
        return data

    def description(self, labels: str | None = None, dated: bool = True) -> list[str]:
        """What was read, and then what was passed over. Every output shows it near its top."""
        used = [describe_texts(self.text_columns)]
        if labels or self._label:
            used.append(f"labels from {labels or repr(self._label)}")
        if dated and self.dates.column:
            used.append(f"dates from {self.dates.column!r}")
        return [
            f"read {self.columns.rows:,} rows of {self.name}: {', '.join(used)}",
            *self.passed_over(),
        ]

    def passed_over(self) -> list[str]:
        notes = []
        if self._other_texts and not self.options.text_column:
            listed = _listed([profile.name for profile in self._other_texts])
            notes.append(f"{PASSED_OVER} the texts in {listed} (see --text-column)")
        by_reason: dict[str, list[str]] = {}
        for name, reason in self._unused.items():
            by_reason.setdefault(reason, []).append(name)
        for reason, unused in by_reason.items():
            notes.append(
                f"{PASSED_OVER} {_listed(unused)} as labels: {reason} (see --label-column)"
            )
        return notes

    @property
    def format_notes(self) -> list[str]:
        return self._opened.notes

    def to_dataset(self) -> Dataset:
        """The labelled rows, with a note of every choice made and every row left out."""
        if self.options.emoticons:
            data, source, no_label = self._by_emoticons(), "emoticons", "no emoticon, or both kinds"
        else:
            data, source, no_label = self.required_labels(), None, "no label"

        rows = data.columns[POSITION]
        blank = self.texts.count("")
        missing = {no_label: len(self.texts) - blank - self._rows_with_a_label, "no text": blank}
        parts, about_parts = self._official_parts(rows)
        dates = self.dates.dates
        data = replace(
            data,
            dates=None if dates is None else dates.days[rows],
            other_dates=None if dates is None or dates.other is None else dates.other[rows],
            parts=parts,
            notes=(*self.description(source), *self.format_notes, *about_parts, *data.notes),
            date_problems=self.dates.problems,
            columns={name: self.columns.array(name)[rows] for name in self.columns},
        )
        if parts is not None:
            missing["no split"] = int(np.sum(parts == ""))
            data = data.take(parts != "")

        reasons = ", ".join(f"{count:,} with {why}" for why, count in missing.items() if count)
        if not len(data):
            raise PolarityError(f"{self.name} has no usable rows: {reasons}")
        if reasons:
            data = data.noting_left_out(f"left out {sum(missing.values()):,} rows: {reasons}")
        return data.noting(*self.dates.problems)

    def required_labels(self) -> Dataset:
        data = self.labelled()
        if data is not None:
            return data
        if self._hides_labels:
            raise PolarityError("this needs labels, so --label-column cannot be none")
        if self._unused:
            reasons = "; ".join(note for note in self.passed_over() if "as labels" in note)
            raise PolarityError(f"{self.name} has no column that is plainly the label: {reasons}")
        raise PolarityError(
            f"{self.name} has no column that looks like the label among "
            f"{shown(list(self._profiles.values()))}. Name one with --label-column, or take "
            "labels from --emoticons"
        )

    def _by_emoticons(self) -> Dataset:
        texts, labels = zip(*map(label_by_emoticons, self.texts), strict=True)
        data = labelled_rows(self.name, list(map(trimmed, texts)), list(labels))
        self._rows_with_a_label = len(data)
        return classified(data, "", None, self.options)

    def _classes(self, column: str) -> Dataset:
        parts = self._parts if self._opened.in_parts else None
        data, top = read_labels(self.columns, column, self.texts, parts)
        self._rows_with_a_label = len(data)
        return classified(data, column, top, self.options)

    def _asked(self, column: str | int | None) -> str | None:
        return None if column is None else self.columns.asked(column)

    def _free(self) -> list[Profile]:
        return without(list(self._profiles.values()), self._taken)

    @cached_property
    def _other_texts(self) -> list[Profile]:
        return other_texts(self._free(), [self._profiles[name] for name in self.text_columns])

    def _split_column(self) -> str | None:
        """The column that puts each row in the training, dev or test set."""
        for profile in without(list(self._profiles.values()), [self._label]):
            if profile.mentions(names.SPLIT):
                known = [cell for cell in profile.cells if cell.casefold() in names.SPLITS]
                if 2 * len(known) > len(profile.cells):
                    return profile.name
        return None

    @cached_property
    def _parts(self) -> np.ndarray | None:
        """Each row's part of the file's own split, which is empty where it has none."""
        if self._split is None:
            return None
        cells = self.columns.cells(self._split)
        meaning = {cell: names.SPLITS.get(tidy(cell), "") for cell in set(cells)}
        return np.array([meaning[cell] for cell in cells], "U5")

    def _official_parts(self, rows: np.ndarray) -> tuple[np.ndarray | None, list[str]]:
        """The parts of these rows, if they make a split, and a note."""
        if self._parts is None:
            return None, []
        parts = self._parts[rows]
        sizes = Counter(parts.tolist())
        if not sizes["train"] or not (sizes["test"] or sizes["dev"]):
            return None, []

        listed = ", ".join(f"{part} {sizes[part]:,}" for part in names.PARTS if sizes[part])
        note = f"split by {self._split!r}: {listed}"
        if sizes["test"]:
            return parts, [note]
        note += "; with no labelled test rows, the dev rows are tested"
        return np.where(parts == "dev", "test", parts), [note]


def _listed(columns: list[str]) -> str:
    listed = ", ".join(map(repr, columns[:_MOST_NAMED]))
    more = len(columns) - _MOST_NAMED
    return f"{listed} and {more:,} more" if more > 0 else listed
