"""Finding theta with NLopt's BOBYQA, which stops where lme4 does, and lme4's checks of the point that it finds."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from rstep.errors import FitError
from rstep.numerics.arrays import Floats

Objective = Callable[[Floats], float]
SINGULAR_TOLERANCE = 1e-4
SINGULAR = "boundary (singular) fit: see help('isSingular')"
_ADVICE = "\n  See ?lme4::convergence and ?lme4::troubleshooting."
_STEP, _EDGE_STEP = 1e-4, 1e-5  # The steps of finite differences
_GRADIENT_TOLERANCE, _HESSIAN_TOLERANCE = 0.002, 1e-6
_OUTCOMES = {0: "OK", 5: "NLOPT_MAXEVAL_REACHED: Optimization stopped because maxeval (above) was reached."}


@dataclass(frozen=True)
class Stopping:
    """When BOBYQA stops. The defaults are those of lme4's `nloptwrap`."""

    xtol_abs: float = 1e-8
    ftol_abs: float = 1e-8
    xtol_rel: float = 1e-4
    ftol_rel: float = 0
    maxeval: int = 100_000


AT_OPTIMUM = Stopping(xtol_abs=1e-7, ftol_abs=0, xtol_rel=0)


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Floats
    value: float
    evaluations: int
    code: int = 0  # 5 if the evaluations ran out


@dataclass(frozen=True)
class Convergence:
    """What lme4 prints below a fit. `messages` are those of its checks."""

    optimizer: str
    code: int = 0
    messages: tuple[str, ...] = ()
    evaluations: int = 0
    outcomes: Mapping[int, str] = field(default_factory=lambda: _OUTCOMES)

    @property
    def outcome(self) -> str:
        return self.outcomes[self.code]


@np.errstate(all="ignore")
def bobyqa(
    objective: Objective,
    start: Floats,
    lower: Floats,
    stopping: Stopping,
    upper: Floats | None = None,
    steps: Floats | float | None = None,
) -> Minimum:
    """Minimise within bounds, without derivatives (Powell 2009). `steps` are the first, which NLopt otherwise picks."""
    import nlopt  # Only mixed models need it.

    best, count = Minimum(start, math.inf, 0), 0

    def evaluated(point: Floats, gradient: Floats) -> float:
        nonlocal best, count
        value, count = objective(point), count + 1
        if value < best.value:
            best = Minimum(point.copy(), value, 0)
        if math.isfinite(value):
            return value
        # A quadratic cannot be fitted through an infinite value.
        return 10 * abs(best.value) + 1e4 if math.isfinite(best.value) else 1e30

    search = nlopt.opt(nlopt.LN_BOBYQA, len(start))
    search.set_min_objective(evaluated)
    search.set_lower_bounds(lower)
    if upper is not None:
        search.set_upper_bounds(upper)
    if steps is not None:
        search.set_initial_step(steps)
    for name, value in vars(stopping).items():
        getattr(search, f"set_{name}")(value)
    with suppress(nlopt.RoundoffLimited):  # The best point so far is then as good as any.
        search.optimize(start)
    if not math.isfinite(best.value):
        raise FitError("the likelihood cannot be evaluated: rescale the variables, or give another 'start'")
    return Minimum(best.point, best.value, count, 5 if count >= stopping.maxeval else 0)


def off_false_edges(objective: Objective, found: Minimum, lower: Floats, stopping: Stopping) -> Minimum:
    """Search again from a point on a bound, if the criterion falls inwards from there."""
    steps = _EDGE_STEP * np.eye(len(lower))[found.point == lower]
    if not any(objective(found.point + step) < found.value for step in steps):
        return found
    again = bobyqa(objective, found.point, lower, stopping)
    return replace(again, evaluations=found.evaluations + again.evaluations)


def onto_near_edges(objective: Objective, found: Minimum, lower: Floats, tolerance: float) -> Minimum:
    """Move each parameter that is within `tolerance` of its bound onto it, if that fits better."""
    for place in np.flatnonzero((found.point > lower) & (found.point < lower + tolerance)):
        point = found.point.copy()
        point[place] = lower[place]
        if (value := objective(point)) <= found.value:
            found = replace(found, point=point, value=value)
    return found


@np.errstate(all="ignore")
def derivatives(objective: Objective, point: Floats, value: float, step: float = _STEP) -> tuple[Floats, Floats]:
    """Return the gradient and the Hessian by central differences. `value` is the objective's at the point."""
    moves = step * np.eye(len(point))
    up, down = (np.array([objective(point + sign * move) for move in moves]) for sign in (1, -1))
    bends = up + down - 2 * value
    hessian = np.diag(bends)
    for i, j in combinations(range(len(point)), 2):
        both = objective(point + moves[i] + moves[j]) + objective(point - moves[i] - moves[j]) - 2 * value
        hessian[i, j] = hessian[j, i] = (both - bends[i] - bends[j]) / 2
    return (up - down) / (2 * step), hessian / step**2


def gradient_faults(gradient: Floats, hessian: Floats) -> list[str]:
    """Return lme4's complaints about a gradient that is large both as it stands and relative to the curvature."""
    try:
        scaled = np.linalg.solve(np.linalg.cholesky(hessian).T, gradient)
    except np.linalg.LinAlgError:
        scaled = np.array(np.nan)
    if not np.isfinite(scaled).all():
        return ["unable to evaluate scaled gradient"]
    if (largest := np.minimum(np.abs(scaled), np.abs(gradient)).max()) <= _GRADIENT_TOLERANCE:
        return []
    return [
        f"Model failed to converge with max|grad| = {largest:g} (tol = {_GRADIENT_TOLERANCE}, component 1){_ADVICE}"
    ]


def hessian_faults(hessian: Floats) -> list[str]:
    """Return lme4's complaints about the curvature at a minimum."""
    if not np.isfinite(hessian).all():
        return ["Problem with Hessian check (infinite or missing values?)"]
    sizes = np.linalg.eigvalsh(hessian)
    if negative := np.count_nonzero(sizes < -_HESSIAN_TOLERANCE):
        return [f"Model failed to converge: degenerate  Hessian with {negative} negative eigenvalues{_ADVICE}"]
    if sizes[0] < _HESSIAN_TOLERANCE:
        return [" Hessian is numerically singular: parameters are not uniquely determined"]
    findings = {
        "very large eigenvalue": sizes[-1] * _HESSIAN_TOLERANCE > 1,
        "large eigenvalue ratio": sizes[0] / sizes[-1] < _HESSIAN_TOLERANCE,
    }
    return [
        f"Model is nearly unidentifiable: {name}\n - Rescale variables?" for name, holds in findings.items() if holds
    ]
