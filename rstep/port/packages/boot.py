"""The package boot."""

from rstep.port.passes.records import Effect, Package
from rstep.port.results import result

package = Package("boot")
package.add("cv.glm", result("cv.glm"), effects=Effect.RANDOM)
