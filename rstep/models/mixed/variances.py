"""`VarCorr`: the variances and correlations of the random effects."""

from itertools import combinations

import numpy as np
import pandas as pd

from rstep.language.names import make_names
from rstep.models.mixed.fit import MixedFit
from rstep.number_format import format_numbers, round_decimals
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import summary_digits
from rstep.printing.results import Matrix, NamedList, NamedVector


@np.errstate(all="ignore")
def deviations_and_correlations(covariance: Floats) -> tuple[Floats, Floats]:
    """Return the standard deviations and the correlations. A correlation with an effect that does not vary is NaN."""
    deviations = np.sqrt(covariance.diagonal())
    correlations = covariance / np.outer(deviations, deviations)
    np.fill_diagonal(correlations, 1)
    return deviations, correlations


class TermCovariance(Matrix):
    """The covariance of one random term. Its `attrs` are R's `stddev` and `correlation`."""

    @classmethod
    def of(cls, covariance: Floats, names: list[str]) -> "TermCovariance":
        deviations, correlations = deviations_and_correlations(covariance)
        table = cls(covariance, names, names)
        table.attrs = {"stddev": NamedVector(deviations, names), "correlation": Matrix(correlations, names, names)}
        return table


class VarianceComponents(NamedList):
    """A covariance matrix for each random term, under the name of its grouping factor. `sc` is the residuals' scale."""

    def __init__(self, fit: MixedFit) -> None:
        terms, sigma = fit.structure.terms, fit.estimate.sigma
        names = [term.group for term in terms]
        if len(set(names)) < len(names):
            names = make_names(names)
        blocks = zip(names, terms, fit.structure.blocks(fit.estimate.theta), strict=True)
        super().__init__({name: TermCovariance.of(sigma**2 * block @ block.T, t.names) for name, t, block in blocks})
        self._sigma = sigma if fit.has_scale else None

    def __getattr__(self, name: str) -> object:
        if name == "sc":
            return self._sigma or 1.0
        return super().__getattr__(name)

    def as_data_frame(self) -> pd.DataFrame:
        """Return a row for each variance and covariance, as R's `as.data.frame` does."""
        rows = []
        for group, table in self._parts.items():
            names, values = list(table.index), table.to_numpy()
            deviations, correlations = deviations_and_correlations(values)
            rows += [(group, name, None, values[i, i], deviations[i]) for i, name in enumerate(names)]
            pairs = combinations(range(len(names)), 2)
            rows += [(group, names[i], names[j], values[i, j], correlations[i, j]) for i, j in pairs]
        if self._sigma is not None:
            rows.append(("Residual", None, None, self._sigma**2, self._sigma))
        return pd.DataFrame(rows, columns=["grp", "var1", "var2", "vcov", "sdcor"])

    def _blocks(self) -> list[Block]:
        return [self.grid(summary_digits(fewer=2), with_variances=False)]

    def grid(self, digits: int, with_variances: bool) -> Grid:
        groups, names, deviations, correlations = [], [], [], []
        for group, table in self._parts.items():
            spreads, matrix = deviations_and_correlations(table.to_numpy())
            width, decimals = len(spreads), max(2, digits - 2)
            texts = format_numbers([round_decimals(value, decimals) for value in matrix.ravel()], decimals=decimals)
            groups += [group, *[""] * (width - 1)]
            names += list(table.index)
            deviations += spreads.tolist()
            correlations += [texts[row * width : row * width + row] for row in range(width)]
        if self._sigma is not None:
            groups, names, correlations = [*groups, "Residual"], [*names, ""], [*correlations, []]
            deviations.append(self._sigma)
        headers, columns = ["Groups", "Name", "Std.Dev."], [groups, names, format_numbers(deviations, digits)]
        if with_variances:
            headers.insert(2, "Variance")
            columns.insert(2, format_numbers(np.square(deviations), digits))
        for column in range(max(map(len, correlations))):
            headers.append("" if column else "Corr")
            columns.append([row[column] if column < len(row) else "" for row in correlations])
        return Grid([""] * len(groups), headers, columns, right=False)
