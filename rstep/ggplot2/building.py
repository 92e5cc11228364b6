"""A plot's layers, given plain columns with R's levels before plotnine builds them."""

from collections import defaultdict
from typing import Any

import pandas as pd
import plotnine as p9
from plotnine.layer import layer
from plotnine.mapping.aes import aes_to_scale, make_labels

from rstep import base as R
from rstep.errors import RDifferenceWarning, warn
from rstep.ggplot2.aesthetics import column_of, table_of
from rstep.ggplot2.scales import set_scales
from rstep.ggplot2.sideways import PlacedSideways, Sideways, is_placed_sideways, is_sideways
from rstep.ggplot2.statistics import AS_IN_R

_SMOOTHERS_BLUE = "#3366FF"
_LOOKS = ("color", "fill", "alpha", "size", "stroke", "angle", "label")
_SET = "set_"  # It starts the name of a column that no scale may see.


def prepare(plot: p9.ggplot) -> None:
    """Give each layer plain columns and ggplot2's statistics. The plot is a copy that is about to be built."""
    if not plot.layers:
        plot += p9.geom_blank()
    facet: Any = plot.facet
    facets = [*getattr(facet, "vars", ()), *getattr(facet, "rows", ()), *getattr(facet, "cols", ())]
    mappings = [_mapping(plot, one) for one in plot.layers]
    frames = [_data(plot, one) for one in plot.layers]
    tables = [table_of(mapping._starting, frame) for mapping, frame in zip(mappings, frames, strict=True)]
    panels = _panels(facets, frames)
    _set_levels(tables, always_shows_na=False)
    _drop_unused_levels(plot, tables)
    _set_levels(panels, always_shows_na=True)
    for one, mapping, table, panel in zip(plot.layers, mappings, tables, panels, strict=True):
        _as_in_r(one, table)
        _carry_looks(one, table)
        default = one.stat.DEFAULT_AES
        if isinstance(one, Sideways):
            default = {one.swaps.get(name, name): value for name, value in default.items()}
        plot.labels.add_defaults(mapping.labels)
        plot.labels.add_defaults(make_labels(default))
        # The facets keep their names, which a strip may show, so the aesthetics take names that no column has.
        one.mapping = p9.aes(**{**mapping, **{name: f"\0{name}" for name in table}})
        one._data = _in_panels(table.add_prefix("\0").join(panel), facets, panels)
    plot.data, plot.mapping = None, p9.aes()
    set_scales(plot, tables)


def _carry_looks(one: layer, table: pd.DataFrame) -> None:
    """Move each look that is set row by row into the table, so that it follows its row through facets and positions."""
    for name in _LOOKS:
        values = one.geom.aes_params.get(name)
        if isinstance(one.stat, p9.stat_identity) and isinstance(values, list) and len(values) == len(table) > 0:
            table[_SET + name], one.geom.aes_params[name] = values, values[0]


def set_looks(plot: p9.ggplot) -> None:
    """In a plot that has been built, give each row the looks that it has carried."""
    for one in plot.layers:
        for name in _LOOKS:
            if _SET + name in one.data:
                one.data[name] = one.data.pop(_SET + name)
        if "alpha" in one.data:  # R takes NA for opaque.
            one.data["alpha"] = one.data["alpha"].astype(float).fillna(1)


def _data(plot: p9.ggplot, one: layer) -> pd.DataFrame:
    inherited = pd.DataFrame() if plot.data is None else plot.data
    if callable(one._data):
        return one._data(inherited)
    return inherited if one._data is None else one._data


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
    elif is_placed_sideways(one, table):
        one.__class__ = PlacedSideways
    if type(one.geom) is p9.geom_area and isinstance(one.position, p9.position_stack) and _is_ragged(table):
        warn("ggplot2 interpolates stacked areas, and plotnine does not: give each group every x", RDifferenceWarning)
    if isinstance(one.geom, p9.geom_smooth):
        one.geom.DEFAULT_AES = one.geom.DEFAULT_AES | {"color": _SMOOTHERS_BLUE}


def _is_ragged(table: pd.DataFrame) -> bool:
    return {"x", "y"} <= set(table) and table.groupby("x", observed=True)["y"].count().nunique() > 1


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
        if shows_na and "NA" not in levels:
            levels.append("NA")
        for table, name in places:
            values = table[name].astype(object)
            values = values.where(values.notna(), "NA") if shows_na else values
            table[name] = pd.Categorical(values, levels, ordered=any(factor.ordered for factor in factors))


def _drop_unused_levels(plot: p9.ggplot, tables: list[pd.DataFrame]) -> None:
    """Drop the levels that no layer uses. plotnine would give each a key, and the colour of R's next level."""
    for name in ("color", "fill", "shape", "linetype", "size", "alpha"):
        having = [table for table in tables if name in table and table[name].dtype == "category"]
        if getattr(plot.scales.get_scales(name), "drop", True):
            used = {level for table in having for level in table[name].unique()}
            for table in having:
                levels = table[name].cat
                table[name] = levels.set_categories([level for level in levels.categories if level in used])
