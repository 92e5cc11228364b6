"""`lmer` of R's lme4 package."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rstep.arguments import flag, number
from rstep.design.caller import Env
from rstep.design.response import linear_response
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, UnsupportedError, warn
from rstep.models.findings import Findings, Reporting
from rstep.models.likelihood import LogLikelihood
from rstep.models.mixed.candidates import LinearMixedFitter
from rstep.models.mixed.control import at_optimum, read_control
from rstep.models.mixed.deviance import LinearProblem, first_theta
from rstep.models.mixed.fit import MixedEstimate
from rstep.models.mixed.model import MixedModel
from rstep.models.mixed.optimiser import Convergence, Minimum
from rstep.models.mixed.satterthwaite import AtTheta, Satterthwaite
from rstep.models.mixed.structure import lower_cells
from rstep.models.request import Request
from rstep.numerics.arrays import Floats


@entry_point
def lmer(
    formula: str,
    data: Any = None,
    REML: bool = True,
    control: Mapping[str, Any] | None = None,
    start: Any = None,
    verbose: int = 0,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    offset: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    devFunOnly: bool = False,
    *,
    env: Env = None,
) -> "LinearMixedModel":
    """Fit a linear mixed model, as lme4's `lmer` does.

    Args:
        formula: A formula with random terms: (1 | g) for intercepts, (x | g) for slopes too, (x || g) for slopes that
            are not correlated with them, (1 | a/b) for nested groups, and (1 | a) + (1 | b) for crossed ones.
        data: As in `lm`, but in memory.
        REML: Whether to maximise the restricted likelihood, rather than the likelihood.
        control: A dict from `lmerControl`.
        start: The theta to start from, alone or as dict(theta=...).
        verbose: Only 0 is supported.
        subset: As in `lm`.
        weights: As in `lm`.
        na_action: As in `lm`.
        offset: As in `lm`.
        contrasts: As in `lm`. They apply to the fixed effects.
        devFunOnly: Only False is supported. A fit's `problem().criterion` is the function of theta.
        env: As in `lm`.

    Returns:
        A `LinearMixedModel`.

    Examples:
        >>> R.print(fixef(lmer("mpg ~ wt + (1 | cyl)", mtcars)), digits=4)
        (Intercept)          wt
             31.525      -3.518
    """
    return Request(lmer, LinearMixedModel).called(**locals())


@entry_point
def lmerControl(
    optimizer: str | None = None,
    restart_edge: bool | None = None,
    boundary_tol: float | None = None,
    calc_derivs: bool | None = None,
    *,
    check_nobs_vs_nlev: str | None = None,
    check_nobs_vs_nRE: str | None = None,
    check_rankX: str | None = None,
    check_scaleX: str | None = None,
    check_conv_grad: str | None = None,
    check_conv_singular: str | None = None,
    check_conv_hess: str | None = None,
    optCtrl: Mapping[str, float] | None = None,
) -> dict[str, Any]:
    """Collect the settings of `lmer`, as lme4's `lmerControl` does.

    Args:
        optimizer: "nloptwrap", the default, stops where R does. "bobyqa", "Nelder_Mead" and "nlminbwrap" all give the
            optimum, to more digits.
        restart_edge: Whether to search again from a bound if the criterion falls inwards. The default is True.
        boundary_tol: Within this distance of its bound, a parameter is tried on it. The default is 1e-5.
        calc_derivs: Whether to check the gradient and the Hessian, as is done by default below 10,000 rows and 10
            parameters.
        check_nobs_vs_nlev: For a level in each row: "stop" (the default), "warning" or "ignore".
        check_nobs_vs_nRE: The same for a term with as many effects as rows.
        check_rankX: For aliased columns: "message+drop.cols" (the default), "silent.drop.cols" or "stop.deficient".
        check_scaleX: For predictors on very different scales: "warning" (the default) or "ignore".
        check_conv_grad: The same for a large gradient.
        check_conv_singular: For a singular fit: "message" (the default) or "ignore".
        check_conv_hess: For a Hessian that is nearly singular: "warning" (the default) or "ignore".
        optCtrl: For nloptwrap, a dict of `maxeval`, `xtol_abs`, `xtol_rel`, `ftol_abs` and `ftol_rel`. For the others,
            of `maxfun`.

    Returns:
        A dict of the settings that were given.

    Examples:
        >>> lmerControl(optimizer="bobyqa")
        {'optimizer': 'bobyqa'}
    """
    given = {name: value for name, value in locals().items() if value is not None}
    read_control(given)
    return given


class LinearMixedModel(MixedModel):
    """The result of `lmer`, like an object of lme4's class `lmerMod`.

    Examples:
        >>> lmer("mpg ~ wt + (1 | cyl)", mtcars).theta.round(3)
        array([1.111])
    """

    r_class: tuple[str, ...] = ("lmerMod",)
    solves_for_beta = True
    _reaches_optimum = False  # As R's refits by ML do, and so the candidates that are made from one

    def problem(self, x: Floats | None = None) -> LinearProblem:
        """Return the criterion as a function of theta, for this model's columns or for others on its rows."""
        y, offset = linear_response(self.model_terms, self.frame), self.frame.offset(self.model_terms)
        x = self.fixed_matrix if x is None else x
        intercept = bool(x.shape[1] and (x[:, 0] == 1).all())
        return LinearProblem(self.structure, x, y if offset is None else y - offset, self.frame.weights, intercept)

    def _estimated(self, x: Floats, like: Self | None) -> MixedEstimate:
        if number("verbose", self.request["verbose"]) or flag("devFunOnly", self.request["devFunOnly"]):
            raise UnsupportedError("'verbose' and 'devFunOnly' are not supported: leave them out")
        if self.nobs < len(self.frame):
            warn(
                "with a weight of zero, R's criterion is infinite and its fit stays at the start. rstep leaves such "
                "rows out, as if they had been removed from the data",
                RDifferenceWarning,
            )
        problem, control, lower = self.problem(x), self.control, self.structure.lower
        is_REML = flag("REML", self.request["REML"]) and bool(x.shape[1])  # Without fixed effects they are the same.
        objective = partial(problem.criterion, REML=is_REML)
        if (start := self.given_theta()) is None:
            start = first_theta(self.structure, linear_response(self.model_terms, self.frame))
        found = control.minimum(objective, start, lower)
        if like is not None and like._reaches_optimum and not is_REML:
            self._reaches_optimum = True
            found = at_optimum(objective, self.structure, found.point) if len(lower) > 1 else found
        faults = control.faults(objective, found, self.structure, len(self.frame))
        return _estimate(problem, found, is_REML, Convergence(control.optimizer, found.code, faults, found.evaluations))

    def satterthwaite(self) -> Satterthwaite:
        problem, theta = self.problem(), self.estimate.theta

        def evaluate(point: Floats) -> AtTheta:
            determinants, upper = problem.factor(point)
            if self.is_REML:
                determinants += 2 * np.log(np.abs(upper.diagonal()[:-1])).sum()
            inverse = lapack.dtrtri(upper[:-1, :-1])[0] if problem.width else upper[:0, :0]
            return AtTheta(determinants, upper[-1, -1] ** 2, inverse @ inverse.T)

        count = problem.nobs - (problem.width if self.is_REML else 0)
        return Satterthwaite.of(evaluate, theta, self._theta_scales(), count, self.estimate.beta)

    def _theta_scales(self) -> Floats:
        """Return each parameter's size, or where it is small, the error of its effect in the largest group."""
        weights, scales = 1 if self.frame.weights is None else self.frame.weights, []
        for term in self.structure.terms:
            squares = np.array([np.bincount(term.factor.codes, weights * column**2).max() for column in term.values.T])
            scales.append(1 / np.sqrt(np.where(squares > 0, squares, 1))[lower_cells(term.width)[0]])
        return np.hypot(self.estimate.theta, np.concatenate(scales))

    def degrees_of_freedom(self, rows: Floats) -> Floats:
        with np.errstate(all="ignore"):  # A row of zeros has no variance.
            return self.satterthwaite().degrees(rows) if rows.size else np.full(len(rows), np.inf)

    def findings(self, asked: Reporting) -> Findings:
        note = "Intervals and p-values are from the t distribution, with Satterthwaite's degrees of freedom."
        return super().findings(asked)._replace(method=note)

    @cached_property
    def _by_ML(self) -> MixedEstimate:
        problem = self.problem()
        found = at_optimum(partial(problem.criterion, REML=False), self.structure, self.estimate.theta)
        return _estimate(problem, found, False, Convergence("bobyqa", found.code, (), found.evaluations))

    def for_comparison(self) -> Self:
        """Return the fit by maximum likelihood, as lme4's `refitML` does: it goes on from here to the optimum."""
        if not self.is_REML:
            return self
        refit = copy(self)
        refit.request, refit.estimate = self.request.with_argument("REML", False), self._by_ML
        refit._reaches_optimum = True
        return refit

    def title(self, in_summary: bool) -> list[str]:
        return [f"Linear mixed model fit by {'REML' if self.is_REML else 'maximum likelihood '} ['{self.r_class[0]}']"]

    @property
    def y(self) -> pd.Series:
        return self._on_rows(linear_response(self.model_terms, self.frame))

    def residual_values(self, type: str | None) -> Floats:
        values, weights = linear_response(self.model_terms, self.frame) - self.eta(), self.frame.weights
        return values * np.sqrt(weights) if type in ("pearson", "deviance") and weights is not None else values

    @property
    def restricted_to(self) -> frozenset[str] | None:
        """The fixed effects that a REML likelihood has been freed of. Only those with the same can be compared."""
        return frozenset(self.fixed_names) if self.is_REML else None

    def deviance_function(self) -> Callable[[Floats, float, Floats], float]:
        return self.problem().deviance_at

    def residual_variances(self, null: Any) -> dict[str, float]:
        return {"": self.estimate.sigma**2}

    def criterion_by(self, REML: bool) -> float:
        """Return the REML criterion or the deviance at this fit's theta, whichever of them it minimised."""
        return self.estimate.criterion if self.is_REML == REML else self.problem().criterion(self.estimate.theta, REML)

    def logLik(self, REML: bool | None = None) -> LogLikelihood:
        value = self.criterion_by(self.is_REML if REML is None else flag("REML", REML))
        return LogLikelihood(-value / 2, self.parameter_count, self.nobs)

    def fitter(self, as_mass: bool = False) -> LinearMixedFitter:
        model = self.for_comparison()
        return LinearMixedFitter(model, model._reaches_optimum)

    def fitter_for_submodels(self) -> Any:
        return self.fitter()

    def REMLcrit(self) -> float:
        return self.criterion_by(REML=True)

    @property
    def deviance(self) -> float:
        if self.is_REML:
            warn("deviance() is deprecated for REML fits: use REMLcrit, or fit with REML=False", FitWarning)
        return self.estimate.criterion


def _estimate(problem: LinearProblem, found: Minimum, is_REML: bool, convergence: Convergence) -> MixedEstimate:
    beta, u, triangle = problem.solution(found.point)
    sigma = abs(triangle[-1, -1]) / math.sqrt(problem.nobs - (problem.width if is_REML else 0))
    return MixedEstimate(found.point, beta, u, float(sigma), triangle[:-1, :-1], found.value, convergence, is_REML)
