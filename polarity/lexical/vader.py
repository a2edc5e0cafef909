"""The compound score of VADER (Hutto and Gilbert 2014), equal to that of its package.

The word lists and constants are the package's. Its own scorer reads the whole text again for each
word, so the rules are applied here, to chunks that are looked up once.
"""

import math
import string
from collections import defaultdict
from functools import cache
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from struct import Struct
from typing import NamedTuple

import numpy as np
from vaderSentiment import vaderSentiment as package

from polarity.text.corpus import Corpus
from polarity.text.kernels.table import BoundedTable, counting
from polarity.utils.compiling import kernel
from polarity.utils.mending import mended

_NEGATED, _SHOUTED = package.N_SCALAR, package.C_INCR
_STRESSED, _BEFORE_BUT, _AFTER_BUT = 1.25, 0.5, 1.5
# How much of a booster is left one, two and three words later.
_FADING = (1.0, 0.95, 0.9)
_SATURATION = 15
# Words that the rules ask for by name. Code 0 is any other word, and code 1 is no word at all.
_NAMED = "no or nor never so this without doubt least at very kind of but".split()  # noqa: SIM905
(_NO, _OR, _NOR, _NEVER, _SO, _THIS, _WITHOUT) = range(2, 9)
(_DOUBT, _LEAST, _AT, _VERY, _KIND, _OF, _BUT) = range(9, 16)
_NOTHING = 1
# These are letters to `str.split`, and would be spaces to `find_chunks`.
_CONTROLS = bytes([*range(9), *range(14, 28)])
_AS_LETTERS = bytes.maketrans(_CONTROLS, b"\x7f" * len(_CONTROLS))
_ROW = Struct("q")


class _Lists(NamedTuple):
    #: Each listed word's row in `traits`. Row 0 is for any other word, and row 1 for one in "n't".
    rows: dict[str, int]
    traits: np.ndarray
    emoji: dict[int, str]
    #: By the codes of three words, the first of which may be `_NOTHING`. NaN where none applies.
    idioms: np.ndarray
    phrase_boosts: np.ndarray


class _Words(NamedTuple):
    """One entry per distinct chunk. The valence of an unlisted word is NaN."""

    valence: np.ndarray
    boost: np.ndarray
    code: np.ndarray
    negates: np.ndarray
    shouts: np.ndarray


def compound_scores(corpus: Corpus) -> np.ndarray:
    """For each text its score, and whether any word counted."""
    lists = _lists()
    texts = mended(corpus.texts, corpus.edition)
    texts = [t if t.isascii() else " ".join(t.translate(lists.emoji).split()) for t in texts]
    ids, offsets, words = _by_table(texts) if corpus.is_few else _by_scanning(texts)
    found, ends, turns = _valences(
        ids, offsets, words, lists.traits, lists.idioms, lists.phrase_boosts
    )
    values, scores = found.tolist(), []
    for text, (start, end), turn in zip(
        texts, pairwise(ends.tolist()), turns.tolist(), strict=True
    ):
        own = values[start:end] if turn < 0 else _contrasted(values[start:end], turn)
        if total := sum(own):
            total += math.copysign(_emphasis(text), total)
        scores.append((round(total / math.sqrt(total * total + _SATURATION), 4), end > start))
    return np.array(scores, np.float64).reshape(-1, 2)


def _emphasis(text: str) -> float:
    questions = text.count("?")
    asking = 0.96 if questions > 3 else 0.18 * questions * (questions > 1)
    return 0.292 * min(text.count("!"), 4) + asking


def _contrasted(values: list[float], turn: int) -> list[float]:
    """Weigh the values before and after the first "but".

    The package finds each by its value, so one that equals an earlier result weighs that again.
    """
    holders: dict[float, list[int]] = defaultdict(list)
    for at, value in enumerate(values):
        heappush(holders[value], at)
        first = heappop(holders[value])
        values[first] = value * (_BEFORE_BUT if first < turn else _AFTER_BUT)
        heappush(holders[values[first]], first)
    return values


