"""Whether R's stopping error explains a difference. It explains only those in the numbers of a fit that has one."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from rstep.models.leeway import SHARE_OF_DEVIANCE, SHARE_OF_VALUE, Leeway
from rstep.models.model import Model

ROUGH_ESTIMATES = frozenset({"polr", "multinom"})
FUNCTIONS = ROUGH_ESTIMATES | {"glm.nb"}
_MOST_OF_DERIVED, _SHARE_OF_THETA = 0.02, 1e-4
# R's functions, a pattern for a column or else a line, and the share of the line's largest number that is allowed
_DEVIANCES = (
    # A path has the differences of deviances that each rest on their own theta.
    (frozenset({"glm.nb"}), r"^(Deviance|Resid\. Dev)$", 2e-6),
    (ROUGH_ESTIMATES, r"Deviance|Resid\. Dev|AIC|LRT|LR stat|log Lik", SHARE_OF_DEVIANCE),
)
_LIKELIHOODS = r"IC|[lL]og ?Lik|log\(L\)|LRT|criterion|^delta$"
# The estimates that R writes into a call, and the share of each that is allowed
IN_CALLS = {("glm.nb", "init.theta"): _SHARE_OF_THETA}


def function_of(fit: Model) -> str:
    """Return R's name for the function that made the fit."""
    return fit.request.function.__name__.replace("_", ".")


def stops_towards_infinity(fit: Any, r_theta: float) -> bool:
    """Return whether theta is infinite, and R stopped so late that its variances are within its error of the limit."""
    return np.isinf(getattr(fit, "SE_theta", 0)) and fit.fit.mu.max() <= _SHARE_OF_THETA * r_theta


class Origin:
    """The fits that one of Python's outputs may have its numbers from.

    `sources` are those that it was computed from, where that is known. The others were only at hand.
    """

    def __init__(self, sources: Iterable[Model] | None = None, at_hand: Iterable[Model] = ()) -> None:
        self.sources = None if sources is None else list(sources)
        self.fits = [*(self.sources or ()), *at_hand]

    def add(self, fit: Model, is_source: bool) -> None:
        self.fits.append(fit)
        if is_source:
            self.sources = [*(self.sources or ()), fit]

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(map(function_of, self.sources or ()))

    @cached_property
    def share(self) -> float:
        """Return the share of itself by which a value that was computed from these fits may differ."""
        functions = {function_of(fit) for fit in self.fits}
        return max([_SHARE_OF_THETA if "glm.nb" in functions else 0, *(fit.stopping_share for fit in self.fits)])

    @cached_property
    def _leeway(self) -> Leeway:
        parts = [Leeway(np.empty(0), np.empty(0)), *(part for fit in self.fits for part in fit.leeway())]
        return Leeway(*map(np.concatenate, zip(*parts, strict=True)))

    def is_rough_in(self, place: str) -> bool:
        """Return whether a number under this column follows from fits that all stop short. No likelihood is rough."""
        are_rough = bool(self.sources) and all(fit.stopping_share >= SHARE_OF_VALUE for fit in self.sources or ())
        return are_rough and not re.search(_LIKELIHOODS, place)

    def predicts(self, header: list[str]) -> bool:
        """Return whether a table with this header holds the probabilities of one of the fits' classes."""
        return any(" ".join(getattr(fit, "lev", ())) == " ".join(header) for fit in self.fits)

    def explains(self, ours: float, unit: float, theirs: float, their_unit: float) -> bool | None:
        """Judge a number that is one of a fit's own, to within half its last `unit`. For any other, return None."""
        values, distances = self._leeway
        is_own = np.abs(values - ours) <= unit / 2 + 1e-12 * abs(ours)
        if not is_own.any():
            return None
        return bool((np.abs(values - theirs) <= distances + their_unit / 2)[is_own].any())

    def explains_each(self, ours: np.ndarray, theirs: np.ndarray, usual_size: float) -> np.ndarray:
        """Judge each number of a value that was computed from these fits."""
        is_explained = np.abs(ours - theirs) <= self.share * (np.abs(theirs) + usual_size)
        for i in np.flatnonzero(np.isin(ours, self._leeway.values)):
            is_explained[i] = self.explains(ours[i], 0, theirs[i], 0)
        return is_explained


def of_deviance(functions: Collection[str], place: str, largest: float) -> float | None:
    """Return the allowance for a deviance, if every one of the functions stops short in this place."""
    for stopping_short, pattern, share in _DEVIANCES:
        if functions and stopping_short.issuperset(functions) and re.search(pattern, place):
            return share * largest
    return None


def of_derived(size: float) -> float:
    """Return the allowance for a number that follows from rough estimates, and whose standard error is unknown."""
    return min(SHARE_OF_VALUE * abs(size), _MOST_OF_DERIVED)
