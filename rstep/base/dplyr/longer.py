"""Stacking columns, as tidyr and reshape2 do."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of
from rstep.base.core.containers import form, strings_in
from rstep.base.core.frames import frame_of
from rstep.base.core.labels import labels
from rstep.base.core.merging import columns_at, key_codes
from rstep.base.core.patterns import Pattern
from rstep.base.core.vectors import concatenated, integers, plain, taken, uncoded
from rstep.base.dplyr.grouping import check_unique, named_columns, own_frame
from rstep.base.dplyr.splitting import converted, split_up
from rstep.base.dplyr.vector_functions import of_one_type
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.tibbles import as_rows_of, marked
from rstep.vectors.values import Factor, Numbers, Text, Vector, text

_VALUE = ".value"


def _name_parts(names: list[str], count: int, prefix: str | None, sep: Any, pattern: str | None) -> list[Text]:
    """Split the columns' names into `count` parts, and return a vector for each part."""
    if prefix is not None:
        names = [Pattern(f"^{prefix}").compiled.sub("", name, 1) for name in names]
    if pattern is not None:
        if (compiled := Pattern(pattern, perl=True).compiled).groups != count or sep is not None:
            raise DataError(f"'names_pattern' must have {count} groups, and cannot go with 'names_sep'")
        found = list(map(compiled.search, names))
        return [text(one and (one[place + 1] or "") for one in found) for place in range(count)]
    if (sep is None) != (count == 1):
        raise DataError("give 'names_sep' or 'names_pattern' if, and only if, 'names_to' has several names")
    return [text(names)] if sep is None else split_up(text(names), count, sep)


def _transformed(values: Vector, name: str, how: Any) -> Vector:
    function = how.get(name) if isinstance(how, Mapping) else how
    return values if function is None else atomic(function(plain(values))).values


@r_function()
def pivot_longer(
    d: Any,
    /,
    *choices: Any,
    names_to: Any = "name",
    values_to: str = "value",
    names_prefix: str | None = None,
    names_sep: Any = None,
    names_pattern: str | None = None,
    names_transform: Callable[..., Any] | Mapping[str, Any] | None = None,
    values_transform: Callable[..., Any] | Mapping[str, Any] | None = None,
    values_drop_na: bool = False,
    cols_vary: str = "fastest",
) -> pd.DataFrame:
    """A row for each cell of the chosen columns, row by row, beside the other columns.

    Among several `names_to`, ".value" stands for the part of each name that says which column its values go to.

    Examples:
        >>> R.print(dplyr.pivot_longer(R.data_frame(k=1, a=2, b=3), dplyr.without("k")))
          k name value
        1 1    a     2
        2 1    b     3
    """
    d, titles = own_frame(d), strings_in(names_to)
    stacked = named_columns(d, choices)
    kept = [name for name in d.columns if name not in stacked]
    if not stacked or set(kept) & {*titles, *([] if _VALUE in titles else [values_to])}:
        raise DataError("choose one column at least, and new names that the other columns do not have")
    parts = dict(zip(titles, _name_parts(stacked, len(titles), names_prefix, names_sep, names_pattern), strict=True))
    targets = parts.pop(_VALUE, text([values_to] * len(stacked))).values
    keys = {name: _transformed(part, name, names_transform) for name, part in parts.items() if name}
    slots = key_codes(list(keys.values()), len(stacked))
    if _VALUE not in titles:
        slots = np.arange(len(stacked))
    elif len(set(zip(slots, targets, strict=True))) < len(stacked):
        raise DataError("two columns have the same parts in their names: keep another part in 'names_to'")
    firsts = np.unique(slots, return_index=True)[1]
    if one_of("cols_vary", cols_vary, ("fastest", "slowest")) == "fastest":
        rows, places = np.divmod(np.arange(len(d) * len(firsts)), len(firsts))
    else:
        places, rows = np.divmod(np.arange(len(d) * len(firsts)), max(len(d), 1))
    values = {}
    for target in filter(None, dict.fromkeys(targets)):
        own, starts = np.flatnonzero(targets == target), np.full(len(firsts), -len(d))
        starts[slots[own]] = np.arange(len(own)) * len(d)
        cells = of_one_type([_transformed(flat(d[stacked[i]]), target, values_transform) for i in own])
        values[target] = taken(cells, starts[places] + rows)
    if flag("values_drop_na", values_drop_na):
        present = np.flatnonzero(~np.all([one.missing() for one in values.values()], axis=0))
        rows, places, values = rows[present], places[present], {n: one.take(present) for n, one in values.items()}
    check_unique(names := [*kept, *keys, *values])
    columns = [*columns_at(d, kept, rows), *(key.take(firsts[places]) for key in keys.values()), *values.values()]
    return frame_of(columns, names, pd.RangeIndex(len(rows)), d)


