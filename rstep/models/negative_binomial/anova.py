"""Comparing negative binomial models, each with its own theta."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rstep.language.deparse import deparse_wrapped
from rstep.models.comparisons import decrease
from rstep.number_format import NA
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import HeadedTable


def compared_thetas(fits: list[Any]) -> pd.DataFrame:
    """Return MASS's table, which orders the models by size and compares their likelihoods."""
    fits = sorted(fits, key=lambda fit: -fit.df_residual)
    df, statistic = decrease([fit.df_residual for fit in fits]), decrease([-fit.twologlik for fit in fits])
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
    heading = f"Likelihood ratio tests of Negative Binomial Models\n\nResponse: {fits[0].response_name}"
    return HeadedTable.of(heading, range(1, len(fits) + 1), columns)
