"""A Cox model's predictions: relative to a reference row, or with the baseline hazard."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, positions_among
from rstep.design.evaluate import Evaluator
from rstep.design.new_data import as_rows, has_columns_of, new_factors, new_rows, warn_of_changes_to_own_rows
from rstep.errors import DataError, RDifferenceWarning, RStepError, warn
from rstep.models.cox.baseline import Baseline
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.specials import combinations, is_strata, strata_of
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.results import NamedList, NumberedVector, RowMatrix, RowVector
from rstep.vectors.values import as_factor, numbers


def predicted(fit: CoxFit, newdata: Any, type: str, se_fit: bool, terms: Any, reference: str | None) -> Any:
    type, se_fit = one_of("type", type, ("lp", "risk", "expected", "terms", "survival")), flag("se_fit", se_fit)
    if reference is None:
        reference = "sample" if type == "terms" else "strata"
    reference = one_of("reference", reference, ("strata", "sample", "zero"))
    if type == "terms":
        return _by_term(fit, newdata, reference, se_fit, terms)
    if terms is not None:
        raise RStepError("'terms' picks columns of type=\"terms\": give that type, or leave out 'terms'")
    is_absolute = type in ("expected", "survival")
    values, errors, index = (
        _expected(fit, newdata, se_fit) if is_absolute else linear_predictor(fit, newdata, reference, se_fit)
    )
    with np.errstate(all="ignore"):
        if type == "risk":
            values, errors = (np.where(np.isnan(values), NA, v) for v in (np.exp(values), errors * np.exp(values / 2)))
        if type == "survival":
            values, errors = (np.where(np.isnan(values), NA, v) for v in (np.exp(-values), errors * np.exp(-values)))
    found, se = (fit.per_row(v) if index is None else RowVector(v, index) for v in (values, errors))
    if is_absolute:
        found, se = found if newdata is None else NumberedVector(found), NumberedVector(se)
    if se_fit:
        return NamedList({"fit": found, "se.fit": se})
    # Where R only hands back the fit's own linear predictors, they print without names.
    is_own = reference == "sample" or (reference == "strata" and not strata_of(fit.model_terms))
    return NumberedVector(found) if newdata is None and is_own and not is_absolute else found


def strata_of_rows(fit: CoxFit, newdata: Any) -> Positions:
    """Return the fit's stratum for each new row, or -1 where that is missing. The fit must have strata."""
    variables = strata_of(fit.model_terms)
    new = new_factors(fit.design, variables, newdata)
    codes = [np.append(as_factor(fit.frame.value(v)).codes, new[v.label].codes) for v in variables]
    together = combinations(codes, 0)
    fitted_stratum = np.full(together.max() + 1, -1)
    fitted_stratum[together[: fit.n]] = fit.problem.strata
    found, missing = fitted_stratum[together[fit.n :]], np.any([factor.missing() for factor in new.values()], axis=0)
    if np.any((found < 0) & ~missing):
        raise DataError("new data has a stratum not found in the original model: leave out such rows")
    return found


def columns_and_offset(fit: CoxFit, newdata: Any) -> tuple[Floats, Floats, pd.Index | None]:
    """Return the columns, the offset and the labels of the new rows, or else the first two of the fitted rows."""
    if newdata is None:
        return fit.design.matrix(), fit.problem.offset, None
    rows = new_rows(fit.design, fit.model_terms, newdata)
    return rows.x, np.zeros(len(rows.x)) if rows.offset is None else rows.offset, rows.index


def _stratum_means(fit: CoxFit, newdata: Any) -> Floats:
    """Return for each row the weighted means of the fitted rows in its stratum, or NaN where that is missing."""
    x, strata, weights = fit.design.matrix(), fit.problem.strata, fit.problem.weights
    sums = np.zeros((strata.max() + 1, x.shape[1]))
    np.add.at(sums, strata, x * weights[:, None])
    means = sums / np.bincount(strata, weights)[:, None]
    found = strata if newdata is None else strata_of_rows(fit, newdata)
    return np.where(found[:, None] < 0, np.nan, means[found])


