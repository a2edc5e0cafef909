"""Arrays in forms that are quick to make or small to store."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Weights keep this many bits of their 24, which changes next to no label and halves a model's file.
_KEPT_BITS = 8


def rounded(values: np.ndarray) -> np.ndarray:
    """As float32, to `_KEPT_BITS` significant bits."""
    dropped = np.uint32(24 - _KEPT_BITS)
    bits = np.ascontiguousarray(values, np.float32).view(np.uint32)
    return ((bits + (np.uint32(1) << dropped - 1)) >> dropped << dropped).view(np.float32)


def unchecked(
    values: np.ndarray, columns: np.ndarray, pointers: np.ndarray, shape: tuple[int, ...]
) -> "csr_array":
    """A CSR matrix without scipy's checks, which take longer than scoring a short text does."""
    from scipy.sparse import csr_array

    matrix = object.__new__(csr_array)
    vars(matrix).update(_attributes(shape), data=values, indices=columns, indptr=pointers)
    if columns.dtype != pointers.dtype:
        matrix.check_format(full_check=False)
    return matrix


@lru_cache(maxsize=256)
def _attributes(shape: tuple[int, ...]) -> dict[str, Any]:
    """All but the arrays, from an empty matrix of this shape."""
    from scipy.sparse import csr_array

    blank = vars(csr_array(shape))
    return {name: value for name, value in blank.items() if not isinstance(value, np.ndarray)}
