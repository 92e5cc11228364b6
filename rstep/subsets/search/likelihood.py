"""Subsets of whole predictors, ranked by a penalised log-likelihood."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np

from rstep.errors import FitError
from rstep.numerics.arrays import Floats
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.rows import Rows
from rstep.subsets.search.grouped import grouped_subsets
from rstep.subsets.search.linear import linear_subsets, solve_columns
from rstep.subsets.search.results import Subset

Members = tuple[int, ...]


@dataclass(frozen=True)
class Scored:
    members: Members
    log_likelihood: float
    criterion: float


@dataclass(eq=False)
class Predictors:
    """Groups of columns, each of which is in a model or out of it as a whole."""

    problem: GlmProblem
    x: Floats  # The groups side by side, with factors in contrasts and no intercept
    widths: Sequence[int]
    factors: Sequence[int]
    intercept: bool
    linear: bool  # Least squares, whose log-likelihood bestglm gives without its constants
    _fitted: dict[Members, float] = field(default_factory=dict)

    def has_constant(self, members: Sequence[int]) -> bool:
        """Tell whether a model spans the constant.

        Without an intercept, its first factor has a column for every level.
        """
        return self.intercept or not set(members).isdisjoint(self.factors)

    def matrix(self, members: Sequence[int], constant: bool) -> Floats:
        spans = list(pairwise(accumulate(self.widths, initial=0)))
        parts = [self.x[:, slice(*spans[member])] for member in members]
        return np.asfortranarray(np.hstack([np.ones((len(self.x), int(constant))), *parts]))

    def coefficients(self, members: Members) -> int:
        return sum(self.widths[member] for member in members)

    def dependent_columns(self) -> list[int]:
        """Return those of the single columns that the ones on their left span."""
        x, response = self.matrix(list(range(len(self.widths))), self.intercept), self.problem.response
        factor = Rows(x, response.y, response.weights, self.intercept).factor()
        return [column - self.intercept for column in solve_columns(factor, list(range(x.shape[1]))).aliased]

    def search(self, nbest: int, nvmax: int, method: str | None, really_big: bool) -> list[list[Subset]]:
        """Return lists of equally large subsets, each best first. A `method` is for least squares on single columns."""
        everything = range(len(self.widths))
        free = [group for group in everything if self.intercept or group not in self.factors]
        lists = self.search_beside([], free, nbest, nvmax, method, really_big)
        for factor in [] if self.intercept or not nvmax else self.factors:
            rest = [group for group in everything if group > factor or group not in self.factors]
            lists += self.search_beside([factor], rest, nbest, nvmax - 1, method, really_big)
        return lists

    def search_beside(
        self, held: list[int], free: list[int], nbest: int, nvmax: int, method: str | None, really_big: bool
    ) -> list[list[Subset]]:
        """Return the best subsets of up to `nvmax` of the `free` groups, with the `held` ones in every subset."""
        constant, problem = self.has_constant(held), self.problem
        x, widths = self.matrix([*held, *free], constant), [self.widths[group] for group in free]
        fixed = x.shape[1] - sum(widths)
        if method is None:
            lists = list(grouped_subsets(problem, x, fixed, widths, nbest, nvmax, really_big).values())
        else:
            rows = Rows(x, problem.response.y - problem.offset, problem.response.weights, constant)
            lists = linear_subsets(rows.factor(), fixed, nbest, nvmax, method, really_big)
        return [
            [Subset(tuple(sorted([*held, *(free[i] for i in found.members)])), found.loss) for found in subsets]
            for subsets in lists
        ]

    def null_deviance(self, null: Subset) -> float:
        if self.linear or not math.isfinite(null.loss):
            return null.loss
        return self.problem.fit(self.matrix((), self.intercept), self.intercept).deviance

    def log_likelihood(self, subset: Subset) -> float:
        problem, members = self.problem, subset.members
        if not math.isfinite(subset.loss):
            return -math.inf
        if self.linear:
            return -problem.nobs / 2 * math.log(subset.loss / problem.nobs) if subset.loss > 0 else math.inf
        if members not in self._fitted:
            constant = self.has_constant(members)
            try:
                fit = problem.fit(self.matrix(members, constant), constant)
            except FitError as error:
                raise FitError(f"a model among the best cannot be fitted by glm: {error}") from None
            self._fitted[members] = fit.rank + problem.family.extra_parameters - problem.aic(fit) / 2
        return self._fitted[members]

    def ranked(self, lists: Sequence[Sequence[Subset]], penalty: Callable[[int], float]) -> Iterator[Scored]:
        """Merge the lists by criterion. A model is fitted only once the one before it in its list is taken."""

        def scored(subset: Subset) -> Scored:
            value = self.log_likelihood(subset)
            return Scored(subset.members, value, penalty(self.coefficients(subset.members)) - 2 * value)

        return heapq.merge(*(map(scored, subsets) for subsets in lists), key=_rank)


def _rank(model: Scored) -> tuple[float, float]:
    return math.inf if math.isnan(model.criterion) else model.criterion, -model.log_likelihood
