"""The distribution of the range of normal values over an independent estimate of their standard deviation.

SciPy's takes milliseconds for each value, and a table of comparisons has hundreds. The integrands are smooth and die
away, so the trapezoid rule reaches full precision, and all values can share one grid.
"""

import numpy as np
from scipy.special import chdtri, gammaincinv, ndtr

from rstep.numerics.arrays import Floats

_STEP = 0.125
_NORMAL = np.arange(-8, 8 + _STEP, _STEP)
_NEGLIGIBLE = 1e-15


def range_tail(q: Floats, count: int, df: float) -> Floats:
    """Return the chance that the studentized range of `count` values exceeds each finite `q`."""
    step = min(0.05, 0.4 / np.sqrt(df))
    low, high = np.log(np.array([2 * gammaincinv(df / 2, _NEGLIGIBLE), chdtri(df, _NEGLIGIBLE)]) / df) / 2
    log_q = np.log(np.maximum(q, _NEGLIGIBLE))[:, None]
    points = np.round(log_q / step) + np.arange(low // step, high // step + 2)
    log_sd = points * step - log_q
    weights = np.exp(df * (log_sd - np.expm1(2 * log_sd) / 2))
    distinct, places = np.unique(points, return_inverse=True)
    within = ndtr(_NORMAL) - ndtr(_NORMAL - np.exp(distinct * step)[:, None])
    density = count * _STEP * np.exp(-(_NORMAL**2) / 2) / np.sqrt(2 * np.pi)
    beyond = (ndtr(_NORMAL) ** (count - 1) - within ** (count - 1)) @ density
    return np.clip((weights * beyond[places.reshape(points.shape)]).sum(axis=1) / weights.sum(axis=1), 0, 1)


def range_quantile(level: float, count: int, df: float) -> float:
    """Return the studentized range that is exceeded with the chance 1 - `level`."""
    low, high = np.log([1e-10, 1e14])
    for _ in range(5):
        grid = np.linspace(low, high, 33)
        tails = range_tail(np.exp(grid), count, df)
        above = max(1, int(np.argmax(tails <= 1 - level)))
        low, high = grid[above - 1 : above + 1]
    return float(np.exp(np.interp(level, 1 - tails[above - 1 : above + 1], [low, high])))
