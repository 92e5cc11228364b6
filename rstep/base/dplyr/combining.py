"""Joining and binding frames."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, positions_among
from rstep.base.core.containers import items_of
from rstep.base.core.dots import in_order
from rstep.base.core.frames import frame_of
from rstep.base.core.merging import columns_at, key_codes, pairs, suffixed
from rstep.base.dplyr.grouping import has_row_names, own_frame, rows_at
from rstep.base.dplyr.vector_functions import of_one_type, recycled_to
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError
from rstep.language.names import numbered_where_needed
from rstep.number_format import NA
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import form_of, kind_of
from rstep.vectors.list_columns import ListColumn, is_list_column
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import Numbers


def _paired_keys(x: pd.DataFrame, y: pd.DataFrame, by: Any) -> dict[str, str]:
    """Return the name in `y` of each key, by its name in `x`."""
    if by is None:
        by = [name for name in x.columns if name in y.columns]
    if isinstance(by, Mapping) or (isinstance(by, pd.Series) and kind_of(by) == "named vector"):
        keys = {own or other: other for own, other in by.items()}
    else:
        keys = {name: name for name in as_list(by)}
    if not keys:
        raise DataError("`by` must be supplied when `x` and `y` have no common variables")
    positions_among("by", list(keys), list(x.columns))
    positions_among("by", list(keys.values()), list(y.columns))
    return keys


def _join(x: Any, y: Any, by: Any, suffix: Sequence[str], all_x: bool, all_y: bool) -> pd.DataFrame:
    x, y = own_frame(x, "x"), as_frame(y, "y")
    names = _paired_keys(x, y, by)
    keys = {own: of_one_type([flat(x[own]), flat(y[other])]) for own, other in names.items()}
    left, right = np.split(key_codes(list(keys.values()), len(x) + len(y)), [len(x)])
    x_rows, y_rows = pairs(left, right)
    x_alone, y_alone = np.flatnonzero(~np.isin(left, right) & all_x), np.flatnonzero(~np.isin(right, left) & all_y)
    in_x_order = np.argsort(x_rows := np.append(x_rows, x_alone), kind="stable")
    x_rows, y_rows = x_rows[in_x_order], np.append(y_rows, np.full(len(x_alone), -1))[in_x_order]
    key_rows, y_rows = np.append(x_rows, len(x) + y_alone), np.append(y_rows, y_alone)
    x_rows = np.append(x_rows, np.full(len(y_alone), -1))
    rest, added = x.columns.drop(list(keys)), y.columns.drop(list(names.values()))
    own = dict(zip(rest, columns_at(x, rest, x_rows), strict=True))
    columns = [keys[name].take(key_rows) if name in keys else own[name] for name in x.columns]
    titles = [*suffixed(x.columns, added.difference(list(keys)), suffix[0]), *suffixed(added, x.columns, suffix[1])]
    if len(set(titles)) < len(titles):
        raise DataError("the joined columns would have the same name twice: pass another 'suffix'")
    return frame_of([*columns, *columns_at(y, added, y_rows)], titles, pd.RangeIndex(len(x_rows)), x)


def _adding_join(name: str, rows: str, printed: str, all_x: bool, all_y: bool) -> Callable[..., pd.DataFrame]:
    def function(x: Any, y: Any, by: Any = None, *, suffix: Sequence[str] = (".x", ".y")) -> pd.DataFrame:
        return _join(x, y, by, suffix, all_x, all_y)

    summary = f"Pair two frames, and keep {rows}. `by` has the keys' names, or maps those in `x` to those in `y`."
    return r_function()(named_as(function, name, summary, _EXAMPLE, printed))


_EXAMPLE = 'R.data_frame(k=[1, 2]), R.data_frame(k=[2, 3], b=5), by="k"'
left_join = _adding_join("left_join", "every row of `x`", "  k  b\n1 1 NA\n2 2  5", all_x=True, all_y=False)
inner_join = _adding_join("inner_join", "the rows that have partners", "  k b\n1 2 5", all_x=False, all_y=False)
right_join = _adding_join("right_join", "every row of `y`", "  k b\n1 2 5\n2 3 5", all_x=False, all_y=True)
full_join = _adding_join("full_join", "the rows of both", "  k  b\n1 1 NA\n2 2  5\n3 3  5", all_x=True, all_y=True)


def _filtering_join(name: str, is_paired: bool, summary: str, printed: str) -> Callable[..., pd.DataFrame]:
    def function(x: Any, y: Any, by: Any = None) -> pd.DataFrame:
        x, y = own_frame(x, "x"), as_frame(y, "y")
        keys = [of_one_type([flat(x[own]), flat(y[other])]) for own, other in _paired_keys(x, y, by).items()]
        left, right = np.split(key_codes(keys, len(x) + len(y)), [len(x)])
        return rows_at(x, np.flatnonzero(np.isin(left, right) == is_paired))

    return r_function()(named_as(function, name, summary, _EXAMPLE, printed))


semi_join = _filtering_join("semi_join", True, "The rows of `x` that have a partner in `y`.", "  k\n1 2")
anti_join = _filtering_join("anti_join", False, "The rows of `x` that have no partner in `y`.", "  k\n1 1")


def _frames(given: Any) -> list[pd.DataFrame]:
    """Return the frames that an argument stands for. A list of frames gives those, and a named vector one row."""
    if form_of(given) == "list":
        items = list(given.values() if isinstance(given, Mapping) else given)
        if all(form_of(item) in ("frame", "list", "NULL") for item in items):
            return [frame for item in items for frame in _frames(item)]
    if isinstance(given, pd.Series) and kind_of(given) == "named vector":
        return [given.to_frame().T]
    return [] if given is None else [own_frame(given)]


def _stacked(frames: list[pd.DataFrame], name: str) -> Any:
    """Concatenate the frames' columns of one name, with NA for a frame that lacks it."""
    parts = [d[name] if name in d else Numbers(np.full(len(d), NA), "logical") for d in frames]
    if any(map(is_list_column, parts)):
        if any(isinstance(part, pd.Series) and not is_list_column(part) for part in parts):
            raise DataError(f"Can't combine a list with a vector in the column {name!r}")
        lists = [d[name].array if name in d else ListColumn([None] * len(d)) for d in frames]
        return ListColumn._concat_same_type(lists)
    types = {getattr(part, "dtype", None) for part in parts}
    if len(types) == 1 and types.pop() not in (object, "category"):
        return pd.concat(parts, ignore_index=True)
    return of_one_type(list(map(flat, parts)))


