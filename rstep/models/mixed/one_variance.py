"""Many linear mixed models at once, where the one random term has a single column.

With t for the ratio of the two variances, the generalised cross-products of [X y] are those within the groups, plus
each group's own divided by 1 + t n. Here n is the group's sum of squares of the random column, which is its size for an
intercept. So the rows are read once, and groups of one size add up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions

_MOST_CELLS = 4_000_000
_LEAST_EIGENVALUE = 1e-6  # Scaled cross-products with a smaller eigenvalue would lose digits that print.
_SPACING = 0.5  # The grid's step, in log(t + 1 / n) for the largest n
_LARGEST_RATIO = 1e5  # The grid ends where t n reaches this for a group of the mean size.
_SETTLED = 1e-6
_MOST_STEPS = 10


class Optima(NamedTuple):
    """Maximum-likelihood fits of some of the models. NA marks a column that a model lacks."""

    rows: Positions
    coefficients: Floats  # (models, columns)
    variances: Floats  # (models, columns)
    deviance: Floats  # Without the weights' own term


@dataclass(frozen=True, eq=False)
class OneVariance:
    """The cross-products of the scaled [X y], within the groups and for each size of group."""

    count: int  # The number of rows with a weight
    sizes: Floats  # (sizes,)
    repeats: Floats  # (sizes,): how many groups have each
    within: Floats  # (width, width), with the response last
    between: Floats  # (sizes, width * width)
    centres: Floats  # (width,): the multiple of the first column that was taken from each
    scales: Floats  # (width,)

    @classmethod
    def of(cls, columns: Floats, z: Floats, codes: Positions, nobs: int, intercept: bool) -> "OneVariance | None":
        """Read the weighted [X y] and random column. The result is None where cross-products would not serve."""
        count, width = columns.shape
        centres = np.zeros(width)
        if intercept:
            centres[1:] = columns[:, 0] @ columns[:, 1:] / (columns[:, 0] @ columns[:, 0])
        columns = columns - np.outer(columns[:, 0], centres)
        squares: Floats = np.bincount(codes, z * z).astype(float)
        sizes, kinds, repeats = np.unique(squares, return_inverse=True, return_counts=True)
        if not sizes[-1] or len(squares) * width**2 > 10 * _MOST_CELLS or len(sizes) * width**2 > _MOST_CELLS:
            return None
        unit = z / np.sqrt(np.where(squares > 0, squares, 1))[codes]
        along = sparse.csc_array((unit, codes, np.arange(count + 1)), shape=(len(squares), count)) @ columns
        whole = columns.T @ columns
        scales = np.sqrt(whole.diagonal())
        if not scales.all() or np.linalg.eigvalsh(whole / np.outer(scales, scales))[0] < _LEAST_EIGENVALUE:
            return None
        rest = columns - along[codes] * unit[:, None]
        along = along[np.argsort(kinds, kind="stable")] / scales
        products = (along[:, :, None] * along[:, None]).reshape(len(along), -1)
        between = np.add.reduceat(products, np.cumsum(repeats) - repeats)
        within = rest.T @ rest / np.outer(scales, scales)
        return cls(nobs, sizes, repeats.astype(float), within, between, centres, scales)

    def optima(self, chosen: Mask) -> Iterator[Optima]:
        """Fit the models that have these columns, a batch at a time.

        A model is left out if its likelihood has several peaks, or none in reach. Only the optimiser of a single fit
        can say where that one ends.
        """
        floor, mean = 1 / self.sizes[-1], self.sizes @ self.repeats / self.repeats.sum()
        grid = np.arange(np.log(floor), np.log(_LARGEST_RATIO / mean), _SPACING)
        order = np.lexsort(chosen.T[::-1]) if chosen.shape[1] else np.arange(len(chosen))
        batch = max(1, _MOST_CELLS // max(len(grid) * self.within.size, len(self.sizes)))
        for start in range(0, len(order), batch):
            rows = order[start : start + batch]
            with np.errstate(all="ignore"):
                found = self._settled(rows, chosen[rows], grid)
            yield from found

    def _ratio(self, place: Floats) -> Floats:
        return np.maximum(np.exp(place) - 1 / self.sizes[-1], 0)

    def _summed(self, shares: Floats) -> Floats:
        return (shares @ self.between).reshape(len(shares), *self.within.shape)

    def _on_grid(self, chosen: Mask, grid: Floats) -> Floats:
        """Return the deviance of each model at each point of the grid, up to a constant.

        Neighbouring models share the elimination of their first columns.
        """
        growth = 1 + np.outer(self._ratio(grid), self.sizes)
        left = np.moveaxis(self.within + self._summed(1 / growth), 0, -1)[None]  # (branches, width, width, grid)
        branch, is_new = np.zeros(len(chosen), dtype=np.intp), np.arange(len(chosen)) == 0
        for has in chosen.T:
            is_new[1:] |= has[1:] != has[:-1]
            parents, taken = branch[is_new], has[is_new]
            pivots = left[parents[taken], 0]
            left = left[parents, 1:, 1:]
            left[taken] -= pivots[:, 1:, None] * (pivots[:, 1:] / pivots[:, :1])[:, None]
            branch = np.cumsum(is_new) - 1
        return self.count * np.log(left[branch, 0, 0]) + np.log(growth) @ self.repeats

    def _settled(self, rows: Positions, chosen: Mask, grid: Floats) -> list[Optima]:
        """Take Newton's steps from the best point of the grid, and stay between its neighbours."""
        profile = self._on_grid(chosen, grid)
        rises = np.diff(profile) > 0
        has_one_peak = (rises[:, 1:] >= rises[:, :-1]).all(axis=1) & rises[:, -1]
        rows, chosen, profile = rows[has_one_peak], chosen[has_one_peak], profile[has_one_peak]
        middle = np.maximum(profile.argmin(axis=1), 1)
        before, at, after = (profile[np.arange(len(rows)), middle + shift] for shift in (-1, 0, 1))
        low, high, bend = grid[middle - 1], grid[middle + 1], before - 2 * at + after
        place = np.clip(np.where(bend > 0, grid[middle] + _SPACING * (before - after) / (2 * bend), low), low, high)
        found = []
        for _ in range(_MOST_STEPS):
            if not len(rows):
                break
            step, fits = self._newton(rows, chosen, place)
            goal = np.clip(place + step, low, high)
            is_done = (np.abs(step) < _SETTLED) | ((place == grid[0]) & (step < 0))
            found.append(Optima(*(part[is_done] for part in fits)))
            rows, chosen, place, low, high = (each[~is_done] for each in (rows, chosen, goal, low, high))
        return [Optima(*map(np.concatenate, zip(*found, strict=True)))] if found else []

    def _newton(self, rows: Positions, chosen: Mask, place: Floats) -> tuple[Floats, Optima]:
        """Return each model's next step, and its fit where it stands."""
        shares = 1 / (1 + np.outer(self._ratio(place), self.sizes))
        rates = shares * self.sizes * np.exp(place)[:, None]  # The slopes of log(1 + t n)
        products, both = self.within + self._summed(shares), chosen[:, :, None] & chosen[:, None]
        inverse = np.linalg.inv(np.where(both, products[:, :-1, :-1], np.eye(chosen.shape[1]))) * both
        estimates = _times(inverse, products[:, :-1, -1])
        residual = np.column_stack([-estimates, np.ones(len(rows))])
        rss = _dot(residual, _times(products, residual))
        pull = _times(self._summed(shares * rates), residual)
        fall = _dot(residual, pull) / rss
        bend = _dot(residual, _times(self._summed(shares * rates**2), residual))
        bend -= _dot(pull[:, :-1], _times(inverse, pull[:, :-1]))
        slope = rates @ self.repeats - self.count * fall
        curvature = slope - rates**2 @ self.repeats + self.count * (2 * bend / rss - fall**2)
        step = np.where(curvature > 0, -slope / curvature, -np.sign(slope) * _SPACING / 2)

        variance = rss * self.scales[-1] ** 2 / self.count
        deviance = self.count * (1 + np.log(2 * np.pi * variance)) - np.log(shares) @ self.repeats
        scales = self.scales[:-1]
        estimates, variances = estimates * self.scales[-1] / scales, inverse.diagonal(0, 1, 2) / scales**2
        if self.centres.any():
            mixture = np.append(1, -self.centres[1:-1])
            estimates[:, 0] = estimates @ mixture + self.centres[-1]
            variances[:, 0] = inverse @ (mixture / scales) @ (mixture / scales)
        variances *= variance[:, None]
        return step, Optima(rows, np.where(chosen, estimates, NA), np.where(chosen, variances, NA), deviance)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.einsum("mij,mj->mi", matrices, vectors)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("mi,mi->m", first, second)
