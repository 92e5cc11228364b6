"""R's colours, as matplotlib's."""

import colorsys
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import CSS4_COLORS, to_rgba

from rstep.arguments import one_of
from rstep.base.graphics.coordinates import numbers, recycled
from rstep.errors import DataWarning, RStepError, warn
from rstep.plotting.brewer import BREWER
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Text

PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
# The names that matplotlib lacks, or has for another shade
_OWN = {
    "gray": "#BEBEBE", "grey": "#BEBEBE", "green": "#00FF00", "lightgoldenrod": "#EEDD82", "lightslateblue": "#8470FF",
    "maroon": "#B03060", "navyblue": "navy", "purple": "#A020F0", "violetred": "#D02090", "transparent": "none",
}  # fmt: skip
PALETTES = {
    "R4": dict.fromkeys(("#000000", *PALETTE[1:]), ""),
    "Okabe-Ito": {
        "#000000": "black", "#E69F00": "orange", "#56B4E9": "skyblue", "#009E73": "bluishgreen", "#F0E442": "yellow",
        "#0072B2": "blue", "#D55E00": "vermillion", "#CC79A7": "reddishpurple", "#999999": "gray",
    },
    "Tableau 10": {
        "#4E79A7": "blue", "#F28E2B": "orange", "#E15759": "red", "#76B7B2": "lightteal", "#59A14F": "green",
        "#EDC948": "yellow", "#B07AA1": "purple", "#FF9DA7": "pink", "#9C755F": "brown", "#BAB0AC": "lightgray",
    },
}  # fmt: skip
_SHADES = {"1": 1, "2": 0.932, "3": 0.804, "4": 0.548}  # Of the brightest, as in "red3"


def _hex(*parts: float) -> str:
    if not all(0 <= part <= 1 for part in parts):
        raise RStepError("a colour's intensity must be from 0 to 1")
    return "#" + "".join(f"{int(255 * part + 0.5):02X}" for part in parts)


def _of_number(number: float) -> str:
    return "none" if np.isnan(number) or number < 1 else PALETTE[(int(number) - 1) % len(PALETTE)]


def _of_name(given: str | None) -> str:
    name = (given or "transparent").lower().replace(" ", "")
    if name.isdecimal():
        return _of_number(int(name))
    if name in _OWN or name in CSS4_COLORS or re.fullmatch("#[0-9a-f]{6}([0-9a-f]{2})?", name):
        return _OWN.get(name, name)
    if grey := re.fullmatch(r"gr[ae]y(\d+)", name):
        return _hex(*[int(int(grey[1]) * 2.55 + 0.5) / 255] * 3)
    if name[-1:] in _SHADES and (name[:-1] in _OWN or name[:-1] in CSS4_COLORS):
        parts = np.array(to_rgba(_of_name(name[:-1]))[:3])
        return _hex(*parts / (parts.max() or 1) * _SHADES[name[-1]])
    raise RStepError(f"invalid color name '{given}'")


def colors(col: Any) -> list[str]:
    """Return the colour for each of R's names, each number in its palette, or each value of a factor."""
    values = atomic(col, "col").values
    found = map(_of_name, values.values) if isinstance(values, Text) else map(_of_number, numbers(col))
    return list(found) or ["none"]


def color(col: Any) -> str:
    """Return the first of `colors`, which is the one that R gives a line."""
    return colors(col)[0]


def _as_r(found: list[str]) -> Any:
    return Atomic.of(Text(np.array(found, object))).to_python()


def rgb(red: Any, green: Any, blue: Any, alpha: Any = None, *, maxColorValue: float = 1) -> Any:
    """Return the colours with these intensities, as R writes them."""
    parts = [numbers(part) for part in (red, green, blue, alpha) if part is not None]
    parts = [np.trunc(part) for part in parts] if maxColorValue == 255 else parts
    return _as_r([_hex(*one) for one in recycled(*(part / maxColorValue for part in parts))])


def gray(level: Any, alpha: Any = None) -> Any:
    """Return the greys from 0 for black to 1 for white."""
    return rgb(level, level, level, alpha)


def rainbow(n: int, *, alpha: Any = None) -> Any:
    """Return `n` colours whose hues are equally spaced."""
    parts = np.array([colorsys.hsv_to_rgb(hue / int(n), 1, 1) for hue in range(int(n))]).reshape(-1, 3)
    return rgb(parts[:, 0], parts[:, 1], parts[:, 2], alpha)


def colorRampPalette(col: Any) -> Callable[[int], Any]:
    """Return a function that gives `n` colours, equally spaced along the straight lines through these."""
    stops = np.array([to_rgba(one)[:3] for one in colors(col)])
    stops = stops.repeat(2, axis=0) if len(stops) == 1 else stops
    known = np.linspace(0, 1, len(stops))

    def ramp(n: int) -> Any:
        # R cuts off the fractions, so the last bit can matter, and `np.interp` rounds in another way.
        places = np.linspace(0, 1, int(numbers(n)[0]))
        left = np.minimum(np.searchsorted(known, places, "right") - 1, len(stops) - 2)
        shares = (places - known[left]) / np.diff(known)[left]
        return rgb(*(255 * (stops[left] + np.diff(stops, axis=0)[left] * shares[:, None])).T, maxColorValue=255)

    return ramp


def palette_colors(n: int | None = None, palette: str = "Okabe-Ito", *, names: bool = False) -> Any:
    """Return the first `n` colours of one of R's fixed palettes, or all of them."""
    whole = PALETTES[one_of("palette", palette, tuple(PALETTES))]
    found = list(whole)[: None if n is None else int(numbers(n)[0])]
    return pd.Series(found, [whole[one] for one in found]) if names and all(whole.values()) else _as_r(found)


def brewer_pal(n: int, name: str) -> Any:
    """Return `n` colours of a ColorBrewer palette: three at least, and no more than it has."""
    from mizani.palettes import brewer_pal as palette_of  # It is slow to load.

    if name not in BREWER:
        raise RStepError(f"{name!r} is no ColorBrewer palette: use one of {', '.join(BREWER)}")
    wanted = int(numbers(n)[0])
    with warnings.catch_warnings(action="ignore"):
        found = [one.upper() for one in palette_of(BREWER[name], name)(max(wanted, 3)) if one]
    if len(found) != wanted:
        warn(f"the palette {name} cannot have {wanted} colours, so it has {len(found)}", DataWarning)
    return _as_r(found)


def adjustcolor(col: Any, alpha_f: float = 1) -> Any:
    """Return the colours with their opacity multiplied."""
    return _as_r([_hex(*parts[:3], min(parts[3] * alpha_f, 1)) for parts in map(to_rgba, colors(col))])
