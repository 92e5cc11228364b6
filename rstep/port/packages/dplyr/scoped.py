"""dplyr's verbs that end in _at, _if and _all, as the plain verbs with `across`."""

from collections.abc import Sequence

from rstep.language.script_syntax import Function, Qualified
from rstep.language.syntax import Argument, Call, Constant, Name, Node, Unary
from rstep.port.analysis import call_of
from rstep.port.packages.dplyr.arguments import SCOPED, with_more
from rstep.port.packages.dplyr.verbs import package

_SELECTING = (".vars", ".predicate")


def _parts(node: Call) -> tuple[Argument, Node, list[Argument]] | None:
    """Return the frame, the choice of columns, and the other arguments with the functions first."""
    data, *rest = node.arguments or [Argument(None)]
    if data.value is None or data.name not in (None, ".tbl") or any(one.value is None for one in rest):
        return None
    columns: Node = call_of("everything")
    if not node.function.endswith("_all"):
        if (given := _taken(rest, _SELECTING)) is None:
            return None
        is_listed = isinstance(given, Call) and given.function == "vars"
        choice = Call("c", given.arguments) if isinstance(given, Call) and is_listed else call_of("all_of", given)
        columns = call_of("where", given) if node.function.endswith("_if") else choice
    if functions := _taken(rest, (".funs",)):
        rest.insert(0, Argument(functions))
    return Argument(data.value), columns, rest


def _taken(arguments: list[Argument], names: Sequence[str]) -> Node | None:
    """Remove the argument that has one of these names, or else the first without any, and return its value."""
    found = [one for one in arguments if one.name in names] or [one for one in arguments if one.name is None]
    return arguments.pop(arguments.index(found[0])).value if found else None


def _functions_in(node: Node, more: Sequence[Argument]) -> list[tuple[str | None, str, Node | None]]:
    """Return for each function the name that it was given, the one that dplyr makes up, and the function."""
    is_list = isinstance(node, Call) and node.function in ("list", "funs", "c")
    is_quoted = isinstance(node, Call) and node.function == "funs"
    found = []
    for place, argument in enumerate(node.arguments if isinstance(node, Call) and is_list else [Argument(node)], 1):
        function, label = argument.value, f"fn{place}"
        match function:
            case Constant(str(name), "character"):
                function, label = Name(name), name
            case Name(name) if is_quoted:
                label = name
            case Name() | Qualified() | Function():
                pass
            case Unary("~", inner):
                label = getattr(inner, "function", "")
            case _ if function and is_quoted:
                function, label = Unary("~", function), getattr(function, "function", "")
            case _:
                function = None
        found.append((argument.name, label, function and with_more(function, more)))
    return found


def _across(columns: Node, rest: list[Argument]) -> Node | None:
    if not rest or rest[0].name or rest[0].value is None:
        return None
    functions = _functions_in(rest[0].value, rest[1:])
    names = [name or label for name, label, _ in functions]
    if not functions or any(function is None for *_, function in functions):
        return None
    if len(functions) == 1 and functions[0][0] is None:
        applied = functions[0][2]
    elif all(names) and len(set(names)) == len(names):
        applied = Call("list", tuple(Argument(one[2], name) for name, one in zip(names, functions, strict=True)))
    else:
        return None
    return Call("across", (Argument(columns), Argument(applied), SCOPED))


def _spellings(verbs: str) -> str:
    return " ".join(f"{verb}_{scope}" for verb in verbs.split() for scope in ("at", "if", "all"))


@package.rewrite(_spellings("mutate summarise summarize"))
def _with_across(node: Call) -> Node | None:
    if (parts := _parts(node)) is None or (each := _across(*parts[1:])) is None:
        return None
    return Call(node.function.partition("_")[0], (parts[0], Argument(each)), "dplyr")


@package.rewrite(_spellings("select rename"))
def _as_select_or_rename(node: Call) -> Node | None:
    if (parts := _parts(node)) is None:
        return None
    data, columns, rest = parts
    if node.function.startswith("select"):
        data, columns = Argument(Call("select", (data, Argument(columns)), "dplyr")), call_of("everything")
        if not rest:
            return data.value
    match rest and rest[0].value and _functions_in(rest[0].value, rest[1:]):
        case [(None, _, function)] if function:
            return Call("rename_with", (data, Argument(function), Argument(columns)), "dplyr")
    return None
