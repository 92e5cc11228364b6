"""The calls that build values, in which R may take names from the expressions."""

from dataclasses import replace
from functools import reduce

import rstep
from rstep.language.names import make_names
from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Constant, Name, Node, names_in
from rstep.matching import Signature
from rstep.port import analysis, grouping_formulas
from rstep.port import code as python
from rstep.port.calls import argument_of, match_call, table_call, with_arguments
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.data_sets import kind_of
from rstep.port.indexing import constants_in
from rstep.port.kinds import UNKNOWN, Kind, either, frame, scalar
from rstep.port.matching import DOTS, Matched, matched
from rstep.port.table import TABLE


def combined(context: Context, node: Call) -> Code:
    values = [argument.value for argument in node.arguments if argument.value is not None and argument != DOTS]
    call, codes = table_call(context, node), [context.trial(value) for value in values]
    context.share(names_in(node))
    if not codes or DOTS in node.arguments or not all(code.kind.is_atomic for code in codes):
        return call
    mode = reduce(either, (Kind(mode=code.kind.mode) for code in codes)).mode
    unnamed = all(code.kind.unnamed for code in codes) and not any(argument.name for argument in node.arguments)
    kind = Kind("vector", mode, all(code.kind.complete for code in codes), unnamed)
    is_literal = unnamed and len(codes) > 1 and mode and all(code.kind.constant is not None for code in codes)
    return replace(call, kind=kind, literal=f"[{', '.join(code.text for code in codes)}]" if is_literal else None)


def listed(context: Context, node: Call) -> Code:
    names = [argument.name for argument in node.arguments]
    context.share(names_in(node))
    if not names or None in names or len(set(names)) < len(names):
        return table_call(context, node)
    items = [(name, context.expression(a.value)) for name, a in zip(names, node.arguments, strict=True) if a.value]
    text = ", ".join(f"{name!r}: {code.text}" for name, code in items)
    literal = ", ".join(
        f"{name!r}: {code.argument if code.kind.form == 'formula' else code.text}" for name, code in items
    )
    return Code(f"{{{text}}}", Kind("list"), literal=f"{{{literal}}}" if set(names) <= {"lower", "upper"} else None)


def as_is(context: Context, node: Call) -> Code:
    """`I` changes nothing that shows of a vector of numbers or logicals."""
    match node.arguments:
        case (Argument(value),) if value is not None:
            code = context.expression(value)
            if code.kind.form in ("scalar", "vector") and (code.kind.is_numeric or code.kind.mode == "logical"):
                return code
    raise Untranslatable("outside a formula, rstep's I takes only a vector of numbers or logicals")


def labelled(context: Context, node: Call) -> Code:
    """`cbind`, `rbind`, `table` and `data.frame`. A vector is named after its variable or its expression."""
    matches = match_call(node)
    kinds = {
        m: context.kind_of(m.argument.value)
        for m in matches
        if not m.parameter and m.argument.value and m.argument != DOTS
    }
    has_frame = any(kind.form == "frame" for kind in kinds.values())
    is_frame = node.function == "data.frame" or (node.function == "cbind" and has_frame)
    may_be_tibble = not all(kind.is_plain or kind.is_atomic for kind in kinds.values())
    # Beside a grouped frame, R keeps only the names that the script wrote.
    is_loose = node.function == "cbind" and any(k.form == "frame" and k.groups != () for k in kinds.values())
    all_plain = not is_loose and (node.function != "rbind" or all(kind.is_atomic for kind in kinds.values()))
    last_unnamed = max((place for place, match in enumerate(matches) if not match.argument.name), default=-1)
    arguments, wrapped = [], {}
    for place, match in enumerate(matches):
        argument, kind = match.argument, kinds.get(match)
        is_plain = node.function == "table" or (kind is not None and kind.form in ("scalar", "vector") and all_plain)
        if kind and argument.name and not is_plain and place < last_unnamed:
            wrapped[id(argument.value)], argument = ("tagged", argument.name), Argument(argument.value)
        elif kind and argument.value and not argument.name and kind.form != "frame":
            label = _column_label(argument.value) if is_frame or isinstance(argument.value, Name) else None
            if label and not is_plain:
                wrapped[id(argument.value)] = "named", label
            elif label:
                argument = replace(argument, name=label)
        arguments.append(argument)

    def rule(match: Matched) -> Code | None:
        """Only a name that the script wrote also labels the parts of a matrix or frame."""
        if match.argument.value is None or id(match.argument.value) not in wrapped:
            return None
        function, name = wrapped[id(match.argument.value)]
        return context.base(function, repr(name), context.expression(match.argument.value))

    call = table_call(context, replace(node, arguments=tuple(arguments)), rule)
    if node.function == "table" and len(kinds) > 2:
        raise Untranslatable("rstep's tables have one or two dimensions")
    if node.function == "table":
        return call
    if is_frame or has_frame:
        own = [argument for argument, match in zip(arguments, matches, strict=True) if match in kinds]
        if (
            node.function == "data.frame"
            and len(own) == len(matches)
            and all(k.form in ("scalar", "vector") for k in kinds.values())
        ):
            names = make_names([str(argument.name) for argument in own])
            return call.of(
                frame(
                    {
                        name: Kind(mode=k.mode, complete=k.complete)
                        for name, k in zip(names, kinds.values(), strict=True)
                    }
                )
            )
        return call.of(frame(is_plain=node.function == "data.frame" or not may_be_tibble))
    return call.of(Kind("array") if all(kind.is_atomic for kind in kinds.values()) else UNKNOWN)