def _sources(values: Sequence[Any]) -> np.ndarray:
    """Return for each bound row the name of its frame, or else its number."""
    items, names = items_of(values[0]) if len(values) == 1 and form_of(values[0]) == "list" else (list(values), None)
    if any(form_of(item) != "frame" for item in items):
        raise DataError("with 'id', bind_rows takes only frames, or one list of them")
    labels = names if names and all(names) else [str(place + 1) for place in range(len(items))]
    return np.repeat(np.array(labels, dtype=object), list(map(len, items)))


@r_function()
def bind_rows(*values: Any, id: str | None = None) -> pd.DataFrame:
    """The frames one below another. Columns are paired by name, and filled with NA.

    `id` names a first column, which has the name of each row's frame, or else its number.

    Examples:
        >>> R.print(dplyr.bind_rows(R.data_frame(a=1), R.data_frame(b=2)))
           a  b
        1  1 NA
        2 NA  2
    """
    frames = [frame for value in values for frame in _frames(value)]
    names = dict.fromkeys(name for d in frames for name in d.columns)
    result = frame_of([_stacked(frames, name) for name in names], names, pd.RangeIndex(sum(map(len, frames))))
    if id is not None:
        result.insert(0, id, _sources(values))
    if (groups := groups_of(frames[0]) if frames else None) is not None or not any(map(has_row_names, frames)):
        return marked(result, groups)
    rows = (name for d in frames for name in (d.index if has_row_names(d) else [""] * len(d)))
    return result.set_axis(numbered_where_needed(rows))


@r_function()
def bind_cols(*values: Any, **named: Any) -> pd.DataFrame:
    """The frames and vectors side by side.

    Examples:
        >>> R.print(dplyr.bind_cols(R.data_frame(a=1), b=2))
          a b
        1 1 2
    """
    columns: list[tuple[str, Any]] = []
    frames = []
    for name, value in in_order(values, named):
        if form_of(value) != "atomic":
            frames += (own := _frames(value))
            columns += [(label, x.array if is_list_column(x) else flat(x)) for d in own for label, x in d.items()]
        elif len(atomic(value).shape) == 1:
            columns.append((name or "", atomic(value).values))
        else:
            raise DataError("bind_cols takes frames and vectors: make the matrix a frame")
    count = next((len(column) for _, column in columns if len(column) != 1), min(1, len(columns)))
    names = numbered_where_needed(name for name, _ in columns)
    result = frame_of([recycled_to(column, count) for _, column in columns], names, pd.RangeIndex(count))
    if frames and groups_of(frames[0]) is not None:
        return marked(result, groups_of(values[0] if values else None) or ())
    return next((result.set_axis(d.index) for d in frames if has_row_names(d) and len(d) == count), result)
