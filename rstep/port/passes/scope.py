"""Which variables exist at a point of the script, and which of them the port does not have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from rstep.language.script_syntax import Function
from rstep.port.kinds import UNKNOWN, Kind, either
from rstep.port.sizes import Bounds, Identity, Rows, Size


@dataclass(frozen=True)
class Variable:
    kind: Kind = UNKNOWN
    binding: tuple[object, ...] = (None, None)  # The assignment that set it, and the last that changed it
    is_fresh: bool = False  # No other variable holds its object, which may thus be changed in place.
    lost_at: int | None = None  # The line of the statement that sets it in R, and that was left out
    attached_from: str | None = None
    is_sure: bool = True  # Every path to here sets it.
    owns_cells: bool = False  # No other value sees its arrays, so single cells may be changed in place.
    identity: Identity | None = None
    lacks: tuple[str, ...] = ()  # The columns of a frame that R has added, in statements that were left out
    rest: "Variable | None" = None  # Of a frame that is lost only for those, what the port has


Changes = dict[str, Variable | None]  # What one path through the script does. None is a removal.


@dataclass
class Scope:
    """The variables of the script or of a function.

    It logs its changes, so a branch costs no more than what it sets.
    """

    outer: "Scope | None" = None
    function: Function | None = None
    own_names: set[str] = field(default_factory=set)  # All that the function assigns
    runs_later: bool = False  # Then the outer variables may have changed.
    variables: dict[str, Variable] = field(default_factory=dict)
    from_outer: set[str] = field(default_factory=set)  # The function may read these before it sets its own.
    _log: list[tuple[str, Variable | None]] = field(default_factory=list)

    def put(self, name: str, variable: Variable | None) -> None:
        self._log.append((name, self.variables.get(name)))
        self._store(name, variable)

    def _store(self, name: str, variable: Variable | None) -> None:
        if variable is None:
            self.variables.pop(name, None)
        else:
            self.variables[name] = variable

    def bind(self, name: str, kind: Kind, by: object = None, is_fresh: bool = False, **traits: Any) -> None:
        self.put(name, replace(new_variable(kind, by, is_fresh), **traits))

    def change(self, name: str, kind: Kind, by: object, owns_cells: bool = False) -> None:
        """Note that a part of a variable is set: in place if its object is fresh, and otherwise in a copy."""
        old = self.variables.get(name, Variable())
        binding = old.binding[0] if old.is_fresh else id(by), id(by)
        self.bind(name, kind, by, is_fresh=True, binding=binding, owns_cells=owns_cells)

    def share(self, names: Iterable[str]) -> None:
        """Note that the objects of these variables may now be held elsewhere too."""
        for name in names:
            if (variable := self.variables.get(name)) and (variable.is_fresh or variable.owns_cells):
                self.put(name, replace(variable, is_fresh=False, owns_cells=False))

    def share_cells(self, names: Iterable[str | None]) -> None:
        """Note that another value may now be a view of these variables' arrays."""
        for name in names:
            if name and (variable := self.variables.get(name)) and variable.owns_cells:
                self.put(name, replace(variable, owns_cells=False))

    def settle(self, mark: int) -> None:
        """Give the variables that a branch or a loop has changed a length and an identity again."""
        for name, variable in self.changes_since(mark).items():
            if variable and variable.identity is None:
                self.put(name, replace(variable, kind=_with_sizes(variable.kind), identity=Identity()))

    def forget(self, names: Iterable[str]) -> None:
        """Drop all that is known of these variables' values."""
        for name in names:
            if old := self.variables.get(name):
                self.put(name, Variable(either(old.kind, UNKNOWN), lost_at=old.lost_at, is_sure=old.is_sure))

    def lose(self, names: Iterable[str], line: int, kind: Kind = UNKNOWN) -> None:
        """Note that R sets these variables at this line, and the port does not."""
        for name in list(names):
            self.put(name, Variable(kind, lost_at=line))

    def find(self, name: str) -> Variable | None:
        return self.variables.get(name) or (self.outer.find(name) if self.outer else None)

    def functions(self) -> list[Function]:
        """Return this scope's function, and those that it stands in."""
        return [self.function, *self.outer.functions()] if self.function and self.outer else []

    def mark(self) -> int:
        """Return a point in the log that `undo` can go back to."""
        return len(self._log)

    def changes_since(self, mark: int) -> Changes:
        return {name: self.variables.get(name) for name, _ in self._log[mark:]}

    def undo(self, mark: int) -> Changes:
        """Go back to the mark, and return what had changed since."""
        changes = self.changes_since(mark)
        while len(self._log) > mark:
            self._store(*self._log.pop())
        return changes

    def merge(self, paths: Sequence[Changes]) -> bool:
        """Keep what holds after any one of the paths from here, and return whether that is news."""
        is_news = False
        for name in dict.fromkeys(name for path in paths for name in path):
            now = self.variables.get(name)
            if (merged := reduce(_either, (path.get(name, now) for path in paths))) != now:
                self.put(name, merged)
                is_news = True
        return is_news

    @property
    def is_deferred(self) -> bool:
        return self.runs_later or (self.outer is not None and self.outer.is_deferred)

    @property
    def top(self) -> "Scope":
        return self.outer.top if self.outer else self


def new_variable(kind: Kind, by: object, is_fresh: bool) -> Variable:
    return Variable(_with_sizes(kind), (id(by), id(by)), is_fresh, identity=Identity())


def _with_sizes(kind: Kind) -> Kind:
    """Return the kind with a symbol for any unknown length or count, which each reading of the variable shares."""
    if kind.rows is None and kind.form in ("vector", "array", "frame"):
        return replace(kind, rows=Rows(of_frame=kind.form == "frame" or kind.held in ("column", "named")))
    if kind.rows is None and kind.result and kind.complete:
        return replace(kind, rows=Rows(of_frame=True))
    bounds = kind.bounds
    if kind.is_scalar and kind.complete and bounds.are_whole and bounds.low >= 0 and not bounds.is_exact:
        return replace(kind, bounds=Bounds.of_size(Size.unknown(int(bounds.low), bounds.high)))
    return kind


def _either(a: Variable | None, b: Variable | None) -> Variable | None:
    if a is None or b is None:
        return (only := a or b) and replace(only, is_sure=False)
    if a == b:
        return a
    binding = tuple(one if one == other else None for one, other in zip(a.binding, b.binding, strict=True))
    kind, source = either(a.kind, b.kind), a.attached_from if a.attached_from == b.attached_from else None
    merged = Variable(kind, binding, a.is_fresh and b.is_fresh, a.lost_at or b.lost_at, source, a.is_sure and b.is_sure)
    identity = a.identity if a.identity is b.identity else None
    return replace(merged, owns_cells=a.owns_cells and b.owns_cells, identity=identity)
