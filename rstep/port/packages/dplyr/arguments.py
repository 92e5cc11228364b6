"""The arguments of dplyr's verbs: choices of columns, and `across`."""

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Chain, Name, Node, Parentheses, Unary
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import as_function
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes.idioms.rules import simplest
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Record
from rstep.port.refusal import Untranslatable

_SELECT_HELPERS = ("starts_with", "ends_with", "contains", "matches", "any_of", "everything", "where")


def in_dplyr(name: str, *arguments: py.Value, kind: Kind = UNKNOWN) -> py.Expr:
    return simplest(py.call(py.Imported("dplyr", name), *arguments, kind=kind))


def unnamed(arguments: tuple[Argument, ...]) -> list[Node]:
    if named := [argument.name for argument in arguments if argument.name]:
        raise Untranslatable(f"rstep's verb has no argument {named[0]}")
    return [argument.value for argument in arguments if argument.value is not None]


def column_names(arguments: tuple[Argument, ...]) -> list[str]:
    nodes = unnamed(arguments)
    if not all(isinstance(node, Name) for node in nodes):
        raise Untranslatable("rstep takes only the names of columns here")
    return [analysis.label_of(node) for node in nodes]


def calls_across(argument: Argument) -> bool:
    return argument.name is None and isinstance(argument.value, Call) and argument.value.function == "across"


def names_old_columns(argument: Argument, new: list[str]) -> bool:
    """Otherwise it might choose a summary that has just been made."""
    assert isinstance(argument.value, Call)
    chosen = argument.value.arguments[0].value if argument.value.arguments else None
    parts = [one.value for one in chosen.arguments] if isinstance(chosen, Call) and chosen.function == "c" else [chosen]
    return "more" not in new and all(isinstance(part, Name) and part.name not in new for part in parts)


def across(context: Context, data: Kind, argument: Argument) -> py.Expr:
    assert isinstance(argument.value, Call)
    signature = Signature((".cols", ".fns"), takes_names=True, required=(".cols", ".fns"))
    matches = matched("across", signature, argument.value.arguments)
    given = {match.parameter: match.argument.value for match in matches}
    columns, function = given[".cols"], given[".fns"]
    assert columns is not None and function is not None
    if more := [match.argument for match in matches if not match.parameter]:
        if not isinstance(function, Name) or any(str(one.name).startswith(".") for one in more):
            raise Untranslatable(f"rstep's across has no argument {more[0].name} here")
        function = Unary("~", Call(function.name, (Argument(Name(".x")), *more)))
    if isinstance(function, Call) and function.function == "list" and all(a.name for a in function.arguments):
        applied = py.as_expr({str(a.name): _of_column(context, data, a.value) for a in function.arguments if a.value})
    else:
        applied = _of_column(context, data, function)
    choice = column_choice(context, data, columns)
    return in_dplyr(
        "across", choice if isinstance(columns, Call) and columns.function == "c" else as_one(choice), applied
    )


def _of_column(context: Context, data: Kind, function: Node) -> py.Expr:
    function = as_function(function)
    if isinstance(function, Name):
        return context.function_named(function.name)
    if isinstance(function, Function) and not analysis.free_names(function) & data.columns.keys():
        return context.expression(function)
    raise Untranslatable("rstep's across takes a function, or a list of them by name, that reads no other column")


def as_one(choice: list[py.Expr]) -> py.Expr:
    return choice[0] if len(choice) == 1 else py.as_expr(choice)


def column_choice(context: Context, data: Kind, node: Node) -> list[py.Expr]:
    match node:
        case Name(name) if name in data.columns or not context.scope.find(name):
            return [py.string(name)]
        case Name(name) if not data.has_all_columns:
            if not context.own_function(name) and (value := context.expression(node)).kind.form != "frame":
                return [in_dplyr("column_or", name, py.plainly(value))]
            return [py.string(name)]
        case Parentheses(inner):
            return column_choice(context, data, inner)
        case Call("all_of" | "one_of", (Argument(given),)) if given is not None:
            node = given
        case Unary("-" | "!", operand):
            return [in_dplyr("without", *column_choice(context, data, operand))]
        case Chain((Name(), Name()) as ends, (":",)):
            return [in_dplyr("span", *(as_one(column_choice(context, data, end)) for end in ends))]
        case Call("c", arguments):
            return [one for part in unnamed(arguments) for one in column_choice(context, data, part)]
        case Call(name) if name in _SELECT_HELPERS:
            return [Invocation(context, node, Record(py.Imported("dplyr", name))).emit()]
    return [py.plainly(context.expression(node))]


def options_in(
    call: Invocation, data: Kind, arguments: tuple[Argument, ...], names: str, choices: str = ""
) -> tuple[dict[str, py.Expr], tuple[Argument, ...]]:
    """Return these options by their Python names, and the other arguments. `choices` are those that choose columns."""
    options, rest = {}, []
    for argument in arguments:
        name, node = argument.name or "", argument.value
        if name in names.split() and node is not None:
            value = as_one(column_choice(call.context, data, node)) if name in choices.split() else call.value(node)
            options[name.lstrip(".").replace(".", "_")] = py.plainly(value)
        elif name.startswith("."):
            raise Untranslatable(f"rstep's {call.node.function} has no argument {name}")
        else:
            rest.append(argument)
    return options, tuple(rest)
