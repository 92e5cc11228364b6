"""Building matrices, and linear algebra."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_matrix, as_vector
from rstep.base.core.containers import form
from rstep.base.core.labels import labels
from rstep.base.core.naming import set_dimnames
from rstep.base.core.operators import operate
from rstep.base.core.shapes import is_factor, is_matrix
from rstep.base.core.special_matrices import MatrixOfLists, rearranged
from rstep.base.core.vectors import MAX_SEQUENCE, as_cells, cycled, one_count, plain, uncoded, with_na
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.shortcuts import product_with_vector
from rstep.vectors.values import Numbers, Vector, is_undefined, numbers


def transposed(x: Atomic) -> Atomic:
    if isinstance(x.values, Numbers):
        values: Vector = x.values.rearranged(lambda cells: cells.reshape(x.shape, order="F").ravel())
    else:
        values = x.values.take(np.arange(len(x)).reshape(x.shape, order="F").ravel())
    return Atomic(values, x.shape[::-1], x.labels[::-1], x.is_table)


@r_function(gives="array")
def matrix(data: Any = NA, nrow: Any = None, ncol: Any = None, byrow: bool = False, dimnames: Any = None) -> Any:
    """The values, recycled, in rows and columns.

    Examples:
        >>> R.print(R.matrix([1, 2, 3, 4], nrow=2))
             [,1] [,2]
        [1,]    1    3
        [2,]    2    4
    """
    if form(data) != "atomic":
        raise DataError("'data' must be a vector: use unlist for a list, or as_matrix for a frame")
    values = atomic(as_vector(data)).values
    count = len(values)
    width = None if ncol is None else one_count("ncol", ncol)
    height = -(-count // max(width or 1, 1)) if nrow is None else one_count("nrow", nrow)
    if width is None:
        width = 1 if nrow is None else -(-count // max(height, 1))
    if height * width > MAX_SEQUENCE or (count > 1 and not height * width):
        raise DataError(f"a matrix of {height} by {width} is too large, or has no room for the data")
    if count > 1 and height * width % count:
        warn(f"data length [{count}] does not fit a matrix of {height} by {width}", DataWarning)
    found = Atomic(cycled(values, height * width), (width, height) if byrow else (height, width), (None, None))
    result = (transposed(found) if byrow else found).to_python()
    return result if dimnames is None else set_dimnames(result, dimnames)


@r_function(gives="array")
def t(x: Any) -> Any:
    """The transpose. A vector becomes one row.

    Examples:
        >>> R.print(R.t([1, 2]))
             [,1] [,2]
        [1,]    1    2
    """
    if isinstance(x, MatrixOfLists):
        return x.transposed()
    if is_factor(x):
        raise DataError("a matrix cannot hold a factor: use as_character first")
    if isinstance(x, pd.Series) and x.index.nlevels > 2 and len(atomic(x).shape) > 2:
        raise DataError("argument is not a matrix: use aperm")
    return rearranged(transposed(atomic(x if is_matrix(x) else as_matrix(x))).to_python(), x)


@r_function(gives="array")
def diag(x: Any = 1, nrow: Any = None, ncol: Any = None, names: bool = True) -> Any:
    """A matrix's diagonal, a matrix with this diagonal, or the identity of this size.

    Examples:
        >>> R.print(R.diag(2))
             [,1] [,2]
        [1,]    1    0
        [2,]    0    1
    """
    found = atomic(x)
    if len(found.shape) == 2:
        if nrow is not None or ncol is not None or form(x) == "frame":
            raise DataError("diag takes a matrix without 'nrow' and 'ncol', and not a frame")
        count = min(found.shape)
        rows, columns = ((labels(axis) or [])[:count] for axis in found.labels)
        values = found.values.take(np.arange(count) * (found.shape[0] + 1))
        return plain(values, rows if names and rows and rows == columns else None)
    if len(found.shape) > 2:
        raise DataError("diag takes a matrix or a vector: take a slice of this table first")
    given = numbers(found.values)
    if len(given) == 1 and nrow is None and ncol is None:
        return np.eye(one_count("x", x))
    height = len(given) if nrow is None else one_count("nrow", nrow)
    cells = np.zeros((height, height if ncol is None else one_count("ncol", ncol)))
    np.fill_diagonal(cells, numbers(cycled(given, min(cells.shape))).values)
    return Atomic(Numbers(cells.ravel(order="F"), given.kind), cells.shape, (None, None)).to_python()


@r_function(gives="array")
def outer(X: Any, Y: Any, FUN: str | Callable[..., Any] = "*", *values: Any, **named: Any) -> Any:
    """A matrix of `FUN`, a function or an operator's name, for every pair of values.

    Examples:
        >>> R.print(R.outer([1, 2], [10, 20]))
             [,1] [,2]
        [1,]   10   20
        [2,]   20   40
    """
    a, b = atomic(X, "X"), atomic(Y, "Y")
    if len(a.shape) + len(b.shape) > 2:
        raise DataError("outer takes vectors: there are no arrays of more than two dimensions")
    if FUN == "*":
        a = a.holding(replace(numbers(a.values), kind="double"))
        if all(isinstance(v, Numbers) and v.is_bare and np.isfinite(v.values).all() for v in (a.values, b.values)):
            with np.errstate(over="ignore", under="ignore"):
                return _result(np.outer(as_cells(b), as_cells(a)).T, a.names, b.names)
    columns, rows = np.divmod(np.arange(len(a) * len(b)), max(len(a), 1))
    pairs = plain(a.values.take(rows), None), plain(b.values.take(columns), None)
    result = atomic(operate(FUN, *pairs) if isinstance(FUN, str) else FUN(*pairs, *values, **named))
    if len(result) != len(rows):
        raise DataError(f"dims [product {len(rows)}] do not match the length of object: 'FUN' must be elementwise")
    return Atomic(uncoded(result.values), (len(a), len(b)), (a.names, b.names)).to_python()


def _operand(x: Any) -> Atomic:
    if form(x) != "atomic":
        raise DataError("requires numeric matrix or vector arguments: use as_matrix for a frame")
    is_vector = isinstance(x, pd.Series) and x.dtype == float  # Its names are not needed.
    return Atomic.of(flat(x)) if is_vector else atomic(x)


def _shaped(x: Atomic, as_row: bool) -> Atomic:
    """Return a matrix as it is, and a vector as one row or one column."""
    return x if len(x.shape) == 2 else Atomic(x.values, (1, len(x)) if as_row else (len(x), 1), (None, None))


def _result(cells: np.ndarray, rows: pd.Index | None, columns: pd.Index | None) -> Any:
    return Atomic(Numbers(cells.ravel(order="F")), cells.shape, (rows, columns)).to_python()


def _product(a: Atomic, b: Atomic, is_crossed: bool = False) -> Any:
    """Multiply two matrices, of which the first is transposed if `is_crossed`."""
    left, right = as_cells(a).T if is_crossed else as_cells(a), as_cells(b)
    if left.shape[1] != len(right):
        raise DataError("non-conformable arguments: {} by {}, and {} by {}".format(*left.shape, *right.shape))
    with np.errstate(all="ignore"):
        cells = left @ right
    # BLAS may pass over a NaN that it multiplies by zero, so the operands are searched and not the product.
    if np.isnan(left).any() or (b is not a and np.isnan(right).any()):
        gaps = [(v.values.missing() & ~is_undefined(v.values)).reshape(v.shape, order="F") for v in (a, b)]
        cells = with_na(cells, np.logical_or.outer(gaps[0].any(axis=0 if is_crossed else 1), gaps[1].any(axis=0)))
    return _result(cells, a.labels[1 if is_crossed else 0], b.labels[1])


@r_function("%*%", rows="each", paired=("x",))
def matmul(x: Any, y: Any) -> Any:
    """R's `x %*% y`. A vector is a row or a column, whichever fits.

    Examples:
        >>> R.print(R.matmul([1, 2], [3, 4]))
             [,1]
        [1,]   11
    """
    if (direct := product_with_vector(x, y)) is not None:
        return direct
    a, b = _operand(x), _operand(y)
    a = _shaped(a, as_row=len(a) == b.shape[0] or len(b.shape) == 1)
    return _product(a, _shaped(b, as_row=len(b) != a.shape[1]))


@r_function(gives="numeric array")
def crossprod(x: Any, y: Any = None) -> Any:
    """R's `t(x) %*% y`, where `y` is `x` unless given.

    Examples:
        >>> R.print(R.crossprod([1, 2, 3]))
             [,1]
        [1,]   14
    """
    a = _shaped(_operand(x), as_row=False)
    b = a if y is None else _operand(y)
    return _product(a, _shaped(b, as_row=len(b) != a.shape[0]), is_crossed=True)


def _square(x: Any) -> Atomic:
    found = atomic(as_matrix(x))
    if found.shape[0] != found.shape[1]:
        raise DataError(f"the matrix must be square, not {found.shape[0]} by {found.shape[1]}")
    return found


@r_function(gives="numeric array")
def solve(a: Any, b: Any = None, tol: float = 2.0**-52) -> Any:
    """The solution of `a %*% x = b`, or the inverse of `a`.

    Examples:
        >>> R.print(R.solve(np.array([[2, 0], [0, 4]]), [2, 2]))
        [1] 1.0 0.5
    """
    left = _square(a)
    cells = as_cells(left)
    right = None if b is None else _operand(b)
    if right is not None and right.shape[0] != len(cells):
        raise DataError(f"'b' must have {len(cells)} rows, as 'a' has")
    if not np.isfinite(cells).all():
        raise DataError("'a' has missing or infinite values")
    if (reciprocal := 1 / np.linalg.cond(cells, 1)) < tol or not reciprocal:
        raise DataError(f"system is computationally singular: reciprocal condition number = {reciprocal:g}")
    if right is None:
        return _result(np.linalg.inv(cells), left.labels[1], left.labels[0])
    solution: np.ndarray = np.linalg.solve(cells, as_cells(right))
    if solution.ndim == 1:
        return plain(Numbers(solution), labels(left.labels[1]))
    return _result(solution, left.labels[1], right.labels[1])


@r_function(gives="number", reads_names=False)
def det(x: Any) -> Any:
    """The determinant.

    Examples:
        >>> R.print(R.det(np.array([[2, 1], [1, 3]])))
        [1] 5
    """
    with np.errstate(all="ignore"):
        return np.linalg.det(as_cells(_square(_operand(x).to_python())))


def _triangle(name: str, side: str, sign: int, printed: str) -> Callable[..., np.ndarray]:
    def function(x: Any, diag: bool = False) -> np.ndarray:
        rows, columns = sign * np.indices(atomic(as_matrix(x)).shape)
        return rows >= columns if diag else rows > columns

    summary = f"A logical matrix that is true {side} the diagonal."
    return r_function(gives="logical matrix")(named_as(function, name, summary, "R.diag(2)", printed))


upper_tri = _triangle("upper_tri", "above", -1, "      [,1]  [,2]\n[1,] FALSE  TRUE\n[2,] FALSE FALSE")
lower_tri = _triangle("lower_tri", "below", 1, "      [,1]  [,2]\n[1,] FALSE FALSE\n[2,]  TRUE FALSE")
