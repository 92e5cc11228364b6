"""Expressions on a frame's rows, and tibbles, for the packages that share them."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Dot, Node, names_in, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use, tibble
from rstep.port.passes.lower.context import Context


def of_rows(context: Context, data: Kind, node: Node | None, use: Use = Use.ANY_NAMES) -> py.Expr:
    """Return a function of the frame or of one group, with the kind of its value. A constant stays as it is."""
    if node is None or not analysis.is_expression(node):
        raise Untranslatable("a verb's argument has statements in it")
    open_frames = {mask.frame.name for mask in context.masks if isinstance(mask.frame, py.Name)}
    wanted = [name for name in ("d", "df", "rows") if name not in open_frames] or [f"rows{len(open_frames)}"]
    rows = py.Name(context.names.new(*wanted), kind=replace(data, is_one_group=bool(data.groups)))
    with context.masked(rows), context.within_lambda():
        value = context.expression(node, use)
    if value == py.call(count := py.Imported("R", "nrow"), rows):
        return count.of(value.kind)
    is_constant = not names_in(node) and not analysis.called(node) and Dot() not in walk(node)
    return value if is_constant else py.Lambda((rows.name,), value, kind=value.kind)


def reads_piped(arguments: Sequence[Argument]) -> bool:
    """Return whether a dot is the piped value. One in a formula or in an inner pipe is another."""
    parts = [part for argument in arguments if argument.value for part in walk(argument.value)]
    return Dot() in parts and not any(analysis.is_formula(part) or isinstance(part, analysis.Piped) for part in parts)


def as_tibble(plain: py.Expr) -> py.Expr:
    """Mark the result of a function that gives a plain frame in rstep, and a tibble in R."""
    return py.method(plain, "pipe", py.Imported("dplyr", "as_tibble"), kind=tibble(plain.kind.with_other_rows()))


def marking_tibble(function: str) -> py.Expr:
    """Return a lambda that calls one of rstep's functions, and marks its plain frame as a tibble."""
    call = py.call(py.Imported("rstep", function), py.Name("x"), py.Starred(py.Name("more"), "**"))
    return py.Lambda(("x", "**more"), as_tibble(call))
