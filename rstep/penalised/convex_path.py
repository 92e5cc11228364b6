"""glmnet's way down its lambdas, and its rules for ending early. It is a kernel so that folds can run side by side."""

import math
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.compiled import kernel
from rstep.penalised.descent import (
    ACTIVE,
    COX,
    GAUSSIAN,
    INTERCEPT,
    PASSES,
    POISSON,
    TOTAL_WEIGHT,
    Iterate,
    Problem,
    admit,
)
from rstep.penalised.descent_schedules import convex_step
from rstep.penalised.reweighting import SMALLEST_PROBABILITY, share_explained

GOING, LEVELLED_OFF, UNCONVERGED, TOO_MANY = 0, 1, 2, 3


class Limits(NamedTuple):
    """The entries of `PathSettings` that end an iteration or a path."""

    tolerance: float
    most_passes: int
    most_ever_nonzero: int
    most_nonzero: int
    most_explained: float
    least_gain: float
    fewest_lambdas: int


class Steps(NamedTuple):
    """Each array has an entry for each lambda. The strengths are given, and the rest are filled in."""

    strengths: Floats
    intercepts: Floats
    betas: Floats
    explained: Floats


@kernel()
def _has_levelled_off(problem: Problem, state: Iterate, limits: Limits, explained: Floats) -> bool:
    if len(explained) < limits.fewest_lambdas:
        return False
    last = explained[-1]
    if np.count_nonzero(state.beta) > limits.most_nonzero or last > limits.most_explained:
        return True
    if problem.family in (POISSON, COX):
        times = 100 if problem.family == COX else 10
        return last - explained[-limits.fewest_lambdas] < times * limits.least_gain * last
    gain = last - explained[-2] if len(explained) > 1 else math.inf
    saturated = state.sums[TOTAL_WEIGHT] <= SMALLEST_PROBABILITY
    return gain < limits.least_gain * (last if problem.family == GAUSSIAN else 1) or saturated


@kernel()
def record_step(
    problem: Problem, state: Iterate, limits: Limits, steps: Steps, done: int, explained: float
) -> tuple[int, int]:
    """Keep the fit at the lambda after the `done` ones, and return how many are done then, and the outcome."""
    if state.counts[ACTIVE] > limits.most_ever_nonzero:
        return done, TOO_MANY
    steps.intercepts[done], steps.explained[done] = state.sums[INTERCEPT], explained
    for j in state.active[: state.counts[ACTIVE]]:
        steps.betas[done, j] = state.beta[j]
    return done + 1, LEVELLED_OFF if _has_levelled_off(problem, state, limits, steps.explained[: done + 1]) else GOING


@kernel()
def descend(
    problem: Problem,
    state: Iterate,
    strong: Mask,
    means: Floats,
    null_loss: float,
    limits: Limits,
    steps: Steps,
    done: int,
    passes: int,
) -> tuple[int, int]:
    """Fit the lambdas after the `done` ones, for about so many passes. Return how many are done, and the outcome."""
    last_pass, tolerance, outcome = state.counts[PASSES] + passes, limits.tolerance * null_loss, GOING
    while outcome == GOING and done < len(steps.strengths) and state.counts[PASSES] < last_pass:
        strength, earlier = steps.strengths[done], steps.strengths[done - 1] if done else 0.0
        admit(problem, state, strong, problem.alpha * (2 * strength - earlier))  # The strong rule
        if not convex_step(problem, state, strong, means, strength, tolerance, limits.most_passes):
            return done, UNCONVERGED
        explained = share_explained(problem, state, means, null_loss)
        done, outcome = record_step(problem, state, limits, steps, done, explained)
    return done, outcome
