"""An ROC curve, its area, and DeLong's interval for that."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import ndtri

from rstep import settings
from rstep.arguments import flag
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, warn
from rstep.number_format import NA, format_number, round_significant
from rstep.numerics.arrays import Floats
from rstep.numerics.ranking import area_under_curve
from rstep.plotting.axes import FAINT, axes_or_new, literal
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import NumberedVector, Strings


def _shown(value: float, percent: bool) -> str:
    if np.isnan(value):
        return "NA"
    return format_number(round_significant(value, max(3, settings.current.digits - 3)), 15) + ("%" if percent else "")


class RocArea(float):
    """The result of `auc`. It is a float that keeps its curve as `roc`.

    Examples:
        >>> round(auc(mtcars["am"], mtcars["mpg"], quiet=True), 2)
        0.83
    """

    roc: "RocCurve"

    def __new__(cls, value: float, roc: Any = None) -> Self:
        self = super().__new__(cls, value)
        self.roc = roc
        return self

    def __repr__(self) -> str:
        return f"Area under the curve: {_shown(self, self.roc.percent)}"

    def __format__(self, layout: str) -> str:
        return format(float(self), layout)


class RocInterval(NumberedVector):
    """The result of `ci_auc`: the lower limit, the area and the upper limit, labelled from 1.

    Examples:
        >>> ci_auc(mtcars["am"], mtcars["mpg"], quiet=True).round(2).tolist()
        [0.68, 0.83, 0.98]
    """

    _metadata: ClassVar[list[str]] = ["_name", "conf_level", "percent"]
    conf_level, percent = 0.95, False

    def _blocks(self) -> list[Block]:
        limits = "-".join(_shown(limit, self.percent) for limit in self.to_numpy()[[0, -1]])
        return [f"{format_number(100 * self.conf_level, 15)}% CI: {limits} (DeLong)"]


class RocCurve(Reportable):
    """The result of `roc`, like an object of pROC's class `roc`.

    It has `thresholds` with their `sensitivities` and `specificities`, the predictor's values for the `controls` and
    the `cases`, `levels`, `direction`, `percent`, and `auc` and `ci` or None.

    Examples:
        >>> roc("am ~ cyl", mtcars, quiet=True).thresholds.tolist()
        [inf, 7.0, 5.0, -inf]
    """

    instead = "it has auc, ci_auc and plot"
    levels: Strings | None = None
    names: tuple[str, str] | None = None  # Of the response and the predictor
    ci: RocInterval | None = None
    call, has_area = "", True

    def __init__(self, controls: Floats, cases: Floats, direction: str, percent: bool) -> None:
        self.controls, self.cases, self.direction, self.percent = controls, cases, direction, percent
        sign = 1 if direction == "<" else -1
        distinct, self._ranks = np.unique(sign * np.append(controls, cases), return_inverse=True)
        self.thresholds = sign * np.concatenate([[-np.inf], distinct[:-1] / 2 + distinct[1:] / 2, [np.inf]]) + 0.0
        # The shares of controls and of cases that lie below each threshold
        below = [np.append(0, np.bincount(ranks, minlength=len(distinct)).cumsum()) for ranks in self._ranks_by_class()]
        self.specificities = self._whole * (below[0] / len(controls))
        self.sensitivities = self._whole * ((len(cases) - below[1]) / len(cases))

    @property
    def _whole(self) -> int:
        return 100 if self.percent else 1

    def _ranks_by_class(self) -> list[np.ndarray]:
        return np.split(self._ranks, [len(self.controls)])

    @property
    def auc(self) -> RocArea | None:
        return self.area() if self.has_area else None

    def area(self) -> RocArea:
        is_case = np.repeat([0.0, 1.0], [len(self.controls), len(self.cases)])
        return RocArea(self._whole * area_under_curve(is_case, self._ranks), self)

    def interval(self, level: float) -> RocInterval:
        """Return the area's interval by DeLong, DeLong and Clarke-Pearson (1988).

        They take the variance from each row's place within the other class.
        """
        area, limits = float(self.area()), np.full(3, NA)
        if area == self._whole:
            warn("ci.auc() of a perfect curve has no width, which overstates what is known", FitWarning)
        if min(len(self.controls), len(self.cases)) > 1:
            places = (
                ((others[:-1] + others[1:]) / 2)[ranks]
                for others, ranks in zip((self.sensitivities, self.specificities), self._ranks_by_class(), strict=True)
            )
            error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in places))
            limits = np.clip(area + np.array([-1, 0, 1]) * ndtri((1 + level) / 2) * error, 0, self._whole)
        interval = RocInterval(limits, [1, 2, 3])
        interval.conf_level, interval.percent = level, self.percent
        return interval

    def _blocks(self) -> list[Block]:
        controls, cases = f"{len(self.controls)} controls", f"{len(self.cases)} cases"
        if self.names and self.levels:
            response, predictor = self.names
            controls = f"{predictor} in {controls} ({response} {self.levels[0]})"
            cases = f"{cases} ({response} {self.levels[1]})"
        area = repr(self.area()) if self.has_area else "Area under the curve not computed."
        interval = [] if self.ci is None else self.ci._blocks()
        return [f"\nCall:\n{self.call}\n", f"Data: {controls} {self.direction} {cases}.", area, *interval]

    @entry_point
    def plot(
        self,
        add: bool = False,
        *,
        legacy_axes: bool = False,
        col: Any = "black",
        lty: Any = 1,
        lwd: float = 2,
        identity: bool | None = None,
        print_auc: bool = False,
        print_auc_x: float | None = None,
        print_auc_y: float | None = None,
        auc_polygon: bool = False,
        grid: bool = False,
        main: str | None = None,
        xlab: str | None = None,
        ylab: str | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw sensitivity against specificity, which falls from left to right.

        add: whether to draw on the current plot, which may also be given as `ax`.
        legacy_axes: whether to label the axis with one less the specificity.
        col, lty, lwd: R's colour, type and width of line.
        identity: whether to draw the diagonal. By default only a new plot does.
        print_auc: whether to write the area, at `print_auc_x` and `print_auc_y`.
        auc_polygon: whether to shade the area.
        """
        from matplotlib import pyplot

        from rstep.base.graphics import style  # It loads matplotlib.

        add, whole = flag("add", add), self._whole
        looks = style("l", col=col, lty=lty, lwd=lwd)
        ax = pyplot.gca() if add and ax is None else axes_or_new(ax, (5, 5))
        if not add:
            ticks, unit = np.linspace(0, whole, 6), " (%)" if self.percent else ""
            is_legacy = flag("legacy_axes", legacy_axes)
            ax.set_xticks(ticks, [f"{whole - tick if is_legacy else tick:.{0 if unit else 1}f}" for tick in ticks])
            ax.set(xlim=(1.03 * whole, -0.03 * whole), ylim=(-0.03 * whole, 1.03 * whole), aspect="equal")
            across = f"{whole} - Specificity{unit}" if is_legacy else f"Specificity{unit}"
            ax.set_xlabel(across if xlab is None else literal(xlab))
            ax.set_ylabel(f"Sensitivity{unit}" if ylab is None else literal(ylab))
            ax.set_title(literal(main or ""))
        if flag("grid", grid):
            ax.grid(linestyle=":")
        if flag("auc_polygon", auc_polygon):
            ax.fill_between(self.specificities, self.sensitivities, color="gainsboro", zorder=0)
        if flag("identity", not add if identity is None else identity):
            ax.plot([whole, 0], [0, whole], color=FAINT, linewidth=1)
        ax.plot(self.specificities, self.sensitivities, **looks)
        if flag("print_auc", print_auc):
            layout = "{:.1f}%" if self.percent else "{:.3f}"
            text = f"AUC: {layout.format(self.area())}"
            if self.ci is not None:
                text += f"\n({layout.format(self.ci[1])} to {layout.format(self.ci[3])})"
            x, y = (whole / 2 if given is None else given for given in (print_auc_x, print_auc_y))
            ax.text(x, y, text, color=looks["color"], va="top")
        return ax
