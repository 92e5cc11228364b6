"""One sweep of coordinate descent, for every penalty and family, and the choice of columns to sweep."""

import math
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats, Mask, Positions, aligned_empty
from rstep.numerics.compiled import SUMS_IN_ANY_ORDER, kernel
from rstep.penalised.weighted_columns import GROUP, catch_up_and_measure, group_at, take_step

GAUSSIAN, BINOMIAL, POISSON, COX = 0, 1, 2, 3
ELASTIC_NET, MCP, SCAD = 0, 1, 2
INTERCEPT, EXPLAINED, TOTAL_WEIGHT = 0, 1, 2  # The entries of Iterate.sums
ACTIVE, PASSES, ACTIVE_PASSES = 0, 1, 2  # The entries of Iterate.counts


class Problem(NamedTuple):
    """The standardised data and the penalty. A gaussian problem has unit weights and needs no intercept."""

    x: Floats  # (p, n), a row per column; or with `by_gram` their (p, p) cross-products
    y: Floats  # (n,); or with `by_gram` its (p,) products with the columns
    weights: Floats  # (n,), summing to one
    offset: Floats
    lengths: Floats  # (p,): of the rows of x; or with `by_gram`, ones
    factors: Floats  # (p,): each column's share of the penalty
    lower: Floats
    upper: Floats
    usable: Mask  # The columns that vary and are not excluded
    family: int
    penalty: int
    alpha: float
    gamma: float
    intercept: bool
    by_gram: bool


class Iterate(NamedTuple):
    """All that the descent changes, in arrays so that kernels can write to it."""

    beta: Floats
    eta: Floats  # The columns' part in a glm's linear predictor
    step: Floats  # What a glm's sweep has yet to add to that
    residuals: Floats  # Times the working weights; with `by_gram`, their products with the columns
    working_weights: Floats
    curvatures: Floats  # (p,): each column's weighted sum of squares
    bounds: Floats  # (p,): on the size of each column's slope, which spare most columns a product with the residuals
    checked: Floats  # The residuals for which the bounds hold
    active: Positions  # The columns that have ever moved, in order of entry
    is_active: Mask
    sums: Floats
    counts: Positions


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=lambda x, j, residuals: x[j].dot(residuals))
def _product(x: Floats, j: int, residuals: Floats) -> float:
    """Return column `j`'s product with the residuals.

    It takes arrays and not the `Problem`, as Numba would count references to each of that one's arrays on every call.
    """
    total = 0.0
    for i in range(len(residuals)):
        total += x[j, i] * residuals[i]
    return total


def _catch_up_in_numpy(x: Floats, moved: int, change: float, residuals: Floats) -> None:
    residuals -= change * x[moved]


@kernel(fastmath={"contract"}, in_numpy=_catch_up_in_numpy)
def _catch_up(x: Floats, moved: int, change: float, residuals: Floats) -> None:
    """Apply one column's change to the residuals."""
    for i in range(len(residuals)):
        residuals[i] -= change * x[moved, i]


def _catch_up_and_product_in_numpy(x: Floats, moved: int, change: float, j: int, residuals: Floats) -> float:
    if change:
        residuals -= change * x[moved]
    return x[j].dot(residuals)


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_catch_up_and_product_in_numpy)
def _catch_up_and_product(x: Floats, moved: int, change: float, j: int, residuals: Floats) -> float:
    """Apply one column's change to the residuals and return their product with column `j`, in one pass."""
    total = 0.0
    for i in range(len(residuals)):
        residuals[i] = residual = residuals[i] - change * x[moved, i]
        total += x[j, i] * residual
    return total


@kernel(error_model="numpy")
def _threshold(penalty: int, pull: float, curvature: float, l1: float, l2: float, gamma: float) -> float:
    """Return the minimum along one coordinate. MCP and SCAD are rescaled by the curvature (Breheny and Huang 2011)."""
    size = abs(pull)
    if size <= l1 * (1 + 1e-13):  # At the lambda where a column enters, rounding must not let it in.
        return 0.0
    if penalty == ELASTIC_NET:
        return math.copysign(size - l1, pull) / (curvature + l2)
    if size > gamma * l1 * (1 + l2):
        return pull / (curvature * (1 + l2))
    if penalty == MCP:
        return math.copysign(size - l1, pull) / (curvature * (1 + l2 - 1 / gamma))
    if size <= l1 * (2 + l2):
        return math.copysign(size - l1, pull) / (curvature * (1 + l2))
    return math.copysign(size - gamma * l1 / (gamma - 1), pull) / (curvature * (1 + l2 - 1 / (gamma - 1)))


@kernel()
def room_for_products(columns: Positions) -> Floats:
    """Return an array in which a sweep of these columns can leave the weighted products within each group."""
    return np.empty((len(columns) + GROUP, GROUP))


