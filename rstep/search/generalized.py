"""Scoring generalised linear models."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rstep.design.frame import Observations
from rstep.design.matrix import Design
from rstep.design.response import glm_problem
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.families import Family, binomial, gaussian, poisson
from rstep.numerics.irls import Control, GlmFit, GlmProblem, score_statistic
from rstep.search.fitter import (
    Columns,
    Comparison,
    Fitter,
    Score,
    after_first,
    f_test,
    warn_of_zero_weights,
    where_tested,
)


@dataclass(frozen=True)
class GlmRecord:
    problem: GlmProblem
    fit: GlmFit
    aic: float

    def score(self, terms: Terms, design: Design) -> Score:
        return Score(terms, design, self.fit.deviance, self.fit.rank, self.problem.nobs, self)


def fit_as_asked(problem: GlmProblem, design: Design, start: Floats | None) -> GlmFit:
    """The fit that the user sees, from the user's starting values if there are any."""
    if start is not None and len(start) != design.width:
        raise RStepError(
            f"length of 'start' should equal {design.width} and correspond to initial coefs for "
            f"{quoted(design.names)}; for a search, use mustart= or etastart="
        )
    eta, mu = design.frame.argument("etastart"), design.frame.argument("mustart")
    if eta is None and start is None and mu is not None:
        with np.errstate(all="ignore"):
            eta = problem.family.linkfun(mu)
    return problem.fit(design.matrix(), design.intercept, start, eta)


def glm_record(problem: GlmProblem, design: Design, start: Floats | None) -> GlmRecord:
    fit = fit_as_asked(problem, design, start)
    return GlmRecord(problem, fit, problem.aic(fit))


class GeneralizedFitter(Fitter):
    tests: ClassVar[tuple[str, ...]] = ("none", "Rao", "LRT", "Chisq", "F")

    def __init__(
        self, observations: Observations, family: Family, control: Control, start: Floats | None, known: Score
    ) -> None:
        super().__init__(observations)
        self.family, self.control, self.start, self.known = family, control, start, known

    def score(self, terms: Terms) -> Score:
        if self.known.terms is terms:
            return self.known
        design = self.design(terms)
        problem = glm_problem(terms, design.frame, self.family, self.control)
        return glm_record(problem, design, self.start).score(terms, design)

    def null_deviance(self, score: Score) -> float:
        return score.fit.problem.null_deviance(score.fit.fit, score.terms.intercept)

    def criterion(self, score: Score, scale: float, k: float) -> float:
        if k != 2 or isinstance(self.family, gaussian):
            warn_of_zero_weights(score.design.frame, score.nobs)
        return score.fit.aic + (k - 2) * score.rank

    def _without(self, current: Score, dropped: list[int], test: str) -> tuple[Floats, Positions, Floats | None]:
        design, problem = current.design, current.fit.problem.for_submodels()
        x = design.matrix()
        results = [(current.deviance, current.rank, 0.0)]
        for i in dropped:
            fit = problem.fit(np.delete(x, design.spans[i], axis=1), design.intercept)
            results.append((fit.deviance, fit.rank, score_statistic(fit, x, design.intercept) if test == "Rao" else 0))
        return _transposed(results)

    def _with(
        self, current: Score, terms: Terms, union: Design, base: list[int], added: list[int | None], test: str
    ) -> tuple[int, Floats, Positions, Floats | None]:
        problem = glm_problem(terms, union.frame, current.fit.problem.family, self.control).for_submodels()
        x = union.matrix()
        in_base = np.isin(union.assign - 1, [-1, *base])
        smaller = problem.fit(x[:, in_base], union.intercept)
        results = [(smaller.deviance, smaller.rank, 0.0)]
        for i in added:
            larger_x = x[:, in_base if i is None else in_base | (union.assign == i + 1)]
            fit = problem.fit(larger_x, union.intercept)
            statistic = score_statistic(smaller, larger_x, union.intercept) if test == "Rao" else 0
            results.append((fit.deviance, fit.rank, statistic))
        return problem.nobs, *_transposed(results)

    @np.errstate(all="ignore")
    def columns(self, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> Columns:
        record, df, count = current.fit, comparison.df, comparison.nobs
        deviance = comparison.deviance
        dispersion = scale or record.problem.dispersion(record.fit)
        # As in R, candidates share the current model's dispersion, and only a gaussian one estimates its own.
        misfit = deviance / dispersion
        if isinstance(self.family, gaussian) and not scale:
            misfit = count * np.log(deviance / count)
        columns = {"Df": df, "Deviance": deviance}
        aic = misfit + k * comparison.rank
        if not np.isnan(record.aic):
            columns["AIC"] = aic + (self.criterion(current, scale, k) - aic[0])
        if test == "F":
            if type(record.problem.family) in (binomial, poisson):
                warn(f"F test assumes {_quasi_name(self.family, comparison.adding)} family", FitWarning)
            return columns | f_test(current, comparison)
        if test == "Rao" and comparison.score_statistic is not None:
            self._warn_of_r_score_tests(current, comparison)
            name = "Rao score" if dispersion == 1 else "scaled Rao sc."
            columns[name] = after_first(comparison.score_statistic / dispersion)
        elif test != "none":
            name = "LRT" if dispersion == 1 else "scaled dev."
            columns[name] = after_first(np.maximum(comparison.gain(misfit), 0))
        else:
            return columns
        return columns | {"Pr(>Chi)": where_tested(df, chi_squared_tail(columns[name], df))}

    @staticmethod
    def _warn_of_r_score_tests(current: Score, comparison: Comparison) -> None:
        if comparison.adding and current.fit.problem.offset.any():
            cause = "add1 mishandles the offset"
        elif not current.terms.intercept:
            cause = "add1 and drop1 assume an intercept"
        else:
            return
        warn(f"R's {cause} in the score test. rstep gives the statistic of R's anova", RDifferenceWarning)


def _quasi_name(family: Family, adding: bool) -> str:
    return f"quasi{family.family}" if adding else f"'quasi{family.family}'"


def _transposed(results: list[tuple[float, int, float]]) -> tuple[Floats, Positions, Floats]:
    deviances, ranks, statistics = map(np.array, zip(*results, strict=True))
    # A candidate that changes no rank is the same model, and should not differ from it by rounding error.
    noise = np.where(ranks == ranks[0], 1e-12 * deviances[0], 0)
    deviances = np.where(np.abs(deviances - deviances[0]) < noise, deviances[0], deviances)
    return deviances, ranks, np.where(statistics < noise, 0, statistics)
