"""The result of `concordance`, and its text."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.models.cox.concordance import COUNTS
from rstep.models.cox.summary import deleted
from rstep.number_format import format_number, round_decimals
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.coefficients import summary_digits
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector, NumberedVector, PlainMatrix


class Agreement(NamedTuple):
    """What is found for one predictor. Rows are in the data's order."""

    share: float
    counts: Floats
    by_stratum: pd.DataFrame | None
    null_variance: float
    influence: Floats
    partners: Floats


def _rounded(values: Any, decimals: int) -> Floats:
    return np.vectorize(round_decimals)(np.asarray(values, dtype=float), decimals)


class Concordance(Reportable):
    """The result of `concordance`, like an object of survival's class `concordance`.

    It has the `concordance`, its jackknife variance `var`, its variance `cvar` if the predictor tells nothing, the
    `count` of pairs of each kind, and the number of rows `n`. For several predictors `var` is a matrix.

    Examples:
        >>> concordance("mpg ~ qsec", mtcars).count["concordant"].item()
        321.0
    """

    instead = "it has coef and vcov, and its pairs are in .count"
    # Their shapes depend on the number of predictors, and of strata.
    concordance: Any
    count: Any
    var: Any
    cvar: Any

    def __init__(self, names: list[str], found: list[Agreement], influence: int, omitted: int, call: str) -> None:
        first, changes = found[0], np.column_stack([each.influence for each in found])
        self.n, self.call, self._omitted = len(changes), call, omitted
        variance, rows = changes.T @ changes, pd.RangeIndex(1, self.n + 1)
        parts: tuple[Any, ...]
        if len(found) > 1:
            parts = (
                NamedVector([each.share for each in found], names),
                Matrix([each.counts for each in found], names, COUNTS),
                PlainMatrix(variance),
                NumberedVector([each.null_variance for each in found], rows[: len(found)]),
                PlainMatrix(changes),
            )
        else:
            count = NamedVector(first.counts, COUNTS) if first.by_stratum is None else first.by_stratum
            parts = (
                float(first.share),
                count,
                float(variance[0, 0]),
                float(first.null_variance),
                NumberedVector(first.influence, rows),
            )
        self.concordance, self.count, self.var, self.cvar, dfbeta = parts
        self.dfbeta = dfbeta if influence in (1, 3) else None
        self.influence = PlainMatrix(first.partners, columns=COUNTS) if influence > 1 else None

    def coef(self) -> Any:
        return self.concordance

    def vcov(self) -> Any:
        return self.var

    def _blocks(self) -> list[Block]:
        rows, digits = f"n= {self.n} ", summary_digits()
        if self._omitted:
            rows = f"n={self.n} ({deleted(self._omitted)})"
        if isinstance(self.concordance, float):
            share, error = (format_number(value, digits) for value in (self.concordance, np.sqrt(self.var)))
            estimates: list[Block] = [f"Concordance= {share} se= {error}"]
        else:
            values = _rounded(np.column_stack([self.concordance, np.sqrt(np.diag(self.var))]), digits)
            estimates = [*Matrix(values, self.concordance.index, ["concordance", "se"])._blocks(), ""]
        counts = type(self.count)(_rounded(self.count, 2), *self.count.axes)
        return [f"Call:\n{self.call}\n", rows, *estimates, *counts._blocks()]
