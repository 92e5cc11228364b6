"""Statements that compute nothing: those that draw, and those that set up R's session."""

from bisect import bisect_right
from collections.abc import Iterable

from rstep.language.script_syntax import Application, Assignment, Braces, For, Function, If, Qualified
from rstep.language.syntax import Call, Chain, Index, Name, Node, Parentheses, Unary, children, names_in
from rstep.port import analysis
from rstep.port.kinds import Kind
from rstep.port.passes.records import Effect
from rstep.port.passes.resolve import Resolver


def is_set_up(resolver: Resolver, node: Node) -> bool:
    """Return whether the statement only sets up R's session, as `library` does."""
    match node:
        case analysis.Guarded():
            others = [
                block for name, block in node.blocks.items() if name and "try-error" not in analysis.called(block)
            ]
            return all(is_set_up(resolver, block) for block in (node.body, *others))
        case Call(name, arguments) if name in analysis.QUIETLY:
            return bool(arguments) and arguments[0].value is not None and is_set_up(resolver, arguments[0].value)
        case Call() if record := resolver.record_of(node):
            return record.is_set_up(resolver, node) if callable(record.is_set_up) else record.is_set_up
        case Application(Index(Name(name) | Qualified(_, name))):
            return name in ("opts_chunk", "opts_knit")
        case If(condition, then, otherwise):
            is_idle = then == Braces(()) and is_set_up(resolver, condition)
            return (is_idle or is_set_up(resolver, then)) and (otherwise is None or is_set_up(resolver, otherwise))
        case Braces(statements):
            return bool(statements) and all(is_set_up(resolver, statement.node) for statement in statements)
        case Unary("!", inner) | Parentheses(inner):
            return is_set_up(resolver, inner)
    return False


def is_drawing(resolver: Resolver, node: Node) -> bool:
    """Return whether the outer call only draws, or the value is a drawing, as in `p + theme_bw()`."""
    match node:
        case Call(name, arguments) if name in ("print", "with", "on.exit", *analysis.QUIETLY) and arguments:
            shown = arguments[-1 if name == "with" else 0].value
            return shown is not None and not resolver.own_function(name) and is_drawing(resolver, shown)
        case Call() if is_undrawn(resolver, node):
            return False
        case Call(name) if (function := resolver.own_function(name)) and _passes_lost_plot(resolver, node):
            return not any(map(resolver.own_function, analysis.called(function))) and is_drawing(
                resolver, function.body
            )
        case Assignment(_, Call() as value) if (record := resolver.record_of(value)) and record.has_value:
            return False
        case Call() if record := resolver.record_of(node):
            return record.is_plot and Effect.PRINTS not in record.effects_in(node)
        case Name(name):
            return (variable := resolver.scope.find(name)) is not None and variable.kind.form == "drawing"
        case Chain(operands):
            return any(is_drawing(resolver, operand) for operand in operands)
        case Parentheses(inner) | Assignment(Name() | Index(), inner, False):
            return is_drawing(resolver, inner)
        case Braces(statements):
            return bool(statements) and all(is_drawing(resolver, statement.node) for statement in statements)
        case For(_, _, body):
            return is_drawing(resolver, body)
    return False


def _passes_lost_plot(resolver: Resolver, call: Call) -> bool:
    return any(kind.form == "drawing" for kind in drawings_in(resolver, call))


def is_of_grammar(resolver: Resolver, node: Node) -> bool:
    """Return whether the value is surely a ggplot or a part of one."""
    match node:
        case Call(name) if resolver.own_function(name):
            variable = resolver.scope.find(name)
            return bool(variable and variable.kind.returns and variable.kind.returns.form in ("plot", "plot part"))
        case Call():
            return bool((record := resolver.record_of(node)) and record.in_grammar == "value")
        case Name(name):
            return (variable := resolver.scope.find(name)) is not None and variable.kind.form in ("plot", "plot part")
        case Chain() | Parentheses() if not analysis.is_formula(node):
            return any(is_of_grammar(resolver, part) for part in children(node))
    return False


def is_undrawn(resolver: Resolver, node: Call) -> bool:
    """Return whether this is such as `hist(x, plot = FALSE)`."""
    return bool((record := resolver.record_of(node)) and record.has_value) and analysis.is_switched_off(node, "plot")


def drawings_in(resolver: Resolver, node: Node) -> list[Kind]:
    """Return the kinds of the plots, and parts of plots, that the node reads from variables."""
    variables = filter(None, map(resolver.scope.find, names_in(node)))
    return [variable.kind for variable in variables if variable.kind.form in ("drawing", "plot", "plot part")]


def is_only_drawn(resolver: Resolver, node: Node) -> bool:
    """Return whether this is such as `d <- density(x)`, where only plots use d."""
    match node:
        case Assignment(Name(name), Call() as value) if not analysis.assigned(value):
            record, uses = resolver.record_of(value), resolver.outline.uses.get(name, [])
            if record and record.is_for_plots:
                later = (
                    resolver.outline.nodes[uses[at]] for at in range(bisect_right(uses, resolver.place), len(uses))
                )
                return _are_plots(resolver, later, name)
    return False


def _are_plots(resolver: Resolver, statements: Iterable[Node], name: str) -> bool:
    """Return whether some read the variable before it is set again, and all of those only draw."""
    is_read = False
    for node in statements:
        if analysis.reads_outside_its_loops(node, name):
            if not is_drawing(resolver, node):
                return False
            is_read = True
        elif isinstance(node, Assignment) and node.target == Name(name):
            break
    return is_read


def returns_drawing(resolver: Resolver, function: Function) -> bool:
    """Return whether a function's value is surely a drawing."""
    statements = [statement.node for statement in function.body.statements]
    if not statements or any(
        getattr(part, "function", "") == "return" for one in statements[:-1] for part in analysis.outside_functions(one)
    ):
        return False
    last = statements[-1]
    if isinstance(last, Call) and last.function in ("return", "print") and last.arguments:
        last = last.arguments[0].value or last
    if isinstance(last, Name):
        settings = (one for one in statements if isinstance(one, Assignment) and one.target == last)
        last = next((one.value for one in settings), Braces(()))
    return not isinstance(last, Name) and is_drawing(resolver, last)
