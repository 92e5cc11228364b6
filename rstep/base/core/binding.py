"""Putting columns side by side, and rows under one another. The arguments get their names as in `data_frame`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, is_recursive, items_of, names_of, strings_in
from rstep.base.core.data_frames import (
    Argument,
    arguments_of,
    as_data_frame,
    columns_from,
    in_order_met,
    made_frame,
    side_by_side,
)
from rstep.base.core.dots import Named
from rstep.base.core.frames import frame_of
from rstep.base.core.labels import Names, as_index, labels, made_unique, row_index
from rstep.base.core.matrices import transposed
from rstep.base.core.shapes import NROW, is_matrix, length
from rstep.base.core.special_matrices import MatrixOfLists, cells_at, rearranged
from rstep.base.core.vectors import coded, concatenated, cycled, integers, truths, uncoded
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.language.names import make_names, numbered_where_needed
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import is_automatic, rows_of
from rstep.vectors.tibbles import as_rows_of, groups_of, marked
from rstep.vectors.values import Factor, Numbers, Text, Vector, strings


def _matrix_of_columns(given: list[tuple[str, Atomic]], along: str) -> Atomic:
    """Bind vectors and matrices as columns. `along` is "rows" or "columns", for the messages."""
    heights = {part.shape[0] for _, part in given if len(part.shape) == 2}
    if len(heights) > 1:
        raise DataError(f"number of {along} of matrices must match: they have {sorted(heights)}")
    height = heights.pop() if heights else max(len(part) for _, part in given)
    parts: list[Vector] = []
    names: Names = []
    rows: list[pd.Index | None] = []
    is_named = False
    for name, part in given:
        if len(part.shape) == 2:
            parts.append(part.values)
            names += labels(part.labels[1]) or [""] * part.shape[1]
            is_named |= part.labels[1] is not None
            rows.append(part.labels[0])
        elif len(part) or not height:
            if len(part) and (height % len(part) or len(part) > height):
                warn(f"number of {along} of result is not a multiple of vector length", DataWarning)
            parts.append(cycled(part.values, height))
            names.append(name)
            is_named |= bool(name)
        else:
            parts.append(part.values)  # It adds nothing, but has a say in the type.
    rows += [part.names for _, part in given if len(part) == height]
    row_names = next((axis for axis in rows if axis is not None), None)
    values = concatenated([truths([]), *map(coded, parts)])
    return Atomic(values, (height, len(names)), (row_names, as_index(names if is_named else None)))


@r_function(rows="each")
def cbind(*values: Any, **named: Any) -> Any:
    """The arguments side by side: a frame if one of them is, and else a matrix.

    Examples:
        >>> R.print(R.cbind(x=[1, 2], y=0))
             x y
        [1,] 1 0
        [2,] 2 0
    """
    given = arguments_of(values, named)
    if frames := [argument.value for argument in given if form(argument.value) == "frame"]:
        return _beside_groups(given) if groups_of(frames[0]) else made_frame(side_by_side(given))
    if not given:
        return None
    if _has_lists(given):
        return _of_lists(cbind, given)
    bound = _matrix_of_columns([(name, atomic(value)) for name, value, _ in given], "rows")
    return rearranged(bound.to_python(), *(argument.value for argument in given))


def _has_lists(given: list[Argument]) -> bool:
    return any(form(x) == "list" or isinstance(x, MatrixOfLists) for _, x, _ in given)


def _of_lists(bind: Callable[..., Any], given: list[Argument]) -> Any:
    """Bind lists by binding the numbers of their cells, and then putting the cells in those places."""
    cells, numbered = list[Any](), []
    for name, x, _ in given:
        if isinstance(x, MatrixOfLists):
            items, places = x.cells, x.places(len(cells))
        else:
            items, names = items_of(x)
            shape, axes = (atomic(x).shape, atomic(x).labels) if is_matrix(x) else ((len(items),), (as_index(names),))
            places = Atomic(integers(len(cells) + np.arange(len(items))), shape, axes).to_python()
        numbered.append(Named(name, places) if name else places)
        cells += items
    return cells_at(bind(*numbered), cells)


def _beside_groups(given: list[Argument]) -> pd.DataFrame:
    """Bind columns beside a grouped frame. R then binds as dplyr does, which numbers any that lack a name."""
    names: list[str] = []
    for name, x, is_tag in given:
        own = columns_from(Argument("x", x, False)).names
        if form(x) == "atomic" and (*atomic(x).labels, None)[1] is None:
            own = [name if is_tag and len(own) == 1 else ""] * len(own)
        names += map(str, own)
    frame = made_frame(side_by_side(given)._replace(names=list(numbered_where_needed(names)), rows=None))
    return marked(frame, groups_of(given[0].value) or ())


@r_function()
def rbind(*values: Any, **named: Any) -> Any:
    """The arguments under one another: a frame if one of them is, and else a matrix.

    Examples:
        >>> R.print(R.rbind(a=[1, 2], b=[3, 4]))
          [,1] [,2]
        a    1    2
        b    3    4
    """
    given = arguments_of(values, named)
    if frames := [argument.value for argument in given if form(argument.value) == "frame"]:
        return as_rows_of(next((frame for frame in frames if len(frame)), frames[0]), _bound_rows(given))
    if _has_lists(given):
        return _of_lists(rbind, given)
    parts = [(name, atomic(x)) for name, x, _ in given]
    parts = [(name, transposed(part) if len(part.shape) == 2 else part) for name, part in parts]
    return transposed(_matrix_of_columns(parts, "columns")).to_python() if parts else None


def _names_from_values(rows: list[Argument]) -> Names | None:
    """Return the names that a lone vector gives to an empty frame's columns, or None if it gives none.

    R makes them of the vector's values, as those would be typed.
    """
    (name, row, is_tag), *others = rows
    values = atomic(row).values
    is_plain = not (isinstance(values, Factor) or values.missing().any() or getattr(values, "clock", None))
    if others or (is_tag and name) or not is_plain:
        return None
    as_typed = '"{}"'
    if isinstance(values, Numbers):
        as_typed = "{}L" if values.kind == "integer" else "{}"
    return made_unique(make_names([as_typed.format(word)])[0] for word in strings_in(values))


def _bound_rows(given: list[Argument]) -> pd.DataFrame:
    """Bind the rows of frames, lists, matrices and vectors into one frame."""
    frames = [argument.value for argument in given if form(argument.value) == "frame"]
    given = [argument for argument in given if length(argument.value) and NROW(argument.value)]
    if not given:
        return next((frame for frame in frames if frame.shape[1]), frames[0]).copy()
    given = [a._replace(value=as_data_frame(a.value)) if is_matrix(a.value) else a for a in given]
    first = next((a.value for a in given if form(a.value) == "frame"), given[0].value)
    names = names_of(first) if is_recursive(first) else _names_from_values(given)
    if not names:
        raise DataError("rows need a frame with rows, or a named list, to give the columns their names")
    pieces = [_row_values(argument.value, names) for argument in given]
    index = _bound_row_names(given, [len(piece[0]) for piece in pieces])
    of_frames = [piece for piece, argument in zip(pieces, given, strict=True) if form(argument.value) == "frame"]
    models = of_frames or [_row_values(first, names)]
    columns = [_continued([own[j] for own in models], [own[j] for own in pieces]) for j in range(len(names))]
    return frame_of(columns, names, index)


def _bound_row_names(given: list[Argument], heights: list[int]) -> pd.Index:
    """Return the row names of bound frames: a plain count, unless a frame or a tag brings names."""
    counted = pd.RangeIndex(sum(heights))
    if all(not (is_tag and name) and (form(x) != "frame" or is_automatic(rows_of(x))) for name, x, is_tag in given):
        return counted
    rows: Names = []
    for (name, x, is_tag), height in zip(given, heights, strict=True):
        own = (labels(rows_of(x)) or []) if form(x) == "frame" else [str(i + 1) for i in range(height)]
        if is_tag and name:
            own = [f"{name}.{label}" for label in own] if len(own) > 1 else [name]
        elif form(x) != "frame" or (_count_up(own) and _count_up(rows)):
            own = [str(len(rows) + i + 1) for i in range(len(own))]
        rows += own
    index = row_index(made_unique(rows, ""))
    return counted if index.equals(counted) else index


def _count_up(rows: Sequence[str | None]) -> bool:
    """Return whether the names are "1", "2" and so on."""
    return all(name == str(number) for number, name in enumerate(rows, 1))


def _row_values(x: Any, names: Names) -> list[Any]:
    """Return what a frame, list or vector adds to each column: a Vector, or else a Series of pandas' strings."""
    if not is_recursive(x):
        values = atomic(x).values
        if len(names) % len(values):
            warn("number of columns of result is not a multiple of vector length", DataWarning)
        return [values.take(np.array([j % len(values)])) for j in range(len(names))]
    items, own = items_of(x)
    if len(items) != len(names):
        raise DataError(f"numbers of columns of arguments do not match: {len(names)} and {len(items)}")
    if own is not None and own != names:
        if set(own) != set(names):
            raise DataError(f"names do not match previous names: {sorted(map(str, set(own) ^ set(names)))}")
        items = [items[own.index(name)] for name in names]
    parts = [item if _holds_strings(item) else atomic(item).values for item in items]
    if len(set(map(len, parts))) > 1:
        raise DataError("invalid list argument: all variables should have the same length")
    return parts


