"""Finding every detail of a text, and writing its kind in its place."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from polarity.languages import Language
from polarity.text.personal.patterns import find_patterns
from polarity.text.personal.people import find_people
from polarity.utils.mending import mended

_WRITTEN_BREAK = re.compile(r"\\[rn]|<br\s?/?>", re.IGNORECASE)
_APOSTROPHE = re.compile("[’‘ʼ´`]")


class Detail(NamedTuple):
    """`text[start:end]` is of this `kind`: email, link, number, address or name."""

    start: int
    end: int
    kind: str


def masked(text: str, language: Language) -> str:
    """The text with "[email]", "[name]" and so on in place of its personal details.

    Give it a whole text, and shorten that afterwards: half a detail is not recognised.
    """
    [text] = mended([text], language.edition)
    return mask(text, find_details(text, language))


def find_details(text: str, language: Language) -> list[Detail]:
    """The details from left to right. They do not overlap."""
    # Each replacement keeps the length, so that positions hold for the text as it was given.
    text = _WRITTEN_BREAK.sub(lambda match: "\n".ljust(len(match[0])), text)
    text = _APOSTROPHE.sub("'", text)
    details = [Detail(*span) for span in find_patterns(text, language)]

    parts, position = [], 0
    for start, end, _ in details:
        parts += [text[position:start], "|" * (end - start)]
        position = end
    rest = "".join(parts) + text[position:]

    details += [Detail(start, end, "name") for start, end in find_people(rest, language)]
    return sorted(details)


def mask(text: str, details: Iterable[Detail], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with its details masked, also those that are only partly in it."""
    if end is None:
        end = len(text)

    parts, position = [], start
    for detail in details:
        if detail.start < end and detail.end > start:
            parts += [text[position : detail.start], f"[{detail.kind}]"]
            position = detail.end
    return "".join(parts) + text[position:end]