def _column_label(node: Node) -> str:
    is_as_is = isinstance(node, Call) and node.function == "I"
    return analysis.label_of(node).removeprefix("I(")[:-1] if is_as_is else analysis.label_of(node)


def by_groups(context: Context, node: Call) -> Code:
    """`by` prints the expression of a lone factor."""
    indices = argument_of(node, "INDICES")
    assert indices is not None
    if context.kind_of(indices).form not in ("list", "frame"):
        node = with_arguments(node, indices_name=Constant(analysis.label_of(indices), "character"))
    return table_call(context, node)


def tested(context: Context, node: Call) -> Code:
    """A test prints the expressions of its data."""
    given = [value for name in ("x", "y", "formula", "model") if (value := argument_of(node, name)) is not None]
    if given and not analysis.is_formula(given[0]) and context.kind_of(given[0]).form != "formula":
        node = with_arguments(node, data_name=Constant(" and ".join(map(analysis.label_of, given)), "character"))
    return grouping_formulas.with_variables(context, node)


def read(context: Context, node: Call) -> Code:
    call, entry = table_call(context, node), TABLE[node.function]
    given = {
        m.parameter: context.kind_of(m.argument.value).constant
        for m in match_call(node)
        if m.parameter and m.argument.value
    }
    file = given.pop("file", None)
    if isinstance(file, str) and "://" in file:
        raise Untranslatable("rstep reads no URL: download the file, and give its path")
    if not isinstance(file, str) or None in given.values():
        return call
    arguments = {name: int(value) if isinstance(value, float) else value for name, value in given.items()}
    found = kind_of(context.data_sets.peek(entry.function, file, **arguments))
    return call.of(found) if found.form else call


def size(context: Context, node: Call) -> Code:
    call = table_call(context, node)
    data = context.trial(node.arguments[0].value) if len(node.arguments) == 1 and node.arguments[0].value else call
    if data.kind.form == "frame" and context.names.is_free("len"):
        return python.call("len", [data.text], replace(scalar("integer", True), is_count=True))
    return call


def pasted(context: Context, node: Call) -> Code:
    call = table_call(context, node)
    names = {argument.name for argument in node.arguments}
    codes = [context.trial(a.value) for a in node.arguments if a.value is not None and a != DOTS]
    if DOTS in node.arguments or not ("collapse" in names or all(code.kind.is_scalar for code in codes)):
        return call
    plain = [c.kind.constant if c.kind.mode == "text" and c.text[0] in "'\"" else None for c in codes]
    is_simple = all(
        text is not None or (c.text.isidentifier() and c.kind.is_count and c.kind.constant is None)
        for text, c in zip(plain, codes, strict=True)
    )
    if names == {None} and is_simple and None in plain and node.function != "sprintf":
        parts = [
            f"{{{c.text}}}" if text is None else text.replace("{", "{{").replace("}", "}}")
            for text, c in zip(plain, codes, strict=True)
        ]
        return Code("f" + repr((" " if node.function == "paste" else "").join(parts)), scalar("text", True))
    return call.of(scalar("text", True))


def applied(context: Context, node: Call) -> Code:
    """`apply` and `sapply` give numbers if their function gives one."""
    call = table_call(context, node)
    function = argument_of(node, "FUN")
    is_summary = (
        isinstance(function, Name)
        and function.name in ("mean", "sum", "sd", "median")
        and not context.scope.find(function.name)
    )
    is_along_one = node.function == "sapply" or len(constants_in(argument_of(node, "MARGIN")) or ()) == 1
    return call.of(Kind("vector", "number")) if is_summary and is_along_one else call


def replicated(context: Context, node: Call) -> Code:
    matches = matched("replicate", Signature(("n", "expr", "simplify")), node.arguments)
    arguments = []
    for match in sorted(matches, key=lambda match: ("n", "expr", "simplify").index(match.parameter or "")):
        value = match.argument.value
        if match.parameter == "expr" and value is not None:
            value = Function((), analysis.as_braces(value))
        arguments.append(Argument(value, "simplify" if match.parameter == "simplify" else None))
    return table_call(context, replace(node, arguments=tuple(arguments)))


def array(context: Context, node: Call) -> Code:
    extents = argument_of(node, "dim")
    if extents is None or (isinstance(extents, Call) and extents.function == "c" and len(extents.arguments) > 2):
        raise Untranslatable("rstep's arrays have two dimensions")
    return table_call(context, node)


def as_array(context: Context, node: Call) -> Code:
    """For a function that gives a tuple, which Python's operators would repeat or join."""
    kind = Kind("vector", "double", unnamed=True)
    return python.call(f"{context.names.module('np')}.array", [table_call(context, node).text], kind)


def set_options(context: Context, node: Call) -> Code:
    kept = tuple(argument for argument in node.arguments if argument.name not in HARMLESS_OPTIONS)
    as_words = [
        replace(a, value=Constant(a.value.name, "character"))
        if a.name == "na.action" and isinstance(a.value, Name)
        else a
        for a in kept
    ]
    return table_call(
        context,
        replace(node, arguments=tuple(as_words)),
        signature=Signature((), tuple(rstep.options())),
    )


HARMLESS_OPTIONS = ("warn", "repos", "error", "timeout", "stringsAsFactors", "encoding", "expressions", "keep.source")


def attribute(context: Context, node: Call) -> Code:
    if getattr(argument_of(node, "which"), "value", None) not in ("scaled:center", "scaled:scale", "assign"):
        raise Untranslatable("rstep does not keep this attribute")
    return table_call(context, node)
