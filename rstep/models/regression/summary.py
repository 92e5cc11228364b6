"""R's `summary`: what those of all regressions share."""

import math
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.errors import DataError, UnsupportedError
from rstep.models.regression.model import Regression
from rstep.models.regression.part_names import names_of_summary
from rstep.number_format import NA
from rstep.numerics.distributions import t_two_sided
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector


class Summary(Reportable):
    """The base of a regression's summary. Its `coefficients` has a row for each one that is not `aliased`."""

    _has_own_table = True

    @np.errstate(all="ignore")
    def __init__(
        self, fit: Regression, dispersion: float, test_df: float, correlation: bool, symbolic_cor: bool
    ) -> None:
        if flag("symbolic_cor", symbolic_cor):
            raise UnsupportedError("symbolic_cor=True is not supported: correlation=True prints the numbers")
        self.call, self.terms, self._fit = fit.call, fit.terms, fit
        self.aliased = NamedVector(fit.coefficients.isna())
        self.df = (fit.rank, fit.df_residual, fit.design.width)
        self.cov_unscaled = fit.covariance(complete=False, dispersion=1.0)
        self.cov_scaled = fit.covariance(complete=False, dispersion=dispersion)
        estimates, spreads = fit.estimates[fit.solution.kept], np.sqrt(fit.unscaled_covariance.diagonal())
        errors = spreads * np.sqrt(dispersion)
        statistics, letter = estimates / errors, "z" if math.isinf(test_df) else "t"
        columns = {"Estimate": estimates, "Std. Error": errors, f"{letter} value": statistics}
        columns[f"Pr(>|{letter}|)"] = t_two_sided(statistics, test_df)
        self.coefficients = Matrix(columns, self.cov_unscaled.index)
        self.correlation: pd.DataFrame | None = None
        if flag("correlation", correlation):
            self.correlation = Matrix(self.cov_unscaled / np.outer(spreads, spreads))

    def with_coefficients(self, table: Any) -> Self:
        """Return a copy that has and prints this table, as after R's `s$coefficients <- table`."""
        if (
            not isinstance(table, pd.DataFrame)
            or table.shape[1] < 3
            or table.shape != table.select_dtypes("number").shape
        ):
            raise DataError("a summary's coefficients must be a labelled matrix of numbers, with three columns or more")
        if self.aliased.any() and table.shape != self.coefficients.shape:
            raise DataError("with aliased coefficients the table must keep its shape: print the new one by itself")
        changed = copy(self)
        changed.coefficients, changed._has_own_table = table.copy(), False
        return changed

    def r_names(self) -> list[str] | None:
        return names_of_summary(self._fit) if self.correlation is None else None

    def coef(self, complete: bool = True) -> pd.DataFrame:
        return self.coefficients

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        names = self.aliased.index if flag("complete", complete) else self.cov_scaled.index
        return Matrix(self.cov_scaled.reindex(index=names, columns=names, fill_value=NA))

    @property
    def na_action(self) -> pd.Series | None:
        return self._fit.na_action
