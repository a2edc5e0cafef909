"""Weka's ARFF files."""

import re
from collections.abc import Iterator

from polarity.errors import PolarityError
from polarity.tabular.names import distinct_names

_VALUE = r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|"""
_ATTRIBUTE = re.compile(rf"@attribute\s+(?:{_VALUE}(\S+))", re.IGNORECASE)
_CELL = re.compile(rf"\s*(?:{_VALUE}([^,\t]*)) *(?:[,\t]|\s*(?:%.*)?$)")
_START = re.compile(r"(?:\s*%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(start: str) -> bool:
    return bool(_START.match(start))


def table(lines: Iterator[str]) -> tuple[Iterator[list[str]], list[str]]:
    """The rows, and the attributes' names. A missing value is empty."""
    numbered = ((n, text) for n, line in enumerate(lines, 1) if (text := line.strip()))
    names = []
    for _, line in numbered:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            names.append(_value(found))
    if not names:
        raise PolarityError("it declares no @attribute before @data")
    rows = (_row(*each, len(names)) for each in numbered if not each[1].startswith("%"))
    return rows, distinct_names(names)


def _row(number: int, line: str, width: int) -> list[str]:
    if line.startswith("{"):
        raise PolarityError(f"line {number:,} is sparse, which is for word counts and not texts")
    cells, at = [], 0
    while at < len(line) and (found := _CELL.match(line, at)):
        cells.append(_value(found))
        at = found.end()
    # A row may end with its weight, in braces.
    if len(cells) != width and not (len(cells) == width + 1 and cells[-1].startswith("{")):
        raise PolarityError(f"line {number:,} has {len(cells):,} values for {width:,} attributes")
    return cells[:width]


def _value(found: re.Match[str]) -> str:
    if found[3] is not None:
        return "" if found[3].strip() == "?" else found[3].strip()
    return re.sub(r"\\(.)", lambda pair: _ESCAPES.get(pair[1], pair[1]), found[1] or found[2] or "")
