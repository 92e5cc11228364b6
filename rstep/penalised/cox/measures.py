"""How cross-validation scores a fold of a penalised Cox fit, at each lambda."""

from dataclasses import replace

import numpy as np

from rstep.models.cox.concordance import concordance
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import job, kernel
from rstep.penalised.cox.response import Survival
from rstep.penalised.cox.risks import Expansion, Risks, deviance, new_expansion, total_risks


def deviances(survival: Survival, weights: Floats, eta: Floats, rows: Positions) -> Floats:
    """`eta` is (n, L), for all rows. As in R, this is Breslow's deviance, however the fit treated ties."""
    if not (survival.status[rows] * weights[rows]).any():
        return np.zeros(eta.shape[1])
    rows, risks = replace(survival, efron=False).risks(rows, weights, np.zeros(len(weights)))
    found = np.empty(eta.shape[1])
    with job(0):
        _deviances(risks, new_expansion(risks), np.ascontiguousarray(eta.T), rows, found)
    return found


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


def concordances(survival: Survival, weights: Floats, eta: Floats, rows: Positions) -> Floats:
    """Harrell's C. As in R, rows of different strata are compared too."""
    if not (survival.status[rows] * weights[rows]).any():
        return np.full(eta.shape[1], np.nan)
    rows, likelihood = replace(survival, strata=0 * survival.strata).likelihood(rows, weights)
    # Many lambdas put the rows in the same order.
    orders = [np.unique(one, return_inverse=True)[1] for one in eta[rows].T]
    distinct = {order.tobytes(): order for order in orders}
    found = {
        key: concordance(likelihood.sets, order.astype(float), likelihood.weights) for key, order in distinct.items()
    }
    return np.array([found[order.tobytes()]["concordance"] for order in orders])
