"""Building a frame from columns, or from parts of another."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import COPIES_ON_WRITE, items_of
from rstep.base.core.labels import Names, labels
from rstep.numerics.arrays import Positions
from rstep.printing.results import HeadedTable
from rstep.vectors import r_attributes
from rstep.vectors.atomic import as_array
from rstep.vectors.kinds import rows_of
from rstep.vectors.labels import object_index
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.pandas_storage import relabelled
from rstep.vectors.survival_columns import SurvivalColumn
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import Vector

_MOST_PIECES = 90  # pandas warns of a frame that it holds in more than 100.


def frame_of(columns: Sequence[Any], names: Iterable[str | None], index: pd.Index, like: Any = None) -> pd.DataFrame:
    """Make a frame of Vectors, Series or Categoricals, which pair by position.

    It keeps the groups and R's attributes of `like`, the frame that they came from.
    """
    frame = pd.DataFrame(dict(enumerate(map(column_array, columns))), pd.RangeIndex(len(index)))
    return _dressed(frame, names, index, like)


def column_array(column: Any) -> Any:
    """Return the values of a Vector, Series or Categorical as an array. Those of the last two are not copied."""
    if isinstance(column, pd.Categorical | ListColumn | SurvivalColumn):
        return column
    if isinstance(column, Vector):
        return as_array(column)
    return column.values if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub" else column.array


def _dressed(
    frame: pd.DataFrame,
    names: Iterable[str | None],
    index: pd.Index,
    like: Any,
    rows: Positions | None = None,
    copy: bool = False,
) -> pd.DataFrame:
    """Return the frame, or some rows of it, with these labels, and with the groups and R's attributes of `like`."""
    frame = relabelled(frame, index.view(), object_index(names), rows, copy)
    if like is not None and r_attributes.KEY in like.attrs:
        frame.attrs = {r_attributes.KEY: like.attrs[r_attributes.KEY]}
    return marked(frame, groups_of(like))


def cut_from(
    frame: pd.DataFrame, names: Names, index: pd.Index, rows: Positions | None = None, columns: Positions | None = None
) -> pd.DataFrame:
    """Return a new frame of some rows and columns, or of all, under these labels."""
    part = frame if columns is None else pd.DataFrame(frame).take(columns, axis=1)
    return _dressed(part, names, index, frame, rows, copy=columns is None and not COPIES_ON_WRITE)


def with_changes(frame: pd.DataFrame, changes: Mapping[int, Any], names: Names) -> pd.DataFrame:
    """Return a new frame with other columns at some places, which may follow the last."""
    if len(names) > _MOST_PIECES:
        columns = dict(enumerate(items_of(frame)[0])) | dict(sorted(changes.items()))
        return frame_of(list(columns.values()), names, rows_of(frame), frame)
    result = pd.DataFrame(frame, copy=not COPIES_ON_WRITE)
    for place in sorted(changes):
        if place < frame.shape[1]:
            result.isetitem(place, column_array(changes[place]))
        else:
            result.insert(place, names[place], column_array(changes[place]), allow_duplicates=True)
    return _dressed(result, names, rows_of(frame), frame)


def with_columns(frame: pd.DataFrame, columns: Sequence[Any]) -> pd.DataFrame:
    """Return a frame with the same labels and groups, and these values for its columns."""
    return frame_of(columns, frame.columns, rows_of(frame), frame)


def headed(x: HeadedTable, result: pd.DataFrame, keeps_heading: bool) -> HeadedTable:
    """Return a frame that was computed from a table as a table of that class, with its heading or with none."""
    table = type(x)(result.set_axis(labels(result.index)))
    table.heading = x.heading if keeps_heading else ""
    return table
