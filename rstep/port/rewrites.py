"""Calls that mean the same as other R, which the port has."""

from collections.abc import Callable
from dataclasses import replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Chain, Constant, Index, Node, Unary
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


def _select_if(node: Call) -> Node | None:
    match node.arguments:
        case (data, Argument(test, None)):
            return Call("select", (data, Argument(_call("where", test))), "dplyr")
    return None


def _across_if(verb: str) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (data, Argument(test, None), Argument(function, None)):
                return Call(verb, (data, Argument(_call("across", _call("where", test), function))), "dplyr")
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
}


def as_function(node: Node) -> Node:
    """The tidyverse's `~ .x + 1` as `function(.x) .x + 1`."""
    is_short = isinstance(node, Unary) and node.operator == "~"
    return Function((Argument(None, ".x"),), analysis.as_braces(node.operand)) if is_short else node  # type: ignore[union-attr]
