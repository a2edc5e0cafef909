"""From texts to token ids, running the token rules once per distinct chunk."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, count, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polarity.text import breaks, tokens
from polarity.text.interning import expand
from polarity.utils.compiling import compiled
from polarity.utils.mending import mended
from polarity.utils.threads import in_threads

if TYPE_CHECKING:
    from polarity.text.chunks import Chunks

# Blocks of this many characters are scanned on all cores, each with a table that fits the cache.
_BLOCK = 1 << 22


class Encoded(NamedTuple):
    """Token ids, each text's offset among them, and the words, in order of first appearance."""

    ids: np.ndarray
    offsets: np.ndarray
    words: list[str]
    #: Whether each token was written with a capital first.
    capitals: np.ndarray


def encode(texts: Sequence[str], edition: int) -> Encoded:
    if not texts:
        # The first compiled call takes 0.3 s, which preparing a model should not.
        return Encoded(np.empty(0, np.int32), np.zeros(1, np.int64), [], np.empty(0, bool))
    from polarity.text.chunks import find_chunks  # It loads numba.

    cuts = _cuts(texts)
    scan = partial(_scan, edition)
    blocks = in_threads(scan, [texts[start:end] for start, end in pairwise(cuts)], len(cuts) - 1)
    sizes = [block.distinct for block in blocks]
    chunks = find_chunks(b"".join([block.spellings for block in blocks]), 0, sum(sizes))
    spaced = tokens.split_pieces(chunks.spellings.decode(), edition).encode("utf-8", "replace")
    pieces = find_chunks(spaced, 0, chunks.distinct)
    spellings = pieces.spellings.decode().split("\0")[:-1]
    piece_words, words = number(tokens.normalised(spellings, pieces.spellings))
    # The lowest bit carries the capital, so that one pass spells out both.
    marked = 2 * piece_words + np.strings.isupper(np.array(spellings, "U1"))
    # The words of each block's own chunks, block after block.
    parts, starts = expand(chunks.codes, chunks.offsets, marked[pieces.codes], pieces.offsets)

    def spell_out(placed: tuple["Chunks", int]) -> tuple[np.ndarray, np.ndarray]:
        return expand(placed[0].codes, placed[0].offsets, parts, starts[placed[1] :])

    done = in_threads(spell_out, zip(blocks, accumulate([0, *sizes]), strict=False), len(blocks))
    size = sum(len(found) for found, _ in done)
    encoded = Encoded(
        np.empty(size, np.int32), np.zeros(len(texts) + 1, np.int64), words, np.empty(size, bool)
    )
    for row, (found, own) in zip(cuts, done, strict=False):
        _unmark(found, own, row, encoded.ids, encoded.offsets, encoded.capitals)
    return encoded


@compiled()
def _unmark(
    marked: np.ndarray,
    own: np.ndarray,
    row: int,
    ids: np.ndarray,
    offsets: np.ndarray,
    capitals: np.ndarray,
) -> None:
    """Put a block's tokens and `own` offsets in place, from this row on."""
    before = offsets[row]
    for at in range(len(own)):
        offsets[row + at] = before + own[at]
    for at in range(len(marked)):
        ids[np.uint64(before + at)], capitals[np.uint64(before + at)] = (
            marked[at] >> 1,
            marked[at] & 1,
        )


def number(names: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A code for each name, and the distinct names."""
    codes: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(codes.__getitem__, names), np.int32), list(codes)


def _cuts(texts: Sequence[str]) -> list[int]:
    blocks = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum() // _BLOCK
    return [0, *(np.flatnonzero(blocks[1:] != blocks[:-1]) + 1).tolist(), len(texts)]


def _scan(edition: int, texts: Sequence[str]) -> "Chunks":
    from polarity.text.chunks import find_chunks

    texts = mended(texts, edition)
    # Byte 255 never occurs in UTF-8, so it can end each text.
    encoded = [breaks.unmarked(text, edition).encode("utf-8", "replace") for text in texts]
    return find_chunks(b"\xff".join([*encoded, b""]), 255, len(texts))
