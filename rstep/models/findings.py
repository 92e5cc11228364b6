"""What a paper reports of a model's coefficients. Each class gives its `findings`, and `ratio_table` lays them out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.models.intervals import tails_of
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import t_quantiles, t_two_sided

if TYPE_CHECKING:
    from rstep.design.matrix import Design

LIMITS = ["conf.low", "conf.high"]
WALD_Z = "Intervals and p-values are Wald's."
WALD_T = "Intervals and p-values are from the t distribution."
PROFILED = "Intervals are by profile likelihood, and p-values are Wald's."
_BINOMIAL_RATIOS = {"logit": "Odds ratio", "log": "Risk ratio", "cloglog": "Hazard ratio"}


class Reporting(NamedTuple):
    """What the user asks of a table."""

    level: float
    profiled: bool  # Whether a glm or polr fit gives the intervals of its `confint`
    full: bool  # Whether an average counts an absent coefficient as zero


class LinearPart(NamedTuple):
    """The estimates of one linear predictor. `kept` are the design's columns that are not aliased."""

    kept: Positions
    values: Floats
    covariance: Floats


class Findings(NamedTuple):
    """A model's coefficients with their limits and tests, and the notes that go with them.

    `tables` has a `wald_table` for each class or response that has coefficients of its own, or else one under "".
    """

    tables: dict[str, pd.DataFrame]
    ratio_name: str | None  # What the exponential of a coefficient is, if it is a ratio
    method: str  # A sentence on the intervals and the tests
    counts: dict[str, float]
    designs: "list[Design]"  # They tell which term and levels each coefficient belongs to.
    was_selected: bool
    comparison: str = ""  # A sentence on what the ratios compare


def wald_limits(values: Floats, errors: Floats, df: Floats | float, level: float) -> Floats:
    """Return the lower and the upper limits, stacked. Infinite `df` stand for the normal distribution."""
    half = errors * t_quantiles(tails_of(level)[1], df)
    return np.array([values - half, values + half])


@np.errstate(all="ignore")
def wald_table(names: Sequence[str], part: LinearPart, df: Floats | float, level: float) -> pd.DataFrame:
    """Return a row for each name, with its estimate, limits and p-value. Those of an aliased column are NaN."""
    errors, table = np.sqrt(np.diag(part.covariance)), np.full((len(names), 4), np.nan)
    p_values = t_two_sided(part.values / errors, df)
    table[part.kept] = np.column_stack([part.values, *wald_limits(part.values, errors, df, level), p_values])
    return pd.DataFrame(table, list(names), ["estimate", *LIMITS, "p.value"])


def enter_profile(table: pd.DataFrame, rows: Positions, limits: Floats) -> None:
    """Put these limits in place of Wald's. Near separation R's profile can miss its own estimate, and then is NaN."""
    estimates = table["estimate"].to_numpy()[rows]
    is_astray = (limits[:, 0] > estimates) | (limits[:, 1] < estimates)
    table.iloc[rows, table.columns.get_indexer(LIMITS)] = np.where(is_astray[:, None], np.nan, limits)


def ratio_under(family: Any) -> str | None:
    """Return what the exponential of a coefficient is under this family and its link, if it is a ratio."""
    if family.family in ("binomial", "quasibinomial"):
        return _BINOMIAL_RATIOS.get(family.link)
    if family.link != "log":
        return None
    return "Rate ratio" if family.family.endswith("poisson") or hasattr(family, "theta") else "Ratio of means"
