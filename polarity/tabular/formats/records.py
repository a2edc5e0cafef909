"""Rows from JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from statistics import multimode
from typing import Any

from polarity.errors import PolarityError
from polarity.labels import strength
from polarity.tabular.archives import check_unpacked
from polarity.utils import limits

Record = dict[str, Any]

_ANSWERS = frozenset(["annotations", "completions"])
LINES_SUFFIXES = (".jsonl", ".ndjson")
_START = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\[|\{|"[^\n]*"\s*[,\]]))')
# Raw tabs and line breaks inside a string are common, and can mean only one thing.
_DECODER = json.JSONDecoder(strict=False)


def is_json(start: str, suffix: str) -> bool:
    return suffix in (".json", *LINES_SUFFIXES) or bool(_START.match(start))


def is_json_lines(start: str, suffix: str) -> bool:
    first, *rest = re.split(r"[\r\n]", start.strip(), maxsplit=1)
    try:
        value = _DECODER.decode(first)
    except (ValueError, RecursionError):
        # A document spread over lines opens with a lone bracket; a broken line does not.
        return suffix in LINES_SUFFIXES and first.strip() != "{" and not first.startswith("[")
    return bool(rest) or (isinstance(value, dict) and (suffix in LINES_SUFFIXES or _is_row(value)))


def line_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            yield _record(_parse(line, number))


def document_records(blocks: Iterable[str]) -> Iterator[Record]:
    pieces, size = [], 0
    for block in blocks:
        size += len(block)
        check_unpacked(size)
        pieces.append(block)
    return map(_record, _rows(_parse("".join(pieces), 1)))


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
    is_task = isinstance(value.get("data"), dict) and not _ANSWERS.isdisjoint(value)
    return _label_studio(value) if is_task else value


def _label_studio(task: Record) -> Record:
    """The task's data, and each question's commonest answer. A tie gives none."""
    votes: dict[str, list[Any]] = {}
    for annotation in _objects(*(task.get(key) for key in _ANSWERS)):
        for result in () if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            for value in _objects([result.get("value")]):
                if (answer := value.get("choices", value.get("rating"))) is not None:
                    votes.setdefault(str(result.get("from_name", "label")), []).append(answer)
    answers = {}
    for question, given in votes.items():
        best = multimode(map(json.dumps, given))
        answers[question] = json.loads(best[0]) if len(best) == 1 else None
    return {"id": task.get("id"), **task["data"], **answers}


def _objects(*lists: Any) -> list[Record]:
    return [item for each in lists if isinstance(each, list) for item in each if type(item) is dict]


def _is_row(value: Record) -> bool:
    return not any(isinstance(cell, dict | list) for cell in value.values())


def _rows(document: Any) -> list[Any]:
    """The rows of a list, of a list inside a wrapper, or of one of the layouts of pandas."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    keys, values = list(document), list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        columns = list(map(str, document["columns"]))
        if all(isinstance(row, list) and len(row) == len(columns) for row in document["data"]):
            return [dict(zip(columns, row, strict=True)) for row in document["data"]]
    tables = [k for k, v in document.items() if isinstance(v, list) and v and type(v[0]) is dict]
    if len(tables) > 1:
        raise PolarityError(f"it holds several lists of rows, {tables}; save one on its own")
    if tables:
        return document[tables[0]]
    if values and all(isinstance(value, list) for value in values):
        if all(strength(key) is not None for key in keys):
            return [{"text": text, "label": key} for key in keys for text in document[key]]
        if len(set(map(len, values))) > 1:
            raise PolarityError(f"its lists {keys[:10]} differ in length")
        return [dict(zip(keys, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            rows = dict.fromkeys(row for value in values for row in value)
            return [{key: document[key].get(row) for key in keys} for row in rows]
        return _rows(values[0]) if len(values) == 1 else values
    return [document]
