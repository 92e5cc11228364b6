"""Principal components and partial least squares, on arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from rstep.errors import DataError, RDifferenceWarning, quoted, warn
from rstep.numerics.arrays import Floats

_ROUNDING = 32 * np.finfo(float).eps
_CANCELLED = 1e-10  # A score that is shorter than this share of what went into it is rounding error.


@dataclass(frozen=True, eq=False)
class Components:
    """A regression on k components of p columns. All but `scale` refers to the scaled columns."""

    scale: Floats  # (p,)
    x_means: Floats  # (p,)
    y_mean: float
    projection: Floats  # (p, k), which turns centred rows into scores
    y_loadings: Floats  # (k,)

    def centred(self, x: Floats) -> Floats:
        return x / self.scale - self.x_means

    def scores(self, x: Floats) -> Floats:
        return self.centred(x) @ self.projection

    def predictions(self, x: Floats) -> Floats:
        """Return a column for each number of components."""
        return self.y_mean + np.cumsum(self.scores(x) * self.y_loadings, axis=1)


def fit_components(
    x: Floats, y: Floats, names: Sequence[str], count: int, method: str, scale: Floats | bool, center: bool
) -> Components:
    """Regress y on the first `count` components of x.

    `scale` has the columns' divisors, or says whether to take their standard deviations.
    """
    if not isinstance(scale, np.ndarray):
        scale = _deviations(x, names) if scale else np.ones(x.shape[1])
    x = x / scale
    x_means, y_mean = (x.mean(axis=0), float(y.mean())) if center else (np.zeros(x.shape[1]), 0.0)
    x -= x_means
    noise = _ROUNDING * np.sqrt(len(x)) * np.abs(x_means)  # What centring may have left in each column
    if method == "svdpc":
        projection, y_loadings = _principal(x, y - y_mean, count, noise)
    else:
        projection, y_loadings = _partial(x, y - y_mean, count, noise, method == "simpls")
    if absent := count - len(y_loadings):
        warn(
            "the data have fewer components than 'ncomp', so the last ones add nothing. R makes them of rounding "
            "error: lower 'ncomp', or drop the columns that repeat others",
            RDifferenceWarning,
        )
        projection, y_loadings = np.pad(projection, ((0, 0), (0, absent))), np.pad(y_loadings, (0, absent))
    return Components(scale, x_means, y_mean, projection, y_loadings)


def _deviations(x: Floats, names: Sequence[str]) -> Floats:
    if (is_constant := (x == x[0]).all(axis=0)).any():
        constant = list(compress(names, is_constant))
        raise DataError(f"Scaling with zero standard deviation in {quoted(constant)}: drop it, or use scale=False")
    return x.std(axis=0, ddof=1)


def _principal(x: Floats, y: Floats, count: int, noise: Floats) -> tuple[Floats, Floats]:
    """Return the projection and the response's loadings of the principal components that are not rounding error."""
    left, lengths, right = np.linalg.svd(x, full_matrices=False)
    is_real = lengths > _ROUNDING * lengths[0] + np.abs(right) @ noise
    kept = int(np.cumprod(is_real[:count]).sum())
    return right[:kept].T, y @ left[:, :kept] / lengths[:kept]


def _partial(x: Floats, y: Floats, count: int, noise: Floats, has_unit_scores: bool) -> tuple[Floats, Floats]:
    """Return the projection and the response's loadings of partial least squares.

    Each score is the columns weighted by their products with the residuals, less its part in the earlier scores.
    """
    weights, projection, scores = (np.empty((count, size)) for size in (x.shape[1], x.shape[1], len(x)))
    y_loadings, lengths = np.zeros(count), np.ones(count)
    columns = np.sqrt(np.einsum("ij,ij->j", x, x))
    settled, cancelled = (_ROUNDING * columns + noise) * np.sqrt(y @ y), _CANCELLED * columns + noise
    found = 0
    while found < count:
        products = y @ x
        weight = products - (weights[:found] @ products) @ weights[:found]
        if not (size := np.sqrt(weight @ weight)):
            break
        weights[found] = direction = weight = weight / size
        score = x @ weight
        for _ in range(2):  # The second pass removes the rounding error of the first.
            shares = scores[:found] @ score
            score, direction = score - shares @ scores[:found], direction - shares @ projection[:found]
        if (length := np.sqrt(score @ score)) <= cancelled @ np.abs(weight):
            break
        scores[found], projection[found] = score / length, direction / length
        if (np.abs(products) > settled).any():  # Otherwise the least-squares fit has been reached.
            y_loadings[found] = y @ scores[found]
            y = y - y_loadings[found] * scores[found]
        lengths[found] = 1 if has_unit_scores else length
        found += 1
    return projection[:found].T * lengths[:found], y_loadings[:found] / lengths[:found]
