"""Fitting many submodels of a glm: together where that is safe, and else one by one."""

from collections.abc import Callable, Iterator

import numpy as np

from rstep.errors import FitError
from rstep.models.many_fits import warn_of_failure
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.irls import GlmData
from rstep.numerics.many_glms import WIDEST, Fitted, ManyGlms
from rstep.numerics.many_least_squares import Solved

_BATCH_CELLS = {True: 1 << 17, False: 1 << 22}  # A pass over rows that are not in memory should serve many models.
Fit = Callable[[Positions], tuple[Solved, float, float]]


def fit_subsets(data: GlmData, chosen: Mask, fit_alone: Fit, together: bool) -> Iterator[tuple[Positions, Fitted]]:
    """Yield the fits of some rows of `chosen` at a time, leaving out failures. Each row marks one model's columns."""
    hard = np.ones(len(chosen), dtype=bool)
    if together and 0 < data.width <= WIDEST and (many := ManyGlms(data)).is_usable:
        batch = _BATCH_CELLS[data.parts.in_memory] // data.width**2
        for start in range(0, len(chosen), batch):
            solved, dispersion, likelihood = many.fit(chosen[start : start + batch])
            easy = np.flatnonzero(np.isfinite(solved.deviance))
            hard[start + easy] = False
            yield start + easy, Fitted(Solved(*(part[easy] for part in solved)), dispersion[easy], likelihood[easy])
    for row in np.flatnonzero(hard):
        columns = np.flatnonzero(chosen[row])
        try:
            (coefficients, variances, deviance), *figures = fit_alone(columns)
        except FitError:
            warn_of_failure()
            continue
        wide: Floats = np.full((2, 1, data.width), NA)
        wide[:, 0, columns] = coefficients, variances
        yield np.array([row]), Fitted(Solved(wide[0], wide[1], deviance), *np.array(figures)[:, None])
