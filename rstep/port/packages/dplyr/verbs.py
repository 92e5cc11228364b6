"""dplyr's verbs, and those of tidyr that work as they do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, Unary, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, frame, tibble
from rstep.port.packages.dplyr import by_group
from rstep.port.packages.dplyr.arguments import (
    across,
    as_one,
    calls_across,
    column_choice,
    column_choices,
    column_names,
    function_of_column,
    in_dplyr,
    names_old_columns,
    options_in,
    signature_after_frame,
    unnamed,
    with_more,
)
from rstep.port.passes.idioms.rules import base, simplest
from rstep.port.passes.idioms.selections import columns_among
from rstep.port.passes.idioms.tables import counted, keywords, marked, unmarked
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation, refuse_survival_column, written
from rstep.port.passes.lower.rows import as_tibble, of_rows, reads_piped
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Effect, Package
from rstep.port.sizes import Rows

package = Package("dplyr", must_be_loaded=True)
tidyr = Package("tidyr")

_KEEPING_ROWS = (
    "mutate",
    "transmute",
    "select",
    "rename",
    "rename_with",
    "relocate",
    "ungroup",
    "separate",
    "unite",
    "fill",
)
_MAKING_ROWS = ("summarise", "count", "group_by", "pivot_longer", "pivot_wider", "spread", "nest", "unnest", "add_row")
_TAKING_BY = (
    "mutate",
    "summarise",
    "filter",
    "fill",
    "slice",
    "slice_head",
    "slice_tail",
    "slice_min",
    "slice_max",
    "slice_sample",
)
_FRAME_PARAMETERS = {  # The other verbs call it .data.
    "x": "count add_count top_n ungroup",
    "tbl": "sample_n sample_frac",
    "data": "drop_na fill gather pivot_longer pivot_wider separate spread unite unnest",
}
Arguments = tuple[Argument, ...]
Made = tuple[list[py.Expr], Kind]  # The arguments after the frame, and the kind of the result
Verb = Callable[[Invocation, Kind, Arguments], Made]


def verb(names: str, home: Package = package, **traits: object) -> Callable[[Verb], Verb]:
    """Register a rule that lowers a verb's arguments after the frame, and gives the kind of its result."""

    def register(rule: Verb) -> Verb:
        home.describe(names, python=None, rule=lambda call: _step(call, rule), **traits)
        return rule

    return register


def _step(call: Invocation, verb: Verb) -> py.Expr:
    context, name = call.context, call.node.function.replace("summarize", "summarise")
    given_frame, rest = _frame_and_rest(name, call.node.arguments)
    data = call.value(given_frame, Use.EXACT).exact
    refuse_survival_column(name, data.kind)
    data = data if data.kind.form == "frame" else data.of(frame(is_plain=False))
    data = context.named(data, "piped") if reads_piped(rest) else data
    if name == "mutate" and (place := _first_repeat(context, data.kind, rest)):
        given = Name("")
        earlier = context.call(Call(name, (Argument(given), *rest[:place]), "dplyr"), known={id(given): (given, data)})
        return context.call(
            Call(name, (Argument(given), *rest[place:]), "dplyr"), call.use, {id(given): (given, earlier)}
        )
    by = [one for one in rest if name in _TAKING_BY and one.name == ("by" if name.startswith("slice_") else ".by")]
    regrouping = [one for one in rest if name == "summarise" and one.name == ".groups"]
    placing = [one for one in rest if name == "mutate" and one.name in (".before", ".after")]
    rest = tuple(one for one in rest if one not in (*by, *regrouping, *placing))
    if by and by[0].value:
        step = _by_keys(call, name, verb, data, rest, column_choice(context, data.kind, by[0].value))
    else:
        step = by_group.in_pandas(context, name, data, rest) or _called(call, name, verb, data, rest)
    if placing:
        return _placed(call, step, data.kind, placing)
    return _regrouped(step, data.kind, regrouping[0].value, call.use) if regrouping else step


def _frame_and_rest(verb: str, arguments: Arguments) -> tuple[Node, Arguments]:
    """Take out the frame, which is the argument with its parameter's name, or else the first without a name."""
    own = next((parameter for parameter, verbs in _FRAME_PARAMETERS.items() if verb in verbs.split()), ".data")
    for name in (own, None):
        for place, argument in enumerate(arguments):
            if argument.name == name and argument.value is not None:
                return argument.value, arguments[:place] + arguments[place + 1 :]
    raise Untranslatable(f"give the verb its frame without a name, or as {own}")


