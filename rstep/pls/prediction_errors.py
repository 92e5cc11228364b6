"""Errors of prediction by the number of components, with their text and their plot."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.plotting.axes import ACCENT, FAINT, INK, axes_or_new, plain_label
from rstep.pls.slices import ComponentSlices, size_labels
from rstep.printing.blocks import Block, Grid
from rstep.printing.reports import Reportable
from rstep.printing.values import cells

_LINES = ((INK, "-"), (ACCENT, "--"), (FAINT, ":"), ("#2166ac", "-."))
_PLACES = {
    "top": "upper center",
    "bottom": "lower center",
    "left": "center left",
    "right": "center right",
    "topleft": "upper left",
    "topright": "upper right",
    "bottomleft": "lower left",
    "bottomright": "lower right",
    "center": "center",
}


def table_block(table: pd.DataFrame, digits: int, gap: int) -> Grid:
    return Grid(list(table.index), list(table), [cells(column, digits) for _, column in table.items()], gap=gap)


class PredictionErrors(Reportable):
    """The result of `MSEP`, `RMSEP` or `R2_pls`, like an object of pls's class `mvrVal`.

    `val` has a row for each estimate, and a column for each number of components in `comps`.

    Examples:
        >>> RMSEP(pcr("mpg ~ .", data=mtcars, scale=True, validation="LOO")).val.loc["CV"].idxmin()
        '3 comps'
    """

    def __init__(self, type: str, estimates: dict[str, Any], sizes: list[int], response: str) -> None:
        self.type, self.comps = type, np.array(sizes)
        self.val = ComponentSlices(np.array(list(estimates.values())), list(estimates), size_labels(sizes))
        self.val.response, self.val.has_titles = response, True

    def _blocks(self) -> list[Block]:
        if min(self.val.shape) > 1:
            return [table_block(self.val, 4, 2)]
        texts = cells(self.val.to_numpy().ravel(), 4)
        names = self.val.columns if len(self.val) == 1 else self.val.index
        return [f"[1]  {texts[0]}" if len(texts) == 1 else Grid.vector(list(names), texts, gap=2)]

    def plot(self, *, type: str = "l", legendpos: str | None = None, ax: Any = None) -> Any:
        """Draw each estimate against the number of components.

        type: "l" for lines, "p" for points, or "b" or "o" for both.
        legendpos: R's word for the legend's place, such as "topright". By default it goes where there is room.
        """
        from matplotlib.ticker import MaxNLocator

        type = one_of("type", type, ("l", "p", "b", "o"))
        place = "best" if legendpos is None else _PLACES[one_of("legendpos", legendpos, list(_PLACES))]
        ax = axes_or_new(ax)
        for (name, values), (colour, dashes) in zip(self.val.iterrows(), _LINES, strict=False):
            style = ("" if type == "l" else "o") + ("" if type == "p" else dashes)
            ax.plot(self.comps, values.to_numpy(), style, color=colour, linewidth=1.2, markersize=4, label=name)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set(xlabel="number of components", ylabel=self.type, title=plain_label(self.val.response))
        ax.legend(frameon=False, loc=place)
        return ax
