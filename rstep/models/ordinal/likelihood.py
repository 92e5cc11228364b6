"""The likelihood of P(Y <= k) = F(zeta_k - x'beta - offset) (McCullagh 1980), with its exact derivatives."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from rstep.errors import FitError
from rstep.models.categorical.newton import Maximum, maximise, orthonormalising
from rstep.models.likelihood_fitter import Likelihood
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.concave import Loss, LossFunction

_Function = Callable[[Floats], Floats]
_FAR = 700  # This stands for infinity: every density here is nil at it, and exp is still finite.


class Latent(NamedTuple):
    """The distribution of the variable that the cut points divide."""

    below: _Function
    above: _Function
    quantile: _Function
    density: _Function
    log_slope: _Function  # The derivative of the density's logarithm
    is_symmetric: bool = False

    def between(self, low: Floats, high: Floats) -> Floats:
        """Return the probability of each interval. It comes from the nearer tail, which keeps a small one's digits."""
        if self.is_symmetric:
            side = np.where(low > 0, -1.0, 1.0)
            return np.abs(self.below(side * high) - self.below(side * low)) * (high >= low)
        return np.where(low > 0, self.above(low) - self.above(high), self.below(high) - self.below(low))

    def mirrored(self) -> "Latent":
        return Latent(
            lambda q: self.above(-q),
            lambda q: self.below(-q),
            lambda p: -self.quantile(1 - p),
            lambda q: self.density(-q),
            lambda q: -self.log_slope(-q),
        )


def _logistic_density(q: Floats) -> Floats:
    odds = np.exp(-np.abs(q))
    return odds / (1 + odds) ** 2


_MINIMUM = Latent(
    lambda q: -np.expm1(-np.exp(q)),
    lambda q: np.exp(-np.exp(q)),
    lambda p: np.log(-np.log1p(-p)),
    lambda q: np.exp(q - np.exp(q)),
    lambda q: -np.expm1(q),
)
METHODS = {
    "logistic": Latent(expit, lambda q: expit(-q), logit, _logistic_density, lambda q: -np.tanh(q / 2), True),
    "probit": Latent(
        ndtr, lambda q: ndtr(-q), ndtri, lambda q: np.exp(-q * q / 2) / np.sqrt(2 * np.pi), np.negative, True
    ),
    "loglog": _MINIMUM.mirrored(),
    "cloglog": _MINIMUM,
}


def _class_ends(zeta: Floats, eta: Floats) -> Floats:
    return np.clip(np.concatenate([[-np.inf], zeta, [np.inf]]) - eta[:, None], -_FAR, _FAR)


def class_probabilities(latent: Latent, zeta: Floats, eta: Floats) -> Floats:
    ends = _class_ends(zeta, eta)
    return latent.between(ends[:, :-1], ends[:, 1:])


def probability_slopes(latent: Latent, zeta: Floats, eta: Floats, x: Floats) -> Floats:
    """Return the derivatives by the coefficients and then the cut points, as (rows, classes, parameters)."""
    densities = latent.density(_class_ends(zeta, eta))[:, :, None]
    of_coefficients = -densities * x[:, None, :]
    of_cuts = densities * np.eye(len(zeta) + 2)[:, 1:-1]
    return np.diff(np.concatenate([of_coefficients, of_cuts], axis=2), axis=1)


def estimable_columns(x: Floats, weights: Floats) -> Positions:
    """Return the columns that are not aliased, where the cut points stand in for an intercept."""
    return orthonormalising(np.column_stack([np.ones(len(x)), x]), weights)[0][1:] - 1


