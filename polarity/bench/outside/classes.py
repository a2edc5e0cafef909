"""Which of our classes another program's labels stand for."""

from collections.abc import Iterable
from typing import Any

from polarity.labels import number, polarities


def meanings(labels: Iterable[str], classes: list[Any]) -> dict[str, int] | None:
    """The position of each label's class: the one so named, or else of the same polarity."""
    distinct = sorted(set(labels))
    known = {_plain(label): at for at, label in enumerate(classes)}
    if all(_plain(label) in known for label in distinct):
        return {label: known[_plain(label)] for label in distinct}

    # A transformer without names for its classes counts them from LABEL_0.
    counted = {f"label_{at}": at for at in range(len(classes))}
    spelt = {label.casefold() for label in distinct}
    is_whole_scale = spelt == set(counted) and polarities(classes)
    if is_whole_scale or (spelt <= set(counted) and list(known) == list(counted.values())):
        return {label: counted[label.casefold()] for label in distinct}

    theirs, ours = polarities(distinct), polarities(classes)
    if not theirs or not ours or not set(theirs) <= set(ours):
        return None
    # Codes such as 0 and 1 get their meaning from the lowest and the highest, so all must occur.
    are_codes = all((value := number(label)) is not None and value >= 0 for label in distinct)
    if are_codes and set(theirs) != set(ours):
        return None
    return {label: ours.index(place) for label, place in zip(distinct, theirs, strict=True)}


def strangest(labels: Iterable[str], classes: list[Any]) -> str:
    """Of labels that have no `meanings`, one to show."""
    known = set(map(_plain, classes))
    return min(label for label in labels if _plain(label) not in known)


def _plain(label: Any) -> float | str:
    value = number(label)
    return str(label).casefold().removeprefix("__label__") if value is None else value
