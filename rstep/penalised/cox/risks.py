"""What a penalised Cox fit works out between sweeps: its gradient, its working weights and its deviance."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import SUMS_IN_ANY_ORDER, kernel
from rstep.penalised.descent import Iterate
from rstep.penalised.reweighting import LARGEST_EXPONENT, exponential


class Runs(NamedTuple):
    """Runs of values are summed as running sums within strata, or with start times, through the risk sets' tree."""

    bounds: Positions  # Where each stratum's values start, and where the last one's end
    picks: Positions
    inward: Positions  # (2, pairs) of a value and a node. It is empty if there is no tree.
    outward: Positions  # The same of a sum and a node


class Risks(NamedTuple):
    """The `RiskSets` and the `PartialLikelihood` as a kernel can take them, with the rows in their order."""

    weights: Floats  # (n,), summing to one
    offset: Floats
    observed: Floats
    events: Positions  # (m,)
    event_weights: Floats
    tie: Positions
    gone: Floats  # The share of its tie's risk that has left before each event, which is none for Breslow
    over_rows: Runs  # For each event, the rows at risk
    over_events: Runs  # For each row, the events at which it is at risk. These are listed in reverse.
    efron: bool
    saturated: float  # The highest log likelihood


class Expansion(NamedTuple):
    """The point at which the likelihood was last expanded, and the sums that went into that."""

    eta: Floats  # (n,)
    residuals: Floats
    log_risks: Floats  # Without the weights
    risk: Floats
    exposure: Floats  # The sum of a row's hazards
    left: Floats  # The part of that which it misses by leaving during its tie
    squares: Floats
    totals: Floats  # (m,): the risk at each event
    hazards: Floats  # In reverse
    hazard_squares: Floats  # Each hazard over its total, also in reverse
    room: Floats  # For running sums, or the nodes of a tree


def new_expansion(risks: Risks) -> Expansion:
    rows, events = len(risks.weights), len(risks.events)
    by_row = {name: np.zeros(rows) for name in ("eta", "residuals", "log_risks", "risk", "exposure", "left", "squares")}
    by_event = {name: np.zeros(events) for name in ("totals", "hazards", "hazard_squares")}
    return Expansion(**by_row, **by_event, room=np.zeros(max(rows + 1, 2 * events)))


def _risks_in_numpy(eta: Floats, offset: Floats, weights: Floats, log_risks: Floats, risk: Floats) -> None:
    np.add(eta, offset, out=log_risks)
    log_risks -= log_risks.sum() / len(eta)
    np.multiply(weights, np.exp(log_risks), out=risk)


@kernel(fastmath=SUMS_IN_ANY_ORDER, error_model="numpy", in_numpy=_risks_in_numpy)
def _risks_of_stratum(eta: Floats, offset: Floats, weights: Floats, log_risks: Floats, risk: Floats) -> None:
    """Work out each row's weighted risk. The log risks are centred, which keeps the risks finite."""
    total, extreme = 0.0, 0
    for i in range(len(eta)):
        total += eta[i] + offset[i]
    for i in range(len(eta)):
        log_risks[i] = eta[i] + offset[i] - total / len(eta)
        extreme += abs(log_risks[i]) > LARGEST_EXPONENT
    if extreme:
        for i in range(len(eta)):
            risk[i] = weights[i] * math.exp(log_risks[i])
    else:
        for i in range(len(eta)):
            risk[i] = weights[i] * exponential(log_risks[i])


def _sum_into_in_numpy(values: Floats, sources: Positions, targets: Positions, sums: Floats) -> None:
    sums[:] = np.bincount(targets, values[sources], len(sums))


@kernel(in_numpy=_sum_into_in_numpy)
def _sum_into(values: Floats, sources: Positions, targets: Positions, sums: Floats) -> None:
    sums.fill(0)
    for k in range(len(sources)):  # Unsigned, so that Numba need not look for negative positions
        sums[np.uint64(targets[k])] += values[np.uint64(sources[k])]


@kernel()
def _through_tree(values: Floats, inward: Positions, outward: Positions, nodes: Floats, sums: Floats) -> None:
    _sum_into(values, inward[0], inward[1], nodes)
    _sum_into(nodes, outward[1], outward[0], sums)


def _running_sums_in_numpy(values: Floats, bounds: Positions, picks: Positions, running: Floats, sums: Floats) -> None:
    for start, end in pairwise(bounds):
        values[start:end].cumsum(out=running[start + 1 : end + 1])
    running[0] = 0
    running.take(picks, out=sums)


