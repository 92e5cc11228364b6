"""plotnine's `ggplot` and `aes`, made to show the data that ggplot2 would. All other parts are plotnine's own."""

from rstep.ggplot2.aesthetics import aes, colours, computed, listed, plain
from rstep.ggplot2.plot import arrange, ggplot, ggsave, last_plot, layer_data, plot_layout

__all__ = [
    "aes",
    "arrange",
    "colours",
    "computed",
    "ggplot",
    "ggsave",
    "last_plot",
    "layer_data",
    "listed",
    "plain",
    "plot_layout",
]
