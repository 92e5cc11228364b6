"""What one part of the rows contributes to many candidates near one fit, in a few matrix products for all of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.glm_rows import GlmRows, Point
from rstep.numerics.parts import Extent

_BATCH, _CHUNK_CELLS = 32, 1 << 14
_DOUBLING = 1.256  # Where (exp(d) - 1) / d is 2
_FACTORS = 16  # So many rows of equal weight share one logarithm, which costs more than all else.


class Trial(NamedTuple):
    columns: Positions
    coefficients: Floats


class Slope(NamedTuple):
    change: float  # The change in the deviance from the fit
    gradient: Floats  # The gradient of the log-likelihood
    means: Extent
    information: Floats  # For a probit, along the way from the fit: the expected, and the observed less that


def cross_products(point: Point, columns: Positions, groups: Sequence[slice | Positions], rows: GlmRows) -> list:
    """Return the weighted products that a step from this point needs.

    They are of `columns` with all columns, of each group with itself, and of the working response with all.
    """
    x, eta = rows.x, rows.eta(point)
    weights, residuals = rows.working(eta)
    weighted = x[:, columns]
    weighted *= weights[:, None]
    squares = [(b.T * weights @ b) if (b := x[:, group]).size else np.empty((0, 0)) for group in groups]
    return [weighted.T @ x, squares, weights * (eta - rows.offset + residuals) @ x]


def scores(point: Point, rows: GlmRows) -> Floats:
    """Return the gradient of the log-likelihood at this point."""
    weights, residuals = rows.working(rows.eta(point))
    return weights * residuals @ rows.x


def excess_information(fitted: Trial, rows: GlmRows) -> Floats:
    """Return a probit's observed information less the expected."""
    x, eta = rows.x[:, fitted.columns], rows.eta(Point(*fitted))
    return x.T * (rows.response.weights * _probit_terms(eta, ndtr(eta), rows.response.y)[2]) @ x


