"""What users say about their own aspects: keywords, or labelled sentences."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from polarity.data import names
from polarity.data.absa import AspectCategory, AspectSentence, AspectTerm, load_absa, read_absa
from polarity.decoding import read_text
from polarity.errors import PolarityError
from polarity.labels import polarities, sign_name

if TYPE_CHECKING:
    from polarity.data.columns import Columns

MAX_KEYWORD_BYTES = 1_000_000

_ROLES = {
    "category": "aspect aspects category categories aspectcategory topic topics aspecto categoría "
    "аспект категория",
    "term": "term aspectterm target término термин",
    "polarity": "polarity sentiment label polaridad sentimiento тональность",
}
_NO_ASPECT = ("", "none", "null", "na", "n/a", "-")
_CONFLICT = "conflict"
_SEPARATOR = re.compile(r"[\t,;|]")
_KEYWORD_HEADER = re.compile(r"\W*(?:aspect|category|topic|name)s?\W+(?:key ?)?(?:word|term)", re.I)


def parse_keywords(lines: Iterable[str]) -> dict[str, list[str]]:
    """Read `food: pizza, pasta` or `food=pizza,pasta`, or the same as a table's row.

    An aspect's name is one of its keywords.
    """
    aspects: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for line in lines:
        name, *rest = re.split(r"[:=\t,;|]", line, maxsplit=1)
        keywords = [cell.strip(' "') for cell in _SEPARATOR.split("".join(rest))]
        if name := name.strip(' "'):
            name = spellings.setdefault(name.casefold(), name)
            aspects.setdefault(name, [name]).extend(filter(None, keywords))
        elif any(keywords):
            raise PolarityError(
                f"{line!r:.60} has keywords but no aspect; write food: pizza, pasta"
            )
    return {name: list(dict.fromkeys(keywords)) for name, keywords in aspects.items()}


def read_keywords(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """A line for each aspect, as `parse_keywords` takes, or a JSON object of lists."""
    if Path(path).stat().st_size > MAX_KEYWORD_BYTES:
        raise PolarityError(f"{path} is larger than {MAX_KEYWORD_BYTES // 10**6} MB")
    text = read_text(path)
    if text.lstrip().startswith("{"):
        try:
            listed = json.loads(text).items()
            lines = [f"{name}:{k if isinstance(k, str) else ','.join(k)}" for name, k in listed]
        except (ValueError, TypeError, RecursionError) as error:
            raise PolarityError(f"{path} is not a JSON object of keyword lists: {error}") from None
    else:
        lines = [line for line in text.splitlines() if not line.startswith(("#", "sep="))]
        headers = [at for at, line in enumerate(lines[:20]) if _KEYWORD_HEADER.match(line)]
        lines = lines[headers[0] + 1 :] if headers else lines
    if not (aspects := parse_keywords(lines)):
        raise PolarityError(f"{path} names no aspect; write lines such as food: pizza, pasta")
    return aspects


def read_labelled(source: str | os.PathLike[str]) -> list[AspectSentence]:
    """Read SemEval-2014 XML, the training part of "absa-restaurants", or a table.

    A table has a text column and an `aspect` or `term` column, and may have a `polarity` column.
    """
    if source == "absa-restaurants":
        return load_absa("train")
    if Path(source).suffix.lower() == ".xml":
        return read_absa(source)
    import pandas as pd

    from polarity.data.columns import Columns
    from polarity.data.tables import TableReader

    frame = pd.concat(TableReader(source, labelled=True, whole=True), ignore_index=True)
    found: dict[str, str] = {}
    for role, known in _ROLES.items():
        named = [str(c) for c in frame.columns if "".join(names.words(str(c))) in known.split()]
        if len(named) > 1:
            raise PolarityError(f"{source} has several {role} columns, {named}; rename all but one")
        found |= dict.fromkeys([role], named[0]) if named else {}
    if not found.keys() & {"category", "term"}:
        shown = ", ".join(map(repr, frame.columns[:20]))
        raise PolarityError(f"{source} needs a column named aspect or term, and has {shown}")
    return _sentences(Columns(frame, str(source)), found)


def _sentences(columns: "Columns", found: dict[str, str]) -> list[AspectSentence]:
    """Rows with the same text are one sentence."""
    texts = [text.strip() for text in columns.texts(columns.text(found.values()))]
    categories, terms, labels = (
        [cell.strip() for cell in columns.cells(found[role])]
        if role in found
        else [""] * len(texts)
        for role in _ROLES
    )
    sides = _sides(labels, columns.source)
    spellings: dict[str, str] = {}
    sentences: dict[str, tuple[dict[AspectTerm, None], dict[AspectCategory, None]]] = {}
    for text, category, term, label in zip(texts, categories, terms, labels, strict=True):
        if not text:
            continue
        its_terms, its_categories = sentences.setdefault(text, ({}, {}))
        side = sides.get(label.casefold(), "")
        for name in map(str.strip, _SEPARATOR.split(category)):
            if name.casefold() not in _NO_ASPECT:
                name = spellings.setdefault(name.casefold(), name)
                its_categories[AspectCategory(name, side)] = None
        if term.casefold() not in _NO_ASPECT:
            pattern = r"\s+".join(map(re.escape, term.split()))
            at = re.search(rf"\b{pattern}\b", text, re.I) or re.search(pattern, text, re.I)
            if at is None:
                problem = f"the term {term!r:.40} is not in its text, {text!r:.60}"
                raise PolarityError(f"{columns.source}: {problem}")
            its_terms[AspectTerm(at[0], *at.span(), side)] = None
    return [AspectSentence(text, tuple(t), tuple(c)) for text, (t, c) in sentences.items()]


def _sides(labels: list[str], source: str) -> dict[str, str]:
    classes = sorted({label.casefold() for label in labels} - {_CONFLICT, *_NO_ASPECT[:-1]})
    places = polarities(classes) if classes else []
    if places is None:
        shown = ", ".join(classes[:8])
        raise PolarityError(f"{source}: the polarities must be degrees of polarity, not {shown}")
    return dict(zip(classes, map(sign_name, places), strict=True)) | {_CONFLICT: _CONFLICT}
