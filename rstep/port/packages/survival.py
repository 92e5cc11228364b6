"""The package survival."""

from rstep.port.passes.lower import models
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("survival")
package.add("coxph", result("coxph"), rule=models.fitted)
package.add("Surv", result("Surv"))
package.add("coxph.control")
package.describe("survdiff cox.zph")
package.describe("survfit", is_for_plots=True)
