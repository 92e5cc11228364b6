"""Which of R's kinds of value a Python value stands for, by the table in docs/base.md.

A result of rstep's says what it is. Any other pandas value is known by the names of the Series and of its axes.
"""

from collections.abc import Mapping
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from rstep.vectors.conversion import is_vector_like
from rstep.vectors.list_columns import ListDtype
from rstep.vectors.other_frames import is_other_frame
from rstep.vectors.pandas_storage import listed, new_index
from rstep.vectors.values import Vector

Form = Literal["NULL", "atomic", "frame", "list", "function", "object"]
Labelled = Literal["column", "named vector", "table", "matrix", "frame"]
MATRIX = ""  # As the name of a DataFrame's columns, it marks a matrix. pandas keeps it through arithmetic.
_VECTORS = (float, int, bool, str, range, np.float64, np.int64, np.bool_, np.ndarray, pd.Categorical)
_FORMS: dict[type, Form] = {type(None): "NULL", dict: "list", **dict.fromkeys((*_VECTORS, *get_args(Vector)), "atomic")}
_SCALARS = frozenset((float, int, bool, str, np.float64, np.int64, np.bool_, type(None), type(pd.NA)))
_DESCRIBED = ["count", "mean", "std", "min"]  # How the labels of pandas' `describe` start
_MOST_DESCRIBED = 20
_ROUNDING = 0.02  # In the sum of shares that were rounded for print


class Title(str):
    """The name of an axis that marks one of rstep's tables, whatever that holds."""


class MatrixTitle(Title):
    """The name of an axis that marks a matrix with titles which is yet no table, such as `tapply` gives."""


class NoTitle(Title):
    """The empty name of a table's axis, for which R prints no line of titles."""


def form_of(x: Any) -> Form:
    """Return the broad kind of any value. Vectors, matrices and tables are atomic."""
    if known := _FORMS.get(type(x)):
        return known
    if isinstance(x, pd.Series):  # It would seek the attribute below among its labels.
        return "list" if type(x.dtype) is ListDtype else "atomic"
    if isinstance(x, pd.DataFrame):
        return "frame" if kind_of(x) == "frame" else "atomic"
    if isinstance(x, Mapping) or getattr(x, "is_r_list", False):
        return "list"
    if isinstance(x, list | tuple):
        return "atomic" if all(type(item) in _SCALARS or np.isscalar(item) for item in x) else "list"
    if x is pd.NA or isinstance(x, Vector) or is_vector_like(x):
        return "atomic"
    if is_other_frame(x):
        return "frame"
    return "function" if callable(x) else "object"


def kind_of(x: pd.Series | pd.DataFrame) -> Labelled:
    """Return what a Series or DataFrame stands for."""
    if isinstance(x, pd.DataFrame):
        columns = x.columns
        if (columns.name is not None or isinstance(columns, pd.MultiIndex)) and _is_table(x):
            return "table"
        # The mark moves to the rows when pandas transposes a matrix.
        return "matrix" if columns.name == MATRIX or _is_matrix_axis(x.index) else "frame"
    if (name := x.name) is None:
        # pandas drops the name from the sum of two columns. Where it has only counted the rows, they have no names.
        return "column" if is_automatic(x.index) and not _is_result(x) else "named vector"
    if isinstance(name, str) and name in ("count", "proportion") and _is_table(x):
        return "table"
    return "named vector" if _is_matrix_axis(x.index) or _is_description(x.index) else "column"


def column_name(column: pd.Series) -> Any:
    """Return a name under which what is derived from a column is one too, whichever rows it has."""
    return "" if column.name is None else column.name


def rows_of(x: pd.Series | pd.DataFrame) -> pd.Index:
    """Return the labels of the rows. rstep's results label theirs in several ways, and so are asked."""
    if _is_result(x):
        return x.r_index
    return x.index


def is_automatic(axis: pd.Index) -> bool:
    """Tell whether pandas, like R, has merely counted these rows or columns."""
    return isinstance(axis, pd.RangeIndex) and range(axis.start, axis.stop, axis.step) == range(len(axis))


