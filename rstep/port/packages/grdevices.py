"""The package grDevices."""

from rstep.language.syntax import Constant
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.packages.graphics.arguments import Arguments, helper, worked_out
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package

package = Package("grDevices")
_IN_PIXELS, _IN_INCHES = "png jpeg tiff", "pdf svg postscript cairo_pdf"
_WINDOWS = "dev.new x11 X11 windows quartz"
package.plots(f"{_IN_PIXELS} {_IN_INCHES} {_WINDOWS} bmp dev.off graphics.off palette", sets_device=True)
package.add("rgb gray grey=gray rainbow adjustcolor", Kind("vector", "text", True, True), "graphics", is_for_plots=True)
package.describe("heat.colors terrain.colors topo.colors hcl.colors", is_for_plots=True)
package.add("colorRampPalette", Kind("function"), "graphics", is_for_plots=True)

package.add("palette.colors", Kind("vector", "text", True), "graphics", is_for_plots=True)

_FORMATS = {"postscript": "ps", "cairo_pdf": "pdf"}
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_USUAL_PIXELS, _USUAL_DPI, _USUAL_INCHES = 480, 72, 7


@package.rule("palette.colors")
def _fixed_palette(call: Invocation) -> py.Expr:
    if name := call.argument("palette"):
        worked_out("palette_colors", palette=call.value(name).kind.constant)  # It refuses one that rstep lacks.
    return call.emit()


def _divided(size: py.Expr, unit: py.Expr) -> py.Expr:
    return size if unit == py.Literal(1) else py.operation(size, "/", unit)


@package.statement(f"{_IN_PIXELS} {_IN_INCHES}")
def _file(call: Invocation) -> list[py.Stmt]:
    name, context = call.node.function, call.context
    has_pixels, kind = name in _IN_PIXELS.split(), _FORMATS.get(name, name)
    given = Arguments(call, "filename width height units pointsize ..." if has_pixels else "filename width height ...")
    usual = f"Rplots.{kind}" if name in ("pdf", "postscript") else f"Rplot%03d.{kind}"
    file = given.lowered(given.nodes.pop("filename", Constant(usual, "character")))
    if file != py.NONE:
        context.use_file(file.kind.constant, is_written=True)
    sizes = [given.values(side).get(side) for side in ("width", "height")]
    options: dict[str, py.Expr] = {}
    if has_pixels:
        options["dpi"] = dpi = given.values("res").get("res", py.Literal(_USUAL_DPI))
        if (units := given.constant("units", "px")) not in ("px", *_PER_INCH):
            raise Untranslatable("its units are not px, in, cm or mm")
        unit = dpi if units == "px" else py.Literal(_PER_INCH[units])
        sizes = [_divided(size or py.Literal(_USUAL_PIXELS), unit) for size in sizes]
    given.drop("type title horizontal")
    lines = given.finish(
        [py.Evaluate(helper("open_file", file, kind, *(s or _USUAL_INCHES for s in sizes), **options))]
    )
    context.open_files += 1
    return lines


@package.statement("dev.off graphics.off")
def _closed(call: Invocation) -> list[py.Stmt]:
    if call.node.arguments:
        raise Untranslatable("rstep closes only the current device")
    call.context.open_files = max(call.context.open_files - 1, 0)
    return [py.Evaluate(helper(call.node.function.replace(".", "_")))]


@package.statement(_WINDOWS)
def _window(call: Invocation) -> list[py.Stmt]:
    """Lower the opening of a window as a page of one panel."""
    call.refuse_effects([argument.value for argument in call.node.arguments])
    return [py.Evaluate(helper("par", mfrow=[1, 1]))]
