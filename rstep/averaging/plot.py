"""Plots of a selection table and of averaged coefficients."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.averaging.ranking import Ranking
from rstep.design.matrix import INTERCEPT
from rstep.plotting.axes import FAINT, INK, axes_or_new, literal, plain_label

_MOST_ROWS = 2000  # Lighter ones are far thinner than a pixel.
_LEAST_LABELLED = 0.03


def plot_table(ranking: Ranking, ax: Any) -> Any:
    """Draw which terms each model has. A column is the darker, the greater its term's sum of weights."""
    ax = axes_or_new(ax)
    weights, present = np.nan_to_num(ranking.weights), ranking.estimated()
    columns = [j for j, term in enumerate(ranking.terms) if term != INTERCEPT] or [0]
    rows = np.sort(np.argsort(-weights, kind="stable")[:_MOST_ROWS])
    edges, shades = np.append(0, np.cumsum(weights[rows])), [weights[present[:, j]].sum() for j in columns]
    cells = np.ma.masked_array(np.tile(shades, (len(rows), 1)), ~present[rows][:, columns])
    ax.pcolormesh(np.arange(len(columns) + 1), edges, cells, cmap="Blues", vmin=-0.4, vmax=1.1)
    heavy = np.flatnonzero(weights[rows] >= _LEAST_LABELLED)
    ax.hlines(edges[heavy + 1], 0, len(columns), color=FAINT, linewidth=0.6)
    names = [plain_label(ranking.terms[j]) for j in columns]
    ax.set_xticks(np.arange(len(columns)) + 0.5, names, rotation=45, ha="right")
    ax.set(ylim=(1, 0), ylabel=f"Cumulative {literal(ranking.criterion)} weight", title="Model selection table")
    labels = [literal(label) for label in ranking.labels[rows[heavy]]]
    models = ax.secondary_yaxis("right", ylabel="Model")
    models.set_yticks((edges[heavy] + edges[heavy + 1]) / 2, labels)
    ax.set_xlabel("A term is darker, the greater its sum of weights")
    return ax


def plot_intervals(estimates: pd.Series, bounds: pd.DataFrame, kind: str, ax: Any) -> Any:
    """Draw each averaged coefficient with its interval. `kind` names the average."""
    ax, places = axes_or_new(ax), np.arange(len(estimates))
    ax.axvline(0, color=FAINT, linewidth=0.8)
    ax.hlines(places, bounds.iloc[:, 0], bounds.iloc[:, 1], color=INK)
    ax.plot(estimates.to_numpy(), places, "o", color=INK)
    ax.set_yticks(places, [plain_label(name) for name in estimates.index])
    ax.set(ylim=(len(places) - 0.5, -0.5), title="Model-averaged coefficients", xlabel=f"{kind} average")
    return ax
