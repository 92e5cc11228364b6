"""dplyr's verbs."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from rstep.base import dplyr
from rstep.language.syntax import Argument, Call, Chain, Constant, Name
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import written
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.indexing import with_column
from rstep.port.kinds import UNKNOWN, Kind, frame, scalar, tibble
from rstep.port.matching import Matched, matched
from rstep.port.silent import RANDOM
from rstep.port.tibbles import as_tibble
from rstep.port.verb_arguments import (
    across,
    calls_across,
    column_choice,
    column_names,
    helper,
    in_dplyr,
    names_old_columns,
    of_rows,
    reads_piped,
    unnamed,
)

_LOADED_BY = {"dplyr", "tidyverse", "tidyr"}
_MASKED_BY = {
    "plyr": ("summarise", "summarize", "mutate", "arrange", "count", "rename"),
    "MASS": ("select",),
    "car": ("recode",),
}
_OF_TIBBLE = ("as_tibble", "rownames_to_column")
_SOME_ROWS = "sample_n sample_frac slice_sample top_n slice_head slice_tail slice_min slice_max"
_DROPPING = Argument(Constant("drop", "character"), ".groups")
Verb = Callable[[Context, Code, tuple[Argument, ...]], tuple[list[str], Kind]]


def is_available(context: Context, node: Call) -> bool:
    """Whether the name is dplyr's: it must be loaded, and after any package that has the same name."""
    if node.function in _OF_TIBBLE and "tibble" in (node.package, *context.packages):
        return True
    rivals = [
        package for package in context.packages if package in _LOADED_BY or node.function in _MASKED_BY.get(package, ())
    ]
    return node.package in _LOADED_BY or (node.package is None and bool(rivals) and rivals[-1] in _LOADED_BY)


def _like(data: Code, columns: dict[str, Kind] | None = None) -> Kind:
    """Return the kind of a frame that a verb makes of this one. It gets the grouping columns that it lacks."""
    old, groups = data.kind.columns, data.kind.groups
    if groups is None or not old.keys() >= set(groups):
        return replace(frame(columns, is_plain=False), has_all_columns=False)
    columns = columns and {name: old[name] for name in groups if name not in columns} | columns
    return replace(frame(columns, data.kind.is_plain), groups=groups)


