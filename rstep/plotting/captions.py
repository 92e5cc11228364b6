"""Text that must fit a figure, whatever its length."""

import textwrap
from typing import Any

from rstep.plotting.axes import literal

_LETTERS_TO_AN_INCH = 15  # At a small size


def wrapped(text: object, width: int) -> str:
    """Return a user's text on lines of about this many letters. Long names break after an underscore or a dot."""
    marked = str(text).replace("_", "_\0 ").replace(".", ".\0 ")
    lines = textwrap.wrap(marked, width + 2 * marked.count("\0") * width // max(len(marked), 1))
    return literal("\n".join(line.replace("\0 ", "").replace("\0", "") for line in lines))


def add_caption(figure: Any, text: str) -> None:
    """Write small print under everything in a figure that has a constrained layout."""
    if text:
        width = int(figure.get_figwidth() * _LETTERS_TO_AN_INCH)
        lines = "\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n"))
        figure.supxlabel(literal(lines), x=0.01, ha="left", fontsize=8, color="#555555")
