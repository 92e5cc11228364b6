"""Linear models."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, one_or_default
from rstep.design.observations import Observations
from rstep.design.response import linear_factor, linear_response, linear_rows
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, warn
from rstep.formulas.terms import Terms
from rstep.models.intervals import wald_intervals
from rstep.models.lazy_rows import by_rows, padded_rows
from rstep.models.likelihood import LogLikelihood
from rstep.models.lm.anova import variance_table
from rstep.models.lm.fitter import LinearFitter, MassLinearFitter, linear_misfit
from rstep.models.lm.marginal_tests import linear_tests
from rstep.models.lm.pool import Pool
from rstep.models.lm.prediction import predict_linear
from rstep.models.lm.summary import LinearSummary
from rstep.models.lm.tidying import augment_linear, glance_linear
from rstep.models.regression import text
from rstep.models.regression.model import Regression
from rstep.models.regression.plot import plot_diagnostics
from rstep.models.regression.tidying import tidy_regression
from rstep.models.request import Request
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import solve_triangle
from rstep.printing.blocks import Block


class LinearModel(Regression):
    """The result of `lm`, like an object of R's class `lm`.

    It has `coefficients`, `residuals`, `fitted_values`, `rank`, `df_residual`, `weights` and more.

    Examples:
        >>> lm("mpg ~ wt", mtcars).coefficients
        (Intercept)          wt
          37.285126   -5.344472
    """

    r_class: tuple[str, ...] = ("lm",)
    is_least_squares, has_link = True, False

    def __init__(self, request: Request, terms: Terms, observations: Observations, column: int | None = None) -> None:
        """Fit the model. If the response has several columns, `column` picks one."""
        super().__init__(request, terms, observations)
        self.tolerance, self._column = number("tol", request["tol"], 0, 1), column
        self._factor = linear_factor(terms, self.design, column)
        self.solution = solve_triangle(self._factor, self.tolerance)
        self._check_solution()
        self.df_residual, self.deviance = self.frame.nobs - self.rank, self.solution.rss

    @property
    def _y(self) -> Floats:
        return linear_response(self.model_terms, self.frame, self._column)

    @cached_property
    def _residuals(self) -> Floats:
        rows = linear_rows(self.model_terms, self.design, self._column)
        is_part = self.frame.levels is not None  # Then its own means say nothing about the fit.
        residuals = rows.y - rows.x @ self.estimates if is_part else rows.residuals(self.estimates)
        if not self.df_residual:
            residuals[slice(None) if rows.weights is None else rows.weights > 0] = 0
        return residuals

    def _blocks(self) -> list[Block]:
        return text.linear_model(self.call, self.coefficients)

    def fitter(self, as_mass: bool = False) -> LinearFitter:
        kind = MassLinearFitter if as_mass else LinearFitter
        return kind(self.observations, self.tolerance, Pool(self.design, self._factor, self.tolerance))

    @entry_point
    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> LinearSummary:
        return LinearSummary(self, correlation, symbolic_cor)

    predict = predict_linear
    plot = plot_diagnostics
    tidy = tidy_regression
    glance = glance_linear
    augment = augment_linear
    anova_table = variance_table
    marginal_tests = linear_tests

    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        return self.rank, float(linear_misfit(np.float64(self.deviance), self.nobs, 0) + k * self.rank)

    @entry_point
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        return self.covariance(flag("complete", complete), self.error_variance())

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> pd.DataFrame:
        if flag("trace", trace) | (one_of("test", test, ("LRT", "Rao")) != "LRT"):
            warn("as in R, 'test' and 'trace' have no effect on the exact intervals of a linear model", FitWarning)
        return wald_intervals(self.coef(), self.vcov(), parm, level, self.df_residual)

    def logLik(self, REML: bool = False) -> LogLikelihood:
        return LogLikelihood(*self.log_likelihood(flag("REML", REML)), self.df_residual if REML else self.nobs)

    def weights_of_type(self, type: str) -> pd.Series | None:
        one_of("type", type, ("prior", "working"))
        return padded_rows(self, lambda fit: fit.weights) if self.weighted else None

    def predicted_means(self, newdata: Any) -> pd.Series:
        return self.predict(newdata)

    def to_statsmodels(self) -> Any:
        """Return the same model as a statsmodels result, with R's column names, coefficients and standard errors.

        Aliased columns and rows of zero weight are left out. A model with an offset becomes a gaussian GLM.
        """
        from rstep.models.regression.export import linear_result  # Loads statsmodels

        return linear_result(self)

    @property
    def estimates(self) -> Floats:
        return self.solution.coefficients(aliased=0)

    @property
    @by_rows
    def residuals(self) -> pd.Series:
        return self._on_rows(self._residuals)

    @property
    @by_rows
    def fitted_values(self) -> pd.Series:
        return self._on_rows(self._y - self._residuals)

    @property
    @by_rows
    def y(self) -> pd.Series:
        return self._on_rows(self._y)

    @property
    def weights(self) -> np.ndarray | None:
        return by_rows(lambda fit: fit.frame.weights.copy())(self) if self.weighted else None

    def residual_values(self, type: str | None) -> Floats:
        kind = one_or_default("type", type, ("working", "response", "deviance", "pearson"), "working")
        weighted = kind in ("deviance", "pearson") and self.frame.weights is not None
        return self._residuals * np.sqrt(self.frame.weights) if weighted else self._residuals  # type: ignore[arg-type]

    def error_variance(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else math.nan

    @np.errstate(divide="ignore", invalid="ignore")
    def log_likelihood(self, restricted: bool = False) -> tuple[float, int]:
        count = self.df_residual if restricted else self.nobs
        value = -count * (np.log(2 * np.pi * np.float64(self.deviance) / count) + 1) / 2
        value += self.frame.tally.log_weights / 2
        if restricted:
            value -= np.log(np.abs(self.solution.triangle.diagonal())).sum()
        return float(value), self.rank + 1
