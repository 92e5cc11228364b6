"""The package readr."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Node
from rstep.port.kinds import frame
from rstep.port.passes.lower import models
from rstep.port.passes.lower.rows import as_tibble, marking_tibble
from rstep.port.passes.records import Package

package = Package("readr")
package.add(
    "read_csv=read_csv_readr",
    frame(),
    rule=lambda call: as_tibble(models.read(call)),
    as_value=marking_tibble("read_csv_readr"),
)


@package.rewrite("read_csv")
def _plain_read_csv(node: Call) -> Node | None:
    """An empty `cols()` only silences readr, and `locale` may give no more than the encoding."""
    arguments = []
    for argument in node.arguments:
        match argument:
            case Argument(Call("locale", (Argument(_, "encoding") as encoding,)), "locale"):
                arguments.append(encoding)
            case Argument(Call("cols", ()), "col_types"):
                pass
            case _:
                arguments.append(argument)
    return None if tuple(arguments) == node.arguments else replace(node, arguments=tuple(arguments))
