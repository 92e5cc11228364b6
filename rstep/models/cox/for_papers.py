"""A Cox model's answers to `effect_table`: hazard ratios against a typical row, or survival at given times."""

import numpy as np
import pandas as pd

from rstep.errors import RStepError
from rstep.models.cox.baseline import Baseline
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.prediction import columns_and_offset, strata_of_rows
from rstep.models.expected import EffectGrid, Expected, combination, estimable_rows
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.links import link_named


def expected_of_cox(fit: CoxFit, grid: EffectGrid) -> Expected:
    # The typical row comes last.
    rows = pd.concat([grid.rows, grid.typical], ignore_index=True)
    x, offset, _ = columns_and_offset(fit, rows)
    strata = strata_of_rows(fit, rows) if fit.strata_variables else np.zeros(len(rows), dtype=np.intp)
    if grid.times is not None:
        found = _survival(fit, x[:-1], offset[:-1], strata[:-1], grid.times)
    elif (strata != strata[-1]).any():
        raise RStepError("each stratum has a baseline of its own, and no hazard ratio: give time= for their survival")
    else:
        values, errors = combination(fit.linear_part(), x[:-1] - x[-1])
        values += offset[:-1] - offset[-1]
        found = Expected("Hazard ratio", link_named("log"), values[:, None], errors[:, None], is_ratio=True)
    if fit.rank < fit.design.width:
        # Less its stratum's first row, a column that the strata determine is exactly zero. A mean could be rounded.
        fitted = fit.design.matrix()
        firsts = fitted[np.unique(fit.problem.strata, return_index=True)[1]]
        against = x[-1] if grid.times is None else firsts[strata[:-1]]
        within = fitted - firsts[fit.problem.strata]
        found.values[~estimable_rows(within, x[:-1] - against)] = np.nan
    return found


def _survival(fit: CoxFit, x: Floats, offset: Floats, strata: Positions, times: Floats) -> Expected:
    """Return the rows' survival at the times, on the log scale, on which `survfit` makes its band."""
    baseline = Baseline(fit, fit.method == "efron")
    timeline, labels = baseline.timeline, tuple(f"Time {format_number(time)}" for time in times)
    if times.max() > timeline.time.max():
        raise RStepError(f"'time' is past the end of the follow-up, at {format_number(timeline.time.max())}")
    steps = timeline.step_at(strata[:, None], times[None, :])
    hazards = baseline.hazards(steps, x[:, None], offset[:, None])
    errors = np.sqrt(baseline.variances(steps, x[:, None], offset[:, None]))
    hazards[times > timeline.time[timeline.bounds[strata + 1] - 1, None]] = np.nan  # That stratum ended before.
    name = f"Survival at {labels[0].lower()}" if len(times) == 1 else "Survival"
    return Expected(name, link_named("log"), -hazards, errors, outcomes=labels, most=1)
