"""The result of `cox_zph`: its table, its parts, and the plot of each coefficient over time."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, positions_among, whole_number
from rstep.base.stats.bases import ns
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RStepError, warn
from rstep.number_format import format_number, round_significant
from rstep.numerics.arrays import Floats
from rstep.plotting.axes import ACCENT, FAINT, axes_or_new, literal, panel_grid, plain_label
from rstep.printing.blocks import Block
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedList, NumberedVector, PlainMatrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABEL_WIDTH = 36  # In characters, of a line beside a panel
_MANY_POINTS = 1000


def _numbered(values: Floats) -> pd.Series:
    return NumberedVector(values, pd.RangeIndex(1, len(values) + 1))


class CoxZph(Reportable):
    """The result of `cox_zph`, like an object of survival's class `cox.zph`.

    `table` has the tests. For each event there is its `time`, that time transformed as `x`, its stratum in `strata`,
    and a row of scaled Schoenfeld residuals in `y`, whose variance is `var`. A subscript picks terms by name, or by
    number from 1.

    Examples:
        >>> cox_zph(coxph("Surv(qsec, am) ~ wt + hp", mtcars))["hp"].table.index.tolist()
        ['hp']
    """

    instead = "it has plot, and its tests are in .table"
    __iter__ = None  # Python would otherwise try subscripts from 0.

    def __init__(
        self,
        table: pd.DataFrame,
        x: Floats,
        time: Floats,
        strata: pd.Categorical | None,
        y: pd.DataFrame,
        var: Floats,
        transform: str,
        call: str,
    ) -> None:
        self.table, self.x, self.time, self.strata = table, _numbered(x), _numbered(time), strata
        self.y, self.var, self.transform, self.call = y, PlainMatrix(var), transform, call

    def _places(self, terms: Any) -> list[int]:
        if isinstance(terms, slice) or not (places := positions_among("var", terms, self.y.columns.tolist())):
            raise RStepError("invalid variable requested: give one or more names, or numbers that count from 1")
        return places

    def __getitem__(self, terms: Any) -> "CoxZph":
        places = self._places(terms)
        rows = self.y.iloc[:, places].notna().to_numpy().any(axis=1)
        return CoxZph(
            Matrix(self.table.iloc[places]),
            self.x.to_numpy()[rows],
            self.time.to_numpy()[rows],
            None if self.strata is None else self.strata[rows],
            Matrix(self.y.iloc[rows, places]),
            self.var.to_numpy()[np.ix_(places, places)],
            self.transform,
            self.call,
        )

    def _blocks(self) -> list[Block]:
        columns = {str(name): column for name, column in self.table.items()}
        return rounded_table(
            list(self.table.index), columns, summary_digits(4), ["chisq"], with_stars=False, has_p_values=True
        )

    def _curve(self, place: int, df: int, points: int) -> tuple[Floats, Floats] | None:
        """Return a grid of transformed times, and on it the spline with its upper and lower limits."""
        x, y = self.x.to_numpy(), self.y.iloc[:, place].to_numpy()
        grid, known = np.linspace(x.min(), x.max(), points), ~np.isnan(y)
        on_grid, on_events = np.split(np.asarray(ns(np.append(grid, x), df=df, intercept=True)), [points])
        left, sizes, right = np.linalg.svd(on_events[known], full_matrices=False)
        if len(sizes) < df or sizes[-1] < 1e-7 * sizes[0]:
            warn(f"spline fit is singular, variable {self.y.columns[place]!r} skipped: lower 'df'", FitWarning)
            return None
        loadings = on_grid @ right.T / sizes
        curve = loadings @ (left.T @ y[known])
        with np.errstate(invalid="ignore"):  # As in R, a variance from few events in some strata may be negative.
            margin = 2 * np.sqrt(self.var.to_numpy()[place, place]) * np.linalg.norm(loadings, axis=1)
        return grid, np.column_stack([curve, curve + margin, curve - margin])

    @entry_point
    def plot(
        self,
        resid: bool = True,
        se: bool = True,
        df: int = 4,
        nsmo: int = 40,
        var: Any = None,
        xlab: str = "Time",
        ylab: Any = None,
        lty: Any = (1, 2),
        col: Any = None,
        lwd: Any = 1.5,
        pch: Any = 1,
        cex: float = 1,
        hr: bool = False,
        plot: bool = True,
        *,
        main: str | None = None,
        xlim: Any = None,
        ylim: Any = None,
        ax: Any = None,
    ) -> Any:
        """Draw each term's scaled Schoenfeld residuals over time, with a spline that estimates its coefficient then.

        resid, se: whether to draw the residuals, and a band of two standard errors.
        df, nsmo: the spline's degrees of freedom (2 is a line), and the number of points on it.
        var: the terms to draw, by name or by number from 1. The default is all.
        ylab: one label, or one for each of the result's terms.
        lty, col, lwd: R's type, colour and width of the spline. A second value is for the band.
        pch, cex: R's symbol and size of the residuals.
        hr: whether to show hazard ratios, on a logarithmic axis.
        plot: if False, return the first term's `x`, and `y` with the spline and its upper and lower limits.
        main, xlim, ylim: each panel's title and limits. `xlim` is on the scale on which the points are drawn.
        ax: an Axes for each term, or a function that gives the next. The result is the Axes, or an array of several.
        """
        places, df, nsmo = self._places(var), whole_number("df", df, 2), whole_number("nsmo", nsmo, 2)
        columns, resid, hr = (3 if flag("se", se) else 1), flag("resid", resid), flag("hr", hr)
        if not flag("plot", plot):
            found = self._curve(places[0], df, nsmo)
            return found and NamedList(
                {"x": _numbered(self._on_axis(found[0])), "y": PlainMatrix(found[1][:, :columns])}
            )
        from rstep.base.graphics import style  # It loads matplotlib.

        looks = {"col": as_list(ACCENT if col is None else col), "lty": as_list(lty), "lwd": as_list(lwd)}
        spline, band = (style("l", **{name: given[:count][-1] for name, given in looks.items()}) for count in (1, 2))
        size = cex * (0.7 if len(self.x) < _MANY_POINTS else 0.3)
        points, shown = style("p", col=FAINT, pch=pch, cex=size), np.exp if hr else np.asarray
        axes, labels = _panels(ax, len(places)), self._labels(ylab, hr)
        for place, panel in zip(places, axes, strict=True):
            if resid:
                with np.errstate(over="ignore"):
                    panel.plot(self._on_axis(self.x.to_numpy()), shown(self.y.iloc[:, place].to_numpy()), **points)
            if found := self._curve(place, df, nsmo):
                for values, line in zip(found[1].T[:columns], (spline, band, band), strict=False):
                    panel.plot(self._on_axis(found[0]), shown(values), **line)
            panel.set(xlabel=literal(xlab), ylabel=labels[place])
            if hr:
                panel.set_yscale("log")
                _write_plainly(panel.yaxis)
            self._mark_times(panel)
            limits = {name: as_list(given) for name, given in (("xlim", xlim), ("ylim", ylim)) if given is not None}
            panel.set(**limits, **({} if main is None else {"title": literal(main)}))
        return axes[0] if len(axes) == 1 else axes

    def _labels(self, given: Any, hr: bool) -> list[str]:
        if given is None:
            texts = (f"{'HR' if hr else 'Beta'}(t) for {plain_label(name)}" for name in self.y.columns)
            return [textwrap.fill(text, _LABEL_WIDTH) for text in texts]
        return np.resize([literal(label) for label in as_list(given)], self.y.shape[1]).tolist()

    def _on_axis(self, x: Floats) -> Floats:
        """Return where transformed times are drawn. As in R, only the logarithmic axis takes the times themselves."""
        return np.exp(x) if self.transform == "log" else x

    def _mark_times(self, ax: "Axes") -> None:
        """Label the axis with round times, at about even steps of the transformed scale."""
        if self.transform == "log":
            ax.set_xscale("log")
            _write_plainly(ax.xaxis)
        elif self.transform != "identity":
            times, firsts = np.unique(self.time.to_numpy(), return_index=True)
            x = self.x.to_numpy()[firsts]
            steps, order = np.linspace(x.min(), x.max(), 17)[1::2], np.argsort(x)
            marks = np.unique([round_significant(time, 2) for time in np.interp(steps, x[order], times[order])])
            ax.set_xticks(np.interp(marks, times, x), [format_number(mark) for mark in marks])


def _write_plainly(axis: Any) -> None:
    """Label a logarithmic axis with 0.5 and 20, and not with powers of ten."""
    low, high = axis.get_view_interval()
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(lambda value, _: f"{value:g}" if high < 20 * low and f"{value:e}"[0] not in "689" else "")


def _panels(ax: Any, count: int) -> np.ndarray:
    if ax is None:
        return panel_grid(count, None) if count > 1 else np.array([axes_or_new(None)], dtype=object)
    axes = np.ravel([ax() for _ in range(count)] if callable(ax) else ax)
    if len(axes) != count:
        raise RStepError(f"'ax' has {len(axes)} Axes for {count} terms: give one for each, or pick terms with 'var'")
    return axes
