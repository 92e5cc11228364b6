"""The matrix of lists that `sapply` makes of equally long lists. It can be printed and transposed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rstep.errors import DataError
from rstep.printing import layout
from rstep.printing.blocks import Block, Grid
from rstep.printing.reports import Reportable
from rstep.printing.vector_cells import vector_cells
from rstep.storing import stored
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Numbers, Text


@stored
@dataclass(frozen=True, repr=False)
class MatrixOfLists(Reportable):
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
