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
    column_names,
    column_of,
    form,
    is_recursive,
    items_of,
    r_list,
    strings_in,
    untupled,
)
from rstep.base.core.frames import cut_from, frame_of, headed
from rstep.base.core.labels import Names, as_index, labels, made_unique
from rstep.base.core.language import CallText, Language, parts_of
from rstep.base.core.shapes import is_factor, is_matrix
from rstep.base.core.special_matrices import MatrixOfLists, cells_at, rearranged
from rstep.base.core.subscripts import (
    as_indexed,
    cell_of,
    cells,
    crossing,
    in_vector,
    is_position,
    is_text,
    partly_matched,
    picked,
    places_along,
    single,
)
from rstep.base.core.vectors import are_inside, coded, elements, plain, taken, uncoded
from rstep.base.registry import helper, r_function
from rstep.errors import DataError, did_you_mean
from rstep.numerics.arrays import Positions
from rstep.printing.results import HeadedTable, PlainMatrix, UnnamedList
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.conversion import is_survival_times
from rstep.vectors.kinds import kind_of, rows_of, spelled_out
from rstep.vectors.labels import numbered_rows
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.pandas_storage import labels_taken, stored_values
from rstep.vectors.resample import Resample
from rstep.vectors.shortcuts import picked_directly
from rstep.vectors.survival_columns import is_survival_column
from rstep.vectors.tibbles import as_rows_of, groups_of
from rstep.vectors.values import Factor, Numbers, Text


@r_function("[")
def at(x: Any, *indices: Any, drop: bool | None = None) -> Any:
    """R's `x[i]` and `x[i, j]`. `...` stands for an index that is left empty.

    Examples:
        >>> R.print(R.at([10, 20, 30], -1))
        [1] 20 30
    """
    if (number := _lone_number(x, indices)) is not None and drop is None:
        return number
    if is_survival_times(x) and indices:
        return _of_survival_times(x, indices, drop)
    if drop is None and (direct := picked_directly(x, indices)) is not None:
        return rearranged(direct, x)
    if isinstance(x, Language):
        raise DataError("rstep does not index a formula or a call: use as_character or all_vars")
    x = as_indexed(from_other_library(x), indices)
    if x is None or not indices or (len(indices) == 1 and indices[0] is ...):
        return x
    if isinstance(x, MatrixOfLists):
        return cells_at(at(x.places(), *indices, drop=drop), x.cells)
    if (kind := form(x)) == "frame":
        return _of_frame(x, indices, drop)
    if kind == "object" and len(indices) == 1 and isinstance(wanted := atomic(indices[0]).values, Text):
        return r_list([_attribute(x, name, exact=True) for name in wanted.values], wanted.values)
    if kind == "list":
        if len(indices) > 1:
            raise DataError("incorrect number of dimensions: a list takes one index")
        items, names = items_of(x)
        places = picked(indices[0], len(items), names).places
        return r_list(_listed_at(items, places), None if names is None else _listed_at(names, places))
    found = Outline(x)
    if len(indices) > 1:
        return rearranged(_of_matrix(found, indices, drop is None or bool(drop)).to_python(), x)
    places = in_vector(found, indices[0]).places
    values = found.take(places) if are_inside(places, len(found)) else taken(found.whole.values, places)
    if drop and isinstance(values, Factor):
        values = values.with_levels(values.used_levels())
    is_table = found.is_table and len(found.shape) == 1 and (len(places) > 1 or drop is False)
    return Atomic(values, (len(places),), (_labels_at(found.names, places),), is_table).to_python()


def _of_survival_times(x: Any, indices: tuple[Any, ...], drop: bool | None) -> Any:
    """Return whole rows as survival times, and any other part as that of a matrix without row names."""
    matrix = PlainMatrix(x.to_numpy(), columns=x.columns)
    if len(indices) == 1 or (len(indices) == 2 and indices[1] is ...):
        return x.with_rows(np.array(at(matrix, indices[0], ..., drop=False)))
    return at(matrix, *indices, drop=drop)


def _lone_number(x: Any, indices: tuple[Any, ...]) -> Any:
    """Return the double at one position of an array or column, as loops ask for it, or else None.

    A NaN gives None too, and so is left to the general rule.
    """
    array = stored_values(x) if type(x) is pd.Series else x
    if type(array) is not np.ndarray or array.dtype != float or (cell := cell_of(array, indices)) is None:
        return None
    return number if (number := array[cell]) == number and (array is x or kind_of(x) == "column") else None


def _listed_at(items: list[Any], places: Positions) -> list[Any]:
    """Return the items at these places, with None for a place outside the list."""
    return [items[place] if 0 <= place < len(items) else None for place in places.tolist()]