def _holds_strings(x: Any) -> bool:
    return isinstance(x, pd.Series) and isinstance(x.dtype, pd.StringDtype)


def _continued(models: list[Any], parts: list[Any]) -> Any:
    """Concatenate the parts of one column, in the type of the first of the `models`.

    The models are the parts that came from frames. Only their levels and text add to a factor's levels.
    """
    if all(isinstance(part, pd.Series) and part.dtype == parts[0].dtype for part in parts):
        return pd.concat(parts, ignore_index=True)
    models, parts = list(map(flat, models)), list(map(flat, parts))
    if not isinstance(like := models[0], Factor):
        return concatenated([like.take(np.arange(0)), *map(uncoded, parts)])
    factors = [in_order_met(part) if isinstance(part, Text) else part for part in models]
    levels = tuple(dict.fromkeys(level for part in factors if isinstance(part, Factor) for level in part.levels))
    written = [part if isinstance(part, Factor) else in_order_met(strings(part)) for part in parts]
    codes = np.concatenate([part.with_levels(levels).codes for part in written])
    if np.count_nonzero(codes < 0) > sum(np.count_nonzero(part.missing()) for part in written):
        warn("invalid factor level, NA generated: add the level first", DataWarning)
    return Factor(codes, levels, all(part.ordered for part in models if isinstance(part, Factor)))
