"""Geoms, statistics and positions. plotnine's own classes say which arguments each takes."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Index, Name, Node, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.ggplot2 import arguments as read
from rstep.port.packages.ggplot2.aesthetics import SPELLINGS
from rstep.port.packages.ggplot2.arguments import PART, Convert, given, keywords, p9, part
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.formulas import check_evaluable
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

_GEOMS = """point jitter line path bar col histogram boxplot violin density smooth abline hline vline text label tile
    raster segment errorbar errorbarh ribbon area polygon rect rug step qq qq_line pointrange linerange crossbar
    freqpoly count blank"""
_STATISTICS = "identity count bin density boxplot ydensity smooth qq qq_line summary ecdf sum function"
_POSITIONS = {
    "identity": "", "stack": "vjust reverse", "fill": "vjust reverse", "dodge": "width preserve", "nudge": "x y",
    "dodge2": "width preserve padding reverse", "jitter": "width height seed",
    "jitterdodge": "jitter_width jitter_height dodge_width seed",
}  # fmt: skip
_RENAMED = {"fun": "fun_y", "fun_min": "fun_ymin", "fun_max": "fun_ymax", "hjust": "ha", "vjust": "va"}
_AS_THEY_ARE = """alpha size stroke width height angle na_rm inherit_aes show_legend bins binwidth center boundary
    closed pad se n level span fullrange adjust trim scale coef notch varwidth outlier_size outlier_alpha nudge_x
    nudge_y xintercept yintercept slope intercept label x y xmin xmax ymin ymax xend yend group sides direction
    fatten draw_quantiles"""
_LOOKS = """color fill alpha size stroke shape linetype ha va fontface family lineend linejoin lineheight
    arrow show_legend
    outlier_color outlier_fill outlier_shape outlier_size outlier_alpha outlier_stroke notchwidth check_overlap parse
    label_size label_padding key_glyph staplewidth fatten length outline_type width"""
_POINTS_PER_MM = 2.845


def jitters(node: Call) -> Effect:
    is_named = any(getattr(one.value, "value", None) in ("jitter", "jitterdodge") for one in node.arguments)
    return Effect.RANDOM if is_named or "jitter" in node.function else Effect.NONE


@part(" ".join(f"position_{name}" for name in _POSITIONS), jitters)
def _position(call: Invocation) -> py.Expr:
    names = _POSITIONS[call.node.function.removeprefix("position_")]
    found = keywords(call, given(call.node, names), dict.fromkeys(names.split(), read.value), ())
    if (seed := found.pop("seed", None)) is not None:
        found["random_state"] = seed
    return p9(call.node.function, **found).of(replace(PART, takes_numbers=bool(jitters(call.node))))


def _placed(context: Context, node: Node) -> py.Value:
    if read.constants(node):
        return read.one_of(*_POSITIONS)(context, node)
    return context.expression(node)


def _word(context: Context, node: Node) -> Any:
    """Return the name of a function, which R takes bare or as a string."""
    is_function = isinstance(node, Name) and not context.scope.find(node.name)
    return analysis.label_of(node) if is_function else read.constant(context, node)


def _method(context: Context, node: Node) -> py.Value:
    if (name := _word(context, node)) not in ("lm", "glm", "loess", "auto"):
        raise Untranslatable(f"rstep has no smoother {name}")
    return name


def _formula(context: Context, node: Node) -> py.Value:
    node = read.parsed(node)
    if not (isinstance(node, Chain) and node.operands[0] == Name("y") and names_in(node) <= {"x", "y", "T", "F"}):
        raise Untranslatable("a smoother's formula may name only x and y")
    check_evaluable(context, node)
    return deparse(node)


def _family(context: Context, node: Node) -> py.Value:
    if not (isinstance(node, Call) and node.function == "list" and (nodes := given(node)).keys() == {"family"}):
        raise Untranslatable("rstep's smoother takes only a family in method.args")
    family = nodes["family"]
    return {"family": context.expression(family) if isinstance(family, Call) else _word(context, family)}


def _function(context: Context, node: Node) -> py.Value:
    name = (read.constants(node) or [getattr(node, "name", None)])[0]
    return context.function_named(str(name)) if name else context.expression(analysis.as_function(node))


def _summary(context: Context, node: Node) -> py.Value:
    if (name := _word(context, node)) != "mean_se":
        raise Untranslatable(f"rstep has no {name}")
    return name


def _named_values(context: Context, node: Node) -> py.Value:
    if not (isinstance(node, Call) and node.function == "list"):
        raise Untranslatable("rstep takes only a list() that is written out here")
    return {name: read.value(context, one) for name, one in given(node).items()}


def _bandwidth(context: Context, node: Node) -> py.Value:
    if context.expression(node).kind.is_numeric:
        return read.value(context, node)
    return read.one_of("nrd0")(context, node)


def _marker(context: Context, node: Node) -> py.Value:
    return read.marker(read.constant(context, node))


def rows(context: Context, node: Node) -> py.Expr:
    """Return a plot's or a layer's data, which the plot holds on to."""
    data = context.expression(node)
    if data.kind.form in ("function", "formula") or data.kind.result not in (None, "lm", "glm", "negbin", "aov"):
        raise Untranslatable("rstep takes only a frame or a fit as a plot's data")
    context.scope.share(names_in(node))
    context.share_cells(data)
    return data


_WAYS: dict[str, Convert] = {
    **dict.fromkeys(_AS_THEY_ARE.split(), read.value),
    **dict.fromkeys(("color", "fill", "outlier_color"), read.colour),
    **dict.fromkeys(("shape", "outlier_shape"), _marker),
    **dict.fromkeys(("fun", "fun_y", "fun_ymin", "fun_ymax"), _function),
    **dict.fromkeys(("breaks", "xlim"), read.unnamed_values),
    "linetype": read.line_type,
    "ha": read.alignment("left", "right"),
    "va": read.alignment("bottom", "top"),
    "position": _placed,
    "method": _method,
    "formula": _formula,
    "method_args": _family,
    "fun_data": _summary,
    "args": _named_values,
    "bw": _bandwidth,
}


def _classes(context: Context, function: str, nodes: dict[str, Node]) -> tuple[Any, Any, dict[str, Any]]:
    """Return plotnine's geom and statistic, and the keyword that names the one that the function does not."""
    plotnine = import_module("plotnine")  # It is slow to load.
    first, other = getattr(plotnine, function), "stat" if function.startswith("geom") else "geom"
    choice = read.one_of(*(_STATISTICS if other == "stat" else _GEOMS).split())
    named = {other: choice(context, nodes.pop(other))} if other in nodes else {}
    second = getattr(plotnine, f"{other}_{named.get(other) or first.DEFAULT_PARAMS[other]}")
    return (first, second, named) if other == "stat" else (second, first, named)


