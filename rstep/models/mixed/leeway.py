"""How far lme4's numbers may lie from rstep's.

With one variance parameter the two optimisers take the same steps. With more, rounding can part their paths, and each
then stops a little short of the optimum. lme4's profile limits come from splines through a few points.
"""

import numpy as np

from rstep.models.leeway import SHARE_OF_VALUE, Leeway, of_estimates, of_likelihood
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.variances import deviations_and_correlations

_SHARE_OF_INTERVAL = 0.001


@np.errstate(all="ignore")
def leeway_of(fit: MixedFit) -> list[Leeway]:
    limits, found = fit.profiled_limits, fit.estimate
    widths = np.nan_to_num(np.diff(limits), posinf=0)
    parts = [Leeway(limits.ravel(), _SHARE_OF_INTERVAL * widths.repeat(2))]
    if fit.stopping_share < SHARE_OF_VALUE:
        return parts
    parts += of_estimates(found.beta, fit.fixed_covariance, np.empty((0, 2)))
    parts.append(of_likelihood(found.criterion, fit.parameter_count, fit.nobs))
    scales = np.array([found.sigma, found.sigma**2] if fit.has_scale else [])
    parts.append(Leeway(scales, SHARE_OF_VALUE * scales))
    for term, block in zip(fit.structure.terms, fit.structure.blocks(found.theta), strict=True):
        deviations, correlations = deviations_and_correlations(found.sigma**2 * block @ block.T)
        # The likelihood hardly tells a small variance from zero.
        shifts = SHARE_OF_VALUE * (deviations**2 + found.sigma**2 / 100 / np.mean(term.values**2, axis=0))
        below = np.tril_indices(term.width, -1)
        parts += [
            Leeway(deviations**2, 2 * shifts),
            Leeway(deviations, np.sqrt(deviations**2 + 2 * shifts) - deviations),
            Leeway(correlations[below], np.full(len(below[0]), SHARE_OF_VALUE)),
        ]
    correlations = deviations_and_correlations(fit.fixed_covariance)[1][np.tril_indices(len(found.beta), -1)]
    quartiles = np.quantile(fit.residual_values("pearson") / found.sigma, np.linspace(0, 1, 5))
    return [*parts, *(Leeway(values, np.full(len(values), SHARE_OF_VALUE / 2)) for values in (correlations, quartiles))]
