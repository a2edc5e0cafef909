"""Names that no single text shows, but a file of texts does: "Pence", "Ward"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from polarity.languages import Language
from polarity.text.personal.people import sign_of_a_person
from polarity.text.personal.vocabulary import Kind, folded, vocabulary_of

_WORD = re.compile(r"(?<![\w\[])[^\W\d_]{3,}+(?!\w|'t|’t)")
# The space comes first, so that the search skips quickly over everything else.
_CAPITAL_INSIDE_A_SENTENCE = re.compile(r" (?<=[\w,;&] )([A-ZÀ-ÞА-ЯЁ][a-zß-ÿа-яё]{2,}+)")
# Past this much text, an even sample is read.
_MOST_CHARACTERS = 2_000_000
_FEWEST_USES, _MOST_USES, _CONTEXT = 2, 40, 60
# A sure sign in a tenth of a word's uses will do, or a weak sign in half of them.
_MEAN_SIGN = 0.1


class Usage:
    """How the texts of one file write each word.

    A word is a name if it mostly has a capital inside sentences, and often stands for a person.
    """

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self._texts, self._language = texts, language
        self._is_name: dict[str, bool] = {}

    def is_name(self, word: str) -> bool:
        """Whether this word is a person's name here, in whatever letter case it is given."""
        word = word.capitalize()
        if word not in self._is_name:
            self._is_name[word] = self._mostly_has_a_capital(word) and self._is_a_person(word)
        return self._is_name[word]

    def mask(self, quote: str) -> str:
        """The quote with "[name]" in place of each such word, but for "pence" as a plain word."""
        is_ordinary = vocabulary_of(self._language.code).is_ordinary

        def replace(match: re.Match[str]) -> str:
            word = match[0]
            if self.is_name(word) and not (word.islower() and is_ordinary(word)):
                return "[name]"
            return word

        return _WORD.sub(replace, quote)

    @cached_property
    def _sample(self) -> str:
        step = sum(map(len, self._texts)) // _MOST_CHARACTERS + 1
        return "\n".join(self._texts[::step])

    @cached_property
    def _capitals(self) -> dict[str, list[int]]:
        """Where each word has a capital inside a sentence."""
        starts = defaultdict(list)
        if not self._language.capital_nouns:
            for match in _CAPITAL_INSIDE_A_SENTENCE.finditer(self._sample):
                starts[match[1]].append(match.start(1))
        return starts

    def _mostly_has_a_capital(self, word: str) -> bool:
        capitals = len(self._capitals.get(word, ()))
        if capitals < _FEWEST_USES:
            return False
        for count, _ in enumerate(re.finditer(rf" {word.lower()}\b", self._sample), start=1):
            if count >= capitals:
                return False
        return True

    def _is_a_person(self, word: str) -> bool:
        vocabulary = vocabulary_of(self._language.code)
        if vocabulary.kind(word) is Kind.FUNCTION_WORD or folded(word) in vocabulary.things:
            return False
        if word.lower() in vocabulary.cues["role"] | vocabulary.cues["thing-noun"]:
            return False

        starts = self._capitals[word]
        starts = starts[:: len(starts) // _MOST_USES + 1]
        signs = []
        for start in starts:
            before = self._sample[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
            after = self._sample[start : start + _CONTEXT].partition("\n")[0]
            signs.append(sign_of_a_person(before, after, self._language))
        return fmean(signs) >= _MEAN_SIGN
