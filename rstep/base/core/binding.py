"""Putting columns side by side, and rows under one another.

A keyword or `named` gives a vector the name that R would take from the script's text. A frame or matrix has names of
its own, which only `tagged` adds to.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, is_recursive, items_of, names_of, words
from rstep.base.core.dots import Named, Tagged, in_order
from rstep.base.core.frames import cut_from, frame_of
from rstep.base.core.indexing import element
from rstep.base.core.labels import Names, as_index, labels, made_unique, row_index
from rstep.base.core.matrices import transposed
from rstep.base.core.naming import set_rownames
from rstep.base.core.shapes import NROW, is_matrix, length
from rstep.base.core.special_matrices import MatrixOfLists, cells_at, rearranged
from rstep.base.core.vectors import coded, columns_of, cycled, integers, joined, truths, uncoded
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.language.names import make_names, numbered_where_needed
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import is_automatic, names_along, rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.tibbles import as_rows_of, groups_of, marked
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, merged_factor, strings, text


class _Argument(NamedTuple):
    """A value to bind. `is_tag` says that its name also goes before the names of a frame's or matrix's parts."""

    name: str
    value: Any
    is_tag: bool


class _Block(NamedTuple):
    """What one argument adds to a frame."""

    columns: list[Any]
    names: Names
    height: int
    rows: pd.Index | None = None


def _arguments(values: tuple[Any, ...], named: dict[str, Any]) -> list[_Argument]:
    tags = [*(isinstance(value, Tagged) for value in values), *[True] * len(named)]
    pairs = zip(in_order(values, named), tags, strict=True)
    return [_Argument(name or "", from_other_library(value), tag) for (name, value), tag in pairs if value is not None]


def _in_order_met(values: Text) -> Factor:
    """Return text as a factor whose levels come in the order in which they first occur."""
    codes, found = pd.factorize(values.values)
    return merged_factor(codes, list(found))


def _grid(columns: list[Vector]) -> list[Vector]:
    """Return every combination of the columns' values, with the first varying fastest."""
    sizes = [len(column) for column in columns]
    places = np.indices(sizes).reshape(len(sizes), int(np.prod(sizes)), order="F")
    return [column.take(own) for column, own in zip(columns, places, strict=True)]


def _counts(table: Atomic, title: str = "Freq") -> _Block:
    """Return a table as a column for each dimension, and one of its counts."""
    axes = [_in_order_met(text(labels(axis) or [])) for axis in table.labels]
    names = [str(getattr(axis, "name", "") or f"Var{number}") for number, axis in enumerate(table.labels, 1)]
    return _Block([*_grid(list(axes)), table.values], [*names, title], len(table))


def _block(argument: _Argument) -> _Block:
    name, x, is_tag = argument
    if isinstance(x, MatrixOfLists):
        raise DataError("R would make columns that are lists, which rstep lacks: bind data frames, and not lists")
    if form(x) == "frame":
        columns, names = items_of(x)
        block = _Block(columns, names or [], len(x), names_along(x, 0))
    elif form(x) == "list":
        items, names = items_of(x)
        pairs = zip(names or [""] * len(items), items, strict=True)
        block = _side_by_side([_Argument(own or "", item, True) for own, item in pairs if item is not None])
    elif (found := Outline(x)).is_table and not found.whole.is_titled_matrix:
        block = _counts(found.whole)
    elif len(found.shape) == 2:
        numbers = [str(j + 1) for j in range(found.shape[1])]
        if found.labels[1] is None and len(numbers) == 1 and not name:
            raise DataError("a matrix of one column needs a name to be a column: give it as a keyword")
        if found.labels[1] is None and (is_tag or len(numbers) == 1) and name:
            own: Names = [name] if len(numbers) == 1 else list(numbers)
        else:
            own = labels(found.labels[1]) or list(numbers)
        own = [label or f"V{number}" for label, number in zip(own, numbers, strict=True)]
        block = _Block(columns_of(found.whole), own, found.shape[0], found.labels[0])
    else:
        if not name and not (isinstance(x, pd.Series) and x.name is not None and found.names is None):
            raise DataError("a vector needs a name to be a column: give it as a keyword")
        column = x if isinstance(x, pd.Series | pd.Categorical) else found.whole.values
        rows = found.names if found.names is not None and found.names.is_unique else None
        return _Block([column], [name or str(x.name)], len(found), rows)
    if is_tag and name and len(block.names) > 1:
        return block._replace(names=[f"{name}.{own}" for own in block.names])
    return block


