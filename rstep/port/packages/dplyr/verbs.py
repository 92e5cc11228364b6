"""dplyr's verbs, and those of tidyr that work as they do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from rstep.base import dplyr
from rstep.language.syntax import Argument, Call, Constant, Name
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use, frame, tibble
from rstep.port.packages.dplyr import by_group
from rstep.port.packages.dplyr.arguments import (
    across,
    as_one,
    calls_across,
    column_choice,
    column_names,
    in_dplyr,
    names_old_columns,
    unnamed,
)
from rstep.port.passes.idioms.rules import base, simplest
from rstep.port.passes.idioms.tables import counted
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation, written
from rstep.port.passes.lower.rows import as_tibble, of_rows, reads_piped
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Effect, Package
from rstep.port.refusal import Untranslatable
from rstep.port.sizes import Rows

package = Package("dplyr", must_be_loaded=True)
tidyr = Package("tidyr")
tidyr.describe("gather", is_for_plots=True)

_DROPPING = Argument(Constant("drop", "character"), ".groups")
_KEEPING_ROWS = ("mutate", "transmute", "select", "rename", "relocate", "ungroup")
_MAKING_ROWS = ("summarise", "count", "group_by", "pivot_longer", "nest", "unnest")
Arguments = tuple[Argument, ...]
Made = tuple[list[py.Expr], Kind]  # The arguments after the frame, and the kind of the result
Verb = Callable[[Invocation, Kind, Arguments], Made]


def verb(names: str, home: Package = package, **traits: object) -> Callable[[Verb], Verb]:
    def register(rule: Verb) -> Verb:
        home.describe(names, python=None, rule=lambda call: _step(call, rule), **traits)
        return rule

    return register


def _step(call: Invocation, verb: Verb) -> py.Expr:
    context, name = call.context, call.node.function.replace("summarize", "summarise")
    first, rest = call.node.arguments[:1], call.node.arguments[1:]
    if not first or first[0].value is None or first[0].name not in (None, ".data", "x", "data", ".tbl"):
        raise Untranslatable("the frame must be the verb's first argument")
    data = call.value(first[0].value, Use.EXACT).exact
    data = data if data.kind.form == "frame" else data.of(frame(is_plain=False))
    data = context.named(data, "piped") if reads_piped(rest) else data
    step = by_group.in_pandas(context, name, data, [one for one in rest if one != _DROPPING])
    step = step or _called(call, name, verb, data, rest)
    if _DROPPING not in rest:
        return step
    return _piped(py.call(py.Imported("dplyr", "ungroup"), step, kind=replace(step.kind, groups=())), call.use)


def _called(call: Invocation, name: str, verb: Verb, data: py.Expr, rest: Arguments) -> py.Expr:
    with call.context.piping(data if reads_piped(rest) else None):
        arguments, kind = verb(call, data.kind, rest)
    if name == "pivot_longer" and data.kind.is_plain:
        data, kind = as_tibble(data), frame(is_plain=False)
    has_effect = bool(call.record.effects_in(call.node))
    kind = replace(kind, rows=_rows_after(name, data.kind)) if kind.form == "frame" else kind
    return _piped(
        py.Call(py.Imported("dplyr", name), (data, *arguments), kind=kind, is_fresh=True, has_effect=has_effect),
        call.use,
    )


def _rows_after(verb: str, data: Kind) -> Rows:
    if verb in _KEEPING_ROWS and data.rows:
        return data.rows
    if verb == "group_by" and data.length:
        return replace(counted(), size=data.length)
    if verb in _MAKING_ROWS or data.has_counted_rows or (data.rows and data.rows.are_numbers):
        return counted()
    return Rows(of_frame=True, are_labelled=data.is_plain and bool(data.rows and data.rows.are_labelled))


def _piped(verb: py.Call, use: Use) -> py.Expr:
    """Where no idiom has pandas' own method, the verb goes through `pipe`."""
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


def _strings(arguments: Sequence[Argument]) -> list[py.Expr]:
    return list(map(py.string, dict.fromkeys(column_names(tuple(arguments)))))