def _labels_at(index: pd.Index | None, places: Positions) -> pd.Index | None:
    if index is None:
        return None
    if are_inside(places, len(index)):
        return labels_taken(index, places)
    return pd.Index(_listed_at(labels(index) or [], places), object, name=index.name)


def _of_matrix(x: Outline, indices: tuple[Any, ...], drop: bool) -> Atomic:
    axes = crossing(x, indices)
    is_inside = len(axes) == 2 and all(map(are_inside, axes, x.shape))
    values = x.crossed(*axes) if is_inside else taken(x.whole.values, cells(x.shape, axes))
    shape = tuple(map(len, axes))
    sides = zip(x.labels, axes, indices, strict=True)
    names = [index if given is ... else _labels_at(index, axis) for index, axis, given in sides]
    names = [index if size else None for index, size in zip(names, shape, strict=True)]
    if not drop or 1 not in shape:
        return Atomic(values, shape, tuple(names), x.is_table and all(shape))
    if len(left := [axis for axis, size in enumerate(shape) if size != 1]) > 1:
        return Atomic(values, tuple(shape[i] for i in left), tuple(names[i] for i in left), x.is_table and all(shape))
    if not left:  # It has a name only if there is no doubt which.
        present = [index for index in names if index is not None]
        return Atomic.of(values, as_index(labels(present[0])) if len(present) == 1 else None)
    kept = names[left[0]]
    return Atomic.of(values, kept if kept is None or kept.name is None else as_index(labels(kept)))


def _of_frame(x: pd.DataFrame, indices: tuple[Any, ...], drop: bool | None) -> Any:
    if len(indices) > 2:
        raise DataError("incorrect number of dimensions: a data frame takes one index or two")
    if len(indices) == 1 and is_matrix(indices[0]):
        return at(as_matrix(x), indices[0])
    names, index, places = column_names(x), rows_of(x), None
    if indices[-1] is not ...:
        places = places_along(indices[-1], len(names), names, "undefined columns selected")
        if not are_inside(places, len(names)):
            raise DataError("undefined columns selected: the index has missing values")
        names = _listed_at(names, places)
    rows = _rows(indices[0], index) if len(indices) == 2 and indices[0] is not ... else None
    is_tibble = groups_of(x) is not None
    is_dropped = len(indices) == 2 and (not is_tibble if drop is None else drop)
    if is_dropped and len(names) == 1 and rows is not None:
        return _cells_of(column_of(x, 0 if places is None else places[0]), rows)
    unique = names if places is None else made_unique(names)
    if rows is None:
        result = cut_from(x, unique, index, None, places)
    elif are_inside(rows, len(x)):
        result = cut_from(x, unique, pd.RangeIndex(len(rows)) if is_tibble else _row_labels(index, rows), rows, places)
    else:
        columns = [_with_gaps(column, rows) for column in items_of(cut_from(x, unique, index, None, places))[0]]
        result = as_rows_of(x, frame_of(columns, unique, _row_labels(index, rows), x))
    if is_dropped and len(names) == 1:
        return column_of(result, 0)
    if is_dropped and drop and len(result) == 1 and not is_tibble:
        return r_list([_cells_of(column, np.arange(1)) for column in items_of(result)[0]], names)
    if isinstance(x, HeadedTable):
        return headed(x, result, keeps_heading=len(indices) == 2 and indices[1] is ...)
    return result


def _with_gaps(column: pd.Series, rows: Positions) -> Any:
    """Return these cells of a column, with NA for each row that it does not have."""
    if is_survival_column(column):
        return column.array.take(np.where((rows >= 0) & (rows < len(column)), rows, -1), allow_fill=True)
    return taken(flat(column), rows)


def _cells_of(column: pd.Series, rows: Positions) -> Any:
    found = Outline(column)
    if not are_inside(rows, len(column)):
        return plain(taken(flat(column), rows))
    return plain(found.take(rows)) if len(found.shape) == 1 else atomic(column.iloc[rows]).to_python()


def _rows(index: Any, rows: pd.Index) -> Positions:
    """Return the places of the rows that an index picks from a frame. A row's name may be shortened."""
    if is_text(index):
        wanted, names = strings_in(index), labels(rows) or []
        places = picked(index, len(rows), names).places
        for i in np.flatnonzero(places >= len(rows)):
            places[i] = partly_matched(wanted[i], names)
        return places
    return picked(index, len(rows)).places


