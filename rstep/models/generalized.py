"""Generalised linear models."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, whole_number
from rstep.design.conversion import to_vector
from rstep.design.frame import Observations
from rstep.design.response import glm_problem
from rstep.design.values import numbers
from rstep.errors import RStepError, quoted
from rstep.formulas.terms import Terms
from rstep.models.entry_point import entry_point
from rstep.models.model import Model
from rstep.models.prediction import predict_generalized
from rstep.models.request import Request
from rstep.models.summaries import GeneralizedSummary
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, as_family, gaussian
from rstep.numerics.irls import Control, GlmProblem
from rstep.printing import models as text
from rstep.search.fitter import Score, warn_of_zero_weights
from rstep.search.generalized import GeneralizedFitter, GlmRecord, glm_record

_CONTROLS = ("epsilon", "maxit", "trace")


@entry_point
def glm(
    formula: str,
    family: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Mapping[str, Any] | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> "GeneralizedModel":
    """Fit a generalised linear model, as R's `glm` does.

    family: gaussian (the default), binomial, poisson, Gamma, inverse_gaussian, quasibinomial or quasipoisson; bare,
        as a string, or with a link, as in binomial(link="probit").
    start, etastart, mustart: starting coefficients, linear predictors or means.
    control: a dict of `epsilon`, `maxit` and `trace`, which may also be given directly.

    The other arguments are those of `lm`.
    """
    return Request(glm, GeneralizedModel).changed(locals()).fitted()


def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """The `control` of `glm`: stop when the deviance changes by less than `epsilon` of itself, or after `maxit`."""
    return {
        "epsilon": number("epsilon", epsilon, 1e-300),
        "maxit": whole_number("maxit", maxit, 1),
        "trace": flag("trace", trace),
    }


def _print_iteration(deviance: float, iteration: int) -> None:
    print(f"Deviance = {format_number(deviance)} Iterations - {iteration}")


def requested_control(request: Request) -> dict[str, Any]:
    control = {} if request["control"] is None else request["control"]
    direct = {name: request[name] for name in _CONTROLS if request[name] is not None}
    if not isinstance(control, Mapping) or not set(control) <= set(_CONTROLS) - set(direct):
        raise RStepError(f"'control' must be a dict of {quoted(_CONTROLS)}, with each given only once")
    return glm_control(**control, **direct)


class GeneralizedModel(Model):
    """The result of `glm`: `coefficients`, `fitted_values`, `deviance`, `null_deviance`, `aic`, `iter` and more."""

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        self.request = request
        family = self._first_family()
        super().__init__(request, terms, observations)
        one_of("method", request["method"], ["glm.fit"])
        self.control = requested_control(request)
        trace = _print_iteration if self.control["trace"] else None
        self._start = None if request["start"] is None else numbers(to_vector(request["start"], "start")).values.ravel()
        control = Control(self.control["epsilon"], self.control["maxit"], trace)
        self._record = self._solve(glm_problem(terms, self.frame, family, control))
        self.problem, self.fit, self._aic = self._record.problem, self._record.fit, self._record.aic
        self.family, self.solution, self.deviance = self.problem.family, self.fit.solution, self.fit.deviance
        self.iter, self.converged, self.boundary = self.fit.iterations, self.fit.converged, self.fit.boundary
        self._check_singular()
        self.df_residual, self.df_null = self.problem.nobs - self.rank, self.problem.nobs - terms.intercept
        self.null_deviance = self.problem.null_deviance(self.fit, terms.intercept)

    def _first_family(self) -> Family:
        return as_family(gaussian if self.request["family"] is None else self.request["family"])

    def _solve(self, problem: GlmProblem) -> GlmRecord:
        return glm_record(problem, self.design, self._start)

    def _score(self) -> Score:
        return self._record.score(self.model_terms, self.design)

    def __repr__(self) -> str:
        return text.generalized_model(self, self.omitted)

    def fitter(self, refitting: bool = False) -> GeneralizedFitter:
        return GeneralizedFitter(self.observations, self.family, self.problem.control, self._start, self._score())

    @entry_point
    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GeneralizedSummary:
        return GeneralizedSummary(self, dispersion, correlation, symbolic_cor)

    predict = predict_generalized

    @property
    def aic(self) -> float:
        if isinstance(self.family, gaussian):
            warn_of_zero_weights(self.frame, self.nobs)
        return self._aic

    @property
    def estimates(self) -> Floats:
        return self.fit.coefficients.copy()

    @property
    def residuals(self) -> pd.Series:
        """The working residuals, as in R."""
        return self._on_rows(self.fit.working_residuals)

    @property
    def fitted_values(self) -> pd.Series:
        return self._on_rows(self.fit.mu)

    @property
    def linear_predictors(self) -> pd.Series:
        return self._on_rows(self.fit.eta)

    @property
    def y(self) -> pd.Series:
        return self._on_rows(self.problem.response.y)

    @property
    def weights(self) -> pd.Series:
        """The working weights, as in R."""
        return self._on_rows(self.fit.working_weights)

    @property
    def prior_weights(self) -> pd.Series:
        return self._on_rows(self.problem.response.weights)

    def residual_values(self, type: str | None) -> Floats:
        kind = one_of("type", type or "deviance", ("deviance", "pearson", "working", "response"))
        y, weights, mu = self.problem.response.y, self.problem.response.weights, self.fit.mu
        if kind == "deviance":
            sizes = np.sqrt(np.maximum(weights * self.family.unit_deviances(y, mu), 0))
            return np.where(y > mu, sizes, -sizes) if self.df_residual else np.zeros(len(y))
        if kind == "pearson":
            return (y - mu) * np.sqrt(weights / self.family.variance(mu))
        return self.fit.working_residuals if kind == "working" else y - mu

    def error_variance(self) -> float:
        return self.problem.dispersion(self.fit)

    def log_likelihood(self) -> tuple[float, int]:
        parameters = self.rank + self.family.extra_parameters
        return parameters - self.aic / 2, parameters
