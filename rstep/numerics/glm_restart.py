"""Relatives of a fit that needed starting values.

R fits them from the family's own start, which may lie outside the model or lead nowhere. Where R's way reaches the
optimum, its result stands. Otherwise they descend from the fit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from rstep.errors import FitError, RDifferenceWarning, collected_warnings, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.glm_rows import Evaluation, GlmRows, Point
from rstep.numerics.irls import Control, Estimate, GlmData
from rstep.numerics.least_squares import decompose
from rstep.numerics.parts import Extent

_MOST_STEPS, _MOST_HALVINGS = 1000, 40
_PRECISION = 1e-13  # The share of the deviance is small, as near a boundary the steps are short and gain little.
_NEAR = 1e-4  # A mean is near a boundary within this share of the largest mean.
_VISIBLE = 1e-6  # Deviances differ visibly from this share on.


@dataclass(frozen=True, eq=False)
class Anchor:
    """The fit to start from."""

    names: Sequence[str]
    coefficients: Floats
    # The linear predictor less the offset spans this. Where the link has one bound, a constant at one end respects it.
    extent: Extent

    @classmethod
    def of(cls, data: GlmData, estimate: Estimate, names: Sequence[str]) -> Self:
        return cls(names, estimate.coefficients, data.parts.total(partial(GlmRows.extent, point=estimate.point)))

    def on(self, names: Sequence[str]) -> Self:
        """Return the anchor for a model with these columns. New ones start at zero."""
        known = dict(zip(self.names, self.coefficients, strict=True))
        return replace(self, names=names, coefficients=np.array([known.get(name, 0.0) for name in names]))


def starting_from(anchor: Anchor | None, data: GlmData) -> GlmData:
    """Return the data, able to start their fits from `anchor`, which has the same columns."""
    if anchor is None:
        return data
    return _RestartingData(data.parts, data.family, data.control, data.width, data.intercept, anchor)


@dataclass(frozen=True, eq=False)
class _RestartingData(GlmData):
    anchor: Anchor

    def estimates(self, models: Sequence[Positions]) -> list[Estimate]:
        return [self.estimate(columns) for columns in models]

    def estimate(self, columns: Positions | None = None, start: Floats | None = None, warm: bool = False) -> Estimate:
        columns = np.arange(self.width) if columns is None else columns
        try:
            with collected_warnings() as complaints:
                usual = super().estimate(columns, start, warm)
        except FitError:
            if (restarted := self._restarted(columns)) is None:
                raise
        else:
            restarted = self._restarted(columns) if self._is_in_doubt(usual, bool(complaints)) else None
            if restarted is None or not _is_clearly_below(restarted.deviance, usual.deviance):
                for message, category in complaints.items():
                    warn(message, category)
                return usual
            warn(
                "R's iteration stops short of the optimum of some models here. rstep starts them from the given fit",
                RDifferenceWarning,
            )
        self._warn(restarted.converged, restarted.boundary, restarted.means)
        return restarted

    def _is_in_doubt(self, usual: Estimate, complained: bool) -> bool:
        if self.control.maxit < Control.maxit:  # The user has asked for few steps.
            return False
        # Next to a boundary the steps shrink, and R's iteration takes that for convergence.
        low, high = usual.means.low, usual.means.high
        if complained or not self.family.accepts(np.array([low - _NEAR * high, high + _NEAR * high])):
            return True
        inherited = Point(usual.point.columns, self.anchor.coefficients[usual.point.columns])
        return _is_clearly_below(_loss(self._evaluate([inherited])[0]), usual.deviance)

    def _restarted(self, columns: Positions) -> Estimate | None:
        """Return the better of the descents from the best constant and from the anchor, which may be at a boundary."""
        points = [Point(columns, start) for start in (self.anchor.coefficients[columns], *self._constants(columns))]
        inherited, *constants = zip(points, self._evaluate(points), strict=True)
        starts = inherited, min(constants, key=lambda start: _loss(start[1]))
        fits = [self._descend(point, found) for point, found in starts if _loss(found) < math.inf]
        return min(fits, key=lambda fit: fit.deviance, default=None)

    @np.errstate(all="ignore")
    def _constants(self, columns: Positions) -> list[Floats]:
        """Return coefficients that make the linear predictor as nearly constant as these columns can."""
        factor = self.parts.total(partial(GlmRows.constant_problem, columns=columns)).matrix
        one = decompose(factor, len(columns)).coefficients(aliased=0)
        mean = self.family.linkfun(np.array([self.overview.weighted_response / self.overview.weight]))[0]
        return [level * one for level in (mean, self.anchor.extent.low, self.anchor.extent.high)]

    def _descend(self, point: Point, found: Evaluation) -> Estimate:
        """Run Fisher scoring in which the deviance never rises, so that it cannot cycle."""
        steps, converged, boundary = 0, False, False
        while not converged and steps < _MOST_STEPS:
            steps += 1
            earlier = found.deviance
            point, found, boundary = self._best_on_line(point, found)
            converged = earlier - found.deviance <= _PRECISION * (abs(earlier) + 0.1)
        solution, coefficients = self._solve(found), np.array(point.coefficients)
        if (aliased := solution.aliased).size:  # A short step leaves a share with them.
            coefficients[solution.kept] += solution.solve(aliased) @ coefficients[aliased]
            coefficients[aliased] = 0
        point = Point(point.columns, coefficients)
        return Estimate(
            solution, point, coefficients, found.deviance, found.means, steps, converged, boundary, restarted=True
        )

    def _best_on_line(self, point: Point, found: Evaluation) -> tuple[Point, Evaluation, bool]:
        """Halve a scoring step for as long as that helps. Also tell whether the whole step was out of bounds."""
        start, best, blocked = np.array(point.coefficients), found, False
        step = self._solve(found).coefficients(aliased=0) - start
        for halvings in range(_MOST_HALVINGS):
            trial = Point(point.columns, start + step / 2**halvings)
            there = self._evaluate([trial])[0]
            blocked |= bool(there.faults)
            if _loss(there) < best.deviance:
                point, best = trial, there
            elif best is not found:
                break
        return point, best, blocked


def _loss(found: Evaluation) -> float:
    return math.inf if found.faults or math.isnan(found.deviance) else found.deviance


def _is_clearly_below(deviance: float, other: float) -> bool:
    return deviance < other - _VISIBLE * (abs(other) + 0.1)
