"""The modes of the random effects, by penalised iteratively reweighted least squares (Bates and others, 2015).

R stops this iteration early, and its log-determinant has the weights from before the last step. That moves standard
errors by up to 1%. So the steps here are R's, and they are kept, for derivatives to be passed back through them.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.models.mixed.generalized.loadings import Loadings
from rstep.models.mixed.generalized.outcomes import Outcomes, Working
from rstep.numerics.arrays import Floats

_MOST_STEPS = 100
_MOST_HALVINGS = 20
_NONE = np.empty(0)


class Equations:
    """The equations of one step. Any `free` columns, of shape (columns, rows), get coefficients too."""

    def __init__(self, loadings: Loadings, weights: Floats, free: Floats | None) -> None:
        self.loadings, self.weights, self.free = loadings, weights, free
        self.factor = loadings.factor(weights)

    def eliminated(self, columns: Floats) -> tuple[Floats, Floats]:
        """Return the columns' coefficients on the random effects, and their information once those are allowed for."""
        weighted = columns * self.weights
        crossed = self.loadings.cross_each(weighted)
        through = self.factor.solve(crossed)
        return through, weighted @ columns.T - crossed @ through.T

    @cached_property
    def _reduced(self) -> tuple[Floats, Floats]:
        assert self.free is not None
        through, information = self.eliminated(self.free)
        root, failed = lapack.dpotrf(information)
        return through, root * np.nan if failed else root

    def solve(self, rows: Floats, extra: Floats | None = None) -> tuple[Floats, Floats, Floats]:
        """Return the modes, the coefficients and the predictor for a right side that the rows add up to."""
        right = self.loadings.cross(rows) if extra is None else self.loadings.cross(rows) + extra
        modes = self.factor.solve(right)
        if self.free is None:
            return modes, _NONE, self.loadings.times(modes)
        through, root = self._reduced
        coefficients = lapack.dpotrs(root, self.free @ rows - through @ right)[0]
        modes = modes - coefficients @ through
        return modes, coefficients, self.loadings.times(modes) + coefficients @ self.free


class _Step(NamedTuple):
    before: Working
    equations: Equations
    modes: Floats  # The modes that a whole step would give
    eta: Floats  # The linear predictor that a whole step would give
    share: float  # The share of the whole step that was taken


class Modes:
    """The iteration from `anchor`. It takes `count` steps, or else stops at a relative change below `tolerance`."""

    def __init__(
        self,
        loadings: Loadings,
        offset: Floats,
        free: Floats | None,
        anchor: Working,
        tolerance: float,
        count: int | None = None,
    ) -> None:
        self.loadings, self.steps = loadings, list[_Step]()
        self.rows, self.modes, self.coefficients, self.penalised = anchor, _NONE, _NONE, math.inf
        for _ in range(count or _MOST_STEPS):
            earlier = self.penalised
            if not self._advance(anchor.outcomes, offset, free):
                self.penalised = math.inf
                return
            if count is None and abs(earlier - self.penalised) <= tolerance * self.penalised:
                return
        if count is None:
            self.penalised = math.inf

    def _advance(self, outcomes: Outcomes, offset: Floats, free: Floats | None) -> bool:
        before, share = self.rows, 1.0
        equations = Equations(self.loadings, before.weights, free)
        whole, coefficients, eta = equations.solve(before.weights * (before.eta - offset) + before.scores)
        eta += offset
        modes, rows = whole, Working(outcomes, eta)
        while not (penalised := rows.deviance + modes @ modes) < self.penalised * (1 + 1e-11):
            share /= 2
            if not self.steps or share < 2.0**-_MOST_HALVINGS:
                return False
            modes, coefficients = (modes + self.modes) / 2, (coefficients + self.coefficients) / 2
            rows = Working(outcomes, (rows.eta + before.eta) / 2)
        self.steps.append(_Step(before, equations, whole, eta, share))
        self.rows, self.modes, self.coefficients, self.penalised = rows, modes, coefficients, float(penalised)
        return True

    @property
    def equations(self) -> Equations:
        """The equations of the last step."""
        return self.steps[-1].equations

    def passed_back(self, of_eta: Floats, of_modes: Floats, of_weights: Floats) -> tuple[Floats, Floats]:
        """Return a criterion's slopes in the loadings and the offset, from those in what the iteration ends with."""
        of_loadings, of_offset, loadings = np.zeros(self.loadings.values.shape), np.zeros(len(of_eta)), self.loadings
        left: Floats | None = of_modes
        for number, (before, equations, modes, eta, share) in reversed(list(enumerate(self.steps))):
            taken = of_eta if share == 1 else share * of_eta
            pull, _, spread = equations.solve(taken, None if left is None else share * left)
            unexplained, gap = taken - before.weights * spread, before.eta - eta
            of_offset += unexplained
            of_loadings += unexplained * loadings.by_row(modes)
            of_loadings += (before.scores + before.weights * gap) * loadings.by_row(pull)
            if not number:
                break
            weight_slopes, excess = before.slopes()
            earlier = weight_slopes * (spread * gap + of_weights if number == len(self.steps) - 1 else spread * gap)
            if excess is not None:
                earlier += spread * excess
            left = None if share == 1 or left is None else (1 - share) * left
            of_eta = earlier if share == 1 else earlier + (1 - share) * of_eta
        return of_loadings, of_offset
