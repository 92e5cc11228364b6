"""The package readxl."""

from dataclasses import replace

from rstep.language.syntax import Call, Node
from rstep.port.packages.readr import add_readers
from rstep.port.passes import infer
from rstep.port.passes.records import Package

package = Package("readxl")
add_readers(package, "read_excel read_xlsx=read_excel read_xls=read_excel")
package.add("excel_sheets", infer.TEXT)


@package.rewrite("excel_sheets")
def _with_file(node: Call) -> Node | None:
    is_named = [argument.name for argument in node.arguments] == ["path"]
    return replace(node, arguments=(replace(node.arguments[0], name=None),)) if is_named else None
