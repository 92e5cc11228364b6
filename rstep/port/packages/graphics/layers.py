"""What is added to a plot: straight lines, shapes, text, legends and axes."""

from dataclasses import replace

from rstep.language.syntax import Constant
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.graphics.arguments import (
    Arguments,
    colour,
    current_axes,
    helper,
    is_numbers,
    is_single,
    package,
    plt,
    style,
)
from rstep.port.packages.graphics.plots import coordinates, for_each, in_loop
from rstep.port.passes.lower.invocation import Invocation

package.plots("abline segments arrows polygon rect rug grid box text legend title axis mtext", is_layer=True)

OF_A_LINE = ("col", "lty", "lwd")
_CORNERS = {
    "topleft": "upper left", "top": "upper center", "topright": "upper right", "left": "center left",
    "center": "center", "right": "center right", "bottomleft": "lower left", "bottom": "lower center",
    "bottomright": "lower right",
}  # fmt: skip
# For each `pos`, the offset in points and the alignment
_BESIDE = {
    1: ((0, -5), "center", "top"),
    2: ((-5, 0), "right", "center"),
    3: ((0, 5), "center", "bottom"),
    4: ((5, 0), "left", "center"),
}
# For each side, the place of its text in shares of the Axes, its offset in points, and its alignment
_MARGINS = {
    1: ((0.5, 0), (0, -36), "center", "top"),
    2: ((0, 0.5), (-48, 0), "right", "center"),
    3: ((0.5, 1), (0, 20), "center", "bottom"),
    4: ((1, 0.5), (24, 0), "left", "center"),
}


@package.statement("abline")
def _straight_lines(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "a b h v reg coef ...")
    ends, places, looks = given.values("a b reg coef").values(), given.values("h v"), given.looks(OF_A_LINE)
    lines = [plt("axline", py.Starred(helper("line", *ends)), *style("l", looks, is_plot=False))] if ends else []
    for name, place in places.items():
        if is_single(place) and is_numbers(place):
            lines.append(plt(f"ax{name}line", place, *style("l", looks, is_plot=False)))
        else:
            lines.append(
                in_loop(for_each(given, "place", helper("numbers", place), "l", looks), f"ax{name}line", False)
            )
    return given.finish(lines)


@package.statement("segments arrows")
def _segments(call: Invocation) -> list[py.Stmt]:
    is_arrow = call.node.function == "arrows"
    given = Arguments(call, f"x0 y0 x1 y1 {'length angle code' if is_arrow else ''} col lty lwd ...")
    starts = [given.value(name) for name in ("x0", "y0")]
    if not ("x1" in given and "y1" in given):
        starts = [call.context.named(start, "start") if start.effects else start for start in starts]
    stops = [given.value(name) if name in given else start for name, start in zip(("x1", "y1"), starts, strict=True)]
    loop = for_each(given, "ends", helper("recycled", *starts, *stops), "l", given.looks(OF_A_LINE))
    assert isinstance(loop.variable, py.Tuple)
    ends, own = loop.variable.items

    def part(start: int | None, stop: int | None, step: int | None = None) -> py.Expr:
        return py.Subscript(ends, py.Slice(*(None if one is None else py.Literal(one) for one in (start, stop, step))))

    if not is_arrow:
        return given.finish(
            [replace(loop, body=(plt("plot", part(None, None, 2), part(1, None, 2), py.Starred(own, "**")),))]
        )
    code, is_flat = int(given.constant("code", 2)), given.constant("angle") == 90
    head = ("-", "<-", "->", "<->")[code % 4]
    bars = f"|-|,widthA={0.3 if code & 1 else 0.0},widthB={0.3 if code & 2 else 0.0}"
    shape = py.as_expr({"arrowstyle": bars if is_flat else head, "shrinkA": 0, "shrinkB": 0})
    arrow = plt("annotate", "", part(2, None), part(None, 2), arrowprops=py.operation(own, "|", shape))
    return given.finish([replace(loop, body=(arrow,))])


