"""Themes. They change only looks, so whatever plotnine lacks is dropped."""

import inspect
from importlib import import_module

from rstep.language.syntax import Call, Node
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.ggplot2 import arguments as read
from rstep.port.packages.ggplot2.arguments import Convert, given, keywords, p9, package, part
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

_FACES = {
    "plain": {},
    "bold": {"weight": "bold"},
    "italic": {"style": "italic"},
    "bold.italic": {"weight": "bold", "style": "italic"},
}
_BASE_SIZE = 11
_OF_LINES: dict[str, Convert] = {"color": read.colour, "size": read.constant, "linetype": read.line_type}


def _text_size(context: Context, node: Node) -> py.Value:
    if isinstance(node, Call) and node.function == "rel" and node.arguments and node.arguments[0].value:
        return round(_BASE_SIZE * read.constant(context, node.arguments[0].value), 1)
    return read.value(context, node)


_ELEMENTS: dict[str, tuple[str, dict[str, Convert]]] = {
    "element_blank": ("", {}),
    "element_line": ("colour linewidth linetype", _OF_LINES),
    "element_rect": ("fill colour linewidth linetype", _OF_LINES | {"fill": read.colour}),
    "element_text": (
        "family face colour size",
        {
            "color": read.colour,
            "size": _text_size,
            "face": read.one_of(*_FACES),
            "rotation": read.value,
            "ha": read.alignment("left", "right"),
        },
    ),
}
_RENAMED = {"linewidth": "size", "angle": "rotation", "hjust": "ha"}


@part(" ".join(_ELEMENTS))
def _element(call: Invocation) -> py.Expr:
    leading, ways = _ELEMENTS[call.node.function]
    nodes = {_RENAMED.get(name, name): node for name, node in given(call.node, leading).items()}
    found = keywords(call, nodes, ways, nodes)
    face = _FACES[found.pop("face", "plain")]
    return p9(call.node.function, **found, **face)


def _setting(context: Context, node: Node) -> py.Value:
    if (found := context.expression(node)).kind.form != "plot part":
        raise Untranslatable("it is no element")
    return found


def _place(context: Context, node: Node) -> py.Value:
    if len(found := read.constants(node) or ()) == 2:
        return tuple(found)
    return read.one_of("none", "left", "right", "top", "bottom")(context, node)


@part("theme")
def _theme(call: Invocation) -> py.Expr:
    nodes, known = given(call.node), inspect.signature(import_module("plotnine").theme).parameters
    ways: dict[str, Convert] = dict.fromkeys(known, _setting)
    ways |= {"legend_position": _place, "aspect_ratio": read.constant}
    ways["legend_direction"] = read.one_of("horizontal", "vertical")
    return p9("theme", **keywords(call, nodes, ways, nodes))


@part("theme_bw theme_classic theme_minimal theme_light theme_dark theme_gray theme_grey theme_linedraw theme_void")
def _whole_theme(call: Invocation) -> py.Expr:
    nodes = given(call.node, "base_size base_family")
    return p9(call.node.function, **keywords(call, nodes, {"base_size": read.value}, nodes))


@package.rule("theme_set", is_plot=True, is_visible=False, effects=Effect.PLOTS, in_grammar="action")
def _theme_set(call: Invocation) -> py.Expr:
    return p9("theme_set", *call.values())


package.plots("theme_update")
