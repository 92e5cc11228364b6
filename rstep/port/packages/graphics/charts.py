"""Histograms, box plots, bar charts, matrices of scatter plots and normal quantile plots."""

from rstep.language.syntax import Call, Chain, Dot, Node, Unary
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages import stats
from rstep.port.packages.graphics.arguments import Arguments, code_of, colour, helper, package, plt, style
from rstep.port.packages.graphics.layers import OF_A_LINE
from rstep.port.packages.graphics.plots import NEXT_PANEL, drawn_points, terms_of, type_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

package.plots("hist boxplot barplot pairs")
package.describe("stem", effects=Effect.PRINTS)

_OF_THE_CLASSES = "breaks include.lowest right nclass"
_OF_THE_BARS = """pch cex lwd lty col las bty cex.axis cex.lab cex.main xlab ylab main sub xlim ylim xaxt yaxt
    plot freq prob probability density angle border axes labels add"""


def _begun(given: Arguments) -> list[py.Stmt]:
    if not given.constant("add", False):
        return [NEXT_PANEL]
    if not given.context.has_figure:
        raise Untranslatable("it adds to a figure that is not drawn")
    return []


def _histogram_effects(node: Call) -> Effect:
    return Effect.NONE if analysis.is_switched_off(node, "plot") else Effect.PLOTS


def _bars(call: Invocation, classes: py.Expr | None = None) -> list[py.Stmt]:
    """Return the statements that draw a histogram. `classes` holds the value of `hist`, if that has been computed."""
    given = Arguments(call, "x breaks freq probability include.lowest right density angle col border main ...")
    x, options = given.node("x"), given.values(_OF_THE_CLASSES)
    lines: list[py.Stmt] = []
    if classes is None:
        classes = py.Name(call.context.names.new("classes", "histogram"))
        lines.append(py.Assign(classes, base("hist", given.lowered(x), *(py.Keyword(*one) for one in options.items()))))
    given.constant("plot")
    are_counts = not given.constant("probability") if "probability" in given else given.constant("freq")
    part: py.Value = "counts" if are_counts is None or are_counts else "density"
    title: py.Value = "Frequency" if part == "counts" else "Density"
    if are_counts is None and "breaks" in options and not options["breaks"].kind.is_scalar:
        is_even = py.subscript(classes, "equidist")
        part = py.Conditional(is_even, py.string("counts"), py.string("density"))
        title = py.Conditional(is_even, py.string("Frequency"), py.string("Density"))
    looks, widths = given.looks(("col", "border")), py.numpy("diff", py.subscript(classes, "breaks"))
    inks = {"color": colour(looks.get("col"), "lightgray"), "edgecolor": colour(looks.get("border"), "black")}
    lines += [
        *(begun := _begun(given)),
        plt("bar", py.subscript(classes, "mids"), py.subscript(classes, part), widths, **inks),
    ]
    if given.constant("labels", False):
        lines.append(plt("bar_label", py.subscript(py.call(py.Imported("plt", "gca")), -1, by="containers")))
    titles = {"xlab": code_of(x), "ylab": title, "main": f"Histogram of {code_of(x)}"} if begun else {}
    return given.finish(lines + given.frame(**titles))


package.statement("hist")(_bars)


@package.rule("hist", has_value=True, is_for_plots=True, effects=_histogram_effects)
def _histogram(call: Invocation) -> py.Expr:
    """Lower `hist` as a value. Its figure is then drawn before the statement."""
    context = call.context
    counting = call.with_arguments([one for one in call.node.arguments if one.name not in _OF_THE_BARS.split()])
    call.refuse_effects([argument.value for argument in call.node.arguments if argument.name in _OF_THE_BARS.split()])
    if (x := counting.argument("x")) and (label := analysis.label_of(x)) != "x":
        counting = counting.adding(xname=analysis.text(label))
    value = counting.emit()
    if _histogram_effects(call.node):
        try:
            value = context.named(value, "classes")
            context.prelude += _bars(call, value)
            context.has_figure = True
        except Untranslatable as error:
            context.has_figure = False
            context.lose_layer("the histogram", error)
    return value


