"""The arrays behind a frame's columns. A Series costs more than all else that a small job does with a column."""

from typing import Any

import pandas as pd


def stored_column(frame: pd.DataFrame, place: int) -> Any:
    """Return the array of the column at this place, for reading only.

    pandas has no public way round making a Series, so that is the fallback if its private one goes.
    """
    if hasattr(pd.DataFrame, "_get_column_array"):
        return frame._get_column_array(place)
    return frame.iloc[:, place].values