def linear_predictor(fit: CoxFit, newdata: Any, reference: str, se_fit: bool) -> tuple[Floats, Floats, pd.Index | None]:
    """Return the linear predictors, their standard errors, and the labels of new rows."""
    x, offset, index = columns_and_offset(fit, newdata)
    needs_columns = se_fit or reference == "zero" or (reference == "strata" and strata_of(fit.model_terms))
    if newdata is None and needs_columns and not (fit.request["x"] or fit.request["model"]):  # R has not kept them.
        warn_of_changes_to_own_rows(fit.design, fit.model_terms)
    # R takes the mean from the offset too, except where the reference is the same as the whole sample.
    if reference == "zero" and fit.centre.any():
        offset = offset - fit.problem.offset.mean()
    elif reference == "strata" and strata_of(fit.model_terms):
        x, offset = x - _stratum_means(fit, newdata), offset - fit.problem.offset.mean()
    else:
        x = x - fit.centre
        if se_fit and fit.problem.offset.mean():
            warn("R centres the offset only when se.fit is asked for: rstep predicts the same", RDifferenceWarning)
    values = x @ np.where(fit.maximum.estimable, fit.estimates, 0) + offset
    errors = np.sqrt(np.maximum(((x @ fit.variance) * x).sum(axis=1), 0))
    return np.where(np.isnan(values), NA, values), np.where(np.isnan(errors), NA, errors), index


def _by_term(fit: CoxFit, newdata: Any, reference: str, se_fit: bool, wanted: Any) -> Any:
    x, _, index = columns_and_offset(fit, newdata)
    if reference == "strata" and strata_of(fit.model_terms):
        x = x - _stratum_means(fit, newdata)
    elif reference != "zero":
        x = x - fit.centre
    blocks = zip(fit.model_terms.labels, fit.model_terms.terms, fit.design.spans, strict=True)
    spans = {label: span for label, term, span in blocks if not is_strata(term)}
    labels = [list(spans)[place] for place in positions_among("terms", wanted, list(spans))]
    estimates, found = np.where(fit.maximum.estimable, fit.estimates, 0), np.zeros((2, len(x), len(labels)))
    for column, own in enumerate(map(spans.__getitem__, labels)):
        variances = ((x[:, own] @ fit.variance[np.ix_(own, own)]) * x[:, own]).sum(axis=1)
        found[:, :, column] = x[:, own] @ estimates[own], np.sqrt(np.maximum(variances, 0))
    found[np.isnan(found)] = NA
    values, errors = (fit.per_row(v, labels) if index is None else RowMatrix(v, index, labels) for v in found)
    values.attrs = {"constant": float(fit.centre @ estimates)}
    return NamedList({"fit": values, "se.fit": errors}) if se_fit else values


def _follow_up(fit: CoxFit, newdata: Any, count: int) -> tuple[Floats, Positions]:
    """Return each row's times and its stratum."""
    if newdata is None:
        return fit.problem.times, fit.problem.strata
    response = fit.model_terms.response
    assert response
    if not has_columns_of(fit.design, [response], rows := as_rows(newdata)):
        raise DataError(
            f"this prediction is for each row's own time, so 'newdata' needs the columns of {response.label}. Any "
            "status will do. For whole curves, use survfit"
        )
    # Surv reads the codes of the status from all its rows, so it is evaluated on the new ones alone.
    found = numbers(Evaluator(fit.request.environment.with_data(rows)).variable(response)).values
    strata = strata_of_rows(fit, newdata) if strata_of(fit.model_terms) else np.zeros(count, dtype=np.intp)
    return found.reshape(count, fit.problem.times.shape[1] + 1)[:, :-1], strata


def _expected(fit: CoxFit, newdata: Any, se_fit: bool) -> tuple[Floats, Floats, pd.Index | None]:
    """Return the hazard over each row's follow-up, its standard errors, and the labels of new rows."""
    if newdata is None and not se_fit:
        return fit.problem.status - fit.martingale_values(), np.zeros(fit.n), None
    if newdata is not None and fit.problem.offset.any():
        warn("with an offset, R's prediction for new rows contradicts its own survfit", RDifferenceWarning)
    x, offset, index = columns_and_offset(fit, newdata)
    (times, strata), baseline = _follow_up(fit, newdata, len(x)), Baseline(fit, fit.method == "efron")
    steps = baseline.timeline.step_at(strata[:, None], times)
    # As in R, the variance over an interval is the difference of those at its ends.
    values, variances = (
        np.diff(measure(steps, x[:, None], offset[:, None]), prepend=0)[:, -1]
        for measure in (baseline.hazards, baseline.variances)
    )
    if newdata is None:  # Efron's approximation gives a tied event only a part of the hazard at its time.
        values = fit.problem.status - fit.martingale_values()
    missing = np.isnan(values) | np.isnan(times).any(axis=1) | (strata < 0)
    with np.errstate(invalid="ignore"):
        return np.where(missing, NA, values), np.where(missing, NA, np.sqrt(variances)), index
