"""The package modelr, and those that hide its measures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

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
