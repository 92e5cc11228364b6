"""broom's `glance` and `augment` of a linear model."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.design.new_data import new_response
from rstep.entry_point import entry_point
from rstep.models.regression.model import Regression
from rstep.models.regression.tidying import influence_columns, influence_of_excluded
from rstep.models.tidying import augmented, likelihood_measures, one_row
from rstep.numerics.distributions import f_tail
from rstep.vectors.frames import as_frame


def glance_linear(self: Regression) -> pd.DataFrame:
    """Return broom's one row of measures of the fit."""
    summary = self.summary()
    test = dict.fromkeys(("statistic", "p.value", "df"), math.nan)
    if summary.fstatistic is not None:
        statistic, df, residual_df = summary.fstatistic
        test = {"statistic": statistic, "p.value": float(f_tail(statistic, df, residual_df)), "df": df}
    shares = {"r.squared": summary.r_squared, "adj.r.squared": summary.adj_r_squared, "sigma": summary.sigma}
    counts = {"deviance": self.deviance, "df.residual": self.df_residual, "nobs": self.nobs}
    return one_row(shares | test | likelihood_measures(self) | counts)


@entry_point
def augment_linear(
    self: Any,
    data: Any = None,
    newdata: Any = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    """Return the rows with their fitted values and influence, as the function `augment` describes.

    New rows get `.resid` if they have the response.
    """
    interval = one_of("interval", interval, ("none", "confidence", "prediction"))
    newdata = None if newdata is None else as_frame(newdata, "newdata")
    found = self.predict(newdata, se_fit=True, interval=interval, level=conf_level)
    fitted = np.column_stack([found.fit]).T
    columns = dict(zip((".fitted", ".lower", ".upper"), fitted, strict=False))
    if flag("se_fit", se_fit):
        columns[".se.fit"] = found.se_fit
    if newdata is None:
        columns |= {".resid": self.residual_values("response"), **influence_columns(self)}
    elif (y := new_response(self.design, self.model_terms, newdata)) is not None:
        columns[".resid"] = y - fitted[0]
    return augmented(self, data, newdata, columns, influence_of_excluded(self))
