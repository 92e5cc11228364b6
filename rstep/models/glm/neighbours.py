"""The models one term away from a fitted glm, all advanced together from that fit.

Each candidate takes quasi-Newton steps that begin with the fit's own Hessian, until no slope is left. That optimum
stands for R's answer only if R's iteration heads for it (`_confirmed`), and stops close to it. With a canonical link
that iteration is Newton's, which ends at full precision. For a probit, each step leaves a share of the error: the
observed information's departure from the expected. Any candidate in doubt is left to R's iteration.
"""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.models.glm import neighbour_rows
from rstep.models.glm.neighbour_rows import Slope, Trial
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.concave import updated_inverse
from rstep.numerics.families import binomial, gaussian, poisson
from rstep.numerics.glm_rows import Point
from rstep.numerics.irls import Control, Estimate, GlmData
from rstep.numerics.neighbours import after_drops
from rstep.numerics.parts import Extent, advance

_CANONICAL = ((binomial, "logit"), (poisson, "log"), (gaussian, "identity"))
_MOST_IRLS_ITERATIONS = 9  # More suggest separation.
_MOST_STEPS = 14
_SMALLEST_MEAN = 1e-8
_LEAST_NEWNESS = 1e-5  # The share of a column that others do not explain
_PRECISION = 1e-11  # When only this share of the deviance is left to gain, it is estimated and subtracted.
_SLOWEST_RATE = 0.1  # R stops within rate^2 * epsilon of a probit's least deviance: 1e-10 of it.


class Neighbour(NamedTuple):
    deviance: float
    rank: int
    point: Trial


_Task = Generator[Trial, Slope, Neighbour | None]


def is_canonical(data: GlmData) -> bool:
    return any(isinstance(data.family, kind) and data.family.link == link for kind, link in _CANONICAL)


def may_guide(data: GlmData) -> bool:
    """Return whether any fit of this family and link can guide its neighbours."""
    return is_canonical(data) or (isinstance(data.family, binomial) and data.family.link == "probit")


def is_easy(data: GlmData, base: Estimate, test: str) -> bool:
    """Return whether this fit can guide its neighbours.

    A probit cannot if there is a test, whose small differences would show where R stops.
    """
    control = data.control
    return (
        may_guide(data)
        and (is_canonical(data) or test == "none")
        and control.trace is None
        and control.epsilon <= Control.epsilon
        and control.maxit >= Control.maxit
        and base.converged
        and base.before.coefficients is not None
        and 0 < base.iterations <= _MOST_IRLS_ITERATIONS
        and base.deviance > 1e-6 * data.overview.weight
        and _is_inside(data, base.means)
        and _newness(base) > _LEAST_NEWNESS
        and (is_canonical(data) or _probit_rate(data, base) < _SLOWEST_RATE)
    )


def _is_inside(data: GlmData, means: Extent) -> bool:
    """Return whether the means keep clear of the limits at which R holds them and warns."""
    if isinstance(data.family, binomial):
        return means.low > _SMALLEST_MEAN and means.high < 1 - _SMALLEST_MEAN
    return isinstance(data.family, gaussian) or means.low > _SMALLEST_MEAN


def _probit_rate(data: GlmData, base: Estimate) -> float:
    """Return the largest share of an error that a step of R's iteration leaves near this fit."""
    kept, inverse = base.solution.kept, base.solution.inverse
    fitted = Trial(kept if base.before.columns is None else base.before.columns[kept], base.coefficients[kept])
    excess = data.parts.total(partial(neighbour_rows.excess_information, fitted))
    return float(np.abs(np.linalg.eigvalsh(inverse.T @ excess @ inverse)).max())


def _newness(base: Estimate) -> float:
    """Return the least share of any column that the other columns do not explain."""
    solution = base.solution
    sizes = np.linalg.norm(solution.inverse * solution.norms[solution.kept, None], axis=1)
    return float(1 / sizes.max()) if solution.rank else 0.0


@np.errstate(all="ignore")
def without(data: GlmData, base: Estimate, groups: Sequence[range]) -> list[Neighbour | None]:
    """Fit all the data's columns without each group in turn. None marks a hard candidate."""
    solution, kept = base.solution, base.solution.kept
    beta, covariance = base.coefficients[kept], solution.inverse @ solution.inverse.T
    ranks = after_drops(solution, groups, data.control.tolerance)[1] if solution.aliased.size else None

    def task(i: int, group: range) -> _Task:
        gone = (kept >= group.start) & (kept < group.stop)
        stays, lost = ~gone, int(gone.sum())
        if not lost or lost == len(kept) or (ranks is not None and ranks[i] != base.rank - lost):
            return None
        lean = covariance[stays][:, gone]
        shares = np.linalg.solve(covariance[gone][:, gone], lean.T).T
        inverse_hessian = covariance[stays][:, stays] - shares @ lean.T
        return (yield from _descend(data, base, kept[stays], beta[stays] - shares @ beta[gone], inverse_hessian))

    return _finished(data, Trial(kept, beta), [task(*pair) for pair in enumerate(groups)])