def _has_labels(rows: pd.Index) -> bool:
    return any(labels(rows[:1]) or []) or any(labels(rows) or [])


def _side_by_side(arguments: list[_Argument]) -> _Block:
    """Put the arguments' columns together, recycled to one height, with the first row names that fit it."""
    blocks = [_block(argument) for argument in arguments]
    height = max((block.height for block in blocks), default=0)
    if any(block.height != height and (not block.height or height % block.height) for block in blocks):
        heights = ", ".join(dict.fromkeys(str(block.height) for block in blocks))
        raise DataError(f"arguments imply differing number of rows: {heights}")
    labelled = [block.rows for block in blocks if block.rows is not None and _has_labels(block.rows)]
    if labelled and len(labelled[0]) != height:
        warn("row names were found from a short variable and have been discarded", DataWarning)
    rows = next((index for index in labelled if len(index) == height), None)
    if rows is not None and (not rows.is_unique or rows.hasnans):
        if rows.hasnans:
            raise DataError("row names contain missing values: use unname first")
        rows = as_index(make_names(name or "" for name in labels(rows) or []))
    columns = [c if b.height == height else cycled(flat(c), height) for b in blocks for c in b.columns]
    return _Block(columns, [name for block in blocks for name in block.names], height, rows)


def _frame(block: _Block, factors: bool = False) -> pd.DataFrame:
    columns = [as_factor(flat(c)) if factors and isinstance(flat(c), Text) else c for c in block.columns]
    return frame_of(columns, block.names, pd.RangeIndex(block.height) if block.rows is None else block.rows)


@r_function(gives="frame")
def data_frame(
    *values: Any, row_names: Any = ..., check_names: bool = True, stringsAsFactors: bool = False, **named: Any
) -> pd.DataFrame:
    """A frame of these columns, which pair by position and are recycled. It is R's `data.frame`.

    Examples:
        >>> R.print(R.data_frame(x=[1, 2], g="a"))
          x g
        1 1 a
        2 2 a
    """
    block = _side_by_side(_arguments(values, named))
    if check_names:
        block = block._replace(names=list(make_names(name or "" for name in block.names)))
    frame = _frame(block, stringsAsFactors)
    if row_names is ...:
        return frame
    if row_names is not None and len(atomic(row_names)) == 1 and len(frame) != 1 and block.columns:
        column = element(frame, row_names)
        return set_rownames(frame.drop(columns=column.name), column)
    return set_rownames(frame if block.columns else pd.DataFrame(index=range(len(words(row_names)))), row_names)


@r_function(gives="frame")
def as_data_frame(
    x: Any, *, nm: str = "x", responseName: str = "Freq", stringsAsFactors: bool | None = None, check_names: bool = True
) -> pd.DataFrame:
    """A matrix or list as a frame, or a table as one row for each cell. It is R's `as.data.frame`.

    A vector gives one column, called `nm`.

    Examples:
        >>> R.print(R.as_data_frame(R.table(am=mtcars["am"])))
          am Freq
        1  0   19
        2  1   13
    """
    x = x.as_data_frame() if hasattr(type(x), "as_data_frame") else from_other_library(x)
    if form(x) == "frame":
        return marked(cut_from(x, list(x.columns), rows_of(x)), None)
    if form(x) != "atomic":
        return data_frame(x, stringsAsFactors=bool(stringsAsFactors), check_names=check_names)
    found = atomic(x)
    if found.is_table and not found.is_titled_matrix:
        block = _counts(found, responseName)
        columns = [uncoded(column) for column in block.columns] if stringsAsFactors is False else block.columns
        return _frame(block._replace(columns=columns, names=list(make_names(map(str, block.names)))))
    block = _side_by_side([_Argument(nm if len(found.shape) < 2 else "x", x, False)])
    if len(found.shape) == 2 and found.labels[1] is None:
        block = block._replace(names=[f"V{j + 1}" for j in range(found.shape[1])])
    return _frame(block, bool(stringsAsFactors))


