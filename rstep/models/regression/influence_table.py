"""R's `influence.measures`: all measures of influence in one table, with the unusual ones marked."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import special

from rstep import settings
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import FitError
from rstep.language.names import make_names
from rstep.models.regression.influence import Influence
from rstep.number_format import round_decimals
from rstep.printing.abbreviation import abbreviated
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import NamedList, RowMatrix
from rstep.printing.values import cells


@entry_point
def influence_measures(model: Any) -> "InfluenceMeasures":
    """Tabulate the usual measures of each row's influence, as R's `influence.measures` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        An `InfluenceMeasures` with `dfbetas`, `dffits`, `covratio`, `cooks_distance` and `hatvalues`.

    Examples:
        >>> list(influence_measures(lm("mpg ~ wt", mtcars)).infmat.columns)
        ['dfb.1_', 'dfb.wt', 'dffit', 'cov.r', 'cook.d', 'hat']
    """
    found = Influence(model, "influence_measures")
    rank, count = found.model.rank, int(np.count_nonzero(found.leverage > 0))
    if not 0 < rank < count:
        raise FitError("too few cases with a positive leverage: the model needs a coefficient, and more rows than that")
    names = abbreviated(["1_" if name == INTERCEPT else name for name in found.coefficient_names])
    betas = found.labelled(found.scaled_coefficient_changes(), [f"dfb.{name}" for name in names], excluded=0)
    others = {
        "dffit": found.labelled(found.scaled_fit_changes()),
        "cov.r": found.labelled(found.covariance_ratios(), excluded=1),
        "cook.d": found.labelled(found.cooks()),
        "hat": found.labelled(found.leverage, excluded=0),
    }
    table = RowMatrix(np.column_stack([betas, *others.values()]), betas.index, [*betas.columns, *others])
    marks = [
        betas.abs() > 1,
        others["dffit"].abs() > 3 * np.sqrt(rank / (count - rank)),
        (1 - others["cov.r"]).abs() > 3 * rank / (count - rank),
        others["cook.d"] > special.fdtri(rank, count - rank, 0.5),
        others["hat"] > 3 * rank / count,
    ]
    return InfluenceMeasures(table, RowMatrix(np.column_stack(marks), table.index, table.columns), found.model.call)


class InfluenceMeasures(NamedList):
    """The result of `influence_measures`, like an object of R's class `infl`.

    The values are in `infmat`, and `is_inf` marks the large ones. Its `summary` keeps the marked rows.

    Examples:
        >>> influence_measures(lm("mpg ~ wt", mtcars)).is_inf.shape
        (32, 6)
    """

    def __init__(self, values: pd.DataFrame, marks: pd.DataFrame, call: str) -> None:
        super().__init__({"infmat": values, "is.inf": marks, "call": call})

    def _heading(self, title: str) -> str:
        return f"{title} of\n\t " + self.call.replace("\n", " ") + " :"

    def _blocks(self) -> list[Block]:
        columns = [cells(column, max(3, settings.current.digits - 4)) for _, column in self.infmat.items()]
        stars = ["*" if marked else " " for marked in self.is_inf.any(axis=1)]
        table = Grid(self.infmat.index, make_names([*self.infmat.columns, "inf"]), [*columns, stars])
        return [self._heading("Influence measures"), "", table]

    def summary(self) -> pd.DataFrame:
        """Return the rows that have a mark."""
        marked = self.is_inf.any(axis=1).to_numpy()
        table = _MarkedRows(self.infmat[marked])
        table.heading = self._heading("Potentially influential observations")
        table.marks = self.is_inf[marked].to_numpy()
        return table


class _MarkedRows(RowMatrix):
    _metadata: ClassVar[list[str]] = ["heading", "marks"]
    heading: str
    marks: np.ndarray

    def _body(self) -> list[Block]:
        if self.shape != self.marks.shape:  # The user has added to it.
            return super()._body()
        if self.empty:
            return [self.heading, "NONE"]
        decimals = max(2, settings.current.digits - 5)
        texts = iter(cells([round_decimals(value, decimals) for value in self.to_numpy().ravel(order="F")]))
        columns = [[next(texts) + ("_*" if marked else "") for marked in marks] for marks in self.marks.T]
        return [self.heading, "", Grid(self.index, list(self.columns), columns, right=False)]
