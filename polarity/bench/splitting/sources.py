"""The datasets that the user named, and the short names given to them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from polarity.data.dataset import Dataset


class Source(NamedTuple):
    #: Whatever `load_dataset` takes.
    given: Any
    short_name: str | None = None


def listed(given: Any) -> Sequence[Any]:
    if given is None:
        return []
    return given if isinstance(given, list | tuple | range) else [given]


def sources(given: Any) -> list[Source]:
    """From one dataset, a list, or a dictionary by short name. A string may be NAME=DATA."""
    if _is_by_name(given):
        return [Source(source, str(name)) for name, source in given.items()]
    return list(map(_source, listed(given)))


def are_several(given: Any) -> bool:
    return isinstance(given, list | tuple) or (_is_by_name(given) and len(given) > 1)


def name_of_test_set(source: Source, position: int) -> str:
    if source.short_name:
        return source.short_name
    if isinstance(source.given, str | os.PathLike):
        return os.fspath(source.given)
    name = source.given.name if isinstance(source.given, Dataset) else "test"
    return f"{name} #{position + 1}" if position else name


def _is_by_name(given: Any) -> bool:
    """A dictionary with the key `train` is one dataset in its splits, and one of lists a table."""
    if not isinstance(given, Mapping) or not given or "train" in given:
        return False
    return not any(isinstance(value, list) for value in given.values())


def _source(given: Any) -> Source:
    if isinstance(given, str) and not os.path.lexists(given):
        name, _, rest = given.partition("=")
        if name and rest and os.sep not in name:
            return Source(rest, name)
    return Source(given)
