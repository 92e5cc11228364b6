"""`plot`, and the other plots of points and lines."""

from dataclasses import replace

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Chain, Constant, Dot, Name, Node, names_in
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.packages.graphics.arguments import (
    Arguments,
    code_of,
    helper,
    is_numbers,
    is_single,
    package,
    plt,
    style,
)
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.results import CLASSES

package.add("plot")
package.plots("plot curve matplot plot.new frame")
package.plots("lines points matlines matpoints", is_layer=True)
package.plots("pie coplot dotchart stripchart mosaicplot fourfoldplot image contour persp sunflowerplot")
package.plots("cdplot spineplot")

NEXT_PANEL = py.Evaluate(helper("next_panel"))
_TYPES = ("p", "l", "b", "o", "h", "s", "S", "n")
_OF_THE_FRAME = ("main", "sub", "xlab", "ylab", "xlim", "ylim")
_ARRANGERS = ("par", "layout", "png", "pdf", "jpeg", "tiff", "bmp", "svg", "postscript")
_MOST_FREE_FIGURES = 15


def type_of(given: Arguments, default: str | None) -> str | None:
    found = given.constant("type", default)
    if found is not None and (found := str(found)[:1].replace("c", "l")) not in _TYPES:
        raise Untranslatable("rstep does not draw this type of plot")
    return found


def drawn_points(x: py.Expr, y: py.Expr | None, type: str, looks: dict[str, py.Expr]) -> py.Stmt:
    """Return `plt.plot`, unless R may give each point looks of its own."""
    values = [py.plainly(value) for value in (x, y) if value]
    if type == "h" or (type in "pbo" and not all(map(is_single, looks.values()))):
        return py.Evaluate(helper("points", *values, **({} if type == "p" else {"type": type}), **looks))
    is_plain = y is not None and is_numbers(x) and is_numbers(y)
    return plt("plot", *(values if is_plain else [py.Starred(helper("xy", *values))]), *style(type, looks))


def terms_of(side: Node, data: py.Expr | None, response: Node | None = None) -> list[Node]:
    """Return the variables on one side of a formula."""
    if isinstance(side, Dot):
        if data is None or not data.kind.has_all_columns:
            raise Untranslatable("the columns that its dot stands for are not known")
        return [Name(name) for name in data.kind.columns if response is None or name not in names_in(response)]
    if not isinstance(side, Chain):
        return [side]
    if not set(side.operators) <= {"+", "*", ":"}:
        raise Untranslatable("its formula has an operator that rstep does not draw")
    return [term for operand in side.operands for term in terms_of(operand, data, response)]


def coordinates(given: Arguments) -> list[tuple[list[Node], list[py.Expr]]]:
    """Return the code and the values of x and any y, for each term if they come from a formula."""
    x = given.node("formula" if "formula" in given else "x")
    if not analysis.is_formula(x):
        nodes = [x, given.node("y")] if "y" in given else [x]
        return [(nodes, [given.lowered(node) for node in nodes])]
    if not isinstance(x, Chain):
        raise Untranslatable("its formula has no response")
    if "y" in given:
        given.nodes["data"] = given.node("y")
    with given.within_data() as data:
        pairs = [[term, x.operands[0]] for term in terms_of(x.operands[1], data, x.operands[0])]
        # R looks among the data for these too.
        for name in ("col", "pch", "cex", "bg", "labels"):
            if name in given:
                given.try_lowering(name)
        found = [(nodes, [given.lowered(node) for node in nodes]) for nodes in pairs]
    if len(found) > 1 and found[0][1][1].effects:
        raise Untranslatable("its response has effects, and is drawn several times")
    return found


