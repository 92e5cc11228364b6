"""What any fitted model tells through its methods, in one form."""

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
    """The log-likelihood, its parameters and its observations. `extractAIC` stands in for what the class lacks."""
    value = model.logLik() if callable(getattr(model, "logLik", None)) else None
    if hasattr(value, "df"):
        return float(value), value.df, getattr(value, "nobs", 0) or model.nobs  # type: ignore[arg-type, union-attr]
    edf, misfit = model.extractAIC(0)
    return -misfit / 2 if value is None else float(value), edf, model.nobs


def residual_df_of(model: Any) -> float:
    return float(df) if isinstance(df := getattr(model, "df_residual", None), Real) else math.nan


def in_one_order(names: Sequence[str], terms: Terms) -> list[str]:
    """The names of coefficients with the sides of each interaction sorted, so that a:b and b:a meet."""
    crossed = {variable.label for term in terms.terms if len(term.key) > 1 for variable in term.variables}
    if not crossed:
        return list(names)
    # A colon may also stand in a level or inside a variable.
    start = "|".join(map(re.escape, sorted(crossed, key=len, reverse=True)))
    side = re.compile(rf"(?:^|:)((?:{start}).*?)(?=:(?:{start})|$)")
    pieces = [side.findall(name) for name in names]
    return [":".join(sorted_as_r(p)) if ":".join(p) == name else name for name, p in zip(names, pieces, strict=True)]


def estimates_of(model: Any, terms: Terms, **vcov_arguments: Any) -> tuple[list[str], Floats, Floats]:
    """The names, values and covariance of the parameters that are not aliased. What the class cannot tell is NA."""
    if not callable(getattr(model, "coef", None)):
        return [], np.empty(0), np.empty((0, 0))
    found = model.coef()
    if isinstance(found, pd.DataFrame):  # A row for each level of the response
        names = [f"{row}({column})" for row in found.index for column in in_one_order(list(found.columns), terms)]
        values = found.to_numpy(float).ravel()
    else:
        found = pd.Series(found, dtype=float)
        names, values = in_one_order(list(map(str, found.index)), terms), found.to_numpy()
    kept = ~np.isnan(values)
    covariance = np.full((kept.sum(),) * 2, NA)
    if callable(getattr(model, "vcov", None)):
        covariance = _covariance(model.vcov(**vcov_arguments), found, kept)
    names, values = [name for name, stays in zip(names, kept, strict=True) if stays], values[kept]
    if len(covariance) > len(values):  # Such parameters as thresholds, whose values only the summary has
        others = list(model.vcov().index[len(values) - len(covariance) :])
        table = model.summary().coef() if callable(getattr(model, "summary", None)) else None
        if isinstance(table, pd.DataFrame) and set(others) <= set(table.index):
            return names + others, np.append(values, table.loc[others].iloc[:, 0]), covariance
    return names, values, covariance[: len(values), : len(values)]


def _covariance(given: Any, coefficients: Any, kept: np.ndarray) -> Floats:
    """Of the kept coefficients, and then of any other parameters that have names."""
    matrix = np.asarray(given, dtype=float)
    if isinstance(given, pd.DataFrame) and coefficients.ndim == 1 and given.index.is_unique:
        places = given.index.get_indexer(coefficients.index[kept])
        if (places >= 0).all():
            order = [*places, *np.flatnonzero(~given.index.isin(coefficients.index))]
            return matrix[np.ix_(order, order)]
    if matrix.shape == (len(kept),) * 2:
        return matrix[np.ix_(kept, kept)]
    if matrix.shape != (kept.sum(),) * 2:
        raise RStepError(f"vcov must give a row and a column for each of the {len(kept)} coefficients")
    return matrix
