"""A call of a function in the table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import code as python
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.kinds import Kind
from rstep.port.matching import DOTS, Matched, matched
from rstep.port.names import spelled
from rstep.port.results import CLASSES
from rstep.port.table import IGNORED, RENAMED, TABLE, TAKE_FORMULAS, TAKE_ONLY_RESULTS, TAKE_RESULTS, Entry

Given = list[tuple[Matched, Code]]
ArgumentRule = Callable[[Matched], Code | None]  # For arguments that R does not simply evaluate
_TAKE_FUNCTIONS = ("FUN", "f", "what")
_CALL_FUNCTIONS = ("do_call", "Filter", "Reduce", "outer", "combn")


def python_name(context: Context, entry: Entry) -> str:
    module = "dplyr" if entry.module else "R"
    return f"{context.names.module(module)}.{entry.python}" if entry.in_base else context.names.rstep(entry.python)


def match_call(node: Call, signature: Signature | None = None) -> list[Matched]:
    kept = [argument for argument in node.arguments if argument.name not in IGNORED.get(node.function, ())]
    arguments = [replace(argument, name=RENAMED.get(argument.name or "", argument.name)) for argument in kept]
    return matched(node.function, signature or TABLE[node.function].signature, arguments)


def argument_of(node: Call, parameter: str) -> Node | None:
    return next((match.argument.value for match in match_call(node) if match.parameter == parameter), None)


def table_call(
    context: Context,
    node: Call,
    rule: ArgumentRule = lambda _: None,
    signature: Signature | None = None,
    entry: Entry | None = None,
) -> Code:
    entry = entry or TABLE[node.function]
    signature = signature or entry.signature
    if entry.draws:
        context.check_draws()
    given = [(match, rule(match) or _evaluated(context, match, entry)) for match in match_call(node, signature)]
    _check_results(node.function, entry, [code.kind for _, code in given])
    places = {name: place for place, name in enumerate(signature.leading)}
    in_order = sorted(given, key=lambda pair: places.get(pair[0].parameter or "", len(places)))
    kind = entry.gives([code.kind for _, code in in_order], {m.parameter: c.kind for m, c in given if m.parameter})
    return python.call(python_name(context, entry), written(context, signature, given, entry.passes_on), kind)


def _check_results(function: str, entry: Entry, kinds: list[Kind]) -> None:
    of = next((kind.result for kind in kinds if kind.result), None)
    is_no_list = of is not None and (CLASSES[of].python or of in ("summary.lm", "summary.glm"))
    if function == "names" and of and CLASSES[of].has_names:
        return
    if entry.in_base and is_no_list and function not in TAKE_RESULTS:
        raise Untranslatable(f"rstep's {of} is not a list, as R's is, so {function} cannot take it")
    only = CLASSES[of].also_for.split() if of else []
    if entry.in_base and (of == "printed" or only) and function not in (*TAKE_RESULTS, *only):
        raise Untranslatable(f"rstep can print this, but {function} cannot take it")
    if function in ("deparse", "deparse1") and any(kind.form not in (None, "formula") for kind in kinds[:1]):
        raise Untranslatable(f"rstep's {function} takes only a formula")
    if function in TAKE_ONLY_RESULTS and any(kind.is_atomic or kind.form == "frame" for kind in kinds[:1]):
        raise Untranslatable(f"rstep's {function} takes only a fitted model")


def _evaluated(context: Context, match: Matched, entry: Entry) -> Code:
    node = match.argument.value
    assert node is not None
    if match.argument == DOTS:
        return dots(context)
    if match.parameter in _TAKE_FUNCTIONS and (entry.passes_on or entry.python in _CALL_FUNCTIONS):
        node = Name(str(node.value)) if isinstance(node, Constant) and node.kind == "character" else node
        if isinstance(node, Name):
            return context.function_named(node.name)
    code = context.expression(node, entry.use)
    stays_formula = code.kind.form == "formula" and entry.in_base and entry.python not in TAKE_FORMULAS
    return replace(code, literal=None) if stays_formula else code


def dots(context: Context) -> Code:
    if "..." not in context.scope.own_names:
        raise Untranslatable("it uses the ... of another function")
    return Code(f"*{context.names.new('args')}, **{context.names.new('kwargs')}")


def written(
    context: Context, signature: Signature, given: Given, passes_on: bool, name_of: Callable[[str], str] = str
) -> list[str]:
    """Python wants the unnamed arguments first. Those that the script named keep their names where they can."""
    by_parameter = {match.parameter: (match, code) for match, code in given if match.parameter}
    among_dots = [(match.argument.name, code) for match, code in given if not match.parameter]
    is_needed = any(name is None for name, _ in among_dots)
    texts = []
    for place, parameter in enumerate(signature.leading):
        rest = [by_parameter[later][0] for later in signature.leading[place:] if later in by_parameter]
        if parameter not in by_parameter or not (is_needed or any(match.argument.name is None for match in rest)):
            if is_needed and any(name is None and not code.text.startswith("*") for name, code in among_dots):
                raise Untranslatable("an argument is left empty before the dots")
            break
        texts.append(by_parameter.pop(parameter)[1].argument)
    texts += _dots_written(context, signature, among_dots, passes_on)
    return texts + [python.by_name(name_of(name), code.argument) for name, (_, code) in by_parameter.items()]


def _dots_written(
    context: Context, signature: Signature, dots: Sequence[tuple[str | None, Code]], passes_on: bool
) -> list[str]:
    names = [name for name, _ in dots]
    own = {*signature.leading, *signature.by_name_only}
    last_unnamed = max(
        (place for place, name in enumerate(names) if name in (None, *own) or names.count(name) > 1), default=-1
    )
    texts, keywords = [], []
    for place, (name, code) in enumerate(dots):
        if name is None:
            texts.append(code.argument)
        elif passes_on:
            keywords.append(python.by_name(spelled(name), code.text))
        elif place < last_unnamed or name in own or names.count(name) > 1:
            texts.append(context.base("named", repr(name), code).text)
        else:
            keywords.append(python.by_name(name, code.argument))
    return texts + keywords


def with_arguments(node: Call, **values: Node) -> Call:
    return replace(node, arguments=(*node.arguments, *(Argument(value, name) for name, value in values.items())))


def first_kind(context: Context, node: Call) -> Kind:
    """Of the argument that R dispatches on."""
    first = next((a.value for a in node.arguments if a.name in (None, "object", "x") and a != DOTS), None)
    return Kind() if first is None else context.kind_of(first)
