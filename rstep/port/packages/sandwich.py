"""The package sandwich."""

from dataclasses import replace

from rstep.port.passes.records import Package
from rstep.port.results import ARRAY

package = Package("sandwich")
package.add("vcovHC", replace(ARRAY, prints_itself=True))
