"""A value of R's, as far as it is compared."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rstep.verification.values.sketch import Sketch

Cells = np.ndarray | Sketch  # Doubles with NaN for a gap, or strings with None
Kind = Literal[
    "null", "logical", "number", "time", "text", "factor", "frame", "list", "fit", "object", "formula", "function",
    "other", "table file", "figure", "removed",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Value:
    """One of R's values. A vector or matrix has `cells`, by column. Others have `parts`, named by the last `labels`."""

    kind: Kind
    r_class: str = ""
    shape: tuple[int, ...] = ()
    cells: Cells | None = None  # Of a factor, its codes from 1. Of a time, whole milliseconds.
    labels: tuple[Cells | None, ...] = ()  # For each dimension
    levels: Cells | None = None
    parts: tuple["Value", ...] = ()
    titles: tuple[str, ...] = ()  # Of the dimensions

    def with_cells(self, changed: Callable[[Cells], Cells]) -> "Value":
        """Return the value with all its cells, labels and levels passed through a function."""
        cells, levels, *labels = (
            None if each is None else changed(each) for each in (self.cells, self.levels, *self.labels)
        )
        if self.parts:  # Their names are needed to find them.
            labels[-1] = self.labels[-1]
        parts = tuple(part.with_cells(changed) for part in self.parts)
        return replace(self, cells=cells, levels=levels, labels=tuple(labels), parts=parts)

    @property
    def names(self) -> list[str | None]:
        """Return the names of the parts."""
        names = self.labels[-1] if self.labels else None
        return [name or None for name in names] if isinstance(names, np.ndarray) else [None] * len(self.parts)
