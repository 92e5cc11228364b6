"""A plot's layers, given plain columns with R's levels before plotnine builds them."""

from collections import defaultdict
from typing import Any

import pandas as pd
import plotnine as p9
from plotnine.layer import layer
from plotnine.mapping.aes import aes_to_scale, make_labels
from plotnine.scales.scale_discrete import scale_discrete

from rstep import base as R
from rstep.ggplot2.aesthetics import column_of, table_of
from rstep.ggplot2.sideways import Sideways, is_sideways
from rstep.ggplot2.statistics import AS_IN_R

_BLUES = {"low": "#132B43", "high": "#56B1F7"}
_SMOOTHERS_BLUE = "#3366FF"


def prepare(plot: p9.ggplot) -> None:
    """Change a copy of the plot, which is about to be built."""
    if not plot.layers:
        plot += p9.geom_blank()
    facet: Any = plot.facet
    facets = [*getattr(facet, "vars", ()), *getattr(facet, "rows", ()), *getattr(facet, "cols", ())]
    mappings = [_mapping(plot, one) for one in plot.layers]
    frames = [_data(plot, one) for one in plot.layers]
    tables = [table_of(mapping._starting, frame) for mapping, frame in zip(mappings, frames, strict=True)]
    panels = _panels(facets, frames)
    _set_levels(tables, always_shows_na=False)
    _set_levels(panels, always_shows_na=True)
    for one, mapping, table, panel in zip(plot.layers, mappings, tables, panels, strict=True):
        _as_in_r(one, table)
        default = one.stat.DEFAULT_AES
        if isinstance(one, Sideways):
            default = {one.swaps.get(name, name): value for name, value in default.items()}
        plot.labels.add_defaults(mapping.labels)
        plot.labels.add_defaults(make_labels(default))
        # The facets keep their names, which a strip may show, so the aesthetics take names that no column has.
        one.mapping = p9.aes(**{**mapping, **{name: f"\0{name}" for name in table}})
        one._data = _in_panels(table.add_prefix("\0").join(panel), facets, panels)
        one.inherit_aes = False
    plot.data, plot.mapping = None, p9.aes()
    _set_scales(plot, tables)


def _data(plot: p9.ggplot, one: layer) -> pd.DataFrame:
    inherited = pd.DataFrame() if plot.data is None else plot.data
    return one._data(inherited) if callable(one._data) else inherited if one._data is None else one._data


def _mapping(plot: p9.ggplot, one: layer) -> p9.aes:
    """Return the aesthetics that the layer maps, without those that it sets."""
    mapping = {**(plot.mapping if one.inherit_aes else {}), **one.mapping}
    mapping = {name: value for name, value in mapping.items() if name not in one.geom.aes_params}
    is_solid = "shape" not in (*mapping, *one.geom.aes_params)
    if isinstance(one.geom, p9.geom_point) and is_solid and "dodge" not in type(one.position).__name__:
        mapping.pop("fill", None)  # R's usual point has no fill of its own.
    return p9.aes(**mapping)


def _as_in_r(one: layer, table: pd.DataFrame) -> None:
    for part in (one.stat, one.position):
        part.__class__ = AS_IN_R.get(type(part), type(part))
    if is_sideways(one, table):
        one.__class__ = Sideways
    if isinstance(one.geom, p9.geom_smooth):
        one.geom.DEFAULT_AES = one.geom.DEFAULT_AES | {"color": _SMOOTHERS_BLUE}


def _panels(facets: list[str], frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Return the facets' values in each layer. A layer may lack the columns that a facet needs."""
    tables = [pd.DataFrame(index=range(len(frame))) for frame in frames]
    for name in facets:
        errors = []
        for table, frame in zip(tables, frames, strict=True):
            try:
                if len(column := column_of(name, "facet", frame)) == len(frame):
                    table[name] = column if column.dtype.kind == "O" else pd.Categorical(R.factor(column))
            except ValueError as error:
                errors.append(error)
        if len(errors) == len(frames):
            raise errors[0]
    return tables


def _in_panels(table: pd.DataFrame, facets: list[str], panels: list[pd.DataFrame]) -> pd.DataFrame:
    """Repeat the rows in each panel that they do not choose among."""
    whole = [panel for panel in panels if len(panel.columns) == len(facets)]
    if not whole or len(shared := [name for name in facets if name in table]) == len(facets):
        return table
    known = pd.concat(whole).drop_duplicates()
    return table.merge(known, on=shared) if shared else table.merge(known, how="cross")


def _set_levels(tables: list[pd.DataFrame], always_shows_na: bool) -> None:
    """Make text categorical, with the levels of all layers in R's order. On an axis or a strip, NA is one more."""
    by_scale = defaultdict[str, list[tuple[pd.DataFrame, str]]](list)
    for table in tables:
        for name in table.columns:
            if table[name].dtype.kind == "O" and (always_shows_na or name != "label"):
                by_scale[name if always_shows_na else aes_to_scale(name)].append((table, name))
    for scale, places in by_scale.items():
        columns = [table[name] for table, name in places]
        factors = [column.cat for column in columns if column.dtype == "category"]
        texts = sorted({text for column in columns if column.dtype != "category" for text in column.dropna()})
        in_order = list(pd.Categorical(R.factor(pd.Series(texts))).categories) if texts else []
        levels = list(dict.fromkeys([*(level for factor in factors for level in factor.categories), *in_order]))
        shows_na = (always_shows_na or scale in ("x", "y", "group")) and any(column.hasnans for column in columns)
        levels += ["NA"] if shows_na and "NA" not in levels else []
        for table, name in places:
            values = table[name].astype(object)
            values = values.where(values.notna(), "NA") if shows_na else values
            table[name] = pd.Categorical(values, levels, ordered=any(factor.ordered for factor in factors))


def name_gaps(plot: p9.ggplot) -> None:
    """In the legends of a plot that has been built, write NA as R does."""
    for scale in plot.scales:
        if isinstance(scale, scale_discrete) and scale.labels is True:
            scale.labels = lambda levels: ["NA" if pd.isna(level) else str(level) for level in levels]


def _set_scales(plot: p9.ggplot, tables: list[pd.DataFrame]) -> None:
    for scale in plot.scales:
        for part in ("limits", "breaks"):  # Levels are text, and a script may name them by number.
            if isinstance(scale, scale_discrete) and isinstance(given := getattr(scale, part), list | tuple) and given:
                setattr(scale, part, list(pd.Series(R.as_character(list(given)))))
    for name, gradient in (("color", p9.scale_color_gradient), ("fill", p9.scale_fill_gradient)):
        if not plot.scales.get_scales(name) and any(name in one and one[name].dtype.kind == "f" for one in tables):
            plot.scales.append(gradient(**_BLUES))
