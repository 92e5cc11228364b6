"""Confidence intervals for coefficients."""

import math
import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, picked
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, warn
from rstep.models.glm.model import GeneralizedModel
from rstep.models.glm.profile import Profile
from rstep.models.model import Model, fitted_model
from rstep.number_format import NA, format_number, format_numbers, round_decimals
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.printing.results import NamedVector, Table


def _tails(level: float) -> Floats:
    tail = (1 - number("level", level, 1e-9, 1 - 1e-12)) / 2
    return np.array([tail, 1 - tail])


def _errors(model: Model) -> Floats:
    return np.sqrt(np.diag(model.covariance(True, model.error_variance())))


def _wald(model: Model, parm: Any, level: float, df: float) -> pd.DataFrame:
    rows, tails = picked("parm", parm, model.design.names), _tails(level)
    quantiles = [t_quantile(tail, df) for tail in tails]
    bounds = model.coefficients.to_numpy()[:, None] + np.outer(_errors(model), quantiles)
    bounds[model.solution.aliased] = NA
    labels = [f"{text.strip()} %" for text in format_numbers(100 * tails, 3, scientific=False)]
    return Table(bounds[rows], [model.design.names[row] for row in rows], labels)


@entry_point
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals, from the normal distribution. `parm` picks coefficients by name, or by number from 1."""
    return _wald(fitted_model(object, "confint_default"), parm, level, math.inf)


@entry_point
def confint(object: Any, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> Any:
    """Confidence intervals: from the t distribution for a linear model, and by profile likelihood for a glm.

    parm: the coefficients, by name or by number from 1. For one coefficient of a glm the result is a Series, as in R.
    test: for a glm, the statistic to profile, "LRT" or "Rao".
    trace: for a glm, name each coefficient as it is profiled.
    """
    model, test = fitted_model(object, "confint"), one_of("test", test, ("LRT", "Rao"))
    trace = flag("trace", trace)
    if not isinstance(model, GeneralizedModel):
        if test != "LRT" or trace:
            warn("as in R, 'test' and 'trace' have no effect on the exact intervals of a linear model", FitWarning)
        return _wald(model, parm, level, model.df_residual)
    rows, tails = picked("parm", parm, model.design.names), _tails(level)
    print("Waiting for profiling to be done...", file=sys.stderr)
    bounds = np.full((len(rows), 2), NA)
    for bound, column in zip(bounds, rows, strict=True):
        if column in model.solution.kept:
            if trace:
                print(f"Parameter: {model.design.names[column]}", file=sys.stderr)
            bound[:] = Profile(model, column, test).limits(tails)
    labels = [f"{format_number(round_decimals(100 * tail, 1))} %" for tail in tails]
    return (
        NamedVector(bounds[0], labels)
        if len(rows) == 1
        else Table(bounds, [model.design.names[row] for row in rows], labels)
    )
