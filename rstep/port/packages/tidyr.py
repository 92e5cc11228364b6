"""The package tidyr."""

from dataclasses import replace

from rstep.language.syntax import Argument
from rstep.port.kinds import Kind, frame
from rstep.port.packages.dplyr.arguments import as_one, column_choice, options_in, unnamed
from rstep.port.packages.dplyr.verbs import Arguments, Made, tidyr, verb
from rstep.port.passes.idioms.selections import columns_among
from rstep.port.passes.idioms.tables import keywords
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.refusal import Untranslatable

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
        inner[key] = [one for node in loose for one in column_choice(call.context, data, node)]
    if not isinstance(key, str) or inner.keys() & {"by", "key"}:
        raise Untranslatable("rstep's nest needs the new column's name written out, and other than by or key")
    made = keywords(options | {name: as_one(choice) for name, choice in inner.items()})
    outer = None if inner else columns_among(data, [options["by"]]) if "by" in options else data.groups
    if outer is None:
        return made, replace(_reshaped(data), columns=dict.fromkeys(inner or [key], _LIST))
    kept = [name for name in data.columns if name in outer] if "by" not in options else outer
    kind = _reshaped(data, {name: data.with_other_rows().columns[name] for name in kept} | {key: _LIST})
    return made, replace(kind, has_all_columns=data.has_all_columns or len(outer) < 2)


@verb("unnest", tidyr)
def _unnest(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, "keep_empty names_sep")
    nodes = unnamed(tuple(Argument(one.value) if one.name == "cols" else one for one in rest))
    choices = [one for node in nodes for one in column_choice(call.context, data, node)]
    opened = columns_among(data, choices)
    if not opened:
        return [*choices, *keywords(options)], _reshaped(data)
    kept = {name: column for name, column in data.with_other_rows().columns.items() if name not in opened}
    return [*choices, *keywords(options)], replace(_reshaped(data, kept), has_all_columns=False)
