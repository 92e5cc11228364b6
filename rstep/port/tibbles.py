"""The calls that make a tibble. From there on, the value itself carries that mark and its groups."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Name, names_in
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import first_kind, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.kinds import Kind, frame, tibble
from rstep.port.results import CLASSES
from rstep.port.verb_arguments import in_dplyr, of_rows, reads_piped


def split(context: Context, node: Call) -> Code:
    first, *rest = node.arguments or [Argument(None)]
    outer = context.piped
    if isinstance(first.value, Name) and reads_piped(tuple(rest)):  # As in `d %>% split(.$group)`
        context.piped = context.expression(first.value)
    try:
        return table_call(context, node)
    finally:
        context.piped = outer


def as_tibble(context: Context, plain: Code) -> Code:
    """Mark the result of a function that gives a plain frame in rstep, and a tibble in R."""
    kind = tibble(plain.kind.with_other_rows())
    return python.call(f"{plain.within(python.ATOM)}.pipe", [in_dplyr(context, "as_tibble")], kind)


def tidied(context: Context, node: Call) -> Code:
    """broom's `tidy` and `glance`."""
    of = first_kind(context, node).result
    if of and not hasattr(CLASSES[of].python, node.function):
        raise Untranslatable(f"rstep has no {node.function} for this result")
    return as_tibble(context, table_call(context, node))


def made(context: Context, node: Call) -> Code:
    """`tibble`, in which each column sees those before it."""
    kind, texts = frame({}), []
    for argument in node.arguments:
        name = argument.name or analysis.label_of(argument.value or Name(""))
        if name.startswith(".") or name in kind.columns:
            raise Untranslatable(f"rstep's tibble cannot take a column or argument called {name}")
        if argument.value and not names_in(argument.value) & kind.columns.keys():
            value = context.expression(argument.value)
        else:
            value = of_rows(context, Code("", replace(kind, rows=None)), argument.value)
        texts.append(python.by_name(name, value.argument))
        kind = frame({**kind.columns, name: Kind(mode=value.kind.mode)})
    return context.base("tibble", *texts, kind=tibble(kind))
