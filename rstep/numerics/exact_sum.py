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


@np.errstate(all="ignore")
def exact_shares(lines: Floats, divisor: int) -> Floats:
    """Return `ExactSum.of(line) / divisor` for each row, or NaN where two doubles may not hold its sum."""
    top, headroom = np.abs(lines).max(axis=1, keepdims=True), lines.shape[1].bit_length() + 1
    # Adding and removing a large power of two rounds to a grid, on which sums are exact.
    coarse = np.ldexp(1.0, np.frexp(top)[1] + headroom)
    fine = coarse * 2.0 ** (headroom - 53)
    rest = lines - (rounded := lines + coarse - coarse)
    is_exact = (rest + fine - fine == rest).all(axis=1) & ((top == 0) | ((top > 1e-200) & (top < 1e200)))[:, 0]
    high, low = rounded.sum(axis=1), rest.sum(axis=1)
    total = high + low
    lost = (high - (total - (total - high))) + (low - (total - high))
    # The halves of the quotient multiply exactly, which gives the remainder of the division.
    share = total / divisor
    upper = (spread := share * (2.0**_HALF + 1)) - (spread - share)
    remainder = total - upper * divisor - (share - upper) * divisor + lost
    return np.where(is_exact & (divisor < 2 ** (_HALF - 1)), share + remainder / divisor, np.nan)
