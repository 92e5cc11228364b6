"""Python's arrays, Series and lists as R values, and back."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype
from pandas.api.types import infer_dtype

from rstep.errors import DataError, quoted
from rstep.numerics.row_numbers import RowNumbers
from rstep.vectors import times
from rstep.vectors.list_columns import ListDtype
from rstep.vectors.other_frames import (
    dictionary_as_categorical,
    from_other_library,
    is_dictionary,
    is_other_column,
    is_other_frame,
    warn_if_order_is_accidental,
)
from rstep.vectors.pandas_storage import stored_values
from rstep.vectors.r_attributes import with_r_attributes
from rstep.vectors.survival_columns import is_survival_column
from rstep.vectors.values import LONG, Factor, Kind, Numbers, Text, Vector, as_text, merged_factor

_LARGEST_R_INTEGER = 2**31 - 1
_KINDS: dict[str, Kind] = {
    "boolean": "logical",
    "empty": "logical",
    "integer": "integer",
    "floating": "double",
    "mixed-integer-float": "double",
    "decimal": "double",
}
_ARRAY_KINDS: dict[str, Kind] = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
_SCALAR_KINDS: dict[type, Kind] = {
    float: "double",
    np.float64: "double",
    int: "integer",
    np.int64: "integer",
    bool: "logical",
    np.bool_: "logical",
}
_LISTED = (list, tuple, range, str, np.generic, date, timedelta, Decimal, Real)


def is_vector_like(value: object) -> bool:
    if isinstance(value, pd.DataFrame):
        return False
    return isinstance(value, _LISTED) or (hasattr(type(value), "__array__") and not is_other_frame(value))


def to_vector(value: Any, name: str) -> Vector:
    """Copy a column, array, list or scalar as R's value. Errors call it `name`."""
    if isinstance(value, Vector):
        return value
    found = usual_vector(value, name)
    return with_r_attributes(_converted(from_other_library(value), name), value) if found is None else found


def usual_vector(value: Any, name: str) -> Vector | None:
    """Convert a value whose type says what it holds, so that no cell need be examined. Any other gives None."""
    if kind := _SCALAR_KINDS.get(type(value)):
        is_long = kind == "integer" and not -_LARGEST_R_INTEGER <= value <= _LARGEST_R_INTEGER
        return None if is_long else Numbers(np.array([value], dtype=float), kind)
    if type(value) is str:
        return Text(np.array([value], dtype=object))
    value = array_behind(value)
    if type(value) is range and abs(value.start) + abs(value.stop) + abs(value.step) < _LARGEST_R_INTEGER and value:
        return Numbers(np.arange(value.start, value.stop, value.step, dtype=float), "integer")
    if type(value) in (list, tuple):
        return _usual_list(value)
    if type(value) is np.ndarray:
        return _usual_array(value) if 0 < value.ndim < 3 else None
    if isinstance(value, pd.Categorical):
        return with_r_attributes(_from_categorical(value, name), value)
    if isinstance(value, ExtensionArray) and isinstance(value.dtype, pd.StringDtype) and not value.isna().all():
        return Text(value.to_numpy(dtype=object, na_value=None, copy=True))
    return None


def array_behind(value: Any) -> Any:
    """Return the user's own array that a Series or a `sample` holds. Anything else is returned as it is."""
    if isinstance(value, pd.Series):
        return stored_values(value)
    return np.asarray(value) if isinstance(value, RowNumbers) else value


def _usual_list(items: list[Any] | tuple[Any, ...]) -> Vector | None:
    types = set(map(type, items))
    if types == {str}:
        return Text(np.array(items, dtype=object))
    kinds = {_SCALAR_KINDS.get(each) for each in types}
    if kinds == {"double"} or kinds == {"logical"}:
        return Numbers(np.array(items, dtype=float), _SCALAR_KINDS[type(items[0])])
    if kinds in ({"integer"}, {"integer", "double"}) and all(abs(item) <= _LARGEST_R_INTEGER for item in items):
        return Numbers(np.array(items, dtype=float), "double" if "double" in kinds else "integer")
    return None


