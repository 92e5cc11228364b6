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


def unconditional_error(weights: Floats, deviations: Floats, errors: Floats, revised: bool) -> Floats:
    """The first axis runs over the models."""
    squares = errors**2 + deviations**2
    return np.sqrt(weights @ squares) if revised else weights @ np.sqrt(squares)


def pooled(ranking: Ranking, columns: list[int], full: bool, revised: bool, tail: float = 0.975) -> Pooled:
    """A full average counts a coefficient as zero where it is absent. A conditional one leaves those models out."""
    fits, found = ranking.fits, np.full((3, len(columns)), NA)
    df, places = np.unique(np.where(np.isnan(fits.residual_df), np.inf, fits.residual_df), return_inverse=True)
    widening = (np.where(np.isinf(df), special.ndtri(tail), special.stdtrit(df, tail)) / special.ndtri(tail))[places]
    for i, column in enumerate(columns):
        has = ~np.isnan(fits.coefficients[:, column])
        if not (full or has.any()):
            continue
        rows = slice(None) if full else has
        weights = akaike_weights(ranking.values[rows])
        values, errors = (np.where(has, each[:, column], 0)[rows] for each in (fits.coefficients, fits.errors))
        # A model of no weight adds nothing, even if it is saturated and so has no errors.
        errors, wider = np.where(weights > 0, [errors, np.where(errors == 0, 0, errors * widening[rows])], 0)
        found[0, i] = estimate = weights @ values
        found[1:, i] = [unconditional_error(weights, values - estimate, each, revised) for each in (errors, wider)]
    return Pooled(*found)
