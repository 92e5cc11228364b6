"""The profiled deviance and the REML criterion of a linear mixed model (Bates et al. 2015, section 3.4)."""

import math

import numpy as np
from scipy.linalg import blas, lapack

from rstep.errors import FitError
from rstep.models.mixed.factorisation import Factorisation
from rstep.models.mixed.products import products_of
from rstep.models.mixed.structure import Structure
from rstep.numerics.arrays import Floats, least
from rstep.numerics.rows import Rows

_EXACT_FIT = 1e-14  # A fit is exact if it leaves less than this share of the response's length.
_CANCELLED = 1e-3  # A column of which less than this is left has lost six digits of its sum of squares.


class LinearProblem:
    """The rows of a linear mixed model, which are read once. `x` has full rank, and `y` is without its offset.

    The work is done on an orthonormal `basis` of [x y], so that neither large means nor collinearity cost digits.
    """

    def __init__(self, structure: Structure, x: Floats, y: Floats, weights: Floats | None, intercept: bool) -> None:
        self.structure, self.weights, self.width = structure, weights, x.shape[1]
        positive = np.ones(len(y)) if weights is None else weights[weights > 0]
        self.nobs, self.log_weights = len(positive), float(np.log(positive).sum())
        self.triangle = Rows(x, y, weights, intercept).factor()  # [x y] is the basis times this.
        if self.nobs <= self.width or abs(self.triangle[-1, -1]) <= _EXACT_FIT * np.linalg.norm(self.triangle[:, -1]):
            raise FitError(
                "the fixed effects fit the response exactly, so no variance is left to estimate: check that the "
                "response varies, and that there are more rows than coefficients"
            )
        self.basis = blas.dtrsm(1.0, self.triangle, np.column_stack([x, y]), side=1)
        self.products = products_of(structure, self.basis, weights)

    def _factored(self, theta: Floats) -> tuple[Factorisation, Floats]:
        """Return the factorisation, and the upper factor of what it leaves of the basis."""
        found = Factorisation(self.products, theta)
        upper, failed = lapack.dpotrf(found.reduced)
        if (failed or least(upper.diagonal()) < _CANCELLED) and math.isfinite(found.log_det):
            u = found.modes(np.eye(self.width + 1))
            left = self.basis - self.structure.z @ self.structure.effects(theta, u)
            if self.weights is not None:
                left *= np.sqrt(self.weights)[:, None]
            upper = np.linalg.qr(np.vstack([left, u]), mode="r")
        return found, upper

    def factor(self, theta: Floats) -> tuple[float, Floats]:
        """Return the log determinant for the random effects, and the upper triangular factor of the penalised [x y].

        Its leading block is R_X, and its last cell is a root of the penalised residual sum of squares.
        """
        found, upper = self._factored(theta)
        return found.log_det, upper @ self.triangle

    def criterion(self, theta: Floats, REML: bool, sigma: float | None = None) -> float:
        """Return the deviance or the REML criterion, at the best fixed effects and by default at the best sigma."""
        found, upper = self._factored(theta)
        return self.criterion_from(found.log_det, upper.diagonal() * self.triangle.diagonal(), REML, sigma)

    def criterion_from(self, log_det: float, diagonal: Floats, REML: bool, sigma: float | None = None) -> float:
        """Return the criterion from a log determinant and the diagonal of a factor, which may be of fewer columns."""
        *leading, root = diagonal.tolist()
        if not (math.isfinite(log_det) and root and all(leading)):
            return math.inf
        df, total = self.nobs, log_det - self.log_weights
        if REML:
            df, total = df - len(leading), total + 2 * sum(math.log(abs(size)) for size in leading)
        if sigma is None:
            return total + df * (1 + math.log(2 * math.pi / df) + 2 * math.log(abs(root)))
        return total + df * math.log(2 * math.pi * sigma**2) + (root / sigma) ** 2

    def deviance_at(self, theta: Floats, sigma: float, beta: Floats) -> float:
        """Return the deviance, with the best values for sigma and for those fixed effects that are given as NaN."""
        log_det, triangle = self.factor(theta)
        if (is_held := ~np.isnan(beta)).any():
            x, y = triangle[:, :-1], triangle[:, -1]
            triangle = lapack.dgeqrf(np.column_stack([x[:, ~is_held], y - x[:, is_held] @ beta[is_held]]))[0]
        return self.criterion_from(log_det, triangle.diagonal(), False, None if math.isnan(sigma) else sigma)

    def solution(self, theta: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the fixed effects, the spherical random effects and the triangle that `factor` gives."""
        found, upper = self._factored(theta)
        last = np.append(np.zeros(self.width), upper[-1, -1] * self.triangle[-1, -1])
        on_basis = lapack.dtrtrs(upper, last)[0]  # The weights of y - x beta
        return -lapack.dtrtrs(self.triangle, on_basis)[0][:-1], found.modes(on_basis), upper @ self.triangle


def first_theta(structure: Structure, y: Floats) -> Floats:
    """Return lme4's start: the identity, or for intercepts alone an estimate from the spread of the groups' means."""
    terms = structure.terms
    if len(structure.groups) == len(terms) and all(term.names == ["(Intercept)"] for term in terms):
        codes = [term.factor.codes for term in terms]
        between = np.array([np.var((np.bincount(each, y) / np.bincount(each))[each], ddof=1) for each in codes])
        if (within := np.var(y, ddof=1) - between.sum()) > 0:
            return np.sqrt(between / within)
    return structure.on_diagonal.astype(float)
