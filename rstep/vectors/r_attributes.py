"""What an R column can carry and a pandas column cannot: a factor's contrasts, and a matrix's column names.

Contrasts are the name of the Categorical's categories, and so go wherever those go. That name is plain text, which
pandas can hash, compare and pickle. A matrix's column names are in the frame's `attrs`.
"""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep.vectors.values import Factor, Numbers, Vector

KEY = "r_attributes"
_MARK = "R's contrasts: "


def with_contrasts(factor: pd.Categorical, contrasts: str | dict[str, Any]) -> pd.Categorical:
    """Return the factor with contrasts: a function's name, or a matrix as the `data` and `columns` of a DataFrame."""
    name = _MARK + json.dumps([factor.categories.tolist(), bool(factor.ordered), contrasts])
    return pd.Categorical.from_codes(factor.codes, factor.categories.rename(name), factor.ordered)


def with_r_attributes(vector: Vector, column: Any) -> Vector:
    """Give a vector its column's contrasts or column names, if it still has the levels or the width that they fit."""
    if isinstance(vector, Factor) and isinstance(dtype := getattr(column, "dtype", None), pd.CategoricalDtype):
        if isinstance(name := dtype.categories.name, str) and name.startswith(_MARK):
            levels, ordered, contrasts = json.loads(name.removeprefix(_MARK))
            if (tuple(levels), ordered) == (vector.levels, vector.ordered):
                return replace(vector, contrasts=contrasts if isinstance(contrasts, str) else pd.DataFrame(**contrasts))
    elif isinstance(vector, Numbers) and isinstance(column, pd.Series):
        names = column.attrs.get(KEY, {}).get(column.name, {}).get("colnames")
        if names and vector.values.shape[1:] == (len(names),):
            return replace(vector, column_names=tuple(names))
    return vector


def with_contrasts_on_levels(frame: pd.DataFrame) -> pd.DataFrame:
    """Move contrasts from `attrs`, where rstep 0.1 kept them, to the levels. Any other frame is returned as it is."""
    kept = frame.attrs.get(KEY, {})
    if not any("contrasts" in extras for extras in kept.values()):
        return frame
    moved = frame.copy(deep=False)
    for place, (name, column) in enumerate(frame.items()):
        extras = kept.get(name, {})
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.tolist() == extras.get("levels"):
            moved.isetitem(place, with_contrasts(column.array, extras["contrasts"]))
    moved.attrs = {key: value for key, value in frame.attrs.items() if key != KEY}
    if matrices := {name: extras for name, extras in kept.items() if "colnames" in extras}:
        moved.attrs[KEY] = matrices
    return moved
