"""Least squares on a triangular factor, with R's left-to-right rule for aliased columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions, greatest, least

DEFAULT_TOLERANCE = 1e-7
_FEW_CELLS = 64  # Python is done with these before NumPy has started.
_PANEL = 64
_IS_UPPER = np.triu(np.ones((_PANEL, _PANEL), dtype=bool))


def column_norms(matrix: Floats) -> Floats:
    """Return euclidean norms that survive entries whose squares would overflow or vanish."""
    if matrix.size <= _FEW_CELLS:
        return np.array([math.hypot(*column) for column in matrix.T.tolist()])
    norms = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    if matrix.size and not 1e-140 < least(norms) <= greatest(norms) < 1e140:
        return np.hypot.reduce(matrix, axis=0, initial=0.0)
    return norms


@dataclass(frozen=True, eq=False)
class Solution:
    """The first `width` columns of a matrix, triangularised, with the other columns rotated alike."""

    width: int
    kept: Positions  # The columns that are not aliased with those on their left
    rotated: Floats  # (m, all columns): Q' times the matrix, in the original column order
    norms: Floats  # (all columns,)

    @property
    def rank(self) -> int:
        return len(self.kept)

    @cached_property
    def triangle(self) -> Floats:
        """The triangular factor of the kept columns, of shape (rank, rank)."""
        if self.rank == self.width:
            return self.rotated[: self.width, : self.width].copy(order="F")
        return self.rotated[: self.rank, self.kept]

    @cached_property
    def inverse(self) -> Floats:
        """The inverse of the triangle, whose product with its transpose is the inverse of X'X."""
        return lapack.dtrtri(self.triangle)[0] if self.rank else self.triangle

    @cached_property
    def aliased(self) -> Positions:
        if self.rank == self.width:
            return self.kept[:0]
        dropped = np.ones(self.width, dtype=bool)
        dropped[self.kept] = False
        return np.flatnonzero(dropped)

    @property
    def effects(self) -> Floats:
        """The last column's component along each kept column in turn."""
        return self.rotated[: self.rank, -1]

    @property
    def rss(self) -> float:
        """What is left of the last column."""
        residuals = self.rotated[self.rank :, -1]
        return float(residuals @ residuals)

    def exactly_aliased(self) -> list[int]:
        """Return the aliased columns that those on their left span to the last few bits, whatever the tolerance."""
        return [
            column
            for column in self.aliased.tolist()
            if np.abs(self.rotated[np.searchsorted(self.kept, column) :, column]).max(initial=0)
            < 1e-14 * self.norms[column]
        ]

    def without_aliased(self) -> "Solution":
        """Return the solution with zeros for the aliased columns, so that they cannot stand in for others."""
        rotated = self.rotated.copy()
        rotated[:, self.aliased] = 0
        return replace(self, rotated=rotated)

    def solve(self, columns: int | slice | Positions = -1) -> Floats:
        """Return the coefficients of the given columns on the kept ones."""
        targets = self.rotated[: self.rank, columns]
        return lapack.dtrtrs(self.triangle, targets)[0] if targets.size else targets

    def coefficients(self, columns: int | slice = -1, aliased: float = NA) -> Floats:
        """Return the coefficients of the given columns on the first `width`, with `aliased` for each aliased one."""
        if 0 < len(self.kept) == self.width:
            square = self.rotated[: self.width]
            if (targets := square[:, columns]).size:
                return np.ascontiguousarray(lapack.dtrtrs(square[:, : self.width], targets)[0])
        solved = self.solve(columns)
        full = np.full((self.width, *solved.shape[1:]), aliased, dtype=float)
        full[self.kept] = solved
        return full


def solve_triangle(factor: Floats, tolerance: float, dependent: Sequence[int] = ()) -> Solution:
    """Fit the last column of a triangular factor on the others. Most factors need no further rotation.

    The `dependent` columns are aliased, however new they seem.
    """
    width, norms = factor.shape[1] - 1, column_norms(factor)
    if dependent:
        unreachable = norms.copy()
        unreachable[dependent] = np.inf
        return replace(decompose(factor, width, tolerance, unreachable), norms=norms)
    if len(factor) >= width and _are_new(factor, norms[:width], tolerance):
        return Solution(width, np.arange(width), factor, norms)
    return decompose(factor, width, tolerance, norms)


def solve_last(matrix: Floats, tolerance: float, norms: Floats) -> Solution:
    """Fit the last column on the others. Unlike in `decompose`, what is left of it may be rotated too."""
    width = matrix.shape[1] - 1
    if 0 < width < min(_PANEL, len(matrix)):
        reflectors = lapack.dgeqrf(matrix)[0]
        if _are_new(reflectors, norms[:width], tolerance):
            return Solution(width, np.arange(width), _upper(reflectors[: width + 1]), norms)
    return decompose(matrix, width, tolerance, norms)


def decompose(
    matrix: Floats, width: int, tolerance: float = DEFAULT_TOLERANCE, norms: Floats | None = None
) -> Solution:
    """Triangularise the first `width` columns. One is aliased if less than `tolerance` of its norm is new.

    Pass `norms` where the matrix holds only what is left of longer columns.
    """
    rotated = np.array(matrix, order="F")
    norms = column_norms(rotated) if norms is None else norms
    if 0 < width <= min(_PANEL, len(rotated)) and width < rotated.shape[1]:
        # Most matrices are one panel with nothing aliased, and so need none of the picking of columns below.
        reflectors, scales = lapack.dgeqrf(rotated[:, :width])[:2]
        if _are_new(reflectors, norms[:width], tolerance) and least(norms[:width]) > 0:
            rotated[:, width:] = _reflected(reflectors, scales, rotated[:, width:], rotated.shape[1])
            rotated[:width, :width], rotated[width:, :width] = _upper(reflectors[:width]), 0
            return Solution(width, np.arange(width), rotated, norms)
    floors = tolerance * np.where(norms > 0, norms, 1)
    kept: list[int] = []
    for start in range(0, width, _PANEL):
        stop, rank = min(width, start + _PANEL), len(kept)
        if rank == len(rotated):
            break
        panel = list(range(start, stop))
        while panel:
            reflectors, scales = lapack.dgeqrf(rotated[rank:, panel], overwrite_a=True)[:2]
            sizes = np.abs(reflectors.diagonal())
            weak = np.flatnonzero((sizes < floors[panel[: len(sizes)]]) | (sizes == 0))
            if not weak.size:
                break
            del panel[weak[0]]
        if panel:
            panel = panel[: len(scales)]
            count = len(panel)
            rest = slice(stop if count == stop - start else start, None)
            if rotated[:, rest].size:
                rotated[rank:, rest] = _reflected(reflectors[:, :count], scales, rotated[rank:, rest], rotated.shape[1])
            rotated[rank : rank + count, panel], rotated[rank + count :, panel] = _upper(reflectors[:count, :count]), 0
            kept += panel
    return Solution(width, np.array(kept, dtype=np.intp), rotated, norms)


def _are_new(triangle: Floats, norms: Floats, tolerance: float) -> bool:
    """Tell whether more than the tolerance is new of each of the leading columns, which have these norms."""
    return all(
        abs(new) > tolerance * norm for new, norm in zip(triangle.diagonal().tolist(), norms.tolist(), strict=False)
    )


def _reflected(reflectors: Floats, scales: Floats, columns: Floats, widest: int) -> Floats:
    return lapack.dormqr("L", "T", reflectors, scales, columns, _PANEL * (widest + _PANEL + 1))[0]


def _upper(square: Floats) -> Floats:
    return np.where(_IS_UPPER[: len(square), : len(square)], square, 0)
