"""What all plots share: colours, Axes, points, smooth curves, ticks and text."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, ACCENT, FAINT = "#222222", "#c0392b", "#9a9a9a"
_MOST_SMOOTHED = 5000
_LETTERS_TO_AN_INCH = 15  # At a small size


def axes_or_new(ax: "Axes | None", size: tuple[float, float] = (6.4, 4.4)) -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def panel_grid(count: int, title: str | None) -> np.ndarray:
    """Return this many Axes in a new figure."""
    from matplotlib import pyplot

    if count < 2:
        columns = 1
    elif count < 5:
        columns = 2
    else:
        columns = 3
    rows = max(1, -(-count // columns))
    figure = pyplot.figure(figsize=(4.4 * columns, 3.6 * rows), layout="constrained")
    if title is not None:
        figure.suptitle(literal(title), fontsize="medium", wrap=True)
    return np.array([figure.add_subplot(rows, columns, place + 1) for place in range(count)], dtype=object)


def draw_points(ax: "Axes", x: np.ndarray, y: np.ndarray) -> None:
    ax.plot(x, y, "o", markerfacecolor="none", color=INK, markersize=4, markeredgewidth=0.7)


def draw_smooth(ax: "Axes", x: np.ndarray, y: np.ndarray, is_robust: bool, linestyle: str = "-") -> None:
    finite = np.isfinite(x) & np.isfinite(y)
    if len(np.unique(x[finite])) > 2:
        from statsmodels.nonparametric.smoothers_lowess import lowess

        every = slice(None, None, -(-int(finite.sum()) // _MOST_SMOOTHED))
        with np.errstate(all="ignore"):
            curve = lowess(y[finite][every], x[finite][every], it=3 if is_robust else 0, delta=np.ptp(x[finite]) / 100)
        ax.plot(*curve.T, color=ACCENT, linewidth=1, linestyle=linestyle)


def mark_ratios(axis: Any) -> None:
    """Mark round ratios within the axis's limits, as 0.5 and not as a power of ten."""
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    if high / low < 5:
        ticks = ticker.MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    else:
        if high / low < 20:
            leading = [1, 2, 3, 5, 7]
        elif high / low < 200:
            leading = [1, 2, 5]
        else:
            leading = [1]
        ticks = ticker.LogLocator(subs=leading, numticks=9).tick_values(low, high)
    ticks = ticks[(ticks >= low) & (ticks <= high)]
    axis.set_ticks(ticks, [f"{tick:.10g}" for tick in ticks])
    axis.set_minor_locator(ticker.NullLocator())


def literal(text: object) -> str:
    """Return a user's name as plain text, which matplotlib would read as mathematics between dollar signs."""
    return str(text).replace("$", r"\$")


def plain_label(code: object) -> str:
    """Return a term, column or formula without R's backquotes."""
    return literal(code).replace("`", "")


def wrapped(text: object, width: int) -> str:
    """Return a user's text on lines of about this many letters. Long names break after an underscore or a dot."""
    marked = str(text).replace("_", "_\0 ").replace(".", ".\0 ")
    lines = textwrap.wrap(marked, width + 2 * marked.count("\0") * width // max(len(marked), 1))
    return literal("\n".join(line.replace("\0 ", "").replace("\0", "") for line in lines))


def add_caption(figure: Any, text: str) -> None:
    """Write small print under everything in a figure that has a constrained layout."""
    if text:
        width = int(figure.get_figwidth() * _LETTERS_TO_AN_INCH)
        lines = "\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n"))
        figure.supxlabel(literal(lines), x=0.01, ha="left", fontsize=8, color="#555555")
