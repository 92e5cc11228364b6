"""The package nnet."""

from rstep.port import python as py
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("nnet")
package.add("multinom", result("multinom"), rule=models.fitted, effects=models.traces)


@package.method("confint", "multinom")
def _intervals(call: Invocation) -> py.Expr:
    """Lower `confint`. R's intervals have three dimensions, so rstep's can only be printed in their place."""
    return call.emit(kind=result("printed"))
