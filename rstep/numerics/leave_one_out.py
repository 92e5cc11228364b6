"""The error of predicting each row from the others, which for least squares follows from the one fit."""

import math
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import Solution
from rstep.numerics.rows import Rows


def leverages(basis: Floats, weights: Floats) -> Floats:
    """Return the diagonal of the hat matrix, with exactly 1 for a row that fits itself.

    `basis` is the columns times the inverse of their triangular factor.
    """
    found = weights * np.einsum("ij,ij->i", basis, basis)
    return np.where(found > 1 - 1e-10, 1, found)


def prediction_squares(rows: Rows, solution: Solution) -> float:
    """Return PRESS, which is infinite if a row cannot be predicted from the rest."""
    weights = np.ones(len(rows.y)) if rows.weights is None else rows.weights
    slack = 1 - leverages(rows.x[:, solution.kept] @ solution.inverse, weights)
    return float(weights @ (rows.residuals(solution.coefficients(aliased=0)) / slack) ** 2) if slack.all() else math.inf


class Deletions(NamedTuple):
    """How the fitted values move when each row is left out."""

    fitted: Floats
    basis: Floats  # As for `leverages`
    pull: Floats  # Each row's weight times its error when it is left out

    def without(self, row: int) -> Floats:
        return self.fitted - self.basis @ self.basis[row] * self.pull[row]

    def squared_errors(self, y: Floats) -> tuple[float, float]:
        """Return the mean squared error of the rows left out, and that less what leaving one out adds for all rows.

        The squares are expanded, so that the work grows only as the rows do.
        """
        residuals, basis, moves = y - self.fitted, self.basis, self.basis * self.pull[:, None]
        error = float(np.mean((residuals + np.einsum("ij,ij->i", basis, moves)) ** 2))
        added = 2 * (residuals @ basis) @ moves.sum(axis=0) + np.sum((basis.T @ basis) * (moves.T @ moves))
        return error, error - float(added) / len(y) ** 2
