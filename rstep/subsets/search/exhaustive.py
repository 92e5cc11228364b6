"""Running the branch and bound: in short rounds, so that it can be stopped, reported on and shared among cores."""

import math
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

import numpy as np
from scipy.linalg import lapack

from rstep.errors import RStepError
from rstep.numerics.arrays import Floats
from rstep.numerics.compiled import job
from rstep.progress import Progress
from rstep.subsets.search import greedy, kernels
from rstep.subsets.search.forecast import LONGEST, Branch, Forecast, work_under
from rstep.subsets.search.results import Subset

# The work is dealt out to this many searchers whatever the number of cores, so the result cannot depend on it.
_SEARCHERS = 4
_ROUND = 10_000_000  # About ten milliseconds
_MOST_IN_R, _LONGEST_PAST_R = 50, 60.0  # R asks for really.big past so many predictors, and rstep past so many seconds.
_LARGEST_INVERSE, _MARGIN = 1e7, 0.999  # Short of the first, rounding cannot use up the second.
_MOST_CELLS = 200_000_000


def _empty_stack(levels: int, count: int) -> kernels.Stack:
    return kernels.Stack(
        np.zeros((levels, count + 1, count + 1)),
        np.zeros((levels, count), dtype=np.intp),
        np.zeros((levels, 4), dtype=np.intp),
        np.zeros(levels),
    )


@dataclass
class _Searcher:
    stack: kernels.Stack
    leaders: kernels.Leaders
    depth: int = 0

    @staticmethod
    def empty(count: int, nbest: int, nvmax: int) -> "_Searcher":
        members = np.zeros((nvmax + 1, nbest, nvmax), dtype=np.intp)
        return _Searcher(_empty_stack(nvmax + 1, count), kernels.Leaders(np.full((nvmax + 1, nbest), np.inf), members))

    def take_from(self, other: "_Searcher") -> None:
        """Take over the other's oldest node, which has the most work under it."""
        for own, theirs in zip(self.stack, other.stack, strict=True):
            own[0] = theirs[0]
            theirs[: other.depth - 1] = theirs[1 : other.depth].copy()
        self.depth, other.depth = 1, other.depth - 1


class _Probe:
    """An opener of single nodes of a search, with leaders of its own so that the result cannot depend on it."""

    def __init__(self, leaders: kernels.Leaders, count: int, rules: kernels.Rules) -> None:
        self._leaders = leaders
        self._stack, self._rules = _empty_stack(2, count), rules

    def children(self, stack: kernels.Stack, level: int) -> list[Branch]:
        settled, length, children, largest = stack.counts[level].tolist()
        size = length - settled + 1
        triangle, columns = stack.triangles[level, :size, :size].copy(), stack.columns[level].copy()
        last = kernels.last_live_child(self._leaders.rss, triangle[-1, -1] ** 2, settled, largest, children)
        room = len(self._leaders.rss) - 1 - settled
        return [Branch(length - 1, settled + i, room - i, (triangle, columns, settled)) for i in range(last + 1)]

    def opened(self, branch: Branch) -> tuple[float, list[Branch]]:
        (triangle, columns, settled), stack = branch.node, self._stack
        stack.triangles[0, : len(triangle), : len(triangle)], stack.columns[0] = triangle, columns
        stack.counts[0] = settled, branch.length + 1, branch.settled - settled + 1, branch.length
        depth, _, work = kernels.advance(stack, 1, self._leaders, self._rules, 1)
        survived = depth and stack.counts[depth - 1, kernels.LENGTH] == branch.length
        return work, self.children(stack, depth - 1) if survived else []


def _greedy_leaders(triangle: Floats, tolerance: float, like: kernels.Leaders) -> kernels.Leaders:
    """Return what a second of greedy search finds. The real search comes to models as good only later on."""
    leaders = kernels.Leaders(np.full_like(like.rss, np.inf), np.zeros_like(like.members))
    nvmax, nbest, deadline = len(like.rss) - 1, like.rss.shape[1], time.perf_counter() + 1
    paths = [greedy.forward(triangle, tolerance, nbest, nvmax)]
    if len(triangle) <= 200:  # With more, the way back is too long.
        paths += [
            greedy.backward(triangle, tolerance),
            greedy.sequential_replacement(triangle, tolerance, nbest, nvmax),
        ]
    for found in chain(*paths):
        for subset in found:
            if len(subset.members) <= nvmax:
                kernels.offer(leaders, np.array(subset.members, dtype=np.intp), subset.loss)
        if time.perf_counter() > deadline:
            break
    return leaders


