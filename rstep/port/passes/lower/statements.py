"""Statements, blocks and function definitions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial, reduce

from rstep.language.script_syntax import Assignment, Braces, For, Function, If, Jump, Statement, While
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, Parentheses, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use, either
from rstep.port.passes import roles, sharing
from rstep.port.passes.effects import effects_of
from rstep.port.passes.idioms.applying import as_lambda
from rstep.port.passes.idioms.pairing import as_array
from rstep.port.passes.idioms.rules import base, changed_in_cells, changed_in_place
from rstep.port.passes.lower import catching, expressions, operators, output, replacement
from rstep.port.passes.lower.context import Context, Known
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.parameters import detached
from rstep.port.passes.outline import packages_loaded
from rstep.port.passes.picking import element_of
from rstep.port.passes.records import Effect
from rstep.port.passes.scope import Changes, Scope, Variable
from rstep.port.passes.usage import blank_of
from rstep.port.refusal import Untranslatable

MOST_NESTED_LOOPS = 5
_GLOBALS = py.call(py.builtin("globals"))


class Value(Enum):
    """What becomes of a statement's value."""

    PRINTED = auto()
    DROPPED = auto()
    RETURNED = auto()


def with_remark(statements: list[py.Stmt], remark: str) -> list[py.Stmt]:
    if remark and len(statements) == 1:
        return [replace(statements[0], remark=remark)]
    return [py.Comment(remark), *statements] if remark else statements


def _can_copy(kind: Kind) -> bool:
    return kind.form == "frame" or kind.held in ("ndarray", "matrix", "labelled")


def _returned(body: py.Block) -> Kind | None:
    """Return the kind of a function's value, if every path gives one."""
    kinds = [part.value.kind for part in _statements_in(body) if isinstance(part, py.Return)]
    kind = reduce(either, kinds) if kinds and _always_returns(body) else UNKNOWN
    return None if kind.form in (None, "function", "drawing") else kind


def _statements_in(block: Iterable[py.Stmt]) -> Iterator[py.Stmt]:
    for statement in block:
        yield statement
        if not isinstance(statement, py.Def):
            yield from _statements_in(part for part in statement.parts() if isinstance(part, py.Stmt))


def _always_returns(block: py.Block) -> bool:
    match [statement for statement in block if not isinstance(statement, py.Comment)][-1:]:
        case [py.If(_, then, otherwise)]:
            return _always_returns(then) and _always_returns(otherwise)
        case [py.Return() | py.Evaluate(py.Call(py.Imported("R", "stop")))]:
            return True
    return False