def _first_repeat(context: Context, data: Kind, arguments: Arguments) -> int | None:
    """Return the place at which a column is set again, if a second `mutate` from there on means the same."""
    names = [argument.name or "" for argument in arguments]
    place = next((place for place, name in enumerate(names) if name and name in names[:place]), None)
    if place is None or reads_piped(arguments) or any(name.startswith(".") for name in names):
        return None
    if any(argument.value == Constant(None, "NULL") for argument in arguments[:place]):
        return None  # A column that one call drops and sets again keeps its place.
    if data.groups is None and "group_by" not in context.outline.uses:
        return place
    # The second call would group by the new values.
    return None if data.groups is None or set(data.groups) & set(names[:place]) else place


def _regrouped(step: py.Expr, data: Kind, how: Node | None, use: Use) -> py.Expr:
    match how:
        case Constant("drop_last"):
            return step
        case Constant("drop"):
            return _piped(py.call(py.Imported("dplyr", "ungroup"), step, kind=replace(step.kind, groups=())), use)
        case Constant("keep") if data.groups is not None:
            return marked(unmarked(step), replace(step.kind, groups=data.groups)) if data.groups else step
    raise Untranslatable('rstep takes .groups as "drop" or "drop_last", or as "keep" where the groups are known')


def _placed(call: Invocation, step: py.Expr, data: Kind, placing: list[Argument]) -> py.Expr:
    """Move the columns that the step has added."""
    if not (data.has_all_columns and step.kind.has_all_columns):
        raise Untranslatable(f"{placing[0].name} moves only new columns, and this frame's old ones are not known")
    new, made = [Argument(Name(name)) for name in step.kind.columns if name not in data.columns], Name("")
    return call.context.call(
        Call("relocate", (Argument(made), *new, *placing), "dplyr"), call.use, {id(made): (made, step)}
    )


def _by_keys(call: Invocation, name: str, verb: Verb, data: py.Expr, rest: Arguments, choice: list[py.Expr]) -> py.Expr:
    keys, old = columns_among(data.kind, choice), data.kind
    if keys and (found := by_group.by_keys(call.context, name, data, keys, rest)):
        return found
    grouped = replace(old.with_other_rows(), is_plain=False, groups=tuple(keys) if keys else None)
    with call.context.piping(data if reads_piped(rest) else None):
        arguments, kind = verb(call, grouped, rest)
    kind = replace(kind, is_plain=old.is_plain, groups=old.groups, rows=_rows_after(name, old))
    by = py.Keyword("by", in_dplyr("as_seen", *choice))
    made = py.method(data, "pipe", py.Imported("dplyr", name), *map(py.plainly, arguments), by, kind=kind)
    return replace(made, has_effect=bool(call.record.effects_in(call.node)))


def _called(call: Invocation, name: str, verb: Verb, data: py.Expr, rest: Arguments) -> py.Expr:
    if name == "pivot_longer" and not data.kind.is_tibble:  # rstep's own keeps a plain frame plain.
        keeping = py.method(data, "pipe", py.Imported("dplyr", "group_by"), add=True, kind=data.kind.with_other_rows())
        data = as_tibble(data) if data.kind.is_plain else keeping
    with call.context.piping(data if reads_piped(rest) else None):
        arguments, kind = verb(call, data.kind, rest)
    has_effect = bool(call.record.effects_in(call.node))
    kind = replace(kind, rows=_rows_after(name, data.kind)) if kind.form == "frame" else kind
    return _piped(
        py.Call(py.Imported("dplyr", name), (data, *arguments), kind=kind, is_fresh=True, has_effect=has_effect),
        call.use,
    )


def _rows_after(verb: str, data: Kind) -> Rows:
    if verb in _KEEPING_ROWS and data.rows:
        return data.rows
    if verb in ("gather", "add_count"):  # With `na.rm`, the first leaves gaps among the numbers.
        return Rows(of_frame=True)
    if verb == "group_by" and data.length:
        return replace(counted(), size=data.length)
    if verb in _MAKING_ROWS or data.has_counted_rows or (data.rows and data.rows.are_numbers):
        return counted()
    return Rows(of_frame=True, are_labelled=data.is_plain and bool(data.rows and data.rows.are_labelled))


