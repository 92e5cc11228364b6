"""The minimum of a criterion whose first parameters are those of the random terms, by a quasi-Newton method.

The criterion is even in each column of a covariance factor, so no bounds are needed. A variance of zero is then a
minimum like any other, or else a saddle.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.concave import updated_inverse

_NUDGE = 1e-6  # For differences of the gradient
_NOISE = 1e-13  # The criterion's relative rounding error
_MOST_HALVINGS = 12
_NEAR_ZERO = 0.02
_LEAST_CURVATURE = 1e-10  # The floor for the eigenvalues of a Hessian with a unit diagonal


class Smooth(Protocol):
    """A criterion at one point."""

    value: float

    @property
    def gradient(self) -> Floats: ...

    @property
    def information(self) -> Floats:
        """A rough Hessian of the last parameters. That of the parameters before them comes from differences."""


_Point = TypeVar("_Point", bound=Smooth)


class Minimum(NamedTuple, Generic[_Point]):
    parameters: Floats
    point: _Point
    converged: bool


def hessian_columns(criterion: Callable[[Floats], Smooth], at: Floats, gradient: Floats, units: Floats) -> Floats:
    """Return a column of the Hessian for each of the first parameters. `units` are their usual sizes."""
    columns = np.empty((len(at), len(units)))
    for j, unit in enumerate(units):
        nudged = at.copy()
        nudged[j] += _NUDGE * unit
        there = criterion(nudged)
        columns[:, j] = (there.gradient - gradient) / (nudged[j] - at[j]) if there.value < np.inf else np.nan
    return columns


def _curvature(
    criterion: Callable[[Floats], Smooth], at: Floats, here: Smooth, units: Floats
) -> tuple[Floats, Floats | None]:
    """Return an inverse Hessian that has been made positive, and any direction in which the criterion curves down."""
    count, hessian = len(units), np.empty((len(at), len(at)))
    hessian[count:, count:] = here.information
    hessian[:, :count] = np.nan_to_num(hessian_columns(criterion, at, here.gradient, units))
    hessian[:count] = hessian[:, :count].T.copy()
    sizes = np.abs(hessian.diagonal())
    sizes[:count] = np.maximum(sizes[:count], units**-2)
    scales = sizes**-0.5
    values, vectors = np.linalg.eigh(hessian * scales * scales[:, None])
    vectors *= scales[:, None]
    inverse = vectors / np.maximum(np.abs(values), _LEAST_CURVATURE) @ vectors.T
    return inverse, vectors[:, 0] if values[0] < -1e-5 else None


def _lower(
    criterion: Callable[[Floats], _Point], at: Floats, step: Floats, ceiling: float
) -> tuple[Floats, _Point, int] | None:
    for halvings in range(_MOST_HALVINGS):
        if (there := criterion(at + step)).value <= ceiling:
            return step, there, halvings
        step = step / (2 if halvings < 3 else 4)
    return None


def minimise(
    criterion: Callable[[Floats], _Point], start: Floats, units: Floats, tolerance: float, most_steps: int
) -> Minimum[_Point]:
    """Descend until less than `tolerance` is left to gain. `units` are the usual sizes of the first parameters."""
    at, here, count = start, criterion(start), len(units)
    if not (len(at) and here.value < np.inf):
        return Minimum(at, here, here.value < np.inf)
    inverse, is_fresh = None, False
    for _ in range(most_steps):
        if inverse is None:
            (inverse, downward), is_fresh = _curvature(criterion, at, here, units), True
        step, noise = inverse @ -here.gradient, _NOISE * (1 + abs(here.value))
        sizes = np.abs(at[:count]) / units
        if is_level := -(step @ here.gradient) / 2 < tolerance:
            if not is_fresh and sizes.min(initial=1) < _NEAR_ZERO:
                inverse = None
                continue
            if not is_fresh or downward is None:
                return Minimum(at, here, True)
            step = downward
        reach = (np.abs(step[:count]) / units / np.maximum(sizes, 0.5)).max(initial=0)
        ceiling = here.value - 100 * noise if is_level else here.value + noise
        if (found := _lower(criterion, at, step / max(1, reach / 0.6), ceiling)) is None:
            if is_fresh:
                return Minimum(at, here, bool(is_level))
            inverse = None
            continue
        step, there, halvings = found
        if halvings > 2 and not is_level and here.value - there.value < 1e-6:  # It creeps towards a jump.
            return Minimum(at + step, there, False)
        change = there.gradient - here.gradient
        inverse = updated_inverse(inverse, step, change) if step @ change > 0 and halvings < 2 else None
        at, here, is_fresh = at + step, there, False
    return Minimum(at, here, False)
