"""A model's predictions with their errors. Each class gives what is `expected`, and `effect_table` adds the bands."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from rstep.errors import RStepError
from rstep.models.findings import LinearPart, wald_limits
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.links import Link

_ALIASING = 1e-7


class EffectGrid(NamedTuple):
    """The rows to predict, the one typical row that a ratio is taken against, and any times of survival."""

    rows: pd.DataFrame
    typical: pd.DataFrame
    times: Floats | None

    def refuse_times(self) -> None:
        if self.times is not None:
            raise RStepError("'time' is for a model of survival times: leave it out")


class Expected(NamedTuple):
    """Predictions on the scale of a link, on which their errors are about normal. NaN is not estimable."""

    name: str  # The axis label of the predictions on the response's scale
    link: Link
    values: Floats  # (rows, outcomes)
    errors: Floats  # (rows, outcomes)
    df: Floats | float = np.inf  # (rows, 1)
    outcomes: tuple[str, ...] = ("",)  # The classes, responses or times
    is_ratio: bool = False
    most: float = np.inf  # No limit of a band exceeds this.
    note: str = ""

    @np.errstate(all="ignore")
    def on_response_scale(self) -> tuple[Floats, Floats]:
        """Return the predictions, and their standard errors by the delta method."""
        return self.link.inverse(self.values), self.errors * np.abs(self.link.slope(self.values))

    @np.errstate(all="ignore")
    def band(self, level: float) -> Floats:
        """Return the lower and the upper limits on the response's scale, stacked."""
        limits = wald_limits(self.values, self.errors, self.df, level)
        if not self.link.accepts(np.zeros(1)):  # Past zero, the inverse of such a link turns back or changes its sign.
            limits = np.where(limits * self.values < 0, 0 * self.values, limits)
        return np.minimum(np.sort(self.link.inverse(limits), axis=0), self.most)


def combination(part: LinearPart, x: Floats) -> tuple[Floats, Floats]:
    """Return the linear predictor of these rows of the design, and its standard error."""
    x = x[:, part.kept]
    return x @ part.values, np.sqrt(np.maximum(np.einsum("ij,ij->i", x @ part.covariance, x), 0))


def estimable_rows(fitted: Floats, rows: Floats) -> Mask:
    """Return which rows keep every linear relation among the fitted columns. The others have no one prediction."""
    lengths = np.linalg.norm(fitted, axis=0)
    lengths[lengths == 0] = 1
    relations = null_space(np.linalg.qr(fitted / lengths, mode="r"), _ALIASING)
    scaled = rows / lengths
    return np.all(np.abs(scaled @ relations) <= 10 * _ALIASING * np.linalg.norm(scaled, axis=1)[:, None], axis=1)
