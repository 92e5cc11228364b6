"""A tibble is a data frame to Python. The port follows which frames are tibbles, also through lists and functions."""

from dataclasses import replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Constant, Name, names_in
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import argument_of, first_kind, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.functions import own_function
from rstep.port.kinds import UNKNOWN, Kind, frame, list_of
from rstep.port.matching import Matched
from rstep.port.results import CLASSES
from rstep.port.verb_arguments import of_rows, reads_piped


def split(context: Context, node: Call) -> Code:
    first, *rest = node.arguments or [Argument(None)]
    outer = context.piped
    if isinstance(first.value, Name) and reads_piped(tuple(rest)):  # As in `d %>% split(.$group)`
        context.piped = context.expression(first.value)
    try:
        return table_call(context, node).of(list_of(first_kind(context, node)))
    finally:
        context.piped = outer


def mapped(context: Context, node: Call) -> Code:
    """`lapply` and its relatives. A function that gets each of a list of tibbles is translated for a tibble."""
    values, function = argument_of(node, "X"), argument_of(node, "FUN")
    item = context.kind_of(values).item if values else None
    gives = [UNKNOWN]

    def rule(match: Matched) -> Code | None:
        if match.parameter != "FUN" or function is None:
            return None
        given = function
        if item and isinstance(given, Name) and len(node.arguments) == 2:
            given = Function((Argument(None, "x"),), analysis.as_braces(Call(given.name, (Argument(Name("x")),))))
        if isinstance(given, Function):
            code = context.function(given, item or UNKNOWN)
        elif item:
            raise Untranslatable("the function would take each tibble for a data frame: write it out as function(x)")
        elif isinstance(given, Name) and own_function(context, given.name):
            code = context.function_named(given.name)
        else:
            return None
        gives.append(code.kind.item or UNKNOWN)
        return code

    call = table_call(context, node, rule)
    return call.of(list_of(gives[-1])) if gives[-1].may_be_tibble else call


def called(context: Context, node: Call) -> Code:
    """`do.call`, which mostly binds a list of frames."""
    call, values, what = table_call(context, node), argument_of(node, "args"), argument_of(node, "what")
    if values is None or (item := context.kind_of(values).item) is None:
        return call
    is_rbind = what in (Name("rbind"), Constant("rbind", "character"))
    return call.of(item.with_other_rows() if is_rbind else Kind("unclear"))


def tidied(context: Context, node: Call) -> Code:
    """broom's `tidy` and `glance`."""
    of = first_kind(context, node).result
    if of and not hasattr(CLASSES[of].python, node.function):
        raise Untranslatable(f"rstep has no {node.function} for this result")
    return table_call(context, node)


def made(context: Context, node: Call) -> Code:
    """`tibble`, in which each column sees those before it."""
    kind, texts = frame({}, groups=()), []
    for argument in node.arguments:
        name = argument.name or analysis.label_of(argument.value or Name(""))
        if name.startswith(".") or name in kind.columns:
            raise Untranslatable(f"rstep's tibble cannot take a column or argument called {name}")
        if argument.value and not names_in(argument.value) & kind.columns.keys():
            value = context.expression(argument.value)
        else:
            value = of_rows(context, Code("", replace(kind, rows=None)), argument.value)
        texts.append(python.by_name(name, value.argument))
        kind = frame({**kind.columns, name: Kind(mode=value.kind.mode)}, groups=())
    return python.call(f"{context.names.module('dplyr')}.tibble", texts, kind)
