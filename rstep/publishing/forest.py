"""The forest plot of a table of ratios."""

from typing import Any

import numpy as np

from rstep.errors import RStepError
from rstep.numerics.arrays import Floats
from rstep.plotting.axes import FAINT, INK, add_caption, axes_or_new, literal, mark_ratios, wrapped
from rstep.publishing.table_lines import TableLines

_LABEL_WIDTH = 38
_MOST_LINES = 300
_WIDEST_RATIO = 1000  # Past this a fit is all but separated, and its interval would flatten the others.
_MARKERS = "osD^v<>"


def draw_forest(table: TableLines, ax: Any) -> Any:
    if len({bool(column.ratio_name) for column in table.columns}) > 1:
        raise RStepError("ratios and plain coefficients cannot share an axis: give exponentiate=False, or plot each")
    if not 0 < len(table.lines) <= _MOST_LINES:
        raise RStepError(f"a forest plot needs from 1 to {_MOST_LINES} rows, and this table has {len(table.lines)}")
    labels = [wrapped(line.label, _LABEL_WIDTH) for line in table.lines]
    count, is_ratio = len(table.columns), bool(table.columns[0].ratio_name)
    # A line is as tall as its label, or as its models' intervals one above another.
    heights = np.array([
        0.3 + 0.7 * max(label.count("\n") + 1, count if any(line.figures) else 0)
        for label, line in zip(labels, table.lines, strict=True)
    ])  # fmt: skip
    middles = np.cumsum(heights) - heights / 2
    note = "\n".join(table.notes)
    is_own = ax is None
    ax = axes_or_new(ax, (8.5, 1.2 + 0.26 * heights.sum() + 0.2 * len(table.notes) + 0.3 * (count > 1)))
    ax.set_xscale("log" if is_ratio else "linear")
    ax.set_xlim(_axis_limits(table, is_ratio))
    ax.set_ylim(heights.sum(), 0)
    ax.axvline(float(is_ratio), color=FAINT, linewidth=0.8)
    for place in range(count):
        _draw_column(ax, table, place, middles + 0.7 * (place - (count - 1) / 2))
    _label_lines(ax, table, labels, middles)
    if is_ratio:
        mark_ratios(ax.xaxis)
    ax.set_xlabel(literal(" or ".join(dict.fromkeys(map(table.measure, table.columns)))))
    ax.spines[["left", "top", "right"]].set_visible(False)
    if count > 1:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=min(count, 3), frameon=False, fontsize="small")
    if is_own:
        add_caption(ax.figure, note)
    return ax


def _values(table: TableLines, place: int) -> Floats:
    """Return each line's estimate and limits in one column, as three rows."""
    figures = [line.figures[place] for line in table.lines]
    return np.array([each[:3] if each else (np.nan,) * 3 for each in figures]).T


def _axis_limits(table: TableLines, is_ratio: bool) -> Floats:
    values = np.concatenate([_values(table, place).ravel() for place in range(len(table.columns))])
    if is_ratio:
        values = np.log(values[(values >= 1 / _WIDEST_RATIO) & (values <= _WIDEST_RATIO)])
    values = np.append(values[np.isfinite(values)], 0)
    ends = np.array([values.min(), values.max()]) + np.array([-0.06, 0.06]) * (np.ptp(values) or 10)
    return np.exp(ends) if is_ratio else ends


def _draw_column(ax: Any, table: TableLines, place: int, heights: Floats) -> None:
    column, (left, right) = table.columns[place], ax.get_xlim()
    colour, marker = INK if len(table.columns) == 1 else f"C{place}", _MARKERS[place % len(_MARKERS)]
    estimates, low, high = _values(table, place)
    figures = [line.figures[place] for line in table.lines]
    is_reference = np.array([bool(each and each.is_reference) for each in figures])
    shown = ~np.isnan(estimates) & ~is_reference
    # A profile that never reaches its level has no limit on that side.
    low, high = np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)
    ax.hlines(heights[shown], *np.clip([low[shown], high[shown]], left, right), color=colour, linewidth=1.2)
    for edge, arrow, is_past in ((left, "<", low < left), (right, ">", high > right)):
        if (beyond := heights[shown & is_past]).size:
            ax.plot(np.full(len(beyond), edge), beyond, arrow, color=colour, markersize=5, clip_on=False)
    ax.plot(estimates[shown], heights[shown], marker, color=colour, markersize=5, label=wrapped(column.title, 30))
    ax.plot(estimates[is_reference], heights[is_reference], marker, color=colour, markersize=5, markerfacecolor="white")
    for height, each in zip(heights, figures, strict=True):
        if each:
            ax.annotate(
                table.cell(each, column), (1, height), (8, 0), xycoords=ax.get_yaxis_transform(),
                textcoords="offset points", va="center", fontsize="small", color=colour,
            )  # fmt: skip


def _label_lines(ax: Any, table: TableLines, labels: list[str], heights: Floats) -> None:
    ax.set_yticks(heights, labels, fontsize="small")
    ax.tick_params(axis="y", length=0)
    for text, line in zip(ax.get_yticklabels(), table.lines, strict=True):
        text.set_fontweight("bold" if line.level is None else "normal")
