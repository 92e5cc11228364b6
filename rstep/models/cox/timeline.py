"""The distinct times at which rows leave each stratum, which are the steps of its survival curve."""

import numpy as np

from rstep.numerics.arrays import Floats, Mask, Positions


def accumulated(operation: np.ufunc, values: Floats, bounds: Positions) -> Floats:
    """Return running sums or products that start afresh at each bound. Runs of one length are done together."""
    if len(bounds) == 2:
        return operation.accumulate(values)
    found, sizes = np.empty_like(values), np.diff(bounds)
    for size in np.unique(sizes):
        places = bounds[:-1][sizes == size, None] + np.arange(size)
        found[places] = operation.accumulate(values[places], axis=1)
    return found


class Timeline:
    """Steps are in order of stratum and then of time. Those of stratum `s` start at `bounds[s]`.

    `times` has a column of stop times, after any start times. Each row is at risk from step `entries` to step `exits`.
    """

    def __init__(self, times: Floats, strata: Positions) -> None:
        self._moments, reached = np.unique(times[:, -1], return_inverse=True)
        self._span = len(self._moments) + 1
        if strata.any():
            self._keys, self.exits = np.unique(strata * self._span + reached + 1, return_inverse=True)
        else:
            self._keys, self.exits = np.arange(1, self._span), reached
        self.time = self._moments[self._keys % self._span - 1]
        self.bounds = np.searchsorted(self._keys, np.arange(strata.max() + 2) * self._span)
        first = self.bounds[strata]
        self.entries = first if times.shape[1] == 1 else self._after(strata, times[:, 0])
        self.late = np.flatnonzero(self.entries > first)  # The rows that miss their stratum's first step

    def _after(self, strata: Positions, times: Floats) -> Positions:
        keys = strata * self._span + np.searchsorted(self._moments, times, "right")
        return np.searchsorted(self._keys, keys, "right")

    def step_at(self, strata: Positions, times: Floats) -> Positions:
        """Return the last step of each stratum up to each time, or -1 if it has none yet."""
        after = self._after(strata, times)
        return np.where(after > self.bounds[strata], after - 1, -1)

    def leaving(self, values: Floats | Mask) -> Floats:
        """Return for each step the sum over the rows that leave there."""
        return np.asarray(np.bincount(self.exits, values, len(self.time)), dtype=float)

    def at_risk(self, values: Floats | Mask) -> Floats:
        """Return for each step the sum over the rows at risk."""
        count = len(self.time)
        changes = self.leaving(values) - np.bincount(self.entries[self.late] - 1, values[self.late], count)
        return accumulated(np.add, changes[::-1], count - self.bounds[::-1])[::-1]

    def running(self, values: Floats) -> Floats:
        """Return for each step the sum of its value and the earlier ones of its stratum."""
        return accumulated(np.add, values, self.bounds)
