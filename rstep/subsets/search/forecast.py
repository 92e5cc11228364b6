"""How long a branch and bound has still to run, so that it can say so, and be refused if that is hopeless."""

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from rstep.errors import RStepError
from rstep.progress import Progress, duration

LONGEST = 3600.0  # Seconds
_TRIAL = 1.0  # The first estimate is made after so long.
_LAST_REFUSAL = 120.0  # By now the user has chosen to wait.
_COUNTLESS = 1e100
_NARROWEST, _WIDEST = 16, 2000  # Branches followed at each depth
_LONGEST_PROBED = 100  # With more predictors, a slow probe may never come near the leaves.


class Branch(NamedTuple):
    """A subtree that is yet to be searched. Its children are shorter by one."""

    length: int  # The predictors in its largest model
    settled: int  # Those in all its models
    room: int  # How many more a model that is worth listing could have
    node: Any


Opener = Callable[[Branch], tuple[float, Iterable[Branch]]]  # The work at a branch's root, and its children
Refusal = Callable[[str], RStepError]  # Given the estimated time


def work_under(branches: Iterable[Branch], opened: Opener, seconds: float, enough: float) -> float:
    """Estimate the work in these subtrees, from a sample of the nodes at each depth that takes about `seconds`.

    This is Knuth's (1975) random probe, stratified as by Chen (1992). If even a narrow sample is far too slow, it
    stops once it has found `enough`.
    """
    waiting: defaultdict[int, list[tuple[float, Branch]]] = defaultdict(list)
    for branch in branches:
        waiting[branch.length].append((1.0, branch))
    rng = np.random.default_rng(0)
    started = time.perf_counter()
    total, width = 0.0, _NARROWEST
    works: list[float] = []
    top = max(waiting, default=0)
    while waiting and total < _COUNTLESS:
        length = max(waiting)
        for weight, branch in _thinned(waiting.pop(length), width, rng):
            work, children = opened(branch)
            works.append(work)
            total += weight * work
            for child in children:
                waiting[child.length].append((weight, child))
        spent = max(time.perf_counter() - started, 1e-6)
        if spent > 5 * seconds:
            if _LONGEST_PROBED < length < top:
                # Among so many, bounds that have spared a branch this far prune little. Its nodes shrink, though.
                nodes = sum(weight * _unpruned_nodes(branch) for rest in waiting.values() for weight, branch in rest)
                return total + nodes * statistics.median_low(works) / 10
            if total > enough:
                break
        affordable = (seconds - spent) / max(length / 2, 1) * len(works) / spent
        width = min(max(int(affordable), _NARROWEST), _WIDEST)
    return total


def _unpruned_nodes(branch: Branch) -> float:
    free = branch.length - branch.settled
    return min(math.comb(free, min(max(branch.room - 1, 0), free // 2)), _COUNTLESS)


def _thinned(weighted: list[tuple[float, Branch]], width: int, rng: np.random.Generator) -> list[tuple[float, Branch]]:
    """Return about `width` branches, reweighted to stand for all.

    Those with few settled are rare but large, so each number settled gets an equal part of the sample.
    """
    if len(weighted) <= width:
        return weighted
    weighted.sort(key=lambda pair: pair[1].settled)
    totals: defaultdict[int, float] = defaultdict(float)
    for weight, branch in weighted:
        totals[branch.settled] += weight
    kept, position = [], rng.random()
    for weight, branch in weighted:
        chance = min(1.0, width / len(totals) * weight / totals[branch.settled])
        if (position := position + chance) >= 1:
            position -= 1
            kept.append((weight / chance, branch))
    return kept


class Forecast:
    """A watcher of a search. `work_left` takes the `seconds` and `enough` of `work_under`, in the units of `update`."""

    def __init__(
        self,
        progress: Progress,
        work_left: Callable[[float, float], float],
        refusal: Refusal | None,
        longest: float = LONGEST,
    ) -> None:
        self._progress, self._work_left, self._refusal, self._longest = progress, work_left, refusal, longest
        self._started = self._estimated = time.perf_counter()
        self._work, self._left, self._due = 0.0, math.nan, _TRIAL

    def update(self, work: float, models: int) -> None:
        """Note that so much more work has been done, and so many models in all."""
        self._work += work
        now = time.perf_counter()
        elapsed, longest = now - self._started, self._longest
        refusal = self._refusal if elapsed < _LAST_REFUSAL else None
        if elapsed >= self._due and self._work and (refusal or self._progress.is_watched):
            earlier, pace = self._left, self._work / (now - self._estimated)
            self._left = self._work_left(max(0.2, elapsed / 30), 10 * longest * pace) / pace
            # One estimate may be unlucky, and they fall while better models are still tightening the bounds.
            confirmed = earlier > longest and self._left * min(self._left / earlier, 1) ** 0.5 > longest
            if refusal and (confirmed or self._left > 10_000 * longest):
                raise refusal(duration(self._left))
            self._work, self._estimated = 0.0, time.perf_counter()
            pause = max(min(elapsed, 10), elapsed / 3, 4 * (self._estimated - now))
            self._due = self._estimated - self._started + (_TRIAL if refusal and self._left > longest else pause)
        if not math.isnan(self._left):
            left = max(self._left - max(now - self._estimated, 0), self._left / 10)
            self._progress.update(elapsed / (elapsed + left), models)
