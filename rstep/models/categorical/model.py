"""A model of each row's probabilities of several classes."""

import math
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.design.frame import needs_memory
from rstep.design.new_data import new_rows
from rstep.design.observations import Observations
from rstep.design.response import response_of
from rstep.entry_point import entry_point
from rstep.errors import RDifferenceWarning, RStepError, UnsupportedError, warn
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse_wrapped
from rstep.models.categorical.newton import Maximum
from rstep.models.comparisons import steps_between
from rstep.models.expected import EffectGrid, Expected
from rstep.models.leeway import SHARE_OF_VALUE, Leeway, of_estimates, of_likelihood
from rstep.models.marginal_tests import MarginalTests
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.models.tidying import augmented
from rstep.number_format import NA, format_number
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.links import EPSILON, link_named
from rstep.printing.blocks import Block, Grid
from rstep.printing.plain_values import plain_blocks
from rstep.printing.results import AnovaTable, HeadedTable, Matrix, NamedVector, RowMatrix, RowVector, Strings
from rstep.printing.values import cells
from rstep.vectors.values import as_factor


class AllLevelsRequest(Request):
    """The request of `polr` and `multinom`, which unlike `lm` keep the levels that no row has."""

    def observations(self, drop_unused_levels: bool = False) -> Observations:
        return super().observations(drop_unused_levels)


class PredictedClasses(RowVector):
    """A factor with one value for each row."""

    def _blocks(self) -> list[Block]:
        return plain_blocks(self.array)


