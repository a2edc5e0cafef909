"""Methods as they are typed: `nb,stack`, `wmd-knn:k=5,max_words=none`, `wmd-knn:k=5|15|45`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from polarity.core import registry
from polarity.errors import PolarityError

MAX_SWEEP = 1000

_WORDS = {"none": None, "true": True, "false": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


@dataclass
class Spec:
    """A method's name, and the values typed for each parameter: several in a sweep."""

    name: str
    typed: dict[str, list[str]] = field(default_factory=dict)

    def __str__(self) -> str:
        listed = ",".join(f"{key}={'|'.join(values)}" for key, values in self.typed.items())
        return f"{self.name}:{listed}" if listed else self.name

    @property
    def swept(self) -> list[str]:
        return [key for key, values in self.typed.items() if len(values) > 1]

    def variants(self) -> list[Spec]:
        """One spec for each combination of values."""
        if math.prod(map(len, self.typed.values())) > MAX_SWEEP:
            raise PolarityError(f"the sweep of {self.name} has more than {MAX_SWEEP} combinations")
        return [
            Spec(self.name, {key: [value] for key, value in zip(self.typed, values, strict=True)})
            for values in product(*self.typed.values())
        ]

    @property
    def values(self) -> dict[str, Any]:
        if self.swept:
            raise PolarityError(f"{self} is a sweep; give one value for {self.swept[0]}")
        return {key: value_of(texts[0]) for key, texts in self.typed.items()}

    def create(self, /, **settings: Any) -> Any:
        """The classifier, with any further settings."""
        try:
            return registry.create(self.name, **self.values | settings)
        except PolarityError, MemoryError:
            raise
        except Exception as error:
            cause = registry.described(error)
            raise registry.BrokenPlugin(f"creating {self} raised {cause}") from error


def parse_specs(arguments: Iterable[str]) -> list[Spec]:
    """Read method specs. A comma starts a new method unless `key=value` follows it."""
    specs: list[Spec] = []
    for argument in arguments:
        in_settings = False
        for item in filter(None, map(str.strip, argument.split(","))):
            head = item.partition("=")[0]
            if ":" in head or head == item or not in_settings:
                name, colon, item = item.partition(":")
                specs.append(Spec(name.strip()))
                in_settings = bool(colon)
                if not item:
                    continue
            key, _, values = (part.strip() for part in item.partition("="))
            listed = [value.strip() for value in values.split("|")]
            if not key or "" in listed:
                raise PolarityError(f"cannot read {item!r} in {argument!r}: write name:key=value")
            if key in specs[-1].typed:
                raise PolarityError(f"{key} is set twice in {argument!r}")
            specs[-1].typed[key] = list(dict.fromkeys(listed))
    return specs


def single_spec(text: str) -> Spec:
    specs = parse_specs([text])
    if len(specs) != 1:
        raise PolarityError(f"expected one method, got {text!r}")
    return specs[0]


def create_from_spec(text: str) -> Any:
    """The one classifier that a spec describes."""
    return single_spec(text).create()


def value_of(text: str) -> Any:
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _WORDS.get(text.lower(), text)
