"""What the word lists and the dictionary say of a word. lexicons/README.md describes the lists."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache

from polarity.languages import CODES, ENGLISH, Language, get, read_list
from polarity.text import tags
from polarity.text.tokens import word_counts

_ALSO_A_WORD = "?"
_ACCENT = re.compile("[\u0300-\u036f]")
_PARTS = re.compile("[-']|(?<=[a-zа-я])(?=[A-ZА-Я])")
_SURNAME_PREFIX = re.compile(r"(?:Ma?c|De|Di|La|Le|Van|[OoDd]'|[AaEe]l-)[A-Z][a-z]|[Oo]'\w{4}")
# Lengthened words and laughter.
_NOISE = re.compile(r"(.)\1\1|(?:[hjх][aeа]){2}")
_SHORTEST_NAME = _SHORTEST_PART = 3


class Kind(Enum):
    #: A listed name that is nothing else: "Priya", "Jones".
    NAME = auto()
    #: A first name that is also a word: "Bill".
    FIRST_NAME_OR_WORD = auto()
    #: A surname that is also a word, or a name that is a brand, place or month: "Brown", "May".
    NAME_OR_THING = auto()
    #: In no list and no dictionary, or there only with a capital.
    UNKNOWN = auto()
    #: A brand, a place, a month.
    THING = auto()
    WORD = auto()
    FUNCTION_WORD = auto()


class Vocabulary:
    """The lists of every language at once, since people and brands travel.

    Another language's entry counts in full only if it is not a word of this one: "Ella" is a name
    in English, and "she" in Spanish.
    """

    def __init__(self, code: str) -> None:
        self.language = get(code)
        self._first_names = _names("given-names")
        self._surnames = _names("surnames")
        self._is_also_a_word: dict[str, bool] = {}
        for entry in [*_entries(code, "surnames"), *_entries(code, "given-names")]:
            name = entry.removesuffix(_ALSO_A_WORD)
            self._is_also_a_word[folded(name)] = name != entry
        self._function_words = {*self.language["stopwords"], *self.language["negators"]}

        # The dictionaries leave out words that never change their form, as adverbs do not.
        ordinary = set(_entries(code, "plain-words"))
        self._word_endings = tuple(word[1:] for word in ordinary if word.startswith("*"))
        self._ordinary_words = {*ordinary, *read_list(code, "valences")}

        self.things = set(map(folded, read_list(code, "months")))

        #: The phrases of each role in `personal-cues.tsv`.
        self.cues: dict[str, set[str]] = defaultdict(set)
        for other in CODES:
            self.things.update(map(folded, _entries(other, "not-people")))
            for line, role in read_list(other, "personal-cues").items():
                for cue in line.split("|"):
                    if other == code or self._travels(cue, role):
                        self.cues[role].add(cue)
        self._cue_words = set().union(*self.cues.values())
        self._function_words |= self.cues["title"]
        self._endings = tuple(self.cues["surname-ending"])

        self.kind = lru_cache(maxsize=100_000)(self._kind)

    def is_first_name(self, word: str) -> bool:
        return folded(word) in self._first_names

    def is_surname(self, word: str) -> bool:
        return folded(word) in self._surnames

    def is_ordinary(self, word: str) -> bool:
        """Whether the language has this lower-case word, other than as a proper noun."""
        if word in self._ordinary_words or word.endswith(self._word_endings):
            return True
        if self.language.tagged and _is_common_english(word):
            return True
        return _in_dictionary(word, self.language)

    def may_be_a_name(self, word: str) -> bool:
        """Whether it is unknown, and no compound of English words, as "legroom" is."""
        if self.kind(word) is not Kind.UNKNOWN:
            return False
        lower, common = word.lower(), word_counts()
        cuts = range(_SHORTEST_PART, len(lower) - _SHORTEST_PART + 1)
        for first, second in ((lower[:cut], lower[cut:]) for cut in cuts):
            if all(part in common and self.kind(part) is not Kind.NAME for part in (first, second)):
                return False
        return True

    def _travels(self, cue: str, role: str) -> bool:
        if role in ("particle", "verb-ending"):
            return role == "particle"
        return " " in cue or (len(cue) > 1 and not self.is_ordinary(cue))

    def _kind(self, written: str) -> Kind:
        word, key = written.lower(), folded(written)
        is_listed = key in self._first_names or key in self._surnames
        if key in self.things:
            return Kind.NAME_OR_THING if is_listed else Kind.THING
        if word in self._function_words:
            # "Will" is listed as both, but "He" and the Spanish "Ella" are nobody's name here.
            is_both = key in self._is_also_a_word and len(word) >= _SHORTEST_NAME
            return Kind.FIRST_NAME_OR_WORD if is_both else Kind.FUNCTION_WORD
        if is_listed:
            return self._listed_kind(word, key)
        if word in self._cue_words:
            return Kind.WORD
        if _SURNAME_PREFIX.match(written) and not self.is_ordinary(word):
            return Kind.NAME

        # "TVs" is the plural of an acronym.
        if written[:-1].isupper() and written.endswith("s"):
            return Kind.THING

        parts = [part for part in _PARTS.split(written) if part]
        if len(parts) > 1:
            return self._compound_kind(written, parts)

        if len(word) < _SHORTEST_NAME or _NOISE.search(word) or self.is_ordinary(word):
            return Kind.WORD
        if word.endswith(self._endings) or self._is_run_together(key):
            return Kind.NAME
        # Every language borrows words such as "email".
        return Kind.WORD if _is_common_english(word) else Kind.UNKNOWN

    def _is_run_together(self, key: str) -> bool:
        """As "janedoe" is, in a hashtag or the name of a site."""
        cuts = range(_SHORTEST_NAME + 1, len(key) - _SHORTEST_NAME + 1)
        return any(key[:cut] in self._first_names and key[cut:] in self._surnames for cut in cuts)

    def _listed_kind(self, word: str, key: str) -> Kind:
        is_word = self._is_also_a_word.get(key)
        if is_word is None:
            is_word = self.is_ordinary(word) or key in _english_words_among_names()

        if not is_word and len(word) >= _SHORTEST_NAME:
            return Kind.NAME
        return Kind.FIRST_NAME_OR_WORD if key in self._first_names else Kind.NAME_OR_THING

    def _compound_kind(self, written: str, parts: list[str]) -> Kind:
        """Of "Anne-Marie", "JaneDoe", "check-in" and "PayPal"."""
        kinds = set(map(self.kind, parts))
        if Kind.NAME in kinds and not self.is_ordinary(written.lower()):
            return Kind.NAME
        if written.isalpha():
            return Kind.THING
        if len(parts[0]) == 1:
            return Kind.WORD
        if kinds <= {Kind.UNKNOWN, Kind.FIRST_NAME_OR_WORD, Kind.NAME_OR_THING}:
            return Kind.UNKNOWN
        return Kind.WORD


@cache
def vocabulary_of(code: str) -> Vocabulary:
    return Vocabulary(code)


def folded(word: str) -> str:
    """In lower case and without accents, which people often leave out."""
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold()))


def _entries(code: str, list_name: str) -> Iterator[str]:
    for line in read_list(code, list_name):
        yield from line.split("|")


@cache
def _names(list_name: str) -> set[str]:
    """The names of every language, in all their grammatical cases."""
    names: set[str] = set()
    for code in CODES:
        cases = read_list(code, "name-cases")
        for entry in _entries(code, list_name):
            names.update(map(folded, _inflected(entry.removesuffix(_ALSO_A_WORD), cases)))
    return names


@cache
def _english_words_among_names() -> set[str]:
    """Words such as "max" and "good" turn up in the texts of every language."""
    entries = [*_entries(ENGLISH, "given-names"), *_entries(ENGLISH, "surnames")]
    return {entry.removesuffix(_ALSO_A_WORD) for entry in entries if entry.endswith(_ALSO_A_WORD)}


def _inflected(name: str, cases: dict[str, str]) -> list[str]:
    """The name, and its cases by the longest ending that fits. "-" is the ending of any name."""
    for length in (2, 1, 0):
        stem = name[: len(name) - length]
        endings = cases.get("-" + name[len(stem) :])
        if endings is not None:
            return [name, *(stem + ending for ending in endings.split("|"))]
    return [name]


def _in_dictionary(word: str, language: Language) -> bool:
    from simplemma import is_known, lemmatize

    try:
        if not is_known(word, language.code):
            return False
    except ValueError:  # There is no dictionary of this language.
        return word.isalpha()
    return language.capital_nouns or lemmatize(word, language.code).islower()


def _is_common_english(word: str) -> bool:
    """Brill's lexicon adds the slang of tweets, and "Italian" and "Russians", to the dictionary."""
    lexicon = tags.brill_lexicon()
    return any(lexicon.get(form, "NNP") != "NNP" for form in (word, word.capitalize()))
