"""What a name means at a point of the script: one of its variables, or a function along R's search path."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import Call, Chain, Name, Node, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, either
from rstep.port.passes.outline import Outline
from rstep.port.passes.records import Effect, Package, Record
from rstep.port.passes.scope import Scope, Variable
from rstep.port.results import CLASSES

_ALWAYS_LOADED = ("stats", "graphics", "grDevices", "utils", "base")
_SYNTAX = {
    "+", "-", "*", "/", "^", "%%", "%/%", "%*%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!", "&&", "||", ":",
    "[", "[[", "$", "[<-", "[[<-", "$<-", "(", "{", "<-", "=", "if", "for",
}  # fmt: skip
_GROUPS = ("Ops", "Math", "Summary")


class SearchPath:
    """The loaded packages from the last to the first, then R's own, and then any other that has the name."""

    def __init__(self, known: Mapping[str, Package]) -> None:
        self._known = known
        self.loaded: list[str] = []

    def with_attached(self, names: Iterable[str]) -> list[str]:
        """Return the packages that loading these attaches, in order."""
        found: list[str] = []
        for name in names:
            found += [*self.with_attached(self._known[name].attaches), name] if name in self._known else [name]
        return list(dict.fromkeys(found))

    def load(self, names: Iterable[str]) -> None:
        self.loaded += [name for name in self.with_attached(names) if name not in self.loaded]

    def find(self, name: str, package: str | None = None, later: Iterable[str] = ()) -> Record | None:
        """Return the record that a function's name leads to.

        `later` are packages that may be loaded by the time of the call.
        """
        first = [package] if package else reversed(self.loaded)
        for own in (*first, *_ALWAYS_LOADED, *(() if package else later)):
            if own in self._known and (record := self._known[own].records.get(name)):
                return record
        others = (one.records.get(name) for one in self._known.values() if not one.must_be_loaded)
        return next((record for record in others if record and not record.only_if_loaded), None)

    def methods(self, generic: str) -> dict[str, Callable[..., py.Expr]]:
        return {of: rule for one in self._known.values() for of, rule in one.methods.get(generic, {}).items()}


@dataclass
class Summary:
    """What a piece of code asks of the world outside it."""

    calls: list[Call]
    names: set[str]  # The outer ones that it reads or calls
    own_names: set[str]  # Those of the functions within it
    assigns: set[str]  # By <<-
    loses_figure: bool = False  # The port does not draw its last plot.
    skips_numbers: bool = False  # The port leaves out a plot of the function's that may take random numbers.
    files: list[tuple[object, bool]] = field(default_factory=list)  # Any known path of each, and whether it is written


def summarised(node: Node) -> Summary:
    parts = list(walk(node))
    calls = [part for part in parts if isinstance(part, Call)]
    names = {part.name for part in parts if isinstance(part, Name)} | {call.function for call in calls}
    names |= {operator for part in parts if isinstance(part, Chain) for operator in part.operators if "%" in operator}
    inner = set[str]().union(*(analysis.own_names(part) for part in parts if isinstance(part, Function)))
    outer = names - analysis.own_names(node) if isinstance(node, Function) else names
    return Summary(calls, outer, inner, analysis.assigned_globally(node))


