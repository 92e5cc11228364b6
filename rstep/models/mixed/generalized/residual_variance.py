"""The variance of a count on the scale of its link, for the R² of Nakagawa, Johnson and Schielzeth (2017)."""

import math
from typing import Any

import numpy as np
from scipy.special import polygamma

from rstep.errors import RStepError, UnsupportedError
from rstep.models.mixed.generalized.outcomes import CountFamily
from rstep.models.mixed.measures import random_variance
from rstep.numerics.families import binomial, negative_binomial

_OF_LATENT = {"logit": math.pi**2 / 3, "probit": 1, "cloglog": math.pi**2 / 6}


def residual_variances(family: CountFamily, trials: float, null: Any) -> dict[str, float]:
    """Return the residual variance by each method.

    `trials` is the mean weight, and `null` has only an intercept for its fixed effects.
    """
    if getattr(null, "fixed_names", None) != ["(Intercept)"] or getattr(null, "has_scale", True):
        raise RStepError("'null' must be a fit by glmer whose only fixed effect is the intercept")
    intercept, spread = null.beta[0], random_variance(null)
    if isinstance(family, binomial) and family.link in _OF_LATENT:
        shift = spread / 2 * math.tanh(intercept * (1 + 2 * math.exp(-spread / 2)) / 6)
        eta = np.array([intercept - shift])
        delta = family.variance(family.linkinv(eta)) / family.link_function.slope(eta) ** 2
        return {"theoretical": _OF_LATENT[family.link] / trials, "delta": delta.item() / trials}
    if not isinstance(family, binomial) and family.link == "log":
        mean = np.exp([intercept + spread / 2])
        delta = family.variance(mean) / mean**2
        return {"delta": delta.item(), "lognormal": np.log1p(delta).item(), "trigamma": polygamma(1, 1 / delta).item()}
    if not isinstance(family, binomial | negative_binomial) and family.link == "sqrt":
        return {"delta": 0.25}
    raise UnsupportedError(f"r_squaredGLMM has no variance for {family.family} with the {family.link} link")