@verb("filter")
def _filter(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    return [
        of_rows(call.context, data, node, Use.ANY_NAMES | Use.NA_IS_FALSE) for node in unnamed(arguments)
    ], data.with_other_rows()


def _columns(context: Context, data: Kind, arguments: Arguments, is_summary: bool) -> Made:
    made, names = list[py.Expr](), list[str]()
    if is_across := bool(arguments) and calls_across(arguments[0]):
        made.append(across(context, data, arguments[0]))
        is_all = data.has_all_columns and "list" not in analysis.called(arguments[0].value or Name(""))
        data, arguments = (
            replace(data, columns=dict.fromkeys(data.columns, UNKNOWN), has_all_columns=is_all),
            arguments[1:],
        )
    for argument in arguments:
        if calls_across(argument) and is_summary and not is_across and names_old_columns(argument, names):
            made.append(py.Keyword("more", across(context, data, argument)))
            is_across, names = True, [*names, "more"]
            continue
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
    made, kind = _columns(call.context, data, tuple(one for one in arguments if one != _DROPPING), is_summary=True)
    return made, replace(kind, groups=kind.groups and kind.groups[:-1])


@verb("transmute")
def _transmute(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    kept = list(takewhile(lambda argument: argument.name is None and isinstance(argument.value, Name), arguments))
    if any(map(calls_across, arguments)):
        raise Untranslatable("rstep's transmute takes no across")
    return _strings(kept) + _columns(call.context, data, arguments[len(kept) :], is_summary=False)[0], like(data)


@verb("sample_n sample_frac slice_sample", effects=Effect.RANDOM)
@verb("top_n slice_head slice_tail slice_min slice_max")
def _some_rows(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    """The Python function has R's parameters."""
    context, name = call.context, call.node.function
    if call.record.effects:
        context.check_draws()
    own = Signature.of_python(getattr(dplyr, name))
    signature = replace(own, leading=own.leading[1:], required=own.required[1:])
    given = [
        (match, of_rows(context, data, node) if match.parameter in ("order_by", "wt") else call.value(node))
        for match in matched(name, signature, arguments)
        if (node := match.argument.value)
    ]
    return list(written(context, signature, given, passes_on=False)), data.with_other_rows()


@verb("select rename")
def _select(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    choices = [(one.name, column_choice(call.context, data, one.value)) for one in arguments if one.value]
    last_unnamed, made = (
        max((place for place, (name, _) in enumerate(choices) if not name), default=-1),
        list[py.Expr](),
    )
    for place, (name, choice) in enumerate(choices):
        if name:
            choice = [base("named", name, as_one(choice)) if place < last_unnamed else py.Keyword(name, as_one(choice))]
        made += choice
    names = [one.value for one in made if isinstance(one, py.Literal) and one.value in data.columns]
    is_known = call.node.function == "select" and len(names) == len(made)
    return made, like(data, {name: data.columns[name] for name in names} if is_known else None)


@verb("relocate pull")
def _chosen(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    choices = [one for node in unnamed(arguments) for one in column_choice(call.context, data, node)]
    return choices, Kind("vector") if call.node.function == "pull" else like(data)


@verb("pivot_longer", tidyr, is_for_plots=True)
def _pivot_longer(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    signature = Signature(("cols",), ("names_to", "values_to"), required=("cols",))
    given = {
        str(m.parameter): m.argument.value for m in matched("pivot_longer", signature, arguments) if m.argument.value
    }
    choice = column_choice(call.context, data, given.pop("cols"))
    return [*choice, *(py.Keyword(name, call.value(node)) for name, node in given.items())], like(data)


@verb("arrange")
def _arrange(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    keys = []
    for node in unnamed(arguments):
        match node:
            case Call("desc", (Argument(key),)):
                keys.append(in_dplyr("desc", of_rows(call.context, data, key)))
            case _:
                keys.append(of_rows(call.context, data, node))
    return keys, data.with_other_rows()


@verb("drop_na", tidyr)
@verb("count distinct")
def _by_names(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options = [argument for argument in arguments if argument.name in ("sort", "name", ".keep_all")]
    made = _strings([argument for argument in arguments if argument not in options])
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
    names, kind = column_names(tuple(one for one in arguments if one.name != ".add")), tibble(data.with_other_rows())
    columns = {**kind.columns, **{name: UNKNOWN for name in names if name not in kind.columns}}
    return [*map(py.string, names), *adding], replace(kind, columns=columns, groups=None if adding else tuple(names))


@verb("ungroup")
def _ungroup(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    return _strings(arguments), replace(data, groups=None if arguments else ())
