"""Formulas, and the calls that R evaluates in a model's data."""

from collections.abc import Callable
from dataclasses import replace

from rstep.base.registry import in_formulas
from rstep.language.deparse import deparse
from rstep.language.syntax import Argument, Call, Chain, Constant, Construct, Index, Name, Node, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import ArgumentRule, argument_of, first_kind, match_call, table_call, with_arguments
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.functions import check_can_run, own_function
from rstep.port.kinds import Kind, Rows, Source
from rstep.port.matching import Matched
from rstep.port.results import CLASSES
from rstep.port.table import TABLE

_PER_ROW = ("weights", "subset", "offset", "etastart", "mustart")
_OF_A_FIT = ("resid", "residuals", "fitted", "fitted.values", "predict", "rstandard", "rstudent", "hatvalues")


def check_evaluable(context: Context, node: Node) -> None:
    """That rstep can evaluate this as R would, among the data and the script's variables."""
    columns = {name for mask in context.masks for name in mask.frame.kind.columns}
    for part in walk(node):
        if isinstance(part, Construct) or (isinstance(part, Chain) and {"|>", "%>%"} & set(part.operators)):
            raise Untranslatable("a formula can hold only calls and operators")
        if isinstance(part, Index) and isinstance(part.target, Name) and part.target.name not in columns:
            if context.expression(part.target).kind.form not in (None, "frame", "array", "vector", "list"):
                raise Untranslatable(f"a formula cannot take a part of {part.target.name}")
        elif isinstance(part, Name) and part.name not in columns and context.scope.find(part.name):
            context.check_not_lost(part.name)
            context.names.check_for_formula(part.name)
        elif isinstance(part, Call) and (function := own_function(context, part.function)):
            check_can_run(context, function)
            context.parameters.note_unseen(part.function)
            context.names.check_for_formula(part.function)
        elif isinstance(part, Call) and part.function in _OF_A_FIT and len(part.arguments) == 1:
            context.names.import_for_formula(TABLE[part.function].python)
        elif isinstance(part, Call) and not in_formulas(part.function):
            raise Untranslatable(f"rstep's formulas have no {part.function}")


def formula(context: Context, node: Node) -> Code:
    check_evaluable(context, node)
    text = repr(deparse(node))
    return replace(
        python.call(context.names.rstep("formula"), [text], Kind("formula", prints_itself=True)), literal=text
    )


def as_formula(context: Context, node: Call) -> Code:
    call = table_call(context, node)
    given = context.trial(node.arguments[0].value) if len(node.arguments) == 1 and node.arguments[0].value else call
    return given if given.kind.form == "formula" else call


def fitted(context: Context, node: Call) -> Code:
    """A call that takes a formula and its data."""
    takes_data = "data" in (*(own := Signature.of_python(TABLE[node.function].function)).leading, *own.by_name_only)
    data = argument_of(node, "data")
    described = next(
        (m.argument.value for m in match_call(node) if m.argument.value and analysis.is_formula(m.argument.value)), None
    )
    if data is None and context.masks and takes_data and described:
        frame = context.masks[-1].frame  # Within `with`, the rows are numbered afresh.
        data = Call("set_rownames", ())
        node = with_arguments(node, data=data)
        code: Code | None = context.base("set_rownames", frame, "None", kind=frame.kind)
    else:
        code = None if data is None else context.expression(data)
    call = table_call(context, node, _rule(context, code))
    if (
        described
        and call.kind.result == "lm"
        and "cbind" in analysis.called(getattr(described, "operands", [described])[0])
    ):
        return call.of(Kind(prints_itself=True))
    read = [m.argument.value for m in match_call(node) if m.parameter in _PER_ROW] + [described]
    return (
        call.of(replace(call.kind, source=_source(context, data, code, read), rows=Rows()))
        if call.kind.result
        else call
    )


def _rule(context: Context, data: Code | None) -> Callable[[Matched], Code | None]:
    def rule(match: Matched) -> Code | None:
        node, name = match.argument.value, match.parameter or match.argument.name
        assert node is not None
        if name == "data":
            return data
        if name in ("na_action", "na.action") and isinstance(node, Name) and not context.scope.find(node.name):
            return python.string(node.name)
        if name == "contrasts" and isinstance(node, Call):
            return context.expression(replace(node, arguments=tuple(map(_as_text, node.arguments))))
        if name in _PER_ROW or analysis.is_formula(node):
            with context.masked(data or Code("None", Kind(has_all_columns=True))):
                return _in_data(context, node, name, data) if name in _PER_ROW else context.expression(node)
        return None

    return rule


def _as_text(argument: Argument) -> Argument:
    is_coding = isinstance(argument.value, Name) and argument.value.name.startswith("contr.")
    return replace(argument, value=Constant(argument.value.name, "character")) if is_coding else argument  # type: ignore[union-attr]


def _in_data(context: Context, node: Node, name: str | None, data: Code | None) -> Code:
    """As R's text where rstep can evaluate that, and otherwise as a Python value."""
    if node == Constant(None, "NULL"):
        return Code("None")
    try:
        check_evaluable(context, node)
    except Untranslatable:
        value = context.expression(node, Use.ANY_NAMES)
        if name == "subset" and value.kind.mode != "logical":
            if data is None:
                raise
            return context.base("rows_chosen", data, value)
        return context.base("as_vector", value)
    return python.string(deparse(node))


