"""R's generic functions for fitted models. Each calls the class's method, or refuses by name."""

import inspect
from typing import Any, Protocol, TypeAlias, TypeVar, overload

import pandas as pd

from rstep.base.stats.summaries import data_summary, is_data
from rstep.entry_point import entry_point
from rstep.errors import RStepError, UnsupportedError
from rstep.models.dispatch import adopted, part, passed_on
from rstep.models.intervals import wald_intervals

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
    """Summarise a result or data, as R's `summary` does.

    Args:
        object: A fitted model, the result of a search, or a frame, matrix, vector or factor.
        *arguments: The arguments of the object's `summary` method.
        **keywords: The same by name. A fit takes `correlation=True`, and a glm takes a known `dispersion`. Data take
            `maxsum` and `digits`.

    Returns:
        An object that prints as R's summary, and holds its parts.

    Examples:
        >>> summary(mtcars["mpg"])
           Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
          10.40   15.43   19.20   20.09   22.80   33.90
    """
    if is_data(object):
        return data_summary(object, *arguments, **keywords)
    return part(object, "summary")(*arguments, **keywords)


def predict(object: _HasPredict[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Predict from a fitted model, as R's `predict` does.

    Args:
        object: A fitted model.
        *arguments: The arguments of its `predict` method, which `help(object.predict)` lists. The first is the new
            data. Without it, the predictions are for the fitted rows.
        **keywords: The same by name, such as `type`, `interval` or `se_fit`.

    Returns:
        A prediction for each row, with intervals or standard errors if you ask for them.

    Examples:
        >>> predict(lm("mpg ~ wt", mtcars), pd.DataFrame({"wt": [3]}), interval="confidence")
               fit      lwr      upr
        1 21.25171 20.12444 22.37899
    """
    return part(object, "predict")(*arguments, **keywords)


def plot(x: _HasPlot[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Draw a result with matplotlib, as R's `plot` does.

    Args:
        x: A fitted model, or the result of a search or a cross-validation.
        *arguments: The arguments of its `plot` method, which `help(x.plot)` lists.
        **keywords: The same by name. `ax` is the Axes to draw on.

    Returns:
        The Axes, or an array of them where there are several panels, as a fitted model has by default.

    Examples:
        >>> plot(lm("mpg ~ wt", mtcars), which=1).get_xlabel().splitlines()[0]
        'Fitted values'
    """
    return part(x, "plot")(*arguments, **keywords)


def coef(object: _HasCoef[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Get the coefficients, as R's `coef` and `coefficients` do.

    Args:
        object: A fitted model, its summary, or the result of a search.
        *arguments: The arguments of the object's `coef` method, such as a model's number for `regsubsets`.
        **keywords: The same by name, such as `complete=False` to leave out aliased coefficients, or `s` for `glmnet`.

    Returns:
        The coefficients by name, with NA for aliased ones. A summary gives its table.

    Examples:
        >>> coef(lm("mpg ~ wt", mtcars))
        (Intercept)          wt
          37.285126   -5.344472
    """
    return part(object, "coef")(*arguments, **keywords)


def vcov(object: _HasVcov[_Result], *arguments: Any, **keywords: Any) -> _Result:
    """Get the covariance matrix of the coefficients, as R's `vcov` does.

    Args:
        object: A fitted model.
        *arguments: The arguments of the object's `vcov` method.
        **keywords: The same by name, such as `complete`, or a known `dispersion` for a glm.

    Returns:
        A DataFrame with a row and a column for each coefficient.

    Examples:
        >>> vcov(lm("mpg ~ wt", mtcars))
                    (Intercept)        wt
        (Intercept)    3.525484 -1.005693
        wt            -1.005693  0.312594
    """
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
    **keywords: Any,
) -> PerRow:
    """Compute confidence intervals for coefficients, as R's `confint` does.

    They come from the t distribution for a linear model, and from the profile likelihood for a glm.

    Args:
        object: A fitted model.
        parm: The coefficients, by name or by number from 1. The default is all.
        level: The confidence level.
        trace: Whether a glm names each coefficient as it is profiled.
        test: For a glm, the statistic to profile, "LRT" or "Rao".
        full: For the result of `model_avg`, whether to take the full average.
        **keywords: Those that a class adds. A mixed model takes `method="Wald"`, `quiet` and `signames`.

    Returns:
        A DataFrame of the lower and upper limits. One coefficient of a glm gives a Series, as in R.

    Examples:
        >>> confint(lm("mpg ~ wt", mtcars))
                        2.5 %    97.5 %
        (Intercept) 33.450500 41.119753
        wt          -6.486308 -4.202635
    """
    intervals = part(object, "confint")
    passed_on(confint, intervals, keywords)
    if full is None:
        return intervals(parm, level, trace, test, **keywords)
    if "full" not in inspect.signature(intervals).parameters:
        raise RStepError("'full' is for the result of model_avg: leave it out for a single model")
    return intervals(parm, level, trace, test, full=full)


@entry_point
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Compute Wald intervals from the normal distribution, as R's `confint.default` does.

    Args:
        object: A fitted model.
        parm: As in `confint`.
        level: As in `confint`.

    Returns:
        A DataFrame of the lower and upper limits.

    Examples:
        >>> confint_default(glm("am ~ wt", binomial, mtcars), "wt")
               2.5 %    97.5 %
        wt -6.839293 -1.208647
    """
    part(object := adopted(object), "confint", "confint_default")
    if (estimates := getattr(object, "fixef", object.coef)()).ndim > 1:
        raise UnsupportedError(
            "confint_default needs a vector of coefficients, and this model has a matrix: use confint"
        )
    return wald_intervals(estimates, vcov(object), parm, level)


def fitted(object: Any) -> PerRow:
    """Get the fitted means, as R's `fitted` and `fitted.values` do.

    Args:
        object: A fitted model.

    Returns:
        A value for each row, on the scale of the response.

    Examples:
        >>> R.print(fitted(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
             23.28261      21.91977
    """
    return part(object, "fitted")()


def residuals(object: Any, type: str | None = None, **keywords: Any) -> PerRow:
    """Get the residuals, as R's `residuals` and `resid` do.

    Args:
        object: A fitted model.
        type: "deviance" (a glm's default), "pearson", "working", "response" or "partial". A Cox model has
            "martingale", "deviance", "score", "dfbeta", "dfbetas", "schoenfeld", "scaledsch" and "partial".
        **keywords: Those that a class adds. A mixed model takes `scaled=True`, to divide by sigma. A Cox model takes
            `weighted`, and `collapse` with each row's group to sum over.

    Returns:
        A residual for each row. Partial residuals have a column for each term.

    Examples:
        >>> R.print(residuals(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
           -2.2826106    -0.9197704
    """
    method = part(object, "residuals_of_type", "residuals")
    return method(type, **passed_on(residuals, method, keywords))


def weights(object: Any, type: str = "prior") -> pd.Series | None:
    """Get the weights of a fit, as R's `weights` does.

    Args:
        object: A fitted model.
        type: "prior" for the weights that were given, or "working" for those of a glm's last iteration.

    Returns:
        A weight for each row, or None for a linear model without weights.

    Examples:
        >>> weights(lm("mpg ~ wt", mtcars, weights="cyl")).head(2).tolist()
        [6.0, 6.0]
    """
    return part(object, "weights_of_type", "weights")(type)


def deviance(object: Any) -> float:
    """Get the deviance, as R's `deviance` does.

    Args:
        object: A fitted model.

    Returns:
        The deviance. For a linear model it is the residual sum of squares, with one for each response.

    Examples:
        >>> R.print(deviance(lm("mpg ~ wt", mtcars)))
        [1] 278.3219
    """
    return part(object, "deviance")


def df_residual(object: Any) -> int:
    """Get the residual degrees of freedom, as R's `df.residual` does.

    Args:
        object: A fitted model.

    Returns:
        The number of observations less the number of estimated coefficients.

    Examples:
        >>> df_residual(lm("mpg ~ wt", mtcars))
        30
    """
    return part(object, "df_residual")


def nobs(object: Any) -> int:
    """Count the observations, as R's `nobs` does.

    Args:
        object: A fitted model.

    Returns:
        The number of rows in use that have a positive weight.

    Examples:
        >>> nobs(lm("Ozone ~ Wind", data("airquality")))
        116
    """
    return part(object, "nobs")


def sigma(object: Any) -> float:
    """Estimate the standard deviation of the errors, as R's `sigma` does.

    Args:
        object: A fitted model.

    Returns:
        The square root of the deviance per residual degree of freedom.

    Examples:
        >>> R.print(sigma(lm("mpg ~ wt", mtcars)))
        [1] 3.045882
    """
    return part(object, "residual_scale", "sigma")()


coefficients, resid, fitted_values = coef, residuals, fitted  # R's other names
