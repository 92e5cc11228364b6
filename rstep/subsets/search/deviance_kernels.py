"""Warm-started Newton fits of a GLM's submodels, compiled. They say when they cannot vouch for a result."""

import math

import numpy as np

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel

LINKS = ("logit", "probit", "cloglog", "log", "identity", "sqrt", "inverse", "1/mu^2")
LOGIT, PROBIT, CLOGLOG, LOG, IDENTITY, SQRT, INVERSE, INVERSE_SQUARE = range(8)
BINOMIAL, POISSON, GAMMA, INVERSE_GAUSSIAN = range(4)
_REORDER = {"reassoc", "contract"}  # These let sums use vector instructions, and keep the rules for NaN.
_MOST_EVALUATIONS = 25
_SMALLEST_PIVOT = 1e-9  # The normal equations cannot resolve columns that are nearer than this.
_BLOCK = 512  # So many factors of at most 2 cannot overflow.


@kernel(fastmath=_REORDER, in_numpy=np.dot)
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def _combine_in_numpy(xt: Floats, columns: Positions, coefficients: Floats, out: Floats) -> None:
    out += coefficients @ xt[columns]


@kernel(fastmath=_REORDER, in_numpy=_combine_in_numpy)
def _combine(xt: Floats, columns: Positions, coefficients: Floats, out: Floats) -> None:
    for j in range(len(columns)):
        column, coefficient = xt[columns[j]], coefficients[j]
        for i in range(len(out)):
            out[i] += coefficient * column[i]


@kernel(fastmath=_REORDER, error_model="numpy")
def _logistic_rows(y: Floats, eta: Floats, score: Floats, curvature: Floats) -> float:
    """Do the work of `_rows` for 0/1 responses of weight one, with one exponential a row and one logarithm a block."""
    for i in range(len(y)):
        curvature[i] = math.exp(-abs(eta[i]))
    total = 0.0
    for start in range(0, len(y), _BLOCK):
        part = slice(start, start + _BLOCK)
        ys, etas, scores, curvatures, product = y[part], eta[part], score[part], curvature[part], 1.0
        for i in range(len(ys)):
            odds = curvatures[i]
            likelier = 1 / (1 + odds)
            product *= 1 + odds
            total += (etas[i] if etas[i] > 0 else 0.0) - ys[i] * etas[i]
            scores[i] = ys[i] - (likelier if etas[i] > 0 else odds * likelier)
            curvatures[i] = odds * likelier * likelier
        total += math.log(product)
    return 2 * total


@kernel(error_model="numpy")
def _mean(link: int, eta: float) -> tuple[float, float, float]:
    """Return the mean, one minus it, and its slope."""
    if link == LOGIT:
        odds = math.exp(min(eta, 700.0))
        rest = 1 / (1 + odds)
        return odds * rest, rest, odds * rest * rest
    if link == PROBIT:
        tail, slope = math.erfc(abs(eta) / math.sqrt(2)) / 2, math.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)
        return (tail, 1 - tail, slope) if eta < 0 else (1 - tail, tail, slope)
    if link == CLOGLOG:
        rate = min(math.exp(eta), 700.0)
        rest = math.exp(-rate)
        return -math.expm1(-rate), rest, rate * rest
    if link == LOG:
        mu = slope = math.exp(eta)
    elif eta <= 0:
        mu = slope = math.nan
    elif link == IDENTITY:
        mu, slope = eta, 1.0
    elif link == SQRT:
        mu, slope = eta * eta, 2 * eta
    elif link == INVERSE:
        mu, slope = 1 / eta, -1 / (eta * eta)
    else:
        mu = 1 / math.sqrt(eta)
        slope = -mu / (2 * eta)
    return mu, 1 - mu, slope


@kernel(error_model="numpy")
def _rows(family: int, link: int, ys: Floats, weights: Floats, eta: Floats, score: Floats, curvature: Floats) -> float:
    """Return the deviance, or NaN out of range, and fill in each row's score and working weight."""
    total = 0.0
    for i in range(len(ys)):
        y, (mu, rest, slope) = ys[i], _mean(link, eta[i])
        unit, residual = 0.0, y - mu
        if family == BINOMIAL:
            variance, residual = mu * rest, y * rest - (1 - y) * mu
            if y > 0:
                unit += y * math.log(y / mu)
            if y < 1:
                unit += (1 - y) * math.log((1 - y) / rest)
        elif family == POISSON:
            variance, unit = mu, (y * math.log(y / mu) if y > 0 else 0.0) - residual
        elif family == GAMMA:
            variance, unit = mu * mu, residual / mu - math.log(y / mu)
        else:
            variance, unit = mu * mu * mu, residual * residual / (2 * y * mu * mu)
        if not variance > 0:
            return math.nan
        total += weights[i] * unit
        factor = weights[i] * slope / variance
        score[i], curvature[i] = factor * residual, factor * slope
    return 2 * total


@kernel(fastmath=_REORDER, in_numpy=lambda xt, columns, curvature, _: xt[columns] * curvature @ xt[columns].T)
def _information(xt: Floats, columns: Positions, curvature: Floats, scratch: Floats) -> Floats:
    count = len(columns)
    matrix = np.empty((count, count))
    for j in range(count):
        column = xt[columns[j]]
        for i in range(len(scratch)):
            scratch[i] = curvature[i] * column[i]
        for k in range(j + 1):
            matrix[j, k] = matrix[k, j] = _dot(scratch, xt[columns[k]])
    return matrix


