"""Satterthwaite's degrees of freedom for t and F tests (Kuznetsova, Brockhoff and Christensen 2017)."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rstep.errors import FitWarning, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import f_tail

_FLAT = 1e-8  # lmerTest's bound on the eigenvalues of the Hessian
_STEP = 0.01  # As a share of each parameter's scale
F_COLUMNS = ("Sum Sq", "Mean Sq", "NumDF", "DenDF", "F value", "Pr(>F)")


class AtTheta(NamedTuple):
    """A fit's figures at one theta.

    The criterion at any sigma is `determinants + rss / sigma^2 + count * log(2 pi sigma^2)`.
    """

    determinants: float
    rss: float  # With the penalty
    unscaled: Floats  # The covariance of the fixed effects, over sigma^2


def _differences(function: Callable[[Floats], Floats], at: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """Return central differences of the first and second order. The parameters run along the first axes."""
    moves, centre = np.diag(steps), function(at)
    ahead, behind = (np.array([function(at + sign * move) for move in moves]) for sign in (1, -1))
    bends = ahead + behind - 2 * centre
    second = np.empty((len(at), *bends.shape))
    second[np.diag_indices(len(at))] = bends
    for i, j in combinations(range(len(at)), 2):
        together = function(at + moves[i] + moves[j]) + function(at - moves[i] - moves[j]) - 2 * centre
        second[i, j] = second[j, i] = (together - bends[i] - bends[j]) / 2
    return (ahead - behind) / (2 * steps[:, None]), second / np.outer(steps, steps)[:, :, None]


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    estimates: Floats
    covariance: Floats
    variance: float  # The residual variance
    gradients: Floats  # (parameters, p, p): of the covariance, by theta and then by sigma
    spread: Floats  # (parameters, parameters): their own covariance

    @classmethod
    def of(
        cls, evaluate: Callable[[Floats], AtTheta], theta: Floats, scales: Floats, count: int, estimates: Floats
    ) -> "Satterthwaite":
        """Differentiate the criterion and the covariance at theta.

        `scales` says over what distance the criterion bends in each theta. `count` is n, or n - p under REML.
        """
        centre = evaluate(theta)
        variance = centre.rss / count
        sigma = np.sqrt(variance)

        def figures(point: Floats) -> Floats:
            found = evaluate(point)
            return np.append([found.determinants + found.rss / variance, found.rss], found.unscaled)

        # Richardson's extrapolation removes the error of the second order.
        wide, narrow = (_differences(figures, theta, share * _STEP * scales) for share in (2, 1))
        first, second = ((4 * near - far) / 3 for near, far in zip(narrow, wide, strict=True))
        mixed = -2 * first[:, 1:2] / sigma**3
        hessian = np.block([[second[:, :, 0], mixed], [mixed.T, np.full((1, 1), 4 * count / variance)]])
        by_theta = variance * first[:, 2:].reshape(len(theta), *centre.unscaled.shape)
        gradients = np.concatenate([by_theta, [2 * sigma * centre.unscaled]])
        return cls(
            estimates, variance * centre.unscaled, variance, gradients, _spread(hessian, np.append(scales, sigma))
        )

    def degrees(self, rows: Floats) -> Floats:
        """Return the degrees of freedom of each row's t test."""
        variances = np.einsum("ri,ij,rj->r", rows, self.covariance, rows)
        slopes = np.einsum("ri,kij,rj->rk", rows, self.gradients, rows) / variances[:, None]
        return 2 / np.einsum("rk,kl,rl->r", slopes, self.spread, slopes)

    def f_test(self, hypothesis: Floats) -> list[float]:
        """Return the figures under `F_COLUMNS`, from the independent t tests that make up the hypothesis."""
        if not len(hypothesis):
            return [NA] * len(F_COLUMNS)
        variances, directions = np.linalg.eigh(hypothesis @ self.covariance @ hypothesis.T)
        is_real = variances > variances[-1] * 1e-14
        rows, count = directions.T[is_real] @ hypothesis, int(is_real.sum())
        statistic = float(np.mean((rows @ self.estimates) ** 2 / variances[is_real]))
        df, mean_square = _joint_degrees(self.degrees(rows)), statistic * self.variance
        return [mean_square * count, mean_square, count, df, statistic, float(f_tail(statistic, count, df))]


def _joint_degrees(degrees: Floats) -> float:
    """Match the mean of the F distribution, which it has only above two degrees of freedom."""
    if np.ptp(degrees) < 1e-6:
        return float(degrees.mean())
    if degrees.min() <= 2:
        return 2.0
    mean = np.sum(degrees / (degrees - 2))
    return float(2 * mean / (mean - len(degrees)))


def _spread(hessian: Floats, scales: Floats) -> Floats:
    """Invert half of the Hessian. As in lmerTest, directions in which the fit is no minimum are left out."""
    units = np.outer(scales, scales)
    if np.linalg.eigvalsh(hessian * units)[0] > 100 * _FLAT:  # This test does not depend on the response's units.
        return 2 * np.linalg.inv(hessian * units) * units
    values, vectors = np.linalg.eigh(hessian)
    if len(negative := values[values < -_FLAT][::-1]):
        listed = " ".join(f"{value:.1e}" for value in negative)
        noun = "eigenvalues" if len(negative) > 1 else "eigenvalue"
        warn(f"Model failed to converge with {len(negative)} negative {noun}: {listed}", FitWarning)
    if count := int(np.sum(np.abs(values) <= _FLAT)):
        noun = "eigenvalues" if count > 1 else "eigenvalue"
        warn(f"Model may not have converged with {count} {noun} close to zero: simplify the random terms", FitWarning)
    kept = values > _FLAT
    return 2 * (vectors[:, kept] / values[kept]) @ vectors[:, kept].T