@package.statement("plot")
def _plot(call: Invocation) -> list[py.Stmt]:
    first = next((one.value for one in call.node.arguments if one.name in (None, "x")), None)
    if first and not analysis.is_formula(first):
        if of := call.value(first).kind.result:
            return _of_result(call, of)
        if call.value(first).kind.form in ("formula", "drawing"):
            raise Untranslatable("rstep cannot tell what this value would draw")
    given = Arguments(call, "x y type xlim ylim log main sub xlab ylab ...")
    plots, type, looks = coordinates(given), type_of(given, None), given.looks()
    lines, rest = list[py.Stmt](), given.nodes
    for nodes, (x, *others) in plots:
        given.nodes = dict(rest)
        y, codes = next(iter(others), None), list(map(code_of, nodes))
        if x == py.NONE or nodes[0] == Constant(None, "logical"):
            lines += [NEXT_PANEL, *given.frame()]
        elif is_numbers(x) and (y is None or is_numbers(y)):
            titles = codes if y else ["Index", *codes]
            lines += [NEXT_PANEL, drawn_points(x, y, type or "p", looks), *given.frame(xlab=titles[0], ylab=titles[1])]
        else:
            options = {"names": (*codes, "")[:2]} | ({"type": type} if type else {})
            lines += [py.Evaluate(helper("plot", x, *others, **options, **looks)), *given.frame()]
    return given.finish(lines)


def _needs_panel(context: Context) -> bool:
    """Return whether a result cannot simply open a figure of its own."""
    uses = context.outline.uses
    is_repeated = bool(context.loops or context.scope.outer) or len(uses.get("plot", ())) > _MOST_FREE_FIGURES
    return is_repeated or any(name in uses for name in _ARRANGERS)


def _of_result(call: Invocation, of: str) -> list[py.Stmt]:
    if (method := getattr(CLASSES[of].python, "plot", None)) is None:
        raise Untranslatable("rstep has no plot of this result")
    own = Signature.of_python(method)
    if of == "mvr":
        chosen = next((one.value for one in call.node.arguments[1:] if one.name in (None, "plottype")), None)
        if chosen and not str(call.value(chosen).kind.constant).startswith(("p", "v")):
            raise Untranslatable("rstep draws only the predictions and the validation of this fit")
    signature = Signature(("x", *own.leading[1:]), own.by_name_only)
    is_other = [
        bool(one.name) and not any(name.startswith(str(one.name).replace(".", "_")) for name in signature.names)
        for one in call.node.arguments
    ]
    others = [one for one, is_so in zip(call.node.arguments, is_other, strict=True) if is_so]
    given = Arguments(call.with_arguments(others), "...")
    given.drop("caption sub.caption")
    call = call.with_arguments([one for one in call.node.arguments if one not in others])
    drawing = call.emit(signature=signature)
    assert isinstance(drawing, py.Call)
    is_added = any(one.name == "add" for one in call.node.arguments) and not analysis.is_switched_off(call.node, "add")
    if _needs_panel(call.context) and not is_added:
        panels: py.Expr = helper("next_panel")
        if of == "cox.zph":  # It takes as many panels as it has terms.
            panels = helper("next_panel").function
        elif "which" in signature.names:
            which = next((m.argument.value for m in call.matches(signature) if m.parameter == "which"), None)
            count: int | py.Expr = 4  # R's usual ones
            if which:
                known = analysis.constants_in(which)
                count = len(known) if known else py.numpy("size", call.context.named(call.value(which), "which"))
            panels = panels if count == 1 else helper("next_panels", count)
        drawing = replace(drawing, arguments=(*drawing.arguments, py.Keyword("ax", panels)))
    return given.finish([py.Evaluate(drawing), *given.frame()])


