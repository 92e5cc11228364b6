"""R's `[`, `[[` and `$`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from inspect import isfunction
from keyword import iskeyword
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_matrix
from rstep.base.core.containers import (
    Names,
    as_index,
    coded,
    column_of,
    form,
    frame_of,
    is_recursive,
    items_of,
    labels,
    made_unique,
    plain,
    r_list,
    taken,
    uncoded,
    untupled,
)
from rstep.base.core.language import CallText, Language, parts_of
from rstep.base.core.shapes import is_factor
from rstep.base.core.sparse import rearranged
from rstep.base.core.subscripts import cells, in_vector, partly_matched, picked, single, within
from rstep.base.registry import helper
from rstep.errors import DataError, did_you_mean
from rstep.numerics.arrays import Positions
from rstep.printing.results import HeadedTable, UnnamedList
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.tibbles import as_rows_of, groups_of
from rstep.vectors.values import Factor, Numbers, Text


def _indexable(x: Any) -> Any:
    if isinstance(x, Language):
        raise DataError("rstep does not index a formula or a call: use as_character or all_vars")
    return from_other_library(x)


@helper
def at(x: Any, *indices: Any, drop: bool | None = None) -> Any:
    """R's `x[i]` and `x[i, j]`. `...` stands for an index that is left empty.

    Examples:
        >>> R.print(R.at([10, 20, 30], -1))
        [1] 20 30
    """
    x = _indexable(x)
    if x is None or not indices or (len(indices) == 1 and indices[0] is ...):
        return x
    if form(x) == "frame":
        return _of_frame(x, indices, drop)
    if form(x) == "object" and len(indices) == 1 and isinstance(wanted := atomic(indices[0]).values, Text):
        return r_list([_attribute(x, name, exact=True) for name in wanted.values], wanted.values)
    if form(x) == "list":
        if len(indices) > 1:
            raise DataError("incorrect number of dimensions: a list takes one index")
        items, names = items_of(x)
        places = picked(indices[0], len(items), as_index(names)).places
        chosen = [items[place] if 0 <= place < len(items) else None for place in places]
        return r_list(chosen, labels(_labels_at(as_index(names), places)))
    found = atomic(x)
    if len(indices) > 1:
        return rearranged(_of_matrix(found, indices, drop is None or bool(drop)).to_python(), x)
    places = in_vector(found, indices[0]).places
    values = taken(found.values, places)
    if drop and isinstance(values, Factor):
        values = values.with_levels(values.used_levels())
    is_table = found.is_table and len(found.shape) == 1 and (len(places) > 1 or drop is False)
    return Atomic(values, (len(places),), (_labels_at(found.names, places),), is_table).to_python()


def _labels_at(index: pd.Index | None, places: Positions) -> pd.Index | None:
    if index is None or np.all((places >= 0) & (places < len(index))):
        return None if index is None else index.take(places)
    names = labels(index) or []
    return pd.Index([names[place] if 0 <= place < len(names) else None for place in places], object, name=index.name)


def _of_matrix(x: Atomic, indices: tuple[Any, ...], drop: bool) -> Atomic:
    places, axes = cells(x, indices)
    values, shape = taken(x.values, places), tuple(map(len, axes))
    names = [_labels_at(index, axis) if len(axis) else None for index, axis in zip(x.labels, axes, strict=True)]
    if not drop or 1 not in shape:
        return Atomic(values, shape, tuple(names), x.is_table and all(shape))
    if shape == (1, 1):  # It has a name only if there is no doubt which.
        present = [index for index in names if index is not None]
        return Atomic.of(values, as_index(labels(present[0])) if len(present) == 1 else None)
    kept = names[shape[0] == 1]
    return Atomic.of(values, kept if kept is None or kept.name is None else as_index(labels(kept)))


def _of_frame(x: pd.DataFrame, indices: tuple[Any, ...], drop: bool | None) -> Any:
    if len(indices) > 2:
        raise DataError("incorrect number of dimensions: a data frame takes one index or two")
    if len(indices) == 1 and form(indices[0]) == "atomic" and len(atomic(indices[0]).shape) == 2:
        return at(as_matrix(x), indices[0])
    places = within(indices[-1], x.shape[1], as_index(map(str, x.columns)), "undefined columns selected")
    if np.any(places < 0):
        raise DataError("undefined columns selected: the index has missing values")
    columns: list[Any] = [column_of(x, place) for place in places]
    names, index = [str(x.columns[place]) for place in places], rows_of(x)
    if len(indices) == 2 and indices[0] is not ...:
        rows = _rows(indices[0], index)
        inside = np.all((rows >= 0) & (rows < len(x)))
        columns = [column.iloc[rows] if inside else taken(flat(column), rows) for column in columns]
        index = _row_labels(index, rows)
    result = frame_of(columns, names if indices[-1] is ... else made_unique(names), index, x)
    is_tibble = groups_of(x) is not None
    if len(indices) == 2 and indices[0] is not ...:
        result = as_rows_of(x, result)
    if len(indices) == 2 and (not is_tibble if drop is None else drop):
        if len(columns) == 1:
            return column_of(result, 0) if indices[0] is ... else _bare(column_of(result, 0))
        if drop and len(result) == 1 and not is_tibble:
            return r_list(map(_bare, items_of(result)[0]), names)
    if isinstance(x, HeadedTable):
        return headed(x, result, keeps_heading=len(indices) == 2 and indices[1] is ...)
    return result


def headed(x: HeadedTable, result: pd.DataFrame, keeps_heading: bool) -> HeadedTable:
    table = type(x)(result.set_axis(labels(result.index)))
    table.heading = x.heading if keeps_heading else ""
    return table


def _bare(column: pd.Series) -> Any:
    found = atomic(column)
    return plain(found.values) if len(found.shape) == 1 else found.to_python()


def _rows(index: Any, rows: pd.Index) -> Positions:
    """A row's name may be shortened."""
    if form(index) == "atomic" and isinstance(wanted := atomic(index).values, Text):
        places, names = picked(wanted, len(rows), rows).places, labels(rows) or []
        for i in np.flatnonzero(places >= len(rows)):
            places[i] = partly_matched(wanted.values[i], names)
        return places
    return picked(index, len(rows)).places


