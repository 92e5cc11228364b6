"""The negative binomial family, and the alternation between coefficients and theta (Venables and Ripley 2002, 7.4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import digamma, polygamma

from rstep.errors import FitError, FitWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Response, negative_binomial
from rstep.numerics.glm_problem import GlmFit, GlmProblem
from rstep.numerics.links import EPSILON

Trace = Callable[[int, float, float], None]  # Told each round, its theta and its deviance


def estimated_family(theta: float, link: str) -> negative_binomial:
    """Once theta has been estimated, the dispersion counts as known."""
    family = negative_binomial(theta, link)
    family.fixed_dispersion = True
    return family


@dataclass(frozen=True)
class ThetaFit:
    problem: GlmProblem  # With the last theta but one, as in R
    fit: GlmFit
    theta: float
    standard_error: float
    twice_log_likelihood: float
    trouble: str | None


@np.errstate(all="ignore")
def _estimate_theta(response: Response, mu: Floats, limit: int) -> tuple[float, float, str | None]:
    """Newton's method from the moment estimate. Also gives the standard error, and what went wrong."""
    y, weights = response.y, response.weights
    theta, change, information, iteration = weights.sum() / (weights @ (y / mu - 1) ** 2), 1.0, math.nan, 1
    while iteration < limit and abs(change) > EPSILON**0.25:
        theta = abs(theta)
        total = mu + theta
        slope = digamma(theta + y) - digamma(theta) + np.log(theta) + 1 - np.log(total) - (y + theta) / total
        bend = polygamma(1, theta) - polygamma(1, theta + y) - 1 / theta + 2 / total - (y + theta) / total**2
        information = weights @ bend
        change = weights @ slope / information
        theta, iteration = theta + change, iteration + 1
    if not 0 < theta < math.inf:
        raise FitError("theta cannot be estimated: the counts may be all zero, or not overdispersed; try poisson")
    trouble = "iteration limit reached" if iteration == limit else None
    if trouble:
        warn(f"{trouble} while estimating theta: if it is huge, a poisson glm will do", FitWarning)
    return float(theta), float(np.sqrt(1 / information)), trouble


def alternate(problem: GlmProblem, first: GlmFit, x: Floats, intercept: bool, trace: Trace | None = None) -> ThetaFit:
    """From a first fit, estimate theta and the coefficients in turn."""
    control, link, response, fit = problem.control, problem.family.link, problem.response, first

    def log_likelihood(theta: float, mu: Floats) -> float:
        return float(negative_binomial(theta).likelihood_sums(response, mu)[0])

    theta, error, trouble = _estimate_theta(response, fit.mu, control.maxit)
    likelihood, spread = log_likelihood(theta, fit.mu), math.sqrt(2 * max(1, problem.nobs - fit.rank))
    for number_of_round in range(1, control.maxit + 1):
        problem, earlier = replace(problem, family=estimated_family(theta, link)), (theta, likelihood)
        # As in R, theta comes from the means before this refit.
        theta, error, trouble = _estimate_theta(response, fit.mu, control.maxit)
        fit = problem.fit(x, intercept, eta=problem.family.linkfun(fit.mu))
        likelihood = log_likelihood(theta, fit.mu)
        if trace:
            trace(number_of_round, theta, 2 * (log_likelihood(theta, response.y) - likelihood))
        if abs(likelihood - earlier[1]) / spread + abs(theta - earlier[0]) <= control.epsilon:
            break
    else:
        trouble = "alternation limit reached"
        warn(f"{trouble}: theta has not settled; raise maxit", FitWarning)
    return ThetaFit(problem, fit, theta, error, 2 * likelihood, trouble)
