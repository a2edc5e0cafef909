"""Formats of one text a line: fastText's `__label__x text`, `text@label`, and text alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.formats.delimited import NO_SEPARATOR, Dialect, split_rows
from polarity.tabular.layout import (
    SAMPLE_ROWS,
    holds_classes,
    holds_values,
    lone_header,
)

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s))?(?:\s+|$)")


def is_fasttext(sample: list[str]) -> bool:
    filled = [line for line in sample if line.strip()]
    found = [label for line in filled if (label := _FASTTEXT_LABEL.search(line))]
    # `__label__1,text` is a CSV whose labels keep fastText's prefix.
    return 2 * len(found) > len(filled) and not any("," in label[1] for label in found)


def fasttext_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        pieces = _FASTTEXT_LABEL.split(line.rstrip("\r\n"))
        # Several labels stay marked, so that they are refused where one is needed.
        yield [" __label__".join(pieces[1::2]), "".join(pieces[::2])]


def is_at_labelled(sample: list[str], labelled: bool) -> bool:
    filled = [line for line in sample if line.strip()]
    ends = [line.rpartition("@") for line in filled if "@" in line]
    labels = [label for _, _, label in ends]
    if 2 * len(ends) <= len(filled):
        return False
    if labelled:
        return holds_values(labels) or (holds_classes(labels) and len(ends) == len(filled))
    return holds_values(labels) and len(ends) >= max(2, 0.9 * len(filled))


def at_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    for number, line in enumerate(lines, 1):
        text, at, label = line.rstrip("\r\n").rpartition("@")
        if not at and label.strip():
            raise PolarityError(f"line {number:,} has no @label, unlike the others: {line[:60]!r}")
        yield [text, label]


def single_column(
    lines: Iterable[str], suffix: str, asked: Sequence[str], notes: list[str]
) -> tuple[str, Iterator[list[str]]]:
    """The column's name and its rows."""
    if suffix == ".csv":
        rows = (row or [""] for _, row in split_rows(lines, Dialect(NO_SEPARATOR)))
    else:
        rows = ([line.rstrip("\r\n")] for line in lines)
    sample = list(islice(rows, SAMPLE_ROWS))
    cells = [row[0] for row in sample]

    header = None
    if cells[0].strip() in asked:
        header = 0
    elif suffix in (".csv", ".tsv"):
        header = lone_header(cells)
    elif suffix != ".txt" and names.is_named(cells[0], names.TEXT):
        header = 0
    if header is None:
        return "text", chain(sample, rows)

    name = cells[header]
    if header or not (name.strip() in asked or names.is_named(name, names.TEXT)):
        notes.append(f"the header is {name!r}, on row {header + 1}")
    return name, chain(sample[header + 1 :], rows)