def _row_labels(index: pd.Index, rows: Positions) -> pd.Index:
    chosen = _labels_at(index, rows)
    assert chosen is not None
    if not chosen.is_unique or np.any((rows < 0) | (rows >= len(index))):
        return pd.Index(made_unique(labels(chosen) or []), dtype=object)
    # To R these are no longer automatic, and so they become a matrix's row names.
    return pd.Index(chosen.to_numpy(), name=chosen.name) if isinstance(chosen, pd.RangeIndex) else chosen


@helper
def element(x: Any, *indices: Any) -> Any:
    """R's `x[[i]]` and `x[[i, j]]`: one element, without its name.

    Examples:
        >>> R.print(R.element(R.c(a=1, b=2), "b"))
        [1] 2
    """
    x = x.formula if hasattr(x, "term_labels") and form(x) == "object" else x  # Terms are a formula to R.
    x = UnnamedList(parts_of(x)) if isinstance(x, Language) else from_other_library(x)
    if x is None:
        return None
    if form(x) == "frame" and len(indices) == 2:
        row = _rows(indices[0], rows_of(x)) + 1 if isinstance(indices[0], str) else indices[0]
        return element(element(x, indices[1]), row)
    if form(x) in ("object", "function") and len(indices) == 1 and isinstance(indices[0], str):
        return _attribute(x, indices[0], exact=True)
    if is_recursive(x) and len(indices) == 1:
        return _of_list(x, indices[0])
    if is_recursive(x) or len(indices) not in (1, len(atomic(x).shape)):
        raise DataError("incorrect number of subscripts")
    found = atomic(x)
    if len(indices) == 2:
        axes = zip(indices, found.shape, found.labels, strict=True)
        return plain(taken(found.values, cells(found, tuple(single(*axis).places + 1 for axis in axes))[0]))
    chosen = single(indices[0], len(found), found.names)
    if chosen.size > len(found) or chosen.places[0] < 0:
        raise DataError(f"subscript out of bounds: there are {len(found)} elements")
    return plain(taken(found.values, chosen.places))


def _of_list(x: Any, index: Any) -> Any:
    steps = coded(atomic(index, "index").values)
    if len(steps) > 1:  # Each goes one level deeper.
        outer = _of_list(x, steps.take(np.arange(1)))
        if outer is None:
            raise DataError("subscript out of bounds: there is no such index at the first level")
        outer = coded(flat(outer)) if is_factor(outer) else outer
        return element(outer, steps.take(np.arange(1, len(steps))))
    if not isinstance(x, Mapping | list | tuple | pd.DataFrame) and isinstance(steps, Text) and len(steps):
        return _attribute(x, steps.values[0], exact=True)
    items, names = items_of(x)
    chosen = single(steps, len(items), as_index(names))
    if chosen.added or chosen.places[0] < 0:
        return None
    if chosen.size > len(items):
        raise DataError(f"subscript out of bounds: there are {len(items)} elements")
    return items[chosen.places[0]]


@helper
def part(x: Any, name: str) -> Any:
    """R's `x$name`, where the name may be shortened.

    Examples:
        >>> R.print(R.part({"alpha": 1, "beta": 2}, "al"))
        [1] 1
    """
    x = from_other_library(x)
    if x is None:
        return None
    if form(x) == "frame":
        place = partly_matched(name, [str(label) for label in x.columns])
        is_absent = place < 0 or (groups_of(x) is not None and name not in x.columns)  # A tibble wants the full name.
        return None if is_absent else column_of(x, place)
    if form(x) == "atomic":
        raise DataError(f"$ operator is invalid for atomic vectors: use at(x, {name!r})")
    if isinstance(x, Mapping | list | tuple):
        items, names = items_of(x)
        return None if (place := partly_matched(name, names or [])) < 0 else items[place]
    return _attribute(x, name, exact=False)


def _attribute(x: Any, name: str, exact: bool) -> Any:
    """Never None for want of a part: R's result may have one that rstep's lacks."""
    spelled = name.replace(".", "_") + "_" * iskeyword(name)
    parts: Names = [full for full in dir(x) if full[0] != "_" and not isfunction(getattr(type(x), full, None))]
    place = parts.index(spelled) if spelled in parts else -1 if exact else partly_matched(name.replace(".", "_"), parts)
    if place < 0:
        hint = did_you_mean(spelled, map(str, parts))
        raise DataError(f"this {type(x).__name__} has no single part called {name!r}.{hint}")
    found = getattr(x, str(parts[place]))
    if parts[place] == "call" and isinstance(found, str):
        return CallText(found)
    return np.int64(found) if type(found) is int else untupled(found)  # A count is an integer in R.


@helper
def each(x: Any) -> Iterator[Any]:
    """The values that R's `for` goes through: a list's elements, a frame's columns, a factor's labels.

    Examples:
        >>> list(R.each(R.factor(["b", "a"])))
        ['b', 'a']
    """
    if is_recursive(x):
        return iter(items_of(x)[0])
    values = uncoded(atomic(x).values)
    values = replace(values, clock=None) if isinstance(values, Numbers) else values
    return (plain(values.take(np.array([place]))) for place in range(len(values)))
