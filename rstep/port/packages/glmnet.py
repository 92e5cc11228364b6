"""The package glmnet."""

from collections.abc import Mapping
from dataclasses import replace

from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import WouldStop
from rstep.port.kinds import Kind, Use
from rstep.port.passes.infer import Gives
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.results import result
from rstep.port.sizes import Size

package = Package("glmnet")


def _fit(of: str) -> Gives:
    def gives(_: object, named: Mapping[str, Kind]) -> Kind:
        family = named["family"].constant if "family" in named else "gaussian"
        return replace(result(of), width=Size(1) if family in ("gaussian", "binomial", "poisson", "cox") else None)

    return gives


package.add("glmnet", _fit("glmnet"), selects=True, use=Use.ANY_SHAPE)
package.add(
    "cv.glmnet", _fit("cv.glmnet"), effects=Effect.RANDOM, keywords_of="glmnet", selects=True, use=Use.ANY_SHAPE
)
package.add("stratifySurv", result("Surv"))


def _check_numbers(call: Invocation) -> None:
    if (x := call.argument("x")) and (kind := call.value(x).kind).form == "array" and kind.mode == "text":
        raise WouldStop("x is a matrix of text, as as.matrix makes of a frame with a factor: use model.matrix")


@package.rule("cv.glmnet")
def _cross_validated(call: Invocation) -> py.Expr:
    _check_numbers(call)
    return call.emit()


@package.rule("glmnet")
def _penalised(call: Invocation) -> py.Expr:
    """Lower `glmnet`, and note its data, which R must be given again for `exact = TRUE`."""
    _check_numbers(call)
    data = call_of("list", call.argument("x"), call.argument("y"))
    return call.emit(kind=lambda usual: replace(usual, source=models.source_of(call.context, data, None, [])))


@package.method("predict coef coefficients", "glmnet")
def _without_same_data(call: Invocation) -> py.Expr:
    """Lower a generic on a glmnet fit. Its own x and y are dropped if given again, as rstep's fit keeps them."""
    again = {argument.name: argument.value for argument in call.node.arguments if argument.name in ("x", "y")}
    data = call_of("list", again.get("x"), again.get("y"))
    if models.source_of(call.context, data, None, []) == call.first_kind.source:
        call = call.with_arguments([argument for argument in call.node.arguments if argument.name not in again])
    return models.generic(call)
