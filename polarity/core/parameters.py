"""Method parameters: declared as annotated fields, checked against their annotations."""

import dataclasses
import math
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

import numpy as np

from polarity.errors import PolarityError
from polarity.languages import CODES


class Within(NamedTuple):
    low: float
    high: float
    wording: str

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high


class Among(NamedTuple):
    values: tuple[str, ...]
    wording: str

    def allows(self, value: str) -> bool:
        return value in self.values


Count = Annotated[int, Within(1, 2**31 - 1, "a whole number from 1")]
Natural = Annotated[int, Within(0, 2**32 - 1, "a whole number from 0")]
Order = Annotated[int, Within(1, 7, "a whole number from 1 to 7")]
Folds = Annotated[int, Within(2, 100, "a whole number from 2 to 100")]
Positive = Annotated[float, Within(1e-12, 1e12, "a number above 0")]
Share = Annotated[float, Within(0, 1, "a number from 0 to 1")]
LanguageCode = Annotated[str, Among(("auto", *CODES), f"auto or a code such as {CODES[0]}")]

_PLAIN = {bool: "true or false", int: "a whole number", float: "a number", NoneType: "none"}


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters[T](cls: type[T]) -> type[T]:
    """Give an estimator a constructor that only stores its fields, inherited ones included."""
    return dataclasses.dataclass(cls, kw_only=True, eq=False, repr=False)


def check_parameters(estimator: Any, error: type[Exception] = PolarityError) -> None:
    """Refuse a value that its annotation rules out."""
    fields = dataclasses.fields(estimator) if dataclasses.is_dataclass(estimator) else ()
    for field in fields:
        value = getattr(estimator, field.name)
        if not _fits(value, field.type):
            raise error(f"{field.name} must be {_wording(field.type)}, not {value!r:.60}")


def _fits(value: Any, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_fits(value, option) for option in arguments)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if origin is Annotated:
        return _fits(value, arguments[0]) and arguments[1].allows(value)
    if kind is bool:
        return isinstance(value, bool | np.bool_)
    if kind is int:
        return isinstance(value, Integral) and not isinstance(value, bool)
    if kind is float:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    return kind is Any or not isinstance(origin or kind, type) or isinstance(value, origin or kind)


def _wording(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_wording, arguments)))
    if origin is Literal:
        return " or ".join(arguments)
    if origin is Annotated:
        return str(arguments[1].wording)
    return _PLAIN.get(kind) or f"a {(origin or kind).__name__}"
