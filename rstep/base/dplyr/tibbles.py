"""Making a tibble, adding rows to it, and moving its row names."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import whole_number
from rstep.base.core.containers import form, items_of, names_of, r_list, strings_in
from rstep.base.core.data_frames import as_data_frame
from rstep.base.core.labels import labels
from rstep.base.core.vectors import plain
from rstep.base.dplyr.combining import bind_cols, bind_rows
from rstep.base.dplyr.grouping import group_by, has_row_names, named_columns, own_frame
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.kinds import form_of, rows_of
from rstep.vectors.list_columns import ListColumn, is_list_column
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import text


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
    """A frame, vector, matrix, list or table as a tibble, without groups or row names.

    Examples:
        >>> R.print(R.class_(dplyr.as_tibble(mtcars)))
        [1] "tbl_df"     "tbl"        "data.frame"
    """
    if form(x) == "atomic" and len((found := atomic(x)).shape) == 1 and not found.is_table:
        return enframe(x, None)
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


@r_function()
def column_to_rownames(d: Any, /, var: str = "rowname") -> pd.DataFrame:
    """A plain frame, with one of the columns as its row names.

    Examples:
        >>> R.print(dplyr.column_to_rownames(R.data_frame(k="a", x=1), "k"))
          x
        a 1
    """
    d = marked(own_frame(d), None)
    names = pd.Index(strings_in(d[(var := named_columns(d, [var])[0])]), dtype=object)
    if has_row_names(d) or not names.is_unique or names.hasnans:
        raise DataError(f"the frame must have no row names yet, and {var!r} must have neither repeats nor NA")
    return d.drop(columns=var).set_axis(names)


@r_function()
def remove_rownames(d: Any, /) -> pd.DataFrame:
    """The frame with its rows numbered afresh.

    Examples:
        >>> R.print(dplyr.remove_rownames(mtcars[["mpg"]].head(1)))
          mpg
        1  21
    """
    return marked(own_frame(d).reset_index(drop=True), groups_of(d))


@r_function()
def rowid_to_column(d: Any, /, var: str = "rowid") -> pd.DataFrame:
    """The frame without row names, and with the number of each row as a first column.

    Examples:
        >>> R.print(dplyr.rowid_to_column(mtcars[["mpg"]].head(1)))
          rowid mpg
        1     1  21
    """
    d = rownames_to_column(d, var)
    d[var] = np.arange(1, len(d) + 1)
    return d


@r_function()
def add_row(d: Any, rows: Any, /, *, before: int | None = None, after: int | None = None) -> pd.DataFrame:
    """The frame with the rows of another at its end, or `before` or `after` a position. What they lack is NA.

    Examples:
        >>> R.print(dplyr.add_row(R.data_frame(a=1, b=2), R.data_frame(a=3)))
          a  b
        1 1  2
        2 3 NA
    """
    d, rows = remove_rownames(d), remove_rownames(rows)
    if groups_of(d) or len(rows.columns.difference(d.columns)) or None not in (before, after):
        raise DataError("add_row takes a frame without groups, rows with no new columns, and 'before' or 'after'")
    if before is not None:
        after = whole_number("before", before, 1) - 1
    place = len(d) if after is None else min(whole_number("after", after, 0), len(d))
    order = np.insert(np.arange(len(d)), place, len(d) + np.arange(len(rows)))
    return remove_rownames(bind_rows(d, rows).take(order))


@r_function()
def enframe(x: Any, name: str | None = "name", value: str = "value") -> pd.DataFrame:
    """A tibble of the names, or else the positions, and the values of a vector or a list.

    Examples:
        >>> R.print(R.names(dplyr.enframe(R.c(a=1))))
        [1] "name"  "value"
    """
    values = r_list(items_of(x)[0]) if form(x) == "list" else atomic(x).values
    keys = np.arange(1, len(values) + 1) if (names := names_of(x)) is None else text(names)
    return group_by(tibble(**({} if name is None else {name: keys}), **{value: values}))


@r_function()
def deframe(x: Any) -> Any:
    """The second column of a frame, named by the first, or else its only column.

    Examples:
        >>> R.print(dplyr.deframe(R.data_frame(k="a", x=1)))
        a
        1
    """
    d = own_frame(x, "x")
    if d.shape[1] not in (1, 2):
        raise DataError("deframe takes a frame of one or two columns")
    names, values = strings_in(d.iloc[:, 0]) if d.shape[1] == 2 else None, d.iloc[:, -1]
    return r_list(values, names) if is_list_column(values) else plain(flat(values), names)
