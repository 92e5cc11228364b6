"""Calls that mean the same as other R, which the port has."""

from collections.abc import Callable
from dataclasses import replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Unary, names_in, walk
from rstep.port import analysis

_FALSE = Constant(0.0, "logical")


def _call(function: str, *values: Node | None) -> Call:
    return Call(function, tuple(map(Argument, values)))


def _map(node: Call) -> Node | None:
    arguments = [replace(argument, name="FUN") if argument.name == "f" else argument for argument in node.arguments]
    return Call("mapply", (*arguments, Argument(_FALSE, "SIMPLIFY")))


def _is_element(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(value, None), Argument(table, None)) if value and table:
            return Chain((value, table), ("%in%",))
    return None


def _attribute(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(terms, None), Argument(Constant("term.labels"), None)):
            return _call("as.character", _call("labels", _call("terms", terms)))
        case (Argument(Call("logLik") as likelihood, None), Argument(Constant("df"), None)):
            return Index(likelihood, "$", node.arguments[1:])
    return None


def _table_as_frame(node: Call) -> Node | None:
    return _call("as.data.frame", _call("unclass", node.arguments[0].value)) if len(node.arguments) == 1 else None


def _plain_read_csv(node: Call) -> Node | None:
    """An empty `cols()` only silences readr, and `locale` may give no more than the encoding."""
    arguments = []
    for argument in node.arguments:
        match argument:
            case Argument(Call("locale", (Argument(_, "encoding") as encoding,)), "locale"):
                arguments.append(encoding)
            case Argument(Call("cols", ()), "col_types"):
                pass
            case _:
                arguments.append(argument)
    return None if tuple(arguments) == node.arguments else replace(node, arguments=tuple(arguments))


def _select_if(node: Call) -> Node | None:
    match node.arguments:
        case (data, Argument(test, None)):
            return Call("select", (data, Argument(_call("where", test))), "dplyr")
    return None


def _across_if(verb: str) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (data, Argument(test, None), Argument(function, None)) if getattr(function, "function", "") != "list":
                return Call(verb, (data, Argument(_call("across", _call("where", test), function))), "dplyr")
        return None

    return rewrite


def _across_at(verb: str) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (data, Argument(Call("vars", chosen), None), Argument(function, None)):
                columns: Node | None = Call("c", chosen)
            case (data, Argument(given, None), Argument(function, None)):
                columns = _call("all_of", given)
            case (data, Argument(function, None)) if node.function.endswith("_all"):
                columns = _call("everything")
            case _:
                return None
        is_one = getattr(function, "function", None) != "list"  # Several would be named otherwise than by across.
        return Call(verb, (data, Argument(_call("across", columns, function))), "dplyr") if is_one else None

    return rewrite


def _mutate(node: Call) -> Node | None:
    """A later `across` starts a call of its own."""
    for place, argument in reversed(list(enumerate(node.arguments))[2:]):
        if argument.name is None and getattr(argument.value, "function", None) == "across":
            if any(Dot() in walk(a.value) for a in node.arguments[place + 1 :] if a.value):
                return None  # It would then stand for the changed frame.
            earlier = replace(node, arguments=node.arguments[:place])
            return replace(node, arguments=(Argument(earlier), *node.arguments[place:]))
    return None


def _by_new_columns(node: Call) -> Node | None:
    """`group_by(high = x > 1)` makes the column first, and so does `count`."""
    data, *keys = node.arguments or [Argument(None)]
    new = [key for key in keys if key.name and key.name not in ("sort", "name", "wt") and key.name[0] != "."]
    if not new or data.name:
        return None
    made = Call("mutate", (data, *new), node.package)
    return replace(node, arguments=(Argument(made), *(Argument(Name(str(k.name))) if k in new else k for k in keys)))


def _min_rank(node: Call) -> Node | None:
    options = (
        Argument(Constant("min", "character"), "ties.method"),
        Argument(Constant("keep", "character"), "na.last"),
    )
    return Call("rank", (*node.arguments, *options)) if len(node.arguments) == 1 else None


def _tally(node: Call) -> Node | None:
    return (
        Call("summarise", (*node.arguments, Argument(_call("n"), "n")), "dplyr") if len(node.arguments) == 1 else None
    )


def _purrr(then: Callable[[Node], Node]) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (values, Argument(Name() | Function() | Unary("~") as function, None), *more):
                return then(Call("lapply", (values, Argument(as_function(function)), *more)))
        return None

    return rewrite


# Each gives None for arguments that it does not know.
REWRITES: dict[str, Callable[[Call], Node | None]] = {
    "Map": _map,
    "is.element": _is_element,
    "attr": _attribute,
    "select_if": _select_if,
    "mutate_if": _across_if("mutate"),
    "summarise_if": _across_if("summarise"),
    "summarize_if": _across_if("summarise"),
    **dict.fromkeys(("mutate_at", "mutate_all"), _across_at("mutate")),
    **dict.fromkeys(("summarise_at", "summarize_at", "summarise_all", "summarize_all"), _across_at("summarise")),
    "mutate": _mutate,
    "tally": _tally,
    **dict.fromkeys(("group_by", "count"), _by_new_columns),
    "min_rank": _min_rank,
    "as.data.frame.matrix": _table_as_frame,
    "read_csv": _plain_read_csv,
    "update.formula": lambda node: replace(node, function="update"),
    "map": _purrr(lambda results: results),
    "map_dbl": _purrr(lambda results: _call("vapply", results, Name("as.numeric"), Constant(0.0))),
    **dict.fromkeys(("map_df", "map_dfr"), _purrr(lambda results: Call("bind_rows", (Argument(results),), "dplyr"))),
}


def as_function(node: Node) -> Node:
    """The tidyverse's `~ .x + 1` as `function(.x) .x + 1`."""
    if not (isinstance(node, Unary) and node.operator == "~"):
        return node
    name = ".x" if ".x" in names_in(node) else "."
    return Function((Argument(None, name),), analysis.as_braces(node.operand))
