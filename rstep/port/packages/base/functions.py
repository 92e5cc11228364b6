"""The records of base's functions."""

from dataclasses import replace

from rstep.base import registry
from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, scalar
from rstep.port.passes import infer
from rstep.port.passes.facts.indices import element_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import models, own_calls
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.records import Effect, Package, from_registry
from rstep.port.results import CLASSES, result

package = Package("base")
package.records = {name: record for name in registry.by_r_name() if (record := from_registry(name))}
package.add("summary", lambda kinds, _: _kind_of_summary(infer.first(kinds).result), rule=models.generic)
package.add("labels", infer.OPAQUE)
package.add("all.vars", infer.TEXT)
package.add(
    "sample sample.int=sample",
    lambda kinds, _: Kind("vector", kinds[0].mode) if infer.first(kinds).is_atomic else UNKNOWN,
    effects=Effect.RANDOM,
)
package.add("set.seed", is_visible=False, effects=Effect.SEEDS)
package.describe("which", use=Use.NA_IS_FALSE)
package.describe("mean sum", use=Use.ANY_NAMES | Use.ANY_SHAPE)
package.describe("c list print class inherits is.null lapply sapply apply mapply append", takes_results=True)
package.describe("print message warning str kable", effects=Effect.PRINTS)
package.describe("print", ignores=("showEnv",))
package.describe("stop stopifnot", effects=Effect.STOPS)
package.describe("jitter", effects=Effect.RANDOM)
package.describe("save", effects=Effect.WRITES)
package.describe("assign eval evalq list2env sys.source", effects=Effect.SETS_ANY | Effect.UNKNOWN)
package.describe("Sys.setlocale quit q", effects=Effect.SESSION)
package.describe("library require requireNamespace gc Sys.setenv Sys.sleep", is_set_up=True)
package.describe("expression bquote", is_for_plots=True)
package.describe("svd qr Sys.time Sys.Date nchar attributes exists ls return quote substitute")
package.add("try-error=try_error", module="R")
package.describe("try tryCatch switch on.exit", is_lazy=True)


def _kind_of_summary(of: str | None) -> Kind:
    return result(name) if of and (name := CLASSES[of].summary) else infer.OPAQUE


@package.rule("invisible", is_visible=False)
@package.rule("suppressWarnings suppressMessages identity force")
def _unchanged(call: Invocation) -> py.Expr:
    match call.node.arguments:
        case () if call.node.function == "invisible":
            return py.NONE
        case (Argument(value),) if value is not None:
            return call.value(value, Use.EXACT)
    raise lacking(call.node)


@package.rule("ifelse", is_lazy=True)
def _ifelse(call: Invocation) -> py.Expr:
    call.refuse_effects([call.argument("yes"), call.argument("no")])
    return call.emit()


@package.rule("match.arg")
def _match_arg(call: Invocation) -> py.Expr:
    """Lower `match.arg`, whose choices are the parameter's default unless they are given."""
    function = call.context.scope.function
    defaults = {parameter.name: parameter.value for parameter in function.parameters} if function else {}
    match call.node.arguments:
        case (Argument(Name(name), None) as given,) if defaults.get(name):
            call = call.with_arguments([given, Argument(defaults[name])])
    return call.emit()


@package.rule("missing")
def _is_missing(call: Invocation) -> py.Expr:
    function = call.context.scope.function
    match call.node.arguments:
        case (Argument(Name(name)),) if function and Argument(None, name) in function.parameters:
            return py.operation(call.context.name_of(name), "is", py.EMPTY, scalar("logical", True))
    raise Untranslatable("rstep's missing takes only a parameter that has no default")


@package.rule("Negate")
def _negated(call: Invocation) -> py.Expr:
    match call.node.arguments:
        case (Argument(Name(name) | Constant(str(name))),):
            values = call.context.names.new("args")
            test = py.call(call.context.function_named(name), py.Starred(py.Name(values)))
            return py.Lambda((f"*{values}",), base("not_", test), kind=Kind("function"))
    raise Untranslatable("rstep's Negate takes only the name of a function")


@package.rule("UseMethod")
def _use_method(call: Invocation) -> py.Expr:
    context, function = call.context, call.context.scope.function
    match call.node.arguments:
        case (Argument(Constant(str(generic))),) if function and function.parameters:
            passing = replace(call, node=own_calls.passing_parameters(generic, function))
            return own_calls.unknown_call(passing, own_calls.dispatcher(context, context.methods_of(generic), None))
    raise Untranslatable("UseMethod must be given only the generic's name")


