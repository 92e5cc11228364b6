"""Confidence limits from a few points of a likelihood's profile."""

import math

import numpy as np

from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.numerics.interpolation import fmm_spline

PROFILE_STEPS = 9  # The most that R takes to each side


def interpolated_limits(values: Floats, roots: Floats, tails: Floats) -> Floats:
    """Return the values at which a profile crosses the normal quantiles of `tails`, or NA where it never does."""
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    levels, groups = np.unique(fmm_spline(values, roots, grid), return_inverse=True)
    places = np.bincount(groups, grid) / np.bincount(groups)
    return np.interp([t_quantile(tail, math.inf) for tail in tails], levels, places, left=NA, right=NA)
