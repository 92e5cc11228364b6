"""Confidence limits from the profile of an ordinal model's likelihood."""

import math
from typing import Any

import numpy as np

from rstep.arguments import picked
from rstep.errors import FitError, RStepError
from rstep.models.categorical.model import CategoricalModel
from rstep.models.intervals import PROFILE_STEPS, interpolated_limits, tail_labels, tails_of
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import t_quantile
from rstep.printing.results import Matrix, NamedVector


def profile_intervals(fit: CategoricalModel, estimable: Positions, parm: Any, level: float) -> Any:
    """Return the coefficients' limits. As in R, the cut points have none, and one coefficient's are a vector."""
    if not len(estimable):
        raise RStepError("the model has no coefficients to profile: vcov gives the errors of its cut points")
    if not (fit.maximum.is_finite and fit.maximum.converged):
        raise FitError("the fit has no finite maximum, so it cannot be profiled: merge levels or drop terms")
    names, tails, x = fit.coefficients.index, tails_of(level), fit.design.matrix()[:, estimable]
    places = picked("parm", parm, list(names))
    limits = np.reshape([_limits(fit, x, place, tails) for place in places], (-1, 2))
    labels = tail_labels(tails)
    return NamedVector(limits[0], labels) if len(places) == 1 else Matrix(limits, names[places], labels)


def _limits(fit: CategoricalModel, x: Floats, place: int, tails: Floats) -> Floats:
    """Return one coefficient's limits, from its profile on R's grid."""
    top, others, offset = fit.maximum.estimates[place], np.delete(x, place, axis=1), fit.frame.offset(fit.model_terms)
    furthest = t_quantile(1 - tails[0] / 4, math.inf)
    stride, points = furthest / 5 * math.sqrt(fit.maximum.covariance[place, place]), [(top, 0.0)]
    for sign in (-1, 1):
        for step in range(1, PROFILE_STEPS + 1):
            value = top + sign * step * stride
            held = fit.fit_to(others, value * x[:, place] + (0 if offset is None else offset))
            points.append((value, sign * math.sqrt(max(held.deviance - fit.deviance, 0))))
            if abs(points[-1][1]) >= furthest:
                break
    values, roots = np.array(sorted(points)).T
    return interpolated_limits(values, roots, tails)
