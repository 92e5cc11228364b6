"""The verbs of one frame. `by` names the groups of dplyr's `group_by`, which come in the C locale's order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import as_list, positions_among, whole_number
from rstep.base.core import descriptive
from rstep.base.core.dots import in_order
from rstep.base.core.merging import key_codes, true_rows
from rstep.base.core.ordering import ordering, sort_key
from rstep.base.dplyr.choices import chosen
from rstep.base.dplyr.vector_functions import of_one_type, recycled_to
from rstep.base.registry import helper, r_function
from rstep.base.stats.grouping import runs
from rstep.errors import DataError, quoted
from rstep.language.names import numbered_where_needed
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import as_array, atomic, flat, form_of
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Vector, numbers

OfColumn = Callable[[Any], Any]


def has_row_names(d: pd.DataFrame) -> bool:
    return not pd.api.types.is_integer_dtype(d.index)


def rows_at(d: pd.DataFrame, rows: Positions, by: Any = ()) -> pd.DataFrame:
    """Row numbers start afresh. Row names stay, unless there are groups."""
    taken = d.iloc[rows]
    if len(as_list(by)) or not has_row_names(d):
        return taken.reset_index(drop=True)
    return taken if taken.index.is_unique else taken.set_axis(numbered_where_needed(taken.index))


def _named(d: pd.DataFrame, choices: Iterable[Any]) -> list[str]:
    return list(d.columns[chosen(d, choices)])


def _groups(d: pd.DataFrame, by: Any) -> list[Positions]:
    keys = [sort_key(flat(d[name]), sorted) for name in _named(d, [by])]
    return runs(keys) if keys else [np.arange(len(d))]


@helper
def each_group(d: Any, /, by: Any, verb: Callable[..., pd.DataFrame], *values: Any, **named: Any) -> pd.DataFrame:
    """The rows that a verb such as `slice_max` picks from each group, one group after another.

    Examples:
        >>> R.print(dplyr.each_group(mtcars[["am", "mpg"]], "am", dplyr.slice_max, "mpg"))
          am  mpg
        1  0 24.4
        2  1 33.9
    """
    d = as_frame(d).reset_index(drop=True)
    parts = [verb(d.iloc[rows], *values, **named) for rows in _groups(d, by)]
    return pd.concat(parts, ignore_index=True) if parts else d


def _value(expression: Any, d: pd.DataFrame) -> Any:
    return expression(d) if callable(expression) else expression


def _by_group(expression: Any, parts: list[pd.DataFrame], sizes: Iterable[int]) -> list[Vector]:
    values = [_value(expression, part) for part in parts]
    if any(form_of(value) != "atomic" or atomic(value).shape[1:] not in ((), (1,)) for value in values):
        raise DataError("an expression must give a vector, not a list, a frame or a matrix of several columns")
    return [recycled_to(atomic(value).values, size) for value, size in zip(values, sizes, strict=True)]


def _column(d: pd.DataFrame, expression: Any, groups: list[Positions]) -> Vector:
    groups = groups or [np.arange(0)]
    parts = _by_group(expression, [d] if len(groups) == 1 else [d.iloc[rows] for rows in groups], map(len, groups))
    return parts[0] if len(parts) == 1 else of_one_type(parts).take(np.argsort(np.concatenate(groups)))


@r_function()
def filter(d: Any, /, *conditions: Any, by: Any = ()) -> pd.DataFrame:
    """The rows where every condition holds. `by` stands for `group_by`.

    Examples:
        >>> R.print(dplyr.filter(mtcars[["mpg", "wt"]], lambda d: d["mpg"] > 33))
                        mpg    wt
        Toyota Corolla 33.9 1.835
    """
    d = as_frame(d)
    rows, groups = np.arange(len(d)), _groups(d, by)
    for condition in conditions:
        rows = np.intersect1d(rows, true_rows(_column(d, condition, groups), len(d)))
    return rows_at(d, rows, by)


@dataclass(frozen=True)
class Across:
    choice: Any
    function: OfColumn | Mapping[str, OfColumn]

    def of_column(self, name: str) -> list[tuple[str, Callable[[pd.DataFrame], Any]]]:
        def applied(function: OfColumn) -> Callable[[pd.DataFrame], Any]:
            return lambda d: function(d[name])

        if isinstance(self.function, Mapping):
            return [(f"{name}_{suffix}", applied(function)) for suffix, function in self.function.items()]
        return [(name, applied(self.function))]


@r_function()
def across(choice: Any, function: OfColumn | Mapping[str, OfColumn]) -> Across:
    """For `mutate` and `summarise`: the function of each chosen column, under the column's name.

    A dict of functions gives a column for each, with its key after the name.

    Examples:
        >>> R.print(dplyr.summarise(R.data_frame(x=[3, 1, 2]), dplyr.across("x", R.mean)))
          x
        1 2
    """
    return Across(choice, function)


def _expanded(d: pd.DataFrame, each: Across | None, by: Any) -> list[tuple[str, Any]]:
    if each is None:
        return []
    if not isinstance(each, Across):
        raise DataError("a new column needs a name, and groups are given as by=")
    names = _named(d.drop(columns=_named(d, [by])), [each.choice])
    return [column for name in names for column in each.of_column(name)]


@r_function()
def mutate(d: Any, each: Across | None = None, /, *, by: Any = (), **columns: Any) -> pd.DataFrame:
    """The frame with these columns, each of which sees those before it. None deletes one. `by` stands for `group_by`.

    Examples:
        >>> R.print(dplyr.mutate(R.data_frame(x=[1, 2]), y=lambda d: d["x"] * 10))
          x  y
        1 1 10
        2 2 20
    """
    d = as_frame(d).reset_index(drop=True) if len(as_list(by)) else as_frame(d)
    groups = _groups(d, by)
    for name, expression in [*_expanded(d, each, by), *columns.items()]:
        if expression is None:
            d = d.drop(columns=name, errors="ignore")
        else:
            d[name] = as_array(_column(d, expression, groups))
    return d


@r_function()
def transmute(d: Any, /, *kept: str, **columns: Any) -> pd.DataFrame:
    """As `mutate`, with only the columns that are named.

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
    """One row for each group. Each column sees those before it, as a single value. `by` stands for `group_by`.

    An `across` that is not first goes under any keyword.

    Examples:
        >>> R.print(dplyr.summarise(mtcars, by="am", mpg=lambda d: R.mean(d["mpg"])))
          am      mpg
        1  0 17.14737
        2  1 24.39231
    """
    d = as_frame(d)
    groups = _groups(d, by)
    result = d[_named(d, [by])].iloc[[rows[0] for rows in groups]] if len(as_list(by)) else pd.DataFrame(index=[0])
    result, parts = result.reset_index(drop=True), [_Group(d.iloc[rows]) for rows in groups or [np.arange(0)]]
    listed = [_expanded(d, one, by) if isinstance(one, Across) else [(name, one)] for name, one in columns.items()]
    for name, expression in chain(_expanded(d, each, by), *listed):
        values = _by_group(expression, parts, [1] * len(parts))
        result[name] = as_array(of_one_type(values))[: len(result)]
        for part, value in zip(parts, values, strict=True):
            part.summaries = {**part.summaries, name: pd.Series(as_array(value), name=name)}
    return result


