"""The sparse matrix of glmnet's coefficients, and the matrix of lists that `sapply` may give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.printing import layout
from rstep.printing.blocks import Block, Grid
from rstep.printing.reports import Reportable
from rstep.printing.results import DenseMatrix, SparseMatrix, UnnamedList
from rstep.printing.vector_cells import vector_cells
from rstep.storing import stored
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Numbers, Text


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


@stored
@dataclass(frozen=True, repr=False)
class MatrixOfLists(Reportable):
    """What `sapply` makes of equally long lists. It can be printed and transposed."""

    columns: list[list[Any]]
    row_names: Sequence[str] | None
    column_names: Sequence[str] | None

    def transposed(self) -> "MatrixOfLists":
        return MatrixOfLists(list(map(list, zip(*self.columns, strict=True))), self.column_names, self.row_names)

    def _blocks(self) -> list[Block]:
        rows = self.row_names or layout.numbered_rows(len(self.columns[0]))
        headers = self.column_names or layout.numbered_columns(len(self.columns))
        return [Grid(rows, headers, [list(map(_cell, column)) for column in self.columns], right=False)]


def _cell(item: Any) -> str:
    if item is None:
        return "NULL"
    values = atomic(item).values if form_of(item) == "atomic" else None
    if not (isinstance(values, Text) or (isinstance(values, Numbers) and not values.clock)):
        raise DataError("rstep prints a matrix of lists only if they hold numbers or text: use lapply")
    kind = values.kind.replace("double", "numeric") if isinstance(values, Numbers) else "character"
    return vector_cells(values, quote=True)[0] if len(values) == 1 else f"{kind},{len(values)}"
