"""The plot of survival curves."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from rstep.arguments import as_list, flag, number, one_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.numerics.arrays import Floats
from rstep.plotting.axes import axes_or_new, literal
from rstep.survival.steps import Steps, limits

# For each of R's names, what is drawn in place of the curve, and the title of the axis
_FUNCTIONS: dict[str, tuple[Callable[[Floats], Floats], str]] = {
    **dict.fromkeys(("S", "surv", "identity", "log"), (np.asarray, "Survival probability")),
    **dict.fromkeys(("event", "F"), (lambda surv: 1 - surv, "Probability of the event")),
    **dict.fromkeys(("pct", "logpct"), (lambda surv: 100 * surv, "Survival (%)")),
    "cumhaz": (np.asarray, "Cumulative hazard"),
    "cloglog": (lambda surv: np.log(-np.log(surv)), "log(-log(survival))"),
}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")  # Okabe and Ito's
_MOST_IN_LEGEND, _LEGEND_WIDTH, _MOST_INSIDE = 14, 36, 4


def _lines(curves: Any, fun: Any, conf_int: Any) -> list[Floats]:
    """Return the heights of the curves and of any limits. The first row is that before any step."""
    estimates, is_hazard = curves._steps.estimates, fun == "cumhaz"
    lines = [estimates["cumhaz" if is_hazard else "surv"]]
    is_level = not isinstance(conf_int, bool | np.bool_) and conf_int != 0 and conf_int != 1
    if is_level or conf_int:
        if "lower" not in estimates:
            raise RStepError("these curves have no confidence limits: leave out 'conf_int', or fit them with limits")
        level = number("conf_int", conf_int, 0, 1) if is_level else curves.conf_int
        if is_hazard:
            reach = ndtri((1 + level) / 2) * estimates["std.chaz"]
            lines += [np.maximum(lines[0] - reach, 0), lines[0] + reach]
        else:
            lines += limits(estimates["surv"], estimates["std.err"], level, curves.conf_type, curves.logse).values()
    function = fun if callable(fun) else _FUNCTIONS[fun][0]
    start = np.full((1, lines[0].shape[1]), 0.0 if is_hazard else 1.0)
    with np.errstate(all="ignore"):
        found = [np.asarray(function(np.vstack([start, line]).ravel()), dtype=float) for line in lines]
    return [np.where(np.isfinite(line), line, np.nan).reshape(-1, start.size) for line in found]


def _marks(steps: Steps, run: slice, time: Floats, heights: Floats, mark_time: Any) -> tuple[Floats, Floats]:
    """Return where a curve is marked. A row that is censored at an event's time is marked halfway down its step."""
    if not isinstance(mark_time, bool | np.bool_):
        wanted = np.array([number("mark_time", value) for value in as_list(mark_time)])
        wanted = wanted[(wanted >= time[0]) & (wanted <= time[-1])]
        return wanted, heights[np.searchsorted(time, wanted, "right") - 1]
    censored = (steps.counts["n.censor"][run] > 0) & mark_time
    return time[1:][censored], ((heights[:-1] + heights[1:]) / 2)[censored]


def _draw(curves: Any, ax: Any, fun: Any, conf_int: Any, mark_time: Any, xmax: float | None, **looks: Any) -> list[Any]:
    """Draw the curves, and return their lines."""
    from rstep.base.graphics import style, styled  # It loads matplotlib.

    steps, lines = curves._steps, _lines(curves, fun, conf_int)
    labels, handles = steps.labels, []
    end = np.inf if xmax is None else number("xmax", xmax, curves.t0)
    pch, cex = as_list(3 if looks["pch"] is None else looks["pch"]), looks["cex"]
    drawn = styled(steps.curves, "s", col=looks["col"], lty=looks["lty"], lwd=looks["lwd"])
    for place, ((run, column), own) in enumerate(drawn):
        time = np.append(curves.t0, steps.counts["time"][run])
        heights = [np.append(line[0, column], line[1:][run, column]) for line in lines]
        x, y = _marks(steps, run, time, heights[0], mark_time)
        if time[-1] > end:
            shown = np.count_nonzero(time <= end)
            time, heights = np.append(time[:shown], end), [np.append(v[:shown], v[shown - 1]) for v in heights]
        handles += ax.plot(time, heights[0], label=literal(labels[place]) if labels else None, **own)
        if len(heights) > 1:
            # Each step has both its corners, so that a band lasts until the step at which it becomes NA.
            edges = [np.repeat(band, 2)[:-1] for band in heights[1:]]
            ax.fill_between(np.repeat(time, 2)[1:], *edges, color=own["color"], alpha=0.16, linewidth=0)
        if x.size:
            marker = style("p", pch=pch[place % len(pch)], cex=cex) | {"color": own["color"]}
            ax.plot(x[x <= end], y[x <= end], **marker)
    return handles


