"""Groups of rows, which come in the C locale's order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag
from rstep.base.core import vectorised_calls
from rstep.base.core.containers import items_of, r_list
from rstep.base.core.frames import frame_of
from rstep.base.core.groups import Groups
from rstep.base.core.merging import key_codes
from rstep.base.core.ordering import sort_key
from rstep.base.core.simplifying import bare_values, untyped_gaps
from rstep.base.core.vectors import plain
from rstep.base.dplyr.choices import Choice, chosen
from rstep.base.dplyr.vector_functions import of_one_type, recycled_to
from rstep.base.registry import helper, r_function
from rstep.errors import DataError, quoted
from rstep.language.names import numbered_where_needed
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import form_of
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import Vector, text

Column = Vector | ListColumn


def own_frame(d: Any, argument: str = "data") -> pd.DataFrame:
    """Return a private copy, which is a tibble if the original is."""
    return marked(as_frame(d, argument), groups_of(d))


def check_unique(names: Sequence[str]) -> None:
    if not (labels := pd.Index(names, dtype=object)).is_unique:
        raise DataError(f"Names must be unique: {quoted(labels[labels.duplicated()])}")


def new_tibble(columns: Sequence[Any], names: Sequence[str], count: int, source: pd.DataFrame) -> pd.DataFrame:
    """Return a tibble of `count` rows, with those of the source's groups that it has."""
    check_unique(names)
    return marked(frame_of(columns, names, pd.RangeIndex(count)), groups_of(source) or ())


def has_row_names(d: pd.DataFrame) -> bool:
    return not pd.api.types.is_integer_dtype(d.index)


def drops_row_names(by: Any) -> bool:
    """Return whether `by` stands for `group_by` and `ungroup` around the verb."""
    return len(as_list(by)) > 0 and not _is_as_seen(by)


def _is_as_seen(by: Any) -> bool:
    return isinstance(by, Choice) and by.is_as_seen


def rows_at(d: pd.DataFrame, rows: Positions, by: Any = ()) -> pd.DataFrame:
    """Take rows and number them afresh. Row names stay, but not in a tibble or after grouping."""
    taken = d.take(rows)
    if drops_row_names(by) or not has_row_names(d) or groups_of(d) is not None:
        taken.index = pd.RangeIndex(len(rows))
    elif not taken.index.is_unique or any("..." in str(name) for name in taken.index):
        taken.index = pd.Index(numbered_where_needed(taken.index))
    return taken


def named_columns(d: pd.DataFrame, choices: Iterable[Any]) -> list[str]:
    return list(d.columns[chosen(d, choices)])


def key_names(d: pd.DataFrame, by: Any = ()) -> list[str]:
    """Return the names of the grouping columns: those that `by` chooses, or the frame's own."""
    own, given = list(groups_of(d) or ()), named_columns(d, [by])
    if own and given:
        raise DataError("'by' cannot be given for a frame that is grouped already: ungroup it first")
    return own or given


def groups_as_seen(d: pd.DataFrame, names: Iterable[str]) -> Groups:
    """Return the groups of these columns in the order in which they first appear."""
    codes = key_codes([flat(d[name]) for name in names], len(d))
    return Groups.of_codes(codes, codes.max(initial=-1) + 1)


def row_groups(d: pd.DataFrame, by: Any = ()) -> Groups:
    """Return the groups that `by` makes, or the frame's own. Without any, all the rows are one group."""
    if _is_as_seen(by):
        return groups_as_seen(d, key_names(d, by))
    return Groups.of_keys([sort_key(flat(d[name]), sorted) for name in key_names(d, by)], len(d))


@r_function()
def group_by(d: Any, /, *choices: Any, add: bool = False) -> pd.DataFrame:
    """The frame as a tibble whose rows the verbs take group by group. `add` keeps the groups that it has.

    Examples:
        >>> R.print(mtcars.pipe(dplyr.group_by, "am").pipe(dplyr.summarise, mpg=lambda d: R.mean(d["mpg"])))
        # A tibble: 2 × 2
             am   mpg
          <int> <dbl>
        1     0  17.1
        2     1  24.4
    """  # noqa: RUF002
    d = own_frame(d)
    kept = key_names(d) if flag("add", add) else []
    d.index = pd.RangeIndex(len(d))
    return marked(d, dict.fromkeys(kept + named_columns(d, choices)))


@r_function()
def ungroup(d: Any, /, *choices: Any) -> pd.DataFrame:
    """The frame without its groups, or without those of these columns.

    Examples:
        >>> dplyr.group_vars(dplyr.ungroup(dplyr.group_by(mtcars, "am", "vs"), "am"))
        'vs'
    """
    d = own_frame(d)
    groups, dropped = groups_of(d), named_columns(d, choices) if choices else d.columns
    return marked(d, groups and [name for name in groups if name not in dropped])