@package.statement("lines points")
def _added(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x y type ...")
    if len(plots := coordinates(given)) > 1:
        raise Untranslatable("its formula has several terms")
    x, *others = plots[0][1]
    if x.kind.result == "roc" and given.function == "lines":
        return given.finish(
            [py.Evaluate(py.method(x, "plot", kind=Kind(), add=True, **given.looks(("col", "lty", "lwd"))))]
        )
    if x.kind.result in ("survfit", "survfit.cox"):
        if given.function != "lines":
            raise Untranslatable("rstep draws survival curves only as lines")
        options = given.looks(("pch", "col", "lty", "lwd", "cex", "mark.time", "xmax", "fun", "conf.int", "cumhaz"))
        keywords = {name.replace(".", "_"): value for name, value in options.items()}
        return given.finish([py.Evaluate(py.method(x, "lines", kind=Kind(), **keywords))])
    type = type_of(given, "l" if given.function == "lines" else "p")
    given.drop(" ".join(_OF_THE_FRAME))
    return given.finish([drawn_points(x, next(iter(others), None), str(type), given.looks())])


@package.statement("plot.new frame")
def _empty(_: Invocation) -> list[py.Stmt]:
    return [NEXT_PANEL, plt("axis", "off")]


@package.statement("curve")
def _curve(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "expr from to n add type xname xlab ylab log xlim ...")
    body, variable = given.node("expr"), str(given.constant("xname", "x"))
    body = analysis.call_of(body.name, Name(variable)) if isinstance(body, Name) and body.name != variable else body
    definition = Function((Argument(None, variable),), analysis.as_braces(body))
    function = call.context.function(definition, Kind("vector", "double", True, True))
    is_added = given.constant("add", False)
    if is_added and not call.context.has_figure:
        raise Untranslatable("it adds to a figure that is not drawn")
    ends = [given.value(name) if name in given else py.NONE for name in ("from", "to")]
    if "xlim" in given:
        limits = helper("numbers", given.lowered(given.nodes["xlim"]))
        ends = [py.subscript(limits, place) if end == py.NONE else end for place, end in enumerate(ends)]
    points = helper("curve", function, *([] if ends == [py.NONE] * 2 else ends), **given.values("n"))
    line = plt("plot", py.Starred(points), *style(str(type_of(given, "l")), given.looks()))
    if is_added:
        given.drop(" ".join(_OF_THE_FRAME))
        return given.finish([line])
    # The scale comes first, as it decides how the points are spaced.
    return given.finish([NEXT_PANEL, *given.frame(xlab=variable, ylab=code_of(body)), line])


def for_each(given: Arguments, name: str, items: py.Expr, type: str, looks: dict[str, py.Expr]) -> py.For:
    """Return the head of a loop over the items and their styles, which has the two as its variable."""
    variables = tuple(py.Name(given.context.names.new(wanted)) for wanted in (name, "style"))
    return py.For(py.Tuple(variables), helper("styled", items, type, **looks), ())


def in_loop(loop: py.For, function: str, is_spread: bool = True) -> py.Stmt:
    assert isinstance(loop.variable, py.Tuple)
    item, own = loop.variable.items
    return replace(loop, body=(plt(function, py.Starred(item) if is_spread else item, py.Starred(own, "**")),))


@package.statement("matplot matlines matpoints")
def _columns(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x y type lty lwd lend pch col cex bg xlab ylab xlim ylim log ...")
    nodes = [given.node(name) for name in "xy" if name in given]
    columns = helper("columns", *map(given.lowered, nodes))
    if (type := str(type_of(given, "l" if given.function == "matlines" else "p"))) == "h":
        raise Untranslatable("rstep does not draw this type of plot")
    usual = {"col": py.call(py.builtin("range"), 1, 7)}
    if type != "p":
        usual["lty"] = py.call(py.builtin("range"), 1, 6)
    if type in ("p", "b", "o"):
        usual["pch"] = py.call(py.builtin("list"), "1234567890")
    lines = [in_loop(for_each(given, "series", columns, type, {**usual, **given.looks()}), "plot")]
    if given.function != "matplot" or given.constant("add", False):
        return given.finish(lines)
    titles = ["", *map(code_of, nodes)][-2:]
    return given.finish([NEXT_PANEL, *lines, *given.frame(xlab=titles[0], ylab=titles[-1])])
