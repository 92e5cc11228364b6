"""The formulas of `aggregate`, `xtabs` and the tests. rstep.base reads only a frame, so the port adds the rest."""

from collections.abc import Iterator

from rstep.language.syntax import Call, Chain, Dot, Name, Node, Unary, names_in, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Use
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import Matched

_HOLD_DATA = ("data", "by", "y")  # The last two are the second parameters of aggregate and of the tests.


def _variables(node: Node) -> Iterator[Node]:
    match node:
        case Chain(operands, operators) if set(operators) <= {"~", "+", "*"}:
            for operand in operands:
                yield from _variables(operand)
        case Unary("~", operand):
            yield from _variables(operand)
        case Call("cbind", arguments):
            yield from (argument.value for argument in arguments if argument.value)
        case _:
            yield node


def tested(call: Invocation) -> py.Expr:
    """Lower a statistical test, which prints the expressions of its data."""
    given = [value for name in ("x", "y", "formula", "model") if (value := call.argument(name)) is not None]
    if given and not analysis.is_formula(given[0]) and call.value(given[0]).kind.form != "formula":
        call = call.adding(data_name=analysis.text(" and ".join(map(analysis.label_of, given))))
    return with_variables(call)


def with_variables(call: Invocation) -> py.Expr:
    """Lower a call, and give its frame a column for each variable of its formula that is not one yet."""
    context, matches = call.context, call.matches()
    described = matches[0].argument.value if matches else None
    if described is None or not analysis.is_formula(described) or Dot() in walk(described):
        return call.emit()
    given = [m for m in matches[1:] if m.parameter in _HOLD_DATA and m.argument.value]
    holder = next((m for m in given if m.parameter == "data"), None) or next(iter(given), None)
    data = call.value(holder.argument.value) if holder and holder.argument.value else None
    if data and data.kind.form == "function":
        raise Untranslatable("name the function, as in FUN = mean")
    outside = {
        analysis.label_of(one): one
        for one in _variables(described)
        if names_in(one) and (data is None or _is_more_than_a_column(context, one, data))
    }
    if not outside:
        return call.emit()
    if data is None:
        values = [py.Keyword(name, context.expression(one).exact) for name, one in outside.items()]
        whole, call = base("data_frame", *values, check_names=False), call.adding(data=Name(""))
    else:
        data = context.named(data, "frame")
        with context.masked(data):
            columns = {name: context.expression(one, Use.ANY_NAMES) for name, one in outside.items()}
        whole = py.method(
            data, "assign", *(py.Keyword(name, base("as_column", one, data)) for name, one in columns.items())
        )

    def rule(match: Matched) -> py.Expr | None:
        if match.argument.value is described:
            return py.string(analysis.label_of(described))
        return whole if match == holder or match.argument.value == Name("") else None

    return call.emit(rule)


def _is_more_than_a_column(context: Context, variable: Node, data: py.Expr) -> bool:
    if not isinstance(variable, Name):
        return True
    return variable.name not in data.kind.columns and context.scope.find(variable.name) is not None
