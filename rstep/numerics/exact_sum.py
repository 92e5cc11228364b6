"""Sums without rounding, which are the same on every processor and however the rows are divided."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from rstep.numerics.arrays import Floats

_CHUNK = 1 << 16  # So many halves of a mantissa add up exactly in a double.
_HALF = 27
_LOWEST_EXPONENT = -1073
_ONE = 1 << (2 * _HALF - _LOWEST_EXPONENT)


@dataclass(frozen=True)
class ExactSum:
    units: int = 0  # Of 1 / _ONE
    infinite: float = 0.0  # The sum of the values that are not finite

    @classmethod
    def of(cls, values: Floats) -> "ExactSum":
        is_finite = np.isfinite(values)
        finite, units = values[is_finite], 0
        for start in range(0, len(finite), _CHUNK):
            mantissas, exponents = np.frexp(finite[start : start + _CHUNK])
            low, high = np.modf(mantissas * 2.0**_HALF)
            highs, lows = (np.bincount(exponents - _LOWEST_EXPONENT, half) for half in (high, low * 2.0**_HALF))
            for place in np.flatnonzero((highs != 0) | (lows != 0)).tolist():
                units += ((int(highs[place]) << _HALF) + int(lows[place])) << place
        with np.errstate(invalid="ignore"):
            return cls(units, float(values[~is_finite].sum()))

    def __add__(self, other: "ExactSum") -> "ExactSum":
        return ExactSum(self.units + other.units, self.infinite + other.infinite)

    def __truediv__(self, count: int) -> float:
        """Rounded once, to the nearest double."""
        if self.infinite or not count:
            return self.infinite or math.nan
        try:
            return float(Fraction(self.units, _ONE * int(count)))
        except OverflowError:
            return math.inf if self.units > 0 else -math.inf

    def __float__(self) -> float:
        return self / 1
