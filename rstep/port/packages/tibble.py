"""The package tibble."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Name, Node, Unary, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use, frame, tibble
from rstep.port.packages.dplyr.arguments import options_in
from rstep.port.packages.dplyr.verbs import Arguments, Made, like, verb
from rstep.port.passes import infer
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.idioms.tables import keywords
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble, of_rows
from rstep.port.passes.records import Package

package = Package("tibble")
package.add("rownames_to_column rowid_to_column remove_rownames", lambda kinds, _: like(infer.first(kinds)), "dplyr")
package.add("column_to_rownames", frame(), "dplyr")
package.add("enframe", tibble(frame()), "dplyr")
package.add("deframe", module="dplyr")


@package.rewrite("as.tibble as_data_frame")
def _older_spelling(node: Call) -> Node:
    return Call("as_tibble", node.arguments, "tibble")


@package.rewrite("is_tibble is.tibble")
def _is_tibble(node: Call) -> Node:
    return Call("inherits", (*node.arguments, Argument(analysis.text("tbl_df"))), "base")


@package.rewrite("as_tibble")
def _with_row_names(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(data, None | "x"), Argument(Constant(str(), "character") as name, "rownames")):
            named = Call(
                "rownames_to_column", (Argument(analysis.call_of("as.data.frame", data)), Argument(name)), "tibble"
            )
            return Call("as_tibble", (Argument(named),), "tibble")
    return None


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
    """Lower `tibble`, in which each column sees those before it."""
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


@package.rewrite("tribble")
def _by_rows(node: Call) -> Node | None:
    cells = [one.value for one in node.arguments if one.value]
    names = [
        cell.operand.name
        for cell in cells
        if isinstance(cell, Unary) and cell.operator == "~" and isinstance(cell.operand, Name)
    ]
    cells = cells[len(names) :]
    if not names or not cells or len(cells) % len(names) or not all(map(_is_single, cells)):
        raise Untranslatable("rstep's tribble takes the names, and then whole rows of constants")
    columns = (Argument(analysis.call_of("c", *cells[place :: len(names)]), name) for place, name in enumerate(names))
    return Call("tibble", tuple(columns), "tibble")


def _is_single(cell: Node) -> bool:
    cell = cell.operand if isinstance(cell, Unary) and cell.operator == "-" else cell
    return (isinstance(cell, Constant) and cell.kind != "NULL") or cell in (Name("T"), Name("F"))


@verb("add_row", package)
def _add_row(call: Invocation, data: Kind, arguments: Arguments) -> Made:
    options, rest = options_in(call, data, arguments, ".before .after")
    if not rest or not all(one.name for one in rest):
        raise Untranslatable("rstep's add_row takes the values by the names of their columns")
    return [call.value(Call("tibble", rest, "tibble")), *keywords(options)], like(data)
