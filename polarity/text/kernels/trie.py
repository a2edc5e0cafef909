"""Phrases as a trie over word ids, and the two ways to find them in texts."""

import numpy as np

from polarity.utils.compiling import kernel

_LOW_HALF = (1 << 32) - 1
# Odd, and small enough that no product overflows, so that plain Python finds the same slots.
_PARENT_FACTOR, _WORD_FACTOR = 0x5851F42D, 0x2545F491


#: The number of words, the keys, their slots, the last slot that is a home, and the columns.
Trie = tuple[int, np.ndarray, np.ndarray, int, np.ndarray]


def trie_of(words: int, keys: np.ndarray, columns: np.ndarray | None) -> Trie:
    """Each word is a node, and after those comes one for each of `keys`.

    A key has a longer phrase's parent in its upper half, and its last word in the lower. `columns`
    gives each node's column, or -1. Without them, each node is its own column.
    """
    last_home = (1 << (2 * len(keys)).bit_length()) - 1
    steps = np.arange(len(keys))
    ordered = np.sort(_home.py_func(keys >> 32, keys & _LOW_HALF, last_home) << 32 | steps)

    # In order of their homes, each key takes the first free slot from its home on.
    places = np.maximum.accumulate((ordered >> 32) - steps) + steps
    slots = np.full(max(int(places.max(initial=0)), last_home) + 2, -1, np.int32)
    slots[places] = ordered & _LOW_HALF

    columns = np.empty(0, np.int32) if columns is None else columns.astype(np.int32, copy=False)
    return words, keys, slots, last_home, columns


@kernel(inline="always")
def _home(parent: np.ndarray, word: np.ndarray, last_home: int) -> np.ndarray:
    mixed = parent * _PARENT_FACTOR + word * _WORD_FACTOR
    return (mixed ^ (mixed >> 23)) & last_home


@kernel(inline="always")
def _find(parent: int, word: int, keys: np.ndarray, slots: np.ndarray, last_home: int) -> int:
    """The position in `keys` of a node's child, or -1."""
    key = np.int64(parent) << 32 | np.int64(word)
    slot = _home(np.int64(parent), np.int64(word), last_home)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot += 1
    return slots[slot]


@kernel()
def descend(nodes: np.ndarray, word_ids: np.ndarray, trie: Trie) -> None:
    """Replace each node by its child for the word beside it, or by -1."""
    words, keys, slots, last_home, _ = trie
    for at in range(len(nodes)):
        child = -1
        if nodes[at] >= 0 and word_ids[at] >= 0:
            child = _find(nodes[at], word_ids[at], keys, slots, last_home)
        nodes[at] = child + words if child >= 0 else -1


@kernel()
def find_ngrams(word_ids: np.ndarray, offsets: np.ndarray, trie: Trie, codes: np.ndarray) -> None:
    """Fill `codes` with the column of the n-gram of each order that ends at each token, or -1."""
    orders, size = codes.shape
    for at in range(size):
        codes[0, at] = word_ids[at]
    for order in range(1, orders):
        for at in range(1, size):
            codes[order, at] = codes[order - 1, at - 1]
        for start in offsets:
            if start < size:
                codes[order, start] = -1
        descend(codes[order], word_ids, trie)

    columns = trie[-1]
    for order in range(orders if len(columns) else 0):
        for at in range(size):
            if codes[order, at] >= 0:
                codes[order, at] = columns[codes[order, at]]


@kernel()
def longest_matches(word_ids: np.ndarray, offsets: np.ndarray, trie: Trie) -> np.ndarray:
    """The start, end and column of the longest phrases in each text, from left to right."""
    words, keys, slots, last_home, columns = trie
    spans, count = np.empty((len(word_ids), 3), np.int32), 0
    for text in range(len(offsets) - 1):
        start, text_end = offsets[text], offsets[text + 1]
        while start < text_end:
            node, at, end = int(word_ids[start]), start + 1, start
            while node >= 0:
                if columns[node] >= 0:
                    end, spans[count, 2] = at, columns[node]
                child = -1
                if at < text_end and word_ids[at] >= 0:
                    child = _find(node, word_ids[at], keys, slots, last_home)
                node, at = child + words if child >= 0 else -1, at + 1
            if end > start:
                spans[count, 0], spans[count, 1] = start, end
                count += 1
            start = max(end, start + 1)
    return spans[:count]
