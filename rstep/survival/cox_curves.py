"""The survival curves that a Cox model predicts."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.design.new_data import as_rows, has_columns_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, FitWarning, warn
from rstep.models.cox.baseline import Baseline
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.prediction import columns_and_offset, strata_of_rows
from rstep.models.cox.problem import labelled_strata
from rstep.models.cox.specials import is_strata, strata_of
from rstep.models.dispatch import of_kind
from rstep.numerics.arrays import Floats
from rstep.printing.labels import row_names
from rstep.survival.steps import Steps, counts_of, runs_of, spread, strata_column


def _strata_labels(fit: CoxFit) -> list[str] | None:
    found = labelled_strata([fit.frame.value(variable) for variable in strata_of(fit.model_terms)])
    return None if found is None else list(found.levels)


def _typical_row(fit: CoxFit, baseline: Baseline) -> tuple[Floats, Floats]:
    interactions = [term for term in fit.model_terms.terms if len(term.variables) > 1 and not is_strata(term)]
    if any(variable in strata_of(fit.model_terms) for term in interactions for variable in term.variables):
        raise DataError("models with strata by covariate interaction terms require newdata: give a row for each curve")
    if interactions:
        warn(
            "the model contains interactions, so the curve at the columns' means is that of no subject: give 'newdata'",
            FitWarning,
        )
    return fit.centre[None], np.array([baseline.mean_offset])


def cox_steps(fit: CoxFit, newdata: Any, efron: bool, se_fit: bool) -> Steps:
    """Return a curve for each new row, in its own stratum if it names one and otherwise in all."""
    problem, baseline = fit.problem, Baseline(fit, efron)
    timeline, counts = baseline.timeline, counts_of(baseline.timeline, problem.status, problem.weights)
    steps = Steps(counts, {}, timeline.bounds, np.bincount(problem.strata), _strata_labels(fit))
    places, strata = np.arange(len(timeline.time)), None
    if newdata is not None:
        newdata, variables = as_rows(newdata), strata_of(fit.model_terms)
        if variables and has_columns_of(fit.design, variables, newdata):
            strata = strata_of_rows(fit, newdata)
    if newdata is None or not (fit.design.width or fit.model_terms.offsets or strata is not None):
        x, offset = _typical_row(fit, baseline)
    else:
        x, offset, _ = columns_and_offset(fit, newdata)
        complete = ~np.isnan(x.sum(axis=1) + offset) & (True if strata is None else strata >= 0)
        if not complete.any():
            raise DataError("all rows of newdata have missing values, or it has none: give a complete row")
        if not complete.all():
            warn(f"rows of 'newdata' with missing values have no curve: {(~complete).sum()} left out", DataWarning)
        x, offset, labels = x[complete], offset[complete], row_names(newdata.index[complete])
        if strata is None:
            steps = replace(steps, columns=labels if len(labels) > 1 else None)
        else:
            places, steps = runs_of(timeline.bounds, strata[complete])[0], steps.of_strata(strata[complete], labels)
            x, offset = x[steps.stratum_of_step, None], offset[steps.stratum_of_step, None]
    hazard = baseline.hazards(places[:, None], x, offset)
    estimates = {"surv": np.exp(-hazard), "cumhaz": hazard}
    if se_fit:
        estimates |= dict.fromkeys(("std.err", "std.chaz"), np.sqrt(baseline.variances(places[:, None], x, offset)))
    return replace(steps, estimates=estimates)


@entry_point
def basehaz(fit: Any, newdata: Any = None, centered: bool = True) -> pd.DataFrame:
    """Estimate a Cox model's cumulative hazard, as survival's `basehaz` does.

    Args:
        fit: A result of `coxph`.
        newdata: A row for each hazard that is wanted, as in `survfit`.
        centered: Without `newdata`, whether the hazard is that at the fit's `means`, or else at zero.

    Returns:
        A DataFrame of `hazard`, `time` and any `strata`. Several new rows give `hazard.1`, `hazard.2` and so on.

    Examples:
        >>> R.print(basehaz(coxph("Surv(qsec, am) ~ wt", mtcars)).head(2))
              hazard time
        1 0.02125056 14.5
        2 0.04298475 14.6
    """
    fit, centered = of_kind(CoxFit, fit, "basehaz"), flag("centered", centered)
    steps = cox_steps(fit, newdata, fit.method == "efron", se_fit=False)
    hazard = steps.estimates["cumhaz"]
    if newdata is None and not centered:
        with np.errstate(all="ignore"):
            hazard = hazard * np.exp(-fit.centre @ np.where(fit.maximum.estimable, fit.estimates, 0))
    return pd.DataFrame(spread("hazard", hazard) | {"time": steps.counts["time"]} | strata_column(steps))
