"""The package glmnet."""

from collections.abc import Mapping
from dataclasses import replace

from rstep.language.syntax import Node
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes.infer import Gives
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import DOTS
from rstep.port.passes.records import Effect, Package
from rstep.port.results import result
from rstep.port.sizes import Size

package = Package("glmnet")
_IGNORING_LABELS = ("gaussian", "binomial", "poisson")  # R fits these as if a column with a label were constant.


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


def _read_as_numbers(call: Invocation, node: Node | None, **options: bool) -> bool:
    """Convert an argument if it is a matrix of text, as `as.matrix` makes of a frame with a factor. Tell if it was."""
    if node is None or (value := call.value(node)).kind.form != "array" or value.kind.mode != "text":
        return False
    call.known[id(node)] = node, py.call(py.Imported("R", "numeric_matrix"), value, kind=UNKNOWN, **options)
    return True


def _check_numbers(call: Invocation) -> None:
    if not _read_as_numbers(call, call.argument("x"), drop_labelled=True):
        return
    if (family := call.argument("family")) and call.value(family).kind.constant not in _IGNORING_LABELS:
        raise Untranslatable("x is a matrix of text, as as.matrix makes of a frame with a factor: use model.matrix")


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
    return _on_new_rows(call)


@package.method("predict", "cv.glmnet")
def _on_new_rows(call: Invocation) -> py.Expr:
    second = [one.value for one in call.node.arguments if one.name is None and one != DOTS][1:2]
    named = [one.value for one in call.node.arguments if one.name == "newx"]
    _read_as_numbers(call, next(iter(named or second), None))
    return models.generic(call)
