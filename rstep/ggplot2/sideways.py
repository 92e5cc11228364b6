"""Layers that lie on their side. ggplot2 sees that from the aesthetics, and plotnine has only upright ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.layer import layer

_PAIRS = {f"x{end}": f"y{end}" for end in ("", "min", "max", "end", "intercept")}
# The x scale must reach a box's outliers, and knows no aesthetic for them but these.
_OF_BOXES = {"xend": "ymin_final", "xintercept": "ymax_final", **{f"x{n}": n for n in ("lower", "middle", "upper")}}
_RANGES = (p9.geom_errorbar, p9.geom_linerange, p9.geom_pointrange, p9.geom_crossbar, p9.geom_ribbon)


def is_sideways(one: layer, table: pd.DataFrame) -> bool:
    """Return whether ggplot2 would lay this layer on its side, given the values of its aesthetics."""

    def is_discrete(name: str) -> bool:
        return name in table and table[name].dtype.kind == "O"

    if isinstance(one.stat, p9.stat_bin | p9.stat_density | p9.stat_count):
        return "y" in table and "x" not in table
    are_numbers = all(name in table and not is_discrete(name) for name in "xy")
    if isinstance(one.stat, p9.stat_boxplot | p9.stat_ydensity) and are_numbers:
        return _is_level("y", table) and not _is_level("x", table)
    if isinstance(one.stat, p9.stat_boxplot | p9.stat_ydensity | p9.stat_summary) or isinstance(one.geom, p9.geom_bar):
        return "x" in table and not is_discrete("x") and (is_discrete("y") or "y" not in table)
    return isinstance(one.geom, _RANGES) and "xmin" in table and "ymin" not in table


def _is_level(axis: str, table: pd.DataFrame) -> bool:
    """Return whether each group has one place along the axis."""
    keys = ["group"] if "group" in table else [name for name in table if table[name].dtype.kind == "O"]
    values: Any = table.groupby(keys, observed=True, dropna=False)[axis] if keys else table[axis]
    return bool(np.all(values.nunique() <= 1))


def is_placed_sideways(one: layer, table: pd.DataFrame) -> bool:
    """Return whether points or labels are dodged or stacked as the bars and boxes that lie on their side are."""
    is_moved = isinstance(one.position, p9.position_dodge | p9.position_stack | p9.position_jitterdodge)
    return is_moved and "x" in table and "y" in table and table["x"].dtype.kind != "O" and table["y"].dtype.kind == "O"


class PlacedSideways(layer):
    """A layer whose data is turned upright for its position, and back again for the scales."""

    data: pd.DataFrame

    @property
    def swaps(self) -> dict[str, str]:
        pairs = _PAIRS | _OF_BOXES if isinstance(self.geom, p9.geom_boxplot) else _PAIRS
        return pairs | {second: first for first, second in pairs.items()}

    @contextmanager
    def _upright(self) -> Iterator[None]:
        self.data = self.data.rename(columns=self.swaps)
        yield
        self.data = self.data.rename(columns=self.swaps)

    def compute_position(self, layout: Any) -> None:
        with self._upright():
            super().compute_position(_turned(layout))


class Sideways(PlacedSideways):
    """A layer on its side, whose data is turned upright for each step that depends on the orientation."""

    def setup(self, plot: p9.ggplot) -> None:
        super().setup(plot)
        self.stat.DEFAULT_AES = p9.aes(
            **{self.swaps.get(name, name): one for name, one in self.stat.DEFAULT_AES.items()}
        )

    def update_labels(self, plot: p9.ggplot) -> None:
        """Do nothing, as the plot has its titles already."""

    def compute_statistic(self, layout: Any) -> None:
        with self._upright():
            super().compute_statistic(_turned(layout))

    def setup_data(self) -> None:
        with self._upright():
            super().setup_data()

    def draw(self, layout: Any, coord: Any) -> None:
        with self._upright():
            super().draw(layout, p9.coord_cartesian() if isinstance(coord, p9.coord_flip) else p9.coord_flip())


def _turned(layout: Any) -> Any:
    def get_scales(panel: int) -> SimpleNamespace:
        scales = layout.get_scales(panel)
        return SimpleNamespace(x=scales.y, y=scales.x)

    return SimpleNamespace(get_scales=get_scales)
