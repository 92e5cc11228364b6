"""`summary` of a mixed model."""

import sys

import numpy as np
import pandas as pd

from rstep.models.mixed import text
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.variances import VarianceComponents, deviations_and_correlations
from rstep.number_format import format_numbers, round_decimals, zap_small
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_two_sided
from rstep.printing.abbreviation import abbreviated
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector
from rstep.printing.values import vector_block

_MOST_CORRELATED = 12


class MixedSummary(Reportable):
    """The result of `summary` for a mixed model.

    It has R's parts `coefficients`, `varcor`, `sigma`, `ngrps`, `logLik`, `AICtab`, `residuals` and `call`.

    Examples:
        >>> list(summary(lmer("mpg ~ wt + (1 | cyl)", mtcars)).coefficients.columns)
        ['Estimate', 'Std. Error', 't value']
    """

    def __init__(self, fit: MixedFit, correlation: bool | None = None) -> None:
        self._fit, self._correlation = fit, correlation
        self.call, self.sigma, self.ngrps, self.logLik = fit.call, fit.estimate.sigma, fit.ngrps(), fit.logLik()
        self.varcor, self.AICtab = VarianceComponents(fit), NamedVector(text.criteria(fit))
        self.residuals = fit.residuals_of_type("pearson", scaled=True)
        self.coefficients = Matrix(self._tests(fit.beta, np.sqrt(fit.fixed_covariance.diagonal())), fit.fixed_names)

    def _tests(self, estimates: Floats, errors: Floats) -> dict[str, Floats]:
        """Return the columns of the table. Only where the scale is known has a ratio a known distribution."""
        columns, ratios = {"Estimate": estimates, "Std. Error": errors}, estimates / errors
        if self._fit.has_scale:
            return columns | {"t value": ratios}
        return columns | {"z value": ratios, "Pr(>|z|)": t_two_sided(ratios, np.inf)}

    def coef(self, complete: bool = True) -> pd.DataFrame:
        return self.coefficients

    def vcov(self, complete: bool = False) -> pd.DataFrame:
        return self._fit.vcov(complete)

    def _blocks(self) -> list[Block]:
        fit, digits = self._fit, summary_digits()
        residuals = fit.residual_values("pearson") / self.sigma
        residuals = residuals if fit.frame.weights is None else residuals[fit.frame.weights > 0]
        quartiles = zap_small(np.quantile(residuals, np.linspace(0, 1, 5)).tolist(), digits + 1)
        return [
            *fit.title(in_summary=True),
            *text.call_lines(fit, with_control=True),
            "",
            text.criteria_block(fit, 1),
            "\nScaled residuals: ",
            vector_block(quartiles, ["Min", "1Q", "Median", "3Q", "Max"], digits),
            "",
            *text.random_blocks(fit, with_variances=True),
            *(["\nFixed effects:", *self._table_blocks(digits), *self._correlation_blocks()] if len(fit.kept) else []),
            *text.fit_warnings(fit),
            *text.convergence_lines(fit, in_summary=True),
        ]

    def _table_blocks(self, digits: int) -> list[Block]:
        columns = {name: column.to_numpy() for name, column in self.coefficients.items()}
        estimates = [name for name in columns if name in ("Estimate", "Std. Error", "df")]
        statistics = [name for name in columns if name.endswith(" value")]
        return rounded_table(self._fit.fixed_names, columns, digits, estimates, statistics)

    def _correlation_blocks(self) -> list[Block]:
        names = self._fit.fixed_names
        if self._correlation is None and len(names) > _MOST_CORRELATED:
            print(
                f"\nCorrelation matrix not shown by default, as p = {len(names)} > {_MOST_CORRELATED}.\n"
                "Use summary(x, correlation=True)  or\n    vcov(x)        if you need it\n",
                file=sys.stderr,
            )
            return []
        if self._correlation is False or len(names) < 2:
            return []
        values, count = deviations_and_correlations(self._fit.fixed_covariance)[1], len(names)
        texts = format_numbers([round_decimals(value, 3) for value in values.ravel()], decimals=3)
        columns = [[texts[i * count + j] if i > j else "" for i in range(1, count)] for j in range(count - 1)]
        rows = abbreviated(names, 11)
        return ["\nCorrelation of Fixed Effects:", Grid(rows[1:], abbreviated(rows, 6)[:-1], columns, right=False)]
