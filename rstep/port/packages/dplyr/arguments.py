"""The arguments of dplyr's verbs: choices of columns, and `across`."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.base import dplyr
from rstep.language.script_syntax import Function, Qualified
from rstep.language.syntax import Argument, Call, Chain, Name, Node, Parentheses, Unary, names_in
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import as_function
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes.idioms.rules import simplest
from rstep.port.passes.idioms.tables import keywords
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import of_rows
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Record

_SELECT_HELPERS = ("starts_with", "ends_with", "contains", "matches", "any_of", "everything", "where", "last_col")
SCOPED = Argument(Name("\0"), ".scoped")  # It marks the `across` that stands for such as `mutate_at`.


def in_dplyr(name: str, *arguments: py.Value, kind: Kind = UNKNOWN) -> py.Expr:
    return simplest(py.call(py.Imported("dplyr", name), *arguments, kind=kind))


def signature_after_frame(verb: str) -> Signature:
    """Return the parameters of one of rstep's verbs that follow the frame."""
    own = Signature.of_python(getattr(dplyr, verb))
    return replace(own, leading=own.leading[1:], required=own.required[1:])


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
    """Return whether an `across` names only old columns, and so cannot choose a summary that has just been made."""
    assert isinstance(argument.value, Call)
    chosen = argument.value.arguments[0].value if argument.value.arguments else None
    parts = [one.value for one in chosen.arguments] if isinstance(chosen, Call) and chosen.function == "c" else [chosen]
    return "more" not in new and all(isinstance(part, Name) and part.name not in new for part in parts)


def with_more(function: Node, more: Sequence[Argument]) -> Node | None:
    """Return the function of one value that passes these arguments too, if it can be written."""
    if isinstance(function, Name | Qualified) and not any(str(one.name).startswith(".") for one in more):
        call = Call(function.name, (Argument(Name(".x")), *more), getattr(function, "package", None))
        return Unary("~", call) if more or isinstance(function, Qualified) else function
    return None if more else function


def across(context: Context, data: Kind, argument: Argument) -> py.Expr:
    assert isinstance(argument.value, Call)
    signature = Signature((".cols", ".fns"), (".names",), takes_names=True, required=(".fns",))
    matches = matched("across", signature, [one for one in argument.value.arguments if one != SCOPED])
    given = {match.parameter: match.argument.value for match in matches}
    columns, function = given.get(".cols") or Call("everything", ()), given[".fns"]
    is_list = isinstance(function, Call) and function.function == "list"
    listed = function.arguments if isinstance(function, Call) and is_list else (Argument(function),)
    more, functions = [match.argument for match in matches if not match.parameter], {}
    for place, one in enumerate(listed, 1):
        if (whole := one.value and with_more(one.value, more)) is None:
            raise Untranslatable("rstep's across takes further arguments only for a function that is given by name")
        functions[one.name or str(place)] = as_function(whole)
    takes_rows = any(_reads_columns(data, one) for one in functions.values() if isinstance(one, Function))
    lowered = {
        name: _with_rows(context, data, one) if takes_rows else function_of_column(context, one)
        for name, one in functions.items()
    }
    options = {"names": context.expression(names)} if (names := given.get(".names")) else {}
    if SCOPED in argument.value.arguments and (is_list or takes_rows):
        options["scoped"] = py.Literal(True)
    if takes_rows:
        options["takes_rows"] = py.Literal(True)
    choice = column_choice(context, data, columns)
    chosen = choice if isinstance(columns, Call) and columns.function == "c" else as_one(choice)
    return in_dplyr("across", chosen, lowered if is_list else next(iter(lowered.values())), *keywords(options))


def _reads_columns(data: Kind, function: Function) -> bool:
    free = analysis.free_names(function) & names_in(function) - {"T", "F", "pi"}
    return bool(free & data.columns.keys() if data.has_all_columns else free)


def _with_rows(context: Context, data: Kind, function: Node) -> py.Expr:
    """Return a function of the rows that gives the function of a column."""
    if isinstance(function, Name):
        function = as_function(Unary("~", analysis.call_of(function.name, Name(".x"))))
    return of_rows(context, data, function, Use.EXACT)


def function_of_column(context: Context, function: Node) -> py.Expr:
    function = as_function(function)
    if isinstance(function, Name):
        return context.function_named(function.name)
    if isinstance(function, Function):
        return context.expression(function)
    raise Untranslatable("rstep takes a function here, by its name or written out")


def as_one(choice: list[py.Expr]) -> py.Expr:
    return choice[0] if len(choice) == 1 else py.as_expr(choice)


def column_choice(context: Context, data: Kind, node: Node) -> list[py.Expr]:
    """Return the choices of columns that one argument in tidyselect's language stands for."""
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
        case Chain(_, (*_, "&" | "|")):
            left, operator, right = analysis.last_step(node)
            sides = [column_choice(context, data, side) for side in (left, right)]
            return [
                in_dplyr("in_both", *map(as_one, sides)) if operator == "&" else py.as_expr([*map(py.as_expr, sides)])
            ]
        case Call("where", (Argument(Unary("~") as test),)):
            return [in_dplyr("where", function_of_column(context, test))]
        case Call("c", arguments):
            return column_choices(context, data, unnamed(arguments))
        case Call(name) if name in _SELECT_HELPERS:
            return [Invocation(context, node, Record(py.Imported("dplyr", name))).emit()]
    return [py.plainly(context.expression(node))]


def column_choices(context: Context, data: Kind, nodes: Sequence[Node]) -> list[py.Expr]:
    return [one for node in nodes for one in column_choice(context, data, node)]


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
