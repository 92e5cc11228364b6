"""The package leaps."""

from rstep.port.passes.lower import models
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("leaps")
package.add("regsubsets", result("regsubsets"), rule=models.fitted, selects=True)
package.add("leaps", result("leaps"), selects=True)
