"""The package RColorBrewer."""

from rstep.port.kinds import Kind
from rstep.port.passes.records import Package

package = Package("RColorBrewer")
package.add("brewer.pal", Kind("vector", "text", True, True), "graphics", is_for_plots=True)
