"""The rows that a method is given: numeric columns, which may be centred and scaled, and the response."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import as_list
from rstep.errors import DataError, DataWarning, UnsupportedError, quoted, warn
from rstep.language.names import make_names
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.blocks import Block
from rstep.printing.labels import row_names
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedVector
from rstep.storing import stored

STEPS = {"center": "centered", "scale": "scaled"}


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """The columns, response and weights of the rows that a method is fitted to."""

    x: Floats  # (n, p), without an intercept
    names: list[str]
    y: np.ndarray  # Numbers, or the codes of `levels`
    levels: tuple[str, ...]  # Empty for numbers
    weights: Floats | None
    index: pd.Index | None = None  # Only the final model has the rows' labels.

    def take(self, rows: Positions) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=weights, index=None)

    @property
    def predictors(self) -> pd.DataFrame:
        return pd.DataFrame(self.x, columns=self.names)

    @property
    def response(self) -> Any:
        return pd.Categorical.from_codes(self.y, self.levels) if self.levels else self.y

    def frame(self) -> pd.DataFrame:
        """Return the data under the names that caret gives them."""
        frame = self.predictors
        frame[".outcome"] = self.response
        return frame if self.index is None else frame.set_axis(make_names(row_names(self.index)))


def steps_of(preProcess: Any) -> list[str]:
    """Return the steps of `train`'s argument, after refusing those that rstep lacks."""
    steps = [] if preProcess is None else as_list(preProcess)
    if others := [step for step in steps if step not in STEPS]:
        raise UnsupportedError(f"rstep has no preProcess step {quoted(others)}: it has {quoted(STEPS)}")
    return list(dict.fromkeys(steps))


@stored
class Scaling(Reportable):
    """The `mean` and `std` of the training columns, by which other rows are centred and scaled too."""

    def __init__(self, rows: TrainingRows, steps: Sequence[str]) -> None:
        if len(rows.x) < 2:
            raise DataError("centring and scaling need at least two rows")
        self.steps, self._shape = list(steps), rows.x.shape
        is_constant = np.ptp(rows.x, axis=0) == 0
        if is_constant.any() and "scale" in steps:
            warn(f"These variables have zero variances: {quoted(np.array(rows.names)[is_constant])}", DataWarning)
        spread = np.where(is_constant, 1, rows.x.std(axis=0, ddof=1))
        self.mean = NamedVector(rows.x.mean(axis=0), rows.names) if "center" in steps else None
        self.std = NamedVector(spread, rows.names) if "scale" in steps else None

    def applied(self, x: Floats) -> Floats:
        x = x if self.mean is None else x - self.mean.to_numpy()
        return x if self.std is None else x / self.std.to_numpy()

    def counts(self) -> list[str]:
        return [f"{STEPS[step]} ({self._shape[1]})" for step in self.steps]

    def _blocks(self) -> list[Block]:
        lines = [f"  - {count}" for count in sorted([*self.counts(), "ignored (0)"])]
        return [
            f"Created from {self._shape[0]} samples and {self._shape[1]} variables\n",
            "Pre-processing:",
            *lines,
            "",
        ]


def scaled(rows: TrainingRows, steps: Sequence[str]) -> tuple[TrainingRows, Scaling | None]:
    """Return the rows after these steps, and what does the same to other rows."""
    if not steps:
        return rows, None
    scaling = Scaling(rows, steps)
    return replace(rows, x=scaling.applied(rows.x)), scaling
