"""Standardising the data of a penalised fit, for all rows or for the training rows of a fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.blas import dsyrk

from rstep.errors import DataError
from rstep.numerics.arrays import CACHE_LINE, Floats, Mask, Positions, aligned_empty
from rstep.numerics.compiled import SUMS_IN_ANY_ORDER, job, kernel
from rstep.penalised.cox.response import Survival
from rstep.penalised.cox.risks import Risks

_MOST_GRAM_COLUMNS = 2000


@dataclass(frozen=True, eq=False)
class Standardised:
    """The data as `descent.Problem` takes them, and the way back to the user's units.

    The last few rows may have no weight. They only fill up a cache line.
    """

    x: Floats
    y: Floats
    weights: Floats
    offset: Floats
    by_gram: bool
    varies: Mask
    curvatures: Floats
    x_centres: Floats
    x_scales: Floats
    y_centre: float
    y_scale: float
    total_weight: float
    count: int
    risks: Risks | None  # Of a Cox fit, whose rows are in their order


@dataclass(frozen=True, eq=False)
class PenalisedData:
    """The data of a fit, from which those of each fold are made.

    Tall gaussian data are reduced to cross-products once, and a fold subtracts those of its held-out rows.
    """

    x: Floats
    y: Floats
    weights: Floats
    offset: Floats
    gaussian: bool
    intercept: bool
    standardize: bool
    survival: Survival | None = None

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        """Return a centred row for each column and then the response, and their centres. Centring saves digits."""
        rows = np.empty((self.x.shape[1] + 1, len(self.y)))
        rows[:-1], rows[-1] = self.x.T, self.y - self.offset
        centres = rows @ self.weights / self.weights.sum()
        rows -= centres[:, None]
        return rows, centres

    def centres_and_spreads(self) -> tuple[Floats, Floats]:
        """Return each column's mean and standard deviation."""
        centred, centres = (part[:-1] for part in self._centred)
        return centres, np.sqrt(np.einsum("ij,ij,j->i", centred, centred, self.weights / self.weights.sum()))

    def _moments(self, rows: Positions | slice) -> tuple[Floats, Floats]:
        roots = np.sqrt(self.weights[rows])
        weighted = self._centred[0][:, rows] * roots
        upper = dsyrk(1.0, weighted.T, trans=1)
        return weighted @ roots, upper + np.triu(upper, 1).T

    @cached_property
    def _all_moments(self) -> tuple[Floats, Floats]:
        return self._moments(slice(None))

    def _covariances(self, held_out: Positions | None, total: float) -> tuple[Floats, Floats]:
        """Return the covariances and the means over the rows that are left, whose weights add up to `total`."""
        sums, products = self._all_moments
        if held_out is not None:
            held_sums, held_products = self._moments(held_out)
            sums, products = sums - held_sums, products - held_products
        means = sums / total
        return products / total - np.outer(means, means), means

    def standardised(self, held_out: Positions | None = None) -> Standardised:
        """Return the rows that are not held out, centred and scaled by their own means and spreads."""
        (centred, shifts), used = self._centred, self.weights > 0
        used[[] if held_out is None else held_out] = False
        total, count = float(self.weights[used].sum()), len(self.y) - (0 if held_out is None else len(held_out))
        if not total:
            raise DataError("a fold holds every row of positive weight: use other folds")
        rows, risks = np.flatnonzero(used), None
        if self.survival:
            kept = np.delete(np.arange(len(used)), [] if held_out is None else held_out)
            rows, risks = self.survival.risks(kept, self.weights / total, self.offset)
        by_gram = self.gaussian and self.x.shape[1] <= min(len(rows), _MOST_GRAM_COLUMNS)
        spare = -len(rows) % CACHE_LINE  # Rows of no weight, so that each column starts on a cache line
        weights, rows = np.append(self.weights[rows] / total, np.zeros(spare)), np.append(rows, rows[:1].repeat(spare))
        row_scales = np.sqrt(weights) if self.gaussian else np.ones(len(weights))
        if by_gram:
            matrix, means = self._covariances(held_out, total)
            variances = matrix.diagonal().copy()
        else:
            matrix, (means, variances) = aligned_empty(len(centred), len(rows)), np.empty((2, len(centred)))
            with job(0):
                _centre_on_rows(centred, rows, weights, row_scales, matrix, means, variances)
        varies = variances > 1e-8 * (self._all_moments[1].diagonal() / total if by_gram else means**2)
        varies[~varies] = np.ptp(centred[~varies][:, used], axis=1) > 0  # Rounding cannot tell; the values can.
        means += shifts
        squares = variances if self.intercept else variances + means**2
        if self.gaussian and not (varies[-1] or (not self.intercept and means[-1])):
            raise DataError("y is constant, so there is nothing to explain")
        scales = np.where(varies & self.standardize & (variances > 0), np.sqrt(np.abs(variances)), 1)
        scales[-1] = np.sqrt(squares[-1]) if self.gaussian else 1
        if not self.intercept:
            matrix += np.outer(means, means if by_gram else row_scales) if self.gaussian else means[:, None]
        matrix /= np.outer(scales, scales) if by_gram else scales[:, None]
        x, y = matrix[:-1, :-1] if by_gram else matrix[:-1], matrix[-1, :-1] if by_gram else matrix[-1]
        centres = means if self.intercept else np.zeros(len(means))
        return Standardised(
            np.ascontiguousarray(x),
            y.copy() if self.gaussian else self.y[rows],
            weights,
            self.offset[rows],
            by_gram,
            varies[:-1],
            squares[:-1] / scales[:-1] ** 2,
            centres[:-1],
            scales[:-1],
            centres[-1] if self.gaussian else 0.0,
            scales[-1],
            total,
            count,
            risks,
        )


def _centre_in_numpy(
    columns: Floats, rows: Positions, weights: Floats, row_scales: Floats, out: Floats, means: Floats, variances: Floats
) -> None:
    out[:] = columns[:, rows]
    means[:] = out @ weights
    out -= means[:, None]
    variances[:] = np.einsum("ij,ij,j->i", out, out, weights)
    out *= row_scales


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_centre_in_numpy)
def _centre_on_rows(
    columns: Floats, rows: Positions, weights: Floats, row_scales: Floats, out: Floats, means: Floats, variances: Floats
) -> None:
    """Copy these rows of each column to `out`, centred and times `row_scales`, and find their means and variances.

    Compiled, each column is finished while it is in the processor's cache.
    """
    for j in range(len(columns)):
        mean = variance = 0.0
        for i in range(len(rows)):
            out[j, i] = columns[j, np.uint64(rows[i])]  # Unsigned, so that Numba need not look for negative positions
        for i in range(len(rows)):
            mean += weights[i] * out[j, i]
        for i in range(len(rows)):
            deviation = out[j, i] - mean
            variance += weights[i] * deviation * deviation
            out[j, i] = deviation * row_scales[i]
        means[j], variances[j] = mean, variance
