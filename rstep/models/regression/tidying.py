"""What the tables of broom share for all regressions."""

import numpy as np
import pandas as pd

from rstep.entry_point import entry_point
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.models.tidying import coefficient_table, finished
from rstep.numerics.arrays import Floats


@entry_point
def tidy_regression(
    self: Regression, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """Return broom's table of the coefficients. The function `tidy` describes the arguments."""
    tests = np.full((self.design.width, 4), np.nan)
    tests[self.solution.kept] = self.summary().coefficients
    return finished(coefficient_table(self.design.names, tests), self, conf_int, conf_level, exponentiate)


def influence_columns(fit: Regression, residuals: str = "deviance") -> dict[str, Floats]:
    """Return `augment`'s measures of influence. As in broom, a row of zero weight has zeros and no `.std.resid`."""
    found = Influence(fit, "augment")
    measures = {".hat": found.leverage, ".sigma": found.sigma_without, ".cooksd": found.cooks()}
    standardized = found.standardized(found.pearson if residuals == "pearson" else found.deviance)
    return {
        **{name: np.where(found.used, values, 0) for name, values in measures.items()},
        ".std.resid": np.where(found.used, standardized, np.nan),
    }


def influence_of_excluded(fit: Regression) -> dict[str, float]:
    """Return the measures that are not NA in a row that `na.exclude` left out."""
    return {".hat": 0, ".sigma": fit.residual_scale()}
