"""Estimates, intervals and p-values as journals print them."""

import math

_MOST_DECIMALS = 5
_LARGE = 1e6


def with_interval(estimate: float, low: float, high: float, digits: int, is_ratio: bool) -> str:
    """Return text such as "1.42 (1.10 to 1.83)". A narrow interval gets the decimals that tell its ends apart."""
    reach = (high - low) / 2
    needed = -math.floor(math.log10(reach)) if 0 < reach < math.inf else 0
    decimals = max(digits, needed)
    lower, upper = (_number(value, decimals, digits, is_ratio, is_limit=True) for value in (low, high))
    return f"{_number(estimate, decimals, digits, is_ratio, is_limit=False)} ({lower} to {upper})"


def _number(value: float, decimals: int, digits: int, is_ratio: bool, is_limit: bool) -> str:
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    size = abs(value)
    if is_ratio and not size:
        return "0"
    if 0 < size < 10.0**-decimals and (is_ratio or is_limit):  # It would read as zero, and a limit's sign matters.
        decimals = -math.floor(math.log10(size))
    if size >= _LARGE or (decimals > max(digits, _MOST_DECIMALS) and 0 < size < 1e-3):
        return f"{value:.1e}"
    return f"{value:z.{min(decimals, 12)}f}"


def p_value(p: float) -> str:
    """Return two decimals, or three below 0.01 and where rounding could cross 0.05."""
    if math.isnan(p):
        return ""
    if p < 0.001:
        return "<0.001"
    if p > 0.99:
        return ">0.99"
    if 0.0495 <= p < 0.05:
        return f"{math.floor(p * 10_000) / 10_000:.4f}"
    return f"{p:.3f}" if p < 0.0095 or 0.045 <= p < 0.055 else f"{p:.2f}"
