"""P-values, their stars and the legend. The rules are read off R's output in tests_r_reference/scripts/grids.R."""

import math
import sys
import textwrap
from collections.abc import Sequence

from rstep import settings
from rstep.number_format import format_number, format_numbers

SMALLEST_SHOWN = sys.float_info.epsilon
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: ".", 1: " "}  # By the largest p-value that earns them


def holds_p_values(column_name: str) -> bool:
    return column_name.startswith(("Pr(", "P("))


def format_p_values(values: Sequence[float], digits: int, eps: float = SMALLEST_SHOWN) -> list[str]:
    """Write p-values: small ones in one layout, large ones in another, and those below `eps` as a bound."""
    large = 1e-4 if digits > 1 else 1e-3
    texts: dict[float, str] = {}
    for low, high in ((eps, large), (max(eps, large), math.inf)):
        band = [p for p in values if low <= p < high]
        texts.update(zip(band, format_numbers(band, digits), strict=True))
    bound = _bound(max(1, digits - 2), max(map(len, texts.values()), default=0), eps)
    return [bound if p < eps else texts.get(p, "NA") for p in values]


def _bound(digits: int, room: int, eps: float) -> str:
    """Write the bound for cells `room` wide.

    If it would stick out by two or more, it sheds digits and then its space.
    """
    frame = len("< .e-16")
    if room and frame + digits > room + 1:
        digits = max(1, room - frame)
    return ("< " if digits > 1 or room >= frame else "<") + format_number(eps, digits)


def stars(p: float) -> str:
    return next((mark for largest, mark in _STARS.items() if p <= largest), "")


def legend() -> str:
    """Return the legend of the stars: on one line if it fits, or else with the codes below, wrapped if need be."""
    title, width = "Signif. codes:  ", settings.current.width
    codes = "0 " + " ".join(f"‘{mark}’ {largest}" for largest, mark in _STARS.items())
    if len(title + codes) <= width:
        return title + codes
    if len(codes) <= width:
        return f"{title}\n{codes}"
    *lines, last = ("  " + piece for piece in textwrap.wrap(codes, width - 5))
    is_scrap = len(last.strip()) <= len("’ 1")  # It stays on the line before, indent and all.
    return "\n".join([title, *lines]) + ("" if is_scrap else "\n") + last
