"""The text of an ordinal model, and its summary."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, whole_number
from rstep.models.categorical.model import correlation_blocks, correlations_of
from rstep.models.gaps import deletion_note
from rstep.number_format import round_decimals
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import summary_digits
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix
from rstep.printing.values import cells, value_blocks


def _around(fit: Any, coefficients: list[Block], intercepts: list[Block]) -> list[Block]:
    blocks: list[Block] = [
        f"Call:\n{fit.call}\n",
        *(["Coefficients:", *coefficients] if len(fit.coefficients) else ["No coefficients"]),
        "\nIntercepts:",
        *intercepts,
        *fit.closing_lines(decimals=2),
    ]
    if fit.omitted:
        blocks.append(f"({deletion_note(fit.omitted)})")
    return blocks


def fit_blocks(fit: Any) -> list[Block]:
    blocks = _around(fit, value_blocks(fit.coefficients), value_blocks(fit.zeta))
    if fit.convergence:
        blocks.append("Warning: did not converge as iteration limit reached")
    return blocks


class OrdinalSummary(Reportable):
    """The summary of a `polr` fit, like MASS's `summary.polr`.

    Its table `coefficients` has `pc` rows of coefficients, and then the cut points.

    Examples:
        >>> list(summary(polr("factor(gear) ~ wt", mtcars)).coefficients.index)
        ['wt', '3|4', '4|5']
    """

    def __init__(self, fit: Any, digits: int | None, correlation: bool) -> None:
        self._fit, self._digits = fit, None if digits is None else whole_number("digits", digits, 1, 22)
        covariance = fit.vcov()
        values, errors = fit.maximum.estimates, np.sqrt(np.diag(covariance))
        self.coefficients = Matrix(
            {"Value": values, "Std. Error": errors, "t value": values / errors}, covariance.index
        )
        self.correlation = Matrix(correlations_of(covariance)) if flag("correlation", correlation) else None
        self.call, self.zeta, self.deviance, self.edf, self.lev = fit.call, fit.zeta, fit.deviance, fit.edf, fit.lev
        self.pc = len(fit.coefficients)

    def coef(self) -> pd.DataFrame:
        return self.coefficients

    def _blocks(self) -> list[Block]:
        digits, table = self._digits or summary_digits(), self.coefficients
        slopes, cuts = table.iloc[: self.pc], table.iloc[self.pc :]
        shown = Grid(list(slopes.index), list(table), [cells(column, digits) for _, column in slopes.items()])
        # The cut points have that many decimals, in the format of the whole table.
        rounded = [round_decimals(value, digits) for value in table.to_numpy().ravel(order="F")]
        texts = np.reshape(cells(rounded), (3, -1))[:, self.pc :].tolist()
        blocks = _around(self._fit, [shown], [Grid(list(cuts.index), list(table), texts, right=False)])
        correlation = self.correlation
        return blocks + correlation_blocks(None if correlation is None else correlation.round(digits))
