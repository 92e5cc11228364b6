"""Who is at risk at each event, and sums over them."""

from functools import cached_property

import numpy as np

from rstep.numerics.arrays import Floats, Mask, Positions


class RiskSets:
    """Rows are in `order`: by stratum, latest first. So each is at risk for a run of events, from `first` to `last`."""

    def __init__(self, start: Floats | None, stop: Floats, status: Mask, strata: Positions) -> None:
        times, reached = np.unique(stop, return_inverse=True)
        ends = (strata + 1) * (len(times) + 1)
        leaves, enters = ends - reached - 1, ends if start is None else ends - np.searchsorted(times, start, "right")
        self.order = np.argsort(leaves, kind="stable")
        leaves, enters = leaves[self.order], enters[self.order]
        self.events = np.flatnonzero(status[self.order])
        moments = leaves[self.events]
        self.first, self.last = np.searchsorted(moments, leaves), np.searchsorted(moments, enters)
        # Events at one time are a tie.
        _, self.tie_starts, self.tie, self.tie_sizes = np.unique(
            moments, return_index=True, return_inverse=True, return_counts=True
        )
        self.tied = np.flatnonzero(self.tie_sizes[self.tie] > 1)  # The events that share their time
        _, self._shared_starts, self._shared = np.unique(self.tie[self.tied], return_index=True, return_inverse=True)
        self.last_at_risk = np.searchsorted(leaves, moments, "right") - 1

    @cached_property
    def tree(self) -> "_Tree | None":
        count = len(self.events)
        return None if (self.last == count).all() else _Tree(self.first, self.last, count)

    def over_rows(self, values: Floats) -> Floats:
        """Return for each event the sum over the rows at risk."""
        if self.tree:
            return self.tree.events @ (self.tree.rows.T @ values)
        return values.T.cumsum(axis=-1).take(self.last_at_risk, axis=-1).T

    def over_events(self, values: Floats) -> Floats:
        """Return for each row the sum over the events at which it is at risk."""
        if self.tree:
            return self.tree.rows @ (self.tree.events.T @ values)
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        values[::-1].cumsum(axis=0, out=sums[-2::-1] if len(values) else None)
        return sums[self.first]

    def over_tie(self, values: Floats) -> Floats:
        """Return for each event the sum over those at its time."""
        return np.add.reduceat(values, self.tie_starts)[self.tie] if len(values) else values

    def over_shared_tie(self, values: Floats) -> Floats:
        """Return for each of the `tied` events the sum over those at its time. The values are for these alone."""
        return np.add.reduceat(values, self._shared_starts)[self._shared]


class _Tree:
    """Each run of events as a few nodes of a binary tree.

    Differences of running sums would be simpler, but lose every digit once a row of far higher risk has left.
    """

    def __init__(self, first: Positions, last: Positions, count: int) -> None:
        from scipy.sparse import csr_array  # Slow to load, and only strata and late entry need it

        def matrix(pairs: list[tuple[Positions, Positions]], height: int) -> csr_array:
            rows, nodes = map(np.concatenate, zip(*pairs, strict=True))
            return csr_array((np.ones(len(rows)), (rows, nodes)), (height, 2 * count))

        low, high, events = first + count, last + count, np.arange(count)
        runs, ancestors = [], []
        for level in range(int((last - first).max()).bit_length() + 1):
            left, right = (np.flatnonzero((low < high) & (end % 2 == 1)) for end in (low, high))
            runs += [(left, low[left]), (right, high[right] - 1)]
            ancestors.append((events, (events + count) >> level))
            low, high = (low + 1) // 2, high // 2
        self.rows, self.events = matrix(runs, len(first)), matrix(ancestors, count)
