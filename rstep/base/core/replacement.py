"""R's `[<-`, `[[<-` and `$<-`. Each returns a changed copy."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import column_names, column_of, form, is_recursive, items_of, r_list
from rstep.base.core.frames import column_array, cut_from, frame_of, with_changes
from rstep.base.core.indexing import element
from rstep.base.core.labels import Names, as_index, labels, made_unique, row_index
from rstep.base.core.shapes import is_factor, is_matrix, is_numeric, length, typeof
from rstep.base.core.subscripts import Picked, as_indexed, cell_of, cells, crossing, in_vector, picked, single
from rstep.base.core.vectors import MAX_SEQUENCE, coded, concatenated, cycle, cycled, taken, uncoded
from rstep.base.registry import helper, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import Atomic, atomic, flat, with_nan_marked
from rstep.vectors.conversion import is_survival_times
from rstep.vectors.kinds import is_automatic, rows_of
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.shortcuts import lone_double
from rstep.vectors.survival_columns import SurvivalColumn
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, strings, widest

_NO_LISTS = "a column cannot hold a list or a frame: use unlist or cbind"


@r_function()
def replace(x: Any, index: Any, value: Any) -> Any:
    """R's `x[index] <- value`. A tuple is several indices, `...` is an empty one, and None deletes from a list.

    Examples:
        >>> R.print(R.replace([1, 2, 3], 2, 9))
        [1] 1 9 3
    """
    indices = (index or (...,)) if isinstance(index, tuple) else (index,)
    is_number = (number := lone_double(value)) is not None
    if is_number and type(x) is np.ndarray and x.dtype == float and x.size > 1 and (cell := cell_of(x, indices)):
        changed = with_nan_marked(x)  # A loop fills an array so, a cell at a time.
        changed[cell] = number
        return changed
    x = as_indexed(from_other_library(x), indices)
    if form(x) == "frame":
        return _in_frame(x, indices, value)
    if form(x) == "list" or is_recursive(value):
        if len(indices) > 1:
            raise DataError("incorrect number of subscripts: a list takes one, and a matrix cannot hold a list")
        items, names = items_of(x)
        chosen = picked(indices[0], len(items), names)
        if value is None:
            return _in_list(items, names, chosen, None)
        return _in_list(items, names, chosen, [value] if form(value) in ("object", "function") else _items(value))
    found, new = atomic(x), atomic(value, "value").values
    if value is None and not len(found):
        return x
    if not len(found) and not len(new) and (x is None or typeof(x) == typeof(value)):
        return x
    if len(indices) == 1:
        return _in_vector(found, in_vector(found, indices[0]), new)
    axes = crossing(found, indices)
    places = cells(found.shape, axes)
    if len(new) != 1 and any(np.any(axis < 0) for axis in axes):
        raise DataError("NAs are not allowed in subscripted assignments")
    if len(new) and len(places) % len(new):
        raise DataError(f"number of items to replace ({len(places)}) is not a multiple of replacement length")
    return _in_vector(found, Picked(places, len(found)), new)


def _items(value: Any) -> list[Any]:
    return items_of(value if is_recursive(value) else coded(atomic(value).values))[0]


def _targets(chosen: Picked, given: int) -> tuple[Positions, Positions]:
    """Return the places to write, and for each the place of its new value among the `given` ones."""
    places = chosen.places
    is_certain = not len(places) or places.min() >= 0
    if len(places) and not given:
        raise DataError("replacement has length zero")
    if given > 1 and not is_certain:
        raise DataError("NAs are not allowed in subscripted assignments")
    if chosen.size > MAX_SEQUENCE:
        raise DataError(f"a vector cannot grow past {MAX_SEQUENCE:,} values")
    if given and len(places) % given:
        warn("number of items to replace is not a multiple of replacement length", DataWarning)
    places = places if is_certain else places[places >= 0]
    return places, cycle(given, len(places))


def _grown_names(names: Names | None, count: int, chosen: Picked) -> Names | None:
    """Return the names after an assignment, which may have added elements."""
    if names is None and not chosen.added:
        return None
    return [*(names or [""] * count), *(chosen.added or [""] * (chosen.size - count))]


def _written(old: Vector, chosen: Picked, new: Vector) -> Vector:
    """Return the vector with the new values, recycled, in the chosen places. It grows to reach them."""
    if isinstance(old, Factor):
        given = as_factor(strings(new)).with_levels(old.levels)
        if np.any(given.missing() & ~new.missing()):
            warn("invalid factor level, NA generated: add the level first", DataWarning)
        new = Factor(given.codes, old.levels, old.ordered)
    places, sources = _targets(chosen, len(new))
    if isinstance(old, Numbers) and isinstance(new, Numbers) and old.is_bare and new.is_bare:
        values = np.concatenate([old.values, np.full(chosen.size - len(old), NA)])
        values[places] = new.values[sources]
        return Numbers(values, widest([old, new]))
    order = np.append(np.arange(len(old)), np.full(chosen.size - len(old), -1))
    order[places] = len(old) + sources
    return taken(concatenated([old, new]), order)


def _in_vector(x: Atomic, chosen: Picked, new: Vector) -> Any:
    values = _written(x.values, chosen, new)
    if chosen.size == len(x):
        return x.holding(values).to_python()
    return Atomic.of(values, as_index(_grown_names(labels(x.names), len(x), chosen))).to_python()


def _in_list(items: list[Any], names: Names | None, chosen: Picked, new: list[Any] | None) -> Any:
    """Return the list with the new items in the chosen places, or without those places if `new` is None."""
    names = _grown_names(names, len(items), chosen)
    if new is None:
        kept = np.setdiff1d(np.arange(chosen.size), chosen.places)
        padded = items + [None] * (chosen.size - len(items))
        return r_list([padded[i] for i in kept], None if names is None else [names[i] for i in kept])
    places, sources = _targets(chosen, len(new))
    items = items + [None] * (chosen.size - len(items))
    for place, source in zip(places.tolist(), sources.tolist(), strict=True):
        items[place] = new[source]
    return r_list(items, names)


@helper
def set_element(x: Any, index: Any, value: Any) -> Any:
    """R's `x[[index]] <- value` and `x$index <- value`. None deletes from a list or frame.

    Examples:
        >>> R.set_element({"a": 1}, "b", 2)
        {'a': 1, 'b': 2}
    """
    x = as_indexed(from_other_library(x), (index,))
    if hasattr(x, "with_coefficients") and isinstance(index, str) and index == "coefficients":
        return x.with_coefficients(value)
    if form(x) in ("object", "function"):
        raise DataError(f"the parts of a {type(x).__name__} cannot be changed: keep the value in a dict")
    if isinstance(index, tuple):
        if form(value) != "atomic" or len(atomic(value)) != 1 or any(len(atomic(each)) != 1 for each in index):
            raise DataError("[[ replaces one element with one value")
        return replace(x, index, value)
    if form(x) == "frame":
        chosen = single(index, x.shape[1], column_names(x))
        if is_recursive(value):
            raise DataError(_NO_LISTS)
        column = chosen.places + 1 if chosen.added is None else index
        return _in_frame(x, (column,), None if value is None else {"": value})
    if form(x) == "atomic":
        found = atomic(x)
        if form(value) in ("atomic", "NULL"):
            if len(new := atomic(value).values) != 1:
                raise DataError(f"[[ replaces one element, but the replacement has length {len(new)}")
            return _in_vector(found, _certain(single(index, len(found), found.names)), new)
        if is_recursive(value) and len(items_of(value)[0]) != 1:
            raise DataError("more elements supplied than there are to replace: start from a list")
    if x is None and value is None:
        return None
    if hasattr(x, "r_class"):  # A list keeps its class.
        return x.holding(set_element(dict(x), index, value))
    items, names = items_of(x)
    if len(steps := atomic(index).values) > 1:  # Each goes one level deeper.
        index, rest = steps.take(np.arange(1)), steps.take(np.arange(1, len(steps)))
        if (inner := element(x, index)) is None:
            raise DataError("no such index at the first level")
        value = set_element(inner, rest, value)
    chosen = _certain(single(index, len(items), names))
    if value is None and chosen.size > len(items):
        return r_list(items, names)
    return _in_list(items, names, chosen, None if value is None else [value])


@helper
def set_part(x: Any, name: str, value: Any) -> Any:
    """R's `x$name <- value`, which makes a list of a vector.

    Examples:
        >>> R.set_part({"a": 1}, "b", 2)
        {'a': 1, 'b': 2}
    """
    if form(x := as_indexed(x, (name,))) == "atomic":
        if len(atomic(x)):
            warn("Coercing LHS to a list", DataWarning)
        x = r_list(_items(x), labels(atomic(x).names))
    return set_element(x, name, value)


def _certain(chosen: Picked) -> Picked:
    """Return the chosen places, none of which may be NA."""
    if np.any(chosen.places < 0):
        raise DataError("missing values are not allowed as subscripts in this assignment")
    return chosen


def _in_frame(x: pd.DataFrame, indices: tuple[Any, ...], value: Any) -> pd.DataFrame:
    if len(indices) > 2:
        raise DataError("incorrect number of subscripts: a data frame takes one or two")
    if len(indices) == 1 and is_matrix(indices[0]):
        return _in_cells(x, atomic(indices[0]), atomic(value, "value").values)
    names, index = column_names(x), rows_of(x)
    every_row = len(indices) == 1 or indices[0] is ...
    across = _certain(picked(indices[-1], len(names), names))
    if indices[-1] is not ... and is_numeric(indices[-1]) and np.any(np.asarray(indices[-1]) == 0):
        raise DataError("attempt to select less than one element: there is no column 0")
    if value is None and every_row:
        kept = np.setdiff1d(np.arange(len(names)), across.places)
        return cut_from(x, [names[j] for j in kept], index, None, kept)
    fresh = [j for j in across.places if j >= len(names)]
    if len(set(across.places)) < len(across.places) or len(fresh) < across.size - len(names):
        raise DataError("the columns to replace must not repeat, nor leave holes after the existing columns")
    down = _certain(picked(... if every_row else indices[0], len(x), index))
    if not every_row and (not len(across.places) or is_factor(indices[0])):
        raise DataError("the cells to replace must be in one column at least, and a factor cannot pick their rows")
    if not len(across.places) or not (every_row or len(down.places) or fresh):
        return cut_from(x, names, index)
    if down.size > len(x):
        longer = [taken(flat(column), np.arange(down.size)) for column in items_of(x)[0]]
        x = frame_of(longer, names, _grown_rows(index, down), x)
    if not len(x) and every_row and any(length(item) for item in items_of(value)[0]):
        raise DataError("replacement has rows, data has 0")
    given, own = _by_column(value, len(down.places), len(across.places))
    suggested = {j: own[k % len(own)] if own else "" for k, j in enumerate(across.places)}
    added = across.added or [suggested[j] or f"V{j + 1}" for j in sorted(fresh)]
    changes = dict(zip(across.places.tolist(), given, strict=True))
    if not every_row:
        for j, new in changes.items():
            old = flat(column_of(x, j)) if j < len(names) else taken(flat(new), np.full(down.size, -1))
            changes[j] = _written(old, down, flat(new))
    return with_changes(x, changes, made_unique(names + added) if added else names)


def _grown_rows(index: pd.Index, down: Picked) -> pd.Index:
    if is_automatic(index) and not down.added:
        return pd.Index(np.arange(down.size))
    added = down.added or [str(number + 1) for number in range(len(index), down.size)]
    return row_index(made_unique([*(labels(index) or []), *added]))


def _by_column(value: Any, height: int, width: int) -> tuple[list[Any], Names | None]:
    """Divide a replacement among the columns. Return what each gets, and the names that it came with."""
    if is_recursive(value):
        items, names = items_of(value)
        if not items:
            raise DataError("replacement has length zero")
        if len(items) > width:
            warn(f"provided {len(items)} variables to replace {width} variables", DataWarning)
        return [_filling(items[j], height) for j in cycle(len(items), width)], names
    if width == 1:
        return [_filling(value, height)], None
    found = atomic(value, "value")
    if len(found.shape) == 1 and len(found) > height * width > 0:
        warn(f"only the first {height * width} of {len(found)} values are used", DataWarning)
    elif not len(found) or height * width % len(found) or (len(found.shape) == 2 and found.shape[0] != height):
        raise DataError(f"replacement has {len(found)} items, need {height} rows of {width}")
    values = cycled(uncoded(found.values), height * width)
    return [values.take(places) for places in np.split(np.arange(height * width), width)], None


def _filling(value: Any, height: int) -> Any:
    """Return a value as a column of this height, recycled if it divides it."""
    found = Outline(value)
    if found.shape[1:] not in ((), (1,)):
        raise DataError("a column cannot hold a matrix of several columns: use cbind")
    if len(found) == height:  # As it is, a column keeps its dtype and contrasts.
        is_column = isinstance(value, pd.Series | pd.Categorical) and len(found.shape) == 1
        return value if is_column else found.whole.values
    if len(found) != 1 and (not 0 < len(found) < height or height % len(found)):
        raise DataError(f"replacement has {len(found)} rows, data has {height}")
    return cycled(found.whole.values, height)


@helper
def as_column(value: Any, frame: pd.DataFrame) -> pd.Series:
    """Prepare a value for R's `frame$name <- value`. It is paired with the rows by position, and recycled.

    Examples:
        >>> mtcars["half"] = R.as_column([1, 2], mtcars)
        >>> R.print(mtcars["half"].head(4))
        [1] 1 2 1 2
    """
    if value is None:
        raise DataError("a column cannot be NULL here: drop it instead")
    if is_survival_times(value) and len(value) == len(frame) and "strata" not in value:
        return pd.Series(SurvivalColumn(np.array(value, float), value.columns), frame.index.view(), name="column")
    if form(value) == "list" and len((items := items_of(value))[0]) == len(frame):
        return pd.Series(ListColumn(*items), frame.index.view(), name="column")
    if is_recursive(value):
        raise DataError(_NO_LISTS)
    if not len(frame) and length(value):
        raise DataError("replacement has rows, data has 0")
    return pd.Series(column_array(_filling(value, len(frame))), frame.index.view(), name="column", copy=True)


def _in_cells(x: pd.DataFrame, index: Atomic, new: Vector) -> pd.DataFrame:
    """Replace the cells that a logical matrix picks, as in d[is.na(d)] <- 0. Other columns keep their types."""
    if getattr(index.values, "kind", None) != "logical" or index.shape != x.shape:
        raise DataError("unsupported matrix index in replacement: give logicals in the shape of the frame")
    places = picked(index.values, x.size).places
    places = places[places >= 0]
    if len(places) and (not len(new) or len(places) % len(new)):
        raise DataError(f"'value' is the wrong length: {len(new)} for {len(places)} cells")
    new, changes = cycled(new, len(places)), {}
    columns, rows = np.divmod(places, max(len(x), 1))
    for j in np.unique(columns).tolist():
        here = np.flatnonzero(columns == j)
        changes[j] = _written(flat(column_of(x, j)), Picked(rows[here], len(x)), new.take(here))
    return with_changes(x, changes, column_names(x))


@r_function("diag<-")
def set_diag(x: Any, value: Any) -> Any:
    """R's `diag(x) <- value`.

    Examples:
        >>> R.print(R.set_diag(np.eye(2), 5))
             [,1] [,2]
        [1,]    5    0
        [2,]    0    5
    """
    if len(shape := atomic(x).shape) != 2 or form(x) == "frame":
        raise DataError("only matrix diagonals can be replaced")
    if len(atomic(value)) not in (1, min(shape)):
        raise DataError(f"replacement diagonal has wrong length: give 1 value or {min(shape)}")
    return replace(x, np.arange(min(shape)) * (shape[0] + 1) + 1, value)
