"""A plot's scales, with R's levels and R's way with NA."""

from typing import Any

import pandas as pd
import plotnine as p9
from plotnine.scales.scale_discrete import scale_discrete
from plotnine.scales.scale_manual import _scale_manual

from rstep import base as R

_BLUES = {"low": "#132B43", "high": "#56B1F7"}


def _as_levels(values: Any) -> list[str]:
    """Return the values as R's text, since a script may name levels by number."""
    return list(pd.Series(R.as_character(list(values))))


def set_scales(plot: p9.ggplot, tables: list[pd.DataFrame]) -> None:
    """Change the scales of a plot that is about to be built."""
    for scale in plot.scales:
        for part in ("limits", "breaks"):
            if isinstance(scale, scale_discrete) and isinstance(given := getattr(scale, part), list | tuple) and given:
                setattr(scale, part, _as_levels(given))
        if isinstance(scale, _scale_manual) and isinstance(values := scale.palette(0), dict):
            by_level = dict(zip(_as_levels(values), values.values(), strict=True))
            scale.palette = lambda n, by_level=by_level: by_level
    for name, gradient in (("color", p9.scale_color_gradient), ("fill", p9.scale_fill_gradient)):
        if not plot.scales.get_scales(name) and any(name in one and one[name].dtype.kind == "f" for one in tables):
            plot.scales.append(gradient(**_BLUES))


def name_gaps(plot: p9.ggplot) -> None:
    """In the legends of a plot that has been built, write NA as R does."""
    for scale in plot.scales:
        if not isinstance(scale, scale_discrete) or {"x", "y"} & set(scale.aesthetics) or scale.is_empty():
            continue
        levels, given = scale.get_breaks(), scale.labels
        if given is True or isinstance(given, dict | list):
            if not isinstance(given, dict):
                given = {} if given is True else dict(zip(levels, given, strict=False))
            labels = {level: "NA" if pd.isna(level) else str(given.get(level, level)) for level in levels}
            scale.labels = lambda shown, labels=labels: [labels.get(level, "NA") for level in shown]
        if isinstance(scale.na_value, float):  # There is no shape or size for NA, so plotnine cannot draw its key.
            scale.breaks = [level for level in levels if not pd.isna(level)]
