"""The negative binomial family, and the alternation between coefficients and theta (Venables and Ripley 2002, 7.4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import digamma, gammaln, polygamma, xlogy

from rstep.arguments import number
from rstep.errors import FitError, FitWarning, warn
from rstep.number_format import format_number, round_decimals
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, Response, refuse_values
from rstep.numerics.glm_problem import GlmFit, GlmProblem
from rstep.numerics.links import EPSILON

Trace = Callable[[int, float, float], None]  # Told each round, its theta and its deviance


class negative_binomial(Family):
    """For counts with the variance mu + mu^2 / theta, where `theta` is known. `glm_nb` estimates it.

    Links: log (the default), sqrt, identity.
    """

    default_link = "log"
    extra_parameters = 0

    def __init__(self, theta: float, link: str | None = None) -> None:
        super().__init__(link)
        self.theta = number("theta", theta, 1e-300)
        self.family = f"Negative Binomial({format_number(round_decimals(self.theta, 4))})"

    def variance(self, mu: Floats) -> Floats:
        return mu + mu**2 / self.theta

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (y * np.log(np.maximum(1, y) / mu) - (y + self.theta) * np.log((y + self.theta) / (mu + self.theta)))

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        y, theta = response.y, self.theta
        ways = gammaln(theta + y) - gammaln(theta) - gammaln(y + 1)
        return np.array([response.weights @ (ways + xlogy(y, mu / (theta + mu)) - theta * np.log1p(mu / theta))])

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        refuse_values(y < 0, y, "negative values not allowed for the negative binomial family", name)
        return Response(y, weights, y + (y == 0) / 6)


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
