"""The covariance of the random effects given the data, as far as it is needed. The whole is too large to make."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.products import layout_of
from rstep.numerics.arrays import Floats

_CELLS_AT_ONCE = 1 << 22


def _inverse(matrix: sparse.sparray) -> sparse.csr_array:
    """Invert each set of effects that are tied to one another, and all the sets of one size at once."""
    cells, labels = sparse.coo_array(matrix), connected_components(matrix, directed=False)[1]
    sizes = np.bincount(labels)[labels]
    order, places, parts = np.lexsort((labels, sizes)), np.empty(len(labels), dtype=np.intp), []
    for size in np.unique(sizes).tolist():
        members, is_own = order[sizes[order] == size].reshape(-1, size), sizes[cells.row] == size
        places[members.ravel()] = np.arange(members.size)
        blocks = np.zeros((members.size, size))
        blocks[places[cells.row[is_own]], places[cells.col[is_own]] % size] = cells.data[is_own]
        inverses = np.linalg.inv(blocks.reshape(-1, size, size))
        parts.append((inverses.ravel(), members.repeat(size), members.repeat(size, axis=0).ravel()))
    values, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((values, (rows, columns)), matrix.shape)


def _row_products(one: sparse.sparray, middle: sparse.csr_array, other: sparse.sparray) -> Floats:
    """Return the diagonal of one @ middle @ other.T."""
    one, other = sparse.csr_array(one), sparse.csr_array(other)
    height = max(1, _CELLS_AT_ONCE * middle.shape[0] // middle.nnz)
    slices = (slice(start, start + height) for start in range(0, one.shape[0], height))
    return np.concatenate([[], *((one[rows] @ middle).multiply(other[rows]).sum(axis=1) for rows in slices)])


class Conditional:
    """The covariance of the effects b at the fit's theta and beta, in units of sigma²."""

    def __init__(self, fit: MixedFit) -> None:
        structure, weights = fit.structure, fit.working_weights
        layout, self._relative = layout_of(structure), structure.relative_factor(fit.estimate.theta)
        z = structure.z @ self._relative
        system = sparse.csr_array(
            z.T @ (z if weights is None else z.multiply(weights[:, None])) + sparse.eye(z.shape[1])
        )
        self._first, self._rest = layout.first_places.ravel(), layout.rest_places
        self._of_first = _inverse(system[self._first][:, self._first])
        if len(self._rest):
            across = system[self._first][:, self._rest]
            self._passed_on = self._of_first @ across
            self._of_rest = _inverse(system[self._rest][:, self._rest] - across.T @ self._passed_on)

    def between(self, one: sparse.sparray, other: sparse.sparray) -> Floats:
        """Return the covariance of each entry of one @ b with the same entry of other @ b."""
        sides = [sparse.csc_array(side @ self._relative) for side in (one, other)]
        found = _row_products(sides[0][:, self._first], self._of_first, sides[1][:, self._first])
        if len(self._rest):
            left, right = (side[:, self._rest] - side[:, self._first] @ self._passed_on for side in sides)
            found += _row_products(left, self._of_rest, right)
        return found