@np.errstate(all="ignore")
def with_added(data: GlmData, base: Estimate, columns: Positions, groups: Sequence[range]) -> list[Neighbour | None]:
    """Fit the data's `columns` with each group of its others in turn. None marks a hard candidate."""
    solution = base.solution
    fitted = Trial(columns[solution.kept], base.coefficients[solution.kept])
    before, blocks = Point(columns, base.before.coefficients), [slice(group.start, group.stop) for group in groups]
    products, squares, _ = data.parts.total(partial(neighbour_rows.cross_products, before, fitted.columns, blocks))
    scores = data.parts.total(partial(neighbour_rows.scores, Point(*fitted)))
    whitened, covariance = solution.inverse.T @ products, solution.inverse @ solution.inverse.T
    leans = solution.inverse @ whitened
    floor = max(_LEAST_NEWNESS**2, 1e-12 / _newness(base))  # What the subtraction below can resolve

    def task(group: range, square: Floats) -> _Task:
        own = np.flatnonzero(square.diagonal() > 0)  # An empty cell is aliased, and no harm.
        added = group.start + own
        if not own.size:
            return None
        square, known = square[own][:, own], whitened[:, added]
        root, failed = lapack.dpotrf(square - known.T @ known)
        if failed:
            return None
        inverse_root = lapack.dtrtri(root)[0]
        if not np.all(np.sum(inverse_root**2, axis=1) * square.diagonal() * floor < 1):
            return None
        directions = np.vstack([-leans[:, added] @ inverse_root, inverse_root])
        inverse_hessian = directions @ directions.T
        inverse_hessian[: base.rank, : base.rank] += covariance
        members = np.append(fitted.columns, added)
        beta = np.append(fitted.coefficients, np.zeros(len(own))) + inverse_hessian @ scores[members]
        return (yield from _descend(data, base, members, beta, inverse_hessian))

    return _finished(data, fitted, [task(*pair) for pair in zip(groups, squares, strict=True)])


def _descend(data: GlmData, base: Estimate, columns: Positions, beta: Floats, inverse_hessian: Floats) -> _Task:
    """Find a candidate's optimum by BFGS with whole steps, yielding each point whose slope it needs.

    A step that overshoots spoils the Hessian, so the fit's own must also see no slope left.
    """
    (move, earlier), first_inverse, least = np.zeros((2, len(beta))), inverse_hessian, np.inf
    # For a probit, the estimate of what is left is good to the rate, which makes it as close as R comes.
    precision = _PRECISION if is_canonical(data) else max(_PRECISION, _SLOWEST_RATE * data.control.epsilon)
    for _ in range(_MOST_STEPS):
        change, gradient, means, (expected, excess) = yield Trial(columns, beta)
        if not change < least + _PRECISION * base.deviance:
            break
        least = change
        inverse_hessian = updated_inverse(inverse_hessian, move, earlier - gradient)
        move, earlier = inverse_hessian @ gradient, gradient
        beta, left, deviance = beta + move, float(move @ gradient), base.deviance + change
        if max(abs(left), float(gradient @ first_inverse @ gradient) / 10) < precision * deviance:
            quick = abs(excess) <= _SLOWEST_RATE * expected
            trusted = quick and _is_inside(data, means) and deviance > 1e-4 * base.deviance
            return Neighbour(deviance - left, len(columns), Trial(columns, beta)) if trusted else None
    return None


def _finished(data: GlmData, fitted: Trial, tasks: list[_Task]) -> list[Neighbour | None]:
    found = advance(tasks, lambda points: data.parts.total(partial(neighbour_rows.slopes, fitted, points)))
    answers = [fit.point for fit in found if fit]
    if isinstance(data.family, gaussian) or not answers:  # R's first step is then the answer.
        return found
    confirmed = iter(_confirmed(data.for_submodels(), fitted.columns, answers))
    return [fit if fit and next(confirmed) else None for fit in found]


def _confirmed(data: GlmData, shared: Positions, answers: list[Trial]) -> list[bool]:
    """Return whether R's first step, which an offset, heavy rows or wild counts can throw off, lands near each answer.

    Newton's step shrinks the error if the curvature on the way is less than twice that where it starts. Where the
    curvature falls, a step moves a linear predictor by about one, so half of R's steps must be enough to arrive.
    """
    place = np.full(data.width, -1)
    place[shared] = np.arange(len(shared))
    added = [answer.columns[place[answer.columns] < 0] for answer in answers]
    start, landings = Point(None, None), []
    products, squares, targets = data.parts.total(partial(neighbour_rows.cross_products, start, shared, added))
    for (columns, _), square in zip(answers, squares, strict=True):
        normal = products[place[columns]][:, columns]  # Added columns come last, and only the upper half is read.
        normal[len(columns) - len(square) :, len(columns) - len(square) :] = square
        _, coefficients, failed = lapack.dposv(normal, targets[columns])
        landings.append(Trial(columns, coefficients * np.nan if failed else coefficients))
    hazards = data.parts.total(partial(neighbour_rows.hazards, landings, answers, data.control.maxit / 2))
    return list(hazards == 0)
