"""Copies of a text, and texts that quote each other."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from zlib import crc32

import numpy as np

from polarity.text.corpus import Corpus, lowered
from polarity.text.interning import among
from polarity.text.tokens import BREAK
from polarity.utils.compiling import compiled

_SHINGLE_WORDS = 10
# A stock phrase can fill one or two shingles of a short text.
_SHINGLES_NEEDED = 3
_SAMPLING = 17
# Different people write the same shorter text, such as "thank you so much".
_TELLING_WORDS = 5
# Unrelated corpora share under 1% of their texts, through stock phrases and retweets.
_SEEN_SHARE, _SEEN_TEXTS = 0.05, 2
# Shorter texts tell only if they are many and nearly all are known.
_ALL_SHARE, _ALL_HASHES = 0.9, 20
# The Penn Treebank's names for brackets.
_BRACKETS = frozenset(["lrb", "rrb"])
_LETTERS = re.compile(r"[^\W_]+")


def fingerprints(corpus: Corpus) -> np.ndarray:
    """A number per text, equal for texts with the same tokens. It holds in this process only."""
    words = lowered(corpus)
    if BREAK in words.words:
        words = words.keep(words.ids != words.words.index(BREAK))
    return _hashes(words, 0)[0]


def copy_groups(corpus: Corpus) -> np.ndarray:
    """For each text, the position of its first copy."""
    _, first, group = np.unique(fingerprints(corpus), return_index=True, return_inverse=True)
    return first[group]


def wordings(corpus: Corpus) -> np.ndarray:
    """Like `fingerprints`, but blind to punctuation and to how a text was tokenised."""
    hashes = _hashes(_bare(corpus), 0)[0]
    return np.where(hashes == 0, fingerprints(corpus), hashes)


def shared_texts(ours: Corpus, theirs: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Mark the texts on each side that copy, contain or are mostly contained in one on the other.

    Case, punctuation and the way contractions were split are ignored.
    """
    sides = [corpus.derived("shingles", _shingles) for corpus in (ours, theirs)]
    small, large = sorted((shingles for _, shingles, _ in sides), key=len)
    common = _distinct(large[among(large, _distinct(small))])
    marks, quoted = [], []
    for whole, shingles, rows in sides:
        hit = among(shingles, common)
        hits, total = (np.bincount(found, minlength=len(whole)) for found in (rows[hit], rows))
        marks.append((hits >= _SHINGLES_NEEDED) & (2 * hits >= total))
        quoted.append(_distinct(shingles[hit & marks[-1][rows]]))
    for side, (whole, shingles, rows) in enumerate(sides):
        marks[side][rows[among(shingles, quoted[1 - side])]] = True
        marks[side] |= np.isin(whole, sides[1 - side][0]) & (whole != 0)
    return marks[0], marks[1]


def sketch(corpus: Corpus, earlier: Any = ()) -> np.ndarray:
    """A sorted sample of hashes of runs of words, by which texts are recognised.

    It also stands for the texts of an `earlier` sketch.
    """
    return _distinct(np.append(_sampled(corpus)[0], np.asarray(earlier, np.uint32)))


def recognised(corpus: Corpus, hashes: np.ndarray) -> bool:
    """Whether more of these texts copy or quote those of a `sketch` than chance explains."""
    sample, rows, hit = _looked_up(corpus, hashes)
    # A sketch that was cut short says nothing about higher hashes.
    within = sample <= hashes.max(initial=0)
    sample, rows, hit = sample[within], rows[within], hit[within]
    if len(_distinct(sample[hit])) >= max(_ALL_HASHES, _ALL_SHARE * len(_distinct(sample))):
        return True
    seen, checked = _mostly_hit(corpus, rows, hit)
    return bool(seen.sum() >= max(_SEEN_TEXTS, _SEEN_SHARE * checked.sum()))


def recognised_rows(corpus: Corpus, hashes: np.ndarray) -> np.ndarray:
    """Mark the texts that copy or quote those of a whole `sketch`."""
    return _mostly_hit(corpus, *_looked_up(corpus, hashes)[1:])[0]


def _looked_up(corpus: Corpus, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sample, rows = corpus.derived("sampled shingles", _sampled)
    return sample, rows, np.searchsorted(hashes, sample, "right") > np.searchsorted(hashes, sample)


def _mostly_hit(corpus: Corpus, rows: np.ndarray, hit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark the texts with a hit for half of their hashes, and those that could have had one."""
    telling = _bare(corpus).lengths[rows] >= _TELLING_WORDS
    hits, total = (
        np.bincount(rows[each], minlength=len(corpus)) for each in (hit & telling, telling)
    )
    return (hits > 0) & (2 * hits >= total), total > 0


def _sampled(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Each text's first shingle and one in `_SAMPLING` of the rest, or a short text whole.

    They are the same in every process.
    """
    words = _bare(corpus)
    whole, shingles, rows = _hashes(words, _SHINGLE_WORDS, lambda word: crc32(word.encode()))
    chosen = (shingles % _SAMPLING == 0) | (np.diff(rows, prepend=-1) != 0)
    short = np.flatnonzero((words.lengths > 0) & (words.lengths < _SHINGLE_WORDS))
    # The last word reaches only the lower half of a hash, and the shortest texts need it.
    wholes = (whole >> 32) ^ np.where(words.lengths < _TELLING_WORDS, whole, 0)
    hashes = np.append(shingles[chosen] >> 32, wholes[short])
    return hashes.astype(np.uint32), np.append(rows[chosen], short)


def _distinct(keys: np.ndarray) -> np.ndarray:
    """`np.unique`, which hashes integers and takes twenty times as long as sorting them."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=~keys[:1]) != 0]


def _shingles(corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return _hashes(_bare(corpus), _SHINGLE_WORDS)


def _bare(corpus: Corpus) -> Corpus:
    return corpus.derived("bare", lambda texts: lowered(texts).rewrite(_letter_runs))


def _letter_runs(word: str) -> Sequence[str]:
    if word in _BRACKETS:
        return ()
    return (word,) if word.isalpha() else _LETTERS.findall(word.removesuffix("n't"))


def _hashes(
    corpus: Corpus, width: int, of_word: Callable[[str], int] = hash
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    words = np.fromiter(map(of_word, corpus.words), np.int64, len(corpus.words))
    return _rolling_hashes(words, corpus.ids, corpus.offsets, width)


@compiled()
def _rolling_hashes(
    words: np.ndarray, ids: np.ndarray, offsets: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's hash, then the hash and the text of each run of `width` words."""
    base, lead = 0x2545F4914F6CDD1D, 1
    for _ in range(width - 1):
        lead *= base
    whole = np.zeros(len(offsets) - 1, np.int64)
    shingles = np.empty(len(ids) if width else 0, np.int64)
    rows = np.empty(len(shingles), np.int32)
    found = 0
    for row in range(len(whole)):
        window = 0
        for at in range(offsets[row], offsets[row + 1]):
            whole[row] = (whole[row] ^ (whole[row] >> 31)) * base + words[ids[at]]
            window = window * base + words[ids[at]]
            if width and at - offsets[row] >= width - 1:
                shingles[found], rows[found] = window, row
                window -= lead * words[ids[at - width + 1]]
                found += 1
    return whole, shingles[:found], rows[:found]
