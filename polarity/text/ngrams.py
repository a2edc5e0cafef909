"""N-grams as the columns of a sparse matrix."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polarity.storable import Storable, require
from polarity.text.corpus import Corpus
from polarity.text.interning import add_pairs
from polarity.text.kernels.counting import tally
from polarity.text.kernels.trie import Trie, descend, trie_of
from polarity.text.tokens import BREAK
from polarity.utils.arrays import unchecked
from polarity.utils.compiling import compiled
from polarity.utils.threads import in_spans

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LOW_HALF = (1 << 32) - 1
#: Any text has these, so they are no evidence.
EMPTY_MARKS = frozenset(f".,;:'\"()-{BREAK}")
_UNWEIGHTED = np.empty(0)


class NgramIndex(Storable):
    """An exact trie of the n-grams seen in training.

    An n-gram of each order is a pair: its prefix's number in the order below, and its last word.
    Nodes are numbered order by order, and alphabetically, so that a saved index does not spell out
    the training texts. `columns`, if set, maps nodes to a chosen few, or to -1.
    """

    def __init__(self, words: list[str], order: int, unordered: bool = False) -> None:
        self.words = words
        self.pairs = [np.empty(0, np.int64) for _ in range(order - 1)]
        self.unordered = unordered
        self.columns: np.ndarray | None = None

    @classmethod
    def build(
        cls, corpus: Corpus, order: int, unordered: bool = False, min_texts: int = 1
    ) -> tuple["NgramIndex", np.ndarray]:
        """Index the n-grams of at least `min_texts` texts. Also returns the corpus's `codes`."""
        index, codes, _ = cls([], order, unordered).extended(corpus)
        if min_texts > 1:
            frequent = _texts_with(codes, corpus.offsets, len(index)) >= min_texts
            columns = np.where(frequent, np.cumsum(frequent, dtype=np.int32) - 1, -1)
            _number_across_orders(codes, np.zeros(order, np.int64), columns)
            index = index.restrict(np.flatnonzero(frequent))
        return index, codes

    def extended(self, corpus: Corpus) -> tuple["NgramIndex", np.ndarray, np.ndarray]:
        """A whole index of these n-grams and the corpus's.

        Also returns the corpus's `codes` in it, and its node for each column of this one.
        """
        words = sorted({*self.words, *corpus.words} if self.words else corpus.words)
        index = NgramIndex(words, len(self.pairs) + 1, self.unordered)
        # Until the end, the earlier n-grams keep their numbers within each order.
        moved = np.array([index.word_ids[word] for word in self.words], np.int64)
        for level, pairs in enumerate(self.pairs):
            prefixes = pairs >> 32 if level else moved[pairs >> 32]
            index.pairs[level] = prefixes << 32 | moved[pairs & _LOW_HALF]

        def add(level: int, prefixes: np.ndarray, words: np.ndarray) -> np.ndarray:
            nodes, index.pairs[level] = add_pairs(prefixes, words, index.pairs[level])
            return nodes

        codes = index._walk(corpus.codes(index.word_ids), corpus.offsets, add)
        sorted_nodes = index._sort_pairs()
        _number_across_orders(codes, index._starts, sorted_nodes)
        longer = zip(index._starts[1:], self.pairs, strict=False)
        earlier = np.concatenate([moved, *(start + np.arange(len(p)) for start, p in longer)])
        return index, codes, self._by_column(sorted_nodes[earlier].astype(np.int64))

    def codes(self, corpus: Corpus) -> np.ndarray:
        """The column of the n-gram of each order (row) that ends at each token, or -1."""
        trie = self.trie

        def find(_: int, nodes: np.ndarray, words: np.ndarray) -> np.ndarray:
            in_spans(lambda a, b: descend(nodes[a:b], words[a:b], trie), len(nodes), len(nodes))
            return nodes

        nodes = self._walk(corpus.codes(self.word_ids), corpus.offsets, find)
        if self.columns is not None:
            _number_across_orders(nodes, np.zeros(len(nodes), np.int64), self.columns)
        return nodes

    def knows(self, corpus: Corpus) -> np.ndarray:
        """Whether each text has a word of this index, other than a mark that any text has."""
        known = corpus.flags(lambda word: word in self.word_ids and word not in EMPTY_MARKS)
        return corpus.totals(known[corpus.ids]) > 0

    def counts(
        self,
        corpus: Corpus,
        codes: np.ndarray | None = None,
        weights: np.ndarray = _UNWEIGHTED,
        add: bool = True,
    ) -> "csr_array":
        """Texts by n-grams: the sum, or the largest, of the weights of each one's last tokens."""
        codes = self.codes(corpus) if codes is None else codes
        return count_matrix(codes, corpus.offsets, len(self), weights, add)

    def __len__(self) -> int:
        return int(self._starts[-1]) if self.columns is None else len(self._column_nodes)

    @property
    def orders(self) -> np.ndarray:
        """How many words each column has."""
        return self._by_column(np.repeat(np.arange(1, len(self._starts)), np.diff(self._starts)))

    @property
    def prefixes(self) -> np.ndarray:
        """The node of each column's prefix, or -1 for a single word."""
        longer = [(p >> 32) + start for p, start in zip(self.pairs, self._starts, strict=False)]
        return self._by_column(np.concatenate([np.full(len(self.words), -1), *longer]))

    def word_sums(self, word_values: np.ndarray) -> np.ndarray:
        """For each column, the sum of a value per word over its words."""
        sums = [word_values]
        for pairs in self.pairs:
            sums.append(sums[-1][pairs >> 32] + word_values[pairs & _LOW_HALF])
        return self._by_column(np.concatenate(sums))

    def names(self, columns: Iterable[int]) -> list[str]:
        return [" ".join(self._spell(column)) for column in columns]

    def restrict(self, nodes: np.ndarray) -> "NgramIndex":
        """An index whose columns are these nodes of a whole index. It keeps only what they need."""
        needed = np.zeros(self._starts[-1], bool)
        needed[nodes] = True
        levels = np.split(needed, self._starts[1:-1])
        for level in reversed(range(len(self.pairs))):
            pairs = self.pairs[level][levels[level + 1]]
            levels[level][pairs >> 32] = True
            levels[0][pairs & _LOW_HALF] = True
        numbers = [np.cumsum(level) - 1 for level in levels]
        words = [self.words[word] for word in np.flatnonzero(levels[0]).tolist()]
        small = NgramIndex(words, len(levels), self.unordered)
        for level, pairs in enumerate(self.pairs):
            kept = pairs[levels[level + 1]]
            small.pairs[level] = numbers[level][kept >> 32] << 32 | numbers[0][kept & _LOW_HALF]
        small.columns = np.full(needed.sum(), -1, np.int32)
        small.columns[np.searchsorted(np.flatnonzero(needed), nodes)] = np.arange(len(nodes))
        return small

    def check_loaded(self) -> None:
        require(set(map(type, self.words)) <= {str}, "words")
        for pairs, shorter in zip(self.pairs, np.diff(self._starts), strict=False):
            require(pairs.dtype == np.int64 and pairs.ndim == 1, "n-grams")
            known = (pairs >= 0) & (pairs >> 32 < shorter) & (pairs & _LOW_HALF < len(self.words))
            require(known.all(), "n-grams")
        if self.columns is not None:
            chosen = np.sort(self.columns[self.columns >= 0])
            require(self.columns.shape == (self._starts[-1],), "n-gram columns")
            require((self.columns >= -1).all(), "n-gram columns")
            require((chosen == np.arange(len(chosen))).all(), "n-gram columns")

    def _sort_pairs(self) -> np.ndarray:
        """Returns each node's new number."""
        ranks = [np.arange(len(self.words), dtype=np.int32)]
        for level, pairs in enumerate(self.pairs):
            keys = (
                ranks[-1][pairs >> 32].astype(np.int64) << 32 | pairs & _LOW_HALF
                if level
                else pairs
            )
            order = np.argsort(keys)
            self.pairs[level] = keys[order]
            ranks.append(np.empty(len(order), np.int32))
            ranks[-1][order] = np.arange(len(order), dtype=np.int32)
        starts = self._starts.tolist()
        return np.concatenate([rank + start for rank, start in zip(ranks, starts, strict=False)])

    def _walk(
        self,
        ids: np.ndarray,
        offsets: np.ndarray,
        extend: Callable[[int, np.ndarray, np.ndarray], np.ndarray],
    ) -> np.ndarray:
        nodes = np.empty((len(self.pairs) + 1, len(ids)), np.int32)
        nodes[0] = ids
        window = [ids]
        for level in range(len(self.pairs)):
            if self.unordered:
                window.append(_previous(window[-1], offsets))
                node, *rest = np.sort(window, axis=0)
                for step, words in enumerate(rest):
                    node = extend(step, node, words)
            else:
                node = extend(level, _previous(nodes[level], offsets), ids)
            nodes[level + 1] = node
        return nodes

    def _by_column(self, node_values: np.ndarray) -> np.ndarray:
        return node_values if self.columns is None else node_values[self._column_nodes]

    def _spell(self, column: int) -> list[str]:
        node = column if self.columns is None else self._column_nodes[column]
        order = int(np.searchsorted(self._starts, node, side="right"))
        node -= self._starts[order - 1]
        words = []
        for pairs in reversed(self.pairs[: order - 1]):
            words.append(self.words[pairs[node] & _LOW_HALF])
            node = pairs[node] >> 32
        return [self.words[node], *reversed(words)]

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum([0, len(self.words), *map(len, self.pairs)])

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def trie(self) -> Trie:
        levels = zip(self.pairs, self._starts, strict=False)
        keys = np.concatenate([np.empty(0, np.int64), *(p + (start << 32) for p, start in levels)])
        return trie_of(len(self.words), keys, self.columns)

    @cached_property
    def _column_nodes(self) -> np.ndarray:
        assert self.columns is not None
        nodes = np.flatnonzero(self.columns >= 0)
        return nodes[np.argsort(self.columns[nodes])]


