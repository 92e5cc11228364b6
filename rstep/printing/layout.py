"""R's console layouts for cells that are already text: grids and vectors, split to the console's width."""

from collections.abc import Sequence

from wcwidth import wcswidth

from rstep import settings
from rstep.console import as_printed
from rstep.printing.recording import Grid, noted

_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    text = as_printed(text)
    return max(wcswidth(text), 0) or len(text)


def pad(text: str, width: int, right: bool = True) -> str:
    """`text` in a field, against its right or left edge."""
    spaces = " " * (width - display_width(text))
    return spaces + text if right else text + spaces


def grid(
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: bool = True,
    gap: int = 1,
) -> str:
    """A matrix. Columns that do not fit go into further blocks below."""
    stub = ["", *map(escaped, row_labels)]
    stub_width = max(map(display_width, stub))
    stub = [pad(label, stub_width, right=False) for label in stub]
    blocks: list[list[list[str]]] = [[stub]]
    used = stub_width
    for label, column in zip(column_labels, columns, strict=True):
        cells = [escaped(label), *column]
        width = max(map(display_width, cells))
        if len(blocks[-1]) > 1 and used + gap + width >= settings.current.width:
            blocks.append([stub])
            used = stub_width
        blocks[-1].append([pad(cell, width, right) for cell in cells])
        used += gap + width
    text = "\n".join((" " * gap).join(row) for block in blocks for row in zip(*block, strict=True))
    return noted(text, lambda: Grid.of(row_labels, column_labels, columns))


def named_vector(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> str:
    """Lines of names over lines of values."""
    labels = [escaped(name) for name in names]
    width = max(map(display_width, [*labels, *cells]))
    per_line = max(1, settings.current.width // (width + gap))
    lines = "\n".join(
        "".join(pad(text, width) + " " * gap for text in texts[start : start + per_line])
        for start in range(0, len(cells), per_line)
        for texts in (labels, cells)
    )
    return noted(lines, lambda: Grid.of(names, [""], [cells], is_vector=True))


def indexed_vector(cells: Sequence[str], right: bool = True) -> str:
    """Lines that start with the position of their first value, as in [1]."""
    width, label_width = max(map(display_width, cells)), len(str(len(cells))) + 2
    per_line = max(1, (settings.current.width - label_width) // (width + 1))
    return "\n".join(
        " ".join(
            [f"[{start + 1}]".rjust(label_width), *(pad(c, width, right) for c in cells[start : start + per_line])]
        )
        for start in range(0, len(cells), per_line)
    )


def numbered_rows(count: int) -> list[str]:
    return [f"[{row + 1},]".rjust(len(str(count + 1)) + 3) for row in range(count)]


def numbered_columns(count: int) -> list[str]:
    return [f"[,{column + 1}]" for column in range(count)]
