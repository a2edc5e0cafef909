"""From texts to weighted n-grams, and from those to a linear model's scores."""

from collections.abc import Iterable
from functools import cached_property
from struct import Struct
from typing import TYPE_CHECKING, Literal

import numpy as np

from polarity.storable import Storable, require
from polarity.text.corpus import Corpus
from polarity.text.kernels import counting
from polarity.text.kernels.counting import tally, weigh, weighted_sums
from polarity.text.kernels.table import TokenTable
from polarity.text.kernels.trie import Trie, find_ngrams
from polarity.text.ngrams import EMPTY_MARKS, NgramIndex
from polarity.text.rules.context import UNLIMITED, negated_words
from polarity.text.rules.words import PREFIX, word_rules
from polarity.text.view import View
from polarity.utils.arrays import unchecked
from polarity.utils.compiling import kernel
from polarity.utils.threads import in_spans, in_threads

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Weighting = Literal["counts", "binary", "log", "tfidf"]

_WEIGHTINGS = {
    "counts": counting.COUNTS,
    "binary": counting.BINARY,
    "log": counting.LOG,
    "tfidf": counting.TFIDF,
}
# A word's row: its role in negation, its id as it stands and negated, and whether any text has it.
_ROLE, _PLAIN_ID, _NEGATED_ID, _IS_EMPTY = range(4)
_WIDTH = 4
_ROW = Struct(f"{_WIDTH}i")
# As an id: the view leaves the word out, so that n-grams run across it.
_DROPPED = -2
_NO_IDF = np.empty(0, np.float32)


class NgramFeatures(Storable):
    """Turns texts into weighted n-grams. `tfidf` is sublinear, smoothed and of unit length."""

    idf = _NO_IDF

    def __init__(self, view: View, weighting: Weighting) -> None:
        self.view, self.weighting = view, weighting

    def fit_transform(self, texts: Corpus, order: int, min_texts: int = 1) -> "csr_array":
        words = self.view(texts)
        order += self.view.language.word_length - 1
        index, codes = NgramIndex.build(words, order, min_texts=min_texts)
        self._use(index)
        counts = index.counts(words, codes)
        if self.weighting == "tfidf":
            self.idf = inverse_frequencies(counts).astype(np.float32)
        return self._weighed(counts)

    def extend(self, texts: Corpus) -> tuple["csr_array", np.ndarray]:
        """Add these texts' n-grams. Returns their matrix, and where each earlier column now is."""
        words = self.view(texts)
        index, codes, earlier = self.index.extended(words)
        self._use(index)
        return self._weighed(index.counts(words, codes)), earlier

    def transform(self, texts: Corpus) -> "csr_array":
        blocks, tables = self._table.tokens(texts).blocks(), self._tables
        parts = in_threads(lambda block: _features(*block, *tables), blocks, len(blocks))
        values, columns, pointers, _ = zip(*parts, strict=True)
        sizes = np.concatenate([[0], *map(np.diff, pointers)])
        starts = sizes.cumsum(dtype=np.int32 if sizes.sum() < 2**31 else np.int64)
        shape = len(texts), len(self.index)
        return unchecked(np.concatenate(values), np.concatenate(columns), starts, shape)

    def scores(self, texts: Corpus, weights: np.ndarray, intercepts: np.ndarray) -> np.ndarray:
        """`transform(texts) @ weights + intercepts`, without the matrix."""
        if weights.shape != (self._columns, len(intercepts)):
            raise ValueError(f"weights of shape {weights.shape} for {self._columns} features")
        return self._table.tokens(texts).map(_scores, *self._tables, weights, intercepts)

    def knows(self, texts: Corpus) -> np.ndarray:
        """Whether each text has a word of the index, other than a mark that any text has."""

        def knows(*tokens: np.ndarray) -> np.ndarray:
            return _features(*tokens, *self._tables)[3]

        return self._table.tokens(texts).map(knows)

    def names(self, columns: Iterable[int]) -> list[str]:
        return self.index.names(columns)

    def check_loaded(self) -> None:
        require(self.weighting != "tfidf" or self.idf.shape == (len(self.index),), "frequencies")

    def _use(self, index: NgramIndex) -> None:
        # What was worked out for an earlier index must not outlive it.
        self.__dict__ = self.__getstate__()
        self.index = index

    def _weighed(self, counts: "csr_array") -> "csr_array":
        def weigh_rows(start: int, end: int) -> None:
            pointers = counts.indptr[start : end + 1].astype(np.int64)
            weigh(counts.data, counts.indices, pointers, _WEIGHTINGS[self.weighting], self.idf)

        in_spans(weigh_rows, counts.shape[0], len(counts.data))
        return counts

    @cached_property
    def _columns(self) -> int:
        return len(self.index)

    @cached_property
    def _tables(self) -> tuple[bool, Trie, int, int, np.ndarray]:
        index, weighting = self.index, _WEIGHTINGS[self.weighting]
        return bool(self.view.negation), index.trie, len(index.pairs) + 1, weighting, self.idf

    @cached_property
    def _table(self) -> TokenTable:
        view, word_ids = self.view, self.index.word_ids
        role, form = word_rules(view.language).role, view.shortener()
        drops_words = view.content_only or view.adjectives_only

        def describe(token: str) -> bytes:
            word = token.lower() if view.lowercase else token
            if drops_words and not view.keeps(word):
                return _ROW.pack(role(word), _DROPPED, _DROPPED, True)
            short = form(word) or word
            plain, negated = word_ids.get(short, -1), word_ids.get(PREFIX + short, -1)
            return _ROW.pack(role(word), plain, negated, short in EMPTY_MARKS)

        return TokenTable(describe, _WIDTH, view.language.edition)


