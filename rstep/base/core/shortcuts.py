"""The usual values, on which NumPy gives R's answer as they are. Anything else takes a function's general route."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.vectors.atomic import series
from rstep.vectors.kinds import column_name, kind_of
from rstep.vectors.values import LONG

_DOUBLE, _INTEGER, _LOGICAL = np.dtype(float), np.dtype(np.int64), np.dtype(bool)


def bare_array(x: Any) -> np.ndarray | None:
    """Return the doubles, integers or logicals of an array or column of two or more. They are not copied."""
    if type(x) is pd.Series:
        if kind_of(x) != "column":
            return None
        x = x.values
    if type(x) is not np.ndarray or x.ndim != 1 or len(x) < 2:
        return None
    if x.dtype == _DOUBLE or x.dtype == _LOGICAL:
        return x
    return x if x.dtype == _INTEGER and x.min() > -(2**31) and x.max() < 2**31 else None


def bare_double(x: Any) -> float | None:
    """Return the value of one double that is not missing."""
    kind = type(x)
    return float(x) if (kind is float or kind is np.float64 or kind is int) and -LONG < x < LONG else None


def has_nan(values: np.ndarray) -> bool:
    return values.dtype == _DOUBLE and bool(np.count_nonzero(values != values))


def in_place_of(values: np.ndarray, x: Any, other: Any = None) -> Any:
    """Return new values as a column, if one of the arguments that they came from is."""
    column = x if type(x) is pd.Series else other
    return series(values, column.index, column_name(column)) if type(column) is pd.Series else values
