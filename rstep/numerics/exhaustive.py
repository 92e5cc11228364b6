"""Running the branch and bound: in short rounds, so that it can be stopped, reported on and shared among cores."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from rstep.errors import RStepError
from rstep.numerics import subset_kernels as kernels
from rstep.numerics.arrays import Floats
from rstep.numerics.subsets import Progress, Subset

# The work is dealt out to this many searchers whatever the number of cores, so the result cannot depend on it.
_SEARCHERS = 4
_ROUND = 10_000_000  # About ten milliseconds
_TRIAL_ROUNDS = 10
ALWAYS_FEASIBLE = 70  # Predictors
_FEASIBLE_WORK = 1e12
_MOST_CELLS = 200_000_000


@dataclass
class _Searcher:
    stack: kernels.Stack
    leaders: kernels.Leaders
    depth: int = 0

    @staticmethod
    def empty(count: int, nbest: int, nvmax: int) -> "_Searcher":
        levels = nvmax + 1
        stack = kernels.Stack(
            np.zeros((levels, count + 1, count + 1)),
            np.zeros((levels, count), dtype=np.intp),
            np.zeros((levels, 3), dtype=np.intp),
            np.zeros(levels),
        )
        members = np.zeros((nvmax + 1, nbest, nvmax), dtype=np.intp)
        return _Searcher(stack, kernels.Leaders(np.full((nvmax + 1, nbest), np.inf), members))

    def take_from(self, other: "_Searcher") -> None:
        """Take over the other's oldest node, which has the most work under it."""
        for own, theirs in zip(self.stack, other.stack, strict=True):
            own[0] = theirs[0]
            theirs[: other.depth - 1] = theirs[1 : other.depth].copy()
        self.depth, other.depth = 1, other.depth - 1


def _refuse(count: int, nvmax: int) -> RStepError:
    return RStepError(
        f"an exhaustive search of {count} predictors for up to {nvmax} of them would take very long. Lower nvmax, "
        'use method="forward", "backward" or "seqrep", or pass really_big=True to run it anyway'
    )


def exhaustive(
    triangle: Floats, tolerance: float, nbest: int, nvmax: int, really_big: bool, threads: int | None = None
) -> list[list[Subset]]:
    """The `nbest` subsets of each size from 1 to `nvmax`, given the square factor of the columns and the response."""
    count = len(triangle) - 1
    nbest = min(nbest, math.comb(count, min(nvmax, count // 2)))
    if nbest * nvmax**2 > _MOST_CELLS / 10:
        raise RStepError(f"nbest={nbest} for {nvmax} sizes is more models than can be kept: lower nbest or nvmax")
    doubtful = count > ALWAYS_FEASIBLE and math.comb(count, min(nvmax - 1, count // 2)) * count**2 > _FEASIBLE_WORK
    if nvmax * count**2 > _MOST_CELLS and not really_big:
        raise _refuse(count, nvmax)
    total = float(triangle[:, -1] @ triangle[:, -1]) or 1.0
    first = _Searcher.empty(count, nbest, nvmax)
    first.stack.triangles[0] = triangle
    first.stack.triangles[0, :, -1] /= math.sqrt(total)
    first.stack.columns[0], first.stack.counts[0, kernels.LENGTH], first.stack.shares[0] = range(count), count, 1
    reorder_from = count - max(4, count // 8)  # Further from the root, reordering costs more than it saves.
    kernels.visit(first.stack, 0, first.leaders, tolerance, reorder_from, np.empty(count + 1))
    first.depth = 1

    def run(searcher: _Searcher, budget: int = _ROUND) -> int:
        searcher.depth, nodes = kernels.advance(
            searcher.stack, searcher.depth, searcher.leaders, tolerance, reorder_from, budget
        )
        return nodes

    nodes, rounds = run(first), 0
    searchers = [first, *(_Searcher.empty(count, nbest, nvmax) for _ in range(_SEARCHERS - 1) if first.depth)]
    with Progress("Exhaustive search") as progress, ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        while any(searcher.depth for searcher in searchers):
            if (rounds := rounds + 1) > _TRIAL_ROUNDS and doubtful and not really_big:
                raise _refuse(count, nvmax)
            _share_out(searchers)
            nodes += sum(pool.map(run, [searcher for searcher in searchers if searcher.depth]))
            for other in searchers[1:]:
                kernels.merge(first.leaders, other.leaders)
            progress.update(1 - sum(s.stack.shares[: s.depth].sum() for s in searchers), nodes)
    rss, members = first.leaders
    return [
        [Subset(tuple(row[:size]), loss * total) for loss, row in zip(*known, strict=True) if loss < math.inf]
        for size, known in enumerate(zip(rss.tolist(), members.tolist(), strict=True))
        if size
    ]


def _share_out(searchers: list[_Searcher]) -> None:
    """Give every searcher the first one's leaders, and every idle one some work."""
    for searcher in searchers:
        for own, merged in zip(searcher.leaders, searchers[0].leaders, strict=True):
            own[...] = merged
        donors = [other for other in searchers if other.depth > 1]
        if donors and not searcher.depth:
            searcher.take_from(max(donors, key=lambda other: other.stack.shares[1 : other.depth].sum()))
