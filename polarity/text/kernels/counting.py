"""From the codes of a text's n-grams to its features, which are pairs of a column and a value."""

import math

import numpy as np

from polarity.utils.compiling import kernel

#: How counts become values. `TFIDF` is sublinear and of unit length.
COUNTS, BINARY, LOG, TFIDF = range(4)
_SPREAD = 0x2545F491


@kernel()
def tally(
    codes: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    add: bool,
    values: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """Fill `values` and `columns` with each text's distinct codes. Returns where each text starts.

    `codes` has one row per order and one column per token, with -1 for nothing. A code's value is
    the sum (`add`) or the largest of its tokens' `weights`, which are 1 if none are given.
    """
    longest = 0
    for text in range(len(offsets) - 1):
        longest = max(longest, offsets[text + 1] - offsets[text])
    # A table of the text's own size, so that one short text costs nothing for each column.
    places = np.empty(_table_size(longest * len(codes)), np.int64)

    pointers = np.empty(len(offsets), np.int64)
    filled = pointers[0] = 0
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        last_slot = _table_size((end - start) * len(codes)) - 1
        for slot in range(last_slot + 1):
            places[slot] = -1

        for order in range(len(codes)):
            for at in range(start, end):
                code = codes[order, at]
                if code < 0:
                    continue
                slot = (np.int64(code) * _SPREAD >> 16) & last_slot
                while places[slot] >= 0 and columns[places[slot]] != code:
                    slot = (slot + 1) & last_slot

                place, weight = places[slot], weights[at] if len(weights) else 1.0
                if place < 0:
                    places[slot], columns[filled] = filled, code
                    values[filled] = weight if add else max(weight, 0.0)
                    filled += 1
                else:
                    values[place] = values[place] + weight if add else max(values[place], weight)
        pointers[text + 1] = filled
    return pointers


@kernel(inline="always")
def _table_size(entries: int) -> int:
    size = 8
    while size < 3 * entries:
        size *= 2
    return size


@kernel()
def weigh(
    values: np.ndarray, columns: np.ndarray, pointers: np.ndarray, weighting: int, idf: np.ndarray
) -> None:
    """Turn counts into values, in place."""
    for text in range(len(pointers) - 1 if weighting != COUNTS else 0):
        squares = 0.0
        for at in range(pointers[text], pointers[text + 1]):
            value = 1.0
            if weighting != BINARY and values[at] != 1:
                value += math.log(values[at])
            if weighting == TFIDF:
                value *= np.float64(idf[columns[at]])
            values[at] = value
            squares += value * value

        if weighting == TFIDF and squares:
            factor = 1 / math.sqrt(squares)
            for at in range(pointers[text], pointers[text + 1]):
                values[at] *= factor


@kernel()
def weighted_sums(
    values: np.ndarray, columns: np.ndarray, pointers: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The features of each text times each column of `weights`."""
    sums = np.empty((len(pointers) - 1, weights.shape[1]))
    for text in range(len(sums)):
        for output in range(weights.shape[1]):
            total = 0.0
            for at in range(pointers[text], pointers[text + 1]):
                total += values[at] * np.float64(weights[columns[at], output])
            sums[text, output] = total
    return sums


@kernel()
def linear_scores(figures: np.ndarray, weights: np.ndarray, intercepts: np.ndarray) -> np.ndarray:
    """The first columns of `figures` times `weights`, rounded alike for any number of rows."""
    scores = np.empty((len(figures), len(intercepts)))
    for text in range(len(scores)):
        for output in range(len(intercepts)):
            total = 0.0
            for column in range(len(weights)):
                total += figures[text, column] * weights[column, output]
            scores[text, output] = total + intercepts[output]
    return scores
