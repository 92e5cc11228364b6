"""The package tidyr."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, frame
from rstep.port.packages.dplyr.arguments import (
    as_one,
    column_choice,
    column_choices,
    function_of_column,
    options_in,
    signature_after_frame,
    unnamed,
)
from rstep.port.packages.dplyr.verbs import Arguments, Made, like, tidyr, verb
from rstep.port.passes.idioms.selections import columns_among
from rstep.port.passes.idioms.tables import keywords
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import matched

tidyr.add("replace_na", module="dplyr")
_TEXT = Kind(mode="text")
_LIST = Kind("array")  # Like a matrix, it is a column that is no vector.


def _reshaped(data: Kind, columns: dict[str, Kind] | None = None) -> Kind:
    """Return the kind of a new tibble, which keeps those of the groups that it has."""
    if data.groups is None or (data.groups and columns is None):
        return frame(is_plain=False)
    return replace(
        frame(columns, is_plain=False), groups=tuple(name for name in data.groups if name in (columns or ()))
    )


@verb("nest", tidyr)
def _nest(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, ".by .key", choices=".by")
    key = options["key"].kind.constant if "key" in options else "data"
    inner = {str(one.name): column_choice(call.context, data, one.value) for one in rest if one.name and one.value}
    if loose := unnamed(tuple(one for one in rest if not one.name)):
        inner[key] = column_choices(call.context, data, loose)
    if not isinstance(key, str) or inner.keys() & {"by", "key"}:
        raise Untranslatable("rstep's nest needs the new column's name written out, and other than by or key")
    made = list[py.Expr](keywords(options | {name: as_one(choice) for name, choice in inner.items()}))
    outer: Sequence[str] | None = None
    if not inner:
        outer = columns_among(data, [options["by"]]) if "by" in options else data.groups
    if outer is None:
        return made, replace(_reshaped(data), columns=dict.fromkeys(inner or [key], _LIST))
    kept = [name for name in data.columns if name in outer] if "by" not in options else outer
    kind = _reshaped(data, {name: data.with_other_rows().columns[name] for name in kept} | {key: _LIST})
    return made, replace(kind, has_all_columns=data.has_all_columns or len(outer) < 2)


@verb("unnest", tidyr)
def _unnest(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, "keep_empty names_sep")
    nodes = unnamed(tuple(Argument(one.value) if one.name == "cols" else one for one in rest))
    choices = column_choices(call.context, data, nodes)
    opened = columns_among(data, choices)
    if not opened:
        return [*choices, *keywords(options)], _reshaped(data)
    kept = {name: column for name, column in data.with_other_rows().columns.items() if name not in opened}
    return [*choices, *keywords(options)], replace(_reshaped(data, kept), has_all_columns=False)


def _matched(call: Invocation, arguments: Arguments) -> tuple[dict[str, Node], list[Node]]:
    """Return the arguments by the parameters of rstep's function, which are R's, and those among its dots."""
    signature = signature_after_frame(call.node.function)
    given = [(m.parameter, m.argument.value) for m in matched(call.node.function, signature, arguments)]
    return {name: node for name, node in given if name and node}, [node for name, node in given if node and not name]


def _options(call: Invocation, data: Kind, given: dict[str, Node], choices: str = "") -> dict[str, py.Expr]:
    options = {}
    for name, node in given.items():
        if name in choices.split():
            options[name] = as_one(column_choice(call.context, data, node))
        elif name not in ("values_fn", "names_transform", "values_transform"):
            options[name] = py.plainly(call.value(node))
        elif isinstance(node, Call) and node.function == "list" and all(one.name for one in node.arguments):
            functions = {str(a.name): function_of_column(call.context, a.value) for a in node.arguments if a.value}
            options[name] = py.as_expr(functions)
        else:
            options[name] = function_of_column(call.context, node)
    return options


def _new_name(node: Node) -> str:
    if not isinstance(node, Name | Constant) or (name := analysis.root_of(node)) is None:
        raise Untranslatable("the name of a new column must be written out")
    return name


def _stacked(data: Kind, stacked: list[str] | None, new: dict[object, Kind]) -> dict[str, Kind] | None:
    """Return the columns that stay and then the new ones, if all their names are known."""
    if stacked is None or not all(isinstance(name, str) and name != ".value" for name in new):
        return None
    kept = {name: column for name, column in data.with_other_rows().columns.items() if name not in stacked}
    return kept | {str(name): column for name, column in new.items()}


def _having(data: Kind, columns: dict[str, Kind] | None) -> Kind:
    """Return the kind of a frame like this one, with those of its groups that it still has."""
    if columns is None:
        return like(data) if data.groups == () else frame(is_plain=False)
    groups = data.groups and tuple(name for name in data.groups if name in columns)
    return replace(data.with_other_rows(), columns=columns, groups=groups)


@verb("pivot_longer", tidyr)
def _pivot_longer(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    given, dots = _matched(call, tuple(Argument(one.value) if one.name == "cols" else one for one in arguments))
    if len(dots) != 1:
        raise Untranslatable("pivot_longer takes one choice of columns")
    choices, options = column_choices(call.context, data, dots), _options(call, data, given)
    key = options["names_to"].kind.constant if "names_to" in options else "name"
    value = options["values_to"].kind.constant if "values_to" in options else "value"
    new = {key: UNKNOWN if "names_transform" in options else _TEXT, value: UNKNOWN}
    return [*choices, *keywords(options)], _having(data, _stacked(data, columns_among(data, choices), new))


@verb("gather", tidyr)
def _gather(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    given, dots = _matched(call, arguments)
    key, value = (_new_name(given.pop(name, Name(name))) for name in ("key", "value"))
    choices, options = column_choices(call.context, data, dots), _options(call, data, given)
    new: dict[object, Kind] = {key: UNKNOWN if "factor_key" in options else _TEXT, value: UNKNOWN}
    columns = _stacked(data, (columns_among(data, choices) or None) if choices else None, new)
    return [py.string(key), py.string(value), *choices, *keywords(options)], _having(data, columns)


@verb("pivot_wider", tidyr)
def _pivot_wider(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options = _options(call, data, _matched(call, arguments)[0], "id_cols names_from values_from")
    return [*keywords(options)], _reshaped(data)


@verb("spread", tidyr)
def _spread(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options = _options(call, data, _matched(call, arguments)[0], "key value")
    return [options.pop("key"), options.pop("value"), *keywords(options)], _having(data, None)


def _inserted(data: Kind, old: list[str] | None, new: dict[str, Kind], remove: py.Expr | None, side: int) -> Kind:
    """Return the kind of the frame with new columns before (0) or after (1) the first of the old ones."""
    if not old or not new or not isinstance(is_removed := remove.kind.constant if remove else True, bool):
        return _having(data, None)
    names = list(data.columns)
    place = min(map(names.index, old)) + side
    before, after = (
        {name: data.columns[name] for name in part if name not in new and not (is_removed and name in old)}
        for part in (names[:place], names[place:])
    )
    return _having(data, before | new | after)


@verb("separate", tidyr)
def _separate(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    given = _matched(call, arguments)[0]
    options = _options(call, data, given, "col")
    column, into = options.pop("col"), options.pop("into")
    new = {str(name): UNKNOWN if "convert" in options else _TEXT for name in analysis.constants_in(given["into"]) or ()}
    kind = _inserted(data, columns_among(data, [column]), new, options.get("remove"), 1)
    return [column, into, *keywords(options)], kind


@verb("unite", tidyr)
def _unite(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    given, dots = _matched(call, arguments)
    name, choices, options = (
        _new_name(given.pop("col")),
        column_choices(call.context, data, dots),
        _options(call, data, given),
    )
    kind = _inserted(
        data, columns_among(data, choices), {name: replace(_TEXT, complete=True)}, options.get("remove"), 0
    )
    return [py.string(name), *choices, *keywords(options)], kind


@verb("fill", tidyr)
def _fill(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, ".direction")
    return [*column_choices(call.context, data, unnamed(rest)), *keywords(options)], data.with_other_rows()
