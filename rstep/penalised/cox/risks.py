"""What a penalised Cox fit works out between sweeps: its gradient, its working weights and its deviance."""

import math
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel
from rstep.penalised.descent import Iterate
from rstep.penalised.reweighting import LARGEST_EXPONENT, exp_less_one

_SUMS_IN_ANY_ORDER = {"contract", "reassoc"}


class Risks(NamedTuple):
    """`RiskSets` and `PartialLikelihood` as a kernel can take them, with the rows in their order."""

    weights: Floats  # (n,), summing to one
    offset: Floats
    observed: Floats
    first: Positions  # Each row's latest event, or m if it is at risk for none
    events: Positions  # (m,)
    event_weights: Floats
    last_at_risk: Positions
    tie: Positions
    gone: Floats  # The share of its tie's risk that has left before each event, which is none for Breslow
    row_bounds: Positions  # Where each stratum starts, and where the last one ends
    event_bounds: Positions
    row_nodes: Positions  # (2, pairs) of a row and a node of the tree. It is empty without start times.
    event_nodes: Positions
    efron: bool
    saturated: float  # The highest log likelihood


class Expansion(NamedTuple):
    """Where the likelihood was last expanded."""

    eta: Floats
    residuals: Floats
    log_risks: Floats  # Without the weights
    totals: Floats  # The risk at each event


def _risks_in_numpy(eta: Floats, offset: Floats, weights: Floats, log_risks: Floats, risk: Floats) -> None:
    np.add(eta, offset, out=log_risks)
    log_risks -= log_risks.sum() / len(eta)
    np.multiply(weights, np.exp(log_risks), out=risk)


@kernel(fastmath=_SUMS_IN_ANY_ORDER, error_model="numpy", in_numpy=_risks_in_numpy)
def _risks_of_stratum(eta: Floats, offset: Floats, weights: Floats, log_risks: Floats, risk: Floats) -> None:
    """The log risks are centred, which keeps the risks finite."""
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
            ratio = 1 + exp_less_one(abs(log_risks[i]))
            risk[i] = weights[i] * (ratio if log_risks[i] > 0 else 1 / ratio)


@kernel(in_numpy=lambda values, sources, targets, size: np.bincount(targets, values[sources], size))
def _summed_into(values: Floats, sources: Positions, targets: Positions, size: int) -> Floats:
    sums = np.zeros(size)
    for k in range(len(sources)):
        sums[np.uint64(targets[k])] += values[np.uint64(sources[k])]
    return sums


@kernel()
def _through_tree(values: Floats, inward: Positions, outward: Positions, nodes: int, size: int) -> Floats:
    return _summed_into(_summed_into(values, inward[0], inward[1], nodes), outward[1], outward[0], size)


@kernel(in_numpy=lambda values, positions: values.take(positions))
def _picked(values: Floats, positions: Positions) -> Floats:
    picked = np.empty(len(positions))
    for k in range(len(positions)):
        picked[k] = values[np.uint64(positions[k])]  # Unsigned, so that Numba need not look for negative positions
    return picked


@kernel(in_numpy=lambda values, sums: values.cumsum(out=sums))
def _accumulate(values: Floats, sums: Floats) -> None:
    """Four at a time, as each addition to the total must wait for the one before."""
    total, whole = 0.0, len(values) // 4
    for k in range(whole):
        one = values[4 * k]
        two = one + values[4 * k + 1]
        three = two + values[4 * k + 2]
        four = three + values[4 * k + 3]
        sums[4 * k], sums[4 * k + 1], sums[4 * k + 2] = total + one, total + two, total + three
        sums[4 * k + 3] = total = total + four
    for i in range(4 * whole, len(values)):
        sums[i] = total = total + values[i]


@kernel()
def _over_rows(risks: Risks, values: Floats) -> Floats:
    """For each event, the sum over the rows at risk."""
    count, bounds = len(risks.events), risks.row_bounds
    if risks.row_nodes.size:
        return _through_tree(values, risks.row_nodes, risks.event_nodes, 2 * count, count)
    sums = np.empty(len(values))
    for k in range(len(bounds) - 1):
        _accumulate(values[bounds[k] : bounds[k + 1]], sums[bounds[k] : bounds[k + 1]])
    return _picked(sums, risks.last_at_risk)


