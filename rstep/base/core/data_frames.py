"""Making a frame of vectors, matrices, lists and tables.

A keyword or `named` gives a vector the name that R would take from the script's text. A frame or matrix has names of
its own, which only `tagged` adds to.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, is_recursive, items_of, strings_in
from rstep.base.core.dots import Tagged, in_order
from rstep.base.core.frames import cut_from, frame_of
from rstep.base.core.indexing import element
from rstep.base.core.labels import Names, as_index, labels
from rstep.base.core.naming import set_rownames
from rstep.base.core.special_matrices import MatrixOfLists
from rstep.base.core.vectors import columns_of, cycled, uncoded
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.language.names import make_names
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import names_along, rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.tibbles import marked
from rstep.vectors.values import Factor, Text, Vector, as_factor, merged_factor, text


class Argument(NamedTuple):
    """A value to bind. `is_tag` says that its name also goes before the names of a frame's or matrix's parts."""

    name: str
    value: Any
    is_tag: bool


class Columns(NamedTuple):
    """What one argument adds to a frame."""

    columns: list[Any]
    names: Names
    height: int
    rows: pd.Index | None = None


def arguments_of(values: tuple[Any, ...], named: dict[str, Any]) -> list[Argument]:
    tags = [*(isinstance(value, Tagged) for value in values), *[True] * len(named)]
    pairs = zip(in_order(values, named), tags, strict=True)
    return [Argument(name or "", from_other_library(value), tag) for (name, value), tag in pairs if value is not None]


def in_order_met(values: Text) -> Factor:
    """Return text as a factor whose levels come in the order in which they first occur."""
    codes, found = pd.factorize(values.values)
    return merged_factor(codes, list(found))


def _grid(columns: list[Vector]) -> list[Vector]:
    """Return every combination of the columns' values, with the first varying fastest."""
    sizes = [len(column) for column in columns]
    places = np.indices(sizes).reshape(len(sizes), int(np.prod(sizes)), order="F")
    return [column.take(own) for column, own in zip(columns, places, strict=True)]


def _counts(table: Atomic, title: str = "Freq") -> Columns:
    """Return a table as a column for each dimension, and one of its counts."""
    axes = [in_order_met(text(labels(axis) or [])) for axis in table.labels]
    names = [str(getattr(axis, "name", "") or f"Var{number}") for number, axis in enumerate(table.labels, 1)]
    return Columns([*_grid(list(axes)), table.values], [*names, title], len(table))


def columns_from(argument: Argument) -> Columns:
    name, x, is_tag = argument
    if isinstance(x, MatrixOfLists):
        raise DataError("R would make columns that are lists, which rstep lacks: bind data frames, and not lists")
    if form(x) == "frame":
        columns, names = items_of(x)
        block = Columns(columns, names or [], len(x), names_along(x, 0))
    elif form(x) == "list":
        items, names = items_of(x)
        pairs = zip(names or [""] * len(items), items, strict=True)
        block = side_by_side([Argument(own or "", item, True) for own, item in pairs if item is not None])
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
        block = Columns(columns_of(found.whole), own, found.shape[0], found.labels[0])
    else:
        if not name and not (isinstance(x, pd.Series) and x.name is not None and found.names is None):
            raise DataError("a vector needs a name to be a column: give it as a keyword")
        column = x if isinstance(x, pd.Series | pd.Categorical) else found.whole.values
        rows = found.names if found.names is not None and found.names.is_unique else None
        return Columns([column], [name or str(x.name)], len(found), rows)
    if is_tag and name and len(block.names) > 1:
        return block._replace(names=[f"{name}.{own}" for own in block.names])
    return block


def _has_labels(rows: pd.Index) -> bool:
    return any(labels(rows[:1]) or []) or any(labels(rows) or [])


def side_by_side(arguments: list[Argument]) -> Columns:
    """Put the arguments' columns together, recycled to one height, with the first row names that fit it."""
    blocks = [columns_from(argument) for argument in arguments]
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
    return Columns(columns, [name for block in blocks for name in block.names], height, rows)


def made_frame(block: Columns, factors: bool = False) -> pd.DataFrame:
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
    block = side_by_side(arguments_of(values, named))
    if check_names:
        block = block._replace(names=list(make_names(name or "" for name in block.names)))
    frame = made_frame(block, stringsAsFactors)
    if row_names is ...:
        return frame
    if row_names is not None and len(atomic(row_names)) == 1 and len(frame) != 1 and block.columns:
        column = element(frame, row_names)
        return set_rownames(frame.drop(columns=column.name), column)
    return set_rownames(frame if block.columns else pd.DataFrame(index=range(len(strings_in(row_names)))), row_names)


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
        return made_frame(block._replace(columns=columns, names=list(make_names(map(str, block.names)))))
    block = side_by_side([Argument(nm if len(found.shape) < 2 else "x", x, False)])
    if len(found.shape) == 2 and found.labels[1] is None:
        block = block._replace(names=[f"V{j + 1}" for j in range(found.shape[1])])
    return made_frame(block, bool(stringsAsFactors))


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
    columns = _grid([in_order_met(v) if stringsAsFactors and isinstance(v, Text) else v for v in columns])
    titles = [name or f"Var{number}" for number, (name, _) in enumerate(given, 1)]
    return frame_of(columns, titles, pd.RangeIndex(len(columns[0]) if columns else 0))
