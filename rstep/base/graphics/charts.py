"""The charts whose layout is R's own, and `plot` of a value whose kind is known only as the port runs.

All but `plot`, `pairs` and `corrplot` draw on pyplot's current Axes.
"""

from collections.abc import Mapping
from itertools import cycle, product
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import pyplot as plt

from rstep.base.core.factors import factor
from rstep.base.core.tabulation import table
from rstep.base.graphics.colours import colors, gray
from rstep.base.graphics.coordinates import Curve, curve, matrix, numbers, xy
from rstep.base.graphics.devices import next_panel, next_panels
from rstep.base.graphics.styles import each_value, label, labels, style
from rstep.base.stats.grouping import split
from rstep.base.stats.histograms import hist
from rstep.base.stats.robust import boxplot_stats
from rstep.errors import DataError, RStepWarning, warn
from rstep.printing.labels import row_names
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor

_MOST_ANNOTATED = 15  # Columns of a matrix of correlations


def points(x: Any, y: Any = None, type: str = "p", **looks: Any) -> None:
    """Draw points or lines. Each point may have its own `col`, `pch`, `cex` and `bg`."""
    _points_on(plt.gca(), *xy(x, y), type, **looks)


def _points_on(ax: Any, across: Any, up: Any, type: str = "p", **looks: Any) -> None:
    if type == "h":
        ax.vlines(across, 0, up, colors(looks.get("col", 1)), linewidth=style(**looks).get("linewidth"))
        return
    if type != "p":
        ax.plot(across, up, **style("l" if type in "bo" else type, **looks))
    if type in "pbo":
        names = [name for name in ("col", "pch", "cex", "bg") if looks.get(name) is not None]
        own = pd.DataFrame({name: np.resize(each_value(looks[name]), len(up)) for name in names}, range(len(up)))
        for _, alike in own.groupby(names, sort=False, dropna=False) if names else [(None, own)]:
            first = {name: np.nan if pd.isna(value := alike[name].iloc[0]) else value for name in names}
            ax.plot(across[alike.index], up[alike.index], **style("p", **first))


def _names(x: Any, axis: int) -> list[str] | None:
    found = atomic(x).labels[axis]
    return None if found is None else labels(list(row_names(found)))


def _groups(x: Any) -> dict[str, Any]:
    """Return the parts of a list or a frame, or the columns of a matrix, by their names."""
    if isinstance(x, Mapping) or form_of(x) == "frame":
        return {label(str(name)): values for name, values in x.items()}
    if form_of(x) == "list":
        return {str(place): values for place, values in enumerate(x, 1)}
    cells = matrix(x).T
    names = _names(x, 1) if len(atomic(x).shape) == 2 else [""]
    return dict(zip(names or map(str, range(1, len(cells) + 1)), cells, strict=True))


def boxplot(
    x: Any,
    *,
    range: float = 1.5,
    names: Any = None,
    at: Any = None,
    col: Any = "lightgray",
    border: Any = 1,
    notch: bool = False,
    outline: bool = True,
    horizontal: bool = False,
) -> None:
    """Draw a box between R's hinges for a vector, or for each part of a list, a frame or a matrix."""
    ax, groups = plt.gca(), _groups(x)
    places = np.arange(1, len(groups) + 1) if at is None else numbers(at)
    # matplotlib 3.10 has a new name for this argument.
    sideways: Any = {"vert": False} if matplotlib.__version_info__ < (3, 10) else {"orientation": "horizontal"}
    turned = sideways if horizontal else {}
    for place, values, fill, edge in zip(places, groups.values(), cycle(colors(col)), cycle(colors(border))):
        found = boxplot_stats(numbers(values), range)
        box = dict(zip(("whislo", "q1", "med", "q3", "whishi"), numbers(found["stats"]), strict=True))
        box |= dict(zip(("cilo", "cihi"), numbers(found["conf"]), strict=False), fliers=numbers(found["out"]))
        ax.bxp(
            [box],
            [place],
            widths=0.8,
            patch_artist=True,
            manage_ticks=False,
            shownotches=notch,
            showfliers=outline,
            boxprops={"facecolor": fill, "edgecolor": edge},
            medianprops={"color": edge, "linewidth": 2.5},
            **turned,
        )
    texts = list(groups) if names is None else labels(names)
    (ax.yaxis if horizontal else ax.xaxis).set_ticks(places[: len(texts)], texts[: len(places)])


def _greys(count: int) -> Any:
    return gray(np.linspace(0.3**2.2, 0.9**2.2, count) ** (1 / 2.2))


