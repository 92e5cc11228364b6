"""Covariances that allow for unequal variances, and tests with them, from R's sandwich and lmtest packages."""

import math
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, number_or_infinity, one_of
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.models.intervals import wald_intervals
from rstep.models.model import fitted_model
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_two_sided
from rstep.printing.blocks import Block
from rstep.printing.coefficients import coefficient_table, summary_digits
from rstep.printing.results import Matrix

_TYPES = ("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5")
_NEARLY_ONE = 1 - 1.5e-8


@entry_point
@np.errstate(all="ignore")
def vcovHC(x: Any, type: str = "HC3", omega: Any = None, sandwich: bool = True) -> pd.DataFrame:
    """Estimate the coefficients' covariance without assuming equal variances, as sandwich's `vcovHC` does.

    Args:
        x: A linear or generalised linear model.
        type: "HC0" (or "HC") is White's estimator. "HC1" corrects it for the degrees of freedom, and "HC2", "HC3",
            "HC4", "HC4m" and "HC5" for leverage. "const" gives all rows one variance.
        omega: In place of a `type`, each row's variance, or a function that makes them from the residuals, the
            leverages and the residual degrees of freedom.
        sandwich: False gives only the middle factor of the product.

    Returns:
        A matrix for the coefficients that are not aliased.

    Examples:
        >>> vcovHC(lm("mpg ~ wt", mtcars), "HC1")
                    (Intercept)         wt
        (Intercept)    4.817955 -1.3927648
        wt            -1.392765  0.4283488
    """
    found, type = Influence(x, "vcovHC"), one_of("type", type, _TYPES)
    model, used = found.model, found.used
    if not used.all():
        warn("R's vcovHC counts rows of zero weight as observations. rstep leaves them out", RDifferenceWarning)
    weights, leverage = found.roots[used] ** 2, found.leverage[used]
    scores = weights * model.residual_values("working")[used]
    is_scaled = model.has_link and not model.has_unit_dispersion and "negbin" not in getattr(model, "r_class", ())
    dispersion = scores @ scores / weights.sum() if is_scaled else 1
    residuals = scores / dispersion
    if omega is None:
        _warn_of_leverage(type, model.frame.index[used][leverage > _NEARLY_ONE])
        variances = _variances(type, residuals**2, leverage, model.rank)
    else:
        variances = _given_variances(omega, residuals, leverage, model.df_residual)
    if flag("sandwich", sandwich):
        columns = dispersion * found.basis[used] @ model.solution.inverse.T
    else:
        columns = model.design.matrix()[used][:, model.solution.kept] / math.sqrt(len(residuals))
    return Matrix((columns.T * variances) @ columns, found.coefficient_names, found.coefficient_names)


def _warn_of_leverage(type: str, rows: pd.Index) -> None:
    if len(rows) and type != "const":
        state = "become (close to) singular" if type in ("HC", "HC0", "HC1") else "are numerically unstable"
        warn(f"{type} covariances {state}, as the rows {quoted(rows)} have leverage one: drop them", FitWarning)


def _variances(type: str, squares: Floats, leverage: Floats, rank: int) -> Floats:
    count, relative = len(squares), leverage * len(squares) / rank
    df = np.float64(count - rank)
    if type == "const":
        return np.full(count, squares.sum() / df)
    if type in ("HC", "HC0", "HC1"):
        return squares * count / df if type == "HC1" else squares
    powers = {
        "HC2": 1,
        "HC3": 2,
        "HC4": np.minimum(relative, 4),
        "HC4m": np.minimum(relative, 1) + np.minimum(relative, 1.5),
        "HC5": np.minimum(relative, max(4, 0.7 * relative.max())) / 2,
    }
    return squares / np.where(leverage < 1, 1 - leverage, np.nan) ** powers[type]


