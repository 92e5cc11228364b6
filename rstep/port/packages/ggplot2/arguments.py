"""The arguments of ggplot2's functions, as the values that plotnine takes."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rstep.errors import RStepError
from rstep.language.parser import parse
from rstep.language.syntax import Call, Constant, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.output import LASTING
from rstep.port.passes.matching import DOTS, matched
from rstep.port.passes.records import Effect, Package

package = Package("ggplot2")
PART = Kind("plot part")
Convert = Callable[[Context, Node], py.Value]

_SHAPES = {"circle": 19, "square": 15, "triangle": 17, "diamond": 18, "plus": 3, "cross": 4, "asterisk": 8}
_LINES = {
    "blank": "none", "solid": "solid", "dashed": "dashed", "dotted": "dotted", "dotdash": "dashdot",
    "longdash": (0, (7, 3)), "twodash": (0, (2, 2, 6, 2)),
}  # fmt: skip


def part(
    names: str, effects: Effect | Callable[[Call], Effect] = Effect.NONE, of: Package = package
) -> Callable[..., Any]:
    """Register the rule of functions whose value is a plot, or something to add to one."""
    return of.rule(names, is_plot=True, is_visible=False, effects=effects, in_grammar="value")


def p9(name: str, /, *arguments: py.Value, **keywords: py.Value) -> py.Call:
    """Return a call of one of plotnine's functions."""
    return py.call(py.Imported("plotnine", name), *arguments, kind=PART, **keywords)


def own(name: str, /, *arguments: py.Value, kind: Kind = UNKNOWN, **keywords: py.Value) -> py.Call:
    """Return a call of one of rstep.ggplot2's functions."""
    return py.call(py.Imported("rstep.ggplot2", name), *arguments, kind=kind, **keywords)


def given(node: Call, leading: str = "") -> dict[str, Node]:
    """Return the arguments by name, in one spelling. Those that are not named take the `leading` names."""
    if DOTS in node.arguments:
        raise Untranslatable(f"what the dots give to {node.function} is not known")
    found = {}
    for match in matched(node.function, Signature(tuple(leading.split()), takes_names=True), node.arguments):
        name = (match.parameter or str(match.argument.name)).replace(".", "_").replace("colour", "color")
        assert match.argument.value is not None
        found[name] = match.argument.value
    return found


def parsed(node: Node) -> Node:
    """Return the formula that a string holds, or else the node."""
    try:
        return parse(node.value) if isinstance(node, Constant) and "~" in str(node.value) else node
    except RStepError as error:
        raise Untranslatable(str(error)) from None


def is_null(node: Node | None) -> bool:
    return node == Constant(None, "NULL")


@contextmanager
def attempt(context: Context) -> Iterator[None]:
    """Keep the statements and comments that are put ahead only if nothing is refused."""
    length, effects = len(context.prelude), context.pending_effects
    try:
        yield
    except Untranslatable:
        del context.prelude[length:]
        context.pending_effects = effects
        raise


def keywords(
    call: Invocation, nodes: dict[str, Node], ways: Mapping[str, Convert], looks: Collection[str]
) -> dict[str, Any]:
    """Convert each argument in its way. One of the `looks` is dropped if it has none, or that fails."""
    found, dropped = {}, []
    for name, node in nodes.items():
        try:
            if name not in ways:
                raise Untranslatable(f"plotnine's {call.node.function} has no argument {name}")
            with attempt(call.context):
                found[name] = ways[name](call.context, node)
        except Untranslatable:
            if name not in looks or effects_of(call.context, node) & (LASTING | Effect.RANDOM):
                raise
            dropped.append(name)
    call.context.drop_looks(call.node.function, dropped)
    return found


def constants(node: Node) -> list[Any] | None:
    """Return the values of a constant vector, with None for NA."""
    if isinstance(node, Constant) and node.value is None and not is_null(node):
        return [None]
    if isinstance(node, Call) and node.function == "c":
        parts = [one.value and constants(one.value) for one in node.arguments]
        return None if None in parts else [value for one in parts for value in one or ()]
    found = analysis.constants_in(node)
    return found and [int(one) if isinstance(one, float) and one.is_integer() else one for one in found]


