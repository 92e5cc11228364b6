"""What a statement shows: whether R prints its value, how the port prints it, and what is left of a plot."""

from rstep.language.script_syntax import Application, Assignment, Braces, For, Function, If, While
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, Parentheses, children
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes import roles
from rstep.port.passes.effects import MAY_TAKE_NUMBERS, effects_of, of_call
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.own_calls import dispatcher
from rstep.port.passes.records import Effect

_PASS_THROUGH = ("return", "suppressWarnings", "suppressMessages", "with")
LASTING = ~(Effect.PLOTS | Effect.STOPS | MAY_TAKE_NUMBERS)


def is_visible(context: Context, node: Node, seen: tuple[Function, ...] = ()) -> bool | None:
    """Return whether R's console prints the value, or None if that depends on the path taken."""
    match node:
        case Assignment() | For() | While():
            return False
        case analysis.Guarded():
            return _agreed(context, [block for name, block in node.blocks.items() if name != "finally"], seen)
        case Application(computed):
            callee = analysis.bare(computed)
            return _of_functions(
                context, [callee] if isinstance(callee, Function) else _functions_behind(context, callee), seen
            )
        case Parentheses():
            return True
        case Braces(statements):
            return is_visible(context, statements[-1].node, seen) if statements else True
        case If(_, then, otherwise):
            return _agreed(context, [then, otherwise or Call("invisible", ())], seen)
        case Call(name, arguments) if name in _PASS_THROUGH and arguments and arguments[-1].value is not None:
            return is_visible(context, arguments[-1].value, seen)
        case Call("UseMethod", (Argument(Constant(str(generic))), *_)):
            return _agreed(context, [Call(name, ()) for name in context.methods_of(generic).values()], seen)
        case Call(name) if context.is_own(name) and (functions := context.functions_in(name)):
            return _of_functions(context, functions, seen)
        case Call() if roles.is_of_grammar(context, node):
            return True
        case Call() if record := context.record_of(node):
            is_shown = record.is_visible(node) if callable(record.is_visible) else record.is_visible
            return (is_shown or roles.is_undrawn(context, node)) and not roles.is_set_up(context, node)
    return True


def _functions_behind(context: Context, callee: Node) -> list[Function]:
    """Return the functions that such as `account$add`, `steps[[1]]` or `make(2)` may be."""
    match callee:
        case Index(Name(name), "$", (Argument(Name(label) | Constant(str(label))),)):
            return context.functions_in(name, label)
        case Index(Name(name)):
            return context.functions_in(name)
        case Call(name) if context.own_function(name):
            return context.outline.closures.held_by(name)
    return []


def _of_functions(context: Context, functions: list[Function], seen: tuple[Function, ...]) -> bool | None:
    if not (new := [function for function in functions if function not in seen]):
        return True if functions else None
    parts = [part for function in new for part in analysis.outside_functions(function.body)]
    ends = [part for part in parts if getattr(part, "function", "") == "return"]
    return _agreed(context, [*(function.body for function in new), *ends], (*seen, *new))


def _agreed(context: Context, nodes: list[Node], seen: tuple[Function, ...]) -> bool | None:
    """Return whether the values of all these paths are visible, or None if they differ.

    `stop` has no value to print.
    """
    ends = [node for node in nodes if getattr(analysis.bare(node), "function", "") != "stop"]
    verdicts = {is_visible(context, node, seen) for node in ends}
    if not verdicts:
        return False
    return verdicts.pop() if len(verdicts) == 1 else None


def printed(context: Context, value: py.Expr, options: tuple[Argument, ...] = ()) -> py.Expr:
    """Return the call that shows a value as R's `print` does."""
    kind = value.kind
    if kind.form == "drawing":
        return value
    if kind.form == "plot":
        if kind.skips_numbers:
            context.lose_draws()
        context.has_figure = False
        return py.method(value, "show")
    if kind.has_survival_column and not kind.is_plain:
        raise Untranslatable("it may be a tibble, which rstep does not print with a column of survival times")
    if kind.has_attributes:
        raise Untranslatable("R prints attributes with it, which rstep does not keep")
    if kind.are_weights and not options:
        return base("print_weights", value)
    if kind.form is None and not options and (methods := context.methods_of("print")):
        return py.call(dispatcher(context, methods, py.Imported("R", "print")), value)
    if len(options) == 1 and options[0].name == "n" and options[0].value and not kind.is_plain:
        return base("print_tibble", value, n=context.expression(options[0].value))
    shown, record = Name(""), context.in_packages("print")
    assert record is not None
    node = Call("print", (Argument(shown), *options))
    call = Invocation(context, node, record, known={id(shown): (shown, value.exact)})
    # A class may register a rule for the options of its own print method.
    rule = context.path.methods("print.options").get(kind.result or "") if options else None
    return rule(call) if rule else call.emit()


def beside_the_plot(context: Context, node: Node) -> list[py.Stmt]:
    """Account for a plot that stays a comment, and return the calls within it that must still run."""
    kept: list[Node] = []
    context.has_last_plot = False
    takes_numbers = bool(_other_effects(context, node, kept) & MAY_TAKE_NUMBERS)
    takes_numbers = takes_numbers or any(kind.takes_numbers for kind in roles.drawings_in(context, node))
    if takes_numbers:
        context.lose_draws()
    with context.own_prelude() as prelude:
        calls: list[py.Stmt] = [py.Evaluate(context.expression(call)) for call in kept]
    holders = analysis.assigned(node)
    context.scope.lose(holders, context.line, UNKNOWN)
    if isinstance(node, Assignment) and (name := analysis.root_of(node.target)):
        context.scope.lose([name], context.line, Kind("drawing", takes_numbers=takes_numbers))
    return prelude + calls


def _other_effects(context: Context, node: Node, kept: list[Node]) -> Effect:
    """Return the effects of all but the calls that must run, which are added to `kept`."""
    if isinstance(node, Function | Name):
        if (found := effects_of(context, node)) & LASTING:
            raise Untranslatable("a plot within it has other effects")
        return found
    found = Effect.NONE
    if isinstance(node, Assignment) and node.is_global:
        raise Untranslatable("a plot within it has other effects")
    if isinstance(node, Call):
        function = context.own_function(node.function)
        found = of_call(context, node) | (effects_of(context, function) if function else Effect.NONE)
        if found & LASTING and not roles.is_drawing(context, node):
            kept.append(node)
            return Effect.NONE
    before = len(kept)
    for child in children(node):
        found |= _other_effects(context, child, kept)
    if len(kept) > before and (isinstance(node, For) or getattr(node, "function", "") in ("with", "aes", "curve")):
        raise Untranslatable("a plot within it has other effects")
    return found