def _settings(call: Invocation, geom: Any, stat: Any, nodes: dict[str, Node]) -> dict[str, Any]:
    taken = {*geom.aesthetics(), *geom.DEFAULT_PARAMS, *stat.DEFAULT_PARAMS, "show_legend", "inherit_aes"}
    renamed = SPELLINGS | {old: new for old, new in _RENAMED.items() if old not in taken}
    nodes = {renamed.get(name, name): node for name, node in nodes.items() if not read.is_null(node)}
    known = {*_WAYS, *_LOOKS.split()}
    # R ignores an argument that is for other layers, such as a histogram's binwidth in geom_bar.
    looks = {*_LOOKS.split(), *(known - taken)}
    found = keywords(call, nodes, {name: way for name, way in _WAYS.items() if name in taken}, looks)
    if "shape" in found and "fill" in taken and (shape := read.constant(call.context, nodes["shape"])) is not None:
        if (number := read.shape_number(shape)) < 15:
            found["fill"] = "none"
        elif number < 21:
            found.pop("fill", None)
    if "size" in found and "label" in taken:
        size = found["size"]
        found["size"] = (
            py.operation(size, "*", _POINTS_PER_MM)
            if isinstance(size, py.Expr | list)
            else round(size * _POINTS_PER_MM, 1)
        )
    is_loess = found.get("method", "auto") in ("auto", "loess")
    if is_loess and (found.pop("formula", "y ~ x") != "y ~ x" or "method_args" in found):
        raise Untranslatable("rstep's loess takes no formula or method.args")
    return found


@part(
    " ".join([*(f"geom_{name}" for name in _GEOMS.split()), *(f"stat_{name}" for name in _STATISTICS.split())]), jitters
)
def _layer(call: Invocation) -> py.Expr:
    context, function = call.context, call.node.function
    nodes = given(call.node, "mapping data")
    if (
        "data" not in nodes
        and isinstance(first := nodes.get("mapping"), Name | Index)
        and context.expression(first).kind.form == "frame"
    ):
        raise Untranslatable("R takes a layer's data only by name, or after its aesthetics")
    leading = [context.expression(node)] if (node := nodes.pop("mapping", None)) and not read.is_null(node) else []
    data = {"data": rows(context, node)} if (node := nodes.pop("data", None)) and not read.is_null(node) else {}
    geom, stat, named = _classes(context, function, nodes)
    found = _settings(call, geom, stat, nodes)
    takes_numbers = any(jitters(Call(name, call.node.arguments)) for name in analysis.called(call.node))
    return p9(function, *leading, **data, **named, **found).of(replace(PART, takes_numbers=takes_numbers))


@part("annotate")
def _annotate(call: Invocation) -> py.Expr:
    nodes, plotnine = given(call.node, "geom x y"), import_module("plotnine")
    name = read.one_of(*_GEOMS.split())(call.context, nodes.pop("geom", Name("geom")))
    return p9("annotate", name, **_settings(call, getattr(plotnine, f"geom_{name}"), plotnine.stat_identity, nodes))


_LACKING = """geom_dotplot geom_contour geom_hex geom_bin2d geom_density2d geom_density_2d geom_curve geom_quantile
    geom_function stat_ellipse stat_density2d stat_density_2d coord_polar autoplot"""
read.package.plots(_LACKING, lambda node: Effect.PLOTS | jitters(node))
read.package.describe("vars guide_legend margin unit after_stat alpha rel expansion arrow waiver")