class OrdinalLikelihood(Likelihood):
    """The likelihood in the coefficients and then the cut points. Every class must have weight."""

    uses_intercept = False

    def __init__(self, latent: Latent, y: Positions, weights: Floats, offset: Floats | None) -> None:
        self.latent, self.total_weight, self.used = latent, float(weights.sum()), weights > 0
        self.y, self.shares = y[self.used], weights[self.used] / self.total_weight
        self.shift = np.zeros(len(self.y)) if offset is None else offset[self.used]
        self.sides = np.array([self.y, self.y + 1])  # The lower and the upper end of each row's interval
        self.cuts = int(self.y.max())

    def loss_on(self, columns: Floats) -> LossFunction:
        return self._loss_on_used(columns if self.used.all() else columns[:, self.used])

    def _by_cut(self, low: Floats, high: Floats) -> Floats:
        """Return, for each cut point, the sum of `low` over the class above it and of `high` over the class below."""
        return np.add(np.bincount(self.y, low)[1:], np.bincount(self.y, high)[:-1], dtype=float)

    def _loss_on_used(self, z: Floats) -> LossFunction:
        latent, shares, width = self.latent, self.shares, len(z)

        def loss(parameters: Floats) -> Loss:
            ends = np.concatenate([[-np.inf], parameters[width:], [np.inf]]).take(self.sides)
            ends -= parameters[:width] @ z + self.shift
            chance = latent.between(*ends.clip(-_FAR, _FAR, out=ends))
            ratios = cache(lambda: latent.density(ends) / chance)

            def gradient() -> Floats:
                low, high = shares * ratios()
                return np.concatenate([z @ (high - low), self._by_cut(low, -high)])

            return Loss(float(-(shares @ np.log(chance))), gradient, lambda: self._hessian(z, ends, ratios()))

        return loss

    def _hessian(self, z: Floats, ends: Floats, ratios: Floats) -> Floats:
        """Return the Hessian of the loss. `ratios` are the densities at the ends, over the probability between them."""
        (low, high), (low_slope, high_slope), width = self.shares * ratios, self.latent.log_slope(ends), len(z)
        gap, hessian = ratios[1] - ratios[0], np.empty((width + self.cuts,) * 2)
        # How the slope at each end changes when both ends move
        of_low, of_high = low * (low_slope - gap), high * (gap - high_slope)
        hessian[:width, :width] = (z * (of_low + of_high)) @ z.T
        with_cuts = np.zeros((self.cuts + 2, len(gap)))
        np.put_along_axis(with_cuts, self.sides, np.array([of_low, of_high]), axis=0)
        hessian[width:, :width] = -(with_cuts[1:-1] @ z.T)
        hessian[:width, width:] = hessian[width:, :width].T
        own = self._by_cut(low * (ratios[0] + low_slope), high * (ratios[1] - high_slope))
        beside = np.diag(np.bincount(self.y, low * ratios[1])[1:-1], 1)
        hessian[width:, width:] = np.diag(own) - beside - beside.T
        return hessian

    def parameters_of(self, model: Any) -> Floats | None:
        return model.maximum.sound_estimates() if len(model.estimable) == model.design.width - 1 else None

    def maximum(self, x: Floats, maxit: int) -> Maximum:
        """Fit these columns. The estimates are the coefficients of the estimable ones, and then the cut points."""
        x, shares, shift = np.column_stack([np.ones(len(x)), x])[self.used], self.shares, self.shift
        kept, scaling, _ = orthonormalising(x, shares)
        z, width = scaling[:, 1:].T @ x[:, kept].T, len(kept) - 1
        # At first the coefficients undo as much of the offset as they can, so that no probability vanishes.
        zeta = self.latent.quantile(np.bincount(self.y, shares).cumsum()[:-1]) + shares @ shift
        start, loss = np.concatenate([z @ -(shares * shift), zeta]), self._loss_on_used(z)
        with np.errstate(divide="ignore"):
            if not np.isfinite(loss(start).value):
                raise FitError(
                    "attempt to find suitable starting values failed: the offset is too large; check its units"
                )
        to_estimates = np.eye(width + self.cuts)
        to_estimates[:width, :width], to_estimates[width:, :width] = scaling[1:, 1:], -scaling[0, 1:]
        return maximise(loss, start, to_estimates, self.total_weight, maxit)
