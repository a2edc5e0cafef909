"""Compiled loops that turn keys into small integers, in order of first appearance.

Large results are allocated by NumPy, which asks for huge pages. numba's own allocations take five
times as long to fill.
"""

from typing import Any

import numpy as np
from numba import uint32, uint64

from polarity.utils.compiling import compiled
from polarity.utils.threads import in_spans

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@compiled(inline="always")
def home(key: Any, slots: np.ndarray) -> Any:
    mixed = uint64(key) ^ (uint64(key) >> uint64(29))
    return np.int64((mixed * GOLDEN) >> uint64(32)) & (len(slots) - 1)


@compiled(inline="always")
def _probe(key: Any, keys: np.ndarray, slots: np.ndarray) -> Any:
    slot = home(key, slots)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled()
def _table_size(room: int) -> int:
    size = 16
    while size < 2 * room:
        size *= 2
    return size


@compiled()
def _fill(keys: np.ndarray, slots: np.ndarray) -> np.ndarray:
    slots[:] = -1
    for code in range(len(keys)):
        slot = home(keys[code], slots)
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = code
    return slots


@compiled()
def slots_for(keys: np.ndarray, room: int) -> np.ndarray:
    """An open-addressing table that finds each of `keys`, sized to hold `room` of them."""
    return _fill(keys, np.empty(_table_size(room), np.int32))


def large_slots_for(keys: np.ndarray, room: int) -> np.ndarray:
    """`slots_for` run as Python, so that NumPy allocates the table."""
    return slots_for.py_func(keys, room)


