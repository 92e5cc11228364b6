"""How cross-validation scores a fold of a penalised Cox fit, at each lambda."""

from dataclasses import replace

import numpy as np

from rstep.models.cox.concordance import concordance
from rstep.numerics.arrays import Floats, Positions
from rstep.penalised.cox.response import Survival, saturated


def deviances(survival: Survival, weights: Floats, eta: Floats, rows: Positions) -> Floats:
    """`eta` is (n, L), for all rows. As in R, this is Breslow's deviance, however the fit treated ties."""
    if not (survival.status[rows] * weights[rows]).any():
        return np.zeros(eta.shape[1])
    rows, likelihood = replace(survival, efron=False).likelihood(rows, weights)
    log_risks = eta.take(rows, axis=0)
    log_risks -= likelihood.weights @ log_risks / likelihood.weights.sum()
    totals = likelihood.at_risk(np.exp(log_risks) * likelihood.weights[:, None])
    return 2 * (saturated(likelihood) - likelihood.observed @ log_risks + likelihood.event_weights @ np.log(totals))


def concordances(survival: Survival, weights: Floats, eta: Floats, rows: Positions) -> Floats:
    """Harrell's C. As in R, rows of different strata are compared too."""
    if not (survival.status[rows] * weights[rows]).any():
        return np.full(eta.shape[1], np.nan)
    rows, likelihood = replace(survival, strata=0 * survival.strata).likelihood(rows, weights)
    return np.array([concordance(likelihood.sets, one, likelihood.weights)["concordance"] for one in eta[rows].T])
