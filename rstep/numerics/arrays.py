"""Names for the array types in signatures, and arrays that are laid out for kernels."""

from math import prod

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
CACHE_LINE = 8  # In doubles


def aligned_empty(*shape: int) -> Floats:
    """Return an array that starts on a cache line, as `np.empty` need not.

    Vectors that lie across two are slower to load.
    """
    size = prod(shape)
    spacious = np.empty(size + CACHE_LINE)
    start = -(spacious.ctypes.data // spacious.itemsize) % CACHE_LINE
    return spacious[start : start + size].reshape(shape)


def least(values: np.ndarray) -> float:
    """Return the minimum, which is NaN if any value is. On short arrays this takes a third of the time of `min`."""
    return values.item(values.argmin()) if values.size else np.inf


def greatest(values: np.ndarray) -> float:
    """Return the maximum, which is NaN if any value is. On short arrays this is quicker than `max`."""
    return values.item(values.argmax()) if values.size else -np.inf
