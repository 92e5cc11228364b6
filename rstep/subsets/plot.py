"""Plots of subset searches."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rstep.axes import ACCENT, FAINT, INK, axes_or_new, literal
from rstep.errors import RStepError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def criterion_by_size(
    sizes: ArrayLike,
    values: ArrayLike,
    name: str,
    higher_is_better: bool = False,
    errors: ArrayLike | None = None,
    chosen: int | None = None,
    size_label: str = "Number of predictors",
    ax: "Axes | None" = None,
) -> "Axes":
    """A point per model and a line through the best of each size. `chosen` is a position, by default the best."""
    from matplotlib.ticker import MaxNLocator

    x, y = np.asarray(sizes), np.asarray(values, dtype=float)
    loss = np.where(np.isnan(y), np.inf, -y if higher_is_better else y)
    leaders = [int(np.flatnonzero(x == size)[loss[x == size].argmin()]) for size in np.unique(x)]
    chosen = int(loss.argmin()) if chosen is None else chosen
    ax = axes_or_new(ax)
    ax.plot(np.delete(x, leaders), np.delete(y, leaders), "o", color=FAINT, markersize=3, alpha=0.7)
    bars = None if errors is None else np.asarray(errors)[leaders]
    ax.errorbar(x[leaders], y[leaders], bars, fmt="o-", color=INK, ecolor=FAINT, markersize=4, linewidth=1, capsize=3)
    ax.plot(x[chosen], y[chosen], "o", markersize=11, markerfacecolor="none", color=ACCENT, label=f"Chosen by {name}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel=size_label, ylabel=name)
    ax.legend(frameon=False)
    return ax


def membership(
    which: np.ndarray,
    shades: np.ndarray,
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    name: str,
    colors: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """A row per model, from the bottom up, filled where it holds a column. `shades` run from 0 (best) to 1."""
    from matplotlib.colors import ListedColormap, is_color_like

    if colors is None:
        colors = [str(grey) for grey in np.linspace(0, 0.9, 10)]
    colors = [colors] if isinstance(colors, str) or not np.iterable(colors) else list(colors)
    if not (colors and all(map(is_color_like, colors))):
        raise RStepError(f"'col' must be matplotlib colours, from the best model's to the worst's, not {colors!r}")
    rows, columns = which.shape
    ax = axes_or_new(ax, (min(16, max(6.4, 1.5 + 0.25 * columns)), min(16, max(4.4, 1.8 + 0.17 * rows))))
    palette = ListedColormap(colors)
    cells = np.ma.masked_where(~which, np.broadcast_to(shades[:, None], which.shape))
    ax.imshow(cells, palette, vmin=0, vmax=1, origin="lower", aspect="auto", interpolation="nearest")
    every = -(-rows // 80)
    ax.set_yticks(range(rows)[::-every], row_labels[::-every])
    ax.set_xticks(range(columns), [literal(label) for label in column_labels], rotation=90)
    ax.set_ylabel(name)
    return ax
