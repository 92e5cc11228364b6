"""Information criteria of many models at once."""

from typing import Any

import numpy as np

from rstep.numerics.arrays import Floats


@np.errstate(all="ignore")
def corrected_aic(misfit: Floats, parameters: Floats, nobs: Any, k: float = 2) -> Floats:
    """Return the AICc of Hurvich and Tsai (1989), which is infinite with too few observations.

    `misfit` is minus twice the log-likelihood.
    """
    spare = nobs - parameters - 1
    return np.where(spare <= 0, np.inf, misfit + k * parameters * nobs / spare)
