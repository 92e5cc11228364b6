"""How much each row matters to a fit. As in R, rows of zero weight are left out."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_or_default
from rstep.entry_point import entry_point
from rstep.errors import FitError, RStepError
from rstep.models.dispatch import of_kind
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.leave_one_out import leverages
from rstep.printing.results import NamedList


class Influence:
    """The measures of each row's influence, as arrays. For a glm they are the usual one-step approximations."""

    def __init__(self, object: Any, function: str) -> None:
        self.model = model = of_kind(Regression, object, function)
        weights = model.weights
        self.roots = np.ones(len(model.frame)) if weights is None else np.sqrt(np.asarray(weights))
        self.used = self.roots > 0
        self.deviance, self.pearson = model.residual_values("deviance"), model.residual_values("pearson")
        self.basis = model.design.matrix()[:, model.solution.kept] @ model.solution.inverse
        self.leverage = leverages(self.basis, self.roots**2)
        self.slack = np.where(self.leverage < 1, 1 - self.leverage, np.nan)  # A row that fits itself says nothing.

    @cached_property
    def sigma_without(self) -> Floats:
        """The residual standard deviation without each row."""
        removed = np.nan_to_num(self.deviance**2 / self.slack)
        with np.errstate(all="ignore"):
            return np.sqrt((self.deviance @ self.deviance - removed) / np.float64(self.model.df_residual - 1))

    def given_variance(self, sd: float | None, dispersion: float | None = None) -> float | None:
        """Return the variance that the user gave, if any. As in R, a linear model takes `sd` and a glm `dispersion`."""
        if (sd if self.model.has_link else dispersion) is not None:
            raise RStepError("'sd' is for a linear model, and 'dispersion' for the Cook's distances of a glm")
        if sd is not None:
            return number("sd", sd, 1e-150) ** 2
        return None if dispersion is None else number("dispersion", dispersion, 1e-300)

    def standardized(self, residuals: Floats, variance: float | None = None) -> Floats:
        variance = self.model.error_variance() if variance is None else variance
        with np.errstate(all="ignore"):
            return residuals / np.sqrt(variance * self.slack)

    def cooks(self, variance: float | None = None) -> Floats:
        return self.standardized(self.pearson, variance) ** 2 * self.leverage / self.slack / (self.model.rank or np.nan)

    @property
    def coefficient_names(self) -> list[str]:
        return [self.model.design.names[column] for column in self.model.solution.kept]

    def coefficient_changes(self) -> Floats:
        pull = np.nan_to_num(self.roots * self.deviance / self.slack)
        return pull[:, None] * (self.basis @ self.model.solution.inverse.T)

    def covariance_ratios(self) -> Floats:
        with np.errstate(all="ignore"):
            variance = self.deviance @ self.deviance / np.float64(self.model.df_residual)
            return (self.sigma_without**2 / variance) ** self.model.rank / self.slack

    @np.errstate(all="ignore")
    def scaled_coefficient_changes(self) -> Floats:
        errors = np.outer(self.sigma_without, np.sqrt(self.model.unscaled_covariance.diagonal()))
        return self.coefficient_changes() / errors

    @np.errstate(all="ignore")
    def scaled_fit_changes(self) -> Floats:
        return self.deviance * np.sqrt(self.leverage) / (self.sigma_without * self.slack)

    def labelled(self, values: Floats, columns: list[str] | None = None, excluded: float = NA) -> Any:
        """Label the values by their rows, and leave out those of zero weight."""
        result = self.model.per_row(values, columns, excluded)
        if self.used.all():
            return result
        return type(result)(result[self.model.per_row(self.used.astype(float)).to_numpy() != 0])


@entry_point
def hatvalues(model: Any) -> pd.Series:
    """Compute the leverages, as R's `hatvalues` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        The diagonal of the hat matrix, with a value for each row.

    Examples:
        >>> hatvalues(lm("mpg ~ wt", mtcars)).idxmax()
        'Lincoln Continental'
    """
    found = Influence(model, "hatvalues")
    return found.labelled(found.leverage, excluded=0)


@entry_point
def cooks_distance(model: Any, *, sd: float | None = None, dispersion: float | None = None) -> pd.Series:
    """Compute Cook's distances, as R's `cooks.distance` does.

    Args:
        model: A linear or generalised linear model.
        sd: A standard deviation to use in place of a linear model's own.
        dispersion: A dispersion to use in place of a glm's own.

    Returns:
        A distance for each row.

    Examples:
        >>> cooks_distance(lm("mpg ~ wt", mtcars)).idxmax()
        'Chrysler Imperial'
    """
    found = Influence(model, "cooks_distance")
    return found.labelled(found.cooks(found.given_variance(sd, dispersion)))


