"""The package ncvreg."""

from rstep.port.passes.records import Effect, Package
from rstep.port.results import result

package = Package("ncvreg")
package.add("ncvreg", result("ncvreg"), selects=True)
package.add("cv.ncvreg", result("cv.ncvreg"), effects=Effect.RANDOM, keywords_of="ncvreg", selects=True)
