"""Lists of names for `select`, `rename` and `relocate`. The verb itself is tried on a frame of one row."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep import base
from rstep.base import dplyr
from rstep.errors import RStepError
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes.facts.rules import name_of
from rstep.port.passes.idioms.rules import as_it_is, idiom
from rstep.port.passes.idioms.tables import closed, one_or_all, only, opened

_BY_NAME = ("without", "named")
_BY_LAYOUT = ("span", "starts_with", "ends_with", "contains", "any_of", "everything", "last_col", "in_both")
_MOST_UNWRITTEN = 12  # Names that the port lists though the script does not
_OTHERS = "\0"  # It stands for all the columns that are not known.


class _NotKnown(Exception):
    pass


def _choice(value: py.Expr, has_layout: bool) -> Any:
    """Return what a choice of columns will be as the port runs."""
    match py.plainly(value):
        case py.Literal(str(name)):
            return name
        case py.List(items):
            return [_choice(item, has_layout) for item in items]
        case py.Call(py.Imported("dplyr" | "R" as module, name), arguments) if name in _BY_NAME + _BY_LAYOUT:
            if has_layout or name in _BY_NAME:
                function = getattr(dplyr if module == "dplyr" else base, name)
                return function(*(_choice(argument, has_layout) for argument in arguments))
        case py.Call(py.Imported("builtins", "range"), ends) if has_layout:
            return range(*(_choice(end, has_layout) for end in ends))
    if has_layout and (place := py.whole_number(value)):
        return place
    raise _NotKnown


def _tried(call: py.Call, names: list[str], has_layout: bool) -> dict[str, str] | None:
    """Return the old name of each column that the verb would give."""
    try:
        choices = [_choice(value, has_layout) for value in call.positional[1:]]
        renamed = {name: _choice(value, has_layout) for name, value in call.keywords.items()}
        found = getattr(dplyr, name_of(call))(pd.DataFrame([range(len(names))], columns=names), *choices, **renamed)
    except (_NotKnown, RStepError):
        return None
    return {new: names[place] for new, place in zip(found.columns, found.to_numpy()[0], strict=True)}


def columns_among(data: Kind, choices: list[py.Expr]) -> list[str] | None:
    """Return the columns that these choices surely pick, if all are known ones."""
    names = list(data.columns) if data.has_all_columns else [*data.columns, _OTHERS]
    found = _tried(py.call(py.Imported("dplyr", "select"), py.NONE, *choices), names, data.has_all_columns)
    return None if found is None or _OTHERS in found else list(found)


def _with_columns(data: py.Expr, old_names: dict[str, str], among: list[str], written: set[str]) -> py.Expr | None:
    """Return the opened frame with only these of the columns `among`, under their new names."""
    made, kept = opened(data), list(old_names.values())
    assert made is not None
    staying = set(kept)
    dropped = [name for name in among if name not in staying]

    def cost(listed: list[str]) -> tuple[float, int]:
        return math.inf if _OTHERS in listed else len(set(listed) - written), len(listed)

    by_dropping = [name for name in among if name in staying] == kept and cost(dropped) < cost(kept)
    if cost(dropped if by_dropping else kept)[0] > _MOST_UNWRITTEN:
        return None
    if not by_dropping:
        made = only(made, kept, data.kind)
    elif dropped:
        made = py.method(made, "drop", columns=one_or_all(dropped))
    if renamed := {old: new for new, old in old_names.items() if new != old}:
        made = py.method(made, "rename", columns=renamed)
    return closed(data, made, _kind_with(data.kind, old_names, data.kind.has_all_columns or not by_dropping))


def _kind_with(data: Kind, old_names: dict[str, str], has_all: bool) -> Kind:
    columns = {new: data.columns.get(old, UNKNOWN) for new, old in old_names.items() if old != _OTHERS}
    return replace(data, columns=columns, has_all_columns=has_all)


@idiom("dplyr.select", "dplyr.rename", "dplyr.relocate")
def chosen_columns(call: py.Call, use: Use) -> py.Expr | None:
    data, kind = call.arguments[0], call.arguments[0].kind
    if not opened(data) or len(call.arguments) < 2:
        return None
    parts = (part for value in call.arguments[1:] for part in py.plainly(value).walk())
    written = [part.value for part in parts if isinstance(part, py.Literal) and isinstance(part.value, str)]
    names = list(kind.columns) if kind.has_all_columns else list(dict.fromkeys([*kind.columns, *written, _OTHERS]))
    if not (old_names := _tried(call, names, kind.has_all_columns)):
        return None
    if found := _with_columns(data, old_names, names, set(written)):
        return found
    return as_it_is(call).of(_kind_with(kind, old_names, kind.has_all_columns).with_other_rows())
