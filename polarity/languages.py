"""The languages. Each is one entry here and one folder of data in `lexicons/`."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from polarity.errors import unknown
from polarity.storable import Storable, require
from polarity.utils.files import lexicons_folder

ENGLISH, OTHER = "en", "other"
#: Of the rules that are code. Saved models keep theirs: 1 is release 0.2.0's, and 2 is 0.3.0's.
EDITION = 3

# The lists that decide how text is read. lexicons/README.md describes each.
_RULES = (
    "negators particles stopwords contrast joins conjunctions rewrites seeds generic intensifiers "
    "determiners subjects copulas prenominal adjective-endings noun-endings "
    "idioms scopes affixes suffixes first-names after-names"
)


@dataclass(frozen=True, eq=False, repr=False)
class Language(Storable):
    """What is known of a language. A model keeps a copy, so later edits cannot change its scores.

    `language["negators"]` is one of its lists, as the first column to the second.
    """

    code: str
    name: str
    #: Whether Snowball has its stems, and simplemma its dictionary forms.
    stemmed: bool = False
    #: Whether it has part-of-speech tags and regular endings, which serve better than stems.
    tagged: bool = False
    #: Whether word vectors join a negating particle to the next word by default.
    joins_particles: bool = False
    #: Its valence lists, by their names in `resources/word_lists.py`. The first is the default.
    word_lists: tuple[str, ...] = ()
    #: Whether every noun has a capital, so that a capital does not mark a name.
    capital_nouns: bool = False
    #: Whether an unknown word is read as the common one of which it is a slip.
    mends_slips: bool = False
    #: Where text has no spaces: about how many of its characters make a word.
    word_length: int = 1
    edition: int = EDITION
    lists: dict[str, dict[str, str]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> dict[str, str]:
        return self.lists.get(name, {})

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    @property
    def is_english(self) -> bool:
        return self.code == ENGLISH

    @property
    def seeds(self) -> dict[str, float]:
        return {word: float(sign) for word, sign in self["seeds"].items()}

    def covers(self, found: Language) -> bool:
        """Whether a model for this language suits the one that a text was found to be in."""
        # A model for "other" knows no more of its language than that it has no word list here.
        return found.code == self.code or (self.code == OTHER and not found.word_lists)

    def stemmer(self) -> Callable[[str], str]:
        """Gives a word's Snowball stem, or the word itself if the language has none."""
        import Stemmer

        return Stemmer.Stemmer(self.code, 0).stemWord if self.stemmed else str

    def stems(self, words: list[str]) -> list[str]:
        return list(map(self.stemmer(), words))

    def lemma(self, word: str) -> str:
        """Its dictionary form."""
        from simplemma import lemmatize

        return lemmatize(word, self.code).lower() if word.isalpha() else word

    def lemmas(self, words: list[str]) -> list[str]:
        return list(map(self.lemma, words))

    def check_loaded(self) -> None:
        cells = [cell for rows in self.lists.values() for row in rows.items() for cell in row]
        require(set(map(type, [self.code, self.name, *cells])) == {str}, "language's lists")


_LISTED = [
    Language(
        ENGLISH,
        "English",
        stemmed=True,
        tagged=True,
        word_lists=("afinn", "wordnet", "vader"),
        mends_slips=True,
    ),
    Language("es", "Spanish", stemmed=True, word_lists=("senticon",)),
    Language("ru", "Russian", stemmed=True, joins_particles=True, word_lists=("rusentilex",)),
    Language("de", "German", stemmed=True, capital_nouns=True),
    Language("fr", "French", stemmed=True),
    Language("pt", "Portuguese", stemmed=True),
    Language("it", "Italian", stemmed=True),
    Language("ar", "Arabic", stemmed=True),
    Language("zh", "Chinese", word_length=2),
    Language("ja", "Japanese", word_length=2),
    Language("th", "Thai", word_length=2),
    Language(OTHER, "an unsupported language"),
]
# These are recognised and named, and have no rules.
_NAMED = """bg Bulgarian bn Bengali ca Catalan cs Czech da Danish el Greek et Estonian
    fa Persian fi Finnish he Hebrew hi Hindi hr Croatian hu Hungarian hy Armenian id Indonesian
    ka Georgian km Khmer ko Korean lt Lithuanian lv Latvian nl Dutch no Norwegian pl Polish
    ro Romanian sk Slovak sl Slovenian sr Serbian sv Swedish sw Swahili ta Tamil te Telugu
    tl Tagalog tr Turkish uk Ukrainian ur Urdu vi Vietnamese"""
_LISTED += [Language(*pair) for pair in re.findall(r"(\w+) (\w+)", _NAMED)]
ENTRIES = {entry.code: entry for entry in _LISTED}
CODES = tuple(ENTRIES)


@cache
def get(code: str) -> Language:
    """A language with its installed lists."""
    if code not in ENTRIES:
        raise unknown("language", code, CODES)
    lists = {name: rows for name in _RULES.split() if (rows := read_list(code, name))}
    return replace(ENTRIES[code], lists=lists)


def english() -> Language:
    return get(ENGLISH)


@cache
def of_format_2(code: Any) -> Language:
    """The language as it was for model formats 1 and 2, which stored only its code."""
    entry = json.loads((lexicons_folder() / "format-2.json").read_bytes())[code]
    return Language(**entry | {"word_lists": tuple(entry["word_lists"])})


@cache
def read_list(code: str, name: str) -> dict[str, str]:
    """A list of one language, as its first column to its second. It is empty if there is none."""
    paths = (lexicons_folder() / code).glob(f"{name}.t??")
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    rows = (line.partition("\t") for line in lines if line and not line.startswith("#"))
    return {word: value for word, _, value in rows}


def in_any_language(name: str) -> dict[str, str]:
    """The lists of this name as one, for words such as column names. Earlier languages win."""
    return {w: value for code in reversed(CODES) for w, value in read_list(code, name).items()}
