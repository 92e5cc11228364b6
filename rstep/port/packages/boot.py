"""The package boot."""

from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call, Construct, Name, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.results import result

package = Package("boot")
package.add("cv.glm", result("cv.glm"), effects=Effect.RANDOM)


@package.rule("boot", effects=Effect.RANDOM)
def _bootstrap(call: Invocation) -> py.Expr:
    """Lower `boot` with the text of its call, in which a function that is written out is shown by a name."""
    given = []
    for name in ("data", "statistic", "R"):
        node = call.argument(name)
        is_shown = node and not any(isinstance(part, Construct) for part in walk(node))
        given.append(Argument(node if is_shown else Name(name), name))
    shown = deparse_wrapped(Call("boot", tuple(given)))
    return call.adding(call=analysis.text(shown)).emit(kind=result("boot"))


@package.method("summary coef coefficients confint glance augment tidy", "boot")
def _of_bootstrap(call: Invocation) -> py.Expr:
    if call.node.function != "tidy" or len(call.node.arguments) > 1 or call.record.rule is None:
        raise Untranslatable("of a bootstrap rstep has print, tidy without options, $t0 and $t")
    return call.record.rule(call)
