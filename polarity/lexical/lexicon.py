"""Words and phrases with a valence, and which of them count in a text."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from polarity.errors import PolarityError
from polarity.lexical.matching import Matcher, find_entries
from polarity.storable import Storable
from polarity.text.corpus import Corpus, lowered
from polarity.text.kernels.trie import longest_matches
from polarity.text.rules.context import ASIDE, UNLIMITED
from polarity.text.rules.reading import Reading
from polarity.text.rules.scopes import FACTORS, PREFIXES
from polarity.text.rules.words import PREFIX
from polarity.utils.files import write_text


class Matches(NamedTuple):
    """Where entries occur in a corpus: token positions `starts` up to `ends`."""

    starts: np.ndarray
    ends: np.ndarray
    values: np.ndarray


class Valences(NamedTuple):
    """The scored spans of a corpus: token positions `starts` up to `ends` of `words`."""

    words: Corpus
    starts: np.ndarray
    ends: np.ndarray
    values: np.ndarray
    negated: np.ndarray
    moods: np.ndarray | None = None

    def names(self) -> list[str]:
        """Each span's words, after what the rules made of it, as in `WISHED_NOT_slow`."""
        names = []
        for span, (start, end) in enumerate(zip(self.starts, self.ends, strict=True)):
            prefix = "" if self.moods is None else PREFIXES[self.moods[span]]
            prefix += PREFIX if self.negated[span] else ""
            names.append(prefix + " ".join(self.words.words[t] for t in self.words.ids[start:end]))
        return names

    def felt(self, negation: float) -> Valences:
        """With the values as they count: multiplied by `negation` if negated, and by their mood."""
        values = self.values * np.where(self.negated, negation, 1.0)
        if self.moods is not None:
            values *= FACTORS[self.moods, (values > 0).astype(int)]
        return self._replace(values=values)


def aside_names(words: Corpus, moods: np.ndarray) -> list[str]:
    """For an explanation, the start of each span of one text that is not its message."""
    names = []
    for mood, span in groupby(zip(moods, words.tokens(0), strict=True), itemgetter(0)):
        if mood == ASIDE:
            start = shorten(" ".join(token for _, token in span), 40, placeholder=" …")
            names.append(PREFIXES[ASIDE] + start)
    return names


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
    def read(path: str | os.PathLike[str]) -> Lexicon:
        """Read a lexicon file in any of the known formats."""
        from polarity.lexical.readers import read_entries

        entries, language = read_entries(path)
        return Lexicon(entries, Path(path).name, language)

    def save(self, path: str | os.PathLike[str], notes: Mapping[str, str] | None = None) -> None:
        """Write a TSV file, with each word's entry in `notes` as a third column."""
        write_text(path, self.to_tsv(notes))

    def to_tsv(self, notes: Mapping[str, str] | None = None) -> str:
        """One `entry<TAB>value` line each, with the entry's note, if any, in a third column."""
        from polarity.lexical.columns import escaped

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
        matcher, words = self.matcher(corpus.edition), lowered(corpus)
        spans = longest_matches(matcher.entry_ids(words), words.offsets, matcher.trie)
        starts, ends, columns = spans.T.astype(np.int64)
        return Matches(starts, ends, matcher.values[columns])

    def valences(
        self, reading: Reading, inflections: bool = True, reach: int | None = None
    ) -> Valences:
        """The entries that count in these texts, and which a negator reaches."""
        words = reading.words
        matcher = self.matcher(words.edition, reading.language, inflections, reading.rules)
        read = reading.read._replace(entry_ids=matcher.entry_ids(words))
        spans, negated = find_entries(read, matcher.trie, reading.rules, reach or UNLIMITED)
        starts, ends, columns = spans.T.astype(np.int64)
        return Valences(words, starts, ends, matcher.values[columns], negated, read.moods[starts])

    @cached_property
    def matcher(self) -> Callable[..., Matcher]:
        """Makes a `Matcher` of these entries, once for each of its other arguments."""
        return lru_cache(maxsize=4)(partial(Matcher, self.entries))
