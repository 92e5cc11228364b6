"""Which variables exist at a point of the script, and which of them the port does not have."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument
from rstep.port.kinds import UNKNOWN, Kind, Rows, either


@dataclass(frozen=True)
class Variable:
    kind: Kind = UNKNOWN
    binding: tuple[object, ...] = (None, None)  # The assignment that set it, and the last that changed it
    is_fresh: bool = False  # No other variable holds its object, which may thus be changed in place.
    lost_at: int | None = None  # The line of the statement that sets it in R, and that was left out
    attached_from: str | None = None


Variables = dict[str, Variable]


@dataclass
class Scope:
    """The script's, or a function's."""

    variables: Variables = field(default_factory=dict)
    outer: "Scope | None" = None
    own_names: set[str] = field(default_factory=set)  # All that the function assigns
    runs_later: bool = False  # Then the outer variables may have changed.
    parameters: tuple[Argument, ...] = ()  # As `UseMethod` passes them on
    function: Function | None = None

    def bind(self, name: str, kind: Kind, by: object = None, is_fresh: bool = False) -> None:
        if kind.rows is None and kind.form in ("vector", "array", "frame"):
            kind = replace(kind, rows=Rows(of_frame=kind.form == "frame"))
        self.variables[name] = Variable(kind, (id(by), id(by)), is_fresh)

    def change(self, name: str, kind: Kind, by: object) -> None:
        """In place if it is fresh, and otherwise in a copy."""
        old = self.variables.get(name, Variable())
        self.variables[name] = Variable(kind, (old.binding[0] if old.is_fresh else id(by), id(by)), is_fresh=True)

    def forget(self, names: Iterable[str]) -> None:
        """All that is known of their values."""
        for name in self.variables.keys() & names:
            old = self.variables[name]
            self.variables[name] = Variable(either(old.kind, UNKNOWN), (None, None), lost_at=old.lost_at)

    def lose(self, names: Iterable[str], line: int, kind: Kind = UNKNOWN) -> None:
        self.variables |= dict.fromkeys(names, Variable(kind, lost_at=line))

    def find(self, name: str) -> Variable | None:
        return self.variables.get(name) or (self.outer.find(name) if self.outer else None)

    @property
    def is_deferred(self) -> bool:
        return self.runs_later or (self.outer is not None and self.outer.is_deferred)

    @property
    def top(self) -> "Scope":
        return self.outer.top if self.outer else self


def merged(first: Variables, second: Variables) -> Variables:
    """After one path or the other."""
    both = first | second
    for name in first.keys() & second.keys():
        a, b = first[name], second[name]
        if a != b:
            binding = tuple(one if one == other else None for one, other in zip(a.binding, b.binding, strict=True))
            both[name] = Variable(either(a.kind, b.kind), binding, a.is_fresh and b.is_fresh, a.lost_at or b.lost_at)
    return both
