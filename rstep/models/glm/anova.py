"""The analysis of deviance."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from rstep.errors import FitWarning, RStepError, warn
from rstep.models.comparisons import columns_of_test, model_list, steps_between
from rstep.models.fitter import TableColumns
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.families import binomial, negative_binomial, poisson
from rstep.numerics.glm_problem import score_statistic
from rstep.printing.results import AnovaTable


def deviance_table(
    fit: GeneralizedFit, others: list[Model], scale: float, dispersion: float | None, test: str | None
) -> pd.DataFrame:
    """Return the `anova` of a glm: its terms in sequence, or its comparison with others."""
    models = [model for model in (fit, *others) if isinstance(model, GeneralizedFit)]
    if scale or len(models) <= len(others):
        raise RStepError("anova of a glm takes only further glm fits, and 'dispersion' in place of 'scale'")
    largest = min(models, key=lambda model: model.df_residual)
    family = largest.family
    test = test or _default_test(largest, dispersion)
    if len(models) > 1:
        heading, rows = model_list(models), list[object](range(1, len(models) + 1))
        columns = _compared_deviances(models, test == "Rao")
    else:
        heading = (
            f"Model: {family.family}, link: {family.link}\n\nResponse: {largest.response_name}\n\n"
            "Terms added sequentially (first to last)\n\n"
        )
        rows, columns = ["NULL", *largest.model_terms.labels], _sequential_deviances(largest, test == "Rao")
    scale = largest.error_variance() if dispersion is None else dispersion
    # R goes by the family, whatever dispersion is given. MASS's family does not say, and there the value decides.
    fixed = scale == 1 if isinstance(family, negative_binomial) else family.fixed_dispersion
    if test == "F" and fixed:
        cause = f"a '{family.family}' family" if type(family) in (binomial, poisson) else "a fixed dispersion"
        warn(f"using F test with {cause} is inappropriate", FitWarning)
    columns |= columns_of_test(
        test,
        columns["Df"],
        columns["Rao" if test == "Rao" else "Deviance"],
        columns["Resid. Dev"],
        columns["Resid. Df"],
        np.float64(scale),
        math.inf if fixed else largest.df_residual,
        largest,
    )
    return AnovaTable.of(f"Analysis of Deviance Table\n\n{heading}", rows, columns)


def _compared_deviances(models: list[GeneralizedFit], scores: bool) -> TableColumns:
    residual_df, deviances = [model.df_residual for model in models], [model.deviance for model in models]
    df, change = steps_between(residual_df, deviances)
    columns = {"Resid. Df": np.array(residual_df), "Resid. Dev": np.array(deviances), "Df": df, "Deviance": change}
    if scores:
        statistics = [NA]
        for step, pair in zip(df[1:], pairwise(models), strict=True):
            smaller, larger = pair if step > 0 else pair[::-1]
            statistic = _score_statistic(smaller, larger)
            statistics.append(-statistic if step < 0 else statistic)
        columns["Rao"] = np.array(statistics)
    return columns


def _all_but_formula(model: Model) -> tuple[object, ...]:
    return model.model_terms.offsets, {**model.request.shown, "formula": None}


def _score_statistic(smaller: GeneralizedFit, larger: GeneralizedFit) -> float:
    names = larger.design.names
    alike = _all_but_formula(smaller) == _all_but_formula(larger) and set(smaller.design.names) <= set(names)
    if larger.frame.in_memory or not alike:
        return score_statistic(smaller.fit, larger.design.matrix(), larger.design.intercept)
    data = larger.submodels()  # Two Dask fits share no pass, so the smaller is fitted again among the larger's columns.
    return data.score_statistics(
        [(data.estimate(np.array([names.index(n) for n in smaller.design.names], int)), None)]
    )[0]


def _sequential_deviances(model: GeneralizedFit, scores: bool) -> TableColumns:
    data, leading = model.submodels(), [np.arange(span.stop) for span in model.design.spans]
    fits = [*data.estimates(leading[:-1]), model.record.estimate][: len(leading)]
    residual_df = [model.df_null, *(model.nobs - fit.rank for fit in fits)]
    deviances = [model.null_deviance, *(fit.deviance for fit in fits)]
    df, change = steps_between(residual_df, deviances)
    columns = {"Df": df, "Deviance": np.where(change < 0, 0, change)}
    columns |= {"Resid. Df": np.array(residual_df), "Resid. Dev": np.array(deviances)}
    if scores:
        smaller = [data.estimate(np.arange(int(data.intercept))), *fits]
        statistics = data.score_statistics(list(zip(smaller, leading, strict=False)))
        columns["Rao"] = np.where(df == 0, 0, [NA, *statistics])
    return columns


def _default_test(largest: GeneralizedFit, dispersion: float | None) -> str:
    if dispersion is not None:
        return "Chisq"
    if isinstance(largest.family, negative_binomial):
        return "none"
    return "Chisq" if largest.family.fixed_dispersion else "F"
