"""The script's own functions: their parameters, their bodies and the kinds of their values."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, either
from rstep.port.passes.idioms.applying import as_lambda
from rstep.port.passes.lower.context import GLOBALS, Context, Value
from rstep.port.passes.lower.parameters import detached
from rstep.port.passes.scope import Scope, Variable


def named_function(context: Context, name: str, function: Function, node: Assignment) -> list[py.Stmt]:
    context.note_new_meaning(name)
    context.scope.bind(name, Kind("function", function=function), node)
    had_figure = context.has_figure
    context.has_figure = True  # It may add to its caller's.
    try:
        definition = _definition(context, name, function, runs_later=True)
    finally:
        context.summary(function).loses_figure = not context.has_figure
        context.has_figure = had_figure
    context.scope.bind(name, Kind("function", function=function, returns=_returned(definition.body)), node)
    if not context.scope.outer:  # Earlier functions that called R's function of this name would now call this one.
        for place in context.relying.pop(name, set()) - {context.place}:
            for holder in analysis.assigned(context.outline.nodes[place]) - {name}:
                context.scope.lose([holder], context.line, context.scope.variables.get(holder, Variable()).kind)
    return [definition]


def function(context: Context, node: Function, first: Kind | None = None) -> py.Expr:
    definition = _definition(context, "", node, runs_later=context.outline.closures.is_kept(node), first=first)
    kind = Kind("function", returns=(returned := _returned(definition.body)) and detached(returned))
    context.check_can_run(node)
    if short := as_lambda(definition):
        return short.of(kind)
    if context.in_lambda or context.masks:
        raise Untranslatable("it has a function of several statements within an expression on the data")
    context.prelude.append(replace(definition, name=(name := context.reserve("compute"))))
    return py.Name(name, kind=kind)


def _definition(context: Context, name: str, node: Function, runs_later: bool, first: Kind | None = None) -> py.Def:
    variables = {str(parameter.name): Variable() for parameter in node.parameters}
    scope = Scope(context.scope, node, analysis.own_names(node), runs_later, variables)
    outer = context.scope, context.loops
    context.scope, context.loops = scope, []
    try:
        with context.within_lambda(False), context.own_prelude() as prelude:
            parameters, defaults = _parameters(context, name, node)
            if first and node.parameters and node.parameters[0].name != "...":
                scope.bind(str(node.parameters[0].name), first, node)
            body = context.block(node.body, Value.RETURNED)
    finally:
        context.scope, context.loops = outer
    context.summary(node).names |= scope.from_outer
    opening = _declarations(context, node)
    # Until R's function sets a variable, it reads the outer one.
    starts = map(context.name_of, sorted(scope.from_outer))
    opening += [py.Assign(local, py.method(GLOBALS, "get", local.name)) for local in starts]
    return py.Def(name and context.names.of(name), tuple(parameters), (*opening, *prelude, *defaults, *body))


def _declarations(context: Context, node: Function) -> list[py.Stmt]:
    """Return a function's `global` and `nonlocal` statements.

    `<<-` sets the variable of the nearest function round this one that has it, or else a global one.
    """
    settings = [p for p in analysis.outside_functions(node.body) if isinstance(p, Assignment) and p.is_global]
    words: dict[str, list[str]] = {"global": [], "nonlocal": []}
    for name in sorted({name for setting in settings if (name := analysis.root_of(setting.target))}):
        scope = context.scope
        while scope.outer and name not in scope.own_names:
            scope = scope.outer
        if scope.outer and not ((variable := scope.variables.get(name)) and variable.is_sure):
            raise Untranslatable(f"which {name} is set by <<- depends on whether the outer function has set its own")
        words["nonlocal" if scope.outer else "global"].append(context.names.of(name))
    return [py.Global(tuple(names), word) for word, names in words.items() if names]


def _parameters(context: Context, function: str, node: Function) -> tuple[list[py.Expr], list[py.Stmt]]:
    """Return the parameters, and the statements for those defaults that R works out within the function."""
    parameters, defaults, known = list[py.Expr](), list[py.Stmt](), dict[str, Kind]()
    tested, has_default = analysis.tested_as_missing(node), False
    for parameter in node.parameters:
        if (own := str(parameter.name)) == "...":
            parameters.append(py.Starred(py.Name(context.names.new("args"))))
            continue
        if parameter.value and (later := names_in(parameter.value) & analysis.assigned(node.body)):
            raise Untranslatable(f"the default of {own} reads {min(later)}, which the function changes")
        name, default = context.name_of(own), parameter.value and context.expression(parameter.value)
        is_constant = parameter.value is not None and analysis.is_constant(parameter.value)
        if own not in tested and (kind := context.parameters.assumed.get((function, own))):
            known[own] = either(kind, default.kind if is_constant else UNKNOWN) if default else kind
        # None is R's NULL, so it can mean "not given" only where no call passes that.
        is_marked = own in tested or (default and (not function or context.parameters.may_be_null(function, own)))
        marker = py.EMPTY if is_marked else py.NONE
        if default and not is_constant:
            defaults.append(py.If(py.operation(name, "is", marker), (py.Assign(name, default),)))
        has_default = has_default or default is not None or own in tested
        parameters.append(
            py.Keyword(name.name, default if default and is_constant else marker) if has_default else name
        )
    for own, kind in known.items():
        context.scope.bind(own, kind, node)
    if "..." in context.scope.own_names:
        parameters.append(py.Starred(py.Name(context.names.new("kwargs")), "**"))
    return parameters, defaults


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
