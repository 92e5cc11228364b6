"""The package caret."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rstep.caret.methods import method_named
from rstep.caret.rows import steps_of
from rstep.errors import RStepError, UnsupportedError
from rstep.language.syntax import Call, Constant, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ESTIMATE, NUMBERS, TRAINED, result

package = Package("caret", attaches=("lattice", "ggplot2"))
package.plots("featurePlot")
package.add("createDataPartition createFolds createMultiFolds createResample", effects=Effect.RANDOM)
package.add("RMSE MAE", ESTIMATE, only_if_loaded=True)
package.add("R2", only_if_loaded=True)
package.add("postResample defaultSummary twoClassSummary", NUMBERS, only_if_loaded=True)
package.add("confusionMatrix", result("confusionMatrix"), only_if_loaded=True)
package.add("resamples", result("resamples"))
package.add("getTrainPerf trainControl")


def _effects(node: Call) -> Effect:
    method = next((argument.value for argument in node.arguments if argument.name == "method"), None)
    if isinstance(method, Constant) and method.value in ("lm", "glm", "glmnet", "pcr", "pls"):
        return Effect.RANDOM
    return Effect.RANDOM if analysis.is_switched_off(node, "trace") else Effect.RANDOM | Effect.PRINTS


def _trained(_: object, named: Mapping[str, Kind]) -> Kind:
    final = TRAINED.get(str(named.get("method", UNKNOWN).constant))
    return result(f"train.{final}" if final else "train")


package.add("train", _trained, effects=_effects, selects=True, passes_on=True, only_if_loaded=True)


def _refuse_if_unsupported(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> None:
    try:
        function(*arguments, **keywords)
    except UnsupportedError as error:
        raise Untranslatable(f"rstep refuses this: {error}") from None
    except RStepError:
        return  # The port will say so, as R does.


@package.rule("train")
def _train(call: Invocation) -> py.Expr:
    method, steps = call.argument("method"), call.argument("preProcess")
    if (name := "rf" if method is None else call.value(method).kind.constant) is not None:
        _refuse_if_unsupported(method_named, name)
    if steps is not None:
        texts = [node.value for node in walk(steps) if isinstance(node, Constant) and node.kind == "character"]
        _refuse_if_unsupported(steps_of, texts)
    first, second = call.argument("x"), call.argument("y")
    if first is not None and second is not None:
        if call.value(first).kind.form != "formula":
            return call.emit()
        call = call.with_arguments([replace(a, name="data") if a.value is second else a for a in call.node.arguments])
    # A fit's rule tells of its design and rows, which are not those of the final model.
    return models.fitted(call).of(_trained((), {"method": UNKNOWN if method is None else call.value(method).kind}))


@package.rule("trainControl")
def _control(call: Invocation) -> py.Expr:
    for name in ("method", "search", "selectionFunction", "verboseIter"):
        if (node := call.argument(name)) and (value := call.value(node).kind.constant) is not None:
            _refuse_if_unsupported(call.record.function, **{name: value})
    return call.emit()


@package.method("summary", "train.glmnet")
def _no_summary(call: Invocation) -> py.Expr:
    raise Untranslatable("R only lists the parts of the final glmnet fit, and rstep's are others")
