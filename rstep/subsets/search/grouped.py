"""The best subsets of groups of columns for a GLM, by branch and bound on the deviance."""

import math
import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import combinations

from rstep.errors import FitWarning, RStepError, collected_warnings, each_warning_once, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.compiled import job
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.threads import one_blas_thread
from rstep.progress import Progress
from rstep.subsets.search.forecast import Branch, Forecast, Refusal, work_under
from rstep.subsets.search.group_fits import GroupFit, GroupFits, PlainFits, RoundedCountFits, fits_for
from rstep.subsets.search.results import Subset

Size = tuple[int, int]  # Groups, and the columns in them
Members = tuple[int, ...]

_UNBOUNDED = (PlainFits, RoundedCountFits)
_TIE = 1e-10  # Deviances this close, relatively, are equal
_MARGIN = 1 + 1e-8  # Rounding error in a bound must not prune a tie


def grouped_subsets(
    problem: GlmProblem,
    x: Floats,
    fixed: int,
    widths: Sequence[int],
    nbest: int,
    most_groups: int,
    really_big: bool = False,
) -> dict[Size, list[Subset]]:
    """Return the `nbest` subsets of lowest deviance for each size, best first. As in R, ties go to the later groups.

    `x` is `fixed` columns that are in every model, then `widths[i]` columns for each group. A model that cannot be
    fitted has an infinite deviance. Among perfect fits, the first found are kept. For binomial counts that are not
    whole, the loss is minus twice the log-likelihood instead.
    """
    most_groups, kind = min(most_groups, len(widths)), fits_for(problem)
    refusal = None if really_big else partial(_refusal, problem, len(widths), kind)
    problem = replace(problem, control=replace(problem.control, trace=None))
    with one_blas_thread(), each_warning_once(), Progress("Searching subsets") as progress:
        fits = kind(problem, x, fixed, widths)
        search = _Search(fits, widths, nbest, most_groups)
        if kind in _UNBOUNDED:
            search.try_all(progress, refusal)
        else:
            usual_fits = 3 * min(nbest, 1000) ** 0.5 * 1.5 ** min(len(widths), 100)
            with job(usual_fits * fits.steps()):
                search.branch_and_bound(progress, refusal)
    if fits.failures:
        warn(
            f"{fits.failures} of the models could not be fitted with the {problem.family.link} link, and are ranked "
            "last: the family's default link is safer",
            FitWarning,
        )
    return dict(sorted(search.best.items()))


def _refusal(problem: GlmProblem, groups: int, kind: type[GroupFits], need: str) -> RStepError:
    family = problem.family
    cause = ""
    if kind in _UNBOUNDED:
        detail = "weights or counts that are not whole" if kind is RoundedCountFits else f"the {family.link} link"
        cause = f", as the {family.family} family with {detail} must fit every one of the models"
    return RStepError(
        f"an exhaustive search of {groups} predictors would take about {need}{cause}. Lower nvmax, use fewer "
        "predictors or step(), or pass really_big=True to run it anyway"
    )


@lru_cache(maxsize=4096)
def _sizes_within(widths: tuple[int, ...], most: int) -> list[Size]:
    """Return the sizes of the subsets of at most `most` of these groups, the largest first."""
    sizes = {(0, 0)}
    for width in widths:
        sizes |= {(groups + 1, columns + width) for groups, columns in sizes if groups < most}
    return sorted(sizes, reverse=True)


