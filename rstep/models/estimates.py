"""The likelihood and the estimates of any fitted model, read through its methods."""

import math
import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import RStepError
from rstep.formulas.terms import Terms
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.vectors.values import sorted_as_r


def likelihood_of(model: Any) -> tuple[float, float, float]:
    """Return the log-likelihood with its numbers of parameters and observations.

    `extractAIC` stands in for what the class lacks.
    """
    value = model.logLik() if callable(getattr(model, "logLik", None)) else None
    if hasattr(value, "df"):
        return float(value), value.df, getattr(value, "nobs", 0) or model.nobs  # type: ignore[arg-type, union-attr]
    edf, misfit = model.extractAIC(0)
    return -misfit / 2 if value is None else float(value), edf, model.nobs


def residual_df_of(model: Any) -> float:
    """Return the residual degrees of freedom, or NaN if the class has none."""
    return float(df) if isinstance(df := getattr(model, "df_residual", None), Real) else math.nan


def in_one_order(names: Sequence[str], terms: Terms) -> list[str]:
    """Return the names of coefficients with the sides of each interaction sorted, so that a:b matches b:a."""
    crossed = {variable.label for term in terms.terms if len(term.key) > 1 for variable in term.variables}
    if not crossed:
        return list(names)
    # A colon may also stand in a level or inside a variable.
    start = "|".join(map(re.escape, sorted(crossed, key=len, reverse=True)))
    side = re.compile(rf"(?:^|:)((?:{start}).*?)(?=:(?:{start})|$)")
    pieces = [side.findall(name) for name in names]
    return [":".join(sorted_as_r(p)) if ":".join(p) == name else name for name, p in zip(names, pieces, strict=True)]


def estimates_of(model: Any, terms: Terms, **vcov_arguments: Any) -> tuple[list[str], Floats, Floats]:
    """Return the names, values and covariance of the parameters. What is aliased, or unknown to the class, is NA."""
    if not callable(getattr(model, "coef", None)):
        return [], np.empty(0), np.empty((0, 0))
    found = getattr(model, "fixef", model.coef)()
    if isinstance(found, pd.DataFrame):  # A row for each level of the response
        names = [f"{row}({column})" for row in found.index for column in in_one_order(list(found.columns), terms)]
        values = found.to_numpy(float).ravel()
    else:
        found = pd.Series(found, dtype=float)
        # Places are not names: the second coefficient of one model is not the second of another.
        if not hasattr(model, "model_terms") and (found.index.dtype.kind in "iu" or not found.index.is_unique):
            return [], np.empty(0), np.empty((0, 0))
        names, values = in_one_order(list(map(str, found.index)), terms), found.to_numpy()
    covariance = np.full((len(values),) * 2, NA)
    if not callable(getattr(model, "vcov", None)) or (given := model.vcov(**vcov_arguments)) is None:
        return names, values, covariance
    is_labelled = isinstance(given, pd.DataFrame) and found.ndim == 1 and given.index.is_unique
    if is_labelled and not given.index.equals(found.index) and found.dropna().index.isin(given.index).all():
        # Such parameters as thresholds have their values only in the summary.
        others = given.index.difference(found.index, sort=False)
        has_summary = hasattr(model, "model_terms") and hasattr(model, "summary")
        table = model.summary().coef() if len(others) and has_summary else pd.DataFrame({0: []})
        others = others.intersection(table.index, sort=False)
        order = found.index.append(others)
        values = np.append(values, table.loc[others].iloc[:, 0]) if len(others) else values
        return (
            names + list(others),
            values,
            given.set_axis(given.index, axis=1).reindex(index=order, columns=order).to_numpy(float),
        )
    kept = np.ones(len(values), dtype=bool) if len(given) == len(values) else ~np.isnan(values)
    if np.shape(given) != (kept.sum(),) * 2:
        raise RStepError(f"vcov must give a row and a column for each of the {len(values)} coefficients")
    covariance[np.ix_(kept, kept)] = given
    return names, values, covariance
