"""`par` and `layout`, which divide the page."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.graphics.arguments import Arguments, helper, package
from rstep.port.passes.lower.invocation import Invocation

package.plots("par layout", sets_device=True)


@package.statement("par", gives_handle=True)
def _par(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "...")
    earlier = [given.lowered(given.unnamed.pop())] if given.unnamed else []
    if earlier and earlier[0].kind.form is not None:
        raise Untranslatable("rstep does not keep these settings")
    if (options := given.values("mfrow mfcol new")).keys() - {"new"}:
        call.context.divided_in = call.context.chunk
    return given.finish([py.Evaluate(helper("par", *earlier, **options), is_result=True)])


@package.statement("layout")
def _layout(call: Invocation) -> list[py.Stmt]:
    given = Arguments(call, "mat widths heights respect")
    given.drop("widths heights respect")
    call.context.divided_in = call.context.chunk
    return given.finish([py.Evaluate(helper("layout", given.value("mat")))])
