"""The report of `rstep port --check`."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from rstep.verification.comparison import NOT_REPRODUCED
from rstep.verification.report import Difference, cut

Verdict = Literal[
    "agrees", "value agrees", "not compared", "differs", "not translated", "not run", "figure lost", "layer lost",
    "comment",
]  # fmt: skip
_TOTALS: dict[Verdict, str] = {
    "agrees": "agreeing in text",
    "value agrees": "agreeing in value",
    "not compared": "not compared",
    "differs": "differing",
    "not translated": "not translated",
    "not run": "not run",
    "figure lost": "with a figure lost",
    "layer lost": "with a layer lost",
    "comment": "kept as comments",
}


@dataclass(frozen=True)
class Judged:
    line: int
    code: str
    verdict: Verdict
    reasons: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    statements: list[Judged]
    selection: str
    faults: list[str] = field(default_factory=list)  # Differences that belong to no statement
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        is_whole = not any(one.verdict in ("differs", "not translated", "not run") for one in self.statements)
        return is_whole and not self.faults and self.selection != NOT_REPRODUCED

    def __str__(self) -> str:
        lines = [f"{'line':>5}  {'verdict':<15} statement"]
        for one in self.statements:
            lines.append(f"{one.line:>5}  {one.verdict:<15} {opening(one.code)}")
            lines += [f"{'':7}{line}" for reason in one.reasons for line in reason.splitlines()]
        counts = Counter(one.verdict for one in self.statements)
        shown = [verdict for verdict in _TOTALS if counts[verdict] or verdict in ("differs", "not translated")]
        totals = ", ".join(f"{counts[verdict]} {_TOTALS[verdict]}" for verdict in shown)
        return "\n".join(
            [*lines, "", f"{len(self.statements)} statements: {totals}.", *self.faults, *self.notes, self.selection]
        )


def opening(code: str) -> str:
    """Return the start of a statement, on one line that fits the report."""
    text = " ".join(code.split())
    return text if len(text) <= 56 else f"{text[:53]}..."


def shown(difference: Difference) -> str:
    """Return the report's lines for one difference."""
    place = replace(difference, line=None, script_line=None).place() if difference.has_cell else None
    lines = [f"At {place}:"] if place else []
    lines += [f"R:      {cut(difference.r or '(nothing)')}", f"Python: {cut(difference.python or '(nothing)')}"]
    if difference.cause:
        lines.append(f"Likely cause: {difference.cause}.")
    return "\n".join(lines)
