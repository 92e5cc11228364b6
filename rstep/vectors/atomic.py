"""Ordinary Python, NumPy and pandas values as R's vectors and matrices with their attributes, and back.

docs/base.md has the table of what stands for what.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.errors import DataError
from rstep.number_format import NA, UNDEFINED
from rstep.vectors import times
from rstep.vectors.by_row import ByRow
from rstep.vectors.conversion import to_vector
from rstep.vectors.kinds import (
    MATRIX,
    MatrixTitle,
    Title,
    are_row_numbers,
    column_name,
    form_of,
    kind_of,
    names_along,
    rows_of,
    spelled_out,
)
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.pandas_storage import counting, new_matrix, new_series, renamed, stored_matrix
from rstep.vectors.survival_columns import is_survival_column
from rstep.vectors.values import LONG, Factor, Numbers, Text, Vector, as_text, widest

_STORED = (np.dtype(float), np.dtype(bool))
_PLAIN_NAN = np.float64(np.nan).view(np.uint64)


class Position(int):
    """What `which_min` finds: to Python an int, and to R an integer that may have a name."""

    names: pd.Index | None = None


@dataclass(frozen=True, eq=False)
class Atomic:
    """R's vector, matrix or table. `labels` has each dimension's names, which `row_names` turns into R's text."""

    values: Vector  # Flat, column by column
    shape: tuple[int, ...]
    labels: tuple[pd.Index | None, ...]
    is_table: bool = False
    column_of: tuple[pd.Index, Any] | None = None  # A column's index and name, which are no names to R

    @classmethod
    def of(cls, values: Vector, names: Any = None) -> Self:
        """Return a vector of these values, with these names if any."""
        labels = names if names is None or isinstance(names, pd.Index) else pd.Index(names)
        return cls(values, (len(values),), (labels,))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> pd.Index | None:
        return self.labels[0] if len(self.shape) == 1 else None

    @property
    def is_titled_matrix(self) -> bool:
        return self.is_table and any(isinstance(getattr(axis, "name", None), MatrixTitle) for axis in self.labels)

    def holding(self, values: Vector) -> Self:
        """Return other values in the same places."""
        return type(self)(values, self.shape, self.labels, self.is_table, self.column_of)

    def turned(self, order: list[int]) -> Self:
        """The same array with its dimensions in this order."""
        places = np.arange(len(self)).reshape(self.shape, order="F").transpose(order)
        labels = tuple(self.labels[axis] for axis in order)
        return type(self)(self.values.take(places.ravel(order="F")), places.shape, labels, self.is_table)

    def to_python(self) -> Any:
        array = as_array(self.values)
        if len(self.shape) == 2:
            return self._matrix(array)
        if len(self.shape) > 2:
            return pd.Series(array, _crossed(self.labels), name="count", copy=False)
        if self.is_table:
            return pd.Series(array, _named(self.labels[0]), name="count", copy=False)
        if self.names is not None:
            is_titled = self.names.name is not None and (self.names.dtype == object or self.names.name == MATRIX)
            return series(array, _retitled(self.names) if is_titled else spelled_out(self.names))
        if self.column_of:
            return series(array, *self.column_of)
        if len(array) != 1 or isinstance(self.values, Factor):
            return array
        if array[0] is pd.NA and array.dtype == "Int64":
            return array  # Alone, pd.NA is a logical.
        return array[0] if array[0] is not None else pd.array([None], dtype="string")

    def _matrix(self, array: Any) -> Any:
        rows, columns = self.labels
        if rows is None and columns is None and isinstance(array, np.ndarray):
            return array.reshape(self.shape, order="F")
        height, width = self.shape
        if self.is_table:
            rows, columns, kind = _named(rows), _named(columns), pd.DataFrame
        else:
            rows, columns, kind = matrix_parts(self.shape, rows, columns)
        if isinstance(array, np.ndarray) and array.dtype != object and width:
            return new_matrix(array.reshape(self.shape, order="F"), rows, columns, kind)
        frame = kind({j: array[j * height : (j + 1) * height] for j in range(width)}, pd.RangeIndex(height))
        frame.index, frame.columns = rows, columns
        return frame


