"""The best subsets of groups of columns for a GLM, by branch and bound on the deviance."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

from rstep.errors import FitWarning, RStepError, each_warning_once, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.subsets import Progress, Subset
from rstep.numerics.threads import one_blas_thread
from rstep.search.group_fits import GroupFits, Node, PlainFits, RoundedCountFits, fits_for

Size = tuple[int, int]  # Groups, and the columns in them
Members = tuple[int, ...]

_UNBOUNDED = (PlainFits, RoundedCountFits)
MOST_GROUPS = 40  # With more, the bounds cannot be relied on to prune enough
MOST_MODELS = 2_000_000  # So many can be fitted even if none is pruned
MOST_UNBOUNDED_MODELS = 2**16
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
    """The `nbest` subsets of lowest deviance for each size, best first. As in R, ties go to the later groups.

    `x` is `fixed` columns that are in every model, then `widths[i]` columns for each group. A model that cannot be
    fitted has an infinite deviance. Among perfect fits, the first found are kept. For binomial counts that are not
    whole, the loss is minus twice the log-likelihood instead.
    """
    most_groups, kind = min(most_groups, len(widths)), fits_for(problem)
    models = sum(math.comb(len(widths), count) for count in range(most_groups + 1))
    if not really_big:
        _refuse_if_hopeless(problem, len(widths), models, kind)
    problem = replace(problem, control=replace(problem.control, trace=None))
    with one_blas_thread(), each_warning_once(), Progress("Searching subsets") as progress:
        fits = kind(problem, x, fixed, widths)
        search = _Search(fits, widths, nbest, most_groups, progress)
        if kind in _UNBOUNDED:
            search.try_all(models)
        else:
            search.branch_and_bound()
    if fits.failures:
        warn(
            f"{fits.failures} of the models could not be fitted with the {problem.family.link} link, and are ranked "
            "last: the family's default link is safer",
            FitWarning,
        )
    return dict(sorted(search.best.items()))


def _refuse_if_hopeless(problem: GlmProblem, groups: int, models: int, kind: type[GroupFits]) -> None:
    bounded = kind not in _UNBOUNDED
    if (groups <= MOST_GROUPS or models <= MOST_MODELS) if bounded else models <= MOST_UNBOUNDED_MODELS:
        return
    family = problem.family
    detail = "weights or counts that are not whole" if kind is RoundedCountFits else f"the {family.link} link"
    cause = "" if bounded else f", and the {family.family} family with {detail} must fit every one"
    raise RStepError(
        f"an exhaustive search of {groups} predictors would be very slow: there are about "
        f"10^{math.log10(models):.0f} models{cause}. Lower nvmax, use fewer predictors or step(), or pass "
        "really_big=True to run it anyway"
    )


@lru_cache(maxsize=4096)
def _sizes_within(widths: tuple[int, ...], most: int) -> list[Size]:
    """The sizes of the subsets of at most `most` of these groups, the largest first."""
    sizes = {(0, 0)}
    for width in widths:
        sizes |= {(groups + 1, columns + width) for groups, columns in sizes if groups < most}
    return sorted(sizes, reverse=True)


class _Search:
    def __init__(self, fits: GroupFits, widths: Sequence[int], nbest: int, most: int, progress: Progress) -> None:
        self.fits, self.widths, self.nbest, self.most, self.progress = fits, list(widths), nbest, most, progress
        self.best: dict[Size, list[Subset]] = {}
        self._to_beat: dict[Size, float] = {}  # For the sizes whose lists are full
        self._fitted, self._done = 0, 0.0

    def try_all(self, models: int) -> None:
        for count in range(self.most + 1):
            for members in combinations(range(len(self.widths)), count):
                self._visit(members, Node(math.inf, 0.0))
                self._done += 1 / models

    def branch_and_bound(self) -> None:
        """A branch is the subsets that hold all of `held` and any of `free`. None fits better than `larger`."""
        stack: list[tuple[Members, Members, Node, float]] = [((), tuple(range(len(self.widths))), Node(0, 0), 1.0)]
        while stack:
            held, free, larger, share = stack.pop()
            room = self._room(held, free, larger.bound)
            if room < 2:
                # So few models are left that a bound would cost more than it saves.
                for extra in [(), *zip(free)][: 0 if room < 0 else 1 + room * len(free)]:
                    if larger.bound <= self._to_beat.get(self._size(held + extra), math.inf):
                        self._visit(tuple(sorted(held + extra)), larger)
                self._done += share
                continue
            members, node = tuple(sorted(held + free)), larger
            if len(members) <= self.most or self._size(members)[1] < len(self.fits.x):
                node = self._visit(members, larger)
                room = self._room(held, free, node.bound)
                if room > 0:
                    # The largest branches lack the most important groups, so have the highest bounds. They go last.
                    free = tuple(sorted(free, key=self.fits.importance(members, node).__getitem__, reverse=True))
            branches = min(room + 1, len(free))
            for i in range(branches):
                stack.append((held + free[:i], free[i + 1 :], node, share / branches))
            self._done += 0 if branches else share

    def _size(self, members: Members) -> Size:
        return len(members), sum(map(self.widths.__getitem__, members))

    def _room(self, held: Members, free: Members, bound: float) -> int:
        """The most free groups that a model with this bound could have and still be listed, or -1."""
        groups, columns = self._size(held)
        to_beat = self._to_beat.get
        for more, wider in _sizes_within(tuple(sorted(map(self.widths.__getitem__, free))), self.most - groups):
            if bound <= to_beat((groups + more, columns + wider), math.inf):
                return more
        return -1

    def _visit(self, members: Members, larger: Node) -> Node:
        size = self._size(members)
        to_beat = self._to_beat.get(size, math.inf) if size[0] <= self.most else -math.inf
        node = self.fits.fit(members, larger, to_beat)
        if node.loss <= to_beat:
            self._list(size, Subset(members, node.loss))
        self._fitted += 1
        self.progress.update(self._done, self._fitted)
        return node

    def _list(self, size: Size, new: Subset) -> None:
        listed = self.best.setdefault(size, [])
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
