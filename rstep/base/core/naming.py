"""Reading and setting names and dimensions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.base.core.containers import column_names, form, items_of, names_of, r_list, strings_in
from rstep.base.core.frames import cut_from
from rstep.base.core.labels import Names, as_index, labels, made_unique, row_index
from rstep.base.core.shapes import NCOL, NROW
from rstep.base.core.special_matrices import MatrixOfLists, cells_at
from rstep.base.core.vectors import plain
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import MatrixTitle, NoTitle, rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.shortcuts import text_names
from rstep.vectors.tibbles import marked, renamed_groups
from rstep.vectors.values import numbers, text


def _text(found: Names | None) -> Any:
    return None if found is None else plain(text(found))


def _axes(x: Any) -> tuple[pd.Index | None, ...]:
    """Return the labels of each dimension. A plain vector has no dimensions."""
    x = from_other_library(x)
    if form(x) == "frame":
        return rows_of(x), as_index(column_names(x))
    if form(x) != "atomic":
        return _axes(x.places()) if isinstance(x, MatrixOfLists) else ()
    found = Outline(x)
    return found.labels if found.is_table or len(found.shape) == 2 else ()


@r_function(gives="unnamed text")
def names(x: Any) -> Any:
    """The names of a vector's or list's elements or of a frame's columns, or None.

    Examples:
        >>> R.print(R.names(R.c(a=1, b=2)))
        [1] "a" "b"
    """
    if hasattr(type(x), "r_names") and (own := x.r_names()):
        return _text(own)
    if (direct := text_names(x)) is not None:
        return direct
    if form(x) in ("object", "function"):
        raise DataError(f"a {type(x).__name__} has other parts than R's has: see dir(x)")
    return _text(names_of(x))


def _names_along(name: str, axis: int, *docs: str) -> Callable[[Any], Any]:
    def function(x: Any, do_NULL: bool = True, prefix: str = ("row", "col")[axis]) -> Any:
        found = labels(axes[axis]) if len(axes := _axes(x)) > axis else None
        if found is None and not flag("do_NULL", do_NULL):
            found = [f"{prefix}{number + 1}" for number in range((NROW, NCOL)[axis](x))]
        return _text(found)

    return r_function(gives="unnamed text")(named_as(function, name, *docs))


rownames = _names_along("rownames", 0, "The names of the rows, or None.", "mtcars.head(1)", '"Mazda RX4"')
row_names = _names_along("row_names", 0, "As `rownames`. It is R's `row.names`.", "mtcars.head(1)", '"Mazda RX4"')
colnames = _names_along("colnames", 1, "The names of the columns, or None.", 'mtcars[["mpg", "wt"]]', '"mpg" "wt"')


@r_function()
def dimnames(x: Any) -> Any:
    """A list of each dimension's names, or None.

    Examples:
        >>> R.print(R.dimnames(mtcars[["mpg", "wt"]])[1])
        [1] "mpg" "wt"
    """
    axes = _axes(x)
    if all(axis is None for axis in axes):
        return None
    titles = _titles(atomic(x)) if form(x) == "atomic" else None
    return r_list([_text(labels(axis)) for axis in axes], titles)


def _padded(given: Any, count: int) -> Names | None:
    """Return the given names, filled up with NA to `count`."""
    if given is None:
        return None
    if len(found := strings_in(given)) > count:
        raise DataError(f"'names' attribute [{len(found)}] must be the same length as the vector [{count}]")
    return found + [None] * (count - len(found))


@r_function("setNames", "names<-")
def set_names(object: Any, nm: Any) -> Any:
    """R's `setNames` and `names(object) <- nm`.

    Examples:
        >>> R.print(R.set_names([1, 2], ["a", "b"]))
        a b
        1 2
    """
    x = from_other_library(object)
    if x is None and nm is not None:
        raise DataError("attempt to set an attribute on NULL")
    if form(x) == "frame":
        if nm is None:
            raise DataError("a data frame must have column names: use as_matrix first")
        renamed = cut_from(x, _padded(nm, x.shape[1]) or [], rows_of(x))
        return marked(renamed, renamed_groups(x, renamed.columns))
    if form(x) == "list":
        items = items_of(x)[0]
        return r_list(items, _padded(nm, len(items)))
    found = atomic(x)
    if x is None or (len(found.shape) == 2 and nm is None):
        return x
    if len(found.shape) > 1:
        raise DataError("a matrix cannot have a name for each element: use set_colnames, or as_vector first")
    index = as_index(_padded(nm, len(found)))
    return Atomic(found.values, found.shape, (index,), found.is_table and index is not None).to_python()


def _labelled(x: Atomic, axis: int, value: Any) -> Atomic:
    """Return a matrix or table with new labels along one axis."""
    if axis >= len(x.shape) or not (x.is_table or len(x.shape) == 2):
        raise DataError("attempt to set dimnames on an object with too few dimensions: use set_names")
    index = as_index(strings_in(value) or None)
    if index is not None and len(index) != x.shape[axis]:
        raise DataError(
            f"length of 'dimnames' [{axis + 1}] not equal to array extent: {len(index)} for {x.shape[axis]}"
        )
    if x.is_table:
        if index is None:
            raise DataError("a table must keep its labels: make a matrix of its values first")
        index = index.rename(getattr(x.labels[axis], "name", None))
    return replace(x, labels=(*x.labels[:axis], index, *x.labels[axis + 1 :]))


@r_function("colnames<-")
def set_colnames(x: Any, value: Any) -> Any:
    """R's `colnames(x) <- value`.

    Examples:
        >>> R.print(R.set_colnames(R.t([1, 2]), ["a", "b"]))
             a b
        [1,] 1 2
    """
    if isinstance(x, MatrixOfLists):
        return cells_at(set_colnames(x.places(), value), x.cells)
    return set_names(x, value) if form(x) == "frame" else _labelled(atomic(x), 1, value).to_python()


@r_function("rownames<-", "row.names<-")
def set_rownames(x: Any, value: Any) -> Any:
    """R's `rownames(x) <- value`.

    Examples:
        >>> R.print(R.set_rownames(R.t([1, 2]), "r"))
          [,1] [,2]
        r    1    2
    """
    if isinstance(x, MatrixOfLists):
        return cells_at(set_rownames(x.places(), value), x.cells)
    if form(x := from_other_library(x)) != "frame":
        return _labelled(atomic(x), 0, value).to_python()
    index = pd.RangeIndex(len(x)) if value is None else row_index(strings_in(value))
    if len(index) != len(x):
        raise DataError(f"invalid 'row.names' length: {len(index)} for {len(x)} rows")
    if not index.is_unique or index.hasnans:
        raise DataError("duplicate or missing 'row.names' are not allowed")
    return cut_from(x, list(x.columns), index)


@r_function("dimnames<-")
def set_dimnames(x: Any, value: Any) -> Any:
    """R's `dimnames(x) <- value`.

    Examples:
        >>> R.print(R.set_dimnames(R.t([1, 2]), [["r"], ["a", "b"]]))
          a b
        r 1 2
    """
    given, titles = items_of(value)
    if len(given) > len(_axes(x)):
        raise DataError(f"length of 'dimnames' [{len(given)}] must match that of 'dims' [{len(_axes(x))}]")
    for setter, own in zip((set_rownames, set_colnames)[: len(_axes(x))], [*given, None, None], strict=False):
        x = setter(x, own)
    for axis in range(2, len(_axes(x))):
        x = _labelled(atomic(x), axis, given[axis] if axis < len(given) else None).to_python()
    if form(x) == "atomic" and atomic(x).is_table:
        return _titled(atomic(x), titles, atomic(x).is_titled_matrix)
    if not (titles and any(titles)):
        return x
    if form(x) != "atomic" or any(axis is None for axis in atomic(x).labels):
        raise DataError("only a matrix with row and column names can have titles: leave the list of names unnamed")
    return _titled(atomic(x), titles, is_matrix=True)


def _titles(x: Atomic) -> list[str] | None:
    """Return the titles of a table's dimensions, or None if it has none."""
    names = [getattr(axis, "name", None) for axis in x.labels]
    return [str(name or "") for name in names] if x.is_table and not isinstance(names[0], NoTitle) else None