def matrix_parts(shape: tuple[int, ...], rows: pd.Index | None, columns: pd.Index | None) -> tuple[Any, Any, Any]:
    """Return the index, the columns and the class of the frame that stands for a matrix with these names."""
    return (
        counting(shape[0]) if rows is None else _retitled(rows),
        counting(shape[1], MATRIX) if columns is None else _retitled(columns, MATRIX),
        ByRow if shape[1] == 1 else pd.DataFrame,
    )


def series(array: Any, index: pd.Index, name: Any = None) -> pd.Series:
    """Label an array that nothing else holds. The index is a new object, as its name can be changed in place."""
    return new_series(array, index.view(), name)


def _retitled(labels: pd.Index, title: str | None = None) -> pd.Index:
    """Return the labels under this title, since their own would make a table of a matrix.

    Integers are row numbers only without a title, and so become text.
    """
    if (labels.name is not None or title is not None) and labels.dtype.kind in "iu":
        return pd.Index(list(map(str, (labels + are_row_numbers(labels)).tolist())), object, name=title)
    return renamed(labels, title) if type(labels) is pd.Index else pd.Index(labels.to_numpy(), labels.dtype, name=title)


def _named(labels: pd.Index | None) -> pd.Index:
    assert labels is not None
    return labels.set_names([_title(name) for name in labels.names])


def _crossed(axes: Sequence[pd.Index | None]) -> pd.MultiIndex:
    """Return the labels of each cell of a table, in R's order: the first dimension varies fastest."""
    if not all(axis is not None and len(axis) and axis.is_unique for axis in axes):
        raise DataError("an array of more than two dimensions needs distinct labels along each, and one at least")
    titled = [_named(axis) for axis in axes]
    codes = np.indices([len(axis) for axis in titled]).reshape(len(titled), -1, order="F")
    return pd.MultiIndex(titled, codes, names=[axis.name for axis in titled])


def _with_dimensions(values: Vector, index: pd.MultiIndex) -> Atomic:
    """Read a Series as a table of many dimensions, which it is while it has every cell in R's order."""
    axes = tuple(index.unique(level) for level in range(index.nlevels))
    shape = tuple(map(len, axes))
    if prod(shape) != len(index) or not len(index) or not index.equals(_crossed(axes)):
        return Atomic(values, (len(values),), (index,), is_table=True)
    return Atomic(values, shape, axes, is_table=True)


def _title(name: Any) -> Title:
    return name if isinstance(name, Title) else Title(name or "")


def atomic(x: Any, name: str = "x") -> Atomic:
    """Convert any vector, matrix or table. A data frame counts as the matrix that R's `as.matrix` would make of it."""
    x = from_other_library(x)
    if isinstance(x, pd.DataFrame):
        is_table = kind_of(x) == "table"
        labels = (x.index, x.columns) if is_table else (names_along(x, 0), names_along(x, 1))
        return Atomic(_cells(x, name), x.shape, labels, is_table)
    if isinstance(x, np.ndarray) and x.ndim == 2:
        is_numeric = type(x) is np.ndarray and x.dtype == float  # It is then copied only once.
        return Atomic(Numbers(x.flatten("F")) if is_numeric else flat(x.ravel(order="F"), name), x.shape, (None, None))
    if isinstance(x, pd.Series):
        values = flat(x, name)
        if isinstance(values, Numbers) and values.values.ndim == 2:  # A matrix, as a column of its rows
            columns = None if values.column_names is None else pd.Index(values.column_names)
            return Atomic(values.flat(), values.values.shape, (None, columns))
        if (kind := kind_of(x)) == "column":
            return Atomic(values, (len(values),), (None,), column_of=(x.index, column_name(x)))
        if kind == "table" and x.index.nlevels > 2:
            return _with_dimensions(values, x.index)
        return Atomic(values, (len(values),), (rows_of(x),), kind == "table")
    if form_of(x) not in ("atomic", "NULL"):
        raise DataError(f"'{name}' must be a vector or matrix, not a {type(x).__name__}")
    return Atomic.of(flat([] if x is None else x, name), x.names if isinstance(x, Position) else None)


