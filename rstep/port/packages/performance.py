"""The package performance."""

from rstep.port.kinds import Kind
from rstep.port.passes.records import Package

package = Package("performance")
package.add("check_collinearity multicollinearity=check_collinearity", Kind(prints_itself=True))
package.plots("check_model")
