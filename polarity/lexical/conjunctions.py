"""Orientation from adjectives joined by "and" and "but" (Hatzivassiloglou and McKeown 1997)."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.text import tags
from polarity.text.corpus import Corpus
from polarity.text.rules.reading import negated_tokens

# Until seed pairs say otherwise, a conjunction keeps its promise this often, as if seen so often.
_PRIOR_AGREEMENT, _PRIOR_PAIRS = 0.75, 20
# A word with few links stays near zero: it has this much weight of links to nothing.
_DOUBT = 2.0
_ROUNDS = 30


def joined_pairs(
    words: Corpus, seeds: np.ndarray, language: Language
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The word ids of each `adjective conjunction adjective`: left, conjunction and right.

    Adverbs and a comma may stand between them. Pairs under negation are left out.
    """
    promises = language["conjunctions"]
    if not promises:
        raise PolarityError(f"no conjunctions are known for {language}")
    joins = words.flags(promises.__contains__)
    negators = words.flags(language["negators"].__contains__)
    if language.tagged:
        adjective = np.isin(tags.word_tags(words), (*tags.ADJECTIVES, "VBN", "VBG")) | (seeds != 0)
        skipped = tags.word_tags(words) == "RB"
    else:
        # With no tagger, an adjective is what can follow "very".
        skipped = words.flags(language["intensifiers"].__contains__)
        endings = tuple(language["adjective-endings"])
        adjective = words.flags(lambda word: word.endswith(endings))
        adjective[words.ids[1:][skipped[words.ids[:-1]]]] = True
        adjective = (adjective & words.flags(str.isalpha)) | (seeds != 0)
    adjective &= ~words.flags(language["stopwords"].__contains__) & ~negators
    skipped = (skipped | words.flags(",".__eq__)) & ~joins & ~negators
    kept = np.flatnonzero(~skipped[words.ids])
    usable = (adjective[words.ids] & ~negated_tokens(words, language, 3))[kept]
    ids, rows = words.ids[kept], words.rows[kept]
    at = np.flatnonzero(usable[:-2] & joins[ids[1:-1]] & usable[2:] & (rows[:-2] == rows[2:]))
    at = at[ids[at] != ids[at + 2]]
    return ids[at], ids[at + 1], ids[at + 2]


def orientations(words: Corpus, seeds: np.ndarray, language: Language) -> np.ndarray:
    """A score for each word, whose sign is its half of the graph. `seeds` has each word's sign."""
    left, join, right = joined_pairs(words, seeds, language)
    promise = np.sign(words.lookup(language["conjunctions"], 0, np.float64))
    agreement = seeds[left] * seeds[right]
    agreed = np.bincount(join, agreement > 0, len(seeds))
    differed = np.bincount(join, agreement < 0, len(seeds))
    prior = 0.5 + promise * (_PRIOR_AGREEMENT - 0.5)
    odds = (agreed + _PRIOR_PAIRS * prior) / (differed + _PRIOR_PAIRS * (1 - prior))
    links = coo_array((np.log(odds)[join], (left, right)), shape=(len(seeds),) * 2).tocsr()
    links = links + links.T
    # A stock phrase such as "black and white" is one piece of evidence, however often it is used.
    links.data = np.sign(links.data) * np.log1p(np.abs(links.data))
    return _split(links, seeds)


def _split(links: csr_array, seeds: np.ndarray) -> np.ndarray:
    """Let each word side with its links, again and again. The seeds hold the halves in place."""
    weights = abs(links).sum(axis=1)
    sides = seeds.astype(np.float64)
    for _ in range(_ROUNDS):
        pull = links @ sides
        sides = np.where(seeds != 0, seeds, pull / (weights + _DOUBT))
    # As for a z-score, many links that agree count for more than one.
    return pull / np.sqrt(weights + _DOUBT)
