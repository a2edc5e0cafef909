"""Texts that differ in only a few words, found by MinHash (Broder 1997)."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from polarity.text.corpus import Corpus, lowered
from polarity.text.ngrams import NgramIndex
from polarity.text.overlap import wordings
from polarity.utils.compiling import compiled

# The Jaccard similarity of words and word pairs. Two words changed in twelve give 0.59.
_SIMILAR = 0.55
_BANDS, _BAND_WIDTH = 32, 3
# What this many texts have is the corpus's idiom, and is no sign of copying.
_COMMON_SHARE, _COMMON_TEXTS, _FEWEST_OWN = 0.05, 10, 5


def near_copies(corpus: Corpus, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each of `rows` is a copy or a near-copy of one of `others`."""
    groups = near_copy_groups(corpus)
    return np.isin(groups[rows], groups[others])


def near_copy_groups(corpus: Corpus) -> np.ndarray:
    """For each text, the position of the first that a chain of near-copies links it to."""
    return corpus.derived("near-copy groups", _groups)


def _groups(corpus: Corpus) -> np.ndarray:
    _, first, copy = np.unique(wordings(corpus), return_index=True, return_inverse=True)
    signatures, telling = _signatures(corpus)
    links = [np.array([np.arange(len(corpus)), first[copy]])]
    rows = np.sort(first[telling[first]])
    signatures = signatures[rows]
    # Similar texts agree on a whole band somewhere, so only such pairs are compared.
    for band in np.split(signatures, _BANDS, axis=1):
        keys = np.bitwise_xor.reduce(band, axis=1).astype(np.uint64) << 32
        ordered = np.sort(keys | np.arange(len(rows), dtype=np.uint64))
        alike = np.flatnonzero(ordered[1:] >> 32 == ordered[:-1] >> 32)
        pairs = ordered[[alike, alike + 1]].astype(np.uint32)
        similar = (signatures[pairs[0]] == signatures[pairs[1]]).mean(axis=1) >= _SIMILAR
        links.append(rows[pairs[:, similar]])
    ends = np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(len(corpus),) * 2)
    component = connected_components(graph, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _signatures(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Each text's least hashes, and whether it has enough uncommon words and pairs to go by."""
    words = lowered(corpus)
    index, codes = NgramIndex.build(words, 2)
    X = index.counts(words, codes)
    texts_with = np.bincount(X.indices, minlength=len(index))
    X = X[:, texts_with <= max(_COMMON_SHARE * len(corpus), _COMMON_TEXTS)]
    random = np.random.default_rng(0)
    hashes, factors = (
        random.integers(2**32, size=size, dtype=np.uint32) | 1
        for size in (X.shape[1], _BANDS * _BAND_WIDTH)
    )
    return _least_hashes(hashes[X.indices], X.indptr, factors), np.diff(X.indptr) >= _FEWEST_OWN


@compiled()
def _least_hashes(hashes: np.ndarray, offsets: np.ndarray, factors: np.ndarray) -> np.ndarray:
    least = np.full((len(offsets) - 1, len(factors)), 2**32 - 1, np.uint32)
    for text, row in enumerate(least):
        for value in hashes[offsets[text] : offsets[text + 1]]:
            for k in range(len(factors)):
                row[k] = min(row[k], np.uint32(value * factors[k]))
    return least
