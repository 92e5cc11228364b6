"""What every rule of translation works with."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Flag, auto

from rstep.language.script_syntax import Assignment, Braces, Function
from rstep.language.syntax import Call, Constant, Node, names_in, walk
from rstep.port import analysis
from rstep.port.code import Code, Untranslatable, call
from rstep.port.data_sets import DataSets
from rstep.port.kinds import UNKNOWN, Kind, either
from rstep.port.names import Names
from rstep.port.parameters import Parameters
from rstep.port.scope import Scope, Variable
from rstep.port.silent import LOADING, is_set_up

_ALSO_LOADED = {
    "car": ("carData",),
    "tidyverse": ("ggplot2", "tidyr", "dplyr"),
    "caret": ("lattice", "ggplot2"),
    "AER": ("carData", "survival"),
}


def _mentioned(script: Braces) -> set[str]:
    return set().union(*(names_in(one.node) for one in script.statements if not is_set_up(one.node)))


def _classes_in(script: Node) -> set[str]:
    """Those that the script may give to its own objects."""
    setting = [p for p in walk(script) if isinstance(p, Assignment) and getattr(p.target, "function", "") == "class"]
    places: list[Node] = [
        *setting,
        *(part for part in walk(script) if isinstance(part, Call) and part.function == "structure"),
    ]
    return {
        part.value
        for place in places
        for part in walk(place)
        if isinstance(part, Constant) and isinstance(part.value, str)
    }


class Use(Flag):
    """What does not matter where a value is used, and so leaves room for plainer Python."""

    EXACT = 0
    ANY_NAMES = auto()
    NA_IS_FALSE = auto()


@dataclass(frozen=True)
class Mask:
    """A frame whose columns are in reach as variables, as within `with`."""

    frame: Code
    scope: Scope  # That in which it was opened


class Context(ABC):
    def __init__(self, script: Braces, data_sets: DataSets, is_notebook: bool, parameters: Parameters) -> None:
        self.parameters = parameters
        self.script, self.data_sets, self.is_notebook = script, data_sets, is_notebook
        self.rest_of_script, self.line = script, 0  # After the top-level statement in hand, and its line
        self.names = Names(analysis.all_variables(script), _mentioned(script))
        self.scope = Scope()
        self.masks: list[Mask] = []
        self.packages: list[str] = []  # In the order of loading
        self.prelude: list[str] = []  # Lines that must come before the statement in hand
        self.loading: list[str] = []  # And before the whole top-level statement
        self.assigned_later: set[str] = set()
        self.changed_by_functions = analysis.assigned_globally(script)
        self.draws_lost_at: int | None = None  # The line of a statement that was left out and may have drawn
        self.work = 0  # Expressions read for the statement in hand
        self.in_lambda = False  # Where no statement can be put before the expression
        self.piped: Code | None = None  # What a dot stands for within the verb in hand
        self.has_figure = False  # That later lines can be added to
        self.own_classes = _classes_in(script)

    @abstractmethod
    def expression(self, node: Node, use: Use = Use.EXACT) -> Code: ...

    @abstractmethod
    def function(self, node: Function) -> Code:
        """An anonymous one, which is called at once. `first` is the kind of its first argument."""

    @abstractmethod
    def function_named(self, name: str) -> Code: ...

    def trial(self, node: Node) -> Code:
        """A look at an expression that is translated elsewhere."""
        prelude, variables = list(self.prelude), dict(self.scope.variables)
        code = self.expression(node)
        loaded = {name: one for name, one in self.scope.variables.items() if one.binding[0] == id(self.data_sets)}
        self.prelude, self.scope.variables = prelude, loaded | variables
        return code

    def kind_of(self, node: Node) -> Kind:
        return self.trial(node).kind

    def base(self, function: str, *arguments: Code | str, kind: Kind = UNKNOWN) -> Code:
        texts = (argument if isinstance(argument, str) else argument.argument for argument in arguments)
        return call(f"{self.names.module('R')}.{function}", texts, kind)

    def variable(self, name: str) -> Variable | None:
        """What can be relied on of it here."""
        scope: Scope | None = self.scope
        may_change = False
        while scope and name not in scope.variables:
            if name in scope.own_names and (scope is self.scope or not scope.outer):
                if scope.outer and scope.outer.find(name):
                    raise Untranslatable(f"the function reads the outer {name} and then sets its own")
                return None
            may_change = may_change or scope.runs_later
            scope = scope.outer
        if scope is None:
            return Variable() if may_change and name in self.assigned_later else None
        found = scope.variables[name]
        if name in self.changed_by_functions or (may_change and (scope.outer or name in self.assigned_later)):
            return replace(found, kind=either(found.kind, UNKNOWN), is_fresh=False)
        return found

    def check_not_lost(self, name: str) -> None:
        if (found := self.scope.find(name)) and found.lost_at:
            raise Untranslatable(f"it needs {name}, which depends on line {found.lost_at}")

    def check_draws(self) -> None:
        if self.draws_lost_at and not self.scope.is_deferred:
            raise Untranslatable(f"its random numbers follow those that line {self.draws_lost_at} may have drawn")

    def lose(self, node: Node, line: int, kind: Kind = UNKNOWN) -> None:
        self.scope.lose(analysis.assigned(node), line, kind)

    def share(self, names: Iterable[str]) -> None:
        """Their objects may now be held elsewhere too."""
        for name in self.scope.variables.keys() & names:
            self.scope.variables[name] = replace(self.scope.variables[name], is_fresh=False)

    def load_packages(self, node: Node) -> None:
        for loading in (part for part in walk(node) if isinstance(part, Call) and part.function in LOADING):
            names = [analysis.root_of(a.value) for a in loading.arguments if a.name in (None, "package") and a.value]
            self.packages += [name for name in names if name and name not in self.packages]

    def data_set(self, name: str, package: str | None, is_surely_data: bool) -> Code | None:
        """The call that reads it."""
        loaded = [inner for outer in self.packages for inner in (*_ALSO_LOADED.get(outer, ()), outer)]
        if (found := self.data_sets.find(name, [package] if package else loaded, is_surely_data)) is None:
            return None
        kind = found.kind.with_other_rows() if found.kind.form else found.kind
        if found.file is None:
            return self.base("data", repr(name), kind=kind)
        beside = (
            repr(found.file) if self.is_notebook else f"{self.names.module('Path')}(__file__).with_name({found.file!r})"
        )
        read = call(self.names.rstep("read_rds"), [beside], kind)
        if kind.form == "frame" and not kind.is_plain:
            return call(f"{read.text}.pipe", [f"{self.names.module('dplyr')}.as_tibble"], kind)
        return read

    def as_column(self, value: Code, of: Code) -> Code:
        """pandas would pair a Series with the rows by label, and recycles only a single value."""
        if value.text.isdecimal():
            return replace(value, text=f"{value.text}.0")
        fits = value.kind.is_scalar and value.kind.complete
        fits = fits or (value.kind.form == "vector" and value.kind.rows is of.kind.rows is not None)
        return value if fits else self.base("as_column", value, of, kind=value.kind)

    @contextmanager
    def inside(self, scope: Scope, parameters: Iterable[str]) -> Iterator[None]:
        """A function's body. Its parameters hide any columns that are in reach."""
        scope.variables = {name: Variable() for name in parameters}
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def within_lambda(self) -> Iterator[None]:
        outer, self.in_lambda = self.in_lambda, True
        try:
            yield
        finally:
            self.in_lambda = outer

    @contextmanager
    def masked(self, frame: Code) -> Iterator[None]:
        self.masks.append(Mask(frame, self.scope))
        try:
            yield
        finally:
            self.masks.pop()

    def named(self, code: Code, wanted: str) -> Code:
        """The value under a name, so that it can be used twice and still be computed once."""
        if code.text.isidentifier():
            return code
        if self.in_lambda:
            raise Untranslatable("it needs a variable of its own, within a function of one line")
        name = self.names.reserved(wanted)
        self.prelude.append(f"{name} = {code.text}")
        return Code(name, code.kind)