@kernel(fastmath={"contract"}, error_model="numpy")
def sweep(
    problem: Problem, state: Iterate, columns: Positions, strength: float, products: Floats, has_products: bool
) -> float:
    """Update each of the columns in turn, and return the largest weighted squared change.

    A glm `has_products` if an earlier sweep of the same columns, under the same weights, has left them in `products`.
    """
    if not len(columns):
        return 0.0
    x, factors, lower, upper = problem.x, problem.factors, problem.lower, problem.upper
    beta, residuals, weights, step = state.beta, state.residuals, state.working_weights, state.step
    curvatures, active, is_active, counts = state.curvatures, state.active, state.is_active, state.counts
    gaussian, largest, explained = problem.family == GAUSSIAN, 0.0, state.sums[EXPLAINED]
    # Residuals of rows lag by a column. A glm's lag by a group of columns, and its slopes are corrected meanwhile.
    last, change, moved, changes, slopes = 0, 0.0, group_at(columns, 0), np.zeros(GROUP), np.empty(GROUP)
    for place in range(len(columns)):
        j, k = columns[place], place % GROUP
        if problem.by_gram:
            slope = residuals[j]
        elif gaussian:
            slope, last = _catch_up_and_product(x, last, change, j, residuals), j
        else:
            if k == 0:
                coming = group_at(columns, place)
                catch_up_and_measure(
                    x, weights, residuals, step, moved, changes, coming, slopes, products, place, has_products
                )
                moved = coming
                changes.fill(0)
            slope, curvatures[j] = slopes[k], products[place, k]
            for earlier in range(k):
                slope -= changes[earlier] * products[place, earlier]
        curvature, penalty = curvatures[j], strength * factors[j]
        l1, l2 = penalty * problem.alpha, penalty * (1 - problem.alpha)
        new = _threshold(problem.penalty, slope + curvature * beta[j], curvature, l1, l2, problem.gamma)
        new = min(max(new, lower[j]), upper[j])
        changes[k] = change = new - beta[j]
        if change == 0:
            continue
        if not is_active[j]:
            active[counts[ACTIVE]], is_active[j] = j, True
            counts[ACTIVE] += 1
        beta[j] = new
        explained += change * (2 * slope - change * curvature)
        largest = max(largest, curvature * change * change)
        if problem.by_gram:
            _catch_up(x, j, change, residuals)
    state.sums[EXPLAINED] = explained
    if gaussian and not problem.by_gram:
        _catch_up(x, last, change, residuals)
    elif not gaussian:
        take_step(x, weights, residuals, step, moved, changes, state.eta)
    return largest


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=np.add.reduce)
def _sum(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


def _take_off_in_numpy(residuals: Floats, change: float, weights: Floats) -> None:
    residuals -= change * weights


@kernel(fastmath={"contract"}, in_numpy=_take_off_in_numpy)
def _take_off(residuals: Floats, change: float, weights: Floats) -> None:
    for i in range(len(residuals)):
        residuals[i] -= change * weights[i]


@kernel()
def move_intercept(problem: Problem, state: Iterate) -> float:
    """Update a glm's intercept, and return its weighted squared change."""
    if problem.family == GAUSSIAN or not problem.intercept:
        return 0.0
    change = _sum(state.residuals) / state.sums[TOTAL_WEIGHT]
    state.sums[INTERCEPT] += change
    _take_off(state.residuals, change, state.working_weights)
    return state.sums[TOTAL_WEIGHT] * change * change


def _loosen_bounds_in_numpy(problem: Problem, state: Iterate) -> None:
    residuals, checked = state.residuals, state.checked
    multiple = residuals.dot(checked) / square if (square := checked.dot(checked)) else 0.0
    rest = residuals - multiple * checked
    checked[:], state.bounds[:] = residuals, abs(multiple) * state.bounds + np.sqrt(rest.dot(rest)) * problem.lengths


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_loosen_bounds_in_numpy)
def _loosen_bounds(problem: Problem, state: Iterate) -> None:
    """Make the bounds on the slopes hold for the current residuals.

    These are a multiple of those last checked, and a rest whose length limits what it adds to a slope.
    """
    residuals, checked, bounds, lengths = state.residuals, state.checked, state.bounds, problem.lengths
    along = square = rest = 0.0
    for i in range(len(residuals)):
        along += residuals[i] * checked[i]
        square += checked[i] * checked[i]
    multiple = along / square if square else 0.0
    for i in range(len(residuals)):
        rest += (residuals[i] - multiple * checked[i]) ** 2
        checked[i] = residuals[i]
    for j in range(len(bounds)):
        bounds[j] = abs(multiple) * bounds[j] + math.sqrt(rest) * lengths[j]


@kernel()
def admit(problem: Problem, state: Iterate, strong: Mask, cutoff: float) -> int:
    """Mark the columns whose slope passes `cutoff` times their share of the penalty, and return how many were new."""
    _loosen_bounds(problem, state)
    x, residuals, bounds, factors, count = problem.x, state.residuals, state.bounds, problem.factors, 0
    usable, is_doubtful = problem.usable, np.empty_like(strong)
    for k in range(len(strong)):  # Apart and with no branch, so that it can use vector instructions
        is_doubtful[k] = usable[k] & (not strong[k]) & (bounds[k] > cutoff * (1 - 1e-9) * factors[k])
    for j in np.flatnonzero(is_doubtful):
        bounds[j] = abs(residuals[j] if problem.by_gram else _product(x, j, residuals))
        if bounds[j] > cutoff * factors[j]:
            strong[j] = True
            count += 1
    return count


def new_state(problem: Problem, curvatures: Floats, intercept: float) -> Iterate:
    count, size = len(problem.factors), len(problem.y)
    eta, step, residuals, working_weights = (aligned_empty(size) for _ in range(4))
    eta[:], step[:], residuals[:], working_weights[:] = 0, 0, problem.y, 1
    return Iterate(
        beta=np.zeros(count),
        eta=eta,
        step=step,
        residuals=residuals,
        working_weights=working_weights,
        curvatures=curvatures.copy(),
        bounds=np.zeros(count),
        checked=np.zeros(size),
        active=np.zeros(count, dtype=np.intp),
        is_active=np.zeros(count, dtype=bool),
        sums=np.array([intercept, 0.0, 1.0]),
        counts=np.zeros(3, dtype=np.intp),
    )
