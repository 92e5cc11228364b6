"""`polr` of R's MASS package."""

import warnings
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, one_or_default, whole_number
from rstep.design.caller import Env
from rstep.design.observations import Observations
from rstep.design.response import response_of
from rstep.entry_point import entry_point
from rstep.errors import (
    DataError,
    DataWarning,
    FitWarning,
    RDifferenceWarning,
    RStepError,
    UnsupportedError,
    quoted,
    warn,
)
from rstep.formulas.terms import Terms
from rstep.models.categorical.model import AllLevelsRequest, CategoricalModel
from rstep.models.categorical.newton import USUAL_MAXIT, Maximum
from rstep.models.findings import PROFILED, Findings, LinearPart, Reporting, enter_profile
from rstep.models.fitter import Fitter
from rstep.models.likelihood_fitter import LikelihoodFitter
from rstep.models.ordinal.likelihood import (
    METHODS,
    OrdinalLikelihood,
    class_probabilities,
    estimable_columns,
    probability_slopes,
)
from rstep.models.ordinal.profile import profile_intervals
from rstep.models.ordinal.summary import OrdinalSummary, fit_blocks
from rstep.models.request import Request
from rstep.models.tidying import coefficient_table, finished, likelihood_measures, one_row
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.blocks import Block
from rstep.printing.results import NamedVector, Strings
from rstep.vectors.values import Factor

# MASS differentiates with steps of 0.001. In a column of this size, they cost a standard error its third digit.
_LARGE_COLUMN = 100


@entry_point
def polr(
    formula: str,
    data: Any = None,
    weights: Any = None,
    start: Any = None,
    *,
    control: Mapping[str, Any] | None = None,
    subset: Any = None,
    na_action: str | None = None,
    contrasts: Mapping[str, Any] | None = None,
    Hess: bool = False,
    model: bool = True,
    method: str | None = None,
    env: Env = None,
) -> "OrdinalModel":
    """Fit a proportional odds model, or another cumulative link model, as MASS's `polr` does.

    The fit always reaches the one maximum and keeps its Hessian.

    Args:
        formula: As in `lm`. The response is a factor of three or more levels, in their order. An offset goes in the
            formula.
        data: As in `lm`.
        weights: The number of cases that each row stands for.
        start: It changes nothing.
        control: A dict, in which `maxit` limits the iterations. Its `reltol` changes nothing.
        subset: As in `lm`.
        na_action: As in `lm`.
        contrasts: As in `lm`.
        Hess: It changes nothing.
        model: As in `lm`.
        method: One of "logistic" (the default), "probit", "loglog" or "cloglog".
        env: As in `lm`.

    Returns:
        An `OrdinalModel`.

    Examples:
        >>> R.print(coef(polr("factor(gear) ~ wt", mtcars)), digits=3)
           wt
        -1.83
    """
    return AllLevelsRequest(polr, OrdinalModel).called(**locals())


def _iteration_limit(control: Any) -> int:
    if not isinstance(control, Mapping) or control.keys() - {"maxit", "reltol"}:
        raise RStepError("'control' must be a dict with no other keys than 'maxit' and 'reltol'")
    number("reltol", control.get("reltol", 0), 0)
    return whole_number("maxit", control.get("maxit", USUAL_MAXIT), 1)


