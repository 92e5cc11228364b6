"""The result of a classical test."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.printing.blocks import Block
from rstep.printing.classical_tests import htest_blocks
from rstep.printing.results import NamedList, NumberedVector
from rstep.printing.values import attribute_blocks
from rstep.storing import stored


@stored
class Interval(NumberedVector):
    """A confidence interval, with its level in `attrs`."""

    def _blocks(self) -> list[Block]:
        return super()._blocks() + attribute_blocks(self.attrs)


@stored
class HypothesisTest(NamedList):
    """R's htest: `statistic`, `parameter`, `p_value`, `conf_int`, `estimate` and so on, as far as the test has them."""

    r_class = "htest"

    def tidy(self) -> pd.DataFrame:
        """Return the estimates, statistic, p-value and limits as one row, as broom's `tidy` does."""
        parts, row = self._parts, dict[str, Any]()
        if len(estimates := np.ravel(parts.get("estimate", []))) == 2:
            row = {"estimate": estimates[0] - estimates[1], "estimate1": estimates[0], "estimate2": estimates[1]}
        elif len(estimates):
            row = {"estimate": estimates[0]}
        parameters = dict(parts["parameter"].items()) if parts.get("parameter") is not None else {}
        if len(parameters) == 2:
            row |= dict(zip(("num.df", "den.df"), map(int, parameters.values()), strict=True))
        row |= {"statistic": parts["statistic"].iloc[0], "p.value": float(np.ravel(parts["p.value"])[0])}
        if len(parameters) == 1:
            [row["parameter"]] = parameters.values()
        row |= dict(zip(("conf.low", "conf.high"), parts.get("conf.int", ()), strict=False))
        return pd.DataFrame([row | {name: parts[name] for name in ("method", "alternative") if name in parts}])

    glance = tidy

    def _blocks(self) -> list[Block]:
        return htest_blocks(self._parts)
