"""The analysis of variance."""

import numpy as np
import pandas as pd

from rstep.errors import FitWarning, RStepError, warn
from rstep.models.comparisons import columns_of_test, model_list, steps_between
from rstep.models.dispatch import of_kind
from rstep.models.model import Model
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.distributions import f_tail
from rstep.printing.results import AnovaTable


def variance_table(
    fit: Regression, others: list[Model], scale: float, dispersion: float | None, test: str | None
) -> pd.DataFrame:
    """Return the `anova` of a linear model: its terms in sequence, or its comparison with others."""
    if dispersion is not None:
        raise RStepError("'dispersion' is for a glm: linear models take 'scale'")
    if others:
        return _compared_variances(
            [fit, *(of_kind(Regression, other, "anova") for other in others)], scale, test or "F"
        )
    if scale or test not in (None, "F"):
        warn("as in R, the anova of one linear model has F tests, whatever 'test' and 'scale' say", FitWarning)
    return _sequential_variances(fit)


def _sequential_variances(model: Regression) -> pd.DataFrame:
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
    heading = f"Analysis of Variance Table\n\nResponse: {model.response_name}"
    return AnovaTable.of(heading, [*(labels[term - 1] for term in terms), "Residuals"], columns)


def _compared_variances(models: list[Regression], scale: float, test: str) -> pd.DataFrame:
    residual_df, rss = [model.df_residual for model in models], [model.deviance for model in models]
    df, change = steps_between(residual_df, rss)
    columns = {"Res.Df": np.array(residual_df), "RSS": np.array(rss), "Df": df, "Sum of Sq": change}
    largest = min(models, key=lambda model: model.df_residual)
    variance = scale or np.float64(largest.deviance) / largest.df_residual
    columns |= columns_of_test(
        test, df, change, columns["RSS"], columns["Res.Df"], variance, largest.df_residual, largest
    )
    return AnovaTable.of(f"Analysis of Variance Table\n\n{model_list(models)}", range(1, len(models) + 1), columns)
