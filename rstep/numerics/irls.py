"""Iteratively reweighted least squares. It starts and stops where R does, so iteration counts and errors agree."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from rstep.errors import FitError, FitWarning, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.families import Family
from rstep.numerics.glm_rows import Evaluation, GlmRows, Overview, Point, Totals
from rstep.numerics.least_squares import Solution, solve_triangle
from rstep.numerics.parts import Extent, Parts, Whole, advance, finish, for_each

_START_HINT = "give start=, or use the family's default link"


@dataclass(frozen=True)
class Control:
    epsilon: float = 1e-8
    maxit: int = 25
    trace: Callable[[float, int], None] | None = None  # It is called with each deviance and its iteration.

    @property
    def tolerance(self) -> float:
        """The tolerance for aliased columns."""
        return min(1e-7, self.epsilon / 1000)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A fit, without anything that has a value per row."""

    solution: Solution  # Of the last weighted least-squares step
    before: Point  # Where that step's weights were taken
    coefficients: Floats  # Zero where aliased
    deviance: float
    means: Extent
    iterations: int
    converged: bool
    boundary: bool
    restarted: bool = field(default=False, kw_only=True)  # Whether it began at another fit, as R's way failed

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def point(self) -> Point:
        return Point(self.before.columns, self.coefficients)


@dataclass(frozen=True, eq=False)
class GlmData:
    """A response and `width` columns, from which several models can be fitted in the same passes over the rows."""

    parts: Parts[GlmRows]
    family: Family
    control: Control
    width: int
    intercept: bool

    @cached_property
    def overview(self) -> Overview:
        return self.parts.total(GlmRows.overview)

    def for_submodels(self) -> Self:
        return replace(self, parts=self.parts.derived(GlmRows.for_submodels))

    def estimate(self, columns: Positions | None = None, start: Floats | None = None, warm: bool = False) -> Estimate:
        """Fit the columns from the rows' starting values, with `start` to retreat to, or from `start` if `warm`."""
        task = self._iterate(Point(columns, start if warm else None), start)
        if isinstance(self.parts, Whole):
            return finish(task, partial(self.parts.part.evaluate, lazily=True))
        return advance([task], self._evaluate)[0]

    def estimates(self, models: Sequence[Positions]) -> list[Estimate]:
        if self.parts.in_memory or self.control.trace:  # Sharing passes gains nothing, or would mix the traces.
            return [self.estimate(columns) for columns in models]
        return advance([self._iterate(Point(columns, None), None) for columns in models], self._evaluate)

    def totals(self, estimate: Estimate) -> Totals:
        return self.parts.total(partial(GlmRows.totals, before=estimate.before, last=estimate.point))

    def null_deviance(self, estimate: Estimate) -> float:
        """Return the deviance of the intercept and offset alone. With both, that takes a fit from `estimate`."""
        if not (self.intercept and self.overview.offsets):
            mean = self.overview.weighted_response / self.overview.weight if self.intercept else None
            return self.parts.total(partial(GlmRows.constant_deviance, mean=mean))
        parts = self.parts.derived(partial(GlmRows.for_null_model, fitted=estimate.point))
        null = replace(self, parts=parts, width=1).estimate()
        if not null.converged:
            warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?", FitWarning)
        return null.deviance

    def score_statistics(self, pairs: Sequence[tuple[Estimate, Positions | None]]) -> list[float]:
        """Return Rao's statistic for each fit against the columns of a larger model."""
        questions = [(smaller.before, smaller.point, larger) for smaller, larger in pairs]
        triangles = for_each(self.parts, GlmRows.score_problem, questions)
        return [explained_squares(triangle.matrix, self.intercept) for triangle in triangles]

    def _evaluate(self, points: list[Point]) -> list[Evaluation]:
        return for_each(self.parts, partial(GlmRows.evaluate, lazily=self.parts.in_memory), points)

    def _iterate(self, first: Point, last: Floats | None) -> Generator[Point, Evaluation, Estimate]:
        control, columns = self.control, first.columns
        empty = not (self.width if columns is None else len(columns))
        point = before = Point(columns, np.empty(0)) if empty else first
        found = yield point
        if found.faults:
            raise FitError(f"cannot find valid starting values for the {self.family.link} link: {_START_HINT}")
        solution, iteration = self._solve(found), 0
        converged = boundary = empty
        dependent = solution.exactly_aliased()
        while not converged and iteration < control.maxit:
            if iteration:
                solution = self._solve(found, dependent)
            iteration += 1
            proposal = solution.coefficients(aliased=0)
            if not all(map(math.isfinite, proposal.tolist())):
                raise FitError(f"non-finite coefficients at iteration {iteration}: {_START_HINT}")
            before, earlier = point, found.deviance
            found = yield Point(columns, proposal)
            if control.trace:
                control.trace(found.deviance, iteration)
            if boundary := bool(_fault(found)):
                proposal, found = yield from self._halve(columns, last, proposal, found)
            last, point = proposal, Point(columns, proposal)
            converged = abs(found.deviance - earlier) / (abs(found.deviance) + 0.1) < control.epsilon
        if iteration:
            self._warn(converged, boundary, found.means)
        final = np.empty(0) if point.coefficients is None else point.coefficients
        return Estimate(solution, before, final, found.deviance, found.means, iteration, converged, boundary)

    def _solve(self, found: Evaluation, dependent: Sequence[int] = ()) -> Solution:
        """Solve a step's least-squares problem.

        `dependent` columns stay aliased, as under extreme weights their rounding error could pass for a new column.
        """
        step = found.step() if callable(found.step) else found.step
        if step is None or step.faults or step.triangle is None or not len(step.triangle.matrix):
            raise FitError(f"NA/NaN/Inf in the working weights, as the fit diverged: {_START_HINT}")
        return solve_triangle(step.triangle.matrix, self.control.tolerance, dependent)

    def _halve(
        self, columns: Positions | None, last: Floats | None, proposal: Floats, found: Evaluation
    ) -> Generator[Point, Evaluation, tuple[Floats, Evaluation]]:
        """Retreat towards the last good coefficients until the deviance is finite and the means are in range."""
        if last is None:
            raise FitError(f"no valid set of coefficients has been found: {_START_HINT}")
        halvings: Counter[str] = Counter()
        while fault := _fault(found):
            halvings[fault] += 1
            if halvings[fault] == 1:
                warn(fault, FitWarning)
            if halvings[fault] > self.control.maxit:
                raise FitError(f"cannot correct step size: {_START_HINT}")
            proposal = (proposal + last) / 2
            found = yield Point(columns, proposal)
        return proposal, found

    def _warn(self, converged: bool, boundary: bool, means: Extent) -> None:
        if not converged:
            warn("glm.fit: algorithm did not converge", FitWarning)
        if boundary:
            warn("glm.fit: algorithm stopped at boundary value", FitWarning)
        self.family.warn_at_boundary(np.array([means.low, means.high]))


def _fault(found: Evaluation) -> str | None:
    """Return the warning for a step that has left the model, or None for a good step."""
    if not math.isfinite(found.deviance):
        return "step size truncated due to divergence"
    return "step size truncated: out of bounds" if found.faults else None


def explained_squares(factor: Floats, intercept: bool) -> float:
    """Return what the other columns explain of the last, beyond any intercept."""
    effects = solve_triangle(factor, Control().tolerance).effects[intercept:]
    return float(effects @ effects)