@r_function()
def group_vars(x: Any) -> Any:
    """The names of the columns that a frame is grouped by.

    Examples:
        >>> R.print(dplyr.group_vars(dplyr.group_by(mtcars, "am", "vs")))
        [1] "am" "vs"
    """
    return plain(text(key_names(own_frame(x, "x"))))


@helper
def each_group(d: Any, /, by: Any, verb: Callable[..., pd.DataFrame], *values: Any, **named: Any) -> pd.DataFrame:
    """The rows that a function of a frame gives for each group, one group after another.

    Examples:
        >>> R.print(dplyr.each_group(mtcars[["am", "mpg"]], "am", dplyr.slice_max, "mpg"))
          am  mpg
        1  0 24.4
        2  1 33.9
    """
    d = as_frame(d).reset_index(drop=True)
    parts = [verb(d.take(rows), *values, **named) for rows in row_groups(d, by)]
    return pd.concat(parts, ignore_index=True) if parts else d


class _Group(pd.DataFrame):
    """A group's rows, in which a summary hides the column of its name.

    Most expressions only read a column or two, so the frame is made when something first asks for more.
    """

    def __init__(
        self, whole: pd.DataFrame, column: Callable[[str], Any], span: slice, summaries: dict[str, Any]
    ) -> None:
        self.__dict__.update(_unmade=(whole, column, span), _summaries=summaries)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key in self._summaries:
            return self._summaries[key]
        if isinstance(key, str) and self._unmade:
            return self._unmade[1](key).iloc[self._unmade[2]]
        return super().__getitem__(key)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in ("_summaries", "_unmade"):
            raise AttributeError(name)
        if name in self._summaries or (self._unmade and name in self._unmade[0].columns):
            return self[name]
        if unmade := self._unmade:
            self.__dict__["_unmade"] = None
            super().__init__(unmade[0].iloc[unmade[2]].copy())
            return getattr(self, name)
        return super().__getattr__(name)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return pd.DataFrame, (self.copy(),)


def _one_by_one(values: Column) -> list[Any]:
    return [r_list([cell]) for cell in values.cells] if isinstance(values, ListColumn) else items_of(values)[0]


def values_by_group(
    d: pd.DataFrame, expression: Any, groups: Groups, summaries: Mapping[str, Vector] | None = None
) -> Iterator[Any]:
    """Yield an expression's value for each group. With no groups, it is given no rows, so that its type is known."""
    if not callable(expression):
        yield from [expression] * max(len(groups), 1)
        return
    ordered = marked(d, None) if len(groups) == 1 else marked(d, None).take(groups.rows)
    column = cache(lambda name: ordered[name].copy())  # Before pandas 3, an expression could write through to it.
    singles = {name: _one_by_one(values) for name, values in (summaries or {}).items()}
    for i, span in enumerate(groups.spans() if len(groups) else [slice(0)]):
        yield expression(_Group(ordered, column, span, {name: own[i] for name, own in singles.items()}))


def as_list_column(value: Any, count: int) -> ListColumn:
    """Return a list as a column of `count` rows. A list of one element is recycled."""
    column = ListColumn(*items_of(value))
    if len(column) not in (1, count):
        raise DataError(f"a list must be of size {count} or 1, not {len(column)}")
    return column if len(column) == count else column.take(np.zeros(count))


def _pooled(results: list[Any], sizes: list[int]) -> Column:
    """Concatenate the groups' results into one column, each recycled to its group's size."""
    if bare := bare_values(results):
        return bare.take(np.repeat(np.arange(len(sizes)), sizes))
    if all(form_of(result) == "list" for result in results):
        return ListColumn._concat_same_type(list(map(as_list_column, results, sizes)))
    found = [atomic(result) for result in results if form_of(result) == "atomic"]
    if len(found) < len(results) or any(each.shape[1:] not in ((), (1,)) for each in found):
        raise DataError("an expression must give a vector or a list, not a frame or a matrix of several columns")
    parts = list(map(recycled_to, untyped_gaps([each.values for each in found]), sizes))
    return parts[0] if len(parts) == 1 else of_one_type(parts)


def column_by_group(d: pd.DataFrame, expression: Any, groups: Groups) -> Column:
    """Return an expression's value for each row."""
    if found := vectorised_calls.of_frame(expression, d, groups, {}):
        return found.values.take(groups.by_row(groups.owners)) if found.is_summary else found.values
    pooled = _pooled(list(values_by_group(d, expression, groups)), groups.sizes.tolist() or [0])
    return pooled.take(groups.by_row(np.arange(len(d)))) if len(groups) > 1 else pooled


def summary_by_group(d: pd.DataFrame, expression: Any, groups: Groups, summaries: Mapping[str, Any]) -> Column:
    """Return an expression's value for each group. It can read the summaries that came before it."""
    if (found := vectorised_calls.of_frame(expression, d, groups, summaries)) and found.is_summary:
        return found.values
    results = list(values_by_group(d, expression, groups, summaries))
    return _pooled(results, [1] * len(results))
