"""Typing errors: an unknown word that is one slip away from a common one reads as that word.

Candidates are found by deleting one letter from both words, as in SymSpell. Its Python port and
RapidFuzz took three to four times as long, which was a third of the time of scoring tweets.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial

from polarity.languages import Language, read_list

#: Shorter words are as often abbreviations, and nearly all are one slip from something.
SHORTEST = 4
_LONGEST = 24
# The shortest words in which a wrong letter, and wrongly doubled ones, are taken for a slip.
_SHORTEST_REPLACED, _SHORTEST_UNDOUBLED = 5, 8
_DOUBLED = re.compile(r"(.)(?=\1)")


class CommonWords:
    """Words that a slip may stand for, commonest first."""

    def __init__(self, words: Iterable[str]) -> None:
        rarest_first = list(words)[::-1]
        self._ranks = dict(zip(rarest_first, range(len(rarest_first), 0, -1), strict=True))
        self._by_deletion = {key: word for word in rarest_first for key in _deletions(word)}
        undoubled = _DOUBLED.sub("", " ".join(rarest_first)).split()
        self._by_letters = dict(zip(undoubled, rarest_first, strict=True))

    def nearest(self, word: str) -> str | None:
        """The likeliest of those that are one slip away, or that double other letters."""
        near = [self._by_deletion[key] for key in _deletions(word) if key in self._by_deletion]
        near = [other for other in near if _is_one_slip(word, other)]
        if len(word) < _SHORTEST_REPLACED:
            near = [other for other in near if not _is_replaced(word, other)]
        if near:
            return min(near, key=partial(self._unlikelihood, word))
        if len(word) >= _SHORTEST_UNDOUBLED:
            return self._by_letters.get(_DOUBLED.sub("", word))
        return None

    def _unlikelihood(self, typed: str, meant: str) -> tuple[bool, int]:
        """A wrong letter is the rarest slip: "usless" is "useless", and not "unless"."""
        return _is_replaced(typed, meant), self._ranks[meant]


def speller(language: Language) -> Callable[[str], str]:
    """Gives the word that was meant, which is mostly the word itself."""
    return _speller(language.code) if language.mends_slips else str


@cache
def _speller(code: str) -> Callable[[str], str]:
    listed = read_list(code, "spellings")
    common = cache(lambda: CommonWords(word for word, is_common in listed.items() if is_common))
    # A model asks twice in a row: for its n-grams, and for its word list.
    nearest = lru_cache(maxsize=8)(lambda word: common().nearest(word))

    def meant(word: str) -> str:
        if word in listed or not (SHORTEST <= len(word) <= _LONGEST and word.isalpha()):
            return word
        return nearest(word) or word

    return meant


def _deletions(word: str) -> list[str]:
    """The word without each of its letters in turn, and whole."""
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]


def _is_replaced(typed: str, meant: str) -> bool:
    return len(typed) == len(meant) and sorted(typed) != sorted(meant)


def _is_one_slip(typed: str, meant: str) -> bool:
    """Whether a letter was added, left out, replaced, or swapped with the next."""
    while typed and typed[0] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    is_swap = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return is_swap or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
