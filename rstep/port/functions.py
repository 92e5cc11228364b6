"""Calls of the script's own functions, and its S3 methods."""

from rstep.language.script_syntax import Application, Assignment, Braces, For, Function, If, While
from rstep.language.syntax import Argument, Call, Constant, Name, Node, Parentheses, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import Given, dots, first_kind, table_call, written
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.indexing import constants_in
from rstep.port.kinds import Kind, scalar
from rstep.port.matching import DOTS, matched
from rstep.port.results import CLASSES
from rstep.port.silent import RANDOM, is_drawing, is_set_up
from rstep.port.table import TABLE

_PARENTS = {"glm": ("lm",), "negbin": ("glm", "lm"), "aov": ("lm",)}
_PASS_THROUGH = ("return", "suppressWarnings", "suppressMessages", "with")


def own_function(context: Context, name: str) -> Function | None:
    variable = context.scope.find(name)
    return variable.kind.function if variable else None


def reach(context: Context, function: Function) -> set[str]:
    """The outer names that a call may read, through any other functions."""
    found: set[str] = set()
    waiting = [function]
    while waiting:
        new = analysis.free_names(waiting.pop()) - found
        new |= {method for name in new for method in methods_of(context, name).values()} - found
        found |= new
        waiting += [inner for name in new if (inner := own_function(context, name))]
    return found


def check_can_run(context: Context, function: Function) -> None:
    names = reach(context, function)
    for name in sorted(names):
        context.check_not_lost(name)
    if any(name in RANDOM or (name in TABLE and TABLE[name].draws) for name in names):
        context.check_draws()
    context.share(names)


def own_call(context: Context, node: Call, name: str) -> Code:
    """`name` is the variable that holds the function."""
    context.check_not_lost(name)
    function = own_function(context, name)
    if function:
        check_can_run(context, function)
    signature = Signature.of_r([str(parameter.name) for parameter in function.parameters] if function else ["..."])
    given = _given(context, node, signature, function)
    if function is None or DOTS in node.arguments:
        context.parameters.note_unseen(name)
    context.parameters.note(name, {match.parameter: code.kind for match, code in given if match.parameter})
    arguments = written(context, signature, given, True, context.names.of)
    return python.call(context.names.of(name), arguments)


def passed_on(context: Context, node: Call) -> list[str]:
    """The arguments for a function that is not known until the port runs."""
    anything = Signature((), (), True, True)
    return written(context, anything, _given(context, node, anything, None), True)


def _given(context: Context, node: Call, signature: Signature, function: Function | None) -> Given:
    given: Given = []
    computed = (
        {one.name for one in function.parameters if one.value and not analysis.is_constant(one.value)}
        | analysis.tested_as_missing(function)
        if function
        else ()
    )
    for match in matched(node.function, signature, node.arguments):
        assert match.argument.value is not None
        code = dots(context) if match.argument == DOTS else context.expression(match.argument.value)
        if code.text == "None" and match.parameter in computed:
            raise Untranslatable(f"in the port, None for {match.parameter} means its default")
        given.append((match, Code(code.text, code.kind, code.precedence)))
        context.share(names_in(match.argument.value))
    return given


def choice(context: Context, node: Call) -> Code:
    """`match.arg`, whose choices are the parameter's default unless they are given."""
    function = context.scope.function
    defaults = {parameter.name: parameter.value for parameter in function.parameters} if function else {}
    match node.arguments:
        case (Argument(Name(name), None) as given,) if defaults.get(name):
            node = Call(node.function, (given, Argument(defaults[name])))
    return table_call(context, node)


def is_missing(context: Context, node: Call) -> Code:
    """A parameter without a default is None in the port if it was not given."""
    function = context.scope.function
    match node.arguments:
        case (Argument(Name(name)),) if function and Argument(None, name) in function.parameters:
            return Code(f"{context.names.of(name)} is None", scalar("logical", True), python.COMPARISON)
    raise Untranslatable("rstep's missing takes only a parameter that has no default")


def negated(context: Context, node: Call) -> Code:
    match node.arguments:
        case (Argument(Name(name) | Constant(str(name))),):
            function, values = context.function_named(name), context.names.new("args")
            text = f"lambda *{values}: {context.base('not_', f'{function.text}(*{values})').text}"
            return Code(text, Kind("function"), python.LAMBDA)
    raise Untranslatable("rstep's Negate takes only the name of a function")


