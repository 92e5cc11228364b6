"""How cross-validation scores a fold of a penalised Cox fit, at each lambda."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rstep.models.cox.concordance import comings_and_goings, first_outlived
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import job, kernel
from rstep.penalised.cox.response import Survival
from rstep.penalised.cox.risks import Expansion, Risks, deviance, new_expansion, total_risks

_STEPS_OF_A_ROW = 20  # To rank it, and to go up and down the tree


def deviance_on(survival: Survival, weights: Floats, rows: Positions) -> Callable[[Floats], Floats]:
    """Return a function that gives these rows' deviance at each lambda, from the (n, L) predictors of all rows.

    As in R, it is Breslow's deviance, however the fit treated ties.
    """
    if not (survival.status[rows] * weights[rows]).any():
        return lambda eta: np.zeros(eta.shape[1])
    rows, risks = replace(survival, efron=False).risks(rows, weights, np.zeros(len(weights)))

    def deviances(eta: Floats) -> Floats:
        found = np.empty(eta.shape[1])
        with job(0):
            _deviances(risks, new_expansion(risks), np.ascontiguousarray(eta.T), rows, found)
        return found

    return deviances


def _pick_in_numpy(values: Floats, rows: Positions, picked: Floats) -> None:
    values.take(rows, out=picked)


@kernel(in_numpy=_pick_in_numpy)
def _pick(values: Floats, rows: Positions, picked: Floats) -> None:
    for i in range(len(rows)):
        picked[i] = values[np.uint64(rows[i])]


@kernel()
def _deviances(risks: Risks, at: Expansion, etas: Floats, rows: Positions, found: Floats) -> None:
    for k in range(len(etas)):
        _pick(etas[k], rows, at.eta)
        total_risks(risks, at.eta, at)
        found[k] = deviance(risks, at)


def concordances(survival: Survival, weights: Floats, rows: Positions, eta: Floats) -> Floats:
    """Return these rows' Harrell's C at each lambda. As in R, rows of different strata are compared too."""
    if not (survival.status[rows] * weights[rows]).any():
        return np.full(eta.shape[1], np.nan)
    rows, likelihood = replace(survival, strata=np.zeros_like(survival.strata)).likelihood(rows, weights)
    sets, weights, etas = likelihood.sets, likelihood.weights, eta.T.take(rows, axis=1)
    listed, signed, limits = comings_and_goings(sets, weights, first_outlived(sets))
    pairs = weights[sets.events] @ np.append(0, signed.cumsum())[limits]
    if pairs < 1e-14 * weights[sets.events].sum() * weights.sum():  # That is only the rounding of rows that have left.
        return np.full(len(etas), np.nan)
    concordant = np.empty(len(etas))
    with job(_STEPS_OF_A_ROW * etas.size):
        _count_concordant(etas, etas.argsort(axis=1), weights, sets.events, listed, signed, limits, concordant)
    return concordant / pairs


@kernel()
def _rank(values: Floats, order: Positions, ranks: Positions) -> None:
    """Number the distinct values from 1, given the order that sorts them."""
    rank = 0
    for place in range(len(order)):
        if place == 0 or values[order[place]] != values[order[place - 1]]:
            rank += 1
        ranks[order[place]] = rank


@kernel()
def _count_concordant(
    etas: Floats,
    orders: Positions,
    weights: Floats,
    events: Positions,
    listed: Positions,
    signed: Floats,
    limits: Positions,
    concordant: Floats,
) -> None:
    """Weigh the pairs whose event has the higher predictor, with half of those that tie, for each of `etas`.

    The rows at risk are kept by rank, and in a Fenwick tree, whose nodes sum runs of ranks.
    """
    size = len(weights) + 1
    ranks = np.empty(len(weights), dtype=np.intp)
    for k in range(len(etas)):
        _rank(etas[k], orders[k], ranks)
        by_rank, tree, start, total = np.zeros(size), np.zeros(size), 0, 0.0
        for number, event in enumerate(events):
            for place in range(start, limits[number]):
                node = ranks[listed[place]]
                by_rank[node] += signed[place]
                while node < size:
                    tree[node] += signed[place]
                    node += node & -node
            start, node, lower = limits[number], ranks[event] - 1, by_rank[ranks[event]] / 2
            while node:
                lower += tree[node]
                node &= node - 1
            total += weights[event] * lower
        concordant[k] = total
