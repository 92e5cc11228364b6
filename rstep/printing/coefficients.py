"""Tables of estimates and tests: R's rounding by kind of column, p-values and stars."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from rstep import console, settings
from rstep.number_format import format_numbers, is_na, round_decimals, zap_small
from rstep.printing import layout
from rstep.printing.blocks import Block, ConsoleText, Grid
from rstep.printing.p_values import format_p_values, holds_p_values, legend, stars

Columns = Mapping[str, Any]


_overridden: ContextVar[int | None] = ContextVar("overridden_digits", default=None)


@contextmanager
def digits_asked_for(digits: int) -> Iterator[None]:
    """Print in this block as R's print(x, digits=) does: what takes a few digits fewer than the option takes these."""
    token = _overridden.set(option_digits())
    try:
        with settings.using(replace(settings.current, digits=digits)):
            yield
    finally:
        _overridden.reset(token)


def option_digits() -> int:
    """Return the option `digits` as it is outside `digits_asked_for`, which leaves a few numbers alone."""
    return _overridden.get() or settings.current.digits


def summary_digits(fewer: int = 3) -> int:
    """Return the digits of printed models and summaries."""
    return settings.current.digits if _overridden.get() else max(3, settings.current.digits - fewer)


def _joint_cells(columns: dict[str, list[float]], decimals: int, digits: int) -> dict[str, list[str]]:
    pooled = [round_decimals(value, decimals) for column in columns.values() for value in column]
    texts = iter(format_numbers(pooled, digits))
    return {name: [next(texts) for _ in column] for name, column in columns.items()}


def _estimate_decimals(columns: dict[str, list[float]], digits: int) -> int:
    """Return enough decimals to show the smallest estimate or error to `digits` digits."""
    sizes = [abs(value) for column in columns.values() for value in column if math.isfinite(value) and value != 0]
    return max(1, digits - 1 - (math.floor(math.log10(min(sizes))) if sizes else 0))


def rounded_table(
    rows: Sequence[str],
    columns: Columns,
    digits: int,
    estimates: Collection[str] = (),
    statistics: Collection[str] = (),
    zapped: Collection[str] = (),
    missing: str = "NA",
    with_stars: bool = True,
    has_p_values: bool = False,
) -> list[Block]:
    """Lay out a table as R's `printCoefmat` does.

    The estimates share a format, and so do the statistics. A last column called Pr(...) holds p-values.
    """
    values = {name: [float(value) for value in column] for name, column in columns.items()}
    last = next(reversed(values))
    p_values = values[last] if has_p_values or holds_p_values(last) else None
    test_digits = max(1, min(5, digits - 1))
    values |= {name: zap_small(values[name], digits) for name in zapped if name in values}
    texts = {name: format_numbers(column, digits) for name, column in values.items()}
    estimated = {name: values[name] for name in estimates}
    texts |= _joint_cells(estimated, _estimate_decimals(estimated, digits), digits)
    texts |= _joint_cells({name: values[name] for name in statistics}, test_digits, digits)
    footer = []
    if p_values is not None:
        values[last] = p_values
        formatted = format_p_values(p_values, test_digits)
        texts[last] = ["NaN" if math.isnan(p) else text for p, text in zip(p_values, formatted, strict=True)]
    labels = list(values)
    cells = [
        [missing if is_na(v) else text for v, text in zip(values[name], texts[name], strict=True)] for name in labels
    ]
    if p_values is not None and with_stars and settings.current.show_signif_stars and any(p < 0.1 for p in p_values):
        marks = [stars(p) for p in p_values]
        width = max(map(len, marks))
        labels.append("")
        cells.append([ConsoleText.of(mark.strip(), mark.ljust(width)) for mark in marks])
        # A report has every character, and its table needs no rule of hyphens below.
        footer = [ConsoleText.of(legend(), "---\n" + console.encodable(legend()))]
    return [Grid(rows, labels, cells, stub_width=0 if rows else len("[1,]")), *footer]


def coefficient_table(rows: Sequence[str], columns: Columns, digits: int) -> list[Block]:
    """Lay out a table whose columns are the estimate, its standard error, a statistic and a p-value."""
    names = list(columns)
    return rounded_table(rows, columns, digits, estimates=names[:2], statistics=names[2:3])


def coefficient_matrix(rows: Sequence[str], labels: Sequence[str], columns: Any, digits: int) -> list[Block]:
    """The statistic is the last column before any p-values, and all before it are estimates. Labels may repeat."""
    keys, has_p_values = list(map(str, range(len(labels)))), len(labels) > 3 and holds_p_values(str(labels[-1]))
    *estimates, statistic = keys[:-1] if has_p_values else keys
    by_key = dict(zip(keys, columns, strict=True))
    grid, *footer = rounded_table(rows, by_key, digits, estimates, [statistic], has_p_values=has_p_values)
    assert isinstance(grid, Grid)
    return [replace(grid, headers=[*map(str, labels), *grid.headers[len(labels) :]]), *footer]


def anova_table(rows: Sequence[str], columns: Columns) -> str:
    return layout.as_text(anova_blocks(rows, columns))


def anova_blocks(rows: Sequence[str], columns: Columns, digits: int | None = None) -> list[Block]:
    """Lay out a table as R's `print.anova` does, which tells a column's kind by its name."""
    statistics = [name for name in columns if name[1:7] == " value" or name in ("F", "Cp", "Chisq")]
    zapped = [name for name in columns if name not in statistics and not name.endswith("Df")]
    digits = digits or summary_digits(fewer=2)
    return rounded_table(rows, columns, digits, statistics=statistics, zapped=zapped, missing="")
