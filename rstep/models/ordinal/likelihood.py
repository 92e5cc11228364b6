"""The likelihood of P(Y <= k) = F(zeta_k - x'beta - offset) (McCullagh 1980), with its exact derivatives."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from rstep.errors import FitError
from rstep.models.categorical.newton import Maximum, maximise, orthonormalising
from rstep.numerics.arrays import Floats, Positions

_Function = Callable[[Floats], Floats]
_FAR = 700  # Stands for infinity: every density here is nil at it, and exp is still finite.


class Latent(NamedTuple):
    """The distribution of the variable that the cut points divide."""

    below: _Function
    above: _Function
    quantile: _Function
    density: _Function
    log_slope: _Function  # The derivative of the density's logarithm

    def between(self, low: Floats, high: Floats) -> Floats:
        """From the nearer tail, which keeps the digits of a small probability."""
        return np.where(low > 0, self.above(low) - self.above(high), self.below(high) - self.below(low))

    def mirrored(self) -> "Latent":
        return Latent(
            lambda q: self.above(-q),
            lambda q: self.below(-q),
            lambda p: -self.quantile(1 - p),
            lambda q: self.density(-q),
            lambda q: -self.log_slope(-q),
        )


_MINIMUM = Latent(
    lambda q: -np.expm1(-np.exp(q)),
    lambda q: np.exp(-np.exp(q)),
    lambda p: np.log(-np.log1p(-p)),
    lambda q: np.exp(q - np.exp(q)),
    lambda q: -np.expm1(q),
)
METHODS = {
    "logistic": Latent(expit, lambda q: expit(-q), logit, lambda q: expit(q) * expit(-q), lambda q: -np.tanh(q / 2)),
    "probit": Latent(ndtr, lambda q: ndtr(-q), ndtri, lambda q: np.exp(-q * q / 2) / np.sqrt(2 * np.pi), np.negative),
    "loglog": _MINIMUM.mirrored(),
    "cloglog": _MINIMUM,
}


def class_probabilities(latent: Latent, zeta: Floats, eta: Floats) -> Floats:
    ends = np.clip(np.concatenate([[-np.inf], zeta, [np.inf]]) - eta[:, None], -_FAR, _FAR)
    return latent.between(ends[:, :-1], ends[:, 1:])


def estimable_columns(x: Floats, weights: Floats) -> Positions:
    """The cut points stand in for an intercept."""
    return orthonormalising(np.column_stack([np.ones(len(x)), x]), weights)[0][1:] - 1


def fit_ordinal(latent: Latent, x: Floats, y: Positions, weights: Floats, offset: Floats | None, maxit: int) -> Maximum:
    """The estimates are the coefficients of the estimable columns, then the cut points. Every class has weight."""
    used = weights > 0
    x, y, shares = np.column_stack([np.ones(len(x)), x])[used], y[used], weights[used] / weights.sum()
    kept, scaling, _ = orthonormalising(x, shares)
    z, width, cuts = x[:, kept] @ scaling[:, 1:], len(kept) - 1, int(y.max())
    shift = np.zeros(len(y)) if offset is None else offset[used]
    # How the upper and the lower end of each row's interval move with the parameters
    upper, lower = (np.column_stack([-z, y[:, None] == np.arange(cuts) + side]) for side in (0, 1))

    def loss(parameters: Floats) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
        eta, ends = z @ parameters[:width] + shift, np.concatenate([[-np.inf], parameters[width:], [np.inf]])
        low, high = (np.clip(ends[y + side] - eta, -_FAR, _FAR) for side in (0, 1))
        chance = latent.between(low, high)

        def derivatives() -> tuple[Floats, Floats]:
            at_high, at_low = latent.density(high) / chance, latent.density(low) / chance
            scores = at_high[:, None] * upper - at_low[:, None] * lower
            hessian = (scores.T * shares) @ scores - (upper.T * (shares * at_high * latent.log_slope(high))) @ upper
            return -shares @ scores, hessian + (lower.T * (shares * at_low * latent.log_slope(low))) @ lower

        return float(-shares @ np.log(chance)), derivatives

    # At first the coefficients undo as much of the offset as they can, so that no probability vanishes.
    zeta = latent.quantile(np.bincount(y, shares).cumsum()[:-1]) + shares @ shift
    start = np.concatenate([-(shares * shift) @ z, zeta])
    with np.errstate(divide="ignore"):
        if not np.isfinite(loss(start)[0]):
            raise FitError("attempt to find suitable starting values failed: the offset is too large; check its units")
    to_estimates = np.eye(width + cuts)
    to_estimates[:width, :width], to_estimates[width:, :width] = scaling[1:, 1:], -scaling[0, 1:]
    return maximise(loss, start, to_estimates, float(weights.sum()), maxit)