@compiled()
def among(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`np.isin` for distinct `known` keys, without sorting."""
    slots = slots_for(known, 2 * len(known))
    found = np.empty(len(keys), np.bool_)
    for at, key in enumerate(keys):
        found[at] = slots[_probe(key, known, slots)] >= 0
    return found


def add_pairs(
    left: np.ndarray, right: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Code each pair of codes, appending new pairs to `known`. A negative half gives -1."""
    keys, codes = np.empty(len(known) + len(left), np.int64), np.empty(len(left), np.int32)
    keys[: len(known)] = known
    slots = large_slots_for(known, len(keys) * 2 // 3 + 1)
    return codes, keys[: _add_pairs(left, right, keys, len(known), slots, codes)].copy()


@compiled()
def _add_pairs(
    left: np.ndarray,
    right: np.ndarray,
    keys: np.ndarray,
    distinct: int,
    slots: np.ndarray,
    codes: np.ndarray,
) -> int:
    for at in range(len(left)):
        codes[at] = -1
        if left[at] >= 0 and right[at] >= 0:
            key = np.int64(left[at]) << 32 | right[at]
            slot = _probe(key, keys, slots)
            if slots[slot] < 0:
                slots[slot] = distinct
                keys[distinct] = key
                distinct += 1
            codes[at] = slots[slot]
    return distinct


def find_pairs(left: np.ndarray, right: np.ndarray, keys: np.ndarray, slots: np.ndarray) -> None:
    """Replace each of `left` by the code of its pair among `keys`, or by -1."""
    in_spans(lambda a, b: _find_pairs(left[a:b], right[a:b], keys, slots), len(left), len(left))


@compiled()
def _find_pairs(left: np.ndarray, right: np.ndarray, keys: np.ndarray, slots: np.ndarray) -> None:
    for at in range(len(left)):
        known = left[at] >= 0 and right[at] >= 0
        left[at] = slots[_probe(np.int64(left[at]) << 32 | right[at], keys, slots)] if known else -1


def recode(codes: np.ndarray, table: np.ndarray) -> np.ndarray:
    """`table[codes]`, without the 64-bit copy of the codes that NumPy would make."""
    out = np.empty(len(codes), np.int32)
    _recode(codes, table, out)
    return out


@compiled()
def _recode(codes: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(codes)):
        out[at] = table[uint32(codes[at])]


def expand(
    codes: np.ndarray, offsets: np.ndarray, parts: np.ndarray, part_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each code by its run of `parts`, which may be empty."""
    out_offsets = _expanded_offsets(codes, offsets, part_offsets)
    out = np.empty(out_offsets[-1], parts.dtype)
    _expand(codes, parts, part_offsets, out)
    return out, out_offsets


@compiled()
def _expanded_offsets(
    codes: np.ndarray, offsets: np.ndarray, part_offsets: np.ndarray
) -> np.ndarray:
    out = np.zeros(len(offsets), np.int64)
    total = 0
    for record in range(len(offsets) - 1):
        for at in range(offsets[record], offsets[record + 1]):
            code = uint32(codes[uint64(at)])
            total += part_offsets[code + uint32(1)] - part_offsets[code]
        out[record + 1] = total
    return out


@compiled()
def _expand(
    codes: np.ndarray, parts: np.ndarray, part_offsets: np.ndarray, out: np.ndarray
) -> None:
    at = 0
    for code in codes:
        first, end = part_offsets[uint32(code)], part_offsets[uint32(code + 1)]
        # Nearly every run has one or two parts. Copying two regardless saves a branch that misses.
        if end - first <= 2 and first + 1 < len(parts) and at + 1 < len(out):
            out[uint64(at)], out[uint64(at + 1)] = parts[uint64(first)], parts[uint64(first + 1)]
        else:
            for part in range(end - first):
                out[uint64(at + part)] = parts[uint64(first + part)]
        at += end - first


@compiled()
def renumber(codes: np.ndarray, limit: int) -> np.ndarray:
    """Number the codes that occur from zero, in place. Returns the old code of each."""
    new = np.full(limit, -1, np.int32)
    old = np.empty(min(limit, len(codes)), np.int32)
    distinct = 0
    for at in range(len(codes)):
        code = uint32(codes[at])
        if new[code] < 0:
            new[code] = distinct
            old[distinct] = code
            distinct += 1
        codes[at] = new[code]
    return old[:distinct]


def tally(
    codes: np.ndarray, offsets: np.ndarray, width: int, weights: np.ndarray, add: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each record's distinct codes as the three arrays of a CSR matrix.

    `codes` has one row per layer and one column per token, with -1 for nothing. A code's value is
    the sum (`add`) or the largest of its tokens' `weights`, which are 1 if none are given.
    """
    values, indices = np.empty(codes.size), np.empty(codes.size, np.int32)

    def fill(start: int, end: int) -> tuple[int, np.ndarray]:
        at, places = (offsets[start] - offsets[0]) * len(codes), np.empty(width + 1, np.int64)
        own = offsets[start : end + 1]
        return at, _tally(codes, own, weights, add, places, values[at:], indices[at:])

    (_, pointers), *later = in_spans(fill, len(offsets) - 1, codes.size)
    for at, own in later:
        for array in (values, indices):
            array[pointers[-1] : pointers[-1] + own[-1]] = array[at : at + own[-1]]
        pointers = np.append(pointers, pointers[-1] + own[1:])
    return values[: pointers[-1]], indices[: pointers[-1]], pointers


@compiled()
def _tally(
    codes: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    add: bool,
    places: np.ndarray,
    values: np.ndarray,
    indices: np.ndarray,
) -> np.ndarray:
    pointers = np.zeros(len(offsets), np.int64)
    filled = 0
    for record in range(len(offsets) - 1):
        start, end = offsets[record], offsets[record + 1]
        for layer in range(len(codes)):
            # Only these places are cleared, so one short text costs nothing per column.
            for at in range(start, end):
                if codes[layer, uint64(at)] + 1 >= len(places):
                    raise ValueError("a code is past the last column")
                places[uint32(codes[layer, uint64(at)] + 1)] = -1
        for layer in range(len(codes)):
            for at in range(start, end):
                code = codes[layer, uint64(at)]
                if code >= 0:
                    weight = weights[uint64(at)] if len(weights) else 1.0
                    # With no branch on whether the code is new, which would miss half the time.
                    seen = places[uint32(code + 1)]
                    place = uint64(seen + (seen < 0) * (filled + 1))
                    values[uint64(filled)], indices[uint64(filled)] = 0.0, code
                    values[place] = values[place] + weight if add else max(values[place], weight)
                    places[uint32(code + 1)] = place
                    filled += seen < 0
        pointers[record + 1] = filled
    return pointers