def _tells_its_kind(context: Context, function: str, each: Kind) -> bool:
    is_criterion = function in ("AIC", "BIC", "deviance") and each.result and not context.scope.find(function)
    return bool(context.own_function(function) or is_criterion)


def for_each(call: Invocation) -> Invocation:
    """Lower the function with what is known of each value that it is given."""
    context, arguments = call.context, call.node.arguments
    if len(arguments) != 2 or not (values := call.argument("X")) or not (function := call.argument("FUN")):
        return call
    if (each := element_of(call.value(values).kind)).form is None:
        return call
    if isinstance(function, Name) and _tells_its_kind(context, function.name, each):
        name = next(one for one in ("fit" if each.result else "x", "each") if one != function.name)
        function = Function((Argument(None, name),), analysis.as_braces(call_of(function.name, Name(name))))
        call = call.with_arguments([Argument(values), Argument(function)])
    if isinstance(function, Function):
        value = context.function(function, each)
        call.known[id(function)] = function, value
    return call


@package.rule("lapply")
def _lapply(call: Invocation) -> py.Expr:
    return for_each(call).emit()


@package.rule("apply sapply")
def _applied(call: Invocation) -> py.Expr:
    """Lower `apply` or `sapply`, which give numbers if their function gives one."""
    function = call.argument("FUN")
    is_summary = (
        isinstance(function, Name)
        and function.name in ("mean", "sum", "sd", "median")
        and not call.context.scope.find(function.name)
    )
    is_along_one = call.node.function == "sapply" or len(analysis.constants_in(call.argument("MARGIN")) or ()) == 1
    call = for_each(call) if call.node.function == "sapply" else call
    return call.emit(kind=Kind("vector", "number")) if is_summary and is_along_one else call.emit()


@package.rule("replicate", is_lazy=True)
def _replicated(call: Invocation) -> py.Expr:
    given = {
        m.parameter: m.argument.value
        for m in call.matches(Signature(("n", "expr", "simplify"), required=("n", "expr")))
    }
    assert given["expr"] is not None
    arguments = [Argument(given["n"]), Argument(Function((), analysis.as_braces(given["expr"])))]
    if "simplify" in given:
        arguments.append(Argument(given["simplify"], "simplify"))
    return call.with_arguments(arguments).emit()


@package.rewrite("Map")
def _map(node: Call) -> Node | None:
    arguments = [replace(argument, name="FUN") if argument.name == "f" else argument for argument in node.arguments]
    return Call("mapply", (*arguments, Argument(analysis.FALSE, "SIMPLIFY")))


@package.rewrite("as.numeric as.integer")
def _in_units(node: Call) -> Node | None:
    """Rewrite the number of a `difftime` so that it names the unit, which pandas' lengths of time do not keep."""
    match node.arguments:
        case (
            Argument(Call("difftime", (Argument(later, None), Argument(earlier, None), Argument(_, "units") as unit))),
        ):
            if later and earlier and not isinstance(later, Constant) and not isinstance(earlier, Constant):
                number = Call("as.numeric", (Argument(Chain((later, earlier), ("-",))), unit))
                return number if node.function == "as.numeric" else call_of("as.integer", number)
    return None


@package.rewrite("is.element")
def _is_element(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(value, None), Argument(table, None)) if value and table:
            return Chain((value, table), ("%in%",))
    return None


@package.rewrite("as.data.frame.matrix")
def _table_as_frame(node: Call) -> Node | None:
    return call_of("as.data.frame", call_of("unclass", node.arguments[0].value)) if len(node.arguments) == 1 else None


@package.rewrite("is")
def _is_failure(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(value, None), Argument(Constant("try-error" | "error" | "warning") as of, None)):
            return call_of("inherits", value, of)
    return None


@package.rule("kable")
def _labelled_table(call: Invocation) -> py.Expr:
    """Lower `kable`. In a document, a table for LaTeX takes its chunk's label."""
    label, is_latex = call.context.chunk_label, call.argument("format") == analysis.text("latex")
    if label and is_latex and call.argument("caption") and not call.argument("label"):
        call = call.adding(label=analysis.text(label))
    return call.emit()
