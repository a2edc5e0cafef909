"""Users' own aspects, each with its keywords."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from polarity.data.cleaning import tidy
from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.formats.delimited import SEPARATORS, Dialect, split_rows
from polarity.tabular.opening import lines_of
from polarity.utils.decoding import read_text

MAX_KEYWORD_BYTES = 1_000_000
SEPARATOR = re.compile(r"[\t,;|]")

_AFTER_NAME = ":=\t,;|"
# `#,aspect,keywords` is no comment, but the header of numbered rows.
_COMMENT = re.compile(r"#(?![\t,;|]\w)|sep=|```")
_ASPECT = names.of_role("aspect") | names.of_role("name")
_KEYWORD, _HEADING = names.of_role("keyword"), names.of_role("heading")


def parse_keywords(lines: Iterable[str]) -> dict[str, list[str]]:
    """Read `food: pizza, pasta` or `food=pizza,pasta`. An aspect's name is one of its keywords."""
    return _aspects(_name_first([line], _AFTER_NAME) for line in lines)


def read_keywords(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """A line for each aspect, as `parse_keywords` takes; a table; or a JSON object of lists."""
    if Path(path).stat().st_size > MAX_KEYWORD_BYTES:
        raise PolarityError(f"{path} is larger than {MAX_KEYWORD_BYTES // 10**6} MB")
    text = read_text(path)
    is_json = text.lstrip().startswith("{") or Path(path).suffix.lower() == ".json"
    try:
        aspects = _aspects(_json_rows(text) if is_json else _table_rows(text))
    except PolarityError as error:
        raise PolarityError(f"cannot read {path}: {error}") from None
    if not aspects:
        raise PolarityError(f"{path} names no aspect; write lines such as food: pizza, pasta")
    return aspects


def _aspects(rows: Iterable[Sequence[str]]) -> dict[str, list[str]]:
    """Each row is a name, then cells that may each list several keywords."""
    aspects: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for name, *cells in rows:
        listed = (word for cell in cells for word in SEPARATOR.split(cell.replace("\n", ",")))
        keywords = list(filter(None, map(_bare, listed)))
        if name := _bare(name):
            name = spellings.setdefault(tidy(name), name)
            aspects.setdefault(name, [name]).extend(keywords)
        elif keywords:
            raise PolarityError(
                f"the keywords {', '.join(keywords)!r:.60} have no aspect; write food: pizza, pasta"
            )
    return {name: list(dict.fromkeys(keywords)) for name, keywords in aspects.items()}


def _json_rows(text: str) -> list[list[str]]:
    try:
        listed = json.loads(text).items()
        return [[name, k if isinstance(k, str) else ",".join(k)] for name, k in listed]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise PolarityError(f"it is not a JSON object of keyword lists: {error}") from None


def _table_rows(text: str) -> list[list[str]]:
    lines = ["\n" if _COMMENT.match(line) else line for line in lines_of([text])]
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines]
    separator = max(SEPARATORS, key=lambda mark: sum(mark in line for line in unquoted))
    # People who type a list mix their separators.
    others = _AFTER_NAME.replace(separator, "")

    rows: list[list[str]] = []
    header: list[str] = []
    has_keywords, last_line = False, 0
    for number, cells in split_rows(lines, Dialect(separator, skipinitialspace=True)):
        if _is_header(cells) and not header and not has_keywords:
            header, rows = cells, []  # The lines above it are a title.
            continue

        row = _name_first(_aspect_first(cells, header), others)
        if _is_header(cells) or _is_header(row[:2]) or names.is_named(row[0], _HEADING):
            raise PolarityError(
                f"line {number:,} looks like a header; put # before it, or make it the first row "
                "of a table whose columns are called aspect and keywords"
            )
        if not has_keywords and any(map(_bare, row[1:])):
            has_keywords = True
            if rows and not header and last_line < number - 1:
                raise PolarityError(
                    f"line {last_line:,}, {rows[-1][0].strip()!r:.60}, may be a title or an "
                    "aspect; put # before a title, or give the aspect a keyword"
                )
        if any(map(_bare, row)):
            rows.append(row)
            last_line = number
    return rows


def _is_header(cells: list[str]) -> bool:
    return any(map(_names_aspects, cells)) and any(map(_names_keywords, cells))


def _aspect_first(cells: list[str], header: list[str]) -> list[str]:
    """The aspect, and then the keywords, which may run on into columns without a name."""
    aspect: list[str] = []
    keywords = []
    for name, cell in zip_longest(header, cells, fillvalue=""):
        if _names_aspects(name) and not aspect:
            aspect = [cell]
        elif _names_keywords(name) or (not name and (aspect or not header)):
            keywords.append(cell)
    return aspect + keywords


def _names_aspects(cell: str) -> bool:
    return names.is_named(cell, _ASPECT)


def _names_keywords(cell: str) -> bool:
    """As `keywords`, `search terms` and `word2` do."""
    return not re.search("[:=].", cell) and names.mentions(cell.rstrip("0123456789"), _KEYWORD)


def _name_first(cells: Sequence[str], separators: str) -> list[str]:
    """Cut the name from any keywords that share its cell."""
    return [*re.split(f"[{separators}]", "".join(cells[:1]), maxsplit=1), *cells[1:]]


def _bare(cell: str) -> str:
    return " ".join(cell.strip().strip("\"'").split())
