"""`saveRDS` and `readRDS`."""

from pathlib import Path

from rstep.errors import DataError
from rstep.files.r_files import read_rds
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.base.functions import package
from rstep.port.passes.lower import models
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

package.add("saveRDS=save_rds", is_visible=False, effects=Effect.WRITES)
package.add("readRDS=read_rds")
_HOW_IT_IS_STORED = ("compress", "version", "ascii")


@package.rule("saveRDS")
def _save(call: Invocation) -> py.Expr:
    call = call.with_arguments([one for one in call.node.arguments if one.name not in _HOW_IT_IS_STORED])
    context, saved, file = call.context, call.argument("object"), call.argument("file")
    assert saved and file
    value = call.value(saved)
    if any(isinstance(part, py.Expr) and part.kind.form == "function" for part in _leaves(value)):
        raise Untranslatable("rstep saves data and results, and no function")
    if value.kind.has_attributes:
        raise Untranslatable("R saves attributes with it, which rstep does not keep")
    lowered = call.emit()
    path = call.value(file).kind.constant
    known = context.folders.full(path) if isinstance(path, str) and not context.scope.outer else None
    context.folders.saved[known] = not value.kind.is_atomic and value.kind.form != "frame"
    return lowered


def _leaves(value: py.Expr) -> list[py.Expr]:
    return [part for item in value.values for part in _leaves(item)] if isinstance(value, py.Dict) else [value]


@package.rule("readRDS")
def _read(call: Invocation) -> py.Expr:
    """Lower `readRDS`. If the script may have saved the file, what it holds today tells nothing."""
    context, file = call.context, call.argument("file")
    path = call.value(file).kind.constant if file else None
    known = context.folders.full(path) if isinstance(path, str) else None
    saved = context.folders.saved
    is_saved_later = any(context.outline.is_used_after(name, context.place) for name in ("saveRDS", "write_rds"))
    is_later = context.scope.is_deferred and is_saved_later
    if file and (is_later or known in saved or None in saved or (saved and known is None)):
        context.use_file(path)
        return py.call(py.Imported("rstep", "read_saved"), call.value(file))
    if known and isinstance(path, str) and context.peek(_is_data, path) is False:
        raise Untranslatable(f"{path} holds a function or a model of R's, and rstep reads only data")
    return models.read(call)


def _is_data(file: Path) -> bool:
    try:
        read_rds(file)
    except DataError as error:
        return "rstep reads only data" not in str(error)
    return True