class Resolver:
    """The variables and packages in reach at the statement in hand."""

    def __init__(self, outline: Outline, packages: Mapping[str, Package]) -> None:
        self.outline, self.path = outline, SearchPath(packages)
        self.scope = Scope()
        self.place = 0  # Of the top-level statement in hand
        self._all_packages = self.path.with_attached(outline.packages)[::-1]
        self._summaries: dict[int, tuple[Function, Summary]] = {}
        self.known_effects: dict[int, Effect] = {}  # By the id of a function
        self.consulted: set[str] = set()  # The names on whose meaning those rest

    def summary(self, function: Function) -> Summary:
        if id(function) not in self._summaries:
            self._summaries[id(function)] = function, summarised(function)
        return self._summaries[id(function)][1]

    def is_assigned_later(self, name: str) -> bool:
        """Return whether this top-level statement or a later one sets the variable."""
        return self.outline.last_assigned.get(name, -1) >= self.place

    def variable(self, name: str) -> Variable | None:
        """Return what can be relied on of a variable that is read here."""
        local = self.scope.variables.get(name)
        if name not in self.scope.own_names or (local and local.is_sure) or self.scope.outer is None:
            return self._seen_from(self.scope, name, may_change=False)
        if (outer := self._seen_from(self.scope.outer, name, self.scope.runs_later)) is None:
            return local and self._seen_from(self.scope, name, may_change=False)
        is_global = self.scope.outer.find(name) is self.scope.top.variables.get(name)
        if not is_global or name in self.outline.changed_by_functions:
            raise Untranslatable(f"the function reads the outer {name} and then sets its own")
        self.scope.from_outer.add(name)
        return Variable(either(local.kind, outer.kind)) if local else replace(outer, is_fresh=False, owns_cells=False)

    def _seen_from(self, scope: Scope, name: str, may_change: bool) -> Variable | None:
        while name not in scope.variables:
            may_change = may_change or scope.runs_later
            if scope.outer is None:
                return Variable() if may_change and self.is_assigned_later(name) else None
            scope = scope.outer
        found = scope.variables[name]
        if name in self.outline.changed_by_functions or (may_change and (scope.outer or self.is_assigned_later(name))):
            return replace(found, kind=UNKNOWN, is_fresh=False, owns_cells=False, identity=None)
        return found

    def in_packages(self, name: str, package: str | None = None) -> Record | None:
        return self.path.find(name, package, self._all_packages if self.scope.is_deferred else ())

    def is_own(self, name: str) -> bool:
        """Return whether a call of this name is the script's. R passes over variables that hold no function."""
        variable = self.scope.find(name)
        if variable is None and not (self.scope.is_deferred and self.is_assigned_later(name)):
            return False
        if variable and variable.kind.form is not None:
            return variable.kind.form == "function"
        record = self.in_packages(name)
        return record is None or not (record.python or record.rule or record.rewrite or record.is_plot)

    def record_of(self, call: Call) -> Record | None:
        """Return the called function's record, or None if it is the script's own or rstep has not heard of it."""
        is_own = call.package is None and self.is_own(call.function)
        return None if is_own else self.in_packages(call.function, call.package)

    def own_function(self, name: str) -> Function | None:
        variable = self.scope.find(name)
        return variable.kind.function if variable else None

    def functions_in(self, name: str, label: str | None = None) -> list[Function]:
        """Return the function that a variable is known to hold, or else the closures that it may hold."""
        if (variable := self.scope.find(name)) is None or variable.kind.form not in (None, "function", "list"):
            return []
        return [variable.kind.function] if variable.kind.function else self.outline.closures.held_by(name, label)

    def methods_of(self, generic: str) -> dict[str, str]:
        """Return the script's methods by class. A function merely called `summary.of.all` is none."""
        if generic not in self.outline.dotted:
            return {}
        own = self.own_function(generic)
        is_own = own is not None and "UseMethod" in self.summary(own).names
        return {
            of: name
            for of, name in self.outline.dotted[generic].items()
            if name in self.scope.top.variables or (is_own and self.is_assigned_later(name))
            if is_own or of in CLASSES or of in self.outline.classes
        }

    def reach(self, function: Function) -> tuple[set[str], list[Summary]]:
        """Return the outer names that a call may read, through any other functions, and all those functions."""
        names: set[str] = set()
        found = [self.summary(function)]
        for summary in found:
            new = summary.names - names
            new |= {method for name in new for method in self.methods_of(name).values()} - names
            names |= new
            found += [self.summary(inner) for name in new for inner in self.functions_in(name)]
        return names, found

    def note_new_meaning(self, name: str) -> None:
        """Forget the known effects of functions, if they rest on what this name meant."""
        if name in self.consulted:
            self.known_effects, self.consulted = {}, set()


def redefines_syntax(node: Node) -> str | None:
    """Return the name of an operator, or of a method for one, that the statement defines."""
    for part in walk(node):
        if (
            isinstance(part, Assignment)
            and not isinstance(part.target, Call)
            and (name := analysis.root_of(part.target))
        ):
            generic, dot, _ = name.partition(".")
            if generic in _SYNTAX or (dot and generic in _GROUPS and isinstance(part.value, Function)):
                return name
    return None
