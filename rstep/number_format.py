"""How R writes and rounds numbers. Labels, levels and tables all come through here."""

import math
import struct
import sys
from collections.abc import Iterable

from rstep import settings

# R prints a missing value as NA and an undefined one as NaN. As in R, NA is a NaN with a mark in its low bits.
_NA_MARK = 1954
NA: float = struct.unpack("<d", struct.pack("<II", _NA_MARK, 0x7FF80000))[0]
# pandas' missing value is Python's own NaN. So in a column, an undefined one has the sign that arithmetic gives.
UNDEFINED = math.copysign(math.nan, -1)


def is_na(value: float) -> bool:
    """Tell whether `value` is NA rather than a number or a plain NaN."""
    return value != value and struct.unpack("<II", struct.pack("<d", value))[0] == _NA_MARK


def format_numbers(
    values: Iterable[float], digits: int | None = None, decimals: int = 0, scientific: bool = True
) -> list[str]:
    """Write numbers as R's `format` does: in one width and notation, each to at least `digits` significant digits.

    Fixed notation has at least `decimals` decimals, and is the only one unless `scientific`.
    """
    numbers = [float(value) + 0.0 for value in values]  # Adding zero turns -0.0 into 0.0.
    layout = _common_layout(
        [x for x in numbers if math.isfinite(x)], digits or settings.current.digits, decimals, scientific
    )
    texts = [format(x, layout) if math.isfinite(x) else _special(x) for x in numbers]
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int | None = None, decimals: int = 0) -> str:
    """Write a single number as R's `format` does."""
    text = f"{float(value) + 0.0:.{digits or settings.current.digits}g}"
    if not decimals and "e" not in text and "n" not in text:  # C's fixed notation serves if it is narrow enough.
        significant = len(text.replace(".", "").strip("-0"))
        if len(text.lstrip("-")) <= significant + (significant > 1) + len("e+00") + settings.current.scipen:
            return text
    return format_numbers([value], digits, decimals)[0]


def format_g(value: float, digits: int) -> str:
    """Write a number as R's `formatC(value, digits=digits)` does: by C's %g, padded to one more than `digits`."""
    return (f"{value + 0.0:.{digits}g}" if math.isfinite(value) else _special(value)).rjust(digits + 1)


def _special(value: float) -> str:
    if math.isnan(value):
        return "NA" if is_na(value) else "NaN"
    return "Inf" if value > 0 else "-Inf"


def _exponent_and_digits(size: float, digits: int) -> tuple[int, int]:
    """Return the power of ten of a rounded number, and how many of its digits are left without trailing zeros."""
    mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
    return int(exponent), max(1, len(mantissa.replace(".", "").rstrip("0")))


def _common_layout(numbers: list[float], digits: int, fewest_decimals: int, scientific: bool) -> str:
    """Return the format specification for all the numbers: fixed notation, unless scientific is narrower."""
    before_point, decimals, significant, exponent_digits, sign = 1, 0, 1, 2, 0
    for size in sorted(set(map(abs, numbers)) - {0}):
        exponent, needed = _exponent_and_digits(size, digits)
        decimals = max(decimals, needed - exponent - 1)
        significant = max(significant, needed)
        exponent_digits = max(exponent_digits, len(str(abs(exponent))))
        if significant == digits and decimals >= digits - exponent - 1:
            break  # No larger number can need more.
    for x in {min(numbers, default=0), max(numbers, default=0)}:
        exponent = _exponent_and_digits(abs(x), digits)[0]
        whole_digits = max(1, exponent + 1)
        if 0 < exponent <= 22 and abs(x) < 10**exponent - 0.5 / 10 ** max(0, digits - exponent):
            whole_digits -= 1  # Rounding carried to a power of ten that fixed notation does not reach.
        before_point = max(before_point, whole_digits + (x < 0))
        exponent_digits = max(exponent_digits, len(str(abs(exponent))))
        sign |= x < 0
    fixed_width = before_point + decimals + (decimals > 0)
    scientific_width = sign + significant + (significant > 1) + 2 + exponent_digits
    if fixed_width <= scientific_width + settings.current.scipen or not scientific:
        return f"{fixed_width}.{max(decimals, fewest_decimals)}f"
    return f"{scientific_width}.{significant - 1}e"


def round_decimals(value: float, decimals: int = 0) -> float:
    """Round as R's `round` does: to the neighbouring decimal whose double is nearer, or else to the even one."""
    if not math.isfinite(value) or value == 0:
        return value
    if math.frexp(value)[1] > round((sys.float_info.dig - decimals) * math.log2(10)):
        return value  # From the power of two nearest to where a 16th digit would be kept, R changes nothing.
    numerator, denominator = float(value).as_integer_ratio()
    up, down = 10 ** max(0, int(decimals)), 10 ** max(0, min(-int(decimals), 400))
    below = numerator * up // (denominator * down)
    even, odd = (float(f"{units}e{-int(decimals)}") for units in (below + below % 2, below + 1 - below % 2))
    return math.copysign(odd if abs(odd - value) < abs(even - value) else even, value)


def round_significant(value: float, digits: int) -> float:
    """Round as R's `signif` does: shift the digits before the point in doubles, and take a half to the even number."""
    if not math.isfinite(value) or value == 0:
        return value
    digits = max(1, digits)
    shift = digits - 1 - math.floor(math.log10(abs(value)))
    if abs(shift) > 22:  # No double holds such a power of ten.
        return float(f"{value:.{digits - 1}e}")
    scale = float(10 ** abs(shift))
    return round(value * scale) / scale if shift > 0 else round(value / scale) * scale


def zap_small(values: Iterable[float], digits: int) -> list[float]:
    """Round as R's `zapsmall` does: to `digits` decimals, less the nearest power of ten of the largest value."""
    numbers = list(values)
    largest = max((abs(x) for x in numbers if not math.isnan(x)), default=0) or 1
    decimals = round(max(0, digits - math.log10(largest)))
    return [round_decimals(x, decimals) for x in numbers]
