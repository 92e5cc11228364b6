"""Plots of subset searches."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from rstep.errors import RStepError
from rstep.plotting.axes import axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def membership(
    which: np.ndarray,
    shades: np.ndarray,
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    name: str,
    colors: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a row per model from the bottom up, filled where it holds a column. `shades` run from 0 (best) to 1."""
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
    ax.set_xticks(range(columns), [plain_label(label) for label in column_labels], rotation=90)
    ax.set_ylabel(name)
    return ax


def named_by_size(
    which: np.ndarray, values: np.ndarray, short: Sequence[str], key: Mapping[str, str], name: str, ax: "Axes | None"
) -> None:
    """Write the short names of each model's columns at its size and its value."""
    ax, sizes = axes_or_new(ax), which.sum(axis=1)
    ax.plot(sizes, values, linestyle="none")  # Text alone would not set the limits.
    for held, size, value in zip(which, sizes, values, strict=True):
        if size == sizes.min():
            side = "left"
        elif size == sizes.max():
            side = "right"
        else:
            side = "center"
        ax.text(size, value, "-".join(compress(short, held)), ha=side, va="center", parse_math=False)
    if key:
        lines = "\n".join(f"{letters}: {column}" for letters, column in key.items())
        ax.text(1.02, 1, lines, transform=ax.transAxes, va="top", parse_math=False)
    ax.set(xlabel="Subset Size", ylabel=f"Statistic: {name}", xticks=np.unique(sizes))