@entry_point
def rstandard(model: Any, *, sd: float | None = None, type: str | None = None) -> pd.Series:
    """Standardize the residuals, as R's `rstandard` does.

    Args:
        model: A linear or generalised linear model.
        sd: A standard deviation to use in place of a linear model's own.
        type: For a glm, "deviance" or "pearson". For a linear model, "predictive" gives the errors of leaving each row
            out.

    Returns:
        A residual for each row.

    Examples:
        >>> R.print(rstandard(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
           -0.7661677    -0.3074305
    """
    found = Influence(model, "rstandard")
    kinds = ("deviance", "pearson") if found.model.has_link else ("sd.1", "predictive")
    kind = one_or_default("type", type, kinds, kinds[0])
    if kind == "predictive":
        if sd is not None:
            raise RStepError("predictive residuals are not scaled: leave out 'sd'")
        return found.labelled(found.deviance / found.slack)
    residuals = found.pearson if kind == "pearson" else found.deviance
    return found.labelled(found.standardized(residuals, found.given_variance(sd)))


@entry_point
@np.errstate(all="ignore")
def rstudent(model: Any) -> pd.Series:
    """Standardize each residual by the fit without its own row, as R's `rstudent` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        A residual for each row.

    Examples:
        >>> R.print(rstudent(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
           -0.7607698    -0.3027405
    """
    found = Influence(model, "rstudent")
    size = np.sqrt(found.deviance**2 + found.leverage * found.pearson**2 / found.slack)
    return found.labelled(
        np.sign(found.deviance) * size / (1 if found.model.has_unit_dispersion else found.sigma_without)
    )


@entry_point
def dffits(model: Any) -> pd.Series:
    """Measure how far each row moves its own fitted value, as R's `dffits` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        A value for each row, in standard errors.

    Examples:
        >>> R.print(dffits(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
          -0.16178808   -0.05782325
    """
    found = Influence(model, "dffits")
    return found.labelled(found.scaled_fit_changes())


@entry_point
def dfbeta(model: Any) -> pd.DataFrame:
    """Measure how far each row moves each coefficient, as R's `dfbeta` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        A DataFrame with a column for each coefficient.

    Examples:
        >>> R.print(dfbeta(lm("mpg ~ wt", mtcars)).head(1))
                  (Intercept)        wt
        Mazda RX4  -0.2290252 0.0480123
    """
    found = Influence(model, "dfbeta")
    return found.labelled(found.coefficient_changes(), found.coefficient_names, excluded=0)


@entry_point
def dfbetas(model: Any) -> pd.DataFrame:
    """Measure how far each row moves each coefficient in standard errors, as R's `dfbetas` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        A DataFrame with a column for each coefficient.

    Examples:
        >>> R.print(dfbetas(lm("mpg ~ wt", mtcars)).head(1))
                  (Intercept)        wt
        Mazda RX4  -0.1211165 0.0852691
    """
    found = Influence(model, "dfbetas")
    return found.labelled(found.scaled_coefficient_changes(), found.coefficient_names, excluded=0)


@entry_point
def covratio(model: Any) -> pd.Series:
    """Measure each row's effect on the covariance of the coefficients, as R's `covratio` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        For each row, the determinant of the covariance without it, divided by that with it.

    Examples:
        >>> R.print(covratio(lm("mpg ~ wt", mtcars)).head(2))
            Mazda RX4 Mazda RX4 Wag
             1.075208      1.102217
    """
    found = Influence(model, "covratio")
    return found.labelled(found.covariance_ratios())


@entry_point
def lm_influence(model: Any) -> NamedList:
    """Find what leaving out each row does, as R's `lm.influence` does.

    Args:
        model: A linear or generalised linear model.

    Returns:
        The leverages `hat`, the changes in the `coefficients`, `sigma` without each row, and the residuals `wt_res`.

    Examples:
        >>> R.print(lm_influence(lm("mpg ~ wt", mtcars)).sigma.head(2))
            Mazda RX4 Mazda RX4 Wag
             3.067494      3.093068
    """
    found = Influence(model, "lm_influence")
    if found.model.na_action is not None and len(found.model.fitted()) > len(found.leverage):
        raise RStepError("lm_influence takes no fit with na.exclude: use hatvalues and dfbeta")
    sigma, residuals = found.labelled(found.sigma_without), found.labelled(found.deviance)
    return NamedList({"hat": hatvalues(model), "coefficients": dfbeta(model), "sigma": sigma, "wt.res": residuals})


@entry_point
def press(model: Any) -> float:
    """Compute the PRESS statistic, which in R is `sum(rstandard(model, type = "predictive")^2)`.

    Args:
        model: A linear model.

    Returns:
        The weighted sum of squared errors when each row is predicted from the others.

    Examples:
        >>> R.print(press(lm("mpg ~ wt", mtcars)))
        [1] 328.0228
    """
    found = Influence(model, "press")
    if not found.model.is_least_squares:
        raise RStepError("press is exact only for a linear model: use cv_glm for this glm")
    if np.isnan(found.slack).any():
        row = found.model.frame.index[np.isnan(found.slack)][0]
        raise FitError(f"row {row} has leverage one, so the other rows cannot predict it: PRESS is not defined")
    return float(np.sum((found.deviance / found.slack) ** 2))
