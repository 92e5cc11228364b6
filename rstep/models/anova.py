"""R's `anova`: terms in sequence for one model, or a comparison of several."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, FitWarning, RStepError, quoted, warn
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Name
from rstep.models.fitter import Columns, warn_of_zero_weights
from rstep.models.glm.model import GeneralizedModel
from rstep.models.lm.model import LinearModel
from rstep.models.model import Model, adopted, fitted_model
from rstep.models.negative_binomial.model import NegativeBinomialModel
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, f_tail
from rstep.numerics.families import binomial, negative_binomial, poisson
from rstep.numerics.glm_problem import score_statistic
from rstep.printing.results import AnovaTable, HeadedTable

_TESTS = ("Rao", "LRT", "Chisq", "F", "Cp", "none")


@entry_point
@np.errstate(all="ignore")
def anova(
    object: Any, *others: Any, scale: float = 0, dispersion: float | None = None, test: str | bool | None = None
) -> pd.DataFrame:
    """The analysis of variance or deviance: of one model's terms in sequence, or of several models in the given order.

    test: "F", "Chisq" (or "LRT"), "Rao", "Cp", or False for none. The default is F, and Chisq for a glm whose
        dispersion is known.
    scale: a known error variance, to compare linear models.
    dispersion: a known dispersion, for a glm.
    """
    object, scale = adopted(object), number("scale", scale, 0)
    models = _with_same_response([fitted_model(model, "anova") for model in (object, *others)])
    chosen = None if test is None else "none" if test is False else one_of("test", test, _TESTS)
    if isinstance(object, GeneralizedModel):
        generalized = [model for model in models if isinstance(model, GeneralizedModel)]
        if scale or len(generalized) < len(models):
            raise RStepError("anova of a glm takes only further glm fits, and 'dispersion' in place of 'scale'")
        known = None if dispersion is None else number("dispersion", dispersion, 0)
        if isinstance(object, NegativeBinomialModel):
            if len(models) > 1:
                return _compared_thetas(models, chosen or "Chisq", known)
            warn("tests made without re-estimating 'theta'", FitWarning)
        return _deviance_table(generalized, known, chosen)
    if dispersion is not None:
        raise RStepError("'dispersion' is for a glm: linear models take 'scale'")
    if len(models) > 1:
        return _compared_variances(models, scale, chosen or "F")
    if scale or chosen not in (None, "F"):
        warn("as in R, the anova of one linear model has F tests, whatever 'test' and 'scale' say", FitWarning)
    return _sequential_variances(object)


def response_name(model: Model) -> str:
    node = model.formula.left
    assert node is not None
    return node.name if isinstance(node, Name) else deparse_wrapped(node, math.inf)


def _with_same_response(models: list[Model]) -> list[Model]:
    first = response_name(models[0])
    if strangers := [name for name in map(response_name, models) if name != first]:
        warn(f"models with response {quoted(strangers)} removed because response differs from model 1", DataWarning)
    models = [model for model in models if response_name(model) == first]
    if len({len(model.frame) for model in models}) > 1:
        raise DataError(
            "models were not all fitted to the same size of dataset: they use "
            f"{', '.join(str(len(model.frame)) for model in models)} rows. Drop the rows with missing values first"
        )
    return models


def _sequential_variances(model: LinearModel) -> pd.DataFrame:
    effects, owners = model.solution.effects, model.design.assign[model.solution.kept]
    if model.deviance < 1e-10 * (effects @ effects):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable", FitWarning)
    terms = np.unique(owners[owners > 0])
    df = np.append(np.bincount(owners)[terms], model.df_residual)
    squares = np.append(np.bincount(owners, effects**2)[terms], model.deviance)
    means = squares / df
    statistic = np.append(means[:-1] / means[-1], NA)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": statistic}
    columns["Pr(>F)"] = f_tail(statistic, df, model.df_residual)
    labels = model.model_terms.labels
    heading = f"Analysis of Variance Table\n\nResponse: {response_name(model)}"
    return AnovaTable.of(heading, [*(labels[term - 1] for term in terms), "Residuals"], columns)


def _decrease(values: Sequence[float]) -> Floats:
    return np.append(NA, -np.diff(values))


def _model_list(models: Sequence[Model]) -> str:
    width = len(str(len(models)))
    return "\n".join(f"Model {i + 1:{width}}: {model.formula}" for i, model in enumerate(models))


def _steps_between(residual_df: Sequence[int], deviances: Sequence[float]) -> tuple[Floats, Floats]:
    """Changes in degrees of freedom and deviance. Two forms of one model differ by zero, not by rounding error."""
    df, change = _decrease(residual_df), _decrease(deviances)
    return df, np.where((df == 0) & (np.abs(change) < 1e-12 * np.abs(deviances)), 0, change)


def _compared_variances(models: list[Model], scale: float, test: str) -> pd.DataFrame:
    residual_df, rss = [model.df_residual for model in models], [model.deviance for model in models]
    df, change = _steps_between(residual_df, rss)
    columns = {"Res.Df": np.array(residual_df), "RSS": np.array(rss), "Df": df, "Sum of Sq": change}
    largest = min(models, key=lambda model: model.df_residual)
    variance = scale or np.float64(largest.deviance) / largest.df_residual
    columns |= _test_columns(
        test, df, change, columns["RSS"], columns["Res.Df"], variance, largest.df_residual, largest
    )
    return AnovaTable.of(f"Analysis of Variance Table\n\n{_model_list(models)}", range(1, len(models) + 1), columns)


def _test_columns(
    test: str,
    df: Floats,
    change: Floats,
    deviance: Floats,
    residual_df: Floats,
    scale: float,
    scale_df: float,
    of: Model,
) -> Columns:
    if test == "none":
        return {}
    if test == "Cp":
        warn_of_zero_weights(of.frame, of.nobs)
        return {"Cp": deviance + 2 * scale * (of.nobs - residual_df)}
    statistic = change / scale / (df if test == "F" else np.sign(df))
    statistic = np.where(np.isnan(df) | (df == 0) | (statistic < 0), NA, statistic)
    if test == "F":
        return {"F": statistic, "Pr(>F)": f_tail(statistic, np.abs(df), scale_df)}
    return {"Pr(>Chi)": chi_squared_tail(statistic, np.abs(df))}


def _default_test(largest: GeneralizedModel, count: int, dispersion: float | None) -> str:
    if dispersion is not None:
        return "Chisq"
    if isinstance(largest.family, negative_binomial):
        return "Chisq" if isinstance(largest, NegativeBinomialModel) and count == 1 else "none"
    return "Chisq" if largest.family.fixed_dispersion else "F"


def _deviance_table(models: list[GeneralizedModel], dispersion: float | None, test: str | None) -> pd.DataFrame:
    largest = min(models, key=lambda model: model.df_residual)
    family = largest.family
    test = test or _default_test(largest, len(models), dispersion)
    if len(models) > 1:
        heading, rows = _model_list(models), list[object](range(1, len(models) + 1))
        columns = _compared_deviances(models, test == "Rao")
    else:
        heading = (
            f"Model: {family.family}, link: {family.link}\n\nResponse: {response_name(largest)}\n\n"
            "Terms added sequentially (first to last)\n\n"
        )
        rows, columns = ["NULL", *largest.model_terms.labels], _sequential_deviances(largest, test == "Rao")
    scale = largest.error_variance() if dispersion is None else dispersion
    # R goes by the family, whatever dispersion is given. MASS's family does not say, and there the value decides.
    fixed = scale == 1 if isinstance(family, negative_binomial) else family.fixed_dispersion
    if test == "F" and fixed:
        cause = f"a '{family.family}' family" if type(family) in (binomial, poisson) else "a fixed dispersion"
        warn(f"using F test with {cause} is inappropriate", FitWarning)
    columns |= _test_columns(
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


def _compared_deviances(models: list[GeneralizedModel], scores: bool) -> Columns:
    residual_df, deviances = [model.df_residual for model in models], [model.deviance for model in models]
    df, change = _steps_between(residual_df, deviances)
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


def _score_statistic(smaller: GeneralizedModel, larger: GeneralizedModel) -> float:
    names = larger.design.names
    alike = _all_but_formula(smaller) == _all_but_formula(larger) and set(smaller.design.names) <= set(names)
    if larger.frame.in_memory or not alike:
        return score_statistic(smaller.fit, larger.design.matrix(), larger.design.intercept)
    data = larger.submodels()  # Two Dask fits share no pass, so the smaller is fitted again among the larger's columns.
    return data.score_statistics(
        [(data.estimate(np.array([names.index(n) for n in smaller.design.names], int)), None)]
    )[0]


def _sequential_deviances(model: GeneralizedModel, scores: bool) -> Columns:
    data, leading = model.submodels(), [np.arange(span.stop) for span in model.design.spans]
    fits = [*data.estimates(leading[:-1]), model.record.estimate][: len(leading)]
    residual_df = [model.df_null, *(model.nobs - fit.rank for fit in fits)]
    deviances = [model.null_deviance, *(fit.deviance for fit in fits)]
    df, change = _steps_between(residual_df, deviances)
    columns = {"Df": df, "Deviance": np.where(change < 0, 0, change)}
    columns |= {"Resid. Df": np.array(residual_df), "Resid. Dev": np.array(deviances)}
    if scores:
        smaller = [data.estimate(np.arange(int(data.intercept))), *fits]
        statistics = data.score_statistics(list(zip(smaller, leading, strict=False)))
        columns["Rao"] = np.where(df == 0, 0, [NA, *statistics])
    return columns


def _compared_thetas(models: list[Model], test: str, dispersion: float | None) -> pd.DataFrame:
    """MASS orders the models by size, and compares their likelihoods."""
    fits = sorted((m for m in models if isinstance(m, NegativeBinomialModel)), key=lambda fit: -fit.df_residual)
    if len(fits) < len(models) or test not in ("Chisq", "LRT") or dispersion is not None:
        raise RStepError("glm_nb fits are compared only with each other, and only by the likelihood ratio")
    df, statistic = _decrease([fit.df_residual for fit in fits]), _decrease([-fit.twologlik for fit in fits])
    columns = {
        "Model": [deparse_wrapped(fit.formula.right, math.inf) for fit in fits],
        "theta": [fit.theta for fit in fits],
        "Resid. df": [fit.df_residual for fit in fits],
        "   2 x log-lik.": [fit.twologlik for fit in fits],
        "Test": ["", *(f"{i} vs {i + 1}" for i in range(1, len(fits)))],
        "   df": df,
        "LR stat.": statistic,
        "Pr(Chi)": np.where(df > 0, chi_squared_tail(statistic, df), NA),
    }
    heading = f"Likelihood ratio tests of Negative Binomial Models\n\nResponse: {response_name(fits[0])}"
    return HeadedTable.of(heading, range(1, len(fits) + 1), columns)
