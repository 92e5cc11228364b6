"""Drawing effects: curves in their bands, or points with their intervals."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.errors import RStepError
from rstep.plotting.axes import FAINT, INK, add_caption, axes_or_new, mark_ratios, panel_grid, wrapped
from rstep.publishing.grid import Observed

_MOST_IN_RUG = 500
_MOST_PANELS = 36
_MOST_CURVES = 20
_LETTERS_ACROSS = 45  # Of a panel


class Effect(NamedTuple):
    """The table of `effect_table`, with what its plot needs to say."""

    table: pd.DataFrame
    along: str
    by: str | None
    observed: Observed
    typical: pd.DataFrame
    name: str
    is_ratio: bool
    note: str
    level: float

    def panels(self) -> "list[tuple[Effect, str]]":
        """Return the parts and their titles. Colours tell the outcomes apart, unless they are needed for `by`."""
        if self.by is None or ".outcome" not in self.table:
            return [(self, "")]
        groups = self.table.groupby(".outcome", observed=True)
        return [(self._replace(table=rows.drop(columns=".outcome")), str(outcome)) for outcome, rows in groups]


def draw_effects(effects: list[Effect], labels: Mapping[str, str], ax: Any) -> Any:
    panels = [panel for effect in effects for panel in effect.panels()]
    if len(panels) > _MOST_PANELS:
        raise RStepError(f"that makes {len(panels)} panels, past the limit of {_MOST_PANELS}: name fewer in 'along'")
    if ax is not None and len(axes := np.ravel(ax)) != len(panels):
        raise RStepError(f"'ax' must hold {len(panels)} Axes, one for each panel")
    if ax is None:
        axes = panel_grid(len(panels), None) if len(panels) > 1 else np.array([axes_or_new(None, (7, 4.6))])
        for other in axes[1:]:
            other.sharey(axes[0])
        add_caption(axes[0].figure, _caption(effects, labels))
    for place, (own, (effect, title)) in enumerate(zip(axes, panels, strict=True)):
        _draw_panel(own, effect, labels, has_legend=place == 0 or ax is not None)
        own.set_title(wrapped(title, _LETTERS_ACROSS), fontsize="medium")
    if effects[0].is_ratio:
        for own in axes:
            mark_ratios(own.yaxis)
    return axes[0] if len(axes) == 1 else axes


def _draw_panel(ax: Any, effect: Effect, labels: Mapping[str, str], has_legend: bool) -> None:
    table, along = effect.table, effect.along
    grouping = effect.by or (".outcome" if ".outcome" in table else None)
    groups = list(table.groupby(grouping, sort=False, observed=True)) if grouping else [("", table)]
    if len(groups) > _MOST_CURVES:
        raise RStepError(f"that makes {len(groups)} curves, past the limit of {_MOST_CURVES}: choose some in 'at'")
    is_curve = not effect.observed.is_discrete and table[along].nunique() > 1
    if effect.is_ratio:
        ax.set_yscale("log")
        ax.axhline(1, color=FAINT, linewidth=0.8)
    for place, (value, rows) in enumerate(groups):
        looks = {"color": f"C{place}" if grouping else INK}
        label = wrapped(_shown(value), 28)
        if is_curve:
            rows = rows.sort_values(along)
            ax.fill_between(rows[along], rows[".lower"], rows[".upper"], alpha=0.15, linewidth=0, **looks)
            ax.plot(rows[along], rows[".fitted"], "-" if place < 10 else "--", label=label, **looks)
        else:
            places = np.arange(len(rows)) + min(0.15, 0.7 / len(groups)) * (place - (len(groups) - 1) / 2)
            ax.vlines(places, rows[".lower"], rows[".upper"], **looks)
            ax.plot(places, rows[".fitted"], "o" if place < 10 else "s", label=label, **looks)
    if is_curve:
        _draw_rug(ax, effect.observed.values, table[along])
    else:
        _label_levels(ax, [_shown(value) for value in groups[0][1][along]])
    ax.set_xlabel(wrapped(labels.get(along, along), _LETTERS_ACROSS))
    ax.set_ylabel(wrapped(effect.name, 32))
    if grouping and has_legend:
        title = wrapped(labels.get(effect.by, effect.by), 28) if effect.by else None
        ax.legend(title=title, fontsize="small", title_fontsize="small", framealpha=0.6)


def _draw_rug(ax: Any, observed: pd.Series, shown: pd.Series) -> None:
    """Mark where the data lie, since a curve is least sure where they are few."""
    values = observed[observed.between(shown.min(), shown.max())].sort_values()
    values = values.iloc[:: max(1, len(values) // _MOST_IN_RUG)]
    ax.plot(values, np.full(len(values), 0.012), "|", color=FAINT, markersize=7, transform=ax.get_xaxis_transform())
    if shown.dtype.kind == "M":
        from matplotlib.dates import ConciseDateFormatter

        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))


def _label_levels(ax: Any, levels: list[str]) -> None:
    room = _LETTERS_ACROSS // len(levels)
    if room >= 10 or max(map(len, levels)) <= room:
        ax.set_xticks(range(len(levels)), [wrapped(level, room) for level in levels], fontsize="small")
    else:
        names = [wrapped(level, 36) for level in levels]
        ax.set_xticks(range(len(levels)), names, fontsize="small", rotation=40, ha="right", rotation_mode="anchor")
    ax.set_xlim(-0.5, len(levels) - 0.5)


def _shown(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, Real):
        return f"{value:.4g}" if abs(float(value)) < 1000 else f"{value:.0f}"
    return str(value.date() if isinstance(value, pd.Timestamp) and value == value.normalize() else value)


def _caption(effects: list[Effect], labels: Mapping[str, str]) -> str:
    first = effects[0]
    # A ratio is against the typical row, so there every value matters.
    varied = [] if first.is_ratio else [first.by] if len(effects) > 1 else [first.by, first.along]
    held = [
        f"{labels.get(name, name)} = {_shown(column.iloc[0])}"
        for name, column in first.typical.items()
        if name not in varied
    ]
    opening = "Ratios are against" if first.is_ratio else "Unless varied, the variables are held at"
    sentences = [
        f"With {100 * first.level:.10g}% confidence intervals.",
        f"{opening} {', '.join(held)}." if held else "",
    ]
    return " ".join(filter(None, [*sentences, first.note]))
