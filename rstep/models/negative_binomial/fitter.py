"""Scoring negative binomial models whose theta is estimated."""

from dataclasses import dataclass, replace

from rstep.design.matrix import Design
from rstep.design.response import first_eta, glm_problem
from rstep.formulas.terms import Terms
from rstep.models.glm.fitter import GeneralizedFitter, GlmRecord, Start, anchor_in, checked_start
from rstep.models.matrix_fitter import MatrixScore
from rstep.models.negative_binomial.theta import RoundReporter, ThetaFit, alternate, estimated_family
from rstep.number_format import round_significant
from rstep.numerics.glm_problem import GlmProblem


def fit_with_theta(problem: GlmProblem, design: Design, start: Start, trace: RoundReporter | None = None) -> ThetaFit:
    """Fit the coefficients and theta by turns, after a first fit with the family of `problem`."""
    problem, given = replace(problem, anchor=anchor_in(design, start)), checked_start(design, start)
    x, eta = design.matrix(), first_eta(design.frame, problem.family, given)
    first = problem.fit(x, design.intercept, given, eta)
    return alternate(problem, first, x, design.intercept, trace)


@dataclass(frozen=True, kw_only=True, eq=False)
class ThetaRecord(GlmRecord):
    next_start: float  # R keeps ten digits of theta in the call, and a refit starts from them.


def theta_record(found: ThetaFit) -> ThetaRecord:
    """Return a search's record of the fit, whose AIC does not count theta."""
    aic = 2 * found.fit.rank - found.twice_log_likelihood
    next_start = round_significant(found.theta, 10)
    return ThetaRecord(found.problem.family, found.fit, found.problem.nobs, aic, next_start=next_start)


class ThetaFitter(GeneralizedFitter):
    """The fitter of R's `step`, in which each model on the path gets its own theta and its candidates keep that."""

    def moved(self, current: MatrixScore, terms: Terms) -> MatrixScore:
        design, theta, anchor = self.design(terms), current.fit.next_start, self._anchor(current)
        problem = glm_problem(terms, design.frame, estimated_family(theta, self.family.link), self.control)
        score = theta_record(fit_with_theta(problem, design, anchor)).score(terms, design)
        return replace(score, restart={"init_theta": theta} | ({"start": anchor} if anchor else {}))