def _piped(verb: py.Call, use: Use) -> py.Expr:
    """Return pandas' own method for the verb if an idiom has one, and otherwise the verb through `pipe`."""
    if isinstance(found := simplest(verb, use), py.Call) and found.function == verb.function:
        data, *rest = found.arguments
        return replace(found, function=py.Attribute(data, "pipe"), arguments=(verb.function, *rest))
    return found


def like(data: Kind, columns: dict[str, Kind] | None = None) -> Kind:
    """Return the kind of a frame that a verb makes of this one. It gets the grouping columns that it lacks."""
    old, groups = data.columns, data.groups
    if groups is None or not old.keys() >= set(groups):
        return replace(frame(columns, is_plain=False), has_all_columns=False)
    columns = columns and {name: old[name] for name in groups if name not in columns} | columns
    return replace(frame(columns, data.is_plain), groups=groups)


def _held_name(argument: Argument) -> Node | None:
    """Return what gives the name in `.data[[name]]`."""
    match argument:
        case Argument(Index(Name(".data"), "[[" | "$", (Argument(name),)), None):
            return name
    return None


def _computes_name(node: Node) -> bool:
    held = _held_name(Argument(node))
    return held is not None and not isinstance(held, Constant)


def _key_names(call: Invocation, arguments: Sequence[Argument]) -> list[py.Expr]:
    return [
        call.value(held) if (held := _held_name(one)) else py.string(column_names((one,))[0])
        for one in dict.fromkeys(arguments)
    ]


