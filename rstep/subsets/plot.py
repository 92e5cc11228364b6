"""Plots of subset searches."""

from collections.abc import Sequence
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
    ax.set_xticks(range(columns), [plain_label(label) for label in column_labels], rotation=90)
    ax.set_ylabel(name)
    return ax
