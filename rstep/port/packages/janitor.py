"""The package janitor."""

from dataclasses import replace

from rstep.base.dplyr.cleaning import cleaned
from rstep.errors import DataError
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use, frame
from rstep.port.passes.idioms.tables import closed, opened
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package

package = Package("janitor")
package.add("make_clean_names", Kind("vector", "text", True, True), "dplyr")
_MOST_LISTED = 6


@package.rule("clean_names")
def _clean_names(call: Invocation) -> py.Expr:
    given = [one for one in call.node.arguments if getattr(one.value, "value", None) != "snake"]
    if len(given) != 1 or given[0].value is None or given[0].name not in (None, "dat"):
        raise Untranslatable("rstep's clean_names takes only the frame, and gives snake case")
    data = call.value(given[0].value, Use.EXACT).exact
    old, function = data.kind, py.Imported("dplyr", "clean_names")
    if old.form != "frame":
        return py.call(function, data, kind=frame(is_plain=False))
    if not old.has_all_columns:  # Any other column could take a known one's new name.
        kind = replace(old, columns={}, groups=None if old.groups else old.groups)
        return py.method(data, "pipe", function, kind=kind)
    try:
        names = dict(zip(old.columns, cleaned(list(old.columns)), strict=True))
    except DataError as error:
        raise Untranslatable(str(error)) from None
    groups = old.groups and tuple(names[name] for name in old.groups)
    kind = replace(old, columns={names[name]: column for name, column in old.columns.items()}, groups=groups)
    changed = {name: new for name, new in names.items() if new != name}
    is_lower = all(new == name.lower() for name, new in names.items())
    if (bare := opened(data)) and (is_lower or len(changed) <= _MOST_LISTED):
        how = py.Attribute(py.builtin("str"), "lower") if is_lower else changed
        return closed(data, py.method(bare, "rename", columns=how), kind)
    return py.method(data, "pipe", function, kind=kind)