def _given_variances(omega: Any, residuals: Floats, leverage: Floats, df: int) -> Floats:
    variances = np.ravel(omega(residuals, leverage, df) if callable(omega) else omega)
    if variances.dtype.kind not in "iuf" or len(variances) not in (1, len(residuals)):
        raise RStepError(f"'omega' must give a number for each of the {len(residuals)} rows in use")
    return variances


class CoefficientTests(Matrix):
    _metadata: ClassVar[list[str]] = ["df"]
    df = math.inf

    def _body(self) -> list[Block]:
        table = coefficient_table(list(self._row_labels()), dict(self.items()), summary_digits(fewer=2))
        return ["", f"{'t' if self.df < math.inf else 'z'} test of coefficients:", "", *table, ""]

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> pd.DataFrame:
        """Return Wald intervals from the table's standard errors."""
        return wald_intervals(self["Estimate"], pd.DataFrame(np.diag(self["Std. Error"] ** 2)), parm, level, self.df)

    def tidy(self, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
        """Return the tests under broom's names. The function `tidy` describes the arguments."""
        table = pd.DataFrame(self.to_numpy(), columns=["estimate", "std.error", "statistic", "p.value"])
        table.insert(0, "term", list(self.index))
        if flag("conf_int", conf_int):
            table[["conf.low", "conf.high"]] = self.confint(level=conf_level).to_numpy()
        return table


@entry_point
@np.errstate(all="ignore")
def coeftest(x: Any, vcov_: Any = None, df: float | None = None, *, type: str | None = None) -> CoefficientTests:
    """Test each coefficient with a covariance of your choice, as lmtest's `coeftest` does.

    Args:
        x: A linear, generalised linear or Cox model.
        vcov_: A covariance matrix, or a function such as `vcovHC` that makes one from the model. The default is the
            model's own.
        df: The degrees of freedom of t tests. Zero or infinity gives z tests, the default unless the model is linear.
        type: What to pass to that function as its `type`.

    Returns:
        The table of tests, which `confint` takes.

    Examples:
        >>> R.print(coeftest(lm("mpg ~ wt", mtcars), vcovHC)["Std. Error"])
        [1] 2.4267775 0.7381064
    """
    model = fitted_model(x, "coeftest")
    if not (isinstance(model, Regression) or model.takes_survival_times):
        raise UnsupportedError("coeftest takes a linear, generalised linear or Cox model: use summary for this one")
    if type is not None and not callable(vcov_):
        raise RStepError("'type' is passed to a function for the covariance: write coeftest(fit, vcovHC, type=...)")
    if df is None:
        df = model.df_residual if isinstance(model, Regression) and not model.has_link else 0
    df = max(number_or_infinity("df", df), 0) or math.inf
    covariance = vcov_(x, **({} if type is None else {"type": type})) if callable(vcov_) else vcov_
    estimates, errors = _paired(model.coef(), model.vcov() if covariance is None else covariance)
    statistics, letter = estimates.to_numpy() / errors, "t" if df < math.inf else "z"
    cells = np.column_stack([estimates, errors, statistics, t_two_sided(statistics, df)])
    cells[estimates.isna()] = NA
    table = CoefficientTests(cells, estimates.index, ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"])
    table.df = df
    return table


def _paired(estimates: pd.Series, covariance: Any) -> tuple[pd.Series, Floats]:
    """Return the estimates that the covariance covers, and their standard errors. Names pair them, if it has any."""
    matrix = np.asarray(covariance)
    if matrix.dtype.kind not in "iuf" or matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise RStepError("'vcov_' must be a square matrix, or a function that makes one from the model")
    errors = np.sqrt(matrix.diagonal())
    if isinstance(covariance, pd.DataFrame) and covariance.columns.isin(estimates.index).any():
        estimates = estimates[estimates.index.isin(covariance.columns)]
        return estimates, errors[covariance.columns.get_indexer(estimates.index)]
    if len(errors) != len(estimates):
        raise RStepError(f"'vcov_' has {len(errors)} rows for the {len(estimates)} coefficients: give it their names")
    return estimates, errors
