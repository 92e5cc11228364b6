"""Making a frame, and moving or stacking its columns."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.binding import as_data_frame
from rstep.base.core.containers import form, items_of
from rstep.base.core.frames import frame_of
from rstep.base.core.labels import labels
from rstep.base.core.merging import columns_at
from rstep.base.dplyr.choices import chosen
from rstep.base.dplyr.combining import bind_cols
from rstep.base.dplyr.grouping import group_by, own_frame
from rstep.base.dplyr.vector_functions import of_one_type
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.kinds import form_of, rows_of
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import text


@r_function()
def relocate(d: Any, /, *choices: Any) -> pd.DataFrame:
    """The frame with these columns first.

    Examples:
        >>> list(dplyr.relocate(mtcars[["mpg", "wt"]], "wt"))
        ['wt', 'mpg']
    """
    d = own_frame(d)
    return d.iloc[:, list(dict.fromkeys([*chosen(d, choices), *range(d.shape[1])]))]


@r_function()
def pivot_longer(d: Any, /, *choices: Any, names_to: str = "name", values_to: str = "value") -> pd.DataFrame:
    """A row for each cell of the chosen columns, row by row, beside the other columns.

    Examples:
        >>> R.print(dplyr.pivot_longer(R.data_frame(k=1, a=2, b=3), dplyr.without("k")))
          k name value
        1 1    a     2
        2 1    b     3
    """
    d = own_frame(d)
    stacked = list(d.columns[chosen(d, choices)])
    kept = [name for name in d.columns if name not in stacked]
    if not stacked or len({*kept, names_to, values_to}) < len(kept) + 2:
        raise DataError("choose one column at least, and new names that the other columns do not have")
    rows, places = np.divmod(np.arange(len(d) * len(stacked)), len(stacked))
    values = of_one_type([flat(d[name]) for name in stacked]).take(places * len(d) + rows)
    columns = [*columns_at(d, kept, rows), text(stacked).take(places), values]
    return frame_of(columns, [*kept, names_to, values_to], pd.RangeIndex(len(rows)), d)


@r_function()
def tibble(**columns: Any) -> pd.DataFrame:
    """A plain frame without row names. A column may be a function of those before it. Only single values are recycled.

    Examples:
        >>> R.print(dplyr.tibble(x=[1, 2], y=lambda d: d["x"] * 10))
          x  y
        1 1 10
        2 2 20
    """
    made: dict[str, Any] = {}
    for name, column in columns.items():
        value = column(bind_cols(**made)) if callable(column) else column
        if form_of(value) == "list":
            value = pd.DataFrame({name: ListColumn(*items_of(value))})
        elif form_of(value) != "atomic" or len(atomic(value).shape) > 1:
            raise DataError(f"the column {name!r} must be a vector or a list here, not a frame or a matrix")
        made[name] = value
    return bind_cols(**made)


@r_function()
def as_tibble(x: Any, /) -> pd.DataFrame:
    """A frame, matrix, list or table as a tibble, without groups or row names.

    Examples:
        >>> R.print(R.class_(dplyr.as_tibble(mtcars)))
        [1] "tbl_df"     "tbl"        "data.frame"
    """
    is_frame = form(x) == "frame"
    return group_by(x if is_frame else as_data_frame(x, responseName="n", stringsAsFactors=False, check_names=False))


@r_function()
def rownames_to_column(d: Any, /, var: str = "rowname") -> pd.DataFrame:
    """The frame with its row names as a first column.

    Examples:
        >>> R.print(dplyr.rownames_to_column(mtcars[["mpg"]].head(1), "car"))
                car mpg
        1 Mazda RX4  21
    """
    d = own_frame(d)
    if var in d.columns:
        raise DataError(f"there is a column called {var!r} already")
    names = pd.DataFrame({var: pd.Series(labels(rows_of(d)), dtype=object)})
    return marked(pd.concat([names, d.reset_index(drop=True)], axis=1), groups_of(d))
