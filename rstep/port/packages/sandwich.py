"""The package sandwich."""

from rstep.port.passes.records import Package
from rstep.port.results import ARRAY

package = Package("sandwich")
package.add("vcovHC", ARRAY)
