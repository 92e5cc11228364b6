"""The result of a classical test."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.number_format import format_number, format_numbers
from rstep.printing.blocks import Block
from rstep.printing.p_values import format_p_values
from rstep.printing.results import NamedList, NumberedVector
from rstep.printing.values import attribute_blocks, value_blocks
from rstep.storing import stored

RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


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
        """See the function `tidy`."""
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
        parts, digits = self._parts, settings.current.digits
        figures = [
            f"{name} = {format_number(value, max(1, digits - 2))}"
            for part in (parts["statistic"], parts.get("parameter"))
            if part is not None
            for name, value in part.items()
        ]
        [p] = format_p_values([float(np.ravel(parts["p.value"])[0])], max(1, digits - 3))
        figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
        width = int(0.9 * settings.current.width) - 1
        title = ["\t" + line for line in textwrap.wrap(parts["method"].strip(), width, break_on_hyphens=False)]
        blocks: list[Block] = ["", *title, "", f"data:  {parts['data.name']}"]
        blocks += textwrap.wrap(", ".join(figures), width, break_on_hyphens=False)
        if "null.value" in parts:
            [(name, value)] = parts["null.value"].items()
            relation = RELATIONS[parts["alternative"]]
            blocks.append(f"alternative hypothesis: true {name} is {relation} {format_number(value)}")
        elif "alternative" in parts:
            blocks.append(f"alternative hypothesis: {parts['alternative']}")
        if "conf.int" in parts:
            blocks.append(f"{format_number(100 * parts['conf.int'].attrs['conf.level'])} percent confidence interval:")
            blocks.append(" " + " ".join(format_numbers(parts["conf.int"])))
        if "estimate" in parts:
            blocks += ["sample estimates:", *value_blocks(parts["estimate"])]
        return [*blocks, ""]