def text_frequencies(counts: "csr_array") -> np.ndarray:
    from polarity.learners.counts import column_users

    every_row = np.ones(counts.shape[0], bool)
    return column_users(counts.indices, counts.indptr, every_row, counts.shape[1])


def inverse_frequencies(counts: "csr_array") -> np.ndarray:
    return np.log((1 + counts.shape[0]) / (1.0 + text_frequencies(counts))) + 1


@kernel()
def _features(
    ids: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    negation: bool,
    trie: Trie,
    orders: int,
    weighting: int,
    idf: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The three arrays of a CSR matrix, and whether each text has a known word."""
    size = offsets[-1]
    roles = np.empty(size, np.uint8)
    for at in range(size):
        roles[at] = rows[_WIDTH * ids[at] + _ROLE]
    negated = negated_words(roles, offsets, UNLIMITED if negation else 0)

    word_ids, kept_offsets = np.empty(size, np.int32), np.empty(len(offsets), np.int64)
    is_known = np.empty(len(offsets) - 1, np.bool_)
    kept = kept_offsets[0] = 0
    for text in range(len(is_known)):
        knows = False
        for at in range(offsets[text], offsets[text + 1]):
            row = _WIDTH * ids[at]
            word_id = rows[row + (_NEGATED_ID if negated[at] else _PLAIN_ID)]
            knows |= (word_id >= 0) & (rows[row + _IS_EMPTY] == 0)
            word_ids[kept] = word_id
            kept += word_id != _DROPPED
        kept_offsets[text + 1], is_known[text] = kept, knows

    codes = np.empty((orders, kept), np.int32)
    find_ngrams(word_ids, kept_offsets, trie, codes)
    values, columns = np.empty(codes.size), np.empty(codes.size, np.int32)
    pointers = tally(codes, kept_offsets, values[:0], np.True_, values, columns)
    weigh(values, columns, pointers, weighting, idf)
    return values[: pointers[-1]], columns[: pointers[-1]], pointers, is_known


@kernel()
def _scores(
    ids: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    negation: bool,
    trie: Trie,
    orders: int,
    weighting: int,
    idf: np.ndarray,
    weights: np.ndarray,
    intercepts: np.ndarray,
) -> np.ndarray:
    features = _features(ids, offsets, rows, negation, trie, orders, weighting, idf)
    scores = weighted_sums(features[0], features[1], features[2], weights)
    for text in range(len(scores)):
        for output in range(len(intercepts)):
            scores[text, output] += intercepts[output]
    return scores
