"""The formulas of `aggregate`, `xtabs` and the tests. rstep.base reads only a frame, so the port adds the rest."""

from collections.abc import Iterator
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Dot, Name, Node, Unary, names_in, walk
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import match_call, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.matching import Matched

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


def with_variables(context: Context, node: Call) -> Code:
    matches = match_call(node)
    described = matches[0].argument.value if matches else None
    if described is None or not analysis.is_formula(described) or Dot() in walk(described):
        return table_call(context, node)
    given = [m for m in matches[1:] if m.parameter in _HOLD_DATA and m.argument.value]
    holder = next((m for m in given if m.parameter == "data"), None) or next(iter(given), None)
    data = context.expression(holder.argument.value) if holder and holder.argument.value else None
    if data and data.kind.form == "function":
        raise Untranslatable("name the function, as in FUN = mean")
    outside = [
        variable
        for variable in _variables(described)
        if names_in(variable) and (data is None or _is_more_than_a_column(context, variable, data))
    ]
    if not outside:
        return table_call(context, node)
    if data is None:
        values = [python.by_name(analysis.label_of(one), context.expression(one).text) for one in outside]
        whole = context.base("data_frame", *dict.fromkeys(values), "check_names=False")
        node = replace(node, arguments=(*node.arguments, Argument(Name(""), "data")))
    else:
        data = context.named(data, "frame")
        with context.masked(data):
            columns = {analysis.label_of(one): context.expression(one, Use.ANY_NAMES) for one in outside}
        values = [python.by_name(name, context.as_column(code, data).text) for name, code in columns.items()]
        whole = python.call(f"{data.text}.assign", values)

    def rule(match: Matched) -> Code | None:
        if match.argument.value is described:
            return python.string(analysis.label_of(described))
        return whole if match == holder or match.argument.value == Name("") else None

    return table_call(context, node, rule)


def _is_more_than_a_column(context: Context, variable: Node, data: Code) -> bool:
    if not isinstance(variable, Name):
        return True
    return variable.name not in data.kind.columns and context.scope.find(variable.name) is not None
