"""The summary of a multinomial model, and its table of intervals."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, whole_number
from rstep.models.categorical.model import correlation_blocks, correlations_of
from rstep.printing.blocks import Block, Grid
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix
from rstep.printing.values import cells, vector_block


class ClassIntervals(Matrix):
    """R's array of three dimensions, with its rows indexed by class and coefficient."""

    _is_one_table = False

    def _body(self) -> list[Block]:
        blocks: list[Block] = []
        for name, rows in self.groupby(level=0, sort=False):
            blocks += [f", , {name}\n", _grid(rows.droplevel(0), None), ""]
        return blocks


def _grid(table: pd.DataFrame, digits: int | None) -> Grid:
    return Grid(list(table.index), list(table), [cells(column, digits) for _, column in table.items()])


class MultinomialSummary(Reportable):
    """The summary of a `multinom` fit, like nnet's `summary.multinom`.

    Its `coefficients`, `standard_errors` and, if you ask for them, `Wald_ratios` have the same shape.

    Examples:
        >>> R.print(summary(multinom("gear ~ wt", mtcars)).standard_errors, digits=3)
          (Intercept)   wt
        4        4.58 1.38
        5        4.78 1.46
    """

    @np.errstate(invalid="ignore")  # A column of zeros has no error.
    def __init__(self, fit: Any, correlation: bool, digits: int | None, ratios: bool) -> None:
        self._fit, self._digits = fit, None if digits is None else whole_number("digits", digits, 1, 22)
        covariance = fit.vcov()
        errors = np.sqrt(np.diag(covariance))
        self.coefficients, self.standard_errors = fit.coefficients, fit.like_coefficients(errors)
        self.Wald_ratios = (
            fit.like_coefficients(fit.maximum.estimates / errors) if flag("Wald_ratios", ratios) else None
        )
        self.correlation = Matrix(correlations_of(covariance)) if flag("correlation", correlation) else None
        self.call, self.deviance, self.AIC, self.edf, self.lev = fit.call, fit.deviance, fit.AIC, fit.edf, fit.lev

    def coef(self) -> Any:
        return self.coefficients

    def _blocks(self) -> list[Block]:
        digits, correlation = self._digits, self.correlation
        parts = [part for part in (self.coefficients, self.standard_errors, self.Wald_ratios) if part is not None]
        blocks: list[Block] = [f"Call:\n{self.call}"]
        if self._fit.is_binomial:
            table = pd.DataFrame(dict(zip(("Values", "Std. Err.", "Value/SE"), parts, strict=False)))
            blocks += ["\nCoefficients:", _grid(table, digits)]
        else:
            for title, part in zip(("Coefficients", "Std. Errors", "Value/SE (Wald statistics)"), parts, strict=False):
                blocks += [f"\n{title}:", _grid(part, digits)]
        below = correlation_blocks(correlation, digits)
        if correlation is not None and len(correlation) == 2:  # R prints a lone one without labels.
            below[-1] = vector_block(correlation.iloc[1, 0], digits=digits)
        return [*blocks, *self._fit.closing_lines(), *below]
