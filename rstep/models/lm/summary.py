"""R's `summary` of a linear model."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.dask.partitions import Partitions
from rstep.errors import FitWarning, UnsupportedError, warn
from rstep.models.lazy_rows import by_rows
from rstep.models.lm.tidying import glance_linear
from rstep.models.regression import text
from rstep.models.regression.model import Regression
from rstep.models.regression.summary import Summary
from rstep.models.regression.tidying import tidy_regression
from rstep.numerics.distributions import f_tail
from rstep.numerics.parts import Whole
from rstep.numerics.quantiles import quantiles
from rstep.printing.blocks import Block
from rstep.printing.results import NamedVector, RowVector


@by_rows
def _weighted_residuals(fit: Regression) -> pd.Series:
    return RowVector(fit.residual_values("pearson"), fit.frame.index, copy=True)


class LinearSummary(Summary):
    """The summary of an `lm` fit, like R's `summary.lm`.

    It has the table `coefficients`, and `sigma`, `r_squared`, `adj_r_squared`, `fstatistic` and the weighted
    `residuals`.

    Examples:
        >>> R.print(summary(lm("mpg ~ wt", mtcars)).r_squared)
        [1] 0.7528328
    """

    r_class = ("summary.lm",)

    @np.errstate(all="ignore")
    def __init__(self, fit: Regression, correlation: bool, symbolic_cor: bool) -> None:
        variance, intercept = np.float64(fit.error_variance()), int(fit.design.intercept)
        super().__init__(fit, variance, fit.df_residual, correlation, symbolic_cor)
        self.sigma = math.sqrt(variance)
        if variance < 1e-30 * np.sum(fit.solution.effects**2) / fit.nobs:
            warn("essentially perfect fit: summary may be unreliable", FitWarning)
        self.r_squared = self.adj_r_squared = 0.0
        self.fstatistic: pd.Series | None = None
        if model_df := fit.rank - intercept:
            explained = np.sum(fit.solution.effects[intercept:] ** 2)
            self.r_squared = float(explained / (explained + fit.deviance))
            self.adj_r_squared = float(1 - (1 - self.r_squared) * (fit.nobs - intercept) / np.float64(fit.df_residual))
            statistic = explained / model_df / variance
            self.fstatistic = NamedVector([statistic, model_df, fit.df_residual], ["value", "numdf", "dendf"])

    # These two are not kept, since on Dask data they are tasks, which a pickle cannot hold.
    @property
    def residuals(self) -> pd.Series:
        return _weighted_residuals(self._fit)

    @property
    def weights(self) -> Any:
        return self._fit.weights

    def tidy(self, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
        """Return broom's table of the coefficients that are not aliased.

        The function `tidy` describes the arguments.
        """
        if not self._has_own_table:
            raise UnsupportedError("this summary's coefficients were replaced: tidy the model, or use the table itself")
        table = tidy_regression(self._fit, conf_int, conf_level)
        return table[~self.aliased.to_numpy()].reset_index(drop=True)

    def glance(self) -> pd.DataFrame:
        """Return broom's measures of the fit, without those that need its likelihood or deviance."""
        table = glance_linear(self._fit).drop(columns=["logLik", "AIC", "BIC", "deviance"])
        return table.astype({"nobs": float})

    def _blocks(self) -> list[Block]:
        p_value = math.nan if self.fstatistic is None else float(f_tail(*self.fstatistic))
        weights = self._fit.frame.tally.weights
        return text.linear_summary(self, self._shown_residuals, weights.low < weights.high, self._fit.omitted, p_value)

    @cached_property
    def _shown_residuals(self) -> Any:
        """The extremes and quartiles of the residuals, or all of them if they have few degrees of freedom."""
        fit = self._fit
        if fit.df_residual <= 5:
            return self.residuals if fit.frame.in_memory else self.residuals.compute()
        parts = Whole(self.residuals) if fit.frame.in_memory else Partitions(self.residuals)
        return quantiles(parts.derived(np.asarray), [0, 0.25, 0.5, 0.75, 1])