def _titled(x: Atomic, titles: Sequence[str | None] | None, is_matrix: bool) -> Any:
    """Return a table, or a matrix if `is_matrix`, with these titles for its dimensions."""
    names = [NoTitle()] * len(x.shape) if titles is None else map(MatrixTitle if is_matrix else str, titles)
    axes = tuple(pd.Index(labels(axis), dtype=object, name=name) for axis, name in zip(x.labels, names, strict=True))
    return replace(x, labels=axes, is_table=titles is not None or not is_matrix).to_python()


@r_function("dim<-")
def set_dim(x: Any, value: Any) -> Any:
    """R's `dim(x) <- value`.

    Examples:
        >>> R.print(R.set_dim([1, 2], [1, 2]))
             [,1] [,2]
        [1,]    1    2
    """
    if form(x) != "atomic":
        raise DataError("only a vector or matrix can be given dimensions")
    found = atomic(x)
    if value is None:
        return plain(found.values)
    shape = numbers(atomic(value).values).values
    if len(shape) != 2 or not np.all(shape >= 0) or np.prod(np.trunc(shape)) != len(found):
        raise DataError(f"dims do not match the length of object [{len(found)}]: give its rows and columns")
    return Atomic(found.values, tuple(map(int, shape)), (None, None)).to_python()


@r_function(rows="each")
def unname(obj: Any) -> Any:
    """The value without its names, or without its row and column names.

    Examples:
        >>> R.print(R.unname(R.c(a=1, b=2)))
        [1] 1 2
    """
    if form(obj) != "atomic":
        return set_names(obj, None)
    found = atomic(obj)
    if found.is_table:
        raise DataError("a table must keep its labels: use as_vector for its values")
    return replace(found, labels=(None,) * len(found.shape)).to_python()


@r_function(gives="array")
def as_table(x: Any) -> Any:
    """A matrix or vector as a table. Capital letters stand in for labels that it lacks. It is R's `as.table`.

    Examples:
        >>> R.print(R.as_table(R.c(a=1, b=2)))
        a b
        1 2
    """
    found = atomic(x)
    if found.is_table and not found.is_titled_matrix:
        return x
    if form(x) != "atomic" or any(
        axis is None and size > 26 for axis, size in zip(found.labels, found.shape, strict=True)
    ):
        raise DataError("as_table takes a vector or matrix, which needs names if it is longer than the alphabet")
    sides = zip(found.labels, found.shape, strict=True)
    axes = tuple(as_index(labels(axis) or ascii_uppercase[:size]) for axis, size in sides)
    return _titled(replace(found, labels=axes), _titles(found), is_matrix=False)


def untabled(x: Any) -> Any:
    """Return a table as a matrix or vector with the same labels and titles, as R's `unclass` does."""
    found = atomic(x)
    return _titled(found, _titles(found), is_matrix=True)


@r_function(gives="text")
def make_unique(names: Any, sep: str = ".") -> Any:
    """Names with a count after each repeat. It is R's `make.unique`.

    Examples:
        >>> R.print(R.make_unique(["a", "a"]))
        [1] "a"   "a.1"
    """
    return _text(made_unique(strings_in(names), sep))
