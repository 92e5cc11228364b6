"""The package survival."""

from dataclasses import replace

from rstep.language.syntax import Argument, Name
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, frame
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package
from rstep.port.results import result
from rstep.survival.curves import SurvivalCurves

package = Package("survival")
package.add("coxph", result("coxph"), rule=models.fitted)
package.add("Surv", result("Surv"))
package.add("coxph.control")
package.add("cox.zph", result("cox.zph"))
package.add("concordance", result("concordance"))
package.add("survdiff", result("survdiff"), rule=models.fitted)
package.add("basehaz", frame())
package.add("survfit", result("survfit"), is_for_plots=True)


@package.rule("survfit")
def _curves(call: Invocation) -> py.Expr:
    first = call.argument("formula")
    if first is None or analysis.is_formula(first) or call.value(first).kind.form == "formula":
        return models.fitted(call)
    # After a model, R's second argument is newdata, and it ignores any data.
    is_model = call.value(first).kind.result == "coxph"
    if is_model:
        call = call.with_arguments([one for one in call.node.arguments if one.name != "data"])
        if any(match.parameter == "start_time" for match in call.matches()):
            raise Untranslatable("rstep's curves of a Cox model have no start.time")
    if sum(one.name is None for one in call.node.arguments) > 2:
        raise Untranslatable("name the arguments of survfit after the second")
    if is_model and (rows := call.argument("data")):
        named = [Argument(rows, "newdata") if one.value is rows else one for one in call.node.arguments]
        call = call.with_arguments(named)
    return call.emit(kind=result("survfit.cox"))


@package.method("quantile median print.options", "survfit")
@package.method("quantile median print.options", "survfit.cox")
def _by_method(call: Invocation) -> py.Expr:
    own = Signature.of_python(getattr(SurvivalCurves, call.node.function))
    call = replace(call, record=replace(call.record, takes_results=True, gives=lambda *_: UNKNOWN))
    found = call.emit(signature=Signature(("x", *own.leading[1:])))
    if not isinstance(found, py.Call) or isinstance(found.arguments[0], py.Keyword):
        raise Untranslatable("give the curves first, and without a name")
    return replace(found, function=py.Attribute(found.arguments[0], call.node.function), arguments=found.arguments[1:])


@package.method("summary", "survfit")
@package.method("summary", "survfit.cox")
def _summary(call: Invocation) -> py.Expr:
    found = models.generic(call)
    given = next((one for one in call.node.arguments if one.name and "data.frame".startswith(one.name)), None)
    if given is None or analysis.is_switched_off(call.node, str(given.name)):
        return found
    if call.first_kind.result != "survfit":
        raise Untranslatable("rstep's frame of a Cox model's curves lacks the columns of newdata")
    return found.of(frame() if given.value and call.value(given.value).kind.constant is True else UNKNOWN)


@package.rule("concordance")
def _concordance(call: Invocation) -> py.Expr:
    unnamed = [one for one in call.node.arguments if one.name in (None, "object")]
    if unnamed and unnamed[0].value and analysis.is_formula(unnamed[0].value):
        # The formula is read in the data, so that must be known by its name.
        named = [replace(one, name="data") if one in unnamed[1:2] else one for one in call.node.arguments]
        return models.fitted(call.with_arguments(named))
    labels = [one.value.name if isinstance(one.value, Name) else "" for one in unnamed]
    is_of_fits = bool(unnamed and unnamed[0].value) and call.first_kind.form != "formula"
    if len(labels) > 1 and is_of_fits and not all(labels):
        raise Untranslatable("rstep labels several fits by their variables: give each a name first")
    return call.emit()


@package.method("residuals resid", "coxph")
def _residuals(call: Invocation) -> py.Expr:
    return call.emit(signature=Signature(("object", "type"), ("collapse", "weighted")))
