"""The package faraway."""

from rstep.port import python as py
from rstep.port.packages.graphics.arguments import Arguments, helper
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package

package = Package("faraway")
package.describe("vif", takes_results=True, only_if_loaded=True)
package.describe("sumary", takes_results=True, effects=Effect.PRINTS)
package.plots("Cpplot halfnorm prplot")


@package.statement("Cpplot")
def _cp_by_size(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "cp")
    call.context.lose_layer("the models' labels and the line Cp = p", "rstep draws each model as a point")
    return given.finish([py.Evaluate(py.method(given.value("cp"), "plot", ax=helper("next_panel")))])
