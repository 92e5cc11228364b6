"""The estimates of a generalised mixed model, in lme4's two stages.

The first finds theta, with the coefficients among the modes. The second finds both, and starts each iteration for the
modes from the first's linear predictor.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from rstep.errors import FitError
from rstep.models.mixed.control import is_singular
from rstep.models.mixed.generalized.criterion import Criterion, Laplace
from rstep.models.mixed.generalized.descent import Minimum, hessian_columns, minimise
from rstep.models.mixed.generalized.loadings import RandomRows
from rstep.models.mixed.generalized.outcomes import Outcomes, Working
from rstep.models.mixed.generalized.settings import Settings
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.concave import safe_inverse

FINAL, _PRELIMINARY = 1e-11, 1e-6  # What may be left to gain of the criterion
_ZERO = 1e-4  # A smaller theta is what is left of the way to zero.
_MOST_ROWS, _MOST_THETAS = 10_000, 20  # From these on, lme4 works out no Hessian.
_AT_LIMIT, _UNKNOWN = 1e-5, 1e3  # The variance of a response that is all but certain, and of its linear predictor


class Start(NamedTuple):
    theta: Floats | None = None
    eta: Floats | None = None


def settled(criterion: Criterion, start: Floats, tolerance: float, most_steps: int) -> Minimum[Laplace]:
    """Return the minimum. The criterion jumps where the modes take one step more, so near there the steps are held."""
    found = minimise(criterion, start, criterion.random.units, tolerance, most_steps)
    if found.converged or found.point.value == math.inf:
        return found
    held = replace(criterion, steps=len(found.point.found.steps))
    return minimise(held, found.parameters, criterion.random.units, tolerance, most_steps)


@dataclass(frozen=True, eq=False)
class Problem:
    """All of a model but its fixed columns."""

    random: RandomRows
    outcomes: Outcomes
    offset: Floats
    settings: Settings

    @np.errstate(all="ignore")
    def estimate(self, x: Floats, start: Start) -> "Estimate":
        """Fit with these columns, which have full rank."""
        random, outcomes, nodes = self.random, self.outcomes, self.settings.nodes
        triangle, basis = _orthonormal(x)
        identity = random.structure.on_diagonal.astype(float)
        eta = outcomes.family.linkfun(outcomes.response.start) if start.eta is None else start.eta
        first = Criterion(random, basis, self.offset, Working(outcomes, eta), 0, self.settings.tolerance)
        theta = identity * random.units if start.theta is None else start.theta
        # lme4 anchors the first stage at the identity, which shows in the last digits.
        first = replace(first, anchor=self._checked(first(identity)).found.rows)
        found = settled(first, theta, _PRELIMINARY if nodes else FINAL, self.settings.most_steps)
        modes = self._checked(found.point).found
        if nodes:
            second = replace(first, anchor=modes.rows, nodes=nodes)
            found = settled(second, np.append(found.parameters, modes.coefficients), FINAL, self.settings.most_steps)
            self._checked(found.point)
        parameters = np.append(_usual(random, found.parameters[: random.count]), found.parameters[random.count :])
        point = found.point if np.array_equal(parameters, found.parameters) else found.point.criterion(parameters)
        return Estimate(self, triangle, parameters, self._checked(point), found.converged)

    def estimate_beside(self, x: Floats, start: Start) -> "Estimate":
        """Fit from another model's estimates, or else afresh."""
        if start.eta is not None:
            with suppress(FitError):
                if (found := self.estimate(x, start)).converged:
                    return found
        return self.estimate(x, Start())

    def _checked(self, point: Laplace) -> Laplace:
        if point.value < math.inf:
            return point
        if self.outcomes.has_limits and self.outcomes.family.link != type(self.outcomes.family).default_link:
            raise FitError(
                f"PIRLS found no fit within the range of the {self.outcomes.family.link} link: use the family's "
                "default link"
            )
        raise FitError(
            "pwrssUpdate did not converge: the fixed terms may predict the response perfectly, so that their "
            "coefficients are infinite. Leave such a term out, or merge its levels"
        )


def _orthonormal(x: Floats) -> tuple[Floats, Floats]:
    """Return a triangle, and columns of a mean square of 1 that give `x` when it mixes them. They lie in rows."""
    if not x.shape[1]:
        return np.empty((0, 0)), x.T
    triangle = np.triu(lapack.dgeqrf(x)[0][: x.shape[1]]) / math.sqrt(len(x))
    return triangle, blas.dtrsm(1.0, triangle, x, side=1).T


