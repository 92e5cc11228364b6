"""Theta and the coefficients of a negative binomial model, by maximum likelihood (Lawless 1987)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import digamma, polygamma

from rstep.errors import FitError, FitWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Response, negative_binomial
from rstep.numerics.glm_problem import GlmFit, GlmProblem

RoundReporter = Callable[[int, float, float], None]  # Told each round, its theta and its deviance
_SETTLED = 1e-12  # A relative change in theta that cannot show in the ten digits of the call
_POISSON_ABOVE = 1e7  # Times the largest count: such a theta adds nothing visible to the variance.


def estimated_family(theta: float, link: str) -> negative_binomial:
    """Once theta has been estimated, the dispersion counts as known."""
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
    """By its asymptotic series where the subtraction would lose the digits."""
    return np.where(x < 100, digamma(x) - np.log(x), -1 / (2 * x) - (1 / 12 - (1 / 120 - x**-2 / 252) / x**2) / x**2)


def _score(log_theta: float, response: Response, mu: Floats) -> float:
    """The slope of the log-likelihood in theta, in terms that stay accurate as it flattens towards the poisson."""
    y, theta = response.y, np.exp(log_theta)
    excess = (y - mu) / (theta + mu)
    log_ratio = np.where(excess > -0.5, np.log1p(excess), np.log((theta + y) / (theta + mu)))
    return float(response.weights @ (_digamma_less_log(theta + y) - _digamma_less_log(theta) + log_ratio - excess))


def _standard_error(theta: float, response: Response, mu: Floats) -> float:
    """From the observed information, with the means held fixed."""
    y = response.y
    curvature = polygamma(1, theta + y) - polygamma(1, theta) + (mu**2 + theta * y) / (theta * (theta + mu) ** 2)
    information = -float(response.weights @ curvature)
    return information**-0.5 if information > 0 else math.inf


@np.errstate(all="ignore")
def _likeliest_theta(response: Response, mu: Floats, near: float, ceiling: float) -> float:
    """Walk uphill from `near` until the score changes sign, and take its root."""
    from scipy.optimize import brentq  # Slow to load

    here = math.log(near)
    stride = math.copysign(0.1, _score(here, response, mu))
    while _score(here + stride, response, mu) * stride > 0:
        here, stride = here + stride, 2 * stride
        if stride > 0 and here > math.log(ceiling):
            return ceiling
        if here < -50:
            raise FitError("theta has no estimate, as the likelihood rises while it falls to 0: are all counts zero?")
    return min(ceiling, math.exp(brentq(_score, here, here + stride, (response, mu), xtol=1e-14)))


def alternate(
    problem: GlmProblem, first: GlmFit, x: Floats, intercept: bool, trace: RoundReporter | None = None
) -> ThetaFit:
    """Maximise over theta and the coefficients in turn. They are asymptotically independent, so few rounds do."""
    response, fit, theta, change = problem.response, first, 1.0, math.inf
    ceiling = _POISSON_ABOVE * (1 + float(response.y[response.weights > 0].max()))
    for count in range(1, problem.control.maxit + 1):
        earlier, theta = theta, _likeliest_theta(response, fit.mu, theta, ceiling)
        problem = replace(problem, family=estimated_family(theta, problem.family.link))
        fit = problem.fit(x, intercept, fit.coefficients, fit.eta)
        if trace:
            trace(count, theta, fit.deviance)
        if (change := abs(theta / earlier - 1)) < _SETTLED:
            break
    error, trouble = _standard_error(theta, response, fit.mu), None
    if theta == ceiling:
        error, trouble = math.inf, "iteration limit reached"
        warn(f"{trouble}: theta grows without bound, as the counts are not overdispersed; use poisson", FitWarning)
    elif change > max(_SETTLED, problem.control.epsilon):
        trouble = "alternation limit reached"
        warn(f"{trouble} before theta settled: raise maxit", FitWarning)
    return ThetaFit(problem, fit, theta, error, 2 * float(problem.family.likelihood_sums(response, fit.mu)[0]), trouble)
