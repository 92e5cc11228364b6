"""Theta and the coefficients of a negative binomial model, by maximum likelihood (Lawless 1987)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import digamma, zeta

from rstep.errors import FitError, FitWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Response, negative_binomial
from rstep.numerics.glm_problem import GlmFit, GlmProblem

RoundReporter = Callable[[int, float, float], None]  # It is told each round's number, theta and deviance.
_SETTLED = 1e-12  # A relative change in theta that cannot show in the ten digits of the call
_STRIDE = 0.1
_POISSON_ABOVE = 1e7  # A theta of so many times the largest count adds nothing visible to the variance.


def estimated_family(theta: float, link: str) -> negative_binomial:
    """Return the family for an estimated theta, whose dispersion counts as known."""
    family = negative_binomial(theta, link)
    family.fixed_dispersion = True
    return family


@dataclass(frozen=True, eq=False)
class ThetaFit:
    problem: GlmProblem
    fit: GlmFit
    theta: float
    standard_error: float
    twice_log_likelihood: float
    trouble: str | None


def _digamma_less_log(x: Floats) -> Floats:
    """Return digamma(x) - log(x), by its asymptotic series where the subtraction would lose the digits."""
    direct = digamma(x) - np.log(x)
    if x.max() < 100:
        return direct
    return np.where(x < 100, direct, -1 / (2 * x) - (1 / 12 - (1 / 120 - x**-2 / 252) / x**2) / x**2)


class Counts:
    """A response with its distinct values, on which alone the costly functions need to be evaluated."""

    def __init__(self, response: Response) -> None:
        self.y, self.weights = response.y, response.weights
        self.values, places = np.unique(np.append(0, self.y), return_inverse=True)  # The first is 0.
        self.totals = np.bincount(places[1:], self.weights)  # The weight of each value

    def score(self, theta: float, mu: Floats) -> float:
        """Return the slope of the log-likelihood in theta, in a form that stays accurate near the poisson."""
        excess = (self.y - mu) / (theta + mu)
        log_ratio = np.log1p(excess)
        if excess.min() <= -0.5:
            far = excess <= -0.5
            log_ratio[far] = np.log((theta + self.y[far]) / (theta + mu[far]))
        parts = _digamma_less_log(theta + self.values)
        return float(self.totals @ (parts - parts[0]) + self.weights @ (log_ratio - excess))

    def information(self, theta: float, mu: Floats) -> float:
        """Return the observed information on theta, with the means held fixed."""
        of_values = self.totals @ (zeta(2, theta + self.values) - zeta(2, theta))
        return -float(of_values + self.weights @ ((mu**2 + theta * self.y) / (theta * (theta + mu) ** 2)))


@np.errstate(all="ignore")
def _likeliest_theta(counts: Counts, mu: Floats, near: float, stride: float, ceiling: float) -> float:
    """Walk uphill from `near` until the score changes sign, and take its root. `stride` is in the logarithm."""
    from scipy.optimize import brentq  # Slow to load

    score = cache(lambda log_theta: counts.score(np.exp(log_theta), mu))
    here = math.log(near)
    stride = math.copysign(stride, score(here))
    while score(here + stride) * stride > 0:
        here, stride = here + stride, math.copysign(max(2 * abs(stride), _STRIDE), stride)
        if stride > 0 and here > math.log(ceiling):
            return ceiling
        if here < -50:
            raise FitError("theta has no estimate, as the likelihood rises while it falls to 0: are all counts zero?")
    return min(ceiling, math.exp(brentq(score, here, here + stride, xtol=1e-14)))


def alternate(
    problem: GlmProblem, first: GlmFit, x: Floats, intercept: bool, trace: RoundReporter | None = None
) -> ThetaFit:
    """Maximise over theta and the coefficients in turn. They are asymptotically independent, so few rounds do."""
    response, fit, theta, change = problem.response, first, 1.0, math.inf
    ceiling = _POISSON_ABOVE * (1 + float(response.y[response.weights > 0].max()))
    counts = Counts(response)
    for count in range(1, problem.control.maxit + 1):
        earlier, theta = theta, _likeliest_theta(counts, fit.mu, theta, min(change, _STRIDE), ceiling)
        problem = replace(problem, family=estimated_family(theta, problem.family.link))
        fit = problem.fit(x, intercept, fit.coefficients, fit.eta)
        if trace:
            trace(count, theta, fit.deviance)
        if (change := abs(theta / earlier - 1)) < _SETTLED:
            break
    information = counts.information(theta, fit.mu)
    error, trouble = information**-0.5 if information > 0 else math.inf, None
    if theta == ceiling:
        error, trouble = math.inf, "iteration limit reached"
        warn(f"{trouble}: theta grows without bound, as the counts are not overdispersed; use poisson", FitWarning)
    elif change > max(_SETTLED, problem.control.epsilon):
        trouble = "alternation limit reached"
        warn(f"{trouble} before theta settled: raise maxit", FitWarning)
    return ThetaFit(problem, fit, theta, error, 2 * float(problem.family.likelihood_sums(response, fit.mu)[0]), trouble)
