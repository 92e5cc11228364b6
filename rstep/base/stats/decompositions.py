"""Eigenvalues, Cholesky's factor, leverages and the condition number."""

from typing import Any

import numpy as np
from scipy import linalg

from rstep.arguments import flag
from rstep.base.core.coercion import as_matrix
from rstep.base.core.vectors import as_cells
from rstep.base.registry import r_function
from rstep.errors import DataError, UnsupportedError
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.plain_values import plain_blocks
from rstep.printing.reports import Reportable
from rstep.storing import stored
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Numbers

_ASYMMETRY = 100 * np.finfo(float).eps


@stored
class EigenDecomposition(Reportable, dict[str, Any]):
    r_class = "eigen"

    def _blocks(self) -> list[Block]:
        return ["eigen() decomposition", *plain_blocks(dict(self))]


def _cells(x: Any, square: bool = True) -> Floats:
    cells = as_cells(atomic(as_matrix(x)))
    if square and cells.shape[0] != cells.shape[1]:
        raise DataError(f"'x' must be a square matrix, not {cells.shape[0]} by {cells.shape[1]}")
    if not (cells.size and np.isfinite(cells).all()):
        raise DataError("'x' is empty, or has infinite or missing values")
    return cells


@r_function(gives="list")
def eigen(x: Any, symmetric: bool | None = None, only_values: bool = False) -> dict[str, Any]:
    """The `values` and `vectors` of a symmetric matrix. As in R, a vector's sign is LAPACK's choice.

    Examples:
        >>> R.print(R.eigen(np.array([[2, 1], [1, 3]]))["values"])
        [1] 3.618034 1.381966
    """
    cells = _cells(x)
    if symmetric is None:
        symmetric = bool(np.abs(cells - cells.T).sum() <= _ASYMMETRY * np.abs(cells).sum())
    if not flag("symmetric", symmetric):
        raise DataError("eigen takes only a symmetric matrix here: use numpy.linalg.eig")
    values, vectors = linalg.eigh(cells, lower=True, driver="evr")
    if flag("only_values", only_values):
        return {"values": values[::-1], "vectors": None}
    return EigenDecomposition(values=values[::-1], vectors=vectors[:, ::-1])


@r_function(gives="numeric array")
def chol(x: Any) -> Any:
    """The upper triangular factor of a positive definite matrix.

    Examples:
        >>> R.print(R.chol(np.array([[4, 2], [2, 10]])))
             [,1] [,2]
        [1,]    2    1
        [2,]    0    3
    """
    try:
        factor = linalg.cholesky(_cells(x))
    except linalg.LinAlgError:
        raise DataError("the matrix is not positive definite") from None
    return atomic(as_matrix(x)).holding(Numbers(factor.ravel(order="F"))).to_python()


@r_function(gives="number", reads_names=False)
def kappa(z: Any, exact: bool = False) -> float:
    """The condition number of a matrix: its largest singular value over its smallest that is not zero.

    Examples:
        >>> R.print(R.kappa(np.diag([1, 4]), exact=True))
        [1] 4
    """
    if not flag("exact", exact):
        raise UnsupportedError("R's estimate of the condition number is not available: pass exact=True")
    values = linalg.svdvals(_cells(z, square=False))
    return values[0] / values[values > 0].min() if values.any() else np.inf


@r_function(gives="numeric array")
def cov2cor(V: Any) -> Any:
    """A matrix of covariances as one of correlations.

    Examples:
        >>> R.print(R.cov2cor(np.array([[4, 3], [3, 9]])))
             [,1] [,2]
        [1,]  1.0  0.5
        [2,]  0.5  1.0
    """
    cells = _cells(V)
    if not (cells.diagonal() > 0).all():
        raise DataError("the variances on the diagonal must be positive")
    scales = cells.diagonal() ** -0.5
    scaled = scales[:, None] * cells * scales
    np.fill_diagonal(scaled, 1)
    return atomic(as_matrix(V)).holding(Numbers(scaled.ravel(order="F"))).to_python()


@r_function(gives="numbers")
def hat(x: Any, intercept: bool = True) -> Any:
    """The leverage of each row of a design, to which a column of ones is added.

    Examples:
        >>> R.print(R.hat([1, 2, 4]))
        [1] 0.7142857 0.3571429 0.9285714
    """
    cells = _cells(x, square=False)
    cells = np.column_stack([np.ones(len(cells)), cells]) if flag("intercept", intercept) else cells
    cells = cells[:, cells.any(axis=0)]
    return np.sum(linalg.orth(cells / np.linalg.norm(cells, axis=0), rcond=1e-7) ** 2, axis=1)
