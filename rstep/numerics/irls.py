"""Iteratively reweighted least squares. It starts and stops where R does, so iteration counts and errors agree."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rstep.errors import FitError, FitWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, Response
from rstep.numerics.least_squares import Solution, decompose
from rstep.numerics.rows import Rows

_START_HINT = "give start=, or use the family's default link"


@dataclass(frozen=True)
class Control:
    epsilon: float = 1e-8
    maxit: int = 25
    trace: Callable[[float, int], None] | None = None  # Told each deviance and its iteration

    @property
    def tolerance(self) -> float:
        """For aliased columns."""
        return min(1e-7, self.epsilon / 1000)


@dataclass(frozen=True)
class GlmFit:
    solution: Solution  # Of the last weighted least-squares step
    coefficients: Floats  # Zero where aliased
    eta: Floats
    mu: Floats
    deviance: float
    working_weights: Floats  # From before the last update, as in R
    working_residuals: Floats
    iterations: int
    converged: bool
    boundary: bool

    @property
    def rank(self) -> int:
        return self.solution.rank


class _Point(NamedTuple):
    eta: Floats
    mu: Floats
    deviance: float


@dataclass(frozen=True)
class GlmProblem:
    """Everything about a fit but its columns."""

    family: Family
    response: Response
    offset: Floats
    control: Control

    def deviance(self, mu: Floats) -> float:
        return float(self.response.weights @ self.family.unit_deviances(self.response.y, mu))

    @property
    def nobs(self) -> int:
        return int(np.count_nonzero(self.response.weights))

    def for_submodels(self) -> "GlmProblem":
        """As R refits it for add1, drop1 and anova: from proportions and weights, with the counts forgotten."""
        y, weights = self.response.y, self.response.weights
        if self.response.trials is None:
            return self
        return replace(self, response=replace(self.response, start=(weights * y + 0.5) / (weights + 1)))

    @np.errstate(all="ignore")
    def null_deviance(self, fit: GlmFit, intercept: bool) -> float:
        """Of the intercept and offset alone. With both, it takes a fit, which starts from the given one."""
        y, weights = self.response.y, self.response.weights
        if not intercept:
            return self.deviance(self.family.linkinv(self.offset))
        if not self.offset.any():
            return self.deviance(np.full(len(y), np.average(y, weights=weights)))
        null = self.fit(np.ones((len(y), 1)), True, eta=self.family.linkfun(fit.mu))
        if not null.converged:
            warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?", FitWarning)
        return null.deviance

    def dispersion(self, fit: GlmFit) -> float:
        """One, or Pearson's estimate."""
        if self.family.fixed_dispersion:
            return 1.0
        used, df = fit.working_weights > 0, self.nobs - fit.rank
        return float(fit.working_weights[used] @ fit.working_residuals[used] ** 2) / df if df else math.nan

    @np.errstate(all="ignore")
    def aic(self, fit: GlmFit) -> float:
        parameters = fit.rank + self.family.extra_parameters
        return float(self.family.minus_twice_log_likelihood(self.response, fit.mu, fit.deviance)) + 2 * parameters

    @np.errstate(all="ignore")
    def fit(self, x: Floats, intercept: bool, start: Floats | None = None, eta: Floats | None = None) -> GlmFit:
        """Fit the columns `x`, from linear predictors `eta`, else coefficients `start`, else the family's means."""
        if not x.shape[1]:
            eta = self.offset
        elif eta is None:
            eta = self.family.linkfun(self.response.start) if start is None else x @ start + self.offset
        point = self._at(eta)
        if not self._is_valid(point) or not np.isfinite(eta).all():
            raise FitError(f"cannot find valid starting values for the {self.family.link} link: {_START_HINT}")
        coefficients, converged, boundary, iteration = start, not x.shape[1], not x.shape[1], 0
        solution, weights = self._weighted_step(x, intercept, point)
        while not converged and iteration < self.control.maxit:
            if iteration:
                solution, weights = self._weighted_step(x, intercept, point)
            iteration += 1
            proposal = solution.coefficients(aliased=0)
            if not np.isfinite(proposal).all():
                raise FitError(f"non-finite coefficients at iteration {iteration}: {_START_HINT}")
            earlier, point = point, self._at(x @ proposal + self.offset)
            if self.control.trace:
                self.control.trace(point.deviance, iteration)
            boundary = not (math.isfinite(point.deviance) and self._is_valid(point))
            if boundary:
                proposal, point = self._halve(x, coefficients, proposal, point)
            coefficients = proposal
            converged = abs(point.deviance - earlier.deviance) / (abs(point.deviance) + 0.1) < self.control.epsilon
        if iteration:
            self._warn(converged, boundary, point.mu)
        residuals = (self.response.y - point.mu) / self.family.link_function.slope(point.eta)
        final = np.empty(0) if coefficients is None else coefficients
        return GlmFit(solution, final, *point, weights, residuals, iteration, converged, boundary)

    def _at(self, eta: Floats) -> _Point:
        mu = self.family.link_function.inverse(eta)
        return _Point(eta, mu, self.deviance(mu))

    def _is_valid(self, point: _Point) -> bool:
        return self.family.link_function.accepts(point.eta) and self.family.accepts(point.mu)

    def _weighted_step(self, x: Floats, intercept: bool, point: _Point) -> tuple[Solution, Floats]:
        slope = self.family.link_function.slope(point.eta)
        informative = (self.response.weights > 0) & (slope != 0)
        weights = self.response.weights * slope**2 / self.family.variance(point.mu)
        target = point.eta - self.offset + (self.response.y - point.mu) / slope
        if not informative.all():
            weights, target = np.where(informative, weights, 0), np.where(informative, target, 0)
        if not (np.isfinite(target).all() and weights.min() >= 0 and 0 < weights.max() < math.inf):
            raise FitError(f"NA/NaN/Inf in the working weights, as the fit diverged: {_START_HINT}")
        factor = Rows(x, target, weights, intercept).factor()
        return decompose(factor, x.shape[1], self.control.tolerance), weights

    def _halve(self, x: Floats, last: Floats | None, proposal: Floats, point: _Point) -> tuple[Floats, _Point]:
        """Retreat towards the last good coefficients until the deviance is finite and the means are in range."""
        if last is None:
            raise FitError(f"no valid set of coefficients has been found: {_START_HINT}")
        stages: list[tuple[str, Callable[[_Point], bool]]] = [
            ("step size truncated due to divergence", lambda at: math.isfinite(at.deviance)),
            ("step size truncated: out of bounds", self._is_valid),
        ]
        for message, is_good in stages:
            halvings = 0
            while not is_good(point):
                if not halvings:
                    warn(message, FitWarning)
                if (halvings := halvings + 1) > self.control.maxit:
                    raise FitError(f"cannot correct step size: {_START_HINT}")
                proposal = (proposal + last) / 2
                point = self._at(x @ proposal + self.offset)
        return proposal, point

    def _warn(self, converged: bool, boundary: bool, mu: Floats) -> None:
        if not converged:
            warn("glm.fit: algorithm did not converge", FitWarning)
        if boundary:
            warn("glm.fit: algorithm stopped at boundary value", FitWarning)
        self.family.warn_at_boundary(mu)


def score_statistic(smaller: GlmFit, larger_x: Floats, intercept: bool) -> float:
    """Rao's statistic for the columns that `larger_x` adds: what they explain of the working residuals."""
    rows = Rows(larger_x, smaller.working_residuals, smaller.working_weights, intercept)
    effects = decompose(rows.factor(), larger_x.shape[1], Control().tolerance).effects[intercept:]
    return float(effects @ effects)
