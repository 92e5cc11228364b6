"""The tables within a printed result, noted as they are laid out. So a report has the very cells that print."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field


class TextCell(str):
    """A string as R prints it, with quotes or escapes. `plain` is the string itself."""

    plain: str

    @classmethod
    def of(cls, plain: str, printed: str) -> "TextCell":
        cell = cls(printed)
        cell.plain = plain
        return cell


@dataclass(frozen=True)
class Grid:
    rows: list[str]
    headers: list[str]
    columns: list[list[str]]
    is_text: list[bool]  # Per column
    is_vector: bool = False

    @classmethod
    def of(
        cls, rows: Sequence[str], headers: Sequence[str], columns: Sequence[Sequence[str]], is_vector: bool = False
    ) -> "Grid":
        """Without the console's padding, quotes and escapes."""
        cells = [[cell.plain if isinstance(cell, TextCell) else cell.strip() for cell in column] for column in columns]
        is_text = [any(isinstance(cell, TextCell) for cell in column) for column in columns]
        return cls([row.strip() for row in rows], list(headers), cells, is_text, is_vector)


Block = str | Grid


@dataclass(frozen=True)
class Recording:
    whole: bool  # Whether to go past R's limit on printed values
    grids: list[tuple[str, Grid]] = field(default_factory=list)


current: ContextVar[Recording | None] = ContextVar("recording", default=None)


def noted(text: str, grid: Callable[[], Grid]) -> str:
    """`text`, which is the layout of `grid`."""
    if recording := current.get():
        recording.grids.append((text, grid()))
    return text


def blocks_of(result: object, whole: bool) -> list[Block]:
    """The printed result as its tables, and the stretches of text between them."""
    token = current.set(recording := Recording(whole))
    try:
        rest = repr(result)
    finally:
        current.reset(token)
    blocks: list[Block] = []
    for text, grid in recording.grids:
        if text and text in rest:
            before, _, rest = rest.partition(text)
            blocks += [before, grid]
    # R rules off the legend of stars with three hyphens, which a real table does not need.
    trimmed = (b.removeprefix("\n---\n").strip("\n").rstrip() if isinstance(b, str) else b for b in [*blocks, rest])
    return [block for block in trimmed if block]
