"""The summary of survival curves: their values at the events, or at given times."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import RDifferenceWarning, warn
from rstep.models.cox.summary import deleted
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import summary_digits
from rstep.printing.values import cells
from rstep.survival.parts import CurveParts
from rstep.survival.steps import Steps, strata_column

_AT_THE_START = {"surv": 1.0, "lower": 1.0, "upper": 1.0}  # The others are zero.
_NO_ROWS_STUB = len("[1,]")


def _since_the_last(values: Floats, ends: Positions, firsts: Positions) -> Floats:
    """Return the sums up to each end, from the end before it or else from the first step of its stratum."""
    starts = np.maximum(np.append(0, ends[:-1]), firsts)
    sums = np.add.reduceat(np.append(values, 0), np.column_stack([starts, ends]).ravel())[::2]
    return np.where(starts < ends, sums, 0)


def at_events(steps: Steps) -> Steps:
    kept = steps.counts["n.event"] > 0
    found, firsts = steps.where(kept), steps.bounds[steps.stratum_of_step[kept]]
    censored = _since_the_last(steps.counts["n.censor"], np.flatnonzero(kept) + 1, firsts)
    return replace(found, counts=found.counts | {"n.censor": censored})


def at_times(steps: Steps, times: Floats, extend: bool, dosum: bool, origin: float) -> Steps:
    """Return the curves at the times. Those at risk are counted at the next step, and all else at the last one."""
    time, runs = steps.counts["time"], steps.runs
    nexts, ends = (
        np.array([run.start + time[run].searchsorted(times, side) for run in runs]) for side in ("left", "right")
    )
    kept = extend | (nexts < steps.bounds[1:, None])
    strata, columns = np.nonzero(kept)
    nexts, ends, firsts = nexts[kept], ends[kept], steps.bounds[strata]
    has_begun = ends > firsts
    if np.any(
        ~has_begun & (np.append(time, np.inf)[firsts] <= origin) & (np.append(steps.counts["n.event"], 0)[firsts] > 0)
    ):
        warn("before a curve's first time, R gives the value after the events of that time", RDifferenceWarning)

    def latest(values: Floats, before: float) -> Floats:
        found = np.full((len(ends), *values.shape[1:]), before)
        found[has_begun] = values[ends[has_begun] - 1]
        return found

    at_risk = np.where(nexts < steps.bounds[strata + 1], np.append(steps.counts["n.risk"], 0)[nexts], 0)
    counts = {"time": times[columns], "n.risk": at_risk}
    for name in ("n.event", "n.censor"):
        counts[name] = _since_the_last(steps.counts[name], ends, firsts) if dosum else latest(steps.counts[name], 0.0)
    estimates = {name: latest(values, _AT_THE_START.get(name, 0.0)) for name, values in steps.estimates.items()}
    return replace(steps, counts=counts, estimates=estimates, bounds=np.append(0, kept.sum(axis=1).cumsum()))


def as_table(steps: Steps) -> pd.DataFrame:
    """Return a row for each step of each curve. Curves of several new rows have those rows' labels in `row`."""
    order = [name for name in ("surv", "cumhaz", "std.err", "std.chaz", "lower", "upper") if name in steps.estimates]
    columns: dict[str, Any] = {name: np.tile(values, steps.width) for name, values in steps.counts.items()}
    columns |= {name: steps.estimates[name].ravel(order="F") for name in order}
    places = np.tile(np.arange(steps.bounds[-1]), steps.width)
    columns |= {name: values[places] for name, values in strata_column(steps).items()}
    if steps.columns:
        columns["row"] = np.repeat(steps.columns, steps.bounds[-1])
    return pd.DataFrame(columns)


class SurvivalSummary(CurveParts):
    """The summary of a result of `survfit`, like survival's `summary.survfit`.

    It has the parts of `SurvivalCurves` at the chosen times, but `std_err` is that of `surv` itself, and `strata` has a
    label for each time. `table` has each curve's counts, restricted mean and median.

    Examples:
        >>> summary(survfit("Surv(qsec, am) ~ 1", mtcars), times=[17, 19]).surv.round(3).tolist()
        [0.803, 0.512]
    """

    def __init__(self, steps: Steps, table: Any, ends: Floats | None, curves: Any) -> None:
        self._steps, self.table, self.rmean_endtime = steps, table, ends
        self.call, self.conf_int, self.conf_type = curves.call, curves.conf_int, curves.conf_type
        self._omitted = curves.omitted

    @property
    def strata(self) -> pd.Series | None:
        return pd.Series(found["strata"]) if (found := strata_column(self._steps)) else None

    def _columns(self) -> dict[str, Floats]:
        counts, estimates = self._steps.counts, self._steps.estimates
        columns = {name: counts[name] for name in ("time", "n.risk", "n.event")}
        if not len(counts["time"]):
            return columns | {"survival": counts["time"]}
        if self._steps.columns:
            return columns | {f"survival{number}": surv for number, surv in enumerate(estimates["surv"].T, 1)}
        names = {"surv": "survival", "std.err": "std.err"}
        names |= {end: f"{end} {format_number(100 * (self.conf_int or 0), 15)}% CI" for end in ("lower", "upper")}
        return columns | {shown: estimates[name][:, 0] for name, shown in names.items() if name in estimates}

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [f"Call: {self.call}\n"]
        if self._omitted:
            blocks.append(f"{deleted(self._omitted)} ")
        columns, digits, strata = self._columns(), summary_digits(4), self._steps.strata

        def grid(run: slice) -> Grid:
            count = run.stop - run.start
            if count == 1 and strata:
                return Grid.vector(list(columns), cells([values[run.start] for values in columns.values()], digits))
            texts = [cells(values[run], digits) for values in columns.values()]
            return Grid([""] * count, list(columns), texts, stub_width=0 if count else _NO_ROWS_STUB)

        if not strata:
            return [*blocks, *map(grid, self._steps.runs)]
        for label, run in zip(strata, self._steps.runs, strict=True):
            blocks += [f"{'':16}{label} ", grid(run), ""]
        return blocks
