"""Star ratings as two classes, three classes or a chosen pair."""

import re
from dataclasses import replace

import numpy as np

from polarity.data.dataset import Dataset
from polarity.data.scales import Scale
from polarity.errors import PolarityError
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE, polarities, sign_name

_PAIR = re.compile(r"(\d+(?:\.\d+)?) *vs? *(\d+(?:\.\d+)?)")


def within(data: Dataset, low: float, high: float) -> Dataset:
    """Without the rows whose numbers lie outside a scale."""
    inside = (data.labels >= low) & (data.labels <= high)
    if inside.all():
        return data
    if not inside.any():
        raise PolarityError(f"no rating of {data.name} is from {low:g} to {high:g}; see --scale")
    strays = ", ".join(f"{value:g}" for value in np.unique(data.labels[~inside])[:5])
    note = f"left out {np.sum(~inside):,} rows whose label is off the scale: {strays} (see --scale)"
    return data.take(inside).noting_left_out(note)


def map_stars(data: Dataset, stars: str, scale: Scale | None) -> Dataset:
    """Apply a `--stars` choice. Labels that are on no `scale` go by their polarity."""
    choice = str(stars).strip().lower()
    if choice == "keep":
        return data
    if choice in ("2", "3"):
        classes = _by_side(data, scale)
        if choice == "2":
            classes = {label: name for label, name in classes.items() if name != NEUTRAL}
    else:
        classes = _pair(data, choice)
    kept = data.take([label in classes for label in data.labels.tolist()])
    if not len(kept):
        raise PolarityError(f"--stars {choice} leaves no rows of {data.name}")
    mapped = replace(kept, labels=np.array([classes[label] for label in kept.labels.tolist()]))
    if any(label != name for label, name in classes.items()):
        sides = [
            f"{span[0]} to {span[-1]} = {side}" if len(span) > 1 else f"{span[0]} = {side}"
            for side in (NEGATIVE, NEUTRAL, POSITIVE)
            if (span := [label for label, name in classes.items() if name == side])
        ]
        mapped = mapped.noting(
            f"{'stars' if scale else 'labels'}: {', '.join(sides)} (see --stars)"
        )
    if len(kept) < len(data):
        reason = "in the middle of the scale" if choice == "2" else f"outside {choice}"
        mapped = mapped.noting_left_out(f"left out {len(data) - len(kept):,} rows {reason}")
    return mapped


def _by_side(data: Dataset, scale: Scale | None) -> dict[object, str]:
    if scale:
        return {rating: scale.side(rating) for rating in data.classes}
    if (places := polarities(data.classes)) is None:
        raise PolarityError(f"--stars needs ratings, but {data.name} has {data.describe_classes()}")
    if len(places) == 1 and not isinstance(data.classes[0], str):
        raise PolarityError(f"--stars cannot tell the scale of {data.name}: it has one class only")
    return dict(zip(data.classes, map(sign_name, places), strict=True))


def _pair(data: Dataset, choice: str) -> dict[object, str]:
    found = _PAIR.fullmatch(choice)
    if not found or float(found[1]) == float(found[2]):
        raise PolarityError(f"--stars takes 2, 3, keep or a pair such as 1v5, not {choice!r}")
    pair = sorted(map(float, found.groups()))
    present = [label for label in data.classes if label in pair]
    if len(present) < 2:
        raise PolarityError(
            f"--stars {choice} needs both ratings, but {data.name} has {data.describe_classes()}"
        )
    return dict(zip(present, (NEGATIVE, POSITIVE), strict=True))
