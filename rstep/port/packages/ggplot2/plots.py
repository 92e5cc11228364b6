"""Whole plots: making one, adding to it, and saving it."""

import re
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Node, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.packages.ggplot2 import arguments as read
from rstep.port.packages.ggplot2.arguments import PART, attempt, given, keywords, own, package, part
from rstep.port.packages.ggplot2.layers import jitters, rows
from rstep.port.passes.effects import MAY_TAKE_NUMBERS, effects_of
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.output import LASTING
from rstep.port.passes.matching import DOTS
from rstep.port.passes.records import Effect

_ONLY_LOOKS = re.compile(r"theme|scale_(colou?r|fill)_(?!identity)|plot_annotation|guides")
_OF_QPLOT = {"main": "title", "xlab": "x", "ylab": "y"}


def plot_of(*parts: py.Expr) -> Kind:
    """Return the kind of a plot that has these parts."""
    kinds = [one.kind for one in parts]
    takes, skips = any(one.takes_numbers for one in kinds), any(one.skips_numbers for one in kinds)
    return Kind("plot", takes_numbers=takes, skips_numbers=skips)


@part("ggplot", Effect.PLOTS)
def _ggplot(call: Invocation) -> py.Expr:
    nodes, context = given(call.node, "data mapping"), call.context
    if others := nodes.keys() - {"data", "mapping"}:
        context.drop_looks("ggplot", sorted(others))  # R ignores them.
    data = rows(context, nodes["data"]) if "data" in nodes else py.NONE
    found = [data] if nodes.keys() & {"data", "mapping"} else []
    if "mapping" in nodes:
        found.append(context.expression(nodes["mapping"]))
    context.has_last_plot = True
    return own("ggplot", *found, kind=plot_of())


@part("+.gg")
def _added(call: Invocation) -> py.Expr:
    """Lower a chain of a plot and its parts.

    A part that cannot be translated is left out of the plot, unless no layer would remain.
    """
    context, chain = call.context, call.node.arguments[0].value
    assert isinstance(chain, Chain)
    if not set(chain.operators) <= set("+|/&"):
        raise Untranslatable("rstep has no such operator for plots")
    whole = context.expression(chain.operands[0])
    has_lost, has_layer = False, getattr(chain.operands[0], "function", "") != "ggplot"
    for operator, node in zip(chain.operators, chain.operands[1:], strict=True):
        try:
            with attempt(context):
                added = context.expression(node)
        except Untranslatable as error:
            if (
                operator in "|/"
                or not isinstance(node, Call)
                or node.function in ("aes", "aes_string", "ggplot", "qplot")
            ):
                raise
            whole, has_lost = _without(context, whole, node, error), True
            continue
        has_layer = has_layer or not isinstance(node, Call) or bool(re.match("geom_|stat_", node.function))
        kind = plot_of(whole, added)
        whole = py.operation(
            whole, operator, added, replace(kind, form=PART.form) if whole.kind.form == PART.form else kind
        )
    if has_lost and not has_layer:
        raise Untranslatable("none of its layers can be drawn")
    context.has_last_plot = context.has_last_plot or whole.kind.form == "plot"
    return whole


def _without(context: Context, plot: py.Expr, node: Call, reason: Untranslatable) -> py.Expr:
    if (effects := effects_of(context, node)) & LASTING:
        raise reason
    if _ONLY_LOOKS.match(node.function):
        context.drop_looks("the plot", [f"{node.function}()"])
    else:
        context.lose_layer(f"{node.function}()", reason)
    if _ONLY_LOOKS.match(node.function) or node.function.startswith("scale_"):  # These take no random numbers.
        effects &= ~Effect.UNKNOWN
    if not effects & MAY_TAKE_NUMBERS:
        return plot
    context.lose_draws()
    return plot.of(replace(plot.kind, takes_numbers=True, skips_numbers=True))


def _qplot_effects(node: Call) -> Effect:
    return Effect.PLOTS | (Effect.RANDOM if analysis.text("jitter") in walk(node) else jitters(node))


