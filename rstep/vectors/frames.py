"""Any kind of table as a pandas frame."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from rstep.errors import DataError, quoted
from rstep.vectors import r_attributes
from rstep.vectors.labels import object_index
from rstep.vectors.other_frames import from_other_library, is_dask
from rstep.vectors.pandas_storage import listed, relabelled


def as_frame(data: Any, argument: str = "data", copy: bool = True) -> pd.DataFrame:
    """Return the user's data with text for column names. Unless it is a `copy`, it shares their values."""
    data = from_other_library(data)
    if is_dask(data):
        raise DataError(f"'{argument}' is a Dask collection, but here it must be in memory: pass its .compute()")
    if isinstance(data, Mapping):
        data = _frame_of_columns({name: from_other_library(column) for name, column in data.items()}, argument)
    if not isinstance(data, pd.DataFrame):
        raise DataError(
            f"'{argument}' must be a pandas DataFrame, a Polars or PyArrow frame, or a dict of columns, not a "
            f"{'function' if callable(data) else type(data).__name__}. If the arguments are in another order than R's, "
            f"give {argument}= by name"
        )
    frame = relabelled(data, data.index.view(), object_index(map(str, listed(data.columns))), copy=copy)
    if r_attributes.KEY in data.attrs:
        frame.attrs = {r_attributes.KEY: deepcopy(data.attrs[r_attributes.KEY])}
    return r_attributes.with_contrasts_on_levels(frame)


def _frame_of_columns(columns: Mapping[Any, Any], argument: str) -> pd.DataFrame:
    """Make a frame: columns are paired by position, single values repeat, and a matrix is a column of its rows."""
    labelled = {name: column.index for name, column in columns.items() if isinstance(column, pd.Series | pd.DataFrame)}
    index = next(iter(labelled.values()), None)
    for name, own in labelled.items():
        check_aligned(own, index, str(name))
    try:
        arrays = {name: _unlabelled(value) for name, value in columns.items()}
        arrays = {name: list(np.array(value)) if np.ndim(value) == 2 else value for name, value in arrays.items()}
        return pd.DataFrame(arrays, [0] if all(map(np.isscalar, arrays.values())) else index)
    except (TypeError, ValueError) as error:
        raise DataError(f"'{argument}' does not make a data frame: {error}") from None


def _unlabelled(column: Any) -> Any:
    if isinstance(column, list | tuple) and infer_dtype(column) == "integer" and any(item is None for item in column):
        return pd.array(column)  # As floats, levels such as 100000 would be spelled 1e+05.
    return column.array if isinstance(column, pd.Series) else column


def has_row_labels(value: Any) -> bool:
    """Return whether it has an index that must agree with that of the other variables."""
    return isinstance(value, pd.Series | pd.DataFrame) and getattr(type(value), "has_row_labels", True)


def check_aligned(index: pd.Index, expected: pd.Index, name: str) -> None:
    """Refuse a Series whose labels would pair it with other rows in pandas than its positions do in R."""
    if len(index) != len(expected) or index.equals(expected):
        return
    plain = pd.RangeIndex(len(index))
    if any(a.equals(plain) and not pd.api.types.is_integer_dtype(b) for a, b in ((index, expected), (expected, index))):
        return  # One side has no labels, and they could not be mistaken for the other's.
    raise DataError(
        f"the index of {quoted([name])} differs from that of the other variables: align it with .reindex(data.index), "
        "or pass .to_numpy() to pair by position"
    )
