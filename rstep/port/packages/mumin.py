"""The package MuMIn."""

from dataclasses import replace

import rstep
from rstep.language.syntax import Argument, Call, Constant, Dot, Name, Node, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.passes import infer
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import models
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import ArgumentRule, Invocation
from rstep.port.passes.matching import Matched
from rstep.port.passes.records import Package
from rstep.port.python.printer import is_identifier
from rstep.port.results import ARRAY, WEIGHTS, result

package = Package("MuMIn")
package.add("dredge model.sel", result("model.selection"), selects=True)
package.add("model.avg", result("averaging"))
package.add("get.models", Kind("list", has_attributes=True))
package.add("sw Weights QAIC QAICc", infer.OPAQUE)
package.add("r.squaredGLMM", ARRAY)
package.add("nested", Kind("vector", "logical", complete=True, unnamed=True))
package.add("AICc", models.criteria, rule=models.criterion)

_CRITERIA = ("AIC", "BIC", "AICc", "QAIC", "QAICc")


def _is_nested_by_name(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "nested" and node.arguments != (Argument(Dot()),)


def _as_text(context: Context, is_of_table: bool) -> ArgumentRule:
    def rule(match: Matched) -> py.Expr | None:
        node = match.argument.value
        if match.parameter == "rank" and isinstance(node, Name) and node.name in _CRITERIA:
            return None if context.scope.find(node.name) else py.string(node.name)
        # The second argument of model.avg may be a subset too.
        is_condition = match.parameter in ("subset", "condition") or (is_of_table and not match.parameter)
        if node is None or not is_condition or isinstance(node, Constant):
            return None
        variable = context.scope.find(node.name) if isinstance(node, Name) else None
        is_of_pairs = variable and variable.kind.form == "array" and match.parameter == "subset" and not is_of_table
        if is_of_pairs or any(_is_nested_by_name(part) for part in walk(node)):
            return context.expression(node)
        for name in names_in(node):
            context.check_not_lost(name)
        return py.string(analysis.label_of(node))

    return rule


@package.rule("dredge")
def _dredged(call: Invocation) -> py.Expr:
    return models.refitted(call, _as_text(call.context, is_of_table=False))


@package.rule("model.sel model.avg get.models")
def _of_models(call: Invocation) -> py.Expr:
    """Lower a call that takes a table, or models, whose rows R labels with their expressions."""
    is_of_table, arguments = call.first_kind.result == "model.selection", call.node.arguments
    keep_names = [
        isinstance(a.value, Name) and is_identifier(a.value.name) for a in arguments if not a.name and a.value
    ]
    if call.node.function == "model.sel" and len(keep_names) > 1 and not all(keep_names):
        call = call.with_arguments(
            [Argument(a.value, a.name or analysis.label_of(a.value)) for a in arguments if a.value]
        )
    return call.emit(_as_text(call.context, is_of_table))


@package.rule("Weights")
def _weights(call: Invocation) -> py.Expr:
    """Lower `Weights`, which are plain numbers for plain values. Those of a table have its names and its criterion."""
    found = call.emit()
    is_plain = call.first_kind.is_atomic or getattr(call.node.arguments[0].value, "function", None) in _CRITERIA
    return base("as_numeric", found, kind=WEIGHTS) if is_plain else found


@package.method("predict", "averaging")
def _averaged_prediction(call: Invocation) -> py.Expr:
    """Lower `predict` of an average. Other arguments go to the models, which may be mixed."""
    own, mixed = (Signature.of_python(of.predict) for of in (rstep.ModelAverage, rstep.MixedModel))
    return call.emit(signature=Signature(("object", *own.leading[1:])).with_keywords_of(mixed))


@package.method("head tail", "model.selection")
def _end_of_table(call: Invocation) -> py.Expr:
    table, *count = call.values()
    return py.method(table, call.node.function, *count, kind=table.kind)


@package.method("subset", "model.selection")
def _part_of_table(call: Invocation) -> py.Expr:
    if any(argument.name == "select" for argument in call.node.arguments):
        raise Untranslatable("rstep keeps all the columns of a selection table")
    call = call.with_arguments([replace(a, name="condition") if a.name == "subset" else a for a in call.node.arguments])
    return call.passing_on().emit(_as_text(call.context, False), kind=call.first_kind)
