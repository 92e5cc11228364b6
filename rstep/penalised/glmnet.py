"""`glmnet` of the R package of that name: the lasso, ridge regression and the elastic net."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, one_or_default, positions_among, truncated, whole_number
from rstep.by_columns.input import read_columns
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point, given_names
from rstep.errors import FitWarning, RStepError, quoted, warn
from rstep.models.request import call_text
from rstep.number_format import format_numbers, round_decimals, round_significant
from rstep.numerics.arrays import Floats
from rstep.penalised.cox.response import Survival
from rstep.penalised.fit import PenalisedFit, default_names, family_name, lambdas_argument, numbers_argument
from rstep.penalised.parts import call_part, parts_summary, plain_part
from rstep.penalised.penalties import GLMNET_FAMILIES, PathSettings
from rstep.printing.blocks import Block
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.results import NamedList, NamedVector, PlainMatrix, RowMatrix, RowTextMatrix, SparseMatrix
from rstep.vectors.conversion import to_vector
from rstep.vectors.kinds import is_automatic, kind_of
from rstep.vectors.values import as_text

_CONTROLS = ("thresh", "maxit", "dfmax", "pmax", "fdev", "devmax", "mnlam")


@entry_point
def glmnet(
    x: Any,
    y: Any = None,
    family: Any = "gaussian",
    weights: Any = None,
    offset: Any = None,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float = 1e-7,
    dfmax: int | None = None,
    pmax: int | None = None,
    exclude: Any = None,
    penalty_factor: Any = None,
    lower_limits: Any = None,
    upper_limits: Any = None,
    maxit: int = 100_000,
    type_gaussian: str | None = None,
    *,
    cox_ties: str | None = None,
    control: Mapping[str, Any] | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    env: Env = None,
) -> "GlmnetFit":
    """Fit the lasso or the elastic net along a path of lambdas, as R's `glmnet` does.

    Args:
        x: A numeric matrix, or a formula.
        y: The response, or the data of a formula.
        family: "gaussian", "binomial", "poisson" or "cox". A binomial `y` has two classes, or columns of failures and
            successes. For "cox" it comes from `Surv` or `stratifySurv`, or has the columns `time` and `status`.
        weights: As in `lm`.
        offset: As in `lm`.
        alpha: The lasso's share of the penalty: 1 for the lasso, and 0 for ridge regression.
        nlambda: The number of lambdas.
        lambda_min_ratio: The smallest lambda, as a share of the largest.
        lambda_: A sequence of lambdas of your own.
        standardize: Whether the columns are scaled for the fit. Coefficients are always on the original scale.
        intercept: Whether to fit an intercept. A Cox model has none.
        thresh: The convergence threshold.
        dfmax: The path stops once a model has more nonzero coefficients than this.
        pmax: The most coefficients that may ever be nonzero along the path.
        exclude: Columns to leave out, by name or by number from 1.
        penalty_factor: Each column's share of the penalty. A column with 0 is not penalised.
        lower_limits: A lower bound for each coefficient.
        upper_limits: An upper bound for each coefficient.
        maxit: The most passes over the whole path.
        type_gaussian: The algorithm for least squares, "covariance" or "naive".
        cox_ties: How a Cox model treats tied events: "breslow", which is the default, or "efron".
        control: A dict of `thresh`, `maxit`, `dfmax`, `pmax`, `fdev`, `devmax` and `mnlam`.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        env: As in `lm`.

    Returns:
        A `GlmnetFit`.

    Examples:
        >>> selected(glmnet(mtcars[["wt", "hp", "qsec"]], mtcars["mpg"]), s=2)
        [1] "wt" "hp"
    """
    given = {
        "x": x, "y": y, "family": family, "weights": weights, "offset": offset, "alpha": alpha, "nlambda": nlambda,
        "lambda_min_ratio": lambda_min_ratio, "lambda_": lambda_, "standardize": standardize, "intercept": intercept,
        "thresh": thresh, "dfmax": dfmax, "pmax": pmax, "exclude": exclude, "penalty_factor": penalty_factor,
        "lower_limits": lower_limits, "upper_limits": upper_limits, "maxit": maxit, "type_gaussian": type_gaussian,
        "cox_ties": cox_ties, "control": control, "data": data, "subset": subset, "na_action": na_action,
    }  # fmt: skip
    return fit_glmnet(given, caller_of(env))


def fit_glmnet(given: Mapping[str, Any], caller: Caller) -> "GlmnetFit":
    """Check the arguments and fit the path. `given` has every argument of `glmnet`."""
    call = call_text(glmnet, given, caller, given_names())
    control = {} if given["control"] is None else given["control"]
    if not isinstance(control, Mapping) or not control.keys() <= set(_CONTROLS):
        raise RStepError(f"'control' must be a dict of {quoted(_CONTROLS)}")
    given = {"fdev": 1e-5, "devmax": 0.999, "mnlam": 5, **given, **control}
    per_formula = {name: given[name] for name in ("data", "subset", "na_action")}
    columns = read_columns(
        given["x"], given["y"], per_formula, given["weights"], given["offset"], default_names, caller
    )
    count = len(columns.names)

    def per_column(name: str, default: float, low: float, high: float) -> Floats:
        return numbers_argument(
            name, default if given[name] is None else columns.in_order(name, given[name]), count, low, high
        )

    factors = per_column("penalty_factor", 1, 0, np.inf)
    excluded = np.isinf(factors)
    excluded[positions_among("exclude", [] if given["exclude"] is None else given["exclude"], columns.names)] = True
    lambdas, ratio = lambdas_argument("lambda_", given["lambda_"]), given["lambda_min_ratio"]
    most_nonzero = count + 1 if given["dfmax"] is None else whole_number("dfmax", given["dfmax"], 0)
    most_ever = min(2 * most_nonzero + 20, count) if given["pmax"] is None else whole_number("pmax", given["pmax"], 0)
    lower, upper = per_column("lower_limits", -np.inf, -np.inf, 0), per_column("upper_limits", np.inf, 0, np.inf)
    usual = "covariance" if count < 500 else "naive"
    family = family_name(given["family"], GLMNET_FAMILIES)
    efron = one_or_default("cox_ties", given["cox_ties"], ("breslow", "efron"), "breslow") == "efron"
    survival = Survival.of(columns, efron) if family == "cox" else None
    if survival and not flag("intercept", given["intercept"]):
        warn("Cox model has no intercept, so 'intercept' changes nothing", FitWarning)
    settings = PathSettings(
        family=family,
        alpha=number("alpha", given["alpha"], 0, 1),
        factors=_shares(factors, excluded),
        excluded=excluded,
        lower=lower,
        upper=upper,
        lambdas=None if lambdas is None else np.sort(lambdas)[::-1],
        nlambda=truncated("nlambda", given["nlambda"], 1, 100_000),
        min_ratio=None if ratio is None else number("lambda_min_ratio", ratio, 1e-300, 1 - 1e-9),
        tolerance=number("thresh", given["thresh"], 1e-300),
        most_passes=whole_number("maxit", given["maxit"], 1, 1e18),
        most_nonzero=most_nonzero,
        intercept=flag("intercept", given["intercept"]) and columns.intercept and not survival,
        screen=one_or_default("type_gaussian", given["type_gaussian"], ("covariance", "naive"), usual) == "naive",
        most_ever_nonzero=most_ever,
        # A bound of zero can hold the fit still for a while, which must not end the path.
        least_gain=number("fdev", given["fdev"], 0) if lower.all() and upper.all() else 0.0,
        most_explained=number("devmax", given["devmax"], 0, 1),
        fewest_lambdas=whole_number("mnlam", given["mnlam"], 1),
    )
    fit = GlmnetFit(columns, settings, flag("standardize", given["standardize"]), call, survival)
    if survival:
        _warn_of_distant_columns(fit)
    return fit


def _warn_of_distant_columns(fit: "GlmnetFit") -> None:
    """Warn of columns whose coefficient may stop 0.1 deviations short, as their mean is far from 0.

    R does not centre a Cox model's columns, which shortens each one's steps by the square of its distance from 0. The
    iteration stops at steps of about the root of `thresh`.
    """
    means, spreads = fit.data.centres_and_spreads()
    is_distant = means**2 * fit.settings.tolerance**0.5 > 0.1 * spreads**2
    varying = (j for j in np.flatnonzero(is_distant & ~fit.settings.excluded) if np.ptp(fit.data.x[:, j]))
    if names := [fit.columns.names[j] for j in varying]:
        warn(
            f"As in R, the fit may stop far short of the coefficient of {quoted(names)}, whose mean is large for its "
            "spread: subtract the mean, which does not change a Cox model",
            FitWarning,
        )


def _shares(factors: Floats, excluded: np.ndarray) -> Floats:
    """Return the penalty factors, scaled to a mean of one."""
    factors = np.where(excluded, 1, factors)
    return factors * len(factors) / (factors.sum() or 1)


class GlmnetFit(PenalisedFit):
    """The result of `glmnet`, like an object of glmnet's class `glmnet`.

    It has `a0`, `beta`, `lambda_`, `df`, `dev_ratio`, `nulldev`, `npasses` and `nobs`.

    Examples:
        >>> R.print(glmnet("mpg ~ .", mtcars, lambda_=[4, 2, 1]).df)
        [1] 2 3 3
    """

    def _blocks(self) -> list[Block]:
        digits, path = summary_digits(), self.path
        columns = {
            "Df": self.df.to_numpy(),
            "%Dev": [round_decimals(100 * share, 2) for share in path.explained],
            "Lambda": [round_significant(value, digits) for value in path.lambdas],
        }
        rows = [str(row) for row in self.df.index]
        return [f"\nCall:  {self.call} \n", *rounded_table(rows, columns, digits + 1, zapped=["%Dev", "Lambda"])]

    def step_names(self) -> list[str]:
        return [f"s{step}" for step in range(len(self.path.lambdas))]

    @property
    def a0(self) -> pd.Series | None:
        return None if self.family == "cox" else NamedVector(self.path.intercepts, self.step_names(), copy=True)

    @property
    def beta(self) -> pd.DataFrame:
        return SparseMatrix(self.path.beta, self.columns.names, self.step_names(), copy=True)

    @property
    def deviance(self) -> pd.Series:
        return self.by_lambda((1 - self.path.explained) * self.nulldev)

    @property
    def npasses(self) -> int:
        return self.path.passes

    @entry_point
    def predict(
        self,
        newx: Any = None,
        s: Any = None,
        type: str = "link",
        exact: bool = False,
        newoffset: Any = None,
        **original: Any,
    ) -> pd.DataFrame | NamedList:
        """Predict at the lambdas `s`, by default the whole path. A dict for `s` names the columns.

        newx: a matrix or frame like `x`, or after a formula, a frame of its variables.
        type: "link", "response", "class", "coefficients", or "nonzero" for the columns' numbers from 1. A Cox model's
            response is the relative risk.
        exact: fit at `s` itself, where the default interpolates between the lambdas of the path.
        x, y, weights, offset, penalty_factor, lower_limits, upper_limits: R needs these again for `exact`. The fit
            has kept them, so they may be left out, and if given they must be the same.
        """
        for name, value in original.items():
            if not self._was_given(name, value):
                raise RStepError(f"'{name}' is not what the fit was given: leave it out, or call glmnet again with it")
        kind = one_of("type", type, ("link", "response", "coefficients", "nonzero", "class"))
        path, lambdas = self.path, lambdas_argument("s", list(s.values()) if isinstance(s, Mapping) else s)
        names = self.step_names() if lambdas is None else [f"s={text}" for text in format_numbers(lambdas)]
        names = list(s) if isinstance(s, Mapping) else names
        if self.family == "cox" and lambdas is not None:  # R only numbers them.
            names = [str(place + 1) for place in range(len(lambdas))]
        if flag("exact", exact) and lambdas is not None and not np.isin(lambdas, path.lambdas).all():
            path = self.warned_of(self.follow(replace(self.settings, lambdas=np.union1d(lambdas, path.lambdas)[::-1])))
        intercepts, beta = path.at(lambdas)
        if kind == "coefficients":
            return SparseMatrix(*self._with_intercept(intercepts, beta), names)
        if kind == "nonzero":
            found = (np.flatnonzero(column) + 1 for column in beta.T)
            return NamedList({name: rows if rows.size else None for name, rows in zip(names, found, strict=True)})
        values, index = self.predictions(path, newx, "newx", newoffset, lambdas, kind)
        is_matrix = isinstance(newx, np.ndarray) or (isinstance(newx, pd.DataFrame) and kind_of(newx) == "matrix")
        if is_matrix and kind != "class" and is_automatic(index):  # It has no row names to hand on.
            return PlainMatrix(values, index, names)
        return (RowTextMatrix if kind == "class" else RowMatrix)(values, index, names)

    def _with_intercept(self, intercepts: Floats, beta: Floats) -> tuple[Floats, list[str]]:
        """Return all the coefficients and their names."""
        if self.family == "cox":
            return beta.copy(), self.columns.names
        return np.vstack([intercepts, beta]), [INTERCEPT, *self.columns.names]

    def coef(self, s: Any = None, exact: bool = False, **original: Any) -> pd.DataFrame:
        return self.predict(s=s, type="coefficients", exact=exact, **original)

    def tidy(self, return_zeros: bool = False) -> pd.DataFrame:
        """Return a row for each coefficient at each lambda, unless it is zero. See the function `tidy`."""
        path = self.path
        estimates, terms = self._with_intercept(path.intercepts, path.beta)
        rows, steps = np.nonzero((estimates != 0) | flag("return_zeros", return_zeros))
        columns = {"term": np.array(terms)[rows], "step": steps + 1.0, "estimate": estimates[rows, steps]}
        return pd.DataFrame(columns | {"lambda": path.lambdas[steps], "dev.ratio": path.explained[steps]})

    def summary(self) -> pd.DataFrame:
        """List the parts of R's object, which is all that R's `summary` does here."""
        count = len(self.lambda_)
        parts = {"a0": plain_part(0, "NULL") if self.a0 is None else plain_part(count)}
        parts |= {"beta": (self.path.beta.size, "dgCMatrix", "S4"), "df": plain_part(count), "dim": plain_part(2)}
        parts |= {"lambda": plain_part(count), "dev.ratio": plain_part(count)}
        parts |= dict.fromkeys(("nulldev", "npasses", "jerr"), plain_part(1)) | {"offset": plain_part(1, "logical")}
        if self.classnames:
            parts["classnames"] = plain_part(2, "character")
        return parts_summary(parts | {"call": call_part(self.call), "nobs": plain_part(1)})

    def _was_given(self, name: str, value: Any) -> bool:
        columns, settings = self.columns, self.settings
        by_row = {"weights": columns.weights, "offset": columns.offset}
        by_column = {"penalty_factor": settings.factors, "lower_limits": settings.lower, "upper_limits": settings.upper}
        if name not in ("x", "y", *by_row, *by_column):
            raise RStepError(f"unused argument {quoted([name])}: help(fit.predict) lists the arguments")
        if value is None:
            return True
        if name == "x":
            return np.array_equal(columns.new_rows(value, "x")[0], columns.x)
        if name == "y":
            return np.array_equal(as_text(to_vector(value, "y")).values, as_text(columns.response).values)
        if name in by_row:
            return np.array_equal(numbers_argument(name, value, low=-np.inf), by_row[name])  # type: ignore[arg-type]
        values = numbers_argument(name, columns.in_order(name, value), len(columns.names), -np.inf)
        if name == "penalty_factor":
            values = _shares(values, settings.excluded)
        return np.array_equal(values, by_column[name])
