"""`Surv` outside a formula: a response that is made once and named in several models."""

from typing import Any

import pandas as pd

from rstep.arguments import number
from rstep.entry_point import entry_point
from rstep.models.cox.specials import surv
from rstep.numerics.arrays import Floats
from rstep.printing import layout
from rstep.printing.blocks import Block
from rstep.printing.results import RowMatrix
from rstep.printing.vector_cells import survival_cells
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned


@entry_point
def Surv(time: Any, time2: Any = None, event: Any = None, type: str | None = None, origin: float = 0) -> pd.DataFrame:
    """Join times and their status into a response for `coxph`, as survival's `Surv` does.

    Args:
        time: The time of the event or of censoring. If `time2` and `event` are both given, it is the start.
        time2: The end of the interval. Without `event`, it is taken for the status.
        event: The status, which is logical, 0 and 1, or 1 and 2. The larger is the event.
        type: "right" or "counting", which must agree with the other arguments.
        origin: A time to subtract.

    Returns:
        A DataFrame of `time` and `status`, or of `start`, `stop` and `status`.

    Examples:
        >>> Surv([5, 8, 12], [1, 0, 1])
        [1]  5   8+ 12
    """
    given = {"time": time, "time2": time2, "event": event, "type": type}
    labelled = {name: value.index for name, value in given.items() if isinstance(value, pd.Series)}
    index = next(iter(labelled.values()), None)
    for name, labels in labelled.items():
        check_aligned(labels, index, name)
    vectors = {name: to_vector(value, name) for name, value in given.items() if value is not None or name == "time"}
    found = surv(**vectors, origin=number("origin", origin))
    return (_UnlabelledTimes if index is None else _SurvivalTimes)(found.values, index, found.column_names)


class _SurvivalTimes(RowMatrix):
    r_class = ("Surv",)
    _has_row_names = False

    def with_rows(self, values: Floats) -> "_SurvivalTimes":
        """Return these rows as survival times. As in R, they have no labels."""
        return _UnlabelledTimes(values, columns=self.columns)

    def _body(self) -> list[Block]:
        texts = survival_cells(self.to_numpy(), pads=True)
        return [layout.indexed_vector(texts, False) if texts else "character(0)"]


class _UnlabelledTimes(_SurvivalTimes):
    """The index only counts the rows, so they pair with other variables by position, as an array's do."""

    has_row_labels = False
