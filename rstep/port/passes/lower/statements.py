"""Statements, blocks and function definitions."""

from dataclasses import replace
from functools import partial

from rstep.language.script_syntax import Assignment, Braces, For, Function, If, Jump, Statement, While
from rstep.language.syntax import Argument, Call, Name, Node, Parentheses, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use
from rstep.port.passes import roles
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower import (
    assignments,
    catching,
    definitions,
    drawing,
    expressions,
    loops,
    operators,
    output,
    unpacking,
)
from rstep.port.passes.lower.context import Context, Known, Value
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.outline import packages_loaded
from rstep.port.passes.records import Effect
from rstep.port.passes.scope import Changes


def with_remark(statements: list[py.Stmt], remark: str) -> list[py.Stmt]:
    if remark and len(statements) == 1:
        return [replace(statements[0], remark=remark)]
    return [py.Comment(remark), *statements] if remark else statements


class Lowering(Context):
    def expression(self, node: Node, use: Use = Use.EXACT) -> py.Expr:
        return expressions.lowered(self, node, use | Use.OFTEN if len(self.loops) > 1 else use)

    def call(self, node: Call, use: Use = Use.EXACT, known: Known | None = None) -> py.Expr:
        return expressions.called(self, node, use, known or {})

    def function_named(self, name: str) -> py.Expr:
        return expressions.function_named(self, name)

    def statements(self, node: Node, value: Value) -> list[py.Stmt]:
        with self.own_prelude() as prelude:
            own = self.statement(node, value)
        return prelude + own

    def ahead(self, node: Node) -> None:
        self.before(self.statements(node, Value.DROPPED))

    def set_up(self, node: Node) -> None:
        """Follow a statement that only sets up R's session."""
        self.path.load(packages_loaded(node))
        for part in analysis.outside_functions(node):
            if not (isinstance(part, Call) and (record := self.record_of(part)) and record.statement):
                continue
            if record.nests or (part is node and record.is_set_up is True):
                record.statement(Invocation(self, part, record))

    def is_plot(self, node: Node) -> bool:
        """Return whether a statement is lowered as a drawing.

        A loop or a block that has lasting effects among its plots is lowered as any other.
        """
        is_mixed = isinstance(node, For | Braces) and effects_of(self, node) & output.LASTING & ~Effect.PRINTS
        return roles.is_drawing(self, node) and not is_mixed and not self._is_ported_ggplot(node)

    def _is_ported_ggplot(self, node: Node) -> bool:
        """Return whether a trial shows that this ggplot can be translated. It is then a value like any other."""
        records = (self.record_of(part) for part in walk(node) if isinstance(part, Call))
        if not (any(record and record.in_grammar for record in records) or roles.drawings_in(self, node)):
            return False
        mark, reserved = self.scope.mark(), len(self.reserved)
        before = self.draws_lost_at, self.has_last_plot, self.has_figure, self.open_files, self.divided_in
        try:
            return not all(isinstance(one, py.Quoted) for one in self.statements(node, Value.PRINTED))
        except Untranslatable:
            return False
        finally:
            self.scope.undo(mark)
            self.names.release(self.reserved[reserved:])
            del self.reserved[reserved:]
            self.draws_lost_at, self.has_last_plot, self.has_figure, self.open_files, self.divided_in = before

    def block(self, braces: Braces, value: Value) -> py.Block:
        block: list[py.Stmt] = []
        for statement in braces.statements:
            own = self._inner(statement, value if statement is braces.statements[-1] else Value.DROPPED)
            block += [*map(py.Comment, statement.comments), *with_remark(own, statement.remark)]
        return (*block, *map(py.Comment, braces.comments))

    def _inner(self, statement: Statement, value: Value) -> list[py.Stmt]:
        node = statement.node
        if roles.is_set_up(self, node):
            self.set_up(node)
            return [py.Quoted(statement.text)]
        if self.is_plot(node):
            return drawing.drawn_if_possible(self, statement)
        return self.statements(node, value)

    def statement(self, node: Node, value: Value) -> list[py.Stmt]:
        match node:
            case analysis.Guarded() if (
                node.final and value is Value.PRINTED and output.is_visible(self, node) is not False
            ):
                block, holder = catching.holding_value(self, node)  # R prints the value after the last block has run.
                if output.is_visible(self, node) is None:
                    raise Untranslatable("whether R prints its value depends on the path that it takes")
                return self.statement(block, Value.DROPPED) + self.statement(holder, value)
            case analysis.Guarded():
                lower = (partial(self.block, value=one) for one in (value, Value.DROPPED))
                return [catching.statement(self, node, *lower)]
            case Assignment(Call("attr")) if value is not Value.RETURNED and (record := self.in_packages("attr<-")):
                assert record.statement
                return record.statement(self, node)
            case Assignment():
                return assignments.assignment(self, node, Value.DROPPED if value is Value.PRINTED else value)
            case Parentheses(Assignment() as assignment):
                return assignments.assignment(self, assignment, value)
            case Braces():
                return list(self.block(node, value))
            case If():
                return [self._if(node, value)]
            case For() if steps := unpacking.unpacked(self, node):
                return [line for step in steps for line in self.statements(step, Value.DROPPED)]
            case For() | While():
                return loops.loop_of(self, node)
            case Jump(word):
                if not self.loops:
                    raise Untranslatable(f"{word} is outside a loop")
                mark, jumps = self.loops[-1]
                jumps.append(self.scope.changes_since(mark))
                return [py.Jump("break" if word == "break" else "continue")]
            case Call("return", arguments) if self.scope.outer and len(arguments) < 2:
                returned, own = arguments[0].value if arguments else None, list[py.Stmt]()
                if returned and self.is_plot(returned):
                    own = drawing.drawn_if_possible(self, Statement(returned, "The function returns a plot.", 0, 0))
                elif returned:
                    own = self.statement(returned, Value.RETURNED)
                return own if own and isinstance(own[-1], py.Return) else [*own, py.Return(py.NONE)]
            case Call("force", (Argument(Name()),)) if value is Value.DROPPED and self.record_of(node):
                return []  # Python has evaluated the argument already.
            case Call("plot", (Argument(shown),)) if shown and roles.is_of_grammar(self, shown):
                return self._ending(self.expression(shown), value, ())
            case Call("print", (Argument(shown, None | "x"), *options)) if shown and not self.own_function("print"):
                return self._ending(self.expression(shown), value, tuple(options))
            case Call("invisible" | "suppressWarnings" | "suppressMessages", (Argument(inner),)) if inner:
                is_hidden = node.function == "invisible" and value is Value.PRINTED
                return self.statement(inner, Value.DROPPED if is_hidden else value)
            case Call() if (
                (record := self.record_of(node)) and record.statement and record.nests and value is not Value.RETURNED
            ):
                return record.statement(Invocation(self, node, record))
        result = self.expression(node)
        if getattr(node, "function", "") == "summary" and result == py.NONE:  # pls's has printed itself.
            if value is Value.RETURNED:
                raise Untranslatable("R prints this summary and returns nothing: end the function with invisible()")
            return []
        if value is Value.RETURNED and getattr(node, "function", "") not in ("cat", "stop", "message"):
            return [py.Return(result)]
        if value is Value.PRINTED and result.kind.form != "drawing":
            if (visible := output.is_visible(self, node)) is None:
                raise Untranslatable("whether R prints its value depends on the path that the function takes")
            if visible:
                return [py.Evaluate(output.printed(self, result))]
        return [py.Evaluate(result)] if result.effects or analysis.has_call(node) else []

    def _ending(self, shown: py.Expr, value: Value, options: tuple[Argument, ...]) -> list[py.Stmt]:
        """Print a value, and return it too if it is the function's."""
        if value is not Value.RETURNED:
            return [py.Evaluate(output.printed(self, shown, options))]
        shown = self.named(shown, "value")
        return [py.Evaluate(output.printed(self, shown, options)), py.Return(shown)]

    def _if(self, node: If, value: Value) -> py.Stmt:
        test, mark = operators.condition(self, node.condition), self.scope.mark()
        blocks, paths = list[py.Block](), list[Changes]()
        for body in (node.then, node.otherwise):
            blocks.append(self.block(body, value) if body else ())
            changes = self.scope.undo(mark)
            if not analysis.leaves(body):
                paths.append(changes)
        self.scope.merge(paths)
        self.scope.settle(mark)
        return py.If(test, *blocks)

    def function(self, node: Function, first: Kind | None = None) -> py.Expr:
        return definitions.function(self, node, first)
