"""`Anova` of a generalised linear model."""

import numpy as np
import pandas as pd

from rstep.errors import FitWarning, collected_warnings, warn
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.marginal_tests import Cost, MarginalTests
from rstep.models.regression.f_tests import error_source, f_columns
from rstep.models.regression.model import Regression
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import AnovaTable


def generalized_tests(model: GeneralizedFit, asked: MarginalTests) -> pd.DataFrame:
    statistic = asked.statistic("LR", "Wald", "F")
    asked.refuse_all_but(vcov_=statistic == "Wald", error=statistic == "F", error_estimate=statistic == "F")
    if statistic == "Wald":
        rows, amounts, df = asked.by_term(asked.wald_cost(), asked.third and model.design.intercept)
        columns = {"Df": df, "Chisq": amounts, "Pr(>Chisq)": chi_squared_tail(amounts, df)}
        return AnovaTable.of(asked.heading(), rows, columns)
    rows, amounts, df = asked.by_term(_refit_cost(model))
    if statistic == "LR":
        scaled = amounts / model.error_variance()
        columns = {"LR Chisq": scaled, "Df": df, "Pr(>Chisq)": chi_squared_tail(scaled, df)}
        return AnovaTable.of(asked.heading(), rows, columns)
    source = error_source(asked)
    squares, basis = _error(source, asked.error_estimate)
    columns = f_columns(asked, amounts, df, squares, source.df_residual, "F values" if asked.third else "F value")
    return AnovaTable.of(f"{asked.heading()}\nError estimate based on {basis} \n", [*rows, "Residuals"], columns)


def _refit_cost(model: GeneralizedFit) -> Cost:
    with collected_warnings():  # They were given when the model was fitted.
        data = model.submodels()

    def cost(left_out: frozenset[int]) -> tuple[float, int]:
        if not left_out:
            return 0, 0
        fit = data.estimate(np.flatnonzero(~np.isin(model.design.assign, list(left_out))))
        return fit.deviance - model.deviance, model.rank - fit.rank

    return cost


def _error(model: Regression, kind: str) -> tuple[float, str]:
    """Return the sum of squares for the denominator of the F tests, and the heading's words for it."""
    if kind == "dispersion" and isinstance(model, GeneralizedFit) and model.family.fixed_dispersion:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1", FitWarning)
        kind = "pearson"
    if kind == "pearson":
        return float(np.sum(model.residual_values("pearson") ** 2)), "Pearson residuals"
    if kind == "deviance":
        return model.deviance, "deviance"
    return model.error_variance() * model.df_residual, "estimated dispersion"
