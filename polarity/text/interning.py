"""Compiled loops that turn keys into small integers, in order of first appearance.

Large results are allocated by NumPy, which asks for huge pages. numba's own allocations take five
times as long to fill.
"""

from typing import Any

import numpy as np
from numpy import uint32, uint64

from polarity.utils.compiling import compiled, prefetch

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 16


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
        # First the slot of a later pair is fetched, and then the key that the slot names.
        if at + 2 * _AHEAD < len(left):
            far, near = at + 2 * _AHEAD, at + _AHEAD
            prefetch(slots, home(np.int64(left[far]) << 32 | right[far], slots))
            prefetch(keys, slots[home(np.int64(left[near]) << 32 | right[near], slots)])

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
