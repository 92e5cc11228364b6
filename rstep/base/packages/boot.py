"""The ordinary bootstrap of the package boot."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import whole_number
from rstep.base.core.containers import form
from rstep.base.core.labels import labels
from rstep.base.core.vectors import as_cells
from rstep.base.registry import r_function
from rstep.errors import DataError, RStepError
from rstep.number_format import format_numbers
from rstep.numerics.arrays import Floats
from rstep.numerics.random import sample
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import NamedList
from rstep.storing import stored
from rstep.vectors.atomic import atomic

_CALL = "boot(data = data, statistic = statistic, R = {})"


@stored
class Bootstrap(NamedList):
    """A bootstrap has the statistic of all rows as `t0`, and in `t` a row for each of the `R` resamples."""

    r_class = "boot"

    def __init__(self, t0: Any, t: Floats, call: str) -> None:
        super().__init__({"t0": t0, "t": t, "R": len(t)})
        self._call = call

    def tidy(self) -> pd.DataFrame:
        """Return each value of the statistic with its bias and standard error, which pass over any NA."""
        original, replicates = atomic(self.t0), pd.DataFrame(self.t)
        values = np.ravel(as_cells(original), order="F")
        terms = {} if (names := labels(original.names)) is None else {"term": names}
        columns = {"statistic": values, "bias": replicates.mean() - values, "std.error": replicates.std()}
        return pd.DataFrame(terms | columns)

    def _blocks(self) -> list[Block]:
        table = self.tidy()
        columns = [format_numbers(table[name].tolist()) for name in ("statistic", "bias", "std.error")]
        grid = Grid([f"t{place + 1}*" for place in table.index], ["original", " bias  ", " std. error"], columns)
        return [f"\nORDINARY NONPARAMETRIC BOOTSTRAP\n\n\nCall:\n{self._call}\n\n\nBootstrap Statistics :", grid]


@r_function()
def boot(data: Any, statistic: Callable[[Any, Any], Any], R: int, *, call: str | None = None) -> Bootstrap:
    """Compute a statistic on `R` resamples of the rows, which after `set_seed` are those that R draws.

    `statistic` is given the data and the rows' numbers, which count from 1. `call` is the text to print as the call.

    Examples:
        >>> R.boot(mtcars, lambda d, i: R.mean(R.at(d["mpg"], i)), 5).t.shape
        (5, 1)
    """
    if not callable(statistic):
        raise RStepError("'statistic' must be a function of the data and the numbers of their rows")
    size, count = len(data) if np.ndim(data) else 0, whole_number("R", R, 1)
    if not size:
        raise DataError("'data' must be a vector, a matrix or a frame with at least one row")
    # R draws all the rows before it first calls the statistic, a column of this matrix at a time.
    drawn = np.reshape(sample(size, size * count, replace=True), (count, size), order="F")
    t0 = statistic(data, np.arange(1, size + 1))
    width = len(_numbers(t0))
    rows = [_numbers(statistic(data, places)) for places in drawn]
    if any(len(row) != width for row in rows):
        raise DataError(f"the statistic has {width} values on all rows, but another number of them on a resample")
    return Bootstrap(t0, np.array(rows), call or _CALL.format(count))


def _numbers(value: Any) -> Floats:
    if form(value) != "atomic":
        raise DataError("the statistic must give a vector of numbers")
    return np.ravel(as_cells(atomic(value)), order="F")
