"""Fitting a generalised linear model."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import by_labels, flag, number, one_of, one_or_default, whole_number
from rstep.design.observations import Observations
from rstep.design.response import first_eta, glm_data, glm_problem
from rstep.entry_point import entry_point
from rstep.errors import RStepError, collected_warnings, quoted
from rstep.formulas.terms import Terms
from rstep.language.syntax import Name
from rstep.models.fitter import Fitter
from rstep.models.glm.fitter import GeneralizedFitter, GlmRecord, Start, anchor_in, checked_start, has_starting_values
from rstep.models.lazy_rows import by_rows, padded_rows
from rstep.models.matrix_fitter import MatrixScore, warn_of_zero_weights
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, as_family, binomial, gaussian, poisson
from rstep.numerics.glm_problem import GlmFit, GlmProblem
from rstep.numerics.glm_restart import Anchor, starting_from
from rstep.numerics.glm_rows import residuals_of
from rstep.numerics.irls import Control, GlmData
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import numbers

_CONTROLS = ("epsilon", "maxit", "trace")


def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """Collect the settings of `glm`'s iterations, as R's `glm.control` does.

    Args:
        epsilon: The iterations stop when the deviance changes by less than this share of itself.
        maxit: The most iterations.
        trace: Whether to print the deviance at each iteration.

    Returns:
        A dict for the `control` of `glm`.

    Examples:
        >>> glm_control(maxit=50)
        {'epsilon': 1e-08, 'maxit': 50, 'trace': False}
    """
    return {
        "epsilon": number("epsilon", epsilon, 1e-300),
        "maxit": whole_number("maxit", maxit, 1),
        "trace": flag("trace", trace),
    }


def _print_iteration(deviance: float, iteration: int) -> None:
    print(f"Deviance = {format_number(deviance)} Iterations - {iteration}")


def requested_control(request: Request) -> dict[str, Any]:
    """Return the checked settings of the iterations, whether they came in `control` or as arguments."""
    control = {} if request["control"] is None else request["control"]
    direct = {name: request[name] for name in _CONTROLS if request[name] is not None}
    if not isinstance(control, Mapping) or not set(control) <= set(_CONTROLS) - set(direct):
        raise RStepError(f"'control' must be a dict of {quoted(_CONTROLS)}, with each given only once")
    return glm_control(**control, **direct)


def _read_start(start: Any) -> Start:
    return start if start is None or isinstance(start, Anchor) else numbers(to_vector(start, "start")).values.ravel()


class GeneralizedFit(Regression):
    """A glm's estimates and its values for each row. `GeneralizedModel` adds the generics that are built on them."""

    _for_users = "aic boundary control converged df_null family iter linear_predictors null_deviance prior_weights"
    has_link = r_counts_zero_weights = True

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        self.request = request
        family = self._first_family()
        super().__init__(request, terms, observations)
        one_of("method", request["method"], ["glm.fit"])
        self.control = requested_control(request)
        trace = _print_iteration if self.control["trace"] else None
        start = request["start"]
        self._start = _read_start(by_labels("start", start, self.design.names) if start is not None else None)
        self._control = Control(self.control["epsilon"], self.control["maxit"], trace)
        self.record, data = self._solve(family)
        estimate, self.family, self._aic = self.record.estimate, self.record.family, self.record.aic
        self.solution, self.deviance = estimate.solution, estimate.deviance
        self.iter, self.converged, self.boundary = estimate.iterations, estimate.converged, estimate.boundary
        self.tolerance, self.has_unit_dispersion = self._control.tolerance, type(self.family) in (binomial, poisson)
        self.is_least_squares = (self.family.family, self.family.link) == ("gaussian", "identity")
        self._check_solution()
        self.df_residual, self.df_null = self.record.nobs - self.rank, self.record.nobs - terms.intercept
        started = has_starting_values(self.frame, self._start)
        self.anchor = Anchor.of(data, estimate, self.design.names) if started else None
        self.null_deviance = starting_from(self.anchor, data).null_deviance(estimate)
        if isinstance(self._start, Anchor):
            self.request = self._with_own_start(request)

    def _with_own_start(self, request: Request) -> Request:
        """Return the request of a search's result, with a `start` for its own columns.

        The `start` is left out if the other starting values will do.
        """
        given, shown = {**request.given, "start": self.estimates}, {**request.shown, "start": Name("start")}
        if has_starting_values(self.frame, None) and not self.record.estimate.restarted:
            del given["start"], shown["start"]
        return replace(request, given=given, shown=shown)

    @property
    def request_for_other_terms(self) -> Request:
        """The request for refits, which start from this fit if it needed starting values."""
        given = self.request.given
        return self.request if self.anchor is None else replace(self.request, given={**given, "start": self.anchor})

    def _first_family(self) -> Family:
        return as_family(gaussian if self.request["family"] is None else self.request["family"])

    def _solve(self, family: Family) -> tuple[GlmRecord, GlmData]:
        start = checked_start(self.design, self._start)
        data = glm_data(self.model_terms, self.design, family, self._control, start)
        estimate = starting_from(anchor_in(self.design, self._start), data).estimate(start=start)
        return GlmRecord.of(data, estimate), data

    def submodels(self) -> GlmData:
        """Return the data from which to fit some of this model's columns."""
        data = glm_data(self.model_terms, self.design, self.family, self._control)
        return starting_from(self.anchor, data).for_submodels()

    @cached_property
    def problem(self) -> GlmProblem:
        with collected_warnings():  # They were given when the model was fitted.
            return glm_problem(self.model_terms, self.frame, self.family, self._control)

    @cached_property
    def fit(self) -> GlmFit:
        start = checked_start(self.design, self._start)
        eta = first_eta(self.frame, self.family, start)
        rows = self.problem.rows(self.design.matrix(), self.design.intercept, start, eta)
        return GlmFit.of(self.record.estimate, rows)

    def _score(self) -> MatrixScore:
        return self.record.score(self.model_terms, self.design)

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return GeneralizedFitter(self.observations, self.family, self._control, self._start, self._score())

    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        return self.rank, self._aic + (k - 2) * self.rank

    @entry_point
    def vcov(self, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
        scale = self.error_variance() if dispersion is None else number("dispersion", dispersion, 0)
        return self.covariance(flag("complete", complete), scale)

    def weights_of_type(self, type: str) -> pd.Series:
        name = "prior_weights" if one_of("type", type, ("prior", "working")) == "prior" else "weights"
        return padded_rows(self, lambda fit: getattr(fit, name))

    @property
    def aic(self) -> float:
        if isinstance(self.family, gaussian):
            warn_of_zero_weights(self.frame, self.nobs)
        return self._aic

    @property
    def estimates(self) -> Floats:
        return self.record.estimate.coefficients.copy()

    @property
    @by_rows
    def residuals(self) -> pd.Series:
        """The working residuals, as in R."""
        return self._on_rows(self.fit.working_residuals)

    @property
    @by_rows
    def fitted_values(self) -> pd.Series:
        return self._on_rows(self.fit.mu)

    @property
    @by_rows
    def linear_predictors(self) -> pd.Series:
        return self._on_rows(self.fit.eta)

    @property
    @by_rows
    def y(self) -> pd.Series:
        return self._on_rows(self.problem.response.y)

    @property
    @by_rows
    def weights(self) -> pd.Series:
        """The working weights, as in R."""
        return self._on_rows(self.fit.working_weights)

    @property
    @by_rows
    def prior_weights(self) -> pd.Series:
        return self._on_rows(self.problem.response.weights)

    def residual_values(self, type: str | None) -> Floats:
        kind = one_or_default("type", type, ("deviance", "pearson", "working", "response"), "deviance")
        if kind == "deviance" and not self.df_residual:
            return np.zeros(len(self.fit.eta))
        return residuals_of(self.family, self.problem.response, self.fit.eta, kind)

    def lack_of_optimum(self) -> str | None:
        if not (self.frame.in_memory and self.fit.is_separated(self.design.matrix())):
            return None
        return (
            "the data are separated, so some coefficients are infinite. They and their standard errors show only "
            "where each side stopped"
        )

    def error_variance(self) -> float:
        return self.record.error_variance()

    def log_likelihood(self) -> tuple[float, int]:
        parameters = self.rank + self.family.extra_parameters
        return parameters - self.aic / 2, parameters