@kernel()
def _over_events(risks: Risks, values: Floats) -> Floats:
    """For each row, the sum over the events at which it is at risk."""
    count, bounds = len(values), risks.event_bounds
    if risks.row_nodes.size:
        return _through_tree(values, risks.event_nodes, risks.row_nodes, 2 * count, len(risks.first))
    sums = np.zeros(count + 1)
    for k in range(len(bounds) - 1):
        _accumulate(values[bounds[k] : bounds[k + 1]][::-1], sums[bounds[k] : bounds[k + 1]][::-1])
    return _picked(sums, risks.first)


@kernel()
def _over_tie(risks: Risks, values: Floats, positions: Positions) -> Floats:
    """For each event, the sum over those at its time, whose values are at these positions."""
    return _picked(_summed_into(values, positions, risks.tie, len(positions)), risks.tie)


def _expand_in_numpy(
    state: Iterate, at: Expansion, observed: Floats, risk: Floats, exposure: Floats, squares: Floats
) -> float:
    eta, expected = state.eta[: len(risk)], risk * exposure
    residuals = observed - expected
    gain = (at.residuals - residuals).dot(eta - at.eta)
    state.working_weights[: len(risk)] = expected - risk * risk * squares
    at.eta[:], at.residuals[:], state.residuals[: len(risk)] = eta, residuals, residuals
    return gain


@kernel(fastmath=_SUMS_IN_ANY_ORDER, in_numpy=_expand_in_numpy)
def _expand(state: Iterate, at: Expansion, observed: Floats, risk: Floats, exposure: Floats, squares: Floats) -> float:
    eta, residuals, working_weights, gain = state.eta, state.residuals, state.working_weights, 0.0
    earlier_eta, earlier_residuals = at.eta, at.residuals
    for i in range(len(risk)):
        residual = observed[i] - risk[i] * exposure[i]
        gain += (earlier_residuals[i] - residual) * (eta[i] - earlier_eta[i])
        earlier_eta[i], earlier_residuals[i], residuals[i] = eta[i], residual, residual
    for i in range(len(risk)):
        working_weights[i] = risk[i] * (exposure[i] - risk[i] * squares[i])
    return gain


@kernel(error_model="numpy")
def reweight(risks: Risks, state: Iterate, at: Expansion) -> float:
    """Expand the likelihood at the current coefficients, keeping only the diagonal of its second derivatives.

    Returns the product of the changes in the gradient and in the linear predictor since the last expansion.
    """
    risk, bounds, gone = np.empty(len(risks.weights)), risks.row_bounds, risks.gone
    for k in range(len(bounds) - 1):
        rows = slice(bounds[k], bounds[k + 1])
        _risks_of_stratum(state.eta[rows], risks.offset[rows], risks.weights[rows], at.log_risks[rows], risk[rows])
    totals = _over_rows(risks, risk)
    if risks.efron:
        totals -= gone * _over_tie(risks, risk, risks.events)
    hazards = risks.event_weights / totals
    exposure = _over_events(risks, hazards)
    if risks.efron:
        each = np.arange(len(hazards))
        exposure -= _summed_into(_over_tie(risks, gone * hazards, each), each, risks.events, len(risk))
        # These are not quite the second derivatives, but they give R's steps. The optimum does not depend on them.
        own = _over_tie(risks, hazards * ((1 + gone * gone) / totals - 2 * gone * gone), each)
        squares = _summed_into(own, each, risks.events, len(risk))
    else:
        squares = _over_events(risks, hazards / totals)
    np.multiply(totals, 1.0, at.totals)
    return _expand(state, at, risks.observed, risk, exposure, squares)


@kernel(fastmath=_SUMS_IN_ANY_ORDER)
def deviance(risks: Risks, at: Expansion) -> float:
    likelihood = (risks.observed * at.log_risks).sum() - (risks.event_weights * np.log(at.totals)).sum()
    return 2 * (risks.saturated - likelihood)
