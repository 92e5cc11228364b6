"""The package pls."""

from rstep.language.syntax import Argument, Call, Chain, Constant
from rstep.matching import Signature
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.packages.graphics.arguments import Arguments, helper
from rstep.port.passes.lower import models, output
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ARRAY, NUMBERS, SLICES, result

package = Package("pls")
_PREDICT = Signature(("object", "newdata", "ncomp", "comps", "type"), ())


def _segments(node: Call) -> Effect:
    given = next((one.value for one in node.arguments if one.name and one.name.startswith("v")), None)
    is_fixed = given is None or (isinstance(given, Constant) and not str(given.value).startswith("C"))
    return Effect.NONE if is_fixed else Effect.RANDOM


def _fitted(call: Invocation) -> py.Expr:
    match call.node.arguments:
        case (Argument(Chain((Call("cbind"), _), ("~",))), *_):
            raise Untranslatable(f"rstep's {call.node.function} takes one response")
    return models.fitted(call)


package.add("pcr plsr", result("mvr"), rule=_fitted, effects=_segments)
package.add("MSEP RMSEP", result("mvrVal"))
package.add("R2=R2_pls", result("mvrVal"), only_if_loaded=True)
package.add("explvar", NUMBERS)
package.add("validationplot")
package.plots("validationplot coefplot predplot scoreplot loadingplot")


@package.method("predict coef coefficients fitted fitted.values resid residuals", "mvr")
def _by_components(call: Invocation) -> py.Expr:
    if call.node.function == "predict":
        given = {match.parameter: match.argument.value for match in call.matches(_PREDICT)}
        wanted = call.value(node).kind.constant if (node := given.get("type")) else "response"
        return models.generic(call).of(SLICES if str(wanted).startswith("r") and "comps" not in given else ARRAY)
    if call.node.function.startswith("coef"):
        return models.generic(call).of(SLICES)
    return call.emit(kind=SLICES)


@package.method("summary", "mvr")
@package.method("summary", "train.mvr")
def _summary(call: Invocation) -> py.Expr:
    """Lower `summary` of a pls fit.

    R prints it as it makes it, even in a loop or an assignment, and its value is NULL.
    """
    context, summary = call.context, models.generic(call)
    context.pending_effects = max(context.pending_effects - summary.effects, 0)  # Those of the fit go ahead with it.
    with context.own_prelude() as prelude:
        shown = py.Evaluate(output.printed(context, summary))
    context.before([*prelude, shown])
    return context.expression(Constant(None, "NULL"))


@package.statement("validationplot")
def _validation_plot(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "object val.type estimate newdata ncomp comps intercept ...")
    if (fit := given.value("object")).kind.result not in (None, "mvr"):
        raise Untranslatable("validationplot takes only a result of pcr or plsr")
    options = given.values("val.type estimate newdata ncomp intercept type legendpos")
    assert call.record.python
    drawing = py.call(call.record.python, fit, kind=Kind(), **options, ax=helper("next_panel"))
    return given.finish([py.Evaluate(drawing), *given.frame()])
