"""The columns of the table of `all_subsets`."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstep.design.matrix import design_of
from rstep.design.response import linear_rows
from rstep.errors import FitWarning, warn
from rstep.models.fitter import TableColumns
from rstep.models.likelihood import corrected_aic
from rstep.models.many_fits import ManyFits
from rstep.models.regression.model import Regression
from rstep.models.submodel_columns import SubmodelColumns
from rstep.models.submodels import Submodels
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.numerics.leave_one_out import prediction_squares
from rstep.progress import Progress


def criteria_columns(model: Any, submodels: Submodels, fits: ManyFits) -> TableColumns:
    rank, misfit = fits.rank.copy(), -2 * fits.log_likelihood
    for row in np.flatnonzero(np.isnan(rank)).tolist():
        rank[row] = design_of(submodels.terms(row), model.frame).width
    criteria = {
        "AIC": misfit + 2 * fits.parameters,
        "AICc": corrected_aic(misfit, fits.parameters, model.nobs),
        "BIC": misfit + np.log(model.nobs) * fits.parameters,
    }
    if fits.deviance is None:
        return {"p": rank, "-2logL": misfit, **criteria}
    if model.is_least_squares:
        press = {"PRESS": _press(model, submodels)} if model.frame.in_memory else {}
        return _linear_columns(model, rank, fits.deviance) | criteria | press
    columns = {"p": rank, "deviance": fits.deviance}
    return columns | ({"Cp": _mallows_cp(model, rank, fits.deviance)} if np.isnan(misfit).all() else criteria)


@np.errstate(all="ignore")
def _linear_columns(model: Regression, rank: Floats, rss: Floats) -> TableColumns:
    fitter, nobs, intercept = model.fitter(), model.nobs, model.model_terms.intercept
    total = fitter.null_deviance(fitter.score(model.model_terms))
    if rss.min() <= 1e-20 * total or not total:
        warn("some submodels fit essentially perfectly, so their criteria mean little: lower nvmax", FitWarning)
    unexplained = np.where(rank > intercept, rss / total, 1)
    return {
        "p": rank,
        "SSE": rss,
        "R2": 1 - unexplained,
        "adjR2": np.where(rank < nobs, 1 - unexplained * (nobs - intercept) / (nobs - rank), np.nan),
        "Cp": _mallows_cp(model, rank, rss),
    }


def _mallows_cp(model: Regression, rank: Floats, deviance: Floats) -> Floats:
    dispersion = model.error_variance()
    return deviance / dispersion + 2 * rank - model.nobs if dispersion > 0 else np.full(len(rank), NA)


@np.errstate(all="ignore")
def _press(model: Regression, submodels: Submodels) -> Floats:
    """Return each submodel's PRESS, which needs the rows, unlike the other criteria."""
    found, done = np.empty(len(submodels)), 0
    (groups,) = SubmodelColumns.of(submodels, model.frame).by_offsets.values()
    with Progress("Leaving out each row") as progress:
        for group in groups:
            whole = linear_rows(group.terms, group.design)
            factor = whole.factor()
            for row, columns in zip(group.rows, map(np.flatnonzero, group.chosen), strict=True):
                solution = decompose(factor[:, [*columns, -1]], len(columns), model.tolerance)
                found[row] = prediction_squares(replace(whole, x=whole.x[:, columns]), solution)
                done += 1
                progress.update(done / len(found), done)
    return found