@verb("filter")
def _filter(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    tests = [of_rows(call.context, data, node, Use.ANY_NAMES | Use.NA_IS_FALSE) for node in unnamed(arguments)]
    return tests, data.with_other_rows()


def _columns(context: Context, data: Kind, arguments: Arguments, is_summary: bool) -> Made:
    made, names = list[py.Expr](), list[str]()
    if is_across := bool(arguments) and calls_across(arguments[0]):
        made.append(across(context, data, arguments[0]))
        is_renaming = any(isinstance(part, py.Dict) or getattr(part, "name", "") == "names" for part in made[0].parts())
        is_all = data.has_all_columns and not is_renaming
        data = replace(data, columns=dict.fromkeys(data.columns, UNKNOWN), has_all_columns=is_all)
        arguments = arguments[1:]
    for argument in arguments:
        if calls_across(argument) and is_summary and not is_across and names_old_columns(argument, names):
            made.append(py.Keyword("more", across(context, data, argument)))
            is_across, names = True, [*names, "more"]
            continue
        if not argument.name and argument.value and any(map(_computes_name, walk(argument.value))):
            raise Untranslatable("R names this column after the value in .data[[ ]]: give it a name")
        name = argument.name or analysis.label_of(argument.value or Name(""))
        if name.startswith(".") or name in ("by", "func", "self", *names):
            raise Untranslatable(f"rstep's verb cannot take a column or argument called {name} here")
        made.append(py.Keyword(name, value := of_rows(context, data, argument.value).exact))
        kind = None if value == py.NONE else replace(value.kind, form=value.kind.form or "vector")
        data, names = data.with_column(name, kind), [*names, name]
    if not is_summary:
        return made, data.with_other_rows()
    return made, like(data, None if is_across else {name: data.columns.get(name, UNKNOWN) for name in names})


@verb("mutate")
def _mutate(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    return _columns(call.context, data, arguments, is_summary=False)


@verb("summarise summarize")
def _summarise(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    made, kind = _columns(call.context, data, arguments, is_summary=True)
    return made, replace(kind, groups=kind.groups and kind.groups[:-1])


@verb("transmute")
def _transmute(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    kept = list(takewhile(lambda argument: argument.name is None and isinstance(argument.value, Name), arguments))
    if any(map(calls_across, arguments)):
        raise Untranslatable("rstep's transmute takes no across")
    names = _key_names(call, kept)
    made, _ = _columns(call.context, data, arguments[len(kept) :], is_summary=False)
    return [*names, *made], like(data)


@verb("sample_n sample_frac slice_sample", effects=Effect.RANDOM)
@verb("top_n slice_head slice_tail slice_min slice_max")
def _some_rows(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    """Lower the arguments of a verb that picks rows, whose Python function has R's parameters."""
    context, name = call.context, call.node.function
    if call.record.effects:
        context.check_draws()
    signature = signature_after_frame(name)
    given = [
        (match, of_rows(context, data, node) if match.parameter in ("order_by", "wt") else call.value(node))
        for match in matched(name, signature, arguments)
        if (node := match.argument.value)
    ]
    return list(written(context, signature, given, passes_on=False)), data.with_other_rows()


@verb("select rename")
def _select(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    choices = [(one.name, column_choice(call.context, data, one.value)) for one in arguments if one.value]
    for place, one in enumerate(arguments[1:], 1):
        if isinstance(one.value, Unary) and one.value.operator == "!":  # Unlike minus, it adds all the others.
            choices[place] = one.name, [py.as_expr(choices[place][1])]
    last_unnamed = max((place for place, (name, _) in enumerate(choices) if not name), default=-1)
    made: list[py.Expr] = []
    for place, (name, choice) in enumerate(choices):
        if name:
            choice = [base("named", name, as_one(choice)) if place < last_unnamed else py.Keyword(name, as_one(choice))]
        made += choice
    names = [one.value for one in made if isinstance(one, py.Literal) and one.value in data.columns]
    is_known = call.node.function == "select" and len(names) == len(made)
    return made, like(data, {name: data.columns[name] for name in names} if is_known else None)


@verb("pull")
def _pull(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    choices = column_choices(call.context, data, unnamed(arguments))
    names = columns_among(data, choices) or ()
    return choices, UNKNOWN if any(data.columns[name].form == "array" for name in names) else Kind("vector")


@verb("relocate")
def _relocate(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, ".before .after", choices=".before .after")
    choices = column_choices(call.context, data, unnamed(rest))
    return [*choices, *keywords(options)], like(data)


@verb("rename_with")
def _rename_with(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    matches = matched("rename_with", Signature((".fn", ".cols"), takes_names=True, required=(".fn",)), arguments)
    given = {match.parameter: match.argument.value for match in matches}
    function = given[".fn"] and with_more(given[".fn"], [match.argument for match in matches if not match.parameter])
    if function is None:
        raise Untranslatable("rstep's rename_with takes further arguments only for a function that is given by name")
    choices = column_choice(call.context, data, columns) if (columns := given.get(".cols")) else []
    return [function_of_column(call.context, function), *choices], frame(is_plain=False) if data.groups else like(data)


@verb("arrange")
def _arrange(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, ".by_group")
    keys: list[py.Expr] = []
    for node in unnamed(rest):
        match node:
            case Call("desc", (Argument(key),)):
                keys.append(in_dplyr("desc", of_rows(call.context, data, key)))
            case _:
                keys.append(of_rows(call.context, data, node))
    return [*keys, *keywords(options)], data.with_other_rows()


@verb("drop_na", tidyr)
@verb("count add_count distinct")
def _by_names(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options = [argument for argument in arguments if argument.name in ("sort", "name", ".keep_all")]
    weights = [argument for argument in arguments if argument.name == "wt" and call.node.function == "count"]
    made = _key_names(call, [argument for argument in arguments if argument not in (*options, *weights)])
    made += [
        py.Keyword("wt", of_rows(call.context, replace(data.with_other_rows(), groups=None), a.value)) for a in weights
    ]
    if call.node.function == "add_count" and any(one.name != "name" for one in options):
        raise Untranslatable("rstep's add_count has no argument but name")
    made += [py.Keyword(str(a.name).lstrip("."), call.value(a.value)) for a in options if a.value]
    if call.node.function != "drop_na":
        return made, like(data)
    kind = data.with_other_rows()
    seen = {name: column for name, column in kind.columns.items() if not made or py.string(name) in made}
    return made, replace(kind, columns={**kind.columns, **{n: replace(one, complete=True) for n, one in seen.items()}})


@verb("slice")
def _slice(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    return [of_rows(call.context, data, node) for node in unnamed(arguments)], data.with_other_rows()


@verb("group_by")
def _group_by(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    adding = [py.Keyword("add", call.value(a.value)) for a in arguments if a.name == ".add" and a.value]
    keys, kind = tuple(one for one in arguments if one.name != ".add"), tibble(data.with_other_rows())
    if any(map(_held_name, keys)):
        return [*_key_names(call, keys), *adding], replace(kind, groups=None)
    names = column_names(keys)
    columns = {**kind.columns, **{name: UNKNOWN for name in names if name not in kind.columns}}
    return [*map(py.string, names), *adding], replace(kind, columns=columns, groups=None if adding else tuple(names))


@verb("ungroup")
def _ungroup(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    return _key_names(call, arguments), replace(data, groups=None if arguments else ())
