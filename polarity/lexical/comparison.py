"""How far lexicons overlap, and where they disagree."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from polarity.errors import PolarityError


class Overlap(NamedTuple):
    """`opposite` maps each word with opposite signs to its two valences, widest gap first."""

    first: str
    second: str
    shared: int
    opposite: dict[str, tuple[float, float]]

    @property
    def disagreement(self) -> float | None:
        return len(self.opposite) / self.shared if self.shared else None


def polar_entries(lexicon: Mapping[str, float]) -> dict[str, float]:
    """The entries that have a sign, in lower case. An entry written in lower case wins."""
    recased = {word.lower(): value for word, value in lexicon.items() if not word.islower()}
    entries = recased | {word: value for word, value in lexicon.items() if word.islower()}
    return {word: value for word, value in entries.items() if value}


def compare(lexicons: Mapping[str, Mapping[str, float]]) -> list[Overlap]:
    """For each pair of named lexicons, the shared words and those with opposite signs."""
    if len(lexicons) < 2:
        raise PolarityError("a comparison needs at least two different lexicons")
    polar = {name: polar_entries(lexicon) for name, lexicon in lexicons.items()}
    overlaps = []
    for (first, ours), (second, theirs) in combinations(polar.items(), 2):
        shared = ours.keys() & theirs.keys()
        clashes = [word for word in shared if (ours[word] > 0) != (theirs[word] > 0)]
        clashes.sort(key=lambda word: (-abs(ours[word] - theirs[word]), word))
        opposite = {word: (ours[word], theirs[word]) for word in clashes}
        overlaps.append(Overlap(first, second, len(shared), opposite))
    return overlaps
