"""The order of sweeps at one lambda.

Short of full convergence, or where the penalty is not convex, the answer depends on that order. So there are two: that
of Friedman, Hastie and Tibshirani (2010) with strong rules (Tibshirani et al. 2012), and that of Breheny and Huang
(2011). Each returns whether it converged within `most_passes`, counted over the whole path.
"""

import numpy as np

from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.compiled import kernel
from rstep.penalised.descent import (
    ACTIVE,
    ACTIVE_PASSES,
    GAUSSIAN,
    INTERCEPT,
    PASSES,
    TOTAL_WEIGHT,
    Iterate,
    Problem,
    admit,
    move_intercept,
    room_for_products,
    sweep,
)
from rstep.penalised.reweighting import SMALLEST_PROBABILITY, reweight

_NCVREG_SMALLEST_VARIANCE = 1e-4


@kernel()
def _settle_active(problem: Problem, state: Iterate, strength: float, tolerance: float, most_passes: int) -> bool:
    """Sweep the active columns until they settle, all with the same weights."""
    columns = state.active[: state.counts[ACTIVE]]
    products, has_products = room_for_products(columns), False
    while state.counts[PASSES] <= most_passes:
        state.counts[PASSES] += 1
        state.counts[ACTIVE_PASSES] += 1
        change, has_products = sweep(problem, state, columns, strength, products, has_products), True
        if max(change, move_intercept(problem, state)) < tolerance:
            return True
    return False


@kernel()
def settle(
    problem: Problem, state: Iterate, columns: Positions, strength: float, tolerance: float, most_passes: int
) -> bool:
    """Sweep these columns, then the active ones until they settle, and so on, all with the same weights."""
    products, has_products = room_for_products(columns), False
    while True:
        state.counts[PASSES] += 1
        change, has_products = sweep(problem, state, columns, strength, products, has_products), True
        if max(change, move_intercept(problem, state)) < tolerance:
            return True
        if not _settle_active(problem, state, strength, tolerance, most_passes):
            return False


@kernel()
def convex_step(
    problem: Problem,
    state: Iterate,
    strong: Mask,
    means: Floats,
    strength: float,
    tolerance: float,
    most_passes: int,
) -> bool:
    """Settle the strong columns, and reweight until that changes nothing; last, check all others."""
    gaussian = problem.family == GAUSSIAN
    active_first = gaussian and state.counts[ACTIVE_PASSES] > 0
    if active_first and not _settle_active(problem, state, strength, tolerance, most_passes):
        return False
    while True:
        columns = np.flatnonzero(strong)
        earlier, earlier_intercept = state.beta[columns], state.sums[INTERCEPT]
        if not settle(problem, state, columns, strength, tolerance, most_passes):
            return False
        moved = 0.0
        if not gaussian:
            reweight(problem, state, means, 0.0)
            if state.sums[TOTAL_WEIGHT] <= SMALLEST_PROBABILITY:
                return True
            moved = state.sums[TOTAL_WEIGHT] * (state.sums[INTERCEPT] - earlier_intercept) ** 2
            for place, j in enumerate(columns):
                moved = max(moved, state.curvatures[j] * (state.beta[j] - earlier[place]) ** 2)
        if moved < tolerance and not admit(problem, state, strong, strength * problem.alpha):
            return True
        if state.counts[PASSES] > most_passes:
            return False


@kernel()
def concave_step(
    problem: Problem,
    state: Iterate,
    strong: Mask,
    means: Floats,
    strength: float,
    tolerance: float,
    most_passes: int,
) -> bool:
    """Settle the working columns; let in the strong ones that should move, and only then any others."""
    gaussian, working = problem.family == GAUSSIAN, state.is_active.copy()
    while True:
        columns, change = np.flatnonzero(working), np.inf
        products = room_for_products(columns)
        while change >= tolerance:
            state.counts[PASSES] += 1
            if state.counts[PASSES] > most_passes:
                return False
            if not gaussian:
                reweight(problem, state, means, _NCVREG_SMALLEST_VARIANCE)
            change = max(move_intercept(problem, state), sweep(problem, state, columns, strength, products, False))
        passed_over = working | ~strong
        entered = admit(problem, state, passed_over, strength * problem.alpha)
        newcomers = passed_over & strong & ~working
        if not entered:
            known = strong.copy()
            if not admit(problem, state, strong, strength * problem.alpha):
                if not gaussian:
                    reweight(problem, state, means, _NCVREG_SMALLEST_VARIANCE)
                return True
            newcomers = strong & ~known
        if gaussian:
            columns = np.flatnonzero(newcomers)
            sweep(problem, state, columns, strength, room_for_products(columns), False)
        working |= newcomers
