"""What all plots share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, ACCENT, FAINT = "#222222", "#c0392b", "#9a9a9a"


def axes_or_new(ax: "Axes | None", size: tuple[float, float] = (6.4, 4.4)) -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def literal(text: object) -> str:
    """A user's name as plain text, which matplotlib would read as mathematics between dollar signs."""
    return str(text).replace("$", r"\$")


def plain_label(code: object) -> str:
    """A term, column or formula without R's backquotes."""
    return literal(code).replace("`", "")