class Lowering(Context):
    def expression(self, node: Node, use: Use = Use.EXACT) -> py.Expr:
        return expressions.lowered(self, node, use)

    def call(self, node: Call, use: Use = Use.EXACT, known: Known | None = None) -> py.Expr:
        return expressions.called(self, node, use, known or {})

    def function_named(self, name: str) -> py.Expr:
        return expressions.function_named(self, name)

    def statements(self, node: Node, value: Value) -> list[py.Stmt]:
        with self.own_prelude() as prelude:
            own = self._statement(node, value)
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
        """A loop or a block that has lasting effects among its plots is lowered as any other."""
        is_mixed = isinstance(node, For | Braces) and effects_of(self, node) & output.LASTING & ~Effect.PRINTS
        return roles.is_drawing(self, node) and not is_mixed

    def _block(self, braces: Braces, value: Value) -> py.Block:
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
            return output.drawn(self, node) or [*output.beside_the_plot(self, node), py.Quoted(statement.text)]
        return self.statements(node, value)

    def _statement(self, node: Node, value: Value) -> list[py.Stmt]:
        match node:
            case analysis.Guarded() if (
                node.final and value is Value.PRINTED and output.is_visible(self, node) is not False
            ):
                block, holder = catching.holding_value(self, node)  # R prints the value after the last block has run.
                if output.is_visible(self, node) is None:
                    raise Untranslatable("whether R prints its value depends on the path that it takes")
                return self._statement(block, Value.DROPPED) + self._statement(holder, value)
            case analysis.Guarded():
                lower = (partial(self._block, value=one) for one in (value, Value.DROPPED))
                return [catching.statement(self, node, *lower)]
            case Assignment(Call("attr")) if value is not Value.RETURNED and (record := self.in_packages("attr<-")):
                assert record.statement
                return record.statement(self, node)
            case Assignment():
                return self._assignment(node, Value.DROPPED if value is Value.PRINTED else value)
            case Parentheses(Assignment() as assignment):
                return self._assignment(assignment, value)
            case Braces():
                return list(self._block(node, value))
            case If():
                return [self._if(node, value)]
            case For() | While():
                return self._loop(node)
            case Jump(word):
                if not self.loops:
                    raise Untranslatable(f"{word} is outside a loop")
                mark, jumps = self.loops[-1]
                jumps.append(self.scope.changes_since(mark))
                return [py.Jump("break" if word == "break" else "continue")]
            case Call("return", arguments) if self.scope.outer and len(arguments) < 2:
                returned = arguments[0].value if arguments else None
                is_empty = returned is None or roles.is_drawing(self, returned)
                own = output.beside_the_plot(self, returned) if returned and is_empty else []
                own = self._statement(returned, Value.RETURNED) if returned and not is_empty else own
                return own if own and isinstance(own[-1], py.Return) else [*own, py.Return(py.NONE)]
            case Call("force", (Argument(Name()),)) if value is Value.DROPPED and self.record_of(node):
                return []  # Python has evaluated the argument already.
            case Call("print", (Argument(shown, None | "x"), *options)) if shown and not self.own_function("print"):
                return self._ending(self.expression(shown), value, tuple(options))
            case Call("invisible" | "suppressWarnings" | "suppressMessages", (Argument(inner),)) if inner:
                is_hidden = node.function == "invisible" and value is Value.PRINTED
                return self._statement(inner, Value.DROPPED if is_hidden else value)
            case Call() if (
                (record := self.record_of(node)) and record.statement and record.nests and value is not Value.RETURNED
            ):
                return record.statement(Invocation(self, node, record))
        result = self.expression(node)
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

    def _assignment(self, node: Assignment, value: Value) -> list[py.Stmt]:
        name, source = analysis.root_of(node.target), analysis.bare(node.value)
        if name is None or self.masks:
            raise Untranslatable("it assigns to something that is not a variable")
        if node.is_global and self.scope.outer and name in self.scope.own_names:
            raise Untranslatable(f"the function sets both its own {name} and an outer one")
        is_whole = not isinstance(node.target, Index | Call)
        if isinstance(source, Assignment) and isinstance(source.target, Name):
            return self._assignment(source, Value.DROPPED) + self.statements(
                Parentheses(replace(node, value=source.target)), value
            )
        if isinstance(source, If | Braces) and not analysis.is_expression(source):
            return self._statement(
                analysis.with_last(source, lambda last: Parentheses(replace(node, value=last))), value
            )
        if not is_whole:
            return self._replacement(node, name, value)
        if isinstance(source, Function) and not node.is_global:
            own = self._named_function(name, source, node)
        else:
            own = self._set(node, name, self._as_it_is_used(name, source))
        if self.names.collides(name) and not self.scope.outer:  # A formula looks for R's own spelling first.
            own.append(py.Assign(py.Subscript(_GLOBALS, py.string(name)), self.name_of(name)))
        return own if value is Value.DROPPED else own + self.statements(Name(name), value)

    def _as_it_is_used(self, name: str, source: Node) -> py.Expr:
        """Lower a variable's value into the form that suits what the script does with it."""
        usage = self.outline.usage
        if isinstance(source, Call) and name in self.parameters.numeric and (blank := blank_of(source)):
            doubles = replace(blank, value=Constant(None, "double"))
            source = replace(source, arguments=(doubles, *source.arguments[1:]))
        use = Use.ANY_SHAPE if usage.is_only_summed(name) else Use.EXACT
        value = self.expression(
            source, use | Use.SURELY_FRAME if self.outline.takes_column_of(name, source, self.place) else use
        )
        is_slow = name in usage.by_cell and value.kind.held == "column" and value.kind.is_numeric
        return (as_array(value) if is_slow else None) or value

    def _named_function(self, name: str, function: Function, node: Assignment) -> list[py.Stmt]:
        self.note_new_meaning(name)
        self.scope.bind(name, Kind("function", function=function), node)
        definition = self._definition(name, function, runs_later=True)
        self.scope.bind(name, Kind("function", function=function, returns=_returned(definition.body)), node)
        if not self.scope.outer:  # Earlier functions that called R's function of this name would now call this one.
            for place in self.relying.pop(name, set()) - {self.place}:
                for holder in analysis.assigned(self.outline.nodes[place]) - {name}:
                    self.scope.lose([holder], self.line, self.scope.variables.get(holder, Variable()).kind)
        return [definition]

    def _set(self, node: Assignment, name: str, new: py.Expr) -> list[py.Stmt]:
        if new.kind.form == "frame" and isinstance(new, py.Name):
            new = py.method(new, "copy", kind=new.kind)
        elif not new.is_fresh and (isinstance(new, py.Name) or not new.kind.is_atomic):
            self.scope.share(names_in(node.value))  # It may be the very object of another variable.
        self._share_cells(new)
        if new.kind.form in (None, "function") or self.own_function(name):
            self.note_new_meaning(name)
        if new.kind.form == "drawing":
            self.scope.lose([name], self.line, new.kind)
            return [py.Evaluate(new)]
        if not (node.is_global and self.scope.outer):
            traits = {"identity": new.identity} if new.identity else {}
            self.scope.bind(name, new.kind, node, new.is_fresh, owns_cells=sharing.owns_cells(new), **traits)
        return [py.Assign(self.name_of(name), new)]

    def _share_cells(self, value: py.Expr) -> None:
        self.scope.share_cells(map(self.names.in_r.get, sharing.variables_seen(value)))

    def _replacement(self, node: Assignment, name: str, value: Value) -> list[py.Stmt]:
        """The value of a replacement is its right side."""
        held = self.expression(Name(name)).kind
        is_direct = isinstance(node.target, Index) and isinstance(node.target.target, Name | Constant)
        is_column = is_direct and replacement.column_assigned(node.target, held) is not None
        in_vector = held.is_atomic and isinstance(node.target, Index) and node.target.operator != "$"
        drops_names = (is_column or (is_direct and in_vector)) and value is Value.DROPPED
        part = self.expression(node.value, Use.ANY_NAMES if drops_names else Use.EXACT)
        if isinstance(node.target, Index):
            self.parameters.fillings[name].add(part.kind.mode)
        if part.kind.result == "Surv":
            raise Untranslatable("rstep keeps survival times in a variable of their own, and not in a column")
        if part.kind.form in (None, "frame", "list"):
            self.scope.share(names_in(node.value) - {name})
        part = part if value is Value.DROPPED else self.named(part, "value")
        new = replacement.replaced(self, node.target, node.value, part)
        own = self._in_cells(node, name, new) if value is Value.DROPPED else None
        own = own or self._in_place(node, name, new, part) or self._set(node, name, new)
        if value is Value.PRINTED:
            return [*own, py.Evaluate(output.printed(self, part))]
        return [*own, py.Return(part)] if value is Value.RETURNED else own

    def _in_place(self, node: Assignment, name: str, new: py.Expr, part: py.Expr) -> list[py.Stmt] | None:
        """Return statements that give the variable's own object a new part, such as a whole column."""
        variable = self.variable(name) or Variable()
        own = changed_in_place(self.name_of(name), new, variable.is_fresh)
        if own and not (node.is_global and self.scope.outer):
            self._share_cells(part)
            self.scope.change(name, new.kind, node, variable.owns_cells and not sharing.variables_seen(part))
        return own

    def _in_cells(self, node: Assignment, name: str, new: py.Expr) -> list[py.Stmt] | None:
        """Return statements that write into the variable's arrays, after a copy if another value may see those."""
        target, variable = self.name_of(name), self.scope.variables.get(name)
        if node.is_global or variable is None or not (own := changed_in_cells(target, new)):
            return None
        if not (variable.owns_cells and variable.is_fresh):
            if variable.kind.form == "frame" and (not self.loops or self._is_data_of_a_fit(name)):
                return None  # A whole column is replaced instead.
            own = [py.Assign(target, py.method(target, "copy")), *own]
            self.copied.add(name)
        self.scope.change(name, replace(new.kind, held=variable.kind.held), node, owns_cells=True)
        return own

    def _is_data_of_a_fit(self, name: str) -> bool:
        """A fit follows changes to its frame, as R's refits do, but not to a copy."""
        return any(one.kind.source and name in one.kind.source.bindings for one in self.scope.variables.values())

    def _if(self, node: If, value: Value) -> py.Stmt:
        test, mark = operators.condition(self, node.condition), self.scope.mark()
        blocks, paths = list[py.Block](), list[Changes]()
        for body in (node.then, node.otherwise):
            blocks.append(self._block(body, value) if body else ())
            changes = self.scope.undo(mark)
            if not analysis.leaves(body):
                paths.append(changes)
        self.scope.merge(paths)
        self.scope.settle(mark)
        return py.If(test, *blocks)

    def _loop(self, node: For | While) -> list[py.Stmt]:
        """The body is read again until what is known at its start also holds after it."""
        if len(self.loops) == MOST_NESTED_LOOPS:
            raise Untranslatable(f"it has more than {MOST_NESTED_LOOPS} loops within each other")
        values, reserved = self._values(node.values) if isinstance(node, For) else py.NONE, len(self.reserved)
        if isinstance(node, For):
            self._clear_counter(node)
        start, copies = self.scope.mark(), list[py.Stmt]()
        for attempt in range(4):
            self.names.release(self.reserved[reserved:])
            del self.reserved[reserved:]
            mark, lost, jumps = self.scope.mark(), self.draws_lost_at, list[Changes]()
            self.loops.append((mark, jumps))
            try:
                loop = self._loop_once(node, values)
            finally:
                self.loops.pop()
            ends = [self.scope.undo(mark), *jumps]
            copies += (early := self._copies_before(node, values, ends))
            if not self.scope.merge([{}, *ends]) and not early and lost == self.draws_lost_at:
                break
            if attempt == 2:
                self.scope.forget(analysis.assigned(node))
        head = analysis.bare(node.values if isinstance(node, For) else node.condition)
        if getattr(head, "operators", ()) == (":",) or head == Constant(1.0, "logical"):  # It runs at least once.
            for name in ends[0]:
                if all((one := end.get(name)) and one.is_sure for end in ends):
                    self.scope.put(name, replace(self.scope.variables[name], is_sure=True))
        self.scope.settle(start)
        return [*copies, loop]

    def _copies_before(self, loop: For | While, values: py.Expr, ends: list[Changes]) -> list[py.Stmt]:
        """Copy once, before the loop, what its body would copy in each turn and then keep to itself."""
        copies: list[py.Stmt] = []
        for name in sorted(self.copied & ends[0].keys()):
            before, target = self.scope.variables.get(name), self.name_of(name)
            if not (before and before.is_sure and _can_copy(before.kind)) or (before.owns_cells and before.is_fresh):
                continue
            keeps_it = all((end[name] or Variable()).owns_cells for end in ends if name in end)
            if keeps_it and target not in values.walk():
                copies.append(py.Assign(target, py.method(target, "copy")))
                self.scope.bind(name, before.kind, loop, is_fresh=True, owns_cells=True)
        return copies

    def _clear_counter(self, node: For) -> None:
        """A loop over nothing leaves its variable NULL."""
        name, head, function = node.variable, analysis.bare(node.values), self.scope.function
        if getattr(head, "operators", ()) == (":",) or analysis.constants_in(head) or name in names_in(head):
            return
        if function is None:
            is_read = self.outline.reads_counter(name, self.place)
        else:
            is_read = analysis.reads_outside_its_loops(function.body, name)
        if is_read:
            self.scope.bind(name, UNKNOWN, node)
            self.prelude.append(py.Assign(self.name_of(name), py.NONE))

    def _loop_once(self, node: For | While, values: py.Expr) -> py.Stmt:
        if isinstance(node, For):
            self.scope.bind(node.variable, values.kind, node)
            return py.For(self.name_of(node.variable), values, self._block(node.body, Value.DROPPED))
        with self.within_lambda():  # Nothing may be computed ahead of the test.
            test = operators.condition(self, node.condition)
        return py.While(test, self._block(node.body, Value.DROPPED))

    def _values(self, node: Node) -> py.Expr:
        """Return what a loop runs over. The kind is that of each value."""
        values = self.expression(node)
        self._share_cells(values if not values.plain else py.NONE)  # R goes through the values as they are now.
        return base("each", values, kind=element_of(values.kind))

    def function(self, node: Function, first: Kind | None = None) -> py.Expr:
        definition = self._definition("", node, runs_later=self.outline.closures.is_kept(node), first=first)
        kind = Kind("function", returns=(returned := _returned(definition.body)) and detached(returned))
        self.check_can_run(node)
        if short := as_lambda(definition):
            return short.of(kind)
        if self.in_lambda or self.masks:
            raise Untranslatable("it has a function of several statements within an expression on the data")
        self.prelude.append(replace(definition, name=(name := self.reserve("compute"))))
        return py.Name(name, kind=kind)

    def _definition(self, name: str, node: Function, runs_later: bool, first: Kind | None = None) -> py.Def:
        variables = {str(parameter.name): Variable() for parameter in node.parameters}
        scope = Scope(self.scope, node, analysis.own_names(node), runs_later, variables)
        outer, self.scope, self.loops = (self.scope, self.loops), scope, []
        try:
            with self.within_lambda(False), self.own_prelude() as prelude:
                parameters, defaults = self._parameters(name, node)
                if first and node.parameters and node.parameters[0].name != "...":
                    scope.bind(str(node.parameters[0].name), first, node)
                body = self._block(node.body, Value.RETURNED)
        finally:
            self.scope, self.loops = outer
        self.summary(node).names |= scope.from_outer
        opening = self._declarations(node)
        # Until R's function sets a variable, it reads the outer one.
        starts = map(self.name_of, sorted(scope.from_outer))
        opening += [py.Assign(local, py.method(_GLOBALS, "get", local.name)) for local in starts]
        return py.Def(name and self.names.of(name), tuple(parameters), (*opening, *prelude, *defaults, *body))

    def _declarations(self, node: Function) -> list[py.Stmt]:
        """`<<-` sets the variable of the nearest function round this one that has it, or else a global one."""
        settings = [p for p in analysis.outside_functions(node.body) if isinstance(p, Assignment) and p.is_global]
        words: dict[str, list[str]] = {"global": [], "nonlocal": []}
        for name in sorted({name for setting in settings if (name := analysis.root_of(setting.target))}):
            scope = self.scope
            while scope.outer and name not in scope.own_names:
                scope = scope.outer
            if scope.outer and not ((variable := scope.variables.get(name)) and variable.is_sure):
                raise Untranslatable(
                    f"which {name} is set by <<- depends on whether the outer function has set its own"
                )
            words["nonlocal" if scope.outer else "global"].append(self.names.of(name))
        return [py.Global(tuple(names), word) for word, names in words.items() if names]

    def _parameters(self, function: str, node: Function) -> tuple[list[py.Expr], list[py.Stmt]]:
        """Return the parameters, and the statements for those defaults that R works out within the function."""
        parameters, defaults, known = list[py.Expr](), list[py.Stmt](), dict[str, Kind]()
        tested, has_default = analysis.tested_as_missing(node), False
        for parameter in node.parameters:
            if (own := str(parameter.name)) == "...":
                parameters.append(py.Starred(py.Name(self.names.new("args"))))
                continue
            if parameter.value and (later := names_in(parameter.value) & analysis.assigned(node.body)):
                raise Untranslatable(f"the default of {own} reads {min(later)}, which the function changes")
            name, default = self.name_of(own), parameter.value and self.expression(parameter.value)
            is_constant = parameter.value is not None and analysis.is_constant(parameter.value)
            if own not in tested and (kind := self.parameters.assumed.get((function, own))):
                known[own] = either(kind, default.kind if is_constant else UNKNOWN) if default else kind
            # None is R's NULL, so it can mean "not given" only where no call passes that.
            is_marked = own in tested or (default and (not function or self.parameters.may_be_null(function, own)))
            marker = py.EMPTY if is_marked else py.NONE
            if default and not is_constant:
                defaults.append(py.If(py.operation(name, "is", marker), (py.Assign(name, default),)))
            has_default = has_default or default is not None or own in tested
            parameters.append(
                py.Keyword(name.name, default if default and is_constant else marker) if has_default else name
            )
        for own, kind in known.items():
            self.scope.bind(own, kind, node)
        if "..." in self.scope.own_names:
            parameters.append(py.Starred(py.Name(self.names.new("kwargs")), "**"))
        return parameters, defaults
