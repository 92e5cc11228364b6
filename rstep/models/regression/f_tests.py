"""The F tests of `Anova`."""

import numpy as np

from rstep.errors import FitError
from rstep.models.dispatch import of_kind
from rstep.models.marginal_tests import MarginalTests
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import f_tail


def error_source(asked: MarginalTests) -> Regression:
    """Return the fit whose residuals give the error variance of the F tests."""
    source = of_kind(Regression, asked.model if asked.error is None else asked.error, "Anova")
    if not (source.df_residual and source.deviance > 0):
        raise FitError("residual df or residual sum of squares is 0, so there are no F tests")
    return source


def f_columns(
    asked: MarginalTests, amounts: Floats, df: Floats, squares: float, residual_df: int, name: str = "F value"
) -> dict[str, Floats]:
    """Return the columns of the F tests, with a last row for the residuals."""
    ratio, all_df = np.append(amounts / df / (squares / residual_df), NA), np.append(df, residual_df)
    sums = np.append(np.where(df > 0, amounts, 0) if asked.third else amounts, squares)
    return {"Sum Sq": sums, "Df": all_df, name: ratio, "Pr(>F)": f_tail(ratio, all_df, residual_df)}
