"""The parts that survival curves and their summary share, under R's names."""

from typing import Any

from rstep.printing.reports import Reportable
from rstep.printing.results import PlainMatrix
from rstep.survival.steps import Steps


def _count(name: str) -> Any:
    return property(lambda self: self._steps.counts[name].copy())


def _estimate(name: str, is_labelled: bool = False) -> Any:
    def value(self: "CurveParts") -> Any:
        if (values := self._steps.estimates.get(name)) is None:
            return None
        if self._steps.columns is None:
            return values[:, 0].copy()
        return PlainMatrix(values, columns=self._steps.columns if is_labelled else None, copy=True)

    return property(value)


class CurveParts(Reportable):
    """An estimate is an array, or a matrix with a column for each new row. It is None if it was not computed."""

    _steps: Steps
    time, n_risk, n_event, n_censor = map(_count, ("time", "n.risk", "n.event", "n.censor"))
    surv = _estimate("surv", is_labelled=True)
    std_err, cumhaz, std_chaz, lower, upper = map(_estimate, ("std.err", "cumhaz", "std.chaz", "lower", "upper"))

    @property
    def n(self) -> Any:
        return self._steps.records.copy()
