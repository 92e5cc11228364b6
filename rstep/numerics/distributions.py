"""Upper-tail probabilities of test statistics. NA stays NA."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstep.numerics.arrays import Floats


def _where_defined(statistic: ArrayLike, probability: Floats) -> Floats:
    return np.where(np.isnan(statistic), statistic, probability)


def chi_squared_tail(statistic: ArrayLike, df: ArrayLike) -> Floats:
    return _where_defined(statistic, special.chdtrc(df, np.maximum(statistic, 0)))


def f_tail(statistic: ArrayLike, numerator_df: ArrayLike, denominator_df: ArrayLike) -> Floats:
    if np.all(np.isinf(denominator_df)):
        return chi_squared_tail(np.multiply(statistic, numerator_df), numerator_df)
    return _where_defined(statistic, special.fdtrc(numerator_df, denominator_df, np.maximum(statistic, 0)))


def t_two_sided(statistic: ArrayLike, df: Floats | float) -> Floats:
    """Return the two-sided p-value of a t statistic, or of a normal one where `df` is infinite."""
    size = -np.abs(statistic)
    tail = np.where(np.isinf(df), special.ndtr(size), special.stdtr(np.asarray(df, dtype=float), size))
    return _where_defined(statistic, 2 * tail)


def t_quantiles(probability: float, df: Floats | float) -> Floats:
    """Return the t quantile for each of the degrees of freedom, or the normal one where they are infinite."""
    return np.where(np.isinf(df), special.ndtri(probability), special.stdtrit(np.asarray(df, dtype=float), probability))


def t_quantile(probability: float, df: float) -> float:
    return float(t_quantiles(probability, df))
