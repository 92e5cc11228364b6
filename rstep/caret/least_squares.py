"""The coefficients of `lm`, and of a backward `stepAIC`, without building a model in each resample."""

import math

import numpy as np
from scipy.linalg import lapack

from rstep.caret.rows import TrainingRows
from rstep.numerics.arrays import Floats

_CLEARLY_NEW = 1e-5  # The share of a column that the others must leave. lm calls it aliased at 1e-7.
_CLEAR_GAP = 1e-6  # Between two values of the criterion
_WORST_INFLATION = 1e6


def quick_coefficients(rows: TrainingRows, penalty: float | None = None) -> Floats | None:
    """Return the intercept and the slopes, with 0 for the columns that AIC with this `penalty` drops.

    Return None if the rank or a choice is in doubt, as `lm` and `stepAIC` must then decide.
    """
    count, width = rows.x.shape
    weights = np.ones(count) if rows.weights is None else rows.weights
    if count <= width + 1 or not weights.all():
        return None
    both, roots = np.column_stack([rows.x, rows.y]), np.sqrt(weights)[:, None]
    means, sizes = weights @ both / weights.sum(), np.linalg.norm(both * roots, axis=0)
    centred = (both - means) * roots
    factor = np.triu(lapack.dgeqrf(centred)[0][: width + 1])
    if not (np.abs(np.diag(factor)) > _CLEARLY_NEW * sizes).all():
        return None
    kept = np.arange(width) if penalty is None else _kept(factor, count, penalty)
    if kept is None:
        return None
    slopes = np.zeros(width)
    if len(kept):
        reduced = lapack.dgeqrf(factor[:, [*kept, width]])[0]
        slopes[kept] = lapack.dtrtrs(reduced[: len(kept), :-1], reduced[: len(kept), -1])[0]
    return np.append(means[-1] - means[:-1] @ slopes, slopes)


def _kept(factor: Floats, count: int, penalty: float) -> np.ndarray | None:
    """Eliminate backwards, by sweeping each dropped column out of the inverse of the cross-products."""
    inverse = lapack.dtrtri(factor[:-1, :-1])[0]
    covariance, slopes, rss = inverse @ inverse.T, inverse @ factor[:-1, -1], factor[-1, -1] ** 2
    if (np.diag(covariance) * (factor[:, :-1] ** 2).sum(axis=0)).max() > _WORST_INFLATION:
        return None
    kept = np.arange(len(slopes))
    while len(kept):
        losses = slopes[kept] ** 2 / covariance[kept, kept]
        order = np.argsort(losses)
        changes = [count * math.log1p(loss / rss) - penalty for loss in losses[order[:2]]]
        if changes[0] > _CLEAR_GAP:
            break
        if min([0, *changes[1:]]) - changes[0] < _CLEAR_GAP:
            return None
        dropped, rss = kept[order[0]], rss + losses[order[0]]
        along = covariance[dropped] / covariance[dropped, dropped]
        slopes = slopes - along * slopes[dropped]
        covariance = covariance - np.outer(along, covariance[dropped])
        kept = kept[kept != dropped]
    return kept
