"""glmnet's coefficients are a sparse matrix, and stay one through some of R's functions."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.printing.results import DenseMatrix, SparseMatrix, UnnamedList


def rearranged(result: Any, *sources: Any) -> Any:
    """A matrix of the sources' cells, which is sparse if one of them is."""
    is_sparse = any(isinstance(source, SparseMatrix) for source in sources)
    return SparseMatrix(result) if is_sparse and isinstance(result, pd.DataFrame) else result


def recomputed(result: Any, source: Any) -> Any:
    """A function of each cell. It is sparse while the empty cells stay zero, and a new zero prints as a number."""
    if not (isinstance(source, SparseMatrix | DenseMatrix) and isinstance(result, pd.DataFrame)):
        return result
    if isinstance(source, DenseMatrix) or result.to_numpy()[~source.filled].any():
        return DenseMatrix(result)
    sparse = SparseMatrix(result)
    sparse.kept_zeros = source.filled
    return sparse


@r_function("@")
def slot(object: Any, name: str) -> Any:
    """R's `object@name` for a sparse matrix: "x" has its values, "i" their rows from 0, and "Dimnames" its names.

    Examples:
        >>> R.print(R.slot(coef(glmnet(mtcars[["wt", "qsec", "drat"]], mtcars["mpg"]), s=3), "i"))
        [1] 0 1
    """
    if not isinstance(object, SparseMatrix):
        raise DataError(f"only a sparse matrix has slots here, not a {type(object).__name__}")
    columns, rows = np.nonzero(object.filled.T)
    names = [np.array(axis, dtype="O") for axis in object.axes]
    slots = {"x": object.to_numpy()[rows, columns], "i": rows, "Dimnames": UnnamedList(names)}
    return slots[one_of("name", name, list(slots))]
