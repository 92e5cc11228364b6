"""The arguments of dplyr's verbs: expressions on the rows, choices of columns, and `across`."""

from rstep.base import dplyr
from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Chain, Dot, Name, Node, Parentheses, Unary, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.kinds import UNKNOWN
from rstep.port.matching import matched
from rstep.port.rewrites import as_function
from rstep.port.table import Entry

_SELECT_HELPERS = ("starts_with", "ends_with", "contains", "matches", "any_of", "everything", "where")


def in_dplyr(context: Context, name: str) -> str:
    return f"{context.names.module('dplyr')}.{name}"


def of_rows(context: Context, data: Code, node: Node | None, use: Use = Use.ANY_NAMES) -> Code:
    """As a function of the frame, or of one group."""
    if node is None or not analysis.is_expression(node):
        raise Untranslatable("a verb's argument has statements in it")
    name = context.names.new("d", "df", "rows")
    with context.masked(Code(name, data.kind)), context.within_lambda():
        value = context.expression(node, use)
    is_constant = not names_in(node) and not analysis.called(node) and Dot() not in walk(node)
    if value.text == context.base("nrow", name).text:
        return Code(value.text.removesuffix(f"({name})"), value.kind)
    return value if is_constant else Code(f"lambda {name}: {value.text}", value.kind)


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


def across(context: Context, data: Code, argument: Argument) -> str:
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
        listed = (f"{a.name!r}: {_of_column(context, data, a.value).text}" for a in function.arguments if a.value)
        code = Code(f"{{{', '.join(listed)}}}")
    else:
        code = _of_column(context, data, function)
    choice = column_choice(context, data, columns)
    is_several = isinstance(columns, Call) and columns.function == "c"
    return f"{in_dplyr(context, 'across')}({f'[{choice}]' if is_several else choice}, {code.text})"


def _of_column(context: Context, data: Code, function: Node) -> Code:
    function = as_function(function)
    if isinstance(function, Name):
        return context.function_named(function.name)
    if isinstance(function, Function) and not analysis.free_names(function) & data.kind.columns.keys():
        return context.expression(function)
    raise Untranslatable("rstep's across takes a function, or a list of them by name, that reads no other column")


def column_choice(context: Context, data: Code, node: Node) -> str:
    match node:
        case Name(name) if name in data.kind.columns or not context.scope.find(name):
            return repr(name)
        case Parentheses(inner) | Call("all_of" | "one_of", (Argument(inner),)) if inner is not None:
            return (
                column_choice(context, data, inner)
                if isinstance(node, Parentheses)
                else context.expression(inner).argument
            )
        case Unary("-" | "!", operand):
            return f"{in_dplyr(context, 'without')}({column_choice(context, data, operand)})"
        case Chain((Name() as first, Name() as last), (":",)):
            return python.call(
                in_dplyr(context, "span"), (column_choice(context, data, end) for end in (first, last))
            ).text
        case Call("c", arguments):
            return ", ".join(column_choice(context, data, part) for part in unnamed(arguments))
        case Call(name) if name in _SELECT_HELPERS:
            return helper(context, node).text
    return context.expression(node).argument


def reads_piped(arguments: tuple[Argument, ...]) -> bool:
    """As in `mutate(fit = predict(model, .))`. A dot in a formula or an inner pipe is another one."""
    parts = [part for argument in arguments if argument.value for part in walk(argument.value)]
    is_ambiguous = any(analysis.is_formula(part) or "%>%" in getattr(part, "operators", ()) for part in parts)
    return Dot() in parts and not is_ambiguous


def helper(context: Context, node: Call) -> Code:
    entry = Entry(node.function, True, lambda *_: UNKNOWN, module=dplyr)
    return table_call(context, node, entry=entry)
