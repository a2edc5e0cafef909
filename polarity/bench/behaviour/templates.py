"""A file of templates, and the tests that it spells out. docs/behaviour.md has the format."""

import math
import re
from itertools import product
from pathlib import Path
from typing import NamedTuple

from polarity.errors import PolarityError, unknown
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.utils.decoding import read_text

MAX_FILE_BYTES = 1_000_000
MAX_TESTS = 50_000
MAX_TEXT_CHARACTERS = 5_000

SAME = "same"
#: The signs of the answers that meet each expectation.
ALLOWED_SIGNS = {
    POSITIVE: {1},
    NEGATIVE: {-1},
    NEUTRAL: {0},
    "not positive": {-1, 0},
    "not negative": {0, 1},
}

_CHANGE = "=>"
_CAPABILITY = re.compile(r"\[([^\[\]]+)\]")
_WORD_LIST = re.compile(r"([\w-]+)\s*=(?!>)(.*)")
_SLOT = re.compile(r"\{([^{}]*)\}")


class Case(NamedTuple):
    """One test. If `expected` is SAME, `text` must get the answer that `original` gets."""

    capability: str
    expected: str
    text: str
    original: str | None = None


def read_cases(path: Path) -> list[Case]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise PolarityError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB")

    reader = _Reader()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            reader.read(line.strip())
        except PolarityError as error:
            raise PolarityError(f"{path}, line {number}: {error}") from None

    if not reader.cases:
        raise PolarityError(
            f"{path} has no template; write a line such as [Negation], and below it lines such "
            "as negative: The {room|meal} was not good"
        )
    return reader.cases


class _Reader:
    """What the lines so far have said."""

    def __init__(self) -> None:
        self.capability = ""
        self.word_lists: dict[str, list[str]] = {}
        self.cases: list[Case] = []

    def read(self, line: str) -> None:
        if not line or line.startswith("#"):
            return

        if heading := _CAPABILITY.fullmatch(line):
            self.capability = heading[1].strip()
        elif word_list := _WORD_LIST.fullmatch(line):
            self._define(word_list[1], word_list[2])
        elif ":" in line:
            expected, template = line.split(":", 1)
            self._add(" ".join(expected.lower().split()), template.strip())
        else:
            raise PolarityError(
                f"{line!r:.60} is none of [Capability], name = word | word, and expected: template"
            )

    def _define(self, name: str, choices: str) -> None:
        if not choices.strip():
            raise PolarityError(f"the list {name!r} is empty")
        if "{" in choices or "}" in choices:
            raise PolarityError(f"the list {name!r} has a brace; only templates have slots")
        self.word_lists[name.lower()] = _alternatives(choices)

    def _add(self, expected: str, template: str) -> None:
        if expected != SAME and expected not in ALLOWED_SIGNS:
            raise unknown("expectation", expected[:40], [*ALLOWED_SIGNS, SAME])
        if not self.capability:
            raise PolarityError("a line such as [Negation] must first name the capability")

        sides = template.split(_CHANGE)
        if expected == SAME and len(sides) != 2:
            raise PolarityError(f"{SAME} needs two texts, as in {SAME}: Good {_CHANGE} Goood")
        if expected != SAME and len(sides) != 1:
            raise PolarityError(f"{_CHANGE} belongs only in a line that starts with {SAME}:")

        slots = {}
        for side in sides:
            if re.search("[{}]", _SLOT.sub("", side)):
                raise PolarityError("a brace has no partner, or one slot is inside another")
            for slot in _SLOT.findall(side):
                slots[slot] = self._choices(slot)

        # Counting comes first, so that a huge product is refused before any of it is made.
        if len(self.cases) + math.prod(map(len, slots.values())) > MAX_TESTS:
            raise PolarityError(f"the templates make more than {MAX_TESTS:,} tests")

        for choices in product(*slots.values()):
            filling = dict(zip(slots, choices, strict=True))
            *original, text = (_filled(side, filling) for side in sides)
            self.cases.append(Case(self.capability, expected, text, *original))

    def _choices(self, slot: str) -> list[str]:
        if "|" in slot:
            return _alternatives(slot)
        name = slot.strip().lower()
        if name not in self.word_lists:
            raise unknown("list", slot[:40], self.word_lists)
        return self.word_lists[name]


def _alternatives(choices: str) -> list[str]:
    return [choice.strip() for choice in choices.split("|")]


def _filled(template: str, filling: dict[str, str]) -> str:
    # The parts alternate: plain text, then a slot.
    parts = _SLOT.split(template)
    parts[1::2] = [filling[slot] for slot in parts[1::2]]
    if sum(map(len, parts)) > MAX_TEXT_CHARACTERS:
        raise PolarityError(f"a text is longer than {MAX_TEXT_CHARACTERS:,} characters")

    text = " ".join("".join(parts).split())
    if not text:
        raise PolarityError("the template makes an empty text")
    return text
