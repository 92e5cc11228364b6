"""The package car."""

from dataclasses import replace

from rstep.port import analysis
from rstep.port import python as py
from rstep.port.passes import infer
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.refusal import Untranslatable
from rstep.port.results import ARRAY

package = Package("car", attaches=("carData",))
package.add("Anova", infer.TESTS)
package.add("ncvTest outlierTest", infer.PRINTED)
package.add("vif", replace(ARRAY, prints_itself=True), ignores=("data",))
package.hides("recode")
package.plots("scatterplot scatterplotMatrix avPlots avPlot crPlots crPlot leveragePlots residualPlot mmps")
package.plots("leveragePlot ceresPlots influenceIndexPlot infIndexPlot marginalModelPlots densityPlot")
package.plots("qqPlot", Effect.PLOTS | Effect.RANDOM, is_visible=True)
package.plots("influencePlot spreadLevelPlot", is_visible=True)
package.plots("residualPlots", Effect.PLOTS | Effect.PRINTS)
package.plots("subsets", lambda node: Effect.PRINTS if analysis.is_switched_off(node, "legend") else Effect.PLOTS)


@package.rule("vif")
def _inflation(call: Invocation) -> py.Expr:
    if any(value.kind.is_atomic or value.kind.form == "frame" for value in call.values()[:1]):
        raise Untranslatable("rstep's vif takes only a fitted model")
    return call.emit()
