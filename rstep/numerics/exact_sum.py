"""Sums without rounding, which are the same on every processor and however the rows are divided."""

import math
from dataclasses import dataclass

import numpy as np

from rstep.numerics.arrays import Floats

_SHORT = 150  # Up to here Python adds faster than NumPy starts.
_CHUNK = 1 << 14
_HALF = 27  # Half of the bits of a mantissa
_HUGE = 2.0**900
_PLACES = 1074  # Binary places of the smallest double


@dataclass(frozen=True)
class ExactSum:
    units: int = 0  # The finite values' sum, in multiples of the smallest double
    infinite: float = 0.0  # The sum of the values that are not finite

    @classmethod
    def of(cls, values: Floats) -> "ExactSum":
        values = np.asarray(values, dtype=float).ravel()
        if len(values) <= _SHORT:
            cells = values.tolist()
            if sum(map(abs, cells)) < _HUGE:
                units = 0
                while part := math.fsum(cells):  # Each is what the sums before it have rounded away.
                    units += _units(part)
                    cells.append(-part)
                return cls(units)
        if max(values.max(), -values.min()) < _HUGE:
            return cls(sum(_of_chunk(values[start : start + _CHUNK]) for start in range(0, len(values), _CHUNK)))
        is_finite, is_usual = np.isfinite(values), np.abs(values) < _HUGE
        huge = cls.of(values[is_finite & ~is_usual] / _HUGE).units * int(_HUGE)
        with np.errstate(invalid="ignore"):
            return cls(cls.of(values[is_usual]).units + huge, float(values[~is_finite].sum()))

    def __add__(self, other: "ExactSum") -> "ExactSum":
        return ExactSum(self.units + other.units, self.infinite + other.infinite)

    def __truediv__(self, count: int) -> float:
        """Divide by a count, and round only once, to the nearest double."""
        if self.infinite or not count:
            return self.infinite or math.nan
        try:
            return self.units / (int(count) << _PLACES)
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


def _units(value: float) -> int:
    numerator, denominator = value.as_integer_ratio()
    return numerator << (_PLACES + 1 - denominator.bit_length())


def _of_chunk(values: Floats) -> int:
    """Take off the leading digits of all the values, as many as add up without rounding, until none is left."""
    units, room = 0, len(values).bit_length() + 1
    while largest := max(values.max(), -values.min()):
        shift = math.ldexp(1.0, math.frexp(largest)[1] + room)
        leading = values + shift
        leading -= shift
        units += _units(float(leading.sum()))
        values = np.subtract(values, leading, out=leading)
    return units
