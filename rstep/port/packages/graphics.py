"""The package graphics."""

from collections.abc import Mapping

from rstep.language.syntax import Argument, Call, Chain, Constant, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN
from rstep.port.passes.effects import effects_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.refusal import Untranslatable
from rstep.port.results import CLASSES

package = Package("graphics")
package.add("plot")
package.plots(
    "par layout legend text title axis mtext grid box rug curve segments arrows polygon rect pie pairs coplot"
)
package.plots(
    "dotchart stripchart mosaicplot fourfoldplot matplot matlines matpoints image contour persp sunflowerplot"
)
package.plots("plot.new lines points abline cdplot spineplot")
package.plots("plot hist boxplot barplot", starts_figure=True)
package.describe("stem", effects=Effect.PRINTS)

_STYLES = {"p": "o", "l": "-", "b": "o-", "o": "o-"}
_LABELS = {"xlab": "xlabel", "ylab": "ylabel", "main": "title", "xlim": "xlim", "ylim": "ylim"}
_COLOURS = {"black", "blue", "red", "green", "orange", "purple", "brown", "grey", "gray", "darkorange", "dodgerblue"}
_LOOKS = {"pch", "cex", "lwd", "lty", "col", "las", "bty", "cex.axis", "cex.lab", "cex.main"}  # Left to matplotlib
_OF_THE_BARS = (
    *_LOOKS, *_LABELS, "plot", "freq", "prob", "probability", "density", "angle", "border", "axes", "labels", "add"
)  # fmt: skip


def _plt(name: str, *arguments: py.Value, **keywords: py.Value) -> py.Stmt:
    return py.Evaluate(py.call(py.Imported("plt", name), *arguments, kind=UNKNOWN, **keywords))


@package.statement("plot hist lines points abline")
def _drawn(call: Invocation) -> list[py.Stmt]:
    """The simplest plots become matplotlib's."""
    context, node = call.context, call.node
    values = [argument.value for argument in node.arguments if argument.name in (None, "x", "y") and argument.value]
    options = {str(a.name): a.value for a in node.arguments if a.name not in (None, "x", "y") and a.value is not None}
    of = call.value(values[0]).kind.result if values and not analysis.is_formula(values[0]) else None
    if of and node.function == "plot":
        return [_of_result(call, of)]
    if not (context.has_figure or call.record.starts_figure):
        raise Untranslatable("it adds to a plot that rstep does not draw")
    context.has_figure = False
    if any(effects_of(context, options[name]) for name in options.keys() & _LOOKS):
        raise Untranslatable("an argument that the port drops has effects")
    colour = getattr(options.get("col"), "value", None)
    looks = {"color": colour} if colour in _COLOURS else {}
    if node.function == "abline":
        lines = _straight_lines(call, values, options, looks)
    elif node.function == "hist":
        points, breaks = _coordinates(call, values[:1], options), options.pop("breaks", None)
        lines = [_plt("hist", *points, **({"bins": py.plainly(call.value(breaks))} if breaks else {}), **looks)]
    else:
        style = getattr(options.pop("type", Constant("l" if node.function == "lines" else "p")), "value", None)
        if style not in _STYLES:
            raise Untranslatable("rstep does not draw this type of plot")
        if len(points := _coordinates(call, values, options)) == 1:
            heights = context.named(points[0], "heights") if points[0].effects else points[0]
            points = [base("seq_along", heights), heights]
        lines = [_plt("plot", *points, _STYLES[style], **looks)]
    if unknown := options.keys() - _LABELS.keys() - _LOOKS:
        raise Untranslatable(f"rstep does not draw with {', '.join(sorted(unknown))}")
    lines += [_plt(_LABELS[name], py.plainly(call.value(value))) for name, value in options.items() if name in _LABELS]
    context.has_figure = True
    return [_plt("figure"), *lines] if call.record.starts_figure else lines


def _histogram_effects(node: Call) -> Effect:
    return Effect.NONE if analysis.is_switched_off(node, "plot") else Effect.PLOTS


@package.rule("hist", has_value=True, is_for_plots=True, effects=_histogram_effects, ignores=_OF_THE_BARS)
def _histogram(call: Invocation) -> py.Expr:
    """Where its value is used, that is computed, and the figure is lost."""
    call.refuse_effects([argument.value for argument in call.node.arguments if argument.name in _OF_THE_BARS])
    if _histogram_effects(call.node):
        call.context.has_figure = False
        call.context.prelude.append(py.Comment("# R also draws this histogram."))
    if (x := call.argument("x")) and (label := analysis.label_of(x)) != "x":
        call = call.adding(xname=analysis.text(label))
    return call.emit()


def _of_result(call: Invocation, of: str) -> py.Stmt:
    if (method := getattr(CLASSES[of].python, "plot", None)) is None:
        raise Untranslatable("rstep has no plot of this result")
    call.context.has_figure, own = False, Signature.of_python(method)
    return py.Evaluate(call.emit(signature=Signature(("x", *own.leading[1:]), own.by_name_only)))


def _coordinates(call: Invocation, values: list[Node], options: dict[str, Node]) -> list[py.Expr]:
    data = options.pop("data", None)
    if len(values) == 1 and isinstance(values[0], Chain) and values[0].operators == ("~",):
        values = list(reversed(values[0].operands))
        if isinstance(values[0], Chain):
            raise Untranslatable("it draws a plot for each term")
    if data is not None:
        values = [Call("with", (Argument(data), Argument(value))) for value in values]
    points = [call.value(value) for value in values]
    if not 1 <= len(points) <= 2 or not all(
        p.kind.form in ("scalar", "vector", "result") and p.kind.is_numeric for p in points
    ):
        raise Untranslatable("it may not be a plot of numbers")
    return points


def _straight_lines(
    call: Invocation, values: list[Node], options: dict[str, Node], looks: Mapping[str, py.Value]
) -> list[py.Stmt]:
    ends = [call.value(node) for node in (*values, *(options.pop(name) for name in "ab" if name in options))]
    if len(ends) == 1 and ends[0].kind.result == "lm" and isinstance(ends[0], py.Name):
        ends = [
            py.Subscript(py.Attribute(py.Attribute(ends[0], "coefficients"), "iloc"), py.Literal(i)) for i in (0, -1)
        ]
    elif ends and not (len(ends) == 2 and all(end.kind.is_scalar for end in ends)):
        raise Untranslatable("rstep does not draw this line")
    lines = [_plt("axline", (0, ends[0]), slope=ends[1], **looks)] if ends else []
    for name in "hv":
        if name in options:
            if not (place := call.value(options.pop(name))).kind.is_scalar:
                raise Untranslatable("it may be several lines")
            lines.append(_plt(f"ax{name}line", place, **looks))
    return lines
