"""One expression of R's as one of Python's."""

import math
from dataclasses import replace

from rstep.language.script_syntax import Application, Assignment, Function, If, Qualified, Unsupported
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Unary, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use, either, number, scalar
from rstep.port.passes import roles
from rstep.port.passes.doubles import Float
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower import catching, formulas, indexing, operators, own_calls
from rstep.port.passes.lower.context import GLOBALS, Context, Known
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.records import Effect, Record
from rstep.port.passes.scope import Scope, new_variable
from rstep.port.results import CLASSES
from rstep.port.sizes import Bounds

_MISSING = {
    "logical": ("NA", Kind("vector", unnamed=True)),
    "integer": ("NA_integer_", Kind("vector", unnamed=True)),
    "double": ("NA_real_", replace(scalar("double"), bounds=Bounds(are_whole=True), held="float")),
    "character": ("NA_character_", Kind("vector", "text")),
}
_AS_FUNCTIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divide", "[": "at", "[[": "element", "%in%": "is_in"}
_SUMMARIES = ("mean", "sum", "sd", "median", "max", "min", "length")
_GENERICS = {name: name for name in ("coef", "residuals", "fitted", "weights", "deviance", "df.residual")}
_GENERICS |= {"coefficients": "coef", "resid": "residuals", "fitted.values": "fitted"}
WORD_LISTS = ("letters", "LETTERS", "month.name", "month.abb")


def lowered(context: Context, node: Node, use: Use) -> py.Expr:
    match node := analysis.bare(node):
        case Constant():
            return _constant(node)
        case Name(name):
            return _name(context, name)
        case Qualified(package, name):
            record = context.in_packages(name, package)
            return _passed(context, name, record) if record and record.python else _data_set(context, name, package)
        case Unary("~") | Chain(_, ("~", *_)):
            return formulas.formula(context, node)
        case Unary(operator, operand):
            return operators.unary(context, operator, operand, use)
        case Chain(_, (*_, operator)) if operator.startswith("%") and context.scope.find(operator):
            left, _, right = analysis.last_step(node)
            return own_calls.own_call(Invocation(context, analysis.call_of(operator, left, right), Record()), operator)
        case Chain() if roles.is_of_grammar(context, node):
            return called(context, Call("+.gg", (Argument(node),), "ggplot2"), use, {})
        case Chain():
            return operators.binary(context, *analysis.last_step(node), use)
        case Index():
            return indexing.indexed(context, node, use)
        case analysis.Guarded():
            block, holder = catching.holding_value(context, node)
            context.ahead(block)
            return context.expression(holder)
        case Call():
            return called(context, node, use, {})
        case Application(function, arguments):
            callee = context.expression(function)
            callee = context.named(callee, "compute") if isinstance(callee, py.Lambda) else callee
            call = Invocation(context, Call("function", arguments), Record())
            return own_calls.unknown_call(call, callee, bool(effects_of(context, function)))
        case Function():
            return context.function(node)
        case If(condition, then, otherwise) if analysis.is_expression(node) and otherwise:
            with context.within_lambda():  # Nothing may be computed ahead of the test.
                test = operators.condition(context, condition)
                yes, no = context.expression(then), context.expression(otherwise)
            return py.Conditional(test, yes, no, kind=either(yes.kind, no.kind))
        case Assignment(Name(name), source, False) if not (context.in_lambda or context.masks):
            value = context.expression(source)
            context.scope.share(names_in(source))
            context.scope.bind(name, value.kind, node)
            return py.Walrus(context.name_of(name), value, kind=replace(value.kind, constant=None))
        case Unsupported(reason):
            raise Untranslatable(reason)
        case Dot() if "." in context.scope.own_names:
            return _name(context, ".")
        case Dot() if context.piped:
            return context.piped
        case Dot():
            raise Untranslatable("the piped value is used within another call")
    raise Untranslatable("it has a statement within an expression")


def _constant(node: Constant) -> py.Expr:
    if node.kind == "NULL":
        return py.NONE
    if node.value is None:
        name, kind = _MISSING[node.kind]
        return py.Imported("R", name, kind=kind)
    if isinstance(node.value, str):
        return py.string(node.value)
    if node.kind == "logical":
        return py.Literal(bool(node.value), kind=replace(scalar("logical", True), constant=bool(node.value)))
    if not math.isfinite(value := float(node.value)):
        return py.Imported("np", str(value), kind=scalar("double"))
    if node.kind == "integer":
        return py.numpy("int64", int(value), kind=replace(number(value, "numpy"), mode="integer", constant=None))
    # R writes 100000 as 1e+05, so only a small double is written as an int.
    is_int = value.is_integer() and value < 1e5 and not isinstance(node, Float)
    return py.Literal(int(value) if is_int else value, kind=number(value, "int" if is_int else "float"))


def _is_local(name: str, scope: Scope, outside: Scope) -> bool:
    return scope is not outside and (name in scope.own_names or _is_local(name, scope.outer or outside, outside))


def _name(context: Context, name: str) -> py.Expr:
    for mask in reversed(context.masks):
        if _is_local(name, context.scope, mask.scope):
            break
        if name in mask.frame.kind.columns:
            return py.column(mask.frame, name)
        if not mask.frame.kind.has_all_columns and (name not in ("T", "F", "pi") or context.scope.find(name)):
            if name in _SUMMARIES and not context.scope.find(name) and not context.is_assigned_later(name):
                break
            own = _variable(context, name)  # The column, if there is one, comes first.
            if own and not context.scope.find(name):  # The script sets it later, perhaps only after the call.
                own = py.method(GLOBALS, "get", context.name_of(name).name)
            return py.method(mask.frame, "get", name, own) if own else indexing.part_of(mask.frame, name)
    if found := _variable(context, name):
        return found
    if name in ("T", "F"):
        return _constant(Constant(float(name == "T"), "logical"))
    if name == "pi":
        return py.Imported("np", "pi", kind=replace(number(math.pi, "float"), constant=None, is_computed=True))
    if name in WORD_LISTS:
        return py.Imported("R", name.replace(".", "_"), kind=Kind("vector", "text", True, True))
    record = context.in_packages(name)
    return function_named(context, name) if record and record.python else _data_set(context, name, None)


def _variable(context: Context, name: str) -> py.Expr | None:
    context.check_not_lost(name)
    if (variable := context.variable(name)) is None:
        return None
    for function in context.functions_in(name):
        context.check_can_run(function)
    if variable.kind.form in (None, "function"):
        context.parameters.note_unseen(name)
    return replace(context.name_of(name), kind=variable.kind, identity=variable.identity)


def _data_set(context: Context, name: str, package: str | None) -> py.Expr:
    if (loaded := context.data_set(name, package, is_surely_data=package is not None)) is None:
        raise Untranslatable(f"{name} is not defined, and is no data set that rstep can read")
    if package:
        return loaded
    context.loading[name] = py.Assign(context.name_of(name), loaded)
    # It is read before the whole statement, so no branch may undo it.
    variable = context.scope.top.variables[name] = new_variable(loaded.kind, context.data_sets, is_fresh=True)
    if name in context.scope.own_names:
        context.scope.from_outer.add(name)
    return replace(context.name_of(name), kind=variable.kind, identity=variable.identity)


def function_named(context: Context, name: str) -> py.Expr:
    if context.is_own(name):
        return _variable(context, name) or context.name_of(name)
    if name in _AS_FUNCTIONS:
        return py.Imported("R", _AS_FUNCTIONS[name])
    return _passed(context, name, context.in_packages(name))


def _passed(context: Context, name: str, record: Record | None) -> py.Expr:
    if (
        record is None
        or record.python is None
        or record.is_plot
        or name in ("print", "subset")
        or context.methods_of(name)
    ):
        raise Untranslatable(f"rstep has no {name} to pass as a function")
    if Effect.RANDOM in record.effects_in(Call(name, ())):
        context.check_draws()
    _rely_on(context, name)
    return (record.as_value or record.python).of(Kind("function"))


def _rely_on(context: Context, name: str) -> None:
    if context.scope.is_deferred and context.is_assigned_later(name):
        context.relying.setdefault(name, set()).add(context.place)


def called(context: Context, node: Call, use: Use, known: Known) -> py.Expr:
    name = node.function
    if node.package is None and context.is_own(name):
        return own_calls.own_call(Invocation(context, node, Record(), use, known), name)
    if (record := context.in_packages(name, node.package)) is None:
        raise lacking(node)
    if node.package is None:
        _rely_on(context, name)
    if record.rewrite and (same := record.rewrite(node)):
        return context.expression(same, use)
    call = Invocation(context, node, record, use, known).without_ignored()
    if record.python and (found := own_calls.method_call(call)):
        return found
    if (methods := context.path.methods(name)) and (method := methods.get(call.first_kind.result or "")):
        return method(call)
    generic = _GENERICS.get(name)
    if generic and (of := call.first_kind.result) and generic in CLASSES[of].gives_null.split():
        return indexing.null_from(call.values()[0])
    if record.python and ((record.is_plot and not record.has_value) or name == "print"):
        raise Untranslatable(f"it uses the value of {name}")
    return record.rule(call) if record.rule else call.emit()
