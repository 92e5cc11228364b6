"""The penalties of `bestglm`, and which model BICq chooses for each q (Xu and McLeod, 2010)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, expit


def penalty(criterion: str, t: float, k: int, available: int, nobs: int) -> float:
    """Return what is added to -2 log L for `k` of the `available` coefficients. The intercept is not counted."""
    if criterion == "AIC":
        return 2 * k
    bayesian = k * math.log(nobs)
    if criterion == "BICg":
        return bayesian + 2 * t * math.log(math.comb(available, k))
    if criterion == "BICq":
        return bayesian - 2 * k * math.log(t / (1 - t)) if 0 < t < 1 else math.copysign(math.inf, t - 0.5)
    return bayesian


@dataclass(frozen=True)
class QRange:
    """The q, from `q1` to `q2`, for which BICq chooses `size`.

    Its penalty per coefficient is from `least` to `most`.
    """

    size: int
    log_likelihood: float
    q1: float
    q2: float
    least: float
    most: float


def q_ranges(log_likelihoods: Sequence[float], nobs: int) -> list[QRange]:
    """Return the ranges of the sizes that some q chooses, from the best log-likelihood of each size."""

    def gain(smaller: int, larger: int) -> float:
        return 2 * (log_likelihoods[larger] - log_likelihoods[smaller]) / (larger - smaller)

    def q_at(price: float) -> float:
        """Return the q of a penalty.

        Like R's, it is taken as a complement, so that one below rounding error is zero.
        """
        return 1 - float(expit((price - math.log(nobs)) / 2))

    ranges = []
    for size, value in enumerate(log_likelihoods):
        most = min((gain(other, size) for other in range(size)), default=math.inf)
        least = max((gain(size, other) for other in range(size + 1, len(log_likelihoods))), default=-math.inf)
        if q_at(most) < q_at(least):
            ranges.append(QRange(size, value, q_at(most), q_at(least), max(least, 0), most))
    return ranges


def best_ranges(ranges: Sequence[QRange], level: float) -> tuple[QRange, QRange]:
    """Return the size at which a chi-squared test at `level` stops; and of it and the larger ones, the most stable."""
    critical = chdtri(1, 1 - level)
    passed = [found for found in ranges if found.least <= critical]
    return passed[0], passed[int(np.argmax([found.most - found.least for found in passed]))]