class OrdinalModel(CategoricalModel):
    """The result of `polr`, like an object of MASS's class `polr`.

    It has `coefficients`, the cut points `zeta`, `deviance`, `fitted_values`, `lp` and more.

    Examples:
        >>> R.print(polr("factor(gear) ~ wt", mtcars).zeta, digits=3)
          3|4   4|5
        -5.91 -3.30
    """

    _for_users = "df_residual lp method n zeta"
    _title = "ordinal regression models"

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        super().__init__(request, terms, observations)
        self.method = one_or_default("method", request["method"], list(METHODS), "logistic")
        self._maxit = _iteration_limit(request.given.get("control", {}))
        self.lev, self._classes = self._response()
        x = self.design.matrix()
        self.estimable = estimable_columns(x, self._row_weights)
        if not terms.intercept:
            warn("an intercept is needed and assumed", FitWarning)
        if dropped := [*np.delete(self.design.names, self.estimable)[terms.intercept :]]:
            warn(f"design appears to be rank-deficient, so dropping some coefs: {quoted(dropped)}", DataWarning)
        self.maximum = self.fit_to(x, self.frame.offset(terms))
        self.maximum.warn_of_trouble("polr")
        if request["start"] is not None and np.shape(request["start"]) != (self.edf,):
            raise RStepError(f"'start' is not of the correct length, {self.edf}: leave it out, as it is not needed")

    def _response(self) -> tuple[Strings, Positions]:
        label, value = response_of(self.model_terms, self.frame)
        if not isinstance(value, Factor):
            raise DataError(f"response must be a factor, which orders the classes: use factor({label}, levels = ...)")
        if len(value.levels) < 3:
            raise DataError(f"response must have 3 or more levels: for two, fit {quoted([label])} by a binomial glm")
        totals = np.bincount(value.codes, self._row_weights, len(value.levels))
        if empty := [level for level, total in zip(value.levels, totals, strict=True) if not total]:
            raise DataError(
                f"class {quoted(empty)} of the response has no cases, so a cut point has no estimate: leave out any "
                f"rows of zero weight, and drop the level with factor({label})"
            )
        return Strings(value.levels), value.codes

    def fit_to(self, x: Floats, offset: Floats | None) -> Maximum:
        return self._likelihood_with(offset).maximum(x, self._maxit)

    def _likelihood_with(self, offset: Floats | None) -> OrdinalLikelihood:
        return OrdinalLikelihood(METHODS[self.method], self._classes, self._row_weights, offset)

    def likelihood(self) -> OrdinalLikelihood | None:
        """Return what a search can score candidates by, unless their fits could stop short, warn or fail."""
        is_plain = self._maxit >= USUAL_MAXIT and self.model_terms.intercept and self.request["start"] is None
        return self._likelihood_with(self.frame.offset(self.model_terms)) if is_plain else None

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return LikelihoodFitter(self)

    def _eta(self, x: Floats, offset: Floats | None) -> Floats:
        return x[:, self.estimable] @ self.coefficients.to_numpy() + (0 if offset is None else offset)

    def _probabilities(self, x: Floats, offset: Floats | None) -> Floats:
        return class_probabilities(METHODS[self.method], self.zeta.to_numpy(), self._eta(x, offset))

    def _probability_slopes(self, x: Floats, offset: Floats | None) -> Floats:
        eta = self._eta(x, offset)
        return probability_slopes(METHODS[self.method], self.zeta.to_numpy(), eta, x[:, self.estimable])

    def _lost_by_car(self) -> str | None:
        return "its 'method'" if self.method != "logistic" and len(self.model_terms.terms) > 1 else None

    def _residual_df(self) -> float:
        return self.df_residual

    def _blocks(self) -> list[Block]:
        return fit_blocks(self)

    @property
    def coefficients(self) -> pd.Series:
        names = [self.design.names[column] for column in self.estimable]
        return NamedVector(self.maximum.estimates[: len(names)], names, copy=True)

    @property
    def zeta(self) -> pd.Series:
        names = [f"{low}|{high}" for low, high in pairwise(self.lev)]
        return NamedVector(self.maximum.estimates[-len(names) :], names, copy=True)

    @property
    def lp(self) -> pd.Series:
        return self._on_rows(self._eta(self.design.matrix(), self.frame.offset(self.model_terms)))

    @property
    def nobs(self) -> Any:
        """The number of cases, which is the sum of the weights."""
        total = float(self._row_weights.sum())
        return int(total) if total.is_integer() else total

    n = nobs

    @property
    def df_residual(self) -> float:
        return self.nobs - self.edf

    def estimable_labels(self) -> list[str]:
        present = set(self.design.assign[self.estimable])
        return [label for place, label in enumerate(self.model_terms.labels, 1) if place in present]

    @entry_point
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """Return the covariance of the coefficients and then the cut points."""
        sizes = np.sqrt(np.mean(self.design.matrix()[:, self.estimable] ** 2, axis=0))
        if large := list(self.coefficients.index[sizes > _LARGE_COLUMN]):
            warn(
                f"R's standard errors come from finite differences that are too coarse for values as large as those "
                f"of {quoted(large)}. rstep's are exact, and R gives the same if that is rescaled",
                RDifferenceWarning,
            )
        return super().vcov(complete)

    def _parameter_names(self) -> list[str]:
        return [*self.coefficients.index, *self.zeta.index]

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> Any:
        if one_of("test", test, ("LRT", "Rao")) != "LRT" or flag("trace", trace):
            raise RStepError("'test' and 'trace' are for a glm: polr profiles the likelihood ratio, in silence")
        return profile_intervals(self, self.estimable, parm, level)

    def linear_part(self) -> LinearPart:
        count = len(self.estimable)
        return LinearPart(self.estimable, self.maximum.estimates[:count], self.maximum.covariance[:count, :count])

    def findings(self, asked: Reporting) -> Findings:
        found = super().findings(asked)
        table = found.tables[""]
        if asked.profiled and len(self.estimable):
            limits = np.reshape(np.asarray(self.confint(level=asked.level)), (-1, 2))
            enter_profile(table, self.estimable, limits)
            found = found._replace(method=PROFILED)
        found = found._replace(tables={"": table.iloc[int(self.design.intercept) :]})  # The cut points take its place.
        if self.method != "logistic":
            return found
        order = f"The odds are of a higher class of {self.response_name}: {' < '.join(self.lev)}."
        return found._replace(ratio_name="Odds ratio", comparison=order)

    def _profile_limits(self) -> Floats:
        with warnings.catch_warnings(action="ignore"):  # The user did not ask for them.
            return np.reshape(np.asarray(self.confint() if len(self.coefficients) else []), (-1, 2))

    @entry_point
    def summary(self, digits: int | None = None, correlation: bool = False) -> OrdinalSummary:
        return OrdinalSummary(self, digits, correlation)

    @entry_point
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False, p_values: bool = False
    ) -> pd.DataFrame:
        """Return broom's table of the coefficients. The cut points come last, and have no limits."""
        if flag("p_values", p_values):
            raise UnsupportedError('p_values=True is not supported: drop1(fit, test="Chisq") tests each term')
        tests = self.summary().coefficients
        table = finished(coefficient_table(tests.index, tests), self, conf_int, conf_level, exponentiate)
        return table.assign(**{"coef.type": ["coefficient"] * len(self.coefficients) + ["scale"] * len(self.zeta)})

    def glance(self) -> pd.DataFrame:
        """Return broom's one row of measures of the fit."""
        own = {"deviance": self.deviance, "df.residual": self.df_residual, "nobs": self.nobs}
        return one_row({"edf": self.edf} | likelihood_measures(self) | own)
