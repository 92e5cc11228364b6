"""The package purrr."""

from collections.abc import Callable

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Call, Constant, Name, Node, Unary
from rstep.port.analysis import as_function, call_of
from rstep.port.passes.records import Package

package = Package("purrr")


def _purrr(then: Callable[[Node], Node]) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (values, Argument(Name() | Function() | Unary("~") as function, None), *more):
                return then(Call("lapply", (values, Argument(as_function(function)), *more)))
        return None

    return rewrite


package.describe("map", rewrite=_purrr(lambda results: results))
package.describe(
    "map_dbl", rewrite=_purrr(lambda results: call_of("vapply", results, Name("as.numeric"), Constant(0.0)))
)
package.describe("map_df map_dfr", rewrite=_purrr(lambda results: Call("bind_rows", (Argument(results),), "dplyr")))
