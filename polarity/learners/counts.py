"""Compiled sums over sparse matrices whose rows are not sorted, which scipy would sort first."""

import numpy as np
from scipy.sparse import csr_array

from polarity.utils.arrays import unchecked
from polarity.utils.compiling import compiled, prefetch
from polarity.utils.threads import in_spans

# A long row keeps the memory busy by itself, so only a short one's columns are fetched ahead.
_SHORT_ROW = 128
_ENTRIES_PER_LINE = 8


def class_totals(
    X: csr_array,
    y: np.ndarray,
    classes: int,
    by_rows: bool = False,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """Features by classes: the sum of the values, or the number of rows with the feature.

    Each row counts `weights` times. Rows whose `y` is negative are left out.
    """
    totals = np.zeros((X.shape[1], classes))
    weights = np.ones(len(y)) if weights is None else weights
    _add_by_class(X.data, X.indices, X.indptr, y, weights, by_rows, totals)
    return totals


def scaled(X: csr_array, column_scale: np.ndarray | None = None, norm: float = 0) -> csr_array:
    """X with each column multiplied, then each row divided by its length to the power `norm`."""
    if column_scale is not None and column_scale.shape != X.shape[1:]:
        raise ValueError(f"scales of shape {column_scale.shape} for {X.shape[1]} columns")
    values = np.empty(len(X.data))

    def scale(start: int, end: int) -> None:
        _scale(X.data, X.indices, X.indptr[start : end + 1], column_scale, float(norm), values)

    in_spans(scale, X.shape[0], len(values))
    return with_values(X, values)


def products(X: csr_array, weights: np.ndarray, ratios: np.ndarray | None = None) -> np.ndarray:
    """`X @ weights`, for which scipy would first copy float32 weights to float64.

    With `ratios`, each output sees the row multiplied by its own, and then at length 1.
    """
    if len(weights) != X.shape[1] or weights.ndim != 2:
        raise ValueError(f"weights of shape {weights.shape} for {X.shape[1]} features")
    return _products(X.data, X.indices, X.indptr, weights, ratios)


def shares(X: csr_array) -> csr_array:
    """X with each row divided by its sum."""
    return with_values(X, X.data / np.repeat(X @ np.ones(X.shape[1]), np.diff(X.indptr)))


def strongest_per_row(X: csr_array, column_merit: np.ndarray, most: int) -> csr_array:
    """X with only each row's `most` entries of highest merit. Ties go to the earlier entry."""
    sizes = np.diff(X.indptr)
    kept = np.ones(len(X.data), bool)
    for row in np.flatnonzero(sizes > most):
        start, end = X.indptr[row], X.indptr[row + 1]
        kept[start + np.argsort(-column_merit[X.indices[start:end]], kind="stable")[most:]] = False
    pointers = np.append(0, np.cumsum(np.minimum(sizes, most))).astype(X.indptr.dtype)
    return csr_array((X.data[kept], X.indices[kept], pointers), shape=X.shape)


def as_sparse(X: np.ndarray) -> csr_array:
    """With every entry stored. scipy would first search for the zeros."""
    columns = np.tile(np.arange(X.shape[1], dtype=np.int32), len(X))
    starts = np.arange(len(X) + 1, dtype=np.int32 if X.size < 2**31 else np.int64) * X.shape[1]
    return csr_array((X.ravel(), columns, starts), shape=X.shape)


def presence(counts: csr_array) -> csr_array:
    return with_values(counts, np.ones(len(counts.data)))


def with_values(X: csr_array, values: np.ndarray) -> csr_array:
    return unchecked(values, X.indices, X.indptr, X.shape)


@compiled(inline="always")
def prefetch_row(values: np.ndarray, columns: np.ndarray, starts: np.ndarray, row: int) -> None:
    start, end = np.int64(starts[row]), np.int64(starts[row + 1])
    for at in range(start, min(end, start + _SHORT_ROW), _ENTRIES_PER_LINE):
        prefetch(values, at)
        prefetch(columns, at)


@compiled(inline="always")
def prefetch_columns(table: np.ndarray, columns: np.ndarray, starts: np.ndarray, row: int) -> None:
    """Fetch what a table has for the columns of a row."""
    start, end = np.int64(starts[row]), np.int64(starts[row + 1])
    if len(table) and end - start <= _SHORT_ROW:
        for at in range(start, end):
            prefetch(table, columns[np.uint64(at)])


@compiled()
def column_users(
    columns: np.ndarray, starts: np.ndarray, used: np.ndarray, width: int
) -> np.ndarray:
    """How many of the `used` rows have each column."""
    users = np.zeros(width, np.int32)
    for row in np.flatnonzero(used):
        for column in columns[starts[row] : starts[row + 1]]:
            users[np.uint32(column)] += 1
    return users


@compiled()
def _products(
    values: np.ndarray,
    columns: np.ndarray,
    pointers: np.ndarray,
    weights: np.ndarray,
    ratios: np.ndarray | None,
) -> np.ndarray:
    found = np.empty((len(pointers) - 1, weights.shape[1]))
    for row in range(len(found)):
        for output in range(found.shape[1]):
            total = squares = 0.0
            for at in range(np.uint64(pointers[row]), np.uint64(pointers[row + 1])):
                column, value = np.uint32(columns[at]), values[at]
                if ratios is not None:
                    value *= ratios[column, output]
                    squares += value * value
                total += value * weights[column, output]
            found[row, output] = total / np.sqrt(squares) if squares else total
    return found


@compiled()
def _add_by_class(
    values: np.ndarray,
    columns: np.ndarray,
    pointers: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    by_rows: bool,
    totals: np.ndarray,
) -> None:
    for row, label in enumerate(y):
        prefetch_columns(totals, columns, pointers, min(row + 1, len(y) - 1))
        if label >= 0:
            for at in range(pointers[row], pointers[row + 1]):
                totals[columns[at], label] += weights[row] * (
                    values[at] != 0 if by_rows else values[at]
                )


@compiled()
def _scale(
    values: np.ndarray,
    columns: np.ndarray,
    pointers: np.ndarray,
    scales: np.ndarray | None,
    power: float,
    out: np.ndarray,
) -> None:
    for row in range(len(pointers) - 1):
        entries, squares = range(np.uint64(pointers[row]), np.uint64(pointers[row + 1])), 0.0
        for at in entries:
            out[at] = values[at] if scales is None else values[at] * scales[np.uint32(columns[at])]
            squares += out[at] ** 2
        if power and squares:
            factor = squares ** (-power / 2)
            for at in entries:
                out[at] *= factor
