"""`durbinWatsonTest` of R's car package, whose p-values come from a bootstrap."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, whole_number
from rstep.entry_point import entry_point
from rstep.errors import DataError, RStepError
from rstep.models.dispatch import of_kind
from rstep.models.regression.model import Regression
from rstep.number_format import format_numbers
from rstep.numerics.arrays import Floats
from rstep.numerics.random import flat_numbers, stream
from rstep.numerics.variates import rnorm
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import NamedList, NumberedVector

_RELATIONS = {"two.sided": " != ", "positive": " > ", "negative": " < "}
_BATCH_CELLS = 2**20


class LaggedCorrelations(NamedList):
    def _blocks(self) -> list[Block]:
        count, parts = len(self.r), self._parts
        named = {"Autocorrelation": "r", "D-W Statistic": "dw", "p-value": "p"}
        columns = {"lag": [str(lag + 1) for lag in range(count)]}
        columns |= {header: format_numbers(parts[name]) for header, name in named.items() if name in parts}
        relation = _RELATIONS[self.alternative] if "p" in parts else ""
        hypothesis = f" Alternative hypothesis: {'rho' if count == 1 else 'rho[lag]'}{relation}0"
        return [Grid([""] * count, list(columns), list(columns.values())), hypothesis]


@entry_point
@np.errstate(all="ignore")
def durbinWatsonTest(
    model: Any,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: str = "resample",
    alternative: str = "two.sided",
) -> LaggedCorrelations | pd.Series:
    """Test whether errors are correlated at each lag, as car's `durbinWatsonTest` does, with R's random numbers.

    Args:
        model: A linear or generalised linear model, or its residuals.
        max_lag: The largest lag.
        simulate: Whether to find p-values by a bootstrap.
        reps: The number of bootstrap samples.
        method: Whether their errors are a "resample" of the residuals, or "normal".
        alternative: "two.sided", or for one lag also "positive" or "negative".

    Returns:
        Each lag's autocorrelation `r`, statistic `dw` and p-value `p`. Residuals give only the statistics.

    Examples:
        >>> set_seed(1)
        >>> durbinWatsonTest(lm("mpg ~ wt + hp", mtcars))
         lag Autocorrelation D-W Statistic p-value
           1       0.2954091      1.362399   0.062
         Alternative hypothesis: rho != 0
    """
    is_vector = isinstance(model, pd.Series | np.ndarray | list | tuple)
    fit = None if is_vector else of_kind(Regression, model, "durbinWatsonTest")
    residuals = flat_numbers("model", model if fit is None else fit.residuals_of_type(None))
    if np.isnan(residuals).any():
        raise DataError("residuals include missing values: drop those rows, or fit without na.exclude")
    lags = range(1, whole_number("max_lag", max_lag, 1, len(residuals) - 1) + 1)
    statistics = _statistics(residuals[None], lags)[0]
    if fit is None:
        return NumberedVector(statistics, lags)
    method = one_of("method", method, ("resample", "normal"))
    alternative = one_of("alternative", alternative, [*_RELATIONS])
    if len(lags) > 1:
        alternative = "two.sided"
    parts = {
        "r": np.array([residuals[lag:] @ residuals[:-lag] for lag in lags]) / (residuals @ residuals),
        "dw": statistics,
    }
    if flag("simulate", simulate):
        if method == "normal" and fit.has_link:
            raise RStepError('method="normal" needs the residual standard error of a linear model: use "resample"')
        above = (_simulated(fit, residuals, lags, whole_number("reps", reps, 1), method) > statistics).mean(axis=0)
        p = {"two.sided": 2 * np.minimum(above, 1 - above), "positive": 1 - above, "negative": above}[alternative]
        parts["p"] = np.where(np.isnan(statistics), np.nan, p)
    return LaggedCorrelations({**parts, "alternative": alternative})


def _statistics(residuals: Floats, lags: range) -> Floats:
    """Return the Durbin-Watson statistic for each row of residuals and each lag."""
    squares = [np.sum((residuals[:, lag:] - residuals[:, :-lag]) ** 2, axis=1) for lag in lags]
    return (squares / np.sum(residuals**2, axis=1)).T


def _simulated(fit: Regression, residuals: Floats, lags: range, reps: int, method: str) -> Floats:
    """Return the statistics of bootstrap samples.

    As in R, each is fitted by plain least squares, whatever the model's weights or family.
    """
    basis, count = np.linalg.qr(fit.design.matrix()[:, fit.solution.kept])[0], len(residuals)
    batch, means, found = max(1, _BATCH_CELLS // count), fit.fitted_values.to_numpy(), []
    for done in range(0, reps, batch):
        cells = min(batch, reps - done) * count
        errors = (
            residuals[stream.below(count, cells)] if method == "resample" else rnorm(cells, 0, fit.residual_scale())
        )
        samples = np.reshape(errors, (-1, count)) + means
        found.append(_statistics(samples - samples @ basis @ basis.T, lags))
    return np.concatenate(found)
