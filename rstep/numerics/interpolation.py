"""The cubic spline of Forsythe, Malcolm and Moler, which R's `spline` gives."""

import numpy as np

from rstep.numerics.arrays import Floats


def fmm_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """Evaluate the spline through points whose `x` rise.

    At each end, its third derivative is that of the cubic through the four nearest points.
    """
    count, gaps = len(x), np.diff(x)
    slopes = np.diff(y) / gaps
    if count < 3:
        return np.interp(at, x, y)
    # The unknowns are a sixth of the second derivative at each point.
    system, sides = np.zeros((count, count)), np.append(np.append(0, np.diff(slopes)), 0)
    for i in range(1, count - 1):
        system[i, i - 1 : i + 2] = gaps[i - 1], 2 * (gaps[i - 1] + gaps[i]), gaps[i]
    system[0, :2], system[-1, -2:] = (-1, 1), (-1, 1)
    if count > 3:
        third_differences = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        sides[[0, -1]] = third_differences[[0, -1]] * gaps[[0, -1]]
    bends = np.linalg.solve(system, sides)
    piece = np.clip(np.searchsorted(x, at) - 1, 0, count - 2)
    after = (at - x[piece]) / gaps[piece]
    before = 1 - after
    curve = (after**3 - after) * bends[piece + 1] + (before**3 - before) * bends[piece]
    return before * y[piece] + after * y[piece + 1] + gaps[piece] ** 2 * curve