@part("qplot", _qplot_effects)
def _qplot(call: Invocation) -> py.Expr:
    """Lower `qplot` as the ggplot that it stands for. `I` marks a value that is set and not mapped."""
    nodes = given(call.node, "x y")

    def made(function: str, **arguments: Node) -> Call:
        return Call(function, tuple(Argument(node, name) for name, node in arguments.items()), "ggplot2")

    usual = "point" if "y" in nodes else "histogram"
    if "sample" in nodes:
        usual = "qq"
    geoms = read.constants(nodes.pop("geom")) if "geom" in nodes else [usual]
    if not geoms or ("y" in nodes and "x" not in nodes):
        raise Untranslatable("rstep's qplot needs x, and geoms that are written out")
    rest = [made(name, x=nodes.pop(name)) for name in ("xlim", "ylim") if name in nodes]
    if titles := {new: nodes.pop(old) for old, new in _OF_QPLOT.items() if old in nodes}:
        rest.append(made("labs", **titles))
    if facets := nodes.pop("facets", None):
        rest.append(made("facet_grid" if isinstance(facets, Chain) else "facet_wrap", facets=facets))
    if axes := nodes.pop("log", None):
        rest += [made(f"scale_{axis}_log10") for axis in "xy" if axis in str(read.constant(call.context, axes))]
    data = {"data": nodes.pop("data")} if "data" in nodes else {}
    settings: dict[str, Node] = {
        name: nodes.pop(name) for name in ("bins", "binwidth", "method", "se", "formula") if name in nodes
    }
    for name, node in list(nodes.items()):
        if isinstance(node, Call) and node.function == "I" and node.arguments[0].value:
            settings[name] = node.arguments[0].value
            del nodes[name]
    parts = (
        made("ggplot", **data, mapping=made("aes", **nodes)),
        *(made(f"geom_{one}", **settings) for one in geoms),
        *rest,
    )
    return call.context.expression(Chain(parts, ("+",) * (len(parts) - 1)))


def built(context: Context, node: Node | None) -> list[py.Expr]:
    """Return the plot that a call builds, or nothing for the last one."""
    if node is None or getattr(node, "function", "") == "last_plot":
        if not context.has_last_plot:
            raise Untranslatable("R's last plot may be one that the port lacks")
        return []
    if (plot := context.expression(node)).kind.form not in ("plot", None):
        raise Untranslatable("it is not given a plot that the port has")
    if plot.kind.skips_numbers:
        context.lose_draws()
    return [plot]


def _check_saving(context: Context, passed: dict[str | None, py.Expr]) -> None:
    for name, value in passed.items():
        if name not in ("plot", "scale", "width", "height", "units") and not (name == "dpi" and value.kind.is_numeric):
            raise Untranslatable(f"rstep's ggsave cannot take {name or 'an unnamed argument'} through the dots")
    if "plot" not in passed:
        built(context, None)
    elif passed["plot"].kind.skips_numbers:
        context.lose_draws()


@package.rule(
    "ggsave", is_plot=True, is_visible=False, effects=Effect.PLOTS, in_grammar="action", check_dots=_check_saving
)
def _ggsave(call: Invocation) -> py.Expr:
    has_dots = call.node.arguments[-1:] == (DOTS,)
    node = replace(call.node, arguments=call.node.arguments[:-1]) if has_dots else call.node
    context, nodes = call.context, given(node, "filename plot device path scale width height units dpi")
    if "filename" not in nodes:
        raise Untranslatable("ggsave needs a file")
    file = context.expression(nodes.pop("filename"))
    plot = [] if has_dots and "plot" not in nodes else built(context, nodes.pop("plot", None))
    ways: dict[str, read.Convert] = dict.fromkeys(("path", "scale", "width", "height", "units", "dpi"), read.value)
    ways["device"] = read.one_of("png", "pdf", "jpeg", "jpg", "tiff", "svg", "eps", "ps")
    if isinstance(dpi := nodes.get("dpi"), Constant) and isinstance(dpi.value, str):
        del ways["dpi"]
    context.use_file(None if "path" in nodes else file.kind.constant, is_written=True)
    found = keywords(call, nodes, ways, ("device", "dpi", "bg", "limitsize", "type", "compression"))
    saved = own("ggsave", file, *plot, **found)
    more = (py.Starred(py.Name(context.names.new("kwargs")), "**"),) if has_dots else ()
    return replace(saved, arguments=(*saved.arguments, *more), has_effect=True)


@package.rule("layer_data get_layer_data", effects=Effect.PLOTS)
def _layer_data(call: Invocation) -> py.Expr:
    nodes = given(call.node, "plot i")
    plot = built(call.context, nodes.pop("plot", None))
    return own("layer_data", *plot, **keywords(call, nodes, {"i": read.value}, ()))