@package.statement("boxplot")
def _boxes(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x ...")
    x, titles = given.node("formula" if "formula" in given else "x"), ["", ""]
    if isinstance(x, Chain) and analysis.is_formula(x):
        if given.unnamed:
            given.nodes["data"] = given.unnamed.pop(0)
        with given.within_data() as data:
            terms = terms_of(x.operands[1], data, x.operands[0])
            values, by = given.lowered(x.operands[0]), [given.lowered(term) for term in terms]
        groups = base("split", values, by[0] if len(by) == 1 else base("interaction", *by))
        titles = [" : ".join(map(code_of, terms)), code_of(x.operands[0])]
    elif given.unnamed:
        groups = base("list_", *map(given.lowered, [x, *given.unnamed]))
        given.unnamed.clear()
    else:
        groups = given.lowered(x)
    options = given.values("range names at notch outline") | given.looks(("col", "border"))
    if given.constant("horizontal", False):
        options["horizontal"], titles = py.Literal(True), titles[::-1]
        # R's limits keep their meaning when the boxes are turned.
        turned = {"xlim": "ylim", "ylim": "xlim"}
        given.nodes = {turned.get(name, name): node for name, node in given.nodes.items()}
    boxes = py.Evaluate(helper("boxplot", groups, **options))
    return given.finish([*_begun(given), boxes, *given.frame(xlab=titles[0], ylab=titles[1])])


@package.statement("barplot", gives_handle=True)
def _bar_chart(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "height width space names.arg legend.text beside horiz density angle col border main ...")
    if analysis.is_formula(height := given.node("height")):
        raise Untranslatable("rstep does not draw bars from a formula")
    if "width" in given or "space" in given:
        call.context.lose_layer("the width and spacing of the bars", "rstep has only R's usual ones")
    heights, options = given.lowered(height), given.values("names.arg legend.text beside horiz")
    bars = helper("barplot", heights, **options, **given.looks(("col", "border")))
    return given.finish([*_begun(given), py.Evaluate(bars, is_result=True), *given.frame()])


def _columns_of(given: Arguments, formula: Node) -> py.Expr:
    if "labels" in given and "data" not in given:  # It came second.
        given.nodes["data"] = given.node("labels")
    response, side = formula.operands if isinstance(formula, Chain) else (None, getattr(formula, "operand", formula))
    with given.within_data() as data:
        if data and isinstance(side, Dot) and isinstance(formula, Unary):
            return data
        terms = [*([response] if response else []), *terms_of(side, data, response)]
        return py.as_expr({analysis.label_of(term): given.lowered(term) for term in terms})


@package.statement("pairs")
def _pairs(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x labels panel ...")
    x = given.node("formula" if "formula" in given else "x")
    columns = _columns_of(given, x) if analysis.is_formula(x) else given.lowered(x)
    for name in ("panel", "lower.panel", "upper.panel", "diag.panel"):
        if given.nodes.pop(name, None):
            call.context.lose_layer(f"the {name} of pairs", "rstep draws only the points")
    options = {"names": given.value("labels")} if "labels" in given else {}
    title = [plt("title", given.text(given.node("main")))] if "main" in given else []
    return given.finish([py.Evaluate(helper("pairs", columns, **options, **given.looks())), *title])


@stats.package.statement("qqnorm")
def _normal_quantiles(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "y ylim main xlab ylab ...")
    points = helper("normal_quantiles", given.value("y"))
    drawing = drawn_points(points, None, str(type_of(given, "p")), given.looks())
    titles = {"xlab": "Theoretical Quantiles", "ylab": "Sample Quantiles", "main": "Normal Q-Q Plot"}
    return given.finish([NEXT_PANEL, drawing, *given.frame(**titles)])


@stats.package.statement("qqline", is_layer=True)
def _quartile_line(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "y ...")
    ends = py.Starred(helper("quartile_line", given.value("y")))
    return given.finish([plt("axline", ends, *style("l", given.looks(OF_A_LINE), is_plot=False))])


@stats.package.rule("density lowess")
def _smooth_line(call: Invocation) -> py.Expr:
    """Lower `density` or `lowess`. These agree with R as far as the eye can tell, so only a plot may have them."""
    if not call.context.is_in_plot:
        raise Untranslatable(f"rstep has {call.node.function} only for plots")
    is_density = call.node.function == "density"
    given = Arguments(call, "x bw adjust ..." if is_density else "x y f iter ...")
    if not is_density and analysis.is_formula(given.nodes.get("x", call.node)):
        raise Untranslatable("rstep's lowess takes no formula")
    values, options = given.values("x y"), given.values("bw adjust na.rm from to" if is_density else "f iter")
    if "bw" in options and not options["bw"].kind.is_numeric:
        raise Untranslatable("rstep has only R's usual rule for the bandwidth")
    given.finish([])
    return helper(given.function, *values.values(), **{"from_" if k == "from" else k: v for k, v in options.items()})
