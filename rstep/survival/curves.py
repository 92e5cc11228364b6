"""The result of `survfit`."""

import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, number, picked, whole_number
from rstep.console import printable
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.cox.summary import deleted
from rstep.number_format import NA, format_number, format_numbers
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import summary_digits
from rstep.printing.layout import as_text
from rstep.printing.results import Matrix, NamedList, NamedVector
from rstep.printing.values import cells
from rstep.survival.curve_plot import add_curves, plot_curves
from rstep.survival.curve_summary import SurvivalSummary, as_table, at_events, at_times
from rstep.survival.measures import TOLERANCE, quantiles, table_columns, upper_limits
from rstep.survival.parts import CurveParts
from rstep.survival.steps import Steps, spread, strata_column

_SMALLEST_SCALE = 1e-300


def _numbers(argument: str, given: Any, low: float = -np.inf, high: float = np.inf) -> Floats:
    values = [number(argument, value, low, high) for value in as_list(given)]
    if not values:
        raise RStepError(f"'{argument}' is empty: give one number at least")
    return np.array(values)


def _chosen(key: Any, labels: list[str]) -> Positions:
    if isinstance(key, slice):
        if key != slice(None):
            raise RStepError("curves are counted from 1, so a slice is ambiguous: give a list of numbers or labels")
        key = None
    if not (places := picked("subscript", key, labels)):
        raise RStepError("the subscript picks no curve")
    return np.array(places)


