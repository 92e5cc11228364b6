"""`multinom` of R's nnet package."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, whole_number
from rstep.design.caller import Env
from rstep.design.observations import Observations
from rstep.design.response import response_of
from rstep.entry_point import entry_point
from rstep.errors import (
    DataError,
    DataWarning,
    FormulaError,
    RDifferenceWarning,
    UnsupportedError,
    quoted,
    warn,
)
from rstep.formulas.terms import Terms
from rstep.models.categorical.model import AllLevelsRequest, CategoricalModel
from rstep.models.categorical.newton import USUAL_MAXIT, Maximum
from rstep.models.findings import WALD_Z, Findings, LinearPart, Reporting, wald_table
from rstep.models.fitter import Fitter
from rstep.models.intervals import wald_intervals
from rstep.models.likelihood import LogLikelihood
from rstep.models.likelihood_fitter import LikelihoodFitter
from rstep.models.multinomial.fitter import NnetFitter
from rstep.models.multinomial.likelihood import MultinomialLikelihood, log_probabilities
from rstep.models.multinomial.summary import ClassIntervals, MultinomialSummary
from rstep.models.request import Request
from rstep.models.tidying import coefficient_table, finished, one_row
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_two_sided
from rstep.numerics.least_squares import decompose
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedVector, Strings
from rstep.printing.values import value_blocks
from rstep.vectors.values import Numbers, as_factor, check_levels


@entry_point
def multinom(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    contrasts: Mapping[str, Any] | None = None,
    Hess: bool = False,
    summ: int = 0,
    censored: bool = False,
    model: bool = False,
    *,
    decay: float = 0,
    maxit: int | None = None,
    trace: bool | None = None,
    MaxNWts: int | None = None,
    abstol: float | None = None,
    reltol: float | None = None,
    env: Env = None,
) -> "MultinomialModel":
    """Fit a multinomial logit model, as nnet's `multinom` does. The first class is the baseline.

    The fit always reaches the maximum, keeps its Hessian and prints no log.

    Args:
        formula: As in `lm`. The response is anything that `factor` takes, or a matrix of counts with a column for each
            class.
        data: As in `lm`.
        weights: The number of cases that each row stands for.
        subset: As in `lm`.
        na_action: As in `lm`.
        contrasts: As in `lm`.
        Hess: It changes nothing.
        summ: Only the default is supported.
        censored: Only the default is supported.
        model: As in `lm`.
        decay: Only the default is supported.
        maxit: The most iterations, 100 by default.
        trace: It changes nothing.
        MaxNWts: It changes nothing.
        abstol: It changes nothing.
        reltol: It changes nothing.
        env: As in `lm`.

    Returns:
        A `MultinomialModel`.

    Examples:
        >>> R.print(coef(multinom("gear ~ wt", mtcars)), digits=3)
          (Intercept)    wt
        4        11.0 -3.46
        5        10.1 -3.43
    """
    return AllLevelsRequest(multinom, MultinomialModel).called(**locals())


def _check_arguments(given: Mapping[str, Any]) -> None:
    flag("trace", given.get("trace", False))
    for name in ("MaxNWts", "abstol", "reltol", "summ", "decay"):
        number(name, given.get(name, 0), 0)
    flag("censored", given.get("censored", False))
    if refused := [name for name in ("summ", "censored", "decay") if given.get(name)]:
        raise UnsupportedError(
            f"{quoted(refused)} is not supported: leave it out, for the plain maximum-likelihood fit"
        )


class MultinomialModel(CategoricalModel):
    """The result of `multinom`, like an object of nnet's class `multinom`.

    Its `coefficients` has a row for each class but the first. For two classes it is a vector.

    Examples:
        >>> multinom("gear ~ wt", mtcars).coefficients.shape
        (2, 2)
    """

    _for_users = "AIC rank residuals weights"
    _title = "Multinomial Models"

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        _check_arguments(request.given)
        super().__init__(request, terms, observations)
        self._maxit = whole_number("maxit", request.given.get("maxit", USUAL_MAXIT), 1)
        label, value = response_of(terms, self.frame)
        is_matrix = isinstance(value, Numbers) and value.values.size > len(value)
        self.lev, self._counts = _of_counts(label, value) if is_matrix else _of_classes(label, value)
        self.is_binomial = len(self.lev) == 2 and not is_matrix
        if not self.design.width:
            raise FormulaError("the model has no columns: multinom needs an intercept or a term")
        if terms.offsets and not self.is_binomial:
            raise FormulaError("an offset is supported only for a factor of two classes: make it a term")
        x = self.design.matrix()
        self.maximum = self.fit_to(x, self.frame.offset(terms))
        self.maximum.warn_of_trouble("multinom")
        if self.nobs < len(x) and self.rank < decompose(x, x.shape[1]).rank:
            warn("R's AIC counts a column that only rows of zero weight have, and rstep's does not", RDifferenceWarning)

    def fit_to(self, x: Floats, offset: Floats | None) -> Maximum:
        return self._likelihood_with(offset).maximum(x, self._maxit)

    def _likelihood_with(self, offset: Floats | None) -> MultinomialLikelihood:
        return MultinomialLikelihood(self._counts * self._row_weights[:, None], offset)

    def likelihood(self) -> MultinomialLikelihood | None:
        """Return what a search can score candidates by, unless their fits could stop short."""
        if self._counts.dtype == bool:
            _of_classes(*response_of(self.model_terms, self.frame))  # Each refit would warn of empty classes.
        return self._likelihood_with(self.frame.offset(self.model_terms)) if self._maxit >= USUAL_MAXIT else None

    def _probabilities(self, x: Floats, offset: Floats | None) -> Floats:
        return np.exp(log_probabilities(x, self.maximum.estimates.reshape(len(self.lev) - 1, -1), offset))

    def _probability_slopes(self, x: Floats, offset: Floats | None) -> Floats:
        chances = self._probabilities(x, offset)
        by_predictor = chances[:, :, None] * (np.eye(len(self.lev))[:, 1:] - chances[:, None, 1:])
        return (by_predictor[..., None] * x[:, None, None, :]).reshape(len(x), len(self.lev), -1)

    def _shown_classes(self, values: Floats) -> tuple[Floats, list[str] | None]:
        return (values[:, 1], None) if self.is_binomial else (values, self.lev)

    def _lost_by_car(self) -> str | None:
        return "the weighting of its counts" if self.weighted and self._counts.dtype != bool else None

    def _residual_df(self) -> float:
        if self.is_binomial:
            warn("R's anova gives two classes negative residual df, and rstep the right ones", RDifferenceWarning)
        return len(self.frame) * (len(self.lev) - 1) - self.edf

    def _blocks(self) -> list[Block]:
        return [f"Call:\n{self.call}\n\nCoefficients:", *value_blocks(self.coefficients), *self.closing_lines()]

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return LikelihoodFitter(self) if as_mass else NnetFitter(self)

    def fitter_for_tests(self) -> Fitter[Any]:
        return LikelihoodFitter(self)

    def like_coefficients(self, values: Floats) -> Any:
        """Return a value for each parameter in the shape of the coefficients, with their labels."""
        if self.is_binomial:
            return NamedVector(values, self.design.names, copy=True)
        return Matrix(values.reshape(-1, self.design.width), self.lev[1:], self.design.names, copy=True)

    @property
    def coefficients(self) -> Any:
        return self.like_coefficients(self.maximum.estimates)

    @property
    def nobs(self) -> int:
        """The number of rows, as R's `step` counts them. `logLik` and `BIC` count cases."""
        return self.frame.nobs

    @property
    def rank(self) -> int:
        return self.edf // (len(self.lev) - 1)

    @property
    def AIC(self) -> float:
        return self.extractAIC()[1]

    @property
    def weights(self) -> pd.Series:
        return self._on_rows(self._counts.sum(axis=1) * self._row_weights)

    def weights_of_type(self, type: str) -> pd.Series:
        if type != "prior":
            raise UnsupportedError("a multinom fit has only prior weights: leave out 'type'")
        return self.per_row(self.weights.to_numpy())

    @property
    def _residuals(self) -> Floats:
        return self._counts / self._counts.sum(axis=1, keepdims=True) - self._fitted

    @property
    def residuals(self) -> Any:
        return self._by_class(self._residuals, self.frame.index)

    def residuals_of_type(self, type: str | None) -> Any:
        if type not in (None, "response"):
            raise UnsupportedError("a multinom fit has only response residuals: leave out 'type'")
        return self.per_row(*self._shown_classes(self._residuals))

    def logLik(self, REML: bool = False) -> LogLikelihood:
        value = super().logLik(REML)
        return LogLikelihood(value, value.df, self.weights.sum())

    def _parameter_names(self) -> list[str]:
        names = self.design.names
        return names if self.is_binomial else [f"{level}:{name}" for level in self.lev[1:] for name in names]

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> pd.DataFrame:
        if self.is_binomial or trace or test != "LRT":
            return super().confint(parm, level, trace, test)
        variances = self.like_coefficients(np.diag(self.vcov()))
        tables = {
            name: wald_intervals(row, pd.DataFrame(np.diag(variances.loc[name])), parm, level)
            for name, row in self.coefficients.iterrows()
        }
        return ClassIntervals(pd.concat(tables))

    def findings(self, asked: Reporting) -> Findings:
        """Return a table for each class but the first. Aliased columns share their effect, so none is reported."""
        width, tables = self.design.width, {}
        kept = np.flatnonzero(self.are_estimable(np.eye(width)))
        for place, name in enumerate(self.lev[1:]):
            own = place * width + kept
            part = LinearPart(kept, self.maximum.estimates[own], self.maximum.covariance[np.ix_(own, own)])
            tables["" if self.is_binomial else name] = wald_table(self.design.names, part, np.inf, asked.level)
        comparison = f"The odds are of each class against {self.response_name} = {self.lev[0]}."
        counts = {"Observations": float(self.weights.sum())}
        return Findings(tables, "Odds ratio", WALD_Z, counts, [self.design], self.was_selected, comparison)

    @entry_point
    def summary(
        self, correlation: bool = False, digits: int | None = None, Wald_ratios: bool = False
    ) -> MultinomialSummary:
        return MultinomialSummary(self, correlation, digits, Wald_ratios)

    @entry_point
    @np.errstate(all="ignore")
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False) -> pd.DataFrame:
        """Return broom's table of the coefficients, whose `y.level` is the class that is compared with the first."""
        if self.is_binomial and self.lev[1] != "1":
            warn(f"broom's y.level is 1 for any two classes, and rstep's is {quoted(self.lev[1:])}", RDifferenceWarning)
        estimates, errors = self.maximum.estimates, np.sqrt(np.diag(self.vcov()))
        tests = np.column_stack([estimates, errors, estimates / errors, t_two_sided(estimates / errors, np.inf)])
        table = coefficient_table(self.design.names * (len(self.lev) - 1), tests)
        table.insert(0, "y.level", np.repeat(self.lev[1:], self.design.width))
        return finished(table, self, conf_int, conf_level, exponentiate)

    def glance(self) -> pd.DataFrame:
        """Return broom's one row of measures of the fit."""
        return one_row({"edf": self.edf, "deviance": self.deviance, "AIC": self.AIC, "nobs": len(self.frame)})


def _of_counts(label: str, value: Any) -> tuple[Strings, Floats]:
    counts = value.values
    if counts.min() < 0:
        raise DataError(f"the response {quoted([label])} has negative counts: mend or drop those rows")
    if not counts.sum(axis=1).all():
        raise DataError(f"some case has no observations: drop the rows in which {quoted([label])} is all zero")
    names = value.column_names or [""] * counts.shape[1]
    return Strings(name or str(place) for place, name in enumerate(names, 1)), counts


def _of_classes(label: str, value: Any) -> tuple[Strings, Floats]:
    check_levels(value, quoted([label]))
    factor = as_factor(value)
    used = factor.with_levels(factor.used_levels())
    if empty := [level for level in factor.levels if level not in used.levels]:
        subject = f"group {quoted(empty)} is" if len(empty) == 1 else f"groups {quoted(empty)} are"
        warn(f"{subject} empty, and left out", DataWarning)
    if len(used.levels) < 2:
        raise DataError(f"need two or more classes to fit a multinom model, and {quoted([label])} has one")
    return Strings(used.levels), used.codes[:, None] == np.arange(len(used.levels))
