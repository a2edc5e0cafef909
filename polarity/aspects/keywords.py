"""Users' own aspects, each with its keywords."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from polarity.data.cleaning import tidy
from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.formats.delimited import Dialect, best_reading, sample_grid, split_rows
from polarity.tabular.layout import Grid, named_header, title_rows
from polarity.tabular.opening import lines_of
from polarity.utils.decoding import read_text

MAX_KEYWORD_BYTES = 1_000_000
SEPARATOR = re.compile(r"[\t,;|]")

_AFTER_NAME = ":=\t,;|"
_ASPECT = names.of_role("aspect") | names.of_role("name")
_KEYWORD, _HEADING = names.of_role("keyword"), names.of_role("heading")


class _Reading(NamedTuple):
    dialect: Dialect
    header: int | None = None
    #: Whether it finds a header, and how many rows it splits.
    rank: tuple[bool, int] = (False, 0)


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


def _json_rows(text: str) -> Grid:
    try:
        listed = json.loads(text).items()
        return [[name, k if isinstance(k, str) else ",".join(k)] for name, k in listed]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise PolarityError(f"it is not a JSON object of keyword lists: {error}") from None


def _table_rows(text: str) -> Grid:
    lines = ["\n" if _is_comment(line) else line for line in lines_of([text])]
    table = best_reading(lines, lambda dialect: _reading(lines, dialect)) or _Reading(Dialect(","))
    rows = [row for _, row in split_rows(lines, table.dialect)]
    if table.header is not None:
        rows = _named_cells(rows[table.header], rows[table.header + 1 :])
    # People who type a list mix their separators.
    others = _AFTER_NAME.replace(table.dialect.delimiter, "")
    rows = [_name_first(row or [""], others) for row in rows]
    return rows if table.header is not None else _below_any_heading(rows)


def _is_comment(line: str) -> bool:
    """`#,aspect,keywords` is none: it is the header of numbered rows."""
    is_header = SEPARATOR.match(line, 1) and _names_keywords(line)
    return line.startswith(("#", "sep=", "```")) and not is_header


def _reading(lines: list[str], dialect: Dialect) -> _Reading:
    dialect = dialect._replace(skipinitialspace=True)
    grid = sample_grid(lines, dialect)
    header = named_header(grid, _names_aspects, _names_keywords)
    return _Reading(dialect, header, (header is not None, sum(len(row) > 1 for row in grid)))


def _names_aspects(cell: str) -> bool:
    return names.is_named(cell, _ASPECT)


def _names_keywords(cell: str) -> bool:
    """As `keywords`, `search terms` and `word2` do."""
    return not re.search("[:=].", cell) and names.mentions(cell.rstrip("0123456789"), _KEYWORD)


def _named_cells(header: list[str], rows: Grid) -> list[list[str]]:
    """The rows with the aspect first, and without the other named columns."""
    aspect = next(i for i, name in enumerate(header) if _names_aspects(name))
    named = [i for i, name in enumerate(header) if name.strip()]
    others = {i for i in named if not _names_keywords(header[i])}.union(range(named[0]))
    return [
        [*row[aspect : aspect + 1], *(cell for i, cell in enumerate(row) if i not in others)]
        for row in rows
        if row != header
    ]


def _below_any_heading(rows: Grid) -> Grid:
    """`aspect: keywords` is a heading, and `contract: name, terms` is an aspect."""
    heading = named_header([row[:2] for row in rows], _names_aspects, _names_keywords)
    if heading is not None and _names_aspects(rows[heading][0]):
        return rows[heading + 1 :]
    rows = [row for row in rows if not names.is_named(row[0], _HEADING)]
    above = [_bare(row[0]) for row in rows[: title_rows(rows)]]
    title = next(filter(None, above), None)
    if title and not above[-1]:  # Only a blank row sets a title apart from a first aspect.
        raise PolarityError(
            f"{title!r:.60} may be a title or an aspect; "
            "put # before a title, or give the aspect a keyword"
        )
    return rows


def _name_first(cells: Sequence[str], separators: str) -> list[str]:
    """Cut the name from any keywords that share its cell."""
    return [*re.split(f"[{separators}]", cells[0], maxsplit=1), *cells[1:]]


def _bare(cell: str) -> str:
    return " ".join(cell.strip().strip('"').split())
