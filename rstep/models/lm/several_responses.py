"""A linear model with a `cbind` response."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.design.frame import needs_memory
from rstep.design.observations import Observations
from rstep.entry_point import entry_point
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.deparse import quote_name
from rstep.language.syntax import Name
from rstep.models.dispatch import no_method
from rstep.models.expected import EffectGrid, Expected
from rstep.models.findings import Findings, Reporting
from rstep.models.fit import Fit
from rstep.models.lm.model import LinearModel
from rstep.models.regression import text
from rstep.models.request import Request
from rstep.models.tidying import augmented
from rstep.number_format import NA
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedList, NamedVector, RowMatrix
from rstep.printing.values import list_blocks, value_blocks


class MultipleLinearModel(Fit):
    """The result of `lm` with a `cbind` response, like an object of R's class `mlm`.

    Its `response_fits` has one linear model for each column of the response.

    Examples:
        >>> lm("cbind(mpg, qsec) ~ wt", mtcars).coefficients
                          mpg       qsec
        (Intercept) 37.285126 18.8753139
        wt          -5.344472 -0.3190812
    """

    _for_users = """augment coefficients deviance df_residual fitted_values glance nobs predict rank residuals
        response_fits summary tidy"""
    instead = "it has several responses, so fit one response at a time"

    def __init__(self, request: Request, terms: Terms, observations: Observations, names: Sequence[str]) -> None:
        self.request, self.model_terms = request, terms
        if not observations.frame(terms).in_memory:
            raise needs_memory()
        self._names = list(names)
        self.response_fits = [
            LinearModel(request.with_formula(self._formula_for(name or f"Y{i + 1}")), terms, observations, i)
            for i, name in enumerate(self._names)
        ]
        first = self.response_fits[0]
        self.rank, self.df_residual, self.nobs = first.rank, first.df_residual, first.nobs

    @property
    def model(self) -> pd.DataFrame:
        return self.response_fits[0].model

    @property
    def x(self) -> pd.DataFrame:
        return self.response_fits[0].x

    def _formula_for(self, response: str) -> Formula:
        return Formula(Name(response), self.request["formula"].right)

    def side_by_side(self, columns: list[pd.Series], kind: type[Matrix] = RowMatrix) -> pd.DataFrame:
        return kind(np.column_stack(columns), columns[0].index, self._names)

    def _blocks(self) -> list[Block]:
        return text.linear_model(self.call, self.coefficients)

    @property
    def coefficients(self) -> pd.DataFrame:
        return self.side_by_side([fit.coefficients for fit in self.response_fits], Matrix)

    @property
    def residuals(self) -> pd.DataFrame:
        return self.side_by_side([fit.residuals for fit in self.response_fits])

    @property
    def fitted_values(self) -> pd.DataFrame:
        return self.side_by_side([fit.fitted_values for fit in self.response_fits])

    @property
    def deviance(self) -> pd.Series:
        return NamedVector([fit.deviance for fit in self.response_fits], self._names)

    @entry_point
    def coef(self, complete: bool = True) -> pd.DataFrame:
        return self.coefficients if flag("complete", complete) else Matrix(self.coefficients.dropna())

    def fitted(self) -> pd.DataFrame:
        return self.side_by_side([fit.fitted() for fit in self.response_fits])

    def residuals_of_type(self, type: str | None) -> pd.DataFrame:
        if type == "partial":
            raise no_method(self, "residuals")
        return self.side_by_side([fit.residuals_of_type(type) for fit in self.response_fits])

    @entry_point
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        residuals = np.column_stack([fit.residual_values("pearson") for fit in self.response_fits])
        unscaled = self.response_fits[0].covariance(flag("complete", complete), 1.0)
        names = [f"{response}:{name}" for response in self._names for name in unscaled.index]
        full = np.kron(residuals.T @ residuals / (self.df_residual or np.nan), unscaled.to_numpy())
        return Matrix(np.where(np.isnan(full) & bool(self.df_residual), NA, full), names, names)

    def summary(self, correlation: bool = False) -> NamedList:
        named = {f"Response {quote_name(fit.request['formula'].left.name)}": fit for fit in self.response_fits}
        return _Summaries({name: fit.summary(correlation) for name, fit in named.items()})

    @entry_point
    def predict(self, newdata: Any = None) -> pd.DataFrame:
        return self.side_by_side([fit.predict(newdata) for fit in self.response_fits])

    @property
    def _labels(self) -> list[str]:
        return [fit.request["formula"].left.name for fit in self.response_fits]

    def _stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        stacked = pd.concat(tables, keys=self._labels, names=["response"])
        return stacked.reset_index("response").reset_index(drop=True)

    @entry_point
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
        """Return broom's table of the coefficients of each response. The function `tidy` describes the arguments."""
        return self._stacked([fit.tidy(conf_int, conf_level) for fit in self.response_fits])

    def findings(self, asked: Reporting) -> Findings:
        found = [fit.findings(asked) for fit in self.response_fits]
        return found[0]._replace(tables={name: each.tables[""] for name, each in zip(self._labels, found, strict=True)})

    def expected(self, grid: EffectGrid) -> Expected:
        found = [fit.expected(grid) for fit in self.response_fits]
        values, errors = np.hstack([each.values for each in found]), np.hstack([each.errors for each in found])
        return found[0]._replace(name="Mean", values=values, errors=errors, outcomes=tuple(self._labels))

    def component_models(self) -> list[LinearModel]:
        return self.response_fits

    def glance(self) -> pd.DataFrame:
        """Return broom's measures of the fit, with a row for each response."""
        return self._stacked([fit.glance() for fit in self.response_fits])

    @entry_point
    def augment(self, data: Any = None, newdata: Any = None) -> pd.DataFrame:
        """Return the rows with the fitted values of each response, and on the rows of the fit also its residuals."""
        fits = list(zip(self._labels, self.response_fits, strict=True))
        columns = {f".fitted.{name}": fit.predict(newdata) for name, fit in fits}
        if newdata is None:
            columns |= {f".resid.{name}": fit.residuals for name, fit in fits}
        return augmented(self.response_fits[0], data, newdata, columns)


class _Summaries(NamedList):
    def _blocks(self) -> list[Block]:
        return list_blocks((f"{name} :", value_blocks(self[name])) for name in self)