def _floors(triangle: Floats) -> Floats:
    """Return a diagonal that the cross-products exceed in every direction, or none for nearly dependent columns."""
    inverse, is_singular = lapack.dtrtri(triangle)
    if is_singular or not np.abs(inverse).max() < _LARGEST_INVERSE:
        return np.empty(0)
    lengths = np.linalg.norm(inverse, axis=1)
    inverse /= lengths[:, None]
    return _MARGIN / np.linalg.eigvalsh(inverse @ inverse.T)[-1] / lengths**2


def _refusal(count: int, nvmax: int, need: str) -> RStepError:
    return RStepError(
        f"an exhaustive search of {count} predictors for up to {nvmax} of them would take about {need}. Lower nvmax, "
        'use method="forward", "backward" or "seqrep", or pass really_big=True to run it anyway'
    )


def _usual_steps(count: int, nbest: int, nvmax: int) -> float:
    """Estimate a search's steps. On noise, each predictor adds about two fifths to the nodes that the bounds leave."""
    nodes = min(3 * nbest * 1.4 ** min(count, 100), 2**count, count ** (nvmax - 1))
    return float(count**3 + nodes * count * (count + nbest))


def exhaustive(
    triangle: Floats, tolerance: float, nbest: int, nvmax: int, really_big: bool, threads: int | None = None
) -> list[list[Subset]]:
    """Return the `nbest` subsets of each size from 1 to `nvmax`, from the square factor of columns and response."""
    count = len(triangle) - 1
    nbest = min(nbest, math.comb(count, min(nvmax, count // 2)))
    if nbest * nvmax**2 > _MOST_CELLS / 10:
        raise RStepError(f"nbest={nbest} for {nvmax} sizes is more models than can be kept: lower nbest or nvmax")
    if nvmax * count**2 > _MOST_CELLS and not really_big:
        raise _refusal(count, nvmax, f"{_SEARCHERS * 8 * nvmax * count**2 / 1e9:,.0f} GB of memory")
    total = float(triangle[:, -1] @ triangle[:, -1]) or 1.0
    first = _Searcher.empty(count, nbest, nvmax)
    first.stack.triangles[0] = triangle
    first.stack.triangles[0, :, -1] /= math.sqrt(total)
    first.stack.columns[0], first.stack.shares[0] = range(count), 1
    first.stack.counts[0, [kernels.LENGTH, kernels.LARGEST]] = count
    rules = kernels.Rules(tolerance, _floors(triangle[:-1, :-1]))

    def run(searcher: _Searcher) -> tuple[int, int]:
        searcher.depth, nodes, work = kernels.advance(searcher.stack, searcher.depth, searcher.leaders, rules, _ROUND)
        return nodes, work

    @cache
    def probed_leaders() -> kernels.Leaders:
        return _greedy_leaders(triangle / np.append(np.ones(count), math.sqrt(total)), tolerance, first.leaders)

    def work_left(seconds: float, enough: float) -> float:
        kernels.merge(probed_leaders(), first.leaders)
        probe = _Probe(probed_leaders(), count, rules)
        branches = [branch for s in searchers for level in range(s.depth) for branch in probe.children(s.stack, level)]
        return work_under(branches, probe.opened, seconds, enough)

    with job(_usual_steps(count, nbest, nvmax)):
        kernels.visit(first.stack, 0, first.leaders, rules, np.empty(count + 1))
        first.depth = 1
        nodes, _ = run(first)
    if first.depth:
        searchers = [first, *(_Searcher.empty(count, nbest, nvmax) for _ in range(_SEARCHERS - 1))]
        with Progress("Exhaustive search") as progress, ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            refusal = None if really_big else partial(_refusal, count, nvmax)
            forecast = Forecast(progress, work_left, refusal, LONGEST if count <= _MOST_IN_R else _LONGEST_PAST_R)
            while any(searcher.depth for searcher in searchers):
                _share_out(searchers)
                visited, work = map(sum, zip(*pool.map(run, [s for s in searchers if s.depth]), strict=True))
                for other in searchers[1:]:
                    kernels.merge(first.leaders, other.leaders)
                nodes += visited
                forecast.update(work, nodes)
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