@r_function(gives="frame")
def expand_grid(*values: Any, stringsAsFactors: bool = True, **named: Any) -> pd.DataFrame:
    """A frame of every combination, in which the first column varies fastest. It is R's `expand.grid`.

    Examples:
        >>> R.print(R.expand_grid(x=[1, 2], g="a"))
          x g
        1 1 a
        2 2 a
    """
    given = in_order(values, named)
    if len(given) == 1 and is_recursive(given[0][1]):
        items, names = items_of(given[0][1])
        given = list(zip(names or [None] * len(items), items, strict=True))
    columns = [atomic(value).values for _, value in given]
    columns = _grid([_in_order_met(v) if stringsAsFactors and isinstance(v, Text) else v for v in columns])
    titles = [name or f"Var{number}" for number, (name, _) in enumerate(given, 1)]
    return frame_of(columns, titles, pd.RangeIndex(len(columns[0]) if columns else 0))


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
    values = joined([truths([]), *map(coded, parts)])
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
    given = _arguments(values, named)
    if frames := [argument.value for argument in given if form(argument.value) == "frame"]:
        return _beside_groups(given) if groups_of(frames[0]) else _frame(_side_by_side(given))
    if not given:
        return None
    if _has_lists(given):
        return _of_lists(cbind, given)
    bound = _matrix_of_columns([(name, atomic(value)) for name, value, _ in given], "rows")
    return rearranged(bound.to_python(), *(argument.value for argument in given))


def _has_lists(given: list[_Argument]) -> bool:
    return any(form(x) == "list" or isinstance(x, MatrixOfLists) for _, x, _ in given)


def _of_lists(bind: Callable[..., Any], given: list[_Argument]) -> Any:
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


def _beside_groups(given: list[_Argument]) -> pd.DataFrame:
    """Bind columns beside a grouped frame. R then binds as dplyr does, which numbers any that lack a name."""
    names: list[str] = []
    for name, x, is_tag in given:
        own = _block(_Argument("x", x, False)).names
        if form(x) == "atomic" and (*atomic(x).labels, None)[1] is None:
            own = [name if is_tag and len(own) == 1 else ""] * len(own)
        names += map(str, own)
    frame = _frame(_side_by_side(given)._replace(names=list(numbered_where_needed(names)), rows=None))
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
    given = _arguments(values, named)
    if frames := [argument.value for argument in given if form(argument.value) == "frame"]:
        return as_rows_of(next((frame for frame in frames if len(frame)), frames[0]), _stacked(given))
    if _has_lists(given):
        return _of_lists(rbind, given)
    parts = [(name, atomic(x)) for name, x, _ in given]
    parts = [(name, transposed(part) if len(part.shape) == 2 else part) for name, part in parts]
    return transposed(_matrix_of_columns(parts, "columns")).to_python() if parts else None


def _names_from_values(rows: list[_Argument]) -> Names | None:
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
    return made_unique(make_names([as_typed.format(word)])[0] for word in words(values))


def _stacked(given: list[_Argument]) -> pd.DataFrame:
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
    index = _stacked_rows(given, [len(piece[0]) for piece in pieces])
    of_frames = [piece for piece, argument in zip(pieces, given, strict=True) if form(argument.value) == "frame"]
    models = of_frames or [_row_values(first, names)]
    columns = [_continued([own[j] for own in models], [own[j] for own in pieces]) for j in range(len(names))]
    return frame_of(columns, names, index)


def _stacked_rows(given: list[_Argument], heights: list[int]) -> pd.Index:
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
        return joined([like.take(np.arange(0)), *map(uncoded, parts)])
    factors = [_in_order_met(part) if isinstance(part, Text) else part for part in models]
    levels = tuple(dict.fromkeys(level for part in factors if isinstance(part, Factor) for level in part.levels))
    written = [part if isinstance(part, Factor) else _in_order_met(strings(part)) for part in parts]
    codes = np.concatenate([part.with_levels(levels).codes for part in written])
    if np.count_nonzero(codes < 0) > sum(np.count_nonzero(part.missing()) for part in written):
        warn("invalid factor level, NA generated: add the level first", DataWarning)
    return Factor(codes, levels, all(part.ordered for part in models if isinstance(part, Factor)))
