"""The text of a negative binomial model."""

import math
from typing import Any

from rstep.number_format import format_number, round_decimals
from rstep.printing.blocks import Block


def theta_summary(summary: Any) -> list[Block]:
    """Return the lines that a negative binomial model adds to the summary of a glm."""
    error = summary.SE_theta
    decimals = max(0, 2 - math.floor(math.log10(error))) if 0 < error < math.inf else 0

    def fixed(value: float, places: int) -> str:
        return format_number(round_decimals(value, places), decimals=places)

    trouble = [f"Warning while fitting theta: {summary.th_warn} "] if summary.th_warn else []
    return [
        f"\n              Theta:  {fixed(summary.theta, decimals)} ",
        f"          Std. Err.:  {fixed(error, decimals)} ",
        *trouble,
        f"\n 2 x log-likelihood:  {format_number(round_decimals(summary.twologlik, 3), decimals=decimals)} ",
    ]
