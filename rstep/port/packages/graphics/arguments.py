"""The arguments of a plot: its data, its looks, and the titles and limits of its frame."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rstep.errors import RStepError
from rstep.language.syntax import Call, Constant, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Use
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.matching import DOTS, matched
from rstep.port.passes.records import Effect, Package

package = Package("graphics")
LOOKS = ("col", "pch", "lty", "lwd", "cex", "bg")
# These change how a figure looks, and not what it shows. So does any name that starts with such as "cex.".
_COSMETIC = """col pch lty lwd cex bg adj ann asp bty family fg font las lend ljoin mai mar mex mgp oma omi pty ps srt
    tck tcl xaxs yaxs xaxp yaxp xpd ask frame frame.plot border density angle width space boxwex varwidth offset line
    outer tick padj hadj gap inset xjust yjust x.intersp y.intersp seg.len text.col text.font text.width merge length
    inside args.legend pointsize quality compression paper useDingbats onefile antialias no.readonly warn.unused"""
_SHORTENED = {"lw": "lwd", "lt": "lty", "pc": "pch"}  # R completes these further on, after the dots.
_COSMETIC_STARTS = ("cex.", "col.", "font.", "lwd.", "box.", "pt.", "title.", "tl.", "cl.", "number.", "axis.")


def plt(name: str, /, *arguments: py.Value, **keywords: py.Value) -> py.Stmt:
    """Return a statement that calls one of pyplot's functions."""
    return py.Evaluate(py.call(py.Imported("plt", name), *arguments, kind=UNKNOWN, **keywords))


def helper(name: str, /, *arguments: py.Value, **keywords: py.Value) -> py.Call:
    """Return a call of rstep.base.graphics."""
    return py.call(py.Imported("graphics", name), *arguments, kind=UNKNOWN, **keywords)


def worked_out(name: str, *arguments: Any, **keywords: Any) -> Any:
    """Return what the helper gives for constants, so that the port can have that in its place."""
    from rstep.base import graphics  # It loads matplotlib.

    try:
        return getattr(graphics, name)(*arguments, **keywords)
    except RStepError as error:
        raise Untranslatable(str(error)) from None


def code_of(node: Node) -> str:
    """Return the label that R makes of an argument's code."""
    return worked_out("label", analysis.label_of(node))


def is_numbers(value: py.Expr) -> bool:
    return value.kind.form in ("scalar", "vector") and value.kind.is_numeric


def is_single(value: py.Expr) -> bool:
    return value.kind.is_scalar or isinstance(value, py.Literal)