class _Search:
    def __init__(self, fits: GroupFits, widths: Sequence[int], nbest: int, most: int) -> None:
        self.fits, self.widths, self.nbest, self.most = fits, list(widths), nbest, most
        self.best: dict[Size, list[Subset]] = {}
        self._to_beat: dict[Size, float] = {}  # For the sizes whose lists are full
        self._fitted = 0

    def try_all(self, progress: Progress, refusal: Refusal | None) -> None:
        models = min(sum(math.comb(len(self.widths), count) for count in range(self.most + 1)), 10**100)
        forecast = Forecast(progress, lambda *_: models - self._fitted, refusal)
        for count in range(self.most + 1):
            for members in combinations(range(len(self.widths)), count):
                self._visit(members, GroupFit(math.inf, 0.0))
                forecast.update(1, self._fitted)

    def branch_and_bound(self, progress: Progress, refusal: Refusal | None) -> None:
        stack = [Branch(len(self.widths), 0, self.most, ((), tuple(range(len(self.widths))), GroupFit(0, 0)))]
        forecast = Forecast(progress, partial(self._seconds_left, stack), refusal)
        while stack:
            seconds, children = self._timed(stack.pop())
            stack += children
            forecast.update(seconds, self._fitted)

    def _seconds_left(self, stack: list[Branch], allowed: float, enough: float) -> float:
        with collected_warnings():
            for size, listed in self.best.items():
                for subset in listed:
                    self._probe._list(size, subset)
            return work_under(stack, self._probe._timed, allowed, enough)

    @cached_property
    def _probe(self) -> "_Search":
        """A search apart, so that no result or count of failures depends on it.

        It starts from a second of backward and forward selection, as the real one comes to such models only later on.
        """
        probe, groups = _Search(copy(self.fits), self.widths, self.nbest, self.most), range(len(self.widths))
        members, node, deadline = tuple(groups), GroupFit(0, 0), time.perf_counter() + 0.5
        while members and time.perf_counter() < deadline:
            node = probe._visit(members, node)
            weakest = min(members, key=probe.fits.importance(members, node).__getitem__)
            members = tuple(group for group in members if group != weakest)
        members, deadline = (), time.perf_counter() + 0.5
        while len(members) < self.most:
            losses = {}
            for wider in (tuple(sorted([*members, group])) for group in groups if group not in members):
                if time.perf_counter() > deadline:
                    return probe
                losses[wider] = probe.fits.fit(wider, node, math.inf).loss
                probe._list(self._size(wider), Subset(wider, losses[wider]))
            members = min(losses, key=losses.__getitem__)
        return probe

    def _timed(self, branch: Branch) -> tuple[float, list[Branch]]:
        started = time.perf_counter()
        children = self._open(*branch.node)
        return time.perf_counter() - started, children

    def _open(self, held: Members, free: Members, larger: GroupFit) -> list[Branch]:
        """Visit a branch's own model, and return its children.

        A branch is the subsets that hold all of `held` and any of `free`. None fits better than `larger`.
        """
        room = self._room(held, free, larger.bound)
        if room < 0:
            return []
        if room < 2:
            # So few models are left that a bound would cost more than it saves.
            extras: list[Members] = [(), *zip(free)] if room else [()]
            for extra in extras:
                if larger.bound <= self._to_beat.get(self._size(held + extra), math.inf):
                    self._visit(tuple(sorted(held + extra)), larger)
            return []
        members, node = tuple(sorted(held + free)), larger
        if len(members) <= self.most or self._size(members)[1] < len(self.fits.x):
            node = self._visit(members, larger)
            room = self._room(held, free, node.bound)
            if room > 0:
                # The largest branches lack the most important groups, so have the highest bounds. They go last.
                free = tuple(sorted(free, key=self.fits.importance(members, node).__getitem__, reverse=True))
        return [
            Branch(len(members) - 1, len(held) + i, room - i, (held + free[:i], free[i + 1 :], node))
            for i in range(min(room + 1, len(free)))
        ]

    def _size(self, members: Members) -> Size:
        return len(members), sum(map(self.widths.__getitem__, members))

    def _room(self, held: Members, free: Members, bound: float) -> int:
        """Return the most free groups that a model with this bound could have and still be listed, or -1."""
        groups, columns = self._size(held)
        to_beat = self._to_beat.get
        for more, wider in _sizes_within(tuple(sorted(map(self.widths.__getitem__, free))), self.most - groups):
            if bound <= to_beat((groups + more, columns + wider), math.inf):
                return more
        return -1

    def _visit(self, members: Members, larger: GroupFit) -> GroupFit:
        size = self._size(members)
        to_beat = self._to_beat.get(size, math.inf) if size[0] <= self.most else -math.inf
        node = self.fits.fit(members, larger, to_beat)
        if node.loss <= to_beat:
            self._list(size, Subset(members, node.loss))
        self._fitted += 1
        return node

    def _list(self, size: Size, new: Subset) -> None:
        listed = self.best.setdefault(size, [])
        if any(known.members == new.members for known in listed):  # A probe may meet a model twice.
            return
        place = len(listed)
        while place and _precedes(new, listed[place - 1]):
            place -= 1
        listed.insert(place, new)
        del listed[self.nbest :]
        if len(listed) == self.nbest:
            worst = listed[-1].loss
            self._to_beat[size] = worst * _MARGIN if worst > self.fits.negligible else -math.inf


def _precedes(one: Subset, other: Subset) -> bool:
    return one.members > other.members if math.isclose(one.loss, other.loss, rel_tol=_TIE) else one.loss < other.loss
