"""How often the row with the higher risk has its event first, without forming the pairs."""

import numpy as np

from rstep.models.cox.risk_sets import RiskSets
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions

COUNTS = ("concordant", "discordant", "tied.x", "tied.y", "tied.xy")


def _earlier(ranks: Positions, weights: Floats, limits: Positions, pivots: Positions) -> Floats:
    """Return for each limit the weights listed before it that rank below, with and above its pivot, as three rows.

    The list is split by each binary digit of the ranks in turn, from the highest, as in a wavelet matrix. A question
    follows the run of entries that share its pivot's digits so far, and counts those that part from it.
    """
    low, high, sums = np.zeros(len(limits), dtype=np.intp), limits, np.zeros((3, len(limits)))
    running, positions = np.append(0, weights.cumsum()), np.arange(len(ranks) + 1)
    zeros, totals = np.zeros_like(positions), running[limits]
    for digit in reversed(range(int(max(ranks.max(), pivots.max(initial=0))).bit_length())):
        is_zero, goes_up = (ranks >> digit) & 1 == 0, (pivots >> digit) & 1
        order = np.concatenate([np.flatnonzero(is_zero), np.flatnonzero(~is_zero)])
        ranks, weights = ranks.take(order), weights.take(order)
        np.cumsum(is_zero, out=zeros[1:])
        np.cumsum(weights, out=running[1:])
        # Where each position goes among the zeros and among the ones, and the weight before it on the other side
        ones = zeros[-1] + positions - zeros
        onward, aside = np.concatenate([zeros, ones]), running.take(np.concatenate([ones, zeros]))
        side = goes_up * len(zeros)
        low, high = low + side, high + side
        sums[0] += (aside.take(high) - aside.take(low)) * goes_up
        low, high = onward.take(low), onward.take(high)
    sums[1] = running[high] - running[low]
    sums[2] = totals - sums[0] - sums[1]
    return sums


def first_outlived(sets: RiskSets) -> Positions:
    """Return the first event that each row outlives. Events at one time do not outlive each other."""
    first = sets.first.copy()
    first[sets.events] += sets.tie_sizes[sets.tie]
    return first


def comings_and_goings(sets: RiskSets, weights: Floats, first: Positions) -> tuple[Positions, Floats, Positions]:
    """List the rows as they join and leave the risk set, with signed weights, and how many precede each event."""
    leaving = np.flatnonzero(sets.last < len(sets.events))
    ends = np.append(first, sets.last[leaving])
    rows, order = np.append(np.arange(len(first)), leaving), np.argsort(ends, kind="stable")
    limits = np.bincount(ends, minlength=len(sets.events) + 1).cumsum()[:-1]
    return rows[order], np.append(weights, -weights[leaving])[order], limits


class Pairs:
    """The counts of the pairs of an event and a row that outlives it. Rows are in the sets' order.

    `emphasis` has a factor for each event's pairs, which must be the same for those at one time.
    """

    def __init__(self, sets: RiskSets, predictor: Floats, weights: Floats, emphasis: Floats | None = None) -> None:
        self.sets, self.weights, self.ranks = sets, weights, np.unique(predictor, return_inverse=True)[1]
        self.emphasis = np.ones(len(sets.events)) if emphasis is None else emphasis
        # For each row, the weight of its partners in each of the kinds that COUNTS names
        self.partners = np.zeros((len(COUNTS), len(weights)))
        if len(sets.events):
            self._find_partners()

    def _find_partners(self) -> None:
        sets, ranks, events = self.sets, self.ranks, self.sets.events
        own, first = self.weights[events], first_outlived(sets)
        if (sets.last < len(events)).any():
            both = _earlier(ranks[events], own * self.emphasis, np.append(sets.last, first), np.tile(ranks, 2))
            outlived = both[:, : len(ranks)] - both[:, len(ranks) :]
        else:  # Every row stays at risk for all earlier events, which are the first in the reversed list.
            outlived = _earlier(ranks[events[::-1]], (own * self.emphasis)[::-1], len(events) - first, ranks)
        rows, signed, limits = comings_and_goings(sets, self.weights, first)
        outliving = _earlier(ranks[rows], signed, limits, ranks[events])
        self.partners[:3] = outlived[[2, 0, 1]]
        self.partners[:3, events] += outliving[[0, 2, 1]] * self.emphasis
        if sets.tied.size:
            alike = np.unique(sets.tie * len(ranks) + ranks[events], return_inverse=True)[1]
            in_both = np.bincount(alike, own)[alike]
            self.partners[3:, events] = np.array([sets.over_tie(own) - in_both, in_both - own]) * self.emphasis
        # Differences of running sums leave rounding error where there is no partner.
        self.partners[self.partners < 1e-14 * (own @ self.emphasis + self.weights.sum() * self.emphasis.max())] = 0

    def counts(self) -> Floats:
        return self.partners @ self.weights / 2

    @np.errstate(invalid="ignore")
    def share(self) -> tuple[float, Floats]:
        """Return the concordance, and each row's influence on it, whose squares sum to its jackknife variance."""
        concordant, discordant, tied = self.counts()[:3]
        pairs = concordant + discordant + tied
        share = (concordant + tied / 2) / pairs
        return share, self.weights * (np.array([1 - share, -share, 0.5 - share]) @ self.partners[:3]) / pairs

    @np.errstate(all="ignore")
    def null_variance(self) -> float:
        """Return the variance of the concordance if each event befell a row at risk at random, as a score test has it.

        The variance of the ranks in a risk set follows from the cubes of its weight, and of that of each tied group.
        """
        rows, signed, limits = comings_and_goings(self.sets, self.weights, self.sets.first)
        by_rank = np.argsort(self.ranks[rows], kind="stable")
        ranks, steps = self.ranks[rows[by_rank]], signed[by_rank]
        before = steps.cumsum() - steps
        before -= before[np.flatnonzero(np.diff(ranks, prepend=-1))][ranks]
        growth = np.empty_like(signed)
        growth[by_rank] = steps * (3 * before * (before + steps) + steps * steps)
        at_risk, cubes = signed.cumsum()[limits - 1], growth.cumsum()[limits - 1]
        spreads = np.where(at_risk > 0, np.maximum(at_risk**2 - cubes / at_risk, 0) / 3, 0)
        return (self.weights[self.sets.events] * self.emphasis) @ spreads / (2 * self.counts()[:3].sum()) ** 2


def concordance(sets: RiskSets, predictor: Floats, weights: Floats) -> dict[str, float]:
    """Return R's counts of pairs, their concordance, and its jackknife error. Rows are in the sets' order."""
    names = (*COUNTS, "concordance", "std")
    if not len(sets.events):
        return dict(zip(names, [0, 0, 0, 0, 0, NA, NA], strict=True))
    pairs = Pairs(sets, predictor, weights)
    share, influence = pairs.share()
    return dict(zip(names, [*pairs.counts(), share, float(np.linalg.norm(influence))], strict=True))
