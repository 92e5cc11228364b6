"""Statements, blocks and function definitions as lines of Python."""

from dataclasses import replace
from enum import Enum, auto

from rstep.language.script_syntax import Assignment, Braces, For, Function, If, Jump, Statement, While
from rstep.language.syntax import Argument, Call, Chain, Index, Name, Node, Parentheses, names_in
from rstep.port import analysis, expressions, functions, indexing, operators, silent
from rstep.port import code as python
from rstep.port.calls import table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.drawing import drawn
from rstep.port.kinds import UNKNOWN, Kind, either, scalar
from rstep.port.matching import DOTS
from rstep.port.scope import Scope, Variables, merged
from rstep.port.table import TABLE

MOST_NESTED_LOOPS = 5
_NEW_FIGURES = {"plot", "hist", "boxplot", "qqnorm", "barplot"}


class Value(Enum):
    """What becomes of a statement's value."""

    PRINTED = auto()
    DROPPED = auto()
    RETURNED = auto()


def as_comments(text: str) -> list[str]:
    return [f"# {line}".rstrip() for line in text.splitlines()]


def comment_lines(comments: tuple[str, ...]) -> list[str]:
    """A line that starts with #! would name Rscript as the port's interpreter."""
    comments = tuple(f"# {comment}" if comment.startswith("#!") else comment for comment in comments)
    return [line for comment in comments for line in comment.splitlines()[:1] + as_comments(comment)[1:] or [""]]


def indented(lines: list[str]) -> list[str]:
    has_code = any(line and not line.lstrip().startswith("#") for line in lines)
    return [f"    {line}" if line else "" for line in lines] + ["    pass"] * (not has_code)


