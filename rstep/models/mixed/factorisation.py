"""Penalised least squares at one theta: the Cholesky factor of Lambda'Z'WZ Lambda + I, and what it leaves.

The groups of the first factor are eliminated all at once, and then the rest.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from rstep.models.mixed.products import Layout, Products, SparseRest, sparse_factor
from rstep.numerics.arrays import Floats


class Factorisation:
    """The random effects eliminated from the cross-products, at one theta.

    `log_det` is that of Lambda'Z'WZ Lambda + I. It is infinite if rounding has left that without a factor.

    `reduced` has the cross-products of the columns once the random effects have taken their share. For [X y], its
    Cholesky factor holds R_X, and last the root of the penalised residual sum of squares.
    """

    def __init__(self, products: Products, theta: Floats) -> None:
        self._products, self._theta = products, theta
        self._layout: Layout = products.structure.layout
        width, size = self._layout.width, self._layout.size
        self.log_det = 0.0
        self._first = self._first_eliminated()
        self.reduced = products.dense.copy()
        for solved in self._first[:, 2 * width :]:
            self.reduced -= solved @ solved.T
        if not size:
            return
        blocks = products.structure.blocks(theta)
        self._blocks = [blocks[i] for i in self._layout.rest]
        if products.rest is None:
            across, solve = self.reduced[:size, size:], self._dense_solver(self._both_sides(self.reduced[:size, :size]))
            self.reduced = self.reduced[size:, size:]
        else:
            across, solve = self._sparse_rest(products.rest)
        across = self._by_rest_factor(across, transposed=True)
        self._rest_modes = solve(across)
        self.reduced = self.reduced - across.T @ self._rest_modes

    def _first_eliminated(self) -> Floats:
        """Return each group's products after Lambda' and the inverse of its own lower factor, from the left."""
        layout, given, width = self._layout, self._products.by_group, self._layout.width
        transposed = np.zeros((width, width))
        transposed.T[layout.first_cells] = self._theta[layout.first_theta]
        if width == 1:
            rows = given * transposed.item()
            rows[0, 0] *= transposed.item()
        else:
            rows = (transposed @ given.reshape(width, -1)).reshape(given.shape)
            rows[:, :width] = transposed @ rows[:, :width]
        for i, row in enumerate(rows):
            pivots = row[i] + 1
            self.log_det += float(np.log(pivots).sum())
            row[i] = pivots
            row /= np.sqrt(pivots)
            if i + 1 < width:
                rows[i + 1 :] -= row[i + 1 : width, None] * row
        return rows

    def _by_rest_factor(self, matrix: Floats, transposed: bool) -> Floats:
        """Multiply from the left by the rest's part of Lambda, or by its transpose."""
        found = np.empty(matrix.shape)
        for block, span in zip(self._blocks, self._layout.rest_spans, strict=True):
            if len(block) == 1:
                np.multiply(matrix[span], block.item(), out=found[span])
            else:
                by_level = matrix[span].reshape((span.stop - span.start) // len(block), len(block), matrix.shape[1])
                found[span] = ((block.T if transposed else block) @ by_level).reshape(found[span].shape)
        return found

    def _both_sides(self, matrix: Floats) -> Floats:
        return self._by_rest_factor(self._by_rest_factor(matrix, transposed=True).T, transposed=True)

    def _dense_solver(self, matrix: Floats) -> Callable[[Floats], Floats]:
        """Factor the matrix plus I. Only its upper triangle is read, and it is written over."""
        matrix.ravel()[:: len(matrix) + 1] += 1
        factor, failed = lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
        self.log_det += np.inf if failed else 2 * float(np.log(factor.diagonal()).sum())
        return lambda sides: lapack.dpotrs(factor, sides, lower=True)[0]

    def _sparse_rest(self, rest: SparseRest) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Return the rest's products with the columns, after the first factor, and the solver of its equations."""
        width, size, pairs = self._layout.width, self._layout.size, self._layout.pairs
        assert pairs is not None
        shares = np.einsum("kig,kjg->ijg", self._first[:, width : 2 * width], self._first[:, width:])
        values, across = rest.own.copy(), rest.with_columns.copy()
        for i, with_first in enumerate(rest.with_first):
            across -= with_first @ shares[i, width:].T
            for j in range(width):
                values -= rest.by_pair[i * width + j] @ shares[i, j]
        if all(len(block) == 1 for block in self._blocks):
            scales = self._by_rest_factor(np.ones((size, 1)), transposed=False).ravel()
            values *= scales[pairs.rows]
            values *= scales[pairs.columns]
            if pairs.fills_in:
                upper = np.zeros((size, size))
                upper.ravel()[pairs.keys.to_numpy()] = values
                return across, self._dense_solver(upper)
            matrix = pairs.symmetric(values + (pairs.rows == pairs.columns))
        elif pairs.fills_in:
            return across, self._dense_solver(self._both_sides(pairs.symmetric(values).toarray()))
        else:
            places = self._layout.rest_places
            relative = self._products.structure.relative_factor(self._theta)[places][:, places]
            matrix = relative.T @ pairs.symmetric(values) @ relative + sparse.eye(size)
        factor = sparse_factor(matrix)
        self.log_det += float(np.log(np.abs(factor.U.diagonal())).sum())
        return across, factor.solve

    def modes(self, combination: Floats) -> Floats:
        """Return the spherical effects u that best fit a combination of the columns, such as y - X beta.

        `combination` has a weight for each column. A matrix of them gives a matrix.
        """
        layout, rest, width = self._layout, self._products.rest, self._layout.width
        weights = combination.reshape(len(combination), -1)
        u, solved = np.empty((self._products.structure.size, weights.shape[1])), self._first[:, 2 * width :]
        if layout.size:
            u[layout.rest_places] = of_rest = self._rest_modes @ weights
            effects = self._by_rest_factor(of_rest, transposed=False)
            if rest is None:
                weights = np.vstack([-effects, weights])
        sides = weights.T @ solved  # (width, combinations, groups)
        if rest is not None:
            taken = np.array([with_first.T @ effects for with_first in rest.with_first])
            sides -= np.einsum("ijg,jgc->icg", self._first[:, width : 2 * width], taken)
        for i in reversed(range(width)):
            sides[i] /= self._first[i, i]
            sides[:i] -= self._first[:i, i, None] * sides[i]
        u[layout.first_places] = sides.transpose(2, 0, 1)
        return u.reshape(len(u), *combination.shape[1:])