def _filling(given: Arguments) -> dict[str, py.Expr]:
    looks = given.looks(("col", "border"))
    return {
        "facecolor": colour(looks.get("col"), "transparent", "color"),
        "edgecolor": colour(looks.get("border"), "black", "color"),
    }


@package.statement("polygon")
def _polygon(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x y density angle border col lty ...")
    return given.finish([plt("fill", py.Starred(helper("xy", *given.values("x y").values())), **_filling(given))])


@package.statement("rect")
def _rectangles(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "xleft ybottom xright ytop density angle col border lty lwd ...")
    sides = [given.value(name) for name in ("xleft", "ybottom", "xright", "ytop")]
    looks = given.looks(("col", "border"))
    fills = [
        helper("colors", looks.get(name, usual)) for name, usual in (("col", py.Literal(0)), ("border", py.Literal(1)))
    ]
    names = [py.Name(call.context.names.new(name)) for name in ("left", "bottom", "right", "top", "fill", "edge")]
    left, bottom, right, top, fill, edge = names
    one = plt("fill_between", [left, right], bottom, top, facecolor=fill, edgecolor=edge)
    return given.finish([py.For(py.Tuple(tuple(names)), helper("recycled", *sides, *fills), (one,))])


@package.statement("rug")
def _rug(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x ticksize side lwd col ...")
    values, side = helper("numbers", given.value("x")), given.constant("side", 1)
    function, axis = ("vlines", "x") if side in (1, 3) else ("hlines", "y")
    ends = (0, 0.03) if side in (1, 2) else (0.97, 1)
    ink = colour(given.looks(("col",)).get("col"), "black")
    transform = py.method(current_axes(), f"get_{axis}axis_transform")
    given.drop("ticksize")
    return given.finish([plt(function, values, *ends, colors=ink, linewidth=0.5, transform=transform)])


@package.statement("grid box")
def _guides(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "nx ny col lty lwd ..." if call.node.function == "grid" else "which lty ...")
    given.drop("nx ny which")
    return given.finish([plt("grid", linestyle=":") if given.function == "grid" else plt("box", True)])


def _size(given: Arguments) -> dict[str, py.Value]:
    """Return the font size for a single constant `cex`. Several sizes stay among the arguments, and are dropped."""
    sizes = analysis.constants_in(given.nodes.get("cex"))
    return {"fontsize": round(10 * given.constant("cex"), 1)} if sizes and len(sizes) == 1 else {}


@package.statement("text")
def _text(call: Invocation) -> list[py.Stmt]:
    given, context = Arguments(call, "x y labels adj pos offset vfont cex col font ..."), call.context
    values = coordinates(given)[0][1]
    is_one = isinstance(given.nodes.get("labels"), Constant) and len(values) == 2
    is_one = is_one and all(is_single(value) and is_numbers(value) for value in values)
    if "labels" in given:
        texts = given.text(given.node("labels"), "label" if is_one else "labels")
    elif len(values) == 2 and values[1].kind.mode == "text":
        texts = helper("labels", values.pop())
    else:
        values[0] = context.named(values[0], "places")
        texts = helper("labels", py.call(py.Imported("R", "seq_along"), values[0]))
    places = (
        [helper("numbers", py.plainly(value)) for value in values]
        if len(values) == 2
        else [py.Starred(helper("xy", *values))]
    )
    side, shift = (analysis.constants_in(given.nodes.get(name)) or [] for name in ("pos", "adj"))
    offset, across, up = _BESIDE.get(given.constant("pos") if len(side) == 1 else 0, (None, "center", "center"))
    if shift in ([0], [1]):
        across = "right" if given.constant("adj") else "left"
    given.drop("pos")
    options: dict[str, py.Value] = {"xytext": offset, "textcoords": "offset points"} if offset else {}
    options |= {"ha": across, "va": up, **_size(given)}
    col = given.looks(("col",)).get("col")
    if is_one:
        return given.finish([plt("annotate", texts, tuple(values), **options, color=colour(col, "black", "color"))])
    x, y, text, ink = names = [py.Name(context.names.new(name)) for name in ("across", "up", "label", "ink")]
    items = helper("recycled", *places, texts, *([helper("colors", col)] if col else []))
    one = plt("annotate", text, (x, y), **options, **({"color": ink} if col else {}))
    return given.finish([py.For(py.Tuple(tuple(names if col else names[:3])), items, (one,))])


@package.statement("legend")
def _legend(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x y legend fill col border lty lwd pch ...")
    texts = given.node("legend" if "legend" in given else "y")
    options: dict[str, py.Value]
    if "y" in given:
        corner = given.value("x"), given.value("y")
        options = {
            "loc": "upper left",
            "bbox_to_anchor": corner,
            "bbox_transform": py.Attribute(current_axes(), "transData"),
        }
    elif isinstance(place := given.nodes.get("x"), Constant) and place.value in _CORNERS:
        options = {"loc": _CORNERS[given.constant("x")]}
    else:
        given.drop("x")
        options = {}
    is_code = getattr(texts, "function", "") == "expression"
    entries = given.text(texts, "labels") if is_code else py.plainly(given.lowered(texts))
    looks = given.looks(("fill", "col", "lty", "lwd", "pch", "pt.bg"))
    looks = {name.removeprefix("pt."): value for name, value in looks.items()}
    if "title" in given:
        options["title"] = given.text(given.node("title"))
    if given.constant("bty") == "n":
        options["frameon"] = False
    given.drop("horiz ncol")
    return given.finish([plt("legend", handles=helper("keys", entries, **looks), **options, **_size(given))])


@package.statement("title")
def _title(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "main sub xlab ylab line outer ...")
    is_outer = given.constant("outer", False) and "main" in given
    return given.finish([plt("suptitle", given.text(given.node("main")))] if is_outer else given.frame())


@package.statement("mtext")
def _in_margin(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "text side line outer at adj padj cex col font ...")
    text, side = given.text(given.node("text")), given.constant("side", 3)
    if side not in _MARGINS:
        raise Untranslatable("its side is not from 1 to 4")
    if given.constant("outer", False) and side != 4:
        function = {1: "supxlabel", 2: "supylabel", 3: "suptitle"}[side]
        return given.finish([py.Evaluate(py.method(py.call(py.Imported("plt", "gcf")), function, text))])
    place, offset, across, up = _MARGINS[side]
    options = {"xycoords": "axes fraction", "textcoords": "offset points", "rotation": 0 if side % 2 else 90}
    return given.finish([plt("annotate", text, place, offset, ha=across, va=up, **options)])


@package.statement("axis")
def _axis(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "side at labels tick line ...")
    side, axes = given.constant("side"), current_axes()
    if side not in _MARGINS:
        raise Untranslatable("its side is not from 1 to 4")
    name = "x" if side % 2 else "y"
    if side > 2:
        axes = py.method(axes, f"secondary_{name}axis", "top" if side == 3 else "right")
    if "at" not in given:
        usual = py.method(
            py.Attribute(axes, f"{name}axis"), "set_major_locator", py.call(py.Imported("plt", "AutoLocator"))
        )
        return given.finish([py.Evaluate(usual)])
    ticks: list[py.Value] = [helper("numbers", given.value("at"))]
    if "labels" in given and isinstance(given.lowered(given.nodes["labels"]).kind.constant, bool):
        if not given.constant("labels"):
            ticks.append([])
    elif "labels" in given:
        ticks.append(given.text(given.node("labels"), "labels"))
    return given.finish([py.Evaluate(py.method(axes, f"set_{name}ticks", *ticks))])
