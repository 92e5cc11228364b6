"""ColorBrewer's palettes, each with mizani's word for its type."""

from typing import Any

_SEQUENTIAL = (
    "Blues BuGn BuPu GnBu Greens Greys Oranges OrRd PuBu PuBuGn PuRd Purples RdPu Reds YlGn YlGnBu YlOrBr YlOrRd"
)
BREWER: dict[str, Any] = {
    **dict.fromkeys(_SEQUENTIAL.split(), "seq"),
    **dict.fromkeys(("BrBG", "PiYG", "PRGn", "PuOr", "RdBu", "RdGy", "RdYlBu", "RdYlGn", "Spectral"), "div"),
    **dict.fromkeys(("Accent", "Dark2", "Paired", "Pastel1", "Pastel2", "Set1", "Set2", "Set3"), "qual"),
}