class Arguments:
    """The arguments of one plot. A rule takes each that it honours, and `finish` sees to the rest."""

    def __init__(self, call: Invocation, parameters: str) -> None:
        self.call, self.context, self.function = call, call.context, call.node.function
        self.nodes: dict[str, Node] = {}
        self.unnamed: list[Node] = []
        self._dropped: list[str] = []
        for match in matched(self.function, Signature.of_r(parameters.split()), call.node.arguments):
            node, name = match.argument.value, match.parameter or match.argument.name
            assert node is not None
            if match.argument == DOTS:
                self.context.lose_layer(f"what the dots give {self.function}", "the port cannot tell what they hold")
            elif name is None:
                self.unnamed.append(node)
            elif node != Constant(None, "NULL") or name in ("x", "main", "xlab", "ylab", "filename"):
                self.nodes[_SHORTENED.get(name, name)] = node

    def __contains__(self, name: str) -> bool:
        return name in self.nodes

    def node(self, name: str) -> Node:
        """Take an argument, which must be given, and return its R code."""
        if name not in self.nodes:
            raise Untranslatable(f"{self.function} needs {name}")
        return self.nodes.pop(name)

    def lowered(self, node: Node) -> py.Expr:
        return self.call.value(node, Use.EXACT)

    def value(self, name: str) -> py.Expr:
        return self.lowered(self.node(name))

    def values(self, names: str) -> dict[str, py.Expr]:
        """Take any of these arguments that are given, and return them as Python's keywords."""
        return {name.replace(".", "_"): py.plainly(self.value(name)) for name in names.split() if name in self}

    def constant(self, name: str, default: Any = None) -> Any:
        if name not in self:
            return default
        if (found := self.value(name).kind.constant) is None:
            raise Untranslatable(f"its {name} is not known until it runs")
        return found

    def _optional(self, name: str, lower: Callable[[Node], py.Expr]) -> py.Expr | None:
        """Return an argument without which the figure is still worth drawing."""
        if name not in self:
            return None
        if effects_of(self.context, node := self.node(name)) & ~Effect.UNKNOWN:
            raise Untranslatable(f"its {name} has effects")
        try:
            return lower(node)
        except Untranslatable as error:
            if effects_of(self.context, node):
                self.context.lose_draws()
            self.context.lose_layer(f"the {name} of {self.function}", error)
            return None

    def try_lowering(self, name: str) -> None:
        """Lower an argument while a frame's columns are in reach. Any refusal comes again when it is taken."""
        with suppress(Untranslatable):
            self.lowered(self.nodes[name])

    def looks(self, names: tuple[str, ...] = LOOKS) -> dict[str, py.Expr]:
        found = {name: self._optional(name, self.lowered) for name in names}
        return {name: py.plainly(value) for name, value in found.items() if value}

    def text(self, node: Node, function: str = "label") -> py.Expr:
        """Lower a title or label. R's mathematical annotation is shown as its code."""
        if isinstance(node, Call) and node.function == "expression":
            texts = [code_of(one.value) for one in node.arguments if one.value]
            return py.as_expr(texts if function == "labels" else " ".join(texts))
        if (value := self.lowered(node)) == py.NONE:
            return py.string("")
        if function == "label" and isinstance(value.kind.constant, str) and isinstance(value, py.Literal):
            return py.string(worked_out("label", value.kind.constant))
        return helper(function, py.plainly(value))

    def frame(self, **defaults: py.Value) -> list[py.Stmt]:
        """Return the statements for the scales, limits and titles. `defaults` are those that R would give."""
        axes = str(self.constant("log", ""))
        lines = [plt(f"{axis}scale", "log") for axis in "xy" if axis in axes]
        for name in ("xlim", "ylim"):
            if limits := self._optional(name, self.lowered):
                lines.append(plt(name, py.plainly(limits)))
        has_axes = self.constant("axes", True)
        lines += [plt(f"{axis}ticks", []) for axis in "xy" if self.constant(f"{axis}axt") == "n" or not has_axes]
        for name, function in (("xlab", "xlabel"), ("ylab", "ylabel"), ("main", "title")):
            title = self._optional(name, self.text) or py.as_expr(defaults.get(name))
            if title != py.NONE and (title != py.string("") or name not in defaults):
                lines.append(plt(function, title))
        if subtitle := self._optional("sub", self.text):
            below = py.Attribute(py.Attribute(current_axes(), "xaxis"), "label")
            lines.append(plt("annotate", subtitle, (0.5, -0.5), xycoords=below, ha="center", va="top"))
        return lines

    def drop(self, names: str) -> None:
        """Drop these arguments, which change only how this function's figure looks."""
        for name in names.split():
            if name in self:
                if effects_of(self.context, self.node(name)) & ~Effect.UNKNOWN:
                    raise Untranslatable(f"its {name} has effects")
                self._dropped.append(name)

    def finish(self, lines: list[py.Stmt]) -> list[py.Stmt]:
        """Return the plot's statements, unless an argument that is more than looks has not been taken."""
        self.drop(
            " ".join(name for name in self.nodes if name in _COSMETIC.split() or name.startswith(_COSMETIC_STARTS))
        )
        if self.nodes or self.unnamed:
            raise Untranslatable(f"rstep's {self.function} has no {', '.join(self.nodes) or 'more unnamed arguments'}")
        self.context.drop_looks(self.function, self._dropped)
        return lines

    @contextmanager
    def within_data(self) -> Iterator[py.Expr | None]:
        """Put the columns of any `data` in reach, for the rows of any `subset`."""
        if "data" not in self:
            yield None
            return
        node = self.node("data")
        node = analysis.call_of("subset", node, self.node("subset")) if "subset" in self else node
        with self.context.masked(data := self.context.named(self.lowered(node), "frame")):
            yield data


def current_axes() -> py.Expr:
    return py.call(py.Imported("plt", "gca"))


def _constant_in(value: py.Expr) -> Any:
    return value.value if isinstance(value, py.Literal) else None


def style(type: str, looks: dict[str, py.Expr], is_plot: bool = True) -> list[py.Expr]:
    """Return the arguments that follow the coordinates. Only `plt.plot` takes the short form, such as "o-"."""
    constants = {name: _constant_in(value) for name, value in looks.items()}
    if None in constants.values():
        return [py.Starred(helper("style", type, **looks), "**")]
    found = worked_out("style", type, **constants)
    marker, dashes, short = found.get("marker", ""), found["linestyle"], ""
    if (is_plot or dashes == "-") and len(marker) < 2 and isinstance(dashes, str) and (marker or dashes != "none"):
        short = found.pop("marker", "") + found.pop("linestyle").replace("none", "")
    keywords = [py.Keyword(name, py.as_expr(value)) for name, value in found.items()]
    return [*keywords] if short in ("", "-") else [py.string(short), *keywords]


def colour(value: py.Expr | None, default: str, function: str = "colors") -> py.Expr:
    if value is None or (constant := _constant_in(value)) is not None:
        return py.string(worked_out("color", default if value is None else constant))
    return helper(function, value)
