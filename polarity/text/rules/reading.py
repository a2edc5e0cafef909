"""Putting the rules to work: on any texts for a fitted model, or on a whole corpus."""

from collections.abc import Callable
from functools import lru_cache
from struct import Struct

import numpy as np

from polarity.languages import Language
from polarity.text.corpus import Corpus, lowered
from polarity.text.interning import renumber
from polarity.text.kernels.table import BoundedTable, TokenTable
from polarity.text.rules import context
from polarity.text.rules.context import (
    ENTRY_ID,
    FELT,
    IDIOM_SYMBOL,
    IS_PART,
    OPENS_TEXT,
    ORDINARY,
    ROLE,
    TRAITS,
    UNLIMITED,
    WIDTH,
    WORD_ID,
    Read,
)
from polarity.text.rules.idioms import OTHER_WORD, Idioms, Patterns, apply_idioms
from polarity.text.rules.names import names_and_parts
from polarity.text.rules.words import NAME, word_rules
from polarity.utils.compiling import kernel

# A row has what is true of the word in its language, and then its two ids.
_FACTS, _IDS = Struct(f"{WORD_ID}i"), Struct("2i")
_ORDINARY_WORD = _FACTS.pack(0, 0, context.WORD, 0, 0, OTHER_WORD)


@kernel()
def read(ids: np.ndarray, offsets: np.ndarray, flat_rows: np.ndarray, patterns: Patterns) -> Read:
    """Apply every rule that needs no word list to the rows that a `Reader` gives."""
    rows = flat_rows.reshape((len(flat_rows) // WIDTH, WIDTH))
    chosen, origins, new_offsets = names_and_parts(ids, offsets, rows, patterns[-1])

    size = new_offsets[-1]
    word_ids, entry_ids = np.empty(size, np.int32), np.empty(size, np.int32)
    traits, symbols = np.empty(size, np.int32), np.empty(size, np.int32)
    roles, muted = np.empty(size, np.uint8), np.empty(size, np.uint8)
    moods, uses = np.empty(size, np.uint8), np.empty(size, np.uint8)
    for at in range(size):
        row = chosen[at]
        word_ids[at], entry_ids[at] = rows[row, WORD_ID], rows[row, ENTRY_ID]
        traits[at], symbols[at] = rows[row, TRAITS], rows[row, IDIOM_SYMBOL]
        roles[at], muted[at], moods[at], uses[at] = rows[row, ROLE], 0, FELT, ORDINARY
    for start in new_offsets:
        if start < size:
            traits[start] |= OPENS_TEXT

    texts = Read(
        new_offsets, origins[:size], word_ids, entry_ids, traits, roles, muted, moods, uses
    )
    apply_idioms(symbols, texts, patterns)
    return texts


class Reader:
    """Gives texts as the rows that `read` takes, with a model's own ids in them.

    `ids_of` gives a word's `WORD_ID` and `ENTRY_ID`. Without `rules`, there are no names, parts or
    idioms.
    """

    def __init__(
        self, language: Language, rules: bool, ids_of: Callable[[str], tuple[int, int]]
    ) -> None:
        self.rules = has_rules(language, rules)
        self._words, self._ids_of = word_rules(language), ids_of
        self._idioms, self.patterns = _idioms_of(language, self.rules)
        self._listed = self._words.listed | self._idioms.symbols.keys()
        self._endings = self._words.endings + self._idioms.endings
        self._parts = BoundedTable(lambda part: self._row(part, IS_PART, False))

        has_names = self.rules and not language.capital_nouns
        table = TokenTable(self._rows, WIDTH, language.edition, has_names, self._parts[NAME])
        self.tokens = table.tokens

    def _rows(self, token: str) -> bytes:
        word = token.lower()
        is_plain = word == token and word.isalpha()
        if is_plain and word not in self._listed and not word.endswith(self._endings):
            # No rule speaks of most words, and all that they have is their ids.
            return _ORDINARY_WORD + _IDS.pack(*self._ids_of(word))

        parts = self._words.parts(word) if self.rules else []
        row = self._row(word, len(parts), word != token)
        return row + b"".join(map(self._parts.__getitem__, parts)) if parts else row

    def _row(self, word: str, parts: int, is_shouted: bool) -> bytes:
        role = self._words.role(word)
        traits = self._words.traits(word, role)
        if is_shouted:
            traits = traits & ~context.FIRST_NAME | context.SHOUTED
        name_symbol = self._words.name_symbols.get(word, 0)
        facts = _FACTS.pack(0, parts, role, traits, name_symbol, self._idioms.symbol(word, role))
        return facts + _IDS.pack(*self._ids_of(word))


class Reading:
    """A corpus after the rules. `words` has its tokens, and `read` what the rules made of them."""

    def __init__(self, texts: Corpus, language: Language, rules: bool) -> None:
        numbers: dict[str, int] = {}
        reader = Reader(language, rules, lambda word: (numbers.setdefault(word, len(numbers)), -1))
        self.language, self.rules = language, reader.rules
        seen = read(*reader.tokens(texts.encoded()), reader.patterns)

        #: Marks the tokens of the corpus itself that are names.
        self.is_name = np.zeros(len(texts.ids), bool)
        self.is_name[seen.origins[seen.word_ids == numbers[NAME]]] = True
        used = renumber(seen.word_ids, len(numbers)).tolist()
        words = list(map(list(numbers).__getitem__, used))
        self.words = Corpus(texts.texts, seen.word_ids, seen.offsets, words, None, texts.edition)
        # A corpus keeps its reading, so the arrays that are not needed again make room.
        self.read = seen._replace(entry_ids=seen.word_ids)

    @classmethod
    def of(cls, texts: Corpus, language: Language, rules: bool = True) -> Reading:
        rules = has_rules(language, rules)
        return texts.derived(("reading", language, rules), lambda _: cls(texts, language, rules))


def has_rules(language: Language, wanted: bool = True) -> bool:
    return wanted and language.edition > 1


def word_roles(corpus: Corpus, language: Language) -> np.ndarray:
    """Each word's part in negation."""
    return np.fromiter(map(word_rules(language).role, corpus.words), np.uint8, len(corpus.words))


def negated_tokens(corpus: Corpus, language: Language, reach: int | None = None) -> np.ndarray:
    """Mark each word after a negator, up to the next punctuation mark or `reach` words."""
    roles = word_roles(corpus, language)[corpus.ids]
    return context.negated_words(roles, corpus.offsets, reach or UNLIMITED)


def contrast(corpus: Corpus, language: Language) -> np.ndarray:
    """1 for the tokens from a sentence's last contrast word on, -1 before it, and 0 elsewhere."""

    def measure(texts: Corpus) -> np.ndarray:
        words = lowered(texts)
        traits = words.lookup(word_rules(language).listed_traits, 0, np.int32)
        return context.contrast_sides(traits[words.ids], words.offsets)

    return corpus.derived(("contrast", language), measure)


@lru_cache(maxsize=32)
def _idioms_of(language: Language, rules: bool) -> tuple[Idioms, Patterns]:
    words = word_rules(language)
    idioms = Idioms(language["idioms"] | language["scopes"] if rules else {}, words.role)
    return idioms, idioms.patterns(words.follow_name)
