"""Which columns hold the texts, the labels and the dates."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polarity.errors import PolarityError, unknown
from polarity.labels import number, strength
from polarity.tabular import names
from polarity.tabular.cells import cell_text, only_item
from polarity.tabular.dates import looks_like_date
from polarity.tabular.layout import holds_classes, holds_values
from polarity.utils import limits

_SAMPLE_ROWS = 1_000
_LISTED_IDS = re.compile(r"\d\d?(, ?\d\d?){2,}")
#: One column or several, each by its name or its number from 1.
Asked = str | int | Sequence[str | int] | None


def as_list(asked: Asked) -> list[str]:
    if asked is None:
        return []
    return [str(asked)] if isinstance(asked, str | int) else list(map(str, asked))


def describe_texts(columns: list[str]) -> str:
    joined = ", joined" * (len(columns) > 1)
    return f"text from {' and '.join(map(repr, columns))}{joined}"


class Columns:
    """A frame's columns by name. Fields of nested records count too, as `review.text`."""

    def __init__(self, frame: pd.DataFrame, source: str) -> None:
        self.source = source
        self._series: dict[str, pd.Series] = {}
        for position, name in enumerate(names.distinct_names(map(str, frame.columns))):
            self._add(name, frame.iloc[:, position])
        self._samples: dict[str, list[str]] = {}
        self._filled: dict[str, int] = {}

    def _add(self, name: str, series: pd.Series) -> None:
        first = series.dropna().head(_SAMPLE_ROWS).tolist() if series.dtype.kind == "O" else []
        if not first or not all(isinstance(cell, dict) for cell in first):
            self._series[name] = series
            return
        cells = [cell if isinstance(cell, dict) else {} for cell in series.tolist()]
        for key in dict.fromkeys(key for cell in first for key in cell):
            if len(self._series) < limits.COLUMNS:
                self._add(f"{name}.{key}", pd.Series([c.get(key) for c in cells], dtype=object))

    def __contains__(self, name: str) -> bool:
        return name in self._series

    def __iter__(self) -> Iterator[str]:
        return iter(self._series)

    def values(self, name: str) -> list[Any]:
        return self._series[name].tolist()

    def array(self, name: str) -> np.ndarray:
        return self._series[name].to_numpy(object)

    def cells(self, name: str) -> list[str]:
        return [cell if type(cell) is str else cell_text(cell) for cell in self.values(name)]

    def texts(self, *names: str) -> list[str]:
        """The texts of one column, or those of several with a line break between them."""
        columns = list(map(self.cells, names))
        rows = zip(*columns, strict=True)
        texts = (
            columns[0]
            if len(names) == 1
            else ["\n".join(filter(None, map(str.strip, r))) for r in rows]
        )
        if (longest := max(map(len, texts), default=0)) > limits.TEXT_CHARACTERS:
            raise PolarityError(
                f"{self.source} has a text of {longest:,} characters, "
                f"past the limit of {limits.TEXT_CHARACTERS:,}"
            )
        return texts

    def asked(self, wanted: str | int) -> str:
        """The column that the user means, by its name in any case or its number from 1."""
        wanted = str(wanted)
        by_name = {str(position): name for position, name in enumerate(self._series, 1)}
        by_name |= {name.strip().casefold(): name for name in self._series}
        found = wanted if wanted in self else by_name.get(wanted.strip().casefold())
        if found is None:
            raise PolarityError(f"{self.source}: {unknown('column', wanted, self._series)}")
        return found

    def text_columns(self, asked: list[str], taken: Iterable[str | None] = ()) -> list[str]:
        """Those that the user named, or else the column of texts and any of their titles."""
        if asked:
            return list(dict.fromkeys(map(self.asked, asked)))
        titles = [name for name in self._free(taken) if self._holds_titles(name)]
        try:
            body = self.text([*taken, *titles])
        except PolarityError:
            return [self.text(taken)]
        if titles and (not self._sample(body) or self._is_values(body) or self._words(body) < 2):
            return [self.text(taken)]
        return [*titles[:1], body]

    def split(self) -> str | None:
        """The column that puts each row in the training, dev or test set."""
        for name in self._series:
            if names.mentions(name, names.SPLIT) and (cells := self._sample(name)):
                known = [cell for cell in cells if cell.casefold() in names.SPLITS]
                if 2 * len(known) > len(cells):
                    return name
        return None

    def text(self, taken: Iterable[str | None] = ()) -> str:
        free = self._free(taken)
        if len(free) == 1:
            return free[0]
        free_text = [name for name in free if self._sample(name) and not self._is_values(name)]
        wordy = sorted((n for n in free_text if self._words(n) >= 2), key=self._words, reverse=True)
        exact = [name for name in free if names.is_named(_unnumbered(name), names.TEXT)]
        related = [name for name in wordy if names.mentions(name, names.TEXT)]
        plain = [name for name in exact if names.words(_unnumbered(name)) == ["text"]]
        if named := [name for name in exact if name in free_text] or plain:
            # "message" does not settle it beside a longer "customer review".
            longer = related[:1] if not plain and related and related[0] not in named else []
            return self._one(named + longer, "text")
        if len(wordy) > 1 and self._words(wordy[0]) >= 3 * self._words(wordy[1]):
            return wordy[0]
        rest = [name for name in free_text if not names.mentions(name, names.ID | names.LABEL)]
        return self._one(related or wordy or exact or rest, "text")

    def label(self, taken: Iterable[str | None], prefer_stars: bool) -> str:
        free = self._free(taken)
        exact = [name for name in free if names.is_named(_unnumbered(name), names.LABEL)]
        filled = [name for name in self._series if self._sample(name) and name in free]
        others = [name for name in filled if not self._is_id(name) and not self._is_dated(name)]
        few = [name for name in others if self._has_few_values(name)]
        rated = [name for name in others if names.is_named(name, names.STARS)] or [
            name for name in few if names.mentions(name, names.STARS)
        ]
        polar = [name for name in others if self._is_polar(name)]
        if not set(polar) & set(few):  # A sparse column can cast doubt, but cannot win alone.
            polar = []
        mentioning = [name for name in few if names.mentions(name, names.LABEL)]
        # A "class" of garment or seat is no label, if another column could be.
        doubtful = [
            name
            for name in mentioning
            if not self._is_polar(name)
            and (name not in exact or names.is_named(name, names.CLASS_ID))
        ]
        rated_or_judged = rated + [name for name in few if names.mentions(name, names.VERDICT)]
        exact = [name for name in exact if name not in doubtful]
        tiers = (
            rated if prefer_stars else [],
            [name for name in exact if name in filled] or exact,
            [name for name in mentioning if name not in doubtful],
            list(dict.fromkeys(rated_or_judged + doubtful)),
            polar + [n for n in few if names.is_named(n, names.CATEGORY) and n not in polar],
            others if len(others) == 1 else [n for n in few if holds_classes(self._sample(n))],
            # These are refused later, as having several labels a row.
            [name for name in others if any(map(_LISTED_IDS.fullmatch, self._sample(name)))],
        )
        return self._one(next(filter(None, tiers), []), "label")

    def dates(self, taken: Iterable[str | None]) -> list[str]:
        """The columns that may hold each row's date."""
        free = [name for name in self._free(taken) if self._sample(name)]
        plain = [name for name in free if names.is_named(name, names.MAIN_DATE)]
        return plain or [n for n in free if self._is_dated(n) or names.mentions(n, names.DATE)]

    def _one(self, candidates: list[str], role: str) -> str:
        if len(candidates) == 1:
            return candidates[0]
        shown = ", ".join(
            f"{name!r} ({next(iter(self._sample(name)), '')[:30]!r})"
            for name in (candidates or list(self._series))[:20]
        )
        problem = "several columns that could be" if candidates else "no column that looks like"
        can_use_emoticons = role == "label" and not candidates
        way_out = ", or take labels from --emoticons" if can_use_emoticons else ""
        raise PolarityError(
            f"{self.source} has {problem} the {role}{':' if candidates else ' among'} {shown}. "
            f"Name one with --{role}-column{way_out}"
        )

    def _free(self, taken: Iterable[str | None]) -> list[str]:
        taken = set(taken)
        return [name for name in self._series if name not in taken]

    def _sample(self, name: str) -> list[str]:
        """Filled cells from all over the column, since files are often sorted by label."""
        if name not in self._samples:
            series = self._series[name].dropna()
            series = series[series != ""] if series.dtype == object else series
            self._filled[name] = len(series)
            if len(series) > _SAMPLE_ROWS:
                series = series.sample(_SAMPLE_ROWS, random_state=0)
            cells = (cell_text(cell)[:2_000].strip() for cell in series.tolist())
            self._samples[name] = [cell for cell in cells if cell]
        return self._samples[name]

    def _words(self, name: str) -> float:
        cells = self._sample(name)
        return sum(len(cell.split()) for cell in cells) / len(cells)

    def _holds_titles(self, name: str) -> bool:
        """Of reviews, that is. The titles of products recur."""
        cells = self._sample(name) if names.is_named(name, names.TITLE) else []
        return 2 * len(set(cells)) > len(cells) and not self._is_values(name)

    def _is_values(self, name: str) -> bool:
        cells = self._sample(name)
        return holds_values(cells) or {cell[0] + cell[-1] for cell in cells} == {"[]"}

    def _is_dated(self, name: str) -> bool:
        cells = self._sample(name)[:100]
        return 2 * sum(map(looks_like_date, cells)) > len(cells)

    def _is_id(self, name: str) -> bool:
        if names.mentions(name, names.LABEL | names.STARS):
            return False
        counts = [number(cell) for cell in self._sample(name)]
        counting = len(counts) > 2 and counts == list(range(len(counts)))
        return counting or names.mentions(name, names.ID)

    def _has_few_values(self, name: str) -> bool:
        cells = self._sample(name)
        mostly_filled = bool(cells) and 2 * self._filled[name] >= max(self._filled.values())
        distinct = {cell.casefold() for cell in cells}
        return mostly_filled and len(distinct) <= 21 and max(map(len, distinct)) < 40

    def _is_polar(self, name: str) -> bool:
        cells = set(map(only_item, self._sample(name))) - {""}
        return 1 < len(cells) <= 21 and all(
            strength(cell) is not None or ((value := number(cell)) is not None and abs(value) <= 10)
            for cell in cells
        )


def _unnumbered(name: str) -> str:
    """A repeated name without the position that was added to tell it apart."""
    return name.rpartition(" (")[0] if name.endswith(")") and name[-2:-1].isdigit() else name
