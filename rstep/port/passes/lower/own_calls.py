"""Calls of the script's own functions, and its S3 methods."""

from dataclasses import replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Name, Node, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes import roles
from rstep.port.passes.effects import effects_of, forced_first
from rstep.port.passes.embracing import embraced
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Given, Invocation, dots, written
from rstep.port.passes.lower.parameters import detached
from rstep.port.passes.matching import DOTS, Matched, matched, signature_of
from rstep.port.passes.records import Effect, Record
from rstep.port.python.names import spelled

_PARENTS = {"glm": ("lm",), "negbin": ("glm", "lm"), "aov": ("lm",)}
_ANYTHING = Signature((), (), True, True)


def own_call(call: Invocation, name: str) -> py.Expr:
    """Lower a call of the function that the variable `name` holds."""
    context, node = call.context, call.node
    context.check_not_lost(name)
    variable = context.variable(name)
    for held in context.functions_in(name):
        context.check_can_run(held)
    if (function := context.own_function(name)) is None:
        context.parameters.note_unseen(name)
        return unknown_call(call, context.name_of(name), bool(effects_of(context, Name(name))))
    signature = signature_of(function)
    given = _given(call, signature)
    _check_order(context, name, function, [match for match, _ in given])
    _check_captured(context, name, function, [match for match, _ in given])
    _check_embraced(name, function, given)
    if DOTS in node.arguments:
        context.parameters.note_unseen(name)
    context.parameters.note(name, {match.parameter: value.kind for match, value in given if match.parameter})
    kind = _returned(context, name, variable.kind.returns if variable else None, given)
    given, keeps_names = _for_dots(context, function, given)
    arguments = written(context, signature, given, not keeps_names, context.names.of)
    effects = effects_of(context, function)
    if Effect.PLOTS in effects:
        context.has_figure = not context.summary(function).loses_figure
    if kind.form not in ("plot", "plot part") and roles.returns_drawing(context, function):
        kind = Kind("drawing", takes_numbers=context.summary(function).skips_numbers)
    context.pending_effects += bool(effects)
    return py.Call(context.name_of(name), arguments, kind=kind, has_effect=bool(effects))


def _returned(context: Context, function: str, kind: Kind | None, given: Given) -> Kind:
    """Return the kind of a call's value.

    It has the rows of an argument, if within the function it has those of the parameter.
    """
    if kind is None:
        return UNKNOWN
    for match, value in given:
        within = context.parameters.assumed.get((function, match.parameter or ""), UNKNOWN)
        if within.rows is kind.rows is not None:
            return replace(detached(kind), rows=value.kind.rows)
    return detached(kind)


def unknown_call(call: Invocation, function: py.Expr, has_effect: bool = False) -> py.Expr:
    """Lower a call of a function that is not known until the port runs."""
    given = _given(call, _ANYTHING)
    call.refuse_effects([match.argument.value for match, _ in given])
    call.context.pending_effects += has_effect
    return py.Call(function, written(call.context, _ANYTHING, given, passes_on=True), has_effect=has_effect)


def _given(call: Invocation, signature: Signature) -> Given:
    given: Given = []
    for match in matched(call.node.function, signature, call.node.arguments):
        assert match.argument.value is not None
        given.append((match, dots(call.context) if match.argument == DOTS else call.value(match.argument.value).exact))
        call.context.scope.share(names_in(match.argument.value))
    return given


def _check_order(context: Context, name: str, function: Function, matches: list[Matched]) -> None:
    """Refuse a call whose result may depend on when its arguments are evaluated.

    R evaluates an argument when the function first uses it, and Python before the call.
    """
    assigns = Effect.ASSIGNS in effects_of(context, function)
    changing = context.outline.changed_by_functions if assigns else set()
    late = [
        match.parameter or "..."
        for match in matches
        if (node := match.argument.value) and not isinstance(node, Function)
        if names_in(node) & changing or (not isinstance(node, Name) and _acts_at_once(context, node))
    ]
    given = {match.parameter for match in matches}
    late += [
        str(parameter.name)
        for parameter in function.parameters
        if parameter.name not in given and parameter.value and not isinstance(parameter.value, Name | Function)
        if effects_of(context, parameter.value) & ~Effect.STOPS
    ]
    if late and [one for one in forced_first(context, function) if one in late] != list(dict.fromkeys(late)):
        raise Untranslatable(f"R evaluates {late[0]} only when {name} uses it, and that may change the result")


def _acts_at_once(context: Context, node: Node) -> bool:
    """Return whether evaluating an argument has effects. A ggplot draws only when it is shown."""
    effects = effects_of(context, node)
    return bool(effects & ~Effect.PLOTS if roles.is_of_grammar(context, node) else effects)


