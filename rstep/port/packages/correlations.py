"""The packages that draw correlations and pairs of columns. Each function gets a plain equivalent."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages import stats
from rstep.port.packages.graphics.arguments import Arguments, helper, plt
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package

corrplot, ggcorrplot, ggally = Package("corrplot"), Package("ggcorrplot"), Package("GGally")
psych, performanceanalytics = Package("psych"), Package("PerformanceAnalytics")
corrplot.plots("corrplot corrplot.mixed")
ggcorrplot.plots("ggcorrplot")
ggally.plots("ggpairs ggcorr")
psych.plots("pairs.panels")
performanceanalytics.plots("chart.Correlation")


def _finished(given: Arguments, drawing: py.Expr) -> list[py.Stmt]:
    """Return the drawing with its title. Any other argument only chooses how the same numbers are shown."""
    title = [plt("title", given.text(given.node(name))) for name in ("title", "main") if name in given]
    given.drop(" ".join(given.nodes))
    return given.finish([py.Evaluate(drawing), *title])


@corrplot.statement("corrplot corrplot.mixed")
@ggcorrplot.statement("ggcorrplot")
def _matrix(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "corr lower upper ..." if call.node.function.endswith("mixed") else "corr method type ...")
    if "p.mat" in given:
        call.context.lose_layer("the marks of significance", "rstep draws only the correlations")
    options = given.values("type diag") if given.function == "corrplot" else {}
    return _finished(given, helper("corrplot", given.value("corr"), **options))


@stats.package.statement("heatmap")
def _heat_map(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "x ...")
    cells, scale = given.value("x"), str(given.constant("scale", "none" if given.constant("symm") else "row"))
    if scale.startswith("r"):
        cells = base("t", base("scale", base("t", cells)))
    elif scale.startswith("c"):
        cells = base("scale", cells)
    call.context.lose_layer("the dendrograms and their order", "rstep does not cluster")
    return _finished(given, helper("corrplot", cells))


@ggally.statement("ggcorr")
def _of_columns(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "data ...")
    if "method" in given:
        raise Untranslatable("rstep draws only Pearson's correlations")
    numeric = py.method(given.value("data"), "select_dtypes", "number")
    return _finished(given, helper("corrplot", py.method(numeric, "corr"), type="lower", diag=False))


@ggally.statement("ggpairs")
@psych.statement("pairs.panels")
@performanceanalytics.statement("chart.Correlation")
def _pairs(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "data mapping columns ..." if call.node.function == "ggpairs" else "x ...")
    data = given.node(next((name for name in ("data", "R") if name in given), "x"))
    frame = given.lowered(data)
    if "columns" in given:
        frame = base("columns", frame, given.value("columns"))
    if given.nodes.pop("mapping", None):
        call.context.lose_layer("the mapping of ggpairs", "rstep draws all rows alike")
    return _finished(given, helper("pairs", frame, summaries=True))
