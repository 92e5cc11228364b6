"""`tidy`, `glance` and `augment` of a mixed model, with the columns of R's broom.mixed package."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of
from rstep.entry_point import entry_point
from rstep.models.findings import LIMITS
from rstep.models.intervals import tails_of
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.prediction import prediction_variances
from rstep.models.mixed.profile import mixed_intervals, parameters_of
from rstep.models.mixed.variances import deviations_and_correlations
from rstep.models.tidying import augmented, likelihood_measures, one_row
from rstep.number_format import NA
from rstep.numerics.distributions import t_quantile

_COLUMNS = {
    **{"Estimate": "estimate", "Std. Error": "std.error", "t value": "statistic", "z value": "statistic", "df": "df"},
    **dict.fromkeys(("Pr(>|t|)", "Pr(>|z|)"), "p.value"),
}
_ORDER = ("effect", "group", "level", "term", "estimate", "std.error", "statistic", "df", "p.value", *LIMITS)


def _fixed(fit: Any) -> pd.DataFrame:
    table = pd.DataFrame(fit.summary().coefficients).rename(columns=_COLUMNS)
    return table.rename_axis(index="term", columns=None).reset_index()


def _variances(fit: MixedFit) -> pd.DataFrame:
    rows, sigma, blocks = [], fit.estimate.sigma, fit.structure.blocks(fit.estimate.theta)
    groups = list(fit.VarCorr())  # type: ignore[attr-defined]
    for kind, _, place, effects in parameters_of(fit):
        if effects:
            deviations, correlations = deviations_and_correlations(sigma**2 * blocks[place] @ blocks[place].T)
            names = ".".join(fit.structure.terms[place].names[i] for i in reversed(effects))
            rows.append((groups[place], f"{kind}__{names}", (deviations if kind == "sd" else correlations)[effects]))
        elif kind == "sigma":
            rows.append(("Residual", "sd__Observation", sigma))
    return pd.DataFrame(rows, columns=["group", "term", "estimate"])


def _modes(fit: Any) -> pd.DataFrame:
    table = pd.DataFrame(fit.ranef().as_data_frame())
    return table.rename(columns={"grpvar": "group", "grp": "level", "condval": "estimate", "condsd": "std.error"})


@entry_point
def tidy_mixed(
    self: MixedFit,
    effects: Any = ("ran_pars", "fixed"),
    *,
    exponentiate: bool = False,
    conf_int: bool = False,
    conf_level: float = 0.95,
    conf_method: str = "Wald",
) -> pd.DataFrame:
    """Return a row for each fixed effect, and for each standard deviation and correlation of the random effects.

    effects: some of "fixed", "ran_pars", and "ran_vals" for the conditional modes.
    exponentiate: give the fixed effects and their limits as ratios, with standard errors to match.
    conf_method: "Wald" or "profile", as in `confint`.
    """
    makers = {"fixed": _fixed, "ran_pars": _variances, "ran_vals": _modes}
    chosen = {one_of("effects", name, list(makers)) for name in as_list(effects) or [None]}
    tables = {name: make(self).assign(effect=name) for name, make in makers.items() if name in chosen}
    if flag("conf_int", conf_int):
        for name, table in tables.items():
            if name == "ran_vals":
                for limit, tail in zip(LIMITS, tails_of(conf_level), strict=True):
                    table[limit] = table["estimate"] + t_quantile(tail, np.inf) * table["std.error"]
            else:
                parm = "beta_" if name == "fixed" else "theta_"
                table[LIMITS] = mixed_intervals(self, parm, conf_level, method=conf_method).to_numpy()
    if flag("exponentiate", exponentiate) and (fixed := tables.get("fixed")) is not None:
        ratios = fixed.columns.intersection(["estimate", *LIMITS])
        fixed[ratios] = np.exp(fixed[ratios])
        fixed["std.error"] *= fixed["estimate"]
    whole = pd.concat(tables.values(), ignore_index=True)
    numbers = whole.select_dtypes(float)
    whole[numbers.columns] = np.where(numbers.isna(), NA, numbers)
    return whole[[name for name in _ORDER if name in whole]]


def glance_mixed(self: Any) -> pd.DataFrame:
    """Return broom's one row of measures of the fit."""
    misfit = {"REMLcrit": self.estimate.criterion} if self.is_REML else {"deviance": self.deviance}
    measures = {"nobs": self.nobs, "sigma": self.estimate.sigma, **likelihood_measures(self), **misfit}
    return one_row({**measures, "df.residual": self.df_residual})


@entry_point
def augment_mixed(self: Any, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    """Return the rows with `.fitted`, and for the fit's own also `.resid`, `.hat`, `.cooksd` and `.fixed`.

    The last is the prediction without the random effects.
    """
    if newdata is not None:
        return augmented(self, data, newdata, {".fitted": self.predict(newdata)})
    weights, scale = 1 if self.working_weights is None else self.working_weights, self.estimate.sigma**2
    hat = weights * prediction_variances(self, self.fixed_matrix, self.structure.z) / scale
    with np.errstate(all="ignore"):
        distances = (self.residual_values("pearson") / (1 - hat)) ** 2 * hat / (scale * len(self.kept))
    columns = {".fitted": self.eta(), ".resid": self.residual_values(None), ".hat": hat, ".cooksd": distances}
    return augmented(self, data, None, columns | {".fixed": self.fixed_part()})
