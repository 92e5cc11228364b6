"""Dividing values into groups, and summarising each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag
from rstep.base.core import vectorised_calls
from rstep.base.core.applying import Function, for_groups, function_of
from rstep.base.core.containers import form, items_of, r_list
from rstep.base.core.data_frames import as_data_frame
from rstep.base.core.descriptive import mean
from rstep.base.core.factors import factor, grouping_columns, interaction
from rstep.base.core.formula_columns import formula_columns
from rstep.base.core.groups import Groups
from rstep.base.core.indexing import at
from rstep.base.core.labels import labels
from rstep.base.core.ordering import ordering, sort_key
from rstep.base.core.shapes import NROW, is_matrix
from rstep.base.core.simplifying import single_values, unlisted
from rstep.base.core.tabulation import cells_of
from rstep.base.core.vectors import columns_of, combine
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.printing.blocks import Block
from rstep.printing.plain_values import axis_labels, plain_blocks
from rstep.printing.reports import Reportable
from rstep.storing import stored
from rstep.vectors.atomic import Atomic, as_array, atomic, flat
from rstep.vectors.kinds import MatrixTitle, form_of
from rstep.vectors.r_attributes import KEY
from rstep.vectors.tibbles import as_rows_of
from rstep.vectors.values import Factor, Numbers, Vector, as_factor


@r_function(gives="list")
def split(x: Any, f: Any, drop: bool = False, sep: str = ".") -> Any:
    """A dict of the values, or rows, at each level of `f`.

    Examples:
        >>> R.print(R.split([1, 2, 3], ["a", "b", "a"])["a"])
        [1] 1 3
    """
    group, is_frame = as_factor(flat(interaction(f, drop=drop, sep=sep))), form_of(x) == "frame"
    count = len(x if is_frame else atomic(x))
    if count and not 0 < len(group) <= count:
        raise DataError(f"'f' has {len(group)} values for data of length {count}")
    if count and count % len(group):
        warn("data length is not a multiple of split variable", DataWarning)
    groups = Groups.of_codes(np.resize(group.codes, count), len(group.levels))
    return r_list(_parts(x, groups) if is_frame else groups.pieces(atomic(x)), group.levels)


def _parts(frame: pd.DataFrame, groups: Groups) -> Iterator[pd.DataFrame]:
    in_order = frame.take(groups.rows)
    return (as_rows_of(frame, in_order[span].copy(deep=False)) for span in groups.spans())


@r_function(passes_on=True)
def tapply(X: Any, INDEX: Any, FUN: Function, *values: Any, default: Any = NA, **named: Any) -> Any:
    """The function's value at each level of one factor, or an array of them for several.

    Examples:
        >>> R.print(R.tapply(mtcars["mpg"], mtcars["am"], R.mean))
               0        1
        17.14737 24.39231
    """
    if form_of(X) == "frame":
        raise DataError("tapply takes a vector, not a data frame: use aggregate, or split and lapply")
    found, by = atomic(X, "X"), grouping_columns(INDEX)
    cells, empty = cells_of([as_factor(column) for _, column in by], [name for name, _ in by])
    if len(cells) != len(found):
        raise DataError(f"arguments must have same length, not {len(found)} and {len(cells)}")
    groups = Groups.of_codes(cells, prod(empty.shape))
    results = for_groups(FUN, found, groups.filled(), values, named)
    places = np.where(groups.sizes, np.cumsum(groups.sizes > 0), 0)  # Among the results, from 1
    singles = results if isinstance(results, Vector) else single_values(results)
    if singles is None:
        if len(by) > 1:
            raise DataError("R would give a matrix of lists: return one value for each group, or use split")
        return r_list(map([None, *results].__getitem__, places), axis_labels(empty.labels[0]))  # type: ignore[misc]
    pooled = unlisted([atomic(pd.NA if pd.isna(default) else default), Atomic.of(singles)])
    if not (has_titles := any(name for name, _ in by)) and len(by) > 2:
        raise DataError("an array of more than two dimensions needs titles here: name the factors, as in a dict")
    if has_titles:
        empty = replace(empty, labels=tuple(a.rename(MatrixTitle(a.name)) for a in empty.labels if a is not None))
    return replace(empty, values=pooled.take(places), is_table=has_titles).to_python()


@r_function(passes_on=True)
def ave(x: Any, *values: Any, FUN: Function = mean) -> Any:
    """For each value, the function's value for its group.

    Examples:
        >>> R.print(R.ave([1, 3, 10], ["a", "a", "b"]))
        [1]  2  2 10
    """
    found = atomic(x)
    keys = [sort_key(as_factor(column)) for by in values for _, column in grouping_columns(by)]
    if isinstance(found.values, Factor) or any(len(key) != len(found) for key in keys):
        raise DataError("ave takes a vector that is not a factor, and groups of the same length")
    groups, places = Groups.of_keys(keys, len(found), None).filled(), np.arange(len(found))
    if together := vectorised_calls.of_vector(FUN, found.values, groups, (), {}):
        parts = [Atomic.of(together.values)]
        taken = groups.owners if together.is_summary else np.arange(len(groups.rows))
    else:
        parts = [atomic(result) for result in map(function_of(FUN), groups.pieces(found))]
        lengths = np.array([len(part) for part in parts], dtype=np.intp)
        if (is_misfit := (lengths == 0) | (groups.sizes % np.maximum(lengths, 1) > 0)).any():
            i = is_misfit.argmax()
            raise DataError(f"the function gave {lengths[i]} values for a group of {groups.sizes[i]}")
        taken = (np.cumsum(lengths) - lengths)[groups.owners] + groups.places() % lengths[groups.owners]
    places[groups.rows] = len(found) + taken
    pooled = unlisted([found, *parts])
    if isinstance(pooled, Numbers) and getattr(found.values, "clock", None):  # R assigns into x, so dates stay dates.
        pooled = combine(found.values, *(part.values for part in parts)) or pooled
    return found.holding(pooled.take(places)).to_python()


@r_function(passes_on=True)
def aggregate(x: Any, by: Any = None, FUN: Any = None, *values: Any, data: Any = None, **named: Any) -> pd.DataFrame:
    """A frame of the function's value for each column and group: (formula, data, FUN), or (x, by, FUN).

    Examples:
        >>> R.print(R.aggregate("mpg ~ am", mtcars, R.mean))
          am      mpg
        1  0 17.14737
        2  1 24.39231
    """
    if refused := {"subset", "na_action", "na.action", "drop", "simplify"}.intersection(named):
        raise DataError(f"aggregate has no '{min(refused)}' here: choose the rows first")
    if FUN is None and callable(by):  # R fills the gap that a named `data` leaves.
        by, FUN = None, by
    if form_of(x) == "frame" and isinstance(by, str):
        x, by = by, x
    if isinstance(x, str):
        columns, groups = formula_columns(x, by if data is None else data)
    else:
        if data is not None or form_of(by) not in ("frame", "list"):
            raise DataError("'by' must be a list, and 'data' goes with a formula")
        groups = {name or f"Group.{i}": column for i, (name, column) in enumerate(grouping_columns(by), 1)}
        columns = _columns(x)
    lengths = {len(column) for column in (*columns.values(), *groups.values())}
    if not columns or len(lengths) > 1 or lengths == {0}:
        raise DataError("no rows to aggregate, or arguments of different lengths")
    keys = [sort_key(as_factor(column)) for column in groups.values()][::-1]
    members = Groups.of_keys(keys, lengths.pop(), None)
    firsts = members.rows[members.starts]
    found = [(name, as_array(column.take(firsts))) for name, column in groups.items()]
    matrices = {}
    for name, column in columns.items():
        results = for_groups(FUN, Atomic.of(column), members, values, named)
        if isinstance(results, Vector):
            found.append((name, as_array(results)))
            continue
        parts = [atomic(result) for result in results]
        pooled = unlisted(parts)
        if all(len(part) == 1 for part in parts):
            clock = getattr(parts[0].values, "clock", None) if parts else None
            found.append((name, as_array(replace(pooled, clock=clock) if clock else pooled)))
        elif len(set(map(len, parts))) == 1 and isinstance(pooled, Numbers):
            found.append((name, list(np.asarray(as_array(pooled)).reshape(len(parts), -1))))
            matrices[name] = {"colnames": None if parts[0].names is None else axis_labels(parts[0].names)}
        else:
            raise DataError("the function must give one value, or equally many numbers, for each group")
    frame = pd.DataFrame({i: column for i, (_, column) in enumerate(found)}).set_axis([n for n, _ in found], axis=1)
    frame.attrs = {KEY: matrices} if matrices else {}
    return frame


def _columns(x: Any) -> dict[str, Vector]:
    if isinstance(x, dict) or form_of(x) == "frame":
        return {str(name): flat(column) for name, column in x.items()}
    found = atomic(x)
    if len(found.shape) == 1:
        return {"x": found.values}
    names = [f"V{j + 1}" for j in range(found.shape[1])] if found.labels[1] is None else axis_labels(found.labels[1])
    return dict(zip(names, columns_of(found), strict=True))


@r_function(gives="scored factor", passes_on=True, rows="learnt", paired=("x", "X"), reads_codes=False)
def reorder(x: Any, X: Any, FUN: Function = mean, *values: Any, decreasing: bool = False, **named: Any) -> Any:
    """The factor with its levels in the order of the function's value for each.

    Examples:
        >>> R.print(R.levels(R.reorder(["a", "b"], [2, 1])))
        [1] "b" "a"
    """
    scores = atomic(tapply(X, x, FUN, *values, **named))
    keys = sort_key(scores.values)
    order = ordering([-keys if flag("decreasing", decreasing) else keys])
    return factor(x, np.array(axis_labels(scores.names), dtype=object)[order])


@stored
class GroupResults(Reportable):
    """A value for each group, under the lines that name the group."""

    r_class = "by"

    def __init__(self, headings: list[str], results: list[Any]) -> None:
        self._headings, self._results = headings, results

    def _blocks(self) -> list[Block]:
        rule = "-" * int(0.75 * settings.current.width) + " "
        groups = zip(self._headings, self._results, strict=True)
        return [block for heading, result in groups for block in (rule, heading, *plain_blocks(result))][1:]


@stored
class ListOfGroupResults(GroupResults, dict[str, Any]):
    """The results for the groups of one factor, which are also a dict by its levels."""


@r_function(passes_on=True)
def by(data: Any, INDICES: Any, FUN: Function, *values: Any, indices_name: str = "INDICES", **named: Any) -> Any:
    """The function's value for each group of rows. `indices_name` is what to print for a lone factor.

    With one factor, and values that are more than single ones, it is also a dict. Otherwise it only prints.

    Examples:
        >>> R.print(R.by(mtcars["mpg"], {"am": mtcars["am"]}, R.mean))
        am: 0
        [1] 17.14737
        ------------------------------------------------------------
        am: 1
        [1] 24.39231
    """
    if "simplify" in named:
        raise DataError("by has no 'simplify' here: use split and lapply")
    if is_matrix(data):
        data, indices_name = as_data_frame(data), "INDICES"
    factors = grouping_columns(INDICES if form(INDICES) in ("list", "frame") else {indices_name: INDICES})
    if len(factors) > 2:
        raise DataError(f"by takes one or two factors, not {len(factors)}: use aggregate, or interaction")
    cells, empty = cells_of([as_factor(column) for _, column in factors], [name for name, _ in factors])
    if len(cells) != NROW(data):
        raise DataError(f"arguments must have same length, not {NROW(data)} and {len(cells)}")
    function, groups = function_of(FUN, *values, **named), Groups.of_codes(cells, prod(empty.shape))
    parts = _parts(data, groups.filled()) if form(data) == "frame" else (at(data, rows + 1) for rows in groups.filled())
    found = {int(place): function(part) for place, part in zip(np.flatnonzero(groups.sizes), parts, strict=True)}
    results = [found.get(place) for place in range(len(groups))]
    pooled = single_values([found.get(place, NA) for place in range(len(groups))])
    if pooled is not None:
        results = items_of(pooled)[0]
    levels = [labels(axis) or [] for axis in empty.labels]
    lines = [[f"{name or ''}: {level}" for level in own] for (name, _), own in zip(factors, levels, strict=True)]
    headings = ["\n".join(reversed(group)) for group in product(*reversed(lines))]
    if pooled is not None or len(factors) > 1:
        return GroupResults(headings, results)
    listed = ListOfGroupResults(headings, results)
    listed.update(zip(map(str, levels[0]), results, strict=True))
    return listed
