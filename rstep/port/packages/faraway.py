"""The package faraway."""

from rstep.port.passes.records import Effect, Package

package = Package("faraway")
package.describe("vif", takes_results=True, only_if_loaded=True)
package.describe("sumary", takes_results=True, effects=Effect.PRINTS)
package.plots("Cpplot halfnorm prplot")
