"""Pages of results that were saved from an API, each of which wraps a list of rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from polarity.tabular import names
from polarity.tabular.formats.annotations import Record, is_task

#: The keys that lead from a page to its list of rows.
Keys = tuple[str, ...]

_SAMPLE_PAGES, _SAMPLE_ROWS = 20, 20
_PROSE_WORDS = 4
# What APIs call the list. A page with such a list may have other prose, such as its query.
_WRAPPERS = frozenset(
    "data results items records rows value hits children edges entries "  # noqa: SIM905
    "statuses tweets posts reviews".split()
)


def unpaged(values: Iterable[Any], notes: list[str]) -> Iterator[Any]:
    """The rows inside these values if they are pages, and otherwise the values themselves."""
    values = iter(values)
    sample = list(islice(values, _SAMPLE_PAGES))
    keys = _keys_of_rows(sample)
    if keys is None:
        yield from chain(sample, values)
        return

    if keys:
        notes.append(f"the rows are those that each page lists under {'.'.join(keys)!r}")
    for page in chain(sample, values):
        rows = _under(page, keys)
        if isinstance(rows, list):
            yield from rows
        elif keys and isinstance(rows, dict):
            yield rows
        elif _has_named_text(page):
            yield page


def _keys_of_rows(pages: list[Any]) -> Keys | None:
    """None if they are rows, which have a text of their own or list none."""
    lists: dict[Keys, list[Any]] = {}
    for page in pages:
        for keys, cell in _fields(page):
            if isinstance(cell, list) and cell and isinstance(cell[0], dict):
                lists.setdefault(keys, []).extend(cell[:_SAMPLE_ROWS])

    candidates = [keys for keys, rows in lists.items() if any(map(_has_text, rows))]
    if not candidates:
        return None
    # What else a page lists, such as quoted tweets or errors, has another name or lies deeper.
    best = min(candidates, key=lambda keys: (not _is_wrapper(keys), len(keys)))

    is_wrapper = _is_wrapper(best)
    if not is_wrapper and sum(len(keys) == len(best) for keys in candidates) > 1:
        return None
    if any(_is_row(page, is_wrapper) for page in pages if _under(page, best)):
        return None
    return best


def _is_row(value: Any, lists_results: bool) -> bool:
    """Whether it has a text or a label of its own. A list of results calls for plainer signs."""
    if not isinstance(value, dict):
        return False
    if is_task(value) or _has_named_text(value) or _has_field(value, names.LABEL):
        return True
    return not lists_results and (_has_text(value) or _has_field(value, names.STARS))


def _is_wrapper(keys: Keys) -> bool:
    return not keys or keys[-1].lower() in _WRAPPERS


def _fields(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each value that is no object, with the keys that lead to it. Lists are not entered."""
    if not isinstance(value, dict):
        yield keys, value
        return
    for key, cell in value.items():
        yield from _fields(cell, (*keys, key))


def _under(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _has_named_text(value: Any) -> bool:
    for keys, cell in _fields(value):
        # An API's "message" is its word on how the request went.
        if not keys or keys[-1] == "message":
            continue
        if isinstance(cell, str) and names.is_named(keys[-1], names.TEXT):
            return True
    return False


def _has_text(value: Any) -> bool:
    strings = (cell for _, cell in _fields(value) if isinstance(cell, str))
    return _has_named_text(value) or any(len(cell.split()) >= _PROSE_WORDS for cell in strings)


def _has_field(record: Record, among: frozenset[str]) -> bool:
    return any(names.is_named(key, among) for key in record)
