"""Dask turns columns of Python objects into text, and a model would take that text for a factor."""

from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype

from rstep.errors import DataError, quoted


def check_text(source: Any) -> None:
    """Refuse a text column that comes from numbers, booleans or dates."""
    texts = [name for name, dtype in source.dtypes.items() if isinstance(dtype, pd.StringDtype)]
    origins = _origins(source.expr) if texts else {}
    if all(origins.values()):
        return
    for name in texts:
        # One that was renamed or computed is judged by all the columns that it needs.
        was_text = origins[name] if name in origins else all(_origins(source[name].expr.simplify()).values())
        if not was_text:
            raise DataError(
                f"Dask has turned the numbers, booleans or dates of {quoted([name])} into text: give the column its "
                'type with astype, or make the frame within dask.config.set({"dataframe.convert-string": False})'
            )


def _origins(expression: Any) -> dict[str, bool]:
    """Tell, for each column of the sources that Dask holds as text, whether it was text."""
    from dask.dataframe.dask_expr.io.io import FromPandas
    from dask.dataframe.dask_expr.io.parquet import ReadParquet
    from pyarrow import types

    found: dict[str, bool] = {}
    for leaf in expression.find_operations((FromPandas, ReadParquet)):
        for name, dtype in pd.DataFrame(leaf._meta).dtypes.items():
            if not isinstance(dtype, pd.StringDtype):
                continue
            if isinstance(leaf, FromPandas):
                original = leaf.operand("frame")._data
                was_text = infer_dtype(original[name] if original.ndim == 2 else original) in ("string", "empty")
            else:
                schema = leaf._dataset_info["schema"]
                stored = schema.field(name).type if name in schema.names else None
                others = (types.is_boolean, types.is_integer, types.is_floating, types.is_decimal, types.is_temporal)
                was_text = stored is None or not any(is_other(stored) for is_other in others)
            found[str(name)] = found.get(str(name), True) and was_text
    return found
