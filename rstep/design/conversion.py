"""Python's arrays, Series and lists as R values, and back."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype
from pandas.api.types import infer_dtype

from rstep.design.other_frames import (
    dictionary_as_categorical,
    from_other_library,
    is_dictionary,
    is_other_column,
    is_other_frame,
    warn_if_order_is_accidental,
)
from rstep.design.r_attributes import with_r_attributes
from rstep.design.values import Factor, Kind, Numbers, Text, Vector, as_text, merged_factor
from rstep.errors import DataError, quoted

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


def is_vector_like(value: object) -> bool:
    listed = list | tuple | range | str | Real | np.generic
    is_frame = isinstance(value, pd.DataFrame) or is_other_frame(value)
    return not is_frame and (isinstance(value, listed) or hasattr(type(value), "__array__"))


def to_vector(value: Any, name: str) -> Vector:
    """A copy of the column, array, list or scalar called `name`."""
    if isinstance(value, Vector):
        return value
    vector = _converted(from_other_library(value), name)
    return with_r_attributes(vector, value) if isinstance(value, pd.Series) else vector


def _converted(value: Any, name: str) -> Vector:
    if isinstance(value, pd.DataFrame):
        columns = [to_vector(column, f"{name}${label}") for label, column in value.items()]
        numeric = [column.values for column in columns if isinstance(column, Numbers)]
        if not columns or len(numeric) < len(columns):
            raise DataError(f"{quoted([name])} is a frame that is not all numeric: name its columns one by one")
        return Numbers(np.column_stack(numeric), column_names=tuple(map(str, value.columns)))
    if not is_vector_like(value):
        kind = "NULL" if value is None else type(value).__name__
        raise DataError(f"invalid type ({kind}) for variable {quoted([name])}: use a column, array or list")
    dtype = getattr(value, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(pd.Categorical(value), name)
    if is_dictionary(dtype):
        warn_if_order_is_accidental(categorical := dictionary_as_categorical(value), name)
        return _from_categorical(categorical, name)
    if isinstance(dtype, ExtensionDtype) and dtype.kind in _ARRAY_KINDS and not isinstance(dtype, pd.SparseDtype):
        return _numbers(value.to_numpy(dtype=float, na_value=np.nan).copy(), _ARRAY_KINDS[dtype.kind], name)
    if isinstance(value, np.ma.MaskedArray):
        value = value.tolist()  # With None where masked
    elif isinstance(dtype, np.dtype) and dtype.kind in _ARRAY_KINDS:
        return _numbers(np.array(value, dtype=float, ndmin=1), _ARRAY_KINDS[dtype.kind], name)
    if getattr(dtype, "kind", None) in ("M", "m"):
        raise _unusable(name, "datetime")
    return _from_objects(np.array(value, dtype=object, ndmin=1), name)


def _numbers(values: np.ndarray, kind: Kind, name: str) -> Numbers:
    if values.ndim > 2:
        raise DataError(f"{quoted([name])} has {values.ndim} dimensions: a variable is a vector or a matrix")
    too_large = kind == "integer" and np.any(np.abs(values) > _LARGEST_R_INTEGER)
    return Numbers(values, "double" if too_large else kind)


def _from_objects(objects: np.ndarray, name: str) -> Vector:
    if objects.ndim == 1 and objects.size and all(isinstance(row, np.ndarray) for row in objects):
        return to_vector(np.array(objects.tolist(), dtype=object), name)  # A matrix, as a column of its rows
    missing = pd.isna(objects)
    found = infer_dtype(objects[~missing], skipna=False)
    if found in _KINDS:
        return _numbers(np.where(missing, np.nan, objects).astype(float), _KINDS[found], name)
    if found != "string" or objects.ndim != 1:
        raise _unusable(name, found)
    return Text(np.where(missing, None, objects))  # type: ignore[call-overload]


def _unusable(name: str, found: str) -> DataError:
    if found.startswith(("date", "time", "period")):
        return DataError(
            f"{quoted([name])} holds dates or times, whose unit would be a guess: convert it to a number "
            "(R uses days since 1970 for dates) or to text"
        )
    return DataError(f"{quoted([name])} holds {found} values: make it all numbers, all text or a Categorical")


def _from_categorical(categorical: pd.Categorical, name: str) -> Factor:
    categories = categorical.categories
    if categories.inferred_type in _KINDS:
        labels = list(as_text(to_vector(categories, name)).values)
    else:
        labels = [str(category) for category in categories.astype(str)]
    return merged_factor(categorical.codes.astype(np.intp), labels, bool(categorical.ordered))


def to_python(value: object, index: pd.Index | None = None) -> Any:
    """What a Python function gets for an R value: a scalar, or a Series where there is one value per row."""
    if not isinstance(value, Vector):
        return value
    column: Any
    if isinstance(value, Factor):
        column = pd.Categorical.from_codes(value.codes, list(value.levels), ordered=value.ordered)
    elif isinstance(value, Numbers) and value.kind != "double" and not np.isnan(value.values).any():
        column = value.values.astype(bool if value.kind == "logical" else int)
    else:
        column = value.values.copy()
    if column.ndim == 1 and index is not None and len(column) == len(index):
        return pd.Series(column, index)
    if column.shape == (1,):
        only = column.tolist()[0]
        return int(only) if isinstance(only, float) and only.is_integer() else only  # R writes 2 for a count too.
    return column


def snapshot(value: object) -> object:
    """A copy of a caller's variable that later changes cannot reach."""
    if is_other_frame(value) or is_other_column(value):
        return from_other_library(value)
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray | ExtensionArray | list):
        return value.copy()
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    return value
