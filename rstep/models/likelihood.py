"""Log-likelihoods and information criteria."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self, overload

import numpy as np
import pandas as pd

from rstep.arguments import flag, number
from rstep.design.caller import caller_of
from rstep.errors import FitWarning, warn
from rstep.models.dispatch import adopted, part
from rstep.models.matrix_fitter import warn_of_zero_weights
from rstep.models.searchable import searchable
from rstep.number_format import format_number
from rstep.numerics.arrays import Floats
from rstep.printing.results import Table
from rstep.printing.values import vector_text

REML_DIFFERS = "a REML likelihood can be compared only with one for the same fixed terms: "


class LogLikelihood(float):
    """The result of `logLik`. It is a float with R's attributes `df` and `nobs`.

    Examples:
        >>> logLik(lm("mpg ~ wt", mtcars)).df
        3
    """

    df: int
    nobs: int

    def __new__(cls, value: float, df: int = 0, nobs: int = 0) -> Self:
        self = super().__new__(cls, value)
        self.df, self.nobs = df, nobs
        return self

    def holding(self, value: float) -> Self:
        """Return another value with the same `df` and `nobs`."""
        return type(self)(value, self.df, self.nobs)

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self)} (df={self.df})"


class ExtractedAIC(NamedTuple):
    """The result of `extractAIC`, which prints as R's vector."""

    edf: float
    AIC: float

    def __repr__(self) -> str:
        return vector_text(list(self))


def logLik(object: Any, REML: bool | None = None) -> LogLikelihood:
    """Compute the log-likelihood, as R's `logLik` does.

    Args:
        object: A fitted model.
        REML: Whether to give the restricted log-likelihood of a linear model. By default only a mixed model that
            was fitted by REML does.

    Returns:
        A `LogLikelihood`. Its `df` counts the coefficients, and the dispersion where that is estimated.

    Examples:
        >>> logLik(lm("mpg ~ wt", mtcars))
        'log Lik.' -80.01471 (df=3)
    """
    method = part(object, "logLik")
    if REML is None or flag("REML", REML) == getattr(adopted(object), "is_REML", False):
        return method()
    return method(REML=bool(REML))


def warn_of_unlike_likelihoods(objects: Sequence[Any], as_fitted: bool = True) -> None:
    """Warn if these likelihoods have no common scale. `as_fitted` is false where the user has chosen ML or REML."""
    models = list(map(adopted, objects))
    if as_fitted and len({getattr(model, "restricted_to", None) for model in models}) > 1:
        warn(REML_DIFFERS + "use anova, or fit each model with REML=False", FitWarning)
    if len({getattr(model, "omits_saturated", False) for model in models}) > 1:
        warn("with nAGQ above 1 a log-likelihood lacks a constant: fit all with nAGQ=1 to compare them", FitWarning)


def _criterion(name: str, objects: tuple[Any, ...], penalty: Callable[[int], float]) -> float | pd.DataFrame:
    likelihoods = [o if isinstance(o, LogLikelihood) else part(o, "logLik", name)() for o in objects]
    values = [-2 * value + penalty(value.nobs) * value.df for value in likelihoods]
    if len(objects) == 1:
        return values[0]
    if len({value.nobs for value in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations", FitWarning)
    warn_of_unlike_likelihoods(objects)
    caller = caller_of(None)
    rows = [caller.name_of(o) or f"Model {i + 1}" for i, o in enumerate(objects)]
    return Table({"df": [value.df for value in likelihoods], name: values}, rows)


@overload
def AIC(object: Any, *, k: float = 2) -> float: ...
@overload
def AIC(object: Any, other: Any, /, *others: Any, k: float = 2) -> pd.DataFrame: ...
def AIC(object: Any, *others: Any, k: float = 2) -> float | pd.DataFrame:
    """Compute Akaike's information criterion, as R's `AIC` does.

    Args:
        object: A fitted model.
        *others: More models to compare with it.
        k: The penalty per parameter.

    Returns:
        Minus twice the log-likelihood plus `k` per parameter. Several models give a table.

    Examples:
        >>> R.print(AIC(lm("mpg ~ wt", mtcars)))
        [1] 166.0294
    """
    k = number("k", k)
    return _criterion("AIC", (object, *others), lambda count: k)


@overload
def BIC(object: Any) -> float: ...
@overload
def BIC(object: Any, other: Any, /, *others: Any) -> pd.DataFrame: ...
def BIC(object: Any, *others: Any) -> float | pd.DataFrame:
    """Compute the Bayesian information criterion, as R's `BIC` does.

    Args:
        object: A fitted model.
        *others: More models to compare with it.

    Returns:
        The value of `AIC` with the logarithm of the number of observations for `k`. Several models give a table.

    Examples:
        >>> R.print(BIC(lm("mpg ~ wt", mtcars)))
        [1] 170.4266
    """
    for model in map(adopted, (object, *others)):
        if getattr(model, "r_counts_zero_weights", False):
            warn_of_zero_weights(model.frame, model.nobs)
    return _criterion("BIC", (object, *others), math.log)


def extractAIC(fit: Any, scale: float = 0, k: float = 2) -> ExtractedAIC:
    """Compute the criterion that `step` uses, as R's `extractAIC` does.

    For a linear model it is n log(RSS/n) + k edf, which differs from `AIC` by a constant.

    Args:
        fit: A fitted model.
        scale: A known error variance, which makes the criterion of a linear model Mallows' Cp.
        k: The penalty per coefficient.

    Returns:
        The number of coefficients (edf), and the criterion.

    Examples:
        >>> extractAIC(lm("mpg ~ wt", mtcars))
        [1]  2.00000 73.21736
    """
    model, scale = searchable(fit, "extractAIC"), number("scale", scale, 0)
    fitter = model.fitter()
    score = fitter.begin(model.model_terms)
    criterion = fitter.criterion(score, scale, number("k", k))
    if scale and fitter.criterion_name(scale) == "AIC":
        warn("as in R, 'scale' does not enter the extractAIC of a glm", FitWarning)
    return ExtractedAIC(float(score.rank), criterion)


@np.errstate(all="ignore")
def corrected_aic(misfit: Floats, parameters: Floats, nobs: Any, k: float = 2) -> Floats:
    """Return the AICc of Hurvich and Tsai (1989), which is infinite with too few observations.

    `misfit` is minus twice the log-likelihood.
    """
    spare = nobs - parameters - 1
    return np.where(spare <= 0, np.inf, misfit + k * parameters * nobs / spare)
