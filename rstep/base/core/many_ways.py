"""Tables of three or more dimensions: turning them, cutting them into slices, and printing them flat."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from rstep.base.core.containers import form
from rstep.base.core.tabulation import margin_table, margins_of, table, xtabs
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.printing.blocks import Block
from rstep.printing.layout import display_width, pad
from rstep.printing.plain_values import axis_labels
from rstep.printing.reports import Reportable
from rstep.printing.vector_cells import vector_cells
from rstep.storing import stored
from rstep.vectors.atomic import Atomic, atomic


@r_function(gives="array")
def aperm(a: Any, perm: Any = None) -> Any:
    """The matrix or table with its dimensions in another order, by default the reverse.

    Examples:
        >>> R.print(R.dim(R.aperm(R.xtabs("~ cyl + am + vs", mtcars), [2, 1, 3])))
        [1] 2 3 2
    """
    found = atomic(a, "a")
    every = list(range(len(found.shape)))
    order = every[::-1] if perm is None else margins_of(found, perm)
    if form(a) != "atomic" or sorted(order) != every or (len(every) == 1 and not found.is_table):
        raise DataError("aperm takes a matrix or a table, and in 'perm' each of its dimensions once")
    return found.turned(order).to_python()


@stored
@dataclass(frozen=True, repr=False)
class FlatTable(Reportable):
    """A table on one page. Its first `down` dimensions run down the page, and the others across it."""

    table: Any
    down: int

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        shape = atomic(self.table).shape
        cells = np.asarray(self.table, dtype=dtype).reshape(shape, order="F")
        return cells.reshape(prod(shape[: self.down]), -1)

    def _blocks(self) -> list[Block]:
        found, down = atomic(self.table), self.down
        axes = [(str(axis.name or ""), axis_labels(axis)) for axis in found.labels if axis is not None]
        cells = np.array(_aligned(vector_cells(found.values), True), object).reshape(found.shape, order="F")
        cells = cells.reshape(prod(found.shape[:down]), -1)
        stubs, headers = _spread(axes[:down]), _spread(axes[down:])
        left = [[*[""] * len(headers), title, *spread] for (title, _), spread in zip(axes, stubs, strict=False)]
        left.append([*(title for title, _ in axes[down:]), *[""] * (len(cells) + 1)])
        right = [[*(header[j] for header in headers), "", *column] for j, column in enumerate(cells.T)]
        columns = [_aligned(column, False) for column in left] + [_aligned(column, True) for column in right]
        return ["\n".join(map(" ".join, zip(*columns, strict=True)))]


def _spread(axes: list[tuple[str, list[str]]]) -> list[list[str]]:
    """Return each dimension's labels along one side, where each stands at the start of its run."""
    sizes = [len(labels) for _, labels in axes]
    return [
        [cell for label in labels for cell in (label, *[""] * (prod(sizes[i + 1 :]) - 1))] * prod(sizes[:i])
        for i, (_, labels) in enumerate(axes)
    ]


def _aligned(column: list[str], right: bool) -> list[str]:
    width = max(map(display_width, column))
    return [pad(cell, width, right) for cell in column]


@r_function()
def ftable(*values: Any, data: Any = None, row_vars: Any = None, col_vars: Any = None, **named: Any) -> FlatTable:
    """A table, or the counts of some factors or of a frame's columns, laid out on one page.

    `row_vars` and `col_vars` give dimensions by number or name. A formula with `data` has the columns on its left.

    Examples:
        >>> R.print(R.ftable(R.xtabs("~ am + vs", mtcars)))
           vs  0  1
        am
        0     12  7
        1      6  7
    """
    if values and isinstance(values[0], str) and "~" in values[0]:
        found, row_vars, col_vars = _by_formula(values[0], values[1] if len(values) == 2 else data)
    elif len(values) == 1 and not named and form(values[0]) == "atomic" and len(atomic(values[0]).shape) > 1:
        found = atomic(values[0])
    else:
        found = atomic(table(*values, **named))
    if not len(found) or len(found.shape) < 2 or any(axis is None for axis in found.labels):
        raise DataError("ftable takes a table that has cells, and two or more dimensions with labels")
    every = range(len(found.shape))
    rows = None if row_vars is None else margins_of(found, row_vars)
    columns = None if col_vars is None else margins_of(found, col_vars)
    if columns is None:
        columns = [every[-1]] if rows is None else [axis for axis in every if axis not in rows]
    if rows is None:
        rows = [axis for axis in every if axis not in columns]
    if len({*rows, *columns}) < len(rows + columns):
        raise DataError("a dimension is given twice in 'row_vars' and 'col_vars'")
    return FlatTable(margin_table(found.to_python(), [axis + 1 for axis in rows + columns]), len(rows))


def _by_formula(formula: str, data: Any) -> tuple[Atomic, list[str], list[str]]:
    columns, rows = ([name.strip() for name in side.split("+")] for side in formula.split("~", 1))
    if not all(name.replace(".", "_").isidentifier() and name != "." for name in columns + rows):
        raise DataError("each side of ftable's formula must be names joined by +")
    return atomic(xtabs("~" + "+".join(rows + columns), data) if form(data) == "frame" else data, "data"), rows, columns
