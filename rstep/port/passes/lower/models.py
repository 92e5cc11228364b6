"""The rules that packages share for fitting, refitting and reading data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rstep.language.deparse import deparse
from rstep.language.script_syntax import Assignment
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, names_in
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Source, Use, scalar
from rstep.port.passes import infer
from rstep.port.passes.facts import designs
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.formulas import check_evaluable
from rstep.port.passes.lower.invocation import ArgumentRule, Invocation
from rstep.port.passes.matching import Matched
from rstep.port.passes.records import Effect
from rstep.port.results import ARRAY, CLASSES, NUMBERS
from rstep.port.sizes import Rows

_PER_ROW = ("weights", "subset", "offset", "etastart", "mustart")
_SEPARATORS = {"read.table": "", "read.csv": ",", "read.csv2": ";", "read.delim": "\t"}


def fitted(call: Invocation) -> py.Expr:
    """Lower a call that takes a formula and its data."""
    context, data, matches = call.context, call.argument("data"), call.matches()
    described = next(
        (m.argument.value for m in matches if m.argument.value and analysis.is_formula(m.argument.value)), None
    )
    value = None if data is None else call.value(data)
    if data is None and context.masks and "data" in call.record.signature.names and described:
        rows = context.masks[-1].frame  # Within `with`, the rows are numbered afresh.
        data, value = Call("set_rownames", ()), base("set_rownames", rows, None, kind=rows.kind)
        call = call.adding(data=data)
    read = [m.argument.value for m in matches if m.parameter in _PER_ROW] + [described]

    def kind(usual: Kind) -> Kind:
        if (
            described
            and usual.result == "lm"
            and "cbind" in analysis.called(getattr(described, "operands", [described])[0])
        ):
            return UNKNOWN
        if not usual.result:
            return usual
        source = replace(source_of(context, data, value, read), formula=_holder(context, call.argument("formula")))
        return replace(_with_design(call, usual, value), source=source)

    return call.emit(_rule(call, value), kind=kind)


def _holder(context: Context, node: Node | None) -> tuple[str, tuple[object, ...]] | None:
    """Return the name and the binding of the variable that the node is, if it is one whose binding is known."""
    if isinstance(node, Name) and (variable := context.scope.find(node.name)) and None not in variable.binding:
        return node.name, variable.binding
    return None


def restates_formula(context: Context, node: Assignment) -> bool:
    """Return whether this is such as `fit$call$formula <- f`, with the very formula that the model has."""
    match node.target:
        case Index(Index(Name() as fit, "$", (Argument(Constant("call")),)), "$" | "[[", (Argument(Constant(part)),)):
            kind = context.expression(fit).kind
            if not (part == "formula" or (part == 2 and kind.result in ("lm", "glm"))) or kind.source is None:
                return False
            return not kind.source.is_rewritten and kind.source.formula == _holder(context, node.value) is not None
    return False


def _with_design(call: Invocation, fit: Kind, data: py.Expr | None) -> Kind:
    """Return the kind of a fit with what its formula and data tell. Its rows are those of its residuals."""
    context, matches = call.context, call.matches()
    formula = next((value.kind for _, value in call.known.values() if value.kind.form == "formula"), UNKNOWN)
    others = {match.parameter for match in matches} & {*_PER_ROW, "na_action"}
    design = designs.on_data(formula.design, data.kind) if data and "offset" not in others else None
    if design and data and data.kind.has_all_columns:  # Such as the degree of a polynomial
        variables = {name: context.scope.find(name) for name in design.reads - data.kind.columns.keys()}
        design = replace(design, reads=design.reads - {n for n, one in variables.items() if one and one.kind.is_scalar})
    rows = designs.rows_used(design, data.kind) if data and not others else Rows(of_frame=True)
    if "weights" in others or context.outline.may_keep_gaps:  # A row of no weight has a residual, but no leverage.
        return replace(fit, design=design)
    return replace(fit, design=design, rows=rows, complete=True)


def _rule(call: Invocation, data: py.Expr | None) -> ArgumentRule:
    def rule(match: Matched) -> py.Expr | None:
        context, node, name = call.context, match.argument.value, match.parameter or match.argument.name
        assert node is not None
        if name == "data":
            return data
        if name in ("na_action", "na.action") and isinstance(node, Name) and not context.scope.find(node.name):
            return py.string(node.name)
        if name == "contrasts" and isinstance(node, Call):
            return context.expression(replace(node, arguments=tuple(map(_as_text, node.arguments))))
        if name in _PER_ROW or analysis.is_formula(node):
            with context.masked(data or py.NONE.of(Kind(has_all_columns=True))):
                return _in_data(context, node, name, data) if name in _PER_ROW else call.value(node)
        return None

    return rule


def _as_text(argument: Argument) -> Argument:
    match argument.value:
        case Name(name) if name.startswith("contr."):
            return replace(argument, value=analysis.text(name))
    return argument


def _in_data(context: Context, node: Node, name: str | None, data: py.Expr | None) -> py.Expr:
    """Return R's text where rstep can evaluate that, and otherwise a Python value."""
    if node == Constant(None, "NULL"):
        return py.NONE
    try:
        check_evaluable(context, node)
    except Untranslatable:
        value = context.expression(node, Use.ANY_NAMES)
        if name == "subset" and value.kind.mode != "logical":
            if data is None:
                raise
            return base("rows_chosen", data, value)
        return base("as_vector", value)
    return py.string(deparse(node))


def source_of(context: Context, data: Node | None, code: py.Expr | None, read: list[Node | None]) -> Source:
    """Return what a fit rests on: its data, and the present bindings of the variables that its call reads."""
    loose = set().union(*(names_in(node) for node in read if node)) - set(code.kind.columns if code else ())
    names = loose | (names_in(data) if data else set())
    bindings = {name: variable.binding for name in names if (variable := context.scope.find(name))}
    if isinstance(data, Name) and data.name in bindings:  # rstep follows changes in place.
        bindings[data.name] = bindings[data.name][:1]
    return Source(data, bindings)


