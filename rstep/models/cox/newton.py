"""Maximising the partial likelihood: from R's start and to R's stopping rule, or quickly from a model nearby."""

import sys
from dataclasses import dataclass

import numpy as np

from rstep.errors import DataError
from rstep.models.cox.likelihood import PartialLikelihood, Point
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.concave import updated_inverse
from rstep.storing import stored

_QUICK_STEPS = 14  # Too few to follow a coefficient to infinity
_QUICK_GAIN = 1e-9  # Of log-likelihood, still to be had


@stored
@dataclass(frozen=True)
class CoxControl:
    eps: float = 1e-9
    toler_chol: float = sys.float_info.epsilon**0.75
    iter_max: int = 20
    toler_inf: float = 1e-9**0.5
    timefix: bool = True


@stored
@dataclass(frozen=True, eq=False)
class CoxMaximum:
    coefficients: Floats
    variance: Floats  # Zero in the rows and columns that are aliased
    loglik: tuple[float, float]  # At the start and at the end
    score_test: float
    iterations: int
    converged: bool
    infinite: Mask

    @property
    def estimable(self) -> Mask:
        return self.variance.diagonal() > 0

    @property
    def rank(self) -> int:
        return int(self.estimable.sum())


def generalized_inverse(matrix: Floats, smallest: float) -> Floats:
    """Invert the matrix, with zeros for each column that adds no more than `smallest` to those before it."""
    factor, kept = np.zeros_like(matrix), []
    for j in range(len(matrix)):
        rest = matrix[j:, j] - factor[j:, :j] @ factor[j, :j]
        if smallest < rest[0] < np.inf:
            factor[j:, j] = rest / np.sqrt(rest[0])
            kept.append(j)
    inverse, block = np.zeros_like(matrix), np.ix_(kept, kept)
    root = np.linalg.inv(factor[block])
    inverse[block] = root.T @ root
    return inverse


def _derivatives(point: Point, x: Floats, tolerance: float) -> tuple[Floats, Floats] | None:
    """Return the gradient and the inverse of the information, or None if they overflow."""
    size = (point.expected @ x**2).max(initial=0)  # Of the sums whose differences the information holds
    information = point.information(x)
    if not (np.isfinite(size) and np.isfinite(information).all()):
        return None
    return point.gradient(x), generalized_inverse(information, tolerance * size)


@np.errstate(all="ignore")
def maximise(
    likelihood: PartialLikelihood, x: Floats, start: Floats, control: CoxControl, only_halves: bool = False
) -> CoxMaximum:
    """Maximise by Newton's method. A step that loses or overflows is cut, which counts as an iteration.

    As in R, cuts in a row divide the step by 2, then 3, then 4. Under exact ties R `only_halves` it.
    """
    best, point = start, likelihood.at(x @ start)
    if not (np.isfinite(point.value) and (derivatives := _derivatives(point, x, control.toler_chol))):
        raise DataError("initial values lead to overflow or underflow of the exp function: leave out 'init'")
    gradient, variance = derivatives
    step, initial = variance @ gradient, point.value
    score_test, iterations, cuts = float(gradient @ step), 0, 0
    converged = not (x.shape[1] and len(likelihood.sets.events))
    while not converged and iterations < control.iter_max:
        iterations += 1
        trial = likelihood.at(x @ (best + step))
        is_level = not cuts and abs(trial.value - point.value) <= control.eps * abs(trial.value) < np.inf
        is_kept = is_level or point.value <= trial.value < np.inf
        if is_kept and (derivatives := _derivatives(trial, x, control.toler_chol)):
            best, point, converged, cuts = best + step, trial, is_level, 0
            gradient, variance = derivatives
            step = variance @ gradient
        else:
            cuts += 1
            step = step / (2 if only_halves else cuts + 1)
    infinite = converged & (np.abs(step) > np.maximum(control.eps, control.toler_inf * np.abs(best)))
    return CoxMaximum(best, variance, (initial, point.value), score_test, iterations, converged, infinite)


@np.errstate(all="ignore")
def maximise_nearby(
    likelihood: PartialLikelihood, x: Floats, start: Floats, variance: Floats
) -> tuple[Floats, float] | None:
    """Return the coefficients and the maximum, or None if they are not soon found.

    `variance` is a nearby model's. BFGS updates it, so a step costs a pass over `x` and no cross product.
    """
    coefficients, point = start, likelihood.at(x @ start)
    gradient = point.gradient(x)
    for _ in range(_QUICK_STEPS):
        step = variance @ gradient
        gain = float(gradient @ step) / 2
        if 0 <= gain < _QUICK_GAIN:
            return coefficients + step, point.value + gain
        coefficients = coefficients + step
        before, point = point, likelihood.at(x @ coefficients)
        if not before.value < point.value < np.inf:
            return None
        variance = updated_inverse(variance, step, gradient - (gradient := point.gradient(x)))
    return None
