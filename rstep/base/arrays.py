"""Working along a matrix's dimensions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rstep.arguments import whole_number
from rstep.base.arithmetic import operate
from rstep.base.contents import cycled, form, integers
from rstep.base.indexing import at
from rstep.base.matrices import matrix
from rstep.base.shapes import dim, is_matrix
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import numbers


def array(data: Any = NA, dim: Any = None, dimnames: Any = None) -> Any:
    """An array of two dimensions, which is a matrix.

    Examples:
        >>> R.print(R.array(0, [1, 2]))
             [,1] [,2]
        [1,]    0    0
    """
    if len(extents := numbers(atomic(dim, "dim").values).values) != 2:
        raise DataError("an array must have two dimensions here: use a vector, or a list of matrices")
    return matrix(data, extents[0], extents[1], dimnames=dimnames)


def drop(x: Any) -> Any:
    """A matrix of one row or one column as a vector.

    Examples:
        >>> R.print(R.drop(R.matmul([1, 2], [3, 4])))
        [1] 11
    """
    return at(x, ..., ...) if is_matrix(x) else x


def _places(x: Any, axis: int) -> Any:
    if (shape := dim(x)) is None or len(atomic(shape)) != 2:
        raise DataError("a matrix-like object is required")
    return Atomic(integers(np.indices(shape)[axis].ravel(order="F") + 1), tuple(shape), (None, None)).to_python()


def row(x: Any) -> Any:
    """A matrix of each cell's row.

    Examples:
        >>> R.print(R.row(np.zeros((1, 2))))
             [,1] [,2]
        [1,]    1    1
    """
    return _places(x, 0)


def col(x: Any) -> Any:
    """A matrix of each cell's column.

    Examples:
        >>> R.print(R.col(np.zeros((1, 2))))
             [,1] [,2]
        [1,]    1    2
    """
    return _places(x, 1)


def sweep(x: Any, MARGIN: int, STATS: Any, FUN: str | Callable[[Any, Any], Any] = "-") -> Any:
    """Each row (`MARGIN` 1) or column (2) less its value in `STATS`, or combined with it by `FUN`.

    Examples:
        >>> R.print(R.sweep(np.array([[4, 9]]), 2, [2, 3], "/"))
             [,1] [,2]
        [1,]    2    3
    """
    axis = whole_number("MARGIN", MARGIN, 1, 2) - 1
    places, given = _places(x, axis), atomic(STATS, "STATS").values
    if form(STATS) != "atomic" or len(given) not in (1, places.shape[axis]):
        raise DataError(f"'STATS' must be a vector of 1 or {places.shape[axis]} values")
    cells = cycled(given, places.shape[axis]).take(places.ravel(order="F") - 1)
    spread = Atomic(cells, places.shape, (None, None)).to_python()
    return operate(FUN, x, spread) if isinstance(FUN, str) else FUN(x, spread)
