"""Log-likelihoods and information criteria."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from rstep.arguments import flag, number
from rstep.design.caller import caller_of
from rstep.errors import FitWarning, RStepError, warn
from rstep.models.fitter import warn_of_zero_weights
from rstep.models.lm.model import LinearModel
from rstep.models.model import adopted, fitted_model
from rstep.number_format import format_number
from rstep.printing.results import Table
from rstep.printing.values import vector_text


class LogLikelihood(float):
    """A float with R's attributes `df` and `nobs`."""

    df: int
    nobs: int

    def __new__(cls, value: float, df: int = 0, nobs: int = 0) -> Self:
        self = super().__new__(cls, value)
        self.df, self.nobs = df, nobs
        return self

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self)} (df={self.df})"


class ExtractedAIC(NamedTuple):
    edf: float
    AIC: float

    def __repr__(self) -> str:
        return vector_text(list(self))


def logLik(object: Any, REML: bool = False) -> LogLikelihood:
    """The log-likelihood. Its `df` counts the coefficients, and the dispersion where that is estimated."""
    model = fitted_model(object, "logLik")
    if not flag("REML", REML):
        return LogLikelihood(*model.log_likelihood(), model.nobs)
    if not isinstance(model, LinearModel):
        raise RStepError("REML=True is for a linear model only")
    return LogLikelihood(*model.log_likelihood(restricted=True), model.df_residual)


def _criterion(name: str, objects: tuple[Any, ...], penalty: Callable[[int], float]) -> Any:
    likelihoods = [o if isinstance(o, LogLikelihood) else logLik(fitted_model(o, name)) for o in objects]
    values = [-2 * value + penalty(value.nobs) * value.df for value in likelihoods]
    if len(objects) == 1:
        return values[0]
    if len({value.nobs for value in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations", FitWarning)
    caller = caller_of(None)
    rows = [caller.name_of(o) or f"Model {i + 1}" for i, o in enumerate(objects)]
    return Table({"df": [value.df for value in likelihoods], name: values}, rows)


def AIC(object: Any, *others: Any, k: float = 2) -> Any:
    """Minus twice the log-likelihood plus `k` per parameter. For several models, a table."""
    k = number("k", k)
    return _criterion("AIC", (object, *others), lambda count: k)


def BIC(object: Any, *others: Any) -> Any:
    """`AIC` with the logarithm of the number of observations for `k`."""
    for model in map(adopted, (object, *others)):
        if not isinstance(model, LogLikelihood | LinearModel):
            warn_of_zero_weights(fitted_model(model, "BIC").frame, model.nobs)
    return _criterion("BIC", (object, *others), math.log)


def extractAIC(fit: Any, scale: float = 0, k: float = 2) -> ExtractedAIC:
    """The number of coefficients, and the criterion that `step` uses.

    For a linear model that is n log(RSS/n) + k edf, or Mallows' Cp with a known error variance `scale`.
    """
    model, scale = fitted_model(fit, "extractAIC"), number("scale", scale, 0)
    if scale and not isinstance(model, LinearModel):
        warn("as in R, 'scale' does not enter the extractAIC of a glm", FitWarning)
    fitter = model.fitter()
    warn_of_zero_weights(model.frame, model.nobs)
    return ExtractedAIC(float(model.rank), fitter.criterion(fitter.score(model.model_terms), scale, number("k", k)))