def _usual(random: RandomRows, theta: Floats) -> Floats:
    """Return the same covariances, from triangles with no negative diagonal."""
    triangle = random.triangle(np.where(np.abs(theta) < _ZERO * random.units, 0, theta))
    return (triangle * np.where(triangle.diagonal() < 0, -1, 1))[random.cells] + 0.0


@dataclass(frozen=True, eq=False)
class Estimate:
    problem: Problem
    triangle: Floats  # It turns the coefficients into those of the criterion's columns
    parameters: Floats  # The criterion's parameters at the minimum
    point: Laplace
    converged: bool

    @property
    def theta(self) -> Floats:
        return self.parameters[: self.problem.random.count]

    @cached_property
    def _inverse_triangle(self) -> Floats:
        return lapack.dtrtri(self.triangle)[0] if len(self.triangle) else self.triangle

    @property
    def coefficients(self) -> Floats:
        own = self.parameters[len(self.theta) :] if self.problem.settings.nodes else self.point.found.coefficients
        return self._inverse_triangle @ own

    @property
    def misfit(self) -> float:
        """Minus twice the log-likelihood. As in lme4, quadrature leaves out the saturated model's."""
        return self.point.value + (0 if self.problem.settings.nodes > 1 else self.problem.outcomes.saturated)

    @np.errstate(all="ignore")
    def value_at(self, theta: Floats, coefficients: Floats) -> float:
        return replace(self.point.criterion, steps=None)(np.append(theta, self.triangle @ coefficients)).value

    @property
    def is_singular(self) -> bool:
        return is_singular(self.problem.random.structure, self.theta)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(self.point.fixed_information)
        return np.maximum(values, 1e-16 * values.max(initial=0)), vectors

    @property
    def _conditional(self) -> Floats:
        """The covariance of the criterion's coefficients, as if theta and the weights were known."""
        values, vectors = self._spectrum
        return vectors / values @ vectors.T

    @cached_property
    def is_separated(self) -> bool:
        """Whether some rows are fitted as certain, by coefficients that are on their way to infinity."""
        outcomes = self.problem.outcomes
        at_limit = (outcomes.family.variance(self.point.found.rows.mu) < _AT_LIMIT) & (outcomes.response.weights > 0)
        if not at_limit.any():
            return False
        columns = self.point.criterion.columns[:, at_limit]
        return bool((self._conditional @ columns * columns).sum(axis=0).max() > _UNKNOWN)

    def infinite(self) -> Mask:
        """Return which coefficients of a separated fit the data leave unknown."""
        sizes = self.covariance.diagonal() * (self.triangle**2).sum(axis=0)
        return sizes >= min(_UNKNOWN, sizes.max())

    @property
    def root(self) -> Floats:
        """R_X, the upper factor of the information on the coefficients."""
        values, vectors = self._spectrum
        root = (vectors * np.sqrt(values)).T @ self.triangle
        return np.triu(lapack.dgeqrf(root)[0]) if len(values) else root

    @property
    def _wants_hessian(self) -> bool:
        settings = self.problem.settings
        if (wanted := settings.control.calc_derivs) is None:
            wanted = len(self.problem.offset) < _MOST_ROWS and len(self.theta) < _MOST_THETAS
        return wanted and settings.nodes > 0 and not (self.is_singular or self.is_separated)

    @property
    def lacks_hessian(self) -> bool:
        return self._wants_hessian and self._from_hessian is None

    @cached_property
    @np.errstate(all="ignore")
    def _from_hessian(self) -> Floats | None:
        """The covariance of the criterion's coefficients from the Hessian of all parameters, if that is positive."""
        held, count = replace(self.point.criterion, steps=len(self.point.found.steps)), len(self.theta)
        units = np.append(self.problem.random.units, np.ones(len(self.triangle)))
        hessian = hessian_columns(held, self.parameters, self.point.gradient, units)
        inverse = safe_inverse((hessian + hessian.T) / 4)
        return None if inverse is None else inverse[count:, count:]

    @property
    def covariance(self) -> Floats:
        """The covariance of the coefficients.

        As in lme4, it is from the Hessian unless the fit is large or singular.
        """
        own = self._from_hessian if self._wants_hessian else None
        return self._inverse_triangle @ (self._conditional if own is None else own) @ self._inverse_triangle.T
