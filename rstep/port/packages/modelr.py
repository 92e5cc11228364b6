"""The package modelr, and those that hide its measures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Node, Parentheses
from rstep.port.analysis import call_of, text
from rstep.port.kinds import Kind, frame, scalar, tibble
from rstep.port.passes import infer
from rstep.port.passes.records import Effect, Package

package = Package("modelr", must_be_loaded=True)
package.add("crossv_mc crossv_kfold bootstrap", tibble(frame()), effects=Effect.RANDOM)
package.add("rmse mse mae rsquare", replace(scalar("double"), is_computed=True))
metrics = Package("Metrics")
metrics.hides("rmse mse mae auc")
model_metrics = Package("ModelMetrics")
model_metrics.hides("rmse mse mae auc")


@model_metrics.rewrite("rmse mse mae")
def _mean_error(node: Call) -> Node | None:
    """Rewrite a mean error as arithmetic. A factor counts as its codes, and a lone model gives its residuals."""
    if len(node.arguments) == 1 and node.arguments[0].name in (None, "modelObject"):
        errors: Node = Call("residuals", (Argument(node.arguments[0].value), Argument(text("response"), "type")))
    elif len(node.arguments) == 2 and all(one.name in (None, "actual", "predicted") for one in node.arguments):
        errors = Parentheses(Chain(tuple(call_of("as.numeric", one.value) for one in node.arguments), ("-",)))
    else:
        return None
    if node.function == "mae":
        return call_of("mean", call_of("abs", errors))
    mean = call_of("mean", Chain((errors, Constant(2.0)), ("^",)))
    return call_of("sqrt", mean) if node.function == "rmse" else mean


yardstick = Package("yardstick")
yardstick.hides("rmse mae")


def _adding(usual: str) -> infer.Gives:
    def gives(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
        data, name = infer.first(kinds), named["var"].constant if "var" in named else usual
        if data.form != "frame" or not isinstance(name, str):
            return frame(is_plain=False)
        return data.with_column(name, Kind("vector", is_computed=True))

    return gives


package.add("add_predictions", _adding("pred"))
package.add("add_residuals", _adding("resid"))
