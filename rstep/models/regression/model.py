"""A model whose coefficients come from least squares, at once or in the end."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.design.magnitudes import SMALLEST, out_of_scale
from rstep.errors import FitError, quoted
from rstep.models.generics import PerRow
from rstep.models.lazy_rows import padded_rows
from rstep.models.model import Model
from rstep.models.regression.part_names import names_of_fit
from rstep.models.regression.prediction import Predictor
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.least_squares import Solution
from rstep.printing.results import Matrix, NamedVector, RowMatrix
from rstep.vectors.labels import label_index
from rstep.vectors.pandas_storage import new_series


class Regression(Model):
    """The base of `lm` and `glm`, whose `solution` of least squares gives the covariance and the diagnostics."""

    _for_users = """assign augment deviance df_residual fitted_values glance plot predict rank residuals summary tidy
        to_statsmodels weights y"""
    deviance: float
    df_residual: int
    solution: Solution
    tolerance: float  # A column is aliased if less than this share of it is new.
    is_least_squares: bool  # Whether no iteration is needed
    has_link: ClassVar[bool]  # If so, R's diagnostics are in terms of deviance and Pearson residuals.
    has_unit_dispersion = False  # R assumes it for binomial and poisson models alone.

    def _check_solution(self) -> None:
        if (tiny := self.solution.kept[self.solution.norms[self.solution.kept] < SMALLEST]).size:
            raise out_of_scale(self.design.names[tiny[0]])
        if not flag("singular_ok", self.request.given.get("singular_ok", True)) and self.solution.aliased.size:
            aliased = quoted(self.aliased_names)
            raise FitError(f"singular fit encountered: {aliased} depends on earlier columns, and singular_ok=False")

    @abstractmethod
    def residual_values(self, type: str | None) -> Floats:
        """Return the residuals of the rows in use, of this type or by default the class's own."""

    @abstractmethod
    def error_variance(self) -> float:
        """Return the dispersion that scales the coefficients' covariance."""

    @property
    @abstractmethod
    def estimates(self) -> Floats:
        """The coefficients, with zero where aliased."""

    @property
    @abstractmethod
    def y(self) -> pd.Series: ...

    @property
    @abstractmethod
    def fitted_values(self) -> pd.Series: ...

    @property
    def coefficients(self) -> pd.Series:
        values = self.estimates
        values[self.solution.aliased] = NA
        return new_series(values, label_index(self.design.names), kind=NamedVector)

    @property
    def unscaled_covariance(self) -> Floats:
        """The covariance of the coefficients that are not aliased, for a dispersion of one."""
        return self.solution.inverse @ self.solution.inverse.T

    def slope_covariance(self) -> tuple[Floats, Positions]:
        """Return the unscaled covariance without the intercept, and the number of each coefficient's term."""
        first = int(self.design.intercept)
        return self.unscaled_covariance[first:, first:], self.design.assign[self.solution.kept][first:]

    def covariance(self, complete: bool, dispersion: float) -> pd.DataFrame:
        kept, names = self.solution.kept, np.array(self.design.names, dtype=object)
        if not complete:
            return Matrix(dispersion * self.unscaled_covariance, names[kept], names[kept])
        full = np.full((len(names), len(names)), NA)
        full[np.ix_(kept, kept)] = dispersion * self.unscaled_covariance
        return Matrix(full, names, names)

    def degrees_of_freedom(self, rows: Floats) -> float:
        return self.df_residual or np.nan

    @abstractmethod
    def summary(self) -> Any: ...

    @abstractmethod
    def predicted_means(self, newdata: Any) -> pd.Series:
        """Return the predictions for these rows on the scale of the response."""

    @property
    @abstractmethod
    def weights(self) -> Any:
        """The weights of the last least-squares fit."""

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def aliased_names(self) -> list[str]:
        return [self.design.names[column] for column in self.solution.aliased]

    @property
    def nobs(self) -> int:
        return self.df_residual + self.rank

    @property
    def assign(self) -> np.ndarray:
        return self.design.assign.copy()

    def r_names(self) -> list[str] | None:
        return names_of_fit(self)

    def estimable_labels(self) -> list[str]:
        present = set(self.design.assign[self.solution.kept])
        return [label for number, label in enumerate(self.model_terms.labels, 1) if number in present]

    def predictor(self, newdata: Any = None, na_action: str = "na.pass", estimates: Floats | None = None) -> Predictor:
        return Predictor(self, self.solution, self.estimates if estimates is None else estimates, newdata, na_action)

    def residual_scale(self) -> float:
        return (self.deviance / self.df_residual) ** 0.5 if self.df_residual else np.nan

    def fitted(self) -> pd.Series:
        return padded_rows(self, lambda fit: fit.fitted_values)

    def residuals_of_type(self, type: str | None) -> PerRow:
        kind = None if type is None else one_of("type", type, ("deviance", "pearson", "working", "response", "partial"))
        if kind != "partial":
            return padded_rows(self, lambda fit: fit.residual_values(kind))
        values, _, labels, constant = self.predictor().by_term(None)
        table = self.per_row(values + self.residual_values("working")[:, None], labels)
        return RowMatrix.with_attributes(table, constant=constant)