def _usual_array(array: np.ndarray) -> Vector | None:
    code = array.dtype.char
    if code in "d?" or (array.dtype.kind == "i" and fits_r_integers(array)):
        return Numbers(array.astype(float), _ARRAY_KINDS[array.dtype.kind])
    if code == "O" and array.ndim == 1 and infer_dtype(array, skipna=False) == "string":
        return Text(array.copy())
    return None


def fits_r_integers(array: np.ndarray) -> bool:
    return not array.size or bool(array.min() >= -_LARGEST_R_INTEGER and array.max() <= _LARGEST_R_INTEGER)


def _converted(value: Any, name: str) -> Vector:
    if isinstance(value, pd.DataFrame):
        columns = [to_vector(column, f"{name}${label}") for label, column in value.items()]
        numeric = [column.values for column in columns if isinstance(column, Numbers) and not column.clock]
        if len(columns) == 1 and isinstance(columns[0], Text):  # As from ifelse() on a matrix of predictions
            return columns[0]
        if not columns or len(numeric) < len(columns):
            raise DataError(f"{quoted([name])} is a frame that is not all numeric: name its columns one by one")
        return Numbers(np.column_stack(numeric), column_names=tuple(map(str, value.columns)))
    if not is_vector_like(value):
        kind = "NULL" if value is None else type(value).__name__
        raise DataError(f"invalid type ({kind}) for variable {quoted([name])}: use a column, array or list")
    dtype = getattr(value, "dtype", None)
    if isinstance(dtype, ListDtype):
        raise DataError(f"{quoted([name])} is a column that holds a list: unnest or unlist it first")
    if is_survival_column(value):
        column = array_behind(value)
        return Numbers(column.rows.copy(), column_names=column.parts)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(pd.Categorical(value), name)
    if is_dictionary(dtype):
        warn_if_order_is_accidental(categorical := dictionary_as_categorical(value), name)
        return _from_categorical(categorical, name)
    if isinstance(dtype, ExtensionDtype) and dtype.kind in _ARRAY_KINDS and not isinstance(dtype, pd.SparseDtype):
        stored = value.to_numpy(dtype=dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return _from_array(stored, name, np.asarray(pd.isna(value)))
    if isinstance(value, np.ma.MaskedArray):
        if value.dtype.kind in _ARRAY_KINDS:
            return _from_array(value.data, name, value.mask)
        value = value.tolist()  # With None where masked
    elif isinstance(dtype, np.dtype | pd.SparseDtype) and dtype.kind in _ARRAY_KINDS:
        return _from_array(np.asarray(value), name)
    elif isinstance(dtype, np.dtype | pd.DatetimeTZDtype) and dtype.kind in "Mm" and np.ndim(value) < 2:
        return _from_times(value if np.ndim(value) else np.atleast_1d(value), dtype.kind == "m", name)
    elif getattr(dtype, "kind", None) in ("M", "m") and np.ndim(value) > 1:
        raise _unusable(name, "a matrix of time")
    return _from_objects(np.array(value, dtype=object, ndmin=1), name)


def _from_array(stored: np.ndarray, name: str, missing: Any = False) -> Numbers:
    stored = np.atleast_1d(stored)
    values = stored.astype(float)
    values[missing] = np.nan
    found = _numbers(values, _ARRAY_KINDS[stored.dtype.kind], name)
    if stored.dtype.kind == "f":
        return replace(found, narrow=values.astype(stored.dtype)) if stored.itemsize < 8 else found
    return replace(found, exact=stored.copy()) if _has_long(values) else found


def _has_long(values: np.ndarray) -> bool:
    return bool(np.any(np.abs(values) >= LONG))


def _numbers(values: np.ndarray, kind: Kind, name: str) -> Numbers:
    if values.ndim > 2:
        raise DataError(f"{quoted([name])} has {values.ndim} dimensions: a variable is a vector or a matrix")
    too_large = kind == "integer" and np.any(np.abs(values) > _LARGEST_R_INTEGER)
    return Numbers(values, "double" if too_large else kind)


def _from_objects(objects: np.ndarray, name: str) -> Vector:
    if objects.ndim == 1 and objects.size and all(isinstance(row, np.ndarray) for row in objects):
        return to_vector(np.array(objects.tolist(), dtype=object), name)  # A matrix, as a column of its rows
    if objects.ndim == 1 and infer_dtype(objects, skipna=False) == "string":
        return Text(objects)  # So nothing is missing, which takes longer to ask of each cell.
    missing = pd.isna(objects)
    found = infer_dtype(objects[~missing], skipna=False)
    if found in _KINDS:
        return _from_python_numbers(np.where(missing, np.nan, objects), _KINDS[found], name)
    if found.startswith(("date", "timedelta")) and objects.ndim == 1:
        cells = np.where(missing, None, objects)  # type: ignore[call-overload]
        return _from_times(cells, found.startswith("timedelta"), name, are_dates=found == "date")
    if found != "string" or objects.ndim != 1:
        raise _unusable(name, found)
    return Text(np.where(missing, None, objects))  # type: ignore[call-overload]


def _from_python_numbers(objects: np.ndarray, kind: Kind, name: str) -> Numbers:
    try:
        found = _numbers(objects.astype(float), kind, name)
    except OverflowError:
        raise DataError(f"{quoted([name])} holds an integer too large for a double: make the column text") from None
    if not _has_long(found.values):
        return found
    exact = np.frompyfunc(_with_all_digits, 1, 1)(objects)
    return replace(found, exact=exact) if any(isinstance(cell, int) for cell in exact.flat) else found


def _with_all_digits(number: Any) -> int | float:
    is_whole = not isinstance(number, float | np.floating) and np.isfinite(float(number)) and number == int(number)
    return int(number) if is_whole else float(number)


def _from_times(cells: Any, are_spans: bool, name: str, are_dates: bool = False) -> Numbers:
    try:
        index = pd.TimedeltaIndex(cells) if are_spans else pd.DatetimeIndex(cells)
    except (TypeError, ValueError) as error:
        raise DataError(f"{quoted([name])} holds times that pandas cannot combine ({error}): convert it") from None
    values, clock = times.counted(index, are_dates)
    return Numbers(values, clock=clock)


def _unusable(name: str, found: str) -> DataError:
    return DataError(
        f"{quoted([name])} holds {found} values: make it all numbers, all text, all datetimes or a Categorical"
    )


def _from_categorical(categorical: pd.Categorical, name: str) -> Factor:
    categories = categorical.categories
    if categories.inferred_type == "string":
        labels = [str(category) for category in categories.tolist()]
    elif categories.inferred_type in _KINDS:
        labels = list(as_text(to_vector(categories, name)).values)
    else:
        labels = [str(category) for category in categories.astype(str)]
    return merged_factor(categorical.codes.astype(np.intp), labels, bool(categorical.ordered))


def to_python(value: object, index: pd.Index | None = None) -> Any:
    """Return what a Python function gets for an R value: a scalar, or a Series where there is one value per row."""
    if not isinstance(value, Vector):
        return value
    column: Any
    if isinstance(value, Factor):
        column = pd.Categorical.from_codes(value.codes, list(value.levels), ordered=value.ordered)
    elif isinstance(value, Numbers) and value.clock:
        column = times.as_pandas(value.values.ravel(), value.clock)
    elif isinstance(value, Numbers) and value.narrow is not None:
        column = value.narrow.copy()
    elif isinstance(value, Numbers) and value.exact is not None:
        column = value.in_full() if value.exact.dtype == object or value.missing().any() else value.exact.copy()
    elif isinstance(value, Numbers) and value.kind != "double" and not np.isnan(value.values).any():
        column = value.values.astype(bool if value.kind == "logical" else int)
    else:
        column = value.values.copy()
    if column.ndim == 1 and index is not None and len(column) == len(index):
        return pd.Series(column, index, copy=False)
    if column.shape == (1,):
        only = column.tolist()[0]
        return int(only) if isinstance(only, float) and only.is_integer() else only  # R writes 2 for a count too.
    return column


def is_survival_times(value: object) -> bool:
    """Return whether `Surv` made it. R then takes each of its rows for one element."""
    return getattr(type(value), "r_class", None) == ("Surv",)


def snapshot(value: object) -> object:
    """Return a copy of a caller's variable that later changes cannot reach."""
    if is_other_frame(value) or is_other_column(value):
        return from_other_library(value)
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray | ExtensionArray | list):
        kind: Any = type(value)
        return kind(value.copy()) if is_survival_times(value) else value.copy()
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    return value
