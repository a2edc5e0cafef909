"""The mark of objects that may be written into a model file."""

from functools import cached_property
from typing import Any

STORABLE_CLASSES: dict[str, type] = {}


class Storable:
    """An object whose attributes are plain values, arrays or other Storable objects.

    A model file names such a class and its attributes, so both are part of the file format.
    Cached properties are not stored.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        STORABLE_CLASSES[stored_name(cls)] = cls

    def migrate_from(self, format: int) -> None:
        """Bring attributes read from a file of this format up to date."""

    def check_loaded(self) -> None:
        """Raise if the attributes read from a file do not fit together."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }


def require(condition: object, what: str) -> None:
    """For `check_loaded`."""
    if not condition:
        raise ValueError(f"its {what} are inconsistent")


def stored_name(cls: type) -> str:
    """Our own classes go by their bare names, so that they can move between modules."""
    ours = cls.__module__.startswith("polarity.")
    return cls.__name__ if ours else f"plugin:{cls.__qualname__}"
