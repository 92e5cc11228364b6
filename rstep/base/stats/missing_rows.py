"""R's `na.omit`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.registry import helper
from rstep.errors import DataError
from rstep.printing.labels import row_names
from rstep.vectors.conversion import is_vector_like
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import form_of, rows_of
from rstep.vectors.other_frames import from_other_library, is_lazy_frame, is_other_column, is_other_frame
from rstep.vectors.tibbles import as_rows_of


def na_omit(object: Any) -> Any:
    """Drop the rows in which something is missing, as R's `na.omit` does.

    Args:
        object: A frame, matrix or vector. NaN counts as missing, as in R.

    Returns:
        The complete rows. A pandas frame keeps its index, so rows print under the numbers that they have in R. A Polars
            or PyArrow object gives another of its kind, and a dict of columns gives a pandas frame.

    Examples:
        >>> len(na_omit(data("airquality")))
        111
    """
    if is_lazy_frame(object):
        return na_omit(object.collect()).lazy()
    if is_other_frame(object) or is_other_column(object):
        complete = ~_incomplete(from_other_library(object))
        return object.filter(complete) if len(complete) else object[:0]
    if isinstance(object, Mapping):
        object = as_frame(object, "object")
    if isinstance(object, list | tuple | range):
        return [item for item, lacking in zip(object, _incomplete(pd.Series(object)), strict=True) if not lacking]
    if not (isinstance(object, pd.DataFrame) or is_vector_like(object)) or not np.ndim(object):
        raise DataError(f"na_omit takes a frame, a matrix or a vector, not a {type(object).__name__}")
    return as_rows_of(object, object[~_incomplete(object)].copy())


@helper
def omitted_rows(frame: Any, earlier: pd.Series | None = None) -> pd.Series | None:
    """The numbers and names of the rows that `na_omit` drops from a frame, or `earlier` if it drops none.

    R keeps these as the result's attribute "na.action", which `str` shows.

    Examples:
        >>> R.print(R.head(R.omitted_rows(data("airquality")), 3))
         5  6 10
         5  6 10
    """
    frame = from_other_library(frame)
    if form_of(frame) != "frame" or not len(places := np.flatnonzero(_incomplete(frame))):
        return earlier
    return pd.Series(places + 1, pd.Index(row_names(rows_of(frame)[places]), dtype=object))


def _incomplete(values: Any) -> np.ndarray:
    if isinstance(values, pd.DataFrame):
        return np.any([np.zeros(len(values), bool), *(_incomplete(column) for _, column in values.items())], axis=0)
    if isinstance(values.dtype, pd.CategoricalDtype | pd.StringDtype):
        return np.asarray(pd.isna(values))
    if values.dtype.kind == "f" and not isinstance(values.dtype, np.dtype):  # These keep NaN apart from NA.
        return np.isnan(values.to_numpy(dtype=float, na_value=np.nan))
    missing = np.asarray(pd.isna(np.asarray(values))) | np.asarray(pd.isna(values))
    if isinstance(values, np.ma.MaskedArray):
        missing |= np.ma.getmaskarray(values)
    if values.dtype == np.dtype("O") and missing.ndim == 1:  # It may be a matrix, as a column of its rows.
        missing |= np.array([isinstance(row, np.ndarray) and pd.isna(row).any() for row in values], dtype=bool)
    return missing.any(axis=tuple(range(1, missing.ndim)))
