"""How often the row with the higher risk has its event first, without forming the pairs."""

import numpy as np

from rstep.models.cox.risk_sets import RiskSets
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions


def _earlier(ranks: Positions, weights: Floats, limits: Positions, pivots: Positions) -> Floats:
    """For each limit, the weights listed before it that rank below, with and above its pivot: (3, limits).

    The list is split by each binary digit of the ranks in turn, from the highest, as in a wavelet matrix. A question
    follows the run of entries that share its pivot's digits so far, and counts those that part from it.
    """
    low, high, sums = np.zeros(len(limits), dtype=np.intp), limits, np.zeros((3, len(limits)))
    running, positions = np.append(0, weights.cumsum()), np.arange(len(ranks) + 1)
    zeros = np.zeros_like(positions)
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
        parted = aside.take(high) - aside.take(low)
        sums[0] += (below := parted * goes_up)
        sums[2] += parted - below
        low, high = onward.take(low), onward.take(high)
    sums[1] = running[high] - running[low]
    return sums


def _pairs_within(groups: Positions, weights: Floats) -> float:
    return float((np.bincount(groups, weights) ** 2 - np.bincount(groups, weights**2)).sum() / 2)


def concordance(sets: RiskSets, predictor: Floats, weights: Floats) -> dict[str, float]:
    """R's counts of pairs, their concordance, and its infinitesimal jackknife error. Rows are in the sets' order."""
    names = ("concordant", "discordant", "tied.x", "tied.y", "tied.xy", "concordance", "std")
    events, ranks = sets.events, np.unique(predictor, return_inverse=True)[1]
    if not len(events):
        return dict(zip(names, [0, 0, 0, 0, 0, NA, NA], strict=True))
    first, numbers = sets.first.copy(), np.arange(len(events))
    first[events] += sets.tie_sizes[sets.tie]  # Events at one time are not compared.
    # Each row's discordant, tied and concordant partners: the events that it outlives, and those who outlive it
    of_events, leaving = (ranks[events], weights[events]), np.flatnonzero(sets.last < len(events))
    if leaving.size:
        partners = _earlier(*of_events, sets.last, ranks) - _earlier(*of_events, first, ranks)
    else:  # Every row stays at risk for all earlier events, which are the first in the reversed list.
        partners = _earlier(ranks[events[::-1]], weights[events[::-1]], len(events) - first, ranks)
    totals = partners @ weights
    discordant, tied, concordant = np.where(totals > 1e-15 * weights.sum() ** 2, totals, 0)  # Not rounding error
    ends, rows = np.concatenate([first, sets.last[leaving]]), np.concatenate([np.arange(len(ranks)), leaving])
    order, signed = np.argsort(ends, kind="stable"), np.concatenate([weights, -weights[leaving]])
    limits = np.searchsorted(ends[order], numbers, "right")
    partners[:, events] += _earlier(ranks[rows[order]], signed[order], limits, ranks[events])[::-1]
    same_in_both = np.unique(sets.tie * len(ranks) + ranks[events], return_inverse=True)[1]
    tied_both = _pairs_within(same_in_both, weights[events])
    counts = [concordant, discordant, tied, _pairs_within(sets.tie, weights[events]) - tied_both, tied_both]
    with np.errstate(invalid="ignore"):
        pairs = concordant + discordant + tied
        share = (concordant + tied / 2) / pairs
        influence = weights * (np.array([-share, 0.5 - share, 1 - share]) @ partners) / pairs
    return dict(zip(names, [*counts, share, float(np.linalg.norm(influence))], strict=True))
