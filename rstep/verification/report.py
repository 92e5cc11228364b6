"""What `verify` returns."""

from dataclasses import dataclass
from typing import Literal

from rstep.storing import stored

_MOST_LETTERS = 200


@stored
@dataclass(frozen=True)
class Difference:
    """The first place in an output where the two sides part. `r` and `python` are None where that side has nothing."""

    line: int | None  # In R's text
    r: str | None
    python: str | None
    step: int | None = None  # Of a trace: 0 is the start, and 1 follows the first move.
    row: str | None = None
    column: str | None = None
    within: str | None = None  # Outside tables: the part of a call, or the whole line
    cause: str | None = None
    script_line: int | None = None  # In the Python script
    follows: int | None = None  # The script's line of an earlier difference, in a variable on which this output rests
    source: str = "R's text"  # What `line` counts in

    @property
    def has_cell(self) -> bool:
        """Whether more than the line is known of its place."""
        return self.step is not None or bool(self.row or self.column or self.within)

    def place(self) -> str:
        step = {None: None, 0: "the start"}.get(self.step, f"step {self.step}")
        parts = [step, self.row and f"row ‘{self.row}’", self.column and f"column ‘{self.column}’", self.within]
        lines = [
            self.script_line and f"line {self.script_line} of the script",
            self.line and f"line {self.line} of {self.source}",
        ]
        named, line = (", ".join(part for part in texts if part) for texts in (parts, lines))
        return f"{named} ({line})" if named and line else named or line or "an output that only Python has"

    def __str__(self) -> str:
        lines = [f"Differs from R at {self.place()}:"]
        lines += [f"  R:      {cut(self.r or '(nothing)')}", f"  Python: {cut(self.python or '(nothing)')}"]
        if self.follows:
            lines.append(f"This probably follows from the difference at line {self.follows} of the script.")
        elif self.cause:
            lines.append(f"Likely cause: {self.cause}.")
        return "\n".join(lines)


@stored
@dataclass(frozen=True)
class Report:
    """True if Python agrees with R. Printing it says how much was compared, or each output that differs.

    outcome: "agrees", "differs", or "not compared" where R's text holds nothing of the kind.
    numbers, labels: how many were found equal.
    differences: one for each output that differs, with `step`, `row`, `column`, `r`, `python`, `line` and `cause`.
    difference: the first of them.
    notes: what was left out of the comparison.
    """

    outcome: Literal["agrees", "differs", "not compared"]
    summary: str
    numbers: int = 0
    labels: int = 0
    differences: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def difference(self) -> Difference | None:
        return self.differences[0] if self.differences else None

    def __bool__(self) -> bool:
        return self.outcome == "agrees"

    def __repr__(self) -> str:
        return "\n".join([*(map(str, self.differences) if self.differences else [self.summary]), *self.notes])


def cut(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "..."


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
