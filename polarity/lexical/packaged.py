"""The word lists that arrive with `pip install`. Only their data files are read."""

from functools import cache
from pathlib import Path

from polarity.languages import EDITION, ENGLISH
from polarity.lexical.lexicon import Lexicon
from polarity.text.kernels.table import tokens_of
from polarity.utils.files import package_file


@cache
def afinn() -> Lexicon:
    """AFINN-en-165 with its emoticons."""
    entries = emoticons() | _afinn_file("AFINN-en-165")
    return Lexicon(entries, "the AFINN-en-165 lexicon (Nielsen 2011)", ENGLISH)


def emoticons() -> dict[str, float]:
    return whole_tokens(_afinn_file("AFINN-emoticon-8"))


@cache
def afinn_111() -> Lexicon:
    return Lexicon(_afinn_file("AFINN-111"), "the AFINN-111 lexicon (Nielsen 2011)", ENGLISH)


@cache
def vader() -> Lexicon:
    entries = whole_tokens(two_columns(package_file("vaderSentiment", "vader_lexicon.txt")))
    return Lexicon(entries, "the VADER lexicon (Hutto and Gilbert 2014)", ENGLISH)


def two_columns(path: Path) -> dict[str, float]:
    """The entries of a trusted, tab-separated file."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: float(row[1]) for row in rows if len(row) > 1}


def whole_tokens(entries: dict[str, float]) -> dict[str, float]:
    """Drop the faces that the tokenizer splits, such as `8)` and `):`, which prose is full of."""
    kept = {}
    for word, value in entries.items():
        if word[:3].isalpha() or len(tokens_of(word, EDITION)) == 1:
            kept[word] = value
    return kept


def _afinn_file(name: str) -> dict[str, float]:
    return two_columns(package_file("afinn", "data", f"{name}.txt"))
