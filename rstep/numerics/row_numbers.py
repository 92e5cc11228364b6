"""Integers that are known to count from 1, so that `subset` can tell them from NumPy's positions."""

from typing import Any

import numpy as np


class RowNumbers(np.ndarray):
    """Integers that count from 1.

    They keep this class when sorted, sliced or negated. Any other arithmetic, as `rows - 1`, gives a plain array.
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        # In `rows -= 1` the result must not be these same marked numbers.
        if "out" in keywords:
            keywords["out"] = tuple(map(_plain, keywords["out"]))
        result = getattr(ufunc, method)(*map(_plain, inputs), **keywords)
        return row_numbers(result) if ufunc is np.negative else result

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, RowNumbers) else value


def row_numbers(numbers: np.ndarray) -> RowNumbers:
    return np.asarray(numbers).view(RowNumbers)
