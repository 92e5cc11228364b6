"""The verbs of one frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, positions_among, whole_number
from rstep.base.core import descriptive
from rstep.base.core.dots import in_order
from rstep.base.core.frames import column_array
from rstep.base.core.groups import Groups
from rstep.base.core.merging import key_codes, true_rows
from rstep.base.core.ordering import ordering, sort_key
from rstep.base.core.shapes import nrow
from rstep.base.dplyr.choices import chosen
from rstep.base.dplyr.each_column import Across, expanded
from rstep.base.dplyr.grouping import (
    Column,
    check_unique,
    column_by_group,
    drops_row_names,
    key_names,
    named_columns,
    own_frame,
    row_groups,
    rows_at,
    summary_by_group,
    values_by_group,
)
from rstep.base.registry import r_function
from rstep.errors import DataError, quoted
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.list_columns import is_list_column
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import numbers


@r_function()
def filter(d: Any, /, *conditions: Any, by: Any = ()) -> pd.DataFrame:
    """The rows where every condition holds. `by` groups them for this verb alone.

    Examples:
        >>> R.print(dplyr.filter(mtcars[["mpg", "wt"]], lambda d: d["mpg"] > 33))
                        mpg    wt
        Toyota Corolla 33.9 1.835
    """
    d = own_frame(d)
    met, groups = np.zeros(len(d), dtype=np.intp), row_groups(d, by)
    for condition in conditions:
        met[true_rows(column_by_group(d, condition, groups), len(d))] += 1
    return rows_at(d, np.flatnonzero(met == len(conditions)), by)


@r_function()
def mutate(d: Any, each: Across | None = None, /, *, by: Any = (), **columns: Any) -> pd.DataFrame:
    """The frame with these columns, each of which sees those before it. None deletes one. `by` is as in `filter`.

    Examples:
        >>> R.print(dplyr.mutate(R.data_frame(x=[1, 2]), y=lambda d: d["x"] * 10))
          x  y
        1 1 10
        2 2 20
    """
    d = own_frame(d).reset_index(drop=True) if drops_row_names(by) else own_frame(d)
    groups = row_groups(d, by)
    before = d if each is None or getattr(each, "is_scoped", True) else d.copy()  # `across` reads the old values.
    for name, expression in expanded(d, each, by):
        d[name] = column_array(column_by_group(before, expression, groups))
    for name, expression in columns.items():
        if expression is None and name in (groups_of(d) or ()):
            raise DataError(f"the frame is grouped by {quoted([name])}: ungroup it before that column is deleted")
        if expression is None:
            d = d.drop(columns=name, errors="ignore")
        else:
            d[name] = column_array(column_by_group(d, expression, groups))
    return d


@r_function()
def transmute(d: Any, /, *kept: str, **columns: Any) -> pd.DataFrame:
    """A frame of only the `kept` columns and the new ones, which are made as in `mutate`.

    Examples:
        >>> R.print(dplyr.transmute(R.data_frame(x=[3, 1, 2]), y=lambda d: d["x"] * 2))
          y
        1 6
        2 2
        3 4
    """
    return select(mutate(d, **columns), *kept, *(name for name, value in columns.items() if value is not None))


@r_function()
def summarise(d: Any, each: Across | None = None, /, *, by: Any = (), **columns: Any) -> pd.DataFrame:
    """One row for each group. Each column sees those before it, as a single value. `by` is as in `filter`.

    A tibble loses its last level of groups. An `across` that is not first goes under any keyword.

    Examples:
        >>> R.print(dplyr.summarise(mtcars, by="am", mpg=lambda d: R.mean(d["mpg"])))
          am      mpg
        1  0 17.14737
        2  1 24.39231
    """
    d = own_frame(d)
    keys, groups = key_names(d, by), row_groups(d, by)
    result = d[keys].take(groups.rows[groups.starts]).reset_index(drop=True) if keys else pd.DataFrame(index=range(1))
    summaries: dict[str, Column] = {}
    listed = [expanded(d, one, by) if isinstance(one, Across) else [(name, one)] for name, one in columns.items()]
    for name, expression in chain(expanded(d, each, by), *listed):
        summaries[name] = summary_by_group(d, expression, groups, summaries)
        result[name] = column_array(summaries[name])[: len(result)]
    return marked(result, (own := groups_of(d)) and own[:-1])


def _new_names(d: pd.DataFrame, renamed: Iterable[tuple[str, Any]]) -> dict[int, str]:
    """Return the new name of each renamed column, by its place. Columns that share a name are numbered."""
    places = [(name, chosen(d, [choice])) for name, choice in renamed]
    return {i: f"{name}{k}" if len(own) > 1 else name for name, own in places for k, i in enumerate(own, 1)}


def _under_names(d: pd.DataFrame, places: Iterable[int], names: dict[int, str]) -> pd.DataFrame:
    """Return the columns at these places, with any new names, which the groups follow."""
    places = list(places)
    result = d.iloc[:, places].set_axis([names.get(i, d.columns[i]) for i in places], axis=1)
    check_unique(list(result.columns))
    groups = groups_of(d)
    return marked(result, groups and [names.get(d.columns.get_loc(name), name) for name in groups])


@r_function()
def select(d: Any, /, *choices: Any, **renamed: Any) -> pd.DataFrame:
    """These columns, in this order. A keyword gives one a new name. Grouping columns always stay.

    Examples:
        >>> list(dplyr.select(mtcars, "mpg", weight="wt"))
        ['mpg', 'weight']
    """
    d, given = own_frame(d), in_order(choices, renamed)
    names = _new_names(d, [(name, choice) for name, choice in given if name])
    places = chosen(d, [choice for _, choice in given])
    return _under_names(d, [i for i in chosen(d, key_names(d)) if i not in places] + places, names)


@r_function()
def rename(d: Any, /, **renamed: Any) -> pd.DataFrame:
    """The frame with new names, given as new="old".

    Examples:
        >>> list(dplyr.rename(mtcars[["mpg", "wt"]], weight="wt"))
        ['mpg', 'weight']
    """
    d = own_frame(d)
    return _under_names(d, range(d.shape[1]), _new_names(d, renamed.items()))


@dataclass(frozen=True)
class Descending:
    """A key that sorts from large to small."""

    key: Any


@r_function()
def desc(x: Any) -> Descending:
    """A key of `arrange`, from large to small.

    Examples:
        >>> R.print(dplyr.arrange(mtcars[["mpg", "wt"]], dplyr.desc("wt")).head(1))
                             mpg    wt
        Lincoln Continental 10.4 5.424
    """
    return Descending(x)


def sort_keys(d: pd.DataFrame, key: Any, groups: Groups) -> np.ndarray:
    """Return numbers in the order of a column's or an expression's values."""
    key = key(d) if callable(key) and len(groups) == 1 else key
    if isinstance(key, Descending):
        return -sort_keys(d, key.key, groups)
    return sort_key(flat(pull(d, key) if isinstance(key, str) else column_by_group(d, key, groups)), sorted)


@r_function()
def arrange(d: Any, /, *keys: Any, by_group: bool = False) -> pd.DataFrame:
    """The rows in order of the keys, each a name or an expression. Missing values come last.

    With `by_group`, the grouping columns are the first keys.

    Examples:
        >>> R.print(dplyr.arrange(mtcars[["mpg", "wt"]], "wt").head(1))
                      mpg    wt
        Lotus Europa 30.4 1.513
    """
    d = own_frame(d)
    keys = (*key_names(d), *keys) if flag("by_group", by_group) else keys
    return rows_at(d, ordering([sort_keys(d, key, Groups.of_keys([], len(d))) for key in keys] or [np.zeros(len(d))]))


@r_function()
def count(d: Any, /, *names: str, wt: Any = None, sort: bool = False, name: str | None = None, **columns: Any) -> Any:
    """The number of rows, or the total of `wt`, for each combination of these columns.

    Examples:
        >>> R.print(dplyr.count(mtcars, "am"))
          am  n
        1  0 19
        2  1 13
    """
    by = list(dict.fromkeys([*(groups_of(d) or ()), *names, *columns]))
    name = name or next("n" * k for k in range(1, len(by) + 2) if "n" * k not in by)

    if isinstance(wt, str):
        positions_among("wt", wt, [*own_frame(d).columns, *columns])

    def total(group: pd.DataFrame) -> Any:
        if wt is None:
            return nrow(group)
        if callable(wt):
            return descriptive.sum(wt(group), na_rm=True)
        return descriptive.sum(group[wt] if isinstance(wt, str) else wt, na_rm=True)

    counts = marked(summarise(marked(mutate(d, **columns), None), by=by, **{name: total}), groups_of(d))
    return arrange(counts, desc(name)) if sort else counts


@r_function()
def add_count(d: Any, /, *names: str, name: str = "n") -> pd.DataFrame:
    """The frame with the number of rows that share each row's values in these columns.

    Examples:
        >>> R.print(dplyr.add_count(mtcars[["am"]], "am").head(1))
          am  n
        1  1 13
    """
    by = [*(groups_of(d) or ()), *names]
    if name in own_frame(d).columns:
        raise DataError(f"there is a column called {name!r} already: give another 'name'")
    return marked(mutate(marked(own_frame(d), None), by=by, **{name: nrow}), groups_of(d))


@r_function()
def distinct(d: Any, /, *choices: Any, keep_all: bool = False) -> pd.DataFrame:
    """The first row of each combination of these columns, or of all.

    Examples:
        >>> R.print(dplyr.distinct(data("warpbreaks"), "wool"))
          wool
        1    A
        2    B
    """
    d = own_frame(d)
    names = named_columns(d, choices) if choices else list(d.columns)
    names = [key for key in key_names(d) if key not in names] + names
    firsts = np.flatnonzero(~pd.Index(key_codes([flat(d[name]) for name in names], len(d))).duplicated())
    return rows_at(d if keep_all else d[names], firsts)


@r_function()
def slice(d: Any, /, *positions: Any, by: Any = ()) -> pd.DataFrame:
    """The rows of each group at these positions, or without those at negative ones. `by` is as in `filter`.

    Examples:
        >>> R.print(dplyr.slice(mtcars[["mpg", "wt"]], 3))
                    mpg   wt
        Datsun 710 22.8 2.32
    """
    d, kept = own_frame(d), [np.arange(0)]
    groups = row_groups(d, by)
    for rows, *own in zip(groups, *(values_by_group(d, each, groups) for each in positions), strict=False):
        given = np.concatenate([[], *(numbers(atomic(each).values).values for each in own)])
        given = given[~np.isnan(given) & (given != 0)]
        if np.any(given % 1) or (np.any(given < 0) and np.any(given > 0)):
            raise DataError("positions must be whole numbers, and all positive or all negative")
        places = np.abs(given[np.abs(given) <= len(rows)]).astype(int) - 1
        kept.append(np.delete(rows, places) if np.any(given < 0) else rows[places])
    return rows_at(d, np.concatenate(kept), by)


@r_function()
def pull(d: Any, /, var: str | int = -1) -> pd.Series:
    """One column. A negative position counts from the right.

    Examples:
        >>> R.print(dplyr.pull(mtcars.head(3), "mpg"))
        [1] 21.0 21.0 22.8
    """
    d = d if isinstance(d, pd.DataFrame) else own_frame(d)
    if not isinstance(var, str) and var < 0:
        var = d.shape[1] + 1 + whole_number("var", var, -d.shape[1], -1)
    return d.iloc[:, positions_among("var", var, list(d.columns))[0]].copy()


@r_function()
def drop_na(d: Any, /, *choices: Any) -> pd.DataFrame:
    """Keep the rows that are complete in these columns, or else in all, as tidyr's `drop_na` does.

    Examples:
        >>> len(dplyr.drop_na(data("airquality"), "Ozone"))
        116
    """
    d = own_frame(d)
    columns = [d[name] for name in (named_columns(d, choices) if choices else d.columns)]
    missing = [one.isna().to_numpy() if is_list_column(one) else flat(one).missing() for one in columns]
    return rows_at(d, np.flatnonzero(~np.any([np.zeros(len(d), bool), *missing], axis=0)))
