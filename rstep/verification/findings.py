"""What the comparison found at each of R's statements."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rstep.verification.report import Difference
from rstep.verification.run import ROutput
from rstep.verification.text.causes import LAST_DIGITS

RANDOM_STATE = ".Random.seed"  # It is followed as a variable is.
R_SOURCE = "R's script"


@dataclass(frozen=True)
class Step:
    """Some of R's statements, and those of Python that stand for them, by their places."""

    r: range
    python: range
    is_kept: bool = True  # Otherwise Python has only a comment, by design.
    is_aside: bool = False  # It only draws, sets up R's session or fills in prose.


@dataclass(eq=False)
class Finding:
    """What the comparison found at one of R's statements. The sets hold the names of R's variables."""

    statement: ROutput
    is_kept: bool = True
    is_aside: bool = False
    was_reached: bool = False  # Python ran this far.
    differences: list[Difference] = field(default_factory=list)
    text_agrees: bool = False
    text_differs: bool = False
    agreeing: set[str] = field(default_factory=set)
    wrong: set[str] = field(default_factory=set)
    lost: set[str] = field(default_factory=set)  # R changed them and Python did not, which matters if they are read.
    passed_over: list[str] = field(default_factory=list)
    allowances: set[str] = field(default_factory=set)
    files: int = 0  # That agree
    selections: int = 0  # That agree
    selection_differs: bool = False
    lost_figures: int = 0
    follows: int | None = None  # The line of an earlier difference
    origin: "Finding | None" = None  # The first statement at fault on which it rests, though it may not differ itself

    def reads(self) -> list[str]:
        draws = self.statement.random_state is not None and not self.statement.seeds
        return [*self.statement.uses, RANDOM_STATE] if draws else self.statement.uses

    def sets(self) -> list[str]:
        return [*self.statement.values, *([RANDOM_STATE] if self.statement.random_state else [])]

    @property
    def line(self) -> int:
        return self.statement.first_line


def trace_origins(findings: Iterable[Finding]) -> None:
    """Mark each difference that follows from an earlier one, or from an effect of R's that Python passed over."""
    doubts: dict[str, Finding] = {}
    for finding in findings:
        causes = {name: doubts[name] for name in finding.reads() if name in doubts}
        finding.origin = origin = min(causes.values(), key=lambda cause: cause.line, default=None)
        # An earlier difference is too large to be the cause of one in the last digits.
        if origin and any(found.cause != LAST_DIGITS for found in finding.differences):
            finding.follows = origin.line
            if origin.was_reached and not origin.differences:
                lost = sorted(name for name, cause in causes.items() if cause is origin)
                effect = "takes random numbers" if lost == [RANDOM_STATE] else f"sets {', '.join(lost)}"
                effect += f", which line {finding.line} needs"
                origin.differences.append(Difference(origin.line, effect, "does not", source=R_SOURCE))
        for name in [*finding.sets(), *finding.wrong, *finding.statement.removed]:
            is_bad = (
                name in finding.wrong or name in finding.lost or (finding.differences and name not in finding.agreeing)
            )
            if is_bad or (origin and name not in finding.agreeing):
                doubts[name] = origin or finding
            else:
                doubts.pop(name, None)