def flat(x: Any, name: str = "x") -> Vector:
    """Return the values alone.

    Python's `int` is a double, as 5 is in R; NumPy's integers and a `range` are integers.
    """
    if isinstance(x, Vector):
        return x
    if x is pd.NA or x is NA:  # R's own NA is a logical.
        return Numbers(np.array([NA]), "logical")
    if isinstance(x, float) or (type(x) is int and abs(x) < LONG):
        return Numbers(np.array([x], dtype=float))
    values = to_vector(x, name)
    dtype = getattr(x, "dtype", None)
    if isinstance(values, Numbers) and values.kind == "logical" and dtype is not None and dtype.kind in "OU":
        is_text = isinstance(dtype, pd.StringDtype) or not len(values) or values.missing().all()
        return Text(np.full(len(values), None)) if is_text else values
    if not isinstance(values, Numbers):
        return values
    if values.column_names and is_survival_column(x):
        raise DataError("only a model's formula can read a column of survival times: drop that column first")
    stored = dtype.kind if isinstance(dtype, np.dtype) else "O"
    if stored == "f":
        if isinstance(x, pd.Series) and (x.name is not None or kind_of(x) == "column"):
            mark_gaps(values.values)
    elif stored not in "iub" or isinstance(x, np.ma.MaskedArray):  # Its gaps were None or pd.NA, and are not NaN.
        values = replace(values, values=np.where(np.isnan(values.values), NA, values.values))
    if values.kind == "integer" and dtype is None and not isinstance(x, range):
        is_typed = int in map(type, x if isinstance(x, list | tuple) else [x])
        return Numbers(values.values, "double", values.column_names) if is_typed else values
    return values


def with_nan_marked(doubles: np.ndarray) -> np.ndarray:
    """Return a copy, in which a NaN of R's will not be taken for pandas' missing value."""
    marked = np.array(doubles, dtype=float, ndmin=1)
    if np.count_nonzero(is_plain := marked.view(np.uint64) == _PLAIN_NAN):
        marked[is_plain] = UNDEFINED
    return marked


def mark_gaps(doubles: np.ndarray) -> None:
    """Write NA over pandas' missing values."""
    if np.count_nonzero(gaps := np.isnan(doubles)):
        doubles[gaps & ~np.signbit(doubles)] = NA


def stored_cells(frame: pd.DataFrame) -> np.ndarray | None:
    """Return the array behind a frame that holds only doubles or only logicals. It may be the user's own."""
    return stored_matrix(frame, _STORED)


def _cells(frame: pd.DataFrame, name: str) -> Vector:
    """Return the values of a frame, column by column."""
    if (stored := stored_cells(frame)) is not None:
        if stored.dtype != float:
            return flat(stored.ravel(order="F"))
        mark_gaps(cells := stored.flatten("F"))
        return Numbers(cells)
    columns = [flat(column, name) for _, column in frame.items()]
    numeric = [column for column in columns if isinstance(column, Numbers) and not column.clock]
    if len(numeric) < len(columns):
        return Text(np.concatenate([as_text(column).values for column in columns]))
    return Numbers(np.concatenate([np.empty(0), *(column.values for column in numeric)]), widest(numeric))


def as_array(values: Vector) -> Any:
    """Return a NumPy array, or pandas' where NumPy has none: for factors, dates, and integers or logicals with NA."""
    if isinstance(values, Factor):
        return pd.Categorical.from_codes(
            values.codes, pd.Index(values.levels, dtype=object), values.ordered, validate=False
        )
    if isinstance(values, Text):
        return values.values.copy()
    if values.clock:
        return pd.array(times.as_pandas(values.values, values.clock))
    if values.kind == "double":
        return with_nan_marked(values.values)
    dtype, masked = (np.int64, pd.arrays.IntegerArray) if values.kind == "integer" else (bool, pd.arrays.BooleanArray)
    if np.count_nonzero(gaps := np.isnan(values.values)):
        return masked(np.where(gaps, 0, values.values).astype(dtype), gaps)
    return values.values.astype(dtype)
