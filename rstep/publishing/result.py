"""The result of `ratio_table`."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep import settings
from rstep.entry_point import entry_point
from rstep.printing.blocks import Block, Footnote, Grid, Indented
from rstep.printing.layout import field_width
from rstep.printing.reports import Reportable
from rstep.publishing.forest import draw_forest
from rstep.publishing.journal_numbers import p_value
from rstep.publishing.table_lines import TableLines


class RatioTable(TableLines, Reportable):
    """The result of `ratio_table`.

    It prints as text, and has `to_markdown`, `to_latex`, `to_html` and `plot`. Its `frame` has the numbers, unrounded,
    and `notes` the sentences under the table.

    Examples:
        >>> ratio_table(glm("am ~ wt", binomial, mtcars)).frame[["term", "estimate"]].round(3)
          term  estimate
        0   wt     0.018
    """

    @property
    def frame(self) -> pd.DataFrame:
        """Return a plain DataFrame with a row for each model, outcome and line that has figures."""
        names = ["model", "outcome", "term", "level", "estimate", "conf.low", "conf.high", "p.value", "reference"]
        records = [
            (column.model, column.outcome, line.term, line.level or "", *figures)
            for place, column in enumerate(self.columns)
            for line in self.lines
            if (figures := line.figures[place])
        ]
        table = pd.DataFrame(records, columns=names)
        return table.drop(columns=[name for name in ("model", "outcome") if not table[name].any()])

    def _grid(self) -> Grid:
        counted = list(dict.fromkeys(name for column in self.columns for name in column.counts))
        headers, cells = [], []
        for place, column in enumerate(self.columns):
            measure, own = self.measure(column), [line.figures[place] for line in self.lines]
            headers += [f"{column.title}: {measure[0].lower()}{measure[1:]}" if column.title else measure, "p"]
            counts = [f"{column.counts[name]:,.10g}" if name in column.counts else "" for name in counted]
            cells.append([self.cell(figures, column) for figures in own] + counts)
            cells.append([p_value(figures.p) if figures else "" for figures in own] + [""] * len(counted))
        return Grid([line.label for line in self.lines] + counted, headers, cells)

    def _blocks(self) -> list[Block]:
        grid = self._grid()
        rows = [f"  {row}" if isinstance(row, Indented) else row for row in grid.rows]
        notes = [textwrap.fill(note, settings.current.width) for note in self.notes]
        return [*_panels(replace(grid, rows=rows)), *notes]

    def _report_blocks(self, whole: bool) -> list[str | Grid]:
        return [self._grid(), Footnote("\n".join(self.notes))]

    @entry_point
    def plot(self, *, ax: Any = None) -> Any:
        """Draw the forest plot, and return its Axes."""
        return draw_forest(self, ax)


def _panels(grid: Grid) -> Iterator[Grid]:
    """Split the table to the console's width, but never between a model's ratios and its p-values."""
    widths = [1 + field_width([header, *cells]) for header, cells in zip(grid.headers, grid.columns, strict=True)]
    first = 0
    for place in range(2, len(widths) + 1, 2):
        is_full = field_width(list(grid.rows)) + sum(widths[first : place + 2]) >= settings.current.width
        if is_full or place == len(widths):
            yield replace(grid, headers=grid.headers[first:place], columns=grid.columns[first:place])
            first = place