def names_along(x: pd.DataFrame, axis: int) -> pd.Index | None:
    """Return the names that the rows (0) or columns (1) would have in a matrix, or None."""
    labels = x.columns if axis else rows_of(x)
    return None if is_automatic(labels) or labels.empty else labels


def are_row_numbers(axis: pd.Index) -> bool:
    """Tell whether the labels count from 0, and so are one lower than R's. Integers under a name are themselves."""
    return axis.name is None and axis.dtype.kind in "iu"


def spelled_out(axis: pd.Index) -> pd.Index:
    """Return row numbers that are names in a form that will not be taken for mere counting."""
    if not isinstance(axis, pd.RangeIndex):
        return axis
    return new_index(np.arange(axis.start, axis.stop, axis.step, dtype=np.int64), axis.name)


def keys_of(x: Any) -> pd.Index | None:
    """Return the labels of a column that is indexed by a variable, as after `groupby`. They are not its names."""
    is_keyed = isinstance(x, pd.Series) and None not in x.index.names and kind_of(x) == "column"
    return x.index if is_keyed and x.index.is_unique else None


def as_data(x: Any) -> Any:
    """Return as a column or frame what is a table only by its likeness to a result of `value_counts` or `crosstab`."""
    if isinstance(x, pd.Series | pd.DataFrame) and kind_of(x) == "table" and not _is_marked(x):
        bare = x.rename_axis(index=[None] * x.index.nlevels)
        return bare if x.ndim == 1 else x.rename_axis(columns=[None] * x.columns.nlevels)
    return x


def _is_result(x: pd.Series | pd.DataFrame) -> bool:
    return hasattr(type(x), "r_index")


def _is_matrix_axis(axis: pd.Index) -> bool:
    return type(axis.name) is str and axis.name == MATRIX


def _is_description(axis: pd.Index) -> bool:
    if isinstance(axis, pd.RangeIndex) or not len(_DESCRIBED) <= len(axis) < _MOST_DESCRIBED:
        return False
    return axis.dtype.kind == "O" and list(map(str, listed(axis)[: len(_DESCRIBED)])) == _DESCRIBED


def _is_table(x: pd.Series | pd.DataFrame) -> bool:
    """Tell whether a value is a table: each axis has a name, and it is marked as one or looks like a tally.

    Names are not enough, as the results of `groupby` and `pivot` have them too.
    """
    is_untitled = x.index.name is None and not isinstance(x.index, pd.MultiIndex)
    if is_untitled or _is_result(x) or any(None in axis.names for axis in x.axes):
        return False
    if _is_marked(x):
        return True
    is_matrix = x.ndim == 2 and _is_matrix_axis(x.columns) != _is_matrix_axis(x.index)
    return not is_matrix and _is_tally(x)


def _is_marked(x: pd.Series | pd.DataFrame) -> bool:
    return any(isinstance(name, Title) for axis in x.axes for name in axis.names)


def _is_tally(x: pd.Series | pd.DataFrame) -> bool:
    """Tell whether a value has a count, or a share of a whole, for distinct labels, as `crosstab` gives unmarked."""
    kinds = {dtype.kind for dtype in (x.dtypes if x.ndim == 2 else [x.dtype])}
    if not (kinds <= {"i"} or kinds == {"f"}) or not all(axis.is_unique for axis in x.axes):
        return False
    values = x.to_numpy(dtype=float, na_value=np.nan)
    if not np.all(values >= 0):
        return False
    if kinds != {"f"}:
        return x.ndim == 2 or x.name == "count"
    if x.ndim == 1 and x.name == "proportion" and abs(values.sum() / 100 - 1) <= _ROUNDING:  # As percentages
        return True
    sums = [values.sum()]
    if x.ndim == 2:  # The last of these leaves out any margins.
        sums += [values.sum(axis=0), values.sum(axis=1), values[:-1, :-1].sum()]
    return bool(np.all(values <= 1 + _ROUNDING)) and any(np.allclose(each, 1, rtol=0, atol=_ROUNDING) for each in sums)
