"""The verbs after `rowwise`, as verbs on whole columns. No frame carries that mark, so the pipe must end it."""

from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.packages.dplyr.by_group import BY_VALUE, OPERATORS
from rstep.port.packages.dplyr.verbs import package
from rstep.port.passes.lower.invocation import Invocation

_OF_ONE_VECTOR = ("mean", "median", "sd", "var")
_OF_ALL_ARGUMENTS = ("sum", "min", "max")


def _for_all_rows(node: Node) -> Node:
    """Return what gives the value of each row at once."""
    match node:
        case Constant() | Name():
            return node
        case Parentheses() | Unary("-" | "!"):
            return analysis.mapped(node, _for_all_rows)
        case Chain(_, operators) if set(operators) <= OPERATORS:
            return analysis.mapped(node, _for_all_rows)
        case Call(name) if name in (*BY_VALUE, "ifelse", "if_else"):
            return analysis.mapped(node, _for_all_rows)
        case Call(name, arguments) if name in _OF_ONE_VECTOR + _OF_ALL_ARGUMENTS:
            options = [one for one in arguments if one.name == "na.rm"]
            if cells := _cells(name, [one for one in arguments if one not in options]):
                margin = Argument(Constant(1.0))
                return Call("apply", (Argument(call_of("as.matrix", cells)), margin, Argument(Name(name)), *options))
    raise Untranslatable("after rowwise, rstep takes only arithmetic, and the usual summaries of columns")


def _cells(function: str, given: list[Argument]) -> Node | None:
    match given:
        case [Argument(Call("c_across", choices), None)]:
            return Call("pick", tuple(Argument(one.value) for one in choices), "dplyr")
        case [Argument(Call("c", values), None)]:
            given = list(values)
        case _ if function in _OF_ONE_VECTOR:
            return None
    columns = [Argument(_for_all_rows(one.value), f"x{place}") for place, one in enumerate(given) if one.value]
    return Call("tibble", tuple(columns), "tibble") if columns and not any(one.name for one in given) else None


def _on_columns(node: Node | None) -> Node | None:
    """Return the same steps without `rowwise`, or None if they do not follow one."""
    match node:
        case Call("rowwise", (data,)):
            return Call("as_tibble", (data,), "tibble")
        case Call("mutate" | "filter" | "select" as verb, (Argument(data, None), *rest)) if inner := _on_columns(data):
            if verb != "select":
                rest = [Argument(one.value and _for_all_rows(one.value), one.name) for one in rest]
            return Call(verb, (Argument(inner), *rest), "dplyr")
    return None


@package.rewrite("ungroup pull")
def _ended(node: Call) -> Node | None:
    inner = _on_columns(node.arguments[0].value) if node.arguments else None
    return inner and Call(node.function, (Argument(inner), *node.arguments[1:]), "dplyr")


@package.rule("rowwise", python=None)
def _unended(call: Invocation) -> py.Expr:
    raise Untranslatable("rstep has rowwise only before mutate, filter or select, in a pipe that ungroup or pull ends")
