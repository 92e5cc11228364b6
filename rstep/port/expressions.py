"""One expression of R's as one of Python's."""

import math
from collections.abc import Callable
from dataclasses import replace

from rstep.language.script_syntax import Application, Assignment, Function, If, Qualified, Unsupported
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Unary, names_in
from rstep.port import (
    analysis,
    averaging,
    functions,
    grouping_formulas,
    in_frames,
    indexing,
    models,
    operators,
    tibbles,
    vectors,
    verbs,
)
from rstep.port import code as python
from rstep.port.calls import first_kind, python_name, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.kinds import Kind, either, scalar
from rstep.port.rewrites import REWRITES
from rstep.port.table import CONSTANTS, METHODS, OPERATORS, TABLE

_MOST_WORK = 200_000  # Some rules look at an argument twice, which nesting multiplies.
Rule = Callable[[Context, Call], Code]


def _each(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


def _unchanged(context: Context, node: Call) -> Code:
    if len(node.arguments) != 1 or node.arguments[0].value is None:
        return Code("None") if node.function == "invisible" and not node.arguments else _refuse(node)
    return context.expression(node.arguments[0].value)


def _refuse(node: Call) -> Code:
    raise Untranslatable(f"rstep has no {f'{node.package}::' if node.package else ''}{node.function}")


# The functions that need more than their entry in the table
RULES: dict[str, Rule] = {
    **_each("lm aov glm glm.nb coxph polr multinom regsubsets model.frame", models.fitted),
    **_each("update step stepAIC add1 addterm", models.refitted),
    **_each("gaussian binomial poisson Gamma inverse.gaussian quasibinomial quasipoisson", models.family),
    **_each("summary predict coef coefficients vcov", models.generic),
    **_each("AIC BIC AICc", models.criterion),
    **_each("model.sel model.avg get.models", averaging.of_models),
    "dredge": averaging.dredged,
    **_each("cbind rbind table data.frame", vectors.labelled),
    **_each("shapiro.test t.test cor.test chisq.test var.test bptest dwtest", vectors.tested),
    **_each("read.csv read.csv2 read.delim read.table readRDS", vectors.read),
    "read_csv": lambda context, node: tibbles.as_tibble(context, vectors.read(context, node)),
    **_each("paste paste0 sprintf", vectors.pasted),
    **_each("apply sapply", vectors.applied),
    **_each("invisible suppressWarnings suppressMessages identity", _unchanged),
    **_each("tidy glance", tibbles.tidied),
    **_each("tibble data_frame", tibbles.made),
    "split": tibbles.split,
    "Weights": averaging.weights,
    "vif": models.inflation,
    "influence": models.influence,
    **_each("aggregate xtabs", grouping_formulas.with_variables),
    "glmnet": models.penalised,
    "missing": functions.is_missing,
    "attr": vectors.attribute,
    "Negate": functions.negated,
    "array": vectors.array,
    "by": vectors.by_groups,
    "I": vectors.as_is,
    "match.arg": functions.choice,
    "as.formula": models.as_formula,
    "c": vectors.combined,
    "list": vectors.listed,
    "nrow": vectors.size,
    "replicate": vectors.replicated,
    "with": in_frames.within_frame,
    "within": in_frames.changed_within,
    "extractAIC": vectors.as_array,
    "subset": in_frames.subset,
    "transform": in_frames.transformed,
    "options": vectors.set_options,
    "UseMethod": functions.use_method,
}
_MISSING = {
    "logical": ("NA", Kind("vector", unnamed=True)),
    "integer": ("NA_integer_", Kind("vector", unnamed=True)),
    "double": ("NA_real_", scalar("double")),
    "character": ("NA_character_", Kind("vector", "text")),
}


def translated(context: Context, node: Node, use: Use) -> Code:
    context.work += 1
    if context.work > _MOST_WORK:
        raise Untranslatable("it is too long or too deeply nested")
    match node := analysis.desugared(analysis.bare(node)):
        case Constant():
            return _constant(context, node)
        case Name(name):
            return _name(context, name)
        case Qualified(package, name):
            return _data_set(context, name, package) if name not in TABLE else function_named(context, name)
        case Unary("~") | Chain(_, ("~", *_)):
            return models.formula(context, node)
        case Unary(operator, operand):
            return operators.unary(context, operator, operand, use)
        case Chain(_, (*_, operator)) if operator.startswith("%") and context.scope.find(operator):
            left, _, right = analysis.last_step(node)
            return functions.own_call(context, Call(operator, (Argument(left), Argument(right))), operator)
        case Chain():
            return operators.binary(context, *analysis.last_step(node), use)
        case Index():
            return indexing.indexed(context, node)
        case Call():
            return _call(context, node)
        case Application(function, arguments):
            callee = context.expression(function)
            callee = callee if callee.precedence == python.ATOM else context.named(callee, "compute")
            return python.call(callee.text, functions.passed_on(context, Call("function", arguments)))
        case Function():
            return context.function(node)
        case If(condition, then, otherwise) if analysis.is_expression(node) and otherwise:
            with context.within_lambda():  # Nothing may be computed ahead of the test.
                test, yes, no = (
                    operators.condition(context, condition),
                    context.expression(then),
                    context.expression(otherwise),
                )
            text = f"{yes.within(python.OR)} if {test.within(python.OR)} else {no.within(python.CONDITIONAL)}"
            return Code(text, either(yes.kind, no.kind), python.CONDITIONAL)
        case Assignment(Name(name), value, False) if not (context.in_lambda or context.masks):
            code = context.expression(value)
            context.share(names_in(value))
            context.scope.bind(name, code.kind, node)
            return Code(f"({context.names.of(name)} := {code.text})", code.kind)
        case Unsupported(reason):
            raise Untranslatable(reason)
        case Dot() if "." in context.scope.own_names:
            return _name(context, ".")
        case Dot() if context.piped:
            return context.piped
        case Dot():
            raise Untranslatable("the piped value is used within another call")
    raise Untranslatable("it has a statement within an expression")


def _constant(context: Context, node: Constant) -> Code:
    if node.kind == "NULL":
        return Code("None")
    if node.value is None:
        name, kind = _MISSING[node.kind]
        return Code(f"{context.names.module('R')}.{name}", kind)
    if isinstance(node.value, str):
        return python.string(node.value)
    if node.kind == "logical":
        return Code(str(bool(node.value)), replace(scalar("logical", True), constant=bool(node.value)))
    if not math.isfinite(node.value):
        return Code(f"{context.names.module('np')}.{node.value}", scalar("double"))
    if node.kind == "integer":
        return python.call(f"{context.names.module('np')}.int64", [str(int(node.value))], scalar("integer", True))
    return python.number(node)


def _name(context: Context, name: str) -> Code:
    for mask in reversed(context.masks):
        frame = mask.frame
        if mask.scope is not context.scope and name in context.scope.own_names:
            break  # A function's parameter hides the column.
        if name in frame.kind.columns:
            return Code(f"{frame.within(python.ATOM)}[{name!r}]", frame.kind.column(name))
        if not frame.kind.has_all_columns and name not in ("T", "F", "pi"):
            if not context.scope.find(name) and name not in context.assigned_later:
                if name in TABLE and name in ("mean", "sum", "sd", "median", "max", "min", "length"):
                    break
                return indexing.part_of(context, frame, name)
            own = _variable(context, name)  # The column, if there is one, comes first.
            return (
                Code(f"{frame.within(python.ATOM)}.get({name!r}, {own.text})")
                if own
                else indexing.part_of(context, frame, name)
            )
    if found := _variable(context, name):
        return found
    if name in ("T", "F"):
        return _constant(context, Constant(float(name == "T"), "logical"))
    if name == "pi":
        return Code(f"{context.names.module('np')}.pi", scalar("double", True))
    if name in CONSTANTS:
        return Code(f"{context.names.module('R')}.{name.replace('.', '_')}", CONSTANTS[name])
    return function_named(context, name) if name in TABLE else _data_set(context, name, None)


def _variable(context: Context, name: str) -> Code | None:
    context.check_not_lost(name)
    if (variable := context.variable(name)) is None:
        return None
    if variable.kind.function:
        functions.check_can_run(context, variable.kind.function)
    if variable.kind.form in (None, "function"):
        context.parameters.note_unseen(name)
    return Code(context.names.of(name), variable.kind)


def _data_set(context: Context, name: str, package: str | None) -> Code:
    if (loaded := context.data_set(name, package, is_surely_data=package is not None)) is None:
        raise Untranslatable(f"{name} is not defined, and is no data set that rstep can read")
    if package:
        return loaded
    context.loading.append(f"{context.names.of(name)} = {loaded.text}")
    context.scope.top.bind(name, loaded.kind, context.data_sets, is_fresh=True)
    return Code(context.names.of(name), loaded.kind)


def _is_own(context: Context, name: str) -> bool:
    """In a call, R passes over variables that hold no function."""
    variable = context.scope.find(name)
    if variable is None:
        return context.scope.is_deferred and name in context.assigned_later and name not in (*TABLE, *RULES)
    is_known = name in TABLE or name in RULES or name in REWRITES or name in verbs.NAMES
    return variable.kind.form == "function" or (variable.kind.form is None and not is_known)


def function_named(context: Context, name: str) -> Code:
    if _is_own(context, name):
        return _variable(context, name) or Code(context.names.of(name))
    if name in OPERATORS:
        return Code(f"{context.names.module('R')}.{OPERATORS[name]}")
    if name not in TABLE or name in ("print", "plot", "subset") or functions.methods_of(context, name):
        raise Untranslatable(f"rstep has no {name} to pass as a function")
    if TABLE[name].draws:
        context.check_draws()
    function = python_name(context, TABLE[name])
    if name in ("tidy", "glance", "read_csv"):
        marked = tibbles.as_tibble(context, Code(f"{function}(x, **more)"))
        return Code(f"lambda x, **more: {marked.text}", Kind("function"), python.LAMBDA)
    return Code(function, Kind("function"))


def _call(context: Context, node: Call) -> Code:
    name = node.function
    if node.package is None and _is_own(context, name):
        return functions.own_call(context, node, name)
    if name in METHODS and (name.endswith(".glm") or first_kind(context, node).result == "lm"):
        return _call(context, replace(node, function=METHODS[name]))
    if name in REWRITES and (same := REWRITES[name](node)):
        return context.expression(same)
    if name in verbs.NAMES and verbs.is_available(context, node):
        return verbs.translated(context, node)
    if name not in TABLE and name not in RULES:
        return _refuse(node)
    if name in TABLE and (found := functions.method_call(context, node, python_name(context, TABLE[name]))):
        return found
    if name in ("subset", "head", "tail") and (found := averaging.part_of_table(context, node)):
        return found
    if name in ("print", "plot"):
        raise Untranslatable(f"it uses the value of {name}")
    return RULES.get(name, table_call)(context, node)
