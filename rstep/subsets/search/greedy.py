"""Subset searches that follow one path: forward, backward and sequential replacement.

Each yields every subset that it scores. `triangle` has the response last, and its columns are scaled so that one is
dependent where less than `tolerance` of it is new.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import Solution, column_norms, decompose
from rstep.numerics.neighbours import after_drops
from rstep.subsets.search.results import Subset

_TIE = 1e-11


def _solved(triangle: Floats, members: Sequence[int], tolerance: float) -> Solution:
    return decompose(triangle[:, [*members, -1]], len(members), tolerance, np.ones(len(members) + 1))


def independent_columns(triangle: Floats, tolerance: float) -> list[int]:
    return _solved(triangle, range(triangle.shape[1] - 1), tolerance).kept.tolist()


def leading_subsets(triangle: Floats, order: Sequence[int], tolerance: float, shortest: int = 1) -> list[Subset]:
    """Return the subsets of the first column of `order`, the first two, and so on."""
    solution = _solved(triangle, order, tolerance)
    left = solution.rss + np.append(np.cumsum(solution.effects[::-1] ** 2)[::-1], 0)
    return [Subset(tuple(sorted(order[:size])), left[size]) for size in range(shortest, len(order) + 1)]


def _first_best(losses: Floats) -> int:
    return int(np.argmax(losses <= losses.min() * (1 + _TIE)))


def _additions(triangle: Floats, members: Sequence[int], tolerance: float, count: int) -> list[Subset]:
    """Return the best `count` subsets with one more column, best first."""
    left = triangle
    if members:
        size = len(members)
        left = decompose(np.hstack([triangle[:, members], triangle]), size, 0).rotated[size:, size:]
    lengths = column_norms(left[:, :-1])
    new = np.flatnonzero(lengths > tolerance)
    units, residuals = left[:, new] / lengths[new], left[:, -1]
    losses = column_norms(residuals[:, None] - units * (residuals @ units)) ** 2
    found = []
    for _ in range(min(count, len(new))):
        best = _first_best(losses)
        found.append(Subset(tuple(sorted([*members, int(new[best])])), float(losses[best])))
        losses[best] = np.inf
    return found


def forward(triangle: Floats, tolerance: float, nbest: int, nvmax: int) -> Iterator[list[Subset]]:
    """Yield, for each size, the best extensions of the last size's best."""
    members: tuple[int, ...] = ()
    while len(members) < nvmax and (extensions := _additions(triangle, members, tolerance, nbest)):
        yield extensions
        members = extensions[0].members


def backward(triangle: Floats, tolerance: float) -> Iterator[list[Subset]]:
    """Yield, for each size downwards, the subset on the path and then its leading subsets that the drop changed."""
    order = independent_columns(triangle, tolerance)
    yield leading_subsets(triangle, order, tolerance, len(order))
    while len(order) > 1:
        losses = after_drops(_solved(triangle, order, 0), [range(i, i + 1) for i in range(len(order))], 0)[0]
        dropped = len(order) - 1 - _first_best(losses[::-1])
        del order[dropped]
        yield leading_subsets(triangle, order, 0, min(dropped + 1, len(order)))[::-1]


def sequential_replacement(triangle: Floats, tolerance: float, nbest: int, nvmax: int) -> Iterator[list[Subset]]:
    """For each size, swap columns until no swap helps, from the last size's result and from forward's."""
    members: tuple[int, ...] = ()
    for extensions in forward(triangle, tolerance, nbest, nvmax):
        own = _additions(triangle, members, tolerance, nbest)
        seen, results = [*extensions, *own], []
        for current in {subset.members: subset for subset in (*own[:1], extensions[0])}.values():
            while True:
                rests = [[m for m in current.members if m != member] for member in current.members]
                swaps = [swap for rest in rests for swap in _additions(triangle, rest, tolerance, nbest)]
                seen += swaps
                best = min([current, *swaps], key=lambda subset: subset.loss)
                if best.members == current.members or best.loss >= current.loss * (1 - _TIE):
                    break
                current = best
            results.append(current)
        members = min(results, key=lambda subset: subset.loss).members
        yield seen
