"""broom's tables of a Cox model."""

import math
from typing import Any

import pandas as pd

from rstep.entry_point import entry_point
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.summary import CoxSummary, coefficient_columns
from rstep.models.tidying import augmented, finished, likelihood_measures, one_row

_NAMES = {
    "coef": "estimate",
    "se(coef)": "std.error",
    "robust se": "robust.se",
    "z": "statistic",
    "Pr(>|z|)": "p.value",
}


@entry_point
def tidy_cox(
    self: CoxFit, exponentiate: bool = False, conf_int: bool = False, conf_level: float = 0.95
) -> pd.DataFrame:
    """See the function `tidy`."""
    columns = {_NAMES[name]: values for name, values in coefficient_columns(self).items() if name in _NAMES}
    return finished(pd.DataFrame({"term": self.design.names, **columns}), self, conf_int, conf_level, exponentiate)


def glance_cox(self: CoxFit) -> pd.DataFrame:
    """See the function `glance`."""
    measures: dict[str, float] = {"n": self.n, "nevent": self.nevent}
    if self.design.width:
        summary = CoxSummary(self, False, 1)
        tests = {"log": summary.logtest, "sc": summary.sctest, "wald": summary.waldtest, "robust": summary.robscore}
        for name, test in tests.items():
            pair = (math.nan, math.nan) if test is None else (test["test"], test["pvalue"])
            measures[f"statistic.{name}"], measures[f"p.value.{name}"] = pair
        measures["r.squared"], measures["r.squared.max"] = summary.rsq
        measures["concordance"], measures["std.error.concordance"] = summary.concordance
    return one_row(measures | likelihood_measures(self) | {"nobs": self.nobs})


@entry_point
def augment_cox(
    self: Any, data: Any = None, newdata: Any = None, type_predict: str = "lp", type_residuals: str = "martingale"
) -> pd.DataFrame:
    """See the function `augment`."""
    found, residuals = self.predict(newdata, type_predict, se_fit=True), self.residuals_of_type(type_residuals)
    columns = {".fitted": found.fit, ".se.fit": found.se_fit}
    return augmented(self, data, newdata, columns | ({".resid": residuals} if newdata is None else {}))
