"""The models one term away from a fitted glm, all advanced together from that fit.

Each candidate takes quasi-Newton steps that begin with the fit's own Hessian, so a pass over the rows costs two matrix
products for all of them. With a canonical link R's iteration is Newton's, which ends at the optimum to full precision;
so does this. Any candidate for which that is in doubt is left to R's iteration.
"""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.families import Family, binomial, gaussian, poisson
from rstep.numerics.glm_rows import GlmRows, Overview, Point
from rstep.numerics.irls import Control, Estimate, GlmData
from rstep.numerics.neighbours import after_drops
from rstep.numerics.parts import Extent, advance

_CANONICAL = ((binomial, "logit"), (poisson, "log"), (gaussian, "identity"))
_MOST_IRLS_ITERATIONS = 9  # More suggest separation.
_MOST_STEPS = 14
_SMALLEST_MEAN = 1e-8
_HEAVIEST = 10
_WORST_FIT = 10  # Poisson deviance per row
_LEAST_NEWNESS = 1e-5  # The share of a column that others do not explain
_PRECISION = 1e-11  # Of the deviance. What is left at that point is estimated, and subtracted.
_BATCH, _CHUNK_CELLS = 32, 1 << 15
_FACTORS = 16  # So many rows of equal weight share one logarithm, which costs more than all else.


class Trial(NamedTuple):
    columns: Positions
    coefficients: Floats


class Neighbour(NamedTuple):
    deviance: float
    rank: int
    point: Trial


class _Slope(NamedTuple):
    change: float  # In the deviance
    gradient: Floats  # Of the log-likelihood
    means: Extent


def is_easy(data: GlmData, base: Estimate) -> bool:
    """Whether R's iteration can be trusted to reach the optimum of this fit's neighbours."""
    family, control = data.family, data.control
    return (
        any(isinstance(family, kind) and family.link == link for kind, link in _CANONICAL)
        and control.trace is None
        and control.epsilon <= Control.epsilon
        and control.maxit >= Control.maxit
        and base.converged
        and base.before.coefficients is not None
        and 0 < base.iterations <= _MOST_IRLS_ITERATIONS
        and base.deviance > 1e-6 * data.overview.weight
        and _is_moderate(data, base.means, base.deviance)
        and not (isinstance(family, binomial) and _starts_far_off(data.overview))
        and _newness(base) > _LEAST_NEWNESS
    )


def _starts_far_off(overview: Overview) -> bool:
    """An offset or heavy rows can throw R's first binomial step so far that it never comes back."""
    return bool(overview.offsets or overview.extreme_weights.high > _HEAVIEST)


def _is_moderate(data: GlmData, means: Extent, deviance: float) -> bool:
    """Where counts fit very badly, R's iteration can overshoot and run out of steps."""
    if isinstance(data.family, binomial):
        return means.low > _SMALLEST_MEAN and means.high < 1 - _SMALLEST_MEAN
    return isinstance(data.family, gaussian) or (
        means.low > _SMALLEST_MEAN and deviance < _WORST_FIT * data.overview.weight
    )


def _newness(base: Estimate) -> float:
    solution = base.solution
    sizes = np.linalg.norm(solution.inverse * solution.norms[solution.kept, None], axis=1)
    return float(1 / sizes.max()) if solution.rank else 0.0


@np.errstate(all="ignore")
def without(data: GlmData, base: Estimate, groups: Sequence[range]) -> list[Neighbour | None]:
    """The fit of all the data's columns, without each group. None marks a hard candidate."""
    solution, kept = base.solution, base.solution.kept
    beta, covariance = base.coefficients[kept], solution.inverse @ solution.inverse.T
    ranks = after_drops(solution, groups, data.control.tolerance)[1] if solution.aliased.size else None

    def task(i: int, group: range) -> Generator[Trial, _Slope, Neighbour | None]:
        gone = (kept >= group.start) & (kept < group.stop)
        stays, lost = ~gone, int(gone.sum())
        if not lost or lost == len(kept) or (ranks is not None and ranks[i] != base.rank - lost):
            return None
        lean = covariance[stays][:, gone]
        shares = np.linalg.solve(covariance[gone][:, gone], lean.T).T
        inverse_hessian = covariance[stays][:, stays] - shares @ lean.T
        return (yield from _descend(data, base, kept[stays], beta[stays] - shares @ beta[gone], inverse_hessian))

    return advance([task(*pair) for pair in enumerate(groups)], partial(_ask_slopes, data, Trial(kept, beta)))


@np.errstate(all="ignore")
def with_added(data: GlmData, base: Estimate, columns: Positions, groups: Sequence[range]) -> list[Neighbour | None]:
    """The fit of the data's `columns`, with each group of its others. None marks a hard candidate."""
    solution = base.solution
    fitted = Trial(columns[solution.kept], base.coefficients[solution.kept])
    before = Point(columns, base.before.coefficients)
    products, squares, scores = data.parts.total(partial(_cross_products, before, fitted, groups))
    whitened, covariance = solution.inverse.T @ products, solution.inverse @ solution.inverse.T
    leans = solution.inverse @ whitened
    floor = max(_LEAST_NEWNESS**2, 1e-12 / _newness(base))  # What the subtraction below can resolve

    def task(group: range, square: Floats) -> Generator[Trial, _Slope, Neighbour | None]:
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

    return advance([task(*pair) for pair in zip(groups, squares, strict=True)], partial(_ask_slopes, data, fitted))


