"""What class labels mean: which are negative, which positive, and in what order."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from polarity.errors import NotApplicable, PolarityError
from polarity.languages import in_any_language

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"

_SIGNS = {"--": -2.0, "-": -1.0, "👎": -1.0, "+": 1.0, "👍": 1.0, "++": 2.0}
_WORDS = in_any_language("labels")
_STRENGTH = _SIGNS | {word.removesuffix("*"): float(value) for word, value in _WORDS.items()}
_STEMS = [word.removesuffix("*") for word in _WORDS if word.endswith("*")]
_INFLECTED = re.compile(rf"({'|'.join(_STEMS)})\w+")
_MODIFIERS = {word: float(factor) for word, factor in in_any_language("modifiers").items()}
_MODIFIED = re.compile(rf"({'|'.join(sorted(_MODIFIERS, reverse=True))})([\s_-]*)(.+)")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)


def number(label: Any) -> float | None:
    """The value of a label such as 4, True, "5.0" or "4,0"."""
    if isinstance(label, str):
        label = label.strip().replace("−", "-").replace("–", "-")
        if not _NUMBER.fullmatch(label):
            return None
        label = label.replace(",", ".")
    try:
        value = float(label)
    except TypeError, ValueError, OverflowError:
        return None
    return value if math.isfinite(value) else None


def strength(label: Any) -> float | None:
    """The signed strength of a label such as "pos" or "Very negative"."""
    name = str(label).strip().casefold().removeprefix("__label__")
    name = _INFLECTED.sub(r"\1", name)
    if name in _STRENGTH:
        return _STRENGTH[name]
    found = _MODIFIED.fullmatch(name)
    # MPQA writes "strongpos", but "non" is not "no n".
    if found and found[3] in _STRENGTH and (found[2] or _MODIFIERS[found[1]] > 0):
        return _MODIFIERS[found[1]] * _STRENGTH[found[3]]
    return None


def polarities(classes: Sequence[Any]) -> list[float] | None:
    """Each class's place from -1 to +1, or None if the classes are not degrees of polarity.

    Words and signed numbers keep their sign. Other numbers are spread from lowest to highest.
    """
    values = [value for label in classes if (value := number(label)) is not None]
    if len(values) < len(classes):
        values = [value for label in classes if (value := strength(label)) is not None]
    elif values and min(values) >= 0:
        middle = (min(values) + max(values)) / 2
        values = [value - middle for value in values]
    if not values or len(values) < len(classes):
        return None
    low, high = -min(values), max(values)
    return [value / (high if value > 0 else low) if value else 0.0 for value in values]


def require_polarities(classes: Sequence[Any]) -> list[float]:
    if (places := polarities(classes)) is None:
        names = ", ".join(map(str, classes[:4]))
        raise NotApplicable(f"the labels ({names}) are not degrees of polarity")
    return places


def aligned(theirs: list, ours: list) -> dict:
    """Our class for each of theirs: the same label, or else the same polarity."""
    their_places, our_places = polarities(theirs), polarities(ours)
    if set(theirs) <= set(ours) or their_places is None or our_places is None:
        by_name = {_caseless(label): label for label in ours}
        return {label: by_name[_caseless(label)] for label in theirs if _caseless(label) in by_name}
    # With one class a side, only the sign matters. Finer scales must match point for point.
    signs = np.sign(our_places).tolist()
    if len(set(signs)) == len(signs):
        their_places, our_places = np.sign(their_places).tolist(), signs
    by_place = dict(zip(our_places, ours, strict=True))
    pairs = zip(theirs, their_places, strict=True)
    return {label: by_place[place] for label, place in pairs if place in by_place}


def check_same_scale(theirs: list, ours: list, their_name: str, our_name: str) -> None:
    """Beside 0/1/2, a test set of 0/1 may be two-sided or may lack its positive rows."""
    if (len(theirs), len(ours)) != (2, 3) or not set(theirs) < set(ours):
        return
    their_places, our_places = polarities(theirs), polarities(ours)
    if not their_places or not our_places or any(number(label) is None for label in theirs):
        return
    if their_places != [our_places[ours.index(label)] for label in theirs]:
        raise PolarityError(
            f"the labels {theirs} of {their_name} could be negative and positive, or mean "
            f"what they do among the {ours} of {our_name}; write them as words"
        )


def _caseless(label: Any) -> Any:
    return label.casefold() if isinstance(label, str) else label


def ordered(classes: Iterable[Any]) -> list[Any]:
    """From most negative to most positive, or by name where that means nothing."""
    by_name = sorted(classes, key=str)
    places = polarities(by_name)
    if places is None:
        return by_name
    return [by_name[index] for index in sorted(range(len(places)), key=places.__getitem__)]


def sign_name(place: float) -> str:
    return NEGATIVE if place < 0 else POSITIVE if place > 0 else NEUTRAL


def positions(labels: Iterable[Any], classes: Sequence[Any]) -> np.ndarray:
    """Where each label is among `classes`. One that is not raises KeyError."""
    position = {label: at for at, label in enumerate(classes)}
    return np.fromiter(map(position.__getitem__, labels), np.intp)
