"""Compiled loops that turn strings and keys into small integers, in order of first appearance."""

import numpy as np
from numba import njit

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True, inline="always")
def _home(key: np.uint64, slots: np.ndarray) -> int:
    return np.int64((key * _GOLDEN) >> np.uint64(32)) & (len(slots) - 1)


@njit(cache=True, nogil=True)
def slots_for(keys: np.ndarray, room: int) -> np.ndarray:
    """An open-addressing table that finds each of `keys`, sized to hold `room` of them."""
    size = 16
    while size < 2 * room:
        size *= 2
    slots = np.full(size, -1, np.int32)
    for code in range(len(keys)):
        slot = _home(np.uint64(keys[code]), slots)
        while slots[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        slots[slot] = code
    return slots


@njit(cache=True, nogil=True)
def _scan_chunks(
    data: np.ndarray,
    terminator: int,
    codes: np.ndarray,
    offsets: np.ndarray,
    spellings: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    slots: np.ndarray,
    progress: np.ndarray,
) -> None:
    """Read on from `progress` until the data ends or the table is full."""
    at, chunks, records, distinct = progress
    while at < len(data) and distinct < len(keys):
        start = at
        key = np.uint64(0)
        while 32 < data[at] < 255:
            key = ((key << np.uint64(8)) | (key >> np.uint64(56))) ^ np.uint64(data[at])
            at += 1
            if at - start >= 8:
                key *= _GOLDEN
        length = at - start
        if length:
            # Up to seven bytes are their own key, so most look-ups compare no text.
            if length >= 8:
                key |= np.uint64(1 << 63)
            slot = _home(key ^ (key >> np.uint64(29)), slots)
            tag = np.int64(key ^ (key >> np.uint64(29)))
            while True:
                code = slots[slot]
                if code < 0:
                    code = slots[slot] = distinct
                    keys[code] = tag
                    for i in range(length):
                        spellings[starts[code] + i] = data[start + i]
                    spellings[starts[code] + length] = 0
                    starts[code + 1] = starts[code] + length + 1
                    distinct += 1
                    break
                if keys[code] == tag:
                    if length < 8:
                        break
                    known = starts[code]
                    same = starts[code + 1] - known == length + 1
                    for i in range(length if same else 0):
                        same &= spellings[known + i] == data[start + i]
                    if same:
                        break
                slot = (slot + 1) & (len(slots) - 1)
            codes[chunks] = code
            chunks += 1
        if data[at] == terminator:
            records += 1
            offsets[records] = chunks
        at += 1
    progress[0], progress[1], progress[2], progress[3] = at, chunks, records, distinct


@njit(cache=True, nogil=True)
def _intern_chunks(
    data: np.ndarray, terminator: int, records: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    codes = np.empty(len(data) // 2 + 1, np.int32)
    offsets = np.zeros(records + 1, np.int64)
    spellings = np.empty(len(data), np.uint8)
    keys = np.empty(0, np.int64)
    starts = np.zeros(1, np.int64)
    progress = np.zeros(4, np.int64)
    while progress[0] < len(data):
        more = max(len(keys), min(len(codes), 1 << 14))
        slots = slots_for(keys, len(keys) + more)
        keys = np.concatenate((keys, np.empty(more, np.int64)))
        starts = np.concatenate((starts, np.empty(more, np.int64)))
        _scan_chunks(data, terminator, codes, offsets, spellings, keys, starts, slots, progress)
    return codes[: progress[1]], offsets, spellings[: starts[progress[3]]]


def intern_chunks(data: bytes, terminator: int, records: int) -> tuple[np.ndarray, np.ndarray, str]:
    """Code the whitespace-delimited chunks of UTF-8 records, each ended by `terminator` (0 or 255).

    Returns the chunks' codes, the records' offsets, and the distinct chunks, each ended by NUL.
    """
    codes, offsets, spellings = _intern_chunks(np.frombuffer(data, np.uint8), terminator, records)
    return codes, offsets, spellings.tobytes().decode()


@njit(cache=True, nogil=True)
def expand(
    codes: np.ndarray, offsets: np.ndarray, parts: np.ndarray, part_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each code by its run of `parts`, which may be empty."""
    total = 0
    for code in codes:
        total += part_offsets[code + 1] - part_offsets[code]
    out = np.empty(total, np.int32)
    out_offsets = np.zeros(len(offsets), np.int64)
    at = 0
    for record in range(len(offsets) - 1):
        for code in codes[offsets[record] : offsets[record + 1]]:
            for part in range(part_offsets[code], part_offsets[code + 1]):
                out[at] = parts[part]
                at += 1
        out_offsets[record + 1] = at
    return out, out_offsets


@njit(cache=True, nogil=True)
def renumber(codes: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the codes that occur from zero. Returns the new codes and the old code of each."""
    new = np.full(limit, -1, np.int32)
    old = np.empty(min(limit, len(codes)), np.int32)
    out = np.empty(len(codes), np.int32)
    distinct = 0
    for at, code in enumerate(codes):
        if new[code] < 0:
            new[code] = distinct
            old[distinct] = code
            distinct += 1
        out[at] = new[code]
    return out, old[:distinct]


@njit(cache=True, inline="always")
def _probe(key: int, keys: np.ndarray, slots: np.ndarray) -> int:
    slot = _home(np.uint64(key), slots)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@njit(cache=True, nogil=True)
def add_pairs(
    left: np.ndarray, right: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Code each pair of codes, appending new pairs to `known`. A negative half gives -1."""
    keys = np.empty(len(known) + len(left), np.int64)
    distinct = len(known)
    keys[:distinct] = known
    slots = slots_for(known, len(keys) * 2 // 3 + 1)
    codes = np.full(len(left), -1, np.int32)
    for at in range(len(left)):
        if left[at] >= 0 and right[at] >= 0:
            key = np.int64(left[at]) << 32 | right[at]
            slot = _probe(key, keys, slots)
            if slots[slot] < 0:
                slots[slot] = distinct
                keys[distinct] = key
                distinct += 1
            codes[at] = slots[slot]
    return codes, keys[:distinct].copy()


@njit(cache=True, nogil=True)
def find_pairs(
    left: np.ndarray, right: np.ndarray, keys: np.ndarray, slots: np.ndarray
) -> np.ndarray:
    """The code of each pair among `keys`, or -1."""
    codes = np.full(len(left), -1, np.int32)
    for at in range(len(left)):
        if left[at] >= 0 and right[at] >= 0:
            codes[at] = slots[_probe(np.int64(left[at]) << 32 | right[at], keys, slots)]
    return codes


@njit(cache=True, nogil=True)
def tally(
    codes: np.ndarray, offsets: np.ndarray, weights: np.ndarray, add: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each record's distinct codes as the three arrays of a CSR matrix.

    `codes` has one row per layer and one column per token, with -1 for nothing. A code's value is
    the sum (`add`) or the largest of its tokens' `weights`, which are 1 if none are given.
    """
    layers = codes.shape[0]
    longest = 0
    for record in range(len(offsets) - 1):
        longest = max(longest, offsets[record + 1] - offsets[record])
    table = slots_for(np.empty(0, np.int64), 2 * layers * longest)
    indices = np.empty(codes.size, np.int32)
    values = np.empty(codes.size, np.float64)
    pointers = np.zeros(len(offsets), np.int64)
    filled = 0
    for record in range(len(offsets) - 1):
        first = filled
        size = 16
        while size < 4 * layers * (offsets[record + 1] - offsets[record]):
            size *= 2
        slots = table[:size]
        slots[:] = -1
        seen = indices[first:]
        for layer in range(layers):
            for at in range(offsets[record], offsets[record + 1]):
                code = codes[layer, at]
                if code < 0:
                    continue
                weight = weights[at] if len(weights) else 1.0
                slot = _probe(code, seen, slots)
                if slots[slot] < 0:
                    slots[slot] = filled - first
                    indices[filled] = code
                    values[filled] = weight
                    filled += 1
                elif add:
                    values[first + slots[slot]] += weight
                else:
                    values[first + slots[slot]] = max(values[first + slots[slot]], weight)
        pointers[record + 1] = filled
    return values[:filled], indices[:filled], pointers


@njit(cache=True, nogil=True)
def among(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`np.isin` for distinct `known` keys, without sorting."""
    slots = slots_for(known, 2 * len(known))
    found = np.empty(len(keys), np.bool_)
    for at, key in enumerate(keys):
        found[at] = slots[_probe(key, known, slots)] >= 0
    return found
