"""`Anova` of a linear model."""

import sys

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.errors import FitError, RDifferenceWarning, quoted, warn
from rstep.models.marginal_tests import MarginalTests
from rstep.models.regression.f_tests import error_source, f_columns
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.printing.results import AnovaTable

_SANDWICHES = ("hc3", "hc0", "hc1", "hc2", "hc4")


def linear_tests(model: Regression, asked: MarginalTests) -> pd.DataFrame:
    asked.statistic("F")
    by_covariance = asked.vcov_ is not None or asked.white_adjust is not False
    asked.refuse_all_but(vcov_=True, white_adjust=asked.vcov_ is None, error=not by_covariance)
    if by_covariance:
        return _by_covariance(model, asked)
    if aliased := model.solution.aliased.size:
        if asked.error is not None:
            warn("with aliased coefficients, car's Anova ignores 'error'. rstep uses it", RDifferenceWarning)
        print(
            "Note: model has aliased coefficients\n      sums of squares computed by model comparison", file=sys.stderr
        )

    def cost(left_out: frozenset[int]) -> tuple[float, int]:
        if not left_out:
            return 0, 0
        columns = np.flatnonzero(~np.isin(model.design.assign, list(left_out)))
        refit = decompose(model.solution.rotated[:, [*columns, -1]], len(columns), model.tolerance)
        return refit.rss - model.deviance, model.rank - refit.rank

    has_intercept_row = asked.third and model.design.intercept
    rows, amounts, df = asked.by_term(cost, has_intercept_row and not aliased)
    source = error_source(asked)
    name = "F values" if has_intercept_row and aliased else "F value"
    columns = f_columns(asked, amounts, df, source.deviance, source.df_residual, name)
    return AnovaTable.of(asked.heading("Anova"), [*rows, "Residuals"], columns)


def _by_covariance(model: Regression, asked: MarginalTests) -> pd.DataFrame:
    if model.solution.aliased.size:
        raise FitError(
            "non-standard coefficient covariance matrix may not be used for model with aliased coefficients: "
            f"drop {quoted(model.aliased_names)}"
        )
    cost = asked.wald_cost(None if asked.white_adjust is False else _sandwich(model, asked.white_adjust))
    rows, amounts, df = asked.by_term(cost, asked.third and model.design.intercept)
    residual_df = error_source(asked).df_residual
    columns = f_columns(asked, amounts, df, residual_df, residual_df, "F")
    del columns["Sum Sq"]
    return AnovaTable.of(asked.heading(), [*rows, "Residuals"], columns)


def _sandwich(model: Regression, white_adjust: bool | str) -> Floats:
    """Return the covariance of the coefficients that allows for unequal variances, as car computes it."""
    kind = "hc3" if white_adjust is True else one_of("white_adjust", white_adjust, _SANDWICHES)
    found = Influence(model, "Anova")
    if np.isnan(found.slack).any():
        raise FitError("a row has leverage one, so the sandwich covariance is singular: drop that row")
    if kind != "hc0" and not found.used.all():
        warn("car's sandwich covariance mishandles rows of zero weight. rstep leaves them out", RDifferenceWarning)
    powers = {"hc2": 1, "hc3": 2, "hc4": np.minimum(4, model.nobs * found.leverage / model.rank)}
    spread = found.roots * found.deviance / np.sqrt(found.slack ** powers.get(kind, 0))
    half = (found.basis @ model.solution.inverse.T) * spread[:, None]
    return half.T @ half * (model.nobs / model.df_residual if kind == "hc1" else 1)
