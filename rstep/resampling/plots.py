"""Plots of held-out predictions: their calibration, and their ROC curve."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import RStepError
from rstep.plotting.axes import FAINT, INK, axes_or_new, literal

_MOST_BINS, _ROWS_IN_A_BIN = 10, 8
_MARKERS = "os^Dv<>"
Predictions = Mapping[str, pd.DataFrame]  # By the label in the legend


def _style(place: int, count: int) -> dict[str, Any]:
    return {"color": INK if count == 1 else f"C{place}", "linewidth": 1.3}


def calibration_plot(predictions: Predictions, kind: str, ax: Any) -> Any:
    """Draw the mean response against the mean prediction, in bins of about equal size."""
    if kind not in ("number", "binary"):
        raise RStepError("a calibration plot is for a numeric or binomial response: see the result's predictions")
    ax = axes_or_new(ax, (5, 5))
    for place, (label, frame) in enumerate(predictions.items()):
        repeats = frame.attrs["repeats"]
        count = int(np.clip(len(frame) / repeats // _ROWS_IN_A_BIN, 3, _MOST_BINS))
        edges = frame["predicted"].quantile(np.arange(1, count) / count)
        bins = frame[["predicted", "observed"]].groupby(np.searchsorted(edges, frame["predicted"]))
        means, errors = bins.mean(), bins.sem()["observed"] * repeats**0.5
        ax.errorbar(
            means["predicted"],
            means["observed"],
            errors if len(predictions) == 1 else None,
            label=literal(label),
            marker=_MARKERS[place % len(_MARKERS)],
            markersize=4,
            elinewidth=0.7,
            **_style(place, len(predictions)),
        )
    ends = (-0.02, 1.02) if kind == "binary" else (*ax.get_xlim(), *ax.get_ylim())
    limits = min(ends), max(ends)
    ax.plot(limits, limits, "--", color=FAINT, linewidth=1, zorder=0)
    x, y = ("probability", "share") if kind == "binary" else ("mean", "mean")
    ax.set(xlim=limits, ylim=limits, aspect="equal", xlabel=f"Predicted {x}, held out", ylabel=f"Observed {y}")
    if len(predictions) > 1:
        ax.legend(loc="upper left")
    return ax


def roc_plot(predictions: Predictions, kind: str, ax: Any) -> Any:
    """Draw the mean of the folds' ROC curves. Each counts by its pairs, so the area under it is the reported AUC."""
    if kind != "binary":
        raise RStepError("an ROC curve is for a binomial model of a response with two classes")
    curves = {label: _mean_roc(frame) for label, frame in predictions.items()}
    ax = axes_or_new(ax, (5, 5))
    ax.plot([0, 1], [0, 1], "--", color=FAINT, linewidth=1)
    for place, (label, (x, y)) in enumerate(curves.items()):
        name = f"{literal(label)}, AUC" if label else "AUC"
        ax.plot(x, y, label=f"{name} {np.trapezoid(y, x):.3f}", **_style(place, len(curves)))
    limits = (-0.02, 1.02)
    ax.set(xlim=limits, ylim=limits, aspect="equal", xlabel="1 - specificity", ylabel="Sensitivity")
    ax.legend(loc="lower right")
    return ax


def _mean_roc(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    curves, weights = [], []
    for _, fold in frame.groupby("fold"):
        counts = fold.groupby(-fold["predicted"].to_numpy())["observed"].agg(["sum", "count"]).cumsum().to_numpy()
        hits, alarms = np.append(0, counts[:, 0]), np.append(0, counts[:, 1] - counts[:, 0])
        if pairs := hits[-1] * alarms[-1]:
            curves.append((alarms / alarms[-1], hits / hits[-1]))
            weights.append(pairs)
    if not curves:
        raise RStepError("no fold has both classes, so there is no ROC curve: use fewer folds, or strata=True")
    corners = np.unique(np.concatenate([x for x, _ in curves]))
    grid = np.column_stack([corners - 1e-12, corners + 1e-12]).ravel()  # A curve may rise straight up at a corner.
    return grid.clip(0, 1), np.average([np.interp(grid, x, y) for x, y in curves], axis=0, weights=weights)


PLOTS = {"calibration": calibration_plot, "roc": roc_plot}
