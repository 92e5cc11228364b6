"""MuMIn's calls. Their conditions are evaluated in the table of models, so they stay R's text."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Name, names_in
from rstep.port import analysis, models
from rstep.port import code as python
from rstep.port.calls import ArgumentRule, first_kind, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.matching import Matched
from rstep.port.results import WEIGHTS
from rstep.port.table import TABLE

_CRITERIA = ("AIC", "BIC", "AICc", "QAIC", "QAICc")


def _as_text(context: Context, is_of_table: bool) -> ArgumentRule:
    def rule(match: Matched) -> Code | None:
        node = match.argument.value
        if match.parameter == "rank" and isinstance(node, Name) and node.name in _CRITERIA:
            return None if context.scope.find(node.name) else python.string(node.name)
        # The second argument of model.avg may be a subset too.
        is_condition = match.parameter in ("subset", "condition") or (is_of_table and not match.parameter)
        if node is None or not is_condition or isinstance(node, Constant):
            return None
        for name in names_in(node):
            context.check_not_lost(name)
        return python.string(analysis.label_of(node))

    return rule


def dredged(context: Context, node: Call) -> Code:
    return models.refitted(context, node, _as_text(context, is_of_table=False))


def of_models(context: Context, node: Call) -> Code:
    """Of a table, or of models, whose rows R labels with their expressions."""
    is_of_table = first_kind(context, node).result == "model.selection"
    unnamed = [argument.value for argument in node.arguments if not argument.name and argument.value is not None]
    if node.function == "model.sel" and len(unnamed) > 1 and not all(map(_keeps_its_name, unnamed)):
        named = (Argument(a.value, a.name or analysis.label_of(a.value)) for a in node.arguments if a.value is not None)
        node = replace(node, arguments=tuple(named))
    return table_call(context, node, _as_text(context, is_of_table))


def weights(context: Context, node: Call) -> Code:
    """Those of plain values are plain numbers. Those of a table have its names and its criterion."""
    call = table_call(context, node)
    given = node.arguments[0].value
    is_plain = first_kind(context, node).is_atomic or getattr(given, "function", None) in _CRITERIA
    return context.base("as_numeric", call, kind=WEIGHTS) if is_plain else call


def _keeps_its_name(node: object) -> bool:
    return isinstance(node, Name) and python.is_identifier(node.name)


def part_of_table(context: Context, node: Call) -> Code | None:
    """`subset`, `head` and `tail` of a selection table are tables again."""
    kind = first_kind(context, node)
    if kind.result != "model.selection":
        return None
    if node.function != "subset":
        table, *count = (context.expression(argument.value) for argument in node.arguments if argument.value)
        return python.call(f"{table.within(python.ATOM)}.{node.function}", [code.text for code in count], kind)
    if any(argument.name == "select" for argument in node.arguments):
        raise Untranslatable("rstep keeps all the columns of a selection table")
    arguments = tuple(replace(a, name="condition") if a.name == "subset" else a for a in node.arguments)
    entry = replace(TABLE["subset"], passes_on=True)
    return table_call(context, replace(node, arguments=arguments), _as_text(context, False), entry=entry).of(kind)
