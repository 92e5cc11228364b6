"""A criterion against the size of the model."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rstep.plotting.axes import ACCENT, FAINT, INK, axes_or_new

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
    """Draw a point per model and a line through each size's best. `chosen` is a position, by default the best."""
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
