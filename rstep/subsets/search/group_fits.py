"""Fits of subsets of groups of columns, each with a lower bound on the deviance of all its submodels."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from rstep.errors import FitError, collected_warnings
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.glm_problem import GlmFit, GlmProblem
from rstep.numerics.least_squares import Solution, column_norms, decompose, solve_triangle
from rstep.numerics.neighbours import after_drops
from rstep.numerics.rows import Rows
from rstep.subsets.search import deviance_kernels

# The links for which the deviance is convex in the coefficients, so that a local minimum is the minimum.
_CONVEX = {
    "binomial": ("logit", "probit", "cloglog", "log"),
    "poisson": ("log", "identity", "sqrt"),
    "Gamma": ("inverse", "log"),
    "inverse.gaussian": ("1/mu^2", "inverse"),
}
_MOST_GROUPS_RANKED = 15  # With more, there may be too many completely separated models to fit them all
_State = tuple[Positions, Floats]  # Columns, and the kernels' estimate for them


class GroupFit(NamedTuple):
    loss: float  # Infinite if the fit failed, or was given up as beaten
    bound: float
    state: _State | None = None  # Where Newton's method may start for a submodel
    solution: Solution | None = None  # Of the last least-squares step, where there was one


class GroupFits(ABC):
    negligible = 0.0  # A deviance that cannot be told from zero

    def __init__(self, problem: GlmProblem, x: Floats, fixed: int, widths: Sequence[int]) -> None:
        self.problem, self.x, self.fixed = problem, x, fixed
        self.spans = [range(*ends) for ends in pairwise(accumulate(widths, initial=fixed))]
        self.intercept = bool(fixed and (x[:, 0] == 1).all())
        self.failures = 0

    def steps(self) -> float:
        """Estimate how many steps of one fit are taken in kernels."""
        return 0

    def columns(self, members: Sequence[int]) -> Positions:
        return np.array([*range(self.fixed), *chain.from_iterable([self.spans[i] for i in members])], dtype=np.intp)

    @abstractmethod
    def fit(self, members: Sequence[int], larger: GroupFit, to_beat: float) -> GroupFit:
        """Fit a submodel of `larger`. The loss need be right only if it is at most `to_beat`."""

    def importance(self, members: Sequence[int], node: GroupFit) -> Sequence[float]:
        """Guess, for every group, what `node` would lose without it. The guess affects only the speed."""
        losses = np.zeros(len(self.spans))
        if node.solution and node.solution.rank:
            ends = accumulate((len(self.spans[i]) for i in members), initial=self.fixed)
            spans = [range(*pair) for pair in pairwise(ends)]
            losses[list(members)] = after_drops(node.solution, spans, self.problem.control.tolerance)[0]
        return losses.tolist()


class LeastSquaresFits(GroupFits):
    """Fits of the gaussian family with the identity link, from the triangular factor."""

    def __init__(self, problem: GlmProblem, x: Floats, fixed: int, widths: Sequence[int]) -> None:
        super().__init__(problem, x, fixed, widths)
        self._factor = Rows(x, problem.response.y - problem.offset, problem.response.weights, self.intercept).factor()
        self.negligible = 1e-26 * float(self._factor[:, -1] @ self._factor[:, -1])

    def fit(self, members: Sequence[int], larger: GroupFit, to_beat: float) -> GroupFit:
        columns = self.columns(members)
        solution = decompose(self._factor[:, np.append(columns, -1)], len(columns), self.problem.control.tolerance)
        return GroupFit(solution.rss, solution.rss, None, solution)


class PlainFits(GroupFits):
    """Fits as `glm` makes them. They bound nothing, as each may be only a local minimum."""

    def fit(self, members: Sequence[int], larger: GroupFit, to_beat: float) -> GroupFit:
        fit = self._as_glm(self.problem, self.columns(members), to_beat > -math.inf)
        return GroupFit(fit.deviance if fit else math.inf, 0.0)

    def _as_glm(self, problem: GlmProblem, columns: Positions, candidate: bool) -> GlmFit | None:
        """Fit as `glm` does, or return None on failure. A fit that serves only as a bound gives no warnings."""
        try:
            if candidate:
                return problem.fit(self.x[:, columns], self.intercept)
            with collected_warnings():
                return problem.fit(self.x[:, columns], self.intercept)
        except FitError:
            if candidate:
                self.failures += 1
            return None


class RoundedCountFits(PlainFits):
    """Fits of binomial counts that are not whole.

    The likelihood rounds them, so the deviance cannot rank the models.
    """

    def fit(self, members: Sequence[int], larger: GroupFit, to_beat: float) -> GroupFit:
        fit = self._as_glm(self.problem, self.columns(members), True)
        return GroupFit(self.problem.aic(fit) - 2 * fit.rank if fit else math.inf, 0.0)


class ConvexFits(PlainFits):
    """Fits by Newton's method from the larger model's estimate, and by `glm`'s own wherever that is in doubt."""

    def __init__(self, problem: GlmProblem, x: Floats, fixed: int, widths: Sequence[int]) -> None:
        super().__init__(problem, x, fixed, widths)
        y, weights, family = problem.response.y, problem.response.weights, _variance_name(problem)
        self._used = used = weights > 0
        self._rows = np.array([y[used], weights[used], problem.offset[used]], dtype=float)
        binary = problem.family.link == "logit" and bool(((weights == 1) & ((y == 0) | (y == 1)))[used].all())
        self._kind = list(_CONVEX).index(family), deviance_kernels.LINKS.index(problem.family.link), binary
        # With other links `glm` may stop short of the minimum or fail, and a listed deviance should be a refit's.
        link = problem.family.link
        self._steady = link in ("logit", "probit") or (link == "log" and family != "binomial")
        self._at_limit = (y == 0) | ((y == 1) & (family == "binomial"))
        if family == "binomial":
            self.negligible = 1e-9 * float(weights.sum())
            if len(widths) > _MOST_GROUPS_RANKED and self._at_limit[used].all():
                # Such a fit separates every row, so its deviance shows only where the iteration stopped.
                self.negligible = max(self.negligible, 0.1 * float(weights[used].min()))
        self._group_of = np.repeat(np.arange(-1, len(widths)), [fixed, *widths])
        self._shift = x[used].mean(axis=0) * self.intercept
        self._shift[:1] = 0
        centred = x[used] - self._shift
        norms = column_norms(centred)
        self._scale = np.where(norms > 0, norms, 1)
        self._xt = np.ascontiguousarray((centred / self._scale).T)
        self._factor = Rows(x, y, weights, self.intercept).factor()
        self._collinear = solve_triangle(self._factor, problem.control.tolerance).rank < x.shape[1]

    def fit(self, members: Sequence[int], larger: GroupFit, to_beat: float) -> GroupFit:
        columns = kept = self.columns(members)
        if self._collinear:
            kept = columns[decompose(self._factor[:, columns], len(columns), self.problem.control.tolerance).kept]
        node = self._newton(kept, larger.state, to_beat) if larger.state else None
        if node and (self._steady or node.loss > to_beat):
            return node
        fit = self._as_glm(self.problem, columns, to_beat > -math.inf)
        if fit is None:
            return (node or larger)._replace(loss=math.inf, solution=None)
        if node := node or self._newton(kept, self._state(columns, fit)):
            return node if self._steady else node._replace(loss=fit.deviance)
        node = self._without_separated_rows(columns, fit) or larger
        return GroupFit(fit.deviance, max(larger.bound, node.bound), node.state, fit.solution)

    def steps(self) -> float:
        return len(self.x) * (self.x.shape[1] + 6) ** 2 / 4

    def importance(self, members: Sequence[int], node: GroupFit) -> Sequence[float]:
        if node.solution or not node.state:
            return super().importance(members, node)
        statistics = np.zeros(len(self.spans))
        deviance_kernels.wald_statistics(*node.state, self._group_of, statistics)
        return statistics.tolist()

    def _newton(
        self, columns: Positions, start: _State, to_beat: float = math.inf, only: Mask | None = None
    ) -> GroupFit | None:
        """Return the minimum over all rows or `only` some, if Newton's method is sure of it, and otherwise None."""
        xt, rows = self._xt, self._rows
        if only is not None:
            xt, rows = np.ascontiguousarray(xt[:, only]), np.ascontiguousarray(rows[:, only])
        estimate = np.empty((len(columns) + 1, len(columns)))
        loss, bound = deviance_kernels.newton(xt, rows, *self._kind, columns, *start, to_beat, estimate)
        return None if math.isnan(bound) else GroupFit(loss, bound, (columns, estimate))

    def _state(self, columns: Positions, fit: GlmFit) -> _State:
        """Return a fit's coefficients, for the centred and scaled columns."""
        estimate = np.zeros((len(columns) + 1, len(columns)))
        estimate[-1] = fit.coefficients
        estimate[-1, :1] += fit.coefficients @ self._shift[columns]
        estimate[-1] *= self._scale[columns]
        return columns, estimate

    @np.errstate(all="ignore")
    def _without_separated_rows(self, columns: Positions, fit: GlmFit) -> GroupFit | None:
        """Fit the rows that are not separated. No row's deviance is negative, so that bounds the deviance of all."""
        response = self.problem.response
        rest = ~(self._at_limit & (np.abs(response.y - fit.mu) < 1e-5))[self._used]
        if rest.all() or not rest.any():
            return None
        x = self.x[self._used][rest][:, columns]
        factor = Rows(x, self._rows[0, rest], None, self.intercept).factor()
        solution = solve_triangle(factor, self.problem.control.tolerance)
        # Columns that only the separated rows told apart are now aliased, and hand their share to the others.
        coefficients = solution.coefficients(slice(len(columns)), aliased=0) @ fit.coefficients
        start = self._state(columns, replace(fit, coefficients=coefficients))
        return self._newton(columns[solution.kept], start, only=rest)


def _variance_name(problem: GlmProblem) -> str:
    return problem.family.family.removeprefix("quasi")


def _rounds_counts(problem: GlmProblem) -> bool:
    given, weights = problem.response.trials, problem.response.weights
    trials = given if given is not None and np.any(given > 1) else weights
    counts = np.append(trials, trials * problem.response.y)
    return problem.family.family == "binomial" and not np.allclose(counts, np.rint(counts), rtol=1e-12, atol=1e-9)


def fits_for(problem: GlmProblem) -> type[GroupFits]:
    family, link = _variance_name(problem), problem.family.link
    if (family, link) == ("gaussian", "identity"):
        return LeastSquaresFits
    if _rounds_counts(problem):
        return RoundedCountFits
    return ConvexFits if link in _CONVEX.get(family, ()) else PlainFits
