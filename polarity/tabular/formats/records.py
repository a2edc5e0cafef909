"""Rows from JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from polarity.errors import PolarityError
from polarity.labels import strength
from polarity.tabular.archives import check_unpacked
from polarity.tabular.formats import annotations
from polarity.tabular.formats.annotations import Record
from polarity.tabular.formats.pages import unpaged
from polarity.utils import limits

LINES_SUFFIXES = (".jsonl", ".ndjson")
# A task that nobody has labelled lacks the fields that mark an annotation.
_SAMPLE_RECORDS = 200
_START = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\[|\{|"[^\n]*"\s*[,\]]))')
# Raw tabs and line breaks inside a string are common, and can mean only one thing.
_DECODER = json.JSONDecoder(strict=False)


def is_json(start: str, suffix: str) -> bool:
    return suffix in (".json", *LINES_SUFFIXES) or bool(_START.match(start))


def is_json_lines(start: str, suffix: str) -> bool:
    first, *rest = re.split(r"[\r\n]", start.strip(), maxsplit=1)
    try:
        value = _DECODER.decode(first)
    except ValueError, RecursionError:
        # A document spread over lines opens with a lone bracket; a broken line does not.
        return suffix in LINES_SUFFIXES and first.strip() != "{" and not first.startswith("[")
    return bool(rest) or (isinstance(value, dict) and (suffix in LINES_SUFFIXES or _is_row(value)))


def line_records(lines: Iterable[str], notes: list[str]) -> Iterator[Record]:
    values = (_parse(line, number) for number, line in enumerate(lines, 1) if not line.isspace())
    return _records(values, notes)


def document_records(blocks: Iterable[str], notes: list[str]) -> Iterator[Record]:
    pieces, size = [], 0
    for block in blocks:
        size += len(block)
        check_unpacked(size)
        pieces.append(block)
    return _records(_rows(_parse("".join(pieces), 1)), notes)


def _records(values: Iterable[Any], notes: list[str]) -> Iterator[Record]:
    records = map(_record, unpaged(values, notes))
    sample = list(islice(records, _SAMPLE_RECORDS))
    if any(map(annotations.is_annotation, sample)):
        return annotations.annotated_rows(chain(sample, records), notes)
    return chain(sample, records)


def _parse(text: str, line: int) -> Any:
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") <= limits.JSON_DEPTH or not _too_deep(value):
            return value
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        near = text[max(0, error.pos - 30) : error.pos + 30].strip()
        raise PolarityError(
            f"line {line:,} is not valid JSON: {error.msg}, near {near!r}"
        ) from None
    except ValueError:
        raise PolarityError(f"the JSON at line {line:,} has a number that is too long") from None
    except RecursionError:
        pass
    raise PolarityError(f"the JSON at line {line:,} nests past the limit of {limits.JSON_DEPTH}")


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def _record(value: Any) -> Record:
    if isinstance(value, list):
        return {f"column {position}": cell for position, cell in enumerate(value, 1)}
    if not isinstance(value, dict):
        return {"text": value}
    return annotations.task_row(value) if annotations.is_task(value) else value


def _is_row(value: Record) -> bool:
    return not any(isinstance(cell, dict | list) for cell in value.values())


def _rows(document: Any) -> list[Any]:
    """The rows of a list, of a list inside a wrapper, or of one of the layouts of pandas."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or not document:
        return [document]

    if _is_split_layout(document):
        columns = list(map(str, document["columns"]))
        return [dict(zip(columns, row, strict=True)) for row in document["data"]]

    tables = [key for key, value in document.items() if _is_list_of_objects(value)]
    if len(tables) > 1:
        # An API lists what went wrong beside its results.
        tables = [key for key in tables if key != "errors"]
    if len(tables) > 1:
        raise PolarityError(f"it holds several lists of rows, {tables}; save one on its own")
    if tables:
        return document[tables[0]]

    if all(isinstance(value, list) for value in document.values()):
        return _rows_of_lists(document)
    if all(isinstance(value, dict) for value in document.values()):
        return _rows_of_objects(document)
    return [document]


def _is_split_layout(document: Record) -> bool:
    """Whether it has the columns' names, and then each row as a list."""
    columns, rows = document.get("columns"), document.get("data")
    if not (isinstance(columns, list) and isinstance(rows, list)):
        return False
    return all(isinstance(row, list) and len(row) == len(columns) for row in rows)


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _rows_of_lists(lists: dict[str, list[Any]]) -> list[Record]:
    """From a list of texts for each class, or a list of cells for each column."""
    if all(strength(key) is not None for key in lists):
        return [{"text": text, "label": label} for label, texts in lists.items() for text in texts]
    if len(set(map(len, lists.values()))) > 1:
        raise PolarityError(f"its lists {list(lists)[:10]} differ in length")
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _rows_of_objects(objects: dict[str, Record]) -> list[Any]:
    """From an object for each column, with row numbers as keys; one for each row; or a wrapper."""
    first = next(iter(objects.values()))
    if all(key.isdigit() for key in first):
        numbers = dict.fromkeys(chain.from_iterable(objects.values()))
        return [{name: cells.get(number) for name, cells in objects.items()} for number in numbers]
    if len(objects) == 1:
        return _rows(first)
    return list(objects.values())
