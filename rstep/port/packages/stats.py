"""The package stats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rstep.language.deparse import deparse
from rstep.language.script_syntax import Application
from rstep.language.syntax import Argument, Call, Chain, Construct, Dot, Name, Node, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, frame
from rstep.port.passes import infer
from rstep.port.passes.lower import grouping, models, omissions
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.matching import Matched
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ARRAY, ESTIMATE, NUMBERS, result
from rstep.port.sizes import Rows, Size

package = Package("stats")
_SLOT = "rstep.slot"  # It stands for a name that is not known until the port runs.


def _coefficients(kinds: Sequence[Kind], _: object) -> Kind:
    of = infer.first(kinds).result
    return NUMBERS if of in ("lm", "glm", "negbin") else UNKNOWN


def _prediction(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    of, wanted = infer.first(kinds).result, named["type"].constant if "type" in named else "link"
    if of not in ("lm", "glm", "negbin") or "se_fit" in named or ("interval" in named and wanted == "terms"):
        return UNKNOWN
    return NUMBERS if "interval" not in named and wanted in ("link", "response") else ARRAY


def _analysis(kinds: Sequence[Kind], _: object) -> Kind:
    of = infer.first(kinds).result
    are_listed = of in ("polr", "multinom") or (of == "negbin" and any(kind.result for kind in kinds[1:]))
    return infer.OPAQUE if are_listed else infer.TESTS


for _name in ("lm", "glm", "aov"):
    package.add(_name, result(_name), rule=models.fitted)
package.add("model.frame", frame(), rule=models.fitted)
package.add("na.omit", infer.complete_rows)
package.add("update", models.same_model, rule=models.updated)
package.add("step", models.same_model, rule=models.refitted, effects=models.traces, ignores=("data",), selects=True)
package.add("coef coefficients", _coefficients, rule=models.generic)
package.add("predict", _prediction, rule=models.generic, ignores=("data",), use=Use.ANY_SHAPE)
package.add(
    "fitted fitted.values resid residuals hatvalues cooks.distance rstandard rstudent dffits covratio", models.per_row
)
package.add("vcov confint confint.default model.matrix dfbeta dfbetas", ARRAY)
package.describe("vcov", rule=models.generic)
package.add("contr.treatment contr.sum contr.helmert contr.poly contr.SAS", ARRAY)
package.add("deviance df.residual nobs sigma", ESTIMATE)
package.add("AIC BIC", models.criteria, rule=models.criterion)
package.add("anova", _analysis)
package.add("logLik extractAIC alias influence.measures terms lm.influence", infer.OPAQUE)
package.add("add1 drop1", infer.TESTS, selects=True)
package.describe("add1", rule=models.refitted)
package.add("TukeyHSD")
package.add("add.scope drop.scope weights glm.control")
package.add("formula as.formula=formula reformulate", Kind("formula"))
package.add("rnorm runif rbinom rpois rexp", Kind("vector", "number", unnamed=True), effects=Effect.RANDOM)
package.describe("rt rchisq", effects=Effect.RANDOM)
package.describe("shapiro.test t.test cor.test chisq.test var.test", rule=grouping.tested)
package.describe("aggregate", rule=grouping.with_variables)
package.describe("aggregate xtabs t.test var.test", takes_formulas=True)
package.describe("ks.test wilcox.test prcomp princomp nls loglin")
package.describe("ftable", takes_formulas=True, gives=infer.always(result("printed")))
package.describe("density ecdf lowess loess smooth.spline", is_for_plots=True)
package.plots("heatmap biplot interaction.plot termplot scatter.smooth qqline qqplot screeplot plot.ts ts.plot")
package.plots("qqnorm")
package.describe("update.formula", rewrite=lambda node: replace(node, function="update"))


@package.rule("na.omit")
def _complete(call: Invocation) -> py.Expr:
    if data := call.argument("object"):
        call.value(data, call.use & Use.SURELY_FRAME)
        return omissions.complete_rows(call, data)
    return call.emit()


def _family(call: Invocation) -> py.Expr:
    """Lower a family, whose link may be a bare word."""

    def rule(match: Matched) -> py.Expr | None:
        match match.argument.value:
            case Name(link) if match.parameter == "link" and not call.context.scope.find(link):
                return py.string(link)
        return None

    return call.emit(rule)


package.add("gaussian binomial poisson Gamma inverse.gaussian quasibinomial quasipoisson", rule=_family)


@package.rule("predict.lm predict.glm summary.lm summary.glm anova.lm anova.glm residuals.lm residuals.glm")
def _method(call: Invocation) -> py.Expr:
    generic, _, of = call.node.function.partition(".")
    if of == "lm" and call.first_kind.result != "lm":
        raise lacking(call.node)
    return call.as_call_of(generic)


@package.rule("aov")
def _analysed(call: Invocation) -> py.Expr:
    given = call.node.arguments[0].value if call.node.arguments else None
    if given and not analysis.is_formula(given) and call.first_kind.result not in (None, "lm", "glm", "aov", "negbin"):
        raise Untranslatable("rstep's aov takes a formula, or a linear or generalised linear fit")
    return models.fitted(call)


@package.rule("manova")
def _multivariate(call: Invocation) -> py.Expr:
    raise Untranslatable(f"{lacking(call.node)}: use statsmodels' MANOVA")


@package.rule("xtabs")
def _cross_tabulated(call: Invocation) -> py.Expr:
    match call.node.arguments:
        case (Argument(Chain((Call("cbind"), _), ("~",))), *_):
            raise Untranslatable("rstep's xtabs takes one variable on the left of its formula")
    return grouping.with_variables(call)


@package.rule("as.formula")
def _as_formula(call: Invocation) -> py.Expr:
    values = call.values()
    return values[0] if len(values) == 1 and values[0].kind.form == "formula" else call.emit()


@package.rewrite("substitute bquote")
def _with_names_put_in(node: Call) -> Node | None:
    """Return a formula into which `as.name` puts variables, as one that is made from text."""
    match node.function, [one.value for one in node.arguments]:
        case "substitute", [template, Call("list", given)] if template and analysis.is_formula(template):
            slots: dict[Node, Node | None] = {Name(str(one.name)): one.value for one in given}
        case "bquote", [template] if template and analysis.is_formula(template):
            marked = [part for part in walk(template) if isinstance(part, Application) and part.function == Dot()]
            slots = {part: part.arguments[0].value if part.arguments else None for part in marked}
        case _:
            return None
    names: list[Node] = []

    def filled(part: Node) -> Node:
        match slots.get(part):
            case Call("as.name" | "as.symbol", (Argument(name, None),)) if name:
                names.append(name)
                return Name(_SLOT)
        if part in slots or isinstance(part, Construct) or (isinstance(part, Call) and Name(part.function) in slots):
            raise Untranslatable(f"rstep's {node.function} puts only names from as.name into a formula")
        return analysis.mapped(part, filled)

    first, *rest = deparse(filled(template)).replace(_SLOT, f"`{_SLOT}`").split(_SLOT)
    pieces = [part for name, after in zip(names, rest, strict=True) for part in (name, analysis.text(after))]
    return analysis.call_of("as.formula", analysis.call_of("paste0", analysis.text(first), *pieces))


@package.rule("extractAIC")
def _as_array(call: Invocation) -> py.Expr:
    """Lower `extractAIC` as an array. rstep gives a tuple, which Python's operators would repeat or join."""
    kind = Kind("vector", "double", unnamed=True, rows=Rows(size=Size(2)), held="ndarray", is_computed=True)
    return py.numpy("array", call.emit(), kind=kind)


@package.rule("influence")
def _influence(call: Invocation) -> py.Expr:
    if call.first_kind.result not in ("lm", "aov"):
        raise Untranslatable("rstep has influence only for a linear model: use lm.influence")
    return call.as_call_of("lm.influence")
