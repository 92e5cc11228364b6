"""The package utils."""

import os

from rstep.files.r_files import classes_in, load
from rstep.language.syntax import Argument, Call, Name, Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, frame
from rstep.port.passes.lower import models
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble
from rstep.port.passes.records import Effect, Package

package = Package("utils")
package.add("read.table", frame(), rule=models.read)
package.add("read.csv read.csv2 read.delim", frame(), keywords_of="read_table", rule=models.read)
package.add("write.csv write.table", is_visible=False, effects=Effect.WRITES)
package.describe(
    "install.packages update.packages help View sessionInfo citation vignette flush.console", is_set_up=True
)
package.describe("fix", effects=Effect.SETS_ANY)


def _names_only_a_file(context: Context, node: Call) -> bool:
    """Return whether a call of `data` names a file rather than a data set.

    data(state) brings state.x77 and others, which are loaded when they are first used.
    """
    match list(analysis.assigned(node)):
        case [name] if not context.outline.is_used_after(name, context.place):
            return context.data_set(name, None, False) is None
    return False


def _from_own_folder(context: Context, name: str) -> py.Expr | None:
    """Return the read of a file of this name in the folder data, where R looks after the loaded packages."""
    for ending in ("R", "r", "RData", "rdata", "rda", "tab", "txt", "TXT", "csv", "CSV"):
        if (full := context.folders.full(file := f"data/{name}.{ending}")) is None or not os.path.isfile(full):
            continue
        if ending in ("R", "r"):
            raise Untranslatable(f"R would run {file}: source it instead")
        if ending in ("RData", "rdata", "rda"):
            return _from_workspace(context, name, file)
        options: dict[str, Node] = {
            "header": Name("T"),
            "stringsAsFactors": Name("T"),
            "sep": analysis.text(";" if ending.lower() == "csv" else ""),
        }
        arguments = (Argument(analysis.text(file)), *(Argument(value, option) for option, value in options.items()))
        return context.expression(Call("read.table", arguments, "utils"))
    return None


def _from_workspace(context: Context, name: str, file: str) -> py.Expr:
    classes, held = context.peek(classes_in, file), context.peek(load, file)
    if classes is None or list(classes) != [name] or name not in (held or ()):
        raise Untranslatable(f"rstep takes {file} only if it holds the data {name} and nothing else")
    context.use_file(file)
    read = py.subscript(py.call(py.Imported("rstep", "load"), file), name)
    if "data.frame" not in classes[name]:  # Such as a time series, which R prints with its dates
        return read.of(Kind(has_attributes=bool(set(classes[name]) - {"factor", "ordered", "Date"})))
    checked = context.checked(read.of(frame()), file, held[name])
    return as_tibble(checked) if "tbl_df" in classes[name] else checked


@package.statement("data", is_set_up=_names_only_a_file, python=None)
def _data(call: Invocation) -> list[py.Stmt]:
    context, node = call.context, call.node
    options = {argument.name: argument.value for argument in node.arguments if argument.name}
    source = getattr(options.pop("package", None), "value", None)
    names = [analysis.root_of(a.value) for a in node.arguments if a.name is None and a.value is not None]
    lines: list[py.Stmt] = []
    for name in names:
        loaded = context.data_set(name, source, is_surely_data=True) if name and not options else None
        may_be_own = name and not options and source is None and (loaded is None or context.data_sets.awaits_r(name))
        if name and may_be_own and (own := _from_own_folder(context, name)):
            loaded = own
            context.data_sets.forget(name)
        if name is None or loaded is None:
            raise Untranslatable(f"{name} is no data set that rstep can read")
        context.scope.bind(name, loaded.kind, node, is_fresh=True)
        lines.append(py.Assign(context.name_of(name), loaded))
    return lines
