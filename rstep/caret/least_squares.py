"""Held-out predictions of least squares, after any greedy search, without building a model in each resample.

Each function returns None if the rank or a choice is in doubt, as the general search must then decide.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.linalg import lapack

from rstep.caret.rows import TrainingRows
from rstep.numerics.arrays import Floats

_CLEARLY_NEW = 1e-5  # The share of a column that the others must leave. lm calls it aliased at 1e-7.
_WORST_INFLATION = 1e6  # Of a variance. The searches work on cross-products, which lose that much precision.
_TIE, _ROUNDING = 1e-10, 1e-14  # As shares of a sum of squares. The second grows with the inflation.


@dataclass(frozen=True, eq=False)
class _Reduced:
    """The triangular factor of the centred columns, with the response last."""

    factor: Floats
    means: Floats
    inverse: Floats  # Of the factor without the response
    gap: float  # Two sums of squares are clearly different if they differ by this share.

    def predictions(self, order: list[int], x: Floats) -> Floats:
        """Return the predictions of the intercept alone, of the first column in `order`, of the first two and so on."""
        size, gains = len(order), np.zeros((len(x), len(order) + 1))
        if size:
            reduced = lapack.dgeqrf(self.factor[:, [*order, -1]])[0]
            scores = lapack.dtrtrs(reduced[:size, :size], (x - self.means[:-1])[:, order].T, trans=1)[0]
            gains[:, 1:] = scores.T * reduced[:size, -1]
        return self.means[-1] + gains.cumsum(axis=1)

    def drops(self) -> Iterator[tuple[int, float, bool]]:
        """Yield each column to drop, the share by which that raises the RSS, and whether the choice is clear."""
        covariance, slopes = self.inverse @ self.inverse.T, self.inverse @ self.factor[:-1, -1]
        rss, gone = self.factor[-1, -1] ** 2, np.zeros(len(slopes))
        for _ in range(len(slopes)):
            losses = slopes**2 / (covariance.diagonal() + (gone > 0)) + gone
            loss = losses[column := int(losses.argmin())]
            losses[column] = gone[column] = np.inf
            yield column, loss / rss, losses.min() - loss > self.gap * (rss + loss)
            along = covariance[column] / covariance[column, column]
            slopes, rss = slopes - along * slopes[column], rss + loss
            covariance -= along[:, None] * covariance[column]

    def additions(self, count: int) -> list[int] | None:
        """Select this many columns forwards."""
        products, order = self.factor.T @ self.factor, []
        total, width = products[-1, -1], len(self.inverse)
        with_response, squares = products[-1, :-1], products.diagonal()[:-1]  # Both follow the changes below.
        gains = np.empty((count, width))
        for gain in gains:
            np.divide(with_response * with_response, squares, out=gain)
            order.append(column := int(gain.argmax()))
            row = products[column]
            products -= (row / row[column])[:, None] * row
            products[column, column] = np.inf  # So it gains nothing again.
        best = np.sort(gains, axis=1)[:, -2:]
        return order if width == 1 or (best[:, 1] - best[:, 0] > self.gap * total).all() else None


def _reduced(rows: TrainingRows) -> _Reduced | None:
    count, width = rows.x.shape
    weights = np.ones(count) if rows.weights is None else rows.weights
    if count <= width + 1 or not weights.all():
        return None
    both = np.empty((count, width + 1), order="F")
    both[:, :-1], both[:, -1] = rows.x, rows.y
    means = weights @ both / (total := weights.sum())
    both -= means
    if rows.weights is not None:
        both *= np.sqrt(weights)[:, None]
    factor = np.triu(lapack.dgeqrf(both, overwrite_a=True)[0][: width + 1])
    squares = (factor * factor).sum(axis=0)
    if not (factor.diagonal() ** 2 > _CLEARLY_NEW**2 * (squares + total * means**2)).all():
        return None
    inverse = lapack.dtrtri(factor[:-1, :-1])[0]
    if (inflation := ((inverse * inverse).sum(axis=1) * squares[:-1]).max()) > _WORST_INFLATION:
        return None
    return _Reduced(factor, means, inverse, _TIE + _ROUNDING * inflation)


def quick_linear(rows: TrainingRows, x: Floats, penalty: float | None = None) -> Floats | None:
    """Predict `x` by `lm`, or by what a backward `stepAIC` with this `penalty` leaves of it."""
    if (reduced := _reduced(rows)) is None:
        return None
    kept = list(range(x.shape[1]))
    if penalty is not None:
        for column, rise, is_clear in reduced.drops():
            margin = math.log1p(rise) - penalty / len(rows.x)
            if margin > reduced.gap:
                break
            if margin > -reduced.gap or not is_clear:
                return None
            kept.remove(column)
    return reduced.predictions(kept, x)[:, -1:]


def quick_subsets(rows: TrainingRows, x: Floats, sizes: list[int], is_forward: bool) -> Floats | None:
    """Predict `x` by the models of these sizes on the forward or backward path of `regsubsets`."""
    if (reduced := _reduced(rows)) is None:
        return None
    if is_forward:
        order = reduced.additions(max(sizes))
    else:
        drops = list(islice(reduced.drops(), x.shape[1] - min(sizes)))
        dropped = [column for column, _, _ in reversed(drops)]
        order = [*sorted({*range(x.shape[1])} - {*dropped}), *dropped] if all(drop[2] for drop in drops) else None
    return None if order is None else reduced.predictions(order, x)[:, sizes]
