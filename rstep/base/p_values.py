"""Adjusting and writing p-values."""

from typing import Any

import numpy as np

from rstep import settings
from rstep.arguments import number, one_of, whole_number
from rstep.base.contents import labels, plain
from rstep.numerics.arrays import Floats
from rstep.printing.p_values import SMALLEST_SHOWN, format_p_values
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Numbers, numbers, text


def _stepped_up(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


# From the sorted p-values, their ranks and the number of tests
_ADJUSTED = {
    "holm": lambda p, rank, n: np.maximum.accumulate((n + 1 - rank) * p),
    "hochberg": lambda p, rank, n: _stepped_up((n + 1 - rank) * p),
    "bonferroni": lambda p, rank, n: n * p,
    "BH": lambda p, rank, n: _stepped_up(n / rank * p),
    "BY": lambda p, rank, n: _stepped_up(np.sum(1 / np.arange(1, n + 1)) * n / rank * p),
    "fdr": lambda p, rank, n: _stepped_up(n / rank * p),
    "none": lambda p, rank, n: p,
}


def p_adjust(p: Any, method: str = "holm", n: int | None = None) -> Any:
    """P-values that allow for `n` tests. It is R's `p.adjust`, without Hommel's method.

    Examples:
        >>> R.print(R.p_adjust([0.01, 0.04, 0.03], "bonferroni"))
        [1] 0.03 0.12 0.09
    """
    found, adjusted = atomic(p, "p"), _ADJUSTED[one_of("method", method, list(_ADJUSTED))]
    values = numbers(found.values).values.copy()
    count = int((~np.isnan(values)).sum())
    order, tests = np.argsort(values)[:count], count if n is None else whole_number("n", n, count)
    values[order] = np.minimum(1, adjusted(values[order], np.arange(1, count + 1), tests))
    return plain(Numbers(values), labels(found.names))


def format_pval(pv: Any, digits: int | None = None, eps: float = SMALLEST_SHOWN) -> Any:
    """P-values as text, with a bound for those under `eps`. It is R's `format.pval`.

    Examples:
        >>> R.print(R.format_pval([0.1234, 0.00001], digits=2, eps=0.001))
        [1] "0.12"   "<0.001"
    """
    digits = max(1, settings.current.digits - 2) if digits is None else whole_number("digits", digits, 1, 22)
    return plain(text(format_p_values(numbers(atomic(pv, "pv").values).values.tolist(), digits, number("eps", eps, 0))))
