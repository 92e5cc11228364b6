"""`glm.nb` of R's MASS package."""

import math
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of
from rstep.design.caller import Env
from rstep.design.observations import Observations
from rstep.design.response import glm_data, glm_problem
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, FitWarning, RStepError, warn
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Constant, Name
from rstep.models.comparisons import decrease
from rstep.models.fitter import Fitter
from rstep.models.glm.fitter import GlmRecord
from rstep.models.glm.model import GeneralizedModel
from rstep.models.glm.summary import GeneralizedSummary
from rstep.models.likelihood_fitter import LikelihoodFitter
from rstep.models.model import Model
from rstep.models.negative_binomial.fitter import ThetaFitter, fit_with_theta, theta_record
from rstep.models.negative_binomial.likelihood import ThetaLikelihood
from rstep.models.negative_binomial.theta import estimated_family
from rstep.models.request import Request
from rstep.number_format import NA, format_number, round_decimals, round_significant
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.families import Family, poisson
from rstep.numerics.irls import Control, GlmData
from rstep.printing.blocks import Block
from rstep.printing.results import HeadedTable


@entry_point
def glm_nb(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    control: Mapping[str, Any] | None = None,
    method: str = "glm.fit",
    model: bool = True,
    x: bool = False,
    y: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    init_theta: float | None = None,
    link: str = "log",
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Env = None,
) -> "NegativeBinomialModel":
    """Fit a negative binomial model and its `theta`, as MASS's `glm.nb` does.

    Args:
        formula: As in `lm`. An offset goes in the formula.
        data: As in `lm`.
        weights: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        start: As in `glm`.
        etastart: As in `glm`.
        mustart: As in `glm`.
        control: As in `glm`.
        method: As in `glm`.
        model: As in `lm`.
        x: As in `lm`.
        y: As in `lm`.
        contrasts: As in `lm`.
        init_theta: The theta to start from. Without it, the first fit is a poisson one.
        link: One of "log", "sqrt" or "identity".
        epsilon: As in `glm`.
        maxit: As in `glm`.
        trace: Whether to report theta and the deviance after each round, on stderr.
        env: As in `lm`.

    Returns:
        A `NegativeBinomialModel`.

    Examples:
        >>> R.print(coef(glm_nb("breaks ~ tension", data("warpbreaks"))), digits=4)
        (Intercept)    tensionM    tensionH
             3.5943     -0.3213     -0.5185
    """
    return Request(glm_nb, NegativeBinomialModel).called(**locals())


def _warn_of_fractions(y: Floats) -> None:
    if (fractions := y[~np.isclose(y, np.rint(y), rtol=1e-9, atol=1e-9)]).size:
        warn(f"non-integer x = {fractions[0]:f} in glm_nb, which is a model for counts", DataWarning)


def _print_round(count: int, theta: float, deviance: float) -> None:
    theta, deviance = round_significant(theta, 6), round_significant(deviance, 6)
    print(f"Theta({count}) = {theta:f}, 2(Ls - Lm) = {deviance:f}", file=sys.stderr)