def _column_by_column(
    d: pd.DataFrame, kept: list[str], stacked: list[str], names: list[str], as_factor: bool, na_rm: bool
) -> pd.DataFrame:
    """Stack the columns one after another. Unlike `pivot_longer`, this makes text of numbers beside text."""
    parts = [uncoded(flat(d[name])) for name in stacked]
    if len({getattr(part, "clock", None) for part in parts}) > 1:
        raise DataError("dates or times cannot be stacked with other values: convert them first")
    check_unique([*kept, *names])
    places, rows = np.divmod(np.arange(len(d) * len(stacked)), max(len(d), 1))
    key = Factor(places, tuple(stacked)) if as_factor else text(stacked).take(places)
    values = concatenated(parts)
    whole = frame_of([*columns_at(d, kept, rows), key, values], [*kept, *names], pd.RangeIndex(len(rows)), d)
    return _without_gaps(whole, values, na_rm)


def _without_gaps(whole: pd.DataFrame, values: Vector, na_rm: bool) -> pd.DataFrame:
    if not (flag("na_rm", na_rm) and values.missing().any()):
        return whole
    return as_rows_of(whole, whole.set_axis(np.arange(len(whole))).take(np.flatnonzero(~values.missing())))


@r_function()
def gather(
    d: Any, /, key: str = "key", value: str = "value", *choices: Any, na_rm: bool = False, factor_key: bool = False
) -> pd.DataFrame:
    """A row for each cell of the chosen columns, or of all, column by column.

    Examples:
        >>> R.print(dplyr.gather(R.data_frame(a=2, b=3)))
          key value
        1   a     2
        2   b     3
    """
    d = own_frame(d)
    stacked = named_columns(d, choices) if choices else [name for name in d.columns if name not in (key, value)]
    kept = [name for name in d.columns if name not in stacked]
    return _column_by_column(d, kept, stacked, [key, value], flag("factor_key", factor_key), na_rm) if stacked else d


def _along(names: pd.Index | None, count: int) -> Vector:
    """Return the labels of a dimension as numbers if they can be, and else as a factor in their own order."""
    if names is None:
        return integers(np.arange(1, count + 1))
    if not isinstance(values := converted(text(labels(names) or ())), Text):
        return values
    codes, levels = pd.factorize(values.values)
    return Factor(codes, tuple(levels))


def _melted_array(x: Atomic, varnames: Any, value_name: str, na_rm: bool) -> pd.DataFrame:
    if len(x.shape) == 1 and not x.is_table:
        raise DataError("melt takes a frame, a matrix or a table: use data_frame(value=x) for a vector")
    titles = [x.is_table and axis is not None and axis.name for axis in x.labels]
    names = as_list(varnames) if varnames is not None else [str(own or f"Var{i}") for i, own in enumerate(titles, 1)]
    places = np.unravel_index(np.arange(len(x)), x.shape, order="F")
    columns = [_along(axis, count).take(own) for axis, count, own in zip(x.labels, x.shape, places, strict=True)]
    return _without_gaps(frame_of([*columns, x.values], [*names, value_name], pd.RangeIndex(len(x))), x.values, na_rm)


@r_function()
def melt(
    data: Any,
    id_vars: Any = None,
    measure_vars: Any = None,
    variable_name: str = "variable",
    *,
    na_rm: bool = False,
    value_name: str = "value",
    varnames: Any = None,
) -> pd.DataFrame:
    """A row for each cell of a matrix or a table, or of a frame's `measure_vars`, which by default are its numbers.

    Examples:
        >>> R.print(dplyr.melt(R.data_frame(k="x", a=2, b=3), "k"))
          k variable value
        1 x        a     2
        2 x        b     3
    """
    if form(data) != "frame":
        return _melted_array(atomic(data, "data"), varnames, value_name, na_rm)
    d = marked(own_frame(data), None)
    kept, stacked = (None if given is None else named_columns(d, [given]) for given in (id_vars, measure_vars))
    if kept is None and stacked is None:
        stacked = [name for name in d if isinstance(own := flat(d[name]), Numbers) and own.kind != "logical"]
    if stacked is None:
        stacked = list(d.columns.drop(kept))
    if kept is None:
        kept = list(d.columns.drop(stacked))
    return _column_by_column(d, kept, stacked, [variable_name, value_name], True, na_rm) if stacked else d[kept]