def barplot(
    height: Any,
    *,
    names_arg: Any = None,
    legend_text: Any = None,
    beside: bool = False,
    horiz: bool = False,
    col: Any = None,
    border: Any = 1,
) -> np.ndarray:
    """Draw a bar for each value, or for each column of a matrix, and return their middles, which are R's."""
    ax, is_matrix = plt.gca(), len(atomic(height).shape) == 2
    cells = matrix(height) if is_matrix else matrix(height).T
    rows, columns = np.indices(cells.shape)
    is_grouped = beside and is_matrix
    middles: Any = 1.5 + rows + columns * (len(cells) + 1) if is_grouped else 0.7 + 1.2 * columns
    starts = np.zeros(cells.shape) if is_grouped else np.cumsum(cells, axis=0) - cells
    if col is None:
        col = _greys(len(cells)) if is_matrix else "grey"
    fills = np.resize(colors(col), cells.size if is_grouped or not is_matrix else len(cells)).tolist()
    flat = [part.ravel("F") for part in (middles, cells, starts)]
    bars = (ax.barh if horiz else ax.bar)(flat[0], flat[1], 1, flat[2], color=fills, edgecolor=colors(border))
    texts = _names(height, -1) if names_arg is None else labels(names_arg)
    if texts:
        places = flat[0] if is_grouped and len(texts) == cells.size else middles.mean(axis=0)
        (ax.yaxis if horiz else ax.xaxis).set_ticks(places, texts)
    if legend_text is not None and legend_text is not False:
        texts = (_names(height, 0) if legend_text is True else labels(legend_text)) or []
        ax.legend(list(bars)[: len(texts)], texts[: len(bars)])
    return middles if is_grouped else middles[0]


def _shares(counts: Any, col: Any) -> None:
    """Draw a bar for each row of a table, as wide as its total, and divided as its cells are."""
    ax, cells = plt.gca(), matrix(counts)
    widths = cells.sum(axis=1) / cells.sum()
    middles = np.cumsum(widths + 0.02) - widths / 2
    shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    fills, tops = colors(_greys(cells.shape[1]) if col is None else col), np.zeros(len(cells))
    for share, name, fill in zip(shares.T[::-1], (_names(counts, 1) or [])[::-1], cycle(fills)):
        ax.bar(middles, share, widths, tops, color=fill, edgecolor="black", label=name)
        tops = tops + share
    ax.set_xticks(middles, _names(counts, 0))
    ax.legend(reverse=True)


def pairs(x: Any, *, names: Any = None, summaries: bool = False, **looks: Any) -> None:
    """Draw each column against each other. `summaries` puts histograms on the diagonal, and correlations above it."""
    groups = _groups(x)
    if (count := len(groups)) < 2:
        raise DataError("only one column in the argument to 'pairs'")
    whole, values = next_panel(), [numbers(column) for column in groups.values()]
    whole.set_axis_off()
    # The grid lies within the panel, as laying out so many Axes would take longer than drawing them.
    size, texts = 1 / count, list(groups) if names is None else labels(names)
    for row, column in product(range(count), repeat=2):
        ax = whole.inset_axes((column * size, 1 - (row + 1) * size, 0.93 * size, 0.93 * size))
        ax.set_in_layout(row == count - 1 or column == 0)
        across, up = values[column], values[row]
        if row > column or (row < column and not summaries):
            _points_on(ax, across, up, **{"cex": min(1, 3 * size), **looks})
        else:
            ax.plot(across, up, linestyle="none")
            text = texts[row] if row == column else f"{pd.Series(across).corr(pd.Series(up)):.3f}"
            ax.text(0.5, 0.5, text, ha="center", va="center", transform=ax.transAxes, size=min(12, 3 + 35 * size))
        if row == column and summaries and np.isfinite(up).any():
            classes = hist(up)
            ax.stairs(
                0.9 * numbers(classes["counts"]) / np.max(classes["counts"]),
                classes["breaks"],
                fill=True,
                color="lightgray",
                transform=ax.get_xaxis_transform(),
            )
        for axis, is_outer in ((ax.xaxis, row == count - 1), (ax.yaxis, column == 0)):
            axis.set_major_locator(plt.MaxNLocator(3) if is_outer else plt.NullLocator())
            axis.set_tick_params(labelsize="xx-small")


def corrplot(corr: Any, *, type: str = "full", diag: bool = True) -> None:
    """Draw a matrix of correlations as colours, or its "upper" or "lower" half. A small one has its numbers too."""
    ax, cells = next_panel(), matrix(corr).copy()
    rows, columns = np.indices(cells.shape)
    is_hidden = {"upper": rows > columns, "lower": rows < columns}.get(type, rows < 0)
    cells[is_hidden if diag else is_hidden | (rows == columns)] = np.nan
    limit = max(1, np.nanmax(np.abs(cells)))
    ax.figure.colorbar(ax.imshow(cells, cmap="RdBu", vmin=-limit, vmax=limit), ax=ax)
    up, across = map(np.arange, cells.shape)
    ax.set_xticks(across, _names(corr, 1) or labels(across + 1), rotation=90)
    ax.set_yticks(up, _names(corr, 0) or labels(up + 1))
    for (row, column), value in np.ndenumerate(cells):
        if max(cells.shape) <= _MOST_ANNOTATED and np.isfinite(value):
            ink = "white" if abs(value) > 0.6 * limit else "black"
            ax.text(column, row, f"{value:.2f}", ha="center", va="center", size="x-small", color=ink)