def _filter(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    tests = [of_rows(context, data, node, Use.ANY_NAMES | Use.NA_IS_FALSE).text for node in unnamed(arguments)]
    return tests, data.kind.with_other_rows()


def _columns(context: Context, data: Code, arguments: tuple[Argument, ...], is_summary: bool) -> tuple[list[str], Kind]:
    texts, names = list[str](), list[str]()
    if is_across := bool(arguments) and calls_across(arguments[0]):
        texts.insert(0, across(context, data, arguments[0]))
        columns = dict.fromkeys(data.kind.columns, UNKNOWN)  # Any of them may have changed.
        is_all = data.kind.has_all_columns and "list" not in analysis.called(arguments[0].value or Name(""))
        data, arguments = data.of(replace(data.kind, columns=columns, has_all_columns=is_all)), arguments[1:]
    for argument in arguments:
        if calls_across(argument) and is_summary and not is_across and names_old_columns(argument, names):
            texts.append(f"more={across(context, data, argument)}")
            is_across, names = True, [*names, "more"]
            continue
        name = argument.name or analysis.label_of(argument.value or Name(""))
        if name.startswith(".") or name in ("by", "func", "self", *names):
            raise Untranslatable(f"rstep's verb cannot take a column or argument called {name} here")
        value = of_rows(context, data, argument.value)
        texts.append(python.by_name(name, value.text))
        made = None if value.text == "None" else replace(value.kind, form=value.kind.form or "vector")
        data, names = data.of(with_column(data.kind, name, made)), [*names, name]
    if not is_summary:
        return texts, data.kind.with_other_rows()
    return texts, _like(data, None if is_across else {name: data.kind.columns.get(name, UNKNOWN) for name in names})


def _transmute(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    kept = list(takewhile(lambda argument: argument.name is None and isinstance(argument.value, Name), arguments))
    if any(map(calls_across, arguments)):
        raise Untranslatable("rstep's transmute takes no across")
    texts, _ = _columns(context, data, arguments[len(kept) :], is_summary=False)
    return [*map(repr, column_names(tuple(kept))), *texts], _like(data)


def _some_rows(name: str) -> Verb:
    """One of those whose Python function has R's parameters."""

    def verb(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
        if name in RANDOM:
            context.check_draws()
        own = Signature.of_python(getattr(dplyr, name))
        signature = replace(own, leading=own.leading[1:], required=own.required[1:])
        given = [(match, value_of(context, data, match)) for match in matched(name, signature, arguments)]
        return written(context, signature, given, passes_on=False), data.kind.with_other_rows()

    def value_of(context: Context, data: Code, match: Matched) -> Code:
        assert match.argument.value is not None
        if match.parameter in ("order_by", "wt"):
            return of_rows(context, data, match.argument.value)
        return context.expression(match.argument.value)

    return verb


def _summarise(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    texts, kind = _columns(context, data, tuple(argument for argument in arguments if argument != _DROPPING), True)
    return texts, replace(kind, groups=() if _DROPPING in arguments else kind.groups and kind.groups[:-1])


def _select(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    choices = [
        (argument.name, column_choice(context, data, argument.value)) for argument in arguments if argument.value
    ]
    last_unnamed = max((place for place, (name, _) in enumerate(choices) if not name), default=-1)
    texts = [
        context.base("named", repr(name), text).text if name else text for name, text in choices[: last_unnamed + 1]
    ]
    texts += [python.by_name(str(name), text) for name, text in choices[last_unnamed + 1 :]]
    known = {repr(name): name for name in data.kind.columns}
    if all(text in known for text in texts):
        return texts, _like(data, {known[text]: data.kind.columns[known[text]] for text in texts})
    return texts, _like(data)


def _rename(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return _select(context, data, arguments)[0], _like(data)


def _relocate(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return [column_choice(context, data, node) for node in unnamed(arguments)], _like(data)


def _pivot_longer(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    signature = Signature(("cols",), ("names_to", "values_to"), required=("cols",))
    given = {match.parameter: match.argument.value for match in matched("pivot_longer", signature, arguments)}
    texts = [
        column_choice(context, data, node) if name == "cols" else f"{name}={context.expression(node).text}"
        for name in (*signature.leading, *signature.by_name_only)
        if (node := given.get(name))
    ]
    return texts, _like(data)


def _arrange(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    keys = []
    for node in unnamed(arguments):
        is_falling = isinstance(node, Call) and node.function == "desc" and len(node.arguments) == 1
        key = of_rows(context, data, node.arguments[0].value if is_falling else node).text  # type: ignore[union-attr]
        keys.append(f"{in_dplyr(context, 'desc')}({key})" if is_falling else key)
    return keys, data.kind.with_other_rows()


def _by_names(keeps_columns: bool) -> Verb:
    def verb(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
        options = tuple(
            argument for argument in arguments if argument.name in ("sort", "name", ".keep_all") and argument.value
        )
        names = column_names(tuple(argument for argument in arguments if argument not in options))
        texts = [
            *map(repr, dict.fromkeys(names)),
            *(f"{str(a.name).lstrip('.')}={context.expression(a.value).text}" for a in options if a.value),
        ]
        return texts, data.kind.with_other_rows() if keeps_columns else _like(data)

    return verb


def _slice(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    positions = [of_rows(context, data, node).argument for node in unnamed(arguments)]
    return positions, data.kind.with_other_rows()


def _pull(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return [column_choice(context, data, node) for node in unnamed(arguments)], Kind("vector")


def _group_by(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    adding = [f"add={context.expression(a.value).text}" for a in arguments if a.name == ".add" and a.value]
    names = column_names(tuple(argument for argument in arguments if argument.name != ".add"))
    kind = tibble(data.kind.with_other_rows())
    columns = {**kind.columns, **{name: UNKNOWN for name in names if name not in kind.columns}}
    return [*map(repr, names), *adding], replace(kind, columns=columns, groups=None if adding else tuple(names))


def _ungroup(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return list(map(repr, column_names(arguments))), replace(data.kind, groups=None if arguments else ())


VERBS: dict[str, Verb] = {
    "group_by": _group_by,
    "ungroup": _ungroup,
    "filter": _filter,
    "mutate": lambda context, data, arguments: _columns(context, data, arguments, False),
    "summarise": _summarise,
    "summarize": _summarise,
    "select": _select,
    "rename": _rename,
    "arrange": _arrange,
    "count": _by_names(keeps_columns=False),
    "distinct": _by_names(keeps_columns=False),
    "drop_na": _by_names(keeps_columns=True),
    "relocate": _relocate,
    "pivot_longer": _pivot_longer,
    "slice": _slice,
    "pull": _pull,
    "transmute": _transmute,
    **{name: _some_rows(name) for name in _SOME_ROWS.split()},
}
_OF_FRAMES = ("left_join", "inner_join", "full_join", "semi_join", "anti_join", "bind_rows", "bind_cols")
_OF_VECTORS = (
    "if_else",
    "recode",
    "n_distinct",
    "lag",
    "lead",
    "between",
    "coalesce",
    "na_if",
    "ntile",
    "first",
    "last",
    "group_vars",
)
NAMES = {*VERBS, *_OF_TIBBLE, *_OF_FRAMES, *_OF_VECTORS, "n", "row_number", "case_when"}


def translated(context: Context, node: Call) -> Code:
    if node.function == "n" and context.masks:
        return context.base("nrow", context.masks[-1].frame, kind=scalar("integer", True))
    if node.function == "row_number" and context.masks and not node.arguments:
        count = context.base("nrow", context.masks[-1].frame)
        return context.base("seq_len", count, kind=Kind("vector", "integer", True, True))
    if node.function == "case_when":
        return _case_when(context, node)
    if node.function in _OF_VECTORS:
        return helper(context, node)
    if not node.arguments or node.arguments[0].value is None or node.arguments[0].name not in (None, ".data", "x"):
        raise Untranslatable("the frame must be the verb's first argument")
    data, rest = context.expression(node.arguments[0].value), node.arguments[1:]
    if node.function == "as_tibble":
        if rest:
            raise Untranslatable("rstep's as_tibble takes only the frame")
        if data.kind.form == "frame":
            return as_tibble(context, data)
        return python.call(in_dplyr(context, "as_tibble"), [data.text], tibble(frame()))
    if node.function in ("bind_rows", "bind_cols") and data.kind.is_atomic:  # R makes a tibble of vectors.
        bound = helper(context, node).of(frame(is_plain=False))
        has_frame = any(context.kind_of(argument.value).form == "frame" for argument in rest if argument.value)
        return bound if has_frame and node.function == "bind_cols" else as_tibble(context, bound)
    data = data if data.kind.form == "frame" else data.of(frame(is_plain=False))
    if node.function in ("semi_join", "anti_join"):
        return helper(context, node).of(data.kind.with_other_rows())
    if node.function in (*_OF_FRAMES, "rownames_to_column"):
        return helper(context, node).of(_like(data))
    if node.function not in VERBS:
        raise Untranslatable(f"rstep has {node.function} only within a verb, and without arguments")
    outer, context.piped = context.piped, None
    try:
        if reads_piped(rest):
            context.piped = data = context.named(data, "piped")
        texts, kind = VERBS[node.function](context, data, rest)
    finally:
        context.piped = outer
    name = in_dplyr(context, node.function.replace("summarize", "summarise"))
    if node.function == "pivot_longer" and data.kind.is_plain:
        data, kind = as_tibble(context, data), frame(is_plain=False)
    call = python.call(f"{data.within(python.ATOM)}.pipe", [name, *texts], kind)
    return python.call(f"{call.text}.pipe", [in_dplyr(context, "ungroup")], kind) if _DROPPING in rest else call


def _case_when(context: Context, node: Call) -> Code:
    pairs = []
    for argument in node.arguments:
        case = argument.value
        if argument.name == ".default" and case is not None:
            case = Chain((Constant(1.0, "logical"), case), ("~",))
        elif argument.name or not (isinstance(case, Chain) and case.operators == ("~",)):
            raise Untranslatable("each case must be a formula")
        test, value = (
            context.expression(case.operands[0], Use.ANY_NAMES | Use.NA_IS_FALSE),
            context.expression(case.operands[1]),
        )
        pairs.append(f"({test.text}, {value.text})")
    return python.call(in_dplyr(context, "case_when"), pairs, Kind("vector"))
