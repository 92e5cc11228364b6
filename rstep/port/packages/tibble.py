"""The package tibble."""

from dataclasses import replace

from rstep.language.syntax import Name, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import Kind, Use, frame, tibble
from rstep.port.passes import infer
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble, of_rows
from rstep.port.passes.records import Package
from rstep.port.refusal import Untranslatable

package = Package("tibble")
package.add("rownames_to_column", lambda kinds, _: frame(is_plain=infer.first(kinds).is_plain), "dplyr")


@package.rule("as_tibble")
def _converted(call: Invocation) -> py.Expr:
    match call.values():
        case [data] if data.kind.form == "frame":
            return as_tibble(data)
        case [data]:
            return py.call(py.Imported("dplyr", "as_tibble"), data, kind=tibble(frame()))
    raise Untranslatable("rstep's as_tibble takes only the frame")


@package.rule("tibble data_frame")
def _made(call: Invocation) -> py.Expr:
    """Each column sees those before it."""
    kind, columns = frame({}), list[py.Keyword]()
    for argument in call.node.arguments:
        name = argument.name or analysis.label_of(argument.value or Name(""))
        if name.startswith(".") or name in kind.columns:
            raise Untranslatable(f"rstep's tibble cannot take a column or argument called {name}")
        if argument.value and not names_in(argument.value) & kind.columns.keys():
            value = call.value(argument.value, Use.EXACT)
        else:
            value = of_rows(call.context, replace(kind, rows=None), argument.value)
        columns.append(py.Keyword(name, value))
        kind = frame({**kind.columns, name: Kind("array" if value.kind.form == "list" else None, value.kind.mode)})
    for column in columns:  # Here each has been recycled, so that it is a column like any other.
        if column.value.kind.form in ("scalar", "vector"):
            kind = kind.with_column(column.name, column.value.kind)
    return base("tibble", *columns, kind=tibble(kind))
