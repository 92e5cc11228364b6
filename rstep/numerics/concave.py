"""The maximum of a likelihood that is concave near it, from a start that is close."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats

_MOST_STEPS = 16  # These are too few to follow a coefficient to infinity.
_MOST_HALVINGS = 4
_LARGEST_INFLATION = 1e9  # A column is aliased when its variance is inflated by about 1e14.
_FAR = 2e-3  # Over a gain of this share of the loss, the Hessian changes too much to be patched.
_PRECISION = 1e-13  # The search ends at a gain of this share of the loss, and subtracts that estimated gain.
_SHORT, _NEAR = 1e-4, 0.5  # These are distances on the scale of the linear predictor.
_NOISE = 1e-14
_FLAT = 1e5  # How far the linear predictor may move within one standard error of a single case


class Loss(NamedTuple):
    """Minus a log-likelihood at some parameters. Its derivatives are worked out when asked for."""

    value: float
    gradient: Callable[[], Floats]
    hessian: Callable[[], Floats]


LossFunction = Callable[[Floats], Loss]


def safe_inverse(hessian: Floats) -> Floats | None:
    """Return the inverse of a matrix that is positive definite and far from singular, and otherwise None."""
    root, failed = lapack.dpotrf(hessian)
    if failed:
        return None
    inverse_root = lapack.dtrtri(root)[0]
    inverse = inverse_root @ inverse_root.T
    return inverse if (inverse.diagonal() * hessian.diagonal()).max() < _LARGEST_INFLATION else None


def updated_inverse(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """Return BFGS's inverse Hessian after a step that changed the gradient so."""
    if not (curvature := step @ change) > 0:
        return inverse
    image = inverse @ change
    half = step[:, None] * ((step * ((1 + change @ image / curvature) / 2) - image) / curvature)
    return inverse + half + half.T


def minimise_nearby(
    loss: LossFunction, start: Floats, inverse: Floats | None, origin: Floats, length: Callable[[Floats], float]
) -> tuple[Floats, float] | None:
    """Return the best parameters and their loss, or None if they are not soon found.

    `inverse` is that of the Hessian at `origin`, and BFGS updates it. `length` tells how far a step moves any linear
    predictor. Steps gain nothing on the way to infinity either, but there Newton's keep their length.
    """
    point, here = start, loss(start)
    if not np.isfinite(here.value):
        return None
    gradient = here.gradient()
    for _ in range(_MOST_STEPS):
        if inverse is None or gradient @ inverse @ gradient > 2 * _FAR * here.value:
            inverse, origin = safe_inverse(here.hessian()), point
        if inverse is None:
            return None
        step = inverse @ -gradient
        if 0 <= (gain := float(gradient @ step) / -2) < _PRECISION * here.value and length(step) < _SHORT:
            if length(point - origin) < _NEAR:
                # Where the likelihood has become flat to rounding, even the way to infinity has short steps.
                return (point + step, here.value - gain) if length(np.sqrt(inverse.diagonal())) < _FLAT else None
            inverse = None  # Some rows may have come to lie where the likelihood is flat, unseen by BFGS.
            continue
        for _ in range(_MOST_HALVINGS):
            if (there := loss(point + step)).value <= here.value * (1 + _NOISE):
                break
            step = step / 2
        else:
            return None
        point, here, earlier, gradient = point + step, there, gradient, there.gradient()
        inverse = updated_inverse(inverse, step, gradient - earlier)
    return None