def count_matrix(
    codes: np.ndarray,
    offsets: np.ndarray,
    width: int,
    weights: np.ndarray = _UNWEIGHTED,
    add: bool = True,
) -> "csr_array":
    """Records by codes. See `tally`. The column indices of a row are not sorted."""
    if codes.max(initial=-1) >= width:
        raise ValueError("a code is past the last column")
    values, indices = np.empty(codes.size), np.empty(codes.size, np.int32)

    def fill(start: int, end: int) -> tuple[int, np.ndarray]:
        at = (offsets[start] - offsets[0]) * len(codes)
        return at, tally(codes, offsets[start : end + 1], weights, add, values[at:], indices[at:])

    # Each span fills its own stretch, and the gaps between them are then closed.
    (_, pointers), *later = in_spans(fill, len(offsets) - 1, codes.size)
    for at, own in later:
        for array in (values, indices):
            array[pointers[-1] : pointers[-1] + own[-1]] = array[at : at + own[-1]]
        pointers = np.append(pointers, pointers[-1] + own[1:])
    values, indices = values[: pointers[-1]], indices[: pointers[-1]]

    if len(values) < 2**31:
        # scipy widens both index arrays if either is wide.
        pointers = pointers.astype(np.int32)
    return unchecked(values, indices, pointers, (len(offsets) - 1, width))


def _previous(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each token's predecessor's value, or -1 at the start of a text."""
    shifted = np.empty(len(values) + 1, values.dtype)
    shifted[1:] = values
    shifted[offsets] = -1
    return shifted[:-1]


@compiled()
def _texts_with(codes: np.ndarray, offsets: np.ndarray, width: int) -> np.ndarray:
    counts, last_text = np.zeros(width, np.int32), np.full(width, -1, np.int32)
    for layer in codes:
        for text in range(len(offsets) - 1):
            for code in layer[offsets[text] : offsets[text + 1]]:
                if code >= 0:
                    counts[code] += last_text[code] != text
                    last_text[code] = text
    return counts


@compiled()
def _number_across_orders(nodes: np.ndarray, starts: np.ndarray, columns: np.ndarray) -> None:
    for order in range(nodes.shape[0]):
        for at in range(nodes.shape[1]):
            if nodes[order, at] >= 0:
                nodes[order, at] = columns[nodes[order, at] + starts[order]]
