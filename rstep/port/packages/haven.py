"""The package haven. Its `as_factor` is that of forcats."""

from rstep.language.syntax import Call, Node
from rstep.port.packages.readr import add_readers
from rstep.port.passes.records import Package

package = Package("haven")
add_readers(package, "read_dta read_stata=read_dta read_sav read_spss=read_sav")


@package.rewrite("zap_labels zap_label zap_formats")
def _without_labels(node: Call) -> Node | None:
    """Return the data as they are, since rstep's columns have no labels."""
    return node.arguments[0].value if len(node.arguments) == 1 else None