class CategoricalModel(Model):
    """The base of `polr` and `multinom`. A subclass sets the classes `lev` and the fitted `maximum`."""

    _for_users = "augment convergence deviance edf fitted_values glance lev predict summary tidy"
    _title: ClassVar[str]  # The heading of `anova` calls the models this.
    lev: Strings
    maximum: Maximum

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        flag("Hess", request["Hess"])  # In R it only saves a refit.
        if not observations.frame(terms).in_memory:
            raise needs_memory()
        super().__init__(request, terms, observations)

    @abstractmethod
    def fit_to(self, x: Floats, offset: Floats | None) -> Maximum:
        """Fit the same response to other columns."""

    @abstractmethod
    def _probabilities(self, x: Floats, offset: Floats | None) -> Floats:
        """Return the probabilities as (rows, classes), from the design's columns."""

    @abstractmethod
    def _probability_slopes(self, x: Floats, offset: Floats | None) -> Floats:
        """Return the derivatives of the probabilities by the parameters, as (rows, classes, parameters)."""

    @abstractmethod
    def _parameter_names(self) -> list[str]: ...

    @abstractmethod
    def _lost_by_car(self) -> str | None:
        """Return the words for what car's `Anova` forgets of this model when it leaves out a term, if anything."""

    @abstractmethod
    def _residual_df(self) -> float:
        """Return the residual degrees of freedom, as `anova` counts them."""

    @property
    def _row_weights(self) -> Floats:
        return np.ones(len(self.frame)) if self.frame.weights is None else self.frame.weights

    @property
    def _fitted(self) -> Floats:
        return self._probabilities(self.design.matrix(), self.frame.offset(self.model_terms))

    @property
    def deviance(self) -> float:
        return self.maximum.deviance

    @property
    def null_deviance(self) -> float:
        return self.fit_to(np.ones((len(self.frame), 1)), self.frame.offset(self.model_terms)).deviance

    @property
    def edf(self) -> int:
        return self.maximum.rank

    @property
    def convergence(self) -> int:
        return int(not self.maximum.converged)

    def log_likelihood(self) -> tuple[float, int]:
        return -self.deviance / 2, self.edf

    @property
    def stopping_share(self) -> float:
        return SHARE_OF_VALUE

    def leeway(self) -> list[Leeway]:
        found, of_deviance = self.maximum, of_likelihood(self.deviance, self.edf, self._row_weights.sum())
        if not found.is_finite:  # A share of an infinite standard error would excuse anything.
            return [of_deviance]
        return [of_deviance, *of_estimates(found.estimates, found.covariance, self._profile_limits())]

    def _profile_limits(self) -> Floats:
        """Return the 95% limits of the coefficients, if the class has others than Wald's."""
        return np.empty((0, 2))

    @entry_point
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        flag("complete", complete)
        names, sizes = self._parameter_names(), np.linalg.eigvalsh(self.maximum.covariance)[-self.edf :]
        if self.maximum.is_finite and sizes[0] < np.sqrt(np.finfo(float).eps) * sizes[-1]:
            warn(
                "R takes the Hessian of columns on such different scales for singular, and gives standard errors that "
                "are too small. rstep's are exact, and R gives the same for centred and rescaled columns",
                RDifferenceWarning,
            )
        return Matrix(self.maximum.covariance, names, names, copy=True)

    def _shown_classes(self, values: Floats) -> tuple[Floats, list[str] | None]:
        """Return the columns of a (rows, classes) array that R shows, with their names."""
        return values, self.lev

    def _by_class(self, values: Floats, index: pd.Index) -> Any:
        values, names = self._shown_classes(values)
        return RowVector(values, index) if names is None else RowMatrix(values, index, list(names))

    @property
    def fitted_values(self) -> Any:
        return self._by_class(self._fitted, self.frame.index)

    def fitted(self) -> Any:
        return self.per_row(*self._shown_classes(self._fitted))

    @entry_point
    def predict(self, newdata: Any = None, type: str = "class") -> Any:
        """Predict the likeliest class of each row, or with `type="probs"` the probability of each class.

        As in R, the probabilities of a single new row are a vector.
        """
        kind = one_of("type", type, ("class", "probs"))
        if newdata is None:
            table = self.per_row(self._fitted, self.lev)
            values, index = table.to_numpy(), table.index
        else:
            rows = new_rows(self.design, self.model_terms, newdata)
            with np.errstate(invalid="ignore"):
                values, index = self._probabilities(rows.x, rows.offset), rows.index
            values[np.isnan(rows.x).any(axis=1) | np.isnan(values).any(axis=1)] = NA
            if rows.offset is not None:
                warn("R's predict leaves the offset out for new rows, and rstep keeps it in", RDifferenceWarning)
        if kind == "class":
            codes = np.where(np.isnan(values[:, 0]), -1, values.argmax(axis=1))
            return PredictedClasses(pd.Categorical.from_codes(codes, list(self.lev)), index)
        table = self._by_class(values, index)
        return NamedVector(values[0], list(self.lev)) if table.ndim == 2 and len(table) == 1 else table

    def observed_classes(self) -> pd.DataFrame:
        """Return a column for each class, which is 1 in the rows that have it."""
        label, value = response_of(self.model_terms, self.frame)
        if np.ndim(getattr(value, "values", 0)) == 2:
            raise UnsupportedError(f"predictions of the counts {label} cannot be scored: give each case a row")
        return pd.DataFrame(np.eye(len(self.lev))[as_factor(value).with_levels(self.lev).codes], columns=list(self.lev))

    def predicted_means(self, newdata: Any) -> pd.DataFrame:
        """Return each class's probability."""
        rows = new_rows(self.design, self.model_terms, newdata)
        with np.errstate(invalid="ignore"):
            return pd.DataFrame(self._probabilities(rows.x, rows.offset), rows.index, list(self.lev))

    @np.errstate(all="ignore")
    def expected(self, grid: EffectGrid) -> Expected:
        """Return each class's probability. Its band is made on the logit scale, which keeps it between 0 and 1."""
        grid.refuse_times()
        new, link = new_rows(self.design, self.model_terms, grid.rows), link_named("logit")
        slopes = self._probability_slopes(new.x, new.offset)
        errors = np.sqrt(np.maximum(np.einsum("rcp,rcp->rc", slopes @ self.maximum.covariance, slopes), 0))
        values = link.apply(np.clip(self._probabilities(new.x, new.offset), EPSILON, 1 - EPSILON))
        values[~self.are_estimable(new.x)] = np.nan
        name = f"Probability of {self.response_name}"
        return Expected(name, link, values, errors / link.slope(values), outcomes=tuple(self.lev))

    @entry_point
    def augment(self, data: Any = None, newdata: Any = None, type_predict: str = "class") -> pd.DataFrame:
        """Return the rows with the likeliest class as `.fitted`. The function `augment` describes the arguments."""
        one_of("type_predict", type_predict, ("class",))
        return augmented(self, data, newdata, {".fitted": self.predict(newdata)})

    def anova_table(
        self, others: list[Model], scale: float, dispersion: float | None, test: str | None
    ) -> pd.DataFrame:
        name = self.request.function.__name__
        if not others:
            raise RStepError(f'anova is not implemented for a single "{name}" object: give several, or use Anova')
        fits = [fit for fit in (self, *others) if isinstance(fit, type(self))]
        if len(fits) <= len(others) or scale or dispersion is not None or test not in (None, "Chisq", "LRT", "none"):
            raise RStepError(f"{name} fits are compared only with each other, and only by the likelihood ratio")
        fits.sort(key=lambda fit: fit.edf)
        deviances = [fit.deviance for fit in fits]
        df, statistic = steps_between([-fit.edf for fit in fits], deviances)
        columns = {
            "Model": [deparse_wrapped(fit.formula.right, math.inf) for fit in fits],
            "Resid. df": [fit._residual_df() for fit in fits],
            "Resid. Dev": deviances,
            "Test": ["", *(f"{i} vs {i + 1}" for i in range(1, len(fits)))],
            "   Df": df,
            "LR stat.": statistic,
        }
        if test != "none":  # R takes it from the lower tail, so a tiny one is 0.
            tail = np.where(df > 0, 1 - (1 - chi_squared_tail(statistic, df)), statistic <= 0)
            columns["Pr(Chi)"] = np.append(NA, tail[1:])
        heading = f"Likelihood ratio tests of {self._title}\n\nResponse: {self.response_name}"
        return HeadedTable.of(heading, range(1, len(fits) + 1), columns)

    def marginal_tests(self, asked: MarginalTests) -> pd.DataFrame:
        asked.statistic("LR")
        asked.refuse_all_but()
        x, offset = self.design.matrix(), self.frame.offset(self.model_terms)
        if lost := "the offset" if offset is not None else self._lost_by_car():
            warn(f"R's Anova refits the model without {lost}, and rstep keeps it, as drop1 does", RDifferenceWarning)

        def cost(left_out: frozenset[int]) -> tuple[float, int]:
            fit = self.fit_to(x[:, ~np.isin(self.design.assign, list(left_out))], offset) if left_out else self.maximum
            return fit.deviance - self.deviance, self.edf - fit.rank

        rows, amounts, df = asked.by_term(cost)
        columns = {"LR Chisq": amounts, "Df": df, "Pr(>Chisq)": chi_squared_tail(amounts, df)}
        return AnovaTable.of(asked.heading(), rows, columns)

    def closing_lines(self, decimals: int = 0) -> list[Block]:
        deviance, aic = (format_number(value, decimals=decimals) for value in (self.deviance, self.extractAIC()[1]))
        return [f"\nResidual Deviance: {deviance} ", f"AIC: {aic} "]


def correlations_of(covariance: pd.DataFrame) -> pd.DataFrame:
    errors = np.sqrt(np.diag(covariance))
    return covariance / np.outer(errors, errors)


def correlation_blocks(matrix: pd.DataFrame | None, digits: int | None = None) -> list[Block]:
    """Return the text of the lower triangle of the coefficients' correlations, if there are any."""
    if matrix is None or len(matrix) < 2:
        return []
    values, labels = matrix.to_numpy(), list(matrix.index)
    texts = iter(cells(values.T[np.triu_indices(len(values), 1)], digits))
    columns = [[next(texts) if i > j else "" for i in range(1, len(values))] for j in range(len(values) - 1)]
    return ["\nCorrelation of Coefficients:", Grid(labels[1:], labels[:-1], columns, right=False)]
