"""Poisson and binomial counts with large means, by the published rejection methods whose draws are R's."""

import math
from collections.abc import Callable

from scipy.special import ndtri

from rstep.numerics.random import stream


def _uniform() -> float:
    return float(stream.uniform(1)[0])


def _poisson_against_normal(k: int, mean: float) -> tuple[float, float]:
    """Return the logarithms of the Poisson probability of k, and of the discrete normal one that stands for it."""
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    square = (k + 0.5 - mean) ** 2 / mean
    series = ((c3 * square + b2 - 15 * c3) * square + b1 - 6 * b2 + 45 * c3) * square + 1 - b1 + 3 * b2 - 15 * c3
    normal = math.log(series / math.sqrt(2 * math.pi * mean)) - square / 2
    return k * math.log(mean) - mean - math.lgamma(k + 1), normal


def poisson_count(mean: float, exponential: Callable[[], float]) -> int:
    """Draw by algorithm PD of Ahrens and Dieter (1982), for a mean of 10 or more: a normal number, corrected."""
    spread = math.sqrt(mean)
    if (k := math.floor(mean + spread * ndtri(stream.fine_uniform(1, 2**27)[0]))) >= 0:
        if k >= math.floor(mean - 1.1484):
            return k
        u = _uniform()
        if 6 * mean * mean * u >= (mean - k) ** 3:
            return k
        poisson, normal = _poisson_against_normal(k, mean)
        if math.log1p(-u) <= poisson - normal:
            return k
    while True:  # What the normal lacks comes from under a double exponential hat.
        e, u = exponential(), 2 * _uniform() - 1
        if (t := 1.8 + math.copysign(e, u)) > -0.6744:
            poisson, normal = _poisson_against_normal(k := math.floor(mean + spread * t), mean)
            if 0.1069 / mean * abs(u) <= math.exp(poisson + e) - math.exp(normal + e):
                return k


def binomial_count(size: int, p: float) -> int:
    """Draw by algorithm BTPE of Kachitvichyanukul and Schmeiser (1988), for p up to 1/2 and a mean of 30 or more."""
    q, peak = 1 - p, size * p + p
    mode = int(peak)
    triangle = int(2.195 * math.sqrt(size * p * q) - 4.6 * q) + 0.5
    middle, height = mode + 0.5, 0.134 + 20.5 / (15.3 + mode)
    left, right = middle - triangle, middle + triangle
    left_rate, right_rate = (a * (1 + a / 2) for a in ((peak - left) / (peak - left * p), (right - peak) / (right * q)))
    sides = triangle * (1 + 2 * height)
    with_left_tail = sides + height / left_rate

    def log_share(k: int) -> float:
        return k * math.log(p / q) - math.lgamma(k + 1) - math.lgamma(size - k + 1)

    while True:
        u, v = _uniform() * (with_left_tail + height / right_rate), _uniform()
        if u <= triangle:
            return int(middle - triangle * v + u)
        if u <= sides:
            x = left + (u - triangle) / height
            v = v * height + 1 - abs(middle - x) / triangle
        elif u <= with_left_tail:
            x, v = left + math.log(v) / left_rate, v * (u - sides) * left_rate
        else:
            x, v = right - math.log(v) / right_rate, v * (u - with_left_tail) * right_rate
        if 0 <= int(x) <= size and 0 < v <= 1 and math.log(v) <= log_share(int(x)) - log_share(mode):
            return int(x)
