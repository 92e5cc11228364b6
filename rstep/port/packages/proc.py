"""The package pROC."""

from dataclasses import replace

import rstep
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.graphics.arguments import helper
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import Matched
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ESTIMATE, NUMBERS, result

package = Package("pROC", must_be_loaded=True)
_FIRST = ("formula", "roc", "response")  # R's names for the first argument of the several methods


def _is_on(node: Call, option: str) -> bool:
    return any(one.name == option for one in node.arguments) and not analysis.is_switched_off(node, option)


def _drawing(node: Call) -> Effect:
    return Effect.PLOTS if _is_on(node, "plot") else Effect.NONE


def _column(node: Node | None) -> Node:
    match node:
        case Name(name) | Constant(str(name), "character"):
            return Name(name)
    raise Untranslatable("after a frame, rstep's roc needs the names of two columns")


def _with_formula(call: Invocation) -> Invocation | None:
    """Return the call with a formula and its `data`, if it has a formula or names the columns of a frame."""
    arguments = list(call.node.arguments)
    unnamed = [one for one in arguments if one.name is None]
    named = {one.name: one for one in arguments if one.name}
    first = named.get("formula") or next(iter(unnamed), None)
    if first and first.value and (analysis.is_formula(first.value) or _form(call, first, named) == "formula"):
        described, rest = first.value, [one for one in arguments if one is not first]
        rest = [one if one.name else replace(one, name="data") for one in rest]
    elif "data" in named or (first and _form(call, first, named) == "frame"):
        places = iter(unnamed)
        parts = [named.get(name) or next(places, Argument(None)) for name in ("data", "response", "predictor")]
        described = Chain((_column(parts[1].value), _column(parts[2].value)), ("~",))
        rest = [replace(parts[0], name="data"), *(one for one in arguments if one not in parts)]
    else:
        return None
    return call.with_arguments([Argument(described), *rest])


def _form(call: Invocation, first: Argument, named: dict[str, Argument]) -> str | None:
    """Return the form of the first argument, or None. Beside `data`, a bare name may be that of a column."""
    is_column = "data" in named and not (isinstance(first.value, Name) and call.context.scope.find(first.value.name))
    return None if is_column or first.value is None else call.value(first.value).kind.form


def _of_curve(call: Invocation) -> py.Expr:
    own = call.record.signature
    of_roc, of_plot = Signature.of_python(rstep.roc), Signature.of_python(rstep.RocCurve.plot)
    known = {*own.names, *of_roc.names, *of_plot.names, *_FIRST} - {"names", "env", "ax", "self"}
    spelled = [one.name.replace(".", "_") for one in call.node.arguments if one.name]
    if lacking := [name for name in spelled if not any(full.startswith(name) for full in known)]:
        raise Untranslatable(f"rstep's {call.node.function} has no {', '.join(lacking).replace('_', '.')}")
    call = call.passing_on()
    if described := _with_formula(call):
        return _in_panel(described, models.fitted(described))
    call = call.with_arguments([replace(a, name="response") if a.name in _FIRST else a for a in call.node.arguments])
    response, predictor = call.argument("response"), call.argument("predictor")
    if response is None or predictor is None:
        if call.first_kind.result == "roc" and set(spelled) - {"roc", "conf_level", "method"}:
            raise Untranslatable(f"rstep's {call.node.function} takes no other options for a curve that is built")
        return _in_panel(call, call.emit())

    def by_position(match: Matched) -> py.Expr | None:
        if match.parameter != "predictor":
            return None
        rows, scores = call.value(response).kind.rows, call.value(predictor)
        is_aligned = scores.kind.held == "ndarray" or (rows is not None and rows is scores.kind.rows)
        return scores if is_aligned or scores.kind.mode == "factor" else base("as_vector", scores)

    curve = call.emit(by_position)
    if call.node.function == "roc" and isinstance(curve, py.Call):
        labels = py.as_expr((analysis.label_of(response), analysis.label_of(predictor)))
        curve = replace(curve, arguments=(*curve.arguments, py.Keyword("names", labels)))
    return _in_panel(call, curve)


def _in_panel(call: Invocation, curve: py.Expr) -> py.Expr:
    if _is_on(call.node, "plot") and not _is_on(call.node, "add") and isinstance(curve, py.Call):
        return replace(curve, arguments=(*curve.arguments, py.Keyword("ax", helper("next_panel"))))
    return curve


package.add("roc", result("roc"), rule=_of_curve, effects=_drawing, is_for_plots=True)
package.add("auc", replace(ESTIMATE, mode="double"), rule=_of_curve, effects=_drawing)
package.add("ci.auc ci=ci_auc", replace(NUMBERS, unnamed=True), rule=_of_curve, effects=_drawing)
package.plots("ggroc")
package.plots("plot.roc")


@package.statement("plot.roc")
def _plotted(call: Invocation) -> list[py.Stmt]:
    if call.first_kind.result != "roc":
        raise Untranslatable("rstep's plot.roc takes only a result of roc")
    plot = call.context.path.find("plot", "graphics")
    assert plot and plot.statement
    return plot.statement(replace(call, node=replace(call.node, function="plot", package=None), record=plot))