def _by_table(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each chunk's place among the words, each text's offset among the chunks, and the words."""
    chunks = [text.split() for text in texts]
    words = b"".join([b"".join(map(_CHUNKS.__getitem__, own)) for own in chunks])
    offsets = [0, *accumulate(map(len, chunks))]
    return counting(offsets[-1]), np.array(offsets), np.frombuffer(words, np.int64)


def _by_scanning(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same for many texts, with each distinct chunk among the words once."""
    from polarity.text.chunks import find_chunks

    data = b"\xff".join([*(text.encode(errors="surrogatepass") for text in texts), b""])
    ids, offsets, spellings = find_chunks(data.translate(_AS_LETTERS), 255, len(texts))
    chunks = spellings.decode(errors="surrogatepass").split("\0")[:-1]
    return ids, offsets, np.frombuffer(b"".join(map(_word, chunks)), np.int64)


def _word(chunk: str) -> bytes:
    """Twice a chunk's row, and one more if it is in capitals."""
    word = chunk.strip(string.punctuation)
    # What is under three letters without its punctuation is taken for an emoticon.
    if len(word) <= 2:
        word = chunk
    lower = word.lower()
    return _ROW.pack(2 * _lists().rows.get(lower, "n't" in lower) + word.isupper())


_CHUNKS = BoundedTable(_word)


@cache
def _lists() -> _Lists:
    analyzer = package.SentimentIntensityAnalyzer()
    tables = [
        {tuple(phrase.split()): value for phrase, value in table.items() if " " in phrase}
        for table in (package.SPECIAL_CASES, package.BOOSTER_DICT)
    ]
    named = dict.fromkeys([*_NAMED, *(w for table in tables for phrase in table for w in phrase)])
    codes = {word: code for code, word in enumerate(named, _NO)}
    cubes = np.full((2, *[len(codes) + _NO] * 3), np.nan)
    for cube, table in zip(cubes, tables, strict=True):
        for phrase, value in table.items():
            cube[(_NOTHING, *map(codes.__getitem__, phrase))[-3:]] = value
    emoji = {ord(sign): f" {name}" for sign, name in analyzer.emojis.items() if len(sign) == 1}
    words = ["", "xn't", *{*analyzer.lexicon, *package.BOOSTER_DICT, *package.NEGATE, *codes}]
    traits = [
        (
            analyzer.lexicon.get(word, np.nan),
            package.BOOSTER_DICT.get(word, 0),
            codes.get(word, 0),
            word in package.NEGATE or "n't" in word,
        )
        for word in words
    ]
    rows = dict(zip(words, range(len(words)), strict=True))
    return _Lists(rows, np.array(traits, float), emoji, cubes[0], np.nan_to_num(cubes[1]))


@kernel()
def _valences(
    ids: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    traits: np.ndarray,
    idioms: np.ndarray,
    boosts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values other than zero, each text's end among them, and how many precede its "but"."""
    own = traits[rows >> 1]
    words = _Words(own[:, 0], own[:, 1], own[:, 2].astype(np.int64), own[:, 3] > 0, rows & 1 > 0)
    values, found = np.empty(offsets[-1]), 0
    ends, turns = np.zeros(len(offsets), np.int64), np.full(len(offsets) - 1, -1)
    for row in range(len(turns)):
        text, mixed_case = ids[offsets[row] : offsets[row + 1]], False
        for word in text:
            mixed_case |= not words.shouts[word]
        for at, word in enumerate(text):
            if words.code[word] == _BUT and turns[row] < 0:
                turns[row] = found - ends[row]
            if not np.isnan(words.valence[word]) and not words.boost[word]:
                values[found] = _in_context(text, at, words, _SHOUTED * mixed_case, idioms, boosts)
                found += int(values[found] != 0)
        ends[row + 1] = found
    return values[:found], ends, turns


@kernel()
def _in_context(
    text: np.ndarray, at: int, words: _Words, shout: float, idioms: np.ndarray, boosts: np.ndarray
) -> float:
    """The valence of a listed word, given the three words before it and the two after it."""

    def code(step: int) -> int:
        return words.code[text[at + step]] if 0 <= at + step < len(text) else 0

    def unlisted(step: int) -> bool:
        return 0 <= at + step < len(text) and np.isnan(words.valence[text[at + step]])

    third, second, first, own, after = code(-3), code(-2), code(-1), code(0), code(1)
    if own == _KIND and after == _OF:
        return 0.0
    value = words.valence[text[at]]
    if _NO in (first, second) or (third == _NO and first in (_OR, _NOR)):
        value *= _NEGATED
    elif own == _NO and at + 1 < len(text) and not unlisted(1):
        value = 0.0
    if words.shouts[text[at]]:
        value += shout if value > 0 else -shout
    stressed = (
        False,
        second == _NEVER and first in (_SO, _THIS),
        (third == _NEVER and second in (_SO, _THIS)) or first in (_SO, _THIS),
    )
    certain = (
        False,
        second == _WITHOUT and first == _DOUBT,
        third == _WITHOUT and _DOUBT in (first, second),
    )
    for gap in range(3):
        if unlisted(-1 - gap):
            word = text[at - 1 - gap]
            boost = -words.boost[word] if value < 0 else words.boost[word]
            if boost and words.shouts[word]:
                boost += shout if value > 0 else -shout
            value += boost * _FADING[gap]
            if stressed[gap]:
                value *= _STRESSED
            elif words.negates[word] and not certain[gap]:
                value *= _NEGATED
    if unlisted(-3):
        # An idiom's valence replaces the word's. A later one here wins over an earlier.
        for idiom in (
            idioms[_NOTHING, third, second],
            idioms[third, second, first],
            idioms[_NOTHING, second, first],
            idioms[second, first, own],
            idioms[_NOTHING, first, own],
            idioms[_NOTHING, own, after],
            idioms[own, after, code(2)],
        ):
            value = value if np.isnan(idiom) else idiom
        value += boosts[third, second, first]
        value += boosts[_NOTHING, third, second]
        value += boosts[_NOTHING, second, first]
    if first == _LEAST and unlisted(-1) and second not in (_AT, _VERY):
        value *= _NEGATED
    return value
