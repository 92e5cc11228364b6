"""A matrix's dimensions, and working along its rows or columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of, whole_number
from rstep.base.core.coercion import as_matrix
from rstep.base.core.containers import form, items_of, strings_in
from rstep.base.core.indexing import at
from rstep.base.core.matrices import matrix
from rstep.base.core.operators import operate
from rstep.base.core.shapes import dim
from rstep.base.core.vectors import as_cells, cycled, integers, plain
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError, UnsupportedError
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import MatrixTitle
from rstep.vectors.values import numbers


@r_function(gives="array")
def array(data: Any = NA, dim: Any = None, dimnames: Any = None) -> Any:
    """A matrix, or an array of more dimensions if `dimnames` is a dict that gives each a title and labels.

    Examples:
        >>> R.print(R.array(0, [1, 2]))
             [,1] [,2]
        [1,]    0    0
    """
    if len(extents := numbers(atomic(dim, "dim").values).values) == 2:
        return matrix(data, extents[0], extents[1], dimnames=dimnames)
    given, titles = items_of(dimnames)
    if len(extents) < 2 or not titles or [len(atomic(one)) for one in given] != list(extents):
        raise DataError("an array must have two dimensions here, or more with a title and labels for each")
    axes = (
        pd.Index(strings_in(one), object, name=MatrixTitle(title)) for one, title in zip(given, titles, strict=True)
    )
    values = cycled(atomic(data, "data").values, int(extents.prod()))
    return Atomic(values, tuple(map(int, extents)), tuple(axes), is_table=True).to_python()


@r_function()
def drop(x: Any) -> Any:
    """A matrix of one row or one column as a vector.

    Examples:
        >>> R.print(R.drop(R.matmul([1, 2], [3, 4])))
        [1] 11
    """
    count = len(atomic(x).shape) if form(x) == "atomic" else 0
    return at(x, *[...] * count) if count > 1 else x


def _places(name: str, axis: int, *docs: str) -> Callable[..., Any]:
    """Make `row` or `col`. The `docs` are the summary, example and print that `named_as` takes."""

    def function(x: Any) -> Any:
        if (shape := dim(x)) is None or len(atomic(shape)) != 2:
            raise DataError("a matrix-like object is required")
        return Atomic(integers(np.indices(shape)[axis].ravel(order="F") + 1), tuple(shape), (None, None)).to_python()

    return r_function(gives="numeric array")(named_as(function, name, *docs))


row = _places("row", 0, "A matrix of each cell's row.", "np.zeros((1, 2))", "     [,1] [,2]\n[1,]    1    1")
col = _places("col", 1, "A matrix of each cell's column.", "np.zeros((1, 2))", "     [,1] [,2]\n[1,]    1    2")


@r_function()
def sweep(x: Any, MARGIN: int, STATS: Any, FUN: str | Callable[[Any, Any], Any] = "-") -> Any:
    """Each row (`MARGIN` 1) or column (2) less its value in `STATS`, or combined with it by `FUN`.

    Examples:
        >>> R.print(R.sweep(np.array([[4, 9]]), 2, [2, 3], "/"))
             [,1] [,2]
        [1,]    2    3
    """
    axis = whole_number("MARGIN", MARGIN, 1, 2) - 1
    places, given = (col if axis else row)(x), atomic(STATS, "STATS").values
    if form(STATS) != "atomic" or len(given) not in (1, places.shape[axis]):
        raise DataError(f"'STATS' must be a vector of 1 or {places.shape[axis]} values")
    cells = cycled(given, places.shape[axis]).take(places.ravel(order="F") - 1)
    spread = Atomic(cells, places.shape, (None, None)).to_python()
    return operate(FUN, x, spread) if isinstance(FUN, str) else FUN(x, spread)


@r_function(gives="unnamed integers")
def max_col(m: Any, ties_method: str = "random") -> Any:
    """The column of each row's largest value. It is R's `max.col`. `ties_method` must be "first" or "last".

    Examples:
        >>> R.print(R.max_col(np.array([[1, 3, 3]]), "first"))
        [1] 2
    """
    if (method := one_of("ties_method", ties_method, ("random", "first", "last"))) == "random":
        raise UnsupportedError('R breaks near ties at random, which rstep cannot follow: pass ties_method="first"')
    cells = as_cells(atomic(as_matrix(m)))
    places = cells.argmax(axis=1) + 1 if method == "first" else cells.shape[1] - cells[:, ::-1].argmax(axis=1)
    return plain(integers(np.where(np.isnan(cells).any(axis=1), NA, places)))
