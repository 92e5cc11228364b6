"""What is read off a survival curve: its quantiles, and the area under it."""

import sys
from typing import Any

import numpy as np

from rstep.arguments import number, one_of
from rstep.errors import RDifferenceWarning, RStepError, warn
from rstep.number_format import NA, format_number
from rstep.numerics.arrays import Floats
from rstep.survival.steps import Steps

TOLERANCE = sys.float_info.epsilon**0.5


def _median(time: Floats, surv: Floats) -> float:
    """Return the median. Where the curve is level at a half, give that stretch's middle, or its start if endless."""
    reached = np.flatnonzero(surv < 0.5 + TOLERANCE)
    if not reached.size:
        return NA
    first = reached[0]
    if surv[first] > 0.5 - TOLERANCE and (lower := np.flatnonzero(surv < surv[first])).size:
        return (time[first] + time[lower[0]]) / 2
    return time[first]


def quantiles(time: Floats, surv: Floats, shares: Floats, tolerance: float) -> Floats:
    """Return when the curve first falls by each share. Where it is then level, give the middle of that stretch."""
    fallen = np.where(np.isnan(surv), -np.inf, 1 - surv)
    if not len(time) or np.all(fallen == 0):
        return np.full(len(shares), NA)
    most = np.maximum.accumulate(fallen)
    starts, ends = np.searchsorted(most, shares - tolerance), np.searchsorted(most, shares + tolerance)
    if np.any(fallen < most):
        _warn_of_later_crossings(fallen, shares, tolerance, starts)
    middles = (time.take(starts, mode="clip") + time.take(ends, mode="clip")) / 2
    return np.where(shares == 0, 0, np.where(starts < len(time), middles, NA))


def _warn_of_later_crossings(fallen: Floats, shares: Floats, tolerance: float, starts: np.ndarray) -> None:
    """Warn if a confidence limit rises again, since R then takes the time at which it is closest to the line."""
    for share, start in zip(shares, starts, strict=True):
        later = fallen[start:]
        if share and later.size and np.any((later >= share - tolerance) & (later < later[0])):
            warn(
                "a confidence limit rises again, and R's quantile then gives a later time than its first crossing, "
                "which R's own table of medians has. rstep gives the first",
                RDifferenceWarning,
            )


def upper_limits(steps: Steps, rmean: Any) -> Floats | None:
    """Return the time up to which each stratum's mean is taken, or None if no mean is wanted."""
    time, count = steps.counts["time"], len(steps.records)
    if not isinstance(rmean, str):
        if (limit := number("rmean", rmean)) < time.min(initial=np.inf):
            raise RStepError("truncation point for the mean is < smallest survival time: give a larger 'rmean'")
        return np.full(count, limit)
    if (rule := one_of("rmean", rmean, ("none", "common", "individual"))) == "none":
        return None
    lasts = np.array([time[run][-1] if run.stop > run.start else NA for run in steps.runs])
    return lasts if rule == "individual" else np.full(count, np.fmax.reduce(lasts))


def _restricted_mean(time: Floats, surv: Floats, spread: Floats, origin: float, end: float) -> tuple[float, float]:
    edges = np.minimum(np.concatenate([[origin], time, [end]]), end)
    areas = (edges[1:] - edges[:-1]) * np.concatenate([[1], surv])
    beyond = areas[::-1].cumsum()[::-1]
    return beyond[0], float(np.sqrt(beyond[1:] ** 2 @ spread))


def table_columns(
    steps: Steps, origin: float, level: float | None, ends: Floats | None, scale: float
) -> dict[str, Any]:
    """Return the columns of R's table of curves. It has means if there are `ends`."""
    time, at_risk, events = (steps.counts[name] for name in ("time", "n.risk", "n.event"))
    runs, curves, surv = steps.runs, steps.curves, steps.estimates["surv"]
    counts = {
        "records": steps.records,
        "n.max": [at_risk[run].max(initial=0) for run in runs],
        "n.start": [at_risk[run][:1].sum() for run in runs],
        "events": np.bincount(steps.stratum_of_step, events, len(runs)),
    }
    times = {}
    if ends is not None:
        spread = np.divide(events, at_risk * (at_risk - events), out=np.zeros(len(time)), where=at_risk > events)
        means = [
            _restricted_mean(time[run], surv[run, column], spread[run], origin, end)
            for (run, column), end in zip(curves, np.tile(ends, steps.width), strict=True)
        ]
        times["rmean"], times["se(rmean)"] = np.transpose(means)
    lines = {"median": "surv"}
    if level is not None:
        lines |= {f"{format_number(level, 15)}LCL": "lower", f"{format_number(level, 15)}UCL": "upper"}
    for name, line in lines.items():
        times[name] = np.array([_median(time[run], steps.estimates[line][run, column]) for run, column in curves])
    scaled = {name: np.where(np.isnan(values), NA, values / scale) for name, values in times.items()}
    return {name: np.tile(np.asarray(values, dtype=float), steps.width) for name, values in counts.items()} | scaled
