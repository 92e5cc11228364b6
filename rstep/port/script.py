"""A whole script, a statement at a time. What cannot be translated is left out, with all that rests on it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rstep.errors import RStepError
from rstep.language.script_syntax import Assignment, Braces, Function, Statement
from rstep.language.syntax import Call, Node, names_in
from rstep.port import analysis, expressions, functions, session, silent, verbs
from rstep.port.code import Untranslatable
from rstep.port.data_sets import DataSet, DataSets
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.parameters import Parameters
from rstep.port.statements import Translator, Value, as_comments, comment_lines, indented, with_remark
from rstep.port.table import TABLE
from rstep.port.vectors import HARMLESS_OPTIONS

MOST_STATEMENTS = 5000
Status = Literal["translated", "set-up", "drawing", "left out"]
# After one of these is left out, any variable may be other than the port has it.
_SET_ANYTHING = {"source", "load", "assign", "eval", "evalq", "list2env", "sys.source", "fix"}
# And after one of these, any later result
_CHANGE_EVERYTHING = {"options", "Sys.setlocale", "RNGkind", "RNGversion", "sink", "quit", "q"}


@dataclass(frozen=True)
class Ported:
    statement: Statement
    status: Status
    lines: list[str]
    reason: str = ""


@dataclass
class Port:
    statements: list[Ported]
    imports: list[str]
    closing: list[str]
    data_sets: list[DataSet] = field(default_factory=list)
    absent_files: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # Python's for each of the script's variables


def translate(script: Braces, folder: Path, is_notebook: bool = False) -> Port:
    """`folder` is where the script's relative paths start."""
    if len(script.statements) > MOST_STATEMENTS:
        raise RStepError(f"the script has more than {MOST_STATEMENTS:,} statements: split it")
    data_sets, parameters = DataSets(folder), Parameters()
    ported = (translator := _ScriptTranslator(script, data_sets, is_notebook, parameters)).all_ported()
    if (parameters := parameters.for_second_reading()).assumed:
        second = _ScriptTranslator(script, data_sets, is_notebook, parameters)
        plainer = second.all_ported()
        if all(
            new.status == "translated" for old, new in zip(ported, plainer, strict=True) if old.status == "translated"
        ):
            translator, ported = second, plainer
    closing = comment_lines(script.comments)
    if not is_notebook and any(one.status == "translated" and translator.is_plot(one) for one in ported):
        closing += ["", f"{translator.names.module('plt')}.show()"]
    used = "\n".join(line for one in ported if one.status == "translated" for line in one.lines)
    found = {
        data.file: data
        for data in translator.data_sets.found.values()
        if data and data.file and repr(data.file) in used
    }
    names = translator.names
    return Port(ported, names.imports(), closing, list(found.values()), list(data_sets.absent), names.in_python)


class _ScriptTranslator(Translator):
    _all_lost_at: int | None = None

    def is_plot(self, ported: Ported) -> bool:
        return any(".figure()" in line or line.lstrip().startswith(("plot(", "rstep.plot(")) for line in ported.lines)

    def all_ported(self) -> list[Ported]:
        statements, later, found = self.script.statements, [set[str]()], []
        for statement in reversed(statements):
            later.append(later[-1] | analysis.assigned(statement.node))
        for place, statement in enumerate(statements):
            self.assigned_later, self.rest_of_script = later.pop(), Braces(statements[place + 1 :])
            found.append(self._ported(statement))
        return found

    def _ported(self, statement: Statement) -> Ported:
        before, self.loading, self.line = dict(self.scope.variables), [], statement.first_line
        self.work = 0
        try:
            status, lines = self._translated(statement)
            reason = ""
        except (Untranslatable, RecursionError) as error:
            self.scope, self.masks, self.loading = self.scope.top, [], []
            self.scope.variables, reason = (
                before,
                str(error) if isinstance(error, Untranslatable) else "it is too deeply nested",
            )
            self._lose_effects(statement.node)
            status, lines = "left out", as_comments(f"NOT TRANSLATED: {reason}\n{statement.text}")
        lines = with_remark([*dict.fromkeys(self.loading), *lines], statement.remark)
        above = (
            statement.comments
            if status == "translated"
            else [c for c in statement.comments if not c or c not in statement.text]
        )
        return Ported(statement, status, comment_lines(tuple(above)) + lines, reason)

    def _translated(self, statement: Statement) -> tuple[Status, list[str]]:
        node, comment = statement.node, as_comments(statement.text)
        is_harmless = (
            isinstance(node, Call)
            and node.function == "options"
            and all(a.name in HARMLESS_OPTIONS for a in node.arguments)
        )
        is_harmless = is_harmless or session.names_only_a_file(self, node)
        if (silent.is_set_up(node) and not self._calls_own(node)) or is_harmless:
            self.load_packages(node)
            session.removed(self, node)
            return "set-up", comment
        if self.draws_only(node) or silent.is_only_drawn(node, self.rest_of_script):
            lines = [] if self._all_lost_at or self.may_draw_numbers(node) else self.drawing(node)
            if not lines:
                self.lose(node, self.line, Kind("drawing") if isinstance(node, Assignment) else UNKNOWN)
                self.draws_lost_at = self.line if self.may_draw_numbers(node) else self.draws_lost_at
            return ("translated", lines) if lines else ("drawing", comment)
        if self._all_lost_at:
            raise Untranslatable(f"line {self._all_lost_at} may have changed how R computes or prints")
        if isinstance(node, Call) and node.function in session.RULES and not self._calls_own(node):
            lines = session.RULES[node.function](self, node)
            return "translated", comment * (node.function in ("attach", "detach")) + lines
        lines = self.lines_of(node, Value.PRINTED)
        if statement.may_fail and lines:
            message = self.base("message", "'Error: '", "str(error)").text
            lines = ["try:", *indented(lines), f"except {self.names.rstep('RStepError')} as error:", f"    {message}"]
        if isinstance(node, Call) and node.function == "set.seed":
            self.draws_lost_at = None
        return "translated", lines

    def _calls_own(self, node: Node) -> bool:
        return isinstance(node, Call) and functions.own_function(self, node.function) is not None

    def _lose_effects(self, node: Node) -> None:
        if isinstance(node, Assignment) and isinstance(node.value, Function):
            self.lose(node, self.line, Kind("function", function=node.value))
            return
        names = set(analysis.called(node))
        own = [function for name in names | names_in(node) if (function := functions.own_function(self, name))]
        reached = set().union(*(functions.reach(self, function) for function in own))
        names |= {name for function in own for name in analysis.called(function)} | {
            name for name in reached if name in _SET_ANYTHING
        }
        self.lose(node, self.line)
        self.load_packages(node)
        if own or analysis.assigned_globally(node):
            self.scope.lose(self.changed_by_functions, self.line)
        if names & _SET_ANYTHING:
            self.scope.lose(list(self.scope.variables), self.line)
        if "attach" in names:
            self.scope.lose(
                [name for name, variable in self.scope.variables.items() if variable.attached_from], self.line
            )
        if names & _CHANGE_EVERYTHING:
            self._all_lost_at = self.line
        known = {*TABLE, *expressions.RULES, *verbs.NAMES, *session.RULES, *silent.DRAWING, *silent.NEVER_RANDOM}
        is_unknown = any(name not in known and not functions.own_function(self, name) for name in names)
        if is_unknown or self.may_draw_numbers(node) or "set.seed" in names:
            self.draws_lost_at = self.line
