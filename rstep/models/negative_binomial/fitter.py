"""Scoring negative binomial models whose theta is estimated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rstep.design.matrix import Design
from rstep.design.response import first_eta, glm_problem
from rstep.errors import DataError, quoted
from rstep.formulas.terms import Term, Terms
from rstep.models.fitter import Columns, Comparison, Score, where_tested
from rstep.models.glm.fitter import GeneralizedFitter, GlmRecord, Start, anchor_in, checked_start
from rstep.models.negative_binomial.theta import RoundReporter, ThetaFit, alternate, estimated_family
from rstep.number_format import round_significant
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.glm_problem import GlmProblem


def fit_with_theta(problem: GlmProblem, design: Design, start: Start, trace: RoundReporter | None = None) -> ThetaFit:
    """`problem` has the family of the first fit."""
    problem, given = replace(problem, anchor=anchor_in(design, start)), checked_start(design, start)
    x, eta = design.matrix(), first_eta(design.frame, problem.family, given)
    first = problem.fit(x, design.intercept, given, eta)
    return alternate(problem, first, x, design.intercept, trace)


@dataclass(frozen=True, kw_only=True)
class ThetaRecord(GlmRecord):
    next_start: float  # R keeps ten digits of theta in the call, and a refit starts from them.


def theta_record(found: ThetaFit) -> ThetaRecord:
    """The AIC of a search does not count theta."""
    aic = 2 * found.fit.rank - found.twice_log_likelihood
    next_start = round_significant(found.theta, 10)
    return ThetaRecord(found.problem.family, found.fit, found.problem.nobs, aic, next_start=next_start)


class ThetaFitter(GeneralizedFitter):
    """Each model on the path gets its own theta, and its candidates keep that, as in R's `step`."""

    def moved(self, current: Score, terms: Terms) -> Score:
        design, theta, anchor = self.design(terms), current.fit.next_start, self._anchor(current)
        problem = glm_problem(terms, design.frame, estimated_family(theta, self.family.link), self.control)
        score = theta_record(fit_with_theta(problem, design, anchor)).score(terms, design)
        return replace(score, restart={"init_theta": theta} | ({"start": anchor} if anchor else {}))


class RefittingThetaFitter(ThetaFitter):
    """Every candidate is refitted with its own theta, as in MASS. Its loss is minus twice the log-likelihood."""

    tests = ("none", "Chisq")

    def _compare(self, current: Score, candidates: Sequence[Term], adding: bool) -> Comparison:
        scores = [current]
        for term in candidates:
            scores.append(self.moved(current, current.terms.plus([term]) if adding else current.terms.minus(term)))
            if scores[-1].nobs != current.nobs:
                raise DataError(
                    f"number of rows in use has changed: remove missing values? It does so with {quoted([term.label])}"
                )
        losses = np.array([score.fit.aic - 2 * score.rank for score in scores])
        return Comparison(candidates, adding, current.nobs, losses, np.array([score.rank for score in scores]), None)

    def drops(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        return self._compare(current, candidates, adding=False)

    def adds(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        return self._compare(current, candidates, adding=True)

    def columns(self, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> Columns:
        df, statistic = comparison.df, comparison.gain(comparison.deviance)
        columns = {"Df": df, "AIC": comparison.deviance + k * comparison.rank}
        if test == "none":
            return columns
        return columns | {"LRT": statistic, "Pr(>Chi)": where_tested(df, chi_squared_tail(statistic, df))}
