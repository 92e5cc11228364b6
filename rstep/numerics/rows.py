"""The observations of a least-squares problem, and their reduction to a triangular factor."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats

_CHUNK_CELLS = 1 << 16  # A chunk of this size stays in the processor's cache while it is reduced.
_PANEL = 8
SLICE_CELLS = 1 << 22  # A fit holds no more of its matrix at once. A search may hold a centred copy too.


@dataclass(frozen=True, eq=False)
class Triangle:
    """The factor of some rows. That of all is the factor of the parts' factors, stacked."""

    matrix: Floats

    def __add__(self, other: "Triangle") -> "Triangle":
        return Triangle(np.asfortranarray(np.linalg.qr(np.vstack([self.matrix, other.matrix]), mode="r")))


@dataclass(frozen=True, eq=False)
class Rows:
    x: Floats  # (n, p)
    y: Floats  # (n,), or (n, q) for several responses
    weights: Floats | None = None
    intercept: bool = False  # Whether column 0 of x is all ones

    def factor(self) -> Floats:
        """Return R of the QR decomposition of weighted [x y], over the rows of positive weight.

        Its shape is (min(n, p + q), p + q). Columns are centred meanwhile, which keeps digits that large means cost.
        """
        x, y, weights = self.x, self.y.reshape(len(self.y), -1), self.weights
        if weights is not None and np.count_nonzero(weights) < len(weights):
            x, y, weights = x[weights > 0], y[weights > 0], weights[weights > 0]
        count, p = x.shape
        width = p + y.shape[1]
        if not count:
            return np.empty((0, width))
        shifts = np.concatenate(self._shifts())
        triangle = np.zeros((width, width), order="F") if count > width else np.empty((0, width))
        chunk_rows = max(_CHUNK_CELLS // width, 256) if count > width else width
        for start in range(0, count, chunk_rows):
            rows = slice(start, min(count, start + chunk_rows))
            chunk = np.empty((rows.stop - start, width), order="F")
            np.subtract(x[rows], shifts[:p], out=chunk[:, :p])
            np.subtract(y[rows], shifts[p:], out=chunk[:, p:])
            if weights is not None:
                chunk *= np.sqrt(weights[rows, None])
            if count > width:
                panel = min(width, max(_PANEL, width // 16), 64)
                triangle = lapack.dtpqrt(0, panel, triangle, chunk, overwrite_a=True, overwrite_b=True)[0]
            else:
                triangle = np.asfortranarray(np.linalg.qr(chunk, mode="r"))
        if self.intercept:
            triangle[0] += triangle[0, 0] * shifts
        return triangle

    def centred(self) -> tuple[Floats, Floats]:
        """Return weighted [x y] less its part along the intercept, and that part's lengths, which are 0 without one."""
        x_shift, y_shift = self._shifts()
        matrix = np.empty((len(self.y), len(x_shift) + 1), order="F")
        if self.intercept:
            x_shift[0] = 1
        np.subtract(self.x, x_shift, out=matrix[:, :-1])
        matrix[:, -1] = self.y - y_shift
        if self.weights is not None:
            matrix *= np.sqrt(self.weights[:, None])
        total_weight = len(self.y) if self.weights is None else self.weights.sum()
        return matrix, np.sqrt(total_weight) * np.append(x_shift, y_shift)

    def residuals(self, coefficients: Floats) -> Floats:
        """Return y - x b for least-squares coefficients b (zero where aliased), from centred columns."""
        if not self.intercept:
            return self.y - self.x @ coefficients
        x_shift, y_shift = self._shifts()
        residuals = self.y - y_shift.reshape(self.y.shape[1:])
        chunk_rows = max(_CHUNK_CELLS // self.x.shape[1], 256)
        for start in range(0, len(residuals), chunk_rows):
            rows = slice(start, start + chunk_rows)
            residuals[rows] -= (self.x[rows, 1:] - x_shift[1:]) @ coefficients[1:]
        return residuals - self._means(residuals)[0]

    def _means(self, *arrays: Floats) -> list[Floats]:
        if (weights := self.weights) is None:
            return [np.add.reduce(values) / len(values) for values in arrays]
        total = np.add.reduce(weights)
        return [weights @ values / total for values in arrays]

    def _shifts(self) -> tuple[Floats, Floats]:
        y = self.y.reshape(len(self.y), -1)
        if not self.intercept:
            return np.zeros(self.x.shape[1]), np.zeros(y.shape[1])
        x_shift, y_shift = self._means(self.x, y)
        x_shift[0] = 0
        return x_shift, y_shift


def reduced_in_slices(width: int, slices: Callable[[int], Iterable[Rows]]) -> Triangle:
    """Return the factor of a problem that is never built whole. `slices` gives its rows, so many at a time."""
    height = max(SLICE_CELLS // (width + 1), 16 * width)
    return reduce(Triangle.__add__, (Triangle(rows.factor()) for rows in slices(height)))
