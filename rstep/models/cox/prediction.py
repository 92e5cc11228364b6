"""A Cox model's linear predictor, relative to a reference row."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.design.new_data import new_factors, new_rows, warn_of_changes_to_own_rows
from rstep.errors import DataError, RDifferenceWarning, warn
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.problem import combinations
from rstep.models.cox.specials import strata_of
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.vectors.values import as_factor


def _stratum_means(fit: CoxFit, newdata: Any) -> Floats:
    """For each row, the weighted means of the fitted rows in its stratum. NaN where that is missing."""
    x, strata, weights = fit.design.matrix(), fit.problem.strata, fit.problem.weights
    sums = np.zeros((strata.max() + 1, x.shape[1]))
    np.add.at(sums, strata, x * weights[:, None])
    means = sums / np.bincount(strata, weights)[:, None]
    if newdata is None:
        return means[strata]
    variables = strata_of(fit.model_terms)
    new = new_factors(fit.design, variables, newdata)
    codes = [np.append(as_factor(fit.frame.value(v)).codes, new[v.label].codes) for v in variables]
    together = combinations(codes, 0)
    fitted_stratum = np.full(together.max() + 1, -1)
    fitted_stratum[together[: fit.n]] = strata
    found, missing = fitted_stratum[together[fit.n :]], np.any([factor.missing() for factor in new.values()], axis=0)
    if np.any((found < 0) & ~missing):
        raise DataError("new data has a stratum not found in the original model: leave out such rows")
    return np.where(missing[:, None], np.nan, means[found])


def linear_predictor(fit: CoxFit, newdata: Any, reference: str, se_fit: bool) -> tuple[Floats, Floats, pd.Index | None]:
    """The values, their standard errors, and the labels of new rows."""
    if newdata is None:
        x, offset, index = fit.design.matrix(), fit.problem.offset, None
        needs_columns = se_fit or reference == "zero" or (reference == "strata" and strata_of(fit.model_terms))
        if needs_columns and not (fit.request["x"] or fit.request["model"]):  # R has not kept them.
            warn_of_changes_to_own_rows(fit.design, fit.model_terms)
    else:
        rows = new_rows(fit.design, fit.model_terms, newdata)
        x, offset, index = rows.x, np.zeros(len(rows.x)) if rows.offset is None else rows.offset, rows.index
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
