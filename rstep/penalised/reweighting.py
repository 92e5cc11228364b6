"""What a penalised glm works out between sweeps: its means, its working weights and its deviance."""

import math

import numpy as np
from scipy.special import expit, rel_entr

from rstep.numerics.arrays import Floats
from rstep.numerics.compiled import SUMS_IN_ANY_ORDER, kernel
from rstep.penalised.descent import EXPLAINED, GAUSSIAN, INTERCEPT, POISSON, TOTAL_WEIGHT, Iterate, Problem

SMALLEST_PROBABILITY = 1e-9
_LARGEST_LOGIT = math.log(1 / SMALLEST_PROBABILITY - 1)
LARGEST_EXPONENT = 32
_SERIES = (*(1 / math.factorial(order) for order in range(10, 0, -1)), 0.0)


@kernel(fastmath={"contract"}, forceinline=True)
def exponential(exponent: float) -> float:
    """Return e to this power by plain arithmetic, as a loop that calls `math.exp` cannot use vector instructions.

    It is good to 14 digits from 0 to LARGEST_EXPONENT, and to 13 as far below 0.
    """
    small, excess = exponent / 2**8, 0.0
    for coefficient in _SERIES:  # Of exp(small) - 1, which keeps more digits than exp(small)
        excess = excess * small + coefficient
    for _ in range(5):  # Each doubles the exponent, and undoes one of the halvings.
        excess *= 2 + excess
    power = 1 + excess
    for _ in range(3):  # By now the excess may be near -1, and would lose digits.
        power *= power
    return power


@kernel(fastmath={"contract"}, error_model="numpy", forceinline=True)
def _probability(logit: float) -> float:
    odds = exponential(min(abs(logit), _LARGEST_LOGIT))
    rarer = 0.0 if abs(logit) > _LARGEST_LOGIT else 1 / (1 + odds)
    return 1 - rarer if logit > 0 else rarer


def _reweight_in_numpy(problem: Problem, state: Iterate, means: Floats, smallest_variance: float) -> None:
    eta = problem.offset + state.sums[INTERCEPT] + state.eta
    if problem.family == POISSON:
        variances = np.exp(np.minimum(eta, 700.0), out=means)
    else:
        expit(eta, out=means)
        if (certain := np.abs(eta) > _LARGEST_LOGIT).any():
            means[certain] = eta[certain] > 0
        variances = np.maximum(means * (1 - means), smallest_variance)
    np.multiply(problem.weights, variances, out=state.working_weights)
    np.multiply(problem.weights, problem.y - means, out=state.residuals)
    state.sums[TOTAL_WEIGHT] = state.working_weights.sum()


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_reweight_in_numpy)
def reweight(problem: Problem, state: Iterate, means: Floats, smallest_variance: float) -> None:
    """Approximate a glm by a quadratic at the current coefficients, and leave the fitted means in `means`."""
    offset, eta, intercept, total = problem.offset, state.eta, state.sums[INTERCEPT], 0.0
    y, weights, working_weights, residuals = problem.y, problem.weights, state.working_weights, state.residuals
    if problem.family == POISSON:
        for i in range(len(means)):
            means[i] = math.exp(min(offset[i] + intercept + eta[i], 700.0))
    else:
        for i in range(len(means)):
            means[i] = _probability(offset[i] + intercept + eta[i])
    for i in range(len(means)):
        mean = means[i]
        variance = mean if problem.family == POISSON else max(mean * (1 - mean), smallest_variance)
        working_weights[i], residuals[i] = weights[i] * variance, weights[i] * (y[i] - mean)
        total += weights[i] * variance
    state.sums[TOTAL_WEIGHT] = total


def _half_deviance_in_numpy(problem: Problem, means: Floats) -> float:
    y = problem.y
    if problem.family == POISSON:
        return problem.weights.dot(means - y + rel_entr(y, means))
    means = means.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return problem.weights.dot(rel_entr(y, means) + rel_entr(1 - y, 1 - means))


@kernel(in_numpy=_half_deviance_in_numpy)
def half_deviance(problem: Problem, means: Floats) -> float:
    """Return half the deviance. Rows of 0 or 1 that weigh the same multiply their likelihoods, to share a logarithm."""
    ys, weights, total, likelihood = problem.y, problem.weights, 0.0, 1.0
    for i in range(len(means)):
        y, mean = ys[i], means[i]
        if problem.family == POISSON:
            total += weights[i] * (mean - y + (y * math.log(y / mean) if y > 0 else 0.0))
            continue
        mean = min(max(mean, SMALLEST_PROBABILITY), 1 - SMALLEST_PROBABILITY)
        if y * (1 - y) > 0:
            total += weights[i] * (y * math.log(y / mean) + (1 - y) * math.log((1 - y) / (1 - mean)))
        else:
            likelihood *= y * mean + (1 - y) * (1 - mean)
        if likelihood < 1e-280 or i + 1 == len(means) or weights[i + 1] != weights[i]:
            total -= weights[i] * math.log(likelihood)
            likelihood = 1.0
    return total


@kernel()
def share_explained(problem: Problem, state: Iterate, means: Floats, null_loss: float) -> float:
    return state.sums[EXPLAINED] if problem.family == GAUSSIAN else 1 - half_deviance(problem, means) / null_loss
