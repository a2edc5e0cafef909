"""Sentences that users have labelled with aspects."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from polarity.aspects.keywords import SEPARATOR
from polarity.data.cleaning import tidy
from polarity.data.corpora.absa import (
    AspectCategory,
    AspectSentence,
    AspectTerm,
    load_absa,
    read_absa,
)
from polarity.errors import PolarityError
from polarity.labels import polarities, sign_name
from polarity.tabular import names

if TYPE_CHECKING:
    from polarity.data.loader import Table


_ROLES = ("aspect", "term", "polarity")
_MISSING = ("", "none", "null", "na", "n/a")
#: Among polarities, "-" is a class.
_NO_ASPECT = (*_MISSING, "-")
_CONFLICT = "conflict"


def read_labelled(source: str | os.PathLike[str]) -> list[AspectSentence]:
    """Read SemEval-2014 XML, the training part of "absa-restaurants", or a table.

    A table has a text column and an `aspect` or `term` column, and may have a `polarity` column.
    """
    if source == "absa-restaurants":
        return load_absa("train")
    if Path(source).suffix.lower() == ".xml":
        return read_absa(source)
    from polarity.data.loader import Table
    from polarity.data.options import Options
    from polarity.data.sources import open_table

    opened = open_table(source, labelled=True)
    frame = opened.frame
    found: dict[str, str] = {}
    for role in _ROLES:
        known = names.of_role(role)
        named = [name for name in map(str, frame.columns) if names.is_named(name, known)]
        if len(named) > 1:
            raise PolarityError(f"{source} has several {role} columns, {named}; rename all but one")
        if named:
            found[role] = named[0]
    if not found.keys() & {"aspect", "term"}:
        shown = ", ".join(map(repr, frame.columns[:20]))
        raise PolarityError(f"{source} needs a column named aspect or term, and has {shown}")
    return _sentences(Table(opened, Options(), list(found.values())), found)


def _sentences(table: "Table", found: dict[str, str]) -> list[AspectSentence]:
    """Rows with the same text are one sentence."""
    columns, texts = table.columns, table.texts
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
        side = sides.get(tidy(label), "")
        for name in map(str.strip, SEPARATOR.split(category)):
            if tidy(name) not in _NO_ASPECT:
                name = spellings.setdefault(tidy(name), name)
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
    classes = sorted({tidy(label) for label in labels} - {_CONFLICT, *_MISSING})
    places = polarities(classes) if classes else []
    if places is None:
        shown = ", ".join(classes[:8])
        raise PolarityError(f"{source}: the polarities must be degrees of polarity, not {shown}")
    return dict(zip(classes, map(sign_name, places), strict=True)) | {_CONFLICT: _CONFLICT}
