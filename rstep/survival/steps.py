"""The numbers of some survival curves, and their confidence limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from rstep.models.cox.timeline import Timeline
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions

CONF_TYPES = ("log", "log-log", "plain", "none", "logit", "arcsin")
COUNTS = ("time", "n.risk", "n.event", "n.censor")


@dataclass(frozen=True, eq=False)
class Steps:
    """Each stratum has a run of steps, from its bound to the next. Its curves share the `counts`, and are the columns
    of the `estimates`. Both have R's names for keys."""

    counts: dict[str, Floats]
    estimates: dict[str, Floats]
    bounds: Positions
    records: Positions  # The rows of the data in each stratum
    strata: list[str] | None = None
    columns: list[str] | None = None  # Only if there are several

    @property
    def runs(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(self.bounds.tolist())]

    @property
    def width(self) -> int:
        return self.estimates["surv"].shape[1]

    @property
    def stratum_of_step(self) -> Positions:
        return np.repeat(np.arange(len(self.records)), np.diff(self.bounds))

    @property
    def labels(self) -> list[str] | None:
        """Return the labels of the curves, with the strata varying fastest."""
        if self.strata and self.columns:
            return [f"{stratum}, {column}" for column in self.columns for stratum in self.strata]
        return self.strata or self.columns

    @property
    def curves(self) -> list[tuple[slice, int]]:
        """Return the steps and the column of each curve, in the order of the labels."""
        runs = self.runs
        return [(run, column) for column in range(self.width) for run in runs]

    def _at(self, places: Positions | Mask, bounds: Positions) -> "Steps":
        counts = {name: values[places] for name, values in self.counts.items()}
        estimates = {name: values[places] for name, values in self.estimates.items()}
        return replace(self, counts=counts, estimates=estimates, bounds=bounds)

    def where(self, kept: Mask) -> "Steps":
        return self._at(kept, np.append(0, kept.cumsum())[self.bounds])

    def of_strata(self, chosen: Positions, labels: list[str] | None) -> "Steps":
        return replace(self._at(*runs_of(self.bounds, chosen)), records=self.records[chosen], strata=labels)

    def of_columns(self, chosen: Positions) -> "Steps":
        labels = [self.columns[column] for column in chosen] if self.columns and len(chosen) > 1 else None
        return replace(self, estimates={name: v[:, chosen] for name, v in self.estimates.items()}, columns=labels)


def runs_of(bounds: Positions, chosen: Positions) -> tuple[Positions, Positions]:
    """Return the steps of the chosen strata, one after another, and their new bounds."""
    sizes = np.diff(bounds)[chosen]
    new = np.append(0, sizes.cumsum())
    return np.arange(new[-1]) + np.repeat(bounds[chosen] - new[:-1], sizes), new


def counts_of(timeline: Timeline, status: Mask, weights: Floats) -> dict[str, Floats]:
    sums = timeline.at_risk(weights), timeline.leaving(weights * status), timeline.leaving(weights * ~status)
    return dict(zip(COUNTS, (timeline.time, *sums), strict=True))


@np.errstate(all="ignore")
def limits(surv: Floats, errors: Floats, level: float, type: str, of_log: bool = True) -> dict[str, Floats]:
    """Return the limits `lower` and `upper`. The errors are those of the logarithm of `surv`, or else of itself."""
    if type == "none":
        return {}
    relative = errors if of_log else errors / surv
    reach = np.multiply.outer([-1, 1], ndtri((1 + level) / 2) * relative)
    if type == "plain":
        found = surv + surv * reach
    elif type == "log":
        found = surv * np.exp(reach)
    elif type == "log-log":
        found = surv ** np.exp(reach / np.log(surv))
    elif type == "logit":
        found = expit(logit(surv) + reach / (1 - surv))
    else:
        found = np.sin(np.clip(np.arcsin(np.sqrt(surv)) + reach / 2 * np.sqrt(surv / (1 - surv)), 0, np.pi / 2)) ** 2
    found = np.clip(found, 0, 1)
    if type != "plain":
        found = np.where(surv == 0, NA, found)
    if type != "arcsin":
        found = np.where(errors == 0, surv, found)
    return {"lower": found[0], "upper": found[1]}


def spread(name: str, values: Floats, labels: Sequence[object] | None = None) -> dict[str, Floats]:
    """Return a matrix as the columns of a frame, under the names that R's data.frame gives them."""
    if values.shape[1] == 1:
        return {name: values[:, 0]}
    labels = labels or range(1, values.shape[1] + 1)
    return {f"{name}.{label}": column for label, column in zip(labels, values.T, strict=True)}


def strata_column(steps: Steps) -> dict[str, pd.Categorical]:
    if steps.strata is None:
        return {}
    codes, levels = pd.factorize(np.array(steps.strata, dtype=object))
    return {"strata": pd.Categorical.from_codes(codes[steps.stratum_of_step], list(levels))}