class SurvivalCurves(CurveParts):
    """The result of `survfit`, like an object of survival's class `survfit`.

    It has `time`, `n_risk`, `n_event`, `n_censor`, `surv`, `cumhaz`, `std_err`, `std_chaz`, `lower` and `upper`, for
    one stratum after another. `strata` says how many values each has, and `n` how many rows. `std_err` is that of the
    logarithm of `surv` if `logse` is true. `curves[2]` or `curves["sex=2"]` picks a curve, counting from 1.

    Examples:
        >>> survfit("Surv(qsec, am) ~ vs", mtcars)["vs=1"].surv[:2].round(3).tolist()
        [0.929, 0.929]
    """

    instead = "it has summary, plot and tidy, and the methods quantile and median"
    plot, lines = plot_curves, add_curves
    omitted, logse = 0, True
    variables: tuple[str, ...] = ()  # Those that the labels of Kaplan-Meier curves name

    def __init__(self, steps: Steps, call: str, t0: float, conf_int: float, conf_type: str) -> None:
        self._steps, self.call, self.t0 = steps, call, t0
        has_errors = "std.err" in steps.estimates
        self.conf_int = conf_int if has_errors else None
        self.conf_type = conf_type if has_errors else None

    @property
    def strata(self) -> pd.Series | None:
        return NamedVector(np.diff(self._steps.bounds), self._steps.strata) if self._steps.strata else None

    def __getitem__(self, key: Any) -> Self:
        steps, found = self._steps, copy.copy(self)
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) == 1 and steps.strata and steps.columns:
            raise RStepError("these curves have strata and new rows, so give a subscript for each, as in curves[1, 2]")
        if len(keys) != 1 and not (len(keys) == 2 and steps.strata and steps.columns):
            raise RStepError("incorrect number of dimensions: give one subscript, which may be a list")
        if steps.columns:
            steps = steps.of_columns(_chosen(keys[-1], steps.columns))
        if steps.strata or not self._steps.columns:
            chosen = _chosen(keys[0], labels := steps.strata or [""])
            steps = steps.of_strata(chosen, [labels[place] for place in chosen] if len(chosen) > 1 else None)
        found._steps, found.omitted = steps, 0
        return found

    def _table(self, ends: Floats | None, scale: float) -> dict[str, Floats]:
        level = self.conf_int if "lower" in self._steps.estimates else None
        return table_columns(self._steps, self.t0, level, ends, scale)

    def _blocks(self, scale: float = 1, digits: int | None = None, rmean: Any = "none") -> list[Block]:
        ends, digits = upper_limits(self._steps, rmean), digits or summary_digits(4)
        columns, shown = self._table(ends, scale), {"rmean": "rmean*"}
        if np.array_equal(columns["n.max"], columns["n.start"]):
            del columns["n.start"]
            shown["n.max"] = "n"
            if np.array_equal(columns["records"], columns["n.max"]):
                del columns["records"]
        blocks: list[Block] = [f"Call: {self.call}\n"]
        if self.omitted:
            blocks.append(f"   {deleted(self.omitted)} ")
        texts = [cells(values, digits) for values in columns.values()]
        labels = self._steps.labels or []
        blocks.append(Grid(labels if len(labels) > 1 else ["[1,]"], [shown.get(name, name) for name in columns], texts))
        if isinstance(rmean, str) and "individual".startswith(rmean):
            blocks.append("   * restricted mean with variable upper limit")
        elif ends is not None:
            blocks.append(f"    * restricted mean with upper limit =  {format_number(ends[0] / scale, digits)} ")
        return blocks

    @entry_point
    def print(self, scale: float = 1, digits: int | None = None, print_rmean: bool = False, rmean: Any = None) -> None:
        """Print the table of medians, with R's options.

        scale: divide the times by this.
        rmean: add the mean up to this time, up to the "common" last time, or up to each curve's "individual" one.
        print_rmean: the same as rmean="common".
        """
        if rmean is None:
            rmean = "common" if flag("print_rmean", print_rmean) else "none"
        digits = None if digits is None else whole_number("digits", digits, 1, 22)
        print(printable(lambda: as_text(self._blocks(number("scale", scale, _SMALLEST_SCALE), digits, rmean))))

    @entry_point
    def summary(
        self,
        times: Any = None,
        censored: bool = False,
        scale: float = 1,
        extend: bool = False,
        rmean: Any = "common",
        data_frame: bool = False,
        dosum: bool | None = None,
    ) -> Any:
        """Give the curves at each event, or at the `times`.

        censored: without `times`, whether to list the times of censoring too.
        scale: divide the times that are shown by this. `times` and `rmean` are in the data's units.
        extend: whether to keep times past a curve's end.
        rmean: as in `print`, for the summary's `table`.
        data_frame: give a DataFrame instead.
        dosum: whether events are summed since the time before. By default they are if the times increase.
        """
        steps, scale = self._steps, number("scale", scale, _SMALLEST_SCALE)
        if times is not None:
            times = _numbers("times", times)
            increase = bool(np.all(np.diff(times) > 0))
            if (dosum := increase if dosum is None else flag("dosum", dosum)) and not increase:
                raise RStepError("dosum=True needs 'times' in increasing order: sort them")
            steps = at_times(steps, times, flag("extend", extend), dosum, self.t0)
        elif not flag("censored", censored):
            steps = at_events(steps)
        steps = replace(steps, counts=steps.counts | {"time": steps.counts["time"] / scale})
        if self.logse and "std.err" in steps.estimates:
            with np.errstate(invalid="ignore"):
                errors = steps.estimates["std.err"] * steps.estimates["surv"]
            steps = replace(steps, estimates=steps.estimates | {"std.err": errors})
        if flag("data_frame", data_frame):
            return as_table(steps)
        ends = upper_limits(self._steps, rmean)
        columns = self._table(ends, scale)
        table = self._by_curve(np.column_stack(list(columns.values())), list(columns))
        return SurvivalSummary(steps, table, None if ends is None else ends / scale, self)

    def _by_curve(self, values: Floats, names: list[str]) -> Any:
        return Matrix(values, labels, names) if (labels := self._steps.labels) else NamedVector(values[0], names)

    @entry_point
    def quantile(
        self, probs: Any = (0.25, 0.5, 0.75), conf_int: bool = True, scale: float = 1, tolerance: float = TOLERANCE
    ) -> Any:
        """Give the times by which these shares have had the event, or NA where a curve does not fall so far.

        conf_int: give a list of `quantile`, `lower` and `upper`, if the curves have limits.
        scale: divide the times by this.
        tolerance: within this, a curve counts as level at the share.
        """
        shares, steps = _numbers("probs", probs, 0, 1), self._steps
        scale, tolerance = number("scale", scale, _SMALLEST_SCALE), number("tolerance", tolerance, 0)

        def of(line: str) -> Any:
            time, values = steps.counts["time"], steps.estimates[line]
            found = np.array([quantiles(time[run], values[run, j], shares, tolerance) for run, j in steps.curves])
            return self._by_curve(np.where(np.isnan(found), NA, found / scale), format_numbers(100 * shares))

        if flag("conf_int", conf_int) and "lower" in steps.estimates:
            return NamedList({"quantile": of("surv"), "lower": of("lower"), "upper": of("upper")})
        return of("surv")

    def median(self) -> Any:
        """Give each curve's median, as `quantile` finds it."""
        return self.quantile(0.5, conf_int=False)

    def tidy(self) -> pd.DataFrame:
        """See the function `tidy`. There is a row for each step."""
        steps = self._steps
        columns: dict[str, Any] = steps.counts | spread("estimate", steps.estimates["surv"], steps.columns)
        for name, part in {"std.error": "std.err", "conf.high": "upper", "conf.low": "lower"}.items():
            if part in steps.estimates:
                columns |= spread(name, steps.estimates[part])
        return pd.DataFrame(columns | {name: np.asarray(labels) for name, labels in strata_column(steps).items()})
