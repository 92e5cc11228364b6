"""R's generic functions for fitted models. Each calls the class's method, or refuses by name."""

from typing import Any, Protocol, TypeAlias, TypeVar, overload

import pandas as pd

from rstep.base.summaries import data_summary, is_data
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.dispatch import adopted, part
from rstep.models.wald import wald_intervals

_Result = TypeVar("_Result", covariant=True)
PerRow: TypeAlias = pd.Series | pd.DataFrame  # A frame where a row has several values


class _HasSummary(Protocol[_Result]):
    def summary(self, *arguments: Any, **keywords: Any) -> _Result: ...


class _HasPredict(Protocol[_Result]):
    def predict(self, *arguments: Any, **keywords: Any) -> _Result: ...


class _HasPlot(Protocol[_Result]):
    def plot(self, *arguments: Any, **keywords: Any) -> _Result: ...


class _HasCoef(Protocol[_Result]):
    def coef(self, *arguments: Any, **keywords: Any) -> _Result: ...


class _HasVcov(Protocol[_Result]):
    def vcov(self, *arguments: Any, **keywords: Any) -> _Result: ...


@overload
def summary(object: _HasSummary[_Result], *arguments: Any, **keywords: Any) -> _Result: ...
@overload
def summary(object: Any, *arguments: Any, **keywords: Any) -> Any: ...
def summary(object: Any, *arguments: Any, **keywords: Any) -> Any:
    """R's summary of a fit, or of a frame, matrix, vector or factor.

    A fit takes `correlation=True`, and a glm a known `dispersion`. Data take `maxsum` and `digits`.
    """
    if is_data(object):
        return data_summary(object, *arguments, **keywords)
    return part(object, "summary")(*arguments, **keywords)


def predict(object: _HasPredict[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Predictions for `newdata`, or for the fitted rows. `help(fit.predict)` lists the arguments."""
    return part(object, "predict")(*arguments, **keywords)


def plot(x: _HasPlot[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Draw a result with matplotlib, on `ax=` if given, and return the Axes. `help(x.plot)` lists the arguments."""
    return part(x, "plot")(*arguments, **keywords)


def coef(object: _HasCoef[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """The coefficients, with NA for aliased ones unless `complete=False`. Of a summary, its table."""
    return part(object, "coef")(*arguments, **keywords)


def vcov(object: _HasVcov[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """The covariance matrix of the coefficients. It takes `complete`, and for a glm a known `dispersion`."""
    return part(object, "vcov")(*arguments, **keywords)


@entry_point
def confint(
    object: Any,
    parm: Any = None,
    level: float = 0.95,
    trace: bool = False,
    test: str = "LRT",
    *,
    full: bool | None = None,
) -> PerRow:
    """Confidence intervals: from the t distribution for a linear model, and by profile likelihood for a glm.

    parm: the coefficients, by name or by number from 1. For one coefficient of a glm the result is a Series, as in R.
    test: for a glm, the statistic to profile, "LRT" or "Rao".
    trace: for a glm, name each coefficient as it is profiled.
    full: for the result of `model_avg`, whether to take the full average.
    """
    if full is None:
        return part(object, "confint")(parm, level, trace, test)
    return part(object, "confint")(parm, level, trace, test, full=full)


@entry_point
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals, from the normal distribution. `parm` picks coefficients by name, or by number from 1."""
    part(object := adopted(object), "confint", "confint_default")
    if (estimates := coef(object)).ndim > 1:
        raise RStepError("confint_default needs a vector of coefficients, and this model has a matrix: use confint")
    return wald_intervals(estimates, vcov(object), parm, level)


def fitted(object: Any) -> PerRow:
    """The fitted means."""
    return part(object, "fitted")()


def residuals(object: Any, type: str | None = None) -> PerRow:
    """Residuals of `type` "deviance" (a glm's default), "pearson", "working", "response" or "partial"."""
    return part(object, "residuals_of_type", "residuals")(type)


def weights(object: Any, type: str = "prior") -> pd.Series | None:
    """The prior weights, or for a glm with `type="working"` those of its last iteration."""
    return part(object, "weights_of_type", "weights")(type)


def deviance(object: Any) -> float:
    """The deviance, which for a linear model is the residual sum of squares: one for each response."""
    return part(object, "deviance")


def df_residual(object: Any) -> int:
    """The residual degrees of freedom."""
    return part(object, "df_residual")


def nobs(object: Any) -> int:
    """The number of rows in use that have a positive weight."""
    return part(object, "nobs")


def sigma(object: Any) -> float:
    """The square root of the deviance per residual degree of freedom."""
    return part(object, "residual_scale", "sigma")()


coefficients, resid, fitted_values = coef, residuals, fitted  # R's other names
