"""`aes` and its kin. An expression stays R's text, as a formula does, unless it needs what only a port can compute."""

from dataclasses import replace

from rstep.language.deparse import deparse
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Parentheses, names_in, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, frame
from rstep.port.packages.ggplot2.arguments import PART, attempt, given, is_null, own, p9, part
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.formulas import check_evaluable
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

SPELLINGS = {"col": "color", "pch": "shape", "cex": "size", "lty": "linetype", "lwd": "size", "linewidth": "size"}
_MAPPED = """x y xmin xmax ymin ymax xend yend xintercept yintercept slope intercept color fill alpha size shape stroke
    linetype group label sample weight lower middle upper width height angle"""
_LOOKS = ("hjust", "vjust", "fontface", "family", "text")
_OF_STATISTICS = {"count", "density", "ncount", "ndensity", "prop", "scaled", "width", "x", "y", "n"}


@part("aes aes_string")
def _aes(call: Invocation) -> py.Expr:
    context, nodes = call.context, given(call.node, "x y")
    if unknown := [name for name in nodes if SPELLINGS.get(name, name) not in (*_MAPPED.split(), *_LOOKS)]:
        raise Untranslatable(f"plotnine has no aesthetic {unknown[0]}")
    context.drop_looks("aes", [name for name in nodes if name in _LOOKS])
    found = {
        SPELLINGS.get(name, name): mapped(context, node) if call.node.function == "aes" else context.expression(node)
        for name, node in nodes.items()
        if name not in _LOOKS and not is_null(node)
    }
    if any(map(is_null, nodes.values())):
        raise Untranslatable("plotnine cannot take an aesthetic away")
    leading = [found.pop(name) for name in ("x", "y") if "x" in nodes and name in found]
    return own("aes", *leading, kind=PART, **found)


def named_by(context: Context, node: Node) -> py.Expr | None:
    """Return the column's name, where this is such as `.data[[name]]` or `!!sym(name)`."""
    inner = getattr(getattr(node, "operand", None), "operand", node)
    match inner:
        case Index(Name(".data"), "[[" | "$", (Argument(name),)) if name:
            return context.expression(name)
        case Call("sym" | "as.name", (Argument(name),)) if name and inner is not node:
            return context.expression(name)
    return None


def mapped(context: Context, node: Node) -> py.Value:
    """Lower the expression of one aesthetic."""
    if name := named_by(context, node):
        return name
    if (computed := _after_statistic(node)) != node:
        return p9("after_stat", _as_python(computed))
    if (
        effects_of(context, node) & ~Effect.UNKNOWN
        or any(isinstance(one, Dot) for one in walk(node))
        or "!!" in analysis.label_of(node)
    ):
        raise Untranslatable(f"rstep cannot evaluate the aesthetic {analysis.label_of(node)}")
    if any(name in names_in(node) for name in (".data", "...")):
        return _computed(context, node)
    try:
        with attempt(context):
            return as_text(context, node)
    except Untranslatable:
        return _computed(context, node)


def as_text(context: Context, node: Node) -> str:
    check_evaluable(context, node)
    context.scope.share(names_in(node))
    return node.name if isinstance(node, Name) else deparse(node)


def _computed(context: Context, node: Node) -> py.Expr:
    """Return an aesthetic as a function of the rows.

    A name that the script has no variable for is a column, and any other vector may be one too.
    """
    label, name = analysis.label_of(node), context.names.new("rows")
    variables = {one: context.scope.find(one) for one in sorted(names_in(node) - {"T", "F", "pi"})}
    is_sure = all(not found or not (found.kind.is_atomic or found.kind.form is None) for found in variables.values())
    absent = (one for one, found in variables.items() if not found and not context.in_packages(one))
    columns = {one: UNKNOWN for one in absent if not context.data_set(one, None, is_surely_data=False)}
    rows = py.Name(name, kind=replace(frame(columns, is_plain=False), has_all_columns=is_sure))
    with context.masked(rows), context.within_lambda():
        return own("computed", label, py.Lambda((name,), context.expression(node)))


def _after_statistic(node: Node) -> Node:
    """Return the expression without its marks of what a statistic computes."""
    match node:
        case Name(name) if len(name) > 4 and name[:2] == name[-2:] == "..":
            return Name(name[2:-2])
        case Call("after_stat" | "stat", (Argument(inner),)) if inner:
            return inner
    return analysis.mapped(node, _after_statistic)


def _as_python(node: Node) -> str:
    """Return the text for `after_stat`.

    plotnine runs this text, so it may hold only arithmetic that reads alike in both languages.
    """
    for one in walk(node):
        match one:
            case Name(name) if name in _OF_STATISTICS:
                pass
            case Chain(_, operators) if set(operators) <= set("+-*/"):
                pass
            case Constant(float(), "double") | Parentheses() | Call("sum" | "max", (Argument(_, None),)):
                pass
            case _:
                raise Untranslatable(f"plotnine cannot compute {analysis.label_of(node)} from a statistic")
    return deparse(node)
