"""Confidence limits from the profile of the likelihood."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rstep.errors import FitError, quoted
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.intervals import PROFILE_STEPS, interpolated_limits
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.numerics.families import binomial, poisson
from rstep.numerics.glm_problem import GlmFit, score_statistic
from rstep.numerics.glm_restart import Anchor
from rstep.numerics.parts import Extent

_MOST_TRIALS = 200  # The search for one limit makes no more fits than this.


class _Point(NamedTuple):
    value: float
    root: float  # The statistic's square root, with the sign of the value's distance from the estimate
    fit: GlmFit
    anchor: Anchor | None


class Profile:
    """The fits in which one coefficient is held at a value."""

    def __init__(self, model: GeneralizedFit, column: int, test: str) -> None:
        self.model, self.column, self.test, self.x = model, column, test, model.design.matrix()
        self.dispersion = model.error_variance()
        self.error = np.sqrt(np.diag(model.covariance(True, self.dispersion)))[column]
        if not self.error > 0:
            raise FitError("the fit has no residual degrees of freedom, so it cannot be profiled")
        free = model.solution.kept[model.solution.kept != column]
        self.others, self.names = self.x[:, free], [model.design.names[other] for other in free]
        self.top = _Point(model.estimates[column], 0.0, model.fit, model.anchor)

    def limits(self, tails: Floats) -> Floats:
        """Return R's limits, from its grid. If that fails after a fit that had starting values, search for them."""
        try:
            points = self._on_grid(tails[0] / 2)
            if not any(point.fit.restarted for point in points):
                values, roots = np.array(sorted(point[:2] for point in points)).T
                return interpolated_limits(values, roots, tails)
        except FitError:
            if self.model.anchor is None:
                raise
        return np.array([self._crossing(t_quantile(tail, math.inf)) for tail in tails])

    def _fit(self, value: float, near: _Point) -> GlmFit:
        problem, eta = self.model.problem, near.fit.eta
        offset = problem.offset + value * self.x[:, self.column]
        anchor = near.anchor and replace(near.anchor, extent=Extent.of(eta - offset))
        problem = replace(problem, offset=offset).starting_from(anchor, self.names)
        return problem.fit(self.others, self.model.design.intercept and self.column != 0, eta=eta)

    def _point(self, value: float, fit: GlmFit) -> _Point:
        model = self.model
        excess = fit.deviance - model.deviance if self.test == "LRT" else score_statistic(fit, self.x, False)
        if not excess / self.dispersion > -1e-3:
            raise FitError(
                f"profiling {quoted([model.design.names[self.column]])} has found a better solution, so original fit "
                "had not converged: raise maxit, or use confint_default"
            )
        root = math.copysign(math.sqrt(max(excess / self.dispersion, 0)), value - self.top.value)
        anchor = model.anchor and replace(model.anchor, names=self.names, coefficients=fit.coefficients)
        return _Point(value, root, fit, anchor)

    def _on_grid(self, alpha: float) -> list[_Point]:
        """Return the profile at the points of R's grid."""
        model, points = self.model, [self.top]
        known = type(model.family) in (binomial, poisson)
        furthest = t_quantile(1 - alpha / 2, math.inf if known else len(model.frame) - model.design.width)
        stride = furthest / 5 * self.error
        for sign in (-1, 1):
            point = self.top
            for step in range(1, PROFILE_STEPS + 1):
                if not abs(point.root) < furthest:
                    break
                value = self.top.value + sign * step * stride
                points.append(point := self._point(value, self._fit(value, point)))
        return points

    def _crossing(self, target: float) -> float:
        """Return the value at which the root reaches `target`, or NA if the model ends first.

        Near a boundary the profile has corners and the standard error is no guide, so a grid will not do.
        """
        inside, stride, passed = self.top, target * self.error / 2, False
        for _ in range(_MOST_TRIALS):
            value = inside.value + stride
            if abs(stride) < 1e-6 * abs(value - self.top.value):
                break
            try:
                fit = self._fit(value, inside)
            except FitError:  # Outside the model, or too far to start from the last fit
                stride /= 2
                continue
            if abs((point := self._point(value, fit)).root) < abs(target):
                inside, stride = point, stride / 2 if passed else 2 * stride
            else:
                passed, stride = True, stride / 2
        return inside.value if passed else NA
