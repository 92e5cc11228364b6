"""How far R's numbers may lie from rstep's, for a model class whose fitting in R stops short of the optimum."""

from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile, t_two_sided

# R stops when the deviance has all but stopped falling, and an estimate that is z standard errors off costs z squared.
SHARE_OF_ERROR = 0.005
# R's standard errors come from a rough Hessian. A probability moves by about as large a part of itself.
SHARE_OF_VALUE = 0.002
SHARE_OF_DEVIANCE = 1e-7


class Leeway(NamedTuple):
    """Some numbers of a fit, and how far from each of them R's may lie."""

    values: Floats
    distances: Floats


@np.errstate(all="ignore")
def of_estimates(estimates: Floats, covariance: Floats, limits: Floats) -> list[Leeway]:
    """Return the leeway of estimates and of their usual table. `limits` has a row for each of the first estimates."""
    errors = np.sqrt(np.diag(covariance))
    ratios, reach = estimates / errors, t_quantile(0.975, np.inf) * errors
    shift, ratio_shift = SHARE_OF_ERROR * errors, SHARE_OF_ERROR + SHARE_OF_VALUE * np.abs(ratios)
    on_link_scale = [Leeway(estimates, shift), Leeway(-estimates, shift)]
    for bound in (estimates - reach, estimates + reach, *limits.T):
        on_link_scale.append(Leeway(bound, (shift + SHARE_OF_VALUE * reach)[: len(bound)]))
    p_values = t_two_sided(ratios, np.inf)
    return [
        *on_link_scale,
        *(Leeway(np.exp(values), np.exp(values) * np.expm1(distances)) for values, distances in on_link_scale),
        Leeway(errors, SHARE_OF_VALUE * errors),
        Leeway(covariance.ravel(), 2 * SHARE_OF_VALUE * np.outer(errors, errors).ravel()),
        Leeway(ratios, ratio_shift),
        Leeway(p_values, p_values - t_two_sided(np.abs(ratios) + ratio_shift, np.inf)),
    ]


def of_likelihood(deviance: float, parameters: int, count: float) -> Leeway:
    """Return the leeway of the deviance, the log-likelihood, the AIC and the BIC."""
    values = np.array([deviance, -deviance / 2, deviance + 2 * parameters, deviance + np.log(count) * parameters])
    return Leeway(values, SHARE_OF_DEVIANCE * np.abs(values))
