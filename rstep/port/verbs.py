"""dplyr's verbs. The groups are known as the script is read, so each call is told them as `by`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from rstep.base import dplyr
from rstep.language.syntax import Argument, Call, Chain, Constant, Name
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import written
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.indexing import with_column
from rstep.port.kinds import UNKNOWN, Kind, frame, scalar
from rstep.port.matching import Matched, Signature, matched
from rstep.port.silent import RANDOM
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
Verb = Callable[[Context, Code, tuple[Argument, ...]], tuple[list[str], Kind]]


def is_available(context: Context, node: Call) -> bool:
    """Whether the name is dplyr's: it must be loaded, and after any package that has the same name."""
    if node.function in _OF_TIBBLE and "tibble" in (node.package, *context.packages):
        return True
    rivals = [
        package for package in context.packages if package in _LOADED_BY or node.function in _MASKED_BY.get(package, ())
    ]
    return node.package in _LOADED_BY or (node.package is None and bool(rivals) and rivals[-1] in _LOADED_BY)


def _by(data: Code) -> list[str]:
    return [f"by={list(data.kind.groups)!r}"] if data.kind.groups else []


def _filter(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    tests = [of_rows(context, data, node, Use.ANY_NAMES | Use.NA_IS_FALSE).text for node in unnamed(arguments)]
    return [*tests, *_by(data)], data.kind.with_other_rows()


def _columns(context: Context, data: Code, arguments: tuple[Argument, ...], is_summary: bool) -> tuple[list[str], Kind]:
    texts, names = _by(data), list[str]()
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
    groups = data.kind.groups
    columns = {name: data.kind.columns.get(name, UNKNOWN) for name in (*(groups or ()), *names)}
    return texts, frame(None if is_across else columns, groups and groups[:-1])


def _transmute(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    kept = list(takewhile(lambda argument: argument.name is None and isinstance(argument.value, Name), arguments))
    if data.kind.groups or any(map(calls_across, arguments)):
        raise Untranslatable("rstep's transmute takes no groups, and no across")
    texts, _ = _columns(context, data, arguments[len(kept) :], is_summary=False)
    return [*map(repr, column_names(tuple(kept))), *texts], frame(groups=data.kind.groups)


def _some_rows(name: str) -> Verb:
    """One of those whose Python function has R's parameters."""

    def verb(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
        if data.kind.groups and name == "top_n":
            raise Untranslatable("rstep does not do this by groups")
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
    dropping = Argument(Constant("drop", "character"), ".groups")
    texts, kind = _columns(context, data, tuple(argument for argument in arguments if argument != dropping), True)
    return texts, replace(kind, groups=()) if dropping in arguments and kind.groups else kind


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
    is_by_name = all(isinstance(argument.value, Name) for argument in arguments)
    if data.kind.groups and not (is_by_name and all(repr(group) in texts for group in data.kind.groups)):
        raise Untranslatable("from a grouped frame, rstep selects only by names, with the groups among them")
    if all(text in known for text in texts):
        return texts, frame({known[text]: data.kind.columns[known[text]] for text in texts}, data.kind.groups)
    return texts, frame(groups=data.kind.groups)


def _rename(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return _select(context, data, arguments)[0], frame(groups=data.kind.groups)


def _relocate(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return [column_choice(context, data, node) for node in unnamed(arguments)], frame(groups=data.kind.groups)


def _pivot_longer(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    if data.kind.groups:
        raise Untranslatable("rstep does not do this by groups")
    signature = Signature(("cols",), ("names_to", "values_to"), required=("cols",))
    given = {match.parameter: match.argument.value for match in matched("pivot_longer", signature, arguments)}
    texts = [
        column_choice(context, data, node) if name == "cols" else f"{name}={context.expression(node).text}"
        for name in (*signature.leading, *signature.by_name_only)
        if (node := given.get(name))
    ]
    return texts, frame(groups=())


def _arrange(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    keys = []
    for node in unnamed(arguments):
        is_falling = isinstance(node, Call) and node.function == "desc" and len(node.arguments) == 1
        key = of_rows(context, data, node.arguments[0].value if is_falling else node).text  # type: ignore[union-attr]
        keys.append(f"{in_dplyr(context, 'desc')}({key})" if is_falling else key)
    return keys, data.kind.with_other_rows()


def _by_names(keeps_columns: bool, is_count: bool = False) -> Verb:
    def verb(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
        if data.kind.groups and not is_count:
            raise Untranslatable("rstep does not do this by groups")
        options = tuple(
            argument for argument in arguments if argument.name in ("sort", "name", ".keep_all") and argument.value
        )
        names = column_names(tuple(argument for argument in arguments if argument not in options))
        texts = [
            *map(repr, dict.fromkeys([*(data.kind.groups or ()), *names])),
            *(f"{str(a.name).lstrip('.')}={context.expression(a.value).text}" for a in options if a.value),
        ]
        return texts, data.kind.with_other_rows() if keeps_columns else frame(groups=data.kind.groups)

    return verb


def _slice(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    positions = [of_rows(context, data, node).argument for node in unnamed(arguments)]
    return [*positions, *_by(data)], data.kind.with_other_rows()


def _pull(context: Context, data: Code, arguments: tuple[Argument, ...]) -> tuple[list[str], Kind]:
    return [column_choice(context, data, node) for node in unnamed(arguments)], Kind("vector")


VERBS: dict[str, Verb] = {
    "filter": _filter,
    "mutate": lambda context, data, arguments: _columns(context, data, arguments, False),
    "summarise": _summarise,
    "summarize": _summarise,
    "select": _select,
    "rename": _rename,
    "arrange": _arrange,
    "count": _by_names(keeps_columns=False, is_count=True),
    "distinct": _by_names(keeps_columns=False),
    "drop_na": _by_names(keeps_columns=True),
    "relocate": _relocate,
    "pivot_longer": _pivot_longer,
    "slice": _slice,
    "pull": _pull,
    "transmute": _transmute,
    **{name: _some_rows(name) for name in _SOME_ROWS.split()},
}
_GROUPING = ("group_by", "ungroup", "as_tibble")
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
)
NAMES = {*VERBS, *_GROUPING, *_OF_FRAMES, *_OF_VECTORS, "rownames_to_column", "n", "row_number", "case_when"}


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
    if data.kind.form == "unclear" or (data.kind.item and data.kind.item.form == "unclear"):
        raise Untranslatable("the frame may or may not be a tibble here")
    if node.function == "as_tibble" and data.kind.form != "frame":
        data = context.base("as_data_frame", data)
    if node.function == "bind_rows" and data.kind.is_atomic:  # R makes a tibble of vectors.
        data = data.of(frame(groups=()))
    data = data if data.kind.form == "frame" else data.of(data.kind.item or frame())
    if node.function in _GROUPING:
        groups = tuple(column_names(rest)) if node.function == "group_by" else ()
        if rest and not groups:
            raise Untranslatable(f"rstep's {node.function} takes only the frame")
        plain = data.kind.groups is None and node.function == "ungroup"
        return (
            data
            if plain
            else python.call(
                f"{data.within(python.ATOM)}.reset_index",
                ["drop=True"],
                replace(data.kind.with_other_rows(), groups=groups),
            )
        )
    if node.function in ("semi_join", "anti_join"):
        return helper(context, node).of(data.kind.with_other_rows())
    if node.function in (*_OF_FRAMES, "rownames_to_column"):
        return helper(context, node).of(frame(groups=data.kind.groups))
    if node.function not in VERBS:
        raise Untranslatable(f"rstep has {node.function} only within a verb, and without arguments")
    outer, context.piped = context.piped, None
    try:
        if reads_piped(rest):
            context.piped = data = context.named(data, "piped")
        texts, kind = VERBS[node.function](context, data, rest)
    finally:
        context.piped = outer
    if any(text.startswith("by=") for text in texts):  # The verb drops the row names itself.
        data = replace(data, text=data.text.removesuffix(".reset_index(drop=True)"))
    name = in_dplyr(context, node.function.replace("summarize", "summarise"))
    if data.kind.groups and node.function in _SOME_ROWS.split():
        name = f"{in_dplyr(context, 'each_group')}, {list(data.kind.groups)!r}, {name}"
    return python.call(f"{data.within(python.ATOM)}.pipe", [name, *texts], kind)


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
