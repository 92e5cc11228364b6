"""How often the row with the higher risk has its event first, without forming the pairs."""

import numpy as np

from rstep.models.cox.risk_sets import RiskSets
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions


def _earlier(places: Positions, ranks: Positions, weights: Floats, limits: Positions, pivots: Positions) -> Floats:
    """For each limit, the weights placed before it that rank below, with and above its pivot: (3, limits)."""
    sums, room = np.zeros((3, len(limits))), max(ranks.max(), pivots.max()) + 1
    order = np.argsort(places * room + ranks)
    for level in range(int(limits.max()).bit_length()):  # Each binary digit of a limit stands for one block of places.
        keys = (places[order] >> level) * room + ranks[order]
        merged = np.argsort(keys, kind="stable")  # Of runs that are sorted already
        order, keys = order[merged], keys[merged]
        running = np.concatenate([[0], weights[order].cumsum()])
        asked = np.flatnonzero((limits >> level) & 1)
        block, pivot = ((limits[asked] >> level) - 1) * room, pivots[asked]
        edges = np.searchsorted(keys, [block, block + pivot, block + pivot + 1, block + room])
        sums[:, asked] += np.diff(running[edges], axis=0)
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
    of_events = numbers, ranks[events], weights[events]
    # Each row's discordant, tied and concordant partners: the events that it outlives, and those who outlive it
    partners = _earlier(*of_events, sets.last, ranks) - _earlier(*of_events, first, ranks)
    totals = partners @ weights
    discordant, tied, concordant = np.where(totals > 1e-15 * weights.sum() ** 2, totals, 0)  # Not rounding error
    ends = np.concatenate([first, sets.last]), np.tile(ranks, 2), np.concatenate([weights, -weights])
    partners[:, events] += _earlier(*ends, numbers + 1, ranks[events])[::-1]
    same_in_both = np.unique(sets.tie * len(ranks) + ranks[events], return_inverse=True)[1]
    tied_both = _pairs_within(same_in_both, weights[events])
    counts = [concordant, discordant, tied, _pairs_within(sets.tie, weights[events]) - tied_both, tied_both]
    with np.errstate(invalid="ignore"):
        pairs = concordant + discordant + tied
        share = (concordant + tied / 2) / pairs
        influence = weights * (np.array([-share, 0.5 - share, 1 - share]) @ partners) / pairs
    return dict(zip(names, [*counts, share, float(np.linalg.norm(influence))], strict=True))
