"""The package bestglm."""

from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("bestglm", attaches=("leaps",))
package.add("bestglm", result("bestglm"), selects=True)
