"""Polars' and PyArrow's frames and columns as pandas', through narwhals. Polars needs no PyArrow here."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataWarning, quoted, warn
from rstep.vectors.resample import Resample
from rstep.vectors.values import Vector, sorted_as_r

_WRITERS_OF_FACTORS = {b"pandas", b"r"}  # Keys in the metadata of an Arrow table
_FAMILIAR = (float, np.ndarray, pd.Series, pd.DataFrame, int, str, np.generic, list, dict, pd.Categorical, Vector)


def _is_of(value: object, library: str, *classes: str) -> bool:
    """Tell whether a value has one of a library's classes. It cannot if the library has not been loaded."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def is_lazy_frame(value: object) -> bool:
    return _is_of(value, "polars", "LazyFrame")


def is_other_frame(value: object) -> bool:
    return (
        isinstance(value, Resample)
        or _is_of(value, "polars", "DataFrame", "LazyFrame")
        or _is_of(value, "pyarrow", "Table", "RecordBatch")
    )


def is_other_column(value: object) -> bool:
    return _is_of(value, "polars", "Series") or _is_of(value, "pyarrow", "Array", "ChunkedArray")


def from_other_library(value: Any) -> Any:
    """Return a frame as a DataFrame, and a column as an array, since it has no labels.

    Anything else is left as it is.
    """
    if isinstance(value, _FAMILIAR):
        return value
    if is_other_column(value):
        return _column(value if _is_of(value, "polars", "Series") else sys.modules["pyarrow"].chunked_array(value))
    if not is_other_frame(value):
        return value
    if isinstance(value, Resample):
        return value.rows()
    if is_lazy_frame(value):
        value = value.collect()
    if not _is_of(value, "polars", "DataFrame"):
        return _from_arrow_table(sys.modules["pyarrow"].table(value))
    return pd.DataFrame({column.name: _column(column) for column in value.iter_columns()})


def _from_arrow_table(table: Any) -> pd.DataFrame:
    # pandas stores its index among the columns, where y ~ . would take it for a predictor.
    stored_index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    labels = [name for name in table.column_names if name in stored_index]
    index = table.select(labels).to_pandas().index if stored_index else pd.RangeIndex(len(table))
    levels_were_chosen = not _WRITERS_OF_FACTORS.isdisjoint(table.schema.metadata or ())
    names, columns = [], []
    for field, column in zip(table.schema, table.columns, strict=True):
        if field.name in labels:
            continue
        values = from_other_library(column)
        if is_dictionary(values.dtype):
            if any(key.startswith(b"_PL_CATEGORICAL") for key in field.metadata or ()):
                values = _sorted_factor(np.array(dictionary_as_categorical(values), dtype=object))
            elif levels_were_chosen:
                values = dictionary_as_categorical(values)
        names.append(field.name)
        columns.append(values)
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis=1)


def _column(native: Any) -> Any:
    import narwhals.stable.v2 as nw  # Slow to load

    series: Any = nw.from_native(native, series_only=True)
    dtype = series.dtype
    if dtype in (nw.Categorical, nw.Time) and series.implementation.is_pyarrow():
        # A dictionary's order is weighed if a model uses it, and Python's times have no nanoseconds.
        return pd.arrays.ArrowExtensionArray(series.to_native())
    if dtype == nw.Categorical:  # Polars numbers these as the process meets them, which means nothing.
        return _sorted_factor(series.to_numpy())
    if isinstance(dtype, nw.Enum):
        return pd.Categorical(series.to_numpy(), dtype.categories)
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:  # NumPy's times have no zone.
        return pd.DatetimeIndex(series.to_numpy(), tz="UTC", copy=True).tz_convert(dtype.time_zone).array
    if dtype in (nw.Struct, nw.Int128, nw.UInt128):  # NumPy has no such types.
        return pd.Series(series.to_list(), dtype=object).to_numpy()
    if series.null_count() and (dtype.is_integer() or dtype == nw.Boolean):
        masked, filler = (pd.arrays.IntegerArray, 0) if dtype.is_integer() else (pd.arrays.BooleanArray, False)
        return masked(series.fill_null(filler).to_numpy(), series.is_null().to_numpy(), copy=True)
    values = np.array(series.to_numpy())
    return values if values.ndim == 1 else pd.Series(list(values), dtype=object).to_numpy()


def _sorted_factor(strings: np.ndarray) -> pd.Categorical:
    return pd.Categorical(strings, sorted_as_r(pd.factorize(strings)[1]))


def is_dictionary(dtype: object) -> bool:
    return isinstance(dtype, pd.ArrowDtype) and sys.modules["pyarrow"].types.is_dictionary(dtype.pyarrow_dtype)


def dictionary_as_categorical(values: Any) -> pd.Categorical:
    """Return an Arrow dictionary in its own order, as R's arrow package reads it."""
    encoded = pd.array(values).__arrow_array__()
    # Each chunk has its own dictionary, and Arrow cannot merge those with a null among their entries.
    entries = [chunk.dictionary.to_pylist() for chunk in encoded.chunks]
    levels = pd.Index(list(dict.fromkeys(entry for listed in entries for entry in listed if not pd.isna(entry))))
    codes = [
        np.append(levels.get_indexer(listed), -1)[chunk.indices.cast("int64").fill_null(-1).to_numpy()]
        for listed, chunk in zip(entries, encoded.chunks, strict=True)
    ]
    return pd.Categorical.from_codes(np.concatenate([np.empty(0, int), *codes]), levels, ordered=encoded.type.ordered)


def warn_if_order_is_accidental(factor: pd.Categorical, name: str) -> None:
    """Warn if the levels stand as Arrow's encoders met them, since the baseline then depends on the first row."""
    levels = factor.categories.tolist()
    as_met = np.array_equal(pd.unique(factor.codes[factor.codes >= 0]), np.arange(len(levels)))
    in_order = sorted_as_r(levels) if all(isinstance(level, str) for level in levels) else sorted(levels)
    if as_met and not factor.ordered and levels != in_order:
        warn(
            f"the Arrow dictionary {quoted([name])} lists its levels as they first appear, {quoted(levels)}. As in R's "
            f"arrow package that order is kept, but R's factor() would start with {quoted(in_order[:1])}: cast the "
            "column to its value type to sort them, or make it a pandas Categorical",
            DataWarning,
        )


def is_dask(value: object) -> bool:
    return hasattr(type(value), "map_partitions") and hasattr(type(value), "__dask_graph__")
