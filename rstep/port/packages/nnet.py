"""The package nnet."""

from rstep.port.passes.lower import models
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("nnet")
package.add("multinom", result("multinom"), rule=models.fitted, effects=models.traces)
