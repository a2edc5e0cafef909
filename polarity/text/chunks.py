"""Finding the distinct whitespace-delimited chunks of UTF-8 text, eight bytes at a time."""

from typing import Any, NamedTuple

import numpy as np
from numba import boolean, uint64
from numba.extending import intrinsic

from polarity.text.interning import GOLDEN, home, slots_for
from polarity.utils.compiling import compiled

_ONES = np.uint64(0x0101010101010101)
_HIGH_BITS = np.uint64(0x8080808080808080)
_LONG = np.uint64(1 << 63)
_FIRST_ROOM = 1 << 15
_PADDING = b" " * 16


class Chunks(NamedTuple):
    """Each chunk's code, each record's offset among them, and the distinct chunks, ended by NUL."""

    codes: np.ndarray
    offsets: np.ndarray
    spellings: bytes

    @property
    def distinct(self) -> int:
        return len(self.spellings) - int(np.count_nonzero(np.frombuffer(self.spellings, np.uint8)))


def find_chunks(data: bytes, terminator: int, records: int) -> Chunks:
    """Read records that each end with the byte `terminator`, which is 0 or 255."""
    size = len(data)
    padded = np.frombuffer(data + _PADDING, np.uint8)
    codes, spellings = np.empty(size // 2 + 1, np.int32), np.empty(size + len(_PADDING), np.uint8)
    found, offsets, used = _read(padded, size, terminator, records, codes, spellings)
    return Chunks(codes[:found], offsets, spellings[:used].tobytes())


@intrinsic
def _trailing_zeros(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(boolean, False))

    return uint64(uint64), generate


@compiled(inline="always")
def _windows(data: np.ndarray) -> np.ndarray:
    """The eight bytes that start at each position, as one little-endian number."""
    return np.lib.stride_tricks.as_strided(data[:8].view(np.uint64), (len(data) - 7,), (1,))


@compiled(inline="always")
def _chunk_bytes(window: np.uint64) -> np.uint64:
    """How many bytes come before the first that is 32 or less, or 255. It is 8 if none is."""
    low = (window - _ONES * uint64(33)) & ~window
    high = (~window - _ONES) & window
    return _trailing_zeros((low | high) & _HIGH_BITS) >> uint64(3)


@compiled()
def _read(
    data: np.ndarray,
    size: int,
    terminator: int,
    records: int,
    codes: np.ndarray,
    spellings: np.ndarray,
) -> tuple[int, np.ndarray, int]:
    offsets = np.zeros(records + 1, np.int64)
    keys, starts = np.empty(0, np.int64), np.zeros(1, np.int64)
    progress = np.zeros(4, np.int64)
    while progress[0] < size:
        more = max(len(keys), min(len(codes), _FIRST_ROOM))
        slots = slots_for(keys, len(keys) + more)
        keys = np.concatenate((keys, np.empty(more, np.int64)))
        starts = np.concatenate((starts, np.empty(more, np.int64)))
        _read_on(data, size, terminator, codes, offsets, spellings, keys, starts, slots, progress)
    return progress[1], offsets, starts[progress[3]]


@compiled()
def _read_on(
    data: np.ndarray,
    size: int,
    terminator: int,
    codes: np.ndarray,
    offsets: np.ndarray,
    spellings: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    slots: np.ndarray,
    progress: np.ndarray,
) -> None:
    """Read from where `progress` says, until the data ends or the table is full."""
    at, chunks, records, distinct = progress
    windows = _windows(data)
    while at < size and distinct < len(keys):
        start, key, step = at, uint64(0), uint64(8)
        while step == 8:
            window = windows[uint64(at)]
            step = _chunk_bytes(window)
            kept = (
                window if step == 8 else window & ((uint64(1) << (step << uint64(3))) - uint64(1))
            )
            key = (key ^ (key >> uint64(32))) * GOLDEN + kept
            at += np.int64(step)
        length = at - start
        if length:
            # Up to seven bytes are their own key, so most look-ups compare no text.
            tag = np.int64(key if length < 8 else key | _LONG)
            slot = home(tag, slots)
            while True:
                code = slots[slot]
                if code < 0:
                    code = slots[slot] = distinct
                    keys[code], known = tag, starts[code]
                    for i in range(length):
                        spellings[known + i] = data[start + i]
                    spellings[known + length] = 0
                    starts[code + 1] = known + length + 1
                    distinct += 1
                    break
                if keys[code] == tag and (
                    length < 8 or _same(data, start, length, spellings, starts, code)
                ):
                    break
                slot = (slot + 1) & (len(slots) - 1)
            codes[chunks] = code
            chunks += 1
        if data[at] == terminator:
            records += 1
            offsets[records] = chunks
        at += 1
    progress[0], progress[1], progress[2], progress[3] = at, chunks, records, distinct


@compiled(inline="always")
def _same(
    data: np.ndarray, start: int, length: int, spellings: np.ndarray, starts: np.ndarray, code: int
) -> bool:
    known = starts[code]
    same = starts[code + 1] - known == length + 1
    for i in range(length if same else 0):
        same &= spellings[uint64(known + i)] == data[uint64(start + i)]
    return same
