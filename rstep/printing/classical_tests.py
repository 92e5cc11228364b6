"""R's text for a list of the class htest."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.number_format import format_number, format_numbers
from rstep.printing.blocks import Block
from rstep.printing.p_values import format_p_values
from rstep.printing.values import value_blocks

RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def is_own_test(x: Any) -> bool:
    """Return whether a script has given this list the class htest, and only the parts that are printed as they are."""
    if not (isinstance(x, dict) and getattr(x, "r_class", None) == ("htest",)):
        return False
    return {"statistic", "p.value"} <= x.keys() and x.keys().isdisjoint(("null.value", "conf.int", "estimate"))


def htest_blocks(parts: Mapping[str, Any]) -> list[Block]:
    digits = settings.current.digits
    figures = [
        f"{name} = {format_number(value, max(1, digits - 2))}".lstrip()
        for part in (parts["statistic"], parts.get("parameter"))
        if part is not None
        for name, value in (part.items() if isinstance(part, pd.Series) else [("", np.ravel(part)[0])])
    ]
    [p] = format_p_values([float(np.ravel(parts["p.value"])[0])], max(1, digits - 3))
    figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
    width, method = int(0.9 * settings.current.width) - 1, parts.get("method", "")
    title = ["\t" + line for line in textwrap.wrap(method.strip(), width, break_on_hyphens=False)]
    blocks: list[Block] = ["", *(title or [""]), "", f"data:  {parts.get('data.name', '')}"]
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
