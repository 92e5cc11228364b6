"""What the classes' `anova` tables share."""

from collections.abc import Sequence

import numpy as np

from rstep.models.fitter import TableColumns
from rstep.models.matrix_fitter import warn_of_zero_weights
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, f_tail


def decrease(values: Sequence[float]) -> Floats:
    """Return how far each value lies below the one before it, with NA for the first."""
    return np.append(NA, -np.diff(values))


def model_list(models: Sequence[Model]) -> str:
    """Return the lines of a heading that number the models and give their formulas."""
    width = len(str(len(models)))
    return "\n".join(f"Model {i + 1:{width}}: {model.formula}" for i, model in enumerate(models))


def steps_between(residual_df: Sequence[int], deviances: Sequence[float]) -> tuple[Floats, Floats]:
    """Return the changes in degrees of freedom and in deviance from each model to the next.

    Two forms of one model differ by zero, and not by rounding error.
    """
    df, change = decrease(residual_df), decrease(deviances)
    return df, np.where((df == 0) & (np.abs(change) < 1e-12 * np.abs(deviances)), 0, change)


def columns_of_test(
    test: str,
    df: Floats,
    change: Floats,
    deviance: Floats,
    residual_df: Floats,
    scale: float,
    scale_df: float,
    of: Model,
) -> TableColumns:
    """Return the columns that a test adds to a table of deviances.

    `scale` is the dispersion, and `scale_df` its degrees of freedom. Cp counts the observations of the model `of`.
    """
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
