"""The package car."""

from dataclasses import replace
from typing import Any

from rstep.language.syntax import Call
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN
from rstep.port.packages.graphics.arguments import Arguments, helper
from rstep.port.passes import infer
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ARRAY, NUMBERS, result

package = Package("car", attaches=("carData",))
package.add("Anova", infer.TESTS)
package.add("ncvTest outlierTest", infer.OPAQUE)
package.add("vif", ARRAY, ignores=("data",))
package.hides("recode")
package.plots("scatterplot scatterplotMatrix avPlot crPlot leveragePlots residualPlot mmps")
package.plots("leveragePlot ceresPlots influenceIndexPlot infIndexPlot marginalModelPlots densityPlot")
package.plots("spreadLevelPlot", is_visible=True)
package.plots("subsets", lambda node: Effect.PLOTS | Effect.PRINTS if _gives_table(node) else Effect.PLOTS)


_LOOKS = "pch cex col col.lines col.quad lwd las grid layout ask fill fill.col sub"


def _plain_figure(call: Invocation) -> py.Expr:
    """Lower one of car's plots as rstep's plain one, without the arguments that change only its looks."""
    looks = _LOOKS.split()
    if call.node.function not in ("qqPlot", "qqp", "influencePlot"):
        looks.append("id")
    dropped = [argument for argument in call.node.arguments if argument.name in looks]
    call.refuse_effects([argument.value for argument in dropped])
    call.context.drop_looks(call.node.function, [str(argument.name) for argument in dropped])
    call = call.with_arguments([argument for argument in call.node.arguments if argument not in dropped])
    call.context.has_figure = False
    return call.emit()


def _models_by_size(call: Invocation) -> tuple[py.Expr, list[py.Stmt]]:
    """Return the call that draws, and the statements for its titles and limits."""
    given = Arguments(call, "object names abbrev min.size max.size legend statistic ...")
    if (search := given.value("object")).kind.result not in (None, "regsubsets"):
        raise Untranslatable("rstep's subsets takes only a result of regsubsets")
    options = given.values("statistic abbrev min.size max.size")
    if _gives_table(call.node):
        options["legend"] = given.value("legend")
    given.drop("legend")
    table = py.method(search, "plot_subsets", *(py.Keyword(*one) for one in options.items()), ax=helper("next_panel"))
    return replace(table, has_effect=True), given.finish(given.frame())


def _gives_table(node: Call) -> bool:
    return analysis.is_switched_off(node, "legend")


@package.statement("subsets")
def _subsets_with_legend(call: Invocation) -> list[py.Stmt]:
    table, frame = _models_by_size(call)
    return [py.Evaluate(table), *frame]


@package.rule("subsets", is_visible=_gives_table)
def _subsets_with_table(call: Invocation) -> py.Expr:
    table, frame = _models_by_size(call)
    if frame:
        table = call.context.named(table, "abbreviations")
        call.context.prelude += frame
    call.context.has_figure = True
    return table


def _labels_rows(node: Call) -> bool:
    return not analysis.is_switched_off(node, "id")


_OF_ROWS: dict[str, Any] = {"rule": _plain_figure, "is_visible": _labels_rows, "ignores": ("id.n", "id.method")}
_OF_TERMS: dict[str, Any] = {"rule": _plain_figure, "is_visible": False, "ignores": ("id.n", "id.method")}
package.add("qqPlot qqp=qqPlot", effects=Effect.PLOTS | Effect.RANDOM, **_OF_ROWS)
package.add("influencePlot", effects=Effect.PLOTS, **_OF_ROWS)
package.add("residualPlots", effects=Effect.PLOTS | Effect.PRINTS, **_OF_TERMS)
package.add("avPlots crPlots", effects=Effect.PLOTS, **_OF_TERMS)
package.add("durbinWatsonTest dwt=durbinWatsonTest", effects=Effect.RANDOM)


@package.rule("durbinWatsonTest dwt")
def _serial_correlation(call: Invocation) -> py.Expr:
    of = call.first_kind
    if of.result:
        return call.emit(kind=result("durbinWatsonTest"))
    return call.emit(kind=NUMBERS if of.is_atomic else UNKNOWN)


@package.rule("vif")
def _inflation(call: Invocation) -> py.Expr:
    if any(value.kind.is_atomic or value.kind.form == "frame" for value in call.values()[:1]):
        raise Untranslatable("rstep's vif takes only a fitted model")
    return call.emit()
