"""From texts to rows of integers, one for each token, which is all that a kernel reads."""

import sys
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from polarity.text import breaks, tokens
from polarity.text.corpus import Corpus
from polarity.text.interning import recode
from polarity.utils.mending import mended
from polarity.utils.threads import in_threads

_MOST_ENTRIES, _LONGEST_KEY = 100_000, 64
# The arrays of a block of this many tokens stay in the processor's cache.
_BLOCK_TOKENS = 1 << 16
_COUNTING = np.arange(1 << 14, dtype=np.int32)
_CAPITAL = (1).to_bytes(4, sys.byteorder)


class Tokens(NamedTuple):
    """Token `at` has the row `ids[at]`, and text `i` has the tokens from `offsets[i]` on."""

    ids: np.ndarray
    offsets: np.ndarray
    #: As 32-bit integers, one row after another.
    rows: np.ndarray

    def map(self, kernel: Callable[..., np.ndarray], *tables: object) -> np.ndarray:
        """A kernel's result for each text. Many texts are shared among the cores."""
        if self.offsets[-1] <= _BLOCK_TOKENS:
            return kernel(*self, *tables)
        blocks = self.blocks()
        return np.concatenate(in_threads(lambda part: kernel(*part, *tables), blocks, len(blocks)))

    def blocks(self) -> list[Tokens]:
        """The same texts, a few at a time."""
        if self.offsets[-1] <= _BLOCK_TOKENS:
            return [self]
        cuts = np.flatnonzero(np.diff(self.offsets[:-1] // _BLOCK_TOKENS)) + 1
        blocks = []
        for first, last in pairwise([0, *cuts.tolist(), len(self.offsets) - 1]):
            start, end = self.offsets[first], self.offsets[last]
            offsets = self.offsets[first : last + 1] - start
            blocks.append(Tokens(self.ids[start:end], offsets, self.rows))
        return blocks


class BoundedTable(dict[str, bytes]):
    """Remembers what a function gave for short strings, and starts afresh when it is full.

    Each value stands by itself, so threads need no lock.
    """

    def __init__(self, function: Callable[[str], bytes]) -> None:
        self._function = function

    def __missing__(self, key: str) -> bytes:
        value = self._function(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= _MOST_ENTRIES:
                self.clear()
            self[key] = value
        return value


class TokenTable:
    """Works out each word's rows once, with `describe`, which gives `width` integers to a row.

    A few texts are looked up chunk by chunk, among the chunks that came before. Many texts come
    as a `Corpus`, which has found its distinct words already.

    With `marks_capitals`, the first integer of a word is set to 1 where the word has a capital.
    The rows in `header` come before all others.
    """

    def __init__(
        self,
        describe: Callable[[str], bytes],
        width: int,
        edition: int,
        marks_capitals: bool = False,
        header: bytes = b"",
    ) -> None:
        self._describe, self._width, self._edition = describe, width, edition
        self._marks_capitals, self._header = marks_capitals, header
        self._chunks = BoundedTable(self._chunk_rows)
        self._pieces = BoundedTable(self._piece_rows)

    def tokens(self, texts: Corpus) -> Tokens:
        if not texts.is_few or texts.edition != self._edition:
            return self._of_corpus(texts)

        rows, ends = [self._header], [0]
        size = len(self._header)
        for text in texts.texts:
            if text.isascii():
                chunks = breaks.unmarked(text, self._edition).split()
            else:
                [text] = mended([text], self._edition)
                # `split()` would also cut at spaces that the token rules must see.
                chunks = breaks.unmarked(text, self._edition).split(" ")
            rows.append(b"".join(map(self._chunks.__getitem__, chunks)))
            size += len(rows[-1])
            ends.append(size // (4 * self._width))
        return Tokens(counting(ends[-1]), np.array(ends), np.frombuffer(b"".join(rows), np.int32))

    def _chunk_rows(self, chunk: str) -> bytes:
        if chunk.isalpha() and chunk.isascii():
            return self._piece_rows(chunk)
        return b"".join(map(self._pieces.__getitem__, tokens.pieces_of(chunk, self._edition)))

    def _piece_rows(self, piece: str) -> bytes:
        rows = self._describe(tokens.normalise(piece))
        if self._marks_capitals and piece[0].isupper():
            return _CAPITAL + rows[len(_CAPITAL) :]
        return rows

    def _of_corpus(self, corpus: Corpus) -> Tokens:
        described = [self._header, *map(self._describe, corpus.words)]
        ends = np.fromiter(accumulate(map(len, described)), np.int64) // (4 * self._width)
        ids = recode(corpus.ids, ends[:-1].astype(np.int32))
        rows = b"".join(described)

        if self._marks_capitals and corpus.capitals is not None:
            # A second copy of the rows serves the tokens that have a capital.
            marked = np.frombuffer(rows, np.int32).reshape(-1, self._width).copy()
            marked[:, 0] = 1
            ids += corpus.capitals * np.int32(len(marked))
            rows += marked.tobytes()
        return Tokens(ids, corpus.offsets, np.frombuffer(rows, np.int32))


def tokens_of(text: str, edition: int) -> list[str]:
    """The tokens of one text, such as an entry of a word list."""
    if text.isalpha() and text.isascii():
        return [tokens.normalise(text)]
    [text] = mended([text], edition)
    return list(map(tokens.normalise, tokens.pieces_of(breaks.unmarked(text, edition), edition)))


def counting(count: int) -> np.ndarray:
    """The ids of tokens that each have a row of their own. There may be more than are needed."""
    return _COUNTING if count <= len(_COUNTING) else np.arange(count, dtype=np.int32)
