"""Likelihood ratio and Wald tests of nested models, from R's lmtest package."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError, UnsupportedError
from rstep.models.comparisons import decrease, model_list
from rstep.models.formula_tools import labels, update
from rstep.models.model import Model, fitted_model
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.distributions import chi_squared_tail, f_tail
from rstep.printing.results import AnovaTable


def _compared(function: str, first: Any, others: tuple[Any, ...]) -> list[Model]:
    models = [fitted_model(first, function)]
    for other in others or (". ~ 1",):
        if isinstance(other, str):
            other = update(models[-1], other if "~" in other else _without(models[-1], other))
        models.append(fitted_model(other, function))
    if len({len(model.frame) for model in models}) > 1:
        raise RStepError("the models were not all fitted to the same rows: use na_omit on the data first")
    if len(responses := {model.response_name for model in models}) > 1:
        raise RStepError(f"the models have different responses: {', '.join(sorted(responses))}")
    return models


def _without(model: Model, term: str) -> str:
    if term not in labels(model):
        raise RStepError(f"the model has no term {term!r}: give one of its labels, or a formula")
    return f". ~ . - {term}"


def _table(title: str, models: list[Model], columns: dict[str, Any]) -> AnovaTable:
    return AnovaTable.of(f"{title}\n\n{model_list(models)}", range(1, len(models) + 1), columns)


@entry_point
def lrtest(object: Any, *others: Any) -> AnovaTable:
    """Test each model against the one before it by the ratio of their likelihoods, as lmtest's `lrtest` does.

    Args:
        object: A fitted model.
        *others: More models. A formula such as ". ~ . - hp" updates the model before it, and a term's label drops that
            term. The default is the model with only an intercept.

    Returns:
        The table of tests.

    Examples:
        >>> R.print(R.round(lrtest(lm("mpg ~ wt + hp + qsec", mtcars), "hp")["Chisq"], 4))
        [1]     NA 1.5779
    """
    models = _compared("lrtest", object, others)
    likelihoods = [model.logLik() for model in models]
    counts, values = np.array([one.df for one in likelihoods], float), np.array(likelihoods, float)
    df, statistics = np.append(NA, np.diff(counts)), np.append(NA, 2 * np.abs(np.diff(values)))
    tails = np.where(df == 0, statistics == 0, chi_squared_tail(statistics, np.abs(df)))
    columns = {"#Df": counts, "LogLik": values, "Df": df, "Chisq": statistics, "Pr(>Chisq)": np.append(NA, tails[1:])}
    return _table("Likelihood ratio test", models, columns)


@entry_point
def waldtest(object: Any, *others: Any, vcov: Any = None, test: str = "F") -> AnovaTable:
    """Test that the coefficients by which each model differs from the last are zero, as lmtest's `waldtest` does.

    Args:
        object: A linear or generalised linear model.
        *others: As in `lrtest`.
        vcov: A function such as `vcovHC` that gives a model's covariance, or the larger of two models' matrix.
        test: "F" or "Chisq".

    Returns:
        The table of tests.

    Examples:
        >>> R.print(R.round(waldtest(lm("mpg ~ wt", mtcars), ". ~ . + hp + qsec")["F"], 4))
        [1]     NA 6.9423
    """
    models, test = _compared("waldtest", object, others), one_of("test", test, ("F", "Chisq"))
    left = np.array([model.df_residual for model in models if isinstance(model, Regression)], float)
    if len(left) < len(models):
        raise UnsupportedError("waldtest takes linear or generalised linear models: use lrtest for these")
    if len(models) > 2 and not (vcov is None or callable(vcov)):
        raise RStepError("one matrix cannot serve more than two models: give a function as 'vcov'")
    df, statistics = decrease(list(left)), np.array([_wald(*pair, vcov) for pair in pairwise(models)])
    if test == "F":
        statistics = statistics / np.abs(df[1:])
        tails = f_tail(statistics, np.abs(df[1:]), np.minimum(left[:-1], left[1:]))
    else:
        tails = chi_squared_tail(statistics, np.abs(df[1:]))
    columns = {"Res.Df": left, "Df": df, test: np.append(NA, statistics), f"Pr(>{test})": np.append(NA, tails)}
    return _table("Wald test", models, columns)


def _wald(first: Model, second: Model, vcov: Any) -> float:
    smaller, larger = sorted((first, second), key=lambda model: model.coef().count())
    kept, estimates = smaller.coef().dropna().index, larger.coef().dropna()
    if not set(kept) < set(estimates.index):
        raise RStepError("the models are not nested: one must have all the coefficients of the next, and more")
    given = larger.vcov() if vcov is None else vcov(larger) if callable(vcov) else vcov
    if isinstance(given, pd.DataFrame) and estimates.index.isin(given.columns).all():
        places = given.columns.get_indexer(estimates.index)
        given = np.asarray(given)[np.ix_(places, places)]
    if np.shape(given) != (len(estimates),) * 2:
        raise RStepError(f"'vcov' must have a row and a column for each of the {len(estimates)} coefficients")
    tested = ~estimates.index.isin(kept)
    values = estimates.to_numpy()[tested]
    return float(values @ np.linalg.solve(np.asarray(given)[np.ix_(tested, tested)], values))
