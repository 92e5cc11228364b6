"""Tests of a fit's assumptions, from R's car and lmtest packages: constant variance, and no outliers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, number_or_infinity
from rstep.base.stats.htest import HypothesisTest
from rstep.entry_point import entry_point
from rstep.errors import RStepError, UnsupportedError
from rstep.models.dispatch import of_kind
from rstep.models.regression.influence import rstudent
from rstep.models.regression.model import Regression
from rstep.number_format import NA, format_number, format_numbers, round_significant
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, t_two_sided
from rstep.printing.blocks import Block, Grid
from rstep.printing.labels import row_names
from rstep.printing.p_values import format_p_values
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedList, NamedVector


def unweighted_linear(object: Any, function: str) -> Regression:
    """Return the fit, and refuse it in the name of `function` unless it is linear and has no weights."""
    model = of_kind(Regression, object, function)
    if model.has_link or model.weighted:
        raise UnsupportedError(f"{function} takes only a linear model without weights")
    return model


def _explained(squares: Floats, columns: Floats) -> float:
    """Return the sum of squares that the columns explain."""
    fit = columns @ np.linalg.lstsq(columns, squares, rcond=None)[0]
    return float(fit @ fit)


def _scaled_squares(model: Regression) -> Floats:
    """Return the squared residuals over their mean, less one."""
    squares = model.residual_values("response") ** 2
    return squares / squares.mean() - 1


@entry_point
def bptest(model: Any, *, studentize: bool = True, data_name: str = "fit") -> HypothesisTest:
    """Test whether the variance depends on the predictors, as lmtest's `bptest` does.

    Args:
        model: A linear model without weights or an offset.
        studentize: Whether to take Koenker's form of the Breusch-Pagan test, which needs no normal errors.
        data_name: What to print for the model.

    Returns:
        A test with `statistic`, `parameter` and `p_value`.

    Examples:
        >>> R.print(bptest(lm("mpg ~ wt + hp", mtcars)).p_value)
               BP
        0.6438038
    """
    model = unweighted_linear(model, "bptest")
    if model.offset is not None or not model.design.intercept or model.rank < 2:
        raise RStepError("bptest needs an intercept and a predictor, and takes no offset")
    squares, columns = _scaled_squares(model), model.design.matrix()[:, model.solution.kept]
    spread = np.mean(squares**2) if flag("studentize", studentize) else 2
    statistic = _explained(squares, columns / np.linalg.norm(columns, axis=0)) / spread
    return HypothesisTest(
        {
            "statistic": NamedVector({"BP": statistic}),
            "parameter": NamedVector({"df": model.rank - 1.0}),
            "method": "studentized Breusch-Pagan test" if studentize else "Breusch-Pagan test",
            "p.value": NamedVector({"BP": float(chi_squared_tail(statistic, model.rank - 1))}),
            "data.name": data_name,
        }
    )


class ScoreTest(NamedList):
    def _blocks(self) -> list[Block]:
        [p] = format_p_values([self.p], max(1, settings.current.digits - 2))
        return [
            "Non-constant Variance Score Test ",
            "Variance formula: ~ fitted.values ",
            f"Chisquare = {format_number(self.ChiSquare)}, Df = {self.Df}, p = {p}",
        ]


@entry_point
def ncvTest(model: Any) -> ScoreTest:
    """Test whether the variance depends on the fitted values, as car's `ncvTest` does.

    Args:
        model: A linear model without weights.

    Returns:
        The score test of Cook and Weisberg (1983), with `ChiSquare`, `Df` and `p`.

    Examples:
        >>> R.print(ncvTest(lm("mpg ~ wt + hp", mtcars)).ChiSquare)
        [1] 0.7012015
    """
    model = unweighted_linear(model, "ncvTest")
    means = model.fitted_values.to_numpy()
    statistic = _explained(_scaled_squares(model), (means - means.mean())[:, None]) / 2
    return ScoreTest({"ChiSquare": statistic, "Df": 1, "p": float(chi_squared_tail(statistic, 1))})


@dataclass(frozen=True, repr=False)
class OutlierTest(Reportable):
    rstudent: pd.Series
    p: pd.Series
    bonf_p: pd.Series
    signif: bool
    cutoff: float

    def _blocks(self) -> list[Block]:
        columns = [format_numbers([round_significant(p, 5) for p in column]) for column in (self.p, self.bonf_p)]
        headers = ["rstudent", "unadjusted p-value", "Bonferroni p"]
        grid = Grid(list(self.p.index), headers, [format_numbers(self.rstudent), *columns])
        none = [f"No Studentized residuals with Bonferroni p < {format_number(self.cutoff)}", "Largest |rstudent|:"]
        return [grid] if self.signif else [*none, grid]


@entry_point
def outlierTest(model: Any, cutoff: float = 0.05, n_max: float = 10) -> OutlierTest:
    """Test the largest studentized residuals, with Bonferroni's correction, as car's `outlierTest` does.

    Args:
        model: A linear or generalised linear model.
        cutoff: Rows whose corrected p-value is no larger are reported. If there is none, the most extreme is.
        n_max: The most rows to report.

    Returns:
        The rows' `rstudent`, `p` and `bonf_p`, which is NA where it would pass 1.

    Examples:
        >>> list(outlierTest(lm("mpg ~ wt + hp", mtcars)).p.index)
        ['Toyota Corolla']
    """
    model, cutoff = of_kind(Regression, model, "outlierTest"), number_or_infinity("cutoff", cutoff, 0)
    residuals = rstudent(model).dropna()
    p = t_two_sided(residuals.to_numpy(), np.inf if model.has_link else model.df_residual - 1)
    order, corrected = np.argsort(p, kind="stable"), len(p) * p
    count = int(min(float(np.sum(corrected <= cutoff)), number_or_infinity("n_max", n_max, 1)))
    shown = order[: max(1, count)]
    columns = (residuals.to_numpy(), p, np.where(corrected > 1, NA, corrected))
    t, plain, adjusted = (NamedVector(column[shown], row_names(residuals.index[shown])) for column in columns)
    return OutlierTest(t, plain, adjusted, count > 0, cutoff)
