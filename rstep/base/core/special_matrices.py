"""The sparse matrix of glmnet's coefficients, and the matrix of lists that `sapply` may give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.base.core.containers import r_list
from rstep.base.core.labels import as_index, labels
from rstep.base.core.vectors import integers
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.printing import layout
from rstep.printing.blocks import Block, Grid
from rstep.printing.reports import Reportable
from rstep.printing.results import DenseMatrix, SparseMatrix, UnnamedList
from rstep.printing.vector_cells import vector_cells
from rstep.storing import stored
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Numbers, Text, numbers


def rearranged(result: Any, *sources: Any) -> Any:
    """Return a matrix that was made of the sources' cells, as a sparse one if any of them is."""
    is_sparse = any(isinstance(source, SparseMatrix) for source in sources)
    return SparseMatrix(result) if is_sparse and isinstance(result, pd.DataFrame) else result


def recomputed(result: Any, source: Any) -> Any:
    """Return a function's result for each cell in the class that R gives it.

    A sparse matrix stays so while its empty cells stay zero, and a new zero then prints as a number.
    """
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
    """What `sapply`, `rbind` and `cbind` make of lists. It can be printed, named, indexed and bound to others."""

    columns: list[list[Any]]
    row_names: Sequence[str] | None
    column_names: Sequence[str] | None

    @property
    def cells(self) -> list[Any]:
        return [item for column in self.columns for item in column]

    def places(self, first: int = 0) -> Any:
        """Return a matrix of its shape and names that numbers its cells, on which any rearrangement can be done."""
        shape = len(self.columns[0]), len(self.columns)
        axes = (None if names is None else as_index(list(names)) for names in (self.row_names, self.column_names))
        return Atomic(integers(first + np.arange(shape[0] * shape[1])), shape, tuple(axes)).to_python()

    def transposed(self) -> "MatrixOfLists":
        return MatrixOfLists(list(map(list, zip(*self.columns, strict=True))), self.column_names, self.row_names)

    def _blocks(self) -> list[Block]:
        rows = self.row_names or layout.numbered_rows(len(self.columns[0]))
        headers = self.column_names or layout.numbered_columns(len(self.columns))
        return [Grid(rows, headers, [list(map(_cell, column)) for column in self.columns], right=False)]


def cells_at(places: Any, cells: Sequence[Any]) -> Any:
    """Return the cells that a vector or matrix numbers, as a list or a matrix of lists with its names."""
    found = atomic(places)
    items = [cells[int(place)] if place == place else None for place in numbers(found.values).values]
    if len(found.shape) == 1:
        return r_list(items, labels(found.names))
    if not items:
        raise DataError("rstep has no matrix of lists without cells: use lapply")
    columns = [items[start : start + found.shape[0]] for start in range(0, len(items), found.shape[0])]
    rows, names = (None if axis is None else [name or "" for name in labels(axis) or []] for axis in found.labels)
    return MatrixOfLists(columns, rows, names)


def _cell(item: Any) -> str:
    """Return what R prints for a list's element in a matrix: a single value, or else its type and length."""
    if item is None:
        return "NULL"
    values = atomic(item).values if form_of(item) == "atomic" else None
    if not (isinstance(values, Text) or (isinstance(values, Numbers) and not values.clock)):
        raise DataError("rstep prints a matrix of lists only if they hold numbers or text: use lapply")
    kind = values.kind.replace("double", "numeric") if isinstance(values, Numbers) else "character"
    return vector_cells(values, quote=True)[0] if len(values) == 1 else f"{kind},{len(values)}"
