"""The package lmtest."""

from rstep.port.kinds import Kind
from rstep.port.passes.lower import grouping
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("lmtest")
package.add("bptest dwtest", result("htest"), rule=grouping.tested)
package.add("coeftest", Kind(prints_itself=True))
