"""The package reshape2."""

from rstep.port.kinds import frame
from rstep.port.passes.records import Package

package = Package("reshape2")
package.add("melt", frame(), "dplyr")
