"""The sparse features of `hybrid`: stemmed n-grams, and the character n-grams of words."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polarity.languages import Language
from polarity.learners.counts import presence, scaled, with_values
from polarity.model.ngram_features import inverse_frequencies, text_frequencies
from polarity.storable import Storable
from polarity.text.characters import spelled
from polarity.text.corpus import Corpus, lowered
from polarity.text.emphasis import emphasis
from polarity.text.ngrams import NgramIndex, count_matrix
from polarity.text.view import View, stemmed

_ORDER, _TFIDF_ORDER, _CHARACTER_ORDER = 3, 2, 5
# In a corpus this long, n-grams seen once only cost time.
_PRUNED_ABOVE_TOKENS = 1_000_000
# Long texts have every character n-gram, and a large corpus has every inflection.
_CHARACTERS_UP_TO_MEAN_LENGTH, _CHARACTERS_UP_TO_TOKENS = 200, 3_000_000
# A title or a closing verdict often says more than all the rest of a long text.
_LONG_ABOVE_TOKENS, _START_TOKENS, _END_TOKENS = 100, 10, 50


class Matrices(NamedTuple):
    """`ngrams` holds the whole text with its emphasis, then, for long texts, its start and end."""

    tfidf: csr_array
    ngrams: list[csr_array]
    characters: csr_array | None


class HybridFeatures(Storable):
    def __init__(self, language: Language) -> None:
        self.view = stemmed(language, negation=True)
        self.start_tokens, self.end_tokens = _START_TOKENS, _END_TOKENS

    def migrate_from(self, format: int) -> None:
        if format == 1:
            self.start_tokens, self.end_tokens = 25, 100

    def fit_transform(self, texts: Corpus) -> Matrices:
        words = self.view(texts)
        min_texts = 2 if len(words.ids) > _PRUNED_ABOVE_TOKENS else 1
        self.index, codes = NgramIndex.build(words, _ORDER, min_texts=min_texts)
        width = int(np.sum(self.index.orders <= _TFIDF_ORDER))
        counts = count_matrix(codes[:_TFIDF_ORDER], words.offsets, width)
        self.idf = inverse_frequencies(counts).astype(np.float32)
        self.long_texts = bool(len(words.ids) > _LONG_ABOVE_TOKENS * len(texts))
        self.character_index: NgramIndex | None = None
        characters = None
        if len(words.ids) <= min(
            _CHARACTERS_UP_TO_MEAN_LENGTH * len(texts), _CHARACTERS_UP_TO_TOKENS
        ):
            self.character_index, _ = NgramIndex.build(
                spelled(lowered(texts).words), _CHARACTER_ORDER
            )
            every = self._characters(texts)
            kept = np.flatnonzero((text_frequencies(every) > 1) & (self.character_index.orders > 1))
            self.character_index, characters = self.character_index.restrict(kept), every[:, kept]
        return self._matrices(texts, codes, characters)

    def transform(self, texts: Corpus) -> Matrices:
        characters = None if self.character_index is None else self._characters(texts)
        return self._matrices(texts, self.index.codes(self.view(texts)), characters)

    def knows_spellings(self, texts: Corpus) -> np.ndarray:
        """Whether each text has a word with a known character n-gram."""
        if self.character_index is None:
            return np.zeros(len(texts), bool)
        words = lowered(texts)
        known = (np.diff(self._spellings(words.words).indptr) > 0) & words.flags(
            lambda w: w[0].isalnum()
        )
        return words.totals(known[words.ids]) > 0

    def by_phrase(self, text: Corpus, columns: np.ndarray) -> list[str]:
        """The words that stand in one text for each n-gram column, unstemmed."""
        codes = self.index.codes(self.view(text))
        shown = View(self.view.language, negation=True)(text).tokens(0)
        places = {codes[order, at]: (order, at) for order, at in np.argwhere(codes >= 0)[::-1]}
        return [
            " ".join(shown[at - order : at + 1]) for order, at in map(places.__getitem__, columns)
        ]

    def by_word(
        self, text: Corpus, columns: np.ndarray, parts: np.ndarray
    ) -> tuple[list[str], np.ndarray]:
        """What character n-grams contribute to one text, shared among the words that have them."""
        words = lowered(text).words
        owners = presence(self._spellings(words))[:, columns]
        return words, owners @ (parts / owners.sum(axis=0)[:, None])

    def _matrices(self, texts: Corpus, codes: np.ndarray, characters: csr_array | None) -> Matrices:
        words = self.view(texts)
        counts = count_matrix(codes[:_TFIDF_ORDER], words.offsets, len(self.idf))
        ngrams = [self.index.counts(words, codes, emphasis(texts, self.view.language), add=False)]
        if self.long_texts:
            starts, ends = words.offsets[:-1], words.offsets[1:]
            ngrams.append(self._span(codes, starts, np.minimum(starts + self.start_tokens, ends)))
            ngrams.append(self._span(codes, np.maximum(ends - self.end_tokens, starts), ends))
        return Matrices(
            scaled(with_values(counts, 1 + np.log(counts.data)), self.idf, norm=1),
            ngrams,
            characters,
        )

    def _span(self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> csr_array:
        offsets = np.append(0, np.cumsum(ends - starts))
        tokens = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)
        return count_matrix(codes.take(tokens, axis=1), offsets, len(self.index), add=False)

    def _characters(self, texts: Corpus) -> csr_array:
        words = lowered(texts)
        counts = count_matrix(words.ids[None], words.offsets, len(words.words))
        return presence(counts @ self._spellings(words.words))

    def _spellings(self, words: list[str]) -> csr_array:
        assert self.character_index is not None
        return self.character_index.counts(spelled(words))