def methods_of(context: Context, generic: str) -> dict[str, str]:
    """The script's methods, by class. A function merely called `summary.of.all` is none, as nothing has that class."""
    own = own_function(context, generic)
    is_own = own is not None and "UseMethod" in analysis.called(own)
    known = {*context.scope.top.variables, *(context.assigned_later if is_own else ())}
    found = {name.removeprefix(f"{generic}."): name for name in sorted(known) if name.startswith(f"{generic}.")}
    return {kind: name for kind, name in found.items() if is_own or kind in CLASSES or kind in context.own_classes}


def method_call(context: Context, node: Call, default: str | None) -> Code | None:
    """If one of the script's methods may answer the call. `default` is the Python function that otherwise does."""
    if not (methods := methods_of(context, node.function)):
        return None
    kind = first_kind(context, node)
    if kind.result:
        name = next((methods[of] for of in (kind.result, *_PARENTS.get(kind.result, ())) if of in methods), None)
        return own_call(context, node, name) if name else None
    if kind.form is not None or not node.arguments:
        return None
    first, *rest = node.arguments
    if first.name or first.value is None:
        raise Untranslatable("the object of a method must come first, without a name")
    arguments = passed_on(context, Call(node.function, (first, *rest)))
    return python.call(dispatcher(context, methods, default).text, arguments)


def dispatcher(context: Context, methods: dict[str, str], default: str | None) -> Code:
    for name in methods.values():
        context.check_not_lost(name)
        context.parameters.note_unseen(name)
    named = {kind: context.names.of(name) for kind, name in methods.items()} | ({"default": default} if default else {})
    return context.base("generic", *(python.by_name(kind, name) for kind, name in named.items()))


def use_method(context: Context, node: Call) -> Code:
    match node.arguments:
        case (Argument(Constant(str(generic))),) if context.scope.parameters:
            call = Call(generic, tuple(context.scope.parameters))
            arguments = passed_on(context, call)
            return python.call(dispatcher(context, methods_of(context, generic), None).text, arguments)
    raise Untranslatable("UseMethod must be given only the generic's name")


def is_visible(context: Context, node: Node, seen: tuple[Function, ...] = ()) -> bool | None:
    """Whether R's console prints the value. None if that depends on the path taken."""
    if seen and isinstance(node, Call) and _switches_on_choice(node, seen[-1]):
        return _agreed(context, [arm.value for arm in node.arguments[1:] if arm.value], seen)
    match node := analysis.desugared(node):
        case Assignment() | For() | While():
            return False
        case Application(computed):
            callee = analysis.bare(computed)
            return is_visible(context, callee.body, seen) if isinstance(callee, Function) else None
        case Parentheses():
            return True
        case Braces(statements):
            return is_visible(context, statements[-1].node, seen) if statements else True
        case If(_, then, otherwise):
            return _agreed(context, [then, otherwise] if otherwise else [then, Call("invisible", ())], seen)
        case Call(name, arguments) if name in _PASS_THROUGH and arguments and arguments[-1].value is not None:
            return is_visible(context, arguments[-1].value, seen)
        case Call("UseMethod", (Argument(Constant(str(generic))), *_)):
            return _agreed(context, [Call(name, ()) for name in methods_of(context, generic).values()], seen)
        case Call(name) if function := own_function(context, name):
            returns = [
                part for part in analysis.outside_functions(function.body) if getattr(part, "function", "") == "return"
            ]
            return True if function in seen else _agreed(context, [function.body, *returns], (*seen, function))
        case Call(name):
            is_silent = name == "invisible" or is_drawing(node) or is_set_up(node)
            return not is_silent and (name not in TABLE or TABLE[name].is_visible)
    return True


def _switches_on_choice(node: Call, function: Function) -> bool:
    """After `match.arg`, a switch that has an arm for each choice needs no default."""
    chosen = node.arguments[0].value if node.function == "switch" and node.arguments else None
    if not isinstance(chosen, Name):
        return False
    settings = [part for part in walk(function.body) if isinstance(part, Assignment) and part.target == chosen]
    choices = constants_in(next((one.value for one in function.parameters if one.name == chosen.name), None))
    is_matched = [one.value for one in settings] == [Call("match.arg", (Argument(chosen),))]
    return is_matched and choices is not None and set(choices) <= {arm.name for arm in node.arguments}


def _agreed(context: Context, nodes: list[Node], seen: tuple[Function, ...]) -> bool | None:
    """`stop` has no value to print."""
    ends = [node for node in nodes if getattr(analysis.bare(node), "function", "") != "stop"]
    verdicts = {is_visible(context, node, seen) for node in ends}
    return verdicts.pop() if len(verdicts) == 1 else None if verdicts else False
