"""The package MASS."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.passes import infer
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.records import Effect, Package
from rstep.port.results import result

package = Package("MASS")
package.add("glm.nb", result("negbin"), rule=models.fitted)
package.add("polr", result("polr"), rule=models.fitted)
package.add("stepAIC", models.same_model, rule=models.refitted, effects=models.traces, ignores=("data",), selects=True)
package.add("addterm dropterm", infer.TESTS, selects=True)
package.describe("addterm", rule=models.refitted)
package.add("stdres=rstandard studres=rstudent", models.per_row)
package.add("negative.binomial")
package.add("boxcox", is_visible=False, passes_on=True, effects=Effect.PLOTS)
package.describe("loglm")
package.hides("select")


@package.rule("rlm", effects=Effect.UNKNOWN)
def _robust(call: Invocation) -> py.Expr:
    raise Untranslatable(f"{lacking(call.node)}: use statsmodels' RLM")
