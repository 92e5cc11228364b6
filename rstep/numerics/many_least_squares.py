"""Least squares for many subsets of the columns of one triangular factor.

Modified Gram-Schmidt takes the columns from left to right, as R's rule for aliased columns does. Models that agree on
the first columns share that work, so the cost for each model grows only with the number of columns.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.least_squares import column_norms, decompose

_WIDEST_SHARED = 64  # Past this, carrying every column along costs more than sharing saves.
_BATCH_CELLS = 1 << 21


class Solved(NamedTuple):
    """The fits of many models. NA marks a column that a model lacks or finds aliased."""

    coefficients: Floats  # (models, columns)
    variances: Floats  # (models, columns), for a dispersion of 1
    deviance: Floats

    @property
    def rank(self) -> Positions:
        return (~np.isnan(self.coefficients)).sum(axis=1)

    def scaled(self, dispersion: Floats) -> "Solved":
        return self._replace(variances=self.variances * dispersion[:, None])


def solve_subsets(factor: Floats, chosen: Mask, tolerance: float) -> Iterator[tuple[Positions, Solved]]:
    """Fit a model for each row of `chosen`, and yield some of those rows at a time with their fits.

    `factor` has the response last.
    """
    width = chosen.shape[1]
    shared = 0 < width <= _WIDEST_SHARED
    order = np.lexsort(np.packbits(chosen, axis=1).T[::-1]) if shared else np.arange(len(chosen))
    batch = _BATCH_CELLS // width**2 if shared else 256
    for start in range(0, len(order), batch):
        rows = order[start : start + batch]
        yield rows, (_together if shared else _one_by_one)(factor, chosen[rows], tolerance)


def _one_by_one(factor: Floats, chosen: Mask, tolerance: float) -> Solved:
    found = Solved(np.full(chosen.shape, NA), np.full(chosen.shape, NA), np.empty(len(chosen)))
    for row, columns in enumerate(map(np.flatnonzero, chosen)):
        solution = decompose(factor[:, [*columns, -1]], len(columns), tolerance)
        kept, found.deviance[row] = columns[solution.kept], solution.rss
        found.coefficients[row, kept], found.variances[row, kept] = solution.solve(), (solution.inverse**2).sum(axis=1)
    return found


def _together(factor: Floats, chosen: Mask, tolerance: float) -> Solved:
    """Fit the sorted models of `chosen`, and share the work on the first columns among those that agree on them.

    The last axis of each array runs over the distinct choices among the columns so far.
    """
    width, norms = chosen.shape[1], column_norms(factor)
    norms[norms == 0] = 1
    triangle = np.zeros((width + 1, width + 1))
    triangle[: len(factor)] = np.linalg.qr(factor / norms, mode="r")
    # For each column still to come: what is left of it in the rows reached, and the combination that leaves that.
    left, recipe, variances = np.zeros((0, width + 1, 1)), np.zeros((0, width + 1, 1)), np.zeros((0, 1))
    state, branches = np.zeros(len(chosen), dtype=np.intp), np.arange(len(chosen)) == 0
    for j, takes in enumerate(chosen.T):
        branches[1:] |= takes[1:] != takes[:-1]
        parents, state = state[branches], np.cumsum(branches) - 1
        left = _with_row(left, parents, triangle[j, j:, None])
        recipe = _with_row(recipe, parents, np.eye(width + 1 - j, 1))
        variances = _with_row(variances, parents, 0)
        own, own_recipe, left, recipe = left[:, 0], recipe[:, 0], left[:, 1:], recipe[:, 1:]
        squares = np.einsum("im,im->m", own, own)
        enters = takes[branches] & (squares >= tolerance**2) & (squares > 0)
        scale = np.divide(1, squares, out=np.zeros_like(squares), where=enters)
        shares = np.einsum("im,icm->cm", own, left) * scale
        left -= own[:, None] * shares
        recipe -= own_recipe[:, None] * shares
        variances += own_recipe**2 * scale
    absent, units = variances == 0, norms[:-1, None]
    coefficients, variances = recipe[:, 0] * (-norms[-1] / units), variances / units**2
    coefficients[absent] = variances[absent] = NA
    rss = (np.einsum("im,im->m", left[:, 0], left[:, 0]) + triangle[-1, -1] ** 2) * norms[-1] ** 2
    return Solved(coefficients.T[state], variances.T[state], rss[state])


def _with_row(array: Floats, parents: Positions, row: Floats | float) -> Floats:
    grown = np.empty((len(array) + 1, *array.shape[1:-1], len(parents)))
    np.take(array, parents, axis=-1, out=grown[:-1], mode="clip")
    grown[-1] = row
    return grown