class _Group(pd.DataFrame):
    """A group's rows, in which a summary, of one value, hides a column of its name."""

    _metadata: ClassVar[list[str]] = ["summaries"]
    summaries: Mapping[str, pd.Series] = MappingProxyType({})

    def __getitem__(self, key: Any) -> Any:
        return self.summaries[key] if isinstance(key, str) and key in self.summaries else super().__getitem__(key)

    def __getattr__(self, name: str) -> Any:
        return self.summaries[name] if name in self.summaries else super().__getattr__(name)


def _new_names(d: pd.DataFrame, renamed: Iterable[tuple[str, Any]]) -> dict[int, str]:
    places = [(name, chosen(d, [choice])) for name, choice in renamed]
    return {i: name + str(k) * (len(own) > 1) for name, own in places for k, i in enumerate(own, 1)}


def _under_names(d: pd.DataFrame, places: Iterable[int], names: dict[int, str]) -> pd.DataFrame:
    places = list(places)
    result = d.iloc[:, places].set_axis([names.get(i, d.columns[i]) for i in places], axis=1)
    if not result.columns.is_unique:
        raise DataError(f"Names must be unique: {quoted(result.columns[result.columns.duplicated()])}")
    return result


@r_function()
def select(d: Any, /, *choices: Any, **renamed: Any) -> pd.DataFrame:
    """These columns, in this order. A keyword gives one a new name.

    Examples:
        >>> list(dplyr.select(mtcars, "mpg", weight="wt"))
        ['mpg', 'weight']
    """
    d, given = as_frame(d), in_order(choices, renamed)
    names = _new_names(d, [(name, choice) for name, choice in given if name])
    return _under_names(d, chosen(d, [choice for _, choice in given]), names)