class NegativeBinomialModel(GeneralizedModel):
    """The result of `glm_nb`, like an object of MASS's class `negbin`.

    It is a `GeneralizedModel` that also has `theta`, `SE_theta` and `twologlik`.

    Examples:
        >>> R.print(glm_nb("breaks ~ tension", data("warpbreaks")).theta, digits=4)
        [1] 9.155
    """

    r_class = ("negbin", "glm", "lm")
    _for_users = "SE_theta th_warn theta twologlik"

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        super().__init__(request, terms, observations)
        # As in R, the call now holds the estimate, from which refits start.
        request, start, link = self.request, self._next_start, self.family.link
        given, shown = {**request.given, "init_theta": start}, {**request.shown, "init_theta": Constant(start)}
        self.request = replace(request, given=given, shown=shown | {"link": shown.get("link", Name(link))})

    def _first_family(self) -> Family:
        link, theta = one_of("link", self.request["link"], ("log", "sqrt", "identity")), self.request["init_theta"]
        return poisson(link) if theta is None else estimated_family(number("init_theta", theta, 1e-300), link)

    def _solve(self, family: Family) -> tuple[GlmRecord, GlmData]:
        untraced = replace(self._control, trace=None)
        problem = glm_problem(self.model_terms, self.frame, family, untraced)
        _warn_of_fractions(problem.response.y)
        found = fit_with_theta(problem, self.design, self._start, _print_round if self._control.trace else None)
        self.problem, self.fit = found.problem, found.fit
        self.theta, self.SE_theta, self.th_warn = found.theta, found.standard_error, found.trouble
        self.twologlik = found.twice_log_likelihood
        record = theta_record(found)
        self._next_start = record.next_start
        return record, glm_data(self.model_terms, self.design, record.family, untraced)

    def likelihood(self) -> ThetaLikelihood | None:
        """Return what a search can score candidates by, unless their fits could stop short, print or meet a bound."""
        if self._control != Control() or self.anchor is not None or self.family.link != "log":
            return None
        _warn_of_fractions(self.problem.response.y)  # As each refit would
        return ThetaLikelihood(self.problem, self.model_terms.intercept)

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        """Return the fitter of R's functions, or that of MASS's, in which each candidate gets its own theta."""
        if as_mass:
            return LikelihoodFitter(self)
        return ThetaFitter(self.observations, self.family, self._control, self._start, self._score())

    def lack_of_optimum(self) -> str | None:
        if self.th_warn and np.isinf(self.SE_theta):
            return (
                "the counts are not overdispersed, so theta is infinite, and each side stops at another large number. "
                "If R's is huge, its likelihood loses digits to rounding error"
            )
        return super().lack_of_optimum()

    def fitter_for_tests(self) -> Fitter[Any]:
        return LikelihoodFitter(self)

    def anova_table(
        self, others: list[Model], scale: float, dispersion: float | None, test: str | None
    ) -> pd.DataFrame:
        if not others:
            table = super().anova_table(others, scale, dispersion, test or "Chisq")
            warn("tests made without re-estimating 'theta'", FitWarning)
            return table
        alike = all(isinstance(other, NegativeBinomialModel) for other in others)
        if scale or not alike or test not in (None, "Chisq", "LRT") or dispersion is not None:
            raise RStepError("glm_nb fits are compared only with each other, and only by the likelihood ratio")
        return _compared_thetas([self, *others])

    @entry_point
    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GeneralizedSummary:
        return NegativeBinomialSummary(self, dispersion, correlation, symbolic_cor)

    @property
    def aic(self) -> float:
        return self._aic + 2

    def log_likelihood(self) -> tuple[float, int]:
        return self.twologlik / 2, self.rank + 1


class NegativeBinomialSummary(GeneralizedSummary):
    """The summary of a `glm_nb` fit, like MASS's `summary.negbin`.

    It is a `GeneralizedSummary` that also has `theta`, `SE_theta` and `twologlik`.

    Examples:
        >>> R.print(summary(glm_nb("breaks ~ tension", data("warpbreaks"))).SE_theta, digits=3)
        [1] 2.3
    """

    r_class = ("summary.negbin", "summary.glm")

    def __init__(self, fit: NegativeBinomialModel, *arguments: Any) -> None:
        super().__init__(fit, *arguments)
        self.theta, self.SE_theta, self.twologlik, self.th_warn = fit.theta, fit.SE_theta, fit.twologlik, fit.th_warn

    def _blocks(self) -> list[Block]:
        return super()._blocks() + _theta_lines(self)


def _compared_thetas(fits: list[Any]) -> pd.DataFrame:
    """Return MASS's table, which orders the models by size and compares their likelihoods."""
    fits = sorted(fits, key=lambda fit: -fit.df_residual)
    df, statistic = decrease([fit.df_residual for fit in fits]), decrease([-fit.twologlik for fit in fits])
    columns = {
        "Model": [deparse_wrapped(fit.formula.right, math.inf) for fit in fits],
        "theta": [fit.theta for fit in fits],
        "Resid. df": [fit.df_residual for fit in fits],
        "   2 x log-lik.": [fit.twologlik for fit in fits],
        "Test": ["", *(f"{i} vs {i + 1}" for i in range(1, len(fits)))],
        "   df": df,
        "LR stat.": statistic,
        "Pr(Chi)": np.where(df > 0, chi_squared_tail(statistic, df), NA),
    }
    heading = f"Likelihood ratio tests of Negative Binomial Models\n\nResponse: {fits[0].response_name}"
    return HeadedTable.of(heading, range(1, len(fits) + 1), columns)


def _theta_lines(summary: NegativeBinomialSummary) -> list[Block]:
    """Return the lines that a negative binomial model adds to the summary of a glm."""
    error = summary.SE_theta
    decimals = max(0, 2 - math.floor(math.log10(error))) if 0 < error < math.inf else 0

    def fixed(value: float, places: int) -> str:
        return format_number(round_decimals(value, places), decimals=places)

    trouble = [f"Warning while fitting theta: {summary.th_warn} "] if summary.th_warn else []
    return [
        f"\n              Theta:  {fixed(summary.theta, decimals)} ",
        f"          Std. Err.:  {fixed(error, decimals)} ",
        *trouble,
        f"\n 2 x log-likelihood:  {format_number(round_decimals(summary.twologlik, 3), decimals=decimals)} ",
    ]