def _written(node: Node) -> list[Any] | None:
    found = constants(node)
    return None if found is None or any(one in (float("inf"), -float("inf")) for one in found) else found


def constant(_: Context, node: Node) -> Any:
    if (found := _written(node)) is None or len(found) != 1:
        raise Untranslatable(f"{analysis.label_of(node)} is not a constant")
    return found[0]


def one_of(*choices: str) -> Callable[[Context, Node], str]:
    def chosen(context: Context, node: Node) -> str:
        if (found := constant(context, node)) not in choices:
            raise Untranslatable(f"plotnine has no {found} here")
        return found

    return chosen


def value(context: Context, node: Node) -> py.Value:
    """Return a single value, or a list of several."""
    if is_null(node):
        return None
    if (found := _written(node)) is not None:
        return found[0] if len(found) == 1 else found
    lowered = _vector(context, node)
    return lowered if lowered.kind.is_scalar else own("plain", lowered)


def values(context: Context, node: Node) -> py.Value:
    """Return a list, or a dict if the values have names."""
    if (found := _written(node)) is not None:
        return with_names(node, found)
    return own("listed", _vector(context, node))


def unnamed_values(context: Context, node: Node) -> py.Value:
    return _written(node) or own("listed", _vector(context, node), names=False)


def with_names(node: Node, found: list[Any]) -> py.Value:
    names = [one.name for one in node.arguments] if isinstance(node, Call) else [None]
    return dict(zip(map(str, names), found, strict=True)) if all(names) and len(names) == len(found) else found


def _vector(context: Context, node: Node) -> py.Expr:
    lowered = context.expression(node)
    if lowered.kind.form in ("function", "formula"):
        raise Untranslatable("plotnine would call the function in another way")
    return lowered


def text(context: Context, node: Node) -> py.Value:
    if is_null(node) or getattr(node, "function", "") == "element_blank":
        return ""
    if (
        isinstance(node, Call)
        and node.function in ("expression", "quote")
        and node.arguments
        and node.arguments[0].value
    ):
        return analysis.label_of(node.arguments[0].value)
    if isinstance(node, Constant) and isinstance(node.value, str):
        return node.value
    lowered = _vector(context, node)
    is_text = lowered.kind.is_scalar and lowered.kind.mode == "text"
    return lowered if is_text else py.call(py.Imported("R", "paste"), lowered, collapse=" ")


def _known_colours(node: Node) -> list[str] | None:
    from rstep.base.graphics.colours import color  # It loads matplotlib.

    try:
        return (found := constants(node)) and ["none" if one is None else color(one) for one in found]
    except RStepError as error:
        raise Untranslatable(str(error)) from None


def colour(context: Context, node: Node) -> py.Value:
    if found := _known_colours(node):
        return found[0] if len(found) == 1 else found
    return own("plain", own("colours", _vector(context, node)))


def colours(context: Context, node: Node) -> py.Value:
    if found := _known_colours(node):
        return with_names(node, found)
    return own("listed", own("colours", _vector(context, node)))


def shape_number(shape: Any) -> int:
    if (number := _SHAPES.get(shape, 20 if shape == "." else shape)) not in range(26):
        raise Untranslatable(f"plotnine has no shape {shape}")
    return number


def marker(shape: Any) -> str:
    from rstep.base.graphics.styles import style  # It loads matplotlib.

    return "none" if shape is None else style("p", pch=shape_number(shape))["marker"]


def dashes(kind: Any) -> Any:
    if kind in range(len(_LINES)):
        return list(_LINES.values())[kind]
    if kind not in _LINES:
        raise Untranslatable(f"plotnine has no line type {kind}")
    return _LINES[kind]


def line_type(context: Context, node: Node) -> py.Value:
    return dashes(constant(context, node))


def alignment(low: str, high: str) -> Convert:
    """Return a converter from R's justification to `low`, "center" or `high`.

    matplotlib aligns text only by an end or by the middle.
    """

    def aligned(context: Context, node: Node) -> str:
        if not isinstance(found := constant(context, node), str | None):
            if found <= 0.25:
                return low
            return high if found >= 0.75 else "center"
        return one_of(low, high, "center")(context, node)

    return aligned
