"""The package performance."""

from rstep.port.passes.records import Package

package = Package("performance")
package.add("check_collinearity multicollinearity=check_collinearity")
package.plots("check_model")