@r_function()
def rename(d: Any, /, **renamed: Any) -> pd.DataFrame:
    """The frame with new names, given as new="old".

    Examples:
        >>> list(dplyr.rename(mtcars[["mpg", "wt"]], weight="wt"))
        ['mpg', 'weight']
    """
    d = as_frame(d)
    return _under_names(d, range(d.shape[1]), _new_names(d, renamed.items()))


@dataclass(frozen=True)
class Descending:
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


def sort_keys(d: pd.DataFrame, key: Any) -> np.ndarray:
    """Numbers in the order of a column's or an expression's values."""
    key = _value(key, d)
    if isinstance(key, Descending):
        return -sort_keys(d, key.key)
    values = pull(d, key) if isinstance(key, str) else key
    return sort_key(recycled_to(atomic(values).values, len(d)), sorted)


@r_function()
def arrange(d: Any, /, *keys: Any) -> pd.DataFrame:
    """The rows in order of the keys, each a name or an expression. Missing values come last.

    Examples:
        >>> R.print(dplyr.arrange(mtcars[["mpg", "wt"]], "wt").head(1))
                      mpg    wt
        Lotus Europa 30.4 1.513
    """
    d = as_frame(d)
    return rows_at(d, ordering([*(sort_keys(d, key) for key in keys), np.zeros(len(d))]))


@r_function()
def count(d: Any, /, *names: str, wt: Any = None, sort: bool = False, name: str | None = None, **columns: Any) -> Any:
    """The number of rows, or the total of `wt`, for each combination of these columns.

    Examples:
        >>> R.print(dplyr.count(mtcars, "am"))
          am  n
        1  0 19
        2  1 13
    """
    by = [*names, *columns]
    name = name or next("n" * k for k in range(1, len(by) + 2) if "n" * k not in by)

    def total(group: pd.DataFrame) -> Any:
        if wt is None:
            return np.int64(len(group))
        return descriptive.sum(pull(group, wt) if isinstance(wt, str) else _value(wt, group), na_rm=True)

    counts = summarise(mutate(d, **columns), by=by, **{name: total})
    return arrange(counts, desc(name)) if sort else counts


@r_function()
def distinct(d: Any, /, *choices: Any, keep_all: bool = False) -> pd.DataFrame:
    """The first row of each combination of these columns, or of all.

    Examples:
        >>> R.print(dplyr.distinct(data("warpbreaks"), "wool"))
          wool
        1    A
        2    B
    """
    d = as_frame(d)
    names = _named(d, choices) if choices else list(d.columns)
    firsts = np.unique(key_codes([flat(d[name]) for name in names], len(d)), return_index=True)[1]
    return rows_at(d if keep_all else d[names], firsts)


@r_function()
def slice(d: Any, /, *positions: Any, by: Any = ()) -> pd.DataFrame:
    """The rows of each group at these positions, or without those at negative ones. `by` stands for `group_by`.

    Examples:
        >>> R.print(dplyr.slice(mtcars[["mpg", "wt"]], 3))
                    mpg   wt
        Datsun 710 22.8 2.32
    """
    d, kept = as_frame(d), [np.arange(0)]
    for rows in _groups(d, by):
        given = np.concatenate([[], *(numbers(atomic(_value(p, d.iloc[rows])).values).values for p in positions)])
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
    d = d if isinstance(d, pd.DataFrame) else as_frame(d)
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
    d = as_frame(d)
    missing = [flat(d[name]).missing() for name in (_named(d, choices) if choices else d.columns)]
    return rows_at(d, np.flatnonzero(~np.any([np.zeros(len(d), bool), *missing], axis=0)))
