"""R's generic functions for fitted models."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.errors import RStepError
from rstep.models.glm.model import GeneralizedModel
from rstep.models.lazy_rows import padded_rows
from rstep.models.lm.model import MultipleLinearModel
from rstep.models.model import Model, adopted, fitted_model
from rstep.models.regression.prediction import term_contributions
from rstep.models.regression.summary import Summary
from rstep.number_format import NA
from rstep.printing.results import NamedVector, RowTable, Table


def _method(object: Any, name: str) -> Any:
    object = adopted(object)
    if not (type(object).__module__.startswith("rstep.") and callable(getattr(type(object), name, None))):
        raise RStepError(f"no '{name}' method for a {type(object).__name__}: it takes a fitted model of rstep's")
    return getattr(object, name)


def summary(object: Any, *arguments: Any, **keywords: Any) -> Any:
    """R's summary of a fit. It takes `correlation=True`, and for a glm a known `dispersion`."""
    return _method(object, "summary")(*arguments, **keywords)


def predict(object: Any, *arguments: Any, **keywords: Any) -> Any:
    """Predictions for `newdata`, or for the fitted rows. `help(fit.predict)` lists the arguments."""
    return _method(object, "predict")(*arguments, **keywords)


def plot(x: Any, *arguments: Any, **keywords: Any) -> Any:
    """Draw a result with matplotlib, on `ax=` if given, and return the Axes. `help(x.plot)` lists the arguments."""
    return _method(x, "plot")(*arguments, **keywords)


@singledispatch
def coef(object: Any, complete: bool = True) -> Any:
    """The coefficients, with NA for aliased ones unless `complete=False`. Of a summary, its table."""
    if isinstance(object, Summary):
        return object.coefficients
    values = (object if isinstance(object, MultipleLinearModel) else fitted_model(object, "coef")).coefficients
    return values if flag("complete", complete) else type(values)(values.dropna())


@singledispatch
def vcov(object: Any, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
    """The covariance matrix of the coefficients. A glm may be given a known `dispersion`."""
    object = adopted(object)
    if dispersion is not None and not isinstance(object, GeneralizedModel):
        raise RStepError("'dispersion' is for a glm only")
    if isinstance(object, Summary):
        names = object.aliased.index if flag("complete", complete) else object.cov_scaled.index
        return Table(object.cov_scaled.reindex(index=names, columns=names, fill_value=NA))
    if isinstance(object, MultipleLinearModel):
        return object.covariance(flag("complete", complete))
    model = fitted_model(object, "vcov")
    scale = model.error_variance() if dispersion is None else number("dispersion", dispersion, 0)
    return model.covariance(flag("complete", complete), scale)


def fitted(object: Any) -> Any:
    """The fitted means."""
    if isinstance(object, MultipleLinearModel):
        return object.side_by_side([fitted(fit) for fit in object.response_fits])
    return padded_rows(fitted_model(object, "fitted"), lambda fit: fit.fitted_values)


def residuals(object: Any, type: str | None = None) -> Any:
    """Residuals of `type` "deviance" (a glm's default), "pearson", "working", "response" or "partial"."""
    if isinstance(object, MultipleLinearModel) and type != "partial":
        return object.side_by_side([residuals(fit, type) for fit in object.response_fits])
    model = fitted_model(object, "residuals")
    kind = None if type is None else one_of("type", type, ("deviance", "pearson", "working", "response", "partial"))
    if kind != "partial":
        return padded_rows(model, lambda fit: fit.residual_values(kind))
    values, labels, constant = term_contributions(model)
    table = model.per_row(values + model.residual_values("working")[:, None], labels)
    return RowTable.with_attributes(table, constant=constant)


def weights(object: Any, type: str = "prior") -> Any:
    """The prior weights, or for a glm with `type="working"` those of its last iteration."""
    object = adopted(object)
    model, kind = fitted_model(object, "weights"), one_of("type", type, ("prior", "working"))
    generalized = isinstance(model, GeneralizedModel)
    name = "prior_weights" if generalized and kind == "prior" else "weights"
    return padded_rows(model, lambda fit: getattr(fit, name)) if generalized or model.weighted else None


def deviance(object: Any) -> Any:
    """The deviance, which for a linear model is the residual sum of squares."""
    if isinstance(object, MultipleLinearModel):
        return NamedVector([fit.deviance for fit in object.response_fits], object.coefficients.columns)
    return fitted_model(object, "deviance").deviance


def _first(object: Any, function: str) -> Model:
    return object.response_fits[0] if isinstance(object, MultipleLinearModel) else fitted_model(object, function)


def df_residual(object: Any) -> int:
    """The residual degrees of freedom."""
    return _first(object, "df_residual").df_residual


def nobs(object: Any) -> int:
    """The number of rows in use that have a positive weight."""
    return _first(object, "nobs").nobs


def sigma(object: Any) -> float:
    """The square root of the deviance per residual degree of freedom."""
    model = fitted_model(object, "sigma")
    return (model.deviance / model.df_residual) ** 0.5 if model.df_residual else np.nan
