"""Scales, limits, titles, facets and coordinates."""

from collections.abc import Callable
from typing import Any

from rstep.language.syntax import Call, Chain, Dot, Name, Node, Unary
from rstep.plotting.brewer import BREWER
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.ggplot2 import arguments as read
from rstep.port.packages.ggplot2.aesthetics import SPELLINGS, as_text, named_by
from rstep.port.packages.ggplot2.arguments import Convert, given, keywords, p9, part
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation

_TITLED = ("x", "y", "color", "fill", "size", "shape", "alpha", "linetype", "title", "subtitle", "caption", "tag")
_FORMATS = {"percent": "label_percent", "comma": "label_comma", "dollar": "label_dollar"}
_LOOKS = (
    "breaks",
    "minor_breaks",
    "n_breaks",
    "labels",
    "expand",
    "guide",
    "position",
    "sec_axis",
    "na_value",
    "space",
)
_IN_PLOTNINE = {"viridis_c": "cmap", "viridis_d": "cmap_d"}


def _names(aesthetics: str, kinds: str) -> str:
    return " ".join(f"scale_{aesthetic}_{kind}" for aesthetic in aesthetics.split() for kind in kinds.split())


def _breaks(context: Context, node: Node) -> py.Value:
    return [] if read.is_null(node) else read.unnamed_values(context, node)


def _labels(context: Context, node: Node) -> py.Value:
    name = getattr(node, "name", None) or (node.function if isinstance(node, Call) and not node.arguments else "")
    if (style := _FORMATS.get(name.removeprefix("label_").removesuffix("_format"))) and not context.scope.find(name):
        return py.call(py.Imported("mizani.labels", style))
    return False if read.is_null(node) else read.values(context, node)


def _expansion(_: Context, node: Node) -> py.Value:
    if len(found := read.constants(node) or ()) not in (2, 4):
        raise Untranslatable("the expansion is not a constant")
    return tuple(found)


def _is_hidden(node: Node) -> bool:
    return read.constants(node) == ["none"] or node == Name("F") or getattr(node, "value", None) == 0


def _hidden(_: Context, node: Node) -> py.Value:
    if not _is_hidden(node):
        raise Untranslatable("rstep only hides a guide")
    return None


def _distinct(convert: Callable[[Any], Any]) -> Convert:
    """Return a converter of a scale's values that refuses if two become one.

    Two of R's shapes may be one of matplotlib's, and the groups would then look alike.
    """

    def converted(context: Context, node: Node) -> py.Value:
        if not (found := read.constants(node)):
            raise Untranslatable("the values are not constants")
        if len(set(own := [convert(one) for one in found])) < len(set(found)):
            raise Untranslatable("plotnine cannot tell the values apart")
        return read.with_names(node, own)

    return converted


_OF_ANY: dict[str, Convert] = {
    "name": read.text,
    "breaks": _breaks,
    "labels": _labels,
    "limits": read.unnamed_values,
}
_TRANSFORM = read.one_of("identity", "log", "log2", "log10", "log1p", "sqrt", "reverse")


def _settings(call: Invocation, nodes: dict[str, Node], ways: dict[str, Convert], looks: tuple[str, ...]) -> Any:
    """Return a scale's keywords. Labels go with their breaks by position, so they are dropped if those are."""
    found = keywords(call, nodes, ways, looks)
    is_format = getattr(getattr(found.get("labels"), "function", None), "name", "") in _FORMATS.values()
    if "breaks" in nodes and "breaks" not in found and found.get("labels") and not is_format:
        del found["labels"]
        call.context.drop_looks(call.node.function, ["labels"])
    return found


@part(_names("x y", "continuous discrete log10 sqrt reverse date datetime"))
def _axis(call: Invocation) -> py.Expr:
    nodes = {"trans" if name == "transform" else name: node for name, node in given(call.node, "name").items()}
    ways = _OF_ANY | {"expand": _expansion}
    match call.node.function.split("_")[2]:
        case "discrete":
            ways["drop"] = read.value
        case "date" | "datetime":
            ways = {"name": read.text, "date_labels": read.value, "date_breaks": read.value}
        case _:
            ways["trans"] = _TRANSFORM
    return p9(call.node.function, **_settings(call, nodes, ways, _LOOKS))