def _source(context: Context, data: Node | None, code: Code | None, read: list[Node | None]) -> Source:
    loose = set().union(*(names_in(node) for node in read if node)) - set(code.kind.columns if code else ())
    names = loose | (names_in(data) if data else set())
    bindings = {name: variable.binding for name in names if (variable := context.scope.find(name))}
    if isinstance(data, Name) and data.name in bindings:  # rstep follows changes in place.
        bindings[data.name] = bindings[data.name][:1]
    return Source(data, bindings)


def refitted(context: Context, node: Call, rule: ArgumentRule = lambda _: None) -> Code:
    """R evaluates the model's call again, with what its names hold now. rstep keeps the values that it was given."""
    source = first_kind(context, node).source or Source(None, {})
    now = {name: variable.binding for name in source.bindings if (variable := context.scope.find(name))}
    changed = {name for name, then in source.bindings.items() if now.get(name, ())[: len(then)] != then}
    for name in source.bindings:
        context.check_not_lost(name)
    if node.function == "update":
        data = next((argument.value for argument in node.arguments if argument.name == "data"), None)
        in_data = names_in(source.data) if source.data else set()
        if data is None and changed & in_data and source.data:
            node = with_arguments(node, data=(data := source.data))
        changed -= in_data
    if changed:
        raise Untranslatable(f"R would refit with the {min(changed)} of now, which is not that of the model")
    if node.function != "update":
        call = table_call(context, node, rule)
        return call.of(replace(call.kind, source=replace(source, is_rewritten=True))) if call.kind.source else call
    code = None if data is None else context.expression(data)
    entry = replace(TABLE["update"], passes_on=True)
    call = table_call(context, node, _rule(context, code), entry=entry)
    kept = {name: then for name, then in source.bindings.items() if data is None or name not in in_data}
    new = _source(context, data, code, [argument.value for argument in node.arguments[1:]])
    return call.of(replace(call.kind, source=Source(data or source.data, {**kept, **new.bindings})))


def family(context: Context, node: Call) -> Code:
    """The link may be a bare word."""

    def rule(match: Matched) -> Code | None:
        link = match.argument.value
        is_word = match.parameter == "link" and isinstance(link, Name) and not context.scope.find(link.name)
        return python.string(link.name) if is_word else None  # type: ignore[union-attr]

    return table_call(context, node, rule)


def generic(context: Context, node: Call) -> Code:
    """One that takes whatever arguments the class's method takes."""
    kind = first_kind(context, node)
    if kind.result == "glmnet" and kind.source:
        node = _without_same_data(context, node, kind.source)
    name = "coef" if node.function == "coefficients" else node.function
    classes = [CLASSES[kind.result]] if kind.result else CLASSES.values() if kind.form in (None, "result") else []
    methods = [Signature.of_python(method) for of in classes if (method := getattr(of.python, name, None))]
    if kind.result and methods:
        own = Signature(("object", *methods[0].leading[1:]), methods[0].by_name_only)
        inner = next((CLASSES[of].python for of in CLASSES[kind.result].results.values()), None)
        passed_on = methods[0].takes_names and getattr(inner, name, None)  # As cv.glmnet's go to its fit's
        return table_call(
            context, node, signature=own.with_keywords_of(Signature.of_python(passed_on)) if passed_on else own
        )
    names = {own for method in methods for own in (*method.leading[1:], *method.by_name_only)}
    return table_call(context, node, signature=Signature(("object",), tuple(sorted(names)), takes_values=True))


def criterion(context: Context, node: Call) -> Code:
    """R labels the rows of several models with their expressions."""
    call = table_call(context, node)
    models = [argument.value for argument in node.arguments if argument.name is None and argument.value]
    if len(models) < 2 or all(isinstance(model, Name) and model.name.isidentifier() for model in models):
        return call
    return context.base("set_rownames", call, repr([analysis.label_of(model) for model in models]))


def inflation(context: Context, node: Call) -> Code:
    """faraway and car each have a `vif`, and the later one hides the other."""
    packages = [node.package] if node.package else [name for name in context.packages if name in ("car", "faraway")]
    return table_call(context, replace(node, function="faraway::vif") if packages[-1:] == ["faraway"] else node)


def influence(context: Context, node: Call) -> Code:
    if first_kind(context, node).result not in ("lm", "aov"):
        raise Untranslatable("rstep has influence only for a linear model: use lm.influence")
    return table_call(context, replace(node, function="lm.influence"))


def penalised(context: Context, node: Call) -> Code:
    """It notes the data, which R must be given again for `exact = TRUE`."""
    call = table_call(context, node)
    data = Call("list", tuple(Argument(argument_of(node, name)) for name in ("x", "y")))
    return call.of(replace(call.kind, source=_source(context, data, None, [])))


def _without_same_data(context: Context, node: Call, source: Source) -> Call:
    """rstep's fit keeps its data."""
    again = {argument.name: argument.value for argument in node.arguments if argument.name in ("x", "y")}
    data = Call("list", (Argument(again.get("x")), Argument(again.get("y"))))
    if _source(context, data, None, []) != source:
        return node
    return replace(node, arguments=tuple(argument for argument in node.arguments if argument.name not in again))
