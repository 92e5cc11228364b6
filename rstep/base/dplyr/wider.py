"""Spreading a column's values over several, as tidyr does."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.base.core.applying import for_groups
from rstep.base.core.frames import frame_of
from rstep.base.core.groups import Groups
from rstep.base.core.merging import columns_at
from rstep.base.core.ordering import sort_key
from rstep.base.core.simplifying import single_values
from rstep.base.core.vectors import taken
from rstep.base.dplyr.gaps import filled_with, put_where
from rstep.base.dplyr.grouping import Column, check_unique, groups_as_seen, named_columns, new_tibble, own_frame
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.list_columns import ListColumn, is_list_column
from rstep.vectors.values import Factor, Vector, strings


def _in_order(d: pd.DataFrame, names: list[str]) -> Groups:
    """Return the groups of these columns, sorted. Unlike dplyr, tidyr sorts text as the locale does."""
    return Groups.of_keys([sort_key(flat(d[name])) for name in names], len(d)).filled()


def _cells(down: Groups, across: Groups) -> tuple[Groups, Positions]:
    """Return the rows of each cell that has any, and for each new column the cell of each new row, or -1."""
    codes, found = pd.factorize(across.by_row(across.owners) * len(down) + down.by_row(down.owners))
    places = np.full(len(across) * len(down), -1)
    places[found] = np.arange(len(found))
    return Groups.of_codes(codes, len(found)), places.reshape(len(across), len(down))


def _labels(d: pd.DataFrame, name: str, groups: Groups, missing: str) -> list[str]:
    found = strings(flat(d[name]).take(groups.rows[groups.starts])).values
    return [missing if label is None else label for label in found]


def _of_each_cell(column: pd.Series, cells: Groups, function: Callable[..., Any] | None) -> Column:
    """Return each cell's value, or the function's summary of it. Repeats without a function give lists."""
    if function is None and len(cells) == len(column):
        return (column.array if is_list_column(column) else flat(column)).take(cells.rows)
    values = Atomic.of(flat(column))
    if function is None:
        warn(f"Values from `{column.name}` are not uniquely identified; output will contain list-cols", DataWarning)
        return ListColumn(cells.pieces(values))
    results = for_groups(function, values, cells, (), {})
    if (found := single_values(results) if isinstance(results, list) else results) is None:
        raise DataError("'values_fn' must give a single value for each cell")
    return found


def _spread_out(values: Column, places: Positions, fill: Any) -> Column:
    if isinstance(values, ListColumn):
        if fill is not None:
            raise DataError("'values_fill' cannot fill a list: give 'values_fn', so that each cell has one value")
        return values.take(places, allow_fill=True)
    return taken(values, places) if fill is None else filled_with(taken(values, places), places < 0, fill)


def glued(template: str, parts: Mapping[str, str]) -> str:
    """Return the template with these parts for the names in its braces."""
    if unknown := [name for name in re.findall(r"\{(.*?)\}", template) if name not in parts]:
        raise DataError(f"the braces in {template!r} may hold only {quoted(parts)}, and not {quoted(unknown)}")
    return re.sub(r"\{(.*?)\}", lambda found: parts[found[1]], template)


@r_function()
def pivot_wider(
    d: Any,
    /,
    *,
    id_cols: Any = None,
    names_from: Any = "name",
    values_from: Any = "value",
    names_prefix: str = "",
    names_sep: str = "_",
    names_glue: str | None = None,
    names_sort: bool = False,
    names_vary: str = "fastest",
    values_fill: Any = None,
    values_fn: Any = None,
) -> pd.DataFrame:
    """A tibble with a column for each value of `names_from`, and a row for each of the `id_cols`, as they first appear.

    Examples:
        >>> R.print(R.names(dplyr.pivot_wider(R.data_frame(k=1, name=["a", "b"], value=[2, 3]))))
        [1] "k" "a" "b"
    """
    d = own_frame(d)
    keys, sources = named_columns(d, [names_from]), named_columns(d, [values_from])
    if not keys or not sources:
        raise DataError("'names_from' and 'values_from' must each choose one column at least")
    rest = d.drop(columns=[*keys, *sources])
    kept = list(rest.columns) if id_cols is None else named_columns(rest, [id_cols])
    down = groups_as_seen(d, kept)
    across = _in_order(d, keys) if flag("names_sort", names_sort) else groups_as_seen(d, keys)
    cells, places = _cells(down, across)
    parts = list(zip(*(_labels(d, key, across, "NA") for key in keys), strict=True))
    made = []
    for source in sources:
        function, fill = (one.get(source) if isinstance(one, Mapping) else one for one in (values_fn, values_fill))
        values = _of_each_cell(d[source], cells, function)
        for place, own in enumerate(parts):
            name = (source + names_sep if len(sources) > 1 else "") + names_prefix + names_sep.join(own)
            if names_glue is not None:
                name = glued(names_glue, {".value": source, **dict(zip(keys, own, strict=True))})
            made.append((place, name, _spread_out(values, places[place], fill)))
    if one_of("names_vary", names_vary, ("fastest", "slowest")) == "slowest":
        made.sort(key=lambda one: one[0])
    columns = [*columns_at(d, kept, down.rows[down.starts]), *(column for *_, column in made)]
    return new_tibble(columns, [*kept, *(name for _, name, _ in made)], len(down), d)


@r_function()
def spread(d: Any, /, key: Any, value: Any, fill: Any = None, *, sep: str | None = None) -> pd.DataFrame:
    """A column for each value of `key`, and a row for each combination of the other columns, both in order.

    Examples:
        >>> R.print(dplyr.spread(R.data_frame(k=["b", "a"], v=[2, 3]), "k", "v"))
          a b
        1 3 2
    """
    d = own_frame(d)
    if len(both := named_columns(d, [key, value])) != 2:
        raise DataError("'key' and 'value' must each choose one column")
    kept = list(d.columns.drop(both))
    down, across = _in_order(d, kept), _in_order(d, both[:1])
    cells, places = _cells(down, across)
    if len(cells) < len(d):
        raise DataError("Each row of output must be identified by a unique combination of keys: summarise them first")
    values: Vector = taken(flat(d[both[1]]).take(cells.rows), places.ravel())
    if fill is not None and not (given := atomic(fill).values).missing().all():
        gaps = values.missing()
        values = filled_with(values, gaps, fill) if isinstance(values, Factor) else put_where(values, gaps, given)
    names = _labels(d, both[0], across, "<NA>" if sep is None else "NA")
    check_unique(names := [*kept, *(name if sep is None else both[0] + sep + name for name in names)])
    columns = [values.take(own) for own in np.arange(places.size).reshape(places.shape)]
    return frame_of([*columns_at(d, kept, down.rows[down.starts]), *columns], names, pd.RangeIndex(len(down)), d)
