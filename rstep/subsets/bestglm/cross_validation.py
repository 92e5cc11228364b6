"""Cross-validated squared error of one model, on folds drawn as `bestglm` draws them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.families import Response
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.least_squares import decompose, solve_triangle
from rstep.numerics.leave_one_out import prediction_squares
from rstep.numerics.random import sample
from rstep.numerics.rows import Rows

_BATCH_CELLS = 1 << 21
_CLEARLY_INDEPENDENT = 1e-5


@dataclass(frozen=True, eq=False)
class Validator:
    """One model's cross-validation. Weights count in the fits and in the mean errors, and rows of none are left out."""

    problem: GlmProblem
    x: Floats  # Column 0 is the intercept.
    linear: bool

    @staticmethod
    def of(problem: GlmProblem, x: Floats, linear: bool) -> "Validator":
        used = problem.response.weights > 0
        return Validator(_on_rows(problem, used), x[used], linear)

    def leave_one_out(self) -> float:
        """Return the mean error of least squares on rows left out singly, or infinity if one cannot be predicted."""
        weights, y = self.problem.response.weights, self.problem.response.y - self.problem.offset
        rows = Rows(self.x, y, weights, True)
        solution = solve_triangle(rows.factor(), self.problem.control.tolerance)
        return prediction_squares(rows, solution) / weights.sum()

    def delete_d(self, d: int, repeats: int) -> float:
        """Return the mean error on random samples of `d` rows (Shao 1997)."""
        total, count = 0.0, len(self.x)
        batch = max(1, _BATCH_CELLS // self.x.size)
        for start in range(0, repeats, batch):
            held = np.zeros((min(batch, repeats - start), count), dtype=bool)
            for row in held:
                row[sample(count, d) - 1] = True
            total += self._means(self._squared_errors(held), held).sum()
        return total / repeats

    def k_fold(self, folds: int, repeats: int, adjusted: bool) -> tuple[float, float]:
        """Return the error and its standard error.

        Davison and Hinkley's (1997) algorithm 6.5 gives the `adjusted` one.
        """
        weights, everything = self.problem.response.weights, np.ones((1, len(self.x)), dtype=bool)
        apparent = self._means(self._squared_errors(~everything), everything)[0] if adjusted else 0
        batch = max(1, _BATCH_CELLS // self.x.size)
        errors, variances = [], []
        for _ in range(repeats):
            fold = sample(np.arange(len(self.x)) % folds)
            parts = []
            for start in range(0, folds, batch):
                held = fold == np.arange(start, min(folds, start + batch))[:, None]
                squares = self._squared_errors(held)
                parts.append((self._means(squares, held), self._means(squares, everything), held @ weights))
            on_fold, on_all, sizes = map(np.concatenate, zip(*parts, strict=True))
            errors.append(apparent + np.average(on_fold - on_all if adjusted else on_fold, weights=sizes))
            variances.append(on_fold.var(ddof=1))
        return float(np.mean(errors)), math.sqrt(np.mean(variances) / folds)

    def _means(self, squares: Floats, among: Mask) -> Floats:
        weights = self.problem.response.weights
        return np.where(among, squares, 0) @ weights / (among @ weights)

    @np.errstate(all="ignore")
    def _squared_errors(self, held: Mask) -> Floats:
        """Return the squared errors on all rows (columns) of the fit that leaves out each row of `held`."""
        problem, x = self.problem, self.x
        if self.linear:
            return self._linear_residuals(held) ** 2
        coefficients = np.array([_on_rows(problem, ~out).fit(x[~out], True).coefficients for out in held])
        return (problem.response.y - problem.family.linkinv(coefficients @ x.T + problem.offset)) ** 2

    def _linear_residuals(self, held: Mask) -> Floats:
        weights, y = self.problem.response.weights, self.problem.response.y - self.problem.offset
        table = np.column_stack([self.x, y])
        table[:, 1:] -= table[:, 1:].mean(axis=0)
        width, kept = self.x.shape[1], (~held).sum(axis=1)
        training = np.argsort(held, axis=1, kind="stable")[:, : max(kept.max(), width)]
        scales = np.sqrt(weights)[training] * ~np.take_along_axis(held, training, axis=1)
        triangles = np.asarray(np.linalg.qr(table[training] * scales[:, :, None], mode="r"))
        squares = triangles[:, :width, :width]
        pivots = np.abs(np.diagonal(squares, axis1=1, axis2=2))
        regular = (pivots > _CLEARLY_INDEPENDENT * np.linalg.norm(squares, axis=1)).all(axis=1)
        coefficients = np.empty((len(held), width))
        coefficients[regular] = np.linalg.solve(squares[regular], triangles[regular, :width, width:])[:, :, 0]
        for fit in np.flatnonzero(~regular):
            coefficients[fit] = decompose(triangles[fit], width).coefficients(aliased=0)
        return table[:, -1] - coefficients @ table[:, :-1].T


def _on_rows(problem: GlmProblem, rows: Mask) -> GlmProblem:
    whole = problem.response
    response = Response(whole.y[rows], whole.weights[rows], whole.start[rows])
    return replace(problem, response=response, offset=problem.offset[rows])


def within_one_standard_error(errors: Floats, standard_errors: Floats) -> int:
    """Return the first position whose error is within one standard error of the least."""
    best = int(np.nanargmin(errors))
    return int(np.argmax(errors <= errors[best] + np.nan_to_num(standard_errors[best])))
