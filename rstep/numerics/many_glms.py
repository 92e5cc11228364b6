"""R's iteration for many subsets of a glm's columns, all advanced in the same passes over the rows.

Each model takes R's own steps from R's start and stops where R does, so even the standard errors, which R takes from
before the last step, agree. The steps come from normal equations. A model for which those might lose digits, or which
nears a boundary, is reported as hard and left to `GlmData.estimate`.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, greatest, least
from rstep.numerics.glm_rows import GlmRows, Point
from rstep.numerics.irls import GlmData
from rstep.numerics.many_least_squares import Solved

WIDEST = 40  # Every model pays for the products of all columns.
MOST_ITERATIONS = 12  # More suggest separation.
LEAST_NEWNESS = 1e-5  # The share of a column's squares that the earlier ones do not explain
_MARGIN = 1e-12  # The means must stay so far from the edge of their range.
_ROWS, _MODELS = 1024, 32  # A block that stays in the processor's cache


class _Units(NamedTuple):
    """The centres and scales of the columns, which keep the normal equations well conditioned."""

    shift: Floats
    factor: Floats


class _Sums(NamedTuple):
    deviance: Floats  # (models,), NaN past a boundary
    products: Floats  # (models, pairs of columns): the lower triangle of X'WX
    gradient: Floats  # (models, columns)


class Fitted(NamedTuple):
    solved: Solved  # With a deviance of NaN for a hard model
    dispersion: Floats
    log_likelihood: Floats


class ManyGlms:
    """A fitter of many subsets of one glm's columns."""

    def __init__(self, data: GlmData) -> None:
        self.data, family = data, data.family
        count, totals = data.parts.total(_column_totals)
        shift = np.zeros(data.width)
        if data.intercept:
            shift[1:] = totals[1:] / count
        spread = np.sqrt(data.parts.total(partial(_column_squares, shift)) / count)
        # A column that is all but constant becomes zero, which makes its models hard.
        self._units = _Units(shift, np.divide(1, spread, out=np.zeros(data.width), where=spread > 1e-6 * abs(shift)))
        self._first = data.parts.total(partial(_first_sums, self._units))
        self._sums, deviance = data.parts.total(partial(_likelihood_at, False))
        other = data.parts.total(partial(_likelihood_at, True))
        with np.errstate(all="ignore"):
            self._excess = family.minus_twice_log_likelihood(self._sums, deviance) - deviance
            gap = abs(family.minus_twice_log_likelihood(*other) - other[1] - self._excess)
        # With a known dispersion the likelihood is the deviance but for a constant, unless R has to round counts.
        self.is_usable = bool(family.extra_parameters or gap < 1e-11 * (other[1] + abs(self._excess)))

    @np.errstate(all="ignore")
    def fit(self, chosen: Mask) -> Fitted:
        """Fit a model for each row of `chosen`, which marks its columns."""
        data, family, count = self.data, self.data.family, len(chosen)
        now, before, variances = np.zeros((3, *chosen.shape))
        deviance = np.full(count, np.nan)
        active, sums = np.arange(count), _Sums(*(np.repeat(part, count, axis=0) for part in self._first))
        for iteration in range(min(data.control.maxit, MOST_ITERATIONS)):
            step, inverse = _solve(sums, chosen[active])
            before[active], earlier = now[active], sums.deviance
            now[active] += step
            sums = data.parts.total(partial(_sums_at, self._units, now[active]))
            done = abs(sums.deviance - earlier) / (abs(sums.deviance) + 0.1) < data.control.epsilon
            if iteration:
                deviance[active[done]] = sums.deviance[done]
                variances[active[done]] = self._variances(inverse[..., done])
            goes_on = ~done & np.isfinite(sums.deviance)
            active, sums = active[goes_on], _Sums(*(part[goes_on] for part in sums))
            if not active.size:
                break
        residual_df, dispersion = data.overview.nobs - chosen.sum(axis=1), np.ones(count)
        deviance[(residual_df <= 0) | ~chosen.any(axis=1)] = np.nan
        if not family.fixed_dispersion:
            dispersion = data.parts.total(partial(_pearson, self._units, before, now)) / residual_df
        misfit = deviance + self._excess
        if family.extra_parameters:
            misfit = np.array([family.minus_twice_log_likelihood(self._sums, each) for each in deviance])
        coefficients = now * self._units.factor
        coefficients[:, 0] -= coefficients @ self._units.shift
        solved = Solved(np.where(chosen, coefficients, NA), np.where(chosen, variances, NA), deviance)
        return Fitted(solved, dispersion, misfit / -2)

    def _variances(self, inverse: Floats) -> Floats:
        """Return the diagonal of each model's inverse of X'WX, in the columns' own units."""
        shift, factor = self._units
        variances = np.einsum("iim->mi", inverse) * factor**2
        first = (np.eye(len(shift))[0] - shift) * factor
        variances[:, 0] = np.einsum("i,ijm,j->m", first, inverse, first)
        return variances


def _solve(sums: _Sums, chosen: Mask) -> tuple[Floats, Floats]:
    """Return each model's step, or NaN if in doubt, and its inverse of X'WX, by Gauss-Jordan elimination.

    The models lie along the last axis of the inverses.
    """
    width, mask = chosen.shape[1], chosen.T
    (rows, columns), matrix = np.tril_indices(width), np.empty((width, width, len(chosen)))
    matrix[rows, columns] = matrix[columns, rows] = sums.products.T * (mask[rows] & mask[columns])
    floors = LEAST_NEWNESS * np.einsum("iim->im", matrix)
    for j in range(width):
        pivot = matrix[j, j]
        scale = np.where(mask[j], np.where(pivot > floors[j], 1 / pivot, np.nan), 0)
        line = matrix[j] * scale
        matrix -= matrix[:, j, None] * line
        matrix[j] = matrix[:, j] = line
        matrix[j, j] = -scale
    return -np.einsum("ijm,mj->mi", matrix, sums.gradient), -matrix


