"""What an R column can carry and a pandas column cannot: a factor's contrasts, and a matrix's column names.

They travel in the frame's `attrs` as plain lists and dicts, which pandas copies, compares and writes to Parquet.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from rstep.design.values import Factor, Numbers, Vector

KEY = "r_attributes"


def with_r_attributes(vector: Vector, column: pd.Series) -> Vector:
    """They hold only while the column has the levels or the width that it was read with."""
    kept: dict[str, Any] = column.attrs.get(KEY, {}).get(column.name, {})
    if isinstance(vector, Factor) and tuple(kept.get("levels", ())) == vector.levels and "contrasts" in kept:
        contrasts = kept["contrasts"]
        return replace(vector, contrasts=contrasts if isinstance(contrasts, str) else pd.DataFrame(**contrasts))
    if isinstance(vector, Numbers) and "colnames" in kept and vector.values.shape[1:] == (len(kept["colnames"]),):
        return replace(vector, column_names=tuple(kept["colnames"]))
    return vector
