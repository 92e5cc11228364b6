"""Adjusting and writing p-values."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstep import settings
from rstep.arguments import flag, number, one_of, whole_number
from rstep.base.core.labels import labels
from rstep.base.core.output import cat
from rstep.base.core.vectors import plain
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.numerics.arrays import Floats
from rstep.printing.coefficients import coefficient_table, summary_digits
from rstep.printing.labels import row_names
from rstep.printing.layout import as_text
from rstep.printing.p_values import SMALLEST_SHOWN, format_p_values, holds_p_values
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import rows_of
from rstep.vectors.values import Numbers, numbers, text


def _stepped_up(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


# Each takes the sorted p-values, their ranks and the number of tests.
_ADJUSTED = {
    "holm": lambda p, rank, n: np.maximum.accumulate((n + 1 - rank) * p),
    "hochberg": lambda p, rank, n: _stepped_up((n + 1 - rank) * p),
    "bonferroni": lambda p, rank, n: n * p,
    "BH": lambda p, rank, n: _stepped_up(n / rank * p),
    "BY": lambda p, rank, n: _stepped_up(np.sum(1 / np.arange(1, n + 1)) * n / rank * p),
    "fdr": lambda p, rank, n: _stepped_up(n / rank * p),
    "none": lambda p, rank, n: p,
}


@r_function(gives="numbers")
def p_adjust(p: Any, method: str = "holm", n: int | None = None) -> Any:
    """P-values that allow for `n` tests. It is R's `p.adjust`, without Hommel's method.

    Examples:
        >>> R.print(R.p_adjust([0.01, 0.04, 0.03], "bonferroni"))
        [1] 0.03 0.12 0.09
    """
    found, adjusted = atomic(p, "p"), _ADJUSTED[one_of("method", method, list(_ADJUSTED))]
    values = numbers(found.values).values.copy()
    count = int((~np.isnan(values)).sum())
    order = np.argsort(values)[:count]
    tests = count if n is None else whole_number("n", n, count)
    values[order] = np.minimum(1, adjusted(values[order], np.arange(1, count + 1), tests))
    return plain(Numbers(values), labels(found.names))


@r_function(gives="unnamed text without NA")
def format_pval(pv: Any, digits: int | None = None, eps: float = SMALLEST_SHOWN) -> Any:
    """P-values as text, with a bound for those under `eps`. It is R's `format.pval`.

    Examples:
        >>> R.print(R.format_pval([0.1234, 0.00001], digits=2, eps=0.001))
        [1] "0.12"   "<0.001"
    """
    digits = max(1, settings.current.digits - 2) if digits is None else whole_number("digits", digits, 1, 22)
    return plain(text(format_p_values(numbers(atomic(pv, "pv").values).values.tolist(), digits, number("eps", eps, 0))))


@r_function(invisible=True)
def printCoefmat(x: Any, digits: int | None = None, signif_stars: bool | None = None) -> None:
    """Print a matrix of estimates, errors, statistics and p-values as a summary does.

    Examples:
        >>> R.printCoefmat(coef(summary(lm("mpg ~ wt", mtcars))), signif_stars=False)
                    Estimate Std. Error t value  Pr(>|t|)
        (Intercept)  37.2851     1.8776  19.858 < 2.2e-16
        wt           -5.3445     0.5591  -9.559 1.294e-10
    """
    names = list(map(str, getattr(x, "columns", ())))
    if len(names) != 4 or not holds_p_values(names[-1]):
        raise DataError("printCoefmat takes four columns here, of which the last is called Pr(...)")
    digits = summary_digits(2) if digits is None else whole_number("digits", digits, 1, 22)
    stars = settings.current.show_signif_stars if signif_stars is None else flag("signif_stars", signif_stars)
    with settings.using(replace(settings.current, show_signif_stars=stars)):
        cat(as_text(coefficient_table(row_names(rows_of(x)), dict(x.items()), digits)) + "\n")
