"""Semantic orientation from nearness to seed words (Turney 2002)."""

from collections.abc import Mapping

import numpy as np

from polarity.text.corpus import Corpus

SMOOTHING = 0.01


def near_tokens(corpus: Corpus, is_seed: np.ndarray, window: int, span: int = 1) -> np.ndarray:
    """Mark each token that ends a `span`-token phrase with a seed within `window` tokens of it."""
    before = np.concatenate([[0], np.cumsum(is_seed, dtype=np.int32)])
    ends = np.arange(1, len(is_seed) + 1)
    first, last = corpus.offsets[corpus.rows], corpus.offsets[corpus.rows + 1]
    around = (
        before[np.minimum(ends + window, last)] - before[np.maximum(ends - span - window, first)]
    )
    inside = before[ends] - before[np.maximum(ends - span, first)]
    return around > inside


def seed_hits(
    corpus: Corpus, codes: np.ndarray, seeds: Mapping[str, float], window: int = 10, span: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """How often each code is near a negative and a positive seed, and how often the seeds occur.

    `codes` gives the phrase that ends at each token of a lower-case corpus, or -1.
    """
    signs = np.sign(corpus.lookup(seeds, 0.0, np.float64)).astype(np.int8)[corpus.ids]
    size = codes.max(initial=-1) + 1
    hits = [
        np.bincount(
            codes[near_tokens(corpus, signs == sign, window, span) & (codes >= 0)], None, size
        )
        for sign in (-1, 1)
    ]
    return np.column_stack(hits), np.array([(signs < 0).sum(), (signs > 0).sum()])


def orientation(hits: np.ndarray, seed_counts: np.ndarray) -> np.ndarray:
    """log2(hits(p NEAR positive) hits(negative) / (hits(p NEAR negative) hits(positive)))."""
    rates = (hits + SMOOTHING) / (seed_counts + SMOOTHING)
    return np.log2(rates[:, 1] / rates[:, 0])
