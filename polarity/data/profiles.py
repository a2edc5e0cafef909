"""What a column's name and a sample of its cells say about it. No role is chosen here."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from polarity.data.cleaning import is_rating
from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.columns import Columns
from polarity.tabular.dates import looks_like_date
from polarity.tabular.layout import holds_values

# Chinese, Japanese and Thai have no spaces, and about two characters to a word.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_LINK = re.compile(r"(https?://|www\.)\S+|[^\s@]+@\S+")
_NESTING = re.compile(r"(?<=[^\s.])\.(?=[^\W\d]|_)")
_REPEATED = re.compile(r" \(\d+\)$")
_NO_NAME = re.compile(r"(column |v|x)?\d+", re.IGNORECASE)
_MOST_SHOWN, _MOST_CHOICES = 20, 50


class Profile:
    """One column, as evidence for a role."""

    def __init__(self, columns: Columns, name: str, own_name: str) -> None:
        self.columns = columns
        self.name = name
        #: A nested field goes by its last name, so `labels.isVerified` is no label.
        self.own_name = own_name

    def is_named(self, among: frozenset[str]) -> bool:
        return names.is_named(self.own_name, among)

    def mentions(self, among: frozenset[str]) -> bool:
        return names.mentions(self.own_name, among)

    @cached_property
    def name_words(self) -> list[str]:
        return names.words(self.own_name)

    @property
    def has_no_name(self) -> bool:
        return bool(_NO_NAME.fullmatch(self.name))

    @property
    def is_question(self) -> bool:
        return "?" in self.name

    @cached_property
    def is_aside(self) -> bool:
        """Whether its name puts it beside the text, as `user_name` and `reply.text` do."""
        if self.is_question or not self.name_words:
            return False
        if names.mentions(self.name, names.OTHER_VOICE):
            return True
        # A ticket's description is its text, and a product's is not.
        if self.name_words[-1] in names.DESCRIPTION:
            return self.recurs or names.mentions(self.name, names.DETAIL)
        return self.name_words[-1] in names.DETAIL

    @cached_property
    def _sample(self) -> tuple[dict[int, str], int]:
        return self.columns.sample(self.name)

    @property
    def rows(self) -> list[int]:
        """Where each of `cells` is."""
        return list(self._sample[0])

    @cached_property
    def cells(self) -> list[str]:
        return list(self._sample[0].values())

    @property
    def filled(self) -> int:
        """How many cells of the whole column are not empty."""
        return self._sample[1]

    @cached_property
    def distinct(self) -> set[str]:
        return {cell.casefold() for cell in self.cells}

    @property
    def recurs(self) -> bool:
        """Whether it repeats its values, as tick boxes and the names of products do."""
        return 2 * len(self.distinct) <= len(self.cells)

    @property
    def holds_choices(self) -> bool:
        """Whether its cells are picked from a short list."""
        return self.recurs and len(self.distinct) <= _MOST_CHOICES

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        joined = " ".join(self.cells)
        count = len(joined.split()) + len(_UNSPACED.findall(joined)) / 2
        return count / max(len(self.cells), 1)

    @cached_property
    def holds_words(self) -> bool:
        """As opposed to numbers, dates, labels, lists, links or nothing."""
        some = self.cells[:: len(self.cells) // 200 + 1]
        if not some or holds_values(some) or 2 * sum(map(is_rating, some)) > len(some):
            return False
        if all(cell[0] + cell[-1] in ("[]", "{}") for cell in self.cells):
            return False
        return not all(map(_LINK.fullmatch, self.cells))

    @cached_property
    def holds_dates(self) -> bool:
        cells = self.cells[:100]
        return 2 * sum(map(looks_like_date, cells)) > len(cells)


def profiles_of(columns: Columns) -> list[Profile]:
    paths = {name: _NESTING.split(_REPEATED.sub("", name)) for name in columns}
    uses = Counter(path[-1] for path in paths.values() if len(path) > 1)
    profiles = []
    for name, (*parents, last) in paths.items():
        # The last name says nothing in `rating.value`, or where every field has a `.label`.
        is_wrapper = last.casefold() == "value" or (last == "label" and uses[last] > 2)
        profiles.append(Profile(columns, name, parents[-1] if parents and is_wrapper else last))
    return profiles


def without(profiles: list[Profile], taken: Iterable[str | None]) -> list[Profile]:
    taken = set(taken)
    return [profile for profile in profiles if profile.name not in taken]


def shown(profiles: list[Profile]) -> str:
    """Each name, with a cell by which the user will know it."""
    parts = []
    for profile in profiles[:_MOST_SHOWN]:
        example = profile.cells[0] if profile.cells else ""
        parts.append(f"{profile.name!r} ({example[:30]!r})")
    return ", ".join(parts)


def several_fit(rivals: list[Profile], role: str, way_out: str = "") -> PolarityError:
    return PolarityError(
        f"{rivals[0].columns.source} has several columns that could be the {role}: "
        f"{shown(rivals)}. Name one with --{role}-column{way_out}"
    )
