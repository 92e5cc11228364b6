"""olsrr's tables, which are ruled with hyphens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.number_format import format_number, round_decimals
from rstep.numerics.distributions import f_tail, t_two_sided
from rstep.printing.layout import display_width, pad

_GAP = " " * 4
_NAMES = {
    "RMSE": "Root Mean Square Error",
    "MSE": "Mean Square Error",
    "MAE": "Mean Absolute Error",
    "AIC": "Akaike Information Criteria",
    "SBIC": "Sawa's Bayesian Information Criteria",
    "SBC": "Schwarz Bayesian Criteria",
    "MSEP": "Estimated error of prediction, assuming multivariate normality",
    "FPE": "Final Prediction Error",
    "HSP": "Hocking's Sp",
    "APC": "Amemiya Prediction Criteria",
}


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    sides: str = "^>"  # How the header and the cells are aligned
    above: str = ""
    least_width: int = 0

    def lines(self) -> list[str]:
        width = max(self.least_width, *map(display_width, [self.header, *self.cells]))
        headers = [_aligned(text, width, self.sides[0]) for text in (self.above, self.header)]
        return [*headers, *(_aligned(text, width, self.sides[1]) for text in self.cells)]


def _aligned(text: str, width: int, side: str) -> str:
    if side == "^":
        text = " " * ((width - display_width(text)) // 2) + text
    return pad(text, width, right=side == ">")


def rounded(values: Iterable[float], decimals: int = 3, shown: int | None = None) -> list[str]:
    return [format_number(round_decimals(value, decimals), 7, decimals if shown is None else shown) for value in values]


def ruled(title: str, columns: Sequence[Column], overhang: int = 0, margins: tuple[str, str] = ("", " ")) -> list[str]:
    """Return the lines of a table. Its rules are `overhang` longer than it, and its title has `margins` beyond them."""
    above, header, *rows = (
        _GAP.join(cells) + " " for cells in zip(*(column.lines() for column in columns), strict=True)
    )
    rule = "-" * (display_width(header) - 1 + overhang)
    headers = [above, header] if above.strip() else [header]
    return [_aligned(title, len(rule), "^").join(margins), rule, *headers, rule, *rows, rule]


def legend(names: str) -> list[str]:
    return [f" {name}: {_NAMES[name]} " for name in names.split()]


def criteria(table: pd.DataFrame) -> list[Column]:
    information = [Column(name.upper(), rounded(table[name])) for name in ("aic", "sbc", "sbic")]
    return [*information, Column("R2", rounded(table["rsquare"], 5)), Column("Adj. R2", rounded(table["adjr"], 5))]


def regression(model: Regression, own: pd.Series) -> list[str]:
    """Return the summary of a fit, whose row of measures is `own`."""
    return [*_summary(model, own), "", *_variance_table(model, own["rsquare"]), "", *_estimates(model), ""]


@np.errstate(all="ignore")
def _summary(model: Regression, own: pd.Series) -> list[str]:
    residuals = Influence(model, "summary").pearson
    left = {
        "R": np.sqrt(own["rsquare"]),
        "R-Squared": own["rsquare"],
        "Adj. R-Squared": own["adjr"],
        "Pred R-Squared": own["predrsq"],
        "MAE": np.abs(residuals).sum() / model.nobs,
    }
    variation = 100 * model.residual_scale() / model.y.to_numpy().mean()
    right = {"RMSE": own["rmse"], "MSE": own["rmse"] ** 2, "Coef. Var": variation, "AIC": own["aic"], "SBC": own["sbc"]}
    columns = [
        Column("", [name + " " * 6 for name in left], "<<"),
        Column("", rounded(left.values())),
        Column("", [f"   {name}      " for name in right], "<<"),
        Column("", rounded(right.values())),
    ]
    title, _, _, *rest = ruled("Model Summary", columns, overhang=1)
    return [title, *rest, *legend("RMSE MSE MAE AIC SBC")]


@np.errstate(all="ignore")
def _variance_table(model: Regression, r_squared: float) -> list[str]:
    fitter = model.fitter()
    total, intercept = fitter.null_deviance(fitter.score(model.model_terms)), int(model.design.intercept)
    sums = np.array([total * r_squared, model.deviance, total])
    df = np.array([model.rank - intercept, model.df_residual, model.nobs - intercept])
    means = sums[:2] / df[:2]
    statistic = means[0] / means[1]
    columns = [
        Column("", ["Regression", "Residual", "Total"], "<<"),
        Column("Squares", rounded(sums), ">>", "Sum of"),
        Column("DF", list(map(str, df)), ">>", least_width=max(2, len(str(df[2]))) + 4),
        Column("Mean Square", [*rounded(means), ""], ">>"),
        Column("F", [*rounded([statistic], shown=0), "", ""], least_width=len(rounded([statistic])[0])),
        Column("Sig.", [*rounded([float(f_tail(statistic, df[0], df[1]))], 4), "", ""], ">>", least_width=6),
    ]
    return ruled("ANOVA", columns, overhang=1)


@np.errstate(all="ignore")
def _estimates(model: Regression) -> list[str]:
    estimates, errors = model.coefficients.to_numpy(), np.sqrt(np.diag(model.vcov()))
    standardized = rounded(estimates * model.design.matrix().std(axis=0) / model.y.to_numpy().std())
    if model.design.intercept:
        standardized[0] = ""
    lower, upper = model.confint().to_numpy().T
    columns = [
        Column("model", model.design.names, ">>"),
        Column("Beta", rounded(estimates), ">>"),
        Column("Std. Error", rounded(errors), ">>"),
        Column("Std. Beta", standardized, ">>"),
        Column("t", rounded(estimates / errors)),
        Column("Sig", rounded(t_two_sided(estimates / errors, model.df_residual))),
        Column("lower", rounded(lower), ">>"),
        Column("upper", rounded(upper), ">>"),
    ]
    return ruled("Parameter Estimates", columns, overhang=1)
