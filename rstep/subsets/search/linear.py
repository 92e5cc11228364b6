"""The best subsets of a linear model's columns, by any of the methods of `regsubsets`."""

import numpy as np

from rstep.errors import DataError, FitWarning, warn
from rstep.numerics.arrays import Floats, least
from rstep.numerics.least_squares import Solution, decompose, solve_last
from rstep.numerics.ranking import ranking
from rstep.subsets.search import greedy
from rstep.subsets.search.exhaustive import exhaustive
from rstep.subsets.search.results import Subset

METHODS = ("exhaustive", "backward", "forward", "seqrep")
TOLERANCE = 5e-10  # As in leaps, which keeps columns that lm would call aliased


def _scales(factor: Floats) -> Floats:
    sums = np.add.reduce(np.abs(factor))
    return sums if least(sums) > 0 else np.where(sums > 0, sums, 1)


def solve_columns(factor: Floats, columns: list[int]) -> Solution:
    """Return the fit of some of the factor's columns, by the searches' rule for dependent ones."""
    chosen = factor.T.take([*columns, -1], axis=0).T
    return solve_last(chosen, TOLERANCE, _scales(chosen))


def linear_subsets(
    factor: Floats,
    fixed: int,
    nbest: int,
    nvmax: int,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
) -> list[list[Subset]]:
    """Return the best subsets without dependent columns, by number of free columns from 0 to `nvmax` or the rank.

    The first `fixed` columns of the factor are in every model. Unless `nested`, a forward or backward search also
    weighs the leading columns, as in R.
    """
    scales = np.append(_scales(factor[:, :-1]), 1)
    settled = decompose(factor / scales, fixed, TOLERANCE, np.ones(len(scales)))
    if settled.rank < fixed:
        raise DataError("the columns that are in every model are linearly dependent: force fewer in")
    triangle = settled.rotated[fixed:, fixed:]
    independent = greedy.independent_columns(triangle, TOLERANCE)
    nvmax = min(nvmax, len(independent))
    empty = [Subset((), settled.rss)]
    if nvmax < 1:
        return [empty]
    if method == "exhaustive":
        square = np.zeros((triangle.shape[1],) * 2)
        reduced = np.linalg.qr(triangle, mode="r")
        square[: len(reduced)] = reduced
        return [empty, *filter(None, exhaustive(square, TOLERANCE, nbest, nvmax, really_big))]
    if method == "seqrep":
        rounds = greedy.sequential_replacement(triangle, TOLERANCE, nbest, nvmax)
        return [empty, *(_best(seen, nbest) for seen in rounds)]
    if method == "forward":
        scored = list(greedy.forward(triangle, TOLERANCE, nbest, nvmax))
    else:
        scored = list(greedy.backward(triangle, TOLERANCE))
    path = sorted((found[0] for found in scored if len(found[0].members) <= nvmax), key=lambda s: len(s.members))
    if nested is None:
        nested = nbest == 1
    if nested:
        return [empty, *([subset] for subset in path)]
    leading = greedy.leading_subsets(triangle, independent, TOLERANCE)
    by_size: dict[int, list[Subset]] = {}
    for subset in [*path, *leading, *(subset for found in scored for subset in found)]:
        by_size.setdefault(len(subset.members), []).append(subset)
    best = [_best(by_size[size], nbest) for size in range(1, len(path) + 1)]
    if sizes := [len(on.members) for on, kept in zip(path, best, strict=True) if kept[0].members != on.members]:
        warn(
            f"model with initial ({', '.join(map(str, sizes))}) variables was better, and is reported in place of the "
            f"one on the {method} path, as in R. nested=True gives the path alone",
            FitWarning,
        )
    return [empty, *best]


def _best(subsets: list[Subset], count: int) -> list[Subset]:
    distinct = list({subset.members: subset for subset in subsets}.values())
    losses = np.array([subset.loss for subset in distinct])
    return [distinct[i] for i in ranking(losses, 1e-11 * losses.min())[:count]]
