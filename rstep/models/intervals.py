"""Confidence intervals from standard errors, or from a few points of a likelihood's profile."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, picked
from rstep.number_format import NA, format_numbers
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.numerics.interpolation import fmm_spline
from rstep.printing.results import Matrix

PROFILE_STEPS = 9  # R takes no more steps to each side.


def tails_of(level: float) -> Floats:
    """Return the probabilities of the lower and the upper limit, after checking the level."""
    tail = (1 - number("level", level, 1e-9, 1 - 1e-12)) / 2
    return np.array([tail, 1 - tail])


def tail_labels(tails: Floats) -> list[str]:
    return [f"{text.strip()} %" for text in format_numbers(100 * tails, 3, scientific=False)]


def wald_intervals(
    estimates: pd.Series, covariance: pd.DataFrame, parm: Any, level: float, df: float = math.inf
) -> pd.DataFrame:
    """Return the table of `confint` from the t distribution, or by default from the normal."""
    rows, tails = picked("parm", parm, list(estimates.index)), tails_of(level)
    values, errors = estimates.to_numpy(), np.sqrt(np.diag(covariance)[: len(estimates)])
    bounds = values[:, None] + np.outer(errors, [t_quantile(tail, df) for tail in tails])
    bounds[np.isnan(values)] = NA
    return Matrix(bounds[rows], estimates.index[rows], tail_labels(tails))


def interpolated_limits(values: Floats, roots: Floats, tails: Floats) -> Floats:
    """Return the values at which a profile crosses the normal quantiles of `tails`, or NA where it never does."""
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    levels, groups = np.unique(fmm_spline(values, roots, grid), return_inverse=True)
    places = np.bincount(groups, grid) / np.bincount(groups)
    return np.interp([t_quantile(tail, math.inf) for tail in tails], levels, places, left=NA, right=NA)