def _probit_terms(eta: Floats, mu: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each row's score, its expected information, and its observed information less the expected."""
    density = np.exp(-0.5 * eta * eta - np.log(2 * np.pi) / 2)
    gain = density / (mu * (1 - mu))
    score = (y - mu) * gain
    return score, density * gain, score * (eta + gain * (1 - 2 * mu))


def _dense(points: Sequence[Trial], width: int) -> Floats:
    coefficients = np.zeros((len(points), width))
    for row, point in zip(coefficients, points, strict=True):
        row[point.columns] = point.coefficients
    return coefficients


def _used(points: Sequence[Trial], x: Floats) -> tuple[Positions, Floats]:
    """Return the columns that any point uses, or all if most are used, as a few idle ones cost less than a copy."""
    used = np.unique(np.concatenate([point.columns for point in points]))
    return (np.arange(x.shape[1]), x) if 4 * len(used) >= 3 * x.shape[1] else (used, x[:, used])


def _chunks(count: int, width: int) -> Iterator[slice]:
    height = _CHUNK_CELLS // width // _FACTORS * _FACTORS
    return (slice(start, start + height) for start in range(0, count, height))


@np.errstate(all="ignore")
def slopes(fitted: Trial, points: list[Trial], rows: GlmRows) -> list[Slope]:
    """Return the deviance and gradient at each point. Deviances are changes from the fit, which keeps digits."""
    y, weights, eta, link = rows.response.y, rows.response.weights, rows.eta(Point(*fitted)), rows.family.link
    mu, found = rows.family.linkinv(eta), []
    for first in range(0, len(points), _BATCH):
        batch = points[first : first + _BATCH]
        used, x = _used([fitted, *batch], rows.x)
        shifts = (_dense(batch, rows.x.shape[1]) - _dense([fitted], rows.x.shape[1]))[:, used]
        losses, sums, information = np.zeros(len(batch)), np.zeros(shifts.shape), np.zeros((len(batch), 2))
        low, high = np.full(len(batch), np.inf), np.full(len(batch), -np.inf)
        for chunk in _chunks(len(y), len(batch)):
            shift, own, weight = shifts @ x[chunk].T, y[chunk], weights[chunk]
            if link == "probit":
                moved = shift + eta[chunk]
                means = np.ascontiguousarray(ndtr(moved.T.copy()).T)  # ndtr branches, and is quicker on like values.
                losses -= np.log(means / mu[chunk]) @ (weight * own)
                losses -= np.log((1 - means) / (1 - mu[chunk])) @ (weight * (1 - own))
                score, *curvatures = _probit_terms(moved, means, own)
                shift *= shift
                information += np.transpose([curvature * shift @ weight for curvature in curvatures])
            else:
                losses -= shift @ (weight * own)
                loss, means = _shifted(link, mu[chunk], weight, shift)
                losses += loss
                score = own - means
            low, high = np.minimum(low, means.min(axis=1)), np.maximum(high, means.max(axis=1))
            score *= weight
            sums += score @ x[chunk]
        for i, point in enumerate(batch):
            gradient = sums[i, np.searchsorted(used, point.columns)]
            found.append(Slope(2 * losses[i], gradient, Extent(low[i], high[i]), information[i]))
    return found


def _shifted(link: str, mu: Floats, weights: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """Return the weighted change in the cumulant function, and the means, after the predictors move by `shift`."""
    if link == "identity":
        return shift * (mu + shift / 2) @ weights, mu + shift
    means = np.exp(shift, out=shift)
    means *= mu
    if link == "log":
        return (means - mu) @ weights, means
    growth = means + (1 - mu)
    means /= growth
    if len(weights) % _FACTORS or weights.min() < weights.max():
        return np.log(growth, out=growth) @ weights, means
    return weights[0] * np.log(growth.reshape(len(growth), _FACTORS, -1).prod(axis=1)).sum(axis=1), means


@np.errstate(all="ignore")
def hazards(starts: list[Trial], ends: list[Trial], farthest: float, rows: GlmRows) -> Positions:
    """Count the rows that make each way from a start to its end unsafe for R's iteration.

    A row does so if its linear predictor has too far to go, or its mean steepens too much.
    """
    width, counts = rows.x.shape[1], np.zeros(len(ends), dtype=np.intp)
    for batch in (slice(first, first + _BATCH) for first in range(0, len(ends), _BATCH)):
        used, x = _used(ends[batch], rows.x)
        first, last = _dense(starts[batch], width)[:, used], _dense(ends[batch], width)[:, used]
        doubtful, weights, offset = x, rows.response.weights, rows.offset
        if rows.family.link != "probit":  # Under the others, no slope can double on a short way.
            far = _long_ways(x, last - first, min(farthest, _DOUBLING))
            doubtful, weights, offset = x[far], weights[far], offset[far]
        for chunk in _chunks(len(doubtful), len(last)):
            start, end = first @ doubtful[chunk].T + offset[chunk], last @ doubtful[chunk].T + offset[chunk]
            safe = _less_than_doubles(rows.family.link, start, end) & (np.abs(end - start) < farthest)
            if not safe.all():
                counts[batch] += np.count_nonzero(~safe & (weights[chunk] > 0), axis=1)
    return counts


def _long_ways(x: Floats, moves: Floats, short: float) -> Positions:
    """Return the rows whose linear predictor some move of the coefficients takes further than `short`."""
    longest = np.empty(len(x))
    for chunk in _chunks(len(x), len(moves)):
        longest[chunk] = np.abs(moves @ x[chunk].T).max(axis=0)
    return np.flatnonzero(~(longest < short))


def _less_than_doubles(link: str, start: Floats, end: Floats) -> Mask:
    """Return whether the mean's slope, averaged between two linear predictors, is under twice that at the start."""
    if link == "log":
        return end - start < _DOUBLING
    nearest = np.maximum(end * np.sign(start), 0)  # The slope is greatest at the point nearest to zero.
    if link == "logit":  # The logarithm of its slope changes no faster than the log link's.
        return np.abs(start) - nearest < _DOUBLING
    return start * start - nearest * nearest < 2 * np.log(2)
