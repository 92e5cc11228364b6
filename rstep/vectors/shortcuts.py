"""The usual values, on which NumPy gives R's answer as they are. Anything else takes a function's general route."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.numerics.arrays import greatest, least
from rstep.vectors.atomic import matrix_parts, series
from rstep.vectors.kinds import column_name, kind_of, names_along
from rstep.vectors.labels import label_index
from rstep.vectors.pandas_storage import labels_taken, listed, new_matrix, stored_matrix, stored_values
from rstep.vectors.values import LONG

_FEW = 50  # Names are sought one by one among no more than this many for each.
_DOUBLE, _INTEGER, _LOGICAL = np.dtype(float), np.dtype(np.int64), np.dtype(bool)


def bare_array(x: Any) -> np.ndarray | None:
    """Return the doubles, integers or logicals of an array or column of two or more. They are not copied."""
    if type(x) is pd.Series:
        if kind_of(x) != "column":
            return None
        x = stored_values(x)
    if type(x) is not np.ndarray or x.ndim != 1 or len(x) < 2:
        return None
    if x.dtype == _DOUBLE or x.dtype == _LOGICAL:
        return x
    return x if x.dtype == _INTEGER and least(x) > -(2**31) and greatest(x) < 2**31 else None


def bare_matrix(x: Any) -> np.ndarray | None:
    """Return the doubles of a matrix that has names, in two dimensions. They are not copied."""
    return stored_matrix(x, [_DOUBLE]) if isinstance(x, pd.DataFrame) and kind_of(x) == "matrix" else None


def matrix_of(cells: np.ndarray, rows: pd.Index | None, columns: pd.Index | None) -> Any:
    """Return new doubles as a matrix with these names, or None if any is missing, which takes the general route."""
    if not cells.size or has_nan(cells.T):
        return None
    return cells if rows is None and columns is None else new_matrix(cells, *matrix_parts(cells.shape, rows, columns))


def text_names(x: Any) -> np.ndarray | None:
    """Return the names of a named vector of several doubles, if all are text, or else None."""
    if not isinstance(x, pd.Series) or x.name is not None or len(values := stored_values(x)) < 2:
        return None
    if values.dtype != _DOUBLE or x.index.name is not None or isinstance(x.index, pd.RangeIndex):
        return None
    return np.array(names, object) if set(map(type, names := listed(x.index))) == {str} else None


def picked_directly(x: Any, indices: tuple[Any, ...]) -> Any:
    """Return R's `x[keep]` of doubles or `x[, names]` of a matrix, if that is plainly several numbers, or else None."""
    if len(indices) == 2:
        return picked_columns(x, indices[1]) if indices[0] is ... else None
    if len(indices) != 1 or type(keep := indices[0]) is not np.ndarray or keep.dtype != _LOGICAL:
        return None
    if (values := bare_array(x)) is None or values.dtype != _DOUBLE or values.shape != keep.shape:
        return None
    return kept if len(kept := values.compress(keep)) > 1 and not has_nan(kept) else None


def picked_columns(x: Any, index: Any) -> Any:
    """Return a few columns of a matrix of doubles by their names, or None if the case is another."""
    if type(index) is not np.ndarray or index.dtype != object or index.ndim != 1 or len(index) < 2:
        return None
    if (cells := bare_matrix(x)) is None or len(cells) < 2 or cells.shape[1] > _FEW * len(index):
        return None
    names, wanted = listed(x.columns), index.tolist()
    if set(map(type, names + wanted)) != {str} or "" in wanted or len(wanted) > _FEW or not set(wanted) <= set(names):
        return None
    places = np.array(list(map(names.index, wanted)))
    if (columns := label_index(wanted)).dtype != x.columns.dtype:
        columns = labels_taken(x.columns, places)
    return matrix_of(cells.T[places].T, names_along(x, 0), columns)


def product_with_vector(x: Any, y: Any) -> Any:
    """Return R's `x %*% y` for a matrix and a double for each of its columns, or else None."""
    values = stored_values(y) if isinstance(y, pd.Series) else y
    if type(values) is not np.ndarray or values.dtype != _DOUBLE or (cells := bare_matrix(x)) is None:
        return None
    # BLAS may pass over a NaN that it multiplies by zero.
    if values.shape != cells.shape[1:] or has_nan(values) or has_nan(cells.T):
        return None
    with np.errstate(all="ignore"):
        return matrix_of(np.asfortranarray(cells) @ np.array(values)[:, None], names_along(x, 0), None)


def cell_by_cell(function: Callable[[Any, Any], np.ndarray], x: Any, y: Any) -> Any:
    """Return arithmetic between a matrix and one double, or one for each row, on either side. Others give None."""
    matrix, other = (x, y) if isinstance(x, pd.DataFrame) else (y, x)
    if (cells := bare_matrix(matrix)) is None or cells.size < 2:
        return None
    values: Any = bare_double(other)
    if values is None:
        if (values := bare_array(other)) is None or len(values) != len(cells):
            return None
        values = values[:, None]
    with np.errstate(all="ignore"):
        result = function(cells, values) if matrix is x else function(values, cells)
    return matrix_of(np.asfortranarray(result), names_along(matrix, 0), names_along(matrix, 1))


def bare_double(x: Any) -> float | None:
    """Return the value of one double that is not missing."""
    kind = type(x)
    return float(x) if (kind is float or kind is np.float64 or kind is int) and -LONG < x < LONG else None


def lone_double(x: Any) -> float | None:
    """Return the value of one double that is not missing, even if it is all that an array or a Series holds."""
    if isinstance(x, pd.Series):
        x = stored_values(x)
    if type(x) is np.ndarray and x.shape == (1,):
        x = x[0] if x.dtype == _DOUBLE else None
    return x if type(x) in (float, np.float64) and x == x else None


def has_nan(values: np.ndarray) -> bool:
    return values.dtype == _DOUBLE and math.isnan(greatest(values))


def in_place_of(values: np.ndarray, x: Any, other: Any = None) -> Any:
    """Return new values as a column, if one of the arguments that they came from is."""
    column = x if type(x) is pd.Series else other
    return series(values, column.index, column_name(column)) if type(column) is pd.Series else values
