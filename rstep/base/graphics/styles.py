"""R's symbols, line types and text, as matplotlib's."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rstep.base.graphics.colours import color, colors
from rstep.base.graphics.coordinates import numbers
from rstep.plotting.axes import literal
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Text, as_text

_MARKERS = "so^+xDvs*Do*sosso^Do.osD^v"  # For pch from 0 to 25
_SOLID, _WITH_BACKGROUND = range(15, 21), range(21, 26)
_DASHES = {
    "blank": "none", "solid": "-", "dashed": "--", "dotted": ":", "dotdash": "-.", "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}  # fmt: skip
_MARKER_SIZE = 6


def labels(x: Any) -> list[str]:
    """Return R's text for each value, which matplotlib will not read as mathematics."""
    texts = [text or "" for text in as_text(atomic(x).values).values]
    return [literal(text) if text.count("$") > 1 else text for text in texts]


def label(x: Any) -> str:
    """Return a title, with a line for each value."""
    return "\n".join(labels(x))


def each_value(x: Any) -> list[Any]:
    """Return the strings, or else the numbers."""
    values = atomic(x).values
    return list(values.values if isinstance(values, Text) else numbers(x)) or [None]


def _dashes(lty: Any) -> Any:
    if isinstance(lty, str):
        return _DASHES.get(lty, "--")
    if lty is None or not lty > 0:
        return "none"
    return list(_DASHES.values())[(int(lty) - 1) % 6 + 1]


def _symbol(pch: Any, bg: Any) -> dict[str, Any]:
    if isinstance(pch, str):
        return {"marker": f"$\\mathrm{{{pch[0]}}}$" if pch[:1].isalnum() else {"+": "+", "*": "*"}.get(pch, ".")}
    if pch is None or not pch >= 0:
        return {"marker": "none"}
    marker = _MARKERS[int(pch)] if pch < len(_MARKERS) else "."
    if pch in _SOLID or marker in "+x.":
        return {"marker": marker}
    return {"marker": marker, "mfc": color(bg) if pch in _WITH_BACKGROUND else "none"}


def style(
    type: str = "l", *, col: Any = 1, pch: Any = 1, lty: Any = 1, lwd: Any = None, cex: Any = None, bg: Any = None
) -> dict[str, Any]:
    """Return the keywords of `plt.plot` for R's type of plot and the first value of each of its parameters."""
    found = {"color": color(1 if col is None else col)}
    found["linestyle"] = "none" if type in "pn" else _dashes(each_value(1 if lty is None else lty)[0])
    if type in "pbo":
        found |= _symbol(each_value(1 if pch is None else pch)[0], bg)
    if type in "sS":
        found["drawstyle"] = "steps-post" if type == "s" else "steps-pre"
    sizes = {"linewidth": (lwd, 1, type not in "pn"), "markersize": (cex, _MARKER_SIZE, type in "pbo")}
    return found | {
        name: round(float(np.nan_to_num(numbers(value)[0])) * unit, 3)
        for name, (value, unit, applies) in sizes.items()
        if applies and value is not None
    }


def styled(items: Iterable[Any], type: str = "l", **looks: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Return each item with its `style`. R's parameters are recycled."""
    values = {name: cycle(each_value(value)) for name, value in looks.items() if value is not None}
    return [(item, style(type, **{name: _one(next(rest)) for name, rest in values.items()})) for item in items]


def _one(value: Any) -> Any:
    return np.nan if value is None else value


def keys(legend: Any, *, fill: Any = None, **looks: Any) -> list[Any]:
    """Return the handles of a legend. Any legend that the current plot has is kept beside it."""
    if earlier := plt.gca().get_legend():
        plt.gca().add_artist(earlier)
    texts = labels(legend)
    if fill is not None:
        return [Patch(facecolor=one, edgecolor="black", label=text) for text, one in zip(texts, cycle(colors(fill)))]
    has_line, has_symbol = (any(looks.get(name) is not None for name in names) for names in (("lty", "lwd"), ("pch",)))
    type = "l" if has_line else "n"
    if has_symbol:
        type = "b" if has_line else "p"
    return [Line2D([], [], label=text, **own) for text, own in styled(texts, type, **looks)]