def refitted(call: Invocation, rule: ArgumentRule = lambda _: None) -> py.Expr:
    """Lower a call that refits a model, unless the model's variables have changed.

    R evaluates the model's call again, with what its names hold now. rstep keeps the values that it was given.
    """
    source = call.first_kind.source or Source(None, {})
    _check_unchanged(_changed(call.context, source))
    rewritten = replace(source, is_rewritten=True)
    design = call.first_kind.design  # Without a scope, the search can only drop terms.
    design = replace(design, most_removed=None) if design and not call.argument("scope") else None
    return call.emit(
        rule, kind=lambda usual: replace(usual, source=rewritten, design=design) if usual.source else usual
    )


def updated(call: Invocation) -> py.Expr:
    """Lower `update`, and give it the data again if those have changed since the fit."""
    source = call.first_kind.source or Source(None, {})
    changed, in_data = _changed(call.context, source), names_in(source.data) if source.data else set()
    data = next((argument.value for argument in call.node.arguments if argument.name == "data"), None)
    if data is None and changed & in_data and source.data:
        call = call.adding(data=(data := source.data))
    _check_unchanged(changed - in_data)
    value = None if data is None else call.value(data)
    kept = {name: then for name, then in source.bindings.items() if data is None or name not in in_data}
    new = source_of(call.context, data, value, [argument.value for argument in call.node.arguments[1:]])
    now = Source(data or source.data, {**kept, **new.bindings})
    complete = call.first_kind.complete and not any(str(one.name).startswith("w") for one in call.node.arguments)
    return call.passing_on().emit(_rule(call, value), kind=lambda usual: replace(usual, source=now, complete=complete))


def _changed(context: Context, source: Source) -> set[str]:
    for name in source.bindings:
        context.check_not_lost(name)
    now = {name: variable.binding for name in source.bindings if (variable := context.scope.find(name))}
    changed = {name for name, then in source.bindings.items() if now.get(name, ())[: len(then)] != then}
    for name in sorted(changed):
        if (variable := context.scope.find(name)) and variable.lacks:  # A dot in the formula would now take them in.
            raise Untranslatable(f"R would refit with the column {variable.lacks[0]} of {name}, which the port lacks")
    return changed


def _check_unchanged(changed: set[str]) -> None:
    if changed:
        raise Untranslatable(f"R would refit with the {min(changed)} of now, which is not that of the model")


def same_model(kinds: Sequence[Kind], _: object) -> Kind:
    return replace(infer.first(kinds), rows=None, constant=None, design=None)


def traces(node: Call) -> Effect:
    return Effect.NONE if analysis.is_switched_off(node, "trace") else Effect.PRINTS


def per_row(kinds: Sequence[Kind], _: object) -> Kind:
    is_plain = infer.first(kinds).result in ("lm", "glm", "negbin") and len(kinds) == 1
    return replace(NUMBERS, mode="double", rows=infer.first(kinds).rows) if is_plain else ARRAY


def criteria(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    return replace(scalar("double"), is_computed=True) if len(kinds) - ("k" in named) == 1 else UNKNOWN


def generic(call: Invocation) -> py.Expr:
    """Lower a generic, which takes whatever arguments the class's method takes."""
    kind, name = call.first_kind, "coef" if call.node.function == "coefficients" else call.node.function
    classes = list(CLASSES.values()) if kind.form in (None, "result") else []
    if kind.result:
        classes = [CLASSES[kind.result]]
    methods = [Signature.of_python(method) for of in classes if (method := getattr(of.python, name, None))]
    if kind.result and methods:
        own = Signature(("object", *methods[0].leading[1:]), methods[0].by_name_only)
        inner = next((CLASSES[of].python for of in CLASSES[kind.result].results.values()), None)
        passed_on = methods[0].takes_names and getattr(inner, name, None)  # As cv.glmnet's go to its fit's
        return call.emit(signature=own.with_keywords_of(Signature.of_python(passed_on)) if passed_on else own)
    names = {own for method in methods for own in (*method.leading[1:], *method.by_name_only)}
    return call.emit(signature=Signature(("object",), tuple(sorted(names)), takes_values=True))


def criterion(call: Invocation) -> py.Expr:
    """Lower a criterion such as `AIC`. R labels the rows of several models with their expressions."""
    models = [argument.value for argument in call.node.arguments if argument.name is None and argument.value]
    if len(models) < 2 or all(isinstance(model, Name) and model.name.isidentifier() for model in models):
        return call.emit()
    return base("set_rownames", call.emit(), [analysis.label_of(model) for model in models])


def read(call: Invocation) -> py.Expr:
    """Lower the read of a file, with a check of the columns that the port rests on."""
    given = {
        m.parameter: call.value(m.argument.value).kind.constant
        for m in call.matches()
        if m.parameter and m.argument.value
    }
    file = given.pop("file", None)
    if isinstance(file, str) and "://" in file:
        raise Untranslatable("rstep reads no URL: download the file, and give its path")
    if not isinstance(file, str) or None in given.values():
        return call.emit()
    arguments = {name: int(value) if isinstance(value, float) else value for name, value in given.items()}
    today = call.context.peek(call.record.function, file, **arguments)
    usual = _SEPARATORS.get(call.node.function)
    if today is None and usual is not None and "sep" not in arguments:  # rstep may not tell which is meant.
        today = call.context.peek(call.record.function, file, sep=usual, **arguments)
        call = call if today is None else call.adding(sep=analysis.text(usual))
    return call.context.checked(call.emit(), file, today)
