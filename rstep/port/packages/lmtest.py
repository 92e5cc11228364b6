"""The package lmtest."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.passes import infer
from rstep.port.passes.lower import grouping, models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package
from rstep.port.results import result

package = Package("lmtest")
package.add("bptest dwtest", result("htest"), rule=grouping.tested)
package.add("coeftest")
package.add("lrtest waldtest", infer.TESTS)


@package.rule("lrtest waldtest")
def _nested(call: Invocation) -> py.Expr:
    others = [call.value(m.argument.value).kind for m in call.matches() if not m.parameter and m.argument.value]
    if any(kind.is_atomic and not (kind.is_scalar and kind.mode == "text") for kind in others):
        raise Untranslatable(f"rstep's {call.node.function} takes models, formulas, or one term's label at a time")
    if call.node.function == "waldtest" and call.first_kind.result not in (None, "lm", "aov", "glm", "negbin"):
        raise Untranslatable("rstep's waldtest takes linear or generalised linear models")
    if others and all(kind.result for kind in others):
        return call.emit()
    return models.refitted(call)
