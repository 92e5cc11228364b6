"""What a printed result is made of. `layout` renders blocks as R's text, and `reports` as Markdown, LaTeX or HTML."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

MAX_PRINT = 99_999
# An index stands for rows of the data: the console numbers them as R does, and a report shows the index itself.
RowLabels: TypeAlias = Sequence[str] | pd.Index


class ConsoleText(str):
    """A cell, label or legend as R's console has it, in quotes perhaps. A report shows `plain` instead."""

    plain: str

    @classmethod
    def of(cls, plain: str, printed: str) -> "ConsoleText":
        text = cls(printed)
        text.plain = plain
        return text


class Indented(str):
    """The label of a row that belongs under the row above."""


class Footnote(str):
    """Prose under a table. A report sets it as a paragraph, and not in a fixed-width font."""


@dataclass(frozen=True)
class Grid:
    """A table of formatted cells, or a named vector. `right` and `gap` are for the console."""

    rows: RowLabels
    headers: Sequence[str]
    columns: Sequence[Sequence[str]]
    right: bool = True
    gap: int = 1
    is_vector: bool = False
    stub_width: int = 0  # The least, for the row labels
    titles: tuple[str, str] | None = None  # Of a table's rows and columns

    @classmethod
    def vector(cls, names: RowLabels, cells: Sequence[str], gap: int = 1) -> "Grid":
        return cls(names, [""], [cells], gap=gap, is_vector=True)


# Values that may be too many to print. Given a limit, it formats that many, and says how many it left out.
Capped = Callable[[int], list[str | Grid]]
Block = str | Grid | Capped  # A string is one or more lines. Each block starts a new line.


def expanded(blocks: Iterable[Block], whole: bool = False) -> list[str | Grid]:
    """Turn blocks into lines and grids alone, within R's limit on printed values unless `whole`."""
    most = sys.maxsize if whole else MAX_PRINT
    return [part for block in blocks for part in (block(most) if callable(block) else [block])]
