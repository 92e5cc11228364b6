"""The plot of the path of a stepwise search."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rstep.arguments import one_of
from rstep.errors import RStepError
from rstep.plotting.axes import ACCENT, INK, axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_path(fit: Any, criterion: str = "AIC", *, ax: "Axes | None" = None) -> "Axes":
    """Draw a criterion along the path of a stepwise search, with each move's label. Base R has no such plot.

    Args:
        fit: The result of `step`, `stepAIC` or `step_p`.
        criterion: "AIC", "R2" or "Adj. R2". "AIC" is the criterion of the trace's headers, so it follows `k` and
            `scale`. A glm's R2 is by deviance.
        ax: The matplotlib Axes to draw on.

    Returns:
        The Axes.

    Examples:
        >>> plot_path(step(lm("mpg ~ wt + qsec + drat", mtcars), trace=0)).get_ylabel()
        'AIC'
    """
    if (record := getattr(fit, "search_record", None)) is None:
        raise RStepError("this model has no path: pass the result of step, stepAIC or step_p")
    path, name = record.path, one_of("criterion", criterion, ("AIC", "R2", "Adj. R2"))
    if not np.isfinite(path[name]).any():
        raise RStepError(f'{name} is not defined for this model: use criterion="Adj. R2"')
    return stepwise_path(["Start", *path["Step"].iloc[1:]], path[name].to_numpy(), name, ax)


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
