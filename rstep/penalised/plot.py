"""Plots of penalised paths and their cross-validation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rstep.plotting.axes import ACCENT, FAINT, INK, axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELS = 12
_COLOURS = [f"C{number}" for number in range(10) if number != 7]  # That one is grey, as are the unnamed paths.
_GAP = 0.045  # Between names, as a share of the height


def _counts_on_top(ax: "Axes", x: np.ndarray, counts: np.ndarray) -> None:
    finite = np.flatnonzero(np.isfinite(x))
    places = np.unique([finite[np.abs(x[finite] - at).argmin()] for at in np.linspace(np.nanmin(x), np.nanmax(x), 9)])
    top = ax.secondary_xaxis("top")
    top.set_xticks(x[places], [str(count) for count in counts[places]])
    top.set_xlabel("Nonzero coefficients")


def coefficient_paths(
    x: np.ndarray,
    beta: np.ndarray,
    spreads: np.ndarray,
    names: Sequence[str] | None,
    labels: tuple[str, str],
    ax: "Axes | None",
) -> "Axes":
    """Draw each coefficient's path, and name those that move the last fit most in the margin, without overlaps.

    That is judged by each coefficient times its column's standard deviation in `spreads`, which is free of units.
    """
    from scipy.optimize import isotonic_regression  # Slow to load

    ax, used = axes_or_new(ax, (8, 4.8)), np.flatnonzero(beta.any(axis=1)).tolist()
    lines = dict(zip(used, ax.plot(x, beta[used].T, linewidth=1) if used else [], strict=True))
    ax.axhline(0, color=FAINT, linewidth=0.6)
    ax.set(xlabel=labels[0], ylabel=labels[1])
    _counts_on_top(ax, x, np.count_nonzero(beta, axis=0))
    if names is not None and used:
        last = np.flatnonzero(np.isfinite(x))[-1]
        ranked = sorted(used, key=lambda j: -abs(beta[j, last]) * spreads[j])
        named = sorted(ranked[:_MOST_LABELS], key=lambda j: beta[j, last])
        for place, j in enumerate(named):  # Neighbours in the margin then differ in colour.
            lines[j].set_color(_COLOURS[place % len(_COLOURS)])
        for j in ranked[_MOST_LABELS:]:
            lines[j].set(color=FAINT, linewidth=0.6, zorder=1)
        (low, high), steps = ax.get_ylim(), _GAP * np.arange(len(named))
        nearest = isotonic_regression((beta[named, last] - low) / (high - low) - steps).x
        heights, rightward = nearest.clip(0, 1 - steps[-1]) + steps, x[last] >= x[0]
        if not rightward:  # The names need the left margin.
            ax.yaxis.tick_right()
            ax.yaxis.set_label_position("right")
        for j, height in zip(named, heights, strict=True):
            colour = lines[j].get_color()
            ax.annotate(
                plain_label(names[j]),
                (x[last], beta[j, last]),
                (1.03 if rightward else -0.03, height),
                textcoords="axes fraction",
                ha="left" if rightward else "right",
                va="center",
                fontsize="small",
                color=colour,
                arrowprops={
                    "arrowstyle": "-",
                    "color": colour,
                    "linewidth": 0.4,
                    "relpos": (1 - rightward, 0.5),
                    "shrinkB": 0,
                },
            )
    return ax


def error_curve(
    x: np.ndarray,
    errors: np.ndarray,
    standard_errors: np.ndarray,
    counts: np.ndarray,
    marks: Mapping[str, int],
    labels: tuple[str, str],
    ax: "Axes | None",
) -> "Axes":
    """Draw the errors with their bars. `marks` names the positions of the chosen lambdas."""
    ax = axes_or_new(ax)
    ax.errorbar(
        x, errors, standard_errors, fmt="o", color=ACCENT, ecolor=FAINT, markersize=3, elinewidth=0.7, capsize=2
    )
    for (name, position), style in zip(marks.items(), ("--", ":"), strict=False):
        ax.axvline(x[position], color=INK, linestyle=style, linewidth=1, label=name)
    ax.set(xlabel=labels[0], ylabel=labels[1])
    ax.legend()
    _counts_on_top(ax, x, counts)
    return ax
