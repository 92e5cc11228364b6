"""What all plots share."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, ACCENT, FAINT = "#222222", "#c0392b", "#9a9a9a"
_MOST_SMOOTHED = 5000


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


def literal(text: object) -> str:
    """Return a user's name as plain text, which matplotlib would read as mathematics between dollar signs."""
    return str(text).replace("$", r"\$")


def plain_label(code: object) -> str:
    """Return a term, column or formula without R's backquotes."""
    return literal(code).replace("`", "")
