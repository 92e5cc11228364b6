"""Linear models."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of, one_or_default
from rstep.design.caller import Env, caller_of
from rstep.design.frame import needs_memory
from rstep.design.observations import Observations
from rstep.design.response import linear_factor, linear_response, linear_rows, response_variable
from rstep.entry_point import entry_point
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.deparse import quote_name
from rstep.language.syntax import Name
from rstep.models.lazy_rows import by_rows
from rstep.models.lm.fitter import LinearFitter, MassLinearFitter, Pool
from rstep.models.model import Model
from rstep.models.regression import text
from rstep.models.regression.prediction import predict_linear
from rstep.models.regression.summary import LinearSummary
from rstep.models.request import Request
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import DEFAULT_TOLERANCE, decompose
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedList, RowTable, Table
from rstep.printing.values import list_blocks, value_blocks
from rstep.vectors.values import Numbers


@entry_point
def lm(
    formula: str,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    *,
    tol: float = DEFAULT_TOLERANCE,
    env: Env = None,
) -> "LinearModel":
    """Fit a linear model, as R's `lm` does.

    formula: R's formula as a string, such as "mpg ~ wt * factor(cyl)". A name is a column of `data`, or else a
        variable of the caller.
    data: a DataFrame or a dict of columns. It is copied, never changed.
    subset, weights, offset: an array or Series, or an R expression as a string, evaluated in the data.
    na_action: "na.omit" (the default), "na.exclude" or "na.fail".
    contrasts: a dict from factors to "contr.treatment", "contr.sum", "contr.helmert", "contr.poly" or a matrix.
    tol: a column is aliased, and its coefficient NA, if less than this share of it is new.
    env: a dict of the variables and functions that the formula may name, in place of the caller's.
    """
    return Request(lm, build_linear).changed(locals(), caller_of(env)).fitted()


def build_linear(request: Request, terms: Terms, observations: Observations) -> "LinearModel | MultipleLinearModel":
    one_of("method", request["method"], ["qr"])
    frame = observations.frame(terms)
    shape = frame.shape(response_variable(terms))
    if isinstance(shape, Numbers) and shape.values.size > len(shape):
        return MultipleLinearModel(request, terms, observations, shape.column_names or [""] * shape.values.shape[1])
    return LinearModel(request, terms, observations)


class LinearModel(Model):
    """The result of `lm`: `coefficients`, `residuals`, `fitted_values`, `rank`, `df_residual`, `weights` and more."""

    def __init__(self, request: Request, terms: Terms, observations: Observations, column: int | None = None) -> None:
        """`column` picks one response of several."""
        super().__init__(request, terms, observations)
        self.tolerance, self._column = number("tol", request["tol"], 0, 1), column
        self._factor = linear_factor(terms, self.design, column)
        self.solution = decompose(self._factor, self.design.width, self.tolerance)
        self._check_solution()
        self.df_residual, self.deviance = self.frame.nobs - self.rank, self.solution.rss

    @property
    def _y(self) -> Floats:
        return linear_response(self.model_terms, self.frame, self._column)

    @cached_property
    def _residuals(self) -> Floats:
        rows = linear_rows(self.model_terms, self.design, self._column)
        is_part = self.frame.levels is not None  # Then its own means say nothing about the fit.
        residuals = rows.y - rows.x @ self.estimates if is_part else rows.residuals(self.estimates)
        if not self.df_residual:
            residuals[slice(None) if rows.weights is None else rows.weights > 0] = 0
        return residuals

    def _blocks(self) -> list[Block]:
        return text.linear_model(self.call, self.coefficients)

    def fitter(self, as_mass: bool = False) -> LinearFitter:
        kind = MassLinearFitter if as_mass else LinearFitter
        return kind(self.observations, self.tolerance, Pool(self.design, self._factor))

    @entry_point
    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> LinearSummary:
        return LinearSummary(self, correlation, symbolic_cor)

    predict = predict_linear

    @property
    def estimates(self) -> Floats:
        return self.solution.coefficients(aliased=0)

    @property
    @by_rows
    def residuals(self) -> pd.Series:
        return self._on_rows(self._residuals)

    @property
    @by_rows
    def fitted_values(self) -> pd.Series:
        return self._on_rows(self._y - self._residuals)

    @property
    @by_rows
    def y(self) -> pd.Series:
        return self._on_rows(self._y)

    @property
    def weights(self) -> np.ndarray | None:
        return by_rows(lambda fit: fit.frame.weights.copy())(self) if self.weighted else None

    def residual_values(self, type: str | None) -> Floats:
        kind = one_or_default("type", type, ("working", "response", "deviance", "pearson"), "working")
        weighted = kind in ("deviance", "pearson") and self.frame.weights is not None
        return self._residuals * np.sqrt(self.frame.weights) if weighted else self._residuals  # type: ignore[arg-type]

    def error_variance(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else math.nan

    @np.errstate(divide="ignore", invalid="ignore")
    def log_likelihood(self, restricted: bool = False) -> tuple[float, int]:
        count = self.df_residual if restricted else self.nobs
        value = -count * (np.log(2 * np.pi * np.float64(self.deviance) / count) + 1) / 2
        value += self.frame.tally.log_weights / 2
        value -= np.log(np.abs(self.solution.triangle.diagonal())).sum() if restricted else 0
        return float(value), self.rank + 1


class MultipleLinearModel(Reportable):
    """The result of `lm` with a `cbind` response: one linear model per column, in `response_fits`."""

    def __init__(self, request: Request, terms: Terms, observations: Observations, names: Sequence[str]) -> None:
        self.request, self.model_terms, self.formula, self.call = request, terms, terms.formula, request.call()
        if not observations.frame(terms).in_memory:
            raise needs_memory()
        self._names = list(names)
        self.response_fits = [
            LinearModel(request.with_formula(self._formula_for(name or f"Y{i + 1}")), terms, observations, i)
            for i, name in enumerate(self._names)
        ]
        self.rank, self.df_residual = self.response_fits[0].rank, self.response_fits[0].df_residual

    def _formula_for(self, response: str) -> Formula:
        return Formula(Name(response), self.request["formula"].right)

    def side_by_side(self, columns: list[pd.Series], kind: type[Table] = RowTable) -> pd.DataFrame:
        return kind(np.column_stack(columns), columns[0].index, self._names)

    def _blocks(self) -> list[Block]:
        return text.linear_model(self.call, self.coefficients)

    @property
    def coefficients(self) -> pd.DataFrame:
        return self.side_by_side([fit.coefficients for fit in self.response_fits], Table)

    @property
    def residuals(self) -> pd.DataFrame:
        return self.side_by_side([fit.residuals for fit in self.response_fits])

    @property
    def fitted_values(self) -> pd.DataFrame:
        return self.side_by_side([fit.fitted_values for fit in self.response_fits])

    def covariance(self, complete: bool) -> pd.DataFrame:
        residuals = np.column_stack([fit.residual_values("pearson") for fit in self.response_fits])
        unscaled = self.response_fits[0].covariance(complete, 1.0)
        names = [f"{response}:{name}" for response in self._names for name in unscaled.index]
        full = np.kron(residuals.T @ residuals / (self.df_residual or np.nan), unscaled.to_numpy())
        return Table(np.where(np.isnan(full) & bool(self.df_residual), NA, full), names, names)

    def summary(self, correlation: bool = False) -> NamedList:
        named = {f"Response {quote_name(fit.request['formula'].left.name)}": fit for fit in self.response_fits}
        return _Summaries({name: fit.summary(correlation) for name, fit in named.items()})

    @entry_point
    def predict(self, newdata: Any = None) -> pd.DataFrame:
        return self.side_by_side([fit.predict(newdata) for fit in self.response_fits])


class _Summaries(NamedList):
    def _blocks(self) -> list[Block]:
        return list_blocks((f"{name} :", value_blocks(self[name])) for name in self)
