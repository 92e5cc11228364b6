"""What every rule of lowering works with."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from rstep.language.script_syntax import Braces, Function
from rstep.language.syntax import Call, Node
from rstep.port import python as py
from rstep.port.data_sets import DataSets
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use
from rstep.port.passes import sharing
from rstep.port.passes.assumptions import checked
from rstep.port.passes.effects import effects_of
from rstep.port.passes.folders import Folders
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.parameters import Parameters
from rstep.port.passes.outline import Outline
from rstep.port.passes.records import Effect, Package
from rstep.port.passes.resolve import Resolver
from rstep.port.passes.scope import Changes, Scope
from rstep.port.python.names import Names
from rstep.vectors.kinds import form_of

Known = dict[int, tuple[Node, py.Expr]]  # Nodes that have been lowered, by their id


GLOBALS = py.call(py.builtin("globals"))
_MAKING_TIMES = ("as.Date", "as.POSIXct", "difftime")


class Value(Enum):
    """What becomes of a statement's value."""

    PRINTED = auto()
    DROPPED = auto()
    RETURNED = auto()


@dataclass(frozen=True)
class Mask:
    """A frame whose columns are in reach as variables, as within `with`."""

    frame: py.Expr
    scope: Scope  # That in which it was opened


class Context(Resolver, ABC):
    """The state of lowering at the statement in hand, and the ways to lower any part of it."""

    def __init__(
        self, outline: Outline, packages: Mapping[str, Package], data: DataSets, given: Parameters, is_notebook: bool
    ) -> None:
        super().__init__(outline, packages)
        self.data_sets, self.parameters, self.is_notebook = data, given, is_notebook
        self.names = Names(outline.variables, outline.names - set(outline.packages))
        self.line, self.source = 0, ""  # Of the top-level statement in hand
        self.folders = Folders(data.folder.resolve())
        self.masks: list[Mask] = []
        self.prelude: list[py.Stmt] = []  # What must come before the statement in hand
        self.loading: dict[str, py.Stmt] = {}  # The data sets to read before the whole top-level statement
        self.reserved: list[str] = []  # The names that the top-level statement has taken
        self.pending_effects = 0  # The calls with effects in the statement so far
        self.draws_lost_at: int | None = None  # The line of a statement that was left out and may have drawn
        self.loops: list[tuple[int, list[Changes]]] = []  # Each open loop's mark, and the changes at its jumps
        self.relying: dict[str, set[int]] = {}  # The places of the functions that call each of R's functions
        self.in_lambda = False  # Where no statement can be put before the expression
        self.piped: py.Expr | None = None  # What a dot stands for within the verb in hand
        self.copied: set[str] = set()  # The variables that have been copied, so that their cells can be set
        self.notes: dict[str, None] = {}  # Comments for the top-level statement in hand
        self._holders: dict[int, tuple[Node, str]] = {}
        self.has_idle_levels = False  # Levels were set on what is no factor. R keeps them, and rstep does not.
        self.may_fail = False  # The document goes on after an error in the statement in hand.
        self.has_figure = False  # There is a figure that later lines can be added to.
        self.is_in_plot = False  # The value in hand is only drawn.
        self.open_files = 0  # The devices that the script has yet to close
        self.chunk, self.chunk_label = 0, ""  # The document's chunk that has the statement in hand
        self.divided_in: int | None = None  # The chunk that last divided the page
        self.has_last_plot = False  # The ggplot that R made last is one that the port has.

    @abstractmethod
    def expression(self, node: Node, use: Use = Use.EXACT) -> py.Expr:
        """Lower an expression. `use` says what does not matter of its value."""

    @abstractmethod
    def call(self, node: Call, use: Use = Use.EXACT, known: Known | None = None) -> py.Expr:
        """Lower a call, some of whose arguments may have been lowered already."""

    @abstractmethod
    def function(self, node: Function, first: Kind | None = None) -> py.Expr:
        """Lower a function without a name, which is called at once. `first` is the kind of its first argument."""

    @abstractmethod
    def function_named(self, name: str) -> py.Expr:
        """Lower the name of a function that is passed as a value."""

    @abstractmethod
    def ahead(self, node: Node) -> None:
        """Lower a statement, and put it before the one in hand."""

    def before(self, statements: list[py.Stmt]) -> None:
        """Put statements that a part of an expression stands for before the whole."""
        if self.in_lambda or self.masks:
            raise Untranslatable("it needs a statement of its own, within an expression that may run later or never")
        if self.pending_effects:
            raise Untranslatable("a part of it would have to be computed ahead of another that has effects")
        self.prelude += statements

    def new_variable(self, wanted: str, node: Node) -> str:
        """Return a variable that the script lacks, which is the same each time that this node is lowered."""
        if id(node) not in self._holders:
            self._holders[id(node)] = node, (name := self.names.new(wanted))
            self.names.of(name)
        return self._holders[id(node)][1]

    @abstractmethod
    def statement(self, node: Node, value: Value) -> list[py.Stmt]:
        """Lower a statement, and leave what must come before it in the prelude."""

    @abstractmethod
    def statements(self, node: Node, value: Value) -> list[py.Stmt]:
        """Lower a statement with its own prelude."""

    @abstractmethod
    def block(self, braces: Braces, value: Value) -> py.Block:
        """Lower the statements in braces. `value` says what becomes of the last one's value."""

    def share_cells(self, value: py.Expr) -> None:
        """Note that this value may be a view of the arrays of the variables in it."""
        self.scope.share_cells(map(self.names.in_r.get, sharing.variables_seen(value)))

    def name_of(self, name: str) -> py.Name:
        return py.Name(self.names.of(name))

    def reserve(self, wanted: str) -> str:
        self.reserved.append(name := self.names.reserved(wanted))
        return name

    def check_not_lost(self, name: str) -> None:
        """Refuse a variable that rests on a statement that was left out."""
        if (found := self.scope.find(name)) and found.lost_at:
            raise Untranslatable(f"it needs {name}, which depends on line {found.lost_at}")

    def check_draws(self) -> None:
        """Refuse to take random numbers if R's stream may be ahead of the port's."""
        if self.draws_lost_at and not self.scope.is_deferred:
            raise Untranslatable(f"its random numbers follow those that line {self.draws_lost_at} may have drawn")

    def lose_draws(self) -> None:
        """Note that R may take random numbers here, and the port does not."""
        for function in self.scope.functions():
            self.summary(function).skips_numbers = True
        if not self.scope.is_deferred:
            self.draws_lost_at = self.line

    def lose_layer(self, what: str, reason: object) -> None:
        """Say in the port and in the reports that a figure lacks a part, such as "geom_hex()"."""
        self.prelude.append(py.Loss(f"{what}, as {reason}"))

    def drop_looks(self, function: str, arguments: Iterable[str]) -> None:
        """Say in the port that these arguments, which change only how a figure looks, are dropped."""
        if listed := ", ".join(arguments):
            self.prelude.append(py.Quoted(f"Dropped from {function}, as only a matter of looks: {listed}"))

    @property
    def may_be_caught(self) -> bool:
        """Whether a handler may be given an error that arises here."""
        places = self.outline.uses.get("tryCatch", [])
        at = bisect_left(places, self.place)
        return self.may_fail or (bool(places) and (self.scope.outer is not None or places[at : at + 1] == [self.place]))

    @property
    def may_have_times(self) -> bool:
        """Whether a value of which little is known may be a date, a time or the difference of two."""
        return self.data_sets.has_times or any(name in self.outline.uses for name in _MAKING_TIMES)

    @property
    def may_move(self) -> bool:
        """Whether a later statement may call `setwd`."""
        return self.outline.is_used_after("setwd", self.place)

    def use_file(self, path: object, is_written: bool = False) -> None:
        """Refuse a file that may not be the one that R uses. A function's files are seen to when it is called."""
        if self.scope.is_deferred:
            for function in self.scope.functions():
                self.summary(function).files.append((path, is_written))
        elif path != "":  # That is the console.
            if is_written and self.folders.lacking and self.may_move and self.folders.holds(path):
                line = max(self.folders.lacking)
                raise Untranslatable(f"the folder of line {line} is not here, so this could overwrite another's file")
            if not is_written:
                self.folders.check_written(path)
            self.folders.use(path)

    def peek(self, reader: Callable[..., Any], file: str, **arguments: Any) -> Any:
        """Return what a file holds today, or None, as where its folder is not known."""
        full = None if self.scope.is_deferred and self.may_move else self.folders.full(file)
        return None if full is None else self.data_sets.peek(reader, file, full, **arguments)

    def checked(self, read: py.Expr, file: str, today: Any) -> py.Expr:
        """Return the read of what a file holds today, with all that the port may rest on and the check of that."""
        if form_of(today) != "frame":
            return read
        self.data_sets.has_checks = True
        return checked(
            read, file, today, self.outline.possible_columns, self.outline.numbered_rows, self.data_sets.trust
        )

    def check_can_run(self, function: Function) -> None:
        """Refuse a call that needs what was left out. Within a function, that is seen when the function is called."""
        if self.scope.is_deferred:
            self.scope.share(self.summary(function).names)
            return
        names, reached = self.reach(function)
        for name in sorted(names):
            self.check_not_lost(name)
        for path, is_written in (file for summary in reached for file in summary.files):
            self.use_file(path, is_written)
        if any(summary.skips_numbers for summary in reached):
            self.lose_draws()
        if Effect.RANDOM in effects_of(self, function):
            self.check_draws()
        self.scope.share(names)

    def data_set(self, name: str, package: str | None, is_surely_data: bool) -> py.Expr | None:
        """Return the call that reads a data set, or None if there is no such data."""
        if (found := self.data_sets.find(name, [package] if package else self.path.loaded, is_surely_data)) is None:
            return None
        kind = replace(found.kind, rows=found.kind.rows and replace(found.kind.rows))
        if found.file is None:
            return base("data", name, kind=kind)
        beside = py.method(py.call(py.Imported("pathlib", "Path"), py.Name("__file__")), "with_name", found.file)
        read = py.call(py.Imported("rstep", "read_rds"), found.file if self.is_notebook else beside, kind=kind)
        is_tibble = kind.form == "frame" and not kind.is_plain
        return py.method(read, "pipe", py.Imported("dplyr", "as_tibble"), kind=kind) if is_tibble else read

    @contextmanager
    def within_lambda(self, is_within: bool = True) -> Iterator[None]:
        """Within this block, no statement may be put before the expression."""
        outer, self.in_lambda = self.in_lambda, is_within
        try:
            yield
        finally:
            self.in_lambda = outer

    @contextmanager
    def masked(self, frame: py.Expr) -> Iterator[None]:
        """Within this block, the frame's columns are in reach as variables."""
        self.masks.append(Mask(frame, self.scope))
        try:
            yield
        finally:
            self.masks.pop()

    def outside_masks(self, node: Node) -> py.Expr:
        """Lower an expression in which no name is a column."""
        masks, self.masks = self.masks, []
        try:
            return self.expression(node)
        finally:
            self.masks = masks

    @contextmanager
    def piping(self, value: py.Expr | None) -> Iterator[None]:
        """Within this block, a dot stands for this value."""
        outer, self.piped = self.piped, value
        try:
            yield
        finally:
            self.piped = outer

    @contextmanager
    def own_prelude(self) -> Iterator[list[py.Stmt]]:
        """Within this block, what must come before a statement is gathered in a list of its own."""
        outer = self.prelude, self.pending_effects
        self.prelude, self.pending_effects = [], 0
        try:
            yield self.prelude
        finally:
            self.prelude, self.pending_effects = outer

    def named(self, value: py.Expr, wanted: str) -> py.Expr:
        """Return the value under a name, so that it can be used twice and still be computed once."""
        if isinstance(value, py.Name):
            return value
        if self.in_lambda:
            raise Untranslatable("it needs a variable of its own, within a function of one line")
        if 0 < value.effects < self.pending_effects:
            raise Untranslatable("a part of it would have to be computed ahead of another that has effects")
        self.pending_effects = max(self.pending_effects - value.effects, 0)
        name = py.Name(self.reserve(wanted), kind=value.kind)
        self.prelude.append(py.Assign(name, value))
        return name
