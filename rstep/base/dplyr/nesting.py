"""Frames within a column, as tidyr makes and opens them."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.base.core.frames import frame_of
from rstep.base.core.merging import columns_at
from rstep.base.core.vectors import of_scalars
from rstep.base.dplyr.combining import bind_rows
from rstep.base.dplyr.grouping import groups_as_seen, key_names, named_columns, new_tibble, own_frame
from rstep.base.dplyr.vector_functions import of_one_type
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.list_columns import ListColumn, is_list_column
from rstep.vectors.pandas_storage import joined_if_alike
from rstep.vectors.tibbles import tibbles_from
from rstep.vectors.values import logical


@r_function()
def nest(d: Any, /, *, by: Any = (), key: str = "data", **columns: Any) -> pd.DataFrame:
    """A row for each group, with its other columns as a tibble under `key`. Or each keyword chooses some to nest.

    Examples:
        >>> R.print(R.dim(R.element(dplyr.nest(mtcars, by="am")["data"], 1)))
        [1] 13 10
    """
    d = own_frame(d)
    keys = key_names(d, by)
    inner = {name: named_columns(d, [choice]) for name, choice in columns.items()}
    inner = inner or {key: [name for name in d.columns if name not in keys]}
    nested = {name for names in inner.values() for name in names}
    outer = named_columns(d, [by]) or [name for name in d.columns if name not in nested]
    groups = groups_as_seen(d, outer)
    made = columns_at(d, outer, groups.rows[groups.starts])
    for names in inner.values():
        ordered = pd.DataFrame(d[names]).take(groups.rows)
        made.append(ListColumn(tibbles_from(ordered, groups.spans())))
    return new_tibble(made, [*outer, *inner], len(groups), d)


def _opened(name: str, cells: list[Any], names_sep: str | None) -> tuple[pd.DataFrame, Positions]:
    """Return the values of all cells one below another, and the number from each."""
    if (single := of_scalars(cells)) is not None:
        return frame_of([single], [name], pd.RangeIndex(len(cells))), np.ones(len(cells), np.intp)
    forms = {form_of(cell) for cell in cells} - {"NULL"}
    if forms == {"frame"}:
        frames = [cell for cell in cells if cell is not None]
        whole = bind_rows(*frames) if (alike := joined_if_alike(frames)) is None else alike
        sizes = [0 if cell is None else len(cell) for cell in cells]
        return whole if names_sep is None else whole.add_prefix(name + names_sep), np.array(sizes, np.intp)
    found = [atomic(cell) for cell in cells] if forms <= {"atomic"} else None
    if found is None or any(len(one.shape) > 1 for one in found):
        raise DataError(f"unnest takes a column of frames or one of vectors, and {name!r} holds something else")
    parts = [one.values for one, cell in zip(found, cells, strict=True) if cell is not None]
    values = of_one_type(parts) if parts else logical(np.empty(0, bool))
    return frame_of([values], [name], pd.RangeIndex(len(values))), np.array(list(map(len, found)), np.intp)


@r_function()
def unnest(d: Any, /, *choices: Any, keep_empty: bool = False, names_sep: str | None = None) -> pd.DataFrame:
    """A row for each value or row within the chosen columns, or else within all that hold lists.

    Examples:
        >>> R.print(R.dim(dplyr.unnest(dplyr.nest(mtcars, by="am"), "data")))
        [1] 32 11
    """
    d = own_frame(d)
    lists = [name for name in (named_columns(d, choices) if choices else d.columns) if is_list_column(d[name])]
    opened = {name: _opened(name, list(d[name].array.cells), names_sep) for name in lists}
    counts = np.ones(len(d), np.intp)
    for _, sizes in opened.values():
        counts = np.where(counts == 1, np.where(sizes == 0, 1, sizes), counts)
    if any(np.any((sizes > 1) & (sizes != counts)) for _, sizes in opened.values()):
        raise DataError("the values in one row have different lengths: unnest one column at a time")
    if opened and not flag("keep_empty", keep_empty):
        counts[np.all([sizes == 0 for _, sizes in opened.values()], axis=0)] = 0
    rows = np.repeat(np.arange(len(d)), counts)
    within = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    names, columns = [], []
    for name in d.columns:
        source, own, places = d, [name], rows
        if name in opened:
            source, sizes = opened[name]
            firsts = np.where(sizes == 0, -1, np.cumsum(sizes) - sizes)
            own, places = list(source.columns), firsts[rows] + within * (sizes[rows] > 1)
        names += own
        columns += columns_at(source, own, places)
    return new_tibble(columns, names, len(rows), d)
