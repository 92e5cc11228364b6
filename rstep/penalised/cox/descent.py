"""The Cox family's way down its lambdas (Simon, Friedman, Hastie and Tibshirani 2011), with R's rules for stopping."""

import math

import numpy as np

from rstep.numerics.arrays import Mask
from rstep.numerics.compiled import kernel
from rstep.penalised.convex_path import GOING, UNCONVERGED, Limits, Steps, record_step
from rstep.penalised.cox.risks import Expansion, Risks, deviance, reweight
from rstep.penalised.descent import PASSES, Iterate, Problem, admit
from rstep.penalised.descent_schedules import settle


@kernel()
def descend(
    problem: Problem,
    state: Iterate,
    strong: Mask,
    risks: Risks,
    at: Expansion,
    null_deviance: float,
    limits: Limits,
    steps: Steps,
    done: int,
    passes: int,
) -> tuple[int, int]:
    """Fit the lambdas after the `done` ones, for about so many passes. Return how many are done, and the outcome.

    This stands apart from `convex_path.descend` so that the other families need not compile it.
    """
    last_pass, outcome = state.counts[PASSES] + passes, GOING
    while outcome == GOING and done < len(steps.strengths) and state.counts[PASSES] < last_pass:
        strength, earlier = steps.strengths[done], steps.strengths[done - 1] if done else 0.0
        admit(problem, state, strong, problem.alpha * (2 * strength - earlier))  # The strong rule
        while True:
            columns = np.flatnonzero(strong)
            if not settle(problem, state, columns, strength, limits.tolerance * null_deviance, limits.most_passes):
                return done, UNCONVERGED
            moved = abs(reweight(risks, state, at))
            if moved < limits.tolerance and not admit(problem, state, strong, strength * problem.alpha):
                break
            if not math.isfinite(moved):  # No number of passes would mend that.
                state.counts[PASSES] = limits.most_passes + 1
            if state.counts[PASSES] > limits.most_passes:
                return done, UNCONVERGED
        done, outcome = record_step(problem, state, limits, steps, done, 1 - deviance(risks, at) / null_deviance)
    return done, outcome
