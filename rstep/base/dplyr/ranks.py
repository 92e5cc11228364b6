"""Ranks, in which text has the C locale's order."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.ordering import sort_key
from rstep.base.dplyr.verbs import Descending
from rstep.base.registry import named_as, r_function
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers


def _ranking(name: str, ties: str, first: int | None, summary: str, printed: str) -> Callable[[Any], Any]:
    """Make a function that ranks. If `first` is given, it returns shares, for which the ranks count from `first`."""

    def function(x: Any) -> Any:
        sign, values = (-1, x.key) if isinstance(x, Descending) else (1, x)
        ranks = pd.Series(sign * sort_key(atomic(values).values, sorted)).rank(method=ties)
        if first is None:
            return Atomic.of(Numbers(ranks.to_numpy(), "integer")).to_python()
        shares = (ranks - 1 + first) / (ranks.count() - 1 + first)
        return Atomic.of(Numbers(np.where(ranks.isna(), NA, shares))).to_python()

    return r_function()(named_as(function, name, summary, "[5, 1, 5]", printed))


row_number = _ranking("row_number", "first", None, "Ranks, with ties in the order in which they come.", "2 1 3")
min_rank = _ranking("min_rank", "min", None, "Ranks, with the lowest for all that tie.", "2 1 2")
dense_rank = _ranking("dense_rank", "dense", None, "Ranks without gaps after ties.", "2 1 2")
percent_rank = _ranking("percent_rank", "min", 0, "The share of the other values that are lower.", "0.5 0.0 0.5")
cume_dist = _ranking("cume_dist", "max", 1, "The share of values that are no higher.", "1.0000000 0.3333333 1.0000000")
