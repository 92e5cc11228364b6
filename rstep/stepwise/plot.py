"""The path of a stepwise search."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rstep.plotting.axes import ACCENT, INK, axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def stepwise_path(moves: Sequence[str], values: np.ndarray, name: str, ax: "Axes | None") -> "Axes":
    """Draw the values with each move as a tick label, so that labels cannot collide however flat the path is."""
    ax = axes_or_new(ax, (min(20, max(6.4, 0.22 * len(moves))), 4.8))
    steps, removed = np.arange(len(moves)), np.array([move.startswith("-") for move in moves])
    added = np.array([move.startswith("+") for move in moves])
    ax.plot(steps, values, color=INK, linewidth=1, marker="o", markevery=[0], markersize=5)
    ax.plot(steps[added], values[added], "^", color=INK)
    ax.plot(steps[removed], values[removed], "v", color=ACCENT)
    ax.set_xticks(steps, [plain_label(move) for move in moves], rotation=45, ha="right", rotation_mode="anchor")
    ax.grid(axis="x", linewidth=0.3)
    ax.set_ylabel(name)
    return ax
