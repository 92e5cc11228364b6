"""A column of doubles as R's `write.table` has them: each by itself, to 15 significant digits."""

from fractions import Fraction
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rstep import settings
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats, Mask, Positions

_DIGITS = 15
_FARTHEST = 280  # Past this exponent, the products that find the digits would overflow.
_MOST_DECIMALS = 18  # That an int64 holds after a leading 1
_ROUGH_POWERS = range(23, 28)  # R scales by the nearest doubles to these powers of ten, as its output shows.
_TENS = 10 ** np.arange(_MOST_DECIMALS + 1, dtype=np.int64)


def double_cells(values: Floats, dec: str) -> pa.Array:
    """Return the text of each value, with `dec` for the point and null for NaN."""
    digits, exponents, is_sure = _rounded(np.abs(values), _scales(as_r=False))
    digits, count = _without_zeros(digits)
    if (rough := np.flatnonzero(is_sure & np.isin(np.abs(_DIGITS - 1 - exponents), _ROUGH_POWERS))).size:
        # R counts the digits on a rough value. If it finds all 15, it then writes the true ones.
        theirs, _, is_known = _rounded(np.abs(values[rough]), _scales(as_r=True))
        rough, (theirs, their_count) = rough[is_known], _without_zeros(theirs[is_known])
        true = digits[rough] * _TENS[_DIGITS - count[rough]]
        digits[rough], count[rough] = np.where(their_count == _DIGITS, true, theirs), their_count
    decimals = np.maximum(count - exponents - 1, 0)
    fixed_width = np.maximum(exponents + 1, 1) + decimals + (decimals > 0)
    scientific_width = count + (count > 1) + 4 + (np.abs(exponents) >= 100)
    is_fixed = fixed_width <= scientific_width + settings.current.scipen
    is_sure &= ~is_fixed | ((decimals <= _MOST_DECIMALS) & (exponents < _DIGITS))
    is_fixed &= is_sure
    digits *= _TENS[np.where(is_fixed, np.maximum(exponents + 1 - count, 0), 0)]
    cells = _spelled(digits, np.where(is_fixed, decimals, count - 1), values < 0, dec)
    if not is_fixed.all():
        cells = pasted([cells, _suffixes().take(np.where(is_fixed, 0, exponents + _FARTHEST + 2))], "")
    if is_sure.all():
        return cells
    distinct, places = np.unique(values[~is_sure], return_inverse=True)
    others = [None if x != x else format_number(x, _DIGITS).replace(".", dec) for x in distinct.tolist()]
    return pc.replace_with_mask(cells, pa.array(~is_sure), pa.array(others, pa.large_string()).take(places))


def pasted(parts: list[pa.Array], between: str) -> pa.Array:
    """Join columns of text row by row, as `paste` does."""
    return pc.binary_join_element_wise(*parts, pa.scalar(between, pa.large_string()))


def _without_zeros(digits: Positions) -> tuple[Positions, Positions]:
    """Return the 15 digits without the zeros at their end, and how many are left."""
    count = np.full(len(digits), _DIGITS)
    for step in (8, 4, 2, 1):
        shorter = digits // 10**step
        ends_in_zeros = (shorter * 10**step == digits) & (count > step)
        digits, count = np.where(ends_in_zeros, shorter, digits), count - step * ends_in_zeros
    return digits, count


def _spelled(digits: Positions, decimals: Positions, is_negative: Mask, dec: str) -> pa.Array:
    """Write whole numbers with a point before so many of their last digits."""
    units = _TENS[decimals]
    whole = digits // units
    # The added unit keeps the zeros that follow the point, and the point then takes its place.
    fraction = pa.array(digits - whole * units + units, mask=decimals == 0).cast(pa.large_string())
    fraction = pc.binary_replace_slice(fraction, 0, 1, dec).fill_null("")
    signs = pa.array(["", "-"], pa.large_string()).take(is_negative.view(np.int8))
    return pasted([signs, pa.array(whole).cast(pa.large_string()), fraction], "")


def _rounded(sizes: Floats, scales: tuple[Floats, Floats]) -> tuple[Positions, Positions, Mask]:
    """Return the first 15 digits as an integer, the exponent of the first, and whether both are beyond doubt."""
    is_usual = (sizes > 10.0**-_FARTHEST) & (sizes < 10.0**_FARTHEST)
    usual = np.where(is_usual, sizes, 1.0)
    exponents = np.floor(np.log10(usual)).astype(np.int64)
    scale, scale_error = (part[exponents + _FARTHEST + 1] for part in scales)
    # Dekker's product gives the rounding error of a multiplication exactly, so the digits are those of the true value.
    product, (a, b), (c, d) = usual * scale, _halves(usual), _halves(scale)
    nearest = np.rint(product)
    rest = (product - nearest) + (((a * c - product) + a * d + b * c) + b * d + usual * scale_error)
    digits = (nearest + np.rint(rest)).astype(np.int64)
    is_in_range = (product >= 10.0 ** (_DIGITS - 1)) & (digits < 10**_DIGITS)  # The logarithm may be one out.
    is_sure = is_usual & is_in_range & (np.abs(np.abs(rest) - 0.5) > 1e-6)
    return np.where(is_sure, digits, 0), exponents, is_sure | (sizes == 0)


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


@cache
def _scales(as_r: bool) -> tuple[Floats, Floats]:
    """Return, by exponent, the power of ten that brings 15 digits before the point, and its rounding error."""
    shifts = range(_DIGITS + _FARTHEST, _DIGITS - _FARTHEST - 2, -1)
    powers = [Fraction(float(10 ** abs(n)) if as_r else 10 ** abs(n)) ** (1 if n > 0 else -1) for n in shifts]
    return np.array([float(p) for p in powers]), np.array([float(p - Fraction(float(p))) for p in powers])


@cache
def _suffixes() -> pa.Array:
    """Return nothing for fixed notation, and then the text of each exponent."""
    return pa.array(["", *(f"e{n:+03d}" for n in range(-_FARTHEST - 1, _FARTHEST + 1))], pa.large_string())