def _row_labels(index: pd.Index, rows: Positions) -> pd.Index:
    """Return the names of the picked rows, made unique."""
    chosen = _labels_at(index, rows)
    assert chosen is not None
    if chosen.name is None and chosen.dtype == np.int64:
        return numbered_rows(chosen)
    if not are_inside(rows, len(index)) or not chosen.is_unique:
        return as_index(made_unique(labels(chosen) or []))
    return spelled_out(chosen)  # To R these are no longer automatic, and so they become a matrix's row names.


@r_function("[[")
def element(x: Any, *indices: Any) -> Any:
    """R's `x[[i]]` and `x[[i, j]]`: one element, without its name.

    Examples:
        >>> R.print(R.element(R.c(a=1, b=2), "b"))
        [1] 2
    """
    if (number := _lone_number(x, indices)) is not None:
        return number
    x = x.formula if form(x) == "object" and hasattr(x, "term_labels") else x  # Terms are a formula to R.
    x = UnnamedList(parts_of(x)) if isinstance(x, Language) else as_indexed(from_other_library(x), indices)
    if x is None:
        return None
    if form(x) == "frame" and len(indices) == 2:
        row = _rows(indices[0], rows_of(x)) + 1 if isinstance(indices[0], str) else indices[0]
        return element(element(x, indices[1]), row)
    if form(x) in ("object", "function") and len(indices) == 1 and isinstance(indices[0], str):
        return _attribute(x, indices[0], exact=True)
    if isinstance(x, MatrixOfLists):
        return x.cells[element(x.places(), *indices)]
    if is_recursive(x) and len(indices) == 1:
        return _of_list(x, indices[0])
    if is_recursive(x) or len(indices) not in (1, len((found := Outline(x)).shape)):
        raise DataError("incorrect number of subscripts")
    if len(indices) > 1:
        numbers = tuple(single(*axis).places + 1 for axis in zip(indices, found.shape, found.labels, strict=True))
        return plain(_of_matrix(found, numbers, drop=False).values)
    chosen = single(indices[0], len(found), found.names)
    if chosen.size > len(found) or chosen.places[0] < 0:
        raise DataError(f"subscript out of bounds: there are {len(found)} elements")
    return plain(found.take(chosen.places))


def _of_list(x: Any, index: Any) -> Any:
    if isinstance(x, list) and is_position(index) and index <= len(x):
        return x[index - 1]
    steps = coded(atomic(index, "index").values)
    if len(steps) > 1:  # Each goes one level deeper.
        outer = _of_list(x, steps.take(np.arange(1)))
        if outer is None:
            raise DataError("subscript out of bounds: there is no such index at the first level")
        outer = coded(flat(outer)) if is_factor(outer) else outer
        return element(outer, steps.take(np.arange(1, len(steps))))
    if not isinstance(x, Mapping | list | tuple | pd.DataFrame) and isinstance(steps, Text) and len(steps):
        return _attribute(x, steps.values[0], exact=True)
    items, names = (range(x.shape[1]), column_names(x)) if isinstance(x, pd.DataFrame) else items_of(x)
    chosen = single(steps, len(items), names)
    if chosen.added or chosen.places[0] < 0:
        return None
    if chosen.size > len(items):
        raise DataError(f"subscript out of bounds: there are {len(items)} elements")
    return column_of(x, chosen.places[0]) if isinstance(x, pd.DataFrame) else items[chosen.places[0]]


@helper
def part(x: Any, name: str) -> Any:
    """R's `x$name`, where the name may be shortened.

    Examples:
        >>> R.print(R.part({"alpha": 1, "beta": 2}, "al"))
        [1] 1
    """
    x = as_indexed(vars(x) if isinstance(x, Resample) else from_other_library(x), (name,))
    if x is None:
        return None
    if form(x) == "frame":
        place = partly_matched(name, column_names(x))
        is_absent = place < 0 or (groups_of(x) is not None and name not in x.columns)  # A tibble wants the full name.
        return None if is_absent else column_of(x, place)
    if form(x) == "atomic":
        raise DataError(f"$ operator is invalid for atomic vectors: use at(x, {name!r})")
    if isinstance(x, Mapping | list | tuple):
        items, names = items_of(x)
        return None if (place := partly_matched(name, names or [])) < 0 else items[place]
    return _attribute(x, name, exact=False)


def _attribute(x: Any, name: str, exact: bool) -> Any:
    """Return a result's part by its name in R.

    An absent part is an error and never NULL, since R's result may have one that rstep's lacks.
    """
    spelled = f"{name}_" if iskeyword(name) else name.replace(".", "_")
    parts: Names = [full for full in dir(x) if full[0] != "_" and not isfunction(getattr(type(x), full, None))]
    if spelled in parts:
        place = parts.index(spelled)
    elif exact:
        place = -1
    else:
        place = partly_matched(name.replace(".", "_"), parts)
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
    return iter(elements(values))
