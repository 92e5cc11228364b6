"""The simplest of R's plots, in matplotlib. All else that draws stays a comment."""

from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import code as python
from rstep.port.calls import table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context
from rstep.port.results import CLASSES

_STYLES = {"p": "o", "l": "-", "b": "o-", "o": "o-"}
_LABELS = {"xlab": "xlabel", "ylab": "ylabel", "main": "title", "xlim": "xlim", "ylim": "ylim"}
_COLOURS = {"black", "blue", "red", "green", "orange", "purple", "brown", "grey", "gray", "darkorange", "dodgerblue"}
_LOOKS = {"pch", "cex", "lwd", "lty", "col", "las", "bty", "cex.axis", "cex.lab", "cex.main"}  # Left to matplotlib


def drawn(context: Context, node: Node) -> list[str]:
    if not isinstance(node, Call) or node.function not in ("plot", "hist", "lines", "points", "abline"):
        raise Untranslatable("rstep does not draw this")
    values = [argument.value for argument in node.arguments if argument.name in (None, "x", "y") and argument.value]
    options = {str(a.name): a.value for a in node.arguments if a.name not in (None, "x", "y") and a.value is not None}
    of = context.kind_of(values[0]).result if values else None
    if of and node.function == "plot":
        return [_of_result(context, node, of)]
    if not (context.has_figure or node.function in ("plot", "hist")):
        raise Untranslatable("it adds to a plot that rstep does not draw")
    context.has_figure = False
    plt = context.names.module("plt")
    colour = getattr(options.get("col"), "value", None)
    looks = [f"color={colour!r}"] if colour in _COLOURS else []
    if node.function == "abline":
        lines = _straight_lines(context, values, options, looks)
    elif node.function == "hist":
        breaks = options.pop("breaks", None)
        bins = [] if breaks is None else [f"bins={context.expression(breaks).argument}"]
        lines = [python.call(f"{plt}.hist", [*_coordinates(context, values[:1], options), *bins, *looks]).text]
    else:
        style = getattr(options.pop("type", Constant("l" if node.function == "lines" else "p")), "value", None)
        if style not in _STYLES:
            raise Untranslatable("rstep does not draw this type of plot")
        points = _coordinates(context, values, options)
        numbered = [context.base("seq_along", points[0]).text] * (len(points) == 1)
        lines = [python.call(f"{plt}.plot", [*numbered, *points, repr(_STYLES[style]), *looks]).text]
    if unknown := options.keys() - _LABELS.keys() - _LOOKS:
        raise Untranslatable(f"rstep does not draw with {', '.join(sorted(map(str, unknown)))}")
    labels = [
        f"{plt}.{_LABELS[name]}({context.expression(value).argument})"
        for name, value in options.items()
        if name in _LABELS
    ]
    context.has_figure = True
    return [f"{plt}.figure()"] * (node.function in ("plot", "hist")) + lines + labels


def _of_result(context: Context, node: Call, of: str) -> str:
    method = getattr(CLASSES[of].python, "plot", None)
    if method is None:
        raise Untranslatable("rstep has no plot of this result")
    context.has_figure = False
    context.names.module("plt")
    own = Signature.of_python(method)
    return table_call(context, node, signature=Signature(("x", *own.leading[1:]), own.by_name_only)).text


def _coordinates(context: Context, values: list[Node], options: dict[str, Node]) -> list[str]:
    data = options.pop("data", None)
    if len(values) == 1 and isinstance(values[0], Chain) and values[0].operators == ("~",):
        values = list(reversed(values[0].operands))
        if isinstance(values[0], Chain):
            raise Untranslatable("it draws a plot for each term")
    if data is not None:
        values = [Call("with", (Argument(data), Argument(value))) for value in values]
    codes = [context.expression(value) for value in values]
    if not 1 <= len(codes) <= 2 or not all(map(_is_numeric_vector, codes)):
        raise Untranslatable("it may not be a plot of numbers")
    return [code.text for code in codes]


def _is_numeric_vector(code: Code) -> bool:
    return code.kind.form in ("scalar", "vector", "result") and code.kind.is_numeric


def _straight_lines(context: Context, values: list[Node], options: dict[str, Node], looks: list[str]) -> list[str]:
    plt, lines = context.names.module("plt"), []
    ends = [context.expression(node) for node in (*values, *(options.pop(name) for name in "ab" if name in options))]
    if len(ends) == 1 and ends[0].kind.result == "lm" and isinstance(values[0], Name):
        ends = [Code(f"{ends[0].text}.coefficients.iloc[{place}]") for place in (0, -1)]
    elif ends and not (len(ends) == 2 and all(end.kind.is_scalar for end in ends)):
        raise Untranslatable("rstep does not draw this line")
    if ends:
        lines.append(python.call(f"{plt}.axline", [f"(0, {ends[0].text})", f"slope={ends[1].text}", *looks]).text)
    for name in "hv":
        if name in options:
            if not (place := context.expression(options.pop(name))).kind.is_scalar:
                raise Untranslatable("it may be several lines")
            lines.append(python.call(f"{plt}.ax{name}line", [place.text, *looks]).text)
    return lines
