"""Averages of estimates over models, with standard errors that count the spread between the models."""

from typing import NamedTuple

import numpy as np
from scipy import special

from rstep.averaging.criteria import akaike_weights
from rstep.averaging.ranking import Ranking
from rstep.number_format import NA
from rstep.numerics.arrays import Floats


class Pooled(NamedTuple):
    estimates: Floats
    errors: Floats
    adjusted: Floats  # Widened by each model's t quantile, so that the normal quantile gives the interval


@np.errstate(invalid="ignore")
def pooled(ranking: Ranking, columns: list[int], full: bool, revised: bool, tail: float = 0.975) -> Pooled:
    """A full average counts a coefficient as zero where it is absent. A conditional one leaves those models out."""
    fits = ranking.fits
    df, places = np.unique(np.where(np.isnan(fits.residual_df), np.inf, fits.residual_df), return_inverse=True)
    widening = (np.where(np.isinf(df), special.ndtri(tail), special.stdtrit(df, tail)) / special.ndtri(tail))[places]
    has = ~np.isnan(fits.coefficients[:, columns].T)  # (columns, models)
    counted = np.ones_like(has) if full else has
    values, errors = (np.where(has, each[:, columns].T, 0) for each in (fits.coefficients, fits.errors))
    weights = np.where(counted, akaike_weights(np.where(counted, ranking.values, np.inf)), 0)
    # A model of no weight adds nothing, even if it is saturated and so has no errors.
    errors = np.where(weights > 0, errors, 0)
    estimates = (weights * values).sum(axis=1)
    deviations = np.where(counted, values - estimates[:, None], 0)
    squares = np.array([errors, np.where(errors == 0, 0, errors * widening)]) ** 2 + deviations**2
    spreads = np.sqrt((weights * squares).sum(axis=2)) if revised else (weights * np.sqrt(squares)).sum(axis=2)
    return Pooled(*np.where(counted.any(axis=1), [estimates, *spreads], NA))
