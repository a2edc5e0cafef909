"""The scope of negation (Das and Chen 2001; Pang et al. 2002)."""

from functools import lru_cache

import numpy as np

from polarity.languages import Language
from polarity.text import tokens
from polarity.text.corpus import Corpus
from polarity.utils.compiling import compiled

PREFIX = "NOT_"
WORD, NEGATOR, PUNCTUATION, TRANSPARENT = range(4)

# Quotation marks and signs inside a clause neither take the prefix nor end the scope.
_TRANSPARENT = (*"\"'$%&/+=#@*€£", tokens.URL, tokens.USER)


@lru_cache(maxsize=32)
def _listed_kinds(language: Language) -> dict[str, int]:
    negators = language["negators"]
    return {
        **dict.fromkeys(_TRANSPARENT, TRANSPARENT),
        **dict.fromkeys([*negators, *map(str.upper, negators)], NEGATOR),
    }


def word_kinds(corpus: Corpus, language: Language) -> np.ndarray:
    """Each word's part in negation."""
    words = corpus.words
    kinds = np.where(np.strings.isalnum(np.array(words, "U1")), WORD, PUNCTUATION).astype(np.uint8)
    for ending in (word[1:] for word in language["negators"] if word[0] == "*"):
        kinds[corpus.ending(ending) + corpus.ending(ending.upper())] = NEGATOR
    listed = corpus.lookup(_listed_kinds(language), WORD, np.uint8)
    return np.where(listed, listed, kinds)


@compiled()
def scopes(ids: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, reach: int) -> np.ndarray:
    """Mark the negated tokens, given the kind of each id."""
    negated = np.zeros(len(ids), np.bool_)
    for text in range(len(offsets) - 1):
        left = 0
        for at in range(offsets[text], offsets[text + 1]):
            kind = kinds[np.uint32(ids[np.uint64(at)])]
            # Arithmetic in place of branches, which punctuation would mislead.
            is_word = kind <= NEGATOR
            negated[np.uint64(at)] = is_word & (left > 0)
            left = (left - is_word) * (kind != PUNCTUATION)
            left = reach if kind == NEGATOR else left
    return negated


def negated_tokens(corpus: Corpus, language: Language, reach: int | None = None) -> np.ndarray:
    """Mark each word after a negator, up to the next punctuation mark or `reach` words."""
    kinds = word_kinds(corpus, language)
    return scopes(corpus.ids, corpus.offsets, kinds, reach or len(corpus.ids))


def join_particles(corpus: Corpus, language: Language) -> Corpus:
    """Join each negating particle to the next word, as in `не_нравится`."""
    for particle in language["particles"]:
        if particle not in corpus.words:
            continue
        is_word = word_kinds(corpus, language) == WORD
        joined = np.zeros(len(corpus.ids), bool)
        joined[1:] = corpus.ids[:-1] == corpus.words.index(particle)
        joined[1:] &= is_word[corpus.ids[1:]] & (corpus.rows[1:] == corpus.rows[:-1])
        corpus = corpus.prefix(joined, f"{particle}_").keep(~np.roll(joined, -1))
    return corpus