@part(_names("colour color fill", "manual discrete hue continuous brewer distiller gradient gradient2 gradientn grey"))
@part(_names("colour color fill", "viridis_c viridis_d"))
@part(_names("shape linetype size alpha", "manual discrete") + " " + _names("size alpha", "continuous"))
@part("scale_size scale_alpha scale_shape scale_linetype")
def _legend(call: Invocation) -> py.Expr:
    _, aesthetic, kind = (*call.node.function.replace("colour", "color").split("_", 2), "")[:3]
    is_colour, nodes = aesthetic in ("color", "fill"), given(call.node, "name")
    ways = _OF_ANY | {"guide": _hidden}
    kind = "gradient" if is_colour and kind == "continuous" else kind
    if kind in ("manual", "discrete", "hue", "brewer", "grey", "viridis_d"):
        ways["drop"] = read.value
    if kind == "manual":
        by_aesthetic = {"shape": _distinct(read.marker), "linetype": _distinct(read.dashes)}
        ways["values"] = read.colours if is_colour else by_aesthetic.get(aesthetic, read.values)
    elif kind in ("brewer", "distiller"):
        ways |= {"palette": read.one_of(*BREWER), "direction": read.constant}
    elif kind.startswith("gradient"):
        ways |= dict.fromkeys(("low", "mid", "high"), read.colour)
        ways |= {"midpoint": read.value, "colors": read.colours, "trans": _TRANSFORM}
    elif aesthetic in ("size", "alpha"):
        ways["range"] = read.unnamed_values
    nodes = {"limits" if name == "limit" else name: node for name, node in nodes.items()}
    looks = (*_LOOKS, "values", "palette", "type", "option", "direction", "begin", "end", "start", "h", "c", "l")
    found = _settings(call, nodes, ways, looks)
    if "palette" in found:
        found["type"] = BREWER[found["palette"]]
    if kind == "gradient":
        found = {"low": "#132B43", "high": "#56B1F7"} | found
    if kind == "manual" and "values" not in found:
        kind = "discrete"
    return p9(f"scale_{aesthetic}_{_IN_PLOTNINE.get(kind, kind)}".rstrip("_"), **found)


@part("xlim ylim")
def _limits(call: Invocation) -> py.Expr:
    nodes = [one.value for one in call.node.arguments]
    limits = read.unnamed_values(
        call.context, nodes[0] if len(nodes) == 1 and nodes[0] else analysis.call_of("c", *nodes)
    )
    return p9(call.node.function, *(limits if isinstance(limits, list) else [limits]))


@part("lims expand_limits")
def _other_limits(call: Invocation) -> py.Expr:
    return p9(call.node.function, **keywords(call, given(call.node), dict.fromkeys("xy", read.unnamed_values), ()))


@part("labs xlab ylab ggtitle")
def _titles(call: Invocation) -> py.Expr:
    function = call.node.function
    nodes = given(call.node, {"labs": "", "ggtitle": "label subtitle"}.get(function, "label"))
    nodes = {SPELLINGS.get(name, name): node for name, node in nodes.items()}
    found = keywords(
        call, nodes, dict.fromkeys(_TITLED if function == "labs" else ("label", "subtitle"), read.text), nodes
    )
    return p9(function, *([] if function == "labs" else [found.pop("label", "")]), **found)


@part("guides")
def _guides(call: Invocation) -> py.Expr:
    nodes = {SPELLINGS.get(name, name): node for name, node in given(call.node).items()}
    hidden = keywords(call, nodes, dict.fromkeys(_TITLED[2:8], _hidden), nodes)
    return p9("guides", **dict.fromkeys(hidden, "none"))


@part("coord_flip coord_cartesian coord_fixed coord_equal")
def _coordinates(call: Invocation) -> py.Expr:
    has_ratio = call.node.function in ("coord_fixed", "coord_equal")
    ways = {"xlim": read.unnamed_values, "ylim": read.unnamed_values, "expand": read.value, "ratio": read.value}
    nodes = given(call.node, "ratio xlim ylim" if has_ratio else "xlim ylim")
    return p9(call.node.function, **keywords(call, nodes, ways, ("clip",)))


def _facets(context: Context, node: Node | None) -> list[py.Value]:
    match node:
        case None | Dot():
            return []
        case Chain(parts, ("+" | "~" | "*", *_)):
            return [name for one in parts for name in _facets(context, one)]
        case Unary("~", inner):
            return _facets(context, inner)
        case Call("vars", arguments):
            return [name for one in arguments for name in _facets(context, one.value)]
    if found := read.constants(node):
        return found
    return [named_by(context, node) or as_text(context, node)]


@part("facet_wrap facet_grid")
def _facet(call: Invocation) -> py.Expr:
    context, is_grid = call.context, call.node.function == "facet_grid"
    nodes = given(call.node, "rows cols" if is_grid else "facets nrow ncol")
    first = nodes.pop("facets", None) or nodes.pop("rows", None)
    sides = [first and read.parsed(first), nodes.pop("cols", None)]
    for side in filter(None, sides):
        if not (analysis.is_formula(side) or read.constants(side) or getattr(side, "function", "") == "vars"):
            raise Untranslatable("rstep takes only facets that are written out")
    if is_grid and sides[0] and analysis.is_formula(sides[0]):
        sides = [*sides[0].operands] if isinstance(sides[0], Chain) else [None, sides[0]]
    named = zip(("rows", "cols"), (_facets(context, side) for side in sides), strict=True)
    found = {side: names if names[1:] or not isinstance(names[0], str) else names[0] for side, names in named if names}
    ways: dict[str, Convert] = dict.fromkeys(("space",) if is_grid else ("nrow", "ncol", "dir"), read.value)
    ways |= {"scales": read.value, "drop": read.value, "labeller": _labeller}
    options = keywords(call, nodes, ways, ("labeller", "switch", "strip_position", "as_table", "axes"))
    return p9("facet_grid", **found, **options) if is_grid else p9("facet_wrap", *found.values(), **options)


def _labeller(context: Context, node: Node) -> py.Value:
    return read.one_of("label_both", "label_value")(
        context, analysis.text(node.name) if isinstance(node, Name) else node
    )
