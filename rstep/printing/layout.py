"""R's console layouts of blocks: grids and vectors are split to the console's width."""

from collections.abc import Iterable, Sequence

import pandas as pd

from rstep import settings
from rstep.console import as_printed
from rstep.printing.blocks import Block, Grid, expanded
from rstep.printing.labels import row_names

_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    text = as_printed(text)
    if text.isascii() and text.isprintable():
        return len(text)
    from wcwidth import wcswidth  # Slow to load

    return max(wcswidth(text), 0) or len(text)


def pad(text: str, width: int, right: bool = True) -> str:
    """Return `text` in a field, against its right or left edge."""
    spaces = " " * (width - display_width(text))
    return spaces + text if right else text + spaces


def field_width(texts: Sequence[str]) -> int:
    return max(map(len if "".join(texts).isascii() else display_width, texts), default=0)


def padded(texts: Sequence[str], width: int, right: bool = True) -> list[str]:
    if not "".join(texts).isascii():
        return [pad(text, width, right) for text in texts]
    return [text.rjust(width) for text in texts] if right else [text.ljust(width) for text in texts]


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(block if isinstance(block, str) else _grid_text(block) for block in expanded(blocks))


def _grid_text(grid: Grid) -> str:
    rows = [escaped(row) for row in (row_names(grid.rows) if isinstance(grid.rows, pd.Index) else grid.rows)]
    return _named_vector(rows, grid.columns[0], grid.gap) if grid.is_vector else _matrix(rows, grid)


def _matrix(rows: list[str], grid: Grid) -> str:
    """Lay out a grid. Columns that do not fit go into further panels below."""
    stub = ["", *rows]
    if grid.titles:
        indent = max(2, display_width(grid.titles[0]) - field_width(rows))
        stub = [grid.titles[0], *(" " * indent + row for row in rows)]
    stub_width = max(grid.stub_width, field_width(stub))
    stub = padded(stub, stub_width, right=False)
    panels: list[list[list[str]]] = [[stub]]
    used = stub_width
    for label, column in zip(grid.headers, grid.columns, strict=True):
        cells = [escaped(label), *column]
        width = field_width(cells)
        if len(panels[-1]) > 1 and used + grid.gap + width >= settings.current.width:
            panels.append([stub])
            used = stub_width
        panels[-1].append(padded(cells, width, grid.right))
        used += grid.gap + width
    above = " " * stub_width + grid.titles[1] + "\n" if grid.titles else ""
    return "\n".join(above + "\n".join(map((" " * grid.gap).join, zip(*panel, strict=True))) for panel in panels)


def _named_vector(labels: list[str], cells: Sequence[str], gap: int) -> str:
    """Lay out lines of names over lines of values."""
    width = field_width([*labels, *cells])
    per_line = max(1, settings.current.width // (width + gap))
    return "\n".join(
        (" " * gap).join([*padded(texts[start : start + per_line], width), ""])
        for start in range(0, len(cells), per_line)
        for texts in (labels, cells)
    )


def indexed_vector(cells: Sequence[str], right: bool = True) -> str:
    """Lay out lines that start with the position of their first value, as in [1]."""
    width, label_width = field_width(cells), len(str(len(cells))) + 2
    per_line = max(1, (settings.current.width - label_width) // (width + 1))
    cells = padded(cells, width, right)
    return "\n".join(
        " ".join([f"[{start + 1}]".rjust(label_width), *cells[start : start + per_line]])
        for start in range(0, len(cells), per_line)
    )


def numbered_rows(count: int) -> list[str]:
    return padded([f"[{row + 1},]" for row in range(count)], len(str(count + 1)) + 3)


def numbered_columns(count: int) -> list[str]:
    return [f"[,{column + 1}]" for column in range(count)]
