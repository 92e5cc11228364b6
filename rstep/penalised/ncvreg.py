"""`ncvreg` and `cv.ncvreg` of R's ncvreg package: the SCAD and MCP penalties."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, whole_number
from rstep.by_columns.input import read_columns
from rstep.design.caller import Env, caller_of
from rstep.design.folds import fold_numbers, splits
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.request import call_text
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import foreseen
from rstep.numerics.random import sample
from rstep.penalised.fit import (
    USUAL_PATHS,
    CrossValidated,
    PenalisedFit,
    default_names,
    family_name,
    in_parallel,
    lambdas_argument,
    log_lambda_axis,
    numbers_argument,
)
from rstep.penalised.penalties import Path, PathSettings, row_losses
from rstep.penalised.plot import error_curve
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector, RowMatrix, RowVector, Table
from rstep.printing.values import value_blocks


@entry_point
def ncvreg(
    X: Any,
    y: Any = None,
    family: Any = "gaussian",
    penalty: str = "MCP",
    gamma: float | None = None,
    alpha: float = 1,
    lambda_min: float | None = None,
    nlambda: int = 100,
    lambda_: Any = None,
    eps: float = 1e-4,
    max_iter: int = 10_000,
    *,
    dfmax: int | None = None,
    penalty_factor: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    env: Env = None,
) -> "NcvregFit":
    """Fit a path of models with a concave penalty (Breheny and Huang 2011), as R's `ncvreg` does.

    Args:
        X: A numeric matrix, or a formula.
        y: As in `glmnet`.
        family: As in `glmnet`.
        penalty: "MCP", "SCAD" or "lasso".
        gamma: The concavity. The default is 3 for MCP and 3.7 for SCAD.
        alpha: The share of `penalty` in the whole penalty. The rest is a ridge.
        lambda_min: The smallest lambda, as a share of the largest.
        nlambda: As in `glmnet`.
        lambda_: As in `glmnet`.
        eps: The convergence threshold.
        max_iter: The most passes over the whole path.
        dfmax: As in `glmnet`.
        penalty_factor: Each column's multiplier of lambda.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        env: As in `lm`.

    Returns:
        An `NcvregFit`.

    Examples:
        >>> selected(ncvreg("mpg ~ wt + hp + disp", mtcars), s=1)
        [1] "wt" "hp"
    """
    given = {
        "X": X, "y": y, "family": family, "penalty": penalty, "gamma": gamma, "alpha": alpha, "lambda_min": lambda_min,
        "nlambda": nlambda, "lambda_": lambda_, "eps": eps, "max_iter": max_iter, "dfmax": dfmax,
        "penalty_factor": penalty_factor, "data": data, "subset": subset, "na_action": na_action,
    }  # fmt: skip
    call = call_text(ncvreg, given, caller := caller_of(env))
    columns = read_columns(
        X, y, {"data": data, "subset": subset, "na_action": na_action}, None, None, default_names, caller
    )
    if columns.offset is not None or not columns.intercept or columns.counts() is not None:
        raise RStepError("ncvreg needs an intercept and one response, and takes no offset: glmnet is more general")
    count, penalty = len(columns.names), one_of("penalty", penalty, ("MCP", "SCAD", "lasso"))
    gamma = (3.7 if penalty == "SCAD" else 3.0) if gamma is None else number("gamma", gamma)
    if gamma <= (least := 2 if penalty == "SCAD" else 1):
        raise RStepError(f"gamma must be greater than {least} for the {penalty} penalty")
    lambdas = lambdas_argument("lambda_", lambda_)
    factors = 1 if penalty_factor is None else columns.in_order("penalty_factor", penalty_factor)
    settings = PathSettings(
        family=family_name(family),
        alpha=number("alpha", alpha, 1e-3, 1),
        factors=numbers_argument("penalty_factor", factors, count, 0, 1e100),
        excluded=np.zeros(count, dtype=bool),
        lower=np.full(count, -np.inf),
        upper=np.full(count, np.inf),
        lambdas=None if lambdas is None else np.sort(lambdas)[::-1],
        nlambda=whole_number("nlambda", nlambda, 2, 100_000),
        min_ratio=None if lambda_min is None else number("lambda_min", lambda_min, 1e-300, 1 - 1e-9),
        tolerance=number("eps", eps, 1e-150),
        most_passes=whole_number("max_iter", max_iter, 1, 1e18),
        most_nonzero=count + 1 if dfmax is None else whole_number("dfmax", dfmax, 0),
        penalty=penalty,
        gamma=gamma,
        concave_schedule=True,
    )
    return NcvregFit(columns, settings, True, call)


class NcvregFit(PenalisedFit):
    """The result of `ncvreg`, like an object of ncvreg's class `ncvreg`.

    It has `beta` (with the intercept), `lambda_`, `df`, `dev_ratio`, `penalty` and `gamma`.

    Examples:
        >>> ncvreg("mpg ~ wt + hp", mtcars, penalty="SCAD").gamma
        3.7
    """

    def _blocks(self) -> list[Block]:
        table = Table({"Df": self.df, "%Dev": (100 * self.dev_ratio).round(2), "Lambda": self.lambda_})
        return [f"\nCall:  {self.call} \n", *value_blocks(table)]

    @property
    def penalty(self) -> str:
        return self.settings.penalty

    @property
    def gamma(self) -> float:
        return self.settings.gamma

    @property
    def beta(self) -> pd.DataFrame:
        return Matrix(self._coefficients(self.path.lambdas))

    def _coefficients(self, lambdas: Floats) -> pd.DataFrame:
        labels = [f"{value:.4f}" if lambdas.min() >= 1e-3 else f"{value:.4g}" for value in lambdas]
        return pd.DataFrame(np.vstack(self.path.at(lambdas)), [INTERCEPT, *self.columns.names], labels)

    def _lambdas(self, lambda_: Any, which: Any) -> Floats:
        path = self.path.lambdas
        if lambda_ is None:
            return (
                path if which is None else path[[whole_number("which", i, 1, len(path)) - 1 for i in np.ravel(which)]]
            )
        if which is not None:
            raise RStepError("give 'lambda_' or 'which', not both")
        return numbers_argument("lambda_", lambda_, low=path[-1], high=path[0])

    @entry_point
    def predict(self, X: Any = None, type: str = "link", lambda_: Any = None, which: Any = None) -> Any:
        """Predict at `lambda_`, or at the lambdas numbered `which`; by default all. One lambda gives a Series.

        type: "link", "response", "class", "coefficients", or "nvars" for the number of nonzero ones.
        """
        kind = one_of("type", type, ("link", "response", "class", "coefficients", "nvars"))
        lambdas = self._lambdas(lambda_, which)
        table = self._coefficients(lambdas)
        if kind == "nvars":
            return NamedVector((table.iloc[1:] != 0).sum())
        if kind == "coefficients":
            return NamedVector(table.iloc[:, 0].rename(None)) if len(lambdas) == 1 else Matrix(table)
        values, index = self.predictions(self.path, X, "X", None, lambdas, kind)
        return RowVector(values[:, 0], index) if len(lambdas) == 1 else RowMatrix(values, index, table.columns)

    def coef(self, lambda_: Any = None, which: Any = None) -> pd.Series | pd.DataFrame:
        return self.predict(type="coefficients", lambda_=lambda_, which=which)


@entry_point
def cv_ncvreg(
    X: Any,
    y: Any = None,
    *,
    nfolds: int = 10,
    fold: Any = None,
    returnY: bool = False,
    env: Env = None,
    **arguments: Any,
) -> "NcvregCV":
    """Cross-validate `ncvreg`, as ncvreg's `cv.ncvreg` does.

    Every fold is fitted on the lambdas of the whole fit.

    Args:
        X: As in `ncvreg`.
        y: As in `ncvreg`.
        nfolds: The number of random folds. They are balanced for a binomial response.
        fold: Each row's fold, from 1, in place of random folds.
        returnY: Whether to keep the held-out linear predictors as `Y`.
        env: As in `lm`.
        **arguments: The other arguments of `ncvreg`.

    Returns:
        An `NcvregCV`.

    Examples:
        >>> selected(cv_ncvreg("mpg ~ wt + hp + disp", mtcars, fold=[1, 2, 3, 4] * 8))
        [1] "wt" "hp"
    """
    with foreseen(USUAL_PATHS):
        fit = ncvreg(X, y, env=env, **arguments)
    fold = (
        _balanced_folds(fit, nfolds)
        if fold is None
        else fold_numbers(fit.columns.index, nfolds, fold, ("nfolds", "fold"))
    )
    settings, held_out = replace(fit.settings, lambdas=fit.path.lambdas), [rows for _, rows in splits(fold)]
    paths: list[Path] = in_parallel(lambda rows: fit.follow(settings, rows), held_out)
    reached = min(len(fit.warned_of(path).lambdas) for path in paths)
    eta = np.empty((fit.nobs, reached))
    for rows, path in zip(held_out, paths, strict=True):
        eta[rows] = path.linear_predictors(fit.data.x[rows], None, None)[:, :reached]
    result = NcvregCV(fit, fold, row_losses(fit.family, "deviance", fit.data.y, eta))
    result.Y = RowMatrix(eta, fit.columns.index) if flag("returnY", returnY) else None
    return result


def _balanced_folds(fit: NcvregFit, nfolds: int) -> Positions:
    """Draw random folds of equal size, which share out each class of a binomial response evenly."""
    count = whole_number("nfolds", nfolds, 2, fit.nobs)
    dealt, fold, done = np.arange(fit.nobs) % count + 1, np.empty(fit.nobs, dtype=np.intp), 0
    for rows in (fit.data.y == 1, fit.data.y == 0) if fit.family == "binomial" else (np.ones(fit.nobs, dtype=bool),):
        fold[rows] = sample(dealt[done : done + rows.sum()])
        done += rows.sum()
    return fold


class NcvregCV(CrossValidated, Reportable):
    """The result of `cv_ncvreg`, like an object of ncvreg's class `cv.ncvreg`.

    It has `cve`, `cvse`, `lambda_`, `lambda_min` with its number `min`, `fold` and `fit`.

    Examples:
        >>> R.print(cv_ncvreg("mpg ~ wt + hp + drat", mtcars, fold=[1, 2, 3, 4] * 8).lambda_min, digits=3)
        [1] 0.68
    """

    Y: pd.DataFrame | None = None

    def __init__(self, fit: NcvregFit, fold: Positions, losses: Floats) -> None:
        self.fit = self.whole_fit = fit
        self.fold, self.lambda_ = fold, fit.by_lambda(fit.path.lambdas[: losses.shape[1]])
        self.cve = fit.by_lambda(losses.mean(axis=0))
        self.cvse = fit.by_lambda(losses.std(axis=0, ddof=1) / np.sqrt(len(losses)))
        self.min = int(self.cve.idxmin())
        self.lambda_min = float(self.lambda_[self.min])

    def _blocks(self) -> list[Block]:
        parts = {"Lambda": self.lambda_, "Error": self.cve, "SE": self.cvse, "Nonzero": self.fit.df}
        table = Table({name: [values[self.min]] for name, values in parts.items()}, ["min"])
        heading = f"\n{self.fit.penalty}-penalized {self.fit.family} regression, {self.fold.max()} folds\n"
        return [heading, *value_blocks(table)]

    def chosen_lambda(self, s: Any) -> Any:
        if isinstance(s, str):
            one_of("s", s.replace("_", "."), ["lambda.min"])
        return self.lambda_min if s is None or isinstance(s, str) else s

    def predict(self, X: Any = None, type: str = "link", lambda_: Any = None, which: Any = None) -> Any:
        """Predict as an `ncvreg` fit does, by default at `lambda_min`."""
        return self.fit.predict(X, type, lambda_, self.min if lambda_ is None and which is None else which)

    def plot(self, sign_lambda: int = -1, *, ax: Any = None) -> Any:
        """Plot the error with its standard error against log lambda."""
        x, name = log_lambda_axis(self.lambda_.to_numpy(), sign_lambda)
        curves = self.cve.to_numpy(), self.cvse.to_numpy(), self.fit.df.to_numpy()[: len(x)]
        return error_curve(x, *curves, {"lambda.min": self.min - 1}, (name, "Cross-validation error"), ax)

    def coef(self, lambda_: Any = None, which: Any = None) -> pd.Series | pd.DataFrame:
        return self.predict(type="coefficients", lambda_=lambda_, which=which)
