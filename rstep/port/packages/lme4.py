"""The packages lme4 and lmerTest. The second has its own `lmer` and `step`."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Name
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, scalar
from rstep.port.passes import infer
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package
from rstep.port.results import ESTIMATE, NUMBERS, result

_FITS = ("lmerMod", "lmerModLmerTest", "glmerMod")
_LONGEST_LABEL = 50  # Past this, R numbers the models of an anova.


def _fitted(call: Invocation) -> py.Expr:
    """Lower a mixed model's fit. What is known of a formula's columns does not hold for one with random terms."""
    fit = models.fitted(call)
    return fit.of(replace(fit.kind, design=None, rows=None, complete=False))


package = Package("lme4")
package.add("lmer", result("lmerMod"), rule=_fitted)
package.add("glmer", result("glmerMod"), rule=_fitted)
package.add("glmer.nb", result("glmerMod"), rule=_fitted, keywords_of="glmer")
package.add("lmerControl glmerControl")
package.add("refitML", models.same_model)
package.add("fixef ngrps", NUMBERS)
package.add("ranef VarCorr")
package.add("isSingular", scalar("logical", True))
package.add("REMLcrit", ESTIMATE)


@package.rule("getME")
def _part(call: Invocation) -> py.Expr:
    values = call.values()
    name = values[1].kind.constant if len(values) == 2 and call.node.arguments[0].name is None else None
    if name == "glmer.nb.theta":
        return py.Attribute(py.Attribute(values[0], "family"), "theta", kind=ESTIMATE)
    raise Untranslatable("of getME's parts rstep has only glmer.nb.theta: use fixef, ranef or VarCorr")


def _compared(call: Invocation) -> py.Expr:
    """Lower `anova` of mixed models. R labels the rows of several models with their expressions."""
    fits = [argument.value for argument in call.node.arguments if argument.name is None and argument.value]
    are_named = all(isinstance(fit, Name) and fit.name.isidentifier() for fit in fits)
    if len(fits) > 1 and not are_named and all(argument.name != "model.names" for argument in call.node.arguments):
        labels = [analysis.label_of(fit) for fit in fits]
        if max(map(len, labels)) > _LONGEST_LABEL:
            labels = [f"MODEL{number}" for number in range(1, len(fits) + 1)]
        call = call.adding(**{"model.names": Call("c", tuple(Argument(analysis.text(label)) for label in labels))})
    return call.passing_on().emit()


for _class in _FITS:
    package.method("anova", _class)(_compared)
    package.method("confint drop1 residuals resid", _class)(lambda call: call.passing_on().emit())


def _stepped(kinds: Sequence[Kind], named: object) -> Kind:
    of = infer.first(kinds).result
    if of is None:
        return UNKNOWN
    return result("step_list") if of == "lmerModLmerTest" else models.same_model(kinds, named)


tests = Package("lmerTest", attaches=("lme4",))
tests.add("lmer", result("lmerModLmerTest"), "lmerTest", rule=_fitted, only_if_loaded=True)
tests.add(
    "step", _stepped, rule=models.refitted, effects=models.traces, selects=True, passes_on=True, only_if_loaded=True
)
tests.add("ranova rand=ranova", infer.TESTS)
tests.add("get_model")
