"""The lines and the cells of a table of ratios, which its text and its forest plot share."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rstep.printing.blocks import Indented
from rstep.publishing.journal_numbers import with_interval
from rstep.publishing.term_rows import TermRow


class RatioFigures(NamedTuple):
    estimate: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    is_reference: bool = False


class RatioColumn(NamedTuple):
    """One model's figures, or those of one class of its response, under the keys of their rows."""

    model: str
    outcome: str
    ratio_name: str | None
    counts: dict[str, float]
    figures: dict[Any, RatioFigures]

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.model, self.outcome]))


class RatioLine(NamedTuple):
    """A line of the table. A heading has a term and no figures."""

    term: str
    level: str | None  # None for a heading, and for a term of one line
    figures: list[RatioFigures | None]  # One for each column

    @property
    def label(self) -> str:
        return self.term if self.level is None else Indented(self.level)


class TableLines:
    def __init__(
        self, rows: list[TermRow], columns: list[RatioColumn], names: Mapping[str, str], notes: list[str], level: float,
        digits: int,
    ) -> None:  # fmt: skip
        self.lines = list(_lines(rows, columns, names))
        self.columns = [column._replace(figures={}) for column in columns]
        self.notes, self.level, self.digits = notes, level, digits

    def measure(self, column: RatioColumn) -> str:
        return f"{column.ratio_name or 'Coefficient'} ({100 * self.level:.10g}% CI)"

    def cell(self, figures: RatioFigures | None, column: RatioColumn) -> str:
        if figures is None:
            return ""
        if figures.is_reference:
            return "Reference"
        if math.isnan(figures.estimate):
            return "Not estimable"
        return with_interval(figures.estimate, figures.low, figures.high, self.digits, bool(column.ratio_name))


def _lines(rows: list[TermRow], columns: list[RatioColumn], names: Mapping[str, str]) -> Iterator[RatioLine]:
    """Yield each term in the order in which the models bring it in, with interactions last."""
    terms: dict[frozenset[str], dict[Any, TermRow]] = {}
    for row in sorted(rows, key=lambda row: len(row.term)):
        terms.setdefault(row.term, {}).setdefault(row.key, row)
    for own in terms.values():
        order = [side.variable for side in next(iter(own.values())).sides]
        term = " \N{MULTIPLICATION SIGN} ".join(names.get(variable, variable) for variable in order)
        has_heading = False
        for key, row in own.items():
            figures = [column.figures.get(key) for column in columns]
            sides = sorted(row.sides, key=lambda side: order.index(side.variable))
            if not (parts := [side.part for side in sides if side.part is not None]):
                yield RatioLine(term, None, figures)
                continue
            if not has_heading:
                has_heading = True
                yield RatioLine(term, None, [None] * len(columns))
            yield RatioLine(term, " \N{MULTIPLICATION SIGN} ".join(parts), figures)
