"""The estimates of Kaplan and Meier, and of Nelson and Aalen, with Greenwood's variance or the robust one."""

import numpy as np

from rstep.models.cox.timeline import Timeline, accumulated
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.survival.steps import counts_of


class KaplanMeier:
    def __init__(self, times: Floats, status: Mask, weights: Floats, groups: Positions) -> None:
        self.timeline = timeline = Timeline(times, groups)
        self.status, self.weights = status, weights
        self.counts = counts_of(timeline, status, weights)
        self.events = self.counts["n.event"]
        # Sums of fractions may miss zero, so rows are counted to tell where none is left.
        if np.any(weights != np.floor(weights)):
            present = weights > 0
            nobody_left = timeline.at_risk(present) == timeline.leaving(present & status)
            self.counts["n.risk"] = np.where(nobody_left, self.events, self.counts["n.risk"])
        self.at_risk = np.where(self.events > 0, self.counts["n.risk"], 1)  # It matters only where there are events.

    def survival(self) -> Floats:
        return accumulated(np.multiply, (self.at_risk - self.events) / self.at_risk, self.timeline.bounds)

    def survival_before(self) -> Floats:
        """Return for each row its group's curve just before the row's time."""
        earlier = np.append(1, self.survival()[:-1])
        earlier[self.timeline.bounds[:-1]] = 1
        return earlier[self.timeline.exits]

    @np.errstate(divide="ignore")
    def estimates(self, stype: int, ctype: int, robust: bool) -> dict[str, Floats]:
        """Return R's `surv`, `cumhaz` and their errors. `std.err` is of the logarithm, unless robust with stype 1."""
        inverse, square, early = self._means_over_ties() if ctype == 2 else (1 / self.at_risk, 1 / self.at_risk**2, 0)
        running, events = self.timeline.running, self.events
        hazard = running(events * inverse)
        variance = self._jackknife(inverse + events * early, events * square) if robust else running(events * square)
        of_hazard = np.sqrt(variance)
        if stype == 2:
            return {"surv": np.exp(-hazard), "std.err": of_hazard, "cumhaz": hazard, "std.chaz": of_hazard}
        surv, left = self.survival(), self.at_risk - events
        if robust:
            inverse = np.where(left > 0, 1 / left, 0)
            errors = surv * np.sqrt(self._jackknife(inverse, inverse * events / self.at_risk))
        else:
            errors = np.sqrt(running(events / (self.at_risk * left)))
        return {"surv": surv, "std.err": errors, "cumhaz": hazard, "std.chaz": of_hazard}

    def _means_over_ties(self) -> Floats:
        """Fleming and Harrington take tied events to happen one after another.

        Return the means over each tie of 1 / n, of 1 / n^2, and of that times the share of the tie that has gone.
        """
        steps = np.sort(self.timeline.exits[self.status])
        sizes = np.bincount(steps, minlength=len(self.events))
        gone = (np.arange(len(steps)) - np.searchsorted(steps, steps)) / sizes[steps]
        inverse = 1 / (self.at_risk[steps] - gone * self.events[steps])
        terms = np.array([inverse, inverse**2, gone * inverse**2]) / sizes[steps]
        return np.array([np.bincount(steps, values, len(sizes)) for values in terms], dtype=float)

    def _jackknife(self, jumps: Floats, drifts: Floats) -> Floats:
        """Return the sum of the rows' squared influences at each step, without a table of rows by steps.

        A unit of weight takes away `drifts` at each step at which its row is at risk, and adds `jumps` at its event.
        """
        timeline, squares = self.timeline, self.weights**2
        drift, missed = timeline.running(drifts), np.zeros(len(squares))
        missed[timeline.late] = drift[timeline.entries[timeline.late] - 1]
        final = self.status * jumps[timeline.exits] - drift[timeline.exits] + missed
        staying = [timeline.at_risk(v) - timeline.leaving(v) for v in (squares, squares * missed, squares * missed**2)]
        of_staying = drift * (drift * staying[0] - 2 * staying[1]) + staying[2]
        found = timeline.running(timeline.leaving(squares * final**2)) + of_staying
        return np.where(drift > 0, np.maximum(found, 0), 0)