def _is_factor(x: Any) -> bool:
    return form_of(x) == "atomic" and isinstance(atomic(x).values, Factor)


def plot(x: Any, y: Any = None, type: str | None = None, *, names: tuple[str, str] = ("", ""), **looks: Any) -> None:
    """Draw what R's `plot` does for values of this kind, in the next panel. `names` are the code for x and y."""
    if form_of(x) == "frame" and y is None:
        if x.shape[1] > 2:
            return pairs(x, **looks)
        parts = _groups(x)
        return plot(*parts.values(), type=type, names=(*parts, "")[:2], **looks)  # type: ignore[misc, arg-type]
    if hasattr(x, "plot") and not isinstance(x, pd.Series | pd.DataFrame | Curve):
        return _of_result(x, y)
    if isinstance(x, Mapping) and "equidist" in x:
        return _of_histogram(x, looks.get("col", "lightgray"))
    is_points = isinstance(x, Curve) or (isinstance(x, Mapping) and {"x", "y"} <= x.keys())
    if not (is_points or form_of(x) in ("atomic", "NULL", "function")):
        return warn(f"{names[0] or 'x'} is not drawn, as rstep has no plot of such a value", RStepWarning)
    ax, titles = next_panel(), names if y is not None else ("Index", names[0])
    fill = {"col": looks["col"]} if "col" in looks else {}
    if callable(x):
        points(*curve(x, y), type or "l", **looks)
        titles = "x", names[0]
    elif is_points:
        is_density = getattr(x, "bw", None) is not None
        points(x, None, type or ("l" if is_density else "p"), **looks)
        titles = (f"N = {x.n}   Bandwidth = {x.bw:.4g}", "Density") if is_density else ("x", "y")
    elif _is_factor(x) and y is None:
        barplot(table(x), **fill)
        titles = "", ""
    elif _is_factor(y):
        classes = x if _is_factor(x) else pd.cut(numbers(x), numbers(hist(x)["breaks"]), include_lowest=True)
        _shares(table(factor(classes), y), looks.get("col"))
    elif _is_factor(x):
        boxplot(split(numbers(y), x), **fill)
    elif y is None and atomic(x).is_table:
        titles = _of_table(x, type or "h", looks) or ("", names[0])
    else:
        points(x, y, type or "p", **looks)
        if y is None and len(atomic(x).shape) == 2 and atomic(x).shape[1] > 1:
            titles = tuple(_names(x, 1) or (f"{names[0]}[,1]", f"{names[0]}[,2]"))[:2]  # type: ignore[assignment]
    ax.set(xlabel=titles[0], ylabel=titles[1])
    return None


def _of_histogram(x: Mapping[str, Any], col: Any) -> None:
    part, title = ("counts", "Frequency") if x["equidist"] else ("density", "Density")
    ax, name = next_panel(), label(x["xname"])
    ax.bar(x["mids"], x[part], np.diff(x["breaks"]), color=colors(col), edgecolor="black")
    ax.set(xlabel=name, ylabel=title, title=f"Histogram of {name}")


def _of_result(x: Any, which: Any) -> None:
    """Draw a result by its own `plot` method, in as many panels as that takes."""
    if "which" in getattr(x.plot, "__annotations__", {}):
        which = [1, 2, 3, 5] if which is None else numbers(which)
        x.plot(which, ax=next_panels(len(which)))
    elif "var" in getattr(x.plot, "__annotations__", {}):  # It takes as many panels as it has terms.
        x.plot(*([] if which is None else [which]), ax=next_panel)
    else:
        x.plot(*([] if which is None else [which]), ax=next_panel())


def _of_table(x: Any, type: str, looks: dict[str, Any]) -> tuple[str, str] | None:
    """Draw a table as spikes, or a two-way one as divided bars. Return the axes' titles, or None for the usual ones."""
    if len(atomic(x).shape) == 2:
        _shares(x, looks.get("col"))
        return "", ""
    texts = _names(x, 0) or []
    places = numbers(texts)
    places = np.arange(1.0, len(texts) + 1) if np.isnan(places).any() else places
    points(places, x, type, **{"lwd": 2, **looks})
    plt.xticks(places, texts)
    return None
