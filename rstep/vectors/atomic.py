"""Ordinary Python, NumPy and pandas values as R's vectors and matrices with their attributes, and back.

docs/base.md has the table of what stands for what.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd

from rstep.errors import DataError
from rstep.number_format import NA, UNDEFINED
from rstep.vectors import times
from rstep.vectors.by_row import ByRow
from rstep.vectors.conversion import is_vector_like, to_vector
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.tallies import is_tally
from rstep.vectors.values import Factor, Kind, Numbers, Text, Vector, as_text

Form = Literal["NULL", "atomic", "frame", "list", "function", "object"]
MATRIX = ""  # As the name of a DataFrame's columns, it marks a matrix. pandas keeps it through arithmetic.


class Title(str):
    """As the name of an axis, it marks one of rstep's tables, whatever that holds."""


class MatrixTitle(Title):
    """As the name of a table's axis, it marks a matrix that has titles and yet is no table, such as `tapply` gives."""


class NoTitle(Title):
    """As the empty name of a table's axis, it says that R prints no line for the titles."""


class Position(int):
    """What `which_min` finds: to Python an int, and to R an integer that may have a name."""

    names: pd.Index | None = None


def rows_of(x: pd.Series | pd.DataFrame) -> pd.Index:
    """The index as docs/base.md reads one. rstep's results label their rows in several ways, and so are asked."""
    return x.r_index if hasattr(type(x), "r_index") else x.index


def form_of(x: Any) -> Form:
    if x is None:
        return "NULL"
    if isinstance(x, pd.DataFrame):
        return "atomic" if x.columns.name == MATRIX or _is_table(x) else "frame"
    if isinstance(x, Mapping) or getattr(x, "is_r_list", False):
        return "list"
    if isinstance(x, list | tuple):
        return "atomic" if all(item is None or item is pd.NA or np.isscalar(item) for item in x) else "list"
    if x is pd.NA or isinstance(x, Vector) or is_vector_like(x):
        return "atomic"
    return "function" if callable(x) else "object"


def _is_table(x: pd.Series | pd.DataFrame) -> bool:
    """Each axis has a name. As those of `groupby` and `pivot` have too, that is not enough."""
    named = all(name is not None for axis in x.axes for name in axis.names)
    if not named or (x.ndim == 1 and x.name not in ("count", "proportion")) or hasattr(type(x), "r_index"):
        return False
    return _is_marked(x) or is_tally(x)


def _is_marked(x: pd.Series | pd.DataFrame) -> bool:
    """Whether an axis has a name that pandas would not have given it."""
    return "" in x.index.names or any(isinstance(name, Title) for axis in x.axes for name in axis.names)


def is_pandas_table(x: Any) -> bool:
    """Whether it is a table only by its likeness to what `value_counts` or `crosstab` gives."""
    return isinstance(x, pd.Series | pd.DataFrame) and _is_table(x) and not _is_marked(x)


@dataclass(frozen=True, eq=False)
class Atomic:
    """`labels` has the names of a vector, or each dimension's names. `row_names` turns one into R's text."""

    values: Vector  # Flat, column by column
    shape: tuple[int, ...]
    labels: tuple[pd.Index | None, ...]
    is_table: bool = False
    column_of: tuple[pd.Index, Any] | None = None  # A column's index and name, which are no names to R

    @classmethod
    def of(cls, values: Vector, names: Any = None) -> Self:
        """A vector."""
        return cls(values, (len(values),), (None if names is None else pd.Index(names),))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> pd.Index | None:
        return self.labels[0] if len(self.shape) == 1 else None

    @property
    def is_titled_matrix(self) -> bool:
        return self.is_table and any(isinstance(getattr(axis, "name", None), MatrixTitle) for axis in self.labels)

    def holding(self, values: Vector) -> Self:
        """Other values in the same places."""
        return replace(self, values=values)

    def to_python(self) -> Any:
        array = as_array(self.values)
        if len(self.shape) == 2:
            return self._matrix(array)
        if self.is_table:
            return pd.Series(array, _named(self.labels[0]), name="count")
        if self.names is not None:
            return pd.Series(array, self.names.rename(None) if self.names.dtype == object else self.names, array.dtype)
        if self.column_of:
            return pd.Series(array, self.column_of[0], array.dtype, self.column_of[1])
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
        frame = pd.DataFrame({j: array[j * height : (j + 1) * height] for j in range(width)}, pd.RangeIndex(height))
        if self.is_table:
            return frame.set_axis(_named(rows)).set_axis(_named(columns), axis=1)
        # A RangeIndex stands for no names, so row numbers that are names are spelled out.
        frame = frame if rows is None else frame.set_axis(_spelled_out(rows))
        frame.columns = (pd.RangeIndex(width) if columns is None else _spelled_out(columns)).rename(MATRIX)
        return ByRow(frame) if width == 1 else frame