@kernel(error_model="numpy")
def _eliminate(matrix: Floats, pivot: int) -> None:
    """Take one step of Gauss-Jordan inversion in place."""
    scale = 1 / matrix[pivot, pivot]
    matrix[pivot, pivot] = 1.0
    for k in range(len(matrix)):
        matrix[pivot, k] *= scale
    for j in range(len(matrix)):
        if j != pivot:
            factor, matrix[j, pivot] = matrix[j, pivot], 0.0
            for k in range(len(matrix)):
                matrix[j, k] -= factor * matrix[pivot, k]


@kernel()
def _invert(matrix: Floats) -> bool:
    diagonal = np.diag(matrix).copy()
    for j in range(len(matrix)):
        if not matrix[j, j] > _SMALLEST_PIVOT * diagonal[j]:
            return False
        _eliminate(matrix, j)
    return True


@kernel(error_model="numpy")
def _warm_start(columns: Positions, larger: Positions, estimate: Floats, width: int) -> Floats:
    """Return the minimum over `columns` of the quadratic approximation at a larger model's estimate."""
    wanted, full = np.zeros(width, np.bool_), np.zeros(width)
    for column in columns:
        wanted[column] = True
    estimate, count = estimate.copy(), len(larger)
    for j in range(count):
        if not wanted[larger[j]] and estimate[j, j] > 0:
            for row in range(count + 1):
                if row != j:
                    factor = estimate[row, j] / estimate[j, j]
                    for k in range(count):
                        estimate[row, k] -= factor * estimate[j, k]
    for j in range(count):
        full[larger[j]] = estimate[count, j]
    return full[columns]


@kernel(error_model="numpy")
def newton(
    xt: Floats,
    rows: Floats,
    family: int,
    link: int,
    binary: bool,
    columns: Positions,
    larger: Positions,
    estimate: Floats,
    to_beat: float,
    result: Floats,
) -> tuple[float, float]:
    """Fit these rows of `xt` into `result`, and return the deviance and a lower bound on it, or NaN on failure.

    `rows` holds y, the weights and the offset. An estimate is the inverse information, with the coefficients as an
    extra row. Once the deviance is sure to exceed `to_beat` the fit may stop, and give infinity for it.
    """
    count, n = len(columns), xt.shape[1]
    y, weights, work = rows[0], rows[1], np.empty((4, n))
    eta, score, curvature, change = work[0], work[1], work[2], work[3]
    beta, step, gradient = _warm_start(columns, larger, estimate, len(xt)), np.zeros(count), np.empty(count)
    # For these two, the means after a linearised step solve the dual problem's constraints if they stay in range.
    has_dual = (family == BINOMIAL and link == LOGIT) or (family == POISSON and link == LOG)
    last = math.inf
    for _ in range(_MOST_EVALUATIONS):
        for i in range(n):
            eta[i], change[i] = rows[2, i], 0.0
        _combine(xt, columns, beta, eta)
        if binary:
            deviance = _logistic_rows(y, eta, score, curvature)
        else:
            deviance = _rows(family, link, y, weights, eta, score, curvature)
        if not deviance <= last * (1 + 1e-12):
            if last == math.inf:
                break
            for j in range(count):
                step[j] /= 2
                beta[j] -= step[j]
            continue
        last, inverse = deviance, _information(xt, columns, curvature, change)
        if not _invert(inverse):
            break
        for j in range(count):
            gradient[j] = _dot(xt[columns[j]], score)
        for j in range(count):
            step[j] = _dot(inverse[j], gradient)
            beta[j] += step[j]
        gain = _dot(step, gradient)
        finished = gain <= (1e-9 if has_dual else 1e-12) * deviance
        # The duality gap is a Kullback-Leibler divergence, which is at most twice the chi-squared distance, `gain`.
        beaten = has_dual and deviance - 2 * gain > to_beat and gain < 0.5 + 0.02 * (deviance - to_beat)
        if finished or beaten:
            change[:] = 0.0
            _combine(xt, columns, step, change)
            far, relative = 0, link > LOG or (link == LOG and family == BINOMIAL)
            for i in range(n):
                far += not abs(change[i]) < (0.9 if has_dual else 1e-3 * abs(eta[i]) if relative else 1e-3)
            if not far:
                for j in range(count):
                    result[count, j] = beta[j]
                    for k in range(count):
                        result[j, k] = inverse[j, k]
                return deviance - gain if finished else math.inf, deviance - 2 * gain
            if finished:
                break
    return math.nan, math.nan


@kernel(error_model="numpy")
def wald_statistics(columns: Positions, estimate: Floats, group_of: Positions, statistics: Floats) -> None:
    """Add to `statistics`, for each group, roughly what the deviance would gain without it."""
    estimate, count = estimate.copy(), len(columns)
    for j in range(count):
        group = group_of[columns[j]]
        if group < 0 or not estimate[j, j] > 0:
            continue
        statistics[group] += estimate[count, j] ** 2 / estimate[j, j]
        stop = j + 1
        while stop < count and group_of[columns[stop]] == group:
            stop += 1
        for k in range(j + 1, stop):
            factor = estimate[j, k] / estimate[j, j]
            estimate[count, k] -= factor * estimate[count, j]
            for other in range(j + 1, stop):
                estimate[other, k] -= factor * estimate[other, j]