def _check_captured(context: Context, name: str, function: Function, matches: list[Matched]) -> None:
    """Refuse an argument whose variables may change before R reads them.

    An argument that only a closure uses is evaluated when that is first called, from the variables of that time.
    """
    closures = [inner for _, inner in context.outline.closures.kept_within(function)]
    if not (captured := set[str]().union(*map(analysis.free_names, closures))):
        return
    captured -= set(forced_first(context, function))
    changing = context.outline.changed_by_functions.union(
        *(analysis.assigned(f.body) for f in context.scope.functions())
    )
    for match in matches:
        if match.parameter in captured and (node := match.argument.value) and not isinstance(node, Function):
            for read in sorted(names_in(node)):
                if read in changing or context.is_assigned_later(read):
                    raise Untranslatable(
                        f"R reads {read} only when the function that {name} makes is called, and it may have changed "
                        f"by then: call force({match.parameter}) in {name}"
                    )


def _check_embraced(name: str, function: Function, given: Given) -> None:
    """Refuse a variable that is passed to `{{ x }}`, if R may find a column of that name first."""
    parameters = set(filter(None, map(embraced, walk(function.body))))
    nodes = [match.argument.value for match, _ in given if match.parameter in parameters and match.argument.value]
    frames = [value.kind for _, value in given if value.kind.form == "frame"]
    for read in sorted(set[str]().union(*map(names_in, nodes))):
        if any(read in kind.columns or not kind.has_all_columns for kind in frames):
            raise Untranslatable(f"{name} may take {read} for a column or for the variable: rename the variable")


def _sinks(context: Context, function: Function, seen: tuple[Function, ...] = ()) -> list[Record | None]:
    """Return the record of each function that the dots reach, or None where they do not reach one."""
    found: list[Record | None] = []
    for call in (call for call in context.summary(function).calls if DOTS in call.arguments):
        inner = context.own_function(call.function)
        if inner and inner not in (*seen, function) and signature_of(inner).takes_names:
            found += _sinks(context, inner, (*seen, function))
        else:
            found.append(context.record_of(call))
    return found


def _for_dots(context: Context, function: Function, given: Given) -> tuple[Given, bool]:
    """Return the arguments as the function's dots must have them, and whether their names are data.

    Names that reach such as `list` are data, and keep R's spelling.
    """
    sinks = _sinks(context, function)
    for check in (one.check_dots for one in sinks if one and one.check_dots):
        check(context, {match.argument.name: value for match, value in given if not match.parameter})
    if all(match.parameter for match, _ in given):
        return given, False
    collecting = [one for one in sinks if one and one.in_base and one.signature.takes_names and not one.passes_on]
    names = [match.argument.name for match, _ in given if not match.parameter]
    for sink in (one for one in sinks if one and one.in_base and not one.signature.takes_names):
        if lacking := [name for name in names if name and spelled(name) not in sink.signature.names]:
            raise Untranslatable(f"its dots pass {lacking[0]} to a function of rstep's that has no such argument")
    if len(collecting) < len(sinks) or not collecting:
        is_plain = all(spelled(name) == name for name in names if name) and names == sorted(names, key=bool)
        if collecting and not is_plain:
            raise Untranslatable("its dots are both kept as values and passed on as arguments")
        return given, False
    options = {name for one in collecting for name in one.signature.names}
    labels = all(one.labels for one in collecting)
    found: Given = []
    for match, value in given:
        argument = match.argument
        if not match.parameter and argument.name and spelled(argument.name) in options:
            match = replace(match, parameter=argument.name)
        elif (
            not (match.parameter or argument.name) and labels and argument != DOTS and isinstance(argument.value, Name)
        ):
            value = base("named", argument.value.name, value)
        found.append((match, value))
    return found, True


def method_call(call: Invocation) -> py.Expr | None:
    """Lower the call, if one of the script's methods may answer it."""
    context, node = call.context, call.node
    if not (methods := context.methods_of(node.function)):
        return None
    kind = call.first_kind
    if kind.result:
        name = next((methods[of] for of in (kind.result, *_PARENTS.get(kind.result, ())) if of in methods), None)
        return own_call(call, name) if name else None
    if kind.form is not None or not node.arguments:
        return None
    if node.arguments[0].name or node.arguments[0].value is None:
        raise Untranslatable("the object of a method must come first, without a name")
    return unknown_call(call, dispatcher(context, methods, call.record.python))


def dispatcher(context: Context, methods: dict[str, str], default: py.Expr | None) -> py.Expr:
    """Return a function that calls the script's method for the class of its first argument."""
    for name in methods.values():
        context.check_not_lost(name)
        context.parameters.note_unseen(name)
    by_class: dict[str, py.Expr] = {of: context.name_of(name) for of, name in methods.items()}
    by_class |= {"default": default} if default else {}
    return base("generic", *(py.Keyword(of, function) for of, function in by_class.items()))


def passing_parameters(generic: str, function: Function) -> Call:
    """Return the call that `UseMethod` makes."""
    first, *rest = (str(parameter.name) for parameter in function.parameters)
    return Call(generic, (Argument(Name(first)), *(DOTS if n == "..." else Argument(Name(n), n) for n in rest)))