def _spelled_out(labels: pd.Index) -> pd.Index:
    """Without a name, which would make a table of the matrix. Integers under a name are not row numbers."""
    if labels.name is not None and labels.dtype.kind in "iu":
        return pd.Index(labels.astype(str), dtype=object).rename(None)
    return pd.Index(labels.to_numpy(), dtype=labels.dtype)


def _named(labels: pd.Index | None) -> pd.Index:
    assert labels is not None
    return labels.set_names([_title(name) for name in labels.names])


def _title(name: Any) -> Title:
    return name if isinstance(name, Title) else Title(name or "")


def atomic(x: Any, name: str = "x") -> Atomic:
    """A data frame counts as the matrix that R's `as.matrix` would make of its numbers."""
    x = from_other_library(x)
    if isinstance(x, pd.DataFrame):
        labels = tuple(None if is_automatic(axis) else axis for axis in (rows_of(x), x.columns))
        return Atomic(_joined([flat(column, name) for _, column in x.items()]), x.shape, labels, _is_table(x))
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return Atomic(flat(x.ravel(order="F"), name), x.shape, (None, None))
    if isinstance(x, pd.Series):
        values = flat(x, name)
        if isinstance(values, Numbers) and values.values.ndim == 2:  # A matrix, as a column of its rows
            columns = None if values.column_names is None else pd.Index(values.column_names)
            return Atomic(values.flat(), values.values.shape, (None, columns))
        if x.name is None or _is_table(x):
            return Atomic(values, x.shape, (rows_of(x),), _is_table(x))
        return Atomic(values, x.shape, (None,), column_of=(x.index, x.name))
    if form_of(x) not in ("atomic", "NULL"):
        raise DataError(f"'{name}' must be a vector or matrix, not a {type(x).__name__}")
    return Atomic.of(flat([] if x is None else x, name), x.names if isinstance(x, Position) else None)


def is_automatic(axis: pd.Index) -> bool:
    """Whether pandas, like R, has merely counted these rows or columns."""
    return isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))


def flat(x: Any, name: str = "x") -> Vector:
    """The values alone. Python's own `int` is what R types as 5, a double; NumPy's and a `range` are integers."""
    if isinstance(x, Vector):
        return x
    if x is pd.NA or x is NA:  # R's own NA is a logical.
        return Numbers(np.array([NA]), "logical")
    if isinstance(x, float):
        return Numbers(np.array([x], dtype=float))
    values = to_vector(x, name)
    dtype = getattr(x, "dtype", None)
    if isinstance(values, Numbers) and values.kind == "logical" and dtype is not None and dtype.kind in "OU":
        is_text = isinstance(dtype, pd.StringDtype) or not len(values) or values.missing().all()
        return Text(np.full(len(values), None)) if is_text else values
    if isinstance(values, Numbers):
        typed = values.kind == "integer" and dtype is None and not isinstance(x, range)
        typed = typed and any(type(item) is int for item in (x if isinstance(x, list | tuple) else [x]))
        is_float = isinstance(dtype, np.dtype) and dtype.kind == "f"
        if not is_float:  # Its gaps were None or pd.NA, and are not NaN.
            values = replace(values, values=np.where(np.isnan(values.values), NA, values.values))
        elif isinstance(x, pd.Series) and x.name is not None:
            values = replace(values, values=np.where(_is_pandas_gap(values.values), NA, values.values))
        return replace(values, kind="double") if typed else values
    return values


def with_nan_marked(doubles: np.ndarray) -> np.ndarray:
    """A copy, in which a NaN of R's will not be taken for pandas' missing value."""
    is_plain = np.ascontiguousarray(doubles, float).view(np.uint64) == np.float64(np.nan).view(np.uint64)
    return np.where(is_plain, UNDEFINED, doubles)


def _is_pandas_gap(values: np.ndarray) -> np.ndarray:
    return np.isnan(values) & ~np.signbit(values)


def _joined(columns: list[Vector]) -> Vector:
    numeric = [column for column in columns if isinstance(column, Numbers) and not column.clock]
    if len(numeric) < len(columns):
        return Text(np.concatenate([as_text(column).values for column in columns]))
    kind: Kind = max((column.kind for column in numeric), key=get_args(Kind).index, default="double")
    return Numbers(np.concatenate([np.empty(0), *(column.values for column in numeric)]), kind)


def as_array(values: Vector) -> Any:
    """A NumPy array, or pandas' array where NumPy has none: for factors, dates, and integers or logicals with NA."""
    if isinstance(values, Factor):
        return pd.Categorical.from_codes(values.codes, pd.Index(values.levels, dtype=object), values.ordered)
    if isinstance(values, Text):
        return values.values.copy()
    if values.clock:
        return pd.array(times.as_pandas(values.values, values.clock))
    if values.kind == "double":
        return with_nan_marked(values.values)
    if values.missing().any():
        return pd.array(values.values, dtype="Int64").astype("Int64" if values.kind == "integer" else "boolean")
    return values.values.astype(np.int64 if values.kind == "integer" else bool)
