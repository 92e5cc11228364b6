"""The error of predicting each row from the others, which for least squares follows from the one fit."""

import math

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import Solution
from rstep.numerics.rows import Rows


def leverages(basis: Floats, weights: Floats) -> Floats:
    """`basis` is the columns times the inverse of their triangular factor. A row that fits itself has exactly 1."""
    found = weights * np.einsum("ij,ij->i", basis, basis)
    return np.where(found > 1 - 1e-10, 1, found)


def prediction_squares(rows: Rows, solution: Solution) -> float:
    """PRESS, which is infinite if a row cannot be predicted from the rest."""
    weights = np.ones(len(rows.y)) if rows.weights is None else rows.weights
    slack = 1 - leverages(rows.x[:, solution.kept] @ solution.inverse, weights)
    return float(weights @ (rows.residuals(solution.coefficients(aliased=0)) / slack) ** 2) if slack.all() else math.inf
