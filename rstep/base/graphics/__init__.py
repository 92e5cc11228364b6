"""What is particular to R's base graphics: its pages and panels, its colours and symbols, and the data that it draws.

A port draws with matplotlib, and calls these for the rest. docs/figures.md lists them.
"""

from rstep.base.graphics.charts import barplot, boxplot, corrplot, pairs, plot, points
from rstep.base.graphics.colours import (
    adjustcolor,
    brewer_pal,
    color,
    colorRampPalette,
    colors,
    gray,
    palette_colors,
    rainbow,
    rgb,
)
from rstep.base.graphics.coordinates import (
    columns,
    curve,
    density,
    line,
    lowess,
    normal_quantiles,
    numbers,
    quartile_line,
    recycled,
    xy,
)
from rstep.base.graphics.devices import dev_off, graphics_off, layout, next_panel, next_panels, open_file, par
from rstep.base.graphics.styles import keys, label, labels, style, styled

__all__ = [
    "adjustcolor", "barplot", "boxplot", "brewer_pal", "color", "colorRampPalette", "colors", "columns", "corrplot",
    "curve", "density", "dev_off", "graphics_off", "gray", "keys", "label", "labels", "layout", "line", "lowess",
    "next_panel", "next_panels", "normal_quantiles", "numbers", "open_file", "pairs", "palette_colors", "par", "plot",
    "points", "quartile_line", "rainbow", "recycled", "rgb", "style", "styled", "xy",
]  # fmt: skip
