"""R's `summary` of linear and generalised linear models."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number
from rstep.design.partitioned.partitions import Partitions
from rstep.errors import FitWarning, RStepError, warn
from rstep.models.lazy_rows import by_rows, padded_rows
from rstep.models.model import Model
from rstep.models.regression import text
from rstep.numerics.distributions import f_tail, t_two_sided
from rstep.numerics.parts import Whole
from rstep.numerics.quantiles import quantiles
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedVector, RowVector, Table

if TYPE_CHECKING:
    from rstep.models.glm.model import GeneralizedModel
    from rstep.models.lm.model import LinearModel


class Summary(Reportable):
    """`coefficients` has a row of estimate, error and test for each coefficient that is not `aliased`."""

    @np.errstate(all="ignore")
    def __init__(self, fit: Model, dispersion: float, test_df: float, correlation: bool, symbolic_cor: bool) -> None:
        if flag("symbolic_cor", symbolic_cor):
            raise RStepError("symbolic_cor=True is not supported: correlation=True prints the numbers")
        self.call, self.terms, self._fit = fit.call, fit.terms, fit
        self.aliased = NamedVector(fit.coefficients.isna())
        self.df = (fit.rank, fit.df_residual, fit.design.width)
        self.cov_unscaled = fit.covariance(complete=False, dispersion=1.0)
        self.cov_scaled = fit.covariance(complete=False, dispersion=dispersion)
        estimates, spreads = fit.estimates[fit.solution.kept], np.sqrt(fit.unscaled_covariance.diagonal())
        errors = spreads * np.sqrt(dispersion)
        statistics, letter = estimates / errors, "z" if math.isinf(test_df) else "t"
        columns = {"Estimate": estimates, "Std. Error": errors, f"{letter} value": statistics}
        columns[f"Pr(>|{letter}|)"] = t_two_sided(statistics, test_df)
        self.coefficients = Table(columns, self.cov_unscaled.index)
        self.correlation: pd.DataFrame | None = None
        if flag("correlation", correlation):
            self.correlation = Table(self.cov_unscaled / np.outer(spreads, spreads))

    @property
    def na_action(self) -> pd.Series | None:
        return self._fit.na_action


@by_rows
def _weighted_residuals(fit: Model) -> pd.Series:
    return RowVector(fit.residual_values("pearson"), fit.frame.index, copy=True)


class LinearSummary(Summary):
    """Also has `sigma`, `r_squared`, `adj_r_squared`, `fstatistic` and the weighted `residuals`."""

    @np.errstate(all="ignore")
    def __init__(self, fit: "LinearModel", correlation: bool, symbolic_cor: bool) -> None:
        variance, intercept = np.float64(fit.error_variance()), int(fit.design.intercept)
        super().__init__(fit, variance, fit.df_residual, correlation, symbolic_cor)
        self.sigma, self.weights = math.sqrt(variance), fit.weights
        self.residuals = _weighted_residuals(fit)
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

    def _blocks(self) -> list[Block]:
        p_value = math.nan if self.fstatistic is None else float(f_tail(*self.fstatistic))
        weights = self._fit.frame.tally.weights
        return text.linear_summary(self, self._shown_residuals, weights.low < weights.high, self._fit.omitted, p_value)

    @cached_property
    def _shown_residuals(self) -> Any:
        """Their quartiles and extremes, or if they have few degrees of freedom, all."""
        fit = self._fit
        if fit.df_residual <= 5:
            return self.residuals if fit.frame.in_memory else self.residuals.compute()
        parts = Whole(self.residuals) if fit.frame.in_memory else Partitions(self.residuals)
        return quantiles(parts.derived(np.asarray), [0, 0.25, 0.5, 0.75, 1])


class GeneralizedSummary(Summary):
    """Also has `dispersion`, `deviance`, `null_deviance`, `aic`, `iter` and `deviance_resid`."""

    def __init__(
        self, fit: "GeneralizedModel", dispersion: float | None, correlation: bool, symbolic_cor: bool
    ) -> None:
        estimated = dispersion is None and not fit.family.fixed_dispersion
        self.dispersion = fit.error_variance() if dispersion is None else number("dispersion", dispersion, 0)
        super().__init__(fit, self.dispersion, fit.df_residual if estimated else math.inf, correlation, symbolic_cor)
        self.family, self.aic, self.iter = fit.family, fit.aic, fit.iter
        self.deviance, self.df_residual = fit.deviance, fit.df_residual
        self.null_deviance, self.df_null = fit.null_deviance, fit.df_null

    @property
    def deviance_resid(self) -> pd.Series:
        return padded_rows(self._fit, lambda fit: fit.residual_values("deviance"))

    def _blocks(self) -> list[Block]:
        return text.generalized_summary(self, self._fit.omitted)