@kernel(in_numpy=_running_sums_in_numpy)
def _running_sums(values: Floats, bounds: Positions, picks: Positions, running: Floats, sums: Floats) -> None:
    """Sum the values from the start of their stratum. Each pick is a position from 1, or 0 for an empty sum."""
    running[0] = 0
    for k in range(len(bounds) - 1):
        own, so_far, total = values[bounds[k] : bounds[k + 1]], running[bounds[k] + 1 :], 0.0
        for i in range(len(own) // 2):  # Two at a time, as each addition to the total must wait for the one before
            so_far[2 * i] = total + own[2 * i]
            so_far[2 * i + 1] = total = total + (own[2 * i] + own[2 * i + 1])
        if len(own) % 2:
            so_far[len(own) - 1] = total + own[-1]
    for k in range(len(picks)):
        sums[k] = running[np.uint64(picks[k])]


@kernel()
def _sum_over(runs: Runs, values: Floats, room: Floats, sums: Floats) -> None:
    if runs.inward.size:
        _through_tree(values, runs.inward, runs.outward, room, sums)
    else:
        _running_sums(values, runs.bounds, runs.picks, room, sums)


@kernel()
def total_risks(risks: Risks, eta: Floats, at: Expansion) -> None:
    """Work out each row's risk, and the total at each event as Breslow has it."""
    bounds = risks.over_rows.bounds
    for k in range(len(bounds) - 1):
        rows = slice(bounds[k], bounds[k + 1])
        _risks_of_stratum(eta[rows], risks.offset[rows], risks.weights[rows], at.log_risks[rows], at.risk[rows])
    _sum_over(risks.over_rows, at.risk, at.room, at.totals)


def _hazards_in_numpy(risks: Risks, at: Expansion) -> None:
    if risks.efron:
        gone, tie, events = risks.gone, risks.tie, risks.events
        at.totals[:] -= gone * np.bincount(tie, at.risk[events])[tie]
        shares = risks.event_weights / at.totals
        at.left[events] = np.bincount(tie, gone * shares)[tie]
        at.squares[events] = np.bincount(tie, shares * ((1 + gone * gone) / at.totals - 2 * gone * gone))[tie]
    np.divide(risks.event_weights, at.totals, out=at.hazards[::-1])
    np.divide(at.hazards, at.totals[::-1], out=at.hazard_squares)


@kernel(error_model="numpy", in_numpy=_hazards_in_numpy)
def _hazards(risks: Risks, at: Expansion) -> None:
    """Work out the hazard at each event, and under Efron's ties, what the rows of a tie miss by leaving during it.

    Efron's `squares` are not quite those of the second derivatives, but they give R's steps to the same optimum.
    """
    totals, weights, gone, tie, events = at.totals, risks.event_weights, risks.gone, risks.tie, risks.events
    risk, hazards, hazard_squares, start = at.risk, at.hazards, at.hazard_squares, 0
    while risks.efron and start < len(events):
        end, tied, left, square = start, 0.0, 0.0, 0.0
        while end < len(events) and tie[end] == tie[start]:
            tied, end = tied + risk[events[end]], end + 1
        for k in range(start, end):
            totals[k] -= gone[k] * tied
            left += gone[k] * weights[k] / totals[k]
            square += weights[k] / totals[k] * ((1 + gone[k] ** 2) / totals[k] - 2 * gone[k] ** 2)
        for k in range(start, end):
            at.left[events[k]], at.squares[events[k]] = left, square
        start = end
    for k in range(len(totals)):
        mirrored, inverse = np.uint64(len(totals) - 1 - k), 1 / totals[k]
        hazards[mirrored], hazard_squares[mirrored] = weights[k] * inverse, weights[k] * inverse * inverse


def _expand_in_numpy(state: Iterate, at: Expansion, observed: Floats) -> float:
    eta, expected = state.eta[: len(observed)], at.risk * (at.exposure - at.left)
    residuals = observed - expected
    gain = (at.residuals - residuals).dot(eta - at.eta)
    state.working_weights[: len(observed)] = expected - at.risk * at.risk * at.squares
    at.eta[:], at.residuals[:], state.residuals[: len(observed)] = eta, residuals, residuals
    return gain


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_expand_in_numpy)
def _expand(state: Iterate, at: Expansion, observed: Floats) -> float:
    """Set the residuals and the working weights, and return the product of the changes in residuals and `eta`."""
    eta, residuals, working_weights, gain = state.eta, state.residuals, state.working_weights, 0.0
    risk, exposure, left, squares = at.risk, at.exposure, at.left, at.squares
    earlier_eta, earlier_residuals = at.eta, at.residuals
    for i in range(len(risk)):
        expected = risk[i] * (exposure[i] - left[i])
        residuals[i], working_weights[i] = observed[i] - expected, expected - risk[i] * risk[i] * squares[i]
    for i in range(len(risk)):
        gain += (earlier_residuals[i] - residuals[i]) * (eta[i] - earlier_eta[i])
        earlier_eta[i], earlier_residuals[i] = eta[i], residuals[i]
    return gain


@kernel()
def reweight(risks: Risks, state: Iterate, at: Expansion) -> float:
    """Expand the likelihood at the current coefficients, keeping only the diagonal of its second derivatives.

    Return the product of the changes in the gradient and in the linear predictor since the last expansion.
    """
    total_risks(risks, state.eta, at)
    _hazards(risks, at)
    _sum_over(risks.over_events, at.hazards, at.room, at.exposure)
    if not risks.efron:
        _sum_over(risks.over_events, at.hazard_squares, at.room, at.squares)
    return _expand(state, at, risks.observed)


def _deviance_in_numpy(risks: Risks, at: Expansion) -> float:
    return 2 * (risks.saturated - risks.observed.dot(at.log_risks) + risks.event_weights.dot(np.log(at.totals)))


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_deviance_in_numpy)
def deviance(risks: Risks, at: Expansion) -> float:
    """Return the deviance at the last expansion. Events of equal weight multiply their totals, to share a logarithm."""
    observed, log_risks, weights, totals = risks.observed, at.log_risks, risks.event_weights, at.totals
    likelihood, product = 0.0, 1.0
    for i in range(len(observed)):
        likelihood += observed[i] * log_risks[i]
    for k in range(len(totals)):
        product *= totals[k]
        if not 1e-100 < product < 1e100 or k + 1 == len(totals) or weights[k + 1] != weights[k]:
            likelihood, product = likelihood - weights[k] * math.log(product), 1.0
    return 2 * (risks.saturated - likelihood)