class Translator(Context):
    _jumps: list[Variables]  # The variables at each `break` and `next` of the loop in hand
    _loops = 0

    def expression(self, node: Node, use: Use = Use.EXACT) -> Code:
        return expressions.translated(self, node, use)

    def function_named(self, name: str) -> Code:
        return expressions.function_named(self, name)

    def lines_of(self, node: Node, value: Value) -> list[str]:
        outer, self.prelude = self.prelude, []
        try:
            lines = self._statement(analysis.desugared(node), value)
            return self.prelude + lines
        finally:
            self.prelude = outer

    def _block(self, braces: Braces, value: Value) -> list[str]:
        lines = []
        for statement in braces.statements:
            is_last = statement is braces.statements[-1]
            own = self._inner(statement, value if is_last else Value.DROPPED)
            lines += comment_lines(statement.comments) + with_remark(own, statement.remark)
        return lines + comment_lines(braces.comments)

    def _inner(self, statement: Statement, value: Value) -> list[str]:
        node = statement.node
        if silent.is_set_up(node):
            self.load_packages(node)
            return as_comments(statement.text)
        if not self.draws_only(node):
            return self.lines_of(node, value)
        if self.may_draw_numbers(node) or (analysis.assigned(node) and not isinstance(node, For | Assignment)):
            raise Untranslatable("a plot within it has other effects")
        self.lose(node, statement.first_line, Kind("drawing"))
        return self.drawing(node) or as_comments(statement.text)

    def draws_only(self, node: Node) -> bool:
        if any(functions.own_function(self, name) for name in analysis.called(node)[:1]):
            return False
        drawings = {name for name, variable in self.scope.variables.items() if variable.kind.form == "drawing"}
        return silent.is_about_drawings(node, drawings)

    def drawing(self, node: Node) -> list[str]:
        """Nothing, unless it is one of the simple plots."""
        outer, self.prelude = self.prelude, []
        try:
            lines = drawn(self, node)
            return self.prelude + lines
        except Untranslatable:
            self.has_figure &= not _NEW_FIGURES.intersection(analysis.called(node)[:1])
            return []
        finally:
            self.prelude = outer

    def may_draw_numbers(self, node: Node) -> bool:
        names = names_in(node) | set(analysis.called(node))
        for function in [own for name in names if (own := functions.own_function(self, name))]:
            names |= functions.reach(self, function)
        return any(name in silent.RANDOM or (name in TABLE and TABLE[name].draws) for name in names)

    def _statement(self, node: Node, value: Value) -> list[str]:
        match node:
            case Assignment() | Parentheses(Assignment()):
                return self._assignment_with_value(node, value)
            case Braces():
                return self._block(node, value)
            case If():
                return self._if(node, value)
            case For() | While():
                return self._loop(node)
            case Jump(word):
                if not self._loops:
                    raise Untranslatable(f"{word} is outside a loop")
                self._jumps.append(dict(self.scope.variables))
                return ["break" if word == "break" else "continue"]
            case Call("return", arguments) if self.scope.outer and len(arguments) < 2:
                returned = arguments[0].value if arguments else None
                lines = [] if returned is None else self._statement(analysis.desugared(returned), Value.RETURNED)
                return lines if lines and lines[-1].startswith("return") else [*lines, "return None"]
            case Call("print", (Argument(shown, None | "x"), *options)) if shown and not functions.own_function(
                self, "print"
            ):
                code = self.expression(shown)
                code = self.named(code, "value") if value is Value.RETURNED else code
                return [self._printed(code, tuple(options)), *[f"return {code.text}"] * (value is Value.RETURNED)]
            case Call("invisible" | "suppressWarnings" | "suppressMessages", (Argument(inner),)) if inner:
                is_hidden = node.function == "invisible" and value is Value.PRINTED
                return self._statement(analysis.desugared(inner), Value.DROPPED if is_hidden else value)
        code, visible = self.expression(node), functions.is_visible(self, node)
        if value is Value.RETURNED and analysis.called(node)[:1] not in (["cat"], ["stop"], ["message"]):
            return [f"return {code.text}"]
        if value is Value.PRINTED and visible is None:
            raise Untranslatable("whether R prints its value depends on the path that the function takes")
        if value is Value.PRINTED and visible:
            return [self._printed(code)]
        return [code.text] if analysis.called(node) else []

    def _printed(self, code: Code, options: tuple[Argument, ...] = ()) -> str:
        if code.kind.has_attributes:
            raise Untranslatable("R prints attributes with it, which rstep does not keep")
        if code.kind.are_weights and not options:
            return self.base("print_weights", code).text
        methods = functions.methods_of(self, "print")
        if methods and code.kind.form is None and not options:
            return f"{functions.dispatcher(self, methods, self.names.module('R') + '.print').text}({code.text})"
        if len(options) == 1 and options[0].name == "n" and options[0].value and not code.kind.is_plain:
            return self.base("print_tibble", code, f"n={self.expression(options[0].value).text}").text
        if (code.kind.result or code.kind.prints_itself) and not options and self.names.is_free("print"):
            return f"print({code.text})"
        node = Call("print", (Argument(Name("")), *options))
        return table_call(self, node, lambda match: Code(code.text) if match.argument.value == Name("") else None).text

    def _assignment_with_value(self, node: Assignment | Parentheses, value: Value) -> list[str]:
        assignment = analysis.bare(node)
        assert isinstance(assignment, Assignment)
        lines = self._assignment(assignment)
        if value is Value.DROPPED or (value is Value.PRINTED and node is assignment):
            return lines
        if not isinstance(assignment.target, Name):
            if value is Value.PRINTED:
                raise Untranslatable("it prints the value of a replacement")
            return lines if assignment.is_global else lines + self.lines_of(assignment.target, value)
        return lines + self.lines_of(assignment.target, value)

    def _assignment(self, node: Assignment) -> list[str]:
        name, source = analysis.root_of(node.target), analysis.desugared(analysis.bare(node.value))
        if name is None or self.masks:
            raise Untranslatable("it assigns to something that is not a variable")
        is_whole = not isinstance(node.target, Index | Call)
        if isinstance(source, Function) and is_whole and not node.is_global:
            self.scope.bind(name, Kind("function", function=source), node)
            lines = self._definition(name, source, runs_later=True)
            self.scope.bind(name, Kind("function", function=source), node)
            return lines
        if isinstance(source, Assignment) and isinstance(source.target, Name):
            return self._assignment(source) + self.lines_of(replace(node, value=source.target), Value.DROPPED)
        if isinstance(source, If | Braces) and not analysis.is_expression(source):
            return self._statement(analysis.with_last(source, lambda last: replace(node, value=last)), Value.DROPPED)
        if node.is_global and self.scope.outer and (self.scope.outer.outer or name in self.scope.own_names):
            raise Untranslatable("rstep follows <<- only from a top-level function to a global")
        code = self.expression(
            source, Use.EXACT if is_whole or not indexing.column_assigned(self, node.target) else Use.ANY_NAMES
        )
        target: Node = node.target
        if not is_whole:
            if code.kind.result == "Surv":
                raise Untranslatable("rstep keeps survival times in a variable of their own, and not in a column")
            self.expression(Name(name))  # It may be a data set that is not yet loaded.
            self.share(names_in(source) - {name} if code.kind.form in (None, "frame", "list") else ())
        if plainly := indexing.renamed(self, node):
            target, code = Name(name), plainly
        while isinstance(target, Index | Call):
            if column := indexing.column_assigned(self, target):
                return self._column_assignment(node, *column, code)
            target, code = indexing.replaced(self, target, code)
        if code.kind.form == "frame" and code.text.isidentifier():
            code = python.call(f"{code.text}.copy", [], code.kind)
        elif not code.is_fresh and not code.kind.is_atomic:  # It may be the very object of another variable.
            self.share(names_in(source))
        if not (node.is_global and self.scope.outer):
            self.scope.bind(name, code.kind, node, code.is_fresh)
        return [f"{self.names.of(name)} = {code.text}"]

    def _column_assignment(self, node: Assignment, name: str, column: str, code: Code) -> list[str]:
        variable, own = self.variable(name), self.names.of(name)
        assert variable is not None
        kind = indexing.with_column(variable.kind, column, None if code.text == "None" else code.kind)
        if code.text == "None" and not (variable.is_fresh and column in variable.kind.columns):
            self.scope.bind(name, kind, node, is_fresh=True)
            return [f"{own} = {own}.drop(columns={column!r}, errors='ignore')"]
        self.scope.change(name, kind, node)
        if code.text == "None":
            return [f"del {own}[{column!r}]"]
        copying = [] if variable.is_fresh else [f"{own} = {own}.copy()"]
        return [*copying, f"{own}[{column!r}] = {self.as_column(code, Code(own, variable.kind)).text}"]

    def _if(self, node: If, value: Value) -> list[str]:
        test, before = operators.condition(self, node.condition), dict(self.scope.variables)
        lines = [f"if {test.text}:", *indented(self._block(node.then, value))]
        after, self.scope.variables = self.scope.variables, before
        if node.otherwise:
            other = self._block(node.otherwise, value)
            is_chain = bool(other) and other[0].startswith("if ") and len(node.otherwise.statements) == 1
            lines += [f"el{other[0]}", *other[1:]] if is_chain else ["else:", *indented(other)]
        self.scope.variables = merged(after, self.scope.variables)
        return lines

    def _loop(self, node: For | While) -> list[str]:
        """The body is read again until what is known at its start also holds after it."""
        if self._loops == MOST_NESTED_LOOPS:
            raise Untranslatable(f"it has more than {MOST_NESTED_LOOPS} loops within each other")
        values = self._values(node.values) if isinstance(node, For) else None
        outer_jumps = getattr(self, "_jumps", [])
        self._loops += 1
        try:
            for attempt in range(4):
                start, self._jumps = dict(self.scope.variables), []
                if isinstance(node, For) and values:
                    self.scope.bind(node.variable, values.kind, node)
                    head = f"for {self.names.of(node.variable)} in {values.text}:"
                elif isinstance(node, While):
                    with self.within_lambda():  # Nothing may be computed ahead of the test.
                        head = f"while {operators.condition(self, node.condition).text}:"
                body = self._block(node.body, Value.DROPPED)
                for end in (self.scope.variables, *self._jumps):
                    self.scope.variables = merged(self.scope.variables, merged(start, end))
                if self.scope.variables == start:
                    break
                if attempt == 2:
                    self.scope.forget(analysis.assigned(node))
        finally:
            self._loops, self._jumps = self._loops - 1, outer_jumps
        return [head, *indented(body)]

    def _values(self, node: Node) -> Code:
        """What a loop runs over. The kind is that of each value."""
        counter, node = replace(scalar("number", True), is_count=True), analysis.bare(node)
        if isinstance(node, Chain) and node.operators == (":",):
            first, last = (self.expression(end) for end in node.operands)
            if first.kind.is_count and first.kind.constant is not None:
                if (
                    last.kind.is_count
                    and (last.kind.constant or -1) >= first.kind.constant
                    and self.names.is_free("range")
                ):
                    end = str(int(last.text) + 1) if last.text.isdecimal() else f"{last.within(python.SUM)} + 1"
                    return Code(f"range({first.text}, {end})", counter)
                return self.base(
                    "through",
                    first,
                    last,
                    kind=replace(counter, is_count=first.kind.constant > 0 and last.kind.is_count),
                )
        code = self.expression(node)
        is_plain = code.kind.is_atomic and code.kind.mode not in (None, "factor")
        kind = scalar(code.kind.mode, True) if is_plain and code.kind.complete else UNKNOWN
        return Code(code.literal, kind) if code.literal and is_plain else self.base("each", code, kind=kind)

    def function(self, node: Function) -> Code:
        functions.check_can_run(self, node)
        is_plain = all(parameter.value is None and parameter.name != "..." for parameter in node.parameters)
        is_silent = not {"print", "missing", *silent.DRAWING} & set(analysis.called(node))
        if is_plain and is_silent and analysis.is_expression(node.body):
            names = [str(parameter.name) for parameter in node.parameters]
            with self.inside(Scope(outer=self.scope, own_names=set(names)), names), self.within_lambda():
                for name in names[:1]:
                    self.scope.bind(name, UNKNOWN, node)
                try:
                    body = self.expression(node.body)
                    text = f"lambda {', '.join(map(self.names.of, names))}: {body.text}"
                    return Code(text, Kind("function"), python.LAMBDA)
                except Untranslatable:
                    pass  # It may need a variable of its own.
        if self.in_lambda or self.masks:
            raise Untranslatable("it has a function of several statements within an expression on the data")
        name = self.names.reserved("compute")
        lines = self._definition(name, node, runs_later=False)
        self.prelude += lines
        return Code(name, Kind("function"))

    def _definition(self, name: str, node: Function, runs_later: bool) -> list[str]:
        scope = Scope(outer=self.scope, own_names=analysis.own_names(node), runs_later=runs_later, function=node)
        own = [str(parameter.name) for parameter in node.parameters]
        scope.parameters = tuple(
            DOTS if name == "..." else Argument(Name(name), None if name == own[0] else name) for name in own
        )
        loops, self._loops = self._loops, 0
        try:
            with self.inside(scope, own):
                parameters, defaults = self._parameters(name, node)
                outer = sorted(map(self.names.of, analysis.assigned_globally(node)))
                body = [f"global {', '.join(outer)}"] * bool(outer) + defaults + self._block(node.body, Value.RETURNED)
        finally:
            self._loops = loops
        head = f"def {self.names.of(name) if runs_later else name}({', '.join(parameters)}):"
        return [head, *indented(body)]

    def _parameters(self, function: str, node: Function) -> tuple[list[str], list[str]]:
        """And the lines for those defaults that R works out within the function."""
        texts, lines, has_default, known = [], [], False, {}
        for parameter in node.parameters:
            if parameter.name == "...":
                texts.append(f"*{self.names.new('args')}")
                continue
            name = self.names.of(str(parameter.name))
            if parameter.value and (later := names_in(parameter.value) & analysis.assigned(node.body)):
                raise Untranslatable(f"the default of {parameter.name} reads {min(later)}, which the function changes")
            default = None if parameter.value is None else self.expression(parameter.value)
            is_constant = parameter.value is not None and analysis.is_constant(parameter.value)
            if parameter.name in analysis.tested_as_missing(node):
                has_default = True
            elif kind := self.parameters.assumed.get((function, str(parameter.name))):
                known[str(parameter.name)] = either(kind, default.kind if is_constant else UNKNOWN) if default else kind
            if default and not is_constant:
                lines += [f"if {name} is None:", f"    {name} = {default.text}"]
            has_default |= default is not None
            texts.append(f"{name}={default.text if default and is_constant else None}" if has_default else name)
        for name, kind in known.items():
            self.scope.bind(name, kind, node)
        has_dots = any(parameter.name == "..." for parameter in node.parameters)
        return texts + [f"**{self.names.new('kwargs')}"] * has_dots, lines


def with_remark(lines: list[str], remark: str) -> list[str]:
    """The comment goes on the same line, if the statement has only one."""
    if not remark:
        return lines
    if len(lines) == 1 and len(remark.splitlines()) == 1 and len(lines[0]) + len(remark) < 80:
        return [f"{lines[0]}  {remark}"]
    return [*comment_lines((remark,)), *lines]
