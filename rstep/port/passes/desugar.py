"""R's syntax as less of it: pipes and `local` become calls, `switch` becomes `if`, and `{}` becomes NULL.

An `on.exit` that ends a sink becomes `finally`.
"""

from dataclasses import replace

from rstep.language.script_syntax import Application, Assignment, Braces, Function, If, Qualified, Unsupported
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, walk
from rstep.port import analysis

_PIPES = {"|>", "%>%"}
_GIVE_TEXT = {"as.character", "class", "names", "tolower", "toupper", "typeof"}
_NULL = Constant(None, "NULL")


def desugared(node: Node, function: Function | None = None) -> Node:
    """Return the tree without sugar. `function` is the one that it stands in."""
    if isinstance(node, Chain) and node.operators[0] == "%<>%":
        return desugared(Assignment(node.operands[0], replace(node, operators=("%>%", *node.operators[1:]))), function)
    inner = node if isinstance(node, Function) else function
    match plain := analysis.mapped(node, lambda child: desugared(child, inner)):
        case Chain(_, operators) if isinstance(node, Chain) and _PIPES.intersection(operators):
            return _without_pipes(plain, node)
        case Call("switch"):
            return _as_conditions(plain, function)
        case Call("local", (Argument(body, None | "expr"),)) if body:
            return Application(Function((), analysis.as_braces(body)), ())
        case Function():
            return _with_sink_ended(plain)
        case Braces(()):
            return _NULL
    return plain


def _with_sink_ended(function: Function) -> Function:
    """Return a function whose one `on.exit`, if that ends a sink, is the `finally` of the statements after it."""
    exits = [part for part in analysis.outside_functions(function.body) if getattr(part, "function", "") == "on.exit"]
    statements = function.body.statements
    for place, statement in enumerate(statements[:-1]):
        match statement.node:
            case Call("on.exit", (Argument(final, None | "expr"), *options)) if final and len(exits) == 1:
                is_plain = all(one.value and analysis.is_constant(one.value) for one in options)
                if is_plain and "sink" in analysis.called(final):
                    rest = replace(function.body, statements=statements[place + 1 :])
                    guarded = Call("tryCatch", (Argument(rest), Argument(final, "finally")))
                    return replace(function, body=Braces((*statements[:place], replace(statement, node=guarded))))
    return function


def _without_pipes(chain: Chain, written: Chain) -> Node:
    left = chain.operands[0]
    for count, (operator, right) in enumerate(zip(chain.operators, chain.operands[1:], strict=True), 1):
        left = _piped(left, operator, right) if operator in _PIPES else Chain((left, right), (operator,))
        if operator == "%>%" and isinstance(left, Call):  # R's own pipe leaves no trace in a label.
            so_far = Chain(written.operands[: count + 1], written.operators[:count])
            left = analysis.Piped(left.function, left.arguments, left.package, so_far)
        if isinstance(left, Call) and left.function == "switch":
            left = _as_conditions(left, None)
    return left


def _piped(left: Node, pipe: str, right: Node) -> Node:
    """Return x %>% f(y) as f(x, y)."""
    if isinstance(right, Name | Qualified):
        right = Call(right.name, (), getattr(right, "package", None))
    place: Node = Dot() if pipe == "%>%" else Name("_")
    if isinstance(right, Index) and right.target == place and place not in list(walk(right))[2:]:
        return replace(right, target=left)
    if not isinstance(right, Call | Application):
        return Unsupported("only a call can follow a pipe", (left, right))
    values = [argument.value for argument in right.arguments]
    if values.count(place) > 1:
        return Unsupported("the piped value is used twice", (left, right))
    given = tuple(replace(one, value=left) if one.value == place else one for one in right.arguments)
    return replace(right, arguments=given if place in values else (Argument(left), *given))


def _as_conditions(switch: Call, function: Function | None) -> Node:
    chosen, *arms = switch.arguments or [Argument(None)]
    if (
        chosen.value is None
        or not set(analysis.called(chosen.value)) <= _GIVE_TEXT
        or not any(arm.name for arm in arms)
        or not all(arm.name for arm in arms[:-1])
    ):
        return Unsupported("rstep takes only a switch on text that a variable holds", (switch,))
    has_default = not arms[-1].name or (function is not None and _covers_choices(switch, function))
    found: Node | None = arms.pop().value if has_default else None
    for arm in reversed(arms):
        test = Chain((chosen.value, Constant(arm.name, "character")), ("==",))
        if arm.value is None and isinstance(found, If):  # It falls through.
            found = replace(found, condition=Chain((test, found.condition), ("||",)))
        elif arm.value is not None:
            found = If(test, analysis.as_braces(arm.value), analysis.as_braces(found) if found else None)
    return found or _NULL


def _covers_choices(switch: Call, function: Function) -> bool:
    """Return whether `match.arg` has left only values that have an arm, so that the last arm needs no test."""
    chosen = switch.arguments[0].value
    if not isinstance(chosen, Name):
        return False
    settings = [part.value for part in walk(function.body) if isinstance(part, Assignment) and part.target == chosen]
    choices = analysis.constants_in(next((one.value for one in function.parameters if one.name == chosen.name), None))
    is_matched = settings == [analysis.call_of("match.arg", chosen)]
    return is_matched and choices is not None and set(choices) <= {arm.name for arm in switch.arguments}
