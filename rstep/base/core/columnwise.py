"""Sums, means, scaling and covariances of the columns of a matrix or numeric frame."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.base.core.ordering import average_ranks
from rstep.base.registry import TransformState, for_python, named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.plain_values import atomic_blocks, plain_blocks
from rstep.printing.results import Table
from rstep.storing import stored
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import MATRIX, form_of
from rstep.vectors.values import Numbers, is_undefined, numbers

_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
METHODS = ("pearson", "kendall", "spearman")
MOST_WIDE_PRODUCTS = 20_000  # So many are summed in long doubles, as in R. More are left to BLAS.


@stored
class ScaledMatrix(Table):
    """A matrix that prints with its centres and scales."""

    # Not in `attrs`, which pandas would compare, and hand on to all that is derived from the matrix.
    _metadata: ClassVar[list[str]] = ["attributes"]
    attributes: dict[str, Any]

    @property
    def r_index(self) -> pd.Index:
        """The rows are those of the data, whose numbers count from 0."""
        return self.index

    def _blocks(self) -> list[Block]:
        parts = [
            block for name, value in self.attributes.items() for block in (f'attr(,"{name}")', *plain_blocks(value))
        ]
        return [*atomic_blocks(atomic(self)), *parts]


def _matrix(x: Any, name: str = "x") -> tuple[Floats, Atomic]:
    """Return the numbers as a matrix, of which a vector is one column, and the value that they came from."""
    found = atomic(x, name)
    if not isinstance(found.values, Numbers):
        raise DataError(f"'{name}' must be numeric: leave out text and factors")
    if len(found.shape) > 2:
        raise DataError(f"'{name}' has more than two dimensions: use apply, or as_vector first")
    return found.values.values.reshape((*found.shape, 1)[:2], order="F"), found


def _by_lines(name: str, margin: int, *docs: str, averages: bool = False) -> Callable[..., Any]:
    """Make a function that sums or averages each row (`margin` 0) or each column (1)."""

    @np.errstate(invalid="ignore", over="ignore")
    def function(x: Any, na_rm: bool = False) -> Any:
        matrix, found = _matrix(x)
        if len(found.shape) != 2:
            raise DataError("'x' must be an array of at least two dimensions: use sum or mean for a vector")
        lines = matrix.T if margin else matrix
        totals, counts = lines.sum(axis=1, dtype=np.longdouble), np.full(len(lines), lines.shape[1])
        gappy = np.flatnonzero(np.isnan(totals))
        missing = np.isnan(lines[gappy])
        if flag("na_rm", na_rm):
            totals[gappy] = np.where(missing, 0, lines[gappy]).sum(axis=1, dtype=np.longdouble)
            counts[gappy] -= missing.sum(axis=1)
        result = (totals / counts if averages else totals).astype(float)
        if not na_rm:  # NA prevails over NaN.
            are_na = missing & ~is_undefined(Numbers(lines[gappy]))
            result[gappy] = np.where(are_na.any(axis=1), NA, np.nan)
        return Atomic.of(Numbers(result), found.labels[margin]).to_python()

    return r_function(gives="numbers", rows="all" if margin else "each")(named_as(function, name, *docs))


colSums = _by_lines("colSums", 1, "The total of each column.", 'mtcars[["am", "vs"]]', "am vs\n13 14")
colMeans = _by_lines("colMeans", 1, "The mean of each column.", "np.array([[1, 2], [3, 4]])", "2 3", averages=True)
rowSums = _by_lines("rowSums", 0, "The total of each row.", "np.array([[1, 2], [3, 4]])", "3 7")
rowMeans = _by_lines("rowMeans", 0, "The mean of each row.", "np.array([[1, 2], [3, 4]])", "1.5 3.5", averages=True)


@r_function(gives="numeric array", rows="learnt", paired=("x",))
@for_python
@np.errstate(invalid="ignore", divide="ignore")
def scale(x: Any, center: Any = True, scale: Any = True, *, state: TransformState | None = None) -> Any:
    """A matrix of centred and scaled columns. Its `attributes` hold "scaled:center" and "scaled:scale".

    Examples:
        >>> R.print(R.as_vector(R.scale([2, 4, 6])))
        [1] -1  0  1
    """
    matrix, found = _matrix(x)
    given = {"center": atomic(center, "center"), "scale": atomic(scale, "scale")}
    learnt = {} if state is None else state
    if not learnt:
        count = np.count_nonzero(~np.isnan(matrix), axis=0)
        shift = per_column("center", given["center"].values, np.nansum(matrix, axis=0) / count, 0)
        spread = np.sqrt(np.nansum((matrix - shift) ** 2, axis=0) / np.maximum(1, count - 1))
        learnt.update(center=shift, scale=per_column("scale", given["scale"].values, spread, 1))
    rows, columns = (*found.labels, None)[:2]
    values = np.where(np.isnan(matrix), matrix, (matrix - learnt["center"]) / learnt["scale"]).ravel(order="F")
    scaled = Atomic(Numbers(values), matrix.shape, (rows, columns))
    if state is not None:
        return scaled
    result = ScaledMatrix(scaled.to_python())
    result.columns.name, result.attributes = MATRIX, {}
    for name, part in given.items():
        assert isinstance(part.values, Numbers)
        if part.values.kind != "logical":
            result.attributes[f"scaled:{name}"] = part.to_python()
        elif part.values.values[0]:
            result.attributes[f"scaled:{name}"] = Atomic.of(Numbers(np.asarray(learnt[name])), columns).to_python()
    return result


@r_function(gives="number or matrix", reads_names=False, rows="summary")
def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """The variance of a vector, or the covariances of columns.

    Examples:
        >>> R.print(R.var([2, 4, 6]))
        [1] 4
    """
    return _association(x, y, use or ("na.or.complete" if na_rm else "everything"), "pearson", scaled=False)


def _of_pairs(name: str, what: str, printed: str, scaled: bool) -> Callable[..., Any]:
    def function(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
        if scaled and y is None and form_of(x) != "frame" and len(atomic(x).shape) == 1:
            raise DataError("supply both 'x' and 'y' or a matrix-like 'x'")
        return _association(x, y, use, method, scaled)

    docs = f"The {what} of two vectors, or a matrix of those of columns.", 'mtcars["mpg"], mtcars["wt"]', printed
    return r_function(gives="number or matrix", reads_names=False, rows="summary")(named_as(function, name, *docs))


cov = _of_pairs("cov", "covariance", "-5.116685", scaled=False)
cor = _of_pairs("cor", "correlation", "-0.8676594", scaled=True)


def _association(x: Any, y: Any, use: str, method: str, scaled: bool) -> Any:
    """Return the covariances, or if `scaled` the correlations, with missing values treated as `use` says."""
    use, method = one_of("use", use, _USES), one_of("method", method, METHODS)
    left, first = _matrix(x)
    right, second = (left, first) if y is None else _matrix(y, "y")
    if len(left) != len(right):
        raise DataError(f"incompatible dimensions: 'x' has {len(left)} rows and 'y' has {len(right)}")
    complete = ~(np.isnan(left).any(axis=1) | np.isnan(right).any(axis=1))
    if use == "all.obs" and not complete.all():
        raise DataError('missing observations in cov/cor: pass use="complete.obs"')
    if use == "complete.obs" and not complete.any():
        raise DataError("no complete element pairs")
    if use in ("complete.obs", "na.or.complete") and not complete.all():
        left, right = left[complete], right[complete]
    right = left if y is None else right
    cells = _between_columns(left, right, method, scaled)
    if use == "pairwise.complete.obs":
        for i, j in np.argwhere(np.logical_or.outer(np.isnan(left).any(axis=0), np.isnan(right).any(axis=0))):
            present = ~(np.isnan(left[:, i]) | np.isnan(right[:, j]))
            cells[i, j] = _between_columns(left[present, i, None], right[present, j, None], method, scaled)[0, 0]
    elif scaled and y is None and len(left) > 1:
        np.fill_diagonal(cells, 1)
    cells = cells.ravel(order="F")
    result = Atomic.of(Numbers(cells))
    if len(first.shape) == 2 or len(second.shape) == 2:
        labels = tuple((*side.labels, None)[1] for side in (first, second))
        result = replace(result, shape=(left.shape[1], right.shape[1]), labels=labels)
    return result.to_python()


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def _between_columns(left: Floats, right: Floats, method: str, scaled: bool) -> Floats:
    """Return the covariance or correlation of each pair of columns. It is NA if either has a gap."""
    if len(left) < 2 or not (left.size and right.size):
        return np.full((left.shape[1], right.shape[1]), NA)
    sides = [left] if right is left else [left, right]
    flat = [scaled and np.ptp(side, axis=0) == 0 for side in sides]
    gaps = [np.isnan(side).any(axis=0) for side in sides]
    unknown = gaps[0][:, None] | gaps[-1]
    if scaled and (is_flat := np.logical_or.outer(flat[0], flat[-1]) & ~unknown).any():
        warn("the standard deviation is zero", DataWarning)
        unknown |= is_flat
    if method == "kendall":
        return np.where(unknown, NA, [[_kendall(a, b, scaled) for b in right.T] for a in left.T])
    if method == "spearman":
        sides = [np.apply_along_axis(average_ranks, 0, side) for side in sides]
    precision = np.longdouble if left.size * right.shape[1] <= MOST_WIDE_PRODUCTS else float
    centred = [side - side.mean(axis=0, dtype=precision) for side in map(np.asfortranarray, sides)]
    products = centred[0].T @ centred[-1]
    if not scaled:
        return np.where(unknown, NA, (products / (len(left) - 1)).astype(float))
    squares = [products.diagonal()] if right is left else [np.vecdot(side.T, side.T) for side in centred]
    return np.where(unknown, NA, np.clip(products / np.sqrt(np.outer(squares[0], squares[-1])), -1, 1).astype(float))


def _kendall(a: Floats, b: Floats, scaled: bool) -> float:
    from scipy import stats  # Slow to load

    if scaled:
        return float(stats.kendalltau(a, b).statistic)
    return float(sum(np.sign(a - one) @ np.sign(b - other) for one, other in zip(a, b, strict=True)))


def per_column(argument: str, given: object, computed: Floats, neutral: float) -> Floats:
    """Return each column's centre or scale: `computed` for TRUE, `neutral` for FALSE, and else the given numbers."""
    value = numbers(given)
    if value.kind == "logical" and len(value) == 1:
        return computed if value.values[0] else np.full_like(computed, neutral)
    if len(value) != len(computed):
        raise DataError(f"'{argument}' must be TRUE, FALSE or one number per column")
    return value.values
