"""Words and phrases with a valence, and which of them count in a text."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polarity.errors import PolarityError
from polarity.lexical.columns import escaped
from polarity.lexical.matching import Matcher, Matches
from polarity.lexical.readers import read_entries
from polarity.lexical.reading import ROLES, Reading
from polarity.storable import Storable
from polarity.text.corpus import Corpus, lowered
from polarity.text.negation import NEGATOR, PREFIX, WORD, scopes
from polarity.utils.compiling import compiled
from polarity.utils.files import write_text


class Valences(NamedTuple):
    """The scored spans of a corpus: token positions `starts` up to `ends` of `words`."""

    words: Corpus
    starts: np.ndarray
    ends: np.ndarray
    values: np.ndarray
    negated: np.ndarray

    def names(self) -> list[str]:
        spans = zip(self.starts, self.ends, self.negated, strict=True)
        return [
            (PREFIX if negated else "") + " ".join(self.words.words[t] for t in self.words.ids[a:b])
            for a, b, negated in spans
        ]


class Lexicon(Storable, Mapping[str, float]):
    """A mapping from words and phrases to valences. Positive is good, negative is bad.

    Parameters
    ----------
    entries : dict
        Each word's or phrase's valence.
    origin : str
        Where it came from, for reports to say.
    language : str, optional
        Its language's code, if that is known.

    Examples
    --------
    >>> polarity.Lexicon({"crisp": 2, "stale": -2}).save("bread.tsv")
    >>> polarity.Lexicon.read("bread.tsv")["stale"]
    -2.0
    """

    def __init__(
        self, entries: Mapping[str, float], origin: str = "", language: str | None = None
    ) -> None:
        self.entries = {str(word): float(value) for word, value in entries.items()}
        self.origin, self.language = origin, language
        if not np.isfinite(list(self.entries.values())).all():
            raise PolarityError("a lexicon's values must be finite numbers")

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "Lexicon":
        """Read a lexicon file in any of the known formats."""
        entries, language = read_entries(path)
        return Lexicon(entries, Path(path).name, language)

    def save(self, path: str | os.PathLike[str], notes: Mapping[str, str] | None = None) -> None:
        """Write a TSV file, with each word's entry in `notes` as a third column."""
        write_text(path, self.to_tsv(notes))

    def to_tsv(self, notes: Mapping[str, str] | None = None) -> str:
        """One `entry<TAB>value` line each, with the entry's note, if any, in a third column."""
        return "".join(
            f"{escaped(word)}\t{value:g}"
            + (f"\t{escaped(notes[word])}\n" if notes and word in notes else "\n")
            for word, value in self.items()
        )

    def __getitem__(self, word: str) -> float:
        return self.entries[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"Lexicon({len(self):,} entries, {self.origin!r})"

    def find(self, corpus: Corpus) -> Matches:
        """The longest entries in each text, left to right, as written but in any letter case."""
        return self._matcher(corpus.edition, None, None).find(lowered(corpus))

    def valences(
        self, reading: Reading, inflections: bool = True, reach: int | None = None
    ) -> Valences:
        """The entries that count in these texts, and which a negator reaches."""
        words, language, (roles, muted) = reading.words, reading.language, reading.roles
        inflecting = language if inflections and language.stemmed else None
        matcher = self._matcher(words.edition, inflecting, language if reading.rules else None)
        starts, ends, values = matcher.find(words)
        if reading.rules:
            # A negator counts as such and not as a word, unless it is part of a listed phrase.
            alone = ends - starts == 1
            counted = ~(alone & (muted[starts] | (roles[starts] == NEGATOR)))
            roles = _without_negators(roles.copy(), starts[~alone], ends[~alone])
            starts, ends, values = starts[counted], ends[counted], values[counted]
        negated = scopes(roles, words.offsets, ROLES, reach or len(roles))[starts]
        return Valences(words, starts, ends, values, negated)

    @cached_property
    def _matcher(self) -> Callable[..., Matcher]:
        return lru_cache(maxsize=4)(partial(Matcher, self.entries))


@compiled()
def _without_negators(roles: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    for phrase, start in enumerate(starts):
        for at in range(start, ends[phrase]):
            if roles[at] == NEGATOR:
                roles[at] = WORD
    return roles
