"""The top-level statements. One that cannot be translated is left out, with all that rests on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rstep.language.script_syntax import Assignment, Function, Statement
from rstep.language.syntax import Call, Constant, Name, Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable, WouldStop
from rstep.port.kinds import Kind
from rstep.port.passes import roles
from rstep.port.passes.effects import MAY_TAKE_NUMBERS, effects_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import drawing, lost_columns
from rstep.port.passes.lower.context import Value
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.statements import Lowering, with_remark
from rstep.port.passes.outline import packages_loaded
from rstep.port.passes.records import Effect
from rstep.port.passes.resolve import redefines_syntax
from rstep.port.passes.scope import Variable
from rstep.port.python.program import Status


@dataclass(frozen=True)
class Lowered:
    status: Status
    block: list[py.Stmt]
    reason: str = ""
    would_stop: bool = False  # It is left out, and a port that had it would stop there.


def _has_code(block: list[py.Stmt]) -> bool:
    return not all(isinstance(statement, py.Quoted | py.Comment) for statement in block)


class ScriptLowering(Lowering):
    _all_lost_at: int | None = None

    @cached_property
    def _to_lose(self) -> dict[Effect, set[str]]:
        """For each effect that loses variables, those that have been set since it last did. That keeps it linear."""
        return {Effect.ASSIGNS: set(self.outline.changed_by_functions), Effect.SETS_ANY: set()}

    def top_level(self, place: int, statement: Statement, line: int, value: Value) -> Lowered:
        """Lower a top-level statement, or leave it out.

        `line` is that of the script itself, which for a statement of a sourced file is the call's.
        """
        self._begin(place, statement, line)
        mark, divided_in = self.scope.mark(), self.divided_in
        reason, would_stop = "", False
        try:
            with lost_columns.others_in_reach(self, statement.node):
                status, block = self._lowered(statement, value)
        except (Untranslatable, RecursionError) as error:
            reason = str(error) if isinstance(error, Untranslatable) else "it is too deeply nested"
            would_stop = isinstance(error, WouldStop)
            status, block = "left out", [py.Quoted(f"NOT TRANSLATED: {reason}\n{statement.text}")]
            self.scope.undo(mark)
            self._unload()
            self._lose_effects(statement.node)
        is_divided_earlier = divided_in == self.divided_in and divided_in not in (None, self.chunk)
        if is_divided_earlier and self._draws(status, statement.node):  # knitr gives each chunk a page of one panel.
            self.divided_in = None
            block = [py.Evaluate(py.call(py.Imported("graphics", "par"), mfrow=[1, 1])), *block]
        for names in self._to_lose.values():
            names.update(
                self.loading, (n for n, v in self.scope.changes_since(mark).items() if v != Variable(lost_at=self.line))
            )
        above = [c for c in statement.comments if status == "translated" or not c or c not in statement.text]
        block = with_remark([*self.loading.values(), *block], statement.remark)
        notes = map(py.Quoted, self.notes if status == "translated" else ())
        return Lowered(status, [*map(py.Comment, above), *notes, *block], reason, would_stop)

    def _begin(self, place: int, statement: Statement, line: int) -> None:
        self.place, self.line, self.source = place, line, statement.text
        self.chunk, self.chunk_label, self.may_fail = statement.chunk, statement.chunk_label, statement.may_fail
        self.loading, self.reserved, self.notes = {}, [], {}

    def _draws(self, status: Status, node: Node) -> bool:
        is_definition = isinstance(node, Assignment) and isinstance(node.value, Function)
        return status == "translated" and not is_definition and Effect.PLOTS in effects_of(self, node)

    def _unload(self) -> None:
        for name in self.loading:
            self.scope.variables.pop(name, None)
        self.names.release(self.reserved)
        self.loading = {}

    def _lowered(self, statement: Statement, value: Value) -> tuple[Status, list[py.Stmt]]:
        node, quoted = statement.node, py.Quoted(statement.text)
        record = self.record_of(node) if isinstance(node, Call) else None
        if roles.is_set_up(self, node):
            self.set_up(node)
            return "set-up", [quoted]
        if Effect.MOVES in effects_of(self, node) and not (record and record.nests):
            self.folders.working = None  # A loop, a branch or a function may move.
        gives_value = record and record.is_plot and record.is_visible
        if (self.is_plot(node) and not gives_value) or roles.is_only_drawn(self, node):
            try:
                self._check_session()
                block = drawing.drawn(self, node)
                return ("translated", block) if _has_code(block) else ("drawing", [*block, quoted])
            except Untranslatable as reason:
                self._unload()
                block = drawing.undrawn(self, statement, reason)
            if not (_has_code(block) and self._all_lost_at):
                return "translated" if _has_code(block) else "drawing", block
        self._check_session()
        if name := redefines_syntax(node):
            raise Untranslatable(f"it gives {name} a meaning of its own")
        if isinstance(node, Call) and record and record.statement and not record.is_plot:
            with self.own_prelude() as prelude:
                block = record.statement(Invocation(self, node, record))
            return "translated", prelude + block
        block = self.statements(node, value)
        if statement.may_fail and block:
            message = base("message", "Error: ", py.call(py.builtin("str"), py.Name(error := self.names.new("error"))))
            block = [
                py.Try(tuple(block), (py.Except(py.Imported("rstep", "RStepError"), error, (py.Evaluate(message),)),))
            ]
        if isinstance(node, Call) and node.function == "set.seed":
            self.draws_lost_at = None
        return "translated", block

    def _check_session(self) -> None:
        if self._all_lost_at:
            raise Untranslatable(f"line {self._all_lost_at} may have changed how R computes or prints")

    def _constants_in(self, node: Node) -> Iterator[object]:
        """Yield the constants that a statement spells out or takes from variables. Any of them may be a path."""
        for part in analysis.outside_functions(node):
            if isinstance(part, Constant):
                yield part.value
            elif isinstance(part, Name) and part.name in self.scope.variables:
                yield self.scope.variables[part.name].kind.constant

    def _lose_effects(self, node: Node) -> None:
        """Note all that a statement which is left out may have changed in R."""
        scope, line, names = self.scope, self.line, analysis.assigned(node)
        for name in names:
            self.note_new_meaning(name)
        if redefines_syntax(node):
            self._all_lost_at = line
        if isinstance(node, Assignment) and isinstance(node.value, Function):
            scope.lose(names, line, Kind("function", function=node.value))
            return
        effects = effects_of(self, node)
        if Effect.PLOTS in effects or (Effect.UNKNOWN in effects and not isinstance(node, Assignment)):
            self.has_figure = False
        self.has_last_plot = self.has_last_plot and not effects & (Effect.PLOTS | Effect.UNKNOWN)
        if Effect.WRITES in effects:
            self.folders.miss_writes(self._constants_in(node), line)
        if effects & (Effect.PRINTS | Effect.UNKNOWN) or not isinstance(node, Assignment):
            self.folders.miss_writes(self.folders.sinks, line)
        remains = lost_columns.without_new_column(self, node)
        scope.lose(names, line)
        if remains:
            scope.put(*remains)
        self.path.load(packages_loaded(node))
        if Effect.ASSIGNS in effects:
            scope.lose(self._to_lose[Effect.ASSIGNS] & self.outline.changed_by_functions, line)
            self._to_lose[Effect.ASSIGNS].clear()
        if Effect.SETS_ANY in effects:
            scope.lose([name for name in self._to_lose[Effect.SETS_ANY] if name in scope.variables], line)
            self._to_lose[Effect.SETS_ANY].clear()
        if Effect.ATTACHES in effects:
            scope.lose([name for name, variable in scope.variables.items() if variable.attached_from], line)
        if Effect.MOVES in effects:
            self.folders.lose(line)
        if Effect.SESSION in effects:
            self._all_lost_at = line
        if effects & MAY_TAKE_NUMBERS:
            self.draws_lost_at = line