class _Pair(NamedTuple):
    first: Any
    second: Any


def _column_totals(rows: GlmRows) -> _Pair:
    return _Pair(len(rows.x), rows.x.sum(axis=0))


def _column_squares(shift: Floats, rows: GlmRows) -> Floats:
    return ((rows.x - shift) ** 2).sum(axis=0)


@np.errstate(all="ignore")
def _likelihood_at(moved: bool, rows: GlmRows) -> _Pair:
    """Return the family's sums and the deviance at its starting means, or at means `moved` without any pattern."""
    mu = rows.response.start * (0.6 + 0.3 * np.sin(np.arange(len(rows.x))) if moved else 1)
    return _Pair(rows.family.likelihood_sums(rows.response, mu) if len(mu) else None, rows.deviance(mu))


def _blocks(units: _Units, rows: GlmRows) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """Yield the columns, response, prior weights and offset of some rows at a time."""
    for start in range(0, len(rows.x), _ROWS):
        block = slice(start, start + _ROWS)
        x = (rows.x[block] - units.shift) * units.factor
        yield x, rows.response.y[block], rows.response.weights[block], rows.offset[block]


@np.errstate(all="ignore")
def _first_sums(units: _Units, rows: GlmRows) -> _Sums:
    """Return the sums at the means from which all models start. The step from zero is then the whole first solution."""
    x, eta = (rows.x - units.shift) * units.factor, rows.eta(Point(None, None))
    mu, (weights, residuals) = rows.family.linkinv(eta), rows.working(eta)
    products = ((x.T * weights) @ x)[np.tril_indices(x.shape[1])]
    gradient = (weights * (eta - rows.offset + residuals)) @ x
    is_valid = not len(x) or is_inside(rows, eta, mu, weights)
    return _Sums(np.array([rows.deviance(mu)]), products[None], gradient[None] * (1 if is_valid else np.nan))


def is_inside(rows: GlmRows, eta: Floats, mu: Floats, weights: Floats | None = None) -> bool:
    """Tell whether the link and the family accept these values, with a margin."""
    edges = np.array([least(mu) - _MARGIN, greatest(mu) + _MARGIN])
    has_weights = weights is None or weights.min() >= 0
    return rows.family.link_function.accepts(eta) and rows.family.accepts(edges) and has_weights


@np.errstate(all="ignore")
def _sums_at(units: _Units, coefficients: Floats, rows: GlmRows) -> _Sums:
    count, width = coefficients.shape
    left, right = np.tril_indices(width)
    sums = _Sums(np.zeros(count), np.zeros((count, len(left))), np.zeros((count, width)))
    for x, y, prior, offset in _blocks(units, rows):
        weighted, has_offset = x * prior[:, None], offset.any()
        products = weighted[:, left] * x[:, right]
        is_logistic = rows.family.link == "logit" and rows.family.family.endswith("binomial") and not (y % 1).any()
        for start in range(0, count, _MODELS):
            models = slice(start, start + _MODELS)
            eta = coefficients[models] @ x.T
            if has_offset:
                eta += offset
            deviance, weights, scores = _logistic(eta, y, prior) if is_logistic else _any_family(rows, eta, y, prior)
            sums.deviance[models] += deviance
            sums.products[models] += weights @ products
            sums.gradient[models] += scores @ weighted
    return sums


def _any_family(rows: GlmRows, eta: Floats, y: Floats, prior: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each model's deviance, and each row's working weight and score, both without the prior weight."""
    family, link = rows.family, rows.family.link_function
    mu = link.inverse(eta)
    slope = link.slope_at(eta, mu)
    pull = slope / family.variance(mu)
    deviance, weights = family.unit_deviances(y, mu) @ prior, pull * slope
    if not is_inside(rows, eta, mu, weights):
        deviance[[not is_inside(rows, *each) for each in zip(eta, mu, weights, strict=True)]] = np.nan
    return deviance, weights, pull * (y - mu)


def _logistic(eta: Floats, y: Floats, prior: Floats) -> tuple[Floats, Floats, Floats]:
    """Return what `_any_family` does for a logistic response of 0 and 1, in a third of the time."""
    deviance = eta @ (-2 * prior * y)
    if not -eta.min() < -np.log(_MARGIN) > eta.max():
        deviance[~(np.abs(eta).max(axis=1) < -np.log(_MARGIN))] = np.nan
    odds = np.exp(eta, out=eta)
    total = odds + 1
    mu = np.divide(odds, total, out=odds)
    weights = mu / total
    return deviance + np.log(total, out=total) @ (2 * prior), weights, np.subtract(y, mu, out=mu)


@np.errstate(all="ignore")
def _pearson(units: _Units, before: Floats, last: Floats, rows: GlmRows) -> Floats:
    """Return each model's Pearson statistic. As in R, the working weights are from before the last step."""
    link, totals = rows.family.link_function, np.zeros(len(last))
    for x, y, prior, offset in _blocks(units, rows):
        for start in range(0, len(last), _MODELS):
            old, new = (each[start : start + _MODELS] @ x.T + offset for each in (before, last))
            weights = link.slope(old) ** 2 / rows.family.variance(link.inverse(old))
            totals[start : start + _MODELS] += (weights * ((y - link.inverse(new)) / link.slope(new)) ** 2) @ prior
    return totals
