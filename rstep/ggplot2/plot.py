"""Plots and arrangements of them: adding to them, showing and saving."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.figure import Figure
from matplotlib.text import Text
from plotnine.composition import Beside, Stack, plot_spacer

from rstep.base.graphics.devices import session, whole_page
from rstep.errors import DataError, RStepError
from rstep.ggplot2.building import prepare, set_looks
from rstep.ggplot2.scales import name_gaps
from rstep.models import generics
from rstep.models.formula_tools import model_frame
from rstep.models.model import Model
from rstep.models.regression import influence
from rstep.plotting.drawable import Drawable
from rstep.vectors.frames import as_frame

_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_latest: list["_Plot"] = []


def _remembered(plot: Any) -> Any:
    _latest[:] = [plot]
    return plot


@contextmanager
def _left_open() -> Iterator[None]:
    """Keep plotnine from closing its figure, as a port shows all its figures at the end."""
    close, plt.close = plt.close, lambda fig=None: None
    try:
        yield
    finally:
        plt.close = close


class _Plot(Drawable):
    def _for_plotnine(self) -> Any:
        """Return a copy that plotnine can draw."""
        raise NotImplementedError

    def _figure(self, size: tuple[float, float] | None = None) -> Figure:
        whole = self._for_plotnine()
        if size:
            whole += p9.theme(figure_size=size)
        with _left_open():
            return whole.draw()

    def show(self) -> None:
        """Draw it on a new figure of pyplot's."""
        whole_page(_remembered(self)._figure)

    def __or__(self, other: Any) -> Any:
        return _remembered(Arrangement((*self._joined_by("|"), other), "|", nrow=1))

    def __truediv__(self, other: Any) -> Any:
        return _remembered(Arrangement((*self._joined_by("/"), other), "/", ncol=1))

    def _joined_by(self, operator: str) -> tuple["_Plot | None", ...]:
        return self.plots if isinstance(self, Arrangement) and self.operator == operator else (self,)


class ggplot(_Plot, p9.ggplot):
    """plotnine's plot, with ggplot2's bins, smoothers, jitter, order of levels and orientation. `data` may be a fit."""

    def __init__(self, data: Any = None, mapping: Any = None) -> None:
        if isinstance(data, p9.aes):
            data, mapping = mapping, data
        super().__init__(None if data is None else _rows_of(data), mapping)
        _remembered(self)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, _Plot):
            return _remembered(Arrangement((self, other), "+"))
        return _remembered(super().__add__([part for part in _items(other) if part is not None]))

    def _for_plotnine(self) -> Any:
        return deepcopy(self)

    def _build(self) -> None:
        prepare(self)
        super()._build()
        set_looks(self)
        name_gaps(self)

    def draw(self, *, show: bool = False) -> Figure:
        """Draw it with all its text as it is. matplotlib would read what lies between two $ as mathematics."""
        with plt.rc_context({"text.parse_math": False}):
            figure = super().draw(show=show)
        for text in figure.findobj(Text):
            text.set_parse_math(False)
        return figure


def _items(given: Any) -> list[Any]:
    """Return the items of R's list, with or without names, or else the one value. A mapping of aesthetics is one."""
    if isinstance(given, dict) and not isinstance(given, p9.aes):
        return list(given.values())
    return given if isinstance(given, list) else [given]


def _rows_of(data: Any) -> pd.DataFrame:
    if not isinstance(data, Model):
        return as_frame(data)
    columns = {
        ".hat": influence.hatvalues(data),
        ".cooksd": influence.cooks_distance(data),
        ".fitted": generics.predict(cast(Any, data)),
        ".resid": generics.residuals(data),
        ".stdresid": influence.rstandard(data),
    }
    return model_frame(data).assign(**{name: np.asarray(values) for name, values in columns.items()})


@dataclass(frozen=True)
class plot_layout:
    """Added to an arrangement, this gives its numbers of columns and rows."""

    ncol: int | None = None
    nrow: int | None = None


@dataclass(frozen=True, eq=False)
class Arrangement(_Plot):
    """Plots in a grid, filled row by row. It is drawn as plotnine's composition."""

    plots: tuple[_Plot | None, ...]
    operator: Literal["+", "|", "/", ""] = ""
    nrow: int | None = None
    ncol: int | None = None

    def __add__(self, other: Any) -> Any:
        if isinstance(other, plot_layout):
            return _remembered(replace(self, nrow=other.nrow, ncol=other.ncol) if other.nrow or other.ncol else self)
        *earlier, last = self.plots
        added = (last, other) if isinstance(other, _Plot) else (last + other,)
        return _remembered(replace(self, plots=(*earlier, *added)))

    def __and__(self, part: Any) -> Any:
        plots = (one & part if isinstance(one, Arrangement) else one and one + part for one in self.plots)
        return _remembered(replace(self, plots=tuple(plots)))

    def _for_plotnine(self) -> Any:
        count = len(self.plots)
        usual = count if count <= 3 else math.ceil(math.sqrt(count))
        width = int(self.ncol or (math.ceil(count / self.nrow) if self.nrow else usual))
        cells = [one._for_plotnine() if one else plot_spacer() for one in (*self.plots, *[None] * (-count % width))]
        rows = [_composed(Beside, cells[start : start + width]) for start in range(0, len(cells), width)]
        return _composed(Stack, rows)


def _composed(way: Any, parts: list[Any]) -> Any:
    return way(parts) if len(parts) > 1 else parts[0]


def arrange(*plots: Any, nrow: int | None = None, ncol: int | None = None) -> Arrangement:
    """Put plots, or lists of them, in a grid. None leaves a cell empty."""
    cells = tuple(plot for one in plots for plot in _items(one))
    if not cells or not all(isinstance(cell, _Plot | None) for cell in cells):
        raise DataError("arrange takes one or more plots that rstep's ggplot made")
    return Arrangement(cells, "", nrow, ncol)


def last_plot() -> Any:
    """Return the plot that was last made, added to or shown."""
    if not _latest:
        raise RStepError("there is no last plot: make one with ggplot first")
    return _latest[0]


def ggsave(
    filename: str | Path,
    plot: Any = None,
    device: str | None = None,
    path: str | Path | None = None,
    scale: float = 1,
    width: float | None = None,
    height: float | None = None,
    units: str = "in",
    dpi: float = 300,
) -> None:
    """Save a plot or an arrangement, by default the last. A side that is not given is 7 inches long."""
    if (per_inch := {**_PER_INCH, "px": dpi}.get(units)) is None:
        raise RStepError(f"'units' must be in, cm, mm or px, not {units!r}")
    across, up = (scale * (7 if side is None else side / per_inch) for side in (width, height))
    figure = (last_plot() if plot is None else plot)._figure((across, up))
    session.begun += 1  # The figure is closed at once, so only this tells a check against R that it was drawn.
    try:
        figure.savefig(Path(path or "", filename), format=device, dpi=dpi)
    finally:
        plt.close(figure)


def layer_data(plot: ggplot | None = None, i: int = 1) -> pd.DataFrame:
    """Return what the layer numbered `i` from 1 draws, under plotnine's names for the columns."""
    built = deepcopy(last_plot() if plot is None else plot)
    built._build()
    return built.layers[int(i) - 1].data.reset_index(drop=True)
