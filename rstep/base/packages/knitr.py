"""knitr's `kable`, as it prints at the console."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from rstep import settings
from rstep.arguments import flag, one_of
from rstep.base.core.containers import form, strings_in
from rstep.base.core.data_frames import as_data_frame, data_frame
from rstep.base.core.maths import round as rounded
from rstep.base.core.naming import colnames, rownames
from rstep.base.core.shapes import is_matrix
from rstep.base.core.vectors import columns_of, cycled
from rstep.base.registry import r_function
from rstep.errors import DataError, UnsupportedError
from rstep.printing.blocks import Block
from rstep.printing.layout import display_width
from rstep.printing.reports import Reportable
from rstep.printing.vector_cells import is_plain_number, vector_cells
from rstep.storing import stored
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.values import Numbers, Vector, numbers


@stored
@dataclass(frozen=True, repr=False)
class MarkdownTable(Reportable):
    lines: tuple[str, ...]

    def _blocks(self) -> list[Block]:
        return ["", "", *self.lines]


@stored
@dataclass(frozen=True, repr=False)
class LatexTable(Reportable):
    lines: tuple[str, ...]

    def _blocks(self) -> list[Block]:
        return list(self.lines)


_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


@r_function()
def kable(
    x: Any,
    format: str = "pipe",
    digits: Any = None,
    row_names: bool | None = None,
    col_names: Any = None,
    align: Any = None,
    caption: str | None = None,
    *,
    label: str | None = None,
    booktabs: bool = False,
    longtable: bool = False,
    linesep: Any = None,
) -> MarkdownTable | LatexTable:
    """A frame, matrix or table in Markdown or LaTeX.

    Examples:
        >>> R.print(R.kable(mtcars[["mpg", "wt"]].head(1), digits=1))
        <BLANKLINE>
        <BLANKLINE>
        |          | mpg|  wt|
        |:---------|---:|---:|
        |Mazda RX4 |  21| 2.6|
    """
    is_latex = one_of("format", format, ("pipe", "markdown", "latex")) == "latex"
    if is_latex and longtable:
        raise UnsupportedError("'longtable' is not implemented: leave it out")
    if form(x) not in ("frame", "atomic"):
        raise DataError("kable takes a frame, a matrix, a table or a vector")
    if form(x) == "atomic" and not is_matrix(x):
        x = as_data_frame(x) if atomic(x).is_table else data_frame(x=x)
    columns = [flat(column) for _, column in x.items()] if form(x) == "frame" else columns_of(atomic(x))
    headers = strings_in(colnames(x) if col_names is None else col_names) or [""] * len(columns)
    sides = list("".join(map(str, strings_in(align)))) or ["r" if _is_number(column) else "l" for column in columns]
    sides = sides * len(columns) if len(sides) == 1 else sides
    if not len(headers) == len(sides) == len(columns) or not {*sides} <= {*"lcr"}:
        raise DataError(f"'col_names' and 'align' need one value for each of {len(columns)} columns; sides are l, c, r")
    decimals = numbers(cycled(flat(settings.current.digits if digits is None else digits), len(columns))).values
    texts = [
        [str(own), *_cells(column, places)] for own, column, places in zip(headers, columns, decimals, strict=True)
    ]
    rows = list(map(str, strings_in(rownames(x))))
    if row_names is None:
        row_names = rows != [str(i + 1) for i in range(len(rows))]
    if rows and row_names:
        texts, sides = [[" ", *rows], *texts], ["l", *sides]
    if is_latex:
        caption = caption if caption is None or label is None else rf"\label{{tab:{label}}}{caption}"
        return _latex(texts, sides, caption, flag("booktabs", booktabs), linesep)
    lines = zip(*(_padded(column, side) for column, side in zip(texts, sides, strict=True)), strict=True)
    title = [] if caption is None else [f"Table: {caption}", ""]
    return MarkdownTable((*title, *(f"|{'|'.join(line)}|" for line in lines)))


def _latex(texts: list[list[str]], sides: list[str], caption: str | None, booktabs: bool, linesep: Any) -> LatexTable:
    top, middle, bottom = (r"\toprule", r"\midrule", r"\bottomrule") if booktabs else (r"\hline",) * 3
    usual = ["", "", "", "", r"\addlinespace"] if booktabs else [r"\hline"]
    header, *rows = (
        " & ".join((text.strip() or text).translate(_ESCAPES) for text in row) + r"\\"
        for row in zip(*texts, strict=True)
    )
    between = cycle(usual if linesep is None else map(str, strings_in(linesep)))
    body = [line for row, rule in zip(rows[:-1], between, strict=False) for line in (row, rule) if line]
    body = [middle, *body, rows[-1]] if rows else ["", ""]
    layout = ("" if caption is None else "[t]") + "{" + ("" if booktabs else "|").join(sides) + "}"
    table = (rf"\begin{{tabular}}{layout}", top, header, *body, bottom, r"\end{tabular}")
    if caption is None:
        return LatexTable(("", *table))
    return LatexTable((r"\begin{table}", "", rf"\caption{{{caption}}}", r"\centering", *table, r"\end{table}"))


def _is_number(values: Vector) -> bool:
    return isinstance(values, Numbers) and is_plain_number(values) and values.kind != "logical"


def _cells(values: Vector, decimals: float) -> list[str]:
    if _is_number(values):
        return vector_cells(flat(rounded(Atomic.of(values).to_python(), decimals)))
    return ["NA" if word is None else word for word in strings_in(values)]


def _padded(column: Sequence[str], side: str) -> list[str]:
    """Return a column's lines in Markdown, all of one width: the header, the rule and the cells."""
    texts = [text.strip().replace("|", "&#124;") for text in column]
    width = max(3, max(map(display_width, texts)) + (2 if side == "c" else 1))
    cells = []
    for text in texts:
        room = width - display_width(text)
        before = {"l": 0, "c": room // 2, "r": room}[side]
        cells.append(" " * before + text + " " * (room - before))
    rule = ("-" if side == "r" else ":") + "-" * (width - 2) + ("-" if side == "l" else ":")
    return [cells[0], rule, *cells[1:]]
