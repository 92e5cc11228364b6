"""The package utils."""

from rstep.language.syntax import Call
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import frame
from rstep.port.passes.lower import models
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package
from rstep.port.refusal import Untranslatable

package = Package("utils")
package.add("read.table", frame(), rule=models.read)
package.add("read.csv read.csv2 read.delim", frame(), keywords_of="read_table", rule=models.read)
package.add("write.csv write.table", is_visible=False, effects=Effect.WRITES)
package.describe(
    "install.packages update.packages help View sessionInfo citation vignette flush.console", is_set_up=True
)
package.describe("fix", effects=Effect.SETS_ANY)


def _names_only_a_file(context: Context, node: Call) -> bool:
    """data(state) brings state.x77 and others, which are loaded when they are first used."""
    match list(analysis.assigned(node)):
        case [name] if not context.outline.is_used_after(name, context.place):
            return context.data_set(name, None, False) is None
    return False


@package.statement("data", is_set_up=_names_only_a_file, python=None)
def _data(call: Invocation) -> list[py.Stmt]:
    context, node = call.context, call.node
    options = {argument.name: argument.value for argument in node.arguments if argument.name}
    source = getattr(options.pop("package", None), "value", None)
    names = [analysis.root_of(a.value) for a in node.arguments if a.name is None and a.value is not None]
    lines: list[py.Stmt] = []
    for name in names:
        loaded = context.data_set(name, source, is_surely_data=True) if name and not options else None
        if name is None or loaded is None:
            raise Untranslatable(f"{name} is no data set that rstep can read")
        context.scope.bind(name, loaded.kind, node, is_fresh=True)
        lines.append(py.Assign(context.name_of(name), loaded))
    return lines