def _descend(
    data: GlmData, base: Estimate, columns: Positions, beta: Floats, inverse_hessian: Floats
) -> Generator[Trial, _Slope, Neighbour | None]:
    """BFGS with whole steps. One that overshoots spoils its Hessian, so the fit's own must also see no slope left."""
    (move, earlier), first_inverse, least = np.zeros((2, len(beta))), inverse_hessian, np.inf
    for _ in range(_MOST_STEPS):
        change, gradient, means = yield Trial(columns, beta)
        if not change < least + _PRECISION * base.deviance:
            break
        least = change
        if (curvature := move @ (drop := earlier - gradient)) > 0:
            image = inverse_hessian @ drop
            half = np.outer(move, (move * ((1 + drop @ image / curvature) / 2) - image) / curvature)
            inverse_hessian = inverse_hessian + half + half.T
        move, earlier = inverse_hessian @ gradient, gradient
        beta, left, deviance = beta + move, float(move @ gradient), base.deviance + change
        if max(abs(left), float(gradient @ first_inverse @ gradient) / 10) < _PRECISION * deviance:
            trusted = _is_moderate(data, means, deviance) and deviance > 1e-4 * base.deviance
            return Neighbour(deviance - left, len(columns), Trial(columns, beta)) if trusted else None
    return None


def _ask_slopes(data: GlmData, fitted: Trial, points: list[Trial]) -> list[_Slope]:
    return data.parts.total(partial(_slopes, fitted, points))


def _cross_products(before: Point, fitted: Trial, groups: Sequence[range], rows: GlmRows) -> list:
    """Under the weights of the fit's factor: its columns with all, and each group with itself. Then the gradient."""
    x, weights = rows.x, rows.working(rows.eta(before))[0]
    residuals = rows.response.weights * (rows.response.y - rows.family.linkinv(rows.eta(Point(*fitted))))
    blocks = (x[:, group.start : group.stop] for group in groups)
    squares = [block.T * weights @ block for block in blocks]
    return [x[:, fitted.columns].T * weights @ x, squares, residuals @ x]


@np.errstate(all="ignore")
def _slopes(fitted: Trial, points: list[Trial], rows: GlmRows) -> list[_Slope]:
    """Deviances are taken as changes from the fit, which keeps the digits of small ones."""
    y, weights, mu = rows.response.y, rows.response.weights, rows.family.linkinv(rows.eta(Point(*fitted)))
    slopes = []
    for first in range(0, len(points), _BATCH):
        batch = points[first : first + _BATCH]
        shifts = np.zeros((len(batch), rows.x.shape[1]))
        for shift, point in zip(shifts, batch, strict=True):
            shift[point.columns] = point.coefficients
        shifts[:, fitted.columns] -= fitted.coefficients
        used = np.unique(np.concatenate([fitted.columns, *(point.columns for point in batch)]))
        x, shifts = rows.x if len(used) == rows.x.shape[1] else rows.x[:, used], shifts[:, used]
        losses, sums = np.zeros(len(batch)), np.zeros(shifts.shape)
        low, high = np.full(len(batch), np.inf), np.full(len(batch), -np.inf)
        height = _CHUNK_CELLS // len(batch) // _FACTORS * _FACTORS
        for chunk in (slice(start, start + height) for start in range(0, len(y), height)):
            loss, means = _shifted(rows.family, mu[chunk], weights[chunk], shifts @ x[chunk].T)
            losses += loss
            low, high = np.minimum(low, means.min(axis=1)), np.maximum(high, means.max(axis=1))
            np.subtract(y[chunk], means, out=means)
            means *= weights[chunk]
            sums += means @ x[chunk]
        changes = 2 * (losses - shifts @ (weights * y @ x))
        for i, point in enumerate(batch):
            slopes.append(_Slope(changes[i], sums[i, np.searchsorted(used, point.columns)], Extent(low[i], high[i])))
    return slopes


def _shifted(family: Family, mu: Floats, weights: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """The weighted change in the cumulant function, and the means, when the linear predictors move by `shift`."""
    if isinstance(family, gaussian):
        return shift * (mu + shift / 2) @ weights, mu + shift
    means = np.exp(shift, out=shift)
    means *= mu
    if isinstance(family, poisson):
        return (means - mu) @ weights, means
    growth = means + (1 - mu)
    means /= growth
    if len(weights) % _FACTORS or weights.min() < weights.max():
        return np.log(growth, out=growth) @ weights, means
    return weights[0] * np.log(growth.reshape(len(growth), _FACTORS, -1).prod(axis=1)).sum(axis=1), means
