"""R's iteration for a few subsets of a glm's columns in memory, with any family and link.

Each model takes R's own steps from R's start and stops where R does. The models share their first step's products and
each call of the family's functions, and the steps come from normal equations. `many_glms` does the same for thousands
of narrow models. A model that might lose digits, nears a boundary or fails to descend is left to `GlmData.estimate`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats, Positions, greatest, least
from rstep.numerics.families import Gamma
from rstep.numerics.glm_rows import GlmRows, Point
from rstep.numerics.irls import Control, Estimate
from rstep.numerics.least_squares import Solution, column_norms
from rstep.numerics.many_glms import LEAST_NEWNESS, MOST_ITERATIONS, is_inside
from rstep.numerics.parts import Extent

_BATCH_CELLS = 1 << 14  # So many linear predictors stay in the processor's cache.


class Stop(NamedTuple):
    """The fit at which R's iteration ends for one model."""

    deviance: float
    rank: int
    columns: Positions  # Without any that are empty
    estimate: Callable[[], Estimate]  # For data of these columns alone


@np.errstate(all="ignore")
def stops(control: Control, models: Sequence[Positions], rows: GlmRows) -> list[Stop | None]:
    """Return where R's iteration ends for each model, or None for a hard one. All have the intercept, if any."""
    lockstep, batch = _Lockstep(rows, control), max(1, _BATCH_CELLS // len(rows.x))
    if not lockstep.can_start:
        return [None] * len(models)
    return [stop for first in range(0, len(models), batch) for stop in lockstep.run(models[first : first + batch])]


def _root(products: Floats) -> Floats | None:
    """Return the Cholesky factor, unless some column adds too little to the earlier ones."""
    root, failed = lapack.dpotrf(products, clean=False)
    return None if failed or not (root.diagonal() ** 2 > LEAST_NEWNESS * products.diagonal()).all() else root


class _Lockstep:
    def __init__(self, rows: GlmRows, control: Control) -> None:
        self.rows, self.control = rows, control
        prior = rows.response.weights
        eta = rows.eta(Point(None, None))
        mu = rows.family.link_function.inverse(eta)
        self.is_steady = False  # Under some links the weights do not depend on the means.
        slope, pull = self._slopes(eta, mu)
        self.first_weights, scores = pull * slope, pull * (rows.response.y - mu) * prior
        self.first_deviance, weights = rows.deviance(mu), prior * self.first_weights
        self.can_start = is_inside(rows, eta, mu, weights) and np.isfinite(self.first_deviance)
        self.shift = weights @ rows.x / weights.sum() if rows.intercept else np.zeros(rows.x.shape[1])
        self.shift[: rows.intercept] = 0
        self.x = rows.x.T - self.shift[:, None]  # A row for each column
        self.weighted = self.x if (prior == 1).all() else self.x * prior
        self.least_deviance = 1e-6 * prior.sum()  # Rounding error could show in a smaller one.
        self.log_y = None
        if type(rows.family) is Gamma and rows.family.link == "log":
            self.log_y = np.log(rows.response.y)
            self.least_deviance *= max(1, greatest(np.abs(self.log_y)))  # Their rounding error is so much larger.
        self.has_offset = rows.offset.any()
        self.first_products = self._products(self.x.copy(), self.first_weights)
        self.first_targets = self.x @ (weights * (eta - rows.offset) + scores)
        squares = self.first_products.diagonal()
        self.is_empty = (squares == 0) & (self.shift == 0)  # An empty cell is aliased, and no harm.
        self.is_flat = squares < 1e-12 * self.shift**2 * weights.sum()

    def _slopes(self, eta: Floats, mu: Floats) -> tuple[Floats, Floats]:
        """Return the slopes of the means, and those over the variances. Their product is the working weight."""
        slope = self.rows.family.link_function.slope_at(eta, mu)
        return slope, slope / self.rows.family.variance(mu)

    def _products(self, columns: Floats, weights: Floats) -> Floats:
        """Return X'WX for these working weights, and overwrite the columns."""
        columns *= np.sqrt(weights * self.rows.response.weights)
        return columns @ columns.T

    def _deviances(self, eta: Floats, mu: Floats) -> Floats:
        y, prior = self.rows.response.y, self.rows.response.weights
        if self.log_y is None:
            return self.rows.family.unit_deviances(y, mu) @ prior
        halves = eta - self.log_y  # The logarithms of the means are known, and would cost more than all the rest.
        excess = y / mu
        excess -= 1
        halves += excess
        return 2 * (halves @ prior)

    def _means(self, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the models' linear predictors and means, and their deviances, which are NaN near a boundary."""
        rows, eta = self.rows, coefficients @ self.x
        if self.has_offset:
            eta += rows.offset
        mu = rows.family.link_function.inverse(eta)
        deviances = self._deviances(eta, mu)
        if not is_inside(rows, eta, mu):
            deviances[[not is_inside(rows, *each) for each in zip(eta, mu, strict=True)]] = np.nan
        return eta, mu, deviances

    def run(self, models: Sequence[Positions]) -> list[Stop | None]:
        models = [model[~self.is_empty[model]] for model in models]
        found: list[Stop | None] = [None] * len(models)
        now, before = np.zeros((2, len(models), len(self.x)))
        first_roots = {}
        for i, model in enumerate(models):
            is_usable = len(model) and not self.is_flat[model].any()
            if is_usable and (root := _root(self.first_products.take(model, axis=0).take(model, axis=1))) is not None:
                first_roots[i], now[i, model] = root, lapack.dpotrs(root, self.first_targets[model])[0]
        roots = dict(first_roots)
        active, earlier = list(roots), [self.first_deviance] * len(models)
        for iteration in range(min(self.control.maxit, MOST_ITERATIONS)):
            if not active:
                break
            eta, mu, deviances = self._means(now[active])
            going = []
            for place, (i, deviance) in enumerate(zip(active, deviances.tolist(), strict=True)):
                if abs(deviance - earlier[i]) / (abs(deviance) + 0.1) < self.control.epsilon:
                    if iteration and deviance > self.least_deviance:
                        model, means = models[i], Extent(least(mu[place]), greatest(mu[place]))
                        estimate = partial(
                            _estimate, self.shift, model, roots[i], before[i], now[i], deviance, means, iteration + 1
                        )
                        found[i] = Stop(deviance, len(model), model, estimate)
                elif deviance < (earlier[i] if iteration else np.inf):
                    going.append(place)
                earlier[i] = deviance
            if not going:
                break
            if len(going) < len(active):
                eta, mu, active = eta[going], mu[going], [active[place] for place in going]
            slopes, pulls = self._slopes(eta, mu)
            if not (iteration or self.is_steady):
                self.is_steady = greatest(np.abs(pulls * slopes / self.first_weights - 1)) < 1e-14
            scores = self.rows.response.y - mu
            scores *= pulls
            gradients = scores @ self.weighted.T
            for i, slope, pull, gradient in zip(list(active), slopes, pulls, gradients, strict=True):
                model = models[i]
                root = first_roots[i] if self.is_steady else _root(self._products(self.x[model], pull * slope))
                if root is None:
                    active.remove(i)
                    continue
                roots[i], before[i] = root, now[i]
                now[i, model] += lapack.dpotrs(root, gradient[model])[0]
        return found


def _estimate(
    shift: Floats,
    model: Positions,
    root: Floats,
    before: Floats,
    last: Floats,
    deviance: float,
    means: Extent,
    count: int,
) -> Estimate:
    """Return a fit in the columns' own units. Its factor lacks the working residuals, which no glm needs."""
    shift, triangle, before, last = shift[model], np.triu(root), before[model], last[model]
    triangle[0] += triangle[0, 0] * shift
    before[0] -= before @ shift
    last[0] -= last @ shift
    factor = np.column_stack([triangle, triangle @ last])
    solution = Solution(len(model), np.arange(len(model)), factor, column_norms(factor))
    return Estimate(solution, Point(None, before), last, deviance, means, count, converged=True, boundary=False)
