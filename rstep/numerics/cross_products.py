"""Least squares from cross-products. They cost less than QR and keep fewer digits, so each answer is checked."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.least_squares import Solution
from rstep.numerics.neighbours import WIDEST_BATCHED, clearly_new

_MOST_INFLATION = 100  # Rounding errors grow by as much as the other columns inflate any column's variance.
_MOST_ROUNDING = 100  # A residual sum of squares may be wrong by so many units of its last place.
_LEAST_PIVOT = 1e-8  # A pivot of this share of the products whose difference it is has half of its digits left.
_LEAST_SQUARE = 1e-280  # Nearer to underflow, a square has fewer digits.


class CrossProducts:
    """The cross-products of columns whose last is the response. Only those that a search needs are worked out.

    The arguments are as `Rows.centred` gives them, or any with the same products.
    """

    @np.errstate(all="ignore")
    def __init__(self, centred: Floats, along_intercept: Floats) -> None:
        self._centred, self._along_intercept = centred, along_intercept
        self._rows: dict[int, Floats] = {}
        self._bands = [_band(centred, 0)]
        self._lengths = np.sqrt(self._bands[0])
        self._norms = np.hypot(self._lengths, along_intercept)

    def _with_all(self, columns: list[int]) -> Floats:
        if new := [column for column in columns if column not in self._rows]:
            self._rows.update(zip(new, self._centred[:, new].T @ self._centred, strict=True))
        return np.array([self._rows[column] for column in columns]).reshape(len(columns), -1)

    @np.errstate(all="ignore")
    def solution(self, columns: Sequence[int], intercept: bool, tolerance: float) -> Solution | None:
        """Fit the response on `columns`, or return None if it or any column is too nearly made of the others."""
        every = [*columns, len(self._norms) - 1]
        varying = every[intercept:]
        products = self._with_all(varying)[:, varying]
        triangle, failed = lapack.dpotrf(products)
        if failed or products.diagonal().min() < _LEAST_SQUARE:
            return None
        inverse = lapack.dtrtri(triangle)[0]
        if not np.max(products.diagonal() * np.vecdot(inverse, inverse)) <= _MOST_INFLATION:
            return None
        rotated, norms = np.zeros((len(every), len(every)), order="F"), self._norms[every]
        rotated[0], rotated[intercept:, intercept:] = self._along_intercept[every], triangle
        if np.any(rotated.diagonal() <= 10 * tolerance * norms):
            return None
        return Solution(len(columns), np.arange(len(columns)), rotated, norms)

    @np.errstate(all="ignore")
    def gains(
        self, base: Solution, columns: Sequence[int], starts: Positions, widths: Positions, tolerance: float
    ) -> Floats:
        """Return how far each run of columns lowers the RSS of `base`, which is the fit of `columns`.

        A gain is NaN unless the run clearly has full rank, and the gain is nearly as exact as the RSS itself.
        """
        widest = min(int(widths.max(initial=1)), WIDEST_BATCHED)
        self._bands += [_band(self._centred, lag) for lag in range(len(self._bands), widest)]
        kept, last = [columns[i] for i in base.kept.tolist()], len(self._norms) - 1
        products = self._with_all([*kept, last])
        along_base = base.inverse.T @ products[:-1]  # (rank, all columns)
        with_residuals = products[-1] - base.effects @ along_base
        left_over = np.array([self._bands[lag] - _band(along_base, lag) for lag in range(widest)])
        # What is left of column x is x - sum(b_j x_j). Its rounding goes by |x| + sum(|b_j| |x_j|).
        summed = self._lengths + self._lengths[kept] @ np.abs(base.inverse @ along_base)
        floors = np.maximum((clearly_new(base, tolerance) * self._norms) ** 2, _LEAST_SQUARE)

        # Every run is taken as far as the widest, and is read off at its own width.
        lags = np.arange(widest)
        own = np.minimum(starts + lags[:, None], last)  # (widest, runs): their columns
        # (widest, widest, runs). The product of two columns is in the band of their distance, under the first of them.
        systems = left_over[np.abs(lags - lags[:, None])[..., None], np.minimum(own, own[:, None])]
        at_width = np.minimum(widths, widest) - 1, np.arange(len(starts))
        found = _eliminate(systems, with_residuals[own], summed[own], floors[own])
        gains, summed_in_gain, is_new = (by_width[at_width] for by_width in found)
        rounding = summed_in_gain * (summed_in_gain + 2 * summed[last])  # In units of the machine's precision
        is_exact = base.rss + rounding < _MOST_ROUNDING * (base.rss - gains)
        return np.where(is_new & is_exact & (widths > 0) & (widths <= widest), gains, np.nan)


def _band(matrix: Floats, lag: int) -> Floats:
    """Return the product of each column with the one that stands `lag` places to its right, or zero."""
    band, count = np.zeros(matrix.shape[1]), max(matrix.shape[1] - lag, 0)
    np.vecdot(matrix.T[:count], matrix.T[lag:], out=band[:count])
    return band


def _eliminate(systems: Floats, targets: Floats, summed: Floats, floors: Floats) -> tuple[Floats, Floats, Mask]:
    """Run Gaussian elimination on many small systems, which lie along the last axis, and overwrite the arguments.

    Returns, for the first one, two, ... columns of each: the gain, the lengths that were summed for it, and
    whether the pivots are all sound.
    """
    for k in range(len(targets) - 1):
        later = slice(k + 1, None)
        shares = systems[k, later] / systems[k, k]
        systems[later, later] -= shares[:, None] * systems[k, later]
        targets[later] -= shares * targets[k]
        summed[later] += np.abs(shares) * summed[k]
    pivots = systems.diagonal().T
    coefficients, is_sound = targets / pivots, pivots > np.maximum(floors, _LEAST_PIVOT * summed**2)
    gains, summed_in_gain = (coefficients * targets).cumsum(axis=0), (np.abs(coefficients) * summed).cumsum(axis=0)
    return gains, summed_in_gain, np.logical_and.accumulate(is_sound)