def _legend(ax: Any, handles: list[Any], labels: list[str], variables: Sequence[str], corner: str) -> None:
    """Name the variables once, in the title, so that long names leave room for the curves."""

    def wrapped(text: str) -> str:
        return literal(textwrap.fill(text, _LEGEND_WIDTH, break_long_words=False))

    for name in variables:
        labels = [label.replace(f"{name}=", "", 1) for label in labels]
    texts = [wrapped(re.sub(" +,", ",", label).strip()) for label in labels]
    place = {"loc": corner} if len(labels) <= _MOST_INSIDE else {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    looks = {"frameon": False, "fontsize": "small", "title_fontsize": "small", "alignment": "left"}
    ax.legend(handles, texts, title=wrapped(", ".join(variables)), **looks, **place)


def _function_name(fun: Any, cumhaz: bool) -> Any:
    if flag("cumhaz", cumhaz):
        if fun not in (None, "cumhaz"):
            raise RStepError("cumhaz=True is the same as fun=\"cumhaz\": give no other 'fun' with it")
        return "cumhaz"
    return fun if callable(fun) else one_of("fun", "S" if fun is None else fun, list(_FUNCTIONS))


def _rescale(axis: Any, unit: float) -> None:
    """Label the axis in another unit. As in R, the coordinates stay as they are."""
    if unit != 1:
        low, high = sorted(axis.get_view_interval() / unit)
        ticks = [tick for tick in axis.get_major_locator().tick_values(low, high) if low <= tick <= high]
        axis.set_ticks(np.multiply(ticks, unit), [f"{tick:g}" for tick in ticks])


@entry_point
def plot_curves(
    self: Any,
    conf_int: bool | float | None = None,
    mark_time: Any = None,
    pch: Any = None,
    col: Any = None,
    lty: Any = None,
    lwd: Any = None,
    cex: float | None = None,
    log: bool | str = False,
    xscale: float = 1,
    yscale: float = 1,
    xlim: Any = None,
    ylim: Any = None,
    xmax: float | None = None,
    fun: Any = None,
    xlab: str = "Time",
    ylab: str | None = None,
    *,
    cumhaz: bool = False,
    main: str | None = None,
    legend: bool | None = None,
    ax: Any = None,
) -> Any:
    """Draw the curves as steps, and return the Axes.

    conf_int: whether to shade the confidence bands, or their level. By default only a single curve has one.
    mark_time: whether to mark the times of censoring, or the times to mark.
    pch, col, lty, lwd, cex: R's symbols, colours, types and widths of line, and size of symbol. Given none of the
        middle three, each curve has a colour of its own.
    log: whether survival has a logarithmic axis, or "x", "y" or "xy".
    xscale, yscale: the times are labelled as divided by the first, and the heights as multiplied by the second.
    xmax: the time at which to cut the curves.
    fun: "event" for one less the curve, "cumhaz", "cloglog", "log", "pct", or a function of the curve.
    legend: whether to name the curves. By default it does unless there are very many.
    """
    fun, count = _function_name(fun, cumhaz), len(self._steps.curves)
    axes = one_of("log", log, ("x", "y", "xy")) if log and isinstance(log, str) else "y" if log else ""
    units = number("xscale", xscale, 1e-300), 1 / number("yscale", yscale, 1e-300)
    if conf_int is None:
        conf_int = count == 1 and "lower" in self._steps.estimates
    if col is None and lty is None and lwd is None:
        col, lty = _COLOURS if count > 1 else None, [1 + place // len(_COLOURS) % 6 for place in range(count)]
    ax, mark_time = axes_or_new(ax), pch is not None if mark_time is None else mark_time
    handles = _draw(self, ax, fun, conf_int, mark_time, xmax, pch=pch, col=col, lty=lty, lwd=lwd, cex=cex)
    if "x" in axes or fun == "cloglog":
        ax.set_xscale("log", nonpositive="clip")
    if "y" in axes or fun in ("log", "logpct"):
        ax.set_yscale("log", nonpositive="clip")
    elif fun in ("S", "surv", "identity", "pct"):
        ax.set_ylim(np.array([-0.03, 1.03]) * (100 if fun == "pct" else 1))
    ax.set(**{name: tuple(ends) for name, ends in {"xlim": xlim, "ylim": ylim}.items() if ends is not None})
    if ylab is None:
        ylab = "" if callable(fun) else _FUNCTIONS[fun][1]
    ax.set(xlabel=literal(xlab), ylabel=literal(ylab), title=literal(main or ax.get_title()))
    _rescale(ax.xaxis, units[0])
    _rescale(ax.yaxis, units[1])
    if self._steps.labels and flag("legend", 1 < count <= _MOST_IN_LEGEND if legend is None else legend):
        corner = "upper left" if fun == "cloglog" else "best"
        _legend(ax, handles, self._steps.labels, self.variables if self._steps.strata else (), corner)
    return ax


@entry_point
def add_curves(
    self: Any,
    *,
    pch: Any = None,
    col: Any = None,
    lty: Any = None,
    lwd: Any = None,
    cex: float | None = None,
    mark_time: Any = None,
    xmax: float | None = None,
    fun: Any = None,
    conf_int: bool | float = False,
    cumhaz: bool = False,
    ax: Any = None,
) -> Any:
    """Add the curves to `ax` or to the current plot, as R's `lines` does. The arguments are those of `plot`."""
    from matplotlib import pyplot

    ax, mark_time = pyplot.gca() if ax is None else ax, pch is not None if mark_time is None else mark_time
    _draw(self, ax, _function_name(fun, cumhaz), conf_int, mark_time, xmax, pch=pch, col=col, lty=lty, lwd=lwd, cex=cex)
    return ax
